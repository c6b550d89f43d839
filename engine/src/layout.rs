//! How the solver's cells lie under the map's sites, and where each cell's neighbours are.
//!
//! A pattern covers several sites, so on an axis that does not wrap there are fewer cells than
//! sites, and the last cell gives the tiles of the rest of its pattern. The same goes at a mask's outline.

mod outline;

use outline::Outline;
pub use outline::{Overlap, Place};

use crate::grid::positions;
use crate::{Error, Grid, Lattice, Rules};

/// For each kind of cell, what to add to its number to step in each direction. Where the grid has no
/// neighbour, the step is the number of cells, which leads to a stand-in past the last.
pub type Steps = [[isize; 8]; 64];

/// In the kind of a hexagon, which has no use for the bits of z: it lies in a line that is moved.
const MOVED: u8 = 1 << 4;

/// What one coordinate adds to a cell's kind: a bit for each direction in which it lies on the grid's edge.
#[inline]
fn kind_along(cells: &Grid, axis: usize, at: usize) -> u8 {
    let edges = (u8::from(at + 1 == cells.size()[axis]) | u8::from(at == 0) << 1) << (2 * axis);
    match cells.lattice() {
        Lattice::Hex(_) if axis == 2 => 0,
        Lattice::Hex(stagger) if stagger.axis() == axis && stagger.is_moved(at) => edges | MOVED,
        _ => edges,
    }
}

/// The steps of each kind, read off one cell of it. The first three cells and the last of an axis have every kind.
fn steps(cells: &Grid) -> Box<Steps> {
    let (size, mut steps) = (cells.size(), Box::new([[0; 8]; 64]));
    for index in positions(size.map(|side| side.min(4))) {
        let at = [0, 1, 2].map(|axis| if index[axis] < 3 { index[axis] } else { size[axis] - 1 });
        let kind = (0..3).fold(0, |kind, axis| kind | kind_along(cells, axis, at[axis]));
        let cell = cells.site(at);
        for &direction in cells.directions() {
            let next = cells.neighbour(cell, direction).unwrap_or(cell + cells.sites());
            steps[usize::from(kind)][direction.index()] = next as isize - cell as isize;
        }
    }
    steps
}

pub struct Layout {
    pub sites: Grid,
    pub cells: Grid,
    footprint: [usize; 3],
    /// Whether each site has the cell of the same number.
    same_grid: bool,
    pub outline: Outline,
    pub steps: Box<Steps>,
}

impl Layout {
    pub fn new(
        rules: &Rules,
        sites: Grid,
        overhang: [bool; 3],
        void: Option<&[usize]>,
        has_filler: bool,
    ) -> Result<Self, Error> {
        let footprint = rules.footprint();
        let side = |axis: usize| match sites.wrap()[axis] || overhang[axis] {
            true => sites.size()[axis],
            false => sites.size()[axis].saturating_sub(footprint[axis] - 1).max(1),
        };
        if rules.lattice().is_hex() != sites.lattice().is_hex() {
            return Err(Error::Mismatch("the rules and the grid differ in the shape of their cells"));
        } else if sites.broken_seam().is_some() {
            return Err(Error::Mismatch("hexagons wrap only over an even number of staggered rows or columns"));
        }
        let cells =
            Grid::new(&(0..sites.axes()).map(side).collect::<Vec<_>>())?.wrapping(sites.wrap()).on(sites.lattice());
        let steps = steps(&cells);
        let mut layout =
            Self { sites, cells, footprint, same_grid: cells == sites, outline: Outline::default(), steps };
        if let Some(void) = void
            && footprint != [1; 3]
        {
            layout.outline = Outline::new(&layout, void, overhang, has_filler)?;
            layout.same_grid &= layout.outline.moved.is_empty();
        }
        Ok(layout)
    }

    /// Each cell's kind, which picks its [`Steps`].
    pub fn kinds(&self) -> impl Iterator<Item = u8> {
        let (cells, size) = (self.cells, self.cells.size());
        positions([1, size[1], size[2]]).flat_map(move |[_, y, z]| {
            let row = kind_along(&cells, 1, y) | kind_along(&cells, 2, z);
            (0..size[0]).map(move |x| row | kind_along(&cells, 0, x))
        })
    }

    /// The cell that gives a site its tile, and the site's offset in that cell's pattern.
    #[inline]
    pub fn place(&self, site: usize) -> Place {
        if self.same_grid {
            return (site, 0);
        }
        match self.outline.moved.get(&site) {
            Some(&place) => place,
            None => self.place_at(self.sites.position(site)),
        }
    }

    /// The same for a position, as it would be without a mask.
    #[inline]
    pub fn place_at(&self, at: [usize; 3]) -> Place {
        let cell: [usize; 3] = std::array::from_fn(|axis| at[axis].min(self.cells.size()[axis] - 1));
        let [x, y, z] = std::array::from_fn(|axis| at[axis] - cell[axis]);
        (self.cells.site(cell), (z * self.footprint[1] + y) * self.footprint[0] + x)
    }

    /// The cell whose pattern has the site nearest its middle.
    pub fn cell_around(&self, site: usize) -> usize {
        if self.footprint == [1; 3] {
            return site;
        }
        let at = self.sites.position(site);
        let corner = |axis: usize| {
            let (back, side) = ((self.footprint[axis] - 1) / 2, self.sites.size()[axis]);
            if self.sites.wrap()[axis] { (at[axis] + side - back % side) % side } else { at[axis].saturating_sub(back) }
        };
        self.place_at(std::array::from_fn(corner)).0
    }

    /// Every cell whose pattern covers a site, with the site's offset in it.
    pub fn covering(&self, site: usize) -> impl Iterator<Item = Place> {
        let at = self.sites.position(site);
        positions(self.footprint).enumerate().filter_map(move |(offset, back)| {
            Some((self.cells.shifted(at, back.map(|back| -(back as isize)))?, offset))
        })
    }

    /// A site to which the cell gives its tile: away from a mask's outline, that at its own position.
    #[inline]
    pub fn site_of(&self, cell: usize) -> usize {
        if self.same_grid {
            return cell;
        }
        match self.outline.gained.get(&cell) {
            Some(sites) => sites[0],
            None => self.sites.site(self.cells.position(cell)),
        }
    }

    /// Calls `visit` with each site to which a cell gives its tile.
    #[inline]
    pub fn each_site_of(&self, cell: usize, mut visit: impl FnMut(usize)) {
        if self.same_grid {
            return visit(cell);
        }
        let at = self.cells.position(cell);
        let last = |axis: usize| at[axis] + 1 == self.cells.size()[axis];
        let reach = |axis: usize| at[axis]..if last(axis) { self.sites.size()[axis] } else { at[axis] + 1 };
        for z in reach(2) {
            for y in reach(1) {
                let sites = reach(0).map(|x| self.sites.site([x, y, z]));
                sites.filter(|site| !self.outline.moved.contains_key(site)).for_each(&mut visit);
            }
        }
        if let Some(sites) = self.outline.gained.get(&cell) {
            sites.iter().copied().for_each(visit);
        }
    }
}
