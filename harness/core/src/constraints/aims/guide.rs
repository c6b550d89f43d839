//! `--guide`: a sketch or a height map, stretched to the map, as regions that each call for some tiles.

use std::path::Path;

use image::imageops::{self, FilterType};
use indexmap::IndexSet;
use wavemill_engine::{Grid, Map, TileId};

use super::heights;
use crate::base::{Error, Result, files};
use crate::constraints::{ConstraintSet, drawing, select};
use crate::import::grid::{self, Header, NameGrid, Options, Role};
use crate::import::png;
use crate::model::Model;
use crate::recipe::Source;
use crate::tiles::{Colour, Native, Tileset};

/// A larger picture is first shrunk to this side, which bounds its colours.
const MAX_PICTURE_SIDE: u32 = 255;
/// A colour is grey if its channels are no further apart than this.
const GREY_TOLERANCE: u8 = 6;

/// Which tiles should lie where.
#[derive(Debug, Clone)]
pub struct Guide {
    /// The tiles that each kind of region calls for, in rising order.
    pub regions: Vec<Vec<TileId>>,
    /// Each site's kind of region, unless it is free.
    pub region_of: Vec<Option<u16>>,
}

impl Guide {
    pub(super) fn read(
        source: &Source,
        model: &Model,
        grid: &Grid,
        constraints: &ConstraintSet,
    ) -> Result<Option<Self>> {
        let Some(path) = &source.recipe.refining.guide else { return Ok(None) };
        let drawn = read_file(source, path, grid)?;
        let mut legend = Vec::new();
        for entry in &source.recipe.constraints.legend {
            legend
                .push((&*entry.mark, select(&model.tileset, &entry.tiles).map_err(|error| error.at_key(&["legend"]))?));
        }
        let asked = &source.recipe.refining.heights;
        // Beside a painted file, the legend may be meant for that alone.
        let has_own_legend = !legend.is_empty() && source.recipe.constraints.paint.is_none();
        let is_sketch = asked.is_empty() && (has_own_legend || names_tiles(&drawn, &model.tileset, &legend));
        let mut guide = match levels(&drawn).filter(|_| !is_sketch) {
            Some(levels) => Self::of_heights(&drawn.map, &levels, heights::order(asked, model)?, grid),
            None if asked.is_empty() => Self::of_sketch(&drawn, path, model, &legend, grid, constraints.void_tile())?,
            None => {
                let error = Error::input("the guide is no height map: it holds more than greys or numbers");
                return Err(error.at_key(&["heights"]).help("leave `heights` out, and name its marks with --legend"));
            }
        };
        for (site, region) in guide.region_of.iter_mut().enumerate() {
            region.take_if(|_| constraints.is_void(site));
        }
        if guide.region_of.iter().all(Option::is_none) {
            return Err(Error::input("the guide is blank").in_file(path).help("draw where some tiles should lie"));
        }
        Ok(Some(guide))
    }

    /// Cuts the range of heights into a band for each of `regions`.
    fn of_heights(drawn: &Map, levels: &[Option<f64>], regions: Vec<Vec<TileId>>, grid: &Grid) -> Self {
        let lowest = levels.iter().flatten().copied().fold(f64::INFINITY, f64::min);
        let range = levels.iter().flatten().fold(f64::MIN_POSITIVE, |range, level| range.max(level - lowest));
        let region = |site| {
            let (mut sum, mut weights) = (0.0, 0.0);
            for (mark, weight) in nearest_marks(drawn, grid, site) {
                if let Some(level) = levels[usize::from(mark)] {
                    sum += weight * (level - lowest) / range;
                    weights += weight;
                }
            }
            (weights > 0.5).then(|| ((sum / weights * regions.len() as f64) as usize).min(regions.len() - 1) as u16)
        };
        Self { region_of: (0..grid.sites()).map(region).collect(), regions }
    }

    fn of_sketch(
        drawn: &NameGrid,
        path: &Path,
        model: &Model,
        legend: &drawing::Legend<'_>,
        grid: &Grid,
        void_tile: Option<TileId>,
    ) -> Result<Self> {
        let tileset = &model.tileset;
        // A rough colour stands for the nearest that a region can be filled with, or that the legend names.
        let mut palette: Vec<(Colour, Vec<TileId>)> =
            legend.iter().filter_map(|(mark, tiles)| Some((mark.parse().ok()?, tiles.clone()))).collect();
        if palette.is_empty() {
            palette.extend(heights::grounds(model).into_iter().map(|tile| (tileset[tile].colour, vec![tile])));
        }
        let mut regions = IndexSet::new();
        let mut region_of_mark = Vec::new();
        for (index, mark) in drawn.names.iter().enumerate() {
            let tiles = match mark.parse::<Colour>() {
                Ok(colour) if matches!(drawn.format, Native::Pixels) => {
                    let nearest = palette.iter().min_by_key(|(known, _)| colour_distance(*known, colour));
                    nearest.filter(|_| colour.0[3] >= 128).map(|(_, tiles)| tiles.clone())
                }
                _ => drawing::meaning(mark, &drawn.format, tileset, legend).map_err(|error| {
                    drawing::unknown_mark(error, mark, &drawn.format, tileset).in_place(drawn.first_place(index, path))
                })?,
            };
            // Under a mask, a space looks like the tile outside it.
            let tiles = tiles.filter(|tiles| void_tile.is_none_or(|void| *tiles != [void]));
            region_of_mark.push(tiles.map(|tiles| regions.insert_full(tiles).0 as u16));
        }
        // The marks round a site vote, which rounds the corners of a small sketch.
        let region = |site| {
            let votes: Vec<_> = nearest_marks(&drawn.map, grid, site)
                .map(|(mark, weight)| (region_of_mark[usize::from(mark)], weight))
                .collect();
            let total = |region| votes.iter().filter(|vote| vote.0 == region).map(|vote| vote.1).sum::<f64>();
            votes.iter().map(|vote| vote.0).max_by(|&a, &b| total(a).total_cmp(&total(b)))?
        };
        Ok(Self { region_of: (0..grid.sites()).map(region).collect(), regions: regions.into_iter().collect() })
    }

    /// The sites of each kind of region.
    pub fn sites(&self) -> Vec<Vec<usize>> {
        let mut sites = vec![Vec::new(); self.regions.len()];
        for (site, region) in self.region_of.iter().enumerate() {
            if let Some(region) = region {
                sites[usize::from(*region)].push(site);
            }
        }
        sites
    }
}

fn read_file(source: &Source, path: &Path, grid: &Grid) -> Result<NameGrid> {
    if files::extension(path) != "png" {
        let options = Options { role: Role::Level, has_layers: grid.axes() == 3, header: Header::of(&source.recipe) };
        return grid::read(&source.files, path, options);
    }
    let mut picture = png::image(&source.files, path)?;
    let [width, height] = [picture.width(), picture.height()].map(|side| side.min(MAX_PICTURE_SIDE));
    if picture.dimensions() != (width, height) {
        picture = imageops::resize(&picture, width, height, FilterType::Nearest);
    }
    grid::of_pixels(&picture)
}

/// Whether every mark is in the legend or is a tile's own name or colour, as in a sketch of numbered tiles.
fn names_tiles(drawn: &NameGrid, tileset: &Tileset, legend: &drawing::Legend<'_>) -> bool {
    drawn.names.iter().all(|mark| drawing::meaning(mark, &drawn.format, tileset, legend).is_ok())
}

/// The height of each mark that is not blank, if all are greys or numbers.
fn levels(drawn: &NameGrid) -> Option<Vec<Option<f64>>> {
    let level = |mark: &String| match mark.parse::<Colour>() {
        Ok(Colour([red, green, blue, alpha])) if matches!(drawn.format, Native::Pixels) => {
            let is_grey = red.max(green).max(blue) - red.min(green).min(blue) <= GREY_TOLERANCE;
            if alpha < 128 { Some(None) } else { is_grey.then_some(Some(f64::from(green))) }
        }
        _ if mark.trim().is_empty() || mark == "?" => Some(None),
        _ => grid::number(mark).map(|level| level.is_finite().then_some(level)),
    };
    drawn.names.iter().map(level).collect()
}

/// The marks of the stretched drawing round a site's centre, with weights that add up to 1.
fn nearest_marks(drawn: &Map, grid: &Grid, site: usize) -> impl Iterator<Item = (TileId, f64)> {
    let at = grid.position(site);
    let centre = [0, 1, 2].map(|axis| {
        let scaled = (at[axis] as f64 + 0.5) * drawn.size[axis] as f64 / grid.size()[axis] as f64;
        (scaled - 0.5).clamp(0.0, (drawn.size[axis] - 1) as f64)
    });
    let corners = Map { size: drawn.size.map(|side| side.min(2)), tiles: Vec::new() }.positions();
    corners.map(move |corner| {
        let place = [0, 1, 2].map(|axis| (centre[axis] as usize + corner[axis]).min(drawn.size[axis] - 1));
        let nearness = |axis: usize| if corner[axis] == 1 { centre[axis].fract() } else { 1.0 - centre[axis].fract() };
        (drawn.at(place), (0..3).map(nearness).product())
    })
}

/// Hue counts for more than brightness, since a sketch is drawn in purer colours than tiles have.
fn colour_distance(one: Colour, other: Colour) -> i32 {
    let [red, green, blue] = [0, 1, 2].map(|part| i32::from(one.0[part]) - i32::from(other.0[part]));
    let hue = (red - green).pow(2) + (green - blue).pow(2) + (blue - red).pow(2);
    hue + (red + green + blue).pow(2) / 4
}
