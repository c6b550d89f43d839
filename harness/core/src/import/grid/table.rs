//! The rows of a text or CSV file as they were written, each with its place in the file.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use wavemill_engine::TileId;

use super::{Role, check_cells, name_id};
use crate::base::{Error, Files, Result};

/// The most rows in a text or CSV file.
const MAX_ROWS: usize = 1 << 20;
/// The id of the empty name.
pub const BLANK: TileId = 0;

/// A file's text, with every line ending as `\n` and each accented letter spelt one way.
pub fn text(files: &Files, path: &Path) -> Result<String> {
    let text = files.text(path)?;
    let text = if text.is_ascii() || is_nfc(&text) { text } else { text.nfc().collect() };
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text })
}

/// A line that has cells, though they may all be blank.
#[derive(Clone)]
pub struct Row {
    /// Its bytes in the file's text.
    pub span: Range<usize>,
    /// How many empty lines lie between it and the row before.
    pub gap: usize,
    /// How many cells it has.
    pub written: usize,
    /// Its ids in the table, up to the last that is not blank.
    cells: Range<usize>,
}

impl Row {
    /// A row of blank cells, at the place of `self`.
    pub fn blanked(&self) -> Self {
        Self { cells: 0..0, gap: 0, ..self.clone() }
    }

    pub fn is_blank(&self) -> bool {
        self.cells.is_empty()
    }

    /// How many cells it has, up to the last that is not blank.
    pub fn extent(&self) -> usize {
        self.cells.len()
    }
}

pub struct Table<'a> {
    path: &'a Path,
    text: &'a str,
    names: IndexSet<String, FxBuildHasher>,
    ids: Vec<TileId>,
    pub rows: Vec<Row>,
}

impl<'a> Table<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, text, names: IndexSet::from_iter([String::new()]), ids: Vec::new(), rows: Vec::new() }
    }

    pub fn check_rows(count: usize) -> Result<()> {
        if count > MAX_ROWS {
            let error = Error::input(format!("there are more rows than the limit of {MAX_ROWS}"));
            return Err(error.help("use a part of it"));
        }
        Ok(())
    }

    /// Adds the row that lies at `span` in the text.
    pub fn push<'n>(&mut self, span: Range<usize>, names: impl IntoIterator<Item = &'n str>) -> Result<()> {
        Self::check_rows(self.rows.len() + 1)?;
        let start = self.ids.len();
        let mut written = 0;
        for name in names {
            if !name.is_empty() {
                check_cells(start + written + 1)?;
                let id = self.intern(name)?;
                self.ids.resize(start + written, BLANK);
                self.ids.push(id);
            }
            written += 1;
        }
        let line_ends = self.rows.last().map_or(0, |last| self.text[last.span.end..span.start].matches('\n').count());
        self.rows.push(Row { span, gap: line_ends.saturating_sub(1), written, cells: start..self.ids.len() });
        Ok(())
    }

    pub fn intern(&mut self, name: &str) -> Result<TileId> {
        match self.names.get_index_of(name) {
            Some(index) => name_id(index),
            None => name_id(self.names.insert_full(name.to_owned()).0),
        }
    }

    pub fn name(&self, id: TileId) -> &str {
        &self.names[usize::from(id)]
    }

    /// How many ids there are.
    pub fn name_count(&self) -> usize {
        self.names.len()
    }

    /// A row's ids, up to the last that is not blank.
    pub fn cells(&self, row: &Row) -> &[TileId] {
        &self.ids[row.cells.clone()]
    }

    /// The rows that are not blank.
    pub fn filled_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter(|row| !row.is_blank())
    }

    /// For each id, whether any of `rows` holds it.
    pub fn used_in<'r>(&self, rows: impl IntoIterator<Item = &'r Row>) -> Vec<bool> {
        let mut used = vec![false; self.names.len()];
        for row in rows {
            for &id in self.cells(row) {
                used[usize::from(id)] = true;
            }
        }
        used
    }

    /// Whether the file writes its blank cells out, as `0` in a mask or `?` in paint.
    pub fn spells_blanks(&self, role: Role) -> bool {
        self.names.iter().zip(self.used_in(&self.rows)).any(|(name, is_used)| is_used && role.spells_blank(name))
    }

    /// How many blank cells a row begins with.
    pub fn indent(&self, row: &Row) -> usize {
        self.cells(row).iter().take_while(|&&id| id == BLANK).count()
    }

    /// How many blank columns the table begins with.
    pub fn margin(&self) -> usize {
        self.filled_rows().map(|row| self.indent(row)).min().unwrap_or(0)
    }

    pub fn drop_columns(&mut self, count: usize) {
        for row in &mut self.rows {
            row.cells.start = (row.cells.start + count).min(row.cells.end);
            row.written = row.written.saturating_sub(count);
        }
    }

    /// An error that points at a row.
    pub fn refuse(&self, row: &Row, message: impl Display, help: impl Display) -> Error {
        Error::input(message).at(self.path, self.text, row.span.clone()).help(help)
    }
}
