//! Cell orders and value pickers that read the wave: the traits, and the least-used picker.

use crate::{Random, Rules, Wave};

/// A cell order of your own. Each solver works on a copy.
pub trait CellOrder: Send + Sync {
    /// A copy for one solver.
    fn fork(&self) -> Box<dyn CellOrder>;

    /// Called when an attempt begins.
    fn start(&mut self, _wave: &Wave) {}

    /// The site to decide next. `changed` lists the sites whose options changed since the last
    /// call. After `None`, or a site that is decided, the plan's [`Heuristic`](crate::Heuristic) makes this choice.
    fn next(&mut self, wave: &Wave, changed: &[u32], random: &mut Random) -> Option<usize>;
}

/// A value picker of your own. Each solver works on a copy.
pub trait Picker: Send + Sync {
    /// A copy for one solver.
    fn fork(&self) -> Box<dyn Picker>;

    /// Called when an attempt begins.
    fn start(&mut self, _rules: &Rules) {}

    /// One of `choice.values()`. Anything else is replaced by a weighted draw.
    fn pick(&mut self, choice: &Choice<'_>, random: &mut Random) -> usize;
}

/// A decision that is about to be made.
pub struct Choice<'a> {
    /// The wave as it stands.
    pub wave: &'a Wave,
    /// The site being decided.
    pub site: usize,
    /// By value, its weight at this site, as a whole number of 1 or more. Only the entries of
    /// [`Self::values`] mean anything.
    pub weights: &'a [u32],
}

impl Choice<'_> {
    /// The values still possible: two or more.
    pub fn values(&self) -> impl Iterator<Item = usize> + Clone {
        self.wave.values(self.site)
    }
}

#[derive(Clone, Default)]
pub(crate) struct LeastUsed {
    uses: Vec<u32>,
}

impl Picker for LeastUsed {
    fn fork(&self) -> Box<dyn Picker> {
        Box::new(self.clone())
    }

    fn start(&mut self, rules: &Rules) {
        self.uses.clear();
        self.uses.resize(rules.values(), 0);
    }

    fn pick(&mut self, choice: &Choice<'_>, random: &mut Random) -> usize {
        // Counting half a use ahead keeps rare values from all going first.
        let load = |a: usize, b: usize| (2 * u64::from(self.uses[a]) + 1) * u64::from(choice.weights[b]);
        let compare = |&a: &usize, &b: &usize| load(a, b).cmp(&load(b, a));
        let least = choice.values().min_by(compare).unwrap_or(0);
        let mut tied = choice.values().filter(|value| compare(value, &least).is_eq());
        let picked = tied.nth(random.below(tied.clone().count())).unwrap_or(least);
        self.uses[picked] += 1;
        picked
    }
}
