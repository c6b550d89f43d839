//! The metrics of a generator's levels.

use super::Generator;
use crate::analysis::metrics::{Column, Inputs, Metric, Metrics};
use crate::base::Result;

impl Metrics {
    /// The metrics that the recipe asks for, or the default set, and also those named in `needed`.
    pub fn new(generator: &Generator, needed: &[String]) -> Result<Self> {
        Self::with(generator, needed, &[])
    }

    /// The same, and also metrics of your own, whose names the recipe and `needed` may then use.
    pub fn with(generator: &Generator, needed: &[String], own: &[Box<dyn Metric>]) -> Result<Self> {
        let source = generator.source();
        let chosen = Self::choose(&inputs(generator), &generator.settings().metrics, needed, own);
        chosen.map_err(|error| source.locate(error))
    }

    /// The column of one metric, or of arithmetic over metrics. The caller gives an error its place.
    pub fn column(generator: &Generator, text: &str, own: &[Box<dyn Metric>]) -> Result<Column> {
        Ok(Self::one(&inputs(generator), text, own)?.column())
    }
}

fn inputs(generator: &Generator) -> Inputs<'_> {
    let settings = generator.settings();
    let constraints = generator.constraints();
    let fallbacks = [
        ("filled", constraints.filler.is_some()),
        ("broken", settings.post_pass.fix.is_some()),
        ("background", settings.origin.is_some()),
    ];
    Inputs {
        grid: *generator.grid(),
        tileset: generator.tileset(),
        weights: generator.model().tile_weights(),
        sample: generator.model().learned.as_ref(),
        void: constraints.void_tile(),
        path: constraints.paths().next().unwrap_or_default(),
        has_start_and_goal: settings.post_pass.start_goal,
        fallbacks: fallbacks.into_iter().filter(|&(_, is_possible)| is_possible).map(|(name, _)| name).collect(),
    }
}
