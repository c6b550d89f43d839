//! A recipe in stages: a coarse map lays out rooms, and each room is filled by its own rules.

mod fill;
mod kind;
mod rooms;
mod tiles;

use std::path::Path;
use std::sync::Arc;

use wavemill_engine::{Grid, Problem};

pub(super) use self::fill::Builder;
pub(crate) use self::kind::Kind;
use super::{Definition, Generator, Strategy};
use crate::base::{Error, Result};
use crate::model::Model;
use crate::recipe::Use;
use crate::recipe::{LayoutSpec, Recipe, Size, Source};
use crate::tiles::Tileset;

/// How many recipes in stages may lie within one another.
const MAX_NESTING: usize = 4;
/// How many layouts and kinds of room a recipe may have, with all those within them.
const MAX_PARTS: usize = 256;
/// The bounds on a side of a coarse cell. The least leaves room for a door between two corners.
const SCALES: std::ops::RangeInclusive<usize> = 3..=64;
/// A part's budget, unless a recipe sets one. It is low because a part that gives up is tried again.
const STEPS_PER_SITE: u64 = 1_000;
const BASE_STEPS: u64 = 50_000;

/// The parts of a recipe in stages.
pub struct Stages {
    layout: (Source, Definition),
    /// The sides of a coarse cell.
    pub(crate) scale: [usize; 2],
    pub(crate) kinds: Vec<Kind>,
    /// The kind of room that each of the layout's tiles calls for.
    pub(crate) kind_of: Vec<usize>,
}

impl std::fmt::Debug for Stages {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_list().entries(self.sources().map(|source| &source.name)).finish()
    }
}

impl Stages {
    /// The tiles of the coarse map.
    pub(crate) fn layout_tileset(&self) -> &Tileset {
        &self.layout.1.model.tileset
    }

    /// The layout's source, then that of each kind of room.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let rooms = self.kinds.iter().filter_map(|kind| kind.generators.first());
        [&self.layout.0].into_iter().chain(rooms.map(Generator::source))
    }
}

/// Reads a recipe in stages: its parts, and the finished map's tiles.
pub fn read(source: &Source) -> Result<Definition> {
    let recipe = &source.recipe;
    if !recipe.source.is_empty() || recipe.melody.is_some() {
        return Err(Error::input("a recipe in stages takes its rules from its layout and its rooms alone")
            .at_key(&["source"])
            .help("move `source` into the [layout] table"));
    }
    let Some(LayoutSpec { source: Some(path), scale: Some(Size(scale)) }) = &recipe.structure.layout else {
        return Err(Error::input("a recipe in stages needs a [layout] table with `source` and `scale`")
            .at_key(&["layout"])
            .help("for example: [layout] source = \"plan.toml\", scale = 8"));
    };
    if scale.len() > 2 || !scale.iter().all(|side| SCALES.contains(side)) {
        let help = format!("write W or WxH, with sides from {} to {}", SCALES.start(), SCALES.end());
        return Err(Error::input("this cannot be a coarse cell's size").at_key(&["layout", "scale"]).help(help));
    }
    let scale = [scale[0], scale[scale.len() - 1]];
    check_nesting(source, 0, &mut 0)?;

    let layout = open_part(source, path, true).map_err(|error| error.at_key(&["layout", "source"]))?;
    let (mut kinds, kind_of) = kind::read_all(source, &layout.1.model.tileset, scale)?;
    let tileset = tiles::unite(source, &mut kinds)?;
    let coarse =
        layout.0.recipe.shape.grid(2, layout.1.model.default_size).map_err(|error| layout.0.locate(error))?.size();
    let model = Model::of_tiles(tileset, [coarse[0] * scale[0], coarse[1] * scale[1], 1], recipe)?;
    Ok(Definition { model, stages: Some(Arc::new(Stages { layout, scale, kinds, kind_of })) })
}

/// Opens the source of a layout or a room, which searches as the whole recipe does.
fn open(whole: &Source, path: &Path) -> Result<Source> {
    let options = Recipe { solving: whole.recipe.solving.clone(), ..Recipe::default() };
    let mut part = Source::open_in(whole.files.clone(), path, options)?;
    part.recipe.turn_off_default_refinement();
    Ok(part)
}

/// Opens a part and reads it. With `connects`, its walkable tiles are joined unless it says otherwise.
fn open_part(whole: &Source, path: &Path, connects: bool) -> Result<(Source, Definition)> {
    let mut source = open(whole, path)?;
    let build = || {
        let recipe = &source.recipe;
        let definition = Definition::read(&source)?;
        recipe.check_use(Use::Part)?;
        if definition.model.rules.axes() != 2 {
            return Err(Error::input("a layout or a room must be 2D").help("use a flat source"));
        } else if definition.model.tileset.lattice.is_hex() {
            return Err(Error::input("a layout or a room cannot be of hexagons").help("use a source of squares"));
        }
        Ok(definition)
    };
    let definition = build().map_err(|error| source.locate(error))?;
    if connects && definition.stages.is_none() && definition.model.tileset.has_walkable() {
        source.recipe.constraints.connect.get_or_insert(true);
    }
    Ok((source, definition))
}

/// A part's generator, for maps on `grid` whatever size the part's own recipe has.
fn generator(part: &Source, definition: &Definition, grid: Grid) -> Result<Generator> {
    let mut part = part.clone();
    part.recipe.shape.size = Some(Size::of(&grid));
    part.recipe.solving.budget.get_or_insert(BASE_STEPS + STEPS_PER_SITE * grid.sites() as u64);
    Generator::from_definition(&part, definition.clone(), grid, |_, _| {})
}

/// Follows the recipes within `source` without building any, so that a loop is refused at once.
fn check_nesting(source: &Source, depth: usize, parts: &mut usize) -> Result<()> {
    let structure = &source.recipe.structure;
    let layout = structure.layout.iter().map(|layout| (vec!["layout", "source"], &layout.source));
    let rooms = structure.rooms.iter().map(|(name, room)| (vec!["rooms", name, "source"], &room.source));
    for (key, path) in layout.chain(rooms).filter_map(|(key, path)| Some((key, path.as_ref()?))) {
        *parts += 1;
        let refuse = |message: String| {
            Err(Error::input(message).help("see that no recipe names itself as its layout or one of its rooms"))
        };
        let checked = match () {
            _ if depth == MAX_NESTING => refuse(format!("stages lie within one another more than {MAX_NESTING} deep")),
            _ if *parts > MAX_PARTS => refuse(format!("there are more than {MAX_PARTS} layouts and kinds of room")),
            _ => open(source, path).and_then(|part| check_nesting(&part, depth + 1, parts)),
        };
        checked.map_err(|error| source.locate(error.at_key(&key)))?;
    }
    Ok(())
}

/// The strategy of a recipe in stages, for one size of map.
#[derive(Clone)]
pub struct Staged {
    pub(crate) stages: Arc<Stages>,
    /// Makes the coarse maps.
    pub(crate) layout: Generator,
}

impl Staged {
    /// The stages, for maps on the problem's grid.
    pub fn new(stages: &Arc<Stages>, problem: &Problem) -> Result<Self> {
        let Problem { limits, void, zones, constraints, order, picker, .. } = problem;
        if limits.len() + zones.len() + constraints.len() > 0 || void.is_some() || order.is_some() || picker.is_some() {
            return Err(Error::input("a map in stages has no one search that could be customised"));
        }
        let ([width, height, _], [across, down]) = (problem.grid.size(), stages.scale);
        if width % across != 0 || height % down != 0 {
            let message = format!("{width}x{height} is not a whole number of coarse cells of {across}x{down} tiles");
            let help = format!("try {}x{}", width.next_multiple_of(across), height.next_multiple_of(down));
            return Err(Error::input(message).at_key(&["size"]).help(help));
        }
        let ((source, definition), grid) = (&stages.layout, Grid::flat(width / across, height / down)?);
        Ok(Self { stages: stages.clone(), layout: generator(source, definition, grid)? })
    }

    /// The strategy of a generator, if its recipe has stages.
    pub(crate) fn of(generator: &Generator) -> Option<&Self> {
        match generator.strategy() {
            Strategy::Stages(staged) => Some(staged),
            _ => None,
        }
    }
}
