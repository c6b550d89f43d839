//! Why a cell died: the fewest of its neighbours that leave it nothing, in words.

use bitvec::vec::BitVec;
use indexmap::{IndexMap, IndexSet};
use wavemill_engine::{Direction, Problem, Rules, TileId, Wave};

use super::rules::{has_patterns, noun, socket, tile_of};
use super::symmetry::Symmetry;
use super::words;
use crate::model::Model;

/// The largest pattern that is spelt out in a sentence.
const MAX_SPELT: usize = 25;

/// A neighbour of a cell: where it lies, and the values that it allows in the cell.
type Side = (Direction, BitVec);

/// What ended an attempt.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cause {
    /// These neighbours together allow no value.
    Nothing(Vec<Side>),
    /// These neighbours allow only values that are ruled out there.
    RuledOut(Vec<Side>),
    /// The job pins or keeps this tile there, and these neighbours or the cell's own limits do not allow it.
    Pinned(Vec<Side>, TileId),
    /// No cell is empty, but a condition on the whole map can no longer hold.
    Constraint,
    /// Several cells were emptied in one wave of propagation, and none by its neighbours alone.
    Tangle,
}

impl Cause {
    /// Reads the wave that an attempt left when it failed at `site`. Returns the site at which the
    /// cause lies, which may be a neighbour that died along with it.
    pub fn of(problem: &Problem, wave: &Wave, site: usize) -> (usize, Self) {
        let scene = Scene { problem, wave };
        if !scene.is_dead(site) {
            return (site, Self::Constraint);
        }
        let dead_too = scene.neighbours(site).map(|(_, next)| next).filter(|&next| scene.is_dead(next));
        let suspects: Vec<usize> = [site].into_iter().chain(dead_too).collect();
        let tries = [false, true].into_iter().flat_map(|revive| suspects.iter().map(move |&site| (site, revive)));
        let mut blamed = tries.map(|(site, revive)| (site, scene.sides(site, revive)));
        let is_limited =
            !problem.limits.is_empty() || !problem.constraints.is_empty() || wave.rules().weights().contains(&0.0);
        match blamed.find(|(_, sides)| fitting(wave.rules(), sides).not_any()) {
            Some((site, sides)) => (site, Self::Nothing(fewest(wave.rules(), sides))),
            None if is_limited => (site, Self::RuledOut(fewest(wave.rules(), scene.sides(site, false)))),
            None => (site, Self::Tangle),
        }
    }

    /// The cause at a site where the job pins this tile, if the wave has no room left for it.
    pub fn of_pin(problem: &Problem, wave: &Wave, site: usize, tile: TileId) -> Option<Self> {
        if wave.options(site).any(|(option, _)| option == tile) {
            return None;
        }
        let rules = wave.rules();
        let mut sides = Scene { problem, wave }.sides(site, false);
        if rules.footprint() != [1; 3] {
            return Some(Self::Pinned(fewest(rules, sides), tile));
        }
        let rules_it_out =
            |sides: &[Side]| fitting(rules, sides).iter_ones().all(|value| rules.tiles_of(value) != [tile]);
        if !rules_it_out(&sides) {
            sides.clear();
        } else if let Some(side) = sides.iter().find(|&side| rules_it_out(std::slice::from_ref(side))) {
            sides = vec![side.clone()];
        }
        Some(Self::Pinned(sides, tile))
    }

    /// The same cause, turned or mirrored.
    pub fn under(&self, symmetry: &Symmetry) -> Self {
        let turned = |sides: &[Side]| {
            let turn = |(way, allowed): &Side| {
                let images = allowed.iter_ones().map(|value| symmetry.images[value]);
                (symmetry.sides[way.index()], set(allowed.len(), images))
            };
            let mut sides: Vec<Side> = sides.iter().map(turn).collect();
            sides.sort_unstable();
            sides
        };
        match self {
            Self::Nothing(sides) => Self::Nothing(turned(sides)),
            Self::RuledOut(sides) => Self::RuledOut(turned(sides)),
            other => other.clone(),
        }
    }

    /// What stood round the cell, and what follows from it. `whole_map` names the conditions on the whole map, and
    /// `limits` what else can rule out a tile.
    pub fn describe(&self, model: &Model, whole_map: &str, limits: &str) -> (String, String) {
        match self {
            Self::Nothing(sides) => (neighbourhood(model, sides), format!("no {} fits", noun(model))),
            Self::RuledOut(sides) if sides.is_empty() => {
                ("the cell's own limits".into(), format!("they allow no {}", noun(model)))
            }
            Self::RuledOut(sides) => {
                let fits = fitting(&model.rules, sides);
                let names = match has_patterns(model) {
                    true => words::counted(fits.count_ones(), "pattern"),
                    false => words::tiles(&model.tileset, fits.iter_ones().map(|value| tile_of(model, value)), "or"),
                };
                (neighbourhood(model, sides), format!("only {names} would fit, which {limits} rules out"))
            }
            Self::Pinned(sides, tile) => (
                if sides.is_empty() { "the cell's own limits".into() } else { neighbourhood(model, sides) },
                format!("{}, which is kept there, does not fit", words::quoted(&model.tileset[*tile].name)),
            ),
            Self::Constraint => (whole_map.to_owned(), "no way is left to meet it".into()),
            Self::Tangle => ("several cells at once".into(), "no one neighbourhood is to blame".into()),
        }
    }

    /// What would keep it from happening.
    pub fn advice(&self, model: &Model) -> String {
        match (self, &model.learned) {
            (Self::RuledOut(_) | Self::Constraint, _) => {
                "loosen the constraint, or weigh the tiles towards what it asks".into()
            }
            (Self::Pinned(..), _) => "have that cell solved too, or change what is asked near it".into(),
            (_, None) => "add a tile that fits there, or allow one more pair".into(),
            (_, Some(learned)) => words::or_learn_more("draw that case in the sample", learned, &model.tileset),
        }
    }
}

struct Scene<'a> {
    problem: &'a Problem,
    wave: &'a Wave,
}

impl Scene<'_> {
    fn is_dead(&self, site: usize) -> bool {
        !self.wave.is_void(site) && self.wave.values(site).next().is_none()
    }

    /// The neighbouring sites that have a cell of their own: the last pattern of a row covers several.
    fn neighbours(&self, site: usize) -> impl Iterator<Item = (Direction, usize)> {
        let (grid, footprint) = (self.wave.grid(), self.wave.rules().footprint());
        let has_cell = move |axis: usize, next: usize| {
            grid.wrap()[axis]
                || self.problem.overhang[axis]
                || grid.position(next)[axis] + footprint[axis] <= grid.size()[axis]
        };
        let neighbour =
            move |&way: &Direction| Some((way, grid.neighbour(site, way).filter(|&next| has_cell(way.axis(), next))?));
        grid.directions().iter().filter_map(neighbour)
    }

    /// What each neighbour allows at the site. With `revive`, one that is dead too counts as what its
    /// other neighbours allow it; without, it counts for nothing.
    fn sides(&self, site: usize, revive: bool) -> Vec<Side> {
        let rules = self.wave.rules();
        let side = |(way, next): (Direction, usize)| {
            let values = match revive && self.is_dead(next) {
                true => fitting(rules, &self.sides(next, false)),
                false => set(rules.values(), self.wave.values(next)),
            };
            let allowed = values.iter_ones().flat_map(|value| rules.neighbours(value, way.opposite()));
            values.any().then(|| (way, set(rules.values(), allowed)))
        };
        self.neighbours(site).filter_map(side).collect()
    }
}

fn set(size: usize, members: impl Iterator<Item = usize>) -> BitVec {
    let mut set = BitVec::repeat(false, size);
    members.for_each(|member| set.set(member, true));
    set
}

fn fitting(rules: &Rules, sides: &[Side]) -> BitVec {
    sides.iter().fold(BitVec::repeat(true, rules.values()), |fits, (_, allowed)| fits & allowed)
}

/// Drops each side without which the same values fit, the vaguest first.
fn fewest(rules: &Rules, mut sides: Vec<Side>) -> Vec<Side> {
    let fits = fitting(rules, &sides);
    sides.sort_by_key(|(_, allowed)| allowed.count_ones());
    for at in (0..sides.len()).rev() {
        let side = sides.remove(at);
        if fitting(rules, &sides) != fits {
            sides.insert(at, side);
        }
    }
    sides.sort_unstable();
    sides
}

/// `water to the west and road to the north`.
fn neighbourhood(model: &Model, sides: &[Side]) -> String {
    if has_patterns(model) {
        let ways = words::toward(model.tileset.lattice, &Vec::from_iter(sides.iter().map(|(way, _)| *way)), "and");
        return match window(model, sides) {
            Some(window) => format!("patterns {ways} that call for `{window}`"),
            None => format!("the patterns {ways}"),
        };
    }
    let mut alike = IndexMap::<String, Vec<Direction>>::new();
    for side in model.tileset.lattice.clockwise().iter().filter_map(|way| sides.iter().find(|side| side.0 == *way)) {
        alike.entry(neighbour(model, side)).or_default().push(side.0);
    }
    words::list(
        alike.iter().map(|(what, ways)| format!("{what} {}", words::toward(model.tileset.lattice, ways, "and"))),
        "and",
        6,
    )
}

/// Everything that could stand on a side and allow no more: by its socket, or else by name, the plainest first.
fn neighbour(model: &Model, (way, allowed): &Side) -> String {
    let (rules, facing) = (&model.rules, way.opposite());
    let is_like = |&value: &usize| {
        let mut own = rules.neighbours(value, facing).peekable();
        own.peek().is_some() == allowed.any() && own.all(|next| allowed[next])
    };
    let mut values: Vec<usize> = (0..rules.values()).filter(is_like).collect();
    let variants = |value: usize| words::variants(&model.tileset, tile_of(model, value)).count();
    values.sort_by(|&a, &b| rules.weights()[b].total_cmp(&rules.weights()[a]).then(variants(a).cmp(&variants(b))));
    let tiles = values.iter().map(|&value| tile_of(model, value));
    let sockets: Option<IndexSet<_>> = tiles.clone().map(|tile| socket(model, tile, facing)).collect();
    match sockets {
        Some(sockets) => {
            format!("socket {}", words::list(sockets.iter().map(|socket| words::quoted(&socket.to_string())), "or", 3))
        }
        None => match Vec::from_iter(words::names(&model.tileset, tiles).into_iter().map(words::quoted)) {
            names if names.len() > 2 => format!("{} (or {} like it)", names[0], names.len() - 1),
            names => words::list(names, "or", 2),
        },
    }
}

/// The window that the sides call for, row by row: `?` where they leave a choice, `!` where they disagree.
fn window(model: &Model, sides: &[Side]) -> Option<String> {
    let (rules, width) = (&model.rules, model.rules.footprint()[0]);
    let mark = |offset: usize| {
        let tiles = |(_, allowed): &Side| {
            allowed.iter_ones().map(|value| rules.tiles_of(value)[offset]).collect::<IndexSet<TileId>>()
        };
        let common = sides.iter().map(tiles).reduce(|common, tiles| &common & &tiles).unwrap_or_default();
        let glyph = match common.first() {
            None => "!",
            Some(&tile) if common.len() == 1 => &model.tileset[tile].glyph,
            Some(_) => "?",
        };
        format!("{}{glyph}", if offset > 0 && offset.is_multiple_of(width) { "/" } else { "" })
    };
    let volume = rules.tiles_of(0).len();
    (volume <= MAX_SPELT && sides.iter().all(|(_, allowed)| allowed.any())).then(|| (0..volume).map(mark).collect())
}
