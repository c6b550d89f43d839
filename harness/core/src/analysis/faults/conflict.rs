//! Why no map exists: the fewest of the user's constraints that cannot stand together.
//!
//! Every set that is named has been refuted by the solver. The effort is bounded in steps, so on a
//! very large problem the set may be larger than it need be, and is never wrong.

use std::cell::Cell;

use wavemill_engine::{Grid, Outcome, Plan, Problem, Recover, Solver, Status};

use super::Request;
use super::dead_cell::Cause;
use super::{placing, words};
use crate::constraints::{ConstraintKind, ResolvedConstraint};
use crate::recipe::Size;

/// The most problems that are tried to narrow a set down, and their most sites together.
const MAX_TRIES: usize = 200;
const MAX_SITES: usize = 1 << 24;
const DECISIONS_PER_CALL: u64 = 256;
/// The most cells that are named of one border, area or painted mark.
const MAX_CELLS: usize = 3;

/// A constraint's place in the list, and one of its sites if it is cut down to that.
type Part = (usize, Option<usize>);

/// What cannot be, and what to try, for a job that ended in `outcome` with the proof.
pub fn explain(request: Request<'_>, seed: u64, outcome: &Outcome) -> (String, String) {
    let (grid, constraints) = (request.grid, &request.constraints.list);
    let is_empty_range = |constraint: &&ResolvedConstraint| matches!(constraint.kind, ConstraintKind::Count { min, max, .. } if min > max);
    if let Some(count) = constraints.iter().find(is_empty_range) {
        let message = format!("{} holds no whole number of this map's cells", count.label);
        return (message, "widen the range, or change the map's size".into());
    }
    let prover = Prover { request, seed, outcome, tries: Cell::new(0) };
    if prover.refute(&[]).is_some() {
        return prover.rules_alone();
    }
    let all: Vec<Part> = (0..constraints.len()).map(|constraint| (constraint, None)).collect();
    let Some((whole, proof)) = prover.smallest(all) else {
        let message = format!("the rules and constraints cannot fill a {} map", words::shape(grid));
        return (message, "loosen a constraint, or run `wavemill check` to see what is wrong with the rules".into());
    };
    let cut = |&(constraint, _): &Part| match &constraints[constraint].kind {
        ConstraintKind::Allow { sites, .. } if (2..grid.sites()).contains(&sites.len()) => {
            sites.iter().map(|&site| (constraint, Some(site))).collect()
        }
        _ => vec![(constraint, None)],
    };
    let parts: Vec<Part> = whole.iter().flat_map(cut).collect();
    let finer = (parts.len() > whole.len()).then(|| prover.smallest(parts)).flatten();
    let (parts, proof) = finer.unwrap_or((whole, proof));

    let label = |parts: &[Part]| {
        let cells: Vec<String> = parts.iter().filter_map(|&(_, site)| Some(words::cell(grid, site?))).collect();
        let label = &constraints[parts[0].0].label;
        match cells.len() {
            1..=MAX_CELLS => format!("{label} (at {})", words::list(cells, "and", MAX_CELLS)),
            _ => label.clone(),
        }
    };
    let labels: Vec<String> = parts.chunk_by(|a, b| a.0 == b.0).map(label).collect();
    let (clash, mend) = match labels.len() {
        1 => ("cannot hold under these rules", "change or drop it"),
        _ => ("cannot stand together", "change or drop one of them"),
    };
    (format!("{} {clash}: {proof}", words::list(labels, "and", 8)), mend.to_owned())
}

struct Prover<'a> {
    request: Request<'a>,
    seed: u64,
    /// The proof for all the constraints, which says how much effort one for fewer deserves.
    outcome: &'a Outcome,
    /// How many more problems may be tried.
    tries: Cell<usize>,
}

impl Prover<'_> {
    /// A refuted subset of `parts` that needs all its members, and how it is refuted.
    fn smallest(&self, parts: Vec<Part>) -> Option<(Vec<Part>, String)> {
        self.tries.set((MAX_SITES / self.request.grid.sites()).clamp(16, MAX_TRIES));
        let mut needed = self.needed(&[], false, &parts);
        needed.sort_unstable();
        [needed, parts]
            .into_iter()
            .filter(|set| !set.is_empty())
            .find_map(|set| Some((self.refute(&set)?, set)))
            .map(|(proof, set)| (set, proof))
    }

    /// Those of `parts` that `given` needs in order to be refuted, found by halving (Junker's QuickXplain).
    fn needed(&self, given: &[Part], has_grown: bool, parts: &[Part]) -> Vec<Part> {
        if has_grown && self.tries.replace(self.tries.get().saturating_sub(1)) > 0 && self.refute(given).is_some() {
            return Vec::new();
        } else if parts.len() <= 1 || self.tries.get() == 0 {
            return parts.to_vec();
        }
        let (front, back) = parts.split_at(parts.len() / 2);
        let of_back = self.needed(&[given, front].concat(), true, back);
        let of_front = self.needed(&[given, &of_back].concat(), !of_back.is_empty(), front);
        [of_front, of_back].concat()
    }

    /// How the solver shows that no map meets these parts, if it can.
    fn refute(&self, parts: &[Part]) -> Option<String> {
        let (model, constraints, grid) = (self.request.model, self.request.constraints, self.request.grid);
        let mut parts = parts.to_vec();
        parts.sort_unstable();
        let constraint = |parts: &[Part]| match (&constraints.list[parts[0].0], parts[0].1) {
            (ResolvedConstraint { kind: ConstraintKind::Allow { tiles, .. }, .. }, Some(_)) => {
                let sites = parts.iter().filter_map(|part| part.1).collect();
                ResolvedConstraint { label: String::new(), kind: ConstraintKind::Allow { sites, tiles: tiles.clone() } }
            }
            (whole, _) => whole.clone(),
        };
        let mut problem = model.problem(*grid);
        constraints.apply_only(
            &parts.chunk_by(|a, b| a.0 == b.0).map(constraint).collect::<Vec<_>>(),
            model,
            &mut problem,
        );
        let (outcome, solver) = self.solve(problem).filter(|(outcome, _)| outcome.status == Status::Impossible)?;
        let Some(site) = outcome.dead_site.filter(|_| outcome.decisions == 0) else {
            return Some("a complete search found no map".to_owned());
        };
        Some(match Cause::of(solver.plan().problem(), solver.wave(), site) {
            (site, Cause::Constraint) => {
                format!("it shows at the cell {}, before any tile is chosen", words::cell(grid, site))
            }
            (site, cause @ Cause::Nothing(_)) => {
                let (neighbourhood, verdict) = cause.describe(model, "", "");
                format!("at the cell {}, with {neighbourhood}, {verdict}", words::cell(grid, site))
            }
            (site, _) => format!("nothing is left for the cell {}", words::cell(grid, site)),
        })
    }

    /// Searches for a few times as long as the first proof took.
    fn solve(&self, mut problem: Problem) -> Option<(Outcome, Solver)> {
        let asked = self.request.search;
        problem.search.recover = if asked.recover == Recover::Backtrack { asked.recover } else { Recover::Auto };
        (problem.search.heuristic, problem.search.pick) = (asked.heuristic, asked.pick);
        problem.search.budget = Some(4 * self.outcome.steps + 100_000);
        let mut solver = Solver::new(Plan::new(problem).ok()?);
        solver.start(self.seed);
        let calls = 64 + 4 * (self.outcome.decisions / DECISIONS_PER_CALL + self.outcome.contradictions);
        let outcome = (0..calls).find_map(|_| solver.advance(DECISIONS_PER_CALL))?;
        Some((outcome, solver))
    }

    /// The rules cannot fill the grid. Suggests only changes that gave a map.
    fn rules_alone(&self) -> (String, String) {
        let (model, grid) = (self.request.model, *self.request.grid);
        let works = |problem| self.solve(problem).is_some_and(|(outcome, _)| outcome.status == Status::Solved);
        let mut mends = Vec::new();
        if grid.wrap().contains(&true) {
            let grown = |more: usize| {
                let sides = (0..grid.axes())
                    .map(|axis| grid.size()[axis].next_multiple_of(if grid.wrap()[axis] { more } else { 1 }));
                Grid::new(&sides.collect::<Vec<_>>()).ok().map(|larger| larger.wrapping(grid.wrap()).on(grid.lattice()))
            };
            let larger = (2..=8).filter_map(grown).find(|&larger| larger != grid && works(model.problem(larger)));
            mends.extend(larger.map(|larger| format!("use --size {}", Size::of(&larger))));
            mends.extend(works(model.problem(grid.wrapping([false; 3]))).then(|| "leave out --periodic".to_owned()));
        }
        if let Some(learned) = &model.learned {
            let without_ground = learned.ground.is_some() && works(Problem::new(model.rules.clone(), grid));
            mends.extend(without_ground.then(|| "leave out --ground".to_owned()));
            if mends.is_empty() {
                mends.push(words::or_learn_more(
                    "the sample may be too small to grow from: use a larger one",
                    learned,
                    &model.tileset,
                ));
            }
        }
        let stranded = placing::stranded(model, &grid).map(|finding| finding.message);
        let proof = stranded.or_else(|| self.refute(&[])).unwrap_or_default();
        let message = format!("the rules cannot fill a {} map: {proof}", words::shape(&grid));
        (
            message,
            if mends.is_empty() {
                "add rules or tiles; `wavemill check` shows what was read".into()
            } else {
                words::list(mends, "or", 3)
            },
        )
    }
}
