//! Everything that `check` finds out about a source.

use rustc_hash::FxHashSet;
use serde::Serialize;
use wavemill_engine::Error::{Memory as TooMuchMemory, Values};

use super::{Pilot, Trial};
use crate::report::text::rate;
use wavemill_core::analysis::faults::Severity::{self, Note, Warning};
use wavemill_core::analysis::faults::effort::Effort;
use wavemill_core::analysis::faults::placing::{self, mirror};
use wavemill_core::analysis::faults::{Finding, rules, sample, words};
use wavemill_core::base::text::count;
use wavemill_core::base::{Error, ErrorKind, Result};
use wavemill_core::diagnose::Memory;
use wavemill_core::generate::{Definition, Generator};
use wavemill_core::import;
use wavemill_core::model::Model;
use wavemill_core::recipe::{Edges, Source};

/// The jobs of a pilot and of a trial, unless a number is asked for.
const PILOT_JOBS: u64 = 1000;
const TRIAL_JOBS: u64 = 100;
const REFINED_TRIAL_JOBS: u64 = 10;
/// The share of jobs with a contradiction from which that is a fault, even if the search recovers.
const OFTEN: f64 = 0.5;

/// What was read from a source, and what is wrong with it.
#[derive(Serialize)]
pub struct Checkup {
    /// How many values the solver has: patterns, or else tiles with their variants. For a recipe in
    /// stages, the sum over them.
    pub patterns: usize,
    /// The tiles' names.
    pub tiles: Vec<String>,
    /// What is wrong or worth knowing, worst first.
    pub findings: Vec<Finding>,
    /// The memory needed, if one plan solves the whole map.
    pub memory: Option<Memory>,
    /// Jobs that were stopped at their first contradiction.
    pub pilot: Option<Pilot>,
    /// Jobs that ran with the source's own recovery.
    pub trial: Option<Trial>,
    #[serde(skip)]
    pub(super) source: Source,
    /// Missing when there are too many patterns to compile.
    #[serde(skip)]
    pub(super) model: Option<Model>,
    #[serde(skip)]
    pub(super) generator: Option<Generator>,
}

/// Examines a source, and runs that many jobs of it: by default, as many of 1,000 as a fixed number of steps allows.
/// Rules that are impossible or too large give findings. Only what cannot be read is an error.
pub fn check(source: Source, jobs: Option<u64>) -> Result<Checkup> {
    let built = Generator::new(source.clone());
    let mut checkup = Checkup {
        patterns: 0,
        tiles: Vec::new(),
        findings: Vec::new(),
        memory: None,
        pilot: None,
        trial: None,
        source,
        model: None,
        generator: None,
    };
    match built {
        Ok(generator) => checkup.examine(generator, jobs)?,
        Err(error) => checkup.examine_refused(error)?,
    }
    if let Some(model) = &checkup.model {
        checkup.patterns += if model.has_rules() { model.rules.values() } else { 0 };
        checkup.tiles = model.tileset.tiles.iter().map(|tile| tile.name.clone()).collect();
        checkup.findings.splice(0..0, sample::findings(model));
    }
    checkup.findings.sort_by_key(|finding| finding.severity);
    Ok(checkup)
}

impl Checkup {
    /// The error that stands in the way of every map, if there is one.
    pub fn error(&self) -> Option<Error> {
        let finding = self.findings.first().filter(|finding| finding.severity == Severity::Error)?;
        let exit = if finding.kind == "impossible" { ErrorKind::Impossible } else { ErrorKind::Input };
        Some(Error::new(exit, &finding.message).help(&finding.help))
    }

    /// The command under which a pilot's seed meets the same dead end. A pilot leaves the edges free.
    pub fn explain_command(&self) -> &'static str {
        match self.generator.as_ref().map(|generator| generator.settings().refine.edges) {
            Some(Edges::Sample) => "wavemill explain --edges free",
            _ => "wavemill explain",
        }
    }

    fn examine(&mut self, generator: Generator, jobs: Option<u64>) -> Result<()> {
        let model = generator.model();
        let effort = if jobs.is_some() { Effort::UNLIMITED } else { Effort::new(&model.rules) };
        self.memory = Memory::of(&generator);
        self.findings.extend(self.memory.and_then(Memory::finding));
        match generator.stages() {
            Some(stages) => stages.sources().for_each(|source| self.examine_stage(source)),
            None => self.examine_rules(&generator)?,
        }

        let max_jobs = if generator.settings().refine.resemble { REFINED_TRIAL_JOBS } else { TRIAL_JOBS };
        let trial = Trial::run(&generator, jobs.unwrap_or(max_jobs).min(max_jobs), effort);
        match &trial.failure {
            Some(error) if error.kind() == ErrorKind::Impossible => self.findings.push(fatal("impossible", error)),
            _ if jobs == Some(0) => {}
            _ => {
                let pilot = || Pilot::run(&generator, jobs.unwrap_or(PILOT_JOBS), effort);
                self.pilot = model.has_rules().then(pilot).transpose()?;
                self.findings.extend(of_runs(&generator, self.pilot.as_ref(), &trial));
                self.trial = Some(trial);
            }
        }
        (self.model, self.generator) = (Some(model.clone()), Some(generator.clone()));
        Ok(())
    }

    fn examine_rules(&mut self, generator: &Generator) -> Result<()> {
        let (model, mut grid) = (generator.model(), *generator.grid());
        let placed = placing::placed(generator.request());
        if generator.plan().is_none() {
            // A world has no edges.
            grid = grid.wrapping([true, true, false]);
        }
        self.findings.extend(rules::findings(model, &placed));
        self.findings.extend(wavemill_core::diagnose::weights::findings(generator));
        self.findings.extend(mirror::findings(&model.rules, &model.tileset, generator.constraints()));
        self.findings.extend(placing::findings(model, &grid, &placed, Effort::new(&model.rules))?);
        Ok(())
    }

    /// Runs no job of the stage, whose size and borders only the whole map settles.
    fn examine_stage(&mut self, source: &Source) {
        let Ok(stage) = check(source.clone(), Some(0)) else { return };
        self.patterns += stage.patterns;
        for finding in stage.findings.into_iter().filter(|finding| finding.kind != "edge-only") {
            // A room's walls face outwards on purpose.
            let severity = if finding.kind == "lone-socket" { Note } else { finding.severity };
            let message = format!("in {}: {}", source.name, finding.message);
            self.findings.push(Finding { severity, message, ..finding });
        }
    }

    /// Finds out what it can about a source for which no generator could be built.
    fn examine_refused(&mut self, error: Error) -> Result<()> {
        let kind = match error.refusal() {
            Some(TooMuchMemory { .. } | Values(1..)) => "too-large",
            _ if error.kind() == ErrorKind::Impossible => "impossible",
            _ => return Err(error),
        };
        self.findings.push(fatal(kind, &error));
        match error.refusal() {
            Some(&Values(patterns)) if !self.source.recipe.source.is_empty() => {
                let tileset = import::read_all(&self.source)?.tileset;
                self.findings.extend(sample::of_tiles(&tileset));
                (self.patterns, self.tiles) = (patterns, tileset.tiles.into_iter().map(|tile| tile.name).collect());
            }
            _ => {
                let model = Definition::read(&self.source)?.model;
                self.findings.extend(rules::findings(&model, &FxHashSet::default()));
                self.model = Some(model);
            }
        }
        Ok(())
    }
}

fn fatal(kind: &'static str, error: &Error) -> Finding {
    Severity::Error.finding(kind, error.message(), error.help_text().unwrap_or("loosen what is asked"))
}

fn of_runs(generator: &Generator, pilot: Option<&Pilot>, trial: &Trial) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(error) = &trial.failure {
        let message = format!(
            "{} of {} gave no map; {}",
            trial.jobs - trial.solved,
            words::counted(trial.jobs as usize, "job"),
            error.message()
        );
        findings.push(Warning.finding("unsolved", message, error.help_text().unwrap_or_default()));
    }
    if let Some((pilot, commonest)) = pilot.and_then(|pilot| Some((pilot, pilot.dead_ends.first()?))) {
        let message = format!(
            "{} of jobs meet a contradiction. Most often it is {}",
            rate(pilot.rate()),
            pilot.sentence(commonest)
        );
        findings.push(if pilot.rate().value >= OFTEN { Warning } else { Note }.finding(
            "contradictions",
            message,
            &commonest.help,
        ));
    }
    if trial.solved >= 10 && 2 * trial.distinct <= trial.solved {
        let message = format!("the rules allow few maps: only {} of {} were distinct", trial.distinct, trial.solved);
        findings.push(Warning.finding(
            "few-maps",
            message,
            "add tiles or rules, learn from a richer sample, or lower --pattern-size",
        ));
    }
    if 2 * trial.blank > trial.solved {
        let message =
            format!("{} of {} are nearly all one tile", trial.blank, words::counted(trial.solved as usize, "map"));
        findings.push(Warning.finding("blank", message, "lower that tile's weight, or ask for others with --count"));
    }
    if let Some(message) = trial.examples.first().and_then(|level| level.blocks.warning()) {
        findings.push(Warning.finding("background", message, "remove the commonest dead ends"));
    }
    if pilot.is_some_and(|pilot| pilot.jobs == 0) || trial.jobs == 0 {
        let message = format!(
            "no job was run: one of {} cells takes more steps than a check has",
            count(generator.grid().sites() as u64)
        );
        findings.push(Note.finding("slow", message, "check a smaller --size, or wait for some jobs with --jobs N"));
    }
    findings
}
