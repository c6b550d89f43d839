//! From constraints as they are written to sites and tile numbers.

use std::fmt::Display;

use wavemill_engine::constraints::NoLoops;
use wavemill_engine::{Direction, Grid, Lattice, TileId};

use super::{ConstraintKind, End, ResolvedConstraint, large, select};
use crate::base::{Error, Result};
use crate::recipe::{self, Amount, Area, Border, Constraints, Periodic, Size, Written};
use crate::tiles::Tileset;

const MILLION: u128 = 1_000_000;

/// Every constraint of a recipe. `outside` lists the sites outside its mask in rising order, and `painted` has its painted cells.
pub fn all(
    asked: &Constraints,
    tileset: &mut Tileset,
    grid: &Grid,
    outside: &[usize],
    painted: Vec<ResolvedConstraint>,
) -> Result<Vec<ResolvedConstraint>> {
    let mut to = Resolver { tileset, grid, outside, list: Vec::new() };
    to.each("pin", &asked.pin, |to, pin| {
        let mut sites = to.sites(Some(&pin.area))?;
        if sites.is_empty() {
            return Err(Error::input("the pin lies outside the mask").help("move it, or change the mask"));
        }
        let mut tiles = select(to.tileset, &pin.tiles)?;
        if sites.len() == 1 {
            tiles = large::first_parts(to.tileset, tiles);
        }
        sites.retain(|&site| !pin.leaves_out(to.grid.position(site)));
        Ok(ConstraintKind::Allow { sites, tiles })
    })?;
    to.each("ban", &asked.ban, |to, ban| to.ban(ban.area.as_ref(), &ban.tiles))?;
    to.each("border", &asked.border, |to, border| to.border(border, &asked.border))?;
    to.list.extend(painted);
    to.each("weight", &asked.weight, |to, weight| match weight.factor.get() {
        0.0 => to.ban(weight.area.as_ref(), &weight.tiles),
        factor => {
            let (sites, tiles) = (to.sites(weight.area.as_ref())?, select(to.tileset, &weight.tiles)?);
            Ok(ConstraintKind::Weight { sites, tiles, factor })
        }
    })?;
    if let Some(axes) = asked.mirror {
        let axes = to.axes(axes).map_err(|error| error.at_key(&["mirror"]))?;
        for axis in (0..3).filter(|&axis| axes[axis]) {
            check_mirror(grid, axis)?;
            let images = to.tileset.iter().map(|(id, tile)| tile.mirrors.get(axis).copied().unwrap_or(id)).collect();
            to.push("mirror", ["x", "y", "z"][axis], ConstraintKind::Mirror { axis, images });
        }
    }
    to.each("max-run", &asked.max_run, |to, run| {
        Ok(ConstraintKind::Run {
            tiles: select(to.tileset, &run.tiles)?,
            longest: run.longest,
            axes: to.axes(run.axes)?,
        })
    })?;
    to.each("spacing", &asked.spacing, |to, spacing| to.spacing(spacing))?;
    to.each("count", &asked.count, |to, count| to.count(count))?;
    to.each("path", &asked.path, |to, route| {
        to.require_walks()?;
        to.parts(&route.0).iter().map(|end| to.end(end)).collect::<Result<_>>().map(ConstraintKind::Path)
    })?;
    let shapes = [
        ("no-dead-ends", asked.no_dead_ends, ConstraintKind::NoDeadEnds),
        ("no-loops", asked.no_loops, ConstraintKind::NoLoops),
        ("connect", asked.connect, ConstraintKind::Connect),
    ];
    for (key, _, kind) in shapes.into_iter().filter(|(_, value, _)| *value == Some(true)) {
        to.require_walks().map_err(|error| error.at_key(&[key]))?;
        if kind == ConstraintKind::NoLoops && !NoLoops::suits(grid) {
            let error = Error::input("loops can be ruled out only on a flat map that does not wrap on both axes");
            return Err(error.at_key(&[key]).help("keep the maps with none by `wavemill batch --require loops=0`"));
        }
        to.list.push(ResolvedConstraint { label: format!("--{key}"), kind });
    }
    Ok(to.list)
}

/// Refuses a flip that would put the lines of hexagons that are moved in the place of those that are not.
fn check_mirror(grid: &Grid, axis: usize) -> Result<()> {
    let side = grid.size()[axis];
    if matches!(grid.lattice(), Lattice::Hex(stagger) if stagger.axis() == axis) && side.is_multiple_of(2) {
        let lines = ["columns", "rows"][axis];
        let error =
            Error::input(format!("{side} staggered {lines} are not their own mirror image")).at_key(&["mirror"]);
        return Err(error.help(format!("give --size an odd number of {lines}, or mirror the other axis")));
    }
    Ok(())
}

struct Resolver<'a> {
    tileset: &'a mut Tileset,
    grid: &'a Grid,
    outside: &'a [usize],
    list: Vec<ResolvedConstraint>,
}

impl Resolver<'_> {
    fn push(&mut self, key: &str, value: impl Display, kind: ConstraintKind) {
        self.list.push(ResolvedConstraint { label: format!("--{key} {value}"), kind });
    }

    fn is_void(&self, site: usize) -> bool {
        self.outside.binary_search(&site).is_ok()
    }

    fn each<T>(
        &mut self,
        key: &str,
        values: &[Written<T>],
        resolve: impl Fn(&mut Self, &T) -> Result<ConstraintKind>,
    ) -> Result<()> {
        for value in values {
            let kind = resolve(self, value).map_err(|error| error.at_key(&[key]).about(&value.to_string()))?;
            self.push(key, value, kind);
        }
        Ok(())
    }

    /// The sites of an area, or of the whole map, that are inside the mask.
    fn sites(&self, area: Option<&Area>) -> Result<Vec<usize>> {
        let mut sites = area_sites(self.grid, area)?;
        sites.retain(|&site| !self.is_void(site));
        Ok(sites)
    }

    /// The axes that are named, where naming all three means all that the map has.
    fn axes(&self, Periodic(named): Periodic) -> Result<[bool; 3]> {
        let axes = self.grid.axes();
        if named != [true; 3] && named[axes..].contains(&true) {
            let error = Error::input(format!("a {axes}D map has no such axis"));
            return Err(error.help(format!("choose from {}", ["x", "y", "z"][..axes].join(", "))));
        }
        Ok(std::array::from_fn(|axis| named[axis] && axis < axes))
    }

    fn ban(&self, area: Option<&Area>, names: &str) -> Result<ConstraintKind> {
        let banned = select(self.tileset, names)?;
        let tiles = self.tileset.iter().map(|(id, _)| id).filter(|id| banned.binary_search(id).is_err()).collect();
        Ok(ConstraintKind::Allow { sites: self.sites(area)?, tiles })
    }

    /// Where borders meet, a named side wins over the whole ring, and then the later one.
    fn border(&self, border: &Border, all: &[Written<Border>]) -> Result<ConstraintKind> {
        let ways = Direction::within(self.grid.axes());
        if let Some(side) = border.sides.iter().find(|side| !ways.contains(side)) {
            let names: Vec<_> = ways.iter().map(|way| way.name()).collect();
            let error = Error::input(format!("a {}D map has no side that faces {}", self.grid.axes(), side.name()));
            return Err(error.help(format!("choose from {}", names.join(", "))));
        }
        let unwrapped = self.grid.wrapping([false; 3]);
        let is_edge = |grid: &Grid, site, way| grid.neighbour(site, way).is_none_or(|next| self.is_void(next));
        let covers = |border: &Border, site| {
            if border.sides.is_empty() {
                return unwrapped.directions().iter().any(|&way| is_edge(&unwrapped, site, way));
            }
            // A named side is where the rows or the columns end, whatever the shape of a cell.
            border.sides.iter().any(|&way| is_edge(&unwrapped.on(Lattice::Square), site, way))
        };
        let winner = |site| all.iter().filter(|other| covers(other, site)).max_by_key(|other| !other.sides.is_empty());
        let sites = (0..self.grid.sites()).filter(|&site| covers(border, site) && !self.is_void(site));
        let sites = sites.filter(|&site| winner(site).is_some_and(|winner| **winner == *border)).collect();
        let tiles = select(self.tileset, &border.tiles).map_err(|error| match border.tiles.split_once('=') {
            Some((side, _)) if border.sides.is_empty() => {
                Error::unknown("side", side, ["north", "east", "south", "west", "sides", "ground", "sky"])
            }
            _ => error,
        })?;
        Ok(ConstraintKind::Allow { sites, tiles })
    }

    /// The text, split at each colon that is not part of a tile's name.
    fn parts(&self, text: &str) -> Vec<String> {
        let (pieces, mut parts) = (text.split(':').collect::<Vec<_>>(), Vec::new());
        let mut rest = &pieces[..];
        while !rest.is_empty() {
            let is_name = |&taken: &usize| select(self.tileset, &rest[..taken].join(":")).is_ok();
            let (part, after) = rest.split_at((2..=rest.len().min(8)).rfind(is_name).unwrap_or(1));
            parts.push(part.join(":"));
            rest = after;
        }
        parts
    }

    fn spacing(&self, spacing: &recipe::Spacing) -> Result<ConstraintKind> {
        let parts = self.parts(&spacing.tiles);
        let ([first @ second] | [first, second]) = &parts[..] else {
            return Err(Error::input("more than two tiles are named").help("write A=N or A:B=N, with A|C for either"));
        };
        let tiles = [select(self.tileset, first)?, select(self.tileset, second)?];
        Ok(ConstraintKind::Spacing { tiles, distance: spacing.distance })
    }

    /// A range of percentages rounds inwards, even if no whole number is then left. A single one rounds up.
    fn count(&self, count: &recipe::Count) -> Result<ConstraintKind> {
        let cells = self.grid.sites() - self.outside.len();
        let millionths = |amount| match amount {
            Amount::Cells(number) => number as u128 * MILLION,
            Amount::Millionths(share) => share as u128 * cells as u128,
        };
        let [low, high] = count.bounds;
        let mut min = low.map_or(0, |low| millionths(low).div_ceil(MILLION) as usize);
        let tiles = self.counted(count)?;
        if low == high && matches!(low, Some(Amount::Millionths(_))) {
            min = min.next_multiple_of(large::cells_at_a_time(self.tileset, &tiles));
        }
        let max = match high {
            None => usize::MAX,
            Some(_) if low == high => min,
            Some(high) => (millionths(high) / MILLION) as usize,
        };
        Ok(ConstraintKind::Count { tiles, min, max })
    }

    /// In a number a large tile counts once, and in a percentage all its cells do.
    fn counted(&self, count: &recipe::Count) -> Result<Vec<TileId>> {
        let tiles = select(self.tileset, &count.tiles).map_err(|error| match count.tiles.ends_with(['<', '>']) {
            true => error.help("write TILE=10.. for at least 10, and TILE=..10 for at most 10"),
            false => error,
        })?;
        let first_parts = large::first_parts(self.tileset, tiles.clone());
        let amounts = || count.bounds.into_iter().flatten();
        if !amounts().any(|amount| matches!(amount, Amount::Millionths(_))) {
            return Ok(first_parts);
        }
        if first_parts != tiles && amounts().any(|amount| matches!(amount, Amount::Cells(1..))) {
            let error =
                Error::input("a number counts large tiles and a percentage their cells, so one range cannot have both");
            return Err(error.help("write two counts, one for each end"));
        }
        Ok(tiles)
    }

    fn require_walks(&self) -> Result<()> {
        if !self.tileset.has_walkable() {
            return Err(Error::input("no tile is walkable").help(self.tileset.walkable_help()));
        }
        Ok(())
    }

    /// A tile that ends a path becomes walkable.
    fn end(&mut self, text: &str) -> Result<End> {
        let named = select(self.tileset, text);
        let Some(area) = Area::read(text).filter(|area| area.0.len() >= self.grid.axes() || named.is_err()) else {
            let tiles: Vec<TileId> = named?;
            tiles.iter().for_each(|&tile| self.tileset[tile].walkable = true);
            return Ok(End::Tiles(tiles));
        };
        match self.sites(Some(&area))?[..] {
            [site] => Ok(End::Site(site)),
            [] => Err(Error::input(format!("{text} lies outside the mask")).help("move it, or change the mask")),
            _ => Err(Error::input(format!("{text} is more than one cell")).help("write each end as X,Y")),
        }
    }
}

/// The sites of an area, or of the whole map.
pub(super) fn area_sites(grid: &Grid, area: Option<&Area>) -> Result<Vec<usize>> {
    let (size, axes) = (grid.size(), grid.axes());
    let ranges = area.map_or(&[][..], |area| &area.0);
    if area.is_some() && !(axes..=3).contains(&ranges.len()) {
        let error = Error::input(format!("a cell of this map has {axes} coordinates, not {}", ranges.len()));
        return Err(error.help(format!("write it as {}", ["X", "X,Y", "X,Y,Z"][axes - 1])));
    }
    let mut spans = size.map(|side| 0..side);
    for (axis, &[low, high]) in ranges.iter().enumerate() {
        let name = ["x", "y", "z"][axis];
        if let Some(at) = high.or(low).filter(|&at| at >= size[axis]) {
            let error = Error::input(format!("{name} = {at} lies outside the {} map", Size::of(grid)));
            return Err(error.help(format!("{name} runs from 0 to {}", size[axis] - 1)));
        }
        spans[axis] = low.unwrap_or(0)..high.map_or(size[axis], |high| high + 1);
    }
    let [xs, ys, zs] = spans;
    let rows = zs.flat_map(|z| ys.clone().map(move |y| grid.site([0, y, z])));
    Ok(rows.flat_map(|row| row + xs.start..row + xs.end).collect())
}
