//! CSV: a tile's name per cell, and no header.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use super::rows::{self, Rows};
use super::{Encoded, Native, Output};
use crate::model::Sample;
use crate::{Error, Result, Source, Tileset};

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// How many rows and columns a file's dialect is taken from.
const SNIFFED: usize = 16;
/// The longest line. The reader holds a whole record, at many times its size.
const MOST_LINE_BYTES: usize = 1 << 22;

/// `text` as a cell that a spreadsheet will not run as a formula.
pub fn inert(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// A lone sign or a plain number is only ever text or a number to a spreadsheet. Apostrophes in
/// front are looked past, so that taking one off again always gives back the name.
fn is_formula(text: &str) -> bool {
    let text = text.trim_start_matches(['\'', ' ']);
    text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.len() > 1 && !text.parse().is_ok_and(f64::is_finite)
}

pub fn read(source: &Source, path: &Path) -> Result<Sample> {
    let text = rows::text(source, path)?;
    let header = source.recipe.learning.header;
    let (mut rows, mut skips, mut margin) =
        (Rows::new(path, &text, Tileset::new(Native::Csv)), header == Some(true), None);
    each_row(&text, delimiter(&text), |span, mut names| {
        while names.pop_if(|name| name.is_empty()).is_some() {}
        if names.is_empty() || std::mem::take(&mut skips) {
            return Ok(());
        }
        // A table need not begin in a sheet's first column.
        let blank = names.iter().take_while(|name| name.is_empty()).count();
        let margin = *margin.get_or_insert(blank);
        let refuse = |message: String, help: &str| Err(Error::input(message).at(path, &text, span.clone()).help(help));
        if blank < margin {
            let help = "fill those cells; if they belong to a header or a column of row numbers, remove both";
            return refuse("this row begins in a column that the rows above leave empty".into(), help);
        } else if let Some(column) = names.iter().skip(margin).position(|name| name.is_empty()) {
            let message = format!("cell {} of this row is empty", margin + column + 1);
            return refuse(message, "give every cell a tile's name, such as `empty`");
        } else if let Some(column) = names.iter().position(|name| name.contains(char::is_control)) {
            let message = format!("cell {} of this row holds a line break or a control character", column + 1);
            return refuse(message, "close its quotes, or remove that character; a tile called \" is written \"\"\"\"");
        }
        rows.push(span, &names[margin..])
    })?;
    let sample = rows.sample(source, "give all rows the same number of cells")?;
    if header.is_none() && begins_with_header(&sample) {
        let error = Error::input("this row looks like a header, for it gives each column a name of its own");
        return Err(rows
            .blame_first(error)
            .help("remove it, or skip it with --header, or keep it with --header=false"));
    }
    Ok(sample)
}

/// Reads a mask or a painted table, whose cells, unlike a sample's, may be blank.
pub fn read_drawing(source: &Source, path: &Path) -> Result<Sample> {
    let text = rows::text(source, path)?;
    let delimiter = delimiter(&text);
    // A separator that ends every row begins no column.
    let ends_row = |line: &str| line.trim().is_empty() || line.trim_end_matches(' ').ends_with(char::from(delimiter));
    let is_trailing = text.lines().all(ends_row);
    let mut rows = Rows::new(path, &text, Tileset::new(Native::Csv));
    each_row(&text, delimiter, |span, names| match names[..] {
        [""] if text[span.clone()].trim().is_empty() => Ok(()),
        _ => rows.push(span, &names[..names.len() - usize::from(is_trailing)]),
    })?;
    rows.sample(source, "give all rows the same number of cells, with `?` in those that are free")
}

/// Visits each row's place in the text, and the names in its cells.
fn each_row(text: &str, delimiter: u8, mut visit: impl FnMut(Range<usize>, Vec<&str>) -> Result<()>) -> Result<()> {
    if let Some(line) = text.lines().position(|line| line.len() > MOST_LINE_BYTES) {
        let error = Error::input(format!("line {} is longer than the limit of {} MB", line + 1, MOST_LINE_BYTES >> 20));
        return Err(error.help("write a line for each row"));
    }
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    while reader.read_record(&mut record).map_err(Error::input)? {
        let (start, end) = (record.position().map_or(0, |at| at.byte() as usize), reader.position().byte() as usize);
        let line = text[start..end].trim_start_matches('\n');
        let span = end - line.len()..end - line.len() + line.lines().next().map_or(0, str::len);
        if !line.starts_with("sep=") {
            visit(span, record.iter().map(name_in).collect())?;
        }
    }
    Ok(())
}

/// The sniffer sees only the separators outside quotes, for it would take the `#` or `~` of a map for one.
fn delimiter(text: &str) -> u8 {
    let outline = |line: &str| {
        let separators = line.split('"').step_by(2).flat_map(|part| part.matches(SEPARATORS));
        separators.take(SNIFFED).flat_map(|separator| ["x", separator]).chain(["x\n"]).collect::<String>()
    };
    let outline: String = text.lines().filter(|line| line.contains(SEPARATORS)).take(SNIFFED).map(outline).collect();
    // The sniffer starts a pool of threads, which a file with one kind of separator can do without.
    match Vec::from_iter(SEPARATORS.into_iter().filter(|&separator| outline.contains(separator)))[..] {
        [] => b',',
        [only] => only as u8,
        _ => csv_nose::Sniffer::new().sniff_bytes(outline.as_bytes()).map_or(b',', |found| found.dialect.delimiter),
    }
}

/// The tile's name in a cell: without padding, the quotes that padding hid from the reader, or the
/// apostrophe of [`inert`].
fn name_in(cell: &str) -> &str {
    let name = cell.trim();
    let unquoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
    let name = unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(name);
    name.strip_prefix('\'').filter(|name| is_formula(name)).unwrap_or(name)
}

/// Whether the first row is all names of its own, in a map that otherwise repeats its tiles.
fn begins_with_header(sample: &Sample) -> bool {
    let width = sample.map.size[0];
    let (first, rest) = sample.map.tiles.split_at(width);
    // Tiles are numbered as they are met.
    let differ = usize::from(first[width - 1]) + 1 == width;
    let repeats = 2 * (sample.tileset.tiles.len().saturating_sub(width)) <= rest.len();
    // Columns that a program numbered may share their names with tiles.
    let is_numbered =
        width >= 8 && (0..width).all(|x| sample.tileset.tiles.get(x).is_some_and(|tile| tile.name == x.to_string()));
    width >= 3
        && differ
        && repeats
        && !rest.is_empty()
        && (is_numbered || rest.iter().all(|&tile| usize::from(tile) >= width))
}

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    let quoted = |name: &str| {
        // A spreadsheet may split at any separator, and then run what follows it.
        let style = if name.contains(SEPARATORS) { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
        writer.write_record([inert(name).as_bytes()]).map_err(Error::input)?;
        let mut cell = writer.into_inner().map_err(Error::input)?;
        cell.pop();
        Ok(cell)
    };
    let cells = output.tileset.tiles.iter().map(|tile| quoted(&tile.name)).collect::<Result<Vec<_>>>()?;
    Ok(rows::lines(&output.level.map, &cells, b",").into())
}
