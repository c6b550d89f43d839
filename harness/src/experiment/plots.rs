//! A comparison's plots: a measure over the rows, and the distributions of the metrics.

use std::ops::Range;

use super::findings::noun;
use super::row::is_time;
use super::sweep::Sweep;
use super::{Comparison, Row};
use crate::batch::{self, Distribution, Spread};
use crate::report::plot::{self, MAX_SERIES, Series};
use crate::report::{Axis, Page};
use wavemill_core::analysis::metrics::{Column, Kind};

const MAX_PLOTTED_ROWS: usize = 400;
/// A sweep with more curves than fit this many plots is drawn as rows.
const MAX_PLOTS_PER_SWEEP: usize = 3;
const MAX_DISTRIBUTIONS: usize = 6;

impl Comparison {
    /// Plots a measure for every row: as curves if a number is swept, and otherwise row by row.
    pub(super) fn show_measure(&self, page: &mut Page, measure: &str) {
        let Some(column) = self.column(measure) else { return };
        match self.longest_sweep() {
            Some(sweep) if self.lines(sweep.axis).len() <= MAX_SERIES * MAX_PLOTS_PER_SWEEP => {
                self.show_curves(page, column, &sweep);
            }
            _ if self.rows.len() <= MAX_PLOTTED_ROWS => self.show_rows(page, column),
            _ => {}
        }
    }

    fn show_curves(&self, page: &mut Page, column: &Column, sweep: &Sweep) {
        let mut curves = Vec::new();
        for line in self.lines(sweep.axis) {
            let rows = line.iter().map(|&row| &self.rows[row]);
            let points = rows.filter_map(|row| Some((sweep.position(row), row.estimate(&column.name)?)));
            let name = self.label_without(&self.rows[line[0]], Some(sweep.axis));
            let name = if name.is_empty() { self.rows[0].setting("source") } else { name };
            curves.push(Series { name, points: points.collect() });
        }
        curves.retain(|curve| !curve.points.is_empty());
        for series in curves.chunks(MAX_SERIES) {
            page.plot(caption(column), plot::curves(sweep.plot_axis(), axis(column), series, None));
        }
    }

    /// If several settings are varied, each value of the last is a series.
    fn show_rows(&self, page: &mut Page, column: &Column) {
        let last = self.varied().skip(1).last().filter(|&(axis, _)| self.axes[axis].1 <= MAX_SERIES);
        let lines = match last {
            Some((axis, _)) => self.lines(axis),
            None => (0..self.rows.len()).map(|row| vec![row]).collect(),
        };
        let name = |row: &Row| match last {
            Some((axis, _)) => self.label_without(row, Some(axis)),
            None => row.label.clone(),
        };
        let names: Vec<String> = lines.iter().map(|line| name(&self.rows[line[0]])).collect();
        let mut series = Vec::new();
        for (index, &row) in lines[0].iter().enumerate() {
            let estimates = lines.iter().map(|line| self.rows[line[index]].estimate(&column.name));
            let points = estimates.enumerate().filter_map(|(at, estimate)| Some((at as f64, estimate?)));
            let name = last.map(|(_, key)| self.rows[row].setting(key)).unwrap_or_default();
            series.push(Series { name, points: points.collect() });
        }
        let keys: Vec<&str> = self.varied().filter(|&varied| Some(varied) != last).map(|(_, key)| key).collect();
        let title = if keys.is_empty() { "source".to_owned() } else { keys.join(", ") };
        page.plot(caption(column), plot::titled_intervals(axis(column), &title, &names, &series));
    }

    /// Histograms of one metric and the expressive range of two, in the same bins for every row.
    pub(super) fn show_distributions(&self, page: &mut Page) {
        let varies = |row: &&Row| row.metrics().iter().any(|metric| metric.values.deviation() > 0.0);
        let rows: Vec<&Row> = self.rows.iter().filter(varies).take(MAX_DISTRIBUTIONS).collect();
        let mut binned =
            self.main_metrics(usize::MAX).into_iter().filter_map(|name| Bins::over(self.column(name)?, &rows));
        let Some(x) = binned.next() else { return };
        page.section("Distributions").text("The first maps of the first rows, in the same bins.");
        for row in &rows {
            let mut bars: Vec<_> = (0..x.count()).map(|bin| (x.range(bin), 0)).collect();
            for bin in x.of(row) {
                bars[bin].1 += 1;
            }
            page.plot(format!("Histogram: {}", row.label), plot::histogram(x.axis(), &bars));
        }
        let Some(y) = binned.next() else { return };
        page.heading("Expressive range");
        for row in &rows {
            let points = row.kept(x.name).into_iter().zip(row.kept(y.name));
            let plot = batch::heat_map((x.name, &x.pooled), (y.name, &y.pooled), points);
            page.plot(format!("Expressive range: {}", row.label), plot);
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
        row.kept(self.name).into_iter().map(|value| self.pooled.histogram.bin(value))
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
