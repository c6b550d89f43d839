//! Supports for 65 to 512 values, on processors that permute 64 bytes in one instruction.
//!
//! A value is supported when its row for the way back meets the domain. So the kernel tests each
//! distinct row against the domain, 64 rows at a time, and then hands each value its row's answer.
//! Both stages are byte permutations of one register. Their tables fit the first-level cache, which
//! the byte tables of so many values do not.

use fearless_simd::prelude::*;
use fearless_simd::{mask64x8, u8x64, u64x2, u64x4, u64x8};

use crate::Rules;

pub const VALUES: std::ops::RangeInclusive<usize> = 65..=512;

/// Asks, in each of 64 lanes, whether one byte of a register has any of some bits.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Probe {
    byte: [u8; 64],
    bits: [u8; 64],
}

impl Probe {
    const NOTHING: Self = Self { byte: [0; 64], bits: [0; 64] };

    #[inline(always)]
    fn ask<S: Simd>(&self, simd: S, register: u8x64<S>) -> u8x64<S> {
        register.swizzle_dyn(u8x64::load_array_ref(simd, &self.byte)) & u8x64::load_array_ref(simd, &self.bits)
    }
}

/// How to find eight words of the supports.
struct Line {
    /// For each 64 rows, the probes that together cover all their bytes.
    rows: Vec<Vec<Probe>>,
    /// For each word, where its values find their rows' answers.
    values: [Probe; 8],
}

pub struct Shuffles {
    lines: Vec<Line>,
}

impl Line {
    /// `ways_back` are the relations opposite to the line's directions.
    fn new(rules: &Rules, ways_back: impl Iterator<Item = usize>) -> Self {
        let mut rows: Vec<(Vec<(u8, u8)>, Vec<usize>)> = Vec::new();
        for (index, relation) in ways_back.map(|way| &rules.relations[way]).enumerate() {
            let first = rows.len();
            rows.extend(relation.rows.iter().map(|row| {
                let bytes = (0..=u8::MAX).zip(row.iter().flat_map(|word| word.to_ne_bytes()));
                (bytes.filter(|&(_, bits)| bits != 0).collect(), Vec::new())
            }));
            for (value, &class) in relation.class_of.iter().enumerate() {
                rows[first + class as usize].1.push(index * 64 * rules.words() + value);
            }
        }
        // Rows of like length share their probes.
        rows.sort_by_key(|(bytes, _)| std::cmp::Reverse(bytes.len()));
        let mut line = Self { rows: Vec::new(), values: [Probe::NOTHING; 8] };
        for (word, rows) in rows.chunks(64).enumerate() {
            let mut probes = vec![Probe::NOTHING; rows[0].0.len()];
            for (lane, (bytes, places)) in rows.iter().enumerate() {
                for (probe, &(byte, bits)) in probes.iter_mut().zip(bytes) {
                    (probe.byte[lane], probe.bits[lane]) = (byte, bits);
                }
                let byte = 8 * word + if cfg!(target_endian = "big") { 7 - lane / 8 } else { lane / 8 };
                for place in places {
                    let probe = &mut line.values[place / 64];
                    (probe.byte[place % 64], probe.bits[place % 64]) = (byte as u8, 1 << (lane % 8));
                }
            }
            line.rows.push(probes);
        }
        line
    }

    #[inline(always)]
    fn supports<S: Simd>(&self, simd: S, domain: u8x64<S>) -> u64x8<S> {
        let mut answers = u64x8::splat(simd, 0);
        for (word, probes) in self.rows.iter().enumerate() {
            let mut met = u8x64::splat(simd, 0);
            for probe in probes {
                met |= probe.ask(simd, domain);
            }
            answers = with_word(simd, answers, word, met);
        }
        let mut supports = u64x8::splat(simd, 0);
        for (word, probe) in self.values.iter().enumerate() {
            supports = with_word(simd, supports, word, probe.ask(simd, answers.bitcast()));
        }
        supports
    }
}

/// Sets one word to a bit for each lane that is not zero. Going through memory would stall.
#[inline(always)]
fn with_word<S: Simd>(simd: S, words: u64x8<S>, word: usize, lanes: u8x64<S>) -> u64x8<S> {
    mask64x8::from_bitmask(simd, 1 << word).select(u64x8::splat(simd, lanes.simd_ne(0).to_bitmask()), words)
}

impl Shuffles {
    pub fn new(rules: &Rules) -> Self {
        let ways_back: Vec<usize> = (0..rules.relations.len()).map(|way| way ^ 1).collect();
        Self { lines: ways_back.chunks(8 / rules.words()).map(|ways| Line::new(rules, ways.iter().copied())).collect() }
    }

    pub fn bytes(&self) -> usize {
        self.lines.iter().map(|line| (8 + line.rows.iter().map(Vec::len).sum::<usize>()) * size_of::<Probe>()).sum()
    }

    /// Writes the supports of a domain of 2, 4 or 8 words to the start of `out`.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, domain: &[u64], directions: usize, out: &mut [u64]) {
        let register = match domain.len() {
            2 => u64x8::block_splat(u64x2::from_slice(simd, domain)),
            4 => u64x4::from_slice(simd, domain).combine(u64x4::splat(simd, 0)),
            8 => u64x8::from_slice(simd, domain),
            _ => unreachable!("the plan picks this kernel only for domains of these lengths"),
        };
        for (line, out) in self.lines[..(directions * domain.len()).div_ceil(8)].iter().zip(out.as_chunks_mut().0) {
            line.supports(simd, register.bitcast()).store_array(out);
        }
    }
}
