//! The sites that a block keeps as it finds them: its rim, and a ragged fringe inside that.

use wavemill_engine::Random;

#[derive(Default)]
pub struct Edge {
    /// How deep it is at each place along the west, east, north and south sides.
    depths: [Vec<usize>; 4],
    sites: Vec<usize>,
}

impl Edge {
    /// Draws the edge of a block of `size`, given the rim and the deepest fringe on x and on y.
    pub fn draw(&mut self, size: [usize; 3], bounds: [(usize, usize); 2], random: &mut Random) -> &[usize] {
        for (side, depths) in self.depths.iter_mut().enumerate() {
            let (rim, fringe) = bounds[side / 2];
            let length = size[1 - side / 2];
            depths.clear();
            // Level steps of any depth spread the meeting of old and new tiles evenly, and keep it short.
            while depths.len() < length {
                let step = 1 + fringe / 2 + random.below(fringe + 1);
                depths.resize(length.min(depths.len() + step), rim + random.below(fringe + 1));
            }
        }
        let ([width, length, height], [west, east, north, south]) = (size, &self.depths);
        self.sites.clear();
        for row in 0..length * height {
            let y = row % length;
            let is_kept = |&x: &usize| x < west[y] || width - x <= east[y] || y < north[x] || length - y <= south[x];
            self.sites.extend((0..width).filter(is_kept).map(|x| row * width + x));
        }
        &self.sites
    }
}
