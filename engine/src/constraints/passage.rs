//! Which tiles a walk may stand on, and through which of their sides it may pass.

use std::sync::Arc;

use super::network::Sides;
use crate::{Direction, Rules, TileId, TileMask, Wave, bits};

/// Up to this many words, looking up each byte of a domain is quicker than testing it against each side's mask.
const MAX_LOOKED_UP_WORDS: usize = 4;

/// For each byte of a word of values, and each set of them: the sides that some have, and above those the sides that some lack.
type ByteSides = [[u32; 256]; 8];

/// The walkable tiles and their open sides. A walk crosses an edge that both tiles open.
#[derive(Debug, Clone)]
pub struct Passage {
    pub(super) walkable: Arc<TileMask>,
    /// The tiles open in each direction. Empty when every walkable tile is open on all sides.
    opens: Vec<Arc<TileMask>>,
    all_sides: u16,
    /// By tile, its open sides and [`Sides::NODE`], or 0 if it is not walkable.
    sides_of: Arc<[u16]>,
    /// For each word of a domain. Empty where the masks serve.
    byte_sides: Arc<[ByteSides]>,
}

impl Passage {
    /// `tiles` lists each walkable tile with its open sides, a bit per [`Direction::index`].
    pub fn new(rules: &Rules, tiles: &[(TileId, u8)]) -> Self {
        let all_sides = (1 << rules.directions().len()) - 1;
        let open = |sides: u8| {
            Arc::new(rules.mask(tiles.iter().filter(|(_, open)| open & sides == sides).map(|(tile, _)| *tile)))
        };
        let opens = match tiles.iter().all(|(_, open)| open & all_sides == all_sides) {
            true => Vec::new(),
            false => (0..rules.directions().len()).map(|direction| open(1 << direction)).collect(),
        };
        let mut sides_of = vec![0; tiles.iter().map(|&(tile, _)| usize::from(tile) + 1).max().unwrap_or(0)];
        for &(tile, open) in tiles {
            sides_of[usize::from(tile)] = u16::from(open & all_sides) | Sides::NODE;
        }
        let is_looked_up = !opens.is_empty() && rules.footprint() == [1; 3] && rules.words() <= MAX_LOOKED_UP_WORDS;
        let byte_sides =
            (0..rules.words()).filter(|_| is_looked_up).map(|word| byte_sides(rules, &sides_of, word)).collect();
        Self { walkable: open(0), opens, all_sides: all_sides.into(), sides_of: sides_of.into(), byte_sides }
    }

    /// The walkable tiles that are open in a direction.
    pub(super) fn open(&self, direction: Direction) -> &Arc<TileMask> {
        self.opens.get(direction.index()).unwrap_or(&self.walkable)
    }

    /// Each set of open sides that some walkable tiles have, with those tiles.
    pub(super) fn shapes(&self) -> impl Iterator<Item = (u16, Vec<TileId>)> {
        (0..=self.all_sides).filter_map(|sides| {
            let tiles = (0..).zip(self.sides_of.iter()).filter(|&(_, &own)| own == sides | Sides::NODE);
            let tiles: Vec<TileId> = tiles.map(|(tile, _)| tile).collect();
            (!tiles.is_empty()).then_some((sides, tiles))
        })
    }

    /// Whether the site's tile may and must be walkable, and the directions in which it may and must be open.
    #[inline]
    pub(super) fn sides(&self, wave: &Wave, site: usize) -> Sides {
        let mut found = 0;
        if !self.byte_sides.is_empty() && !wave.is_void(site) {
            for (word, tables) in wave.domain(site).iter().zip(self.byte_sides.iter()) {
                for (byte, table) in word.to_le_bytes().into_iter().zip(tables) {
                    found |= table[usize::from(byte)];
                }
            }
        }
        match found {
            0 => self.sides_by_masks(wave, site),
            _ => Sides { may: found as u16, must: !(found >> 16) as u16 },
        }
    }

    fn sides_by_masks(&self, wave: &Wave, site: usize) -> Sides {
        let (may, must) = wave.may_and_must(site, &self.walkable);
        let first = if self.opens.is_empty() { Sides::NODE | self.all_sides } else { Sides::NODE };
        let mut sides = Sides { may: first * u16::from(may), must: first * u16::from(must) };
        if may {
            for (way, open) in self.opens.iter().enumerate() {
                let (may, must) = wave.may_and_must(site, open);
                sides.may |= u16::from(may) << way;
                sides.must |= u16::from(must) << way;
            }
        }
        sides
    }
}

fn byte_sides(rules: &Rules, sides_of: &[u16], word: usize) -> ByteSides {
    let of_value = |value: usize| {
        let sides = sides_of.get(usize::from(rules.tiles_of(value)[0])).copied().unwrap_or(0);
        u32::from(sides) | u32::from(!sides) << 16
    };
    std::array::from_fn(|byte| {
        std::array::from_fn(|set| {
            let values = bits::ones(set as u64).map(|bit| 64 * word + 8 * byte + bit);
            values.filter(|&value| value < rules.values()).fold(0, |found, value| found | of_value(value))
        })
    })
}
