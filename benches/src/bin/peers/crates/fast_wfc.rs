//! The `fastwfc` crate, which wraps the overlapping model of the C++ library fast-wfc.

use std::time::Instant;

use fastwfc::Overlapping;
use fastwfc_image::{Rgba, RgbaImage};
use wavemill::Generator;

use super::Contender;

pub fn contender(generator: &Generator) -> Option<Contender> {
    let (learned, grid) = (generator.model().learned.as_ref()?, generator.grid());
    let (sample, side) = (&learned.samples[0], learned.windows.size[0] as u64);
    let pixel = |x: u32, y: u32| Rgba(u32::from(sample.at([x as usize, y as usize, 0])).to_le_bytes());
    let image = RgbaImage::from_fn(sample.size[0] as u32, sample.size[1] as u32, pixel);
    let mut whole = Overlapping::new(grid.size()[1] as u64, grid.size()[0] as u64, side);
    whole
        .symmetry(learned.windows.symmetry as u8)
        .periodic_input(learned.windows.wrap[0])
        .periodic_output(grid.wrap()[0]);
    let one_cell = Overlapping { out_height: side, out_width: side, periodic_output: false, ..whole };
    Some(Box::new(move |_| {
        let timed = |options: Overlapping| {
            let (image, began) = (image.clone(), Instant::now());
            (options.generate(image, 1).is_some(), began.elapsed())
        };
        // It builds its rules on every call, which the others are not timed on.
        let ((solved, took), (_, building)) = (timed(whole), timed(one_cell));
        (solved, took.saturating_sub(building))
    }))
}
