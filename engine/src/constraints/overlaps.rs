//! Patterns agree where they overlap, even where a mask has taken away the cells between them.

use std::sync::Arc;

use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;

use super::{Conflict, Constraint};
use crate::layout::{Overlap, Place};
use crate::{TileId, Wave, bits};

#[derive(Clone)]
pub struct Overlaps {
    by_cell: Arc<FxHashMap<usize, Vec<Overlap>>>,
    /// Scratch sets of tiles and of values.
    tiles: BitVec,
    allowed: Vec<u64>,
}

impl Overlaps {
    pub fn new(overlaps: &[Overlap]) -> Self {
        let mut by_cell = FxHashMap::<usize, Vec<Overlap>>::default();
        for &overlap in overlaps {
            for (cell, _) in overlap.places {
                by_cell.entry(cell).or_default().push(overlap);
            }
        }
        Self { by_cell: Arc::new(by_cell), tiles: BitVec::new(), allowed: Vec::new() }
    }

    /// Makes the cells that overlap this one agree with it, and it with them.
    fn enforce(&mut self, wave: &mut Wave, cell: usize) -> Result<(), Conflict> {
        for index in 0..self.by_cell.get(&cell).map_or(0, Vec::len) {
            let Overlap { site, places: [first, second] } = self.by_cell[&cell][index];
            let holds_filler = bits::is_empty(wave.domain(first.0)) || bits::is_empty(wave.domain(second.0));
            if holds_filler {
                continue;
            }
            wave.spend(1);
            if !self.narrow(wave, first, second) || !self.narrow(wave, second, first) {
                return Err(Conflict::at(site));
            }
        }
        Ok(())
    }

    /// Leaves `to` only the tiles that `from` may have. False if it has none of them.
    fn narrow(&mut self, wave: &mut Wave, from: Place, to: Place) -> bool {
        let tile_at = |value: usize, (_, offset): Place| -> TileId { wave.rules().tiles_of(value)[offset] };
        self.tiles.clear();
        for value in bits::members(wave.domain(from.0)) {
            let tile = usize::from(tile_at(value, from));
            self.tiles.resize(self.tiles.len().max(tile + 1), false);
            self.tiles.set(tile, true);
        }
        self.allowed.clear();
        self.allowed.resize(wave.words, 0);
        for value in bits::members(wave.domain(to.0)) {
            if self.tiles.get(usize::from(tile_at(value, to))).is_some_and(|may| *may) {
                bits::insert(&mut self.allowed, value);
            }
        }
        if bits::is_empty(&self.allowed) {
            return false;
        }
        if bits::narrow(wave.domain_mut(to.0), &self.allowed) {
            wave.refresh(to.0);
        }
        true
    }
}

impl Constraint for Overlaps {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        (0..wave.cell_count()).try_for_each(|cell| self.enforce(wave, cell))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        for &site in changed {
            let (cell, _) = wave.layout.place(site as usize);
            self.enforce(wave, cell)?;
        }
        Ok(())
    }
}
