//! `--fix`: making a solved map connected, without undoing any constraint.

use std::sync::Arc;

use wavemill_engine::{Limit, Plan, Problem, Random};

use super::afresh::Afresh;
use super::carve::Carve;
use super::editor::Editor;
use super::fill::{Fill, Spare};
use super::palette::Need;
use crate::demands::Kind;
use crate::recipe::Fix;
use crate::verify::verify;
use crate::walk::Walk;
use crate::{Cancel, Generator, Level};

/// Solving again can make new pockets, so each way of mending is repeated, up to this many times.
const MAX_ROUNDS: usize = 8;

/// How to know that an edited map still meets the constraints that speak of more than one site.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Proof {
    /// There are none.
    Needless,
    Verifier,
    /// Some are a library user's, which only the solver can enforce.
    Solver,
}

/// Mends one map after another.
pub struct Mender {
    fix: Fix,
    plan: Arc<Plan>,
    proof: Proof,
    editor: Editor,
    fill: Fill,
    carve: Carve,
    afresh: Option<Afresh>,
}

impl Mender {
    pub fn new(generator: &Generator, plan: &Arc<Plan>, fix: Fix) -> Self {
        let (editor, proof) = (Editor::new(generator, plan.problem()), proof(generator, plan.problem()));
        Self { fix, plan: plan.clone(), proof, editor, fill: Fill::default(), carve: Carve::default(), afresh: None }
    }

    /// Whether the level could be made connected. `walk` is on its map, before and after.
    /// Once `cancel` is set, neither the answer nor the level means anything.
    pub fn mend(&mut self, level: &mut Level, walk: &mut Walk, random: Random, cancel: &Cancel) -> bool {
        if walk.is_connected() {
            return true;
        }
        let unmended = (self.proof == Proof::Verifier).then(|| level.clone());
        (self.editor.random, self.editor.cancel) = (random, cancel.clone());
        if self.attempt(self.fix, true, level, walk) || cancel.is_set() || self.solve_afresh(level, walk) {
            return true;
        }
        // A constraint may forbid what the rules need, such as one more door. Then the rules give
        // way, or failing that, the pockets do.
        let Some(unmended) = unmended else { return false };
        let filling = (self.fix == Fix::Carve).then_some((Fix::Fill, true));
        [(self.fix, false)].into_iter().chain(filling).any(|(fix, may_solve)| {
            level.clone_from(&unmended);
            walk.read(&level.map);
            self.attempt(fix, may_solve, level, walk)
        })
    }

    /// Edits the level, and says whether it is now connected and known to meet its constraints.
    fn attempt(&mut self, fix: Fix, may_solve: bool, level: &mut Level, walk: &mut Walk) -> bool {
        self.editor.may_solve = may_solve;
        self.editor.open(level);
        self.edit(fix, walk);
        self.editor.close(level);
        walk.is_connected()
            && match self.proof {
                Proof::Needless => true,
                Proof::Verifier => verify(&self.editor.generator, level).is_ok(),
                Proof::Solver => false,
            }
    }

    fn solve_afresh(&mut self, level: &mut Level, walk: &mut Walk) -> bool {
        let afresh = self.afresh.get_or_insert_with(|| Afresh::new(&self.editor, &self.plan));
        afresh.solve(&mut self.editor, level) && {
            walk.read(&level.map);
            walk.is_connected()
        }
    }

    /// What the limits keep one way of mending from doing is left to the other.
    fn edit(&mut self, fix: Fix, walk: &mut Walk) {
        if walk.regions().sizes().is_empty() {
            self.clear_the_centre();
            walk.read(&self.editor.map);
        }
        let fillings = [Some(Spare::Largest), None, Some(Spare::LargestIfAlone)];
        for filling in fillings.into_iter().skip(usize::from(fix == Fix::Carve)) {
            for _ in 0..MAX_ROUNDS {
                let regions = walk.regions();
                let edited = regions.sizes().len() > 1
                    && !self.editor.cancel.is_set()
                    && match filling {
                        Some(spare) => self.fill.run(&mut self.editor, regions, spare),
                        None => self.carve.run(&mut self.editor, regions),
                    };
                if !edited {
                    break;
                }
                walk.read(&self.editor.map);
            }
        }
    }

    /// A map with nowhere to stand is not connected, so it is given one place.
    fn clear_the_centre(&mut self) {
        let grid = *self.editor.generator.grid();
        let off_centre = |site: usize| {
            grid.position(site).into_iter().zip(grid.size()).map(|(at, side)| at.abs_diff(side / 2)).sum::<usize>()
        };
        let wishes = (0..grid.sites()).map(|site| (site, Need::Open(0))).filter(|&wish| self.editor.allows(wish));
        if let Some(wish) = wishes.min_by_key(|wish| off_centre(wish.0))
            && !self.editor.grant(&[wish], &|_, _| Need::Any)
        {
            self.editor.force(&[wish]);
        }
    }
}

fn proof(generator: &Generator, problem: &Problem) -> Proof {
    let mut stated = generator.model().problem(problem.grid);
    generator.demands().apply(generator.model(), &mut stated);
    let beyond_tiles = |problem: &Problem| {
        problem.constraints.len() + problem.limits.iter().filter(|limit| matches!(limit, Limit::Values { .. })).count()
    };
    let is_local = |kind: &Kind| matches!(kind, Kind::Limit { .. } | Kind::Weight { .. });
    match generator.demands().list.iter().all(|demand| is_local(&demand.kind)) {
        _ if beyond_tiles(problem) != beyond_tiles(&stated) => Proof::Solver,
        true => Proof::Needless,
        false => Proof::Verifier,
    }
}
