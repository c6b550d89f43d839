//! Winners that cover one or two metrics evenly.
//!
//! Marks are set at even steps from the least value to the most, and each map belongs to the nearest.
//! A pass over the store finds each mark's best maps among those far enough from the winners so far.
//! Each pass finds a winner at least, and holds no more maps than twice the winners.

use std::collections::BTreeSet;

use super::{Kept, Winners};
use crate::choose::SpreadGrid;
use crate::store::maps::{MapReader, Record};
use crate::store::scorer::Score;
use wavemill_core::base::{Cancel, Result};

/// The values that one metric takes.
#[derive(Clone, Copy)]
struct Extent {
    least: f64,
    most: f64,
    is_whole: bool,
}

impl Extent {
    const EMPTY: Self = Self { least: f64::INFINITY, most: f64::NEG_INFINITY, is_whole: true };

    fn add(&mut self, value: f64) {
        self.least = self.least.min(value);
        self.most = self.most.max(value);
        self.is_whole &= value.fract() == 0.0;
    }

    /// How many marks could each have a map.
    fn max_marks(self) -> usize {
        if self.is_whole || self.least >= self.most {
            (self.most - self.least + 1.0).max(1.0) as usize
        } else {
            usize::MAX
        }
    }

    fn marks(self, count: usize) -> Vec<f64> {
        let share = |index: usize| if count == 1 { 0.5 } else { index as f64 / (count - 1) as f64 };
        let mark = |index| self.least + (self.most - self.least) * share(index);
        (0..count).map(|index| if self.is_whole { mark(index).round() } else { mark(index) }).collect()
    }
}

/// The marks of the first metric and of the second. With one metric there is one row.
struct Marks([Vec<f64>; 2]);

impl Marks {
    /// As near to a square as the metrics allow, with at least `wanted` cells if they allow that.
    fn new([across, up]: [Extent; 2], wanted: usize) -> Self {
        let rows = wanted.isqrt().max(wanted.div_ceil(across.max_marks())).min(up.max_marks());
        let columns = wanted.div_ceil(rows).min(across.max_marks());
        Self([across.marks(columns), up.marks(rows)])
    }

    fn cell_count(&self) -> usize {
        self.0[0].len() * self.0[1].len()
    }

    /// The cell that a position belongs to, and its squared distance from the cell's marks, in steps.
    fn locate(&self, position: [f64; 2]) -> (usize, f64) {
        let [(column, across), (row, up)] = [0, 1].map(|axis| nearest(&self.0[axis], position[axis]));
        (row * self.0[0].len() + column, across * across + up * up)
    }
}

fn nearest(marks: &[f64], value: f64) -> (usize, f64) {
    let above = marks.partition_point(|&mark| mark < value).min(marks.len() - 1);
    let below = above.saturating_sub(1);
    let index = if value - marks[below] <= marks[above] - value { below } else { above };
    let step = (marks[marks.len() - 1] - marks[0]) / marks.len() as f64;
    (index, (value - marks[index]) / if step > 0.0 { step } else { 1.0 })
}

/// A map's cost by the rank, its distance from its marks, and its seed. The least is the best.
type Place = (f64, f64, u64);

#[derive(Default)]
struct Cell {
    /// How many more winners it should give.
    wanted: usize,
    /// At most how many more it can give.
    available: usize,
    shortlist: Vec<(Place, [f64; 2], Record)>,
    /// Once the shortlist has been full, the worst place that is still on it.
    cutoff: Option<Place>,
}

impl Cell {
    fn shorten(&mut self) {
        self.shortlist.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        self.shortlist.truncate(self.wanted);
    }
}

pub(super) fn winners(
    maps: &mut MapReader,
    metrics: &[String],
    mut kept: Kept<'_>,
    mut score: impl FnMut(&mut Record) -> Result<Option<Score>>,
    cancel: &Cancel,
) -> Result<Winners> {
    let mut each_map = |visit: &mut dyn FnMut(Score, &mut Record) -> Result<()>| -> Result<()> {
        let mut record = Record::default();
        maps.rewind()?;
        while maps.next(&mut record)? {
            cancel.check()?;
            if let Some(score) = score(&mut record)? {
                visit(score, &mut record)?;
            }
        }
        Ok(())
    };
    let mut extents = [Extent::EMPTY; 2];
    each_map(&mut |score, _| {
        extents[0].add(score.position[0]);
        extents[1].add(score.position[1]);
        Ok(())
    })?;
    if extents[0].least > extents[0].most {
        return Ok(Winners { records: Vec::new(), grid: None });
    }
    let marks = Marks::new(extents, kept.wanted);
    let mut cells: Vec<Cell> = (0..marks.cell_count()).map(|_| Cell::default()).collect();
    each_map(&mut |score, _| {
        cells[marks.locate(score.position).0].available += 1;
        Ok(())
    })?;

    let is_line = metrics.len() == 1;
    let places = if is_line { kept.wanted } else { cells.len() };
    for place in 0..places {
        cells[place * marks.cell_count() / places].wanted += 1;
    }
    // Each winner's cell and position.
    let mut chosen = Vec::new();
    loop {
        fit_to_available(&mut cells, is_line);
        if kept.is_full() || cells.iter().all(|cell| cell.wanted == 0) {
            break;
        }
        each_map(&mut |score, record| {
            let (index, distance) = marks.locate(score.position);
            let cell = &mut cells[index];
            let place = (score.cost, distance, record.level.seed);
            if cell.wanted > 0 && cell.cutoff.is_none_or(|cutoff| place < cutoff) && kept.admits(record)? {
                cell.shortlist.push((place, score.position, record.packed_copy()));
                if cell.shortlist.len() == 2 * cell.wanted {
                    cell.shorten();
                    cell.cutoff = cell.shortlist.last().map(|worst| worst.0);
                }
            }
            Ok(())
        })?;
        take_shortlists(&mut cells, &mut kept, &mut chosen)?;
    }
    Ok(in_order(metrics, marks, chosen, kept.records))
}

/// Lowers what each cell should give to what it can. Along one metric, the nearest cells make up for it.
fn fit_to_available(cells: &mut [Cell], is_line: bool) {
    let has_spare = |cell: &Cell| is_line && cell.available > cell.wanted;
    let mut with_spare: BTreeSet<usize> = (0..cells.len()).filter(|&index| has_spare(&cells[index])).collect();
    for index in 0..cells.len() {
        while cells[index].wanted > cells[index].available {
            cells[index].wanted -= 1;
            let beside = with_spare.range(..index).next_back().into_iter().chain(with_spare.range(index..).next());
            let Some(&other) = beside.min_by_key(|other| other.abs_diff(index)) else { continue };
            cells[other].wanted += 1;
            if !has_spare(&cells[other]) {
                with_spare.remove(&other);
            }
        }
    }
}

/// Makes winners of the shortlisted maps that are far enough apart. The cells with the fewest maps go first.
fn take_shortlists(cells: &mut [Cell], kept: &mut Kept<'_>, chosen: &mut Vec<(usize, [f64; 2])>) -> Result<()> {
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_by_key(|&index| cells[index].available);
    for index in order {
        let cell = &mut cells[index];
        if cell.wanted > 0 && cell.cutoff.take().is_none() {
            cell.available = cell.shortlist.len();
        }
        cell.shorten();
        for (_, position, mut record) in cell.shortlist.drain(..) {
            cell.available -= 1;
            if !kept.is_full() && kept.admits(&mut record)? {
                kept.add(record)?;
                cell.wanted -= 1;
                chosen.push((index, position));
            }
        }
    }
    Ok(())
}

/// The winners from low to high, row by row.
fn in_order(metrics: &[String], marks: Marks, chosen: Vec<(usize, [f64; 2])>, records: Vec<Record>) -> Winners {
    let mut winners: Vec<_> = chosen.into_iter().zip(records).collect();
    winners
        .sort_by(|((a, a_position), _), ((b, b_position), _)| a.cmp(b).then(a_position[0].total_cmp(&b_position[0])));
    let Marks([columns, rows]) = marks;
    let cells = winners.iter().map(|((cell, _), _)| [cell % columns.len(), cell / columns.len()]).collect();
    let grid = match metrics {
        [across, up] => Some(SpreadGrid { metrics: [across.clone(), up.clone()], columns, rows, cells }),
        _ => None,
    };
    Winners { records: winners.into_iter().map(|(_, record)| record).collect(), grid }
}
