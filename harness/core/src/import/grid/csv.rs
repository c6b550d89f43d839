//! CSV: a name per cell, and which blank cells belong to the grid.
//!
//! A file either leaves cells blank, and is then read cell for cell, or names every cell of a box,
//! and then the blanks round and between its rows are a spreadsheet's.

use std::path::Path;

use super::table::{BLANK, Row, Table};
use super::{NameGrid, Options, Role, dialect, header, shape, spelling};
use crate::base::Result;
use crate::tiles::Native;

const CURE: &str = "give all rows the same number of cells";

pub fn read(path: &Path, text: &str, options: Options) -> Result<NameGrid> {
    let mut table = dialect::parse(path, text)?;
    let had_header = header::strip(&mut table, options);
    let width = match draws_blanks(&table, options.role) {
        true => keep_blanks(&table, options)?,
        false => drop_blanks(&mut table, options)?,
    };
    header::refuse_labels(&table, options, had_header)?;
    let grid = shape::to_grid(&table, Native::Csv, width, BLANK, options)?;
    spelling::check(&grid, path)?;
    Ok(NameGrid { had_header, ..grid })
}

/// Whether blank cells are part of the drawing.
fn draws_blanks(table: &Table<'_>, role: Role) -> bool {
    if role == Role::Sample {
        return false;
    }
    let width = table.rows.iter().map(Row::extent).max().unwrap_or(0);
    if !table.spells_blanks(role) {
        let is_full = |row: &Row| row.extent() == width && !table.cells(row).contains(&BLANK);
        if role == Role::Level && width > 0 {
            return !table.rows.iter().rev().skip_while(|row| row.is_blank()).all(is_full);
        }
        // One blank after each full row is only a separator that ends the line.
        return !table.rows.iter().all(|row| is_full(row) && row.written <= width + 1);
    }
    // What stands above a blank row may be a title, whose blanks tell nothing.
    let margin = table.margin();
    let blocks: Vec<&[Row]> = table.rows.split(Row::is_blank).filter(|block| !block.is_empty()).collect();
    let has_blank =
        |row: &Row| table.cells(row)[margin..].contains(&BLANK) || row.extent() < width && row.written >= width;
    blocks.iter().skip(usize::from(blocks.len() > 1)).any(|block| block.iter().any(has_blank))
}

/// Checks a table whose every cell counts, and returns its width.
fn keep_blanks(table: &Table<'_>, options: Options) -> Result<usize> {
    let first = table.rows.first().ok_or_else(shape::empty_file)?;
    let width = match table.filled_rows().next() {
        Some(_) => shape::common_width(table, |row| row.written, CURE)?,
        None => first.written,
    };
    shape::refuse_layers(table, options)?;
    if options.has_layers
        && let Some(row) = possible_layer_break(&table.rows)
    {
        let mark = if options.role == Role::Mask { "`0`" } else { "`?`" };
        let help =
            format!("write {mark} in the blank cells of each layer, so that only the rows between layers are blank");
        return Err(table.refuse(row, "this blank row could part two layers, or belong to one", help));
    }
    Ok(width)
}

/// The first of blank rows that come as regularly as those between the layers in a spreadsheet.
fn possible_layer_break(rows: &[Row]) -> Option<&Row> {
    if rows.iter().any(|row| row.gap > 0) {
        return None;
    }
    let parts_evenly = |&height: &usize| {
        (rows.len() + 1).is_multiple_of(height + 1) && rows[height..].iter().step_by(height + 1).all(Row::is_blank)
    };
    (2..=rows.len() / 2).find(parts_evenly).map(|height| &rows[height])
}

/// Cuts a table down to the box of its names, and returns its width. Blank rows become gaps.
fn drop_blanks(table: &mut Table<'_>, options: Options) -> Result<usize> {
    let margin = table.margin();
    table.drop_columns(margin);
    let mut after_blank_row = None;
    let mut follows_blank = false;
    for mut row in std::mem::take(&mut table.rows) {
        if row.is_blank() {
            follows_blank = !table.rows.is_empty();
            continue;
        }
        if table.rows.is_empty() {
            row.gap = 0;
        } else if std::mem::take(&mut follows_blank) {
            row.gap += 1;
            after_blank_row.get_or_insert(table.rows.len());
        }
        table.rows.push(row);
    }
    for row in &table.rows {
        if let Some(column) = table.cells(row).iter().position(|&id| id == BLANK) {
            let message = format!("cell {} of this row is empty", margin + column + 1);
            let help = "give every cell a name, such as `empty`; if this is a title or a header, remove it";
            return Err(table.refuse(row, message, help));
        }
    }
    let width = shape::common_width(table, Row::extent, CURE)?;
    shape::refuse_layers(table, options)?;
    // In a sample it can only be spacing.
    if let Some(index) = after_blank_row
        && options.role != Role::Sample
        && !options.has_layers
        && !shape::is_double_spaced(&table.rows)
    {
        return Err(shape::unclear_gap(table, &table.rows[index], options.role));
    }
    Ok(width)
}
