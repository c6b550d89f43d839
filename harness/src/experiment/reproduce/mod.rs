//! The built-in experiments: three published counts, and four claims that are made for WFC.

mod claim;
mod published;

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use self::claim::Claim;
use self::published::Published;
use super::{Comparison, Effort, Experiment, Progress, Record, compare, output};
use crate::pool::Pool;
use crate::report::Page;
use wavemill_core::base::{Cancel, Error, Files, Result, files};
use wavemill_core::export::disk::OutFolder;
use wavemill_core::recipe;

/// Each is a file in the datasets' `experiments` folder.
const NAMES: [&str; 7] = ["terrain", "beach", "island", "order", "bias", "coasts", "copying"];

/// What an experiment file sets its rows against.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Standard {
    Published(Published),
    Claim(Claim),
}

#[derive(Deserialize)]
struct File {
    #[serde(flatten)]
    standard: Standard,
}

/// One built-in experiment, run.
pub struct Trial {
    /// Its name.
    pub name: &'static str,
    /// The verdict in a word or two, such as `agrees` or `holds`.
    pub outcome: &'static str,
    /// The verdict with its figures, a sentence at a time. The first can stand alone.
    pub verdict: Vec<String>,
    /// Its rows.
    pub comparison: Comparison,
    standard: Standard,
}

/// The built-in experiments, run.
pub struct Reproduction {
    /// Each experiment.
    pub trials: Vec<Trial>,
    command: String,
}

/// Runs the built-in experiments with these names, or all of them. `effort` overrides their own.
pub fn reproduce(
    names: &[String],
    effort: &Effort,
    pool: &Pool,
    cancel: &Cancel,
    mut progress: impl FnMut(&str, Progress<'_>),
) -> Result<Reproduction> {
    if let Some(name) = names.iter().find(|name| !NAMES.contains(&name.as_str())) {
        return Err(Error::unknown("experiment", name, NAMES));
    }
    let mut trials = Vec::new();
    for name in NAMES.into_iter().filter(|name| names.is_empty() || names.iter().any(|asked| asked == name)) {
        let path = files::built_in(&format!("experiments/{name}.toml"));
        let File { standard } = recipe::from_toml(&path, &Files::default().text(&path)?)?;
        let mut experiment = Experiment::open(&[path])?;
        experiment.effort = effort.clone().over(experiment.effort);
        let comparison = compare(&experiment, pool, cancel, |so_far| progress(name, so_far))?;
        if cancel.is_set() {
            return Err(Error::interrupted());
        }
        if let Some((_, error)) = comparison.faults().next() {
            return Err(error.clone());
        }
        let (outcome, verdict) = match &standard {
            Standard::Published(published) => published.judge(&comparison),
            Standard::Claim(claim) => claim.judge(&comparison),
        };
        trials.push(Trial { name, outcome, verdict, comparison, standard });
    }
    Ok(Reproduction { trials, command: command(names, effort) })
}

fn command(names: &[String], effort: &Effort) -> String {
    [&["wavemill reproduce".to_owned()], names, &effort.flags()].concat().join(" ")
}

impl Trial {
    /// What it tests, in a line.
    pub fn title(&self) -> String {
        self.comparison.title()
    }
}

impl Reproduction {
    /// The folder for [`Self::save`], or a refusal if a file there is in the way. Ask before the jobs run.
    pub fn reserve(path: &Path, names: &[String], effort: &Effort, overwrite: bool) -> Result<OutFolder> {
        let folder = OutFolder::new(path).for_work(command(names, effort)).overwrite(overwrite);
        output::reserve(&folder)?;
        Ok(folder)
    }

    /// Each experiment's verdict, rows and differences.
    pub fn to_json(&self) -> Value {
        let trials = self.trials.iter().map(|trial| {
            let Trial { name, outcome, verdict, comparison, .. } = trial;
            let all = comparison.to_json();
            json!({
                "name": name, "title": trial.title(), "outcome": outcome, "verdict": verdict.join(" "),
                "rows": all["rows"], "differences": all["differences"],
            })
        });
        json!({ "command": self.command, "experiments": trials.collect::<Vec<_>>() })
    }

    /// Writes `summary.csv` and `differences.csv`, each with a first column `experiment`, `report.html` and `plots/`.
    pub fn save(&self, folder: &OutFolder, cancel: &Cancel) -> Result<()> {
        let command = output::command_into(&self.command, folder);
        let mut page = Page::new("Published experiments, run again", command);
        page.text(
            "The published counts are from the guide “Wave Function Collapse : générer un décor cohérent, puis le \
             rendre jouable”, and are shown with exact intervals. One fits our rate if Fisher's exact test gives \
             p ≥ 0.05. A claim holds in a check if the gap is as it says, and exceeds noise after Holm's adjustment.",
        );
        for trial in &self.trials {
            page.finding(format!("{}. {}", trial.title(), trial.verdict[0]));
            page.section(trial.title()).verdict(trial.verdict.join(" "));
            match &trial.standard {
                Standard::Published(published) => published.show(&trial.comparison, &mut page, cancel)?,
                Standard::Claim(claim) => claim.show(&trial.comparison, &mut page, cancel),
            }
        }
        output::save(folder, &self.records(Comparison::records), &self.records(Comparison::difference_records), &page)
    }

    /// The lines of one table from every experiment, each with the experiment's name first.
    fn records(&self, table: fn(&Comparison) -> Vec<Record>) -> Vec<Record> {
        let mut records = Vec::new();
        for trial in &self.trials {
            for mut record in table(&trial.comparison) {
                record.shift_insert(0, "experiment".to_owned(), json!(trial.name));
                records.push(record);
            }
        }
        records
    }
}
