//! Laying a map, or a part of it, out flat. The layers of a 3D map lie side by side.

use wavemill_engine::{Grid, Lattice, Stagger};

/// Which site each cell of a flat view shows.
pub struct View {
    grid: Grid,
    /// The position at the top left.
    origin: [usize; 3],
    /// One site in this many is shown along x and y.
    stride: usize,
    /// The cells of one layer, with the gap after it.
    layer: [usize; 2],
    layers_across: usize,
    /// Its width and height in cells.
    pub size: [usize; 2],
}

impl View {
    /// The finest view of the whole grid that has at most `most` cells across and down.
    pub fn within(grid: Grid, most: [usize; 2]) -> Self {
        let [width, height, depth] = grid.size();
        let view = |stride: usize| {
            let gap = usize::from(depth > 1);
            let layer = [width, height].map(|side| side.div_ceil(stride) + gap);
            let layers_across = (depth * layer[1]).div_ceil(layer[0]).isqrt().clamp(1, depth);
            let size = [layers_across * layer[0] - gap, depth.div_ceil(layers_across) * layer[1] - gap];
            Self { grid, origin: [0; 3], stride, layer, layers_across, size }
        };
        let fits = |view: &Self| view.size[0] <= most[0] && view.size[1] <= most[1];
        let mut finest = (1..=width.max(height)).map(view).find(fits).unwrap_or_else(|| view(width.max(height)));
        finest.size = [0, 1].map(|axis| finest.size[axis].min(most[axis].max(1)));
        finest
    }

    /// At most `most` cells across and down of one layer, with `site` as near the middle as can be.
    pub fn around(grid: Grid, site: usize, most: [usize; 2]) -> Self {
        let (mut origin, size) = (grid.position(site), [0, 1].map(|axis| most[axis].min(grid.size()[axis])));
        for axis in 0..2 {
            let (side, half) = (grid.size()[axis], size[axis] / 2);
            origin[axis] = match grid.wrap()[axis] && size[axis] < side {
                true => (origin[axis] + side - half) % side,
                false => origin[axis].saturating_sub(half).min(side - size[axis]),
            };
        }
        Self { grid, origin, stride: 1, layer: size, layers_across: 1, size }
    }

    /// How its cells are staggered, if they are hexagons and every one is shown.
    pub fn stagger(&self) -> Option<Stagger> {
        match self.grid.lattice().cropped(self.origin) {
            Lattice::Hex(stagger) if self.stride == 1 => Some(stagger),
            _ => None,
        }
    }

    /// The site in a cell, unless that is a gap.
    pub fn site(&self, x: usize, y: usize) -> Option<usize> {
        let z = y / self.layer[1] * self.layers_across + x / self.layer[0];
        let offset = [x % self.layer[0] * self.stride, y % self.layer[1] * self.stride, z];
        let is_inside = offset.iter().zip(self.grid.size()).all(|(&at, side)| at < side);
        self.grid.shifted(self.origin, offset.map(|at| at as isize)).filter(|_| is_inside)
    }

    /// The cell that stands for a site in the view.
    pub fn cell(&self, site: usize) -> [usize; 2] {
        let (position, size) = (self.grid.position(site), self.grid.size());
        let [x, y, z] = std::array::from_fn(|axis| (position[axis] + size[axis] - self.origin[axis]) % size[axis]);
        let (across, down) = (z % self.layers_across, z / self.layers_across);
        [across * self.layer[0] + x / self.stride, down * self.layer[1] + y / self.stride]
    }
}
