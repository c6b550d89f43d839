//! A direct-mapped memo from domain to supports and level, in front of tables or permutations.
//!
//! An entry is the supports, the domain, then the level. Unused entries hold the empty domain,
//! which is never asked for.

use std::sync::Arc;

use fearless_simd::Simd;

use super::chunks::{self, ChunkTables};
use super::shuffle::Shuffles;
use super::vectors::permutes_whole_registers;
use super::{Supports, Tables};
use crate::bits::{self, Lines};
use crate::heuristics::weighted_pick;
use crate::unchecked::{prefetch, span_mut};

/// More than a core's own cache holds, so an entry is fetched while its cell waits in the queue.
pub const MOST_BYTES: usize = 4 << 20;

/// The domains that lazy propagation revises, are of so few kinds that a memo in the cache does better.
const FEW_ENTRIES: usize = 8192;

/// What works out the supports that the memo lacks.
#[derive(Clone)]
pub enum Backing {
    Chunks(Arc<ChunkTables>),
    Shuffles(Arc<Shuffles>),
}

pub struct Memo {
    backing: Backing,
    entries: Lines,
    /// A hash's top `64 - shift` bits number the entries.
    shift: u32,
}

#[inline(always)]
fn stride(words: usize, directions: usize) -> usize {
    (chunks::stride(words, directions) + words + 1).next_multiple_of(if words == 1 { 8 } else { words.min(8) })
}

#[inline(always)]
fn hash(domain: &[u64]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let fold = |a: u64, b: u64| {
        let product = u128::from(a ^ ODD) * u128::from(b ^ ODD.rotate_left(29));
        product as u64 ^ (product >> 64) as u64
    };
    match *domain {
        [word] => word.wrapping_mul(ODD),
        _ => domain
            .as_chunks()
            .0
            .iter()
            .fold(0, |hash: u64, &[a, b]| hash.rotate_left(23) ^ fold(a, b))
            .wrapping_mul(ODD),
    }
}

impl Memo {
    pub fn new(backing: Backing, words: usize, directions: usize, is_lazy: bool) -> Self {
        let stride = stride(words, directions);
        let mut entries = MOST_BYTES / 8 / stride;
        if is_lazy {
            entries = entries.min(FEW_ENTRIES);
        }
        let index_bits = entries.ilog2();
        Self { backing, entries: Lines::zeroed(stride << index_bits), shift: 64 - index_bits }
    }

    pub fn view<'a>(&'a mut self, tables: &'a Tables) -> impl Supports {
        View { entries: &mut self.entries, shift: self.shift, backing: &self.backing, tables }
    }
}

struct View<'a> {
    entries: &'a mut [u64],
    shift: u32,
    backing: &'a Backing,
    tables: &'a Tables,
}

impl Supports for View<'_> {
    #[inline(always)]
    fn supports<S: Simd>(&mut self, simd: S, _: usize, domain: &[u64], directions: usize) -> (&[u64], u16) {
        let (words, stride) = (domain.len(), stride(domain.len(), directions));
        // Domains this long seldom recur, and permuting them again is quicker than looking.
        let forgets = words >= 8 && matches!(self.backing, Backing::Shuffles(_));
        let index = if forgets { 0 } else { (hash(domain) >> self.shift) as usize };
        // SAFETY: the shift leaves the number of an entry, and entries have this stride.
        let entry = unsafe { span_mut(self.entries, index * stride, stride) };
        let (supports, rest) = entry.split_at_mut(chunks::stride(words, directions));
        let (key, level) = rest.split_at_mut(words);
        if forgets || !bits::equal(key, domain) {
            key.copy_from_slice(domain);
            match self.backing {
                Backing::Chunks(tables) => tables.gather(simd, domain, self.tables.is_lazy, supports),
                // The test is a constant, which keeps this code out of the loops that never need it.
                Backing::Shuffles(shuffles) if words > 1 && permutes_whole_registers(simd.level()) => {
                    shuffles.gather(simd, domain, directions, supports)
                }
                Backing::Shuffles(_) => unreachable!("the plan picks permutations only where they suit"),
            }
            level[0] = self.tables.ranker.level_of(domain).into();
        }
        (supports, level[0] as u16)
    }

    #[inline(always)]
    fn expect(&self, domain: &[u64], directions: usize, is_due: bool) {
        if domain.len() < 8 {
            let stride = stride(domain.len(), directions);
            let index = (hash(domain) >> self.shift) as usize * usize::from(is_due);
            let entry = self.entries.as_ptr().wrapping_add(index * stride);
            (0..stride).step_by(8).for_each(|line| prefetch(entry.wrapping_add(line)));
        }
    }

    #[inline(always)]
    fn decide<S: Simd>(&self, _: S, domain: &mut [u64], draw: u32) {
        bits::assign(domain, weighted_pick(domain, &self.tables.pick_weights, draw));
    }
}
