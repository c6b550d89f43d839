//! Conditions on a map as a whole, enforced during the search.
//!
//! A constraint is two hooks. [`Constraint::start`] reads the wave when an attempt begins, and
//! [`Constraint::check`] is told of every change after that. Either may narrow the wave with
//! [`Wave::keep`] and [`Wave::ban`], or report a [`Conflict`].

mod connect;
mod count;
mod faces;
mod mirror;
mod network;
mod no_dead_ends;
mod no_loops;
mod overlaps;
mod pace;
mod passage;
mod route;
mod run;
mod site_set;
mod spacing;
mod steering;
mod walker;

pub use connect::Connect;
pub use count::Count;
pub use mirror::Mirror;
pub use no_dead_ends::NoDeadEnds;
pub use no_loops::NoLoops;
pub(crate) use overlaps::Overlaps;
pub use passage::Passage;
pub use route::Route;
pub use run::Run;
pub use spacing::Spacing;
pub(crate) use steering::Steering;

use crate::Wave;
pub use crate::conflict::Conflict;

/// A condition on the whole map. Each solver works on a copy.
///
/// For `impossible` to be right, a constraint may ban only what no valid map has, and report a
/// firm conflict only when the wave holds no valid map.
pub trait Constraint: Send + Sync {
    /// A copy for one solver.
    fn fork(&self) -> Box<dyn Constraint>;

    /// Forgets the last attempt and reads the wave afresh. What it narrows here holds for the
    /// whole attempt: no recovery undoes it.
    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict>;

    /// Called whenever propagation has settled. `changed` lists, perhaps more than once, every site
    /// whose options may have changed since the last call that returned `Ok`. Options shrink as the
    /// search goes on, and **grow** when it backtracks or repairs, which may undo this constraint's
    /// own bans. Once every site is decided, `Ok` must mean that the condition holds.
    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict>;

    /// A site whose tile should be settled next, ahead of the heuristic's choice. A site that has
    /// only one tile left is passed over.
    fn next_site(&mut self) -> Option<usize> {
        None
    }

    /// Whether [`Self::steer`] is to be called before the next decision.
    fn steers(&mut self) -> bool {
        false
    }

    /// Scales the odds of the values that the decision at `site` is between. This changes which
    /// maps are likely, and never which are possible.
    fn steer(&mut self, _wave: &Wave, _site: usize, _odds: &mut [(usize, f64)]) {}

    /// For a constraint that a finished map can miss by more or less: by how much, with 0 if it
    /// holds. Such a constraint must heed [`Wave::is_balancing`].
    fn shortfall(&self) -> Option<usize> {
        None
    }

    /// A distant site that would at once force this one back to what it was, so that repair must
    /// reopen both.
    fn twin(&self, _site: usize) -> Option<usize> {
        None
    }
}
