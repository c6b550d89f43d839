//! Exceptions to a model's rules, and the rules that they leave.

mod parse;

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use wavemill_engine::{Direction, Grid, HexPattern, Map, Patterns, Rules, TileId};

use super::{Bottom, Model, Pair, StatedRules};
use crate::base::{Error, Result};
use crate::recipe::Constraints;

/// The most pairs that all exceptions together may name, counting each side.
const MAX_PAIRS: usize = 1 << 22;

/// What is asked for beside a source's own rules.
#[derive(Debug, Clone, Default)]
pub struct Exceptions {
    /// Pairs that are forbidden or allowed. Where two exceptions differ, the narrower holds.
    pub pairs: Vec<PairException>,
    /// What no map may hold. Each fits in one pattern, or is two neighbours.
    pub figures: Vec<Figure>,
}

/// One `forbid` or `allow`, on one of its sides.
#[derive(Debug, Clone)]
pub struct PairException {
    /// `forbid` or `allow`.
    pub verdict: Verdict,
    /// Its value as it was written.
    pub text: String,
    /// The tiles that it starts from, in rising order.
    pub first: Vec<TileId>,
    /// Their neighbours, in rising order.
    pub second: Vec<TileId>,
    /// The side of the first on which the second stands.
    pub side: Direction,
    /// How many pairs the whole value names, counting each of its sides.
    pub breadth: usize,
}

/// What an exception says of its pairs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// They never meet.
    Forbid,
    /// They may meet.
    Allow,
}

/// One drawing of a negative sample.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Figure {
    /// The least box round it.
    pub size: [usize; 3],
    /// Each drawn cell's place in that box, and the tiles that match it, in rising order.
    pub cells: Vec<([usize; 3], Vec<TileId>)>,
}

impl Verdict {
    /// The option that gives it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Forbid => "forbid",
            Self::Allow => "allow",
        }
    }
}

impl PairException {
    fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.first.iter().flat_map(move |&a| self.second.iter().map(move |&b| forward(a, self.side, b)))
    }

    fn blame(&self, message: String) -> Error {
        Error::input(message).at_key(&[self.verdict.key()]).about(&self.text)
    }
}

impl Figure {
    /// Whether it stands anywhere in a pattern.
    fn is_in(&self, pattern: &Map) -> bool {
        let fits = |corner: &[usize; 3]| (0..3).all(|axis| corner[axis] + self.size[axis] <= pattern.size[axis]);
        pattern.positions().filter(fits).any(|corner| {
            self.cells.iter().all(|(offset, tiles)| {
                tiles.binary_search(&pattern.at([0, 1, 2].map(|axis| corner[axis] + offset[axis]))).is_ok()
            })
        })
    }
}

/// The exception that holds for each pair that has any.
type Decisions<'a> = FxHashMap<Pair, &'a PairException>;

impl Model {
    /// Changes the rules by the exceptions that are `asked` for, and by the `figures` of negative samples.
    pub(crate) fn make_exceptions(&mut self, asked: &Constraints, figures: Vec<Figure>, grid: &Grid) -> Result<()> {
        let exceptions = Exceptions { pairs: parse::all(asked, &self.tileset, grid)?, figures };
        if exceptions.pairs.is_empty() && exceptions.figures.is_empty() {
            return Ok(());
        }
        let decisions = self.decide(&exceptions.pairs)?;
        let rules = if self.rules.footprint() == [1; 3] && self.rules.hex_patterns().is_none() {
            self.edited_pairs(&decisions, &exceptions.figures)?
        } else {
            self.remaining_patterns(&decisions, &exceptions.figures)?
        };
        if let Some(learned) = &mut self.learned
            && let Some(Bottom::Pattern(value)) = &mut learned.ground
        {
            *value = rules.value_of(self.rules.tiles_of(*value)).ok_or_else(|| {
                let error = Error::input("the ground pattern holds what is forbidden").at_key(&["ground"]);
                error.help("choose another pattern with --ground=INDEX, or forbid less")
            })?;
        }
        self.rules = Arc::new(rules);
        let rules = Box::new(std::mem::replace(&mut self.stated, StatedRules::None));
        self.stated = StatedRules::Excepted { rules, exceptions };
        Ok(())
    }

    /// Whether the exceptions forbid the third tile that way from the first.
    pub(crate) fn forbids<'a>(
        &self,
        exceptions: &'a Exceptions,
    ) -> Result<impl Fn(TileId, Direction, TileId) -> bool + use<'a>> {
        let decisions = self.decide(&exceptions.pairs)?;
        Ok(move |a, way, b| is_forbidden(&decisions, forward(a, way, b)))
    }

    fn decide<'a>(&self, exceptions: &'a [PairException]) -> Result<Decisions<'a>> {
        let mut by_breadth: Vec<&PairException> = exceptions.iter().collect();
        by_breadth.sort_by_key(|exception| Reverse(exception.breadth));
        if by_breadth.iter().map(|exception| exception.first.len() * exception.second.len()).sum::<usize>() > MAX_PAIRS
        {
            let message = format!("the exceptions name more than the limit of {MAX_PAIRS} pairs of tiles");
            return Err(by_breadth[0].blame(message).help("name fewer tiles; to keep a tile out, use --ban"));
        }
        let mut decisions = Decisions::default();
        let mut ties = FxHashMap::default();
        for exception in by_breadth {
            for pair in exception.pairs() {
                match decisions.insert(pair, exception) {
                    Some(other) if other.breadth > exception.breadth => _ = ties.remove(&pair),
                    Some(other) if other.verdict != exception.verdict => _ = ties.insert(pair, (exception, other)),
                    _ => {}
                }
            }
        }
        if let Some((&pair, (one, other))) = ties.iter().min_by_key(|(pair, _)| **pair) {
            let message = format!("`{}` and `{}` both forbid and allow {}", other.text, one.text, self.describe(pair));
            return Err(one.blame(message).help("leave one out, or make it narrower: the narrower one holds"));
        }
        Ok(decisions)
    }

    fn describe(&self, (a, way, b): Pair) -> String {
        format!(
            "`{}` on the {} side of `{}`",
            self.tileset[b].name,
            self.rules.lattice().name(way),
            self.tileset[a].name
        )
    }

    /// The rules of single tiles, of which several values may stand for one.
    fn edited_pairs(&self, decisions: &Decisions<'_>, figures: &[Figure]) -> Result<Rules> {
        let rules = &self.rules;
        let tiles: Vec<TileId> = (0..rules.values()).map(|value| rules.tiles_of(value)[0]).collect();
        let mut values_of = vec![Vec::new(); self.tileset.tiles.len()];
        for (value, &tile) in tiles.iter().enumerate() {
            values_of[usize::from(tile)].push(value);
        }
        let mut allowed = Vec::new();
        for (&(a, way, b), _) in decisions.iter().filter(|(_, exception)| exception.verdict == Verdict::Allow) {
            for &a in &values_of[usize::from(a)] {
                allowed.extend(values_of[usize::from(b)].iter().map(|&b| (a, way, b)));
            }
        }
        let forward = rules.directions().iter().filter(|way| way.is_forward());
        let sides = forward.flat_map(|&way| (0..rules.values()).map(move |a| (a, way)));
        let own = sides.flat_map(|(a, way)| rules.neighbours(a, way).map(move |b| (a, way, b)));

        let mut drawn = FxHashSet::default();
        for Figure { size, cells } in figures {
            let way = Direction::ALL[2 * size.iter().position(|&side| side == 2).unwrap_or(0)];
            drawn.extend(cells[0].1.iter().flat_map(|&a| cells[1].1.iter().map(move |&b| (a, way, b))));
        }
        let is_kept = |&(a, way, b): &(usize, Direction, usize)| {
            let pair = (tiles[a], way, tiles[b]);
            !drawn.contains(&pair) && !is_forbidden(decisions, pair)
        };
        let pairs = own.chain(allowed).filter(is_kept);
        Ok(Rules::from_pairs_on(rules.lattice(), rules.axes(), rules.weights(), pairs)?.with_tiles(tiles))
    }

    /// The patterns that hold nothing forbidden. None can be added: a pair does not say what surrounds it.
    fn remaining_patterns(&self, decisions: &Decisions<'_>, figures: &[Figure]) -> Result<Rules> {
        let rules = &self.rules;
        let pattern = |value: usize| Map { size: rules.footprint(), tiles: rules.tiles_of(value).to_vec() };
        let mut kept = Vec::new();
        let mut seen = FxHashSet::default();
        for value in 0..rules.values() {
            let pattern = pattern(value);
            let pairs = match rules.hex_patterns() {
                Some((_, patterns)) => pairs_round(&patterns[value]),
                None => pairs_in(&pattern),
            };
            if !pairs.iter().any(|&pair| is_forbidden(decisions, pair))
                && !figures.iter().any(|figure| figure.is_in(&pattern))
            {
                kept.push(value);
            }
            seen.extend(pairs);
        }
        let is_new = |pair: &Pair| decisions[pair].verdict == Verdict::Allow && !seen.contains(pair);
        if let Some(pair) = decisions.keys().copied().filter(is_new).min() {
            let message = format!("the overlapping model cannot allow {}: no window has it", self.describe(pair));
            let help = "add --model adjacent, or draw the pair with its surroundings in a further sample";
            return Err(decisions[&pair].blame(message).help(help));
        }
        if kept.is_empty() {
            let key = if figures.is_empty() { "forbid" } else { "negative" };
            let error = Error::input("every window of the sample holds something forbidden").at_key(&[key]);
            return Err(error.help("forbid less, or lower --pattern-size"));
        }
        let weights: Vec<f64> = kept.iter().map(|&value| rules.weights()[value]).collect();
        if let Some((windows, patterns)) = rules.hex_patterns() {
            let weighted: Vec<_> = kept.iter().map(|&value| patterns[value]).zip(weights).collect();
            return Ok(windows.rules(&weighted)?);
        }
        let patterns = Patterns { counts: vec![1; kept.len()], patterns: kept.into_iter().map(pattern).collect() };
        Ok(patterns.rules(rules.axes(), &weights)?)
    }
}

fn is_forbidden(decisions: &Decisions<'_>, pair: Pair) -> bool {
    decisions.get(&pair).is_some_and(|exception| exception.verdict == Verdict::Forbid)
}

/// A pair as rules list it: toward the east, the south or up.
fn forward(a: TileId, way: Direction, b: TileId) -> Pair {
    if way.is_forward() { (a, way, b) } else { (b, way.opposite(), a) }
}

fn pairs_round(pattern: &HexPattern) -> Vec<Pair> {
    let sides = Direction::ALL.into_iter().zip(pattern.around);
    sides.filter_map(|(way, tile)| Some(forward(pattern.centre, way, tile?))).collect()
}

fn pairs_in(pattern: &Map) -> Vec<Pair> {
    let mut pairs = Vec::new();
    for at in pattern.positions() {
        for axis in (0..3).filter(|&axis| at[axis] + 1 < pattern.size[axis]) {
            let mut next = at;
            next[axis] += 1;
            pairs.push((pattern.at(at), Direction::ALL[2 * axis], pattern.at(next)));
        }
    }
    pairs
}
