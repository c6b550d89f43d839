//! Which cell to decide next, in constant time.
//!
//! Ranked orders keep a bucket of cells per level and a two-level bitmap of the buckets in use.
//! Fixed orders keep a cursor that skips settled cells.
//!
//! Invariant, when ranked: a cell whose level is not `SETTLED` is `items[start + slot]` of that
//! level's bucket, `slot < len <= capacity`, `start + capacity <= items.len()`, and a bucket's bit
//! is set exactly when it holds a cell. The `SETTLED` bucket is one scratch item and stays empty.

use std::ops::Range;
use std::sync::Arc;

use crate::bits;
use crate::random::scale;
use crate::rank::{LEVELS, SETTLED};
use crate::unchecked::{at, at_mut};

/// What the solver knows of a cell besides its domain.
#[derive(Clone, Copy)]
pub struct Cell {
    slot: u32,
    pub level: u16,
    pub kind: u8,
    pub queued: bool,
}

impl Cell {
    pub fn new(kind: u8) -> Self {
        Self { slot: 0, level: SETTLED, kind, queued: false }
    }
}

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Bucket {
    start: u32,
    len: u32,
    capacity: u32,
}

/// A fixed order of cells, and each cell's place in it.
pub struct Tour {
    pub cells: Vec<u32>,
    pub places: Vec<u32>,
}

pub struct Agenda {
    pub ranked: bool,
    /// Cells from this one on are left out of the buckets, which narrows a ranked order to a sweep.
    pub horizon: usize,
    buckets: Box<[Bucket; LEVELS]>,
    items: Vec<u32>,
    used: [u64; LEVELS / 64],
    used_words: u64,
    /// The fixed order, where it is not that of the cells' numbers.
    tour: Option<Arc<Tour>>,
    cursor: usize,
}

impl Agenda {
    pub fn new(cells: usize, tour: Option<Arc<Tour>>) -> Self {
        let mut buckets = Box::new([Bucket::default(); LEVELS]);
        buckets[usize::from(SETTLED)].capacity = 1;
        // Room for buckets to grow into, so that no job allocates. Unused pages cost nothing.
        let mut items = Vec::with_capacity(2 * cells + 64 * cells.min(1 << 14) + 8 * LEVELS);
        items.push(0);
        Self { ranked: true, horizon: cells, buckets, items, used: [0; LEVELS / 64], used_words: 0, tour, cursor: 0 }
    }

    /// Empties the agenda. Every cell must then be given to [`Self::admit`].
    pub fn clear(&mut self, ranked: bool, horizon: usize) {
        for word in bits::ones(std::mem::take(&mut self.used_words)) {
            for bit in bits::ones(std::mem::take(&mut self.used[word])) {
                self.buckets[word * 64 + bit].len = 0;
            }
        }
        (self.ranked, self.horizon, self.cursor) = (ranked, horizon, 0);
    }

    /// Enters a run of cells that are on no list, all at one level.
    pub fn admit(&mut self, cells: &mut [Cell], run: Range<usize>, level: u16) {
        let listed = run.start..run.end.min(self.horizon).max(run.start);
        for cell in &mut cells[listed.end..run.end] {
            (cell.level, cell.queued) = (SETTLED, false);
        }
        let index = usize::from(level);
        let first_slot = self.buckets[index].len;
        for (cell, slot) in cells[listed.clone()].iter_mut().zip(first_slot..) {
            *cell = Cell { slot, level, kind: cell.kind, queued: false };
        }
        if !self.ranked || level == SETTLED || listed.is_empty() {
            return;
        }
        let len = first_slot + listed.len() as u32;
        if len > self.buckets[index].capacity {
            self.grow(index, len);
        }
        let bucket = &mut self.buckets[index];
        bucket.len = len;
        let items = &mut self.items[(bucket.start + first_slot) as usize..][..listed.len()];
        items.iter_mut().zip(listed).for_each(|(item, cell)| *item = cell as u32);
        self.used[index / 64] |= 1 << (index % 64);
        self.used_words |= 1 << (index / 64);
    }

    /// Moves a bucket to the end of the items, with room for `needed` cells.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, level: usize, needed: u32) {
        let bucket = &mut self.buckets[level];
        let (old, start) = (bucket.start as usize, self.items.len());
        bucket.capacity = needed.max(2 * bucket.capacity).max(8);
        bucket.start = start as u32;
        self.items.extend_from_within(old..old + bucket.len as usize);
        self.items.resize(start + bucket.capacity as usize, 0);
    }

    /// Records a cell's new level.
    ///
    /// # Safety
    /// `cell < cells.len()`, `level <= SETTLED`, and `cells` is the array that was admitted.
    #[inline(always)]
    pub unsafe fn update(&mut self, cells: &mut [Cell], cell: usize, level: u16) {
        // SAFETY: the caller's promise covers `cell` and `level`, and the module's invariant the rest.
        unsafe {
            let Cell { slot, level: old, .. } = *at(cells, cell);
            if !self.ranked {
                at_mut(cells, cell).level = level;
                return;
            }
            if old != SETTLED {
                let old = usize::from(old);
                let bucket = at_mut(&mut *self.buckets, old);
                bucket.len -= 1;
                let Bucket { start, len, .. } = *bucket;
                let last = *at(&self.items, (start + len) as usize);
                *at_mut(&mut self.items, (start + slot) as usize) = last;
                at_mut(cells, last as usize).slot = slot;
                let word = at_mut(&mut self.used, old / 64);
                *word ^= u64::from(len == 0) << (old % 64);
                self.used_words ^= u64::from(*word == 0) << (old / 64);
            }
            let level = std::hint::select_unpredictable(cell < self.horizon, level, SETTLED);
            let (new, listed) = (usize::from(level), level != SETTLED);
            let Bucket { len, capacity, .. } = *at(&*self.buckets, new);
            if len == capacity {
                self.grow(new, len + 1);
            }
            let bucket = at_mut(&mut *self.buckets, new);
            bucket.len = len + u32::from(listed);
            *at_mut(&mut self.items, (bucket.start + len) as usize) = cell as u32;
            *at_mut(&mut self.used, new / 64) |= u64::from(listed) << (new % 64);
            self.used_words |= u64::from(listed) << (new / 64);
            let state = at_mut(cells, cell);
            (state.slot, state.level) = (len, level);
        }
    }

    /// Tells a fixed order that a cell may need deciding again.
    pub fn revisit(&mut self, cell: usize) {
        self.cursor = self.cursor.min(self.tour.as_ref().map_or(cell, |tour| tour.places[cell] as usize));
    }

    /// The next cell to decide; `draw` breaks ties uniformly.
    #[inline(always)]
    pub fn next(&mut self, cells: &[Cell], draw: u32) -> Option<usize> {
        if self.ranked {
            if self.used_words == 0 {
                return None;
            }
            let word = self.used_words.trailing_zeros() as usize;
            let bucket = self.buckets[(word * 64 + self.used[word].trailing_zeros() as usize) % LEVELS];
            return Some(self.items[(bucket.start + scale(draw, bucket.len)) as usize] as usize);
        }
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
