//! A picture of where jobs meet their first contradiction.

use image::{Rgba, RgbaImage};

use super::Pilot;
use wavemill_core::base::Result;
use wavemill_core::diagnose::pictures::{MAP_SIDE, RED};
use wavemill_core::render::sheet::sheet;

/// The most boxes along a side of a heat map.
const MAX_BOXES: usize = 24;

/// Where the pilot's cells died, seen from above: the redder a box, the more of them.
pub fn heat(pilot: &Pilot) -> Result<RgbaImage> {
    let [width, height, _] = pilot.grid.size();
    // Few deaths in many boxes would show only chance.
    let boxes = (pilot.sites.len() / 2).isqrt().clamp(8, MAX_BOXES);
    let step = width.max(height).div_ceil(boxes);
    let size = [width.div_ceil(step), height.div_ceil(step)];
    let mut counts = vec![0u32; size[0] * size[1]];
    for [x, y, _] in pilot.sites.iter().map(|&site| pilot.grid.position(site)) {
        counts[y * size[1] / height * size[0] + x * size[0] / width] += 1;
    }
    let (most, scale) =
        (counts.iter().copied().max().unwrap_or(0).max(1), MAP_SIDE / 4 * 3 / size[0].max(size[1]) as u32);
    let image = RgbaImage::from_fn(size[0] as u32 * scale, size[1] as u32 * scale, |x, y| {
        let count = counts[(y / scale) as usize * size[0] + (x / scale) as usize];
        Rgba(RED.0.map(|part| (255 - u32::from(255 - part) * count / most) as u8))
    });
    sheet(&[(format!("white: none, red: {most} of {}", pilot.sites.len()), image)])
}
