//! One self-contained HTML page: the finding first, then sections of text, tables, plots and maps.
//!
//! All text is escaped by the template. Text between backticks is set as code.

mod axis;
pub mod plot;
pub mod resemblance;
mod svg;
#[cfg(test)]
mod tests;
pub mod text;

use askama::Template;
use base64::Engine;
use image::{RgbaImage, imageops};

pub use self::axis::Axis;
pub use self::plot::Plot;
use wavemill_core::base::{Error, Result};
use wavemill_core::render::{picture, png};
use wavemill_core::tiles::{Level, Tileset};

/// The longest side of a picture in a page.
pub const MAX_SIDE: u32 = 640;
const MAX_FILE_STEM: usize = 60;

/// A report. What is added goes to the end of the last section, or under the findings if there is none yet.
#[derive(Template)]
#[template(path = "report.html")]
pub struct Page {
    title: String,
    findings: Vec<String>,
    headlines: Vec<[String; 3]>,
    blocks: Vec<Block>,
    command: String,
}

enum Block {
    Section(String),
    Heading(String),
    Text(String),
    Verdict(String),
    /// A table, and the line that it is folded under, if it is.
    Table(Table, Option<String>),
    Plots(Vec<(String, Plot)>),
    Gallery(Vec<Picture>),
    PictureGrid(PictureGrid),
}

/// Pictures in labelled rows and columns.
pub struct PictureGrid {
    /// What changes from column to column, and from row to row.
    pub axes: [String; 2],
    pub columns: Vec<String>,
    /// Each row's label and cells, from the top.
    pub rows: Vec<(String, Vec<Option<Picture>>)>,
}

struct Table {
    /// Each heading, and whether its column holds numbers.
    header: Vec<(String, bool)>,
    rows: Vec<Vec<String>>,
}

impl Table {
    fn new(header: &[impl ToString], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let mut rows: Vec<Vec<String>> = rows.into_iter().collect();
        for row in &mut rows {
            row.resize(header.len(), String::new());
        }
        let is_number = |cell: &str| cell.is_empty() || cell.starts_with(|c: char| "0123456789+-–<".contains(c));
        let numeric = |column: usize| column > 0 && rows.iter().all(|row| is_number(&row[column]));
        let header = header.iter().enumerate().map(|(column, name)| (name.to_string(), numeric(column))).collect();
        Self { header, rows }
    }
}

/// A picture for a gallery.
#[derive(Clone)]
pub struct Picture {
    caption: String,
    base64: String,
    size: (u32, u32),
}

impl Picture {
    /// A picture with a caption. A large one is scaled down.
    pub fn new(caption: impl ToString, image: &RgbaImage) -> Result<Self> {
        let smaller = fitted(image, MAX_SIDE);
        let image = smaller.as_ref().unwrap_or(image);
        let base64 = base64::engine::general_purpose::STANDARD.encode(png::encode(image)?);
        Ok(Self { caption: caption.to_string(), base64, size: image.dimensions() })
    }

    /// A picture of a level. An error means that its art is unreadable or it is too large to draw.
    pub fn of(caption: impl ToString, level: &Level, tileset: &Tileset) -> Result<Self> {
        Self::new(caption, &picture::draw(level, tileset)?)
    }
}

/// The image scaled down to have no side longer than `max_side`, if it needs to be.
pub fn fitted(image: &RgbaImage, max_side: u32) -> Option<RgbaImage> {
    let (width, height) = image.dimensions();
    let shrink = width.max(height).div_ceil(max_side);
    (shrink > 1).then(|| imageops::thumbnail(image, width.div_ceil(shrink), height.div_ceil(shrink)))
}

/// The words before a caption's colon, in ASCII.
fn file_stem(caption: &str) -> String {
    let subject = caption.split(": ").next().unwrap_or_default().to_ascii_lowercase();
    let words = subject.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    stem.truncate(MAX_FILE_STEM);
    if stem.is_empty() { "plot".to_owned() } else { stem }
}

impl Page {
    /// An empty page, and the command that makes it again.
    pub fn new(title: impl ToString, command: impl ToString) -> Self {
        Self {
            title: title.to_string(),
            command: command.to_string(),
            findings: Vec::new(),
            headlines: Vec::new(),
            blocks: Vec::new(),
        }
    }

    /// A sentence for the box at the top.
    pub fn finding(&mut self, text: impl ToString) -> &mut Self {
        self.findings.push(text.to_string());
        self
    }

    /// A large figure under the findings, such as ("contradicted", "5.6%", "5.4% to 5.8%").
    pub fn headline(&mut self, label: impl ToString, value: impl ToString, note: impl ToString) -> &mut Self {
        self.headlines.push([label.to_string(), value.to_string(), note.to_string()]);
        self
    }

    /// Starts a section.
    pub fn section(&mut self, title: impl ToString) -> &mut Self {
        self.add(Block::Section(title.to_string()))
    }

    /// A heading within a section.
    pub fn heading(&mut self, title: impl ToString) -> &mut Self {
        self.add(Block::Heading(title.to_string()))
    }

    /// A paragraph.
    pub fn text(&mut self, text: impl ToString) -> &mut Self {
        self.add(Block::Text(text.to_string()))
    }

    /// A paragraph that stands out.
    pub fn verdict(&mut self, text: impl ToString) -> &mut Self {
        self.add(Block::Verdict(text.to_string()))
    }

    /// A table. Columns of numbers are set to the right.
    pub fn table(&mut self, header: &[impl ToString], rows: impl IntoIterator<Item = Vec<String>>) -> &mut Self {
        self.add(Block::Table(Table::new(header, rows), None))
    }

    /// A table that shows only once the reader opens this line.
    pub fn folded_table(
        &mut self,
        line: impl ToString,
        header: &[impl ToString],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> &mut Self {
        self.add(Block::Table(Table::new(header, rows), Some(line.to_string())))
    }

    /// A plot. Plots that follow one another stand side by side where there is room.
    pub fn plot(&mut self, caption: impl ToString, plot: Plot) -> &mut Self {
        match self.blocks.last_mut() {
            Some(Block::Plots(plots)) => plots.push((caption.to_string(), plot)),
            _ => self.blocks.push(Block::Plots(vec![(caption.to_string(), plot)])),
        }
        self
    }

    /// Pictures with their captions.
    pub fn gallery(&mut self, pictures: impl IntoIterator<Item = Picture>) -> &mut Self {
        self.add(Block::Gallery(pictures.into_iter().collect()))
    }

    /// Pictures in rows and columns.
    pub fn picture_grid(&mut self, grid: PictureGrid) -> &mut Self {
        self.add(Block::PictureGrid(grid))
    }

    /// Each plot as an SVG file under its caption. The names come from the captions, and are safe in any folder.
    pub fn plot_files(&self) -> Vec<(String, String)> {
        let mut files: Vec<(String, String)> = Vec::new();
        for block in &self.blocks {
            let Block::Plots(plots) = block else { continue };
            for (caption, plot) in plots {
                let stem = file_stem(caption);
                let mut name = format!("{stem}.svg");
                let mut number = 1;
                while files.iter().any(|(taken, _)| *taken == name) {
                    number += 1;
                    name = format!("{stem}-{number}.svg");
                }
                files.push((name, plot.svg(&caption.replace('`', ""))));
            }
        }
        files
    }

    /// The page's file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.render().map(String::into_bytes).map_err(Error::input)
    }

    fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }
}
