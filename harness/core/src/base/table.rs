//! Writing tables as CSV, so that users' text stays text in a spreadsheet.

use std::borrow::Cow;

/// What a spreadsheet may split a row at.
pub const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// `text` as a cell that a spreadsheet will not run as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// A lone sign or a plain number is only ever text or a number to a spreadsheet. Apostrophes in
/// front are looked past, so that taking one off again always gives back the name.
pub fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches(['\'', ' ']);
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.len() > 1 && !text.parse().is_ok_and(f64::is_finite)
}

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
