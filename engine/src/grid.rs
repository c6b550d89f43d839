//! The shape of a map: its size, which axes wrap, and its directions.

mod lattice;

pub use lattice::{Lattice, Stagger};

use crate::{Error, MAX_SITES};

/// A step along one axis. x grows east, y south and z up. On hexagons it is one of the six sides, which
/// [`Lattice::name`] tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Direction {
    East,
    West,
    South,
    North,
    Up,
    Down,
}

impl Direction {
    /// Every direction, in index order.
    pub const ALL: [Self; 6] = [Self::East, Self::West, Self::South, Self::North, Self::Up, Self::Down];

    /// The directions of a grid with that many axes.
    pub fn within(axes: usize) -> &'static [Self] {
        &Self::ALL[..2 * axes]
    }

    /// The position in [`Self::ALL`].
    pub fn index(self) -> usize {
        self as usize
    }

    /// 0 for x, 1 for y, 2 for z.
    pub fn axis(self) -> usize {
        self.index() / 2
    }

    /// Whether the coordinate grows.
    pub fn is_forward(self) -> bool {
        self.index().is_multiple_of(2)
    }

    /// The way back.
    pub fn opposite(self) -> Self {
        Self::ALL[self.index() ^ 1]
    }

    /// The lower-case English name.
    pub fn name(self) -> &'static str {
        ["east", "west", "south", "north", "up", "down"][self.index()]
    }
}

/// A box of sites with one to three axes, numbered along x first, then y, then z.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grid {
    size: [usize; 3],
    wrap: [bool; 3],
    axes: usize,
    lattice: Lattice,
}

impl Grid {
    /// A grid with an axis for each side given, none of which wraps.
    pub fn new(sides: &[usize]) -> Result<Self, Error> {
        let sites = sides.iter().try_fold(1usize, |sites, &side| sites.checked_mul(side));
        if !(1..=3).contains(&sides.len()) || !sites.is_some_and(|n| (1..=MAX_SITES).contains(&n)) {
            return Err(Error::Size);
        }
        let size = std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1));
        Ok(Self { size, wrap: [false; 3], axes: sides.len(), lattice: Lattice::Square })
    }

    /// A two-dimensional grid.
    pub fn flat(width: usize, height: usize) -> Result<Self, Error> {
        Self::new(&[width, height])
    }

    /// The same grid, wrapping on the given axes of those that it has.
    pub fn wrapping(self, wrap: [bool; 3]) -> Self {
        Self { wrap: std::array::from_fn(|axis| wrap[axis] && axis < self.axes), ..self }
    }

    /// The same grid, with cells of this shape. Hexagons need two axes.
    pub fn on(self, lattice: Lattice) -> Self {
        Self { lattice, ..self }
    }

    /// The shape of its cells.
    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.lattice
    }

    /// The axis on which hexagons should wrap but cannot, since it has an odd number of staggered lines.
    pub fn broken_seam(&self) -> Option<usize> {
        let Lattice::Hex(stagger) = self.lattice else { return None };
        Some(stagger.axis()).filter(|&axis| self.wrap[axis] && self.size[axis] % 2 == 1)
    }

    /// The side along each axis; 1 for an axis that the grid lacks.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Whether each axis wraps.
    pub fn wrap(&self) -> [bool; 3] {
        self.wrap
    }

    /// 1, 2 or 3.
    pub fn axes(&self) -> usize {
        self.axes
    }

    /// How many sites there are.
    pub fn sites(&self) -> usize {
        self.size.iter().product()
    }

    /// The directions in which a site can have neighbours.
    pub fn directions(&self) -> &'static [Direction] {
        self.lattice.directions(self.axes)
    }

    /// The number of the site at a position.
    #[inline]
    pub fn site(&self, [x, y, z]: [usize; 3]) -> usize {
        (z * self.size[1] + y) * self.size[0] + x
    }

    /// The position of a site.
    #[inline]
    pub fn position(&self, site: usize) -> [usize; 3] {
        let (site, width, height) = (site as u32, self.size[0] as u32, self.size[1] as u32);
        let row = site / width;
        let (y, z) = if self.axes < 3 { (row, 0) } else { (row % height, row / height) };
        [(site % width) as usize, y as usize, z as usize]
    }

    /// The site at an offset from a position, unless that lies past an edge that does not wrap.
    #[inline]
    pub fn shifted(&self, mut position: [usize; 3], offset: [isize; 3]) -> Option<usize> {
        for axis in 0..3 {
            let (side, moved) = (self.size[axis] as isize, position[axis] as isize + offset[axis]);
            position[axis] = match (0..side).contains(&moved) {
                true => moved as usize,
                false if self.wrap[axis] => moved.rem_euclid(side) as usize,
                false => return None,
            };
        }
        Some(self.site(position))
    }

    /// The next site in a direction.
    #[inline]
    pub fn neighbour(&self, site: usize, direction: Direction) -> Option<usize> {
        let (position, step) = (self.position(site), self.lattice.step(direction));
        if self.lattice.is_hex() {
            self.site_from(self.lattice.axial(position), step)
        } else {
            self.shifted(position, step)
        }
    }

    /// The site so many steps from [`Lattice::axial`] coordinates, unless that lies past an edge that does not wrap.
    #[inline]
    pub fn site_from(&self, axial: [isize; 3], steps: [isize; 3]) -> Option<usize> {
        self.shifted([0; 3], self.lattice.position([0, 1, 2].map(|axis| axial[axis] + steps[axis])))
    }

    /// The most sites that a straight line in a direction can pass through.
    pub fn line_length(&self, direction: Direction) -> usize {
        let axis = self.lattice.axis_of(direction);
        let side = self.size[axis];
        match self.lattice {
            // A slanted line moves half a cell across at each step, so it misses its own start on the way round.
            Lattice::Hex(stagger) if stagger.axis() == axis && self.wrap[axis] => {
                let across = self.size[1 - axis];
                let laps = (1..across).find(|laps| (laps * (side / 2)).is_multiple_of(across)).unwrap_or(across);
                if self.wrap[1 - axis] { laps * side } else { 2 * across }
            }
            _ => side,
        }
    }

    /// The site that a flip along an axis puts in the place of this one. Hexagons flip about the middle of the
    /// lines that are not moved, so the last cell of a moved one has no image unless the line wraps.
    pub fn mirrored(&self, site: usize, axis: usize) -> Option<usize> {
        let mut at = self.position(site);
        let mut offset = [0; 3];
        if let Lattice::Hex(stagger) = self.lattice
            && stagger.axis() != axis
        {
            offset[axis] = -isize::from(stagger.is_moved(at[stagger.axis()]));
        }
        at[axis] = self.size[axis] - 1 - at[axis];
        self.shifted(at, offset)
    }

    /// The sites within `radius` of `site` on every axis, each once.
    pub fn around(&self, site: usize, radius: usize) -> impl Iterator<Item = usize> + use<> {
        let (grid, centre) = (*self, self.position(site));
        let line = move |axis: usize| {
            let (side, at) = (grid.size[axis], centre[axis]);
            let (first, len) = if grid.wrap[axis] {
                ((at + side - radius % side) % side, side.min(2 * radius + 1))
            } else {
                let first = at.saturating_sub(radius);
                (first, side.min(at + radius + 1) - first)
            };
            (first..first + len).map(move |at| if at < side { at } else { at - side })
        };
        let (xs, ys) = (line(0), line(1));
        line(2)
            .flat_map(move |z| ys.clone().map(move |y| grid.site([0, y, z])))
            .flat_map(move |row| xs.clone().map(move |x| row + x))
    }
}

/// Every position in a box, in site order.
pub fn positions([width, height, depth]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> + Clone {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}
