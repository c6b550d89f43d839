//! Hexagons for the verifier: their neighbours, found from where their centres lie, and their rules.

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Map, Stagger, TileId, Windows};

use super::{Violation, exceptions};
use crate::model::stated::{PAIRS, Window};
use crate::model::{Exceptions, StatedRules, Verdict};

/// From a hexagon's centre to its neighbour's in each direction, in half cells along the staggered lines
/// and whole lines across them.
const ROW_STEPS: [[i64; 2]; 6] = [[2, 0], [-2, 0], [1, 1], [-1, -1], [-1, 1], [1, -1]];
const COLUMN_STEPS: [[i64; 2]; 6] = [[1, 1], [-1, -1], [0, 2], [0, -2], [-1, 1], [1, -1]];
/// The directions' indexes, anticlockwise.
const RING: [usize; 6] = [0, 5, 3, 1, 4, 2];
/// In a window, where there is no cell.
const OUTSIDE: TileId = TileId::MAX;

/// The shape of a map of hexagons.
#[derive(Clone, Copy)]
pub struct Hexagons {
    pub stagger: Stagger,
    pub size: [usize; 3],
    pub wrap: [bool; 3],
}

impl Hexagons {
    fn has_rows(&self) -> bool {
        matches!(self.stagger, Stagger::OddRows | Stagger::EvenRows)
    }

    /// 1 if this line is moved by half a cell, and otherwise 0.
    fn shift(&self, line: i64) -> i64 {
        (line + i64::from(matches!(self.stagger, Stagger::EvenRows | Stagger::EvenColumns))).rem_euclid(2)
    }

    fn centre(&self, site: usize) -> [i64; 2] {
        let [x, y] = [site % self.size[0], site / self.size[0]].map(|at| at as i64);
        if self.has_rows() { [2 * x + self.shift(y), y] } else { [x, 2 * y + self.shift(x)] }
    }

    fn site(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let at = if self.has_rows() { [(x - self.shift(y)) / 2, y] } else { [x, (y - self.shift(x)) / 2] };
        let inside = |axis: usize| {
            let wrapped = at[axis].rem_euclid(self.size[axis] as i64);
            (self.wrap[axis] || wrapped == at[axis]).then_some(wrapped as usize)
        };
        Some(inside(1)? * self.size[0] + inside(0)?)
    }

    /// The next site in the direction with this index.
    pub fn step(&self, site: usize, way: usize) -> Option<usize> {
        let ([x, y], [right, down]) =
            (self.centre(site), if self.has_rows() { ROW_STEPS[way] } else { COLUMN_STEPS[way] });
        self.site([x + right, y + down])
    }

    /// The site across the line through the middle of the rows or columns that are not moved.
    pub fn mirrored(&self, site: usize, axis: usize) -> Option<usize> {
        let mut centre = self.centre(site);
        let units = if self.has_rows() == (axis == 0) { 2 } else { 1 };
        centre[axis] = units * (self.size[axis] as i64 - 1) - centre[axis];
        self.site(centre)
    }

    /// The directions of the lines that count as running along an axis.
    pub fn lines(&self, axis: usize) -> Vec<usize> {
        if self.has_rows() == (axis == 1) { vec![2 * axis, 4] } else { vec![2 * axis] }
    }

    /// Checks every pair or window, and asks of the sites of each that the rules lack whether it `is_excused`.
    pub fn check(
        &self,
        rules: &StatedRules,
        map: &Map,
        mut is_excused: impl FnMut(&[usize]) -> bool,
    ) -> Result<(), Violation> {
        let (rules, excepted) = match rules {
            StatedRules::Excepted { rules, exceptions } => (&**rules, exceptions),
            _ => (rules, &Exceptions::default()),
        };
        let pattern_size = if let StatedRules::Sampled { windows, .. } = rules { windows.size[0] } else { 1 };
        for (site, position) in map.positions().enumerate() {
            for way in [Direction::East, Direction::South, Direction::Up] {
                if let Some(next) = self.step(site, way.index()) {
                    exceptions::check_pair(excepted, map, (position, &[site, next], way), &mut is_excused)?;
                }
            }
            for (index, ways) in shapes(pattern_size).iter().enumerate() {
                let window = self.window(map, site, ways.iter().copied());
                let is_allowed =
                    |a, b| exceptions::verdict(excepted, a, Direction::ALL[ways[0]], b) == Some(Verdict::Allow);
                if window[1..].iter().all(|&tile| tile == OUTSIDE)
                    || matches!(window[..], [a, b] if is_allowed(a, b))
                    || self.allows(rules, &(PAIRS[index], window.clone()), index)
                {
                    continue;
                }
                let sites: Vec<usize> = ways.iter().filter_map(|&way| self.step(site, way)).chain([site]).collect();
                if !is_excused(&sites) {
                    let tiles: Vec<_> = sites.iter().map(|&site| map.tiles[site]).collect();
                    return Err(Violation {
                        position,
                        reason: format!("the rules lack the neighbouring tiles {tiles:?}"),
                    });
                }
            }
        }
        Ok(())
    }

    /// A site's tile, and then those of its neighbours in these directions.
    fn window(&self, map: &Map, site: usize, ways: impl Iterator<Item = usize>) -> Vec<TileId> {
        let around = ways.map(|way| self.step(site, way).map_or(OUTSIDE, |next| map.tiles[next]));
        [map.tiles[site]].into_iter().chain(around).collect()
    }

    fn allows(&self, rules: &StatedRules, window: &Window, index: usize) -> bool {
        let StatedRules::Sampled { samples, windows, allowed, .. } = rules else {
            return rules.has_pair(window.1[0], index, window.1[1]);
        };
        let allowed = allowed.get_or_init(|| self.windows_of(samples, *windows));
        let agrees =
            |known: &Window| window.1.iter().zip(&known.1).all(|(&own, &known)| own == OUTSIDE || own == known);
        allowed.contains(window) || window.1.contains(&OUTSIDE) && allowed.iter().any(agrees)
    }

    /// The samples' windows, each under the box of a pair on squares, which here only tells its shape from the others.
    fn windows_of(&self, samples: &[Map], windows: Windows) -> FxHashSet<Window> {
        let mut allowed = FxHashSet::default();
        for image in 0..windows.symmetry {
            let moved = |&way: &usize| {
                let turned = RING.iter().position(|&known| known == way).unwrap_or(0) + image / 2;
                let mirrored = if self.has_rows() { 15 - turned } else { 16 - turned };
                RING[if image % 2 == 1 { mirrored } else { turned } % 6]
            };
            for sample in samples {
                let hexagons = Self { size: sample.size, wrap: windows.wrap, ..*self };
                for (index, ways) in shapes(windows.size[0]).iter().enumerate() {
                    let window = |site| (PAIRS[index], hexagons.window(sample, site, ways.iter().map(moved)));
                    allowed.extend((0..sample.tiles.len()).map(window));
                }
            }
        }
        allowed
    }
}

/// The shapes that rules with patterns of this size speak of, each as the directions of a cell's neighbours in it.
fn shapes(pattern_size: usize) -> &'static [&'static [usize]] {
    match pattern_size {
        1 => &[&[0], &[2], &[4]],
        2 => &[&[0, 2, 4]],
        _ => &[&[0, 1, 2, 3, 4, 5]],
    }
}
