//! What an undecided site looks like: its options, mixed by weight.

use wavemill_engine::{TileId, Wave};

use crate::tiles::{Native, Tileset};

/// What shows through a transparent tile, and where nothing can stand.
pub const PAPER: [u8; 3] = [244, 244, 240];
/// The parts into which a site is shared out. Few enough that like sites get the very same mix.
const PARTS: f64 = 64.0;

/// Tiles in rising order, each with its parts of a site.
pub type Mix = [(TileId, u8)];

/// Works out one site's mix after another, reusing its memory.
pub struct Mixer {
    weights: Vec<f64>,
    mix: Vec<(TileId, u8)>,
}

impl Mixer {
    /// A mixer for a set of that many tiles.
    pub fn new(tiles: usize) -> Self {
        Self { weights: vec![0.0; tiles], mix: Vec::new() }
    }

    /// The mix of a site that is decided.
    pub fn only(&mut self, tile: TileId) -> &Mix {
        self.mix.clear();
        self.mix.push((tile, PARTS as u8));
        &self.mix
    }

    /// The site's mix, which is empty if it is dead or void.
    pub fn mix(&mut self, wave: &Wave, site: usize) -> &Mix {
        self.mix.clear();
        let mut total = 0.0;
        for (tile, weight) in wave.options(site) {
            // A pinned tile may weigh nothing.
            let (sum, weight) = (&mut self.weights[usize::from(tile)], weight.max(1e-12));
            if *sum == 0.0 {
                self.mix.push((tile, 0));
            }
            *sum += weight;
            total += weight;
        }
        self.mix.sort_unstable();
        // Rounding the running sum loses no part, however many tiles share the site.
        let (mut running, mut given) = (0.0, 0);
        for (tile, parts) in &mut self.mix {
            running += std::mem::take(&mut self.weights[usize::from(*tile)]);
            let reached = (PARTS * running / total + 0.5) as u8;
            *parts = reached - std::mem::replace(&mut given, reached);
        }
        self.mix.retain(|&(_, parts)| parts > 0);
        &self.mix
    }

    /// The site's glyph, which is blank until it is decided, and its colour.
    pub fn look<'a>(&mut self, wave: &Wave, site: usize, tileset: &'a Tileset) -> (&'a str, [u8; 4]) {
        let tile = wave.tile(site).filter(|_| !matches!(tileset.native, Native::Pixels));
        (tile.map_or("", |tile| &tileset[tile].glyph), blend(self.mix(wave, site), |tile| tileset[tile].colour.0))
    }
}

/// The opaque colour of a mix whose tiles have the colours that `colour` gives.
pub fn blend(mix: &Mix, colour: impl Fn(TileId) -> [u8; 4]) -> [u8; 4] {
    const WHOLE: u32 = 255 * PARTS as u32;
    let (mut sums, mut cover) = ([0; 3], 0);
    for &(tile, parts) in mix {
        let [red, green, blue, alpha] = colour(tile).map(u32::from);
        let share = alpha * u32::from(parts);
        (sums, cover) = ([sums[0] + share * red, sums[1] + share * green, sums[2] + share * blue], cover + share);
    }
    let part = |at: usize| ((sums[at] + (WHOLE - cover) * u32::from(PAPER[at])) / WHOLE) as u8;
    [part(0), part(1), part(2), 255]
}
