//! A plot's axis: its label, its range and where its ticks go.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use super::text;

/// What an axis shows. Its range comes from the data.
#[derive(Debug, Clone)]
pub struct Axis {
    pub(super) label: String,
    unit: Unit,
    log: bool,
    range: Range<f64>,
}

#[derive(Debug, Clone, PartialEq)]
enum Unit {
    Real,
    Whole,
    Percent,
    Seconds,
    /// A name at 0, 1, 2 and so on.
    Names(Vec<String>),
}

impl Axis {
    /// Any numbers.
    pub fn new(label: impl ToString) -> Self {
        Self { label: label.to_string(), unit: Unit::Real, log: false, range: 0.0..1.0 }
    }

    /// Ticks at whole numbers only.
    pub fn whole(label: impl ToString) -> Self {
        Self { unit: Unit::Whole, ..Self::new(label) }
    }

    /// Shares from 0 to 1, written as percentages.
    pub fn percent(label: impl ToString) -> Self {
        Self { unit: Unit::Percent, ..Self::new(label) }
    }

    /// Times in seconds, on a log scale.
    pub fn seconds(label: impl ToString) -> Self {
        Self { unit: Unit::Seconds, ..Self::new(label).log() }
    }

    /// A name at each of 0, 1, 2 and so on.
    pub fn names(label: impl ToString, names: Vec<String>) -> Self {
        Self { range: -0.5..names.len().max(1) as f64 - 0.5, unit: Unit::Names(names), ..Self::new(label) }
    }

    /// On a log scale. Zero is drawn at the axis's low end.
    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    /// With a range that holds `values`, and that share of it to spare at each end.
    pub(super) fn over(mut self, values: impl IntoIterator<Item = f64>, spare: f64) -> Self {
        let values = values.into_iter().map(|value| self.scaled(value)).filter(|value| value.is_finite());
        let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or((0.0, 1.0));
        let pad = match self.unit {
            Unit::Names(_) => return self,
            _ if self.log => (spare * (high - low)).max(0.16),
            _ if high - low > 1e-6 * high.abs().max(1e-3) => spare * (high - low),
            Unit::Whole => 1.0,
            _ => (0.1 * high.abs()).max(0.01),
        };
        self.range = low - pad..high + pad;
        self
    }

    /// How many characters its longest tick has.
    pub(super) fn longest_tick(&self, ticks: usize) -> usize {
        self.key_points(ticks).iter().map(|tick| self.format_ext(tick).chars().count()).max().unwrap_or(0)
    }

    fn scaled(&self, value: f64) -> f64 {
        if self.log { libm::log10(value) } else { value }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let share = (self.scaled(*value) - self.range.start) / (self.range.end - self.range.start);
        from + (f64::from(to - from) * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) }).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let most = hint.max_num_points();
        let mut ticks: Vec<f64> = match &self.unit {
            _ if most == 0 => return Vec::new(),
            Unit::Names(names) => return (0..names.len()).map(|index| index as f64).collect(),
            _ if self.log => {
                let narrow = 3.0 * (self.range.end - self.range.start) <= most as f64;
                let steps: &[f64] = if narrow { &[1.0, 2.0, 5.0] } else { &[1.0] };
                let powers = (self.range.start.floor() as i32..=self.range.end as i32).map(f64::from).map(libm::exp10);
                powers.flat_map(|power| steps.iter().map(move |step| step * power)).collect()
            }
            _ => RangedCoordf64::from(self.range.clone()).key_points(most),
        };
        ticks.retain(|&tick| {
            (self.range.start - 1e-12..self.range.end + 1e-12).contains(&self.scaled(tick))
                && (self.unit != Unit::Whole || (tick - tick.round()).abs() < 1e-6)
                && (self.unit != Unit::Percent || (-1e-9..1.0 + 1e-9).contains(&tick))
        });
        ticks
    }

    fn range(&self) -> Range<f64> {
        if self.log { libm::exp10(self.range.start)..libm::exp10(self.range.end) } else { self.range.clone() }
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, &value: &f64) -> String {
        match &self.unit {
            Unit::Real | Unit::Whole => text::rounded(value, 8),
            Unit::Percent => format!("{}%", text::rounded(100.0 * value, 6)),
            Unit::Seconds => text::seconds(value * (1.0 + 1e-9)),
            Unit::Names(names) => names.get(value as usize).cloned().unwrap_or_default(),
        }
    }
}
