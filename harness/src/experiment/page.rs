//! A comparison's report.

use std::ops::Range;
use std::path::Path;

use super::comparison::{MOST_TESTED_VALUES, is_time};
use super::findings::{noun, value};
use super::row::{CONTRADICTED, PER_ATTEMPT, PER_MAP, SOLVED};
use askama::Template;

use super::{Comparison, Experiment, Row, tables};
use crate::batch::{self, Distribution, Histogram, Spread};
use crate::disk::OutFolder;
use crate::formats::shell;
use crate::metrics::{Column, Kind};
use crate::report::plot::{self, Series};
use crate::report::{Axis, Page, Picture, text};
use crate::{Cancel, Error, Generator, Result};

const MOST_SERIES: usize = 8;
const MOST_PLOTTED_ROWS: usize = 400;
/// With more rows than this, each plot fills a screen.
const MANY_ROWS: usize = 60;
const MOST_METRICS: usize = 8;
const MOST_DIFFERENCES: usize = 40;
const MOST_DISTRIBUTIONS: usize = 6;
const MOST_PICTURES: usize = 48;
/// A map is made again for its picture only if that takes less than this many seconds.
const MOST_SECONDS_PER_PICTURE: f64 = 0.5;

/// The files that a study may write. A name that ends in `/` is a folder of them.
pub(super) const FILES: &[&str] = &["summary.csv", "report.html"];

impl Experiment {
    /// The folder for [`Comparison::save`], or a refusal if a file there is in the way. Ask before the jobs run.
    pub fn reserve(&self, path: &Path, overwrite: bool) -> Result<OutFolder> {
        let mut folder = OutFolder::new(path).for_work(self.command()).overwrite(overwrite);
        for entry in &self.entries {
            folder = folder.sparing(&entry.source.files);
        }
        super::prepare_folder(path)?;
        folder.reserve(FILES)?;
        Ok(folder)
    }
}

impl Comparison {
    /// Writes `summary.csv` and `report.html` into a folder. Setting `cancel` only leaves out sample maps.
    pub fn save(&self, folder: &OutFolder, cancel: &Cancel) -> Result<()> {
        let mut files = vec![("summary.csv".to_owned(), tables::csv(&self.records())?)];
        let command = format!("{} --out {}", self.command, shell::path(&folder.path().to_string_lossy()));
        let mut page = Page::new(self.title(), command);
        self.findings().iter().for_each(|finding| _ = page.finding(finding));
        let jobs = || self.rows.iter().map(Row::jobs);
        let last_seed = self.first_seed + jobs().max().unwrap_or(0).saturating_sub(1);
        let real = self.differences.iter().filter(|each| each.beyond_noise).count();
        page.headline("rows", self.rows.len(), self.shared_settings());
        page.headline("jobs", text::count(jobs().sum()), format!("seeds {} to {last_seed}", self.first_seed));
        page.headline(
            "differences beyond noise",
            text::count(real as u64),
            format!("of {} tested", text::count(self.differences.len() as u64)),
        );

        self.show_search(&mut page);
        self.show_metrics(&mut page);
        self.show_differences(&mut page);
        self.show_distributions(&mut page);
        let pictures = pictures(&self.rows.iter().collect::<Vec<_>>(), MOST_PICTURES, cancel);
        if !pictures.is_empty() {
            page.section("Sample maps").text("The first seeds that gave a map.").gallery(pictures);
        }
        files.push(("report.html".to_owned(), page.render().map_err(Error::input)?.into_bytes()));
        folder.save_in_place_of(FILES, &files)
    }

    pub(super) fn title(&self) -> String {
        let keys = super::findings::listed(self.varied().filter(|&(axis, _)| axis > 0).map(|(_, key)| key.to_owned()));
        let subject = match self.axes[0].1 {
            1 => self.rows[0].setting("source"),
            sources => format!("{sources} sources"),
        };
        self.description.clone().unwrap_or_else(|| keys.map_or(subject.clone(), |keys| format!("{subject}, by {keys}")))
    }

    fn show_search(&self, page: &mut Page) {
        page.section("Contradictions and time");
        let recovers = self.rows.iter().any(|row| row.solved().ones() + row.contradicted().ones() != row.jobs());
        for measure in [CONTRADICTED, SOLVED, PER_ATTEMPT, PER_MAP, "decisions"] {
            if recovers || measure != SOLVED {
                self.show_measure(page, measure);
            }
        }
        let (header, rows) = self.search_cells(true);
        page.table(&header, rows).text(
            "Times are for one thread, and leave out reading the source and measuring the map. \
             The time per map includes the failed jobs before it.",
        );
    }

    fn show_metrics(&self, page: &mut Page) {
        let Some((header, rows)) = self.metric_cells(MOST_METRICS) else { return };
        page.section("The maps").text("Means over the jobs that gave a map. `summary.csv` has every metric.");
        let plotted = if self.rows.len() > MANY_ROWS { 2 } else { MOST_METRICS };
        self.chief_metrics(plotted).iter().for_each(|metric| self.show_measure(page, metric));
        page.table(&header, rows);
    }

    /// Plots a measure for every row, with a colour for each value of the last setting that is varied.
    pub(super) fn show_measure(&self, page: &mut Page, measure: &str) {
        let Some(column) = self.column(measure).filter(|_| self.rows.len() <= MOST_PLOTTED_ROWS) else { return };
        let last = self.varied().skip(1).last().filter(|&(axis, _)| self.axes[axis].1 <= MOST_SERIES);
        let lines = match last {
            Some((axis, _)) => self.lines(axis, 0..self.rows.len()),
            None => (0..self.rows.len()).map(|row| vec![row]).collect(),
        };
        let name = |row: &Row| last.map_or_else(|| row.label.clone(), |(axis, _)| self.label_without(row, Some(axis)));
        let names: Vec<String> = lines.iter().map(|line| name(&self.rows[line[0]])).collect();
        let series = lines[0].iter().enumerate().map(|(index, &row)| Series {
            name: last.map(|(_, key)| self.rows[row].setting(key)).unwrap_or_default(),
            points: (0..)
                .zip(&lines)
                .filter_map(|(at, line)| Some((at.into(), self.rows[line[index]].estimate(measure)?)))
                .collect(),
        });
        page.plot(caption(column), plot::intervals(axis(column), &names, &series.collect::<Vec<_>>()));
    }

    fn show_differences(&self, page: &mut Page) {
        page.section("Differences beyond noise").text(format!(
            "Each two rows that differ in one setting were tested on each measure, unless the setting has more than \
             {MOST_TESTED_VALUES} values. Rows that differ only in their search were paired by seed. The p-values carry \
             Holm's adjustment for the number of tests, and a time must also differ by 25%."
        ));
        let mut real: Vec<_> = self.differences.iter().filter(|each| each.beyond_noise).collect();
        real.sort_by_key(|each| (![CONTRADICTED, SOLVED].contains(&&*each.measure), tables::is_share(&each.measure)));
        let rows = real.iter().take(MOST_DIFFERENCES).map(|each| {
            let [first, second] = each.rows.map(|row| &self.rows[row]);
            let case = self.label_without(first, self.axes.iter().position(|axis| axis.0 == each.setting));
            let side = |row: &Row| [row.setting(&each.setting), value(row, &each.measure)];
            let measure = [noun(&each.measure), &case].join(if case.is_empty() { "" } else { ": " });
            [&[measure][..], &side(first), &side(second), &[p_value(each.p)]].concat()
        });
        if real.is_empty() {
            page.verdict("None was found. A smaller difference may show with more `--jobs`.");
        } else {
            page.table(&["measure", "one row", "value", "the other", "value", "p"], rows);
        }
        if real.len() > MOST_DIFFERENCES {
            page.text(format!("These are the first {MOST_DIFFERENCES} of {}. `--json` lists them all.", real.len()));
        }
    }

    /// Histograms of one metric and the expressive range of two, in the same bins for every row.
    fn show_distributions(&self, page: &mut Page) {
        let spread = |row: &&Row| row.metrics().iter().any(|metric| metric.values.deviation() > 0.0);
        let rows: Vec<&Row> = self.rows.iter().filter(spread).take(MOST_DISTRIBUTIONS).collect();
        let mut binned =
            self.chief_metrics(usize::MAX).into_iter().filter_map(|name| Bins::over(self.column(name)?, &rows));
        let Some(x) = binned.next() else { return };
        page.section("Distributions").text("The first maps of the first rows, in the same bins.");
        for row in &rows {
            let mut bars: Vec<_> = (0..x.count()).map(|bin| (x.range(bin), 0)).collect();
            x.of(row).for_each(|bin| bars[bin].1 += 1);
            page.plot(&row.label, plot::histogram(x.axis(), &bars));
        }
        let Some(y) = binned.next() else { return };
        page.heading("Expressive range");
        for row in &rows {
            let corners = (0..y.count()).flat_map(|up| (0..x.count()).map(move |across| (across, up)));
            let mut boxes: Vec<_> = corners.map(|(across, up)| (x.range(across), y.range(up), 0)).collect();
            x.of(row).zip(y.of(row)).for_each(|(across, up)| boxes[across + x.count() * up].2 += 1);
            page.plot(&row.label, plot::heat_map(x.axis(), y.axis(), &boxes));
        }
    }

    pub(super) fn column(&self, name: &str) -> Option<&Column> {
        let measured = self.rows.iter().filter_map(|row| row.measure(name)).find(|each| each.values.count() > 0);
        measured.map(|measure| &measure.column)
    }
}

/// A metric's bins, over the maps of several rows together.
struct Bins<'a> {
    name: &'a str,
    pooled: Distribution,
}

impl<'a> Bins<'a> {
    /// `None` for a rate, or if the values are all the same.
    fn over(column: &'a Column, rows: &[&Row]) -> Option<Self> {
        let mut spread = Spread::new(column, rows.iter().map(|row| row.cells()).max()?);
        rows.iter().flat_map(|row| row.kept(&column.name)).for_each(|value| spread.add(value));
        let pooled = spread.distribution(column).filter(|all| all.kind != Kind::Flag && all.min < all.max)?;
        Some(Self { name: &column.name, pooled })
    }

    /// The bin of each of a row's first maps.
    fn of(&self, row: &Row) -> impl Iterator<Item = usize> {
        let Histogram { start, width, .. } = self.pooled.histogram;
        row.kept(self.name).into_iter().map(move |value| (((value - start) / width) as usize).min(self.count() - 1))
    }

    fn count(&self) -> usize {
        self.pooled.histogram.counts.len()
    }

    fn range(&self, bin: usize) -> Range<f64> {
        self.pooled.histogram.span(bin, 1)
    }

    fn axis(&self) -> Axis {
        batch::axis(self.name, &self.pooled)
    }
}

pub(super) fn axis(column: &Column) -> Axis {
    match column.kind {
        _ if is_time(&column.name) => Axis::seconds(noun(&column.name)),
        Kind::Flag => Axis::percent(noun(&column.name)),
        _ => Axis::new(&column.name),
    }
}

pub(super) fn caption(column: &Column) -> String {
    format!("`{}`: {}", column.name, column.about)
}

pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 { "< 0.001".to_owned() } else { format!("{p:.3}") }
}

/// The first maps of rows spread over the table. One that cannot be drawn, as for want of art, is left out.
pub(super) fn pictures(rows: &[&Row], most: usize, cancel: &Cancel) -> Vec<Picture> {
    let quick = |row: &&&Row| row.estimate(PER_ATTEMPT).is_some_and(|time| time.value < MOST_SECONDS_PER_PICTURE);
    let rows: Vec<&&Row> = rows.iter().filter(quick).filter(|row| !row.kept_seeds.is_empty()).collect();
    let each = if rows.len() <= 3 { usize::MAX } else { 1 };
    let mut pictures = Vec::new();
    for row in rows.iter().step_by(rows.len().div_ceil(most).max(1)).take_while(|_| !cancel.is_set()) {
        let Ok(generator) = Generator::new(row.source.clone()) else { continue };
        pictures.extend(row.kept_seeds.iter().take(each).filter_map(|&seed| {
            let level = generator.generate_until(seed, cancel).ok()?;
            Picture::of(format!("{}: seed {seed}", row.label), &level, generator.tileset()).ok()
        }));
    }
    pictures
}
