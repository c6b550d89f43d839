//! Where a world's blocks lie along one axis.
//!
//! The axis is cut into chunks. The last `rim` tiles of each chunk are a line, which the chunks on
//! both sides keep as they find it. A narrow block astride each line is solved first, so the line
//! comes from the middle of fresh tiles; then a block spans each chunk from line to line.
//!
//! Invariant: blocks of one kind overlap in their rims at most, so they can be solved in any order.

use std::ops::Range;

/// The chunks along x and along y that are solved together. It bounds memory and changes no tile.
const CHUNKS_PER_REGION: i128 = 16;

/// Where a block lies along one axis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Astride,
    Across,
}

#[derive(Debug, Clone, Copy)]
pub struct Lattice {
    pub chunk: i128,
    /// How many tiles a block changes on each side of the line that it is astride.
    pub margin: i128,
    /// How many tiles at each end of a block stay as they are: all that a rule can see past its edge.
    pub rim: i128,
    /// Up to how many more tiles a block across a chunk keeps at each end: see [`Self::fringe`].
    pub fringe: usize,
}

impl Lattice {
    /// An axis that the rules lack: one tile, in every block.
    pub const MISSING: Self = Self { chunk: 1, margin: 0, rim: 0, fringe: 0 };

    /// The lattice for rules with this many axes, whose patterns have this side.
    pub fn new(axes: usize, pattern_side: usize) -> Self {
        let rim = (pattern_side - 1).max(1);
        let (chunk, fringe): (usize, usize) = if axes == 3 { (32, 4) } else { (128, 14) };
        // What the next block keeps of this one must lie inside this one's own fringe.
        let margin = fringe + fringe / 2 + rim;
        let chunk = chunk.max((2 * margin + 3 * rim).next_power_of_two());
        Self { chunk: chunk as i128, margin: margin as i128, rim: rim as i128, fringe }
    }

    /// The most tiles that a block keeps inside its rim. The depth varies along the rim, because a
    /// search that starts from a straight edge draws shapes that line up with it.
    pub fn fringe(self, reach: Reach) -> usize {
        if reach == Reach::Across { self.fringe } else { self.fringe / 2 }
    }

    pub fn reaches(self) -> &'static [Reach] {
        if self.rim == 0 { &[Reach::Across] } else { &[Reach::Astride, Reach::Across] }
    }

    /// The block of chunk 0, with its rims.
    pub fn block(self, reach: Reach) -> Range<i128> {
        match reach {
            Reach::Astride => -2 * self.rim - self.margin..self.margin + self.rim,
            Reach::Across => -self.rim..self.chunk,
        }
    }

    /// The blocks that can change a tile in `range`.
    pub fn blocks(self, reach: Reach, range: &Range<i128>) -> Vec<Range<i128>> {
        let Range { start, end } = self.block(reach);
        let first = (range.start - (end - self.rim)).div_euclid(self.chunk) + 1;
        let last = (range.end - 1 - (start + self.rim)).div_euclid(self.chunk);
        (first..=last).map(|index| start + index * self.chunk..end + index * self.chunk).collect()
    }

    /// Small blocks that overlap one another and cover `block`.
    pub fn pieces(self, block: &Range<i128>) -> Vec<Range<i128>> {
        let piece = self.block(Reach::Astride);
        let side = (piece.end - piece.start).max(1);
        let (slack, stride) = (block.end - block.start - side, ((side - 2 * self.rim) * 2 / 3).max(1));
        let steps = (slack + stride - 1) / stride;
        (0..=steps).map(|step| block.start + slack * step / steps.max(1)).map(|start| start..start + side).collect()
    }

    /// `range`, cut between chunks into parts of bounded length.
    pub fn regions(self, range: &Range<i128>) -> Vec<Range<i128>> {
        let (first, side) = (range.start - range.start.rem_euclid(self.chunk), CHUNKS_PER_REGION * self.chunk);
        let starts = (first..range.end).step_by(side as usize);
        starts.map(|start| start.max(range.start)..range.end.min(start + side)).collect()
    }
}
