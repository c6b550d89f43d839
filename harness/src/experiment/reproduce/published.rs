//! A published count, and where it lies on our curve.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::experiment::findings::listed;
use crate::experiment::page::{self, p_value};
use crate::experiment::{Comparison, Row, plots, tables};
use crate::report::plot::{self, Series};
use crate::report::{self, Axis, Page, Picture};
use wavemill_core::analysis::stats::{self, ALPHA};
use wavemill_core::base::{Cancel, Result, text};
use wavemill_core::model::Model;
use wavemill_core::tiles::Level;

const PICTURES: usize = 8;
/// A rate below this is drawn on a log scale.
const RARE: f64 = 0.05;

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
    /// The row whose rate is quoted and whose maps are shown.
    example: IndexMap<String, String>,
}

impl Published {
    /// Where the count fits our rate. Its own settings are unknown, so no misfit can refute it.
    pub fn judge(&self, comparison: &Comparison) -> (&'static str, Vec<String>) {
        let counted = format!("{} of {}", self.count, text::count(self.of));
        let measured = |row: &Row| row.estimate(&self.measure);
        let rates: Vec<f64> = comparison.rows.iter().filter_map(measured).map(|rate| rate.value).collect();
        if rates.is_empty() {
            return ("untested", vec![format!("No job gave a rate to set against the published {counted}.")]);
        }
        let tried = rates.len();
        let fitting: Vec<&Row> = comparison.rows.iter().filter(|row| self.fits(row)).collect();
        let published =
            format!("The published {counted}, or {},", report::text::rate(stats::exact(self.count, self.of)));
        let mut sentences = Vec::new();
        let outcome = if fitting.len() == tried {
            sentences.push(format!("{published} fits our rate at all {tried} settings tried."));
            "agrees"
        } else {
            sentences.push(format!(
                "{published} fits our rate at {} of the {tried} settings tried. Its own setting is unknown, so it \
                 is neither confirmed nor refuted.",
                fitting.len()
            ));
            if let Some(labels) = listed(fitting.iter().map(|row| format!("`{}`", row.label))) {
                sentences.push(format!("It fits at {labels}."));
            }
            "inconclusive"
        };
        let lowest = text::percent(rates.iter().copied().fold(1.0, f64::min));
        let highest = text::percent(rates.iter().copied().fold(0.0, f64::max));
        if lowest != highest {
            sentences.push(format!("Our rate runs from {lowest} to {highest}."));
        }
        if let Some(row) = self.example(comparison)
            && let Some(rate) = measured(row)
        {
            sentences.push(format!("At `{}` our rate is {}.", row.label, report::text::rate(rate)));
        }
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
        let rates =
            if self.count > 0 && published.high < RARE { plots::axis(column).log() } else { plots::axis(column) };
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
        page.gallery(page::pictures(&Vec::from_iter(self.example(comparison)), PICTURES, cancel));
        Ok(())
    }

    fn example<'a>(&self, comparison: &'a Comparison) -> Option<&'a Row> {
        comparison.rows.iter().find(|row| self.example.iter().all(|(key, value)| row.settings.get(key) == Some(value)))
    }

    fn counted(&self, row: &Row) -> Option<(u64, u64)> {
        let values = row.measure(&self.measure)?.values;
        (values.count() > 0).then(|| (values.ones(), values.count()))
    }

    fn p(&self, row: &Row) -> Option<f64> {
        self.counted(row).map(|ours| stats::fisher((self.count, self.of), ours))
    }

    fn fits(&self, row: &Row) -> bool {
        self.p(row).is_some_and(|p| p >= ALPHA)
    }
}

/// For each source that is a sample: its name with its share of land, and its picture.
fn drawings(comparison: &Comparison) -> Result<IndexMap<String, (String, Picture)>> {
    let mut drawings = IndexMap::new();
    for row in comparison.rows.iter().step_by(comparison.rows.len() / comparison.axes[0].1) {
        let Model { tileset, learned: Some(learned), .. } = Model::build(&row.source)? else { continue };
        let sample = learned.samples[0].clone();
        let land = sample.tiles.iter().filter(|&&tile| tileset[tile].walkable).count();
        let name = format!("{}, {:.0}% land", row.settings["source"], 100.0 * land as f64 / sample.tiles.len() as f64);
        let picture = Picture::of(format!("The sample {name}"), &Level { map: sample, ..Level::default() }, &tileset)?;
        drawings.insert(row.settings["source"].clone(), (name, picture));
    }
    Ok(drawings)
}
