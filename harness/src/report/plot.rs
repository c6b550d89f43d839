//! The kinds of plot. Each carries its own axis titles and legend.

use std::ops::Range;

use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::*;

pub use super::svg::Plot;
use super::svg::{LETTER_WIDTH, STYLES, Sample, Style, Trace};
use super::{Axis, text};
use wavemill_core::analysis::stats::Estimate;
use wavemill_core::base;

/// The most series that one plot can tell apart.
pub const MAX_SERIES: usize = STYLES.len();

/// Long names make a plot wider than this, so that its ticks keep their room.
const MIN_WIDTH: u32 = 440;
const MIN_X_AXIS_WIDTH: u32 = 310;
const CURVES_HEIGHT: u32 = 290;
const HISTOGRAM_HEIGHT: u32 = 230;
const HEAT_MAP_HEIGHT: u32 = 330;
/// A taller plot has its scale at the top as well.
const TALL: u32 = 600;
/// The room for the ticks and title of the x axis, and for the title and tick marks of the y axis.
const X_AXIS_HEIGHT: u32 = 42;
const Y_TITLE_WIDTH: u32 = 18;
const TICK_MARK_WIDTH: u32 = 16;
const MARGIN: u32 = 8;
/// The last tick's label reaches past the axis.
const RIGHT_MARGIN: u32 = 24;
/// A row of intervals has this height for each series, and for the gap to the next row.
const SERIES_HEIGHT: u32 = 11;
/// The share of a row's height over which its series are spread.
const ROW_FILL: f64 = 0.75;
/// How many pixels each curve is shifted from the last, so that equal points do not hide each other.
const CURVE_SHIFT: i32 = 3;
const FONT_SIZE: u32 = 15;
const TICKS: usize = 7;
const MAX_NAME_LETTERS: usize = 28;
const MAX_X_TITLE_LETTERS: usize = 40;
const MAX_SPACED_BARS: usize = 64;
/// The share of an axis that is spare at each end.
const PADDING: f64 = 0.05;
const BIN_PADDING: f64 = 0.02;

const INK: RGBColor = RGBColor(58, 64, 76);
const GRID: RGBColor = RGBColor(230, 231, 234);
const BAND: RGBColor = RGBColor(212, 214, 218);
const BAR: RGBColor = RGBColor(0, 114, 178);
const LIGHTEST: RGBColor = RGBColor(200, 226, 242);
const DARKEST: RGBColor = RGBColor(4, 48, 107);

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Estimates at positions along an axis, in one style.
#[derive(Debug, Clone, Default)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Each position with its estimate.
    pub points: Vec<(f64, Estimate)>,
}

/// Lines through points with their intervals. `band` is a named estimate to set them against.
pub fn curves(x: Axis, y: Axis, series: &[Series], band: Option<(&str, Estimate)>) -> Plot {
    let points = || series.iter().flat_map(|series| &series.points);
    let estimates = points().map(|point| point.1).chain(band.map(|band| band.1));
    let x = x.over(points().map(|point| point.0), PADDING);
    let y = y.over(estimates.flat_map(ends), PADDING);
    let Range { start: left, end: right } = x.range();
    let mut traces = Vec::new();
    let mut plot = draw(x, y, CURVES_HEIGHT, |chart| {
        if let Some((_, Estimate { value, low, high })) = band {
            chart.draw_series([Rectangle::new([(left, high), (right, low)], BAND.mix(0.7).filled())])?;
            chart.draw_series(LineSeries::new([(left, value), (right, value)], INK.mix(0.7)))?;
        }
        for (index, (each, style)) in styled(series).enumerate() {
            let shift = CURVE_SHIFT * (2 * index as i32 + 1 - series.len() as i32) / 2;
            let pixel = |point| {
                let (x, y) = chart.backend_coord(&point);
                (x + shift, y)
            };
            let mut points = each.points.clone();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let whiskers = points.iter().map(|&(x, y)| ends(y).map(|y| pixel((x, y))));
            traces.push(Trace { style, whiskers: whiskers.collect(), is_joined: true });
        }
        Ok(())
    });
    plot.traces = traces;
    plot.legend = legend(series, Sample::Line);
    if let Some((name, _)) = band {
        plot.legend.push((Sample::Fill(css(BAND)), name.to_owned()));
    }
    plot
}

/// A row for each name, with an estimate and its interval from each series. A position is a row's index.
pub fn intervals(x: Axis, names: &[String], series: &[Series]) -> Plot {
    titled_intervals(x, "", names, series)
}

/// The same, with a title that says what the names are.
pub fn titled_intervals(x: Axis, title: &str, names: &[String], series: &[Series]) -> Plot {
    let x = x.over(series.iter().flat_map(|series| &series.points).flat_map(|point| ends(point.1)), PADDING);
    let y = Axis::names(title, text::labels(names.iter().rev().map(String::as_str), MAX_NAME_LETTERS));
    let rows_height = names.len() as u32 * SERIES_HEIGHT * (series.len() as u32 + 1);
    let title_height = LETTER_WIDTH * title.len().min(MAX_NAME_LETTERS) as u32;
    let height = X_AXIS_HEIGHT + 2 * MARGIN + rows_height.max(title_height);
    let top_row = names.len() as f64 - 1.0;
    let mut traces = Vec::new();
    let mut plot = draw(x, y, height, |chart| {
        for (index, (each, style)) in styled(series).enumerate() {
            let shift = ROW_FILL * ((index as f64 + 0.5) / series.len() as f64 - 0.5);
            let whisker =
                |&(row, x): &(f64, Estimate)| ends(x).map(|x| chart.backend_coord(&(x, top_row - row - shift)));
            traces.push(Trace { style, whiskers: each.points.iter().map(whisker).collect(), is_joined: false });
        }
        Ok(())
    });
    plot.traces = traces;
    plot.legend = legend(series, Sample::Marker);
    plot
}

/// A bar for each bin, as high as its count of maps. Give a whole number `k` the bin `k - 0.5..k + 0.5`.
pub fn histogram(x: Axis, bins: &[(Range<f64>, u64)]) -> Plot {
    let x = x.over(bins.iter().flat_map(|(bin, _)| [bin.start, bin.end]), BIN_PADDING);
    let y = Axis::whole("maps").over(bins.iter().flat_map(|bin| [0.0, (1.0 + PADDING) * bin.1 as f64]), 0.0);
    draw(x, y, HISTOGRAM_HEIGHT, |chart| {
        let bars = bins.iter().filter(|bin| bin.1 > 0).map(|(bin, count)| {
            let mut bar = Rectangle::new([(bin.start, *count as f64), (bin.end, 0.0)], BAR.filled());
            bar.set_margin(0, 0, 0, u32::from(bins.len() <= MAX_SPACED_BARS));
            bar
        });
        chart.draw_series(bars).map(drop)
    })
}

/// An expressive range: a box for each pair of bins, darker the more maps it holds.
pub fn heat_map(x: Axis, y: Axis, boxes: &[(Range<f64>, Range<f64>, u64)]) -> Plot {
    let x = x.over(boxes.iter().flat_map(|each| [each.0.start, each.0.end]), BIN_PADDING);
    let y = y.over(boxes.iter().flat_map(|each| [each.1.start, each.1.end]), BIN_PADDING);
    let boxes = || boxes.iter().filter(|each| each.2 > 0);
    let max_count = boxes().map(|each| each.2).max().unwrap_or(1);
    let shade = |count: u64| {
        let depth = libm::log(count as f64) / libm::log(max_count.max(2) as f64);
        let blend = |light: u8, dark: u8| (f64::from(light) * (1.0 - depth) + f64::from(dark) * depth) as u8;
        RGBColor(blend(LIGHTEST.0, DARKEST.0), blend(LIGHTEST.1, DARKEST.1), blend(LIGHTEST.2, DARKEST.2))
    };
    let mut plot = draw(x, y, HEAT_MAP_HEIGHT, |chart| {
        let corners = |x: &Range<f64>, y: &Range<f64>| [(x.start, y.end), (x.end, y.start)];
        chart.draw_series(boxes().map(|(x, y, count)| Rectangle::new(corners(x, y), shade(*count).filled()))).map(drop)
    });
    let mut counts = vec![1, max_count.isqrt(), max_count];
    counts.dedup();
    let maps = |count| format!("{} {}", base::text::count(count), if count == 1 { "map" } else { "maps" });
    plot.legend = counts.into_iter().map(|count| (Sample::Fill(css(shade(count))), maps(count))).collect();
    plot
}

fn ends(estimate: Estimate) -> [f64; 3] {
    [estimate.low, estimate.value, estimate.high]
}

fn styled(series: &[Series]) -> impl Iterator<Item = (&Series, Style)> {
    series.iter().zip(STYLES.into_iter().cycle())
}

fn legend(series: &[Series], sample: fn(Style) -> Sample) -> Vec<(Sample, String)> {
    let named = styled(series).filter(|(series, _)| !series.name.is_empty());
    named.map(|(series, style)| (sample(style), series.name.clone())).collect()
}

fn css(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Draws the axes, and lets `marks` draw on them. The backend escapes all text.
fn draw(x: Axis, y: Axis, height: u32, marks: impl FnOnce(&mut Chart<'_, '_>) -> Drawn) -> Plot {
    let x_title = text::label(&x.label, MAX_X_TITLE_LETTERS);
    let y_title = text::label(&y.label, ((height - X_AXIS_HEIGHT) / LETTER_WIDTH) as usize);
    let mut left = LETTER_WIDTH * y.widest_tick(TICKS) as u32 + TICK_MARK_WIDTH;
    if !y_title.is_empty() {
        left += Y_TITLE_WIDTH;
    }
    let width = MIN_WIDTH.max(MARGIN + left + MIN_X_AXIS_WIDTH + RIGHT_MARGIN);
    let attempt = |svg: &mut String| {
        let area = SVGBackend::with_string(svg, (width, height)).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin(MARGIN).margin_right(RIGHT_MARGIN).x_label_area_size(X_AXIS_HEIGHT).y_label_area_size(left);
        if height > TALL {
            builder.top_x_label_area_size(X_AXIS_HEIGHT);
        }
        let mut chart = builder.build_cartesian_2d(x, y)?;
        let font = ("sans-serif", FONT_SIZE).into_font().color(&INK);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(x_title).y_desc(y_title).x_labels(TICKS).y_labels(TICKS).max_light_lines(0);
        mesh.light_line_style(TRANSPARENT).bold_line_style(GRID).axis_style(INK.mix(0.6));
        mesh.label_style(font.clone()).axis_desc_style(font).draw()?;
        marks(&mut chart)?;
        area.present()
    };
    let mut svg = String::new();
    attempt(&mut svg).expect("drawing into a string cannot fail");
    let (_opening_tag, elements) = svg.split_once('>').unwrap_or_default();
    let axes = elements.trim_end().trim_end_matches("</svg>").to_owned();
    Plot { axes, width, height, traces: Vec::new(), legend: Vec::new() }
}
