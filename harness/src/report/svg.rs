//! A plot as SVG: the axes that plotters drew, the series over them, and the legend above.
//!
//! Series differ in marker and dash as well as colour, so a plot reads in greyscale.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::text;

/// About how wide a letter is.
pub(super) const LETTER_WIDTH: u32 = 7;
const LINE_HEIGHT: u32 = 18;
const MARGIN: u32 = 8;
/// The width of a legend's sample, and of the gap after its name.
const SAMPLE_WIDTH: u32 = 44;
const KEY_GAP: u32 = 14;
const MAX_KEY_LETTERS: usize = 52;
const MAX_TITLE_LETTERS: usize = 52;
const MAX_TITLE_LINES: usize = 3;

/// How a series is drawn.
#[derive(Clone, Copy)]
pub(super) struct Style {
    colour: &'static str,
    /// An SVG path round the origin.
    marker: &'static str,
    is_hollow: bool,
    dashes: &'static str,
}

const CIRCLE: &str = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z";
const SQUARE: &str = "M-3.5-3.5h7v7h-7z";
const TRIANGLE: &str = "M0-4.5l4.5 8h-9z";
const DIAMOND: &str = "M0-5l4.5 5-4.5 5-4.5-5z";

/// The colours stay apart under the common kinds of colour blindness.
pub(super) const STYLES: [Style; 8] = [
    Style { colour: "#0072b2", marker: CIRCLE, is_hollow: false, dashes: "none" },
    Style { colour: "#d55e00", marker: SQUARE, is_hollow: true, dashes: "7 4" },
    Style { colour: "#008a65", marker: TRIANGLE, is_hollow: false, dashes: "2 3" },
    Style { colour: "#b85a90", marker: DIAMOND, is_hollow: true, dashes: "9 3 2 3" },
    Style { colour: "#b07a00", marker: SQUARE, is_hollow: false, dashes: "14 4" },
    Style { colour: "#3590c4", marker: CIRCLE, is_hollow: true, dashes: "4 4" },
    Style { colour: "#6048a0", marker: DIAMOND, is_hollow: false, dashes: "8 3 2 3 2 3" },
    Style { colour: "#606060", marker: TRIANGLE, is_hollow: true, dashes: "2 7" },
];

pub(super) type Pixel = (i32, i32);

/// A series in pixels.
pub(super) struct Trace {
    pub style: Style,
    /// Each estimate's lower end, value and upper end.
    pub whiskers: Vec<[Pixel; 3]>,
    /// Whether a line runs through the values.
    pub is_joined: bool,
}

/// What stands beside a name in the legend.
pub(super) enum Sample {
    Marker(Style),
    Line(Style),
    /// A box of this CSS colour.
    Fill(String),
}

/// A finished plot.
pub struct Plot {
    /// SVG elements for the axes, and for any bars and boxes.
    pub(super) axes: String,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) traces: Vec<Trace>,
    pub(super) legend: Vec<(Sample, String)>,
}

struct Key<'a> {
    x: u32,
    y: u32,
    sample: &'a Sample,
    name: String,
}

#[derive(Template)]
#[template(path = "plot.svg", escape = "html")]
struct Document<'a> {
    plot: &'a Plot,
    /// Each line of the title, with its height on the page.
    title: Vec<(u32, String)>,
    keys: Vec<Key<'a>>,
    /// Where the axes begin.
    top: u32,
}

impl Plot {
    /// The plot with its legend, as an SVG document. The title may be empty.
    pub fn svg(&self, title: &str) -> String {
        let mut y = 0;
        let mut lines = Vec::new();
        for line in wrapped(title) {
            y += LINE_HEIGHT;
            lines.push((y, line));
        }
        let mut keys = Vec::new();
        let mut x = self.width;
        let names = text::labels(self.legend.iter().map(|(_, name)| name.as_str()), MAX_KEY_LETTERS);
        for ((sample, _), name) in self.legend.iter().zip(names) {
            let width = SAMPLE_WIDTH + LETTER_WIDTH * name.width() as u32;
            if x + width > self.width {
                x = MARGIN;
                y += LINE_HEIGHT;
            }
            keys.push(Key { x, y, sample, name });
            x += width + KEY_GAP;
        }
        let top = if y == 0 { 0 } else { y + MARGIN };
        Document { plot: self, title: lines, keys, top }.to_string()
    }
}

fn wrapped(title: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in title.split_whitespace() {
        let is_full = lines.len() == MAX_TITLE_LINES;
        match lines.last_mut() {
            Some(line) if is_full || line.width() + word.width() < MAX_TITLE_LETTERS => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| text::label(line, MAX_TITLE_LETTERS)).collect()
}
