//! On small random problems, the complete searches agree with a SAT solver, and with trying every
//! map, on whether there is one; and no recovery mode ever gives a map that breaks a constraint.

use std::sync::Arc;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use wavemill_engine::constraints::{Connect, Count, Mirror, Passage, Route, Run, Spacing};
use wavemill_engine::{
    CellConstraint, Direction, Grid, Plan, Problem, Propagation, Random, Recover, Rules, Solver, Status, TileId,
};

/// A constraint as plain data.
#[derive(Debug)]
enum Condition {
    Pin(usize, Vec<TileId>),
    Count(Vec<TileId>, usize, usize),
    Run(Vec<TileId>, usize, usize),
    Spacing(Vec<TileId>, Vec<TileId>, usize),
    Mirror(usize, Vec<TileId>),
    Connect,
    Route(Vec<usize>, Vec<TileId>),
}

#[derive(Debug)]
struct Puzzle {
    grid: Grid,
    tiles: usize,
    /// By axis, then tile, then the tile after it.
    allowed: Vec<bool>,
    /// The walkable tiles and their open sides.
    walkable: Vec<(TileId, u8)>,
    conditions: Vec<Condition>,
}

impl Puzzle {
    /// Draws from the first `kinds` kinds of condition.
    fn random(seed: u64, most_side: usize, most_tiles: usize, kinds: usize) -> Self {
        let random = &mut Random::new(seed, 1 << 32);
        let sides = [2 + random.below(most_side - 1), 1 + random.below(most_side)];
        let grid = Grid::new(&sides).unwrap().wrapping([random.below(4) == 0, random.below(4) == 0, false]);
        let (tiles, sites, density) = (2 + random.below(most_tiles - 1), grid.sites(), 6 + random.below(5));
        let some = |random: &mut Random| {
            let mut some = vec![random.below(tiles) as TileId, random.below(tiles) as TileId];
            some.truncate(1 + random.below(3) / 2);
            some
        };
        let allowed = (0..2 * tiles * tiles).map(|_| random.below(10) < density).collect();
        let walkable = (1..tiles as TileId).map(|tile| (tile, random.below(32).min(15) as u8)).collect();
        let conditions = (0..1 + random.below(3)).map(|_| match random.below(kinds) {
            0 => Condition::Pin(random.below(sites), some(random)),
            1 => {
                let min = random.below(sites);
                Condition::Count(some(random), min, min + random.below(4))
            }
            2 => Condition::Run(some(random), 1 + random.below(2), random.below(2)),
            3 => Condition::Spacing(some(random), some(random), 1 + random.below(4)),
            4 => {
                let mut images: Vec<TileId> = (0..tiles as TileId).collect();
                images.swap(0, random.below(tiles));
                Condition::Mirror(random.below(2), images)
            }
            5 => Condition::Connect,
            6 => Condition::Route(vec![random.below(sites), random.below(sites)], Vec::new()),
            _ => Condition::Route((0..random.below(2)).map(|_| random.below(sites)).collect(), some(random)),
        });
        Self { grid, tiles, allowed, walkable, conditions: conditions.collect() }
    }

    /// Rules large enough for lazy propagation, and tight enough to be searched to the end.
    fn with_many_tiles(seed: u64, kinds: usize) -> Self {
        let mut puzzle =
            (0..).map(|draw| Self::random(seed << 8 | draw, 3, 16, kinds)).find(|puzzle| puzzle.tiles > 12).unwrap();
        let random = &mut Random::new(seed, 1 << 33);
        puzzle.allowed.fill_with(|| random.below(10) < 2);
        puzzle
    }

    fn is_solvable_with_full_propagation(&self) -> bool {
        let mut problem = self.problem();
        problem.search.recover = Recover::Backtrack;
        Solver::new(Plan::new(problem).unwrap()).solve(0).status == Status::Solved
    }

    fn allows(&self, a: usize, axis: usize, b: usize) -> bool {
        self.allowed[(axis * self.tiles + a) * self.tiles + b]
    }

    /// Each site, axis, and the next site on that axis.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let next = |site, axis: usize| Some((site, axis, self.grid.neighbour(site, Direction::ALL[2 * axis])?));
        (0..self.grid.sites()).flat_map(move |site| (0..2).filter_map(move |axis| next(site, axis)))
    }

    fn problem(&self) -> Problem {
        let rules = Rules::from_fn(2, &vec![1.0; self.tiles], |a, way, b| self.allows(a, way.axis(), b)).unwrap();
        let (mut problem, passage) = (Problem::new(rules.clone(), self.grid), Passage::new(&rules, &self.walkable));
        for condition in &self.conditions {
            problem.constraints.push(match condition {
                Condition::Pin(site, tiles) => {
                    problem.limits.push(CellConstraint::Tiles { sites: vec![*site], tiles: tiles.clone() });
                    continue;
                }
                Condition::Count(tiles, min, max) => Arc::new(Count::new(&rules, tiles, *min..=*max)),
                Condition::Run(tiles, longest, axis) => {
                    Arc::new(Run::new(&rules, tiles, *longest, [*axis == 0, *axis == 1, false]))
                }
                Condition::Spacing(first, second, distance) => Arc::new(Spacing::new(&rules, first, second, *distance)),
                Condition::Mirror(axis, images) => Arc::new(Mirror::new(&rules, &self.grid, *axis, images)),
                Condition::Connect => Arc::new(Connect::new(passage.clone())),
                Condition::Route(sites, tiles) => Arc::new(Route::new(&rules, passage.clone(), sites, tiles)),
            });
        }
        problem
    }

    fn is_solved_by(&self, map: &[TileId]) -> bool {
        self.pairs().all(|(a, axis, b)| self.allows(map[a].into(), axis, map[b].into()))
            && self.conditions.iter().all(|condition| self.meets(condition, map))
    }

    fn meets(&self, condition: &Condition, map: &[TileId]) -> bool {
        let (grid, size) = (self.grid, self.grid.size());
        let holding = |tiles: &[TileId]| (0..map.len()).filter(|&site| tiles.contains(&map[site])).collect::<Vec<_>>();
        let steps = |a: usize, b: usize, axis: usize| {
            let straight = grid.position(a)[axis].abs_diff(grid.position(b)[axis]);
            if grid.wrap()[axis] { straight.min(size[axis] - straight) } else { straight }
        };
        match condition {
            Condition::Pin(site, tiles) => tiles.contains(&map[*site]),
            Condition::Count(tiles, min, max) => (*min..=*max).contains(&holding(tiles).len()),
            Condition::Run(tiles, longest, axis) => (0..map.len()).all(|first| {
                let line = std::iter::successors(Some(first), |&site| grid.neighbour(site, Direction::ALL[2 * axis]));
                line.take(size[*axis]).take_while(|&site| tiles.contains(&map[site])).count() <= *longest
            }),
            Condition::Spacing(first, second, distance) => holding(first)
                .into_iter()
                .all(|a| holding(second).into_iter().all(|b| a == b || steps(a, b, 0) + steps(a, b, 1) >= *distance)),
            Condition::Mirror(axis, images) => (0..map.len()).all(|site| {
                let mut at = grid.position(site);
                at[*axis] = size[*axis] - 1 - at[*axis];
                map[grid.site(at)] == images[usize::from(map[site])]
            }),
            Condition::Connect => {
                let walkable = holding(&self.walkable.iter().map(|(tile, _)| *tile).collect::<Vec<_>>());
                !walkable.is_empty() && self.joins(map, &walkable)
            }
            Condition::Route(sites, tiles) => self.joins(map, &[sites.clone(), holding(tiles)].concat()),
        }
    }

    fn joins(&self, map: &[TileId], ends: &[usize]) -> bool {
        let sides = |site: usize| self.walkable.iter().find(|(tile, _)| *tile == map[site]).map(|(_, sides)| *sides);
        let opens = |site, way: usize| sides(site).is_some_and(|sides| sides >> way & 1 == 1);
        let mut regions: Vec<usize> = (0..map.len()).collect();
        for (a, _, b) in self.pairs().filter(|&(a, axis, b)| opens(a, 2 * axis) && opens(b, 2 * axis + 1)) {
            let (from, to) = (regions[a], regions[b]);
            regions.iter_mut().filter(|region| **region == from).for_each(|region| *region = to);
        }
        ends.iter().all(|&end| sides(end).is_some() && regions[end] == regions[ends[0]])
    }

    fn is_solvable_by_trying_every_map(&self) -> bool {
        let mut map = vec![0; self.grid.sites()];
        while !self.is_solved_by(&map) {
            let Some(digit) = map.iter().position(|&tile| usize::from(tile) + 1 < self.tiles) else { return false };
            map[..digit].fill(0);
            map[digit] += 1;
        }
        true
    }

    /// For puzzles of pins and counts.
    fn is_satisfiable(&self) -> bool {
        let mut sat = BasicSolver::default();
        let fresh = |sat: &mut BasicSolver, count: usize| -> Vec<Lit> {
            (0..count).map(|_| Lit::new(sat.new_var_default(), true)).collect()
        };
        let holds: Vec<Vec<Lit>> = (0..self.grid.sites()).map(|_| fresh(&mut sat, self.tiles)).collect();
        let tile_pairs = || (0..self.tiles).flat_map(|a| (0..self.tiles).map(move |b| (a, b)));
        let mut clauses = holds.clone();
        for site in &holds {
            clauses.extend(tile_pairs().filter(|(a, b)| a < b).map(|(a, b)| vec![!site[a], !site[b]]));
        }
        for (site, axis, next) in self.pairs() {
            let barred = tile_pairs().filter(|&(a, b)| !self.allows(a, axis, b));
            clauses.extend(barred.map(|(a, b)| vec![!holds[site][a], !holds[next][b]]));
        }
        for condition in &self.conditions {
            match condition {
                Condition::Pin(site, tiles) => {
                    clauses.push(tiles.iter().map(|&t| holds[*site][usize::from(t)]).collect())
                }
                Condition::Count(tiles, min, max) => {
                    // `total[n]` is implied when n of the sites so far are counted.
                    let mut total = fresh(&mut sat, 1);
                    clauses.push(total.clone());
                    for site in &holds {
                        let next = fresh(&mut sat, total.len() + 1);
                        for (n, tile) in (0..total.len()).flat_map(|n| (0..self.tiles).map(move |tile| (n, tile))) {
                            clauses.push(vec![
                                !total[n],
                                !site[tile],
                                next[n + usize::from(tiles.contains(&(tile as TileId)))],
                            ]);
                        }
                        total = next;
                    }
                    clauses.extend((0..total.len()).filter(|n| !(min..=max).contains(&n)).map(|n| vec![!total[n]]));
                }
                other => panic!("{other:?} has no clauses"),
            }
        }
        clauses.iter_mut().all(|clause| sat.add_clause_reuse(clause)) && sat.solve_limited(&[]) == lbool::TRUE
    }
}

/// Runs every recovery mode on each puzzle, and holds it to what the oracle says.
fn agree(puzzles: impl Iterator<Item = Puzzle>, oracle: fn(&Puzzle) -> bool) {
    let (mut solvable_ones, mut proved_by_search) = (0, 0);
    for (seed, puzzle) in (0..).zip(puzzles) {
        let solvable = oracle(&puzzle);
        solvable_ones += usize::from(solvable);
        for recover in [Recover::None, Recover::Restart, Recover::Repair, Recover::Backtrack, Recover::Auto] {
            let is_complete = matches!(recover, Recover::Backtrack | Recover::Auto);
            let mut problem = puzzle.problem();
            (problem.search.recover, problem.search.budget) = (recover, Some(if is_complete { 1 << 32 } else { 3000 }));
            // Rules of few tiles propagate fully all the same.
            problem.search.propagation = Some(Propagation::Lazy);
            let mut solver = Solver::new(Plan::new(problem).unwrap());
            let outcome = solver.solve(seed);
            let right = match outcome.status {
                Status::Solved => solvable && puzzle.is_solved_by(&solver.map().tiles),
                Status::Impossible => !solvable,
                Status::Contradiction | Status::GaveUp => !is_complete,
            };
            assert!(right, "{recover:?}, seed {seed}: {outcome:?}\n{:?}\n{puzzle:?}", solver.map());
            proved_by_search += usize::from(recover == Recover::Backtrack && !solvable && outcome.decisions > 0);
        }
    }
    assert!(
        solvable_ones > 300 && proved_by_search > 30,
        "{solvable_ones} solvable, {proved_by_search} proved by search"
    );
}

#[test]
fn complete_searches_agree_with_a_sat_solver_on_pins_and_counts() {
    agree((0..1000).map(|seed| Puzzle::random(seed, 4, 4, 2)), Puzzle::is_satisfiable);
}

#[test]
fn complete_searches_agree_with_trying_every_map_on_every_constraint() {
    agree((0..3000).map(|seed| Puzzle::random(seed, 3, 3, 8)), Puzzle::is_solvable_by_trying_every_map);
}

#[test]
fn lazy_searches_agree_with_a_sat_solver_on_pins_and_counts() {
    agree((0..1300).map(|seed| Puzzle::with_many_tiles(seed, 2)), Puzzle::is_satisfiable);
}

#[test]
fn lazy_searches_agree_with_full_ones_on_every_constraint() {
    agree((0..2000).map(|seed| Puzzle::with_many_tiles(seed, 8)), Puzzle::is_solvable_with_full_propagation);
}

#[test]
fn a_large_spacing_takes_steps_in_proportion_to_the_map() {
    let rules = Arc::new(Rules::from_sockets(2, &[1000.0, 1.0], |_, _| ((), ())).unwrap());
    for distance in [60, usize::MAX] {
        let grid = Grid::flat(200, 200).unwrap();
        let mut problem = Problem::new(rules.clone(), grid);
        problem.constraints.push(Arc::new(Spacing::new(&rules, &[0], &[1], distance)));
        let outcome = Solver::new(Plan::new(problem).unwrap()).solve(1);
        assert_eq!(outcome.status, Status::Solved);
        assert!(outcome.steps < 20 * grid.sites() as u64, "{distance}: {} steps", outcome.steps);
    }
}
