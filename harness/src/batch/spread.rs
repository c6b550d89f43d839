//! One metric's mean and distribution over any number of maps, in fixed memory.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::report::text;
use wavemill_core::analysis::metrics::{Column, Kind};
use wavemill_core::analysis::stats::{Estimate, Mean, Stop};

const BINS: usize = 64;
/// Steps in 1 for a number that is neither a count nor a share.
const FINEST: f64 = 1e6;

/// A metric over a batch's solved jobs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    /// What kind of number it is.
    pub kind: Kind,
    /// What it means.
    pub about: String,
    /// Its mean.
    pub mean: f64,
    /// The lower end of the mean's 95% interval: Wilson's for a flag, and otherwise Student's.
    pub low: f64,
    /// The upper end.
    pub high: f64,
    /// Its sample standard deviation.
    pub deviation: f64,
    /// Its least value.
    pub min: f64,
    /// Its greatest value.
    pub max: f64,
    /// How many maps fell in each part of its range.
    pub histogram: Histogram,
}

impl Distribution {
    /// The mean with its interval.
    pub fn estimate(&self) -> Estimate {
        Estimate { value: self.mean, low: self.low, high: self.high }
    }

    /// The same as people read it.
    pub(crate) fn mean_in_words(&self) -> String {
        if self.kind == Kind::Flag { text::rate(self.estimate()) } else { text::mean(self.estimate()) }
    }
}

/// Counts in bins of one width.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// Where the first bin begins.
    pub start: f64,
    /// Each bin's width.
    pub width: f64,
    /// Each bin's count.
    pub counts: Vec<u64>,
}

impl Histogram {
    /// The index of the bin that holds a value.
    pub(crate) fn bin(&self, value: f64) -> usize {
        (((value - self.start) / self.width) as usize).min(self.counts.len().saturating_sub(1))
    }

    /// What `count` bins from the one at `index` cover.
    pub(crate) fn span(&self, index: usize, count: usize) -> Range<f64> {
        self.start + self.width * index as f64..self.start + self.width * (index + count) as f64
    }
}

/// A bin holds a power of two of the metric's own steps, so that each holds as many possible values.
pub(crate) struct Spread {
    mean: Mean,
    before_last: Mean,
    range: [f64; 2],
    steps_in_one: f64,
    /// A bin is `1 << shift` steps wide, and `counts` begins with bin number `first`.
    shift: u32,
    first: i64,
    counts: [u64; BINS],
}

impl Spread {
    /// `cells` is the number that a share is taken of.
    pub fn new(column: &Column, cells: usize) -> Self {
        let steps_in_one = match column.kind {
            Kind::Real if column.name.starts_with("share.") => cells as f64,
            Kind::Real => FINEST,
            _ => 1.0,
        };
        let range = [f64::INFINITY, f64::NEG_INFINITY];
        Self {
            mean: Mean::default(),
            before_last: Mean::default(),
            range,
            steps_in_one,
            shift: 0,
            first: 0,
            counts: [0; BINS],
        }
    }

    #[inline]
    pub fn add(&mut self, value: f64) {
        self.before_last = self.mean;
        self.mean.push(value);
        if value < self.range[0] || value > self.range[1] {
            self.widen(value);
        }
        self.counts[(self.bin(value) - self.first) as usize] += 1;
    }

    fn bin(&self, value: f64) -> i64 {
        (value * self.steps_in_one + 0.5_f64.copysign(value)) as i64 >> self.shift
    }

    #[cold]
    fn widen(&mut self, value: f64) {
        self.range = [self.range[0].min(value), self.range[1].max(value)];
        let (shift, first, counts) = (self.shift, self.first, std::mem::replace(&mut self.counts, [0; BINS]));
        while self.bin(self.range[1]).abs_diff(self.bin(self.range[0])) >= BINS as u64 {
            self.shift += 1;
        }
        self.first = self.bin(self.range[0]);
        for (at, count) in counts.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            self.counts[(((first + at as i64) >> (self.shift - shift)) - self.first) as usize] += count;
        }
    }

    /// `None` if there was no value.
    pub fn distribution(&self, column: &Column) -> Option<Distribution> {
        self.distribution_after(column, Stop::Fixed)
    }

    /// The same for a run that ended so.
    pub fn distribution_after(&self, column: &Column, stop: Stop) -> Option<Distribution> {
        let last = self.counts.iter().rposition(|&count| count > 0)?;
        let Estimate { value, low, high } = if column.kind == Kind::Flag {
            stop.rate(self.mean.ones(), self.mean.count(), self.mean.ones() > self.before_last.ones())
        } else if stop == Stop::Accepted && self.before_last.count() > 0 {
            self.before_last.estimate()
        } else {
            self.mean.estimate()
        };
        let steps = (1_u64 << self.shift) as f64;
        let histogram = Histogram {
            start: (self.first as f64 * steps - 0.5) / self.steps_in_one,
            width: steps / self.steps_in_one,
            counts: self.counts[..=last].to_vec(),
        };
        let ([min, max], deviation) = (self.range, self.mean.deviation());
        let (kind, about) = (column.kind, column.about.clone());
        Some(Distribution { kind, about, mean: value, low, high, deviation, min, max, histogram })
    }
}
