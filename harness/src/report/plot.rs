//! Plots as inline SVG. The SVG backend escapes all text.

use std::ops::Range;

use plotters::coord::cartesian::Cartesian2d;
use plotters::prelude::*;

use super::{Axis, text};
use crate::stats::Estimate;

const WIDTH: u32 = 440;
const HEIGHT: u32 = 290;
/// A taller plot has its scale at the top as well.
const TALL: u32 = 600;
const TICKS: usize = 7;
const INK: RGBColor = RGBColor(58, 64, 76);
const GRID: RGBColor = RGBColor(230, 231, 234);
/// Colours that stay apart under the common kinds of colour blindness.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(96, 72, 160),
    RGBColor(120, 120, 120),
];

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A finished plot.
pub struct Plot {
    pub(super) svg: String,
    /// A CSS colour and what it stands for.
    pub(super) legend: Vec<(String, String)>,
}

/// Estimates at positions along an axis, in one colour.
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
    let (x, y) = (x.over(points().map(|point| point.0), 0.05), y.over(estimates.flat_map(ends), 0.05));
    let across = x.range();
    let mut plot = draw(x, y, HEIGHT, |chart| {
        if let Some((_, Estimate { value, low, high })) = band {
            chart.draw_series([Rectangle::new([(across.start, high), (across.end, low)], INK.mix(0.13).filled())])?;
            chart.draw_series(LineSeries::new([(across.start, value), (across.end, value)], INK.mix(0.7)))?;
        }
        for (series, colour) in series.iter().zip(COLOURS.iter().cycle()) {
            let line = series.points.iter().map(|(x, y)| (*x, y.value));
            chart.draw_series(LineSeries::new(line, colour.mix(0.55).stroke_width(2)))?;
            series.points.iter().try_for_each(|&(x, y)| whisker(chart, ends(y).map(|y| (x, y)), colour))?;
        }
        Ok(())
    });
    plot.legend = legend(series);
    plot.legend.extend(band.map(|(name, _)| ("#d4d6da".to_owned(), name.to_owned())));
    plot
}

/// A row for each name, with an estimate and its interval from each series. A position is a row's index.
pub fn intervals(x: Axis, names: &[String], series: &[Series]) -> Plot {
    let x = x.over(series.iter().flat_map(|series| &series.points).flat_map(|point| ends(point.1)), 0.05);
    let y = Axis::names("", names.iter().rev().map(|name| text::shortened(name, 30)).collect());
    let height = 64 + names.len() as u32 * (16 + 7 * series.len() as u32);
    let mut plot = draw(x, y, height, |chart| {
        for (index, (each, colour)) in series.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let shift = 0.7 * ((index as f64 + 0.5) / series.len() as f64 - 0.5);
            for &(row, x) in &each.points {
                whisker(chart, ends(x).map(|x| (x, names.len() as f64 - 1.0 - row - shift)), colour)?;
            }
        }
        Ok(())
    });
    plot.legend = legend(series);
    plot
}

/// A bar for each bin, as high as its count of maps. Give a whole number `k` the bin `k - 0.5..k + 0.5`.
pub fn histogram(x: Axis, bins: &[(Range<f64>, u64)]) -> Plot {
    let x = x.over(bins.iter().flat_map(|(bin, _)| [bin.start, bin.end]), 0.02);
    let y = Axis::whole("maps").over(bins.iter().flat_map(|bin| [0.0, 1.05 * bin.1 as f64]), 0.0);
    draw(x, y, HEIGHT - 60, |chart| {
        let bars = bins.iter().filter(|bin| bin.1 > 0).map(|(bin, count)| {
            let mut bar = Rectangle::new([(bin.start, *count as f64), (bin.end, 0.0)], COLOURS[0].filled());
            bar.set_margin(0, 0, 0, u32::from(bins.len() <= 64));
            bar
        });
        chart.draw_series(bars).map(drop)
    })
}

/// An expressive range: a box for each pair of bins, darker the more maps it holds.
pub fn heat_map(x: Axis, y: Axis, boxes: &[(Range<f64>, Range<f64>, u64)]) -> Plot {
    let x = x.over(boxes.iter().flat_map(|each| [each.0.start, each.0.end]), 0.02);
    let y = y.over(boxes.iter().flat_map(|each| [each.1.start, each.1.end]), 0.02);
    let boxes = || boxes.iter().filter(|each| each.2 > 0);
    let most = boxes().map(|each| each.2).max().unwrap_or(1);
    let shade = |count: u64| {
        let depth = libm::log(count as f64) / libm::log(most.max(2) as f64);
        let blend = |light: f64, dark: f64| (light + (dark - light) * depth) as u8;
        RGBColor(blend(200.0, 4.0), blend(226.0, 48.0), blend(242.0, 107.0))
    };
    let mut plot = draw(x, y, HEIGHT + 40, |chart| {
        let corners = |x: &Range<f64>, y: &Range<f64>| [(x.start, y.end), (x.end, y.start)];
        chart.draw_series(boxes().map(|(x, y, count)| Rectangle::new(corners(x, y), shade(*count).filled()))).map(drop)
    });
    let mut counts = vec![1, most.isqrt(), most];
    counts.dedup();
    let maps = |count| format!("{} {}", text::count(count), if count == 1 { "map" } else { "maps" });
    plot.legend = counts.into_iter().map(|count| (css(&shade(count)), maps(count))).collect();
    plot
}

fn ends(estimate: Estimate) -> [f64; 3] {
    [estimate.low, estimate.value, estimate.high]
}

fn whisker(chart: &mut Chart<'_, '_>, [low, middle, high]: [(f64, f64); 3], colour: &RGBColor) -> Drawn {
    chart.plotting_area().draw(&PathElement::new([low, high], colour.stroke_width(2)))?;
    chart.plotting_area().draw(&Circle::new(middle, 3, colour.filled()))
}

fn legend(series: &[Series]) -> Vec<(String, String)> {
    let named = series.iter().zip(COLOURS.iter().cycle()).filter(|(series, _)| !series.name.is_empty());
    named.map(|(series, colour)| (css(colour), series.name.clone())).collect()
}

fn css(RGBColor(red, green, blue): &RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn draw(x: Axis, y: Axis, height: u32, marks: impl FnOnce(&mut Chart<'_, '_>) -> Drawn) -> Plot {
    let mut svg = String::new();
    let attempt = |svg: &mut String| {
        let area = SVGBackend::with_string(svg, (WIDTH, height)).into_drawing_area();
        let left = 13 * y.longest_tick(TICKS) as u32 / 2 + if y.label.is_empty() { 16 } else { 34 };
        let (x_label, y_label) = (text::shortened(&x.label, 48), text::shortened(&y.label, 40));
        let mut builder = ChartBuilder::on(&area);
        builder.margin(4).margin_top(8).margin_right(22).x_label_area_size(42).y_label_area_size(left);
        if height > TALL {
            builder.top_x_label_area_size(42);
        }
        let mut chart = builder.build_cartesian_2d(x, y)?;
        let font = ("sans-serif", 15).into_font().color(&INK);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(x_label).y_desc(y_label).x_labels(TICKS).y_labels(TICKS).max_light_lines(0);
        mesh.light_line_style(TRANSPARENT).bold_line_style(GRID).axis_style(INK.mix(0.6));
        mesh.label_style(font.clone()).axis_desc_style(font).draw()?;
        marks(&mut chart)?;
        area.present()
    };
    attempt(&mut svg).expect("drawing into a string cannot fail");
    Plot { svg, legend: Vec::new() }
}
