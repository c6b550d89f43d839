//! The kernel for a few values: a row for every possible domain.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::Supports;
use crate::rank::Ranker;
use crate::unchecked::at;
use crate::{Rules, bits};

#[derive(Clone, Default)]
#[repr(C, align(64))]
struct Row {
    /// The highest draw that picks each value from `first` on.
    last_draws: [u32; 16],
    supports: [u64; 6],
    level: u16,
    first: u8,
}

pub struct DirectTable {
    rows: Vec<Row>,
}

impl DirectTable {
    pub fn new(rules: &Rules, ranker: &Ranker, weights: &[u32]) -> Self {
        let row = |domain: u64| {
            let mut row = Row { last_draws: [u32::MAX; 16], level: ranker.level_of(&[domain]), ..Row::default() };
            for (support, relation) in row.supports.iter_mut().zip(&rules.relations) {
                *support = bits::ones(domain).fold(0, |union, value| union | relation.row(value)[0]);
            }
            row.first = domain.trailing_zeros() as u8;
            let total: u64 = bits::ones(domain).map(|value| u64::from(weights[value])).sum();
            let mut reached = 0;
            for (value, last_draw) in (usize::from(row.first)..weights.len()).zip(&mut row.last_draws) {
                reached += (domain >> value & 1) * u64::from(weights[value]);
                *last_draw = ((reached << 32).div_ceil(total) - 1) as u32;
            }
            row
        };
        Self { rows: (0..1 << rules.values()).map(row).collect() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }

    pub fn view(&self) -> impl Supports {
        &self.rows[..]
    }
}

impl Supports for &[Row] {
    const IS_TINY: bool = true;

    #[inline(always)]
    fn supports<S: Simd>(&mut self, _: S, _: usize, domain: &[u64], _: usize) -> (&[u64], u16) {
        // SAFETY: a domain holds only the rules' values, and every set of those has a row.
        let row = unsafe { at(self, domain[0] as usize) };
        (&row.supports, row.level)
    }

    #[inline(always)]
    fn decide<S: Simd>(&self, simd: S, domain: &mut [u64], draw: u32) {
        let row = &self[domain[0] as usize];
        // The values passed are a run of low bits, so adding one gives the next.
        domain[0] = (u32x16::load_array_ref(simd, &row.last_draws).simd_lt(draw).to_bitmask() + 1) << row.first;
    }
}
