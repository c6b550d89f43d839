//! What refinement lowers.

mod histogram;
mod mix;
mod novelty;
mod resemblance;
mod texture;

pub use resemblance::Resemblance;

use super::Change;
use crate::Map;

/// A measure of how bad a map is, kept up to date as it changes. A missing rare tile costs about 1.
pub trait Cost: Send {
    /// Takes in changes that have been made to `map`, and returns how much the cost rose.
    fn apply(&mut self, changes: &[Change], map: &Map) -> f64;

    /// Forgets the changes of the last [`Self::apply`].
    fn undo(&mut self, changes: &[Change]);

    /// The most by which these changes could lower it, if that is known without [`Self::apply`]. A cost
    /// that is slow to measure goes last and gives this, so that it is spared the changes that are lost anyway.
    fn max_gain(&self, _changes: &[Change]) -> f64 {
        f64::INFINITY
    }

    /// Told now and then what share of the work is done, from 0 to 1.
    fn set_progress(&mut self, _progress: f64) {}
}
