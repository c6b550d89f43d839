//! Which rows differ by more than noise. All rows run the same seeds, so every test pairs them by seed.

use serde::Serialize;

use super::row::is_time;
use super::{Comparison, Measure, Row};
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::analysis::stats::{self, ALPHA, Pairs, Test};
use wavemill_core::base::Result;

/// Past this many values of a setting, not every two rows are tested: only neighbours, and only in a sweep.
pub(super) const MAX_TESTED_VALUES: usize = 12;
/// A machine's speed drifts from row to row, which no test on single jobs can see.
const MIN_TIME_RATIO: f64 = 1.25;
/// Where nothing else tells two rows apart, drift is the likelier cause of a gap in time.
const MIN_TIME_RATIO_ALONE: f64 = 3.0;

/// A test of one measure on two rows.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Difference {
    /// The two rows' indices.
    pub rows: [usize; 2],
    /// The one setting in which they differ.
    pub setting: String,
    /// The measure's name.
    pub measure: String,
    /// Its value in each row.
    pub values: [f64; 2],
    /// The second value less the first.
    pub difference: f64,
    /// The ends of its 95% interval, if there were values enough.
    pub interval: Option<[f64; 2]>,
    /// How many seeds gave a value in both rows.
    pub pairs: u64,
    /// The test that was made.
    pub test: Test,
    /// The two-sided p-value of this test alone.
    pub p_raw: f64,
    /// The same after Holm's adjustment for all the tests made.
    pub p: f64,
    /// Whether `p` is below 5%, and for a time, whether the gap is also too large for the machine's drift.
    pub beyond_noise: bool,
}

/// Tests each measure on each two rows that differ in just one setting.
pub(super) fn test_all(comparison: &Comparison) -> Result<Vec<Difference>> {
    let mut differences = Vec::new();
    for (axis, setting) in comparison.varied().rev() {
        for rows in tested_rows(comparison, axis) {
            differences.extend(test_rows(comparison, setting, rows)?);
        }
    }
    adjust(&mut differences);
    differences.chunk_by_mut(|a, b| a.rows == b.rows).for_each(judge);
    Ok(differences)
}

fn tested_rows(comparison: &Comparison, axis: usize) -> Vec<[usize; 2]> {
    let mut tested = Vec::new();
    for mut line in comparison.lines(axis) {
        if line.len() <= MAX_TESTED_VALUES {
            for (index, &first) in line.iter().enumerate() {
                tested.extend(line[index + 1..].iter().map(|&second| [first, second]));
            }
        } else if let Some(sweep) = comparison.sweep(axis) {
            let position = |row: usize| sweep.position(&comparison.rows[row]);
            line.sort_by(|&a, &b| position(a).total_cmp(&position(b)));
            tested.extend(line.windows(2).map(|two| [two[0].min(two[1]), two[0].max(two[1])]));
        }
    }
    tested
}

/// A measure that two rows both have.
struct SharedMeasure {
    /// Its index in each.
    columns: [usize; 2],
    pairs: Pairs,
}

fn test_rows(comparison: &Comparison, setting: &str, rows: [usize; 2]) -> Result<Vec<Difference>> {
    let [first, second] = rows.map(|row| &comparison.rows[row]);
    let mut shared = shared_measures(first, second);
    let [mut first_jobs, mut second_jobs] = rows.map(|row| comparison.jobs_of(row));
    while let (Some(a), Some(b)) = (first_jobs.next_record()?, second_jobs.next_record()?) {
        for SharedMeasure { columns, pairs } in &mut shared {
            let values = [a[columns[0]], b[columns[1]]];
            if !values[0].is_nan() && !values[1].is_nan() {
                pairs.push(values[0], values[1]);
            }
        }
    }

    let mut differences = Vec::new();
    for SharedMeasure { columns, pairs } in shared {
        let Measure { column, values: a } = &first.measures[columns[0]];
        let b = &second.measures[columns[1]].values;
        let (Some(x), Some(y)) = (first.mean(columns[0]), second.mean(columns[1])) else { continue };
        let gap = match column.kind {
            Kind::Flag => stats::gap_of_rates(a, b, &pairs),
            Kind::Count | Kind::Real => stats::gap_of_means(a, b, &pairs),
        };
        // The time per map also holds the failures after the last map.
        let shift = (y - x) - (b.mean() - a.mean());
        differences.push(Difference {
            rows,
            setting: setting.to_owned(),
            measure: column.name.clone(),
            values: [x, y],
            difference: y - x,
            interval: gap.interval.map(|ends| ends.map(|end| end + shift)),
            pairs: pairs.count(),
            test: gap.test,
            p_raw: gap.p,
            p: gap.p,
            beyond_noise: false,
        });
    }
    Ok(differences)
}

fn shared_measures(first: &Row, second: &Row) -> Vec<SharedMeasure> {
    let mut shared = Vec::new();
    for (own, measure) in first.measures.iter().enumerate() {
        if let Some(other) = second.measures.iter().position(|other| other.column.name == measure.column.name) {
            shared.push(SharedMeasure { columns: [own, other], pairs: Pairs::default() });
        }
    }
    shared
}

/// One family holds all the tests. The other measures are adjusted as if no time differed, which only
/// raises their p-values, so that their verdicts are the same on every run.
fn adjust(differences: &mut [Difference]) {
    let raw: Vec<f64> = differences.iter().map(|each| each.p_raw).collect();
    let untimed: Vec<f64> =
        differences.iter().map(|each| if is_time(&each.measure) { 1.0 } else { each.p_raw }).collect();
    let for_times = stats::holm(&raw);
    let for_others = stats::holm(&untimed);
    for (index, difference) in differences.iter_mut().enumerate() {
        difference.p = if is_time(&difference.measure) { for_times[index] } else { for_others[index] };
    }
}

/// Gives the verdicts on the differences between the same two rows.
fn judge(differences: &mut [Difference]) {
    let work_differs = differences.iter().any(|each| !is_time(&each.measure) && each.p < ALPHA);
    let min_ratio = if work_differs { MIN_TIME_RATIO } else { MIN_TIME_RATIO_ALONE };
    for difference in differences {
        let [x, y] = difference.values;
        let may_be_drift = is_time(&difference.measure) && x.max(y) < min_ratio * x.min(y);
        difference.beyond_noise = difference.p < ALPHA && !may_be_drift;
    }
}
