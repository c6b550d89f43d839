//! A solver allocates nothing once its first job has run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wavemill_engine::{Grid, Heuristic, Plan, Problem, Recover, Rules, Solver};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn jobs_allocate_nothing() {
    for values in [4, 40, 200] {
        for heuristic in [Heuristic::Entropy, Heuristic::Mrv, Heuristic::Hilbert] {
            let weights: Vec<f64> = (1..=values).map(f64::from).collect();
            let rules = Rules::from_fn(2, &weights, |a, _, b| a.abs_diff(b) <= weights.len() / 4).unwrap();
            let mut problem = Problem::new(rules, Grid::flat(20, 20).unwrap());
            (problem.search.heuristic, problem.search.recover) = (heuristic, Recover::Restart);
            let mut solver = Solver::new(Plan::new(problem).unwrap());
            solver.solve(0);
            let before = ALLOCATIONS.get();
            assert!(before > 0);
            assert!((1..200).map(|seed| solver.solve(seed).decisions).sum::<u64>() > 0);
            assert_eq!(ALLOCATIONS.get(), before, "{values} values, {heuristic:?}");
        }
    }
}
