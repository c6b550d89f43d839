//! Steps and memory keep in step with the size of a map.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use wavemill_engine::{Direction, Grid, Heuristic, Plan, Problem, Recover, Rules, Solver, Status};

thread_local!(static HELD_BYTES: Cell<isize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD_BYTES.set(HELD_BYTES.get() + layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD_BYTES.set(HELD_BYTES.get() - layout.size() as isize);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn every_order_takes_a_few_steps_a_cell_on_a_large_map_that_blocks() {
    // Water, sand, grass and forest, where sand never touches sand.
    let rules = Rules::from_fn(2, &[2.0, 2.0, 5.0, 4.0], |a, _, b| a.abs_diff(b) <= 1 && (a, b) != (1, 1)).unwrap();
    for heuristic in [Heuristic::Random, Heuristic::Mrv, Heuristic::Hilbert] {
        let mut problem = Problem::new(rules.clone(), Grid::flat(700, 700).unwrap());
        problem.search.heuristic = heuristic;
        problem.search.budget = Some(20 * 700 * 700);
        let mut solver = Solver::new(Plan::new(problem).unwrap());
        for seed in 0..2 {
            let outcome = solver.solve(seed);
            assert_eq!(outcome.status, Status::Solved, "{heuristic:?}: {outcome:?}");
        }
    }
}

#[test]
fn backtracking_holds_no_more_memory_than_the_plan_says() {
    // Each decision narrows cells far around, so the whole trail would be many times the estimate.
    let rules = Rules::from_fn(2, &[1.0; 60], |a, _, b| a.abs_diff(b) <= 1).unwrap();
    let mut problem = Problem::new(rules, Grid::flat(400, 400).unwrap());
    problem.search.recover = Recover::Backtrack;
    problem.search.heuristic = Heuristic::Scanline;
    let plan = Plan::new(problem).unwrap();
    let before = HELD_BYTES.get();
    let mut solver = Solver::new(plan.clone());
    assert_eq!(solver.solve(0).status, Status::Solved);
    // A vector that grows reserves up to twice what it touches.
    let held = (HELD_BYTES.get() - before) as u64;
    assert!((plan.solver_bytes() / 2..2 * plan.solver_bytes()).contains(&held), "{held} of {}", plan.solver_bytes());
}

#[test]
fn a_large_torus_of_corner_pieces_is_closed() {
    // Each piece is blank, or joins one side of east and west to one of south and north.
    let sides: [u8; 5] = [0b0000, 0b0101, 0b0110, 0b1001, 0b1010];
    let opens = |value: usize, way: Direction| sides[value] >> way.index() & 1;
    let rules = Rules::from_fn(2, &[1.0; 5], |a, way, b| opens(a, way) == opens(b, way.opposite())).unwrap();
    let problem = Problem::new(rules, Grid::flat(120, 120).unwrap().wrapping([true; 3]));
    let mut solver = Solver::new(Plan::new(problem).unwrap());
    for seed in 0..5 {
        assert_eq!(solver.solve(seed).status, Status::Solved, "seed {seed}");
    }
}
