//! A source made ready to turn seeds into levels.

use std::sync::Arc;

use wavemill_engine::{Grid, Outcome, Plan, Problem, Status, TileId};

use crate::demands::Demands;
use crate::finish::Finisher;
use crate::method::{self, Maker, Method};
use crate::model::Model;
use crate::{Cancel, Error, Exit, Level, Result, Source, Tileset};

/// Turns seeds into levels. Built once; clones are cheap and share it.
#[derive(Clone)]
pub struct Generator(Arc<Parts>);

struct Parts {
    source: Source,
    model: Model,
    grid: Grid,
    demands: Demands,
    method: Box<dyn Method>,
    is_customised: bool,
    /// Why it makes no maps, if it only describes stored ones.
    refusal: Option<Error>,
}

/// The method of a generator that only describes stored maps: every job gives up.
struct NoSolver;

impl Method for NoSolver {
    fn maker(&self) -> Box<dyn Maker> {
        Box::new(Self)
    }
}

impl Maker for NoSolver {
    fn make(&mut self, _: u64, _: &mut Level, _: &Cancel) -> Option<Outcome> {
        Some(Outcome { status: Status::GaveUp, ..Outcome::default() })
    }
}

impl Generator {
    /// Reads the source's tiles, compiles its rules and plans the search.
    pub fn new(source: Source) -> Result<Self> {
        Self::build(source, |_, _| {})
    }

    /// The same, letting `customise` add a constraint, a cell order or a picker of your own. That code cannot be
    /// stored or sent, so a run of this generator cannot be resumed, nor its tasks run elsewhere.
    pub fn with(source: Source, customise: impl FnOnce(&Tileset, &mut Problem)) -> Result<Self> {
        let mut generator = Self::build(source, customise)?;
        Arc::get_mut(&mut generator.0).expect("a new generator has no clones").is_customised = true;
        Ok(generator)
    }

    fn build(source: Source, customise: impl FnOnce(&Tileset, &mut Problem)) -> Result<Self> {
        let build = || {
            let model = Model::build(&source)?;
            let grid = source.recipe.shape.grid(model.rules.axes(), model.usual_size)?;
            Self::from_model(&source, model, grid, customise)
        };
        build().map_err(|error| source.locate(error))
    }

    /// A generator of maps on `grid`, for a source whose model is already built.
    pub(crate) fn from_model(
        source: &Source,
        mut model: Model,
        mut grid: Grid,
        customise: impl FnOnce(&Tileset, &mut Problem),
    ) -> Result<Self> {
        let build = || {
            let source = &*method::admit(source, &model)?;
            let demands = Demands::new(source, &mut model, &mut grid)?;
            model.tileset.complete_glyphs();
            let mut problem = method::problem(source, &model, grid);
            problem.search = source.recipe.solving.search();
            demands.apply(&model, &mut problem);
            customise(&model.tileset, &mut problem);
            let method = method::choose(source, &model, problem)?;
            let generator = Self(Arc::new(Parts {
                source: source.clone(),
                model,
                grid,
                demands,
                method,
                is_customised: false,
                refusal: None,
            }));
            Finisher::validate(&generator).map(|()| generator)
        };
        build().map_err(|error| source.locate(error))
    }

    /// A generator that can measure and save stored maps, and whose every job fails with `refusal`.
    pub(crate) fn without_solver(
        source: Source,
        model: Model,
        grid: Grid,
        void: Option<TileId>,
        refusal: Error,
    ) -> Self {
        // The maps themselves say which cells are void.
        let demands = Demands { void: void.map(|tile| (Vec::new(), tile)), ..Demands::default() };
        let method = Box::new(NoSolver);
        Self(Arc::new(Parts { source, model, grid, demands, method, is_customised: false, refusal: Some(refusal) }))
    }

    /// Refuses a generator that only describes stored maps.
    pub(crate) fn check_solver(&self) -> Result<()> {
        self.0.refusal.clone().map_or(Ok(()), Err)
    }

    /// Whether it came from [`Self::with`].
    pub(crate) fn is_customised(&self) -> bool {
        self.0.is_customised
    }

    /// The source, with its recipe and files.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// The tiles and rules.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// The tiles.
    pub fn tileset(&self) -> &Tileset {
        &self.0.model.tileset
    }

    /// The shape of its maps.
    pub fn grid(&self) -> &Grid {
        &self.0.grid
    }

    /// The recipe's constraints.
    pub fn demands(&self) -> &Demands {
        &self.0.demands
    }

    /// The solver's plan, unless the map is put together from parts, as worlds and stages are.
    pub fn plan(&self) -> Option<&Arc<Plan>> {
        self.0.method.plan()
    }

    pub(crate) fn method(&self) -> &dyn Method {
        &*self.0.method
    }

    /// A worker, which runs job after job on one thread.
    pub fn worker(&self) -> Worker {
        Worker {
            maker: self.0.method.maker(),
            finisher: Finisher::new(self),
            level: Level::default(),
            unfinished: None,
            generator: self.clone(),
        }
    }

    /// One seed's level, or an error that says why there is none. For many seeds use a [`Worker`].
    pub fn generate(&self, seed: u64) -> Result<Level> {
        self.generate_until(seed, &Cancel::default())
    }

    /// The same, unless `cancel` is set first.
    pub fn generate_until(&self, seed: u64, cancel: &Cancel) -> Result<Level> {
        let mut worker = self.worker();
        match worker.run_until(seed, cancel).ok_or_else(Error::interrupted)? {
            Outcome { status: Status::Solved, .. } => Ok(worker.level),
            outcome => Err(worker.failure(seed, &outcome)),
        }
    }

    /// Why a job that was not solved has no map.
    pub fn failure(&self, seed: u64, outcome: &Outcome) -> Error {
        self.0.refusal.clone().unwrap_or_else(|| crate::diagnose::failure(self, seed, outcome))
    }
}

/// Runs job after job on one thread, reusing its memory.
pub struct Worker {
    generator: Generator,
    maker: Box<dyn Maker>,
    finisher: Option<Finisher>,
    level: Level,
    /// Why the last job's post-pass failed, if it did.
    unfinished: Option<Error>,
}

impl Worker {
    /// Runs a job. If it is solved, [`Self::level`] has its level.
    pub fn run(&mut self, seed: u64) -> Outcome {
        thread_local!(static NEVER: Cancel = Cancel::default());
        NEVER.with(|never| self.run_until(seed, never)).expect("nothing can cancel it")
    }

    /// The same, or `None` if `cancel` is set first.
    pub fn run_until(&mut self, seed: u64, cancel: &Cancel) -> Option<Outcome> {
        self.unfinished = None;
        let mut outcome = self.maker.make(seed, &mut self.level, cancel)?;
        if outcome.status == Status::Solved {
            (self.level.seed, self.level.filled) = (seed, outcome.filled);
            self.level.markers.clear();
            self.level.broken.clear();
            let finish = |finisher: &mut Finisher| finisher.run(&self.generator, &mut self.level, cancel);
            match self.finisher.iter_mut().try_for_each(finish) {
                Ok(()) => outcome.filled = self.level.filled,
                Err(error) if error.exit() == Exit::Interrupted => return None,
                Err(error) => (outcome.status, self.unfinished) = (Status::GaveUp, Some(error)),
            }
        }
        Some(outcome)
    }

    /// Why the last job, which had this seed and outcome, has no level. It knows of a failed post-pass too.
    pub fn failure(&self, seed: u64, outcome: &Outcome) -> Error {
        self.unfinished.clone().unwrap_or_else(|| self.generator.failure(seed, outcome))
    }

    /// The level of the last job that was solved.
    pub fn level(&self) -> &Level {
        &self.level
    }
}
