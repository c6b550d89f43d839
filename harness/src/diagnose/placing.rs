//! Tiles that can never be placed, or only near an edge.
//!
//! Any map holds a small patch round each of its tiles. So a tile for which a complete search finds
//! no such patch is in no map, whatever the seed.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Grid, Plan, Problem, Recover, Solver, Status, TileId};

use super::Severity::{Note, Warning};
use super::rules::{has_patterns, tile_of};
use super::{Finding, words};
use crate::formats::Native;
use crate::model::Model;
use crate::{Cancel, Generator, Result};

/// The side of a patch, in cells.
const PATCH: usize = 7;
/// The steps spent on one patch. A search that needs more finds nothing against the tile.
const BUDGET: u64 = 20_000;
/// The most patterns and tiles of a drawing that is searched before each run.
const FEW_PATTERNS: usize = 256;
const FEW_TILES: usize = 16;

/// Where a tile cannot stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Barred {
    Inside,
    Everywhere,
}

/// For each tile, the sides on which nothing may stand. Patterns say nothing of single tiles.
fn blocked_sides(model: &Model) -> Vec<Vec<Direction>> {
    let (rules, mut sides) = (&model.rules, vec![None; model.tileset.tiles.len()]);
    for value in (0..rules.values()).filter(|_| !has_patterns(model)) {
        let blocked =
            sides[usize::from(tile_of(model, value))].get_or_insert_with(|| Direction::within(rules.axes()).to_vec());
        blocked.retain(|&way| rules.neighbours(value, way).next().is_none());
    }
    sides.into_iter().map(Option::unwrap_or_default).collect()
}

/// Whether every site of the grid has a neighbour on one of these sides.
fn is_stranded(blocked: &[Direction], grid: &Grid) -> bool {
    let on_both = |way: &Direction| blocked.contains(&way.opposite()) && grid.size()[way.axis()] > 1;
    blocked.iter().any(|way| grid.wrap()[way.axis()] || on_both(way))
}

/// The tiles that can plainly never be placed. It takes no search.
pub fn stranded(model: &Model, grid: &Grid) -> Option<Finding> {
    let blocked = blocked_sides(model);
    let tiles = (0..).zip(&blocked).filter(|(_, sides)| is_stranded(sides, grid)).map(|(tile, _)| tile);
    finding(model, &blocked, tiles.collect(), Barred::Everywhere)
}

/// What is cheap to find before each run. A small flat drawing is searched in full, because its
/// tiles are often lost for want of wraps and turns.
pub fn at_a_glance(generator: &Generator) -> Vec<Finding> {
    let (model, grid) = (generator.model(), generator.grid());
    let is_small_drawing = matches!(model.tileset.native, Native::Text | Native::Csv)
        && has_patterns(model)
        && grid.axes() == 2
        && model.rules.values() <= FEW_PATTERNS
        && model.tileset.tiles.len() <= FEW_TILES;
    match is_small_drawing {
        true => findings(model, grid, &placed(generator), &Cancel::default()).unwrap_or_default(),
        false => stranded(model, grid).into_iter().collect(),
    }
}

/// The tiles that a border or a pin names, which may be at an edge on purpose.
pub fn placed(generator: &Generator) -> FxHashSet<TileId> {
    let limits = generator.demands().limits().filter(|(sites, _)| sites.len() < generator.grid().sites());
    limits.flat_map(|(_, tiles)| tiles).copied().collect()
}

/// What a search for a patch round each tile finds before `stop` is set.
pub fn findings(model: &Model, grid: &Grid, placed: &FxHashSet<TileId>, stop: &Cancel) -> Result<Vec<Finding>> {
    let (rules, blocked) = (&model.rules, blocked_sides(model));
    let side = |axis: usize| {
        let side = PATCH + rules.footprint()[axis] - 1;
        if grid.wrap()[axis] { side } else { side.min(grid.size()[axis]) }
    };
    let patch = Grid::new(&(0..grid.axes()).map(side).collect::<Vec<_>>())?;
    let mut problem = Problem::new(rules.clone(), patch);
    (problem.search.recover, problem.search.budget) = (Recover::Backtrack, Some(BUDGET));
    let mut solver = Solver::new(Plan::new(problem)?);

    let middle = patch.size().map(|side| side / 2);
    let can_be = |site: &usize| (0..3).all(|axis| !grid.wrap()[axis] || patch.position(*site)[axis] == middle[axis]);
    // A tile that belongs on the ground floor or the roof is not at an edge.
    let column = (0..patch.size()[2]).map(|z| patch.site([middle[0], middle[1], z])).filter(can_be);
    // A tile of weight 0 is there only where it is pinned, and may be what another one needs.
    let is_fair = placed.is_empty() || !rules.weights().contains(&0.0);
    let chosen = (0..rules.values()).filter(|&value| is_fair && rules.weights()[value] > 0.0);
    let chosen: FxHashSet<TileId> = chosen.flat_map(|value| rules.tiles_of(value)).copied().collect();
    let (mut nowhere, mut at_edges) = (Vec::new(), Vec::new());
    for (tile, sides) in (0..).zip(&blocked) {
        let mask = Arc::new(rules.mask([tile]));
        let mut is_barred =
            |site| !stop.is_set() && solver.solve_given(0, [(site, mask.clone())]).status == Status::Impossible;
        if is_stranded(sides, grid) {
            nowhere.push(tile);
        } else if chosen.contains(&tile) && column.clone().all(&mut is_barred) {
            match (0..patch.sites()).filter(can_be).all(is_barred) {
                true => nowhere.push(tile),
                false => at_edges.extend((!placed.contains(&tile)).then_some(tile)),
            }
        }
    }
    let barred = [(nowhere, Barred::Everywhere), (at_edges, Barred::Inside)];
    Ok(barred.into_iter().filter_map(|(tiles, barred)| finding(model, &blocked, tiles, barred)).collect())
}

fn finding(model: &Model, blocked: &[Vec<Direction>], tiles: Vec<TileId>, barred: Barred) -> Option<Finding> {
    let sides = |tile: TileId| &blocked[usize::from(tile)];
    // A tile with a blocked side is likelier to be the cause than one that only needs it.
    let example = tiles.iter().copied().find(|&tile| !sides(tile).is_empty()).or(tiles.first().copied())?;
    let name = words::quoted(&model.tileset[example].name);
    let reason = match &sides(example)[..] {
        [] => format!("the neighbours that {name} needs do not fit together"),
        all if all.len() == 2 * model.rules.axes() => format!("no rule gives {name} a neighbour"),
        some => format!("{name} has no neighbour {}", words::toward(some, "or")),
    };
    let help = match &model.learned {
        Some(learned) => words::or_learn_more("put it inside the sample too", learned),
        None => "add the rules or tiles that it lacks, or remove it".into(),
    };
    let is_likely_slip = model.learned.is_none() && model.rules.axes() == 2;
    let names = words::tiles(&model.tileset, tiles, "and");
    Some(match barred {
        Barred::Everywhere => Warning.finding("never-placed", format!("{names} can never be placed: {reason}"), help),
        Barred::Inside => {
            let message = format!("{names} can stand only near an edge of the map: {reason}");
            if is_likely_slip { Warning } else { Note }.finding("edge-only", message, help)
        }
    })
}
