//! Running job after job on one thread: whole, or a few decisions at a time.

mod failure;
mod retries;

use rustc_hash::FxHashSet;
use wavemill_engine::refine::Refinement;
use wavemill_engine::{Outcome, Status, TileId, Wave};

use self::retries::Retries;
use super::improve::Improver;
use super::patch::DECISIONS_PER_LOOK;
use super::post_pass::PostPass;
use super::{Generator, Strategy, add_effort, stages, whole, world};
use crate::base::{Cancel, Error, ErrorKind, Result};
use crate::constraints::PinnedCells;
use crate::constraints::aims::Kept;
use crate::tiles::Level;

/// A tile that one job must have at one position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pin {
    /// x, y and z.
    pub position: [usize; 3],
    /// The tile's number, from [`Tileset::id`](crate::Tileset::id).
    pub tile: TileId,
}

/// A [`Strategy`] with one thread's memory for it.
enum Runner {
    Whole(Box<whole::Runner>),
    World(world::Window),
    Stages(Box<stages::Builder>),
    None,
}

#[derive(Clone, Copy)]
enum Job {
    /// None was started, or the last was refused or cancelled.
    None,
    Running,
    Ended(Outcome),
}

/// Runs job after job on one thread, reusing its memory.
///
/// [`Self::run`] does a job in one call. To spread one over a game's frames, or to give it pins:
///
/// ```
/// use wavemill_core::{Cancel, Generator, Pin, Recipe, Source};
///
/// let generator = Generator::new(Source::open("terrain", Recipe::default())?)?;
/// let water = generator.tileset().id("water").unwrap();
/// let mut worker = generator.worker();
/// worker.start(7, &[Pin { position: [3, 4, 0], tile: water }])?;
/// while worker.advance(50, &Cancel::default())?.is_none() {
///     assert_eq!(worker.tile([3, 4, 0]), Some(water));
/// }
/// assert_eq!(worker.level().map.at([3, 4, 0]), water);
/// # Ok::<(), wavemill_core::Error>(())
/// ```
pub struct Worker {
    generator: Generator,
    runner: Runner,
    improver: Option<Improver>,
    post_pass: Option<PostPass>,
    job: Job,
    seed: u64,
    retries: Retries,
    /// The job's own pins, sorted by site.
    pins: Vec<(usize, TileId)>,
    /// The sites of the level that it starts from which break the rules, and are kept all the same.
    trusted: Vec<(usize, TileId)>,
    /// Those that leave a choice. Once the map is solved they join `pins`.
    choices: Vec<PinnedCells>,
    level: Level,
    /// Why the last job's post-pass failed, if it did.
    unfinished: Option<Error>,
}

impl Worker {
    pub(crate) fn new(generator: Generator, post_pass: Option<PostPass>) -> Self {
        let runner = match generator.strategy() {
            Strategy::Whole(whole) => Runner::Whole(Box::new(whole::Runner::new(whole.clone()))),
            Strategy::World(window) => Runner::World(window.clone()),
            Strategy::Stages(staged) => Runner::Stages(Box::new(stages::Builder::new(staged.clone()))),
            Strategy::None => Runner::None,
        };
        let level = Level::default();
        Self {
            improver: Improver::new(&generator),
            generator,
            runner,
            post_pass,
            job: Job::None,
            seed: 0,
            retries: Retries::new(0),
            pins: Vec::new(),
            trusted: Vec::new(),
            choices: Vec::new(),
            level,
            unfinished: None,
        }
    }

    /// Runs a job. If it is solved, [`Self::level`] has its level.
    pub fn run(&mut self, seed: u64) -> Outcome {
        thread_local!(static NEVER: Cancel = Cancel::default());
        NEVER.with(|never| self.run_until(seed, never)).expect("nothing can cancel it")
    }

    /// The same, or `None` if `cancel` is set first.
    pub fn run_until(&mut self, seed: u64, cancel: &Cancel) -> Option<Outcome> {
        self.start(seed, &[]).expect("only pins can be refused");
        self.finish(cancel).ok()
    }

    /// Begins a job, dropping any that is under way. The pins hold for this job alone, beside the
    /// recipe's constraints, and the post-pass keeps them. Worlds and maps in stages take none.
    pub fn start(&mut self, seed: u64, pins: &[Pin]) -> Result<()> {
        let cells = |pin: &Pin| PinnedCells { positions: vec![pin.position], tiles: vec![pin.tile] };
        self.start_pinned(seed, &Vec::from_iter(pins.iter().map(cells)))
    }

    /// The same, where a cell may be given a choice of tiles. The post-pass keeps the one that it then has.
    pub fn start_pinned(&mut self, seed: u64, pins: &[PinnedCells]) -> Result<()> {
        self.job = Job::None;
        self.unfinished = None;
        self.seed = seed;
        self.retries = Retries::new(seed);
        self.set_pins(pins)?;
        self.keep_base_level();
        if let Some(improver) = &mut self.improver {
            improver.start_job(seed, &self.pins, &self.trusted);
        }
        if let Runner::Whole(runner) = &mut self.runner {
            runner.exempt.clone_from(&self.trusted);
            runner.start(seed, &self.pins, &self.choices)?;
        }
        self.job = Job::Running;
        Ok(())
    }

    /// Pins what this job keeps of the level that it starts from, where its own pins ask for nothing else.
    fn keep_base_level(&mut self) {
        let Some(base) = &self.generator.constraints().aims.base else { return };
        let Kept { mut pins, mut broken } = base.kept(self.seed);
        let mut overruled: FxHashSet<usize> = self.pins.iter().map(|&(site, _)| site).collect();
        for PinnedCells { positions, tiles } in &self.choices {
            let sites = positions.iter().map(|&position| self.generator.grid().site(position));
            overruled.extend(sites.filter(|&site| !tiles.contains(&base.map.tiles[site])));
        }
        let is_free = |(site, _): &(usize, TileId)| !overruled.contains(site);
        pins.retain(is_free);
        broken.retain(is_free);
        self.trusted = broken;
        self.pins.append(&mut pins);
        self.pins.sort_unstable();
    }

    fn set_pins(&mut self, pins: &[PinnedCells]) -> Result<()> {
        self.pins.clear();
        self.choices.clear();
        for cells @ PinnedCells { positions, tiles } in pins {
            let sites = positions.iter().map(|&position| self.pinned_site(position, tiles));
            let sites = sites.collect::<Result<Vec<usize>>>()?;
            match tiles[..] {
                [tile] => self.pins.extend(sites.into_iter().map(|site| (site, tile))),
                _ => self.choices.push(cells.clone()),
            }
        }
        self.pins.sort_unstable();
        Ok(())
    }

    /// The site of a pin, unless it cannot apply.
    fn pinned_site(&self, position: [usize; 3], tiles: &[TileId]) -> Result<usize> {
        let grid = self.generator.grid();
        let tile_count = self.generator.tileset().tiles.len();
        let [x, y, z] = position;
        let refuse = |why: &str, help: &str| Err(Error::input(format!("the pin at {x},{y},{z} {why}")).help(help));
        match self.runner {
            Runner::Whole(_) => {}
            Runner::None => self.generator.check_solver()?,
            Runner::World(_) => {
                let help = "leave out the pins, or leave out `origin`";
                return refuse("cannot apply to an endless world, whose tiles depend on the seed alone", help);
            }
            Runner::Stages(_) => {
                let help = "put `pin` in the recipe of the layout or of a room";
                return refuse("cannot apply to a map in stages", help);
            }
        }
        if (0..3).any(|axis| position[axis] >= grid.size()[axis]) {
            let [width, height, depth] = grid.size();
            return refuse(&format!("lies outside the {width}x{height}x{depth} map"), "count each axis from 0");
        }
        if self.generator.constraints().is_void(grid.site(position)) {
            return refuse("lies outside the mask", "move it, or leave it out");
        }
        if let Some(tile) = tiles.iter().find(|&&tile| usize::from(tile) >= tile_count) {
            return refuse(&format!("names tile {tile}, of {tile_count} tiles"), "look its number up by its name");
        }
        Ok(grid.site(position))
    }

    /// Pins each cell that had a choice to its tile in the solved map.
    fn settle_choices(&mut self) {
        for position in self.choices.drain(..).flat_map(|cells| cells.positions) {
            self.pins.push((self.generator.grid().site(position), self.level.map.at(position)));
        }
        self.pins.sort_unstable();
    }

    /// Makes up to `decisions` decisions, and returns the outcome once the job has ended. How a job
    /// is cut into calls never changes it. The last call also runs the post-pass, and a world or a
    /// map in stages is made in one call.
    ///
    /// Fails if `cancel` is set, which drops the job, or if no job was started.
    pub fn advance(&mut self, decisions: u64, cancel: &Cancel) -> Result<Option<Outcome>> {
        match std::mem::replace(&mut self.job, Job::None) {
            Job::None => return Err(Error::input("no job is under way").help("call `start` first")),
            Job::Running => {}
            Job::Ended(outcome) => {
                self.job = Job::Ended(outcome);
                return Ok(Some(outcome));
            }
        }
        let ended = match self.search(decisions, cancel)? {
            Some(outcome) => self.conclude(outcome, cancel)?,
            None => None,
        };
        self.job = ended.map_or(Job::Running, Job::Ended);
        Ok(ended)
    }

    /// Runs the post-pass if the search has found a map. Returns the job's outcome, unless it has begun on another map.
    fn conclude(&mut self, mut outcome: Outcome, cancel: &Cancel) -> Result<Option<Outcome>> {
        add_effort(&mut outcome, &self.retries.effort);
        // Each seed frees other boxes, so one that has no map proves nothing about the next.
        let frees_boxes = self.generator.source().recipe.refining.change.is_some_and(|share| share.0 > 0.0);
        if outcome.status == Status::Impossible && frees_boxes && !self.is_plan_dead() {
            outcome.status = Status::GaveUp;
        }
        if outcome.status != Status::Solved {
            return Ok(Some(outcome));
        }
        self.level.seed = self.seed;
        self.level.filled = outcome.filled;
        self.level.markers.clear();
        self.level.broken.clear();
        self.level.broken.extend(self.trusted.iter().map(|&(site, _)| site as u32));
        self.settle_choices();
        let mut finished = self.connect(cancel);
        if finished.is_ok() {
            finished = self.place_markers(cancel);
            cancel.check()?;
            if finished.is_err() && self.retries.next(&self.generator, outcome) {
                if let Runner::Whole(runner) = &mut self.runner {
                    runner.start_another_map(self.retries.seed, &self.pins, &self.choices)?;
                }
                return Ok(None);
            }
        }
        match finished {
            Ok(()) => outcome.filled = self.level.filled,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                outcome.status = Status::GaveUp;
                self.unfinished = Some(self.retries.explain(error));
            }
        }
        Ok(Some(outcome))
    }

    /// Whether the rules and constraints leave no map, whatever a job pins or keeps.
    fn is_plan_dead(&self) -> bool {
        self.generator.plan().is_some_and(|plan| plan.dead_site().is_some())
    }

    /// Runs the job that was started to its end. Fails as [`Self::advance`] does.
    pub fn finish(&mut self, cancel: &Cancel) -> Result<Outcome> {
        loop {
            if let Some(outcome) = self.advance(DECISIONS_PER_LOOK, cancel)? {
                return Ok(outcome);
            }
        }
    }

    /// Goes on with the search, and puts its map in the level once it is solved.
    fn search(&mut self, mut decisions: u64, cancel: &Cancel) -> Result<Option<Outcome>> {
        let made = match &mut self.runner {
            Runner::None => Some(Outcome { status: Status::GaveUp, ..Outcome::default() }),
            Runner::World(window) => window.make(self.retries.seed, &mut self.level, cancel),
            Runner::Stages(builder) => builder.make(self.retries.seed, &[], &mut self.level, cancel),
            Runner::Whole(runner) => loop {
                cancel.check()?;
                let part = decisions.min(DECISIONS_PER_LOOK);
                decisions -= part;
                match runner.advance(part, &mut self.level.map, self.improver.as_mut())? {
                    Some(outcome) => break Some(outcome),
                    None if decisions == 0 => return Ok(None),
                    None => {}
                }
            },
        };
        made.map(Some).ok_or_else(Error::interrupted)
    }

    fn connect(&mut self, cancel: &Cancel) -> Result<()> {
        let Some(post_pass) = &mut self.post_pass else { return Ok(()) };
        post_pass.connect(&mut self.level, &self.pins, cancel)
    }

    fn place_markers(&mut self, cancel: &Cancel) -> Result<()> {
        let Some(post_pass) = &mut self.post_pass else { return Ok(()) };
        let path_ends = self.generator.path_ends(&self.level.map);
        post_pass.place_markers(&mut self.level, path_ends, cancel)
    }

    /// What each site may still be, while a map that is solved whole is being searched for.
    pub fn wave(&self) -> Option<&Wave> {
        match (&self.runner, self.job) {
            (Runner::Whole(runner), Job::Running) => runner.wave(),
            _ => None,
        }
    }

    /// The map so far and the share of the work that is done, while a solved map is being refined.
    pub fn refinement(&self) -> Option<&Refinement> {
        match (&self.runner, self.job) {
            (Runner::Whole(runner), Job::Running) => runner.refinement(),
            _ => None,
        }
    }

    /// The tile at a position, if the job has settled on one so far. Recovery, refinement and the post-pass may still change it.
    pub fn tile(&self, position: [usize; 3]) -> Option<TileId> {
        let grid = self.generator.grid();
        if (0..3).any(|axis| position[axis] >= grid.size()[axis]) {
            return None;
        }
        match self.job {
            Job::Ended(Outcome { status: Status::Solved, .. }) => Some(self.level.map.at(position)),
            _ => match self.refinement() {
                Some(refinement) => Some(refinement.map().at(position)),
                None => self.wave()?.tile(grid.site(position)),
            },
        }
    }

    /// The level of the last job that was solved.
    pub fn level(&self) -> &Level {
        &self.level
    }

    pub(crate) fn into_level(self) -> Level {
        self.level
    }
}
