//! Rates and means with their 95% intervals, and tests of whether two of them differ.

mod difference;
mod mean;
mod rate;
mod significance;
mod stopping;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

pub use self::difference::{Gap, Test, gap_of_means, gap_of_rates};
pub use self::mean::{Mean, Pairs};
pub use self::rate::{exact, wilson};
pub use self::significance::{fisher, holm, mcnemar, t_test};
pub use self::stopping::{JOBS_PER_PILOT_JOB, Stop, pilot_is_enough};

/// The chance of a false alarm that every interval and test allows.
pub const ALPHA: f64 = 0.05;
/// The normal quantile of `1 - ALPHA / 2`.
const Z: f64 = 1.959_963_984_540_054;
/// Past this many observations the normal limit is used, since the exact series converge badly.
const LARGE_SAMPLE: u64 = 10_000;

/// A value and its 95% interval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// A value with no interval round it.
    pub fn point(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    fn around(value: f64, margin: f64) -> Self {
        Self { value, low: value - margin, high: value + margin }
    }

    /// Half the interval's width.
    pub fn margin(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether the interval holds `value`.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// Student's quantile of `1 - ALPHA / 2`, or 0 with no degree of freedom.
fn t_quantile(freedom: f64) -> f64 {
    if freedom >= LARGE_SAMPLE as f64 {
        return Z + (Z * Z * Z + Z) / (4.0 * freedom);
    }
    StudentsT::new(0.0, 1.0, freedom).map_or(0.0, |student| student.inverse_cdf(1.0 - ALPHA / 2.0))
}
