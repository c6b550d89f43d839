//! When propagation is lazy, what that saves, and what it leaves as it was.

use wavemill_engine::{
    Grid, Map, Patterns, Plan, Problem, Propagation, Recover, Rules, Search, Solver, Status, Windows,
};

/// The 3×3 patterns of a drawing of rings round three points.
fn rings() -> Problem {
    let ring = |[x, y, _]: [usize; 3]| {
        let distances = [[5, 5], [14, 8], [8, 15]].map(|[a, b]| x.abs_diff(a).pow(2) + y.abs_diff(b).pow(2));
        distances.into_iter().map(|distance| u16::from(distance < 18) + u16::from(distance < 7)).max().unwrap()
    };
    let windows = Windows { size: [3, 3, 1], wrap: [true, true, false], symmetry: 8 };
    let found = Patterns::learn(&Map::from_fn([20, 20, 1], ring), windows).unwrap();
    let weights: Vec<f64> = found.counts.iter().map(|&count| count as f64).collect();
    Problem::new(found.rules(2, &weights).unwrap(), Grid::flat(32, 32).unwrap())
}

#[test]
fn only_auto_without_a_filler_is_lazy_by_default_and_only_past_twelve_values() {
    let propagation = |values: usize, recover, filler| {
        let rules = Rules::from_fn(2, &vec![1.0; values], |a, _, b| a.abs_diff(b) <= 1).unwrap();
        Search { recover, filler, ..Search::default() }.propagation_under(&rules)
    };
    assert_eq!(propagation(13, Recover::Auto, None), Propagation::Lazy);
    assert_eq!(propagation(12, Recover::Auto, None), Propagation::Full);
    assert_eq!(propagation(13, Recover::Auto, Some(13)), Propagation::Full);
    for recover in [Recover::None, Recover::Restart, Recover::Backtrack, Recover::Repair] {
        assert_eq!(propagation(13, recover, None), Propagation::Full);
    }
}

#[test]
fn lazy_maps_take_half_the_steps_and_have_the_same_mix_of_tiles() {
    let [(full_steps, full), (lazy_steps, lazy)] = [Propagation::Full, Propagation::Lazy].map(|propagation| {
        let mut problem = rings();
        problem.search.propagation = Some(propagation);
        let mut solver = Solver::new(Plan::new(problem).unwrap());
        let (mut steps, mut counts) = (0, [0usize; 3]);
        for seed in 0..200 {
            let outcome = solver.solve(seed);
            assert_eq!(outcome.status, Status::Solved);
            steps += outcome.steps;
            solver.map().tiles.iter().for_each(|&tile| counts[usize::from(tile)] += 1);
        }
        (steps, counts)
    });
    assert!(2 * lazy_steps < full_steps, "{lazy_steps} against {full_steps}");
    let moved: usize = full.iter().zip(lazy).map(|(full, lazy)| full.abs_diff(lazy)).sum();
    assert!((moved as f64) / 2.0 < 0.02 * 200.0 * 32.0 * 32.0, "{lazy:?} against {full:?}");
}

#[test]
fn rules_that_need_a_long_view_are_still_solved() {
    // Each value must be higher than the one to its west, which only wide domains can foresee.
    let rules = Rules::from_fn(2, &[1.0; 60], |a, way, b| if way.axis() == 0 { a < b } else { a.abs_diff(b) <= 1 });
    let mut solver = Solver::new(Plan::new(Problem::new(rules.unwrap(), Grid::flat(30, 30).unwrap())).unwrap());
    for seed in 0..10 {
        assert_eq!(solver.solve(seed).status, Status::Solved);
        assert!(solver.map().tiles.chunks(30).all(|row| row.is_sorted_by(|a, b| a < b)));
    }
}
