//! Checking a map's tiles against the rules as their source states them.

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Map, TileId, Windows};

use super::{Violation, exceptions};
use crate::model::stated::{PAIRS, Window};
use crate::model::{StatedRules, Verdict};
use crate::tiles::socket::{Hand, Socket};

impl StatedRules {
    /// Checks every pair or window of `map` that has no site marked in `exempt`.
    pub fn check(&self, map: &Map, axes: usize, wrap: [bool; 3], exempt: &[bool]) -> Result<(), Violation> {
        self.check_unless(map, axes, wrap, |sites| sites.iter().any(|&site| exempt[site]))
    }

    /// Checks every pair or window, and asks of the sites of each that the rules lack whether it `is_excused`.
    pub(super) fn check_unless(
        &self,
        map: &Map,
        axes: usize,
        wrap: [bool; 3],
        mut is_excused: impl FnMut(&[usize]) -> bool,
    ) -> Result<(), Violation> {
        if let Self::Excepted { exceptions, .. } = self {
            exceptions::check(exceptions, map, axes, wrap, &mut is_excused)?;
        }
        let shapes = match self.own() {
            Self::Listed { .. } => &PAIRS[..axes],
            Self::Sampled { shapes, .. } => shapes,
            Self::Excepted { .. } | Self::None => {
                let reason = "a map in stages can be checked only with its rooms, by `verify`".into();
                return Err(Violation { position: [0; 3], reason });
            }
        };
        let mut window = Window::default();
        for (index, &shape) in shapes.iter().enumerate() {
            each_window(map.size, wrap, shape, |position, sites| {
                window.0 = shape;
                window.1.clear();
                window.1.extend(sites.iter().map(|&site| map.tiles[site]));
                if self.allows(index, &window) || is_excused(sites) {
                    return Ok(());
                }
                let [width, height, depth] = shape;
                Err(Violation {
                    position,
                    reason: format!("the rules lack the {width}×{height}×{depth} block of tiles {:?}", window.1),
                })
            })?;
        }
        Ok(())
    }

    /// Whether `b` may follow `a` along x or y: under the overlapping model, whether it does in the sample.
    pub(super) fn has_pair(&self, a: TileId, axis: usize, b: TileId) -> bool {
        let pair = (PAIRS[axis], vec![a, b]);
        match self {
            Self::Sampled { samples, windows, pairs, .. } => {
                pairs.get_or_init(|| windows_of(samples, &PAIRS[..2], *windows)).contains(&pair)
            }
            Self::Excepted { rules, exceptions } => {
                match exceptions::verdict(exceptions, a, Direction::ALL[2 * axis], b) {
                    Some(verdict) => verdict == Verdict::Allow,
                    None => rules.has_pair(a, axis, b),
                }
            }
            _ => self.allows(axis, &pair),
        }
    }

    fn allows(&self, axis: usize, window: &Window) -> bool {
        match self {
            Self::Listed { pairs, sockets } => {
                let (a, b) = (window.1[0], window.1[1]);
                let socket = |tile: TileId, side: usize| sockets.get(usize::from(tile))?.get(side);
                pairs.contains(&(a, Direction::ALL[2 * axis], b))
                    || socket(a, 2 * axis).zip(socket(b, 2 * axis + 1)).is_some_and(|(a, b)| meet(a, b))
            }
            Self::Sampled { samples, shapes, windows, allowed, .. } => {
                allowed.get_or_init(|| windows_of(samples, shapes, *windows)).contains(window)
            }
            Self::Excepted { rules, exceptions } => {
                let is_allowed =
                    |a, b| exceptions::verdict(exceptions, a, Direction::ALL[2 * axis], b) == Some(Verdict::Allow);
                rules.allows(axis, window) || matches!(window.1[..], [a, b] if is_allowed(a, b))
            }
            Self::None => false,
        }
    }
}

fn meet(a: &Socket, b: &Socket) -> bool {
    a.name == b.name
        && match a.hand {
            Hand::Clockwise => b.hand == Hand::Anticlockwise,
            Hand::Anticlockwise => b.hand == Hand::Clockwise,
            hand => b.hand == hand,
        }
}

/// Visits the corner and the sites of each box of `shape` in a map of `size`.
pub(super) fn each_window<E>(
    size: [usize; 3],
    wrap: [bool; 3],
    shape: [usize; 3],
    mut visit: impl FnMut([usize; 3], &[usize]) -> Result<(), E>,
) -> Result<(), E> {
    let split =
        |index: usize, [width, height, _]: [usize; 3]| [index % width, index / width % height, index / width / height];
    let offsets: Vec<[usize; 3]> = (0..shape.iter().product()).map(|index| split(index, shape)).collect();
    let mut sites = Vec::new();
    for corner in (0..size.iter().product()).map(|index| split(index, size)) {
        if (0..3).all(|axis| wrap[axis] || corner[axis] + shape[axis] <= size[axis]) {
            sites.clear();
            sites.extend(offsets.iter().map(|offset| {
                (0..3).rev().fold(0, |site, axis| site * size[axis] + (corner[axis] + offset[axis]) % size[axis])
            }));
            visit(corner, &sites)?;
        }
    }
    Ok(())
}

fn windows_of(samples: &[Map], shapes: &[[usize; 3]], windows: Windows) -> FxHashSet<Window> {
    samples.iter().flat_map(|sample| windows_of_one(sample, shapes, windows)).collect()
}

fn windows_of_one(sample: &Map, shapes: &[[usize; 3]], windows: Windows) -> FxHashSet<Window> {
    let [width, height, depth] = sample.size;
    let mut allowed = FxHashSet::default();
    for image in 0..windows.symmetry {
        let (turns, mirrored) = (image / 2, image % 2 == 1);
        let size = if turns % 2 == 0 { sample.size } else { [height, width, depth] };
        let tile = |site: usize| {
            let (x, y, z) = (site % size[0], site / size[0] % size[1], site / size[0] / size[1]);
            let x = if mirrored { size[0] - 1 - x } else { x };
            let (x, y) = match turns {
                0 => (x, y),
                1 => (width - 1 - y, x),
                2 => (width - 1 - x, height - 1 - y),
                _ => (y, height - 1 - x),
            };
            sample.tiles[(z * height + y) * width + x]
        };
        for &shape in shapes {
            let Ok(()) = each_window::<std::convert::Infallible>(size, windows.wrap, shape, |_, sites| {
                allowed.insert((shape, sites.iter().map(|&site| tile(site)).collect()));
                Ok(())
            });
        }
    }
    allowed
}
