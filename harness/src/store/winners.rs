//! The greedy choice of winners in (rank, seed) order, exact and in bounded memory.
//!
//! A pass over the store shortlists the best maps that are far enough from the winners so far, and
//! the greedy choice then walks that list. Every map off the list is worse than all those on it, so
//! the next pass takes up exactly where the list ended. Each pass finds a winner at least.

mod spread;

use rustc_hash::FxHashSet;
use wavemill_engine::TileId;

use super::maps::{Header, MapReader, Record};
use super::scorer::Score;
use crate::choose::{Ranking, SpreadGrid};
use wavemill_core::base::{Cancel, Result};

/// About how much memory a shortlist may take.
const SHORTLIST_BYTES: usize = 8 << 20;
/// How much longer than the winners still wanted the first shortlist is, and each next than the last.
const GROWTH: usize = 16;

/// A map's cost and seed. The least is the best.
type Place = (f64, u64);

/// The winners in their order, and their grid if they are spread over two metrics.
pub(crate) struct Winners {
    pub records: Vec<Record>,
    pub grid: Option<SpreadGrid>,
}

/// The winners among the maps that `score` scores. `void` marks the cells outside the mask.
pub(crate) fn winners(
    maps: &mut MapReader,
    ranking: &Ranking,
    void: Option<TileId>,
    mut score: impl FnMut(&mut Record) -> Result<Option<Score>>,
    cancel: &Cancel,
) -> Result<Winners> {
    let header = maps.header().clone();
    let mut kept = Kept::new(ranking, &header, cells_inside(maps, void)?);
    if let Some(over) = &ranking.spread {
        return spread::winners(maps, over.metrics(), kept, score, cancel);
    }
    let (mut record, mut reached, mut length) = (Record::default(), None, ranking.wanted());
    loop {
        length = (length * GROWTH).min(SHORTLIST_BYTES / header.record_bytes()).max(1);
        let (mut list, mut cutoff) = (Vec::<(Place, Record)>::new(), None);
        maps.rewind()?;
        while !kept.is_full() && maps.next(&mut record)? {
            cancel.check()?;
            let Some(place) = score(&mut record)?.map(|score| (score.cost, record.level.seed)) else { continue };
            if Some(place) <= reached || cutoff.is_some_and(|cutoff| place > cutoff) || !kept.admits(&mut record)? {
                continue;
            } else if ranking.rank.is_none() {
                // The store is already in the order wanted.
                kept.add(record.packed_copy())?;
                continue;
            }
            list.push((place, record.packed_copy()));
            if list.len() == 2 * length {
                cutoff = Some(list.select_nth_unstable_by(length - 1, by_place).1.0);
                list.truncate(length);
            }
        }
        list.sort_unstable_by(by_place);
        for (_, mut record) in list {
            cancel.check()?;
            if !kept.is_full() && kept.admits(&mut record)? {
                kept.add(record)?;
            }
        }
        if kept.is_full() || cutoff.is_none() {
            return Ok(Winners { records: kept.records, grid: None });
        }
        reached = cutoff;
    }
}

/// How many cells of each map lie inside the mask, which all the maps share.
pub(crate) fn cells_inside(maps: &mut MapReader, void: Option<TileId>) -> Result<usize> {
    let mut record = Record::default();
    maps.rewind()?;
    if void.is_none() || !maps.next(&mut record)? {
        return Ok(maps.header().cells());
    }
    let tiles = &record.unpack(maps.header())?.map.tiles;
    Ok(tiles.iter().filter(|&&tile| Some(tile) != void).count())
}

fn by_place((a, _): &(Place, Record), (b, _): &(Place, Record)) -> std::cmp::Ordering {
    a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
}

/// The winners so far.
struct Kept<'a> {
    header: &'a Header,
    wanted: usize,
    min_difference: usize,
    records: Vec<Record>,
    packed: FxHashSet<Vec<u8>>,
}

impl<'a> Kept<'a> {
    fn new(ranking: &Ranking, header: &'a Header, cells: usize) -> Self {
        let (wanted, min_difference) = (ranking.wanted(), ranking.min_difference(cells));
        Self { header, wanted, min_difference, records: Vec::new(), packed: FxHashSet::default() }
    }

    fn is_full(&self) -> bool {
        self.records.len() == self.wanted
    }

    /// Whether the map is far enough from every winner.
    fn admits(&self, record: &mut Record) -> Result<bool> {
        if self.min_difference == 1 || self.records.is_empty() {
            return Ok(!self.packed.contains(&record.packed));
        }
        let tiles = &record.unpack(self.header)?.map.tiles;
        Ok(self.records.iter().all(|winner| differ(&winner.level.map.tiles, tiles, self.min_difference)))
    }

    fn add(&mut self, mut record: Record) -> Result<()> {
        record.unpack(self.header)?;
        self.packed.insert(record.packed.clone());
        self.records.push(record);
        Ok(())
    }
}

/// Whether two maps differ in `least` cells or more.
fn differ(a: &[TileId], b: &[TileId], least: usize) -> bool {
    let mut count = 0;
    a.chunks(256).zip(b.chunks(256)).any(|(a, b)| {
        count += usize::from(a.iter().zip(b).map(|(a, b)| u16::from(a != b)).sum::<u16>());
        count >= least
    })
}
