//! Writing tables as CSV, so that users' text stays text in a spreadsheet.

use super::csv::inert;

/// A spreadsheet may split a row at any of these, whichever we wrote, and then run what follows.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// One cell, as it stands in the file.
pub fn cell(text: &str) -> String {
    let text = inert(text);
    if text.contains(SEPARATORS) || text.contains(['"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.into_owned()
    }
}

/// Appends a row of cells.
pub fn push_row(file: &mut Vec<u8>, cells: impl IntoIterator<Item = impl AsRef<str>>) {
    for (column, text) in cells.into_iter().enumerate() {
        if column > 0 {
            file.push(b',');
        }
        file.extend(cell(text.as_ref()).bytes());
    }
    file.push(b'\n');
}
