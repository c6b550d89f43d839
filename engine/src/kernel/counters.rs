//! The kernel for large pattern sets: each cell counts its values in each edge class, and a class's
//! row leaves the cell's supports when its count reaches zero.
//!
//! Invariant: a cell's counts, sums and supports describe its `seen` domain. They are brought up to
//! date from the difference, so undoing and reopening need no help.

use std::sync::Arc;

use fearless_simd::Simd;

use super::{Supports, Tables};
use crate::heuristics::weighted_pick;
use crate::rank::{Ranker, Sums};
use crate::{Rules, bits};

/// The edge classes of all directions, numbered together.
pub struct Classes {
    words: usize,
    directions: usize,
    /// Each value's class in each direction.
    class_of: Vec<u32>,
    /// Where each class's part of `rows` begins.
    row_starts: Vec<u32>,
    /// The words of the rows that are not zero, each with its place in a cell's supports.
    rows: Vec<(u32, u64)>,
    /// A cell that has every value.
    full_counts: Vec<u16>,
    full_words: Vec<u64>,
    full_sums: Sums,
}

impl Classes {
    /// Whether no two classes of a direction support the same value, as the counters require.
    pub fn are_disjoint(rules: &Rules) -> bool {
        rules.relations.iter().all(|relation| {
            let mut unclaimed = vec![!0; rules.words()];
            relation.rows.iter().all(|row| {
                let apart = bits::is_subset(row, &unclaimed);
                unclaimed.iter_mut().zip(row).for_each(|(word, row)| *word &= !row);
                apart
            })
        })
    }

    pub fn new(rules: &Rules, ranker: &Ranker) -> Self {
        let (words, directions) = (rules.words(), rules.relations.len());
        let mut class_of = vec![0; rules.values() * directions];
        let (mut row_starts, mut rows) = (vec![0], Vec::new());
        for (direction, relation) in rules.relations.iter().enumerate() {
            for (value, class) in relation.class_of.iter().enumerate() {
                class_of[value * directions + direction] = class + row_starts.len() as u32 - 1;
            }
            for row in &relation.rows {
                rows.extend(((direction * words) as u32..).zip(row.iter().copied()).filter(|&(_, word)| word != 0));
                row_starts.push(rows.len() as u32);
            }
        }
        let mut full_counts = vec![0; row_starts.len() - 1];
        class_of.iter().for_each(|&class| full_counts[class as usize] += 1);
        let mut full_words = vec![0; (directions + 1) * words];
        rows.iter().for_each(|&(place, word)| full_words[place as usize] |= word);
        let seen = &mut full_words[directions * words..];
        (0..rules.values()).for_each(|value| bits::insert(seen, value));
        let full_sums = ranker.sums(seen);
        Self { words, directions, class_of, row_starts, rows, full_counts, full_words, full_sums }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.class_of[..]) + size_of_val(&self.row_starts[..]) + size_of_val(&self.rows[..])
    }

    #[inline(always)]
    fn of(&self, value: usize) -> impl Iterator<Item = usize> {
        self.class_of[value * self.directions..][..self.directions].iter().map(|&class| class as usize)
    }

    #[inline(always)]
    fn row(&self, class: usize) -> &[(u32, u64)] {
        &self.rows[self.row_starts[class] as usize..self.row_starts[class + 1] as usize]
    }
}

pub struct Counters {
    classes: Arc<Classes>,
    counts: Vec<u16>,
    /// Each cell's supports, then its `seen` domain.
    words: Vec<u64>,
    /// `None` for a cell that this attempt has not counted yet.
    sums: Vec<Option<Sums>>,
    scratch: Vec<u64>,
}

impl Counters {
    pub fn bytes_per_cell(rules: &Rules) -> u64 {
        let classes: usize = rules.relations.iter().map(|relation| relation.rows.len()).sum();
        (2 * classes + 8 * (rules.relations.len() + 1) * rules.words()) as u64
    }

    pub fn new(classes: Arc<Classes>, cells: usize) -> Self {
        Self {
            counts: vec![0; cells * classes.full_counts.len()],
            words: vec![0; cells * classes.full_words.len()],
            sums: vec![None; cells],
            scratch: vec![0; classes.directions * classes.words],
            classes,
        }
    }

    pub fn reset(&mut self) {
        self.sums.fill(None);
    }

    pub fn view<'a>(&'a mut self, tables: &'a Tables) -> impl Supports {
        (self, tables)
    }
}

impl Supports for (&mut Counters, &Tables) {
    #[inline(always)]
    fn supports<S: Simd>(&mut self, _: S, cell: usize, domain: &[u64], directions: usize) -> (&[u64], u16) {
        let (Counters { classes, counts, words, sums, scratch }, Tables { ranker, .. }) = self;
        let counts = &mut counts[cell * classes.full_counts.len()..][..classes.full_counts.len()];
        let words = &mut words[cell * classes.full_words.len()..][..classes.full_words.len()];
        let seen_at = directions * domain.len();
        let seen = if sums[cell].is_some() { &words[seen_at..] } else { &classes.full_words[seen_at..] };
        let difference: u32 = seen.iter().zip(domain).map(|(seen, now)| (seen ^ now).count_ones()).sum();
        let count = bits::count(domain);

        // A domain that has collapsed is quicker to add up than to count down to.
        if 2 * count < difference {
            scratch.fill(0);
            let mut sums = Sums::default();
            bits::members(domain).for_each(|value| {
                sums += ranker.term(value);
                for class in classes.of(value) {
                    classes.row(class).iter().for_each(|&(place, word)| scratch[place as usize] |= word);
                }
            });
            return (scratch, ranker.level(count, sums));
        }

        let sums = sums[cell].get_or_insert_with(|| {
            counts.copy_from_slice(&classes.full_counts);
            words.copy_from_slice(&classes.full_words);
            classes.full_sums
        });
        let (supports, seen) = words.split_at_mut(seen_at);
        for (index, (seen, &now)) in seen.iter_mut().zip(domain).enumerate() {
            for bit in bits::ones(*seen ^ now) {
                let (value, gained) = (index * 64 + bit, now >> bit & 1 == 1);
                if gained {
                    *sums += ranker.term(value);
                } else {
                    *sums -= ranker.term(value);
                }
                for class in classes.of(value) {
                    counts[class] = if gained { counts[class] + 1 } else { counts[class] - 1 };
                    if counts[class] == u16::from(gained) {
                        classes.row(class).iter().for_each(|&(place, word)| supports[place as usize] ^= word);
                    }
                }
            }
            *seen = now;
        }
        (supports, ranker.level(count, *sums))
    }

    #[inline(always)]
    fn decide<S: Simd>(&self, _: S, domain: &mut [u64], draw: u32) {
        bits::assign(domain, weighted_pick(domain, &self.1.pick_weights, draw));
    }
}
