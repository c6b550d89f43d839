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
use crate::rules::Relation;
use crate::{Rules, bits};

/// A value's edge class in one direction.
#[derive(Clone, Copy, Default)]
struct Edge {
    /// The first word of the class's row that is not zero, and its place in a cell's supports.
    word: u64,
    place: u16,
    /// The class's counter. Those with one member need none, and share number 0.
    counter: u16,
    /// Where the rest of the row begins in `Classes::rest`, up to a word of zero.
    rest: u32,
}

/// The edge classes of all directions.
pub struct Classes {
    directions: usize,
    /// For each value, each direction.
    edges: Vec<Edge>,
    rest: Vec<(u16, u64)>,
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
        let mut edges = vec![Edge::default(); rules.values() * directions];
        let (mut rest, mut full_counts, mut full_words) = (vec![(0, 0)], vec![0], vec![0; (directions + 1) * words]);
        for (direction, relation) in rules.relations.iter().enumerate() {
            let edge = |(row, members): (&Vec<u64>, u16)| {
                let mut used = ((direction * words) as u16..).zip(row.iter().copied()).filter(|&(_, word)| word != 0);
                used.clone().for_each(|(place, word)| full_words[usize::from(place)] |= word);
                let (place, word) = used.next().unwrap_or_default();
                let mut edge = Edge { word, place, ..Edge::default() };
                if used.clone().next().is_some() {
                    edge.rest = rest.len() as u32;
                    rest.extend(used.chain([(0, 0)]));
                }
                if members > 1 {
                    edge.counter = full_counts.len() as u16;
                    full_counts.push(members);
                }
                edge
            };
            let of_class: Vec<Edge> = relation.rows.iter().zip(relation.class_sizes()).map(edge).collect();
            for (value, &class) in relation.class_of.iter().enumerate() {
                edges[value * directions + direction] = of_class[class as usize];
            }
        }
        let seen = &mut full_words[directions * words..];
        (0..rules.values()).for_each(|value| bits::insert(seen, value));
        let full_sums = ranker.sums(seen);
        Self { directions, edges, rest, full_counts, full_words, full_sums }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + size_of_val(&self.rest[..])
    }

    /// Counts values into or out of a cell, and flips the rows of the classes that appear or vanish.
    #[inline(always)]
    fn count<const GAINED: bool>(
        &self,
        values: &[u16],
        counts: &mut [u16],
        supports: &mut [u64],
        long_rows: &mut [u32],
    ) {
        // Without branches: which classes flip cannot be predicted.
        let mut long = 0;
        for &value in values {
            for edge in &self.edges[usize::from(value) * self.directions..][..self.directions] {
                let count = &mut counts[usize::from(edge.counter)];
                *count = if GAINED { count.wrapping_add(1) } else { count.wrapping_sub(1) };
                let flips = (*count == u16::from(GAINED)) | (edge.counter == 0);
                supports[usize::from(edge.place)] ^= edge.word & u64::from(flips).wrapping_neg();
                long_rows[long] = edge.rest;
                long += usize::from(flips & (edge.rest != 0));
            }
        }
        for &start in &long_rows[..long] {
            for &(place, word) in self.rest[start as usize..].iter().take_while(|(_, word)| *word != 0) {
                supports[usize::from(place)] ^= word;
            }
        }
    }
}

pub struct Counters {
    classes: Arc<Classes>,
    counts: Vec<u16>,
    /// Each cell's supports, then its `seen` domain.
    words: Vec<u64>,
    /// `None` for a cell that this attempt has not counted yet.
    sums: Vec<Option<Sums>>,
    values: Vec<u16>,
    long_rows: Vec<u32>,
}

impl Counters {
    pub fn bytes_per_cell(rules: &Rules) -> u64 {
        let classes = rules.relations.iter().flat_map(Relation::class_sizes).filter(|&members| members > 1).count();
        (2 * classes + 8 * (rules.relations.len() + 1) * rules.words()) as u64
    }

    pub fn new(classes: Arc<Classes>, cells: usize) -> Self {
        Self {
            counts: vec![0; cells * classes.full_counts.len()],
            words: vec![0; cells * classes.full_words.len()],
            sums: vec![None; cells],
            values: vec![0; classes.edges.len() / classes.directions + 2],
            long_rows: vec![0; classes.edges.len() + 1],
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
        let (Counters { classes, counts, words, sums, values, long_rows }, Tables { ranker, .. }) = self;
        let counts = &mut counts[cell * classes.full_counts.len()..][..classes.full_counts.len()];
        let words = &mut words[cell * classes.full_words.len()..][..classes.full_words.len()];
        let sums = sums[cell].get_or_insert_with(|| {
            counts.copy_from_slice(&classes.full_counts);
            words.copy_from_slice(&classes.full_words);
            classes.full_sums
        });
        let (mut count, mut kept, mut had) = (0, 0, 0);
        for (seen, now) in words[directions * domain.len()..].iter().zip(domain) {
            (count, kept, had) = (count + now.count_ones(), kept + (seen & now).count_ones(), had + seen.count_ones());
        }
        // A domain that has collapsed is quicker to count up from nothing than to count down to.
        if kept < had - kept {
            counts.fill(0);
            words.fill(0);
            (*sums, kept, had) = (0, 0, 0);
        }
        let (supports, seen) = words.split_at_mut(directions * domain.len());
        if had > kept {
            let lost = list_difference(seen, domain, values);
            *sums -= lost.iter().map(|&value| ranker.term(value.into())).sum::<Sums>();
            classes.count::<false>(lost, counts, supports, long_rows);
        }
        if count > kept {
            let gained = list_difference(domain, seen, values);
            *sums += gained.iter().map(|&value| ranker.term(value.into())).sum::<Sums>();
            classes.count::<true>(gained, counts, supports, long_rows);
        }
        seen.copy_from_slice(domain);
        (supports, ranker.level(count, *sums))
    }

    #[inline(always)]
    fn decide<S: Simd>(&self, _: S, domain: &mut [u64], draw: u32) {
        bits::assign(domain, weighted_pick(domain, &self.1.pick_weights, draw));
    }
}

/// The members of `a` that `b` lacks. `room` holds two more than there can be.
#[inline(always)]
fn list_difference<'a>(a: &[u64], b: &[u64], room: &'a mut [u16]) -> &'a [u16] {
    let mut len = 0;
    for (block, (a, b)) in a.chunks(64).zip(b.chunks(64)).enumerate() {
        let differing =
            (0..).zip(a.iter().zip(b)).fold(0, |set, (index, (a, b))| set | u64::from(a & !b != 0) << index);
        for index in bits::ones(differing) {
            let (mut word, first) = (a[index] & !b[index], 64 * (64 * block + index) as u16);
            let end = len + word.count_ones() as usize;
            // Two at a time, so that the usual one or two take the same branches.
            while len < end {
                for place in &mut room[len..len + 2] {
                    *place = first + word.trailing_zeros() as u16;
                    word &= word.wrapping_sub(1);
                }
                len += 2;
            }
            len = end;
        }
    }
    &room[..len]
}
