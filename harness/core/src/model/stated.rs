//! Rules as a source states them: plain data, which the verifier reads in place of the solver's tables.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Map, TileId, Windows};

use super::Exceptions;
use crate::tiles::socket::Socket;

/// `(a, direction, b)`: `b` may stand east of, south of or above `a`.
pub type Pair = (TileId, Direction, TileId);

/// A box's size, and its tiles.
pub(crate) type Window = ([usize; 3], Vec<TileId>);

/// The shape of a pair along each axis.
pub(crate) const PAIRS: [[usize; 3]; 3] = [[2, 1, 1], [1, 2, 1], [1, 1, 2]];

/// Rules as a source states them.
#[derive(Debug, Clone)]
pub enum StatedRules {
    /// Neighbours are a listed pair, or have sockets that meet.
    Listed {
        /// The listed pairs.
        pairs: FxHashSet<Pair>,
        /// Each tile's sockets by direction, where it has some.
        sockets: Vec<Vec<Socket>>,
    },
    /// Every window of the map is a window of a sample.
    Sampled {
        /// The samples.
        samples: Vec<Map>,
        /// The windows' sizes.
        shapes: Vec<[usize; 3]>,
        /// The sample's wrap and symmetry.
        windows: Windows,
        /// The sample's windows, once they are needed.
        allowed: OnceLock<FxHashSet<Window>>,
        /// Its pairs of neighbours, once they are needed.
        pairs: OnceLock<FxHashSet<Window>>,
    },
    /// Other rules, with exceptions.
    Excepted {
        /// The source's own rules.
        rules: Box<StatedRules>,
        /// What is forbidden or allowed in spite of them.
        exceptions: Exceptions,
    },
    /// The source states none of its own, as a recipe in stages does not.
    None,
}

impl StatedRules {
    /// The source's own rules, without any exceptions.
    pub fn own(&self) -> &Self {
        if let Self::Excepted { rules, .. } = self { rules } else { self }
    }

    /// The rules of some samples. Windows of one tile stand for the adjacent model, which keeps to pairs.
    pub(crate) fn sampled(samples: Vec<Map>, axes: usize, windows: Windows) -> Self {
        let shapes = if windows.size == [1; 3] { PAIRS[..axes].to_vec() } else { vec![windows.size] };
        Self::Sampled { samples, shapes, windows, allowed: OnceLock::new(), pairs: OnceLock::new() }
    }
}
