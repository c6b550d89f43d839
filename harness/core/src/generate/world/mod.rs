//! Endless worlds: any window of an unbounded map that a seed determines.

mod background;
mod edge;
mod lattice;
mod passes;
mod section;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::{CellConstraint, Direction, Grid, Outcome, Problem};

use self::passes::Passes;
use super::{Generator, Strategy};
use crate::base::{Cancel, Error, Result};
use crate::model::Model;
use crate::recipe::Use;
use crate::recipe::{Border, Origin, Source, Written};
use crate::tiles::Level;

/// The most layers in a 3D world.
const MAX_HEIGHT: usize = 256;

/// A source's endless worlds, one for each seed. Built once; clones are cheap, and any number of
/// threads may ask for windows in any order.
///
/// ```
/// use wavemill_core::{Recipe, Source, World};
///
/// let world = World::new(Source::open("terrain", Recipe::default())?)?;
/// let wide = world.window(7, [-20, 1 << 40], [40, 20])?;
/// let part = world.window(7, [0, 1 << 40], [5, 5])?;
/// assert_eq!(part.map.at([3, 4, 0]), wide.map.at([23, 4, 0]));
/// # Ok::<(), wavemill_core::Error>(())
/// ```
#[derive(Clone)]
pub struct World {
    generator: Generator,
    passes: Arc<Passes>,
}

impl World {
    /// Compiles the source's rules and finds their background. A 3D world has the height of the source's maps.
    pub fn new(mut source: Source) -> Result<Self> {
        source.recipe.structure.origin.get_or_insert_default();
        let generator = Generator::new(source)?;
        let Strategy::World(window) = generator.strategy() else { unreachable!("the recipe has an origin") };
        let passes = window.passes.clone();
        Ok(Self { generator, passes })
    }

    /// The generator behind it, which has the tiles and the rules.
    pub fn generator(&self) -> &Generator {
        &self.generator
    }

    /// The side of a chunk. Windows whose origin and size are multiples of it waste the least work.
    pub fn chunk_size(&self) -> usize {
        self.passes.chunk()
    }

    /// The window of a seed's world that has its top left corner at `origin`, solved on the current
    /// rayon pool. A 1D world is the row y = 0.
    pub fn window(&self, seed: u64, origin: [i64; 2], size: [usize; 2]) -> Result<Level> {
        self.window_until(seed, origin, size, &Cancel::default())
    }

    /// The same, unless `cancel` is set first.
    pub fn window_until(&self, seed: u64, origin: [i64; 2], size: [usize; 2], cancel: &Cancel) -> Result<Level> {
        let grid = self.generator.grid();
        Grid::new(&[size[0], size[1], grid.size()[2]])?;
        refuse_other_rows(grid.axes(), origin, size)?;
        let mut level = Level { seed, ..Level::default() };
        let window = Window { passes: self.passes.clone(), origin, size };
        window.make(seed, &mut level, cancel).map(|_| level).ok_or_else(Error::interrupted)
    }
}

/// The strategy of a recipe with an origin.
#[derive(Clone)]
pub struct Window {
    passes: Arc<Passes>,
    origin: [i64; 2],
    size: [usize; 2],
}

impl Window {
    /// The window at `origin` that the problem's grid covers.
    pub fn new(model: &Model, problem: &Problem, Origin(origin): Origin) -> Result<Self> {
        let [width, length, height] = problem.grid.size();
        refuse_other_rows(problem.grid.axes(), origin, [width, length])?;
        if height > MAX_HEIGHT {
            let error = Error::input(format!("an endless world can be at most {MAX_HEIGHT} tiles high"));
            return Err(error.at_key(&["size"]).help("lower the last side of --size"));
        }
        refuse_whole_map(problem)?;
        Ok(Self { passes: Arc::new(Passes::new(model, problem)?), origin, size: [width, length] })
    }

    /// Puts the window's map in `level`. `None` if it was cancelled.
    pub fn make(&self, seed: u64, level: &mut Level, cancel: &Cancel) -> Option<Outcome> {
        let area = [0, 1].map(|axis| self.origin[axis].into()..i128::from(self.origin[axis]) + self.size[axis] as i128);
        let (map, tally) = self.passes.solve(seed, area, cancel)?;
        (level.map, level.blocks) = (map, tally.blocks);
        Some(tally.effort)
    }
}

/// The source without the sides that a 3D recipe gives its maps, unless it has other options that
/// speak of a whole map, which a world never is.
pub fn admit(source: &Source, model: &Model) -> Result<Source> {
    let refuse = |key: &str, reason: &str| {
        let error = Error::input(format!("`{key}` cannot apply to an endless world: {reason}"));
        Err(error.at_key(&[key]).help(format!("leave out `{key}`, or leave out --origin")))
    };
    let mut source = source.clone();
    let (recipe, is_solid) = (&mut source.recipe, model.rules.axes() == 3);
    recipe.check_use(Use::World)?;
    if model.learned.as_ref().is_some_and(|learned| learned.ground.is_some()) {
        return refuse("ground", "it has no bottom row");
    }
    if is_solid {
        let has_sides = |border: &Written<Border>| faces(border).iter().any(|way| way.axis() < 2);
        if source.options.constraints.border.iter().any(has_sides) {
            return refuse("border", "it has a ground and a sky, but no sides");
        }
        let levels = recipe.constraints.border.iter().flat_map(|border| {
            let kept = faces(border).iter().filter(|way| way.axis() == 2);
            kept.map(|way| (!border.sides.is_empty(), format!("{}={}", way.name(), border.tiles)))
        });
        // A named side wins over a plain border, as a later one does over an earlier.
        let mut levels: Vec<_> = levels.collect();
        levels.sort_by_key(|(is_named, _)| *is_named);
        let borders = levels.iter().map(|(_, text)| text.parse().map_err(Error::input));
        recipe.constraints.border = borders.collect::<Result<_>>()?;
    }
    let asked = &recipe.constraints;
    if !is_solid && !asked.border.is_empty() {
        return Err(Use::World.refuse("border"));
    }
    if asked.ban.iter().any(|ban| ban.area.is_some()) {
        return Err(Use::World.refuse("ban"));
    }
    if asked.weight.iter().any(|weight| weight.area.is_some()) {
        return Err(Use::World.refuse("weight"));
    }
    Ok(source)
}

fn faces(border: &Border) -> &[Direction] {
    if border.sides.is_empty() { &Direction::ALL } else { &border.sides }
}

/// Refuses a problem that is not the same at every x and y, or whose tiles do not tell its values.
fn refuse_whole_map(problem: &Problem) -> Result<()> {
    let (rules, layer) = (&problem.rules, problem.grid.size()[0] * problem.grid.size()[1]);
    let covers_layers = |sites: &Vec<usize>| {
        sites.chunks(layer).all(|run| run[0] % layer == 0 && run.iter().copied().eq(run[0]..run[0] + layer))
    };
    let limited =
        problem.limits.iter().map(|(CellConstraint::Tiles { sites, .. } | CellConstraint::Values { sites, .. })| sites);
    let is_even = limited.chain(problem.zones.iter().map(|zone| &zone.sites)).all(covers_layers);
    let meanings: FxHashSet<_> = (0..rules.values()).map(|value| rules.tiles_of(value)).collect();
    if is_even && problem.constraints.is_empty() && problem.void.is_none() && meanings.len() == rules.values() {
        return Ok(());
    }
    Err(Error::input("these rules cannot make an endless world: they depend on a tile's place in the whole map")
        .at_key(&["origin"])
        .help("leave out --origin"))
}

fn refuse_other_rows(axes: usize, origin: [i64; 2], size: [usize; 2]) -> Result<()> {
    if axes == 1 && (origin[1], size[1]) != (0, 1) {
        let error = Error::input("the source is 1D, so its world is the one row y = 0");
        return Err(error.at_key(&["origin"]).help(format!("write the origin as {}", origin[0])));
    }
    Ok(())
}
