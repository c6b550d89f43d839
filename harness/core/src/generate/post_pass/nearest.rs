//! A picker and a cell order that stay as close as they can to a given map, so that solving again changes little.

use std::sync::{Arc, Mutex, MutexGuard};

use wavemill_engine::{CellOrder, Choice, Picker, Random, Rules, TileId, Wave};

/// A site decided more often than this is one where staying close keeps failing, and is drawn freely.
const MAX_VISITS: u8 = 3;

/// The map to stay close to, on the solver's own grid.
#[derive(Default)]
pub struct Original {
    pub tiles: Vec<TileId>,
    /// The sites that may change, those nearest to the edit first. They are decided from the last,
    /// which keeps the far ones as they were.
    pub free: Vec<usize>,
}

/// Picks the value that agrees with the original at the most sites. Its copies share that map.
#[derive(Clone, Default)]
pub struct Nearest {
    original: Arc<Mutex<Original>>,
    visits: Vec<u8>,
    /// The original's tiles under the cell being decided.
    wanted: Vec<Option<TileId>>,
}

impl Nearest {
    pub fn original(&self) -> MutexGuard<'_, Original> {
        self.original.lock().expect("only one thread uses it")
    }
}

impl CellOrder for Nearest {
    fn fork(&self) -> Box<dyn CellOrder> {
        Box::new(self.clone())
    }

    fn next(&mut self, wave: &Wave, _: &[u32], _: &mut Random) -> Option<usize> {
        let free = &mut self.original().free;
        std::iter::from_fn(|| free.pop()).find(|&site| !wave.is_decided(site))
    }
}

impl Picker for Nearest {
    fn fork(&self) -> Box<dyn Picker> {
        Box::new(self.clone())
    }

    fn start(&mut self, _: &Rules) {
        let sites = self.original().tiles.len();
        self.visits.clear();
        self.visits.resize(sites, 0);
    }

    fn pick(&mut self, choice: &Choice<'_>, random: &mut Random) -> usize {
        let (grid, rules) = (choice.wave.grid(), choice.wave.rules());
        self.visits[choice.site] = self.visits[choice.site].saturating_add(1);
        let mut wanted = std::mem::take(&mut self.wanted);
        wanted.clear();
        if self.visits[choice.site] <= MAX_VISITS {
            let (original, corner) = (self.original(), grid.position(choice.site));
            let [width, height, depth] = rules.footprint().map(|side| side as isize);
            let offsets = (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
            wanted.extend(offsets.map(|offset| grid.shifted(corner, offset).map(|site| original.tiles[site])));
        }
        // The best so far, and the weight of all that tie with it, among which it is a weighted draw.
        let (mut picked, mut most, mut tied) = (0, 0, 0);
        for value in choice.values() {
            let agreed = rules.tiles_of(value).iter().zip(&wanted).filter(|&(&tile, &want)| Some(tile) == want).count();
            if agreed >= most {
                let weight = choice.weights[value] as usize;
                (most, tied) = (agreed, weight + if agreed == most { tied } else { 0 });
                picked = if random.below(tied) < weight { value } else { picked };
            }
        }
        self.wanted = wanted;
        picked
    }
}
