//! Numbers measured on each level. A metric is one file here and one line in `BUILT_IN`.
//!
//! To add one of your own, implement [`Metric`] or write a [`Formula`], and pass it to [`Metrics::with`].

mod bias;
mod choice;
mod copied;
mod dead_ends;
mod distance;
mod divergence;
#[cfg(feature = "expressions")]
mod expression;
mod fallbacks;
mod fingerprint;
mod hexagons;
mod loops;
mod path_length;
mod platformer;
mod regions;
mod share;
mod survey;
mod tile_distance;
mod west_east;

use std::sync::Arc;

use wavemill_engine::{Grid, TileId};

pub use self::choice::{is_built_in, split_list};
use self::survey::Scratch;
pub use self::survey::{Setting, Survey};
use super::walk;
pub use super::walk::{Regions, Routes};
use crate::base::Result;
use crate::constraints::End;
use crate::model::Learned;
use crate::tiles::{Level, Tileset};

/// What metrics are made from.
pub struct Inputs<'a> {
    /// The shape of the maps.
    pub grid: Grid,
    /// Their tiles.
    pub tileset: &'a Tileset,
    /// Each tile's weight. The heaviest have their shares in the default set.
    pub weights: Vec<f64>,
    /// The sample, if the rules were learned from one.
    pub sample: Option<&'a Learned>,
    /// The tile that marks the cells outside a mask.
    pub void: Option<TileId>,
    /// The ends of the path that the maps have, if any.
    pub path: &'a [End],
    /// Whether the maps have a start and a goal marker.
    pub has_start_and_goal: bool,
    /// The names of all their markers.
    pub markers: Vec<String>,
    /// Those of `filled`, `broken` and `background` that can be above 0. They are recorded even if not asked for.
    pub fallbacks: Vec<&'static str>,
}

impl<'a> Inputs<'a> {
    /// For maps of which only the grid and the tiles are known.
    pub fn new(grid: Grid, tileset: &'a Tileset) -> Self {
        let weights = vec![1.0; tileset.tiles.len()];
        Self {
            grid,
            tileset,
            weights,
            sample: None,
            void: None,
            path: &[],
            has_start_and_goal: false,
            markers: Vec::new(),
            fallbacks: Vec::new(),
        }
    }
}

/// Makes the metric of this name, or says why it cannot apply.
type Maker = fn(&Inputs<'_>, &str) -> Result<Box<dyn Metric>>;

/// Each metric besides the shares: its name, whether it is in the default set, and its maker.
const BUILT_IN: &[(&str, bool, Maker)] = &[
    ("regions", true, regions::count),
    ("largest_region", true, regions::largest),
    ("connected", true, regions::connected),
    ("west_east", true, west_east::new),
    ("path_length", false, path_length::new),
    ("dead_ends", false, dead_ends::new),
    ("loops", false, loops::new),
    ("tile_distance", false, tile_distance::new),
    ("kl_divergence", false, divergence::new),
    ("copied", false, copied::new),
    ("bias", false, bias::new),
];

/// What kind of number a column holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// 1 or 0.
    Flag,
    /// A whole number.
    Count,
    /// Any number.
    Real,
}

/// One column of jobs.csv.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Column {
    /// Its name, such as `regions` or `share.water`.
    pub name: String,
    /// What kind of number it holds.
    pub kind: Kind,
    /// What it means, in a few words. It says so if the number is approximate.
    pub about: String,
}

impl Column {
    /// A column with this name, kind and meaning.
    pub fn new(name: impl Into<String>, kind: Kind, about: impl Into<String>) -> Self {
        Self { name: name.into(), kind, about: about.into() }
    }
}

/// A number measured on each level. Each thread works on a copy, which may keep scratch memory.
pub trait Metric: Send + Sync {
    /// Its name, kind and meaning.
    fn column(&self) -> Column;

    /// Any text that changes when its code does. Runs that differ in it are not merged.
    fn version(&self) -> String {
        String::new()
    }

    /// A copy for one thread.
    fn fork(&self) -> Box<dyn Metric>;

    /// Its value, which should depend on the level alone. One that is not finite is recorded as 0.
    fn measure(&mut self, survey: &mut Survey<'_>) -> f64;
}

/// A metric made of a column and a closure.
#[derive(Clone)]
pub struct Formula<F>(Column, F);

impl<F: FnMut(&mut Survey<'_>) -> f64 + Clone + Send + Sync + 'static> Formula<F> {
    /// The metric whose value `measure` gives. Each thread gets a clone of the closure.
    pub fn boxed(column: Column, measure: F) -> Box<dyn Metric> {
        Box::new(Self(column, measure))
    }
}

impl<F: FnMut(&mut Survey<'_>) -> f64 + Clone + Send + Sync + 'static> Metric for Formula<F> {
    fn column(&self) -> Column {
        self.0.clone()
    }

    fn fork(&self) -> Box<dyn Metric> {
        Box::new(self.clone())
    }

    fn measure(&mut self, survey: &mut Survey<'_>) -> f64 {
        (self.1)(survey)
    }
}

/// A metric that needs walkable tiles.
fn walking(inputs: &Inputs<'_>, column: Column, measure: fn(&mut Survey<'_>) -> f64) -> Result<Box<dyn Metric>> {
    walk::require_walkable(inputs.tileset, &column.name)?;
    Ok(Formula::boxed(column, measure))
}

/// The metrics of a batch, shared by its threads.
#[derive(Clone)]
pub struct Metrics {
    setting: Arc<Setting>,
    columns: Arc<[Column]>,
    metrics: Arc<[Box<dyn Metric>]>,
}

impl Metrics {
    /// The metrics that are `asked` for, or else the default set, with those that are `needed` and your `own`.
    pub fn choose(inputs: &Inputs<'_>, asked: &[String], needed: &[String], own: &[Box<dyn Metric>]) -> Result<Self> {
        Ok(Self::from_list(inputs, choice::choose(inputs, asked, needed, own)?))
    }

    /// The one metric that a name, or arithmetic over names, stands for.
    pub fn one(inputs: &Inputs<'_>, text: &str, own: &[Box<dyn Metric>]) -> Result<Box<dyn Metric>> {
        choice::one(inputs, text, own)
    }

    /// Just these metrics, in this order.
    pub fn from_list(inputs: &Inputs<'_>, metrics: Vec<Box<dyn Metric>>) -> Self {
        let columns = metrics.iter().map(|metric| metric.column()).collect();
        let setting = Arc::new(Setting { grid: inputs.grid, tileset: inputs.tileset.clone() });
        Self { setting, columns, metrics: metrics.into() }
    }

    /// The columns, in the order in which they are measured.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// These metrics but for those that are named.
    pub fn without(&self, names: &[String]) -> Self {
        let kept = self.metrics.iter().filter(|metric| !names.contains(&metric.column().name));
        let metrics: Arc<[_]> = kept.map(|metric| metric.fork()).collect();
        let columns = metrics.iter().map(|metric| metric.column()).collect();
        Self { columns, metrics, ..self.clone() }
    }

    /// A measurer for one thread.
    pub fn measurer(&self) -> Measurer {
        Measurer {
            metrics: self.metrics.iter().map(|metric| metric.fork()).collect(),
            values: vec![0.0; self.metrics.len()],
            scratch: Scratch::new(&self.setting),
        }
    }

    /// One level's metrics, by name.
    pub fn of(&self, level: &Level) -> Vec<(String, f64)> {
        self.columns
            .iter()
            .map(|column| column.name.clone())
            .zip(self.measurer().measure(level).iter().copied())
            .collect()
    }
}

/// Measures level after level, reusing its memory.
pub struct Measurer {
    metrics: Vec<Box<dyn Metric>>,
    values: Vec<f64>,
    scratch: Scratch,
}

impl Measurer {
    /// A finite value for each column.
    ///
    /// # Panics
    /// If the level does not have the size and the tiles that the metrics were made for.
    pub fn measure(&mut self, level: &Level) -> &[f64] {
        let mut survey = self.scratch.survey(level);
        for (metric, value) in self.metrics.iter_mut().zip(&mut self.values) {
            *value = recorded(metric.measure(&mut survey));
        }
        &self.values
    }
}

/// A measured value as it is recorded: finite, and never -0.
fn recorded(value: f64) -> f64 {
    if value.is_finite() { value + 0.0 } else { 0.0 }
}

/// More tiles' shares than this would bury the other metrics wherever they are listed.
const FEW_SHARES: usize = 16;

/// Whether these metrics hold too many shares to show them all.
pub fn has_many_shares<'a>(names: impl Iterator<Item = &'a String>) -> bool {
    names.filter(|name| name.starts_with("share.")).nth(FEW_SHARES).is_some()
}

#[cfg(test)]
mod tests {
    use wavemill_engine::Map;

    use super::*;

    /// Some metrics of a map drawn in rows, with `.` walkable.
    fn measure(rows: &[&str], names: &str) -> Result<Vec<f64>> {
        let mut tileset = Tileset::default();
        let tiles = rows.concat().chars().map(|glyph| tileset.intern(&glyph.to_string())).collect::<Result<_>>()?;
        tileset.tiles.iter_mut().for_each(|tile| tile.walkable = tile.name == ".");
        let grid = Grid::new(&[rows[0].len(), rows.len()])?;
        let metrics = Metrics::choose(&Inputs::new(grid, &tileset), &[names.to_owned()], &[], &[])?;
        let level = Level { map: Map { size: grid.size(), tiles }, ..Level::default() };
        Ok(metrics.measurer().measure(&level).to_vec())
    }

    #[test]
    fn a_grid_a_tileset_and_a_map_are_enough_to_measure() {
        let rows = ["...#.", ".#.##", "....#", "#####"];
        let values = measure(&rows, "regions,largest_region,loops,dead_ends,path_length,share.#").unwrap();
        assert_eq!(values, [2.0, 9.0, 1.0, 1.0, 5.0, 0.5]);
    }

    #[test]
    fn a_metric_says_which_input_it_lacks() {
        assert!(measure(&["#."], "copied").unwrap_err().message().contains("sample"));
        assert!(measure(&["##"], "loops").unwrap_err().message().contains("walkable"));
    }
}
