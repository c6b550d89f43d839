//! A plot's axis: its label, its range and where its ticks go.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use unicode_width::UnicodeWidthStr;

use crate::report;
use wavemill_core::base::text;

/// Fewer ticks than this make no scale.
const MIN_TICKS: usize = 3;
/// The least that a log axis has to spare at each end, in powers of ten.
const MIN_LOG_PADDING: f64 = 0.05;
/// How far a tick may be from where it should be, by rounding.
const ROUNDING: f64 = 1e-9;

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
            _ if self.log => (spare * (high - low)).max(MIN_LOG_PADDING),
            _ if high - low > 1e-6 * high.abs().max(1e-3) => spare * (high - low),
            Unit::Whole => 1.0,
            _ => (0.1 * high.abs()).max(0.01),
        };
        self.range = low - pad..high + pad;
        self
    }

    /// How many letters wide its widest tick is.
    pub(super) fn widest_tick(&self, ticks: usize) -> usize {
        self.key_points(ticks).iter().map(|tick| self.format_ext(tick).width()).max().unwrap_or(0)
    }

    /// These multiples of each power of ten.
    fn log_ticks(&self, steps: &[f64]) -> Vec<f64> {
        let mut ticks = Vec::new();
        for exponent in self.range.start.floor() as i32..=self.range.end.ceil() as i32 {
            let power = libm::exp10(exponent.into());
            ticks.extend(steps.iter().map(|step| step * power).filter(|&tick| self.can_show(tick)));
        }
        ticks
    }

    fn even_ticks(&self, max_ticks: usize) -> Vec<f64> {
        let mut ticks = RangedCoordf64::from(self.range()).key_points(max_ticks);
        ticks.retain(|&tick| self.can_show(tick));
        ticks
    }

    fn can_show(&self, tick: f64) -> bool {
        let suits_unit = match self.unit {
            Unit::Whole => (tick - tick.round()).abs() < ROUNDING,
            Unit::Percent => (-ROUNDING..1.0 + ROUNDING).contains(&tick),
            _ => true,
        };
        suits_unit && (self.range.start - ROUNDING..self.range.end + ROUNDING).contains(&self.scaled(tick))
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
        let max_ticks = hint.max_num_points();
        if max_ticks == 0 {
            return Vec::new();
        }
        if let Unit::Names(names) = &self.unit {
            return (0..names.len()).map(|index| index as f64).collect();
        }
        if self.log {
            for steps in [&[1.0, 2.0, 5.0][..], &[1.0, 3.0], &[1.0]] {
                let ticks = self.log_ticks(steps);
                if (MIN_TICKS..=max_ticks).contains(&ticks.len()) {
                    return ticks;
                }
            }
            let powers = self.log_ticks(&[1.0]);
            if powers.len() > max_ticks {
                return powers.iter().copied().step_by(powers.len().div_ceil(max_ticks)).collect();
            }
        }
        // A log scale that is too short for three round numbers is nearly even.
        let mut ticks = self.even_ticks(max_ticks);
        if ticks.len() < MIN_TICKS {
            ticks = self.even_ticks(max_ticks + MIN_TICKS);
        }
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
            Unit::Seconds => report::text::seconds(value * (1.0 + ROUNDING)),
            Unit::Names(names) => names.get(value as usize).cloned().unwrap_or_default(),
        }
    }
}
