//! One thread's job on a map that is solved whole, a step at a time.

pub mod replay;

use std::sync::Arc;

use wavemill_engine::refine::Refinement;
use wavemill_engine::{Map, Outcome, Picker, Plan, Random, Recover, Status, TileId, Wave};

use self::replay::EndedSearch;
use super::Whole;
use super::finisher::{Finisher, Verdict};
use super::refiner::Start;
use crate::base::{Error, ErrorKind, Result};
use crate::constraints::PinnedCells;
use crate::generate::add_effort;
use crate::generate::improve::Improver;
use crate::generate::patch::{Patch, Patcher};

/// The work of refinement that takes about as long as a decision of the search.
const WORK_PER_DECISION: u64 = 16;
/// Past this tile distance a refined map lacks much of its sample, and a stretched start is tried.
const POOR_DISTANCE: f64 = 0.12;
/// That start gives a less novel map, so it has to be nearer by this much.
const WORTHWHILE_GAIN: f64 = 0.04;
/// A job makes at most this many maps in search of one that can be made finishable.
const MAX_MAPS: usize = 4;
/// The stream that gives each of those maps its seed.
const RETRY_STREAM: u64 = 3 << 40;

/// A finished map, kept while another is tried.
struct Candidate {
    map: Map,
    filled: usize,
    distance: f64,
}

pub struct Runner {
    whole: Arc<Whole>,
    /// For each plan that keeps some edges and then for the free one, its solver once it has been needed.
    patchers: Vec<Option<Patcher>>,
    seed: u64,
    pins: Vec<(usize, TileId)>,
    /// The sites that the rules do not reach, in rising order, and their tiles.
    pub exempt: Vec<(usize, TileId)>,
    /// The pins that leave a choice of tiles.
    choices: Vec<PinnedCells>,
    /// The search under way: its place in `patchers`, and how it picks.
    edges: usize,
    start: Start,
    /// The job's effort in the searches that have ended.
    outcome: Outcome,
    /// Those searches, in order.
    ended: Vec<EndedSearch>,
    refinement: Option<Refinement>,
    finisher: Option<Finisher>,
    /// While the refined map is being improved, its tile distance from before. Goals may rightly raise that.
    distance_before_goals: Option<f64>,
    /// For each of the job's maps that could not be made finishable, the site where its reach ended.
    stuck: Vec<usize>,
    candidate: Option<Candidate>,
    /// The picker that the solver had before it was given the stretched one.
    own_picker: Option<Box<dyn Picker>>,
}

impl Runner {
    pub fn new(whole: Arc<Whole>) -> Self {
        Self {
            patchers: (0..=whole.edges.count()).map(|_| None).collect(),
            whole,
            seed: 0,
            pins: Vec::new(),
            exempt: Vec::new(),
            choices: Vec::new(),
            edges: 0,
            start: Start::Free,
            outcome: Outcome::default(),
            ended: Vec::new(),
            refinement: None,
            finisher: None,
            distance_before_goals: None,
            stuck: Vec::new(),
            candidate: None,
            own_picker: None,
        }
    }

    /// Begins a job, dropping any that is under way.
    pub fn start(&mut self, seed: u64, pins: &[(usize, TileId)], choices: &[PinnedCells]) -> Result<()> {
        self.ended.clear();
        self.start_another_map(seed, pins, choices)
    }

    /// Begins a further map of the same job.
    pub fn start_another_map(&mut self, seed: u64, pins: &[(usize, TileId)], choices: &[PinnedCells]) -> Result<()> {
        self.seed = seed;
        self.pins.clear();
        self.pins.extend_from_slice(pins);
        choices.clone_into(&mut self.choices);
        self.outcome = Outcome::default();
        self.refinement = None;
        self.distance_before_goals = None;
        self.stuck.clear();
        self.candidate = None;
        self.search(0, Start::Free)
    }

    /// Begins a search under the first plan from `edges` on that may have a map.
    fn search(&mut self, mut edges: usize, start: Start) -> Result<()> {
        if self.start == Start::Stretched {
            let mut picker = self.own_picker.take();
            self.patcher_mut().solver_mut().swap_picker(&mut picker);
        }
        let plan = loop {
            match self.plan(edges) {
                Some(plan) => break plan.clone(),
                None => edges += 1,
            }
        };
        self.edges = edges;
        self.start = Start::Free;
        let mut patcher = self.patchers[edges].take().unwrap_or_else(|| Patcher::with_plans(vec![plan]));
        let begun = self.begin(&mut patcher, self.seed, start);
        self.patchers[edges] = Some(patcher);
        self.own_picker = begun?;
        self.start = start;
        Ok(())
    }

    /// The plan at this place in `patchers`, unless it has no map. The free one is always there.
    fn plan(&self, edges: usize) -> Option<&Arc<Plan>> {
        let whole = &self.whole;
        if edges == whole.edges.count() { Some(&whole.plan) } else { whole.edges.get(edges, &whole.plan) }
    }

    /// Begins a search with the job's pins. After a stretched start, returns the picker that the solver had.
    fn begin(&self, patcher: &mut Patcher, seed: u64, start: Start) -> Result<Option<Box<dyn Picker>>> {
        let problem = self.whole.plan.problem();
        patcher.open(Patch::whole(problem.grid))?;
        for &(site, tile) in &self.pins {
            patcher.keep(site, tile);
        }
        for PinnedCells { positions, tiles } in &self.choices {
            patcher.keep_any(positions.iter().map(|&at| problem.grid.site(at)).collect(), tiles);
        }
        for &(site, tile) in &self.exempt {
            patcher.fix(site, tile);
        }
        patcher.start(seed)?;
        let mut picker = None;
        if let (Start::Stretched, Some(refiner)) = (start, &self.whole.refiner) {
            picker = Some(refiner.stretched_picker(&problem.rules, seed));
            patcher.solver_mut().swap_picker(&mut picker);
        }
        Ok(picker)
    }

    /// Makes up to that many decisions, or does as much refinement. When the job ends, returns its
    /// outcome, and if it was solved puts its tiles in `map`.
    pub fn advance(
        &mut self,
        decisions: u64,
        map: &mut Map,
        improver: Option<&mut Improver>,
    ) -> Result<Option<Outcome>> {
        let solver = self.patchers[self.edges].as_mut().expect("a job was started").solver_mut();
        if let Some(refinement) = &mut self.refinement {
            let is_done = refinement.advance(solver, decisions.saturating_mul(WORK_PER_DECISION));
            if !is_done {
                return Ok(None);
            }
            return match self.finisher.as_mut().map(|finisher| finisher.round(refinement, solver)) {
                None | Some(Verdict::Finishable) => self.improve(decisions, map, improver),
                Some(Verdict::Undecided) => Ok(None),
                Some(Verdict::Stuck(site)) => self.after_getting_stuck(site, map),
            };
        }
        let Some(searched) = solver.advance(decisions) else { return Ok(None) };
        self.ended.push(EndedSearch { edges: self.edges, start: self.start, seed: self.seed, outcome: searched });
        let earlier = std::mem::replace(&mut self.outcome, searched);
        add_effort(&mut self.outcome, &earlier);
        if searched.status != Status::Solved {
            return self.after_failure(map);
        }
        match &self.whole.refiner {
            Some(refiner) => {
                self.refinement = Some(refiner.begin(solver, self.seed, self.start));
                self.finisher = refiner.finisher(self.seed);
            }
            None => {
                solver.swap_map(map);
                return Ok(Some(self.outcome));
            }
        }
        Ok(None)
    }

    fn after_failure(&mut self, map: &mut Map) -> Result<Option<Outcome>> {
        if let Some(candidate) = self.candidate.take() {
            return Ok(Some(self.end_with(candidate, map)));
        }
        let is_proved = self.outcome.status == Status::Impossible;
        let is_textbook = self.whole.plan.problem().search.recover == Recover::None;
        let has_base = self.whole.refiner.as_ref().is_some_and(|refiner| refiner.has_base());
        if has_base && !is_proved && !is_textbook && self.may_stretch() {
            self.search(self.edges, Start::Stretched)?;
            return Ok(None);
        }
        if self.edges == self.whole.edges.count() || is_textbook && !is_proved {
            return Ok(Some(self.outcome));
        }
        // The sample itself keeps all its edges, so its layout may do where a free one did not.
        if self.edges == 0 && !is_proved && self.may_stretch() {
            self.search(0, Start::Stretched)?;
        } else {
            self.search(self.edges + 1, Start::Free)?;
        }
        Ok(None)
    }

    /// Takes a refined map toward the goals, if there are any.
    fn improve(&mut self, decisions: u64, map: &mut Map, improver: Option<&mut Improver>) -> Result<Option<Outcome>> {
        let (Some(refinement), Some(refiner)) = (&mut self.refinement, &self.whole.refiner) else {
            unreachable!("a refinement has just ended");
        };
        let is_new = self.distance_before_goals.is_none();
        let distance = *self.distance_before_goals.get_or_insert_with(|| refiner.tile_distance(refinement.map()));
        self.finisher = None;
        if let Some(improver) = improver {
            if is_new {
                improver.begin(refinement.map(), self.outcome.filled);
            }
            let solver = self.patchers[self.edges].as_mut().expect("a job was started").solver_mut();
            if !improver.advance(refinement, solver, decisions) {
                return Ok(None);
            }
        }
        self.distance_before_goals = None;
        self.after_refinement(distance, map)
    }

    fn after_refinement(&mut self, distance: f64, map: &mut Map) -> Result<Option<Outcome>> {
        let refinement = self.refinement.take().expect("a refinement has just ended");
        self.outcome.steps += refinement.work();
        let mut best = Candidate { map: refinement.map().clone(), filled: self.outcome.filled, distance };
        match self.candidate.take() {
            Some(earlier) if earlier.distance <= distance + WORTHWHILE_GAIN => best = earlier,
            None if distance > POOR_DISTANCE && self.may_stretch() => {
                self.candidate = Some(best);
                self.search(self.edges, Start::Stretched)?;
                return Ok(None);
            }
            _ => {}
        }
        Ok(Some(self.end_with(best, map)))
    }

    fn after_getting_stuck(&mut self, site: usize, map: &mut Map) -> Result<Option<Outcome>> {
        self.refinement = None;
        if let Some(candidate) = self.candidate.take() {
            return Ok(Some(self.end_with(candidate, map)));
        }
        self.stuck.push(site);
        if self.stuck.len() == MAX_MAPS {
            return Ok(Some(Outcome { status: Status::GaveUp, ..self.outcome }));
        }
        self.seed = Random::new(self.seed, RETRY_STREAM).below(u32::MAX as usize) as u64;
        self.search(self.edges, Start::Free)?;
        Ok(None)
    }

    /// Why the job with this seed has no level, if that is because none of its maps could be made finishable.
    pub fn failure(&self, seed: u64) -> Option<Error> {
        let [x, y, _] = self.whole.plan.problem().grid.position(*self.stuck.last()?);
        let maps = self.stuck.len();
        let message =
            format!("seed {seed}: none of {maps} maps could be made finishable; the last has no way on from {x},{y}");
        let help =
            "check --blocking, --ladder and --one-way, allow a larger --jump, or loosen the constraints near that cell";
        Some(Error::new(ErrorKind::NoMap, message).help(help))
    }

    fn may_stretch(&self) -> bool {
        self.start == Start::Free && self.whole.refiner.as_ref().is_some_and(|refiner| refiner.can_stretch())
    }

    fn end_with(&self, candidate: Candidate, map: &mut Map) -> Outcome {
        *map = candidate.map;
        Outcome { status: Status::Solved, filled: candidate.filled, ..self.outcome }
    }

    /// The wave of the search, unless that has given way to refinement.
    pub fn wave(&self) -> Option<&Wave> {
        let patcher = self.patchers[self.edges].as_ref().filter(|_| self.refinement.is_none())?;
        Some(patcher.solver().wave())
    }

    /// The refinement that is under way.
    pub fn refinement(&self) -> Option<&Refinement> {
        self.refinement.as_ref()
    }

    fn patcher_mut(&mut self) -> &mut Patcher {
        self.patchers[self.edges].as_mut().expect("a search was begun")
    }
}
