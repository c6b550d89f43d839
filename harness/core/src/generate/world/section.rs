//! A piece of an endless world that knows where it lies.

use std::ops::Range;

#[cfg(feature = "threads")]
use rayon::prelude::*;
use wavemill_engine::Map;

/// A range of x and one of y. They are wider than an origin, so that no window's edge overflows.
pub type Area = [Range<i128>; 2];

/// An area's tiles, at the world's full height.
#[derive(Clone)]
pub struct Section {
    pub area: Area,
    pub map: Map,
}

impl Section {
    pub fn blank(area: Area, height: usize) -> Self {
        let [width, length] = sides(&area);
        Self { area, map: Map { size: [width, length, height], tiles: vec![0; width * length * height] } }
    }

    /// An area of the plane that `background` tiles, moved by `shift`.
    pub fn tiled(area: Area, background: &Map, shift: [usize; 2]) -> Self {
        let first =
            [0, 1].map(|axis| area[axis].start.rem_euclid(background.size[axis] as i128) as usize + shift[axis]);
        let mut section = Self::blank(area, background.size[2]);
        let ([width, length, _], [period_x, period_y, _]) = (section.map.size, background.size);
        #[cfg(feature = "threads")]
        let rows = section.map.tiles.par_chunks_mut(width).with_min_len(1024);
        #[cfg(not(feature = "threads"))]
        let rows = section.map.tiles.chunks_mut(width);
        rows.enumerate().for_each(|(row, tiles)| {
            let (y, z) = ((first[1] + row % length) % period_y, row / length);
            let period = &background.tiles[(z * period_y + y) * period_x..][..period_x];
            let after = &period[first[0] % period_x..];
            let (head, rest) = tiles.split_at_mut(after.len().min(width));
            head.copy_from_slice(&after[..head.len()]);
            rest.chunks_mut(period_x).for_each(|run| run.copy_from_slice(&period[..run.len()]));
        });
        section
    }

    /// A copy of an area within this one.
    pub fn cut(&self, area: Area) -> Self {
        let mut part = Self::blank(area, self.map.size[2]);
        part.paste(self);
        part
    }

    /// Takes the other's tiles wherever the two overlap.
    pub fn paste(&mut self, other: &Self) {
        let shared: Area = std::array::from_fn(|axis| {
            self.area[axis].start.max(other.area[axis].start)..self.area[axis].end.min(other.area[axis].end)
        });
        if shared.iter().any(Range::is_empty) {
            return;
        }
        let ([width, _], x) = (sides(&shared), shared[0].start);
        for z in 0..self.map.size[2] {
            for y in shared[1].clone() {
                let (to, from) = (self.site(x, y, z), other.site(x, y, z));
                self.map.tiles[to..][..width].copy_from_slice(&other.map.tiles[from..][..width]);
            }
        }
    }

    fn site(&self, x: i128, y: i128, z: usize) -> usize {
        let [width, length, _] = self.map.size;
        (z * length + (y - self.area[1].start) as usize) * width + (x - self.area[0].start) as usize
    }
}

pub fn sides(area: &Area) -> [usize; 2] {
    area.each_ref().map(|range| (range.end - range.start) as usize)
}

/// Every area with one of `xs` and one of `ys`, row by row.
pub fn areas(xs: &[Range<i128>], ys: &[Range<i128>]) -> Vec<Area> {
    ys.iter().flat_map(|y| xs.iter().map(|x| [x.clone(), y.clone()])).collect()
}
