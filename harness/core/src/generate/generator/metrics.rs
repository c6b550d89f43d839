//! The metrics of a generator's levels.

use std::sync::Arc;

use super::Generator;
use crate::analysis::metrics::{Column, Inputs, Metric, Metrics};
use crate::base::Result;
use crate::generate::improve::Goals;
use crate::recipe::Source;

impl Metrics {
    /// The metrics that the recipe asks for, or the default set, and also those named in `needed`.
    pub fn new(generator: &Generator, needed: &[String]) -> Result<Self> {
        Self::with(generator, needed, &[])
    }

    /// The same, and also metrics of your own, whose names the recipe and `needed` may then use.
    pub fn with(generator: &Generator, needed: &[String], own: &[Box<dyn Metric>]) -> Result<Self> {
        let source = generator.source();
        let chosen =
            Self::choose(&inputs(generator), &generator.settings().metrics, needed, &generator.metrics_and(own));
        chosen.map_err(|error| source.locate(error))
    }

    /// The column of one metric, or of arithmetic over metrics. The caller gives an error its place.
    pub fn column(generator: &Generator, text: &str, own: &[Box<dyn Metric>]) -> Result<Column> {
        Ok(Self::one(&inputs(generator), text, &generator.metrics_and(own))?.column())
    }
}

impl Generator {
    /// A generator with metrics of your own, which its goals may name and its batches record. `make` is given
    /// the same generator without them and without its goals. If a metric panics, so does the job.
    ///
    /// ```
    /// use wavemill_core::analysis::metrics::{Column, Formula, Kind};
    /// use wavemill_core::{Generator, Recipe, Source};
    ///
    /// let source = Source::open("terrain", Recipe::from_toml("size = 6\nimprove = 'wet_top=6'")?)?;
    /// let generator = Generator::with_metrics(source, |plain| {
    ///     let water = plain.tileset().id("water").unwrap();
    ///     let column = Column::new("wet_top", Kind::Count, "water in the top row");
    ///     Ok(vec![Formula::boxed(column, move |survey| {
    ///         survey.level.map.tiles[..6].iter().filter(|&&tile| tile == water).count() as f64
    ///     })])
    /// })?;
    /// let water = generator.tileset().id("water").unwrap();
    /// assert_eq!(generator.generate(0)?.map.tiles[..6], [water; 6]);
    /// # Ok::<(), wavemill_core::Error>(())
    /// ```
    pub fn with_metrics(source: Source, make: impl FnOnce(&Self) -> Result<Vec<Box<dyn Metric>>>) -> Result<Self> {
        let plain = Self::build(source, |_, _| {})?;
        let own = make(&plain)?;
        plain.with_goals(own)
    }

    /// The metrics that were given to [`Self::with_metrics`].
    pub fn own_metrics(&self) -> &[Box<dyn Metric>] {
        &self.1.own
    }

    /// Finds the metrics of the recipe's goals, among wavemill's and one's own.
    pub(super) fn with_goals(self, own: Vec<Box<dyn Metric>>) -> Result<Self> {
        let goals = Goals::new(&self.settings().refine, &inputs(&self), &own);
        let goals = goals.map_err(|error| self.source().locate(error))?;
        Ok(Self(self.0, Arc::new(Measured { own, goals })))
    }

    pub(in crate::generate) fn goals(&self) -> Option<&Goals> {
        self.1.goals.as_ref()
    }

    /// These metrics, its own, and those of its goals.
    fn metrics_and(&self, more: &[Box<dyn Metric>]) -> Vec<Box<dyn Metric>> {
        let of_goals = self.goals().into_iter().flat_map(|goals| &goals.recorded);
        more.iter().chain(self.own_metrics()).chain(of_goals).map(|metric| metric.fork()).collect()
    }
}

/// What a generator measures beyond what its recipe lists.
#[derive(Default)]
pub(super) struct Measured {
    own: Vec<Box<dyn Metric>>,
    goals: Option<Goals>,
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
        markers: settings.post_pass.marker_names(),
        fallbacks: fallbacks.into_iter().filter(|&(_, is_possible)| is_possible).map(|(name, _)| name).collect(),
    }
}
