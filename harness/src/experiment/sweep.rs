//! A setting whose values are numbers, so that its rows lie along a curve.

use super::{Comparison, Row};
use crate::report::Axis;

/// A sweep is drawn on a log scale if its largest value is this many times its smallest.
const MIN_LOG_RATIO: f64 = 16.0;

pub(super) struct Sweep {
    pub axis: usize,
    title: String,
    /// The number for each of the setting's values.
    numbers: Vec<f64>,
}

impl Comparison {
    /// The sweep along an axis, if its values are all sizes, all numbers, or all like `water=2` and `water=3`.
    pub(super) fn sweep(&self, axis: usize) -> Option<Sweep> {
        let (key, count) = &self.axes[axis];
        if key == "source" {
            return None;
        }
        let stride: usize = self.axes[axis + 1..].iter().map(|later| later.1).product();
        let rows: Vec<&Row> = self.rows.iter().step_by(stride).take(*count).collect();
        let (title, numbers) = if key == "size" {
            ("cells in the map".to_owned(), rows.iter().map(|row| row.cells() as f64).collect())
        } else {
            numbers_in(key, rows.iter().map(|row| row.settings[key].as_str()))?
        };
        let mut sorted: Vec<f64> = numbers.clone();
        sorted.sort_by(f64::total_cmp);
        let are_distinct = sorted.windows(2).all(|two| two[0] < two[1]);
        are_distinct.then_some(Sweep { axis, title, numbers })
    }

    /// The sweep with the most values.
    pub(super) fn longest_sweep(&self) -> Option<Sweep> {
        self.varied().filter_map(|(axis, _)| self.sweep(axis)).max_by_key(|sweep| sweep.numbers.len())
    }
}

impl Sweep {
    pub fn position(&self, row: &Row) -> f64 {
        self.numbers[row.place[self.axis]]
    }

    pub fn plot_axis(&self) -> Axis {
        let are_whole = self.numbers.iter().all(|number| number.fract() == 0.0);
        let axis = if are_whole { Axis::whole(&self.title) } else { Axis::new(&self.title) };
        let smallest = self.numbers.iter().copied().fold(f64::INFINITY, f64::min);
        let largest = self.numbers.iter().copied().fold(0.0, f64::max);
        if smallest > 0.0 && largest >= MIN_LOG_RATIO * smallest { axis.log() } else { axis }
    }
}

/// A title, and the number in each value, if the values differ in nothing else.
fn numbers_in<'a>(key: &str, values: impl Iterator<Item = &'a str>) -> Option<(String, Vec<f64>)> {
    let mut title = None;
    let mut numbers = Vec::new();
    for value in values {
        let (subject, number) = value.rsplit_once('=').unwrap_or(("", value));
        let unit = if number.ends_with('%') { ", %" } else { "" };
        let own_title = format!("{key} {subject}").trim_end().to_owned() + unit;
        if *title.get_or_insert_with(|| own_title.clone()) != own_title {
            return None;
        }
        numbers.push(number.trim_end_matches('%').parse().ok().filter(|number: &f64| number.is_finite())?);
    }
    Some((title?, numbers))
}
