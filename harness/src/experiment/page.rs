//! A comparison's report.

use super::difference::MAX_TESTED_VALUES;
use super::findings::{self, noun, value};
use super::row::{CONTRADICTED, CONTRADICTIONS, DECISIONS, PER_ATTEMPT, PER_MAP, SOLVED, STEPS, is_time};
use super::{Comparison, Difference, Row, tables};
use crate::report::{self, Page, Picture};
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::base::{Cancel, text};
use wavemill_core::generate::Generator;

/// With more rows than this, each plot fills a screen, and fewer metrics are plotted.
const MANY_ROWS: usize = 60;
const MAX_METRICS_FOR_MANY_ROWS: usize = 2;
const MAX_METRICS: usize = 8;
const MAX_DIFFERENCES: usize = 40;
const MAX_PICTURES: usize = 48;
/// With no more rows than this, each shows several maps.
const FEW_ROWS: usize = 3;
/// A map is made again for its picture only if that takes less than this many seconds.
const MAX_SECONDS_PER_PICTURE: f64 = 0.5;

impl Comparison {
    pub(super) fn page(&self, command: String, cancel: &Cancel) -> Page {
        let mut page = Page::new(self.title(), command);
        for finding in self.findings() {
            page.finding(finding);
        }
        let jobs = || self.rows.iter().map(Row::jobs);
        let last_seed = self.first_seed + jobs().max().unwrap_or(0).saturating_sub(1);
        let significant = self.differences.iter().filter(|each| each.beyond_noise).count();
        page.headline("rows", self.rows.len(), self.shared_settings());
        page.headline("jobs", text::count(jobs().sum()), format!("seeds {} to {last_seed}", self.first_seed));
        page.headline(
            "differences beyond noise",
            text::count(significant as u64),
            format!("of {} tested", text::count(self.differences.len() as u64)),
        );

        self.show_search(&mut page);
        self.show_metrics(&mut page);
        self.show_differences(&mut page);
        self.show_distributions(&mut page);
        let pictures = pictures(&self.rows.iter().collect::<Vec<_>>(), MAX_PICTURES, cancel);
        if !pictures.is_empty() {
            page.section("Sample maps").text("The first seeds that gave a map.").gallery(pictures);
        }
        page
    }

    pub(super) fn title(&self) -> String {
        let keys = findings::listed(self.varied().filter(|&(axis, _)| axis > 0).map(|(_, key)| key.to_owned()));
        let subject = match self.axes[0].1 {
            1 => self.rows[0].setting("source"),
            sources => format!("{sources} sources"),
        };
        self.description.clone().unwrap_or_else(|| keys.map_or(subject.clone(), |keys| format!("{subject}, by {keys}")))
    }

    fn show_search(&self, page: &mut Page) {
        page.section("Contradictions, work and time");
        let recovers = self.rows.iter().any(|row| row.solved().ones() + row.contradicted().ones() != row.jobs());
        for measure in [CONTRADICTED, SOLVED, CONTRADICTIONS, PER_ATTEMPT, PER_MAP, DECISIONS, STEPS] {
            // Without recovery, these two say no more than the contradiction rate.
            if recovers || ![SOLVED, CONTRADICTIONS].contains(&measure) {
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
        let Some((header, rows)) = self.metric_cells(MAX_METRICS) else { return };
        page.section("The maps").text("Means over the jobs that gave a map. `summary.csv` has every metric.");
        let plotted = if self.rows.len() > MANY_ROWS { MAX_METRICS_FOR_MANY_ROWS } else { MAX_METRICS };
        for metric in self.main_metrics(plotted) {
            self.show_measure(page, metric);
        }
        page.table(&header, rows);
    }

    fn show_differences(&self, page: &mut Page) {
        page.section("Differences beyond noise").text(format!(
            "Each two rows that differ in one setting were paired by seed and tested on each measure. Past \
             {MAX_TESTED_VALUES} values of a setting, only neighbouring numbers were. The p-values carry Holm's \
             adjustment for the number of tests, and the intervals do not. `differences.csv` has every test."
        ));
        let mut significant: Vec<_> = self.differences.iter().filter(|each| each.beyond_noise).collect();
        if significant.is_empty() {
            page.verdict("None was found. A smaller difference may show with more `--jobs`.");
            return;
        }
        let is_rate_of_jobs = |measure: &str| [CONTRADICTED, SOLVED].contains(&measure);
        significant.sort_by_key(|each| (!is_rate_of_jobs(&each.measure), tables::is_share(&each.measure)));
        let rows = significant.iter().take(MAX_DIFFERENCES).map(|each| self.difference_cells(each));
        page.table(&["measure", "first row", "value", "second row", "value", "second less first", "p"], rows);
        if significant.len() > MAX_DIFFERENCES {
            page.text(format!("These are the first {MAX_DIFFERENCES} of {}.", significant.len()));
        }
    }

    fn difference_cells(&self, difference: &Difference) -> Vec<String> {
        let Difference { setting, measure, .. } = difference;
        let rows = difference.rows.map(|row| &self.rows[row]);
        let case = self.label_without(rows[0], self.axes.iter().position(|axis| axis.0 == *setting));
        let mut cells =
            vec![if case.is_empty() { noun(measure).to_owned() } else { format!("{}: {case}", noun(measure)) }];
        for row in rows {
            cells.extend([row.setting(setting), value(row, measure)]);
        }
        let is_rate = self.column(measure).is_some_and(|column| column.kind == Kind::Flag);
        let signed = |gap: f64| {
            let size = if is_time(measure) {
                report::text::seconds(gap.abs())
            } else if is_rate {
                text::percent(gap.abs())
            } else {
                text::number(gap.abs())
            };
            format!("{}{size}", if gap < 0.0 { '-' } else { '+' })
        };
        cells.push(match difference.interval {
            Some([low, high]) => format!("{} ({} to {})", signed(difference.difference), signed(low), signed(high)),
            None => signed(difference.difference),
        });
        cells.push(p_value(difference.p));
        cells
    }
}

pub(super) fn p_value(p: f64) -> String {
    if p < 0.001 { "< 0.001".to_owned() } else { format!("{p:.3}") }
}

/// The first maps of rows spread over the table. One that cannot be drawn, as for want of art, is left out.
pub(super) fn pictures(rows: &[&Row], max_count: usize, cancel: &Cancel) -> Vec<Picture> {
    let quick = |row: &&&Row| row.estimate(PER_ATTEMPT).is_some_and(|time| time.value < MAX_SECONDS_PER_PICTURE);
    let rows: Vec<&&Row> = rows.iter().filter(quick).filter(|row| !row.kept_seeds.is_empty()).collect();
    let each = if rows.len() <= FEW_ROWS { usize::MAX } else { 1 };
    let mut pictures = Vec::new();
    for row in rows.iter().step_by(rows.len().div_ceil(max_count).max(1)).take_while(|_| !cancel.is_set()) {
        let Ok(generator) = Generator::new(row.source.clone()) else { continue };
        pictures.extend(row.kept_seeds.iter().take(each).filter_map(|&seed| {
            let level = generator.generate_until(seed, cancel).ok()?;
            Picture::of(format!("{}: seed {seed}", row.label), &level, generator.tileset()).ok()
        }));
    }
    pictures
}
