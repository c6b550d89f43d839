//! A start for refinement that has the sample's layout, for rules too rigid to find one by chance.

use std::sync::Arc;

use super::examples::Examples;
use crate::grid::positions;
use crate::{Choice, Picker, Random, Rules, bits};

/// How far from the matching cell of the sample a value is looked for.
const MAX_DISTANCE: usize = 4;

/// Picks the value that a sample, stretched to the map, has nearest to the cell.
#[derive(Clone)]
pub struct Stretched {
    examples: Arc<Examples>,
    /// Draws the sample, so that all decisions of a job follow the same one.
    random: Random,
    /// Steps from a cell, the shortest first.
    offsets: Vec<[isize; 3]>,
}

impl Stretched {
    /// A picker that follows one of `examples`, drawn from `random`.
    pub fn new(examples: Arc<Examples>, rules: &Rules, random: Random) -> Self {
        let reach = [0, 1, 2].map(|axis| if axis < rules.axes() { MAX_DISTANCE } else { 0 });
        let centred = |at: [usize; 3]| [0, 1, 2].map(|axis| at[axis] as isize - reach[axis] as isize);
        let mut offsets: Vec<_> = positions(reach.map(|reach| 2 * reach + 1)).map(centred).collect();
        offsets.sort_by_key(|offset| offset.iter().map(|step| step * step).sum::<isize>());
        Self { examples, random, offsets }
    }
}

impl Picker for Stretched {
    fn fork(&self) -> Box<dyn Picker> {
        Box::new(self.clone())
    }

    fn pick(&mut self, choice: &Choice<'_>, _: &mut Random) -> usize {
        // The solver replaces a pick that is not possible by a weighted draw.
        const ANY: usize = usize::MAX;
        let Some(example) = self.examples.pick(&mut self.random.clone()) else { return ANY };
        let layout = &choice.wave.layout;
        let cell = layout.place(choice.site).0;
        let (at, size) = (layout.cells.position(cell), layout.cells.size());
        let matching = [0, 1, 2].map(|axis| (2 * at[axis] + 1) * example.cells.size()[axis] / (2 * size[axis]));
        let nearby = self.offsets.iter().filter_map(|&offset| example.value(example.cells.shifted(matching, offset)?));
        nearby.map(usize::from).find(|&value| bits::contains(choice.wave.domain(cell), value)).unwrap_or(ANY)
    }
}
