//! Refinement keeps every rule, limit and constraint after each step, and brings maps nearer their sample.

use std::collections::HashSet;
use std::sync::Arc;

use wavemill_engine::constraints::{Count, Mirror};
use wavemill_engine::refine::{Examples, Refinement, Resemblance};
use wavemill_engine::{
    CellConstraint, Grid, Map, Patterns, Plan, Problem, Random, Rules, Solver, Status, TileId, Windows,
};

const TILES: usize = 4;
const VOID: TileId = 3;

/// Ground (0) with ponds (1) and huts (2) on it, in as many layers as `axes` calls for.
fn sample(axes: usize) -> Map {
    let rows = ["000000000000", "011000000200", "011100000000", "001100022000", "000000022000", "000000000000"];
    let size = [12, if axes > 1 { rows.len() } else { 1 }, if axes > 2 { 3 } else { 1 }];
    Map::from_fn(size, |[x, y, z]| match (axes, z) {
        (3, 0 | 2) => 0,
        _ => TileId::from(rows[if axes > 1 { y } else { 1 }].as_bytes()[x] - b'0'),
    })
}

fn window_size(axes: usize) -> [usize; 3] {
    std::array::from_fn(|axis| if axis < axes { 2 } else { 1 })
}

fn rules(sample: &Map, axes: usize) -> Rules {
    let found = Patterns::learn(sample, Windows { size: window_size(axes), wrap: [false; 3], symmetry: 2 }).unwrap();
    found.rules(axes, &found.counts.iter().map(|&count| count as f64).collect::<Vec<_>>()).unwrap()
}

/// Every window of the map that lies inside it and its mask.
fn windows(map: &Map, grid: Grid) -> HashSet<Vec<TileId>> {
    let offsets = Map::from_fn(window_size(grid.axes()), |_| 0).positions();
    let window = |at| -> Option<Vec<TileId>> {
        let sites = offsets.clone().map(|offset| grid.shifted(at, offset.map(|step| step as isize)));
        sites.map(|site| Some(map.tiles[site?]).filter(|&tile| tile != VOID)).collect()
    };
    map.positions().filter_map(window).collect()
}

fn begin(solver: &mut Solver, sample: &Map, seed: u64, work_per_site: u64) -> (Resemblance, Refinement) {
    assert_eq!(solver.solve(seed).status, Status::Solved);
    let Problem { rules, grid, .. } = solver.plan().problem();
    let resemblance = Resemblance::new(std::slice::from_ref(sample), &[1.0; TILES], false, *grid, Some(VOID));
    let (examples, budget) = (Arc::new(Examples::new(rules, [sample])), work_per_site * grid.sites() as u64);
    let costs = resemblance.costs(solver.map());
    (resemblance, Refinement::new(solver, rules.weights(), examples, costs, budget, Random::new(seed, 1 << 32)))
}

#[test]
fn every_step_keeps_the_rules_limits_masks_and_constraints() {
    let mut random = Random::new(1, 0);
    let mut changed_cases = [0; 4];
    for case in 0..120 {
        let (axes, extra) = (1 + case % 3, case / 3 % 4);
        let sample = sample(axes);
        let sides: Vec<usize> = (0..axes).map(|_| 5 + random.below(5)).collect();
        let grid = Grid::new(&sides).unwrap().wrapping(std::array::from_fn(|_| random.below(3) == 0));
        let mut problem = Problem::new(rules(&sample, axes), grid);
        let pinned = grid.sites() - 1;
        problem.limits.push(CellConstraint::Tiles { sites: vec![pinned], tiles: vec![0] });
        match extra {
            1 => problem.void = Some((vec![0, 1], VOID)),
            2 => problem.constraints.push(Arc::new(Count::new(&problem.rules, &[2], 0..=3))),
            3 => problem.constraints.push(Arc::new(Mirror::new(&problem.rules, &grid, 0, &[0, 1, 2, 3]))),
            _ => {}
        }
        let sample_grid = Grid::new(&sample.size[..axes]).unwrap();
        let allowed = &windows(&sample, sample_grid) | &windows(&sample.mirrored(), sample_grid);

        let mut solver = Solver::new(Plan::new(problem).unwrap());
        let (_, mut refinement) = begin(&mut solver, &sample, case as u64, 20);
        let first = refinement.map().clone();
        while !refinement.advance(&mut solver, 10) {
            let map = refinement.map();
            assert!(windows(map, grid).is_subset(&allowed), "case {case}");
            assert_eq!(map.tiles[pinned], 0, "case {case}");
            let count = |wanted| map.tiles.iter().filter(|&&tile| tile == wanted).count();
            assert_eq!(count(VOID), if extra == 1 { 2 } else { 0 }, "case {case}");
            assert!(extra != 2 || count(2) <= 3, "case {case}");
            assert!(extra != 3 || map.mirrored() == *map, "case {case}");
        }
        changed_cases[extra] += usize::from(*refinement.map() != first);
    }
    assert!(changed_cases.iter().all(|&cases| cases >= 15), "{changed_cases:?} of 30 each were changed");
}

#[test]
fn maps_come_near_the_samples_mix_however_the_work_is_cut() {
    let sample = sample(2);
    let plan = Plan::new(Problem::new(rules(&sample, 2), Grid::flat(16, 16).unwrap())).unwrap();
    let mut solver = Solver::new(plan);
    let mut distance_before = 0.0;
    for seed in 0..40 {
        let (resemblance, plain) = begin(&mut solver, &sample, seed, 0);
        distance_before += resemblance.tile_distance(plain.map()) / 40.0;
    }
    for seed in 0..4 {
        let (resemblance, mut whole) = begin(&mut solver, &sample, seed, 200);
        assert!(whole.advance(&mut solver, u64::MAX));
        assert!(resemblance.tile_distance(whole.map()) < 0.02, "seed {seed}");

        let (_, mut in_parts) = begin(&mut solver, &sample, seed, 200);
        while !in_parts.advance(&mut solver, 777) {}
        assert_eq!(in_parts.map(), whole.map());
    }
    assert!(distance_before > 0.04, "plain maps were already at {distance_before}");
}
