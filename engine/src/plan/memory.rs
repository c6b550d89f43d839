//! How much memory a solver takes, and refusing a problem that would take too much.

use crate::layout::Layout;
use crate::limits::MAX_TRAIL_BYTES;
use crate::{Error, KernelKind, Problem, Recover};

/// The most memory that one solver may need.
const MAX_BYTES: u64 = 4 << 30;
/// Below this it is not worth asking the system beforehand.
const MIN_PROBED_BYTES: u64 = 64 << 20;

/// What a cell takes besides its domain: its state, its place in the agenda and the queue, its repairs and its tile.
const CELL_BYTES: u64 = 19;
/// What a built-in constraint keeps for each site, at most.
const CONSTRAINT_BYTES: u64 = 24;
/// What the tables that constraints share between solvers may take for each site.
const SHARED_CONSTRAINT_BYTES: u64 = 96;
/// What a cell reserves and seldom touches in the queue and the agenda, and room for the caller's use of the map.
const SPARE_CELL_BYTES: u64 = 32;

/// About how many bytes a solver touches at most.
pub fn solver_bytes(problem: &Problem, layout: &Layout, kernel: KernelKind) -> u64 {
    let cells = layout.cells.sites() as u64;
    let domains = domain_bytes(problem, layout);
    let mut bytes = domains + cells * CELL_BYTES + kernel.solver_bytes(&problem.rules, layout.cells.sites());
    if !problem.constraints.is_empty() || !layout.outline.overlaps.is_empty() {
        // Repair keeps a copy of the domains as the constraints first narrowed them.
        bytes += domains + problem.constraints.len() as u64 * problem.grid.sites() as u64 * CONSTRAINT_BYTES;
    }
    if matches!(problem.search.recover, Recover::Backtrack | Recover::Auto) {
        // The trail has a copy of the domains too, and an entry takes at least one value from a cell.
        let longest = (domains + 32 * cells) * problem.rules.values() as u64;
        bytes += domains + longest.min(MAX_TRAIL_BYTES as u64);
    }
    bytes
}

/// Refuses a problem past the limit, or one whose solver the system has no room for: a failed
/// allocation would end the process.
pub fn check(problem: &Problem, layout: &Layout, kernel: KernelKind) -> Result<(), Error> {
    let needed = solver_bytes(problem, layout, kernel);
    if needed > MAX_BYTES {
        return Err(Error::Memory { needed, limit: MAX_BYTES });
    }
    // The stand-ins for missing neighbours reserve as much again as the domains.
    let spare = SPARE_CELL_BYTES + if problem.constraints.is_empty() { 0 } else { SHARED_CONSTRAINT_BYTES };
    let reserved = needed + domain_bytes(problem, layout) + layout.cells.sites() as u64 * spare;
    if reserved >= MIN_PROBED_BYTES {
        let mut probe = Vec::<u8>::new();
        let size = usize::try_from(reserved).unwrap_or(usize::MAX);
        probe.try_reserve_exact(size).map_err(|_| Error::OutOfMemory { needed: reserved })?;
        std::hint::black_box(&probe);
    }
    Ok(())
}

fn domain_bytes(problem: &Problem, layout: &Layout) -> u64 {
    8 * problem.rules.words() as u64 * layout.cells.sites() as u64
}
