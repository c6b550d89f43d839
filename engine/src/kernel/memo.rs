//! A direct-mapped memo from domain to supports and level, in front of the support tables.
//!
//! An entry is the supports, the domain, then the level. Unused entries hold the empty domain,
//! which is never asked for.

use std::sync::Arc;

use super::chunks::ChunkTables;
use super::{Supports, Tables};
use crate::bits::{self, Lines};
use crate::heuristics::weighted_pick;
use crate::unchecked::span_mut;

pub const MOST_BYTES: usize = 4 << 20;

pub struct Memo {
    chunks: Arc<ChunkTables>,
    entries: Lines,
    /// A hash's top `64 - shift` bits number the entries.
    shift: u32,
    scratch: Vec<u32>,
}

#[inline(always)]
fn stride(words: usize, directions: usize) -> usize {
    ((directions + 1) * words + 1).next_multiple_of(if words == 1 { 8 } else { words.min(8) })
}

#[inline(always)]
fn hash(domain: &[u64]) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |(index, word): (usize, &u64)| {
        let product =
            u128::from(*word) * u128::from(ODD.wrapping_mul(2 * index as u64 + 1).rotate_left(index as u32) | 1);
        product as u64 ^ (product >> 64) as u64
    };
    match *domain {
        [word] => word.wrapping_mul(ODD),
        _ => domain.iter().enumerate().map(mix).fold(0, u64::wrapping_add),
    }
}

impl Memo {
    pub fn new(chunks: Arc<ChunkTables>, words: usize, directions: usize) -> Self {
        let stride = stride(words, directions);
        let index_bits = (MOST_BYTES / 8 / stride).ilog2();
        Self { entries: Lines::zeroed(stride << index_bits), shift: 64 - index_bits, scratch: chunks.scratch(), chunks }
    }

    pub fn view<'a>(&'a mut self, tables: &'a Tables) -> impl Supports {
        View { entries: &mut self.entries, shift: self.shift, scratch: &mut self.scratch, chunks: &self.chunks, tables }
    }
}

struct View<'a> {
    entries: &'a mut [u64],
    shift: u32,
    scratch: &'a mut [u32],
    chunks: &'a ChunkTables,
    tables: &'a Tables,
}

impl Supports for View<'_> {
    #[inline(always)]
    fn supports(&mut self, _: usize, domain: &[u64], directions: usize) -> (&[u64], u16) {
        let (words, stride) = (domain.len(), stride(domain.len(), directions));
        // SAFETY: the shift leaves the number of an entry, and entries have this stride.
        let entry = unsafe { span_mut(self.entries, (hash(domain) >> self.shift) as usize * stride, stride) };
        let (supports, rest) = entry.split_at_mut(directions * words);
        let (key, level) = rest.split_at_mut(words);
        if !bits::equal(key, domain) {
            key.copy_from_slice(domain);
            level[0] = self.chunks.gather(domain, &self.tables.ranker, self.scratch, supports).into();
        }
        (supports, level[0] as u16)
    }

    #[inline(always)]
    fn pick(&self, domain: &[u64], draw: u32) -> usize {
        weighted_pick(domain, &self.tables.pick_weights, draw)
    }
}
