//! A solved map as one value per cell, with a change that can be tried and undone.
//!
//! Invariant: between changes, neighbouring values obey the rules, every value lies in its cell's
//! floor, and if the plan has constraints the solver's wave holds the same values.

use std::sync::Arc;

use bitvec::vec::BitVec;
use rustc_hash::FxHashMap;

use crate::{Map, Plan, Solver, TileId, bits};

/// A value, in the two bytes that [`MAX_VALUES`](crate::MAX_VALUES) allows.
pub type Value = u16;

/// In place of a value: the cell is void or holds the filler, so it never changes and constrains nothing.
pub const INERT: Value = Value::MAX;

/// A site whose tile has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Change {
    /// Where.
    pub site: usize,
    /// The tile that it had.
    pub from: TileId,
    /// The tile that it has now.
    pub to: TileId,
}

pub struct Editor {
    pub plan: Arc<Plan>,
    pub values: Vec<Value>,
    /// How many cells hold each value.
    pub counts: Vec<u32>,
    /// Each cell's kind, which picks its steps from the layout.
    kinds: Vec<u8>,
    /// What each cell could be before the job's first decision, as an index into `floors`.
    floor_of: Vec<u32>,
    floors: Vec<Vec<u64>>,
    map: Map,
    is_void: BitVec,
    /// The cells of the change being tried, with their old values.
    replaced: Vec<(usize, Value)>,
    changes: Vec<Change>,
    /// Whether the solver's wave has the change being tried.
    is_in_wave: bool,
    /// Whether a constraint ties distant cells together.
    has_twins: bool,
    pub work: u64,
}

impl Editor {
    pub fn new(solver: &Solver) -> Self {
        let (plan, wave) = (solver.plan().clone(), solver.wave());
        let mut map = Map::default();
        wave.decode(&mut map);
        let mut editor = Self {
            values: Vec::with_capacity(wave.cell_count()),
            counts: vec![0; wave.rules().values()],
            kinds: wave.cells.iter().map(|cell| cell.kind).collect(),
            floor_of: Vec::with_capacity(wave.cell_count()),
            floors: Vec::new(),
            is_void: (0..map.tiles.len()).map(|site| wave.is_void(site)).collect(),
            map,
            replaced: Vec::new(),
            changes: Vec::new(),
            is_in_wave: false,
            has_twins: (0..wave.cell_count())
                .any(|cell| solver.has_constraints() && !solver.twins_of(&[cell]).is_empty()),
            work: 0,
            plan,
        };
        let mut known_floors = FxHashMap::default();
        for cell in 0..wave.cell_count() {
            let value = bits::first(wave.domain(cell));
            if let Some(value) = value {
                editor.counts[value] += 1;
            }
            editor.values.push(value.map_or(INERT, |value| value as Value));
            let floor = solver.floor(cell);
            editor.floor_of.push(*known_floors.entry(floor).or_insert_with(|| {
                editor.floors.push(floor.to_vec());
                editor.floors.len() as u32 - 1
            }));
        }
        editor
    }

    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The sites that the change being tried has altered.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The values that the limits leave the cell.
    #[inline]
    pub fn floor(&self, cell: usize) -> &[u64] {
        &self.floors[self.floor_of[cell] as usize]
    }

    /// The next cell in a direction, unless there is none or it is inert.
    #[inline]
    pub fn neighbour(&self, cell: usize, direction: usize) -> Option<usize> {
        let next = cell.wrapping_add_signed(self.plan.layout.steps[usize::from(self.kinds[cell])][direction]);
        self.values.get(next).is_some_and(|&value| value != INERT).then_some(next)
    }

    /// Tries a patch that keeps the rules and limits. False if that came to nothing. Otherwise
    /// [`Self::keep`] or [`Self::undo`] must follow.
    pub fn apply(&mut self, patch: &[(usize, Value)], solver: &mut Solver) -> bool {
        for &(cell, value) in patch {
            self.replace(cell, value);
        }
        self.work += self.replaced.len() as u64;
        // Twins add to the change, so they go before the costs.
        if self.replaced.is_empty() || self.has_twins && !self.confirm(solver) {
            self.undo(solver);
            return false;
        }
        true
    }

    /// Whether the constraints accept the change being tried.
    pub fn confirm(&mut self, solver: &mut Solver) -> bool {
        if self.is_in_wave || !solver.has_constraints() {
            return true;
        }
        self.is_in_wave = true;
        let steps_before = solver.wave().steps;
        let cells: Vec<usize> = self.replaced.iter().map(|&(cell, _)| cell).collect();
        let twins = solver.twins_of(&cells);
        let is_accepted = solver.rewrite(cells.iter().map(|&cell| (cell, self.values[cell].into())), &twins);
        self.work += solver.wave().steps - steps_before;
        let mut is_decided = true;
        for twin in twins {
            let domain = solver.wave().domain(twin);
            is_decided &= bits::count(domain) == 1;
            match bits::first(domain) {
                Some(value) if value != usize::from(self.values[twin]) => self.replace(twin, value as Value),
                // Listed all the same, so that an undo decides it again.
                _ => self.replaced.push((twin, self.values[twin])),
            }
        }
        is_accepted && is_decided
    }

    pub fn keep(&mut self) {
        self.replaced.clear();
        self.changes.clear();
        self.is_in_wave = false;
    }

    pub fn undo(&mut self, solver: &mut Solver) {
        for &(cell, old) in &self.replaced {
            self.counts[usize::from(self.values[cell])] -= 1;
            self.counts[usize::from(old)] += 1;
            self.values[cell] = old;
        }
        for change in &self.changes {
            self.map.tiles[change.site] = change.from;
        }
        if self.is_in_wave {
            let steps_before = solver.wave().steps;
            let mut cells: Vec<usize> = self.replaced.iter().map(|&(cell, _)| cell).collect();
            if self.has_twins {
                for &(cell, _) in &self.replaced {
                    cells.extend(
                        (0..self.plan.tables.directions).filter_map(|direction| self.neighbour(cell, direction)),
                    );
                }
            }
            let is_accepted = solver.rewrite(cells.into_iter().map(|cell| (cell, self.values[cell].into())), &[]);
            debug_assert!(is_accepted, "the map was valid before the change");
            self.work += solver.wave().steps - steps_before;
        }
        self.keep();
    }

    fn replace(&mut self, cell: usize, value: Value) {
        let old = std::mem::replace(&mut self.values[cell], value);
        if old == value {
            return;
        }
        self.replaced.push((cell, old));
        self.counts[usize::from(old)] -= 1;
        self.counts[usize::from(value)] += 1;
        let (layout, problem) = (&self.plan.layout, self.plan.problem());
        let tiles = problem.rules.tiles_of(value.into());
        layout.each_site_of(cell, |site| {
            let change = Change { site, from: self.map.tiles[site], to: tiles[layout.place(site).1] };
            if change.from != change.to && !self.is_void[site] {
                self.map.tiles[site] = change.to;
                self.changes.push(change);
            }
        });
    }
}
