//! What is wrong with tiles and rules as they are stated: lone sockets, tiles that never meet, missing art.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, TileId};

use super::Severity::{Note, Warning};
use super::{Finding, words};
use crate::model::open_sides::require_known_sides;
use crate::model::{Model, StatedRules};
use crate::tiles::Art;
use crate::tiles::socket::Socket;

/// The most findings about sockets.
const MAX_SOCKETS: usize = 12;
/// The most sockets that a rare one is compared with.
const MAX_COMPARED: usize = 64;

/// Whether the solver's values are patterns of several tiles.
pub fn has_patterns(model: &Model) -> bool {
    model.rules.footprint() != [1; 3]
}

/// What the solver's values are called.
pub fn noun(model: &Model) -> &'static str {
    if has_patterns(model) { "pattern" } else { "tile" }
}

/// The tile at a value's own position.
pub fn tile_of(model: &Model, value: usize) -> TileId {
    model.rules.tiles_of(value)[0]
}

/// The socket on one side of a tile, if it has sockets.
pub fn socket(model: &Model, tile: TileId, way: Direction) -> Option<&Socket> {
    let StatedRules::Listed { sockets, .. } = model.stated.own() else { return None };
    sockets.get(usize::from(tile))?.get(way.index())
}

/// The findings. Tiles that a border or a pin names are `placed` on purpose.
pub fn findings(model: &Model, placed: &FxHashSet<TileId>) -> Vec<Finding> {
    let mut findings = lone_sockets(model, placed);
    findings.extend(findings.is_empty().then(|| misspelt_socket(model)).flatten());
    if !has_patterns(model) {
        findings.extend(apart(model).into_iter().chain(weightless(model, placed)));
    }
    findings.extend(unknown_sides(model));
    let unreadable = model.tileset.tiles.iter().find_map(|tile| match &tile.art {
        Art::Unreadable(error) => Some(error.to_string()),
        _ => None,
    });
    findings.extend(unreadable.map(|error| {
        let message = format!("tile art cannot be read: {}", error.lines().next().unwrap_or_default());
        Warning.finding("no-art", message, "put the picture there; maps written as text, CSV or JSON need none")
    }));
    findings
}

/// Walkable tiles that a walk cannot follow. The default metrics leave out walks then.
pub fn unknown_sides(model: &Model) -> Option<Finding> {
    let error = require_known_sides(&model.tileset).err()?;
    let message = format!("{}, so no walk is measured", error.message());
    Some(Warning.finding("unknown-sides", message, error.help_text().unwrap_or_default()))
}

fn lone_sockets(model: &Model, placed: &FxHashSet<TileId>) -> Vec<Finding> {
    let mut lone = IndexMap::<&str, Vec<(TileId, Direction, &Socket)>>::new();
    let mut met = IndexSet::new();
    for value in 0..model.rules.values() {
        for &way in model.rules.directions() {
            let tile = tile_of(model, value);
            let Some(socket) = socket(model, tile, way) else { continue };
            match model.rules.neighbours(value, way).next() {
                Some(_) => drop(met.insert(&*socket.name)),
                None if placed.contains(&tile) => {}
                None => lone.entry(&socket.name).or_default().push((tile, way, socket)),
            }
        }
    }
    let finding = |sides: &Vec<(TileId, Direction, &Socket)>| {
        let (tile, way, socket) = sides[0];
        let message = format!(
            "socket {} on the {} side of {} has no partner: no tile has {} on its {} side",
            words::quoted(&socket.to_string()),
            model.tileset.lattice.name(way),
            words::quoted(&model.tileset[tile].name),
            words::quoted(&socket.partner().to_string()),
            model.tileset.lattice.name(way.opposite())
        );
        let misspelt = met.iter().find(|known| is_slip(&socket.name, known));
        let help = match misspelt {
            Some(known) => format!("did you mean {}?", words::quoted(known)),
            None => "add such a tile, or give one `rotate = true` or `reflect = true`".to_owned(),
        };
        // A top or bottom that meets nothing is how a roof or a foundation is written.
        if model.tileset.lattice.axis_of(way) == 2 && misspelt.is_none() { Note } else { Warning }.finding(
            "lone-socket",
            message,
            help,
        )
    };
    lone.values().take(MAX_SOCKETS).map(finding).collect()
}

/// Whether one slip of the finger turns `known` into `name`. Names that differ in a number are meant to.
fn is_slip(name: &str, known: &str) -> bool {
    known.len() > 3 && !name.contains(char::is_numeric) && strsim::damerau_levenshtein(known, name) == 1
}

/// A socket that is written once and nearly as another is. If its tile turns, it meets itself and so is not lone.
fn misspelt_socket(model: &Model) -> Option<Finding> {
    let mut owners = IndexMap::<&str, Vec<TileId>>::new();
    for (id, _) in model.tileset.iter().filter(|(_, tile)| tile.transform == 0) {
        let sockets = model.rules.directions().iter().filter_map(|&way| socket(model, id, way));
        sockets.for_each(|socket| owners.entry(&socket.name).or_default().push(id));
    }
    let common: Vec<&str> =
        owners.iter().filter(|(_, tiles)| tiles.len() > 2).map(|(name, _)| *name).take(MAX_COMPARED).collect();
    owners.iter().filter(|(_, tiles)| tiles.len() == 1).find_map(|(name, tiles)| {
        let known = common.iter().find(|known| is_slip(name, known))?;
        let tile = words::quoted(model.tileset[tiles[0]].family());
        let message = format!(
            "socket {} is on one side of {tile} and nowhere else, so it meets only that tile",
            words::quoted(name)
        );
        Some(Warning.finding("lone-socket", message, format!("did you mean {}?", words::quoted(known))))
    })
}

/// Sets of tiles between which no rule leads, so that a map holds one set alone.
fn apart(model: &Model) -> Option<Finding> {
    let (rules, mut seen) = (&model.rules, vec![false; model.rules.values()]);
    let mut sets = Vec::new();
    for first in 0..rules.values() {
        let (mut set, mut is_new) = (Vec::new(), |value: usize| !std::mem::replace(&mut seen[value], true));
        let mut waiting = Vec::from_iter(is_new(first).then_some(first));
        let mut has_neighbours = false;
        while let Some(value) = waiting.pop() {
            set.push(tile_of(model, value));
            let neighbours = rules.directions().iter().flat_map(|&way| rules.neighbours(value, way));
            waiting.extend(neighbours.inspect(|_| has_neighbours = true).filter(|&next| is_new(next)));
        }
        sets.extend(has_neighbours.then(|| format!("({})", words::tiles(&model.tileset, set, "and"))));
    }
    (sets.len() > 1).then(|| {
        let message =
            format!("no rule joins these sets of tiles, so each map holds only one: {}", words::list(sets, "and", 3));
        Warning.finding(
            "apart",
            message,
            "let a tile of one stand beside a tile of the other, or add a tile between them",
        )
    })
}

fn weightless(model: &Model, placed: &FxHashSet<TileId>) -> Option<Finding> {
    let values = (0..model.rules.values()).filter(|&value| model.rules.weights()[value] == 0.0);
    let tiles: Vec<_> = values.map(|value| tile_of(model, value)).filter(|tile| !placed.contains(tile)).collect();
    (!tiles.is_empty()).then(|| {
        let message =
            format!("a weight of 0 keeps {} from ever being chosen", words::tiles(&model.tileset, tiles, "and"));
        Note.finding("weightless", message, "place such a tile with --pin, --border or --paint, or give it a weight")
    })
}
