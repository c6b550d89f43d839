//! `--from`: a level of which each job keeps a part, and solves the rest again.

mod edits;
mod forbidden;
mod mending;
mod trial;

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::constraints::Constraint;
use wavemill_engine::{Grid, Lattice, Map, Random, Rules, TileId};

use self::edits::{Exclusion, Exclusions};
use self::forbidden::Forbidden;
use self::mending::Faults;
use self::trial::Trial;
use super::level_json;
use crate::base::{Error, Result, files};
use crate::constraints::picture::{self, Purpose};
use crate::constraints::{ConstraintSet, drawing, resolve};
use crate::import::grid::{self, Header, NameGrid, Options, Role};
use crate::import::png;
use crate::model::Model;
use crate::model::rule_check::RuleCheck;
use crate::recipe::{Refining, Size, Source};
use crate::tiles::{Colour, Native, Tileset};

/// The seed's random stream that chooses what `--change` solves again.
const CHANGE_STREAM: u64 = 3 << 32;
/// The sides of the boxes that it is made of, where the map and the share leave room.
const BOX_SIDES: std::ops::Range<usize> = 6..14;

/// A level as its file has it. A cell that is left blank has no tile.
pub struct Drawn {
    size: [usize; 3],
    tiles: Vec<Option<TileId>>,
}

impl Drawn {
    /// From a map of marks and each mark's tile. The first `known` tiles are the source's own.
    fn of(marks: &Map, tiles: &[Option<TileId>], known: usize) -> Result<Self> {
        if tiles.iter().flatten().all(|&tile| usize::from(tile) >= known) {
            let error = Error::input("this level has none of the source's tiles");
            return Err(error.help("name a level made from this source"));
        }
        Ok(Self { size: marks.size, tiles: marks.tiles.iter().map(|&mark| tiles[usize::from(mark)]).collect() })
    }

    /// Whether the first row holds blanks and new tiles, and nothing else.
    fn begins_with_title(&self, known: usize) -> bool {
        let row = &self.tiles[..self.size[0]];
        row[0].is_some() && row.contains(&None) && row.iter().flatten().all(|&tile| usize::from(tile) >= known)
    }
}

/// A level to start from.
#[derive(Debug, Clone)]
pub struct BaseLevel {
    grid: Grid,
    /// Each site's tile, unless every job solves it again.
    tiles: Vec<Option<TileId>>,
    /// Whether each site breaks the rules, as after an edit by hand.
    is_broken: Vec<bool>,
    /// The faults that make them so, if those are pairs. Among patterns, freeing more of them often leaves no map.
    faulty_pairs: Option<Faults>,
    /// What may not stand round those, which the rules cannot see to.
    exclusions: Vec<Exclusion>,
    /// The share of the map that each job chooses to solve again, besides.
    change: f64,
    /// The whole level, with [`TileId::MAX`] where it has no tile.
    pub map: Map,
}

/// The sites that one job keeps, in rising order, with their tiles.
#[derive(Debug, Clone, Default)]
pub struct Kept {
    /// Those that keep the rules.
    pub pins: Vec<(usize, TileId)>,
    /// Those that do not, which only constraints see.
    pub broken: Vec<(usize, TileId)>,
}

/// Reads the level, adds the tiles of it that the source lacks, and gives the grid its size unless one is asked for.
pub(super) fn read(source: &Source, tileset: &mut Tileset, grid: &mut Grid) -> Result<Option<Drawn>> {
    let Some(path) = &source.recipe.refining.from else { return Ok(None) };
    let drawn = read_file(source, path, tileset, grid).map_err(|error| error.in_file(path))?;
    if !drawing::is_size_given(source)? {
        *grid = Grid::new(&drawn.size[..grid.axes()])?.wrapping(grid.wrap()).on(grid.lattice());
    }
    Ok(Some(drawn))
}

fn read_file(source: &Source, path: &Path, tileset: &mut Tileset, grid: &Grid) -> Result<Drawn> {
    let known = tileset.tiles.len();
    if let Some((names, map)) = level_json::read(&source.files, path)? {
        let mut tiles = vec![None; names.len()];
        for index in map.tiles.iter().map(|&index| usize::from(index)) {
            if tiles[index].is_none() {
                tiles[index] = Some(match tileset.id(&names[index]) {
                    Some(tile) => tile,
                    None => add_tile(tileset, &names[index], &Native::Csv)?,
                });
            }
        }
        return Drawn::of(&map, &tiles, known);
    }
    #[cfg(feature = "tiled")]
    if crate::import::tiled::is_map(path) {
        let painted = crate::import::tiled::level(source, path, tileset)?;
        tileset.painted_map = Some(painted.template.into());
        let empty = tileset.id("empty").filter(|_| matches!(tileset.native, Native::Tiled(_)));
        let tiles = painted.sites.into_iter().map(|tiles| tiles.map(|tiles| tiles[0]).or(empty)).collect();
        return Ok(Drawn { size: painted.size, tiles });
    }
    if files::extension(path) == "png" && grid.lattice() != Lattice::Square {
        let error = Error::input("a picture of hexagons cannot be read back as a level");
        return Err(error.help("write the level as .json, and start from that"));
    }
    if files::extension(path) == "png"
        && let Some((size, cells)) =
            picture::cells(&png::image(&source.files, path)?, tileset, grid, Purpose::Level, path)?
    {
        return Ok(Drawn { size, tiles: cells.into_iter().map(|tiles| tiles?.first().copied()).collect() });
    }
    let options = Options { role: Role::Level, has_layers: grid.axes() == 3, header: Header::of(&source.recipe) };
    let mut drawn = grid::read(&source.files, path, options)?;
    if options.header == Header::Possible && !drawn.had_header && begins_with_labels(&drawn, tileset) {
        drawn = grid::read(&source.files, path, Options { header: Header::Present, ..options })?;
    }
    let mut tiles = Vec::new();
    for mark in &drawn.names {
        tiles.push(match (tileset.id(mark), drawing::meaning(mark, &drawn.format, tileset, &[])) {
            // A level may have `?` as a tile.
            (Some(tile), _) if matches!(drawn.format, Native::Csv) || tileset[tile].glyph == *mark => Some(tile),
            (_, Ok(meant)) => meant.map(|tiles| tiles[0]),
            (_, Err(_)) => Some(add_tile(tileset, mark, &drawn.format)?),
        });
    }
    let level = Drawn::of(&drawn.map, &tiles, known)?;
    if matches!(drawn.format, Native::Csv) && level.begins_with_title(known) {
        let error = Error::input("the first row looks like a title: it has blanks, and none of the source's tiles");
        return Err(error.help("remove it, or fill its blanks if it is a row of the level"));
    }
    Ok(level)
}

/// Whether a CSV file's first row gives each column a name of its own, and none is a tile.
fn begins_with_labels(drawn: &NameGrid, tileset: &Tileset) -> bool {
    let row = &drawn.map.tiles[..drawn.map.size[0]];
    let is_unknown =
        |&mark: &TileId| drawing::meaning(&drawn.names[usize::from(mark)], &drawn.format, tileset, &[]).is_err();
    matches!(drawn.format, Native::Csv)
        && row.iter().collect::<FxHashSet<_>>().len() == row.len()
        && row.iter().all(is_unknown)
}

/// A tile that the designer added by hand. No rule knows it, so it stays only where it is kept.
fn add_tile(tileset: &mut Tileset, name: &str, format: &Native) -> Result<TileId> {
    let tile = tileset.intern(name)?;
    if let (Native::Pixels, Ok(colour)) = (format, name.parse::<Colour>()) {
        tileset[tile].colour = colour;
    }
    tileset.complete_glyphs();
    Ok(tile)
}

impl BaseLevel {
    pub(super) fn new(
        drawn: &Drawn,
        asked: &Refining,
        model: &Model,
        grid: Grid,
        constraints: &ConstraintSet,
    ) -> Result<Self> {
        if (0..3).any(|axis| drawn.size[axis] > grid.size()[axis]) {
            let size = Size(drawn.size[..grid.axes().max(2)].to_vec());
            let error = Error::input(format!("the level is {size}, and does not fit in {}", Size::of(&grid)));
            return Err(error.at_key(&["from"]).help("leave --size out, or make it larger"));
        }
        let mut tiles = vec![None; grid.sites()];
        for (at, &tile) in (Map { size: drawn.size, tiles: Vec::new() }).positions().zip(&drawn.tiles) {
            tiles[grid.site(at)] = tile.filter(|_| !constraints.is_void(grid.site(at)));
        }
        let map = Map { size: grid.size(), tiles: tiles.iter().map(|tile| tile.unwrap_or(TileId::MAX)).collect() };
        let rule_check = RuleCheck::new(model.rules.clone());
        let mut is_broken = edits::broken_sites(&model.rules, &rule_check, &grid, &tiles);
        for area in &asked.redo {
            for site in resolve::area_sites(&grid, Some(area)).map_err(|error| error.at_key(&["redo"]))? {
                tiles[site] = None;
            }
        }
        // A pin, a ban or a border is a newer word on a cell than the level is.
        for (sites, allowed) in constraints.limits() {
            for &site in sites {
                tiles[site].take_if(|tile| allowed.binary_search(tile).is_err());
            }
        }
        let forbidden = Forbidden::new(model, grid)?;
        let trial = Trial { model, grid, constraints };
        if forbidden.as_ref().is_some_and(|forbidden| forbidden.free(&mut tiles, &rule_check, &trial)) {
            // What is left of a forbidden window was not edited, and the rules hold for it.
            is_broken = edits::broken_sites(&model.rules, &rule_check, &grid, &tiles);
        }
        let faults = Faults::new(&trial, &rule_check, &tiles);
        faults.restore_rules(&trial, &tiles, &mut is_broken);
        let faulty_pairs = rule_check.has_pairs().then_some(faults);
        let mut exclusions = Vec::new();
        for site in (0..tiles.len()).filter(|&site| is_broken[site]) {
            exclusions.extend(edits::cutting(model, &rule_check, &grid, &tiles, site));
            if let (Some(forbidden), Some(tile)) = (&forbidden, tiles[site]) {
                exclusions.extend(forbidden.round(site, tile));
            }
        }
        Ok(Self {
            grid,
            tiles,
            is_broken,
            faulty_pairs,
            exclusions,
            change: asked.change.map_or(0.0, |share| share.0),
            map,
        })
    }

    /// Whether something may not stand beside a cell that was edited by hand.
    pub(crate) fn has_exclusions(&self) -> bool {
        !self.exclusions.is_empty()
    }

    /// What keeps forbidden pairs and figures, and cut large tiles, from the cells that were edited by hand.
    pub(crate) fn constraint(&self, rules: &Rules) -> Option<Arc<dyn Constraint>> {
        if self.has_exclusions() { Some(Arc::new(Exclusions::new(rules, &self.exclusions))) } else { None }
    }

    /// What the job with this seed keeps.
    pub fn kept(&self, seed: u64) -> Kept {
        let mut tiles = self.tiles.clone();
        let mut left = (self.change * tiles.iter().flatten().count() as f64).round() as usize;
        let mut random = Random::new(seed, CHANGE_STREAM);
        while left > 0 {
            let side = (BOX_SIDES.start + random.below(BOX_SIDES.len())).min(left.isqrt() + 2);
            for site in self.grid.around(random.below(self.grid.sites()), side / 2) {
                if left > 0 && tiles[site].take().is_some() {
                    left -= 1;
                }
            }
        }
        if let Some(pairs) = &self.faulty_pairs {
            pairs.free_remains(&mut tiles, &self.is_broken);
        }
        let kept = tiles.into_iter().enumerate().filter_map(|(site, tile)| Some((site, tile?)));
        let (broken, pins) = kept.partition(|&(site, _)| self.is_broken[site]);
        Kept { pins, broken }
    }
}
