//! Tiles that can never be placed, or only near an edge.
//!
//! Any map holds a small patch round each of its tiles. So a tile for which a complete search finds
//! no such patch is in no map, whatever the seed.

pub mod mirror;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Grid, Lattice, Plan, Problem, Recover, Solver, Status, TileId, TileMask};

use super::Request;
use super::Severity::{Note, Warning};
use super::effort::Effort;
use super::rules::{has_patterns, tile_of};
use super::{Finding, words};
use crate::base::Result;
use crate::model::Model;
use crate::tiles::Native;

/// The side of a patch, in cells.
const PATCH: usize = 7;
/// The steps spent on one patch. A search that needs more leaves the tile unsettled.
const BUDGET: u64 = 20_000;
/// The most patterns and tiles of a drawing that is searched before each run.
const FEW_PATTERNS: usize = 256;
const FEW_TILES: usize = 16;
/// From this many tiles on, most are first looked for in maps that have a square of patches with this side.
const MANY_TILES: usize = 128;
const SURVEY_SIDE: usize = 32;
const UNFINISHED: &str = "unfinished";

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
        let blocked = sides[usize::from(tile_of(model, value))].get_or_insert_with(|| rules.directions().to_vec());
        blocked.retain(|&way| rules.neighbours(value, way).next().is_none());
    }
    sides.into_iter().map(Option::unwrap_or_default).collect()
}

/// Whether every site of the grid has a neighbour on one of these sides.
fn is_stranded(blocked: &[Direction], grid: &Grid) -> bool {
    let on_both = |way: &Direction| blocked.contains(&way.opposite()) && grid.size()[way.axis()] > 1;
    blocked.iter().any(|way| match grid.lattice() {
        // A slanted line can end at any edge that does not wrap.
        Lattice::Hex(stagger) if grid.lattice().axis_of(*way) == stagger.axis() => grid.wrap()[0] && grid.wrap()[1],
        _ => grid.wrap()[way.axis()] || on_both(way),
    })
}

/// The tiles that can plainly never be placed. It takes no search.
pub fn stranded(model: &Model, grid: &Grid) -> Option<Finding> {
    let blocked = blocked_sides(model);
    let tiles = (0..).zip(&blocked).filter(|(_, sides)| is_stranded(sides, grid)).map(|(tile, _)| tile);
    finding(model, &blocked, tiles.collect(), Barred::Everywhere)
}

/// What is cheap to find before each run. A small flat drawing is searched in full, because its
/// tiles are often lost for want of wraps and turns.
pub fn at_a_glance(request: Request<'_>) -> Vec<Finding> {
    let mut findings = unplaceable(request);
    findings.extend(mirror::findings(&request.model.rules, &request.model.tileset, request.constraints));
    findings
}

fn unplaceable(request: Request<'_>) -> Vec<Finding> {
    let (model, grid) = (request.model, request.grid);
    let is_small_drawing = matches!(model.tileset.native, Native::Text | Native::Csv)
        && has_patterns(model)
        && grid.axes() == 2
        && model.rules.values() <= FEW_PATTERNS
        && model.tileset.tiles.len() <= FEW_TILES;
    if !is_small_drawing {
        return stranded(model, grid).into_iter().collect();
    }
    let mut findings = findings(model, grid, &placed(request), Effort::new(&model.rules)).unwrap_or_default();
    findings.retain(|finding| finding.kind != UNFINISHED);
    findings
}

/// The tiles that a border, a pin or the ground places, which may be at an edge on purpose.
pub fn placed(request: Request<'_>) -> FxHashSet<TileId> {
    let limits = request.constraints.limits().filter(|(sites, _)| sites.len() < request.grid.sites());
    let mut placed: FxHashSet<TileId> = limits.flat_map(|(_, tiles)| tiles).copied().collect();
    if let Some(learned) = &request.model.learned
        && learned.ground.is_some()
    {
        // Whatever stands on the ground is near the bottom.
        placed.extend(learned.samples.iter().flat_map(|sample| &sample.tiles));
    }
    placed
}

/// What a search for a patch round each tile finds, and which tiles it did not settle.
pub fn findings(model: &Model, grid: &Grid, placed: &FxHashSet<TileId>, mut effort: Effort) -> Result<Vec<Finding>> {
    let (rules, blocked) = (&model.rules, blocked_sides(model));
    let side = |axis: usize| {
        let side = PATCH + rules.footprint()[axis] - 1;
        if grid.wrap()[axis] { side } else { side.min(grid.size()[axis]) }
    };
    let patch = Grid::new(&(0..grid.axes()).map(side).collect::<Vec<_>>())?.on(grid.lattice());
    let seen = seen_inside(model, &patch, &mut effort)?;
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
    let (mut nowhere, mut at_edges, mut unsettled) = (Vec::new(), Vec::new(), Vec::new());
    for (tile, sides) in (0..).zip(&blocked) {
        if is_stranded(sides, grid) {
            nowhere.push(tile);
        } else if chosen.contains(&tile) && !seen.contains(&tile) {
            let mask = Arc::new(rules.mask([tile]));
            match search(&mut solver, &mask, column.clone(), &mut effort) {
                Status::Solved => {}
                Status::Impossible => {
                    match search(&mut solver, &mask, (0..patch.sites()).filter(can_be), &mut effort) {
                        Status::Impossible => nowhere.push(tile),
                        _ if placed.contains(&tile) => {}
                        _ => at_edges.push(tile),
                    }
                }
                _ => unsettled.push(tile),
            }
        }
    }
    let barred = [(nowhere, Barred::Everywhere), (at_edges, Barred::Inside)];
    let findings = barred.into_iter().filter_map(|(tiles, barred)| finding(model, &blocked, tiles, barred));
    Ok(findings.chain(unfinished(model, unsettled)).collect())
}

/// Searches for a patch with the tile at one of these sites. Only `Impossible` says that there is none.
fn search(
    solver: &mut Solver,
    tile: &Arc<TileMask>,
    sites: impl Iterator<Item = usize>,
    effort: &mut Effort,
) -> Status {
    let patch = *solver.wave().grid();
    for site in sites {
        if !effort.allows(&patch) {
            return Status::GaveUp;
        }
        let outcome = solver.solve_given(0, [(site, tile.clone())]);
        effort.spend(&patch, &outcome);
        if outcome.status != Status::Impossible {
            return outcome.status;
        }
    }
    Status::Impossible
}

/// Tiles that have a patch round them in a larger map. One such map settles hundreds of tiles, so
/// they are made for as long as that is cheaper than a search for each.
fn seen_inside(model: &Model, patch: &Grid, effort: &mut Effort) -> Result<FxHashSet<TileId>> {
    let mut seen = FxHashSet::default();
    if patch.axes() != 2 || model.tileset.tiles.len() < MANY_TILES {
        return Ok(seen);
    }
    let [width, height, _] = patch.size();
    let grid = Grid::new(&[width + SURVEY_SIDE - 1, height + SURVEY_SIDE - 1])?.on(patch.lattice());
    let mut problem = Problem::new(model.rules.clone(), grid);
    problem.search.budget = Some(BUDGET);
    let mut solver = Solver::new(Plan::new(problem)?);
    for seed in 0.. {
        if !effort.allows(&grid) {
            break;
        }
        let outcome = solver.solve(seed);
        effort.spend(&grid, &outcome);
        let known = seen.len();
        if outcome.status == Status::Solved {
            for y in 0..SURVEY_SIDE {
                seen.extend((0..SURVEY_SIDE).map(|x| solver.map().at([x + width / 2, y + height / 2, 0])));
            }
        }
        if seen.len() - known < grid.sites() / patch.sites() {
            break;
        }
    }
    Ok(seen)
}

fn unfinished(model: &Model, tiles: Vec<TileId>) -> Option<Finding> {
    if tiles.is_empty() {
        return None;
    }
    let message = format!(
        "the check ran out of steps before it knew whether {} can be placed: {}",
        words::counted(tiles.len(), "tile"),
        words::tiles(&model.tileset, tiles, "and")
    );
    Some(Note.finding(
        UNFINISHED,
        message,
        "try such a tile with `wavemill generate --pin X,Y=TILE`, or check fewer tiles",
    ))
}

fn finding(model: &Model, blocked: &[Vec<Direction>], tiles: Vec<TileId>, barred: Barred) -> Option<Finding> {
    let sides = |tile: TileId| &blocked[usize::from(tile)];
    // A tile with a blocked side is likelier to be the cause than one that only needs it.
    let example = tiles.iter().copied().find(|&tile| !sides(tile).is_empty()).or(tiles.first().copied())?;
    let name = words::quoted(&model.tileset[example].name);
    let reason = match &sides(example)[..] {
        [] => format!("the neighbours that {name} needs do not fit together"),
        all if all.len() == model.rules.directions().len() => format!("no rule gives {name} a neighbour"),
        some => format!("{name} has no neighbour {}", words::toward(model.tileset.lattice, some, "or")),
    };
    let help = match &model.learned {
        Some(learned) => words::or_learn_more("put it inside the sample too", learned, &model.tileset),
        None if matches!(model.tileset.native, Native::Picture) => {
            "add the rules or tiles that it lacks, or remove it; where art gives the rules, raise --seam-tolerance"
                .into()
        }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Files;
    use crate::recipe::{Recipe, Source};

    /// Many sound tiles, and last one whose neighbours to the north and east have nothing to put between them.
    fn model() -> Model {
        let mut recipe: String = (0..300).map(|tile| format!("tiles.t{tile}.sockets = 'a'\n")).collect();
        recipe += "tiles.up.sockets = ['a', 'x', 'n', 'a']\ntiles.right.sockets = ['a', 'a', 'a', 'e']\n";
        recipe += "tiles.lost.sockets = ['n', 'e', 'a', 'a']";
        let (files, path) = (Files::default(), std::path::Path::new("many.toml"));
        files.insert(path, recipe.into_bytes());
        Model::build(&Source::open_in(files, path, Recipe::default()).unwrap()).unwrap()
    }

    #[test]
    fn a_faulty_tile_among_many_is_found_or_named_as_unsettled() {
        let model = model();
        let grid = Grid::new(&[24, 24]).unwrap();
        let found = findings(&model, &grid, &FxHashSet::default(), Effort::new(&model.rules)).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|finding| finding.kind)), ["edge-only"]);
        assert!(found[0].message.starts_with("`up`, `right` and `lost` can stand only"), "{found:?}");

        let found = findings(&model, &grid, &FxHashSet::default(), Effort { steps: 0 }).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|finding| finding.kind)), [UNFINISHED]);
        assert!(found[0].message.contains("303 tiles"), "{found:?}");
    }
}
