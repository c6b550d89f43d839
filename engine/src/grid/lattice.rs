//! Squares or hexagons: which cells are neighbours.
//!
//! A map of hexagons is still rows of cells, with every other row or column moved by half a cell.
//! Its six sides reuse the six [`Direction`]s, as three lines with a way back along each:
//!
//! | Direction | Staggered rows | Staggered columns |
//! |---|---|---|
//! | `East`, `West` | east, west | south-east, north-west |
//! | `South`, `North` | south-east, north-west | south, north |
//! | `Up`, `Down` | south-west, north-east | south-west, north-east |

use serde::{Deserialize, Serialize};

use super::Direction;

/// The shape of a grid's cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Lattice {
    /// Squares, or cubes in 3D.
    #[default]
    Square,
    /// Hexagons, on two axes.
    Hex(Stagger),
}

/// Which lines of hexagons are moved by half a cell, counting from 0: rows to the east, or columns
/// to the south. Hexagons in staggered rows have a pointed top, and those in columns a flat one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs)]
pub enum Stagger {
    #[default]
    OddRows,
    EvenRows,
    OddColumns,
    EvenColumns,
}

impl Stagger {
    /// The axis along which the staggered lines follow one another: 1 for rows, 0 for columns.
    pub fn axis(self) -> usize {
        usize::from(matches!(self, Self::OddRows | Self::EvenRows))
    }

    /// Whether the row or column with this number is one of those that are moved.
    #[inline]
    pub fn is_moved(self, line: usize) -> bool {
        line.is_multiple_of(2) == matches!(self, Self::EvenRows | Self::EvenColumns)
    }

    /// The same axis, with the other lines moved.
    pub fn other(self) -> Self {
        match self {
            Self::OddRows => Self::EvenRows,
            Self::EvenRows => Self::OddRows,
            Self::OddColumns => Self::EvenColumns,
            Self::EvenColumns => Self::OddColumns,
        }
    }

    /// By how many cells a line's axial coordinates lag behind its positions.
    #[inline]
    fn lag(self, line: isize) -> isize {
        (line + isize::from(self.is_moved(0))) >> 1
    }
}

/// A hexagon's sides, anticlockwise.
const ANTICLOCKWISE: [Direction; 6] =
    [Direction::East, Direction::Down, Direction::North, Direction::West, Direction::Up, Direction::South];

impl Lattice {
    /// Whether the cells are hexagons.
    #[inline]
    pub fn is_hex(self) -> bool {
        self != Self::Square
    }

    /// The directions in which a cell of a grid with that many axes has neighbours.
    #[inline]
    pub fn directions(self, axes: usize) -> &'static [Direction] {
        if self.is_hex() { &Direction::ALL } else { Direction::within(axes) }
    }

    /// The lower-case English name of a side, such as `north-east`.
    pub fn name(self, direction: Direction) -> &'static str {
        let names = match self {
            Self::Square => return direction.name(),
            Self::Hex(Stagger::OddRows | Stagger::EvenRows) => ["east", "west", "south-east", "north-west"],
            Self::Hex(_) => ["south-east", "north-west", "south", "north"],
        };
        names.iter().chain(&["south-west", "north-east"]).nth(direction.index()).expect("there are six")
    }

    /// The sides in the order in which people list them: clockwise from the top, and then up and down.
    pub fn clockwise(self) -> [Direction; 6] {
        use Direction::*;
        match self {
            Self::Square => [North, East, South, West, Up, Down],
            Self::Hex(Stagger::OddRows | Stagger::EvenRows) => [Down, East, South, Up, West, North],
            Self::Hex(_) => [North, Down, East, South, Up, West],
        }
    }

    /// How many turns make a full circle.
    pub fn turns(self) -> usize {
        if self.is_hex() { 6 } else { 4 }
    }

    /// Where a side goes under so many turns anticlockwise, and then perhaps a left-right mirror.
    pub fn transformed(self, side: Direction, turns: usize, is_mirrored: bool) -> Direction {
        use Direction::*;
        // A mirror swaps the two sides whose places add up to `mirror`.
        let (sides, mirror): (&[Direction], usize) = match self {
            Self::Square => (&[East, North, West, South], 2),
            Self::Hex(stagger) => (&ANTICLOCKWISE, 4 - stagger.axis()),
        };
        let Some(at) = sides.iter().position(|&known| known == side) else { return side };
        let turned = (at + turns) % sides.len();
        sides[if is_mirrored { (mirror + sides.len() - turned) % sides.len() } else { turned }]
    }

    /// The axis that a direction counts as running along. A slanted one crosses the staggered lines.
    #[inline]
    pub fn axis_of(self, direction: Direction) -> usize {
        match self {
            Self::Hex(stagger) if direction.axis() == 2 => stagger.axis(),
            _ => direction.axis(),
        }
    }

    /// What a step in a direction adds to [`Self::axial`] coordinates.
    #[inline]
    pub fn step(self, direction: Direction) -> [isize; 3] {
        let sign = if direction.is_forward() { 1 } else { -1 };
        if self.is_hex() && direction.axis() == 2 {
            return [-sign, sign, 0];
        }
        let mut step = [0; 3];
        step[direction.axis()] = sign;
        step
    }

    /// A position in coordinates in which a step in one direction is the same from every cell.
    #[inline]
    pub fn axial(self, position: [usize; 3]) -> [isize; 3] {
        let mut axial = position.map(|at| at as isize);
        if let Self::Hex(stagger) = self {
            axial[1 - stagger.axis()] -= stagger.lag(axial[stagger.axis()]);
        }
        axial
    }

    /// The position, perhaps outside any map, that has these [`Self::axial`] coordinates.
    #[inline]
    pub fn position(self, mut axial: [isize; 3]) -> [isize; 3] {
        if let Self::Hex(stagger) = self {
            axial[1 - stagger.axis()] += stagger.lag(axial[stagger.axis()]);
        }
        axial
    }

    /// The lattice of a part of a map that has its top left cell at `corner`.
    pub fn cropped(self, corner: [usize; 3]) -> Self {
        match self {
            Self::Hex(stagger) if corner[stagger.axis()] % 2 == 1 => Self::Hex(stagger.other()),
            _ => self,
        }
    }
}
