//! A recipe's constraints, resolved against the tiles and the grid.

pub mod aims;
mod apply;
mod drawing;
mod large;
mod mask;
mod mirror;
mod picture;
mod pins;
mod resolve;

use wavemill_engine::{Grid, Map, TileId};

pub use self::pins::{PinReader, PinnedCells, WrittenPins};
use crate::base::{Error, Result};
use crate::model::Model;
use crate::model::open_sides::require_known_sides;
use crate::recipe::Source;
use crate::tiles::{Colour, Tileset};

/// A recipe's constraints, in terms of sites and tile numbers.
#[derive(Debug, Clone, Default)]
pub struct ConstraintSet {
    /// Each thing that is asked of the map.
    pub list: Vec<ResolvedConstraint>,
    /// The sites outside the mask, in rising order, and the tile that marks them.
    pub void: Option<(Vec<usize>, TileId)>,
    /// The tile that goes where no other fits.
    pub filler: Option<TileId>,
    /// The mask and the painted file as they were drawn, for the verifier.
    pub drawn: Drawn,
    /// What the map should come near, without having to.
    pub aims: aims::Aims,
}

/// For each mark of a painted file, the tiles that it allows, unless it is free.
pub type Meanings = Vec<Option<Vec<TileId>>>;

/// A recipe's drawings at their own size, before they are laid over a map.
#[derive(Debug, Clone, Default)]
pub struct Drawn {
    /// 1 inside the mask and 0 outside.
    pub mask: Option<Map>,
    /// The painted marks, and what they mean.
    pub paint: Option<(Map, Meanings)>,
}

/// One thing that is asked of the map.
#[derive(Debug, Clone, PartialEq)]
pub struct ResolvedConstraint {
    /// In the user's words, such as `--pin 3,4=water`.
    pub label: String,
    /// What it asks.
    pub kind: ConstraintKind,
}

/// What a constraint asks. Lists of sites and of tiles are in rising order, and no site is void.
#[derive(Debug, Clone, PartialEq)]
pub enum ConstraintKind {
    /// Only these tiles stand at these sites: a pin, a ban, a border, or one mark of a painted file.
    Allow {
        /// Where.
        sites: Vec<usize>,
        /// What is allowed.
        tiles: Vec<TileId>,
    },
    /// All walkable sites form one region, and there is at least one.
    Connect,
    /// No walk goes round an obstacle.
    NoLoops,
    /// Every walkable site has two exits or more.
    NoDeadEnds,
    /// A walk joins all these ends.
    Path(Vec<End>),
    /// From `min` to `max` sites hold one of the tiles.
    Count {
        /// What is counted.
        tiles: Vec<TileId>,
        /// The fewest.
        min: usize,
        /// The most.
        max: usize,
    },
    /// No more than `longest` of the tiles stand in a line.
    Run {
        /// What a run is made of.
        tiles: Vec<TileId>,
        /// The most in a line.
        longest: usize,
        /// Whether lines along x, y and z are limited.
        axes: [bool; 3],
    },
    /// A tile of one set is at least `distance` steps from any other of the second.
    Spacing {
        /// The two sets, which may be the same.
        tiles: [Vec<TileId>; 2],
        /// The fewest steps.
        distance: usize,
    },
    /// The map is the same when flipped along an axis.
    Mirror {
        /// 0 for x, 1 for y, 2 for z.
        axis: usize,
        /// Each tile's mirror image.
        images: Vec<TileId>,
    },
    /// The tiles are more or less likely at these sites.
    Weight {
        /// Where.
        sites: Vec<usize>,
        /// Whose weight.
        tiles: Vec<TileId>,
        /// What it is multiplied by: more than 0.
        factor: f64,
    },
}

/// An end of a path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    /// This site.
    Site(usize),
    /// Every site that holds one of these tiles, of which there is at least one.
    Tiles(Vec<TileId>),
}

impl ConstraintSet {
    /// Resolves the constraints. A filler or a mask may add a tile to the model, and a mask or a
    /// painted file may set the grid's size.
    pub(crate) fn new(source: &Source, model: &mut Model, grid: &mut Grid) -> Result<Self> {
        let asked = &source.recipe.constraints;
        let level = aims::Aims::read_level(source, model, grid)?;
        let filler = asked.filler.as_deref().map(|name| filler(&mut model.tileset, name));
        let filler = filler.transpose().map_err(|error| error.at_key(&["filler"]))?;
        for axis in 0..2 {
            if asked.mirror.is_some_and(|axes| axes.0[axis]) {
                mirror::pair_by_art(&mut model.tileset, axis);
            }
        }
        let drawings = drawing::Drawings::read(source, &mut model.tileset, grid)?;
        let outside = drawings.outside(grid)?;
        let mut list = resolve::all(asked, &mut model.tileset, grid, &outside, drawings.painted(grid)?)?;
        // A world has no edge, and each room of a map in stages has its own.
        if source.recipe.structure.origin.is_none() && model.has_rules() {
            list.extend(large::edge_limits(&model.tileset, grid, &outside));
        }
        for constraint in &list {
            let key = match constraint.kind {
                ConstraintKind::Connect => "connect",
                ConstraintKind::NoLoops => "no-loops",
                ConstraintKind::NoDeadEnds => "no-dead-ends",
                ConstraintKind::Path(_) => "path",
                _ => continue,
            };
            require_known_sides(&model.tileset).map_err(|error| error.at_key(&[key]))?;
        }
        // Added last, so that no constraint can name it.
        let void = if outside.is_empty() { None } else { Some((outside, void_tile(&mut model.tileset)?)) };
        let mut resolved = Self { list, void, filler, drawn: drawings.into_drawn(), aims: aims::Aims::default() };
        resolved.aims = aims::Aims::new(source, level, model, grid, &resolved)?;
        Ok(resolved)
    }

    /// The tile that marks the sites outside the mask.
    pub fn void_tile(&self) -> Option<TileId> {
        self.void.as_ref().map(|(_, tile)| *tile)
    }

    /// Whether the site lies outside the mask.
    pub fn is_void(&self, site: usize) -> bool {
        self.void.as_ref().is_some_and(|(sites, _)| sites.binary_search(&site).is_ok())
    }

    /// How many sites lie inside the mask.
    pub(crate) fn cells(&self, grid: &Grid) -> usize {
        grid.sites() - self.void.as_ref().map_or(0, |(sites, _)| sites.len())
    }

    /// The sites and allowed tiles of each pin, ban, border and painted mark.
    pub fn limits(&self) -> impl Iterator<Item = (&[usize], &[TileId])> {
        self.list.iter().filter_map(|constraint| match &constraint.kind {
            ConstraintKind::Allow { sites, tiles } => Some((&sites[..], &tiles[..])),
            _ => None,
        })
    }

    /// The ends of each path.
    pub fn paths(&self) -> impl Iterator<Item = &[End]> {
        self.list.iter().filter_map(|constraint| match &constraint.kind {
            ConstraintKind::Path(ends) => Some(&ends[..]),
            _ => None,
        })
    }
}

/// The tiles meant by a name, or by several with `|` between them.
fn select(tileset: &Tileset, names: &str) -> Result<Vec<TileId>> {
    let parted = |separator| tileset.select_all(&names.split(separator).map(str::trim).collect::<Vec<_>>());
    tileset.select(names).or_else(|_| parted('|')).map_err(|error| match parted(',') {
        Ok(_) => error.help(format!("write '{}' for any of them", names.replace(',', "|"))),
        Err(_) => error,
    })
}

/// The tile of that name, which is added if there is none.
fn filler(tileset: &mut Tileset, name: &str) -> Result<TileId> {
    match tileset.select(name).as_deref() {
        Ok(&[tile, ..]) if tileset[tile].part.is_some() => {
            let error =
                Error::input(format!("`{name}` covers several cells or is a part, and the filler fills one cell"));
            Err(error.help("name a tile with no `size`, or a new tile"))
        }
        Ok(&[tile]) => Ok(tile),
        Ok(several) => Err(Error::input(format!("`{name}` is {} tiles, and the filler is one", several.len()))
            .help(format!("name one, such as `{}`, or a new tile", tileset[several[0]].name))),
        Err(_) if name.is_empty() => Err(Error::input("the filler has no name").help("name a tile, known or new")),
        Err(_) if name.starts_with("--") => {
            Err(Error::input(format!("`{name}` is a flag, and no tile")).help("name a tile, known or new, before it"))
        }
        Err(_) => {
            let tile = tileset.intern(name)?;
            let colour = name.parse().ok().filter(|_| name.starts_with('#'));
            tileset[tile].colour = colour.unwrap_or(Colour([255, 0, 255, 255]));
            tileset.complete_glyphs();
            Ok(tile)
        }
    }
}

/// Adds a tile that is drawn as nothing.
fn void_tile(tileset: &mut Tileset) -> Result<TileId> {
    let mut name = "void".to_owned();
    while tileset.select(&name).is_ok() {
        name.push('_');
    }
    let glyph = [" ", "·"].into_iter().find(|glyph| tileset.tiles.iter().all(|tile| tile.glyph != *glyph));
    let tile = tileset.intern(&name)?;
    (tileset[tile].glyph, tileset[tile].colour) = (glyph.unwrap_or_default().to_owned(), Colour([0; 4]));
    Ok(tile)
}
