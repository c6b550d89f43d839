//! Which cell to decide next, in constant time.
//!
//! Ranked orders keep a bucket of cells per level and a two-level bitmap of the buckets in use.
//! Fixed orders keep a cursor that skips settled cells.
//!
//! Invariant, when ranked: each bucket is `items[start..end]` with `end <= limit <= items.len()`; a
//! cell whose level is not `SETTLED` is `items[slot]`, in that level's bucket; and a bucket's bit is
//! set exactly when it holds a cell. The `SETTLED` bucket is scratch space, and its bit is always set.

use std::ops::Range;
use std::sync::Arc;

use crate::bits;
use crate::heuristics::Tour;
use crate::random::scale;
use crate::rank::{LEVELS, SETTLED};
use crate::unchecked::{at, at_mut};

const SCRATCH: u32 = 1024;
const LAST_BIT: u64 = 1 << 63;

/// What the solver knows of a cell besides its domain.
#[derive(Clone, Copy)]
pub struct Cell {
    slot: u32,
    level: u16,
    pub kind: u8,
}

impl Cell {
    pub fn new(kind: u8) -> Self {
        Self { slot: 0, level: SETTLED, kind }
    }
}

/// The arrays lie in the struct itself, so that the propagation loop needs one register for them all.
pub struct Agenda {
    ranked: bool,
    /// Cells from this one on are left out of the buckets, which narrows a ranked order to a sweep.
    pub horizon: usize,
    items: Vec<u32>,
    used_words: u64,
    used: [u64; LEVELS / 64],
    starts: [u32; LEVELS],
    ends: [u32; LEVELS],
    limits: [u32; LEVELS],
    /// The fixed order, where it is not that of the cells' numbers.
    tour: Option<Arc<Tour>>,
    cursor: usize,
}

impl Agenda {
    pub fn new(cells: usize, tour: Option<Arc<Tour>>) -> Box<Self> {
        // Room for buckets to grow into, so that no job allocates. Unused pages cost nothing.
        let mut items = Vec::with_capacity(2 * cells + 64 * cells.min(1 << 14) + 8 * LEVELS);
        items.resize(SCRATCH as usize, 0);
        let (used, none) = ([0; LEVELS / 64], [0; LEVELS]);
        let mut agenda = Box::new(Self {
            ranked: false,
            horizon: cells,
            items,
            used_words: 0,
            used,
            starts: none,
            ends: none,
            limits: none,
            tour,
            cursor: 0,
        });
        agenda.limits[usize::from(SETTLED)] = SCRATCH;
        agenda
    }

    /// Empties the agenda. Every cell must then be given to [`Self::admit`].
    pub fn clear(&mut self, ranked: bool, horizon: usize) {
        for word in bits::ones(std::mem::take(&mut self.used_words)) {
            for level in bits::ones(std::mem::take(&mut self.used[word])).map(|bit| word * 64 + bit) {
                self.ends[level] = self.starts[level];
            }
        }
        self.mark_used(SETTLED.into());
        (self.ranked, self.horizon, self.cursor) = (ranked, horizon, 0);
    }

    /// Enters a run of cells that are on no list, all at one level.
    pub fn admit(&mut self, cells: &mut [Cell], run: Range<usize>, level: u16) {
        let listed = run.start..run.end.min(self.horizon).max(run.start);
        cells[listed.end..run.end].iter_mut().for_each(|cell| cell.level = SETTLED);
        let (index, count) = (usize::from(level), listed.len() as u32);
        let mut first_slot = 0;
        if self.ranked && level != SETTLED && count > 0 {
            if self.ends[index] + count > self.limits[index] {
                self.make_room(cells, index, count);
            }
            first_slot = self.ends[index];
            self.ends[index] += count;
            let items = &mut self.items[first_slot as usize..][..listed.len()];
            items.iter_mut().zip(listed.start as u32..listed.end as u32).for_each(|(item, cell)| *item = cell);
            self.mark_used(index);
        }
        for (cell, slot) in cells[listed].iter_mut().zip(first_slot..first_slot + count) {
            (cell.slot, cell.level) = (slot, level);
        }
    }

    fn mark_used(&mut self, level: usize) {
        self.used[level / 64] |= 1 << (level % 64);
        self.used_words |= 1 << (level / 64);
    }

    /// Moves a bucket to the end of the items, with room for `more` cells.
    #[cold]
    #[inline(never)]
    fn make_room(&mut self, cells: &mut [Cell], level: usize, more: u32) {
        if level == usize::from(SETTLED) {
            self.ends[level] = 0;
            return;
        }
        let (old, start) = (self.starts[level] as usize..self.ends[level] as usize, self.items.len());
        let end = (start + old.len()) as u32;
        self.items.extend_from_within(old.clone());
        self.items[start..].iter().zip(start as u32..).for_each(|(&cell, slot)| cells[cell as usize].slot = slot);
        (self.starts[level], self.ends[level]) = (start as u32, end);
        self.limits[level] = end + more.max(old.len() as u32).max(8);
        self.items.resize(self.limits[level] as usize, 0);
    }

    /// Tells a fixed order that a cell may need deciding again.
    pub fn revisit(&mut self, cell: usize) {
        self.cursor = self.cursor.min(self.tour.as_ref().map_or(cell, |tour| tour.places[cell] as usize));
    }

    /// The next cell to decide; `draw` breaks ties uniformly.
    pub fn next(&mut self, cells: &[Cell], draw: u32) -> Option<usize> {
        Ranking::new(self, false).next(cells, draw)
    }

    fn next_in_order(&mut self, cells: &[Cell]) -> Option<usize> {
        while self.cursor < self.horizon {
            let cell = self.tour.as_ref().map_or(self.cursor, |tour| tour.cells[self.cursor] as usize);
            if cells[cell].level != SETTLED {
                return Some(cell);
            }
            self.cursor += 1;
        }
        None
    }
}

/// An agenda in the hands of the propagation loop, with the top of its bitmap in a register.
pub struct Ranking<'a> {
    agenda: &'a mut Agenda,
    used: u64,
    /// Whether every level but `SETTLED` is below 63. `used` is then the whole bitmap, and its last
    /// bit stands for `SETTLED`.
    has_few_levels: bool,
}

impl<'a> Ranking<'a> {
    #[inline(always)]
    pub fn new(agenda: &'a mut Agenda, has_few_levels: bool) -> Self {
        let used = if has_few_levels { agenda.used[0] | LAST_BIT } else { agenda.used_words };
        Self { agenda, used, has_few_levels }
    }

    /// Records a cell's new level.
    ///
    /// # Safety
    /// `cell` is below `cells.len()`, `level` is at most `SETTLED`, and `cells` is the array that was admitted.
    #[inline(always)]
    pub unsafe fn update(&mut self, cells: &mut [Cell], cell: usize, level: u16) {
        let agenda = &mut *self.agenda;
        // SAFETY: the caller's promise covers `cell` and `level`, and the module's invariant the rest.
        unsafe {
            if !agenda.ranked {
                at_mut(cells, cell).level = level;
                return;
            }
            let Cell { slot, level: old, .. } = *at(cells, cell);
            if old != SETTLED {
                let old = usize::from(old);
                let end = *at(&agenda.ends, old) - 1;
                *at_mut(&mut agenda.ends, old) = end;
                let last = *at(&agenda.items, end as usize);
                *at_mut(&mut agenda.items, slot as usize) = last;
                at_mut(cells, last as usize).slot = slot;
                let emptied = u64::from(end == *at(&agenda.starts, old)) << (old % 64);
                if self.has_few_levels {
                    self.used ^= emptied;
                } else {
                    let word = at_mut(&mut agenda.used, old / 64);
                    *word ^= emptied;
                    self.used ^= u64::from(*word == 0) << (old / 64);
                }
            }
            let level = std::hint::select_unpredictable(cell < agenda.horizon, level, SETTLED);
            let new = usize::from(level);
            if at(&agenda.ends, new) == at(&agenda.limits, new) {
                agenda.make_room(cells, new, 1);
            }
            let slot = *at(&agenda.ends, new);
            *at_mut(&mut agenda.ends, new) = slot + 1;
            *at_mut(&mut agenda.items, slot as usize) = cell as u32;
            if self.has_few_levels {
                self.used |= 1 << (new % 64);
            } else {
                *at_mut(&mut agenda.used, new / 64) |= 1 << (new % 64);
                self.used |= 1 << (new / 64);
            }
            let state = at_mut(cells, cell);
            (state.slot, state.level) = (slot, level);
        }
    }

    /// The next cell to decide; `draw` breaks ties uniformly.
    #[inline(always)]
    pub fn next(&mut self, cells: &[Cell], draw: u32) -> Option<usize> {
        let agenda = &mut *self.agenda;
        if !agenda.ranked {
            return agenda.next_in_order(cells);
        }
        let first = self.used.trailing_zeros() as usize % 64;
        let level = if self.has_few_levels {
            first
        } else {
            (first * 64 + agenda.used[first].trailing_zeros() as usize) % LEVELS
        };
        if level == if self.has_few_levels { 63 } else { usize::from(SETTLED) } {
            return None;
        }
        let (start, end) = (agenda.starts[level], agenda.ends[level]);
        Some(agenda.items[(start + scale(draw, end - start)) as usize] as usize)
    }
}

impl Drop for Ranking<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.has_few_levels {
            self.agenda.used[0] = self.used & !LAST_BIT;
            self.agenda.used_words = LAST_BIT | u64::from(self.agenda.used[0] != 0);
        } else {
            self.agenda.used_words = self.used;
        }
    }
}
