//! A negative sample: figures that no map may hold, with free cells between them.

use std::path::Path;

use indexmap::IndexSet;
use wavemill_engine::{Grid, Map, TileId};

use crate::base::{Error, Result};
use crate::constraints::ConstraintSet;
use crate::model::{Figure, Model};
use crate::recipe::{Size, Source};

/// The most different figures, counting each of their turns and mirror images.
const MAX_FIGURES: usize = 4096;
/// The most cells in a negative sample.
const MAX_CELLS: usize = 1 << 20;

impl ConstraintSet {
    /// The figures of the source's negative samples. They change the model's rules, so are read before the rest.
    pub(crate) fn negative_figures(source: &Source, model: &Model, grid: &Grid) -> Result<Vec<Figure>> {
        let paths = &source.recipe.constraints.negative;
        if grid.lattice().is_hex() && !paths.is_empty() {
            let error = Error::input("a negative sample cannot apply to hexagons").at_key(&["negative"]);
            return Err(error.help("name its pairs with --forbid"));
        }
        let mut figures = IndexSet::new();
        for path in paths {
            read(source, path, model, grid, &mut figures).map_err(|error| error.in_file(path))?;
        }
        Ok(figures.into_iter().collect())
    }
}

/// Adds the file's figures to `figures`, turned and mirrored as the model's sample is.
fn read(source: &Source, path: &Path, model: &Model, grid: &Grid, figures: &mut IndexSet<Figure>) -> Result<()> {
    let (marks, meanings) = super::marks(source, path, &model.tileset, grid)?;
    if marks.tiles.len() > MAX_CELLS {
        let error = Error::input(format!("a negative sample is past the limit of {MAX_CELLS} cells"));
        return Err(error.help("crop it to the figures"));
    } else if marks.tiles.iter().all(|&mark| meanings[usize::from(mark)].is_none()) {
        return Err(Error::input("the negative sample is blank").help("draw what no map may hold, or leave it out"));
    }
    let symmetry = model.learned.as_ref().map_or(1, |learned| learned.windows.symmetry);
    for image in marks.symmetries(symmetry) {
        let mut is_left: Vec<bool> = image.tiles.iter().map(|&mark| meanings[usize::from(mark)].is_some()).collect();
        for (site, [x, y, z]) in image.positions().enumerate() {
            if !is_left[site] {
                continue;
            }
            let cells = take_touching(&image, &mut is_left, [x, y, z]);
            let (corner, size) = bounds(&cells);
            let layer = if image.size[2] > 1 { format!(",{z}") } else { String::new() };
            let place = || format!("{}, cell {x},{y}{layer}", path.display());
            check_fit(cells.len(), size, model).map_err(|error| error.in_place(place()))?;
            let cell = |at: [usize; 3]| -> ([usize; 3], Vec<TileId>) {
                let tiles = meanings[usize::from(image.at(at))].clone().unwrap_or_default();
                ([0, 1, 2].map(|axis| at[axis] - corner[axis]), tiles)
            };
            figures.insert(Figure { size, cells: cells.into_iter().map(cell).collect() });
            if figures.len() > MAX_FIGURES {
                let error = Error::input(format!("there are more than the limit of {MAX_FIGURES} different figures"));
                return Err(error.help("draw fewer, or forbid whole groups of tiles with --forbid"));
            }
        }
    }
    Ok(())
}

/// The drawn cells that touch `start`, by a side or a corner, in reading order. They are no longer left after.
fn take_touching(image: &Map, is_left: &mut [bool], start: [usize; 3]) -> Vec<[usize; 3]> {
    let site = |[x, y, z]: [usize; 3]| (z * image.size[1] + y) * image.size[0] + x;
    let mut cells = vec![start];
    is_left[site(start)] = false;
    let mut done = 0;
    while let Some(&at) = cells.get(done) {
        done += 1;
        let near = |axis: usize| at[axis].saturating_sub(1)..image.size[axis].min(at[axis] + 2);
        for z in near(2) {
            for y in near(1) {
                for x in near(0) {
                    if std::mem::take(&mut is_left[site([x, y, z])]) {
                        cells.push([x, y, z]);
                    }
                }
            }
        }
    }
    cells.sort_unstable_by_key(|&at| site(at));
    cells
}

/// The corner and the size of the least box round some cells.
fn bounds(cells: &[[usize; 3]]) -> ([usize; 3], [usize; 3]) {
    let along = |axis: usize| cells.iter().map(move |at| at[axis]);
    let corner = [0, 1, 2].map(|axis| along(axis).min().unwrap_or(0));
    (corner, [0, 1, 2].map(|axis| along(axis).max().unwrap_or(0) + 1 - corner[axis]))
}

/// Refuses a figure that the rules cannot see whole. Forbidding its parts would forbid much that is good.
fn check_fit(cells: usize, size: [usize; 3], model: &Model) -> Result<()> {
    if cells == 1 {
        return Err(Error::input("this figure is one cell").help("draw its neighbour too, or use --ban"));
    }
    let (window, axes) = (model.rules.footprint(), model.rules.axes());
    let is_pair = size.iter().product::<usize>() == 2 && size[axes..].iter().all(|&side| side == 1);
    if is_pair || (0..3).all(|axis| size[axis] <= window[axis]) {
        return Ok(());
    }
    let drawn = Size(size[..if size[2] > 1 { 3 } else { 2 }].to_vec());
    let seen = if window == [1; 3] { "two neighbours".to_owned() } else { Size(window[..axes].to_vec()).to_string() };
    let mut help = "draw only what is wrong, with `?` or empty cells between the figures".to_owned();
    if model.learned.is_some() {
        help += &format!(", or use --pattern-size {}", size.into_iter().max().unwrap_or(2));
    }
    Err(Error::input(format!("this figure is {drawn}, and the rules see only {seen} at once")).help(help))
}
