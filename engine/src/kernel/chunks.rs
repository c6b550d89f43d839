//! Support tables: for each chunk of a domain's bits and each state of that chunk, the supports of
//! all directions side by side in one aligned row. A domain's supports are the OR of its rows.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x4, u64x8};

use crate::Rules;
use crate::bits::{self, Lines};
use crate::unchecked::span;

/// Chunks are bytes while the tables stay within the first size, which a core's own cache holds;
/// then nibbles up to the second; then single bits.
const MOST_BYTES: [(usize, usize); 2] = [(8, 1 << 20), (4, 32 << 20)];

pub struct ChunkTables {
    chunk_bits: usize,
    /// The words of a domain that can hold values.
    used_words: usize,
    rows: Lines,
}

/// Words from one row to the next.
#[inline(always)]
pub fn stride(words: usize, directions: usize) -> usize {
    match directions * words {
        used @ ..=32 => used.next_power_of_two().max(if words == 1 { 4 } else { 8 }),
        used => used.next_multiple_of(32),
    }
}

impl ChunkTables {
    pub fn new(rules: &Rules) -> Self {
        let (words, used_words) = (rules.words(), rules.values().div_ceil(64));
        let stride = stride(words, rules.relations.len());
        let entries = |chunk_bits: usize| (64 * used_words / chunk_bits) << chunk_bits;
        let chunk_bits =
            MOST_BYTES.into_iter().find(|&(bits, most)| entries(bits) * stride * 8 <= most).map_or(1, |(bits, _)| bits);
        let mut rows = Lines::zeroed(entries(chunk_bits) * stride);
        for entry in 0..entries(chunk_bits) {
            let state = entry % (1 << chunk_bits);
            let value = (entry >> chunk_bits) * chunk_bits + state.trailing_zeros() as usize;
            if state == 0 || value >= rules.values() {
                continue;
            }
            let rest = entry & (entry - 1);
            rows.copy_within(rest * stride..(rest + 1) * stride, entry * stride);
            for (support, relation) in rows[entry * stride..].chunks_mut(words).zip(&rules.relations) {
                support.iter_mut().zip(relation.row(value)).for_each(|(word, row)| *word |= row);
            }
        }
        Self { chunk_bits, used_words, rows }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..])
    }

    /// Writes the supports of `domain` to `out`, which is one [`stride`] long.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, domain: &[u64], out: &mut [u64]) {
        // Short domains always have byte tables, and saying so unrolls the loop over them.
        if domain.len() <= 2 || (domain.len() == 4 && self.chunk_bits == 8) {
            self.gather_by(simd, 8, domain, out);
        } else if domain.len() == 4 {
            self.gather_by(simd, self.chunk_bits, domain, out);
        } else {
            self.gather_sparse(simd, domain, out);
        }
    }

    /// For a long domain: reads only the rows of the bytes that hold values, so few values take few rows.
    #[inline(always)]
    fn gather_sparse<S: Simd>(&self, simd: S, domain: &[u64], out: &mut [u64]) {
        let (rows, stride) = (&*self.rows, out.len());
        for (block, out) in out.chunks_exact_mut(stride.min(32)).enumerate() {
            let mut unions = [u64x4::splat(simd, 0); 8];
            let row = |entry: usize| &rows[entry * stride + 32 * block..][..stride.min(32)];
            for (line, words) in domain.as_chunks::<8>().0.iter().enumerate() {
                let bytes: u8x64<S> = u64x8::load_array_ref(simd, words).bitcast();
                for place in bits::ones(bytes.simd_ne(0).to_bitmask()) {
                    let byte = usize::from((words[place / 8] >> (place % 8 * 8)) as u8);
                    let place = 64 * line + place;
                    match self.chunk_bits {
                        8 => unite(simd, &mut unions, row(256 * place + byte)),
                        4 => {
                            unite(simd, &mut unions, row(32 * place + byte % 16));
                            unite(simd, &mut unions, row(32 * place + 16 + byte / 16));
                        }
                        _ => {
                            for bit in bits::ones(byte as u64) {
                                unite(simd, &mut unions, row(16 * place + 2 * bit + 1));
                            }
                        }
                    }
                }
            }
            for (union, out) in unions.iter().zip(out.as_chunks_mut().0) {
                union.store_array(out);
            }
        }
    }

    #[inline(always)]
    fn gather_by<S: Simd>(&self, simd: S, bits: usize, domain: &[u64], out: &mut [u64]) {
        let (rows, stride, per_word) = (&*self.rows, out.len(), 64 >> bits.trailing_zeros());
        assert!(rows.len() == ((per_word * self.used_words) << bits) * stride);
        // In blocks that fit the vector registers.
        for (block, out) in out.chunks_exact_mut(stride.min(32)).enumerate() {
            let mut unions = [u64x4::splat(simd, 0); 8];
            for (index, &word) in domain.iter().enumerate().take(self.used_words) {
                for chunk in 0..per_word {
                    let entry =
                        (index * per_word + chunk) << bits | (word >> (chunk * bits)) as usize & ((1 << bits) - 1);
                    // SAFETY: by the assertion, each state of each chunk of a used word has a row.
                    let row = unsafe { span(rows, entry * stride + 32 * block, out.len()) };
                    unite(simd, &mut unions, row);
                }
            }
            for (union, out) in unions.iter().zip(out.as_chunks_mut().0) {
                union.store_array(out);
            }
        }
    }
}

#[inline(always)]
fn unite<S: Simd>(simd: S, unions: &mut [u64x4<S>; 8], row: &[u64]) {
    for (union, row) in unions.iter_mut().zip(row.as_chunks().0) {
        *union |= u64x4::load_array_ref(simd, row);
    }
}
