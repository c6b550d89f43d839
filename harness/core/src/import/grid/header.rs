//! The labels that a CSV file may carry: a header above its cells, and row numbers beside them.

use std::path::Path;

use rustc_hash::FxHashSet;
use wavemill_engine::TileId;

use super::table::{BLANK, Table};
use super::{Options, Role, number};
use crate::base::{Result, files};
use crate::recipe::Recipe;

/// Fewer numbers in a row, or fewer names that differ, come about too easily by chance.
const MIN_COUNTED: usize = 4;
const MIN_NAMED: usize = 3;
/// So many numbers in a row are labels, even if each is a tile as well.
const SURELY_COUNTED: usize = 8;

/// What to make of a CSV file's first row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Header {
    /// Nothing was said, so a row that looks like a header is refused.
    Unknown,
    /// It is a header.
    Present,
    /// Some of several files have one: it is a header if it can be.
    Possible,
    /// It is a row of the grid, and so is the first column.
    Absent,
}

impl Header {
    /// What a recipe's `header` says of each of its CSV files.
    pub fn of(recipe: &Recipe) -> Self {
        match recipe.learning.header {
            None => Self::Unknown,
            Some(false) => Self::Absent,
            Some(true) if Self::files(recipe).count() > 1 => Self::Possible,
            Some(true) => Self::Present,
        }
    }

    /// The files that a recipe's `header` speaks of.
    pub fn files(recipe: &Recipe) -> impl Iterator<Item = &Path> {
        let grids = recipe.source.iter().chain(&recipe.constraints.mask).chain(&recipe.constraints.paint);
        let grids = grids.chain(&recipe.refining.from).chain(&recipe.refining.guide);
        grids.map(|path| path.as_path()).filter(|path| files::extension(path) == "csv")
    }
}

/// Removes the header, if there is one, and the row numbers under its blank corner.
pub fn strip(table: &mut Table<'_>, Options { header, role, .. }: Options) -> bool {
    let Some(top) = table.rows.iter().position(|row| !row.is_blank()) else { return false };
    let margin = table.margin();
    let first = &table.cells(&table.rows[top])[margin..];
    // As pandas and R write a table.
    let is_indexed = first.len() > 1 && first[0] == BLANK && all_differ(first) && counts_rows(table, 1, 2);
    let is_header = match header {
        Header::Absent => false,
        Header::Unknown => is_indexed,
        Header::Present => true,
        Header::Possible if is_indexed || first.len() >= MIN_NAMED && counts_up(table, first) => true,
        // A painted row may well be all different tiles, which no other row has.
        Header::Possible if matches!(role, Role::Paint | Role::Level) => false,
        Header::Possible => first.len() >= MIN_NAMED && all_differ(first) || has_only_new_words(table, first),
    };
    if is_header {
        table.rows.drain(..=top);
        if let Some(row) = table.rows.first_mut() {
            row.gap = 0;
        }
        if is_indexed {
            table.drop_columns(margin + 1);
        }
    }
    is_header
}

/// Refuses a first row or column that looks like labels, unless the user has said what it is.
pub fn refuse_labels(table: &Table<'_>, options: Options, had_header: bool) -> Result<()> {
    let Some(row) = table.filled_rows().next() else { return Ok(()) };
    if options.header == Header::Absent {
        return Ok(());
    }
    if !had_header && looks_like_header(table, options.role) {
        let message = "this row looks like a header, for it gives each column a name of its own";
        return Err(table.refuse(row, message, "remove it, or skip it with --header, or keep it with --header=false"));
    }
    if row.written > 1 && counts_rows(table, 0, MIN_COUNTED) {
        let message = "the first column counts the rows, so it looks like row numbers";
        let help = match had_header {
            true => "remove that column, or empty the header's cell above it to have it skipped",
            false => "remove that column, or keep it with --header=false",
        };
        return Err(table.refuse(row, message, help));
    }
    Ok(())
}

/// Whether the first row is all names of its own, in a grid that otherwise repeats its names.
fn looks_like_header(table: &Table<'_>, role: Role) -> bool {
    let Some(row) = table.filled_rows().next() else { return false };
    let first = &table.cells(row)[table.margin()..];
    if first.len() < MIN_NAMED || first.contains(&BLANK) || !all_differ(first) || table.rows.len() < 2 {
        return false;
    }
    let below = table.used_in(table.filled_rows().skip(1));
    let shared = first.iter().filter(|&&id| below[usize::from(id)]).count();
    let others = below.iter().filter(|&&is_used| is_used).count() - shared;
    if 2 * others > first.len() * (table.rows.len() - 1) {
        return false;
    }
    if first.len() >= MIN_COUNTED && counts_up(table, first) {
        return first.len() >= SURELY_COUNTED || shared < first.len();
    }
    // Paint may well name a tile just once, and the names of a header are no tiles.
    shared == 0 && !matches!(role, Role::Paint | Role::Level)
}

/// Whether the first row, `ids`, holds only words that no other row does.
fn has_only_new_words(table: &Table<'_>, ids: &[TileId]) -> bool {
    let below = table.used_in(table.filled_rows().skip(1));
    ids.iter().all(|&id| id == BLANK || !below[usize::from(id)] && number(table.name(id)).is_none())
}

/// Whether the first column counts at least `least` rows, after `skipped` of them.
fn counts_rows(table: &Table<'_>, skipped: usize, least: usize) -> bool {
    let margin = table.margin();
    let column: Vec<TileId> = table.filled_rows().skip(skipped).map(|row| table.cells(row)[margin]).collect();
    column.len() >= least && counts_up(table, &column)
}

/// Whether the names are 0, 1, 2… or 1, 2, 3….
fn counts_up(table: &Table<'_>, ids: &[TileId]) -> bool {
    let counts_from =
        |start: u32| ids.iter().zip(start..).all(|(&id, count)| number(table.name(id)) == Some(count.into()));
    counts_from(0) || counts_from(1)
}

fn all_differ(ids: &[TileId]) -> bool {
    ids.iter().collect::<FxHashSet<_>>().len() == ids.len()
}
