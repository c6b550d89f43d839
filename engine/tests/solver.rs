//! The solver against naive code, and its kernels, modes and ways of running against each other.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavemill_engine::{
    CellConstraint, Direction, Grid, Heuristic, KernelKind, Map, Outcome, Patterns, Pick, Plan, Problem, Propagation,
    Random, Recover, Rules, Solver, Status, Tuning, Vectors, Windows, Zone,
};

const HEURISTICS: [Heuristic; 6] =
    [Heuristic::Entropy, Heuristic::Mrv, Heuristic::Scanline, Heuristic::Random, Heuristic::Spiral, Heuristic::Hilbert];
const MODES: [Recover; 5] = [Recover::None, Recover::Restart, Recover::Backtrack, Recover::Repair, Recover::Auto];

/// Random rules, as sockets or as free pairs, on a random small grid.
fn random_problem(seed: u64, value_counts: &[usize]) -> Problem {
    let random = &mut Random::new(seed, 0);
    let (axes, values) = ([1, 2, 2, 2, 3][random.below(5)], value_counts[random.below(value_counts.len())]);
    let weights: Vec<f64> = (0..values).map(|_| [0.1, 1.0, 1.0, 2.0, 30.0][random.below(5)]).collect();
    let rules = if random.below(2) == 0 {
        let kinds = ((values as f64).powf(1.0 / axes as f64) * 0.8).ceil() as usize;
        let sockets: Vec<[usize; 6]> = (0..values).map(|_| std::array::from_fn(|_| random.below(kinds))).collect();
        Rules::from_sockets(axes, &weights, |value, way| (sockets[value][way.index()], sockets[value][way.index()]))
    } else {
        let pairs = (values as f64).powf(2.0 - 0.7 / axes as f64) as usize * axes;
        let pair = |_| (random.below(values), Direction::ALL[random.below(2 * axes)], random.below(values));
        Rules::from_pairs(axes, &weights, (0..pairs).map(pair))
    };
    let sides: Vec<usize> = (0..axes).map(|_| 1 + random.below([30, 7, 4][axes - 1])).collect();
    let grid = Grid::new(&sides).unwrap().wrapping(std::array::from_fn(|_| random.below(3) == 0));
    let mut problem = Problem::new(rules.unwrap(), grid);
    problem.search.heuristic = HEURISTICS[random.below(6)];
    problem.search.pick = [Pick::Weighted, Pick::Weighted, Pick::Uniform, Pick::LeastUsed][random.below(4)];
    problem.search.recover = MODES[random.below(5)];
    problem.search.budget = Some(3000);
    problem.search.propagation = [None, Some(Propagation::Lazy)][random.below(2)];
    problem
}

fn solver(problem: Problem) -> Solver {
    Solver::new(Plan::new(problem).unwrap())
}

fn result(solver: &mut Solver, seed: u64) -> (Outcome, Option<Map>) {
    let outcome = solver.solve(seed);
    (outcome, (outcome.status == Status::Solved).then(|| solver.map().clone()))
}

type Domains = Vec<BTreeSet<usize>>;

fn domains(solver: &Solver) -> Domains {
    (0..solver.wave().grid().sites()).map(|site| solver.wave().values(site).collect()).collect()
}

/// Sweeps the grid until nothing changes. `None` if a cell is left empty.
fn naive_fixpoint(problem: &Problem, mut domains: Domains) -> Option<Domains> {
    loop {
        let before = domains.clone();
        for site in 0..domains.len() {
            for &way in problem.grid.directions() {
                if let Some(next) = problem.grid.neighbour(site, way) {
                    let beside = domains[next].clone();
                    domains[site]
                        .retain(|&value| problem.rules.neighbours(value, way).any(|other| beside.contains(&other)));
                }
            }
        }
        if domains == before {
            return domains.iter().all(|domain| !domain.is_empty()).then_some(domains);
        }
    }
}

/// Lower for a cell that a ranked heuristic decides sooner; entropy is in nats.
fn naive_rank(problem: &Problem, domain: &BTreeSet<usize>) -> f64 {
    let weights = || domain.iter().map(|&value| problem.rules.weights()[value]);
    let total: f64 = weights().sum();
    match problem.search.heuristic {
        Heuristic::Entropy => weights().map(|weight| -weight / total * (weight / total).ln()).sum(),
        Heuristic::Mrv => domain.len() as f64,
        _ => 0.0,
    }
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn each_decision_is_of_a_lowest_cell_and_leaves_the_naive_fixpoint(seed: u64) {
        let mut problem = random_problem(seed, &[1, 2, 3, 5, 12, 13, 40, 70, 130]);
        problem.search.recover = Recover::None;
        problem.search.propagation = None;
        let mut solver = solver(problem.clone());
        let start = naive_fixpoint(&problem, vec![(0..problem.rules.values()).collect(); problem.grid.sites()]);
        prop_assert_eq!(solver.plan().dead_site().is_some(), start.is_none());
        let Some(mut before) = start else { return Ok(()) };
        solver.start(seed);
        prop_assert_eq!(&domains(&solver), &before);
        while solver.advance(1).is_none() {
            let after = domains(&solver);
            let open = || (0..before.len()).filter(|&site| before[site].len() > 1);
            let lowest = open().map(|site| naive_rank(&problem, &before[site])).fold(f64::MAX, f64::min);
            let explains = |site: usize| {
                let mut decided = before.clone();
                decided[site] = after[site].clone();
                after[site].len() == 1
                    && naive_rank(&problem, &before[site]) < lowest + 0.002
                    && naive_fixpoint(&problem, decided).as_ref() == Some(&after)
            };
            let candidates = if problem.search.heuristic == Heuristic::Scanline { 1 } else { usize::MAX };
            prop_assert!(open().take(candidates).any(explains));
            before = after;
        }
    }

    #[test]
    fn a_job_is_the_same_under_every_mode_up_to_its_first_contradiction(seed: u64) {
        let mut problem = random_problem(seed, &[3, 5, 8, 20]);
        problem.search.propagation = Some([Propagation::Full, Propagation::Lazy][seed as usize % 2]);
        let results = MODES.map(|recover| {
            problem.search.recover = recover;
            result(&mut solver(problem.clone()), seed)
        });
        for (outcome, map) in &results {
            if problem.search.propagation == Some(Propagation::Full) {
                prop_assert_eq!(outcome.dead_site, results[0].0.dead_site);
            }
            if outcome.contradictions == 0 {
                prop_assert_eq!(map, &results[0].1);
            }
            if let Some(map) = map {
                let decided = map.tiles.iter().map(|&tile| BTreeSet::from([usize::from(tile)])).collect();
                prop_assert!(naive_fixpoint(&problem, decided).is_some());
            }
        }
        let any = |status| results.iter().any(|(outcome, _)| outcome.status == status);
        prop_assert!(!(any(Status::Solved) && any(Status::Impossible)));
    }

    #[test]
    fn a_lazy_job_that_fails_ends_as_the_full_one_does(seed: u64) {
        let mut problem = random_problem(seed, &[13, 20, 40, 70]);
        problem.search.recover = Recover::Auto;
        problem.search.budget = Some(200);
        let [full, lazy] = [Propagation::Full, Propagation::Lazy].map(|propagation| {
            problem.search.propagation = Some(propagation);
            solver(problem.clone()).solve(seed)
        });
        match lazy.status {
            Status::GaveUp => prop_assert_eq!((full.status, full.dead_site), (Status::GaveUp, lazy.dead_site)),
            Status::Impossible => prop_assert_ne!(full.status, Status::Solved),
            _ => prop_assert_ne!(full.status, Status::Impossible),
        }
    }

    #[test]
    fn stepping_through_a_job_does_not_change_it(seed: u64, stride in 1u64..5) {
        let mut solver = solver(random_problem(seed, &[3, 5, 8, 20, 70]));
        let (outcome, map) = result(&mut solver, seed);
        solver.start(seed);
        prop_assert_eq!(std::iter::repeat_with(|| solver.advance(stride)).flatten().next(), Some(outcome));
        prop_assert!(map.is_none_or(|map| map == *solver.map()));
    }
}

/// Whether this processor has the byte permutations that the shuffle kernel needs.
fn has_wide_permutes() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512vbmi2") && is_x86_feature_detected!("gfni");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[test]
fn all_kernels_and_instruction_sets_give_the_same_maps_and_dead_cells() {
    let kernels = [KernelKind::Direct, KernelKind::Tables, KernelKind::Shuffle, KernelKind::Counters];
    let mut maps_compared = [0; 4];
    for seed in 0..200 {
        let problem = random_problem(seed, &[2, 4, 12, 30, 64, 65, 128, 200, 257, 512, 600, 1024]);
        let mut usual = solver(problem.clone());
        let expected = [0, 1, 2].map(|seed| result(&mut usual, seed));
        for (kernel, compared) in kernels.into_iter().zip(&mut maps_compared) {
            for vectors in [Vectors::Widest, Vectors::UpTo256Bits, Vectors::Baseline] {
                let mut other = solver(Problem { tuning: Tuning { kernel: Some(kernel), vectors }, ..problem.clone() });
                // A kernel suits only some rules, so the tally below shows that each had its turn.
                if other.plan().kernel() != kernel {
                    continue;
                }
                // In another order, so that nothing may carry over from job to job.
                for job in [2, 0, 1] {
                    assert_eq!(result(&mut other, job), expected[job as usize], "{seed}: {kernel:?} on {vectors:?}");
                    *compared += usize::from(expected[job as usize].1.is_some());
                }
            }
        }
    }
    for (kernel, compared) in kernels.into_iter().zip(maps_compared) {
        if kernel == KernelKind::Shuffle && !has_wide_permutes() {
            // Written past the test harness, which would hide it.
            writeln!(std::io::stderr(), "note: the shuffle kernel is not tested: it needs AVX-512").unwrap();
        } else {
            assert!(compared >= 50, "{kernel:?} made only {compared} maps");
        }
    }
}

#[test]
fn the_random_problems_end_in_every_way() {
    for value_counts in [&[1, 2, 3, 5, 12, 13, 40, 70, 130][..], &[3, 5, 8, 20], &[3, 5, 8, 20, 70]] {
        let outcomes: Vec<Outcome> =
            (0..200).map(|seed| solver(random_problem(seed, value_counts)).solve(seed)).collect();
        let solved = || outcomes.iter().filter(|outcome| outcome.status == Status::Solved);
        assert!(solved().count() >= 60, "{value_counts:?}: {} solved", solved().count());
        assert!(solved().any(|outcome| outcome.contradictions > 0), "{value_counts:?}");
        assert!(outcomes.iter().any(|outcome| outcome.status == Status::Impossible), "{value_counts:?}");
    }
}

#[test]
fn tables_of_nibbles_and_of_single_bits_agree_with_the_counters() {
    for values in [1100, 4500] {
        let socket = |value: usize, way: Direction| (value * 2_654_435_761) >> (8 + 5 * way.index()) & 15;
        let rules = Rules::from_sockets(2, &vec![1.0; values], |value, way| (socket(value, way), socket(value, way)));
        let problem = Problem::new(rules.unwrap(), Grid::flat(6, 6).unwrap());
        let mut counters = solver(problem.clone());
        let mut tables =
            solver(Problem { tuning: Tuning { kernel: Some(KernelKind::Tables), ..Tuning::default() }, ..problem });
        assert_eq!(counters.plan().kernel(), KernelKind::Counters);
        assert_eq!(tables.plan().kernel(), KernelKind::Tables);
        let expected = result(&mut counters, 1);
        assert!(expected.0.decisions > 0);
        assert_eq!(result(&mut tables, 1), expected);
    }
}

fn free(weights: &[f64], sites: usize) -> Problem {
    Problem::new(Rules::from_fn(1, weights, |_, _, _| true).unwrap(), Grid::new(&[sites]).unwrap())
}

/// The sites in the order in which a job decides them.
fn order_of_decisions(solver: &mut Solver, seed: u64) -> Vec<usize> {
    let mut order = Vec::new();
    solver.start(seed);
    while solver.advance(1).is_none() {
        let wave = solver.wave();
        order.extend((0..wave.grid().sites()).find(|site| wave.is_decided(*site) && !order.contains(site)));
    }
    order
}

#[test]
fn ties_are_drawn_uniformly_at_every_step() {
    let mut solver = solver(free(&[1.0, 1.0], 3));
    let mut counts = std::collections::BTreeMap::<_, u32>::new();
    (0..6000).for_each(|seed| *counts.entry(order_of_decisions(&mut solver, seed)).or_default() += 1);
    assert_eq!(counts.len(), 6);
    // Four standard deviations.
    assert!(counts.values().all(|count| count.abs_diff(1000) < 116), "{counts:?}");
}

#[test]
fn a_ban_that_raises_a_cells_entropy_sends_it_to_the_back() {
    let mut problem = free(&[100.0, 1.0, 1.0], 3);
    problem.limits.push(CellConstraint::Tiles { sites: vec![1], tiles: vec![1, 2] });
    let mut solver = solver(problem);
    assert!((0..50).all(|seed| order_of_decisions(&mut solver, seed)[2] == 1));
}

#[test]
fn spiral_and_hilbert_orders_step_from_neighbour_to_neighbour() {
    for (heuristic, side, first) in [(Heuristic::Spiral, 7, 24), (Heuristic::Hilbert, 8, 0)] {
        let grid = Grid::flat(side, side).unwrap();
        let mut problem = Problem::new(Rules::from_fn(2, &[1.0, 1.0], |_, _, _| true).unwrap(), grid);
        problem.search.heuristic = heuristic;
        let order = order_of_decisions(&mut solver(problem), 0);
        assert_eq!((order.len(), order[0]), (side * side, first));
        assert!(order.windows(2).all(|pair| [1, side].contains(&pair[0].abs_diff(pair[1]))), "{order:?}");
    }
}

#[test]
fn pickers_and_zones_give_the_shares_that_they_promise() {
    let heavy = |pick, zones| {
        let mut problem = Problem { zones, ..free(&[1.0, 3.0], 10_000) };
        problem.search.pick = pick;
        result(&mut solver(problem), 0).1.unwrap().tiles.iter().filter(|&&tile| tile == 1).count()
    };
    assert!(heavy(Pick::Weighted, vec![]).abs_diff(7500) < 175);
    assert!(heavy(Pick::Uniform, vec![]).abs_diff(5000) < 200);
    assert!(heavy(Pick::LeastUsed, vec![]).abs_diff(7500) <= 1);
    assert!(
        heavy(Pick::Weighted, vec![Zone { sites: (0..10_000).collect(), weights: vec![9.0, 1.0] }]).abs_diff(1000)
            < 120
    );
}

#[test]
fn a_tile_of_weight_zero_stands_only_where_it_is_pinned() {
    let mut problem = free(&[1.0, 0.0, 1.0], 500);
    problem.limits.push(CellConstraint::Tiles { sites: vec![7], tiles: vec![1] });
    let map = result(&mut solver(problem), 0).1.unwrap();
    assert_eq!((0..500).filter(|&site| map.tiles[site] == 1).collect::<Vec<_>>(), [7]);

    // The same where every pattern that holds the tile has weight 0.
    let sample = Map::from_fn([5, 5, 1], |at| (at == [2, 2, 0]).into());
    let found = Patterns::learn(&sample, Windows { size: [2, 2, 1], wrap: [false; 3], symmetry: 1 }).unwrap();
    let weights: Vec<f64> = found.patterns.iter().map(|pattern| f64::from(!pattern.tiles.contains(&1))).collect();
    let mut problem = Problem::new(found.rules(2, &weights).unwrap(), Grid::flat(8, 8).unwrap());
    problem.limits.push(CellConstraint::Tiles { sites: vec![27], tiles: vec![1] });
    assert_eq!(result(&mut solver(problem), 0).1, Some(Map::from_fn([8, 8, 1], |at| (at == [3, 3, 0]).into())));
}

#[test]
fn a_checkerboard_on_an_odd_torus_is_proved_impossible_at_once() {
    let rules = Arc::new(Rules::from_fn(2, &[1.0, 1.0], |a, _, b| a != b).unwrap());
    let mut problem = Problem::new(rules, Grid::flat(47, 47).unwrap().wrapping([true; 3]));
    let expected = [Status::Contradiction, Status::GaveUp, Status::Impossible, Status::GaveUp, Status::Impossible];
    problem.search.budget = Some(50_000);
    for (recover, status) in MODES.into_iter().zip(expected) {
        problem.search.recover = recover;
        let outcome = solver(problem.clone()).solve(0);
        assert_eq!(outcome.status, status, "{recover:?}");
        assert!(outcome.steps < if status == Status::GaveUp { 60_000 } else { 10_000 }, "{recover:?}: {outcome:?}");
    }
}

#[test]
fn a_propagation_longer_than_the_queue_loses_nothing() {
    // Each value must be higher than the one before, so the ends narrow every cell many times over.
    let rules = Rules::from_fn(1, &[1.0; 300], |a, _, b| a < b).unwrap();
    let map = result(&mut solver(Problem::new(rules, Grid::new(&[290]).unwrap())), 0).1.unwrap();
    assert!(map.tiles.is_sorted_by(|a, b| a < b));
}
