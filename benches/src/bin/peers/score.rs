//! What one contender did on one workload.

use std::time::Duration;

use crate::crates::Contender;

#[derive(Default)]
pub struct Score {
    pub attempts: u32,
    solved: u32,
    time: Duration,
}

impl Score {
    /// Runs attempts with fresh seeds for about `time`, or up to 100 times as long until one has given a map.
    pub fn extend(&mut self, contender: &mut Contender, time: Duration) {
        let until = self.time + time;
        while self.time < until || self.solved == 0 && self.time < until + 100 * time {
            let (solved, took) = contender(self.attempts.into());
            self.attempts += 1;
            self.solved += u32::from(solved);
            self.time += took;
        }
    }

    /// In milliseconds.
    pub fn per_attempt(&self) -> f64 {
        self.time.as_secs_f64() * 1e3 / f64::from(self.attempts)
    }

    /// In milliseconds, with the time of the attempts that failed.
    pub fn per_map(&self) -> f64 {
        self.time.as_secs_f64() * 1e3 / f64::from(self.solved)
    }

    pub fn percent_failed(&self) -> f64 {
        100.0 * f64::from(self.attempts - self.solved) / f64::from(self.attempts)
    }
}
