//! The constraints on walks, on every shape of grid: they agree with trying every map, and their work
//! follows the size of the map when it is solved, and the size of a change when it is refined.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use wavemill_engine::constraints::{Conflict, Connect, Constraint, NoDeadEnds, NoLoops, Passage, Route};
use wavemill_engine::refine::{Examples, Refinement};
use wavemill_engine::{
    CellConstraint, Direction, Grid, Lattice, Plan, Problem, Random, Recover, Rules, Solver, Stagger, Status, TileId,
    Wave,
};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Condition {
    Connect,
    Route([usize; 2]),
    NoDeadEnds,
    NoLoops,
}

/// Tile 0 is a wall, and the others are walkable.
#[derive(Debug)]
struct Puzzle {
    grid: Grid,
    /// Each tile's open sides.
    sides: Vec<u8>,
    pins: Vec<(usize, TileId)>,
    conditions: Vec<Condition>,
}

impl Puzzle {
    fn random(seed: u64) -> Self {
        let random = &mut Random::new(seed, 1 << 32);
        let hexagons = Lattice::Hex([Stagger::OddRows, Stagger::EvenRows][random.below(2)]);
        let (size, lattice): (&[usize], _) = match seed % 6 {
            0 => (&[5], Lattice::Square),
            1 => (&[3, 3], Lattice::Square),
            2 => (&[4, 3], Lattice::Square),
            3 => (&[4, 3], hexagons),
            4 => (&[2, 2, 3], Lattice::Square),
            _ => (&[4, 1, 3], Lattice::Square),
        };
        let grid = Grid::new(size).unwrap().on(lattice).wrapping([size[0] > 2 && random.below(3) == 0, false, false]);
        let tiles = if grid.sites() > 9 { 2 } else { 3 };
        let sides = (0..tiles).map(|tile| if tile == 0 { 0 } else { random.below(200).min(63) as u8 }).collect();
        let pins = (0..random.below(grid.sites())).map(|_| (random.below(grid.sites()), random.below(5)));
        let mut pins: Vec<_> = pins.map(|(site, tile)| (site, tile.min(tiles - 1) as TileId)).collect();
        pins.sort_unstable();
        pins.dedup_by_key(|pin| pin.0);
        let route = Condition::Route([random.below(grid.sites()), random.below(grid.sites())]);
        let kinds = [Condition::Connect, route, Condition::NoDeadEnds, Condition::NoLoops];
        let known = if NoLoops::suits(&grid) { 4 } else { 3 };
        let conditions = (0..1 + random.below(2)).map(|_| kinds[random.below(known)]).collect();
        Self { grid, sides, pins, conditions }
    }

    /// With `sockets`, an open side meets only an open side.
    fn problem(&self, weights: &[f64], sockets: bool) -> Problem {
        let socket = |tile: usize, way: Direction| sockets && self.sides[tile] >> way.index() & 1 == 1;
        let both = |tile, way| (socket(tile, way), socket(tile, way));
        let rules = Rules::from_sockets_on(self.grid.lattice(), self.grid.axes(), weights, both).unwrap();
        let passage = Passage::new(&rules, &(0..).zip(self.sides.iter().copied()).skip(1).collect::<Vec<_>>());
        let mut problem = Problem::new(rules.clone(), self.grid);
        for &(site, tile) in &self.pins {
            problem.limits.push(CellConstraint::Tiles { sites: vec![site], tiles: vec![tile] });
        }
        for condition in &self.conditions {
            problem.constraints.push(match condition {
                Condition::Connect => Arc::new(Connect::new(passage.clone())),
                Condition::Route(ends) => Arc::new(Route::new(&rules, passage.clone(), ends, &[])),
                Condition::NoDeadEnds => Arc::new(NoDeadEnds::new(&rules, passage.clone())),
                Condition::NoLoops => Arc::new(NoLoops::new(&rules, &self.grid, passage.clone())),
            });
        }
        problem
    }

    /// The site a level up or down, in 3D.
    fn vertical(&self, site: usize, way: Direction) -> Option<usize> {
        self.grid.neighbour(site, way).filter(|_| self.grid.axes() == 3)
    }

    fn stands(&self, map: &[TileId], site: usize) -> bool {
        map[site] != 0 && self.vertical(site, Direction::Down).is_none_or(|below| map[below] == 0)
    }

    fn step(&self, map: &[TileId], site: usize, way: Direction) -> Option<usize> {
        let opens = |site: usize, way: Direction| self.sides[usize::from(map[site])] >> way.index() & 1 == 1;
        let has_headroom = |site| self.vertical(site, Direction::Up).is_some_and(|above| map[above] != 0);
        let is_level = self.grid.axes() < 3 || way.axis() < 2;
        let beside =
            self.grid.neighbour(site, way).filter(|_| is_level && self.stands(map, site) && opens(site, way))?;
        let up = self.vertical(beside, Direction::Up).filter(|_| has_headroom(site));
        let down = self.vertical(beside, Direction::Down).filter(|&lower| has_headroom(lower));
        [Some(beside), up, down]
            .into_iter()
            .flatten()
            .find(|&next| self.stands(map, next) && opens(next, way.opposite()))
    }

    fn exits(&self, map: &[TileId], site: usize) -> impl Iterator<Item = usize> {
        self.grid.directions().iter().filter_map(move |&way| self.step(map, site, way))
    }

    /// For each place to stand, the first site of its region.
    fn regions(&self, map: &[TileId]) -> Vec<Option<usize>> {
        let mut regions = vec![None; map.len()];
        for first in (0..map.len()).filter(|&site| self.stands(map, site)) {
            let mut waiting = vec![first];
            while let Some(site) = waiting.pop() {
                if regions[site].is_none() {
                    regions[site] = Some(first);
                    waiting.extend(self.exits(map, site));
                }
            }
        }
        regions
    }

    /// How many corners of the grid can be walked round.
    fn open_corners(&self, map: &[TileId]) -> usize {
        let [a, b, c, d, e, f] = self.grid.lattice().clockwise();
        let rounds = match (self.grid.lattice().is_hex(), self.grid.axes()) {
            (true, _) => vec![vec![a, c, e], vec![b, d, f]],
            (false, 2) => vec![vec![Direction::East, Direction::South, Direction::West, Direction::North]],
            _ => Vec::new(),
        };
        let closes = |site, round: &[Direction]| round.iter().try_fold(site, |site, &way| self.step(map, site, way));
        rounds.iter().map(|round| (0..map.len()).filter(|&site| closes(site, round).is_some()).count()).sum()
    }

    fn is_solved_by(&self, map: &[TileId]) -> bool {
        if self.pins.iter().any(|&(site, tile)| map[site] != tile) {
            return false;
        }
        let regions = self.regions(map);
        let region_count = (0..map.len()).filter(|&site| regions[site] == Some(site)).count();
        let exits = || (0..map.len()).filter(|&site| regions[site].is_some()).map(|site| self.exits(map, site).count());
        self.conditions.iter().all(|condition| match *condition {
            Condition::Connect => region_count == 1,
            Condition::Route([from, to]) => regions[from].is_some() && regions[from] == regions[to],
            Condition::NoDeadEnds => exits().all(|exits| exits >= 2),
            Condition::NoLoops => exits().sum::<usize>() / 2 + region_count == exits().count() + self.open_corners(map),
        })
    }

    fn is_solvable(&self) -> bool {
        let mut map = vec![0; self.grid.sites()];
        self.pins.iter().for_each(|&(site, tile)| map[site] = tile);
        let free: Vec<usize> = (0..map.len()).filter(|&site| self.pins.iter().all(|pin| pin.0 != site)).collect();
        while !self.is_solved_by(&map) {
            let Some(digit) = free.iter().position(|&site| usize::from(map[site]) + 1 < self.sides.len()) else {
                return false;
            };
            free[..digit].iter().for_each(|&site| map[site] = 0);
            map[free[digit]] += 1;
        }
        true
    }
}

#[test]
fn searches_agree_with_trying_every_map_on_lines_squares_hexagons_and_in_3d() {
    let mut tallies = [[0; 2]; 6];
    for seed in 0..3000 {
        let puzzle = Puzzle::random(seed);
        let is_solvable = puzzle.is_solvable();
        tallies[seed as usize % 6][usize::from(is_solvable)] += 1;
        for recover in [Recover::Repair, Recover::Backtrack, Recover::Auto] {
            let mut problem = puzzle.problem(&vec![1.0; puzzle.sides.len()], false);
            problem.search.recover = recover;
            problem.search.budget = Some(if recover == Recover::Repair { 3000 } else { 1 << 32 });
            let mut solver = Solver::new(Plan::new(problem).unwrap());
            let outcome = solver.solve(seed);
            let is_right = match outcome.status {
                Status::Solved => puzzle.is_solved_by(&solver.map().tiles),
                Status::Impossible => !is_solvable,
                _ => recover == Recover::Repair,
            };
            assert!(is_right, "{recover:?}, seed {seed}: {outcome:?}\n{:?}\n{puzzle:?}", solver.map());
        }
    }
    assert!(tallies.as_flattened().iter().all(|&tally| tally >= 50), "{tallies:?}");
}

/// Open ground, and roads that end, run on, bend and fork. Few of a plain map's roads are joined.
fn roads(side: usize, conditions: &[Condition]) -> (Puzzle, Problem) {
    let sides: Vec<u8> = (0..16).collect();
    let weights: Vec<f64> = sides.iter().map(|sides| [40.0, 1.0, 3.0, 1.0, 0.5][sides.count_ones() as usize]).collect();
    let puzzle =
        Puzzle { grid: Grid::flat(side, side).unwrap(), sides, pins: Vec::new(), conditions: conditions.into() };
    let problem = puzzle.problem(&weights, true);
    (puzzle, problem)
}

#[test]
fn each_constraint_costs_a_few_plain_maps_at_any_size() {
    for side in [40, 240] {
        let plain = Solver::new(Plan::new(roads(side, &[]).1).unwrap()).solve(0).steps;
        for condition in [Condition::Connect, Condition::NoLoops, Condition::NoDeadEnds] {
            let (puzzle, problem) = roads(side, &[condition]);
            let mut solver = Solver::new(Plan::new(problem).unwrap());
            let outcome = solver.solve(0);
            assert!(outcome.steps < 5 * plain, "{condition:?} at {side}: {outcome:?}, against {plain}");
            assert!(outcome.status == Status::Solved && puzzle.is_solved_by(&solver.map().tiles));
        }
    }
}

#[test]
fn a_connected_network_reaches_every_part_of_a_large_map() {
    let mut solver = Solver::new(Plan::new(roads(200, &[Condition::Connect]).1).unwrap());
    for seed in 0..4 {
        solver.solve(seed);
        let map = solver.map();
        let mut roads_by_quarter = [0; 4];
        for at in map.positions().filter(|&at| map.at(at) != 0) {
            roads_by_quarter[at[0] / 100 + 2 * (at[1] / 100)] += 1;
        }
        assert!(roads_by_quarter.iter().all(|&roads| roads > 1500), "seed {seed}: {roads_by_quarter:?}");
    }
}

/// Counts the checks that are made.
#[derive(Clone, Default)]
struct Checks(Arc<AtomicU64>);

impl Constraint for Checks {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, _: &mut Wave) -> Result<(), Conflict> {
        Ok(())
    }

    fn check(&mut self, _: &mut Wave, _: &[u32]) -> Result<(), Conflict> {
        self.0.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

#[test]
fn a_change_to_a_solved_map_is_checked_at_a_cost_that_grows_less_than_the_side_of_the_map() {
    const WORK: u64 = 400_000;
    for condition in [Condition::Connect, Condition::NoLoops, Condition::NoDeadEnds, Condition::Route([0, 1599])] {
        let work_per_check = [40, 320].map(|side| {
            let (puzzle, mut problem) = roads(side, &[condition]);
            let (checks, rules) = (Checks::default(), problem.rules.clone());
            problem.constraints.insert(0, Arc::new(checks.clone()));
            let mut solver = Solver::new(Plan::new(problem).unwrap());
            assert_eq!(solver.solve(1).status, Status::Solved);
            checks.0.store(0, Ordering::Relaxed);
            let (solved, examples) = (solver.map().clone(), Arc::new(Examples::new(&rules, [])));
            let mut refinement = Refinement::new(&solver, rules.weights(), examples, vec![], WORK, Random::new(1, 1));
            refinement.advance(&mut solver, WORK);
            assert!(*refinement.map() != solved && puzzle.is_solved_by(&refinement.map().tiles), "{condition:?}");
            WORK / checks.0.load(Ordering::Relaxed)
        });
        // The map is 64 times as large. A change that cuts the region costs a search of the smaller part.
        assert!(work_per_check[1] < 8 * work_per_check[0], "{condition:?}: {work_per_check:?}");
    }
}
