//! Solving a patch that grows as far as it has to.
//!
//! A cell is opened only when a new value beside it forbids its old one. When no cell is left open,
//! the patch fits the map round it. So a house of any size is planted whole, and a change of one
//! tile costs one cell. There is no backtracking: a dead end drops the patch, which is cheaper.

use std::collections::VecDeque;

use super::editor::{Editor, INERT, Value};
use crate::{Random, Rules, bits};

/// An open cell overlooks one old neighbour in this many, so that a patch does not always close at once.
const OVERLOOK_ONE_IN: usize = 20;
/// In place of a slot: the cell keeps its old value so far.
const UNTOUCHED: u32 = u32::MAX;

/// What a patch would like to become.
pub trait Chooser {
    /// The value to copy into a cell.
    fn suggestion(&self, editor: &Editor, cell: usize) -> Option<Value>;

    /// Whether to go on copying where the patch could close.
    fn insists(&self) -> bool;

    /// One of a set of values that is not empty.
    fn pick(&self, editor: &Editor, values: &[u64], random: &mut Random) -> Value;
}

/// A cell of the patch.
struct Slot {
    cell: usize,
    /// Its new value, once it is decided.
    value: Option<Value>,
    /// How many values its domain has.
    options: u32,
}

pub struct Patch {
    words: usize,
    slot_of: Vec<u32>,
    slots: Vec<Slot>,
    /// Each slot's domain: its floor, less what its decided neighbours forbid.
    domains: Vec<u64>,
    /// Slots with one value left, which go first, and the others. Either may list decided ones.
    forced: VecDeque<usize>,
    open: Vec<usize>,
    decided: Vec<(usize, Value)>,
    choices: Vec<u64>,
}

#[inline]
fn row(rules: &Rules, value: Value, direction: usize) -> &[u64] {
    rules.relations[direction].row(value.into())
}

impl Patch {
    pub fn new(editor: &Editor) -> Self {
        let words = editor.counts.len().div_ceil(64);
        Self {
            words,
            slot_of: vec![UNTOUCHED; editor.values.len()],
            slots: Vec::new(),
            domains: Vec::new(),
            forced: VecDeque::new(),
            open: Vec::new(),
            decided: Vec::new(),
            choices: vec![0; words],
        }
    }

    /// The cells that are decided, with their new values.
    pub fn decided(&self) -> &[(usize, Value)] {
        &self.decided
    }

    pub fn clear(&mut self) {
        for slot in self.slots.drain(..) {
            self.slot_of[slot.cell] = UNTOUCHED;
        }
        self.domains.clear();
        self.forced.clear();
        self.open.clear();
        self.decided.clear();
    }

    /// Gives a cell a value if it can have it, and otherwise leaves it. False at a dead end.
    pub fn plant(&mut self, editor: &Editor, cell: usize, value: Value) -> bool {
        if editor.values[cell] == INERT || !bits::contains(editor.floor(cell), value.into()) {
            return true;
        }
        let slot = match self.slot_of[cell] {
            UNTOUCHED => self.open_cell(editor, cell),
            slot => slot as usize,
        };
        if self.slots[slot].value.is_some() {
            return true;
        }
        bits::contains(self.domain(slot), value.into()) && self.decide(editor, slot, value)
    }

    /// Decides open cells, the most constrained first, until none is left. False at a dead end, or
    /// past `max_cells`.
    pub fn grow(&mut self, editor: &Editor, chooser: &impl Chooser, max_cells: usize, random: &mut Random) -> bool {
        while let Some(slot) = self.next_slot() {
            let value = match self.slots[slot].options {
                1 => bits::first(self.domain(slot)).expect("it has one value") as Value,
                _ => self.choose(editor, slot, chooser, random),
            };
            if self.decided.len() >= max_cells || !self.decide(editor, slot, value) {
                return false;
            }
        }
        true
    }

    fn next_slot(&mut self) -> Option<usize> {
        while let Some(slot) = self.forced.pop_front() {
            if self.slots[slot].value.is_none() {
                return Some(slot);
            }
        }
        self.open.retain(|&slot| self.slots[slot].value.is_none());
        self.open.iter().copied().min_by_key(|&slot| self.slots[slot].options)
    }

    /// Prefers a value that fits the old values round the cell, so that the patch stays small.
    fn choose(&mut self, editor: &Editor, slot: usize, chooser: &impl Chooser, random: &mut Random) -> Value {
        let (cell, rules) = (self.slots[slot].cell, &editor.plan.problem().rules);
        let copied = chooser.suggestion(editor, cell).filter(|&value| bits::contains(self.domain(slot), value.into()));
        if let Some(value) = copied
            && chooser.insists()
        {
            return value;
        }
        self.choices.copy_from_slice(&self.domains[slot * self.words..][..self.words]);
        let directions = rules.relations.len();
        let first = random.below(directions);
        let (mut fitted, mut missed) = (0, 0);
        for direction in (first..directions).chain(0..first) {
            let Some(next) = editor.neighbour(cell, direction).filter(|&next| self.slot_of[next] == UNTOUCHED) else {
                continue;
            };
            let fitting = row(rules, editor.values[next], direction ^ 1);
            if random.below(OVERLOOK_ONE_IN) > 0 && bits::intersects(&self.choices, fitting) {
                bits::narrow(&mut self.choices, fitting);
                fitted += 1;
            } else {
                missed += 1;
            }
        }
        let can_close = fitted > 0 && missed == 0;
        match copied {
            Some(value) if !can_close || bits::contains(&self.choices, value.into()) => value,
            _ => chooser.pick(editor, &self.choices, random),
        }
    }

    /// Fixes a value from the slot's domain, and opens or narrows its neighbours. False if one dies.
    fn decide(&mut self, editor: &Editor, slot: usize, value: Value) -> bool {
        let (cell, rules) = (self.slots[slot].cell, &editor.plan.problem().rules);
        self.slots[slot].value = Some(value);
        self.decided.push((cell, value));
        for direction in 0..rules.relations.len() {
            let Some(next) = editor.neighbour(cell, direction) else { continue };
            let allowed = row(rules, value, direction);
            let next_slot = match self.slot_of[next] {
                UNTOUCHED if bits::contains(allowed, editor.values[next].into()) => continue,
                UNTOUCHED => self.open_cell(editor, next),
                slot => slot as usize,
            };
            // On a wrapped axis of length 1 a cell is its own neighbour.
            if let Some(decided) = self.slots[next_slot].value {
                if !bits::contains(allowed, decided.into()) {
                    return false;
                }
                continue;
            }
            let domain = &mut self.domains[next_slot * self.words..][..self.words];
            bits::narrow(domain, allowed);
            let options = domain.iter().filter(|&&word| word != 0).map(|word| word.count_ones()).sum();
            match (std::mem::replace(&mut self.slots[next_slot].options, options), options) {
                (_, 0) => return false,
                (1, _) => {}
                (_, 1) => self.forced.push_back(next_slot),
                (0, _) => self.open.push(next_slot),
                _ => {}
            }
        }
        true
    }

    /// Adds a cell to the patch. Its options are counted when it is first narrowed.
    fn open_cell(&mut self, editor: &Editor, cell: usize) -> usize {
        let (slot, rules) = (self.slots.len(), &editor.plan.problem().rules);
        self.slot_of[cell] = slot as u32;
        self.slots.push(Slot { cell, value: None, options: 0 });
        self.domains.extend_from_slice(&editor.floor(cell)[..self.words]);
        for direction in 0..rules.relations.len() {
            let next = editor.neighbour(cell, direction).and_then(|next| self.slots.get(self.slot_of[next] as usize));
            if let Some(&Slot { value: Some(value), .. }) = next {
                bits::narrow(&mut self.domains[slot * self.words..], row(rules, value, direction ^ 1));
            }
        }
        slot
    }

    #[inline]
    fn domain(&self, slot: usize) -> &[u64] {
        &self.domains[slot * self.words..][..self.words]
    }
}
