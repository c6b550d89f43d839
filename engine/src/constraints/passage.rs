//! Which tiles a walk may stand on, and through which of their sides it may pass.

use std::sync::Arc;

use crate::{Direction, Rules, TileId, TileMask, Wave};

/// The walkable tiles and their open sides. A walk crosses an edge that both tiles open.
#[derive(Debug, Clone)]
pub struct Passage {
    pub(super) walkable: Arc<TileMask>,
    /// The tiles open in each direction. Empty when every walkable tile is open on all sides.
    opens: Vec<Arc<TileMask>>,
    all_sides: u8,
}

impl Passage {
    /// In [`Self::state`]: the site may be walkable.
    pub(super) const MAY: u8 = 1 << 6;
    /// In [`Self::state`]: the site must be walkable.
    pub(super) const MUST: u8 = 1 << 7;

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
        Self { walkable: open(0), opens, all_sides }
    }

    /// The walkable tiles that are open in a direction.
    pub(super) fn open(&self, direction: Direction) -> &Arc<TileMask> {
        self.opens.get(direction.index()).unwrap_or(&self.walkable)
    }

    /// [`Self::MAY`], [`Self::MUST`], and a bit for each direction in which the site may be open.
    #[inline]
    pub(super) fn state(&self, wave: &Wave, site: usize) -> u8 {
        let (may, must) = wave.may_and_must(site, &self.walkable);
        if !may {
            return 0;
        }
        let sides = match self.opens.is_empty() {
            true => self.all_sides,
            false => (0..).zip(&self.opens).map(|(bit, open)| u8::from(wave.may(site, open)) << bit).sum(),
        };
        sides | Self::MAY | if must { Self::MUST } else { 0 }
    }
}
