//! From rows to a box: widths that agree, and what a blank row stands for.

use wavemill_engine::{Map, TileId};

use super::table::{Row, Table};
use super::{NameGrid, Options, Role, check_cells};
use crate::base::{Error, Result};
use crate::tiles::Native;

/// The width that all rows with a name in them have. `cure` says how to even out a row.
pub fn common_width(table: &Table<'_>, width_of: impl Fn(&Row) -> usize, cure: &str) -> Result<usize> {
    let mut widths: Vec<usize> = table.filled_rows().map(&width_of).collect();
    let count = widths.len();
    if count == 0 {
        return Err(empty_file());
    }
    let width = *widths.select_nth_unstable(count / 2).1;
    let Some((index, odd)) = table.filled_rows().enumerate().find(|(_, row)| width_of(row) != width) else {
        return Ok(width);
    };
    let stray = match index {
        0 => "; if this line is a title or a header, remove it",
        _ if index + 1 == count => "; if this line is a note, remove it, and see that the file is not cut short",
        _ => "",
    };
    let message = format!("this row is {} wide, but other rows are {width} wide", width_of(odd));
    Err(table.refuse(odd, message, format!("{cure}{stray}")))
}

pub fn empty_file() -> Error {
    Error::input("the file is empty").help("write a line of tiles for each row")
}

/// Whether an empty line follows every row, which is spacing and no part of the drawing.
pub fn is_double_spaced(rows: &[Row]) -> bool {
    rows.len() > 2 && rows[1..].iter().all(|row| row.gap > 0)
}

/// Refuses a flat grid whose empty lines part it as they would the layers of a 3D one.
pub fn refuse_layers(table: &Table<'_>, options: Options) -> Result<()> {
    let blocks = layers(&table.rows);
    let height = blocks.first().map_or(0, |block| block.len());
    if options.has_layers || blocks.len() < 2 || height < 2 || blocks.iter().any(|block| block.len() != height) {
        return Ok(());
    }
    let message =
        format!("blank rows part this file into {} layers of {height} rows, but the map is flat", blocks.len());
    let help = match options.role {
        Role::Sample => format!("give a 3D size, such as --size 16x16x{}, or remove the blank rows", blocks.len()),
        Role::Mask | Role::Paint | Role::Level => "keep one layer, or remove the blank rows".to_owned(),
    };
    Err(table.refuse(&blocks[1][0], message, help))
}

/// The error for a blank row before `row`, in a drawing that has a mark for its blank cells.
pub fn unclear_gap(table: &Table<'_>, row: &Row, role: Role) -> Error {
    let (cells, mark) = if role == Role::Mask { ("outside", "`.` or `0`") } else { ("free", "`?`") };
    let message = format!("the blank row above this one could be spacing, or a row of {cells} cells");
    table.refuse(row, message, format!("remove it, or fill it with {mark}"))
}

fn layers(rows: &[Row]) -> Vec<&[Row]> {
    rows.chunk_by(|_, next| next.gap == 0).collect()
}

/// The table as a box `width` wide, in which rows that stop short end in `padding`.
pub fn to_grid(table: &Table<'_>, format: Native, width: usize, padding: TileId, options: Options) -> Result<NameGrid> {
    let layers = if options.has_layers { layers(&table.rows) } else { vec![&table.rows[..]] };
    let height = layers[0].len();
    if let Some(odd) = layers.iter().find(|layer| layer.len() != height) {
        let message = format!("this layer has {} rows, but the first has {height}", odd.len());
        return Err(table.refuse(&odd[0], message, "make all layers the same size, with a blank line between them"));
    }
    check_cells(width.saturating_mul(table.rows.len()))?;

    // Names are numbered afresh, since those of a header are gone.
    let mut names = Vec::new();
    let mut new_ids = vec![None; table.name_count()];
    let mut tiles = Vec::with_capacity(width * table.rows.len());
    for row in &table.rows {
        for id in table.cells(row).iter().copied().chain(std::iter::repeat(padding)).take(width) {
            tiles.push(*new_ids[usize::from(id)].get_or_insert_with(|| {
                names.push(table.name(id).to_owned());
                (names.len() - 1) as TileId
            }));
        }
    }
    Ok(NameGrid { format, names, map: Map { size: [width, height, layers.len()], tiles }, had_header: false })
}
