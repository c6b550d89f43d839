//! Where a patch lies on its map.

use wavemill_engine::Grid;

/// A box of a map. It may lie over the map's seam, and wraps only on an axis that it spans.
#[derive(Debug, Clone, Copy)]
pub struct Patch {
    map: Grid,
    corner: [usize; 3],
    grid: Grid,
}

impl Patch {
    /// The box of `size` with its lowest corner at `corner`. One that would reach past an edge that
    /// does not wrap is moved back inside, and none is larger than the map.
    pub fn new(map: Grid, mut corner: [usize; 3], mut size: [usize; 3]) -> Self {
        let mut wrap = [false; 3];
        for (axis, side) in map.size().into_iter().enumerate() {
            size[axis] = size[axis].clamp(1, side);
            if size[axis] == side {
                corner[axis] = 0;
                wrap[axis] = map.wrap()[axis];
            } else if map.wrap()[axis] {
                corner[axis] %= side;
            } else {
                corner[axis] = corner[axis].min(side - size[axis]);
            }
        }
        let grid = Grid::new(&size[..map.axes()]).expect("it is no larger than the map");
        Self { map, corner, grid: grid.wrapping(wrap).on(map.lattice().cropped(corner)) }
    }

    /// The whole map.
    pub fn whole(map: Grid) -> Self {
        Self { map, corner: [0; 3], grid: map }
    }

    /// A box that holds `sites` and `margin` more on every side, and spans the axes in `spanned`.
    /// Its sides are rounded up, so that a few solvers serve all boxes.
    pub fn around(map: Grid, sites: impl Iterator<Item = usize> + Clone, margin: usize, spanned: [bool; 3]) -> Self {
        let mut corner = [0; 3];
        let mut size = map.size();
        for axis in (0..map.axes()).filter(|&axis| !spanned[axis]) {
            let side = map.size()[axis];
            let wraps = map.wrap()[axis];
            let (first, length) = span(sites.clone().map(|site| map.position(site)[axis]), side, wraps);
            let needed = length + 2 * margin;
            size[axis] = needed.next_multiple_of((needed.next_power_of_two() / 4).max(4));
            corner[axis] = if wraps { first + side - margin % side } else { first.saturating_sub(margin) };
        }
        Self::new(map, corner, size)
    }

    /// The box's own shape, by which its sites are numbered.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The map's site under each of the box's, in order.
    pub fn sites(self) -> impl Iterator<Item = usize> {
        let line = move |axis: usize| {
            let (first, side) = (self.corner[axis], self.map.size()[axis]);
            (first..first + self.grid.size()[axis]).map(move |at| if at < side { at } else { at - side })
        };
        let rows = line(2).flat_map(move |z| line(1).map(move |y| self.map.site([0, y, z])));
        rows.flat_map(move |row| line(0).map(move |x| row + x))
    }

    /// The box's number for a site of the map that lies in it.
    pub fn inner(&self, site: usize) -> usize {
        let (at, size) = (self.map.position(site), self.map.size());
        self.grid.site(std::array::from_fn(|axis| (at[axis] + size[axis] - self.corner[axis]) % size[axis]))
    }

    /// How many cells deep the rim is, under patterns of this length. A hexagon's pattern reaches to both sides.
    pub fn rim_depth(map: &Grid, pattern: usize) -> usize {
        if map.lattice().is_hex() { 2 } else { pattern.max(2) - 1 }
    }

    /// Whether a site of the box shares a pair, or a pattern of this footprint, with the map outside.
    /// If all such sites are kept, a valid map stays valid however the rest of the box is solved.
    pub fn is_rim(&self, inner: usize, footprint: [usize; 3]) -> bool {
        let at = self.grid.position(inner);
        (0..self.map.axes()).any(|axis| {
            let depth = Self::rim_depth(&self.map, footprint[axis]);
            let (length, side) = (self.grid.size()[axis], self.map.size()[axis]);
            let wraps = self.map.wrap()[axis] && length < side;
            let has_map_before = wraps || self.corner[axis] > 0;
            let has_map_after = wraps || self.corner[axis] + length < side;
            has_map_before && at[axis] < depth || has_map_after && at[axis] + depth >= length
        })
    }
}

/// The start and length of a short stretch of an axis that holds all the coordinates.
fn span(coordinates: impl Iterator<Item = usize> + Clone, side: usize, wraps: bool) -> (usize, usize) {
    // Turned by half the side, a stretch that lies over the seam is in one piece.
    let turned = |turn: usize| {
        let moved = coordinates.clone().map(|at| (at + turn) % side);
        let (least, most) = moved.fold((side, 0), |(least, most), at| (least.min(at), most.max(at)));
        ((least + side - turn) % side, most + 1 - least)
    };
    if wraps { std::cmp::min_by_key(turned(0), turned(side / 2), |span| span.1) } else { turned(0) }
}
