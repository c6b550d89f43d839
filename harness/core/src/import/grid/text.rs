//! Text: a character per cell.

use std::path::Path;

use unicode_segmentation::UnicodeSegmentation;

use super::table::{BLANK, Row, Table};
use super::{NameGrid, Options, Role, check_cells, shape};
use crate::base::{Error, Result};
use crate::tiles::Native;

pub fn read(path: &Path, text: &str, options: Options) -> Result<NameGrid> {
    let spaced_width = width_with_spaces(text);
    let has_spaces = spaced_width.is_some();
    let mut table = parse(path, text, spaced_width)?;
    let cure = match has_spaces {
        true => "make all rows the same length; spaces are tiles in this drawing, those at a row's end too",
        false => "make all rows the same length",
    };
    let width = shape::common_width(&table, Row::extent, cure)?;
    if !options.has_layers {
        settle_empty_lines(&mut table, width, has_spaces, options)?;
    }
    let padding = if has_spaces { table.intern(" ")? } else { BLANK };
    let grid = shape::to_grid(&table, Native::Text, width, padding, options)?;
    if let Some(separator) = separator(&grid) {
        let message = format!("every second character is {separator:?}, which looks like a separator");
        return Err(table.refuse(
            &table.rows[0],
            message,
            "write the tiles side by side, or save it as .csv with commas",
        ));
    }
    Ok(grid)
}

fn parse<'a>(path: &'a Path, text: &'a str, spaced_width: Option<usize>) -> Result<Table<'a>> {
    let mut table = Table::new(path, text);
    let mut start = 0;
    for whole in text.split('\n') {
        let keeps_spaces = spaced_width.is_some_and(|drawn| !whole.trim().is_empty() || width(whole) == drawn);
        let line = if keeps_spaces { whole.trim_end_matches('\t') } else { whole.trim_end() };
        if let Some((at, control)) = line.char_indices().find(|(_, character)| character.is_control()) {
            let error = Error::input(format!("{control:?} cannot be a tile"));
            let help = "write one printable character per tile, or name the file .csv if it has separators";
            return Err(error.at(path, text, start + at..start + at + 1).help(help));
        }
        if !line.is_empty() {
            table.push(start..start + line.len(), line.graphemes(true))?;
        }
        start += whole.len() + 1;
    }
    Ok(table)
}

/// An editor strips a row of spaces down to an empty line. So in a flat drawing that leaves cells
/// blank, an empty line is a row.
fn settle_empty_lines(table: &mut Table<'_>, width: usize, has_spaces: bool, options: Options) -> Result<()> {
    let is_sample = options.role == Role::Sample;
    let draws_blanks = has_spaces || !is_sample && !table.spells_blanks(options.role);
    if is_sample || !draws_blanks {
        shape::refuse_layers(table, options)?;
    }
    let Some(after_gap) = table.rows.iter().find(|row| row.gap > 0) else { return Ok(()) };
    if shape::is_double_spaced(&table.rows) || is_sample && !draws_blanks {
        return Ok(());
    }
    if !draws_blanks {
        return Err(shape::unclear_gap(table, after_gap, options.role));
    }
    let height: usize = table.rows.iter().map(|row| row.gap + 1).sum();
    Table::check_rows(height)?;
    check_cells(width.saturating_mul(height))?;
    for row in std::mem::take(&mut table.rows) {
        table.rows.extend(std::iter::repeat_n(row.blanked(), row.gap));
        table.rows.push(row);
    }
    Ok(())
}

fn width(line: &str) -> usize {
    line.graphemes(true).count()
}

/// The drawing's width, if its spaces are tiles. They are not if they only pad a finished box.
fn width_with_spaces(text: &str) -> Option<usize> {
    if !text.contains(' ') {
        return None;
    }
    let drawn = || text.lines().filter(|line| !line.trim().is_empty());
    let is_box = |trim: fn(&str) -> &str| {
        let first = drawn().next().map(|line| width(trim(line)));
        drawn().all(|line| Some(width(trim(line))) == first)
    };
    let are_tiles = drawn().any(|line| line.trim_end().contains(' ')) || !is_box(str::trim_end) && is_box(|line| line);
    if are_tiles { drawn().next().map(width) } else { None }
}

/// The space, comma or semicolon that fills every second column and no other.
fn separator(grid: &NameGrid) -> Option<&str> {
    let map = &grid.map;
    if map.size[0] < 5 {
        return None;
    }
    let id = map.tiles[1];
    let name = &*grid.names[usize::from(id)];
    let parts_all = || map.positions().all(|at| (at[0] % 2 == 1) == (map.at(at) == id));
    ([" ", ",", ";"].contains(&name) && parts_all()).then_some(name)
}
