//! Supports for 65 to 1,024 values, on processors that permute 128 bytes in one instruction.
//!
//! A value is supported when its row for the way back meets the domain. So the kernel tests each
//! distinct row against the domain, 64 rows at a time, and then hands each value its row's answer.
//! Both stages are byte permutations of one or two registers. Their tables fit the first-level cache,
//! which the byte tables of so many values do not.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x2, u64x4, u64x8};

use crate::Rules;

pub const VALUES: std::ops::RangeInclusive<usize> = 65..=1024;

/// Asks, in each of 64 lanes, whether one byte of a set has any of some bits.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Probe {
    byte: [u8; 64],
    bits: [u8; 64],
}

impl Probe {
    const NOTHING: Self = Self { byte: [0; 64], bits: [0; 64] };

    #[inline(always)]
    fn ask<S: Simd>(&self, simd: S, set: Registers<S>) -> u8x64<S> {
        let bytes = u8x64::load_array_ref(simd, &self.byte);
        let found = match set {
            (low, None) => low.swizzle_dyn(bytes),
            (low, Some(high)) => low.concat_swizzle_dyn(high, bytes),
        };
        found & u8x64::load_array_ref(simd, &self.bits)
    }
}

type Registers<S> = (u8x64<S>, Option<u8x64<S>>);

#[inline(always)]
fn load<S: Simd>(simd: S, set: &[u64]) -> Registers<S> {
    let low = match set.len() {
        2 => u64x8::block_splat(u64x2::from_slice(simd, set)),
        4 => u64x4::from_slice(simd, set).combine(u64x4::splat(simd, 0)),
        _ => u64x8::from_slice(simd, &set[..8]),
    };
    (low.bitcast(), if set.len() > 8 { Some(u64x8::from_slice(simd, &set[8..]).bitcast()) } else { None })
}

/// The directions whose supports together fill one register, or one direction that fills two.
struct Group {
    /// For each 64 rows, the probes that together cover all their bytes.
    rows: Vec<Vec<Probe>>,
    /// For each word of the supports, where its values find their rows' answers.
    values: [Probe; 16],
}

pub struct Shuffles {
    groups: Vec<Group>,
}

impl Group {
    /// `ways_back` are the relations opposite to the group's directions.
    fn new(rules: &Rules, ways_back: &[usize]) -> Self {
        // Each row's bytes that are not zero, and the places in the supports of the values that have it.
        let mut rows = Vec::new();
        for (index, relation) in ways_back.iter().map(|&way| &rules.relations[way]).enumerate() {
            let first = rows.len();
            rows.extend(relation.rows.iter().map(|row| {
                let bytes = (0..=u8::MAX).zip(row.iter().flat_map(|word| word.to_le_bytes()));
                (bytes.filter(|&(_, bits)| bits != 0).collect::<Vec<_>>(), Vec::new())
            }));
            for (value, &class) in relation.class_of.iter().enumerate() {
                rows[first + class as usize].1.push(index * 64 * rules.words() + value);
            }
        }
        // Rows of like length share their probes.
        rows.sort_by_key(|(bytes, _)| std::cmp::Reverse(bytes.len()));
        let mut group = Self { rows: Vec::new(), values: [Probe::NOTHING; 16] };
        for (word, rows) in rows.chunks(64).enumerate() {
            let mut probes = vec![Probe::NOTHING; rows[0].0.len()];
            for (lane, (bytes, places)) in rows.iter().enumerate() {
                for (probe, &(byte, bits)) in probes.iter_mut().zip(bytes) {
                    (probe.byte[lane], probe.bits[lane]) = (byte, bits);
                }
                for place in places {
                    let probe = &mut group.values[place / 64];
                    (probe.byte[place % 64], probe.bits[place % 64]) = ((8 * word + lane / 8) as u8, 1 << (lane % 8));
                }
            }
            group.rows.push(probes);
        }
        group
    }
}

impl Shuffles {
    pub fn new(rules: &Rules) -> Self {
        let ways_back: Vec<usize> = (0..rules.relations.len()).map(|way| way ^ 1).collect();
        Self { groups: ways_back.chunks(8usize.div_ceil(rules.words())).map(|ways| Group::new(rules, ways)).collect() }
    }

    pub fn bytes(&self) -> usize {
        let probes = |group: &Group| group.values.len() + group.rows.iter().map(Vec::len).sum::<usize>();
        self.groups.iter().map(probes).sum::<usize>() * size_of::<Probe>()
    }

    /// Writes the supports of a domain of 2, 4, 8 or 16 words to the start of `out`.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, domain: &[u64], directions: usize, out: &mut [u64]) {
        let width = domain.len().max(8);
        let (groups, domain) = (&self.groups[..(directions * domain.len()).div_ceil(width)], load(simd, domain));
        // The rows' answers wait where the supports will go.
        for (group, out) in groups.iter().zip(out.chunks_exact_mut(width)) {
            for (probes, answers) in group.rows.iter().zip(out) {
                let mut met = u8x64::splat(simd, 0);
                for probe in probes {
                    met |= probe.ask(simd, domain);
                }
                *answers = met.simd_ne(0).to_bitmask();
            }
        }
        for (group, out) in groups.iter().zip(out.chunks_exact_mut(width)) {
            let answers = load(simd, out);
            for (probe, supports) in group.values.iter().zip(out) {
                *supports = probe.ask(simd, answers).simd_ne(0).to_bitmask();
            }
        }
    }
}
