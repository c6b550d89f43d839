//! The one form that all rules compile to: weights, and a relation per direction.
//!
//! Invariant: `a` allows `b` in a direction exactly when `b` allows `a` in the opposite one.

mod hex_patterns;

use std::hash::Hash;

use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;

pub use self::hex_patterns::{HexPattern, HexWindows};

use crate::{Direction, Error, Lattice, MAX_VALUES, TileId, bits};

/// Rules of up to this many values have so few domains that all can be listed. They always propagate fully.
pub(crate) const MAX_TINY_VALUES: usize = 12;

/// What may stand in one direction. Values with the same row of the relation form a class.
#[derive(Debug, Clone)]
pub(crate) struct Relation {
    pub class_of: Vec<u32>,
    pub rows: Vec<Vec<u64>>,
}

impl Relation {
    fn new(rows: impl Iterator<Item = Vec<u64>>) -> Self {
        let mut classes = FxHashMap::default();
        let mut relation = Self { class_of: Vec::new(), rows: Vec::new() };
        for row in rows {
            let class = *classes.entry(row).or_insert_with_key(|row| {
                relation.rows.push(row.clone());
                relation.rows.len() as u32 - 1
            });
            relation.class_of.push(class);
        }
        relation
    }

    /// How many values each class has.
    pub fn class_sizes(&self) -> Vec<u16> {
        let mut sizes = vec![0; self.rows.len()];
        self.class_of.iter().for_each(|&class| sizes[class as usize] += 1);
        sizes
    }

    pub fn row(&self, value: usize) -> &[u64] {
        &self.rows[self.class_of[value] as usize]
    }
}

/// Weighted values, and which may stand beside which.
#[derive(Debug, Clone)]
pub struct Rules {
    weights: Vec<f64>,
    pub(crate) relations: Vec<Relation>,
    footprint: [usize; 3],
    tiles: Vec<TileId>,
    lattice: Lattice,
    /// Under the overlapping model on hexagons, the windows and what each value has in its own.
    hex_patterns: Option<(HexWindows, Vec<HexPattern>)>,
}

impl Rules {
    /// Rules from a test `allows(a, direction, b)`: may `b` stand that way from `a`? It is asked
    /// about east, south and up; the other directions follow.
    pub fn from_fn(
        axes: usize,
        weights: &[f64],
        allows: impl Fn(usize, Direction, usize) -> bool,
    ) -> Result<Self, Error> {
        let values = 0..weights.len();
        let pairs = Direction::ALL.into_iter().take(2 * axes).step_by(2).flat_map(|direction| {
            let values = values.clone();
            values.clone().flat_map(move |a| values.clone().map(move |b| (a, direction, b)))
        });
        Self::from_pairs(axes, weights, pairs.filter(|&(a, direction, b)| allows(a, direction, b)))
    }

    /// Rules from pairs `(a, direction, b)`: `b` may stand that way from `a`, and so the reverse.
    pub fn from_pairs(
        axes: usize,
        weights: &[f64],
        pairs: impl IntoIterator<Item = (usize, Direction, usize)>,
    ) -> Result<Self, Error> {
        Self::from_pairs_on(Lattice::Square, axes, weights, pairs)
    }

    /// The same for cells of any shape.
    pub fn from_pairs_on(
        lattice: Lattice,
        axes: usize,
        weights: &[f64],
        pairs: impl IntoIterator<Item = (usize, Direction, usize)>,
    ) -> Result<Self, Error> {
        let mut rules = Self::without_relations(lattice, axes, weights)?;
        let mut rows = vec![vec![vec![0; rules.words()]; weights.len()]; lattice.directions(axes).len()];
        for (a, direction, b) in pairs {
            if a.max(b) >= weights.len() || direction.index() >= rows.len() {
                return Err(Error::Mismatch("a pair names a value or a direction that the rules lack"));
            }
            bits::insert(&mut rows[direction.index()][a], b);
            bits::insert(&mut rows[direction.opposite().index()][b], a);
        }
        rules.relations = rows.into_iter().map(|rows| Relation::new(rows.into_iter())).collect();
        Ok(rules)
    }

    /// Rules from sockets, matched by hashing. `socket(value, direction)` gives what that side
    /// shows and what it wants to meet; two sides fit when each shows what the other wants.
    pub fn from_sockets<K: Hash + Eq>(
        axes: usize,
        weights: &[f64],
        socket: impl Fn(usize, Direction) -> (K, K),
    ) -> Result<Self, Error> {
        Self::from_sockets_on(Lattice::Square, axes, weights, socket)
    }

    /// The same for cells of any shape.
    pub fn from_sockets_on<K: Hash + Eq>(
        lattice: Lattice,
        axes: usize,
        weights: &[f64],
        socket: impl Fn(usize, Direction) -> (K, K),
    ) -> Result<Self, Error> {
        let mut rules = Self::without_relations(lattice, axes, weights)?;
        let nothing = vec![0; rules.words()];
        for &direction in lattice.directions(axes) {
            let mut facing = FxHashMap::default();
            for value in 0..weights.len() {
                let (shows, wants) = socket(value, direction.opposite());
                bits::insert(facing.entry((wants, shows)).or_insert_with(|| nothing.clone()), value);
            }
            let row = |value| facing.get(&socket(value, direction)).unwrap_or(&nothing).clone();
            rules.relations.push(Relation::new((0..weights.len()).map(row)));
        }
        Ok(rules)
    }

    pub(crate) fn check(weights: &[f64]) -> Result<(), Error> {
        if !(1..=MAX_VALUES).contains(&weights.len()) {
            return Err(Error::Values(weights.len()));
        }
        let bad = weights.iter().find(|weight| !weight.is_finite() || **weight < 0.0);
        bad.map_or(Ok(()), |&weight| Err(Error::Weight(weight)))
    }

    fn without_relations(lattice: Lattice, axes: usize, weights: &[f64]) -> Result<Self, Error> {
        Self::check(weights)?;
        if !(1..=3).contains(&axes) {
            return Err(Error::Mismatch("rules have 1, 2 or 3 axes"));
        } else if lattice.is_hex() && axes != 2 {
            return Err(Error::Mismatch("hexagons have 2 axes"));
        }
        let tiles = (0..weights.len() as TileId).collect();
        Ok(Self {
            weights: weights.to_vec(),
            relations: Vec::new(),
            footprint: [1; 3],
            tiles,
            lattice,
            hex_patterns: None,
        })
    }

    pub(crate) fn with_patterns(self, footprint: [usize; 3], tiles: Vec<TileId>) -> Self {
        Self { footprint, tiles, ..self }
    }

    /// The same rules, with value `v` standing for the single tile `tiles[v]`. Several values may
    /// stand for one tile.
    ///
    /// # Panics
    /// Unless there is one tile per value.
    pub fn with_tiles(self, tiles: Vec<TileId>) -> Self {
        assert_eq!(tiles.len(), self.values(), "one tile per value");
        self.with_patterns([1; 3], tiles)
    }

    /// The same rules with other weights, one per value.
    pub fn with_weights(self, weights: Vec<f64>) -> Result<Self, Error> {
        Self::check(&weights)?;
        if weights.len() != self.values() {
            return Err(Error::Mismatch("each value needs one weight"));
        }
        Ok(Self { weights, ..self })
    }

    /// How many values there are.
    pub fn values(&self) -> usize {
        self.weights.len()
    }

    /// 1, 2 or 3.
    pub fn axes(&self) -> usize {
        if self.lattice.is_hex() { 2 } else { self.relations.len() / 2 }
    }

    /// The shape of the cells. Rules for hexagons serve any stagger; this is that of their samples.
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The directions in which a value has neighbours.
    pub fn directions(&self) -> &'static [Direction] {
        &Direction::ALL[..self.relations.len()]
    }

    /// Under the overlapping model on hexagons, the windows and each value's pattern.
    pub fn hex_patterns(&self) -> Option<(HexWindows, &[HexPattern])> {
        self.hex_patterns.as_ref().map(|(windows, patterns)| (*windows, &patterns[..]))
    }

    /// Each value's weight. A value of weight 0 stands only where a limit leaves nothing else.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// The size of a value in tiles: 1 × 1 × 1, unless values are patterns.
    pub fn footprint(&self) -> [usize; 3] {
        self.footprint
    }

    /// The tiles that a value stands for, in site order.
    #[inline]
    pub fn tiles_of(&self, value: usize) -> &[TileId] {
        &self.tiles[value * self.volume()..][..self.volume()]
    }

    /// The value that stands for these tiles.
    pub fn value_of(&self, tiles: &[TileId]) -> Option<usize> {
        (0..self.values()).find(|&value| self.tiles_of(value) == tiles)
    }

    /// The values that may stand in `direction` from `value`, in rising order.
    pub fn neighbours(&self, value: usize, direction: Direction) -> impl Iterator<Item = usize> + Clone {
        bits::members(self.relations[direction.index()].row(value))
    }

    /// A set of tiles, in the form that a [`Wave`](crate::Wave) tests quickly.
    pub fn mask(&self, tiles: impl IntoIterator<Item = TileId>) -> TileMask {
        let mut mask = TileMask { tiles: BitVec::new(), values: vec![0; self.volume() * self.words()] };
        for tile in tiles.into_iter().map(usize::from) {
            mask.tiles.resize(mask.tiles.len().max(tile + 1), false);
            mask.tiles.set(tile, true);
        }
        for value in 0..self.values() {
            for (offset, &tile) in self.tiles_of(value).iter().enumerate() {
                if mask.contains(tile) {
                    bits::insert(&mut mask.values[offset * self.words()..], value);
                }
            }
        }
        mask
    }

    /// Every value's tiles end to end, and how many each has.
    pub(crate) fn all_tiles(&self) -> (&[TileId], usize) {
        (&self.tiles, self.volume())
    }

    pub(crate) fn words(&self) -> usize {
        bits::words_for(self.values())
    }

    #[inline]
    fn volume(&self) -> usize {
        self.footprint.iter().product()
    }
}

/// A set of tiles, made by [`Rules::mask`].
#[derive(Debug, Clone)]
pub struct TileMask {
    tiles: BitVec,
    /// For each offset in the footprint, the values that have one of the tiles there.
    values: Vec<u64>,
}

impl TileMask {
    /// Whether the tile is in the set.
    pub fn contains(&self, tile: TileId) -> bool {
        self.tiles.get(usize::from(tile)).is_some_and(|bit| *bit)
    }

    #[inline]
    pub(crate) fn values(&self, offset: usize, words: usize) -> &[u64] {
        &self.values[offset * words..][..words]
    }
}
