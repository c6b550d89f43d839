//! Writing tables as CSV, so that users' text stays text in a spreadsheet.

use super::csv::{SEPARATORS, inert};

/// One cell, as it stands in the file.
pub fn cell(text: &str) -> String {
    let text = inert(text);
    // A spreadsheet may split a row at any separator, whichever we wrote, and then run what follows.
    if text.contains(SEPARATORS) || text.contains(['"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into_owned()
    }
}

/// A row of cells, without its line break.
pub fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    cells.into_iter().map(|text| cell(text.as_ref())).collect::<Vec<_>>().join(",")
}

/// Appends a row of cells to a file.
pub fn push_row(file: &mut Vec<u8>, cells: impl IntoIterator<Item = impl AsRef<str>>) {
    file.extend(row(cells).bytes());
    file.push(b'\n');
}
