//! A set of sites that finds its members near a site without looking at the sites that are not members.
//!
//! Invariant: level `k` counts the members in each box of side `2^k`, and the last level is the first whose
//! boxes are as wide as the radius, or that is one box.

use std::ops::ControlFlow;

use crate::grid::positions;
use crate::{Grid, Lattice};

#[derive(Clone)]
pub struct SiteSet {
    radius: usize,
    levels: Vec<Level>,
    /// The boxes that searches have looked at since [`Self::take_work`].
    work: usize,
}

#[derive(Clone)]
struct Level {
    /// In boxes.
    size: [usize; 3],
    counts: Vec<u32>,
}

impl Level {
    fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        x + self.size[0] * (y + self.size[1] * z)
    }
}

/// The sites within `radius` steps of `centre`.
struct Ball<'a> {
    grid: &'a Grid,
    centre: [usize; 3],
    radius: usize,
}

impl SiteSet {
    /// A set whose searches reach this many steps. It must be [reset](Self::reset) before use.
    pub fn new(radius: usize) -> Self {
        Self { radius, levels: Vec::new(), work: 0 }
    }

    /// Empties the set, for sites of this grid.
    pub fn reset(&mut self, grid: &Grid) {
        if self.levels.first().is_some_and(|level| level.size == grid.size()) {
            self.levels.iter_mut().for_each(|level| level.counts.fill(0));
            return;
        }
        self.levels.clear();
        let mut size = grid.size();
        loop {
            self.levels.push(Level { size, counts: vec![0; size.iter().product()] });
            if size == [1; 3] || 1 << (self.levels.len() - 1) >= self.radius {
                return;
            }
            size = size.map(|side| side.div_ceil(2));
        }
    }

    pub fn contains(&self, site: usize) -> bool {
        self.levels[0].counts[site] > 0
    }

    /// Adds the site or removes it.
    pub fn set(&mut self, grid: &Grid, site: usize, is_member: bool) {
        if self.contains(site) == is_member {
            return;
        }
        let mut at = grid.position(site);
        for level in &mut self.levels {
            let index = level.index(at);
            level.counts[index] = if is_member { level.counts[index] + 1 } else { level.counts[index] - 1 };
            at = at.map(|place| place / 2);
        }
    }

    /// Visits each member within the radius of `site`, until `visit` breaks. The site itself may be one.
    pub fn each_within(
        &mut self,
        grid: &Grid,
        site: usize,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let ball = Ball { grid, centre: grid.position(site), radius: self.radius };
        let depth = self.levels.len() - 1;
        let size = self.levels[depth].size;
        // For each axis, the first box and the number of boxes. Across a seam the last box may be a short one.
        let spans = [0, 1, 2].map(|axis| {
            let (own, count) = (ball.centre[axis] >> depth, size[axis]);
            match grid.wrap()[axis] {
                true => ((own + 2 * count - 2) % count, count.min(5)),
                false => (own.saturating_sub(1), count.min(own + 2) - own.saturating_sub(1)),
            }
        });
        for offset in positions(spans.map(|(_, count)| count)) {
            let at = [0, 1, 2].map(|axis| (spans[axis].0 + offset[axis]) % size[axis]);
            self.search(&ball, depth, at, &mut visit)?;
        }
        ControlFlow::Continue(())
    }

    fn search(
        &mut self,
        ball: &Ball<'_>,
        depth: usize,
        at: [usize; 3],
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.work += 1;
        let index = self.levels[depth].index(at);
        if self.levels[depth].counts[index] == 0 || !ball.may_reach(at.map(|place| place << depth), 1 << depth) {
            return ControlFlow::Continue(());
        }
        if depth == 0 {
            return visit(index);
        }
        let size = self.levels[depth - 1].size;
        for half in positions([0, 1, 2].map(|axis| (size[axis] - 2 * at[axis]).min(2))) {
            self.search(ball, depth - 1, [0, 1, 2].map(|axis| 2 * at[axis] + half[axis]), visit)?;
        }
        ControlFlow::Continue(())
    }

    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }
}

impl Ball<'_> {
    /// False only if it has no site in the box with this first corner and side. Exact for a single site.
    fn may_reach(&self, corner: [usize; 3], side: usize) -> bool {
        let (size, wrap) = (self.grid.size(), self.grid.wrap());
        let last = |axis: usize| (corner[axis] + side).min(size[axis]) - 1;
        let steps = |axis: usize| gap(self.centre[axis], [corner[axis], last(axis)], wrap[axis].then_some(size[axis]));
        let Lattice::Hex(stagger) = self.grid.lattice() else { return steps(0) + steps(1) + steps(2) <= self.radius };

        // Along a line of hexagons, places are in half cells. A step to the next line gains one of those.
        let (across, along) = (stagger.axis(), 1 - stagger.axis());
        let moved = |line: usize| usize::from(stagger.is_moved(line));
        let [least, most] = if side == 1 { [moved(corner[across]); 2] } else { [0, 1] };
        let halves = gap(
            2 * self.centre[along] + moved(self.centre[across]),
            [2 * corner[along] + least, 2 * last(along) + most],
            wrap[along].then_some(2 * size[along]),
        );
        let lines = steps(across);
        lines.max((lines + halves) / 2) <= self.radius
    }
}

/// How far `at` is from a range, on an axis that may wrap after `period`.
fn gap(at: usize, [first, last]: [usize; 2], period: Option<usize>) -> usize {
    let direct = first.saturating_sub(at).max(at.saturating_sub(last));
    match period {
        Some(period) if at < first => direct.min(at + period - last),
        Some(period) if at > last => direct.min(first + period - at),
        _ => direct,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Random, Stagger};

    /// By a walk from neighbour to neighbour.
    fn steps_from(grid: &Grid, site: usize) -> Vec<usize> {
        let mut steps = vec![usize::MAX; grid.sites()];
        steps[site] = 0;
        let mut queue = std::collections::VecDeque::from([site]);
        while let Some(site) = queue.pop_front() {
            for next in grid.directions().iter().filter_map(|&way| grid.neighbour(site, way)) {
                if steps[next] == usize::MAX {
                    steps[next] = steps[site] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    }

    #[test]
    fn a_search_finds_the_members_that_a_walk_of_that_length_reaches() {
        let mut random = Random::new(1, 0);
        let lattices =
            [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns].map(Lattice::Hex);
        for round in 0..2000 {
            let axes = if round % 2 == 0 { 2 } else { 1 + random.below(3) };
            let sides: Vec<usize> = (0..axes).map(|_| 2 + random.below(if axes == 3 { 9 } else { 30 })).collect();
            let wrap = [0, 1, 2].map(|axis| axis < axes && random.below(2) == 0);
            let lattice = if round % 2 == 0 { lattices[random.below(lattices.len())] } else { Lattice::Square };
            let grid = Grid::new(&sides).unwrap().wrapping(wrap).on(lattice);
            if grid.broken_seam().is_some() {
                continue;
            }
            let radius = random.below(8);
            let mut set = SiteSet::new(radius);
            set.reset(&grid);
            for _ in 0..2 * grid.sites() {
                set.set(&grid, random.below(grid.sites()), random.below(2) == 0);
            }
            let site = random.below(grid.sites());
            let mut found = Vec::new();
            let _ = set.each_within(&grid, site, |member| {
                found.push(member);
                ControlFlow::Continue(())
            });
            found.sort_unstable();
            let steps = steps_from(&grid, site);
            let expected = (0..grid.sites()).filter(|&other| set.contains(other) && steps[other] <= radius);
            assert_eq!(found, Vec::from_iter(expected), "{grid:?}, {radius} from {site}");
        }
    }
}
