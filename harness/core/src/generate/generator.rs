//! A source made ready to turn seeds into levels.

mod metrics;

use std::sync::Arc;

use wavemill_engine::{Grid, Map, Outcome, Plan, Problem, Status, TileId};

use super::post_pass::{MarkerPlacer, PostPass, Scope};
use super::world;
use super::{Definition, Pin, Stages, Strategy, Worker};
use crate::analysis::faults::Request;
use crate::analysis::walk;
use crate::base::{Cancel, Error, Result};
use crate::constraints::ConstraintSet;
use crate::model::Model;
use crate::recipe::Settings;
use crate::recipe::{Source, check_seam};
use crate::tiles::{Level, Tileset};

/// Turns seeds into levels. Built once; clones are cheap and share it.
#[derive(Clone)]
pub struct Generator(Arc<Parts>, Arc<metrics::Measured>);

struct Parts {
    source: Source,
    settings: Settings,
    model: Arc<Model>,
    grid: Grid,
    constraints: Arc<ConstraintSet>,
    strategy: Strategy,
    marker_placer: Option<MarkerPlacer>,
    is_customised: bool,
    /// Why it makes no maps, if it only describes stored ones.
    refusal: Option<Error>,
}

impl Generator {
    /// Reads the source's tiles, compiles its rules and plans the search.
    pub fn new(source: Source) -> Result<Self> {
        Self::build(source, |_, _| {})?.with_goals(Vec::new())
    }

    /// The same, letting `customise` add a constraint, a cell order or a picker of your own. That code cannot be
    /// stored or sent, so a run of this generator cannot be resumed, nor its tasks run elsewhere.
    pub fn with(source: Source, customise: impl FnOnce(&Tileset, &mut Problem)) -> Result<Self> {
        let mut generator = Self::build(source, customise)?;
        Arc::get_mut(&mut generator.0).expect("a new generator has no clones").is_customised = true;
        generator.with_goals(Vec::new())
    }

    fn build(source: Source, customise: impl FnOnce(&Tileset, &mut Problem)) -> Result<Self> {
        let build = || {
            let definition = Definition::read(&source)?;
            let grid = source.recipe.shape.grid(definition.model.rules.axes(), definition.model.default_size)?;
            Self::from_definition(&source, definition, grid, customise)
        };
        build().map_err(|error| source.locate(error))
    }

    /// A generator of maps on `grid`, for a source that is already read.
    pub(crate) fn from_definition(
        source: &Source,
        Definition { mut model, stages }: Definition,
        mut grid: Grid,
        customise: impl FnOnce(&Tileset, &mut Problem),
    ) -> Result<Self> {
        let build = || -> Result<Self> {
            let settings = Settings::resolve(&source.recipe, model.source_kind(&source.recipe))?;
            let source = &match settings.origin {
                Some(_) => world::admit(source, &model)?,
                None => source.clone(),
            };
            grid = grid.on(model.tileset.lattice);
            let figures = ConstraintSet::negative_figures(source, &model, &grid)?;
            model.make_exceptions(&source.recipe.constraints, figures, &grid)?;
            let constraints = ConstraintSet::new(source, &mut model, &mut grid)?;
            check_seam(&grid, "periodic", "--size")?;
            model.tileset.complete_glyphs();
            let mut problem = super::problem(settings.origin, &model, grid);
            problem.search = settings.search;
            constraints.apply(&model, &mut problem);
            customise(&model.tileset, &mut problem);
            let scope =
                Scope { grid, tileset: &model.tileset, void: constraints.void_tile(), stages: stages.as_deref() };
            let marker_placer = PostPass::prepare(&settings.post_pass, &scope)?;
            let strategy = Strategy::choose(&settings, &model, &constraints, stages, problem)?;
            let (model, constraints) = (Arc::new(model), Arc::new(constraints));
            let generator = Self(
                Arc::new(Parts {
                    source: source.clone(),
                    settings,
                    model,
                    grid,
                    constraints,
                    strategy,
                    marker_placer,
                    is_customised: false,
                    refusal: None,
                }),
                Arc::default(),
            );
            Ok(generator)
        };
        build().map_err(|error| source.locate(error))
    }

    /// A generator that can measure and save stored maps, and whose every job fails with `refusal`.
    pub fn without_solver(source: Source, model: Model, grid: Grid, void: Option<TileId>, refusal: Error) -> Self {
        // The maps themselves say which cells are void.
        let constraints = ConstraintSet { void: void.map(|tile| (Vec::new(), tile)), ..ConstraintSet::default() };
        let strategy = Strategy::None;
        let (model, constraints) = (Arc::new(model), Arc::new(constraints));
        let settings = Settings::resolve(&source.recipe, model.source_kind(&source.recipe)).unwrap_or_default();
        Self(
            Arc::new(Parts {
                source,
                settings,
                model,
                grid,
                constraints,
                strategy,
                marker_placer: None,
                is_customised: false,
                refusal: Some(refusal),
            }),
            Arc::default(),
        )
    }

    /// Refuses a generator that only describes stored maps.
    pub fn check_solver(&self) -> Result<()> {
        self.0.refusal.clone().map_or(Ok(()), Err)
    }

    /// Whether it came from [`Self::with`].
    pub fn is_customised(&self) -> bool {
        self.0.is_customised
    }

    /// The source, with its recipe and files.
    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// The recipe's options, with their defaults applied.
    pub fn settings(&self) -> &Settings {
        &self.0.settings
    }

    /// What it was asked for, as a diagnosis takes it.
    pub fn request(&self) -> Request<'_> {
        let Parts { settings, model, constraints, grid, .. } = &*self.0;
        Request { model, grid, constraints, search: settings.search, plan: self.plan() }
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
    pub fn constraints(&self) -> &ConstraintSet {
        &self.0.constraints
    }

    /// The solver's plan, unless the map is put together from parts, as worlds and stages are.
    pub fn plan(&self) -> Option<&Arc<Plan>> {
        match &self.0.strategy {
            Strategy::Whole(whole) => Some(&whole.plan),
            _ => None,
        }
    }

    /// The layout and the kinds of room, if the recipe has stages.
    pub fn stages(&self) -> Option<&Stages> {
        match &self.0.strategy {
            Strategy::Stages(staged) => Some(&staged.stages),
            _ => None,
        }
    }

    pub(crate) fn strategy(&self) -> &Strategy {
        &self.0.strategy
    }

    /// A worker, which runs job after job on one thread.
    pub fn worker(&self) -> Worker {
        Worker::new(self.clone(), self.post_pass())
    }

    /// The sites of the start and the goal that the recipe's path gives a map.
    pub(super) fn path_ends(&self, map: &Map) -> Option<[usize; 2]> {
        walk::path_ends(self.constraints().paths().next().unwrap_or_default(), self.tileset(), map)
    }

    pub(super) fn post_pass(&self) -> Option<PostPass> {
        let Parts { settings, model, constraints, grid, marker_placer, .. } = &*self.0;
        PostPass::new(&settings.post_pass, model, constraints, *grid, self.plan(), marker_placer.clone())
    }

    /// One seed's level, or an error that says why there is none. For many seeds use a [`Worker`].
    pub fn generate(&self, seed: u64) -> Result<Level> {
        self.generate_until(seed, &Cancel::default())
    }

    /// The same, unless `cancel` is set first.
    pub fn generate_until(&self, seed: u64, cancel: &Cancel) -> Result<Level> {
        self.generate_with(seed, &[], cancel)
    }

    /// The same, with pins for this call alone: see [`Worker::start`].
    pub fn generate_with(&self, seed: u64, pins: &[Pin], cancel: &Cancel) -> Result<Level> {
        let mut worker = self.worker();
        worker.start(seed, pins)?;
        match worker.finish(cancel)? {
            Outcome { status: Status::Solved, .. } => Ok(worker.into_level()),
            outcome => Err(worker.failure(seed, &outcome)),
        }
    }
}
