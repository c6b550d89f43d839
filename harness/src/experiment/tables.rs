//! A comparison as tables: flat records for programs, and cells for people.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::row::{CONTRADICTED, CONTRADICTIONS, DECISIONS, PER_ATTEMPT, PER_MAP, SOLVED, STEPS, is_time};
use super::{Comparison, Difference, Ending, Row, findings};
use crate::experiment::{self};
use crate::report;
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::base::text;

/// A line of `summary.csv` or `differences.csv`, by column. What could not be measured is null.
pub type Record = IndexMap<String, Value>;

pub(super) const DIFFERENCE_COLUMNS: [&str; 16] = [
    "setting",
    "first_row",
    "second_row",
    "first",
    "second",
    "measure",
    "first_value",
    "second_value",
    "difference",
    "difference_low",
    "difference_high",
    "pairs",
    "test",
    "p_raw",
    "p_adjusted",
    "beyond_noise",
];

/// A header and rows of text.
pub(crate) type Cells = (Vec<String>, Vec<Vec<String>>);

impl Comparison {
    /// The lines of `summary.csv`. All have the same columns.
    pub fn records(&self) -> Vec<Record> {
        let metrics = self.metric_names();
        self.rows.iter().map(|row| record(row, &metrics)).collect()
    }

    /// The lines of `differences.csv`: every test that was made.
    pub fn difference_records(&self) -> Vec<Record> {
        self.differences.iter().map(|difference| self.difference_record(difference)).collect()
    }

    fn difference_record(&self, difference: &Difference) -> Record {
        let [first, second] = difference.rows.map(|row| &self.rows[row].label);
        let [low, high] = [0, 1].map(|end| difference.interval.map(|ends| ends[end]));
        let cells: [Value; DIFFERENCE_COLUMNS.len()] = [
            json!(difference.setting),
            json!(difference.rows[0]),
            json!(difference.rows[1]),
            json!(first),
            json!(second),
            json!(difference.measure),
            json!(difference.values[0]),
            json!(difference.values[1]),
            json!(difference.difference),
            json!(low),
            json!(high),
            json!(difference.pairs),
            json!(difference.test),
            json!(difference.p_raw),
            json!(difference.p),
            json!(difference.beyond_noise),
        ];
        DIFFERENCE_COLUMNS.into_iter().map(str::to_owned).zip(cells).collect()
    }

    /// The rows, the differences that exceed noise, and the findings.
    pub fn to_json(&self) -> Value {
        let real: Vec<_> = self.differences.iter().filter(|each| each.beyond_noise).collect();
        json!({
            "command": self.command,
            "findings": self.findings(),
            "rows": self.records(),
            "tests": self.differences.len(),
            "differences": real,
        })
    }

    /// Every metric that any row has.
    pub(super) fn metric_names(&self) -> Vec<&str> {
        let names = self.rows.iter().flat_map(Row::metrics).map(|metric| &*metric.column.name);
        names.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The metrics worth showing where there is room for few: those that most rows have, and shares last.
    pub(super) fn main_metrics(&self, max_count: usize) -> Vec<&str> {
        let mut uses = IndexMap::<&str, usize>::new();
        for metric in self.rows.iter().flat_map(Row::metrics).filter(|metric| metric.values.count() > 0) {
            *uses.entry(&metric.column.name).or_default() += 1;
        }
        let commonest = uses.values().copied().max().unwrap_or(0);
        // With many sources, a share that few of them have would be a column of blanks.
        uses.retain(|name, uses| {
            !is_share(name) || self.axes[0].1 <= 2 || 2 * *uses > commonest.max(self.rows.len() / 2)
        });
        uses.sort_by_cached_key(|name, uses| (is_share(name), std::cmp::Reverse(*uses)));
        uses.into_keys().take(max_count).collect()
    }

    /// Rates and times. `wide` adds the times' medians and tails.
    pub(crate) fn search_cells(&self, wide: bool) -> Cells {
        let noted = self.rows.iter().any(|row| row.note().is_some());
        self.cells(|row| {
            let mut cells = vec![
                ("jobs", text::count(row.jobs())),
                (SOLVED, text::count(row.solved().ones())),
                (CONTRADICTED, cell(row, CONTRADICTED)),
            ];
            for name in [CONTRADICTIONS, DECISIONS, STEPS] {
                cells.push((name, findings::value(row, name)));
            }
            for (name, measure) in [("per attempt", PER_ATTEMPT), ("per map", PER_MAP)] {
                let time = |pick: fn(experiment::Timing) -> f64| {
                    row.timing(measure).map_or("–".into(), |all| report::text::seconds(pick(all)))
                };
                cells.push((name, time(|all| all.mean.value)));
                if wide || measure == PER_MAP {
                    cells.extend([("median", time(|all| all.median)), ("p99", time(|all| all.p99))]);
                }
            }
            cells.extend(noted.then(|| ("note", row.note().unwrap_or_default())));
            cells
        })
    }

    /// The main metrics with their intervals, if there are any.
    pub(crate) fn metric_cells(&self, max_count: usize) -> Option<Cells> {
        let metrics = self.main_metrics(max_count);
        (!metrics.is_empty()).then(|| self.cells(|row| metrics.iter().map(|&name| (name, cell(row, name))).collect()))
    }

    /// The settings in which rows differ, then each row's named cells.
    pub(super) fn cells<'a>(&'a self, of: impl Fn(&Row) -> Vec<(&'a str, String)>) -> Cells {
        let first = &self.rows[0];
        let differs = |key: &str| self.rows.iter().any(|row| row.settings[key] != first.settings[key]);
        let mut keys: Vec<&str> = first.settings.keys().map(String::as_str).filter(|key| differs(key)).collect();
        if keys.is_empty() {
            keys.push("source");
        }
        let line =
            |row: &Row| keys.iter().map(|&key| (key, row.settings[key].clone())).chain(of(row)).collect::<Vec<_>>();
        let header = line(first).into_iter().map(|cell| cell.0.to_owned()).collect();
        (header, self.rows.iter().map(|row| line(row).into_iter().map(|cell| cell.1).collect()).collect())
    }

    /// The settings that all rows share, as `source beach, size 40x20`.
    pub(crate) fn shared_settings(&self) -> String {
        let settings = self.rows[0].settings.iter();
        let shared = settings.filter(|(key, value)| self.rows.iter().all(|row| row.settings[*key] == **value));
        shared.map(|(key, value)| format!("{key} {value}")).collect::<Vec<_>>().join(", ")
    }
}

pub(super) fn is_share(metric: &str) -> bool {
    metric.starts_with("share.")
}

/// A measure with its interval.
pub(super) fn cell(row: &Row, name: &str) -> String {
    match row.measure(name).zip(row.estimate(name)) {
        Some((measure, rate)) if measure.column.kind == Kind::Flag => report::text::rate(rate),
        Some((_, mean)) if !is_time(name) => report::text::mean(mean),
        _ => findings::value(row, name),
    }
}

fn record(row: &Row, metrics: &[&str]) -> Record {
    let mut record: Record = row.settings.iter().map(|(key, value)| (key.clone(), json!(value))).collect();
    let counts = [
        ("jobs", row.jobs()),
        (SOLVED, row.solved().ones()),
        (CONTRADICTED, row.contradicted().ones()),
        ("gave_up", row.gave_up),
        ("impossible", row.impossible),
    ];
    record.extend(counts.map(|(name, count)| (name.to_owned(), json!(count))));
    let rates = [("contradiction_rate", CONTRADICTED), ("success_rate", SOLVED)];
    let means =
        [CONTRADICTIONS, DECISIONS, STEPS, PER_ATTEMPT, PER_MAP].iter().chain(metrics).map(|&name| (name, name));
    for (column, name) in rates.into_iter().chain(means) {
        let estimate = row.estimate(name);
        // One value has a mean, and no interval.
        let sound = |measure: &experiment::Measure| measure.column.kind == Kind::Flag || measure.values.count() > 1;
        let interval = estimate.filter(|_| row.measure(name).is_some_and(sound));
        record.insert(column.to_owned(), json!(estimate.map(|estimate| estimate.value)));
        record.insert(format!("{column}_low"), json!(interval.map(|interval| interval.low)));
        record.insert(format!("{column}_high"), json!(interval.map(|interval| interval.high)));
        if is_time(name) {
            record.insert(format!("{column}_median"), json!(row.timing(name).map(|timing| timing.median)));
            record.insert(format!("{column}_p99"), json!(row.timing(name).map(|timing| timing.p99)));
        }
    }
    let ending = match row.ending {
        Ending::Unfinished => "interrupted",
        Ending::Jobs => "jobs",
        Ending::Margin => "margin",
        Ending::TimeLimit => "time_limit",
        Ending::Failed(_) => "error",
    };
    let last = [("ended_by", json!(ending)), ("note", json!(row.note())), ("arguments", json!(row.source.arguments()))];
    record.extend(last.map(|(name, value)| (name.to_owned(), value)));
    record
}
