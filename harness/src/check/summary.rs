//! What was read from a source, as facts and tables for both the terminal and the page.

use wavemill_engine::{Direction, TileId};

use super::Checkup;
use crate::report::text::rate;
use wavemill_core::analysis::faults::rules::{has_patterns, socket, tile_of};
use wavemill_core::analysis::faults::{sample, words};
use wavemill_core::base::text::{count, number, percent};
use wavemill_core::base::words::word_of;
use wavemill_core::model::Model;
use wavemill_core::recipe::{ModelKind, Size};
use wavemill_core::tiles::Tile;

impl Checkup {
    /// A few named facts about the source, its memory and how its jobs went.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![("tiles", count(self.tiles.len() as u64))];
        if self.model.as_ref().is_none_or(has_patterns) {
            facts.push(("patterns", count(self.patterns as u64)));
        }
        if let Some((model, learned)) = self.model.as_ref().and_then(|model| Some((model, model.learned.as_ref()?))) {
            let (size, windows) = (|size: [usize; 3]| Size(size[..model.rules.axes()].to_vec()), learned.windows);
            let learnt = match learned.kind {
                ModelKind::Adjacent => "its neighbouring pairs".to_owned(),
                ModelKind::Overlapping => {
                    format!("{} of {}", words::counted(sample::windows(learned), "window"), size(windows.size))
                }
            };
            let wrap = if windows.wrap[0] { "wrapped" } else { "not wrapped" };
            let reading = format!("{wrap}, symmetry {}: {learnt}", windows.symmetry);
            if let [only] = &learned.samples[..] {
                facts.push(("sample", format!("{}, {reading}", size(only.size))));
            } else {
                facts.push(("samples", format!("{}, {reading}", learned.samples.len())));
                let paths = &self.source.recipe.source;
                for ((path, sample), weight) in paths.iter().zip(&learned.samples).zip(&learned.weights) {
                    facts.push(("sample", format!("{}, {}, weight {weight}", path.display(), size(sample.size))));
                }
            }
        }
        if let Some(part) = self.model.as_ref().and_then(|model| model.tileset.native.score()?.part.as_ref()) {
            facts.push(("part", part.clone()));
        }
        let Some(generator) = &self.generator else { return facts };
        let parts = if generator.plan().is_none() { ", put together from parts" } else { "" };
        facts.push(("map", format!("{}{parts}", words::shape(generator.grid()))));
        let constraints = &generator.constraints().list;
        facts.extend(
            (!constraints.is_empty()).then(|| {
                ("constraints", words::list(constraints.iter().map(|constraint| &constraint.label), "and", 6))
            }),
        );
        facts.extend(self.memory.map(|memory| {
            ("memory", format!("{} a job, and {} shared", words::bytes(memory.per_job), words::bytes(memory.shared)))
        }));
        if let Some(pilot) = self.pilot.as_ref().filter(|pilot| pilot.jobs > 0) {
            let patch = if generator.plan().is_none() {
                format!(" on a patch of {}", words::shape(&pilot.grid))
            } else {
                String::new()
            };
            let jobs = words::counted(pilot.jobs as usize, "job");
            facts.push((
                "pilot",
                format!("{} of {jobs}{patch} met a contradiction: {}", count(pilot.contradicted), rate(pilot.rate())),
            ));
        }
        if let Some(trial) = self.trial.as_ref().filter(|trial| trial.jobs > 0) {
            let (recover, jobs) =
                (word_of(self.source.recipe.solving.search().recover), words::counted(trial.jobs as usize, "job"));
            facts.push((
                "trial",
                format!("{} of {jobs} gave a map under --recover {recover}, {} distinct", trial.solved, trial.distinct),
            ));
        }
        facts
    }

    /// The header and the first `most_tiles` rows of a table of the tiles: each one's glyph, its
    /// share of the weight, and up to `most_names` of the neighbours that the rules give it.
    /// `by_socket` names a side's socket, where it has one, in place of its neighbours.
    pub fn tile_table(
        &self,
        most_tiles: usize,
        most_names: usize,
        by_socket: bool,
    ) -> Option<(Vec<String>, Vec<Vec<String>>)> {
        let model = self.model.as_ref().filter(|model| model.has_rules())?;
        let (rules, tileset) = (&model.rules, &model.tileset);
        let mut values = vec![Vec::new(); tileset.tiles.len()];
        (0..rules.values()).for_each(|value| values[usize::from(tile_of(model, value))].push(value));
        let ways = if has_patterns(model) { Vec::new() } else { sides(model) };
        let is_even = |value| ways.iter().all(|&way| rules.neighbours(value, way).eq(rules.neighbours(value, ways[0])));
        let all_alike = !ways.is_empty() && (0..rules.values()).all(is_even);
        let ways = &ways[..if all_alike { 1 } else { ways.len() }];

        let total = rules.weights().iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let row = |((id, tile), values): ((TileId, &Tile), &Vec<usize>)| {
            let weight = values.iter().fold(0.0, |sum, &value| sum + rules.weights()[value]);
            let beside = |&way: &Direction| {
                if let Some(socket) = socket(model, id, way).filter(|_| by_socket) {
                    return format!("[{}]", words::plain(&socket.to_string()));
                }
                let next =
                    values.iter().flat_map(|&value| rules.neighbours(value, way)).map(|next| tile_of(model, next));
                words::list(words::names(tileset, next).into_iter().map(words::plain), "or", most_names)
            };
            let own = [
                words::plain(&tile.name),
                tile.glyph.clone(),
                format!("{} ({})", number(weight), percent(weight / total)),
            ];
            own.into_iter().chain(ways.iter().map(beside)).collect()
        };
        let header = ["tile", "glyph", "weight"]
            .into_iter()
            .chain(ways.iter().map(|way| if all_alike { "neighbours" } else { tileset.lattice.name(*way) }));
        Some((header.map(str::to_owned).collect(), tileset.iter().zip(&values).take(most_tiles).map(row).collect()))
    }
}

/// The sides that the rules speak of.
pub fn sides(model: &Model) -> Vec<Direction> {
    model.tileset.lattice.clockwise().into_iter().filter(|way| model.rules.directions().contains(way)).collect()
}
