//! A batch's report.html, and the contact sheet of its winners.

use std::path::Path;

use image::RgbaImage;
use rayon::prelude::*;
use wavemill_engine::Propagation;

use super::range::expressive_range;
use super::{Distribution, End, Summary, axis};
use crate::choose::SpreadGrid;
use crate::report::text::{mean, rate_of, seconds};
use crate::report::{self, Axis, MAX_SIDE, Page, Picture, PictureGrid, plot};
use crate::store::{Manifest, REPORT, SHEET, Stored, resume_command};
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::analysis::stats::Estimate;
use wavemill_core::base::text::{count, number, percent};
use wavemill_core::base::{Result, shell};
use wavemill_core::export::disk;
use wavemill_core::generate::Generator;
use wavemill_core::render::{picture, png, sheet};

/// The most maps in the gallery, and the most cells that are drawn for it.
const MAX_PICTURES: usize = 100;
const MAX_CELLS: usize = 1 << 24;
const MAX_HISTOGRAMS: usize = 16;
/// More shares of tiles than this are folded away, and get no histograms unless the maps are chosen by them.
const MAX_OPEN_SHARES: usize = 12;

pub(super) struct Report<'a> {
    pub generator: &'a Generator,
    pub manifest: &'a Manifest,
    pub summary: &'a Summary,
    pub plot: &'a [String],
    /// The metrics of the first solved jobs.
    pub sample: &'a [f64],
    pub folder: &'a Path,
}

impl Report<'_> {
    /// Writes the report. `levels` are the winners, or if there are none, some accepted maps.
    pub fn write(&self, levels: &[Stored]) -> Result<()> {
        let Summary { source, size, jobs, .. } = self.summary;
        let name = Path::new(source).file_name().unwrap_or_default().to_string_lossy();
        let mut page = Page::new(format!("{name} at {size}: {} jobs", count(*jobs)), self.command());
        self.findings(&mut page);
        if !self.summary.winners.is_empty() {
            self.gallery(page.section("Winners"), levels)?;
        }
        let maps: Vec<_> = levels.iter().map(|stored| &stored.level).collect();
        report::resemblance::beside_the_sample(&mut page, self.generator, &maps);
        if self.summary.winners.is_empty() && !levels.is_empty() {
            self.gallery(page.section("The first maps"), levels)?;
        }
        self.rates(page.section("Rates"));
        if !self.summary.metrics.is_empty() {
            self.metrics(page.section("Metrics"));
        }
        disk::write(&self.folder.join(REPORT), &page.to_bytes()?)
    }

    fn findings(&self, page: &mut Page) {
        let summary = self.summary;
        let Summary { jobs, solved, accepted, contradicted, distinct, .. } = *summary;
        if summary.end == End::Interrupted {
            page.finding(format!("This run was interrupted. Finish it with {}.", resume_command(self.folder)));
        }
        if let Some(ranking) = summary.ranking.as_ref().filter(|_| !summary.winners.is_empty()) {
            let order = ranking.in_words();
            let apart =
                ranking.min_distance.filter(|&share| share > 0.0).map_or("no two are the same".to_owned(), |share| {
                    format!("any two differ in {} of their cells or more", percent(share))
                });
            let (kept, of) = (summary.winners.len(), count(accepted));
            page.finding(format!("{kept} of {of} accepted maps were chosen, {order}; {apart}."));
        }
        if !summary.requirements.is_empty() {
            let tests: Vec<String> = summary.requirements.iter().map(|each| format!("`{}`", each.require)).collect();
            page.finding(format!(
                "{} of the jobs met {}.",
                rate_of(accepted, summary.accepted_rate),
                tests.join(" and ")
            ));
        }
        page.finding(format!(
            "{} of {} jobs gave a map, and {} met a contradiction: {}.",
            count(solved),
            count(jobs),
            count(contradicted),
            rate_of(contradicted, summary.contradiction_rate)
        ));
        if summary.propagation == Propagation::Lazy {
            page.finding("Propagation was lazy, so that is not the contradiction rate of the textbook algorithm, which `--recover none` gives.");
        }
        if let Some(recovered @ 1..) = summary.recovered {
            page.finding(format!(
                "Recovery touched {} of the {} maps, so their metrics may differ from those under `--recover none`.",
                count(recovered),
                count(solved)
            ));
        }
        for advice in &summary.advice {
            page.verdict(
                advice.split_at_checked(1).map_or(advice.clone(), |(first, rest)| first.to_uppercase() + rest),
            );
        }
        let interval = |rate: Estimate| format!("{} to {}", percent(rate.low), percent(rate.high));
        page.headline("accepted", count(accepted), format!("of {} jobs", count(jobs)));
        page.headline("contradicted", percent(summary.contradiction_rate.value), interval(summary.contradiction_rate));
        page.headline("distinct", distinct, if distinct.exact { "of the accepted maps" } else { "an estimate" });
        if summary.jobs_per_second > 0.0 {
            page.headline(
                "jobs a second",
                number(summary.jobs_per_second),
                format!("for {}", seconds(summary.seconds)),
            );
        }
    }

    fn rates(&self, page: &mut Page) {
        let Summary { solved, requirements, .. } = self.summary;
        let of_jobs = self.summary.counts().into_iter().map(|(name, jobs, share)| (name.to_owned(), jobs, share));
        let rejections = requirements.iter().map(|each| {
            (each.require.to_string(), each.rejected, self.summary.share_of_rejected(each.rejected, *solved))
        });
        let parts: [(_, _, Vec<_>); 2] = [
            ("How the jobs ended", ["", "jobs", "share of jobs"], of_jobs.collect()),
            ("What each requirement rejected", ["rejected by", "maps", "share of solved maps"], rejections.collect()),
        ];
        let parts = || parts.iter().filter(|(_, _, rows)| !rows.is_empty());
        for (_, header, rows) in parts() {
            page.table(
                header,
                rows.iter().map(|(name, jobs, share)| vec![name.clone(), count(*jobs), rate_of(*jobs, *share)]),
            );
        }
        for (caption, header, rows) in parts() {
            let points = (0..).map(f64::from).zip(rows.iter().map(|row| row.2)).collect();
            let names: Vec<String> = rows.iter().map(|row| row.0.clone()).collect();
            let series = plot::Series { points, ..plot::Series::default() };
            page.plot(caption, plot::intervals(Axis::percent(header[2]), &names, &[series]));
        }
    }

    fn metrics(&self, page: &mut Page) {
        let metrics = &self.summary.metrics;
        page.text(format!("Over all {} solved maps, accepted or not.", count(self.summary.solved)));
        let is_share = |name: &String| name.starts_with("share.");
        let has_many_shares = metrics.keys().filter(|name| is_share(name)).count() > MAX_OPEN_SHARES;
        let (folded, shown): (Vec<_>, Vec<_>) =
            metrics.iter().partition(|(name, _)| has_many_shares && is_share(name) && !self.is_named(name));
        let header = ["metric", "mean", "least", "most", "meaning"];
        let row = |&(name, metric): &(&String, &Distribution)| {
            vec![name.clone(), metric.mean_in_words(), number(metric.min), number(metric.max), metric.about.clone()]
        };
        if !shown.is_empty() {
            page.table(&header, shown.iter().map(row));
        }
        if !folded.is_empty() {
            page.folded_table(format!("The shares of {} kinds of tile", folded.len()), &header, folded.iter().map(row));
        }
        if let Some((caption, plot)) = expressive_range(self.summary, self.sample, self.plot) {
            page.plot(caption, plot);
        }
        let mut varied: Vec<_> = shown.into_iter().filter(|(_, m)| m.kind != Kind::Flag && m.min < m.max).collect();
        varied.sort_by_key(|(name, _)| is_share(name));
        for (name, metric) in varied.iter().take(MAX_HISTOGRAMS) {
            let histogram = &metric.histogram;
            let bins: Vec<_> = histogram.counts.iter().enumerate().map(|(at, &n)| (histogram.span(at, 1), n)).collect();
            page.plot(
                format!("`{name}`: mean {}", mean(metric.estimate())),
                plot::histogram(axis(name, metric), &bins),
            );
        }
        if varied.len() > MAX_HISTOGRAMS {
            page.text(format!("summary.json has the other {} histograms.", varied.len() - MAX_HISTOGRAMS));
        }
    }

    /// Whether a requirement, the ranking or the plot names this metric.
    fn is_named(&self, metric: &String) -> bool {
        self.manifest.measure.contains(metric)
    }

    /// Shows the levels, and writes the contact sheet if they are winners.
    fn gallery(&self, page: &mut Page, levels: &[Stored]) -> Result<()> {
        let most = (MAX_CELLS / self.generator.grid().sites()).clamp(1, MAX_PICTURES);
        let drawn = (0..most).zip(levels).map(|(at, stored)| Ok((self.label(at, stored), self.draw(stored)?)));
        let pictures = match drawn.collect::<Result<Vec<_>>>() {
            Ok(pictures) => pictures,
            Err(error) => {
                page.text(format!("The maps cannot be drawn: {error}"));
                return Ok(());
            }
        };
        if pictures.len() < levels.len() {
            page.text(format!("These are the first {} of {}.", pictures.len(), levels.len()));
        }
        // A caption breaks between metrics, never within one.
        let embed =
            |(label, image): &(String, _)| Picture::new(label.replace(' ', "\u{a0}").replace('\n', ", "), image);
        let write_sheet = || match self.summary.winners[..] {
            [] => Ok(()),
            _ => disk::write(&self.folder.join(SHEET), &png::encode(&sheet::sheet(&pictures)?)?),
        };
        let (written, embedded) =
            rayon::join(write_sheet, || pictures.par_iter().map(embed).collect::<Result<Vec<_>>>());
        match &self.summary.grid {
            Some(grid) if pictures.len() == levels.len() => page.picture_grid(picture_grid(grid, embedded?)),
            _ => page.gallery(embedded?),
        };
        written
    }

    fn draw(&self, stored: &Stored) -> Result<RgbaImage> {
        let image = picture::draw(&stored.level, self.generator.tileset())?;
        Ok(report::fitted(&image, MAX_SIDE).unwrap_or(image))
    }

    /// A line with the level's rank and seed, and one for each metric worth showing.
    fn label(&self, at: usize, Stored { level, metrics }: &Stored) -> String {
        let rank = self.summary.winners.get(at).map_or(String::new(), |winner| format!("#{} ", winner.rank));
        let notable = self.summary.notable(metrics.iter().map(|(name, _)| name));
        let values = notable.into_iter().filter_map(|wanted| metrics.iter().find(|(name, _)| name == wanted));
        values.fold(format!("{rank}seed {}", level.seed), |label, (name, value)| {
            format!("{label}\n{name} {}", number(*value))
        })
    }

    fn command(&self) -> String {
        let Manifest { goal, require, ranking, .. } = self.manifest;
        let flags = [
            ("jobs", goal.patience.is_none().then(|| goal.jobs.to_string())),
            ("seed", (goal.seed > 0).then(|| goal.seed.to_string())),
            ("accept", goal.accept.map(|accept| accept.to_string())),
        ];
        let choosing = [
            ("rank", ranking.rank.as_ref().map(ToString::to_string)),
            ("spread", ranking.spread.as_ref().map(ToString::to_string)),
            ("top", ranking.top.map(|top| top.to_string())),
            ("min-distance", ranking.min_distance.map(|share| share.to_string())),
            ("plot", (!self.plot.is_empty()).then(|| self.plot.join(","))),
            ("out", Some(self.folder.to_string_lossy().into_owned())),
        ];
        let tests = require.iter().map(|requirement| ("require", Some(requirement.to_string())));
        let words = flags.into_iter().chain(tests).chain(choosing).filter_map(|(flag, value)| {
            let value = value?;
            Some(format!(" --{flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, shell::quoted(&value)))
        });
        format!("wavemill batch {}{}", self.generator.source().arguments(), words.collect::<String>())
    }
}

/// The winners' pictures in their cells, with the second metric rising up the page as on a plot.
fn picture_grid(grid: &SpreadGrid, pictures: Vec<Picture>) -> PictureGrid {
    let mut rows: Vec<_> = grid.rows.iter().map(|&value| (number(value), vec![None; grid.columns.len()])).collect();
    for (&[column, row], picture) in grid.cells.iter().zip(pictures) {
        rows[row].1[column] = Some(picture);
    }
    rows.reverse();
    let columns = grid.columns.iter().map(|&value| number(value)).collect();
    PictureGrid { axes: grid.metrics.clone(), columns, rows }
}
