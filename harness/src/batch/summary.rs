//! What a batch found, as `--json` and summary.json give it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use wavemill_engine::{Propagation, Status};

use super::tally::Tally;
use super::{Distinct, Distribution, Goal};
use crate::choose::{Ranking, Requirement, SpreadGrid};
use crate::store::{Manifest, Timing};
use wavemill_core::analysis::metrics::{Kind, has_many_shares};
use wavemill_core::analysis::stats::{Estimate, Stop};
use wavemill_core::base::text::{count, number, percent};
use wavemill_core::base::{Error, ErrorKind, Result, shell};
use wavemill_core::generate::Generator;
use wavemill_core::recipe::{MetricGoal, Size};

/// How many metrics stand beside a winner.
const NOTABLE: usize = 4;

/// What a batch found. All but the times depends only on the run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The dataset or file, as it was given.
    pub source: String,
    /// The maps' size, such as `40x20`.
    pub size: String,
    /// The seeds that were asked for.
    pub goal: Goal,
    /// Why the run ended.
    pub end: End,
    /// How many jobs ran.
    pub jobs: u64,
    /// How many gave a map.
    pub solved: u64,
    /// How the jobs propagated. Lazy ones meet more contradictions than the textbook algorithm does.
    #[serde(default)]
    pub propagation: Propagation,
    /// How many met one or more contradictions, whether or not they recovered.
    pub contradicted: u64,
    /// How many gave a map after a contradiction. Summaries of format 1 do not say.
    #[serde(default)]
    pub recovered: Option<u64>,
    /// How many spent their budget.
    pub gave_up: u64,
    /// How many proved that there is no map.
    pub impossible: u64,
    /// How many gave a map that met every requirement.
    pub accepted: u64,
    /// How many of the accepted maps differ.
    pub distinct: Distinct,
    /// How long the jobs took, without choosing winners and writing the report.
    pub seconds: f64,
    /// Jobs a second, on all threads together.
    pub jobs_per_second: f64,
    /// The share of jobs that met a contradiction, with its 95% interval.
    pub contradiction_rate: Estimate,
    /// The share of jobs that were solved.
    pub solved_rate: Estimate,
    /// The share of jobs that were accepted.
    pub accepted_rate: Estimate,
    /// The share of jobs that gave a map after a contradiction.
    #[serde(default)]
    pub recovered_rate: Option<Estimate>,
    /// Each requirement, with the maps that it rejected.
    pub requirements: Vec<Rejections>,
    /// Each metric over the solved jobs. Empty if there were none.
    pub metrics: IndexMap<String, Distribution>,
    /// How the winners were chosen, if any were asked for.
    pub ranking: Option<Ranking>,
    /// The winners, best first, or if they are spread, from low to high.
    pub winners: Vec<Winner>,
    /// Where the winners stand, if they are spread over two metrics.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<SpreadGrid>,
    /// What fell short, and what to try.
    pub advice: Vec<String>,
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    /// It ran all its jobs, or accepted as many maps as were wanted.
    Finished,
    /// It ran out of jobs before it had accepted enough maps.
    Capped,
    /// It was stopped, and can be resumed.
    Interrupted,
}

/// A requirement, and how many solved maps failed it. A map may fail several.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rejections {
    /// The requirement.
    pub require: Requirement,
    /// How many maps failed it.
    pub rejected: u64,
}

/// One of the best levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Winner {
    /// Its place, from 1.
    pub rank: usize,
    /// Its seed.
    pub seed: u64,
    /// Its file within the run folder, if one was written.
    pub file: Option<String>,
    /// Its metrics.
    pub metrics: IndexMap<String, f64>,
}

impl Summary {
    /// The summary of the jobs so far, with no winners yet.
    pub(super) fn new(generator: &Generator, manifest: &Manifest, tally: &mut Tally, timing: Timing) -> Self {
        let (goal, jobs, solved, accepted) = (manifest.goal, tally.jobs, tally.count(Status::Solved), tally.accepted);
        let end = match goal.accept {
            _ if !goal.is_reached(jobs, accepted) => End::Interrupted,
            Some(wanted) if accepted < wanted => End::Capped,
            _ => End::Finished,
        };
        let rejections = manifest.require.iter().cloned().zip(tally.rejected.iter().copied());
        let spreads = manifest.columns.iter().zip(&tally.spreads);
        let stop = stop_of(goal, accepted);
        // With no requirement every solved map is accepted, so the last is as fair a draw as the rest.
        let maps_stop = if manifest.require.is_empty() { Stop::Fixed } else { stop };
        let search = generator.plan().map_or(generator.request().search, |plan| plan.problem().search);
        let mut summary = Self {
            source: manifest.source.clone(),
            size: Size::of(generator.grid()).to_string(),
            goal,
            end,
            jobs,
            solved,
            propagation: search.propagation_under(&generator.model().rules),
            contradicted: tally.contradicted,
            recovered: Some(tally.recovered),
            gave_up: tally.count(Status::GaveUp),
            impossible: tally.count(Status::Impossible),
            accepted,
            distinct: tally.sketch.count(),
            seconds: timing.seconds,
            jobs_per_second: if timing.jobs == 0 { 0.0 } else { timing.jobs as f64 / timing.seconds.max(1e-9) },
            contradiction_rate: stop.rate(tally.contradicted, jobs, tally.last_contradicted),
            solved_rate: stop.rate(solved, jobs, true),
            accepted_rate: stop.rate(accepted, jobs, true),
            recovered_rate: Some(stop.rate(tally.recovered, jobs, tally.last_contradicted)),
            requirements: rejections.map(|(require, rejected)| Rejections { require, rejected }).collect(),
            metrics: spreads
                .filter_map(|(c, spread)| Some((c.name.clone(), spread.distribution_after(c, maps_stop)?)))
                .collect(),
            ranking: None,
            winners: Vec::new(),
            grid: None,
            advice: Vec::new(),
        };
        summary.advice = summary.advise(&generator.settings().refine.goals);
        summary
    }

    /// What to change when the requirements let too few maps through.
    fn advise(&self, goals: &[MetricGoal]) -> Vec<String> {
        if self.solved > 0 && self.accepted == 0 {
            let unmet = self.requirements.iter().filter(|each| each.rejected == self.solved);
            let advice: Vec<String> = unmet.map(|each| self.advise_on(&each.require, goals)).collect();
            let together = "each requirement is met by some map, but no map met them all: drop or loosen one, or refine each map toward them with --improve";
            if advice.is_empty() { vec![together.to_owned()] } else { advice }
        } else if let (End::Capped, Some(wanted), 1..) = (self.end, self.goal.accept, self.accepted) {
            let (rate, wanted) = (self.accepted_rate, wanted as f64);
            vec![format!(
                "at a yield of {} it takes about {} jobs: raise the cap with --jobs {:.0}, and --resume if there is a folder",
                percent(rate.value),
                number((wanted / rate.value).round()),
                1.5 * wanted / rate.low,
            )]
        } else {
            Vec::new()
        }
    }

    fn advise_on(&self, requirement: &Requirement, goals: &[MetricGoal]) -> String {
        let (name, metric) = (&requirement.metric, &self.metrics[&requirement.metric]);
        let improve = if goals.iter().any(|goal| goal.metric == *name) {
            "give --improve longer with --improve-steps".to_owned()
        } else {
            let goal = requirement.to_string();
            let glue = if goal.starts_with('-') { '=' } else { ' ' };
            format!("refine each map toward it with --improve{glue}{}", shell::quoted(&goal))
        };
        let mend = match (name.as_str(), metric.kind) {
            ("connected" | "west_east", _) if metric.max == 0.0 => {
                "--connect makes every map connected, and --fix fill or --fix carve mends one afterwards; or refine each with --improve regions=1".to_owned()
            }
            (_, Kind::Flag) => format!("drop it, change the rules or the size, or {improve}"),
            _ => format!(
                "{name} ran from {} to {}, so ask for less, use --rank, or {improve}",
                number(metric.min),
                number(metric.max)
            ),
        };
        format!("none of {} maps met `{requirement}`: {mend}", count(self.solved))
    }

    /// An error if the run was interrupted, or reached its cap before it had accepted enough maps.
    pub fn verdict(&self) -> Result<()> {
        let (jobs, accepted) = (count(self.jobs), count(self.accepted));
        match self.end {
            End::Finished => Ok(()),
            End::Interrupted => Err(Error::new(ErrorKind::Interrupted, format!("interrupted after {jobs} jobs"))),
            End::Capped => {
                let wanted = count(self.goal.accept.unwrap_or_default());
                Err(Error::new(
                    ErrorKind::NoMap,
                    format!("{accepted} of {wanted} maps were accepted in the cap of {jobs} jobs"),
                ))
            }
        }
    }

    /// The counts of jobs that are worth showing, each with its name and its share of the jobs.
    pub(crate) fn counts(&self) -> Vec<(&'static str, u64, Estimate)> {
        let recovered = self.recovered.unwrap_or(0);
        let unsolved = |count| self.share_of_rejected(count, self.jobs);
        let counts = [
            ("solved", self.solved, self.solved_rate, true),
            ("contradicted", self.contradicted, self.contradiction_rate, true),
            ("recovered", recovered, self.recovered_rate.unwrap_or_default(), recovered > 0),
            ("gave up", self.gave_up, unsolved(self.gave_up), self.gave_up > 0),
            ("impossible", self.impossible, unsolved(self.impossible), self.impossible > 0),
            ("accepted", self.accepted, self.accepted_rate, !self.requirements.is_empty()),
        ];
        counts.into_iter().filter(|each| each.3).map(|(name, count, share, _)| (name, count, share)).collect()
    }

    /// The rate of something that never happens to an accepted job.
    pub(crate) fn share_of_rejected(&self, count: u64, trials: u64) -> Estimate {
        stop_of(self.goal, self.accepted).rate(count, trials, false)
    }

    /// The metrics that the winners are spread over and ranked by.
    pub(crate) fn ordering_metrics(&self) -> impl Iterator<Item = &String> {
        self.ranking.iter().flat_map(Ranking::metrics).map(|(_, name)| name)
    }

    /// Whether the metric is one of a rich tileset's many shares, which no requirement or rank names.
    pub(crate) fn is_minor(&self, name: &str) -> bool {
        let mut asked = self.requirements.iter().map(|each| &each.require.metric).chain(self.ordering_metrics());
        name.starts_with("share.") && has_many_shares(self.metrics.keys()) && !asked.any(|metric| metric == name)
    }

    /// The few of these metrics that say most about a winner: those that order them, then those that vary.
    pub(crate) fn notable<'a>(&self, names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
        let place = |name: &String| self.ordering_metrics().position(|metric| metric == name);
        let varies = |name: &String| match &self.winners[..] {
            [first, rest @ ..] if !rest.is_empty() => {
                rest.iter().any(|winner| winner.metrics.get(name) != first.metrics.get(name))
            }
            _ => self.metrics.get(name).is_some_and(|metric| metric.min < metric.max),
        };
        let mut names: Vec<&String> =
            names.filter(|&name| place(name).is_some() || varies(name) && !self.is_minor(name)).collect();
        names.sort_by_key(|&name| (place(name).unwrap_or(usize::MAX), name.starts_with("share.")));
        names.truncate(NOTABLE);
        names
    }
}

fn stop_of(goal: Goal, accepted: u64) -> Stop {
    match goal.accept {
        None => Stop::Fixed,
        Some(wanted) if accepted < wanted => Stop::Capped,
        Some(_) => Stop::Accepted,
    }
}

impl std::fmt::Display for Distinct {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}{}", if self.exact { "" } else { "about " }, count(self.count))
    }
}
