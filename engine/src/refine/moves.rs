//! The changes that refinement proposes.

use std::sync::Arc;

use super::editor::{Editor, INERT, Value};
use super::examples::{Example, Examples};
use super::patch::{Chooser, Patch};
use crate::grid::positions;
use crate::{Grid, Random, bits};

/// A kind of change.
#[derive(Clone, Copy)]
enum Move {
    /// Copy from an example a cell that the map is short of, and as much round it as it needs.
    Plant,
    /// Copy a box from an example, which brings a clump or a bend at once.
    Graft,
    /// Copy the map onto itself a few cells away, which moves an object or a shore.
    Slide,
    /// Give a cell another value that suits one of its neighbours.
    Nudge,
}

/// Each is drawn as often as it is listed.
const MOVES: [Move; 10] = {
    use Move::*;
    [Plant, Plant, Plant, Graft, Graft, Slide, Slide, Nudge, Nudge, Nudge]
};
/// Patches may always have this many cells. Larger ones are allowed ever more seldom, since most fail.
const USUAL_CELLS: f64 = 40.0;
const MAX_CELLS: usize = 16_384;
const MAX_GRAFT_SIDE: usize = 6;
const MAX_SLIDE: usize = 4;
/// The scarcest of up to this many cells of an example is the one planted.
const MAX_CANDIDATES: usize = 8;

pub struct Moves {
    examples: Arc<Examples>,
    /// How many cells would hold each value if the map followed the weights.
    expected: Vec<f32>,
    patch: Patch,
    scratch: Vec<u64>,
}

/// Where a patch copies its values from.
#[derive(Clone, Copy)]
enum Origin<'a> {
    Nowhere,
    Example(&'a Example),
    Map,
}

struct Copier<'a> {
    origin: Origin<'a>,
    /// From a cell to the one that it copies, in axial coordinates, so that hexagons keep their neighbours.
    offset: [isize; 3],
    insists: bool,
    expected: &'a [f32],
}

impl Moves {
    pub fn new(editor: &Editor, weights: &[f64], examples: Arc<Examples>) -> Self {
        let cells: u32 = editor.counts.iter().sum();
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let expected = weights.iter().map(|weight| (weight / total * f64::from(cells)) as f32).collect();
        Self { examples, expected, patch: Patch::new(editor), scratch: Vec::new() }
    }

    /// Cells, most often round `cell`, with new values that keep the rules and limits, unless this try came to nothing.
    pub fn propose(&mut self, editor: &mut Editor, cell: usize, random: &mut Random) -> Option<&[(usize, Value)]> {
        self.patch.clear();
        let is_closed = self.try_move(editor, cell, random).is_some_and(|closed| closed);
        editor.work += self.patch.decided().len() as u64;
        is_closed.then(|| self.patch.decided())
    }

    fn try_move(&mut self, editor: &Editor, mut cell: usize, random: &mut Random) -> Option<bool> {
        let cells = &editor.plan.layout.cells;
        let mut max_cells = USUAL_CELLS * libm::pow(random.fraction(), -0.7);
        let insists = random.below(2) == 0;
        let mut copier = Copier { origin: Origin::Nowhere, offset: [0; 3], insists, expected: &self.expected };
        let mut sides = [1; 3];

        let kind = MOVES[random.below(MOVES.len())];
        match (kind, self.examples.pick(random)) {
            (Move::Plant | Move::Graft, Some(example)) => {
                let source = example.cells.position(scarce_cell(example, editor, &self.expected, random));
                let target = landing_place(cells, cells.position(cell), &example.cells, source, random);
                cell = cells.site(target);
                copier.origin = Origin::Example(example);
                let (source, target) = (example.cells.lattice().axial(source), cells.lattice().axial(target));
                copier.offset = [0, 1, 2].map(|axis| source[axis] - target[axis]);
                if let Move::Graft = kind {
                    sides = [0, 1, 2].map(|axis| 1 + random.below(MAX_GRAFT_SIDE.min(cells.size()[axis])));
                    max_cells += 2.0 * sides.iter().product::<usize>() as f64;
                } else {
                    max_cells *= 3.0;
                }
            }
            (Move::Slide | Move::Graft, _) => {
                let direction = cells.directions()[random.below(cells.directions().len())];
                let distance = if random.below(2) == 0 { 1 } else { 1 + random.below(MAX_SLIDE) as isize };
                copier.origin = Origin::Map;
                copier.offset = cells.lattice().step(direction).map(|step| step * distance);
            }
            (Move::Plant, None) => {
                let value = other_value(editor, cell, None, &copier, &mut self.scratch, random)?;
                self.patch.plant(editor, cell, value).then_some(())?;
            }
            (Move::Nudge, _) => {
                let direction = random.below(cells.directions().len());
                let value = other_value(editor, cell, Some(direction), &copier, &mut self.scratch, random)?;
                self.patch.plant(editor, cell, value).then_some(())?;
            }
        }

        let corner = cells.position(cell);
        for step in positions(sides) {
            if let Some(cell) = cells.shifted(corner, step.map(|step| step as isize))
                && let Some(value) = copier.suggestion(editor, cell)
                && !self.patch.plant(editor, cell, value)
            {
                return None;
            }
        }
        Some(self.patch.grow(editor, &copier, (max_cells as usize).min(MAX_CELLS), random))
    }
}

/// A cell of the example, most likely one whose value the map has too little of.
fn scarce_cell(example: &Example, editor: &Editor, expected: &[f32], random: &mut Random) -> usize {
    let scarcity = |cell: usize| match example.value(cell).map(usize::from) {
        Some(value) => (expected[value] + 0.1) / (editor.counts[value] as f32 + 0.1),
        None => 0.0,
    };
    let mut best = random.below(example.cells.sites());
    for _ in 0..random.below(MAX_CANDIDATES) {
        let other = random.below(example.cells.sites());
        if scarcity(other) > scarcity(best) {
            best = other;
        }
    }
    best
}

/// Where to put a copy of an example's cell. What touches the example's edge fits only against the
/// map's, so on each axis a copy sometimes keeps its distance from the nearer edge.
fn landing_place(
    map: &Grid,
    anywhere: [usize; 3],
    example: &Grid,
    source: [usize; 3],
    random: &mut Random,
) -> [usize; 3] {
    std::array::from_fn(|axis| {
        let (side, example_side) = (map.size()[axis], example.size()[axis]);
        if side == 1 || random.below(3) > 0 {
            anywhere[axis]
        } else if 2 * source[axis] < example_side {
            source[axis].min(side - 1)
        } else {
            side.saturating_sub(example_side - source[axis])
        }
    })
}

/// A value that the cell may have but has not, and that suits its neighbour in `direction` if given.
fn other_value(
    editor: &Editor,
    cell: usize,
    direction: Option<usize>,
    copier: &Copier<'_>,
    values: &mut Vec<u64>,
    random: &mut Random,
) -> Option<Value> {
    let old = Some(editor.values[cell]).filter(|&value| value != INERT)?;
    values.clear();
    values.extend_from_slice(editor.floor(cell));
    bits::remove(values, old.into());
    if let Some(direction) = direction {
        let neighbour = editor.values[editor.neighbour(cell, direction)?];
        bits::narrow(values, editor.plan.problem().rules.relations[direction ^ 1].row(neighbour.into()));
    }
    (!bits::is_empty(values)).then(|| copier.pick(editor, values, random))
}

impl Chooser for Copier<'_> {
    #[inline]
    fn suggestion(&self, editor: &Editor, cell: usize) -> Option<Value> {
        let cells = &editor.plan.layout.cells;
        let axial = || cells.lattice().axial(cells.position(cell));
        match self.origin {
            Origin::Nowhere => None,
            Origin::Example(example) => example.value(example.cells.site_from(axial(), self.offset)?),
            Origin::Map => {
                let value = editor.values[cells.site_from(axial(), self.offset)?];
                (value != INERT).then_some(value)
            }
        }
    }

    fn insists(&self) -> bool {
        self.insists
    }

    /// By weight, and more readily the further the map is short of a value.
    fn pick(&self, editor: &Editor, values: &[u64], random: &mut Random) -> Value {
        let odds = |value: usize| {
            let expected = self.expected[value];
            expected * (expected + 1.0) / (editor.counts[value] as f32 + 1.0)
        };
        let mut left = random.fraction() as f32 * bits::members(values).map(odds).sum::<f32>();
        let mut picked = 0;
        for value in bits::members(values) {
            picked = value;
            left -= odds(value);
            if left <= 0.0 {
                break;
            }
        }
        picked as Value
    }
}
