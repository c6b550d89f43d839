//! What a wave or a constraint reports when a site cannot be as it must.

use std::sync::Arc;

use crate::TileMask;

/// A constraint's report that the search has gone wrong.
#[derive(Debug, Clone)]
pub struct Conflict {
    /// Where repair should reopen the map.
    pub site: usize,
    /// Tiles that would mend it: repair puts one of them at the site if it can.
    pub mend: Option<Arc<TileMask>>,
    /// False if valid maps remain, but only poor ones. A complete search that runs out of other
    /// options comes back for them: see [`Wave::is_lenient`](crate::Wave::is_lenient).
    pub firm: bool,
}

impl Conflict {
    /// A firm conflict with no advice.
    pub fn at(site: usize) -> Self {
        Self { site, mend: None, firm: true }
    }
}
