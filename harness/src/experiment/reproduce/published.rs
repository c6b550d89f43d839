//! A published count, and where it lies on our curve.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::experiment::findings::listed;
use crate::experiment::page::{self, p_value};
use crate::experiment::{Comparison, Row, tables};
use crate::model::Model;
use crate::report::plot::{self, Series};
use crate::report::{Axis, Page, Picture, text};
use crate::stats::{self, ALPHA};
use crate::{Cancel, Level, Result};

const PICTURES: usize = 8;

/// The `[published]` table of an experiment file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Published {
    /// What was done, and what the source leaves unsaid.
    about: String,
    /// The rate that was counted.
    measure: String,
    count: u64,
    of: u64,
    /// The settings that its source seems to have used.
    at: IndexMap<String, String>,
}

impl Published {
    /// Whether the count agrees with our rate at its apparent settings, and where else it does.
    pub fn judge(&self, comparison: &Comparison) -> (&'static str, Vec<String>) {
        let published = format!("{} of {}", self.count, text::count(self.of));
        let Some((row, ours)) = self.apparent(comparison).and_then(|row| Some((row, self.counted(row)?))) else {
            return ("untested", vec![format!("No job ran at the settings of the published {published}.")]);
        };
        let outcome = if self.agrees(row) { "agrees" } else { "disagrees" };
        let (rate, exact) = (text::rate(stats::wilson(ours.0, ours.1)), text::rate(stats::exact(self.count, self.of)));
        let rates = || comparison.rows.iter().filter_map(|row| row.estimate(&self.measure)).map(|rate| rate.value);
        let [least, most] = [rates().fold(1.0, f64::min), rates().fold(0.0, f64::max)].map(text::percent);
        let range = if least == most { format!("is {most}") } else { format!("runs from {least} to {most}") };
        let (all, agreeing) = (comparison.rows.len(), comparison.rows.iter().filter(|row| self.agrees(row)));
        let fits = match listed(agreeing.clone().map(|row| format!("`{}`", row.label))) {
            None => "none of them".to_owned(),
            Some(_) if agreeing.count() == all => "all of them".to_owned(),
            Some(labels) => labels,
        };
        let sentences = vec![
            format!("Our {rate} at `{}` {outcome} with the published {published}, or {exact}.", row.label),
            format!("Over the {all} settings tried, our rate {range}."),
            format!("The published count fits at {fits}."),
        ];
        (outcome, sentences)
    }

    /// The curves over size, a table of every row, and some maps.
    pub fn show(&self, comparison: &Comparison, page: &mut Page, cancel: &Cancel) -> Result<()> {
        page.text(&self.about);
        let drawings = drawings(comparison)?;
        page.gallery(drawings.values().map(|drawing| drawing.1.clone()));
        let mut plots = IndexMap::<String, IndexMap<&str, Series>>::new();
        for row in &comparison.rows {
            let others = comparison.varied().filter(|(_, key)| !["source", "size"].contains(key));
            let case = others.map(|(_, key)| format!(", with {}", row.setting(key))).collect();
            let source = &row.settings["source"];
            let name = drawings.get(source).map_or(source, |drawing| &drawing.0).clone();
            let series = plots.entry(case).or_default().entry(source).or_insert(Series { name, points: Vec::new() });
            series.points.extend(row.estimate(&self.measure).map(|rate| (row.cells() as f64, rate)));
        }
        let Some(column) = comparison.column(&self.measure) else { return Ok(()) };
        let name = format!("published: {} of {}, exact interval", self.count, text::count(self.of));
        let published = stats::exact(self.count, self.of);
        // A rare event's interval would be a sliver on an even scale.
        let rates = if self.count > 0 && published.high < 0.05 { page::axis(column).log() } else { page::axis(column) };
        for (case, series) in plots {
            let series: Vec<Series> = series.into_values().collect();
            let plot =
                plot::curves(Axis::whole("cells in the map").log(), rates.clone(), &series, Some((&name, published)));
            page.plot(format!("`{}` by size{case}", column.name), plot);
        }
        let (header, rows) = comparison.cells(|row| {
            let p = self.p(row);
            vec![
                ("out of", text::count(self.counted(row).unwrap_or_default().1)),
                (&self.measure, tables::cell(row, &self.measure)),
                ("Fisher's p", p.map(p_value).unwrap_or_default()),
                ("the published count", p.map_or("", |p| if p < ALPHA { "does not fit" } else { "fits" }).to_owned()),
            ]
        });
        page.table(&header, rows);
        page.gallery(page::pictures(&Vec::from_iter(self.apparent(comparison)), PICTURES, cancel));
        Ok(())
    }

    fn apparent<'a>(&self, comparison: &'a Comparison) -> Option<&'a Row> {
        comparison.rows.iter().find(|row| self.at.iter().all(|(key, value)| row.settings.get(key) == Some(value)))
    }

    fn counted(&self, row: &Row) -> Option<(u64, u64)> {
        let values = row.measure(&self.measure)?.values;
        (values.count() > 0).then(|| (values.ones(), values.count()))
    }

    fn p(&self, row: &Row) -> Option<f64> {
        self.counted(row).map(|ours| stats::fisher((self.count, self.of), ours))
    }

    fn agrees(&self, row: &Row) -> bool {
        self.p(row).is_some_and(|p| p >= ALPHA)
    }
}

/// For each source that is a sample: its name with its share of land, and its picture.
fn drawings(comparison: &Comparison) -> Result<IndexMap<String, (String, Picture)>> {
    let mut drawings = IndexMap::new();
    for row in comparison.rows.iter().step_by(comparison.rows.len() / comparison.axes[0].1) {
        let Model { tileset, learned: Some(learned), .. } = Model::build(&row.source)? else { continue };
        let land = learned.sample.tiles.iter().filter(|&&tile| tileset[tile].walkable).count();
        let name =
            format!("{}, {:.0}% land", row.settings["source"], 100.0 * land as f64 / learned.sample.tiles.len() as f64);
        let picture =
            Picture::of(format!("The sample {name}"), &Level { map: learned.sample, ..Level::default() }, &tileset)?;
        drawings.insert(row.settings["source"].clone(), (name, picture));
    }
    Ok(drawings)
}
