//! From a source to tiles and rules. Each way of stating rules has a file, and all give a [`Model`].

mod air;
pub mod decorate;
mod exceptions;
mod ground;
#[cfg(feature = "gumin")]
mod gumin;
mod hexagons;
mod learned;
mod listed;
pub(crate) mod melody;
pub(crate) mod open_sides;
mod platformer;
pub(crate) mod rule_check;
mod sheet;
pub(crate) mod stated;
mod walkable;
#[cfg(feature = "tiled")]
mod wang;
pub(crate) mod wrapping;

use std::sync::Arc;

use wavemill_engine::{Grid, Lattice, Map, Problem, Rules, TileId, Windows};

pub use self::exceptions::{Exceptions, Figure, PairException, Verdict};
pub use self::ground::Bottom;
pub use self::stated::{Pair, StatedRules};
use crate::base::{Error, Result, files};
use crate::import::{self, picture};
use crate::recipe::SourceKind;
use crate::recipe::{ModelKind, PictureKind, Recipe, Source};
use crate::tiles::{Native, Tileset, music};

/// A source's tiles and rules.
#[derive(Debug, Clone)]
pub struct Model {
    /// The tiles.
    pub tileset: Tileset,
    /// The rules, compiled for the solver.
    pub rules: Arc<Rules>,
    /// The rules as the source states them, for the verifier.
    pub stated: StatedRules,
    /// The sample that the rules were learned from, and how.
    pub learned: Option<Learned>,
    /// The size of a map when none is asked for.
    pub default_size: [usize; 3],
}

/// The samples, and how rules were learned from them.
#[derive(Debug, Clone)]
pub struct Learned {
    /// One or more samples, in the order of the recipe's `source`.
    pub samples: Vec<Map>,
    /// How many times each counts.
    pub weights: Vec<f64>,
    /// The model.
    pub kind: ModelKind,
    /// The shape of their cells.
    pub lattice: Lattice,
    /// The sample's wrap and symmetry, and a pattern's size: one tile under the adjacent model.
    pub windows: Windows,
    /// What the recipe multiplies each tile's weight by.
    pub factors: Vec<f64>,
    /// What lies along the bottom of a flat map.
    pub ground: Option<Bottom>,
    /// Whether a 3D map's bottom, top and sides hold only what the sample's do, where it is large enough.
    pub upright: bool,
}

impl Learned {
    /// Each sample in its first `symmetry` turns and mirror images, with its weight. A box of hexagons that is
    /// turned is no box, so those come only as they are drawn.
    pub fn images(&self, symmetry: usize) -> impl Iterator<Item = (Map, f64)> {
        let symmetry = if self.lattice.is_hex() { 1 } else { symmetry };
        let weighted = self.samples.iter().zip(&self.weights);
        weighted.flat_map(move |(sample, &weight)| sample.symmetries(symmetry).map(move |image| (image, weight)))
    }
}

impl Model {
    /// Reads a source's tiles and compiles its rules. A recipe in stages has none of its own, and is refused.
    pub fn build(source: &Source) -> Result<Self> {
        let recipe = &source.recipe;
        if recipe.structure.layout.is_some() || !recipe.structure.rooms.is_empty() {
            let error = Error::input("a recipe in stages has no rules of its own");
            return Err(error.help("build a `Generator` from it, or the model of its layout or of a room"));
        }
        let model = match (recipe.only_source(), &recipe.melody) {
            _ if recipe.source.len() > 1 => learned::model(source, import::read_all(source)?)?,
            (None, None) => listed::model(source)?,
            (None, Some(spec)) => melody::model(source, spec)?,
            #[cfg(feature = "tiled")]
            (Some(path), _) if wang::is_asked_for(source, path) => wang::read(source, path)?,
            #[cfg(feature = "gumin")]
            (Some(path), _) if files::extension(path) == "xml" => gumin::model(source, path)?,
            (Some(path), _) if picture::is_cut(source, path) => match picture::open(source, path)? {
                (PictureKind::Level, cut) => learned::model(source, picture::level(source, cut)?.into())?,
                (PictureKind::Sheet, cut) => sheet::model(source, path, cut)?,
            },
            (Some(_), _) => learned::model(source, import::read_all(source)?)?,
        };
        model.complete(recipe)
    }

    /// The tiles of a map that is put together from parts with rules of their own. Any two may be neighbours.
    pub(crate) fn of_tiles(tileset: Tileset, default_size: [usize; 3], recipe: &Recipe) -> Result<Self> {
        let rules = Arc::new(Rules::from_sockets(2, &vec![1.0; tileset.tiles.len()], |_, _| ((), ()))?);
        Self { tileset, rules, stated: StatedRules::None, learned: None, default_size }.complete(recipe)
    }

    /// Whether the source states rules of its own.
    pub fn has_rules(&self) -> bool {
        !matches!(self.stated, StatedRules::None)
    }

    /// What the rules of `recipe`, which gave this model, come from.
    pub fn source_kind(&self, recipe: &Recipe) -> SourceKind {
        match (&self.tileset.native, &self.learned) {
            _ if !self.has_rules() => SourceKind::Stages,
            (native, Some(_)) => learned::sample_kind(native),
            (Native::Tiled(_), None) => SourceKind::WangSet,
            (Native::Melody(_), None) => SourceKind::Harmony,
            (_, None) if recipe.only_source().is_some_and(|path| files::extension(path) == "png") => SourceKind::Sheet,
            (_, None) if !recipe.source.is_empty() => SourceKind::Gumin,
            (_, None) => SourceKind::Tiles,
        }
    }

    /// Applies the options that speak of any source's tiles.
    fn complete(self, recipe: &Recipe) -> Result<Self> {
        let mut model = self;
        recipe.check_source_kind(model.source_kind(recipe))?;
        recipe.check_cells(model.tileset.lattice)?;
        model.tileset.complete_glyphs();
        air::clear(&mut model, &recipe.learning.air)?;
        let kind = model.source_kind(recipe);
        walkable::apply(&mut model.tileset, recipe, kind)?;
        platformer::apply(&mut model, recipe)?;
        let is_flat_tileset = model.rules.axes() == 2 && matches!(model.tileset.native, Native::Text | Native::Picture);
        if let StatedRules::Listed { sockets, .. } = &model.stated
            && is_flat_tileset
            && model.tileset.has_walkable()
        {
            open_sides::infer(&mut model.tileset, &model.rules, sockets);
        }
        Ok(model)
    }

    /// For each tile, the weights of the values that hold it, added up.
    pub fn tile_weights(&self) -> Vec<f64> {
        let mut weights = vec![0.0; self.tileset.tiles.len()];
        for (value, weight) in self.rules.weights().iter().enumerate() {
            for &tile in self.rules.tiles_of(value) {
                weights[usize::from(tile)] += weight;
            }
        }
        weights
    }

    /// The problem of filling `grid` under these rules alone.
    pub fn problem(&self, grid: Grid) -> Problem {
        let mut problem = Problem::new(self.rules.clone(), grid);
        self.limit(&mut problem);
        problem
    }

    /// Moves the ground of a problem from [`Self::problem`] to the outline of the mask that it has been given since.
    pub(crate) fn follow_outline(&self, problem: &mut Problem) {
        if problem.void.is_some() && self.learned.is_some() && self.has_limits() {
            problem.limits.clear();
            problem.zones.clear();
            problem.overhang = [false; 3];
            self.limit(problem);
        }
    }

    fn limit(&self, problem: &mut Problem) {
        match &self.learned {
            Some(learned @ Learned { ground: Some(bottom), .. }) => ground::flat(learned, *bottom, problem),
            Some(learned @ Learned { upright: true, .. }) => ground::solid(learned, problem),
            _ => {
                problem.limits.extend(self.harmony().into_iter().flat_map(|rules| melody::limits(rules, &problem.grid)))
            }
        }
    }

    /// Whether [`Self::problem`] limits what may stand where, as a ground or a melody's bars do.
    pub(crate) fn has_limits(&self) -> bool {
        self.learned.as_ref().is_some_and(|learned| learned.ground.is_some() || learned.upright)
            || self.harmony().is_some()
    }

    /// The rules of a `[melody]` table, which say more than [`Self::law`] can.
    pub(crate) fn harmony(&self) -> Option<&music::Harmony> {
        self.tileset.native.score()?.harmony.as_ref()
    }
}

/// What a factor on each tile's weight does to that of a value which holds these tiles: their
/// geometric mean, so that a pattern with a tile of weight 0 is never chosen.
pub(crate) fn weight_factor(tiles: &[TileId], factors: &[f64]) -> f64 {
    tiles.iter().map(|&tile| libm::pow(factors[usize::from(tile)], 1.0 / tiles.len() as f64)).product()
}
