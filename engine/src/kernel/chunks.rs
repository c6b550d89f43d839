//! Support tables: for each chunk of a domain's bits and each state of that chunk, the supports of
//! all directions side by side in one aligned row. A domain's supports are the OR of its rows.

use crate::bits::{self, Lines};
use crate::rank::{Ranker, Sums};
use crate::unchecked::{at, at_mut, span};
use crate::{MAX_VALUES, Rules};

/// Chunks are bytes until the tables would pass this size, then nibbles, then single bits.
const MOST_BYTES: usize = 32 << 20;

pub struct ChunkTables {
    chunk_bits: usize,
    chunks: usize,
    /// Words from one row to the next.
    stride: usize,
    rows: Lines,
    sums: Vec<Sums>,
}

impl ChunkTables {
    pub fn new(rules: &Rules, ranker: &Ranker) -> Self {
        let words = rules.words();
        let stride = match rules.relations.len() * words {
            used @ ..=32 => used.next_power_of_two().max(4),
            used => used.next_multiple_of(32),
        };
        let entries = |chunk_bits: usize| rules.values().div_ceil(chunk_bits) << chunk_bits;
        let chunk_bits = [8, 4].into_iter().find(|&bits| entries(bits) * stride * 8 <= MOST_BYTES).unwrap_or(1);
        let mut rows = Lines::zeroed(entries(chunk_bits) * stride);
        let mut sums = vec![Sums::default(); entries(chunk_bits)];
        for entry in 0..sums.len() {
            let state = entry % (1 << chunk_bits);
            let value = (entry >> chunk_bits) * chunk_bits + state.trailing_zeros() as usize;
            if state == 0 || value >= rules.values() {
                continue;
            }
            let rest = entry & (entry - 1);
            sums[entry] = sums[rest];
            sums[entry] += ranker.terms[value];
            rows.copy_within(rest * stride..(rest + 1) * stride, entry * stride);
            for (support, relation) in rows[entry * stride..].chunks_mut(words).zip(&rules.relations) {
                support.iter_mut().zip(relation.row(value)).for_each(|(word, row)| *word |= row);
            }
        }
        Self { chunk_bits, chunks: rules.values().div_ceil(chunk_bits), stride, rows, sums }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + size_of_val(&self.sums[..])
    }

    /// Scratch space for [`Self::gather`].
    pub fn scratch(&self) -> Vec<u32> {
        vec![0; self.chunks.min(MAX_VALUES) + 64]
    }

    /// Writes the supports of `domain` to `out`, and returns its level.
    #[inline(always)]
    pub fn gather(&self, domain: &[u64], ranker: &Ranker, scratch: &mut [u32], out: &mut [u64]) -> u16 {
        let entries = match self.chunk_bits {
            8 => self.list::<8>(domain, scratch),
            4 => self.list::<4>(domain, scratch),
            _ => self.list::<1>(domain, scratch),
        };
        let sums = match out.len() {
            ..=4 => self.combine::<4>(entries, out),
            5..=8 => self.combine::<8>(entries, out),
            9..=16 => self.combine::<16>(entries, out),
            _ => self.combine::<32>(entries, out),
        };
        ranker.level(bits::count(domain), sums)
    }

    /// The table entries of the domain's chunks that are not empty.
    #[inline(always)]
    fn list<'a, const BITS: usize>(&self, domain: &[u64], scratch: &'a mut [u32]) -> &'a [u32] {
        let words = self.chunks.div_ceil(64 / BITS);
        assert!(scratch.len() >= words * (64 / BITS));
        let mut len = 0;
        for (index, &word) in domain.iter().enumerate().take(words) {
            if domain.len() > 8 && word == 0 {
                continue;
            }
            for chunk in 0..64 / BITS {
                let state = (word >> (chunk * BITS)) as u32 & ((1 << BITS) - 1);
                // SAFETY: `len` grows by at most one per chunk, for which there is room.
                *unsafe { at_mut(scratch, len) } = ((index * (64 / BITS) + chunk) << BITS) as u32 | state;
                len += usize::from(state != 0);
            }
        }
        &scratch[..len]
    }

    /// ORs the rows in blocks that fit the vector registers.
    #[inline(always)]
    fn combine<const BLOCK: usize>(&self, entries: &[u32], out: &mut [u64]) -> Sums {
        let rows = &*self.rows;
        assert!(out.len().next_multiple_of(BLOCK) <= self.stride);
        let mut sums = Sums::default();
        for (block, out) in out.chunks_mut(BLOCK).enumerate() {
            let mut union = [0; BLOCK];
            sums = Sums::default();
            for &entry in entries {
                // SAFETY: a domain holds only the rules' values, whose chunks all have entries.
                let (row, terms) = unsafe {
                    (span(rows, entry as usize * self.stride + block * BLOCK, BLOCK), at(&self.sums, entry as usize))
                };
                union.iter_mut().zip(row).for_each(|(word, row)| *word |= row);
                sums += *terms;
            }
            out.copy_from_slice(&union[..out.len()]);
        }
        sums
    }
}
