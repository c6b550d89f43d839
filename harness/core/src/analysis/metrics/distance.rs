//! `distance.A:B`: the steps of the shortest walk from a marker or a tile to another.

use wavemill_engine::{Direction, Random, TileId};

use super::{Column, Formula, Inputs, Kind, Metric, Survey};
use crate::analysis::walk::{self, FAR};
use crate::base::{Error, Result};
use crate::tiles::level::{KEY, LOCK};

pub const PREFIX: &str = "distance.";

/// What a distance is measured from or to.
#[derive(Clone)]
enum End {
    Marker(String),
    Tiles(Vec<TileId>),
}

/// The distance between the two `ends`, written `A:B`.
pub fn named(inputs: &Inputs<'_>, ends: &str) -> Result<Box<dyn Metric>> {
    let name = format!("{PREFIX}{ends}");
    walk::require_walkable(inputs.tileset, &name)?;
    let mut result = Err(Error::input(format!("`{name}` does not name two ends")).help("write distance.start:goal"));
    // A name may have a colon of its own.
    for (colon, _) in ends.match_indices(':') {
        let (from, to) = (&ends[..colon], &ends[colon + 1..]);
        result = end(inputs, from).and_then(|first| Ok((first, end(inputs, to)?, from, to)));
        if result.is_ok() {
            break;
        }
    }
    let (first, second, from, to) = result?;
    let about = format!("steps on the shortest walk from {from} to {to}, or 0 if there is none");
    let column = Column::new(name, Kind::Count, about);
    Ok(Formula::boxed(column, move |survey| steps(survey, &first, &second).map_or(0.0, f64::from)))
}

/// A marker's name wins over a tile's.
fn end(inputs: &Inputs<'_>, name: &str) -> Result<End> {
    if inputs.markers.iter().any(|marker| marker == name) {
        return Ok(End::Marker(name.to_owned()));
    }
    inputs.tileset.select(name).map(End::Tiles).map_err(|_| {
        let tiles = inputs.tileset.tiles.iter().map(|tile| tile.family());
        let error = Error::unknown("marker or tile", name, inputs.markers.iter().map(String::as_str).chain(tiles));
        match name.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
            walk::START | walk::GOAL if !inputs.has_start_and_goal => error.help("add --start-goal"),
            KEY | LOCK => error.help("--locks N places key1 and lock1, up to keyN and lockN"),
            _ => error,
        }
    })
}

/// With the same sites at both ends, the steps between the two of them that are nearest.
fn steps(survey: &mut Survey<'_>, from: &End, to: &End) -> Option<u32> {
    let (mut sources, targets) = (sites(survey, from), sites(survey, to));
    let is_among_own = sources == targets;
    // In a random order each source is the nearest to few sites, so all cost little more than one.
    let mut random = Random::new(0, 0);
    for index in 1..sources.len() {
        sources.swap(index, random.below(index + 1));
    }
    let mut shortest = FAR;
    // Walks that begin at a source, and then those that begin a step from one.
    for first_steps in [0, 1] {
        survey.routes().forget();
        for &source in &sources {
            if is_among_own {
                shortest = shortest.min(steps_to(survey, source).saturating_add(first_steps));
            }
            for (site, _) in approaches(survey, source).into_iter().filter(|&(_, steps)| steps == first_steps) {
                survey.routes().spread(site);
            }
        }
        for &target in targets.iter().filter(|_| !is_among_own) {
            shortest = shortest.min(steps_to(survey, target).saturating_add(first_steps));
        }
    }
    (shortest != FAR).then_some(shortest)
}

/// The steps to a site from the nearest source so far.
fn steps_to(survey: &mut Survey<'_>, target: usize) -> u32 {
    let approaches = approaches(survey, target);
    let distances = survey.routes().distances();
    approaches.into_iter().map(|(site, steps)| distances[site].saturating_add(steps)).min().unwrap_or(FAR)
}

/// Where a walk to a site ends, and the steps that are then left: at the site if one can stand there,
/// and otherwise one step away, beside it or on top of it.
fn approaches(survey: &mut Survey<'_>, site: usize) -> Vec<(usize, u32)> {
    let grid = *survey.generator.grid();
    let regions = survey.regions();
    if regions.of(site).is_some() {
        return vec![(site, 0)];
    }
    let ways = grid.directions().iter().filter(|&&way| grid.axes() < 3 || way != Direction::Down);
    let beside = ways.filter_map(|&way| grid.neighbour(site, way));
    beside.filter(|&next| regions.of(next).is_some()).map(|next| (next, 1)).collect()
}

fn sites(survey: &Survey<'_>, end: &End) -> Vec<usize> {
    let level = survey.level;
    match end {
        End::Marker(name) => {
            let named = level.markers.iter().filter(|marker| marker.name == *name);
            named.map(|marker| survey.generator.grid().site(marker.position)).collect()
        }
        End::Tiles(tiles) => {
            (0..level.map.tiles.len()).filter(|&site| tiles.contains(&level.map.tiles[site])).collect()
        }
    }
}
