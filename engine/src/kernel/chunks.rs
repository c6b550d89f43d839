//! Support tables: for each chunk of a domain's bits and each state of that chunk, the supports of
//! all directions side by side in one aligned row. A domain's supports are the OR of its rows.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u8x64, u64x4, u64x8};

use crate::Rules;
use crate::bits::{self, Lines};
use crate::unchecked::span;

/// Chunks are bytes while the tables stay within the first size; then nibbles up to the second; then single bits.
/// Bytes halve the rows to read, which up to 512 values pays even from the shared cache.
const MOST_BYTES: [(usize, usize); 2] = [(8, 4 << 20), (4, 32 << 20)];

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

    /// Writes the supports of `domain` to `out`, which is one [`stride`] long. `is_sparse` is a hint that it has few values.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, domain: &[u64], is_sparse: bool, out: &mut [u64]) {
        // Short domains always have byte tables, and saying so unrolls the loop over them.
        if domain.len() <= 2 || (domain.len() == 4 && self.chunk_bits == 8 && !is_sparse) {
            self.gather_bytes(simd, domain, out);
        } else {
            self.gather_sparse(simd, domain, out);
        }
    }

    /// Reads only the rows of the bytes that hold values, so few values take few rows.
    #[inline(always)]
    fn gather_sparse<S: Simd>(&self, simd: S, domain: &[u64], out: &mut [u64]) {
        let (rows, stride) = (&*self.rows, out.len());
        // In blocks that fit the vector registers.
        for (block, out) in out.chunks_exact_mut(stride.min(32)).enumerate() {
            let mut unions = [u64x4::splat(simd, 0); 8];
            let row = |entry: usize| &rows[entry * stride + 32 * block..][..stride.min(32)];
            for (line, words) in domain.chunks(8).enumerate() {
                for place in bits::ones(used_bytes(simd, words)) {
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
    fn gather_bytes<S: Simd>(&self, simd: S, domain: &[u64], out: &mut [u64]) {
        let (rows, stride) = (&*self.rows, out.len());
        assert!(rows.len() == 8 * self.used_words * 256 * stride && stride <= 32);
        let mut unions = [u64x4::splat(simd, 0); 8];
        for (index, word) in domain.iter().enumerate().take(self.used_words) {
            for (place, byte) in (8 * index..).zip(word.to_le_bytes()) {
                // SAFETY: by the assertion, each state of each byte of a used word has a row.
                unite(simd, &mut unions, unsafe { span(rows, (256 * place + usize::from(byte)) * stride, stride) });
            }
        }
        for (union, out) in unions.iter().zip(out.as_chunks_mut().0) {
            union.store_array(out);
        }
    }
}

/// A bit for each byte of four or eight words that is not zero.
#[inline(always)]
fn used_bytes<S: Simd>(simd: S, words: &[u64]) -> u64 {
    if words.len() == 4 {
        let bytes: u8x32<S> = u64x4::from_slice(simd, words).bitcast();
        bytes.simd_ne(0).to_bitmask()
    } else {
        let bytes: u8x64<S> = u64x8::from_slice(simd, words).bitcast();
        bytes.simd_ne(0).to_bitmask()
    }
}

#[inline(always)]
fn unite<S: Simd>(simd: S, unions: &mut [u64x4<S>; 8], row: &[u64]) {
    for (union, row) in unions.iter_mut().zip(row.as_chunks().0) {
        *union |= u64x4::load_array_ref(simd, row);
    }
}
