//! The part of a page that sets levels beside their sample.

use wavemill_core::base::text::{count, number, percent, shortened};
use wavemill_core::diagnose::pictures;
use wavemill_core::generate::Generator;
use wavemill_core::tiles::{Art, Level, mix};

use super::{Page, Picture};

/// The most pictures of samples and of levels, and the most tiles that are named as lacking or in excess.
const MAX_SAMPLES: usize = 3;
const MAX_LEVELS: usize = 3;
const MAX_TILES: usize = 4;
/// A smaller difference in a tile's share is not worth a row.
const MIN_DIFFERENCE: f64 = 0.002;
const MAX_NAME: usize = 32;

/// Adds the section, if the levels have a sample.
pub fn beside_the_sample(page: &mut Page, generator: &Generator, levels: &[&Level]) {
    let Some(learned) = generator.model().learned.as_ref().filter(|_| !levels.is_empty()) else { return };
    let tileset = pictures::drawable(generator.tileset());
    let (tile_count, void) = (tileset.tiles.len(), generator.constraints().void_tile());
    let sample = mix::shares(learned.samples.iter().zip(learned.weights.iter().copied()), tile_count, None);
    let each: Vec<Vec<f64>> = levels.iter().map(|level| mix::shares([(&level.map, 1.0)], tile_count, void)).collect();
    let mean = |of: &dyn Fn(&Vec<f64>) -> f64| each.iter().map(of).sum::<f64>() / each.len() as f64;

    // A map that is too large to draw is left out.
    let samples = learned.samples.iter().take(MAX_SAMPLES).map(|map| Level { map: map.clone(), ..Level::default() });
    let mut gallery: Vec<_> = samples.filter_map(|level| Picture::of("the sample", &level, &tileset).ok()).collect();
    for (level, shares) in levels.iter().zip(&each).take(MAX_LEVELS) {
        let caption = format!("seed {}, tile distance {}", level.seed, number(mix::distance(shares, &sample)));
        gallery.extend(Picture::of(caption, level, &tileset).ok());
    }
    let kinds = |shares: &Vec<f64>| shares.iter().zip(&sample).filter(|&(&ours, &theirs)| ours * theirs > 0.0).count();
    page.section("Beside the sample").gallery(gallery).text(format!(
        "Over {} of them, a level has on average {} of the sample's {} kinds of tile, and {} of its cells would \
         have to change for it to have the sample's mix.",
        count(levels.len() as u64),
        number(mean(&|shares| kinds(shares) as f64)),
        count(kinds(&sample) as u64),
        percent(mean(&|shares| mix::distance(shares, &sample))),
    ));

    let ours: Vec<f64> = (0..tile_count).map(|tile| mean(&|shares| shares[tile])).collect();
    for (heading, sign) in [("Missing, or too scarce", -1.0), ("In excess", 1.0)] {
        let excess = |tile: usize| sign * (ours[tile] - sample[tile]);
        let is_missing = |tile: usize| sign < 0.0 && ours[tile] == 0.0 && sample[tile] > 0.0;
        let mut tiles: Vec<usize> =
            (0..tile_count).filter(|&tile| excess(tile) >= MIN_DIFFERENCE || is_missing(tile)).collect();
        tiles.sort_by(|&a, &b| excess(b).total_cmp(&excess(a)));
        tiles.truncate(MAX_TILES);
        if tiles.is_empty() {
            continue;
        }
        let name = |tile: usize| shortened(&tileset.tiles[tile].name, MAX_NAME);
        let rows = tiles.iter().map(|&tile| vec![name(tile), percent(sample[tile]), percent(ours[tile])]);
        page.heading(heading).table(&["tile", "in the sample", "in the levels"], rows);
        let portraits = tiles.iter().filter_map(|&tile| match &tileset.tiles[tile].art {
            Art::Image(image) => Picture::new(name(tile), image).ok(),
            _ => None,
        });
        page.gallery(portraits.collect::<Vec<_>>());
    }
}
