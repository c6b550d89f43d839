//! Splitting a CSV file into cells: its separator, quotes and padding.

use std::path::Path;

use super::number;
use super::table::Table;
use crate::base::table::{SEPARATORS, is_formula};
use crate::base::{Error, Result};

/// How many rows and columns a file's separator is taken from.
const SNIFFED: usize = 16;
/// The longest line. The reader holds a whole record, at many times its size.
const MAX_LINE_BYTES: usize = 1 << 22;
/// What a spreadsheet saves for a formula that failed.
const FORMULA_ERRORS: [&str; 8] = ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!"];

pub fn parse<'a>(path: &'a Path, text: &'a str) -> Result<Table<'a>> {
    if let Some(line) = text.lines().position(|line| line.len() > MAX_LINE_BYTES) {
        let error = Error::input(format!("line {} is longer than the limit of {} MB", line + 1, MAX_LINE_BYTES >> 20));
        return Err(error.help("write a line for each row"));
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator(path, text)? as u8).has_headers(false).flexible(true);
    let mut reader = builder.from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut table = Table::new(path, text);
    while reader.read_record(&mut record).map_err(Error::input)? {
        let end = reader.position().byte() as usize;
        let lines = text[record.position().map_or(0, |at| at.byte() as usize)..end].trim_start_matches('\n');
        let line = lines.lines().next().unwrap_or_default();
        if line.starts_with("sep=") || record.len() == 1 && line.trim().is_empty() {
            continue;
        }
        let start = end - lines.len();
        let span = start..start + line.len();
        for (column, name) in (1..).zip(record.iter().map(name_in)) {
            check_name(name, column).map_err(|error| error.at(path, text, span.clone()))?;
        }
        table.push(span, record.iter().map(name_in))?;
    }
    Ok(table)
}

fn check_name(name: &str, column: usize) -> Result<()> {
    if name.contains(char::is_control) {
        let error = Error::input(format!("cell {column} of this row holds a line break or a control character"));
        return Err(error.help("close its quotes, or remove that character; a tile called \" is written \"\"\"\""));
    }
    if FORMULA_ERRORS.contains(&name) {
        let error = Error::input(format!("cell {column} of this row holds the spreadsheet error {name}"));
        return Err(error.help("mend its formula, and save the file again"));
    }
    Ok(())
}

/// The name in a cell: without padding, the quotes that padding hid from the reader, or the
/// apostrophe that keeps a formula from running.
fn name_in(cell: &str) -> &str {
    let name = cell.trim();
    let unquoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    let name = unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(name);
    name.strip_prefix('\'').filter(|name| is_formula(name)).unwrap_or(name)
}

fn separator(path: &Path, text: &str) -> Result<char> {
    if let Some(stated) = text.strip_prefix("sep=").and_then(|rest| rest.chars().next())
        && stated.is_ascii()
        && stated != '\n'
    {
        return Ok(stated);
    }
    // Each line, with an `x` for each part in quotes.
    let lines: Vec<String> = text
        .lines()
        .filter(|line| line.contains(SEPARATORS))
        .take(SNIFFED)
        .map(|line| line.split('"').step_by(2).collect::<Vec<_>>().join("x"))
        .collect();
    let found: Vec<char> = SEPARATORS.into_iter().filter(|&one| lines.iter().any(|line| line.contains(one))).collect();
    match found[..] {
        [] => return Ok(','),
        [only] => return Ok(only),
        _ => {}
    }
    let even: Vec<char> = found.into_iter().filter(|&one| splits_evenly(&lines, one)).collect();
    let has_decimal_commas = || lines.iter().flat_map(|line| line.split(';')).all(|cell| number(cell.trim()).is_some());
    match even[..] {
        [] => Ok(sniff(&lines)),
        [only] => Ok(only),
        // No name holds a tab.
        [.., '\t'] => Ok('\t'),
        _ if has_decimal_commas() => Ok(';'),
        _ => Err(Error::input("both commas and semicolons could separate the cells of this file")
            .at(path, text, 0..text.lines().next().map_or(0, str::len))
            .help("add a first line `sep=;` or `sep=,`, or put the names in quotes")),
    }
}

/// Whether `separator` cuts every line into as many cells, none of which begins or ends with another separator.
fn splits_evenly(lines: &[String], separator: char) -> bool {
    let is_whole = |cell: &str| !cell.trim().starts_with(SEPARATORS) && !cell.trim().ends_with(SEPARATORS);
    let count = |line: &String| line.trim_end_matches(separator).matches(separator).count();
    let mut filled = lines.iter().filter(|line| !line.trim_matches(separator).is_empty()).peekable();
    let first = filled.peek().map_or(0, |line| count(line));
    first > 0 && filled.all(|line| count(line) == first && line.split(separator).all(is_whole))
}

/// The sniffer sees only the separators, for it would take the `#` or `~` of a map for one.
fn sniff(lines: &[String]) -> char {
    let mut outline = String::new();
    for line in lines {
        for separator in line.matches(SEPARATORS).take(SNIFFED) {
            outline.extend(["x", separator]);
        }
        outline.push_str("x\n");
    }
    csv_nose::Sniffer::new().sniff_bytes(outline.as_bytes()).map_or(',', |found| found.dialect.delimiter.into())
}
