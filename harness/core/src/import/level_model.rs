//! The model that suits levels made of tile art.

use wavemill_engine::{Map, Windows};

use super::patterns;
use crate::recipe::{Learning, ModelKind};

/// The most patterns in a model that nobody asked for.
const MAX_PATTERNS: usize = 4096;

/// The largest windows that repeat, or else pairs of neighbours.
pub fn defaults(maps: &[Map]) -> Learning {
    let side = [3, 2].into_iter().find(|&side| repeats(maps, side));
    let model = Some(if side.is_some() { ModelKind::Overlapping } else { ModelKind::Adjacent });
    Learning { model, pattern_size: side.or(Some(2)), ..Learning::default() }
}

/// Whether the maps have enough repeats of their windows of this side for them to be put together in
/// new ways. Where most are seen only once, the solver can only copy the map or fill it with one tile.
/// Windows of one tile are left out, so that a wide empty margin makes no difference.
pub fn repeats(maps: &[Map], side: usize) -> bool {
    let windows = Windows { size: [side, side, 1], wrap: [false; 3], symmetry: 1 };
    patterns::learn(maps, &vec![1.0; maps.len()], windows).is_ok_and(|(found, _)| {
        let is_mixed = |pattern: &Map| pattern.tiles.iter().any(|&tile| tile != pattern.tiles[0]);
        let counts = found.patterns.iter().zip(&found.counts).filter(|(pattern, _)| is_mixed(pattern));
        let (once, all) = counts.fold((0, 0), |(once, all), (_, &count)| (once + u64::from(count == 1), all + count));
        2 * once < all && found.patterns.len() <= MAX_PATTERNS
    })
}
