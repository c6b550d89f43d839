//! One job: why it met a contradiction, and why it has no map.

use serde::Serialize;
use wavemill_engine::{Outcome, Propagation, Status, Wave};

use super::pictures;
use crate::analysis::faults::attempts::{Attempts, DeadEnd};
use crate::analysis::faults::{sentence, words};
use crate::base::Result;
use crate::generate::Generator;
use crate::render::animation::{Mixer, View};
use crate::render::{png, terminal};

/// The most cells across and down that a terminal is shown.
const MAX_SHOWN: [usize; 2] = [40, 24];

/// What happened in one job.
#[derive(Serialize)]
pub struct Explanation<'a> {
    /// The job's seed.
    pub seed: u64,
    /// How it ends under the source's own recovery.
    pub status: Status,
    /// How many contradictions it meets on the way.
    pub contradictions: u64,
    /// The first of them. A world or a map in stages has no one first.
    pub dead_end: Option<DeadEnd>,
    /// All this in sentences, and what to try.
    pub text: String,
    /// The job, stopped at that contradiction.
    #[serde(skip)]
    stopped: Option<Attempts<'a>>,
}

/// Runs one job, and says why it met a contradiction if it did.
pub fn explain(generator: &Generator, seed: u64) -> Result<Explanation<'_>> {
    let mut worker = generator.worker();
    let outcome = worker.run(seed);
    let Outcome { status, contradictions, .. } = outcome;
    // What full propagation meets says more about the rules, and is what `check` gives seeds for.
    let is_lazy = outcome.propagation == Propagation::Lazy && generator.plan().is_some();
    let textbook =
        if is_lazy && status == Status::Solved { worker.textbook_contradiction(generator.request())? } else { None };
    let is_textbook = textbook.is_some();
    let (dead_end, stopped) = match textbook {
        Some(found) => Some(found),
        None if status != Status::Solved && worker.failed_after_search() => None,
        None => worker.first_contradiction(generator.request(), &outcome)?,
    }
    .unzip();
    let met = words::counted(contradictions as usize, "contradiction");
    let check = format!("`wavemill check {}`", generator.source().arguments());
    let text = match (&dead_end, status) {
        (None, Status::Solved) if contradictions == 0 => {
            format!("Seed {seed} meets no contradiction.\nhelp: {check} looks for seeds that do")
        }
        (None, Status::Solved) if generator.plan().is_some() => {
            format!("Seed {seed} meets {met}, and still gives a map.\nhelp: {check} examines the rules")
        }
        (None, Status::Solved) => format!(
            "Seed {seed} meets {met} in the parts that its map is put together from, and still gives a map.\n\
             help: {check} examines their rules"
        ),
        (Some(dead_end), Status::Solved) if is_textbook => format!(
            "With full propagation, seed {seed} meets a contradiction {}.\n\
             The search recovers: its own job propagates lazily, meets {met}, and gives a map.\nhelp: {}",
            sentence(generator.request(), dead_end),
            dead_end.help
        ),
        (Some(dead_end), Status::Solved | Status::Contradiction) => {
            let end = match status {
                Status::Solved => format!("The search recovers: after {met} in all, it gives a map."),
                _ => "Under --recover none, that ends the job.".to_owned(),
            };
            format!(
                "Seed {seed} meets a contradiction {}.\n{end}\nhelp: {}",
                sentence(generator.request(), dead_end),
                dead_end.help
            )
        }
        (Some(dead_end), Status::Impossible) if !worker.blames_pins() => {
            let failure = worker.failure(seed, &outcome).to_string();
            let cell = words::cell(generator.grid(), generator.grid().site(dead_end.cell));
            // The fewest constraints that cannot stand together may clash at another cell than the job did.
            if failure.contains(&format!("at the cell {cell}, with ")) {
                failure
            } else {
                format!("Seed {seed} meets a contradiction {}.\n{failure}", sentence(generator.request(), dead_end))
            }
        }
        _ => worker.failure(seed, &outcome).to_string(),
    };
    Ok(Explanation { seed, status, contradictions, dead_end, text, stopped })
}

impl Explanation<'_> {
    fn scene(&self) -> Option<(&Attempts<'_>, usize)> {
        let stopped = self.stopped.as_ref()?;
        Some((stopped, stopped.request.grid.site(self.dead_end.as_ref()?.cell)))
    }

    /// The wave at the contradiction, and the site of the dead cell.
    pub fn dead_cell(&self) -> Option<(&Wave, usize)> {
        let (stopped, dead) = self.scene()?;
        Some((stopped.solver.wave(), dead))
    }

    /// The partial map round the dead cell, for a terminal, and a line on how to read it.
    pub fn view(&self, coloured: bool) -> Option<String> {
        let (Attempts { request, solver, .. }, dead) = self.scene()?;
        let (tileset, grid, wave) = (&request.model.tileset, *request.grid, solver.wave());
        let (view, mut mixer) = (View::around(grid, dead, MAX_SHOWN), Mixer::new(tileset.tiles.len()));
        let free = |marks: [&'static str; 3]| {
            marks.into_iter().find(|mark| tileset.tiles.iter().all(|tile| tile.glyph != *mark))
        };
        let (cross, open) = (free(["!", "×", "✗"]).unwrap_or("!"), free(["?", "·", "░"]).unwrap_or("?"));
        let mut text = String::new();
        for y in 0..view.size[1] {
            for site in (0..view.size[0]).filter_map(|x| view.site(x, y)) {
                let (glyph, colour) =
                    if site == dead { (cross, pictures::RED.0) } else { mixer.look(wave, site, tileset) };
                match wave.tile(site) {
                    _ if coloured => text += &terminal::cell(glyph, colour),
                    _ if site == dead => text += cross,
                    Some(tile) => text += &tileset[tile].glyph,
                    None => text += if wave.is_void(site) { " " } else { open },
                }
            }
            text.push('\n');
        }
        let undecided = if coloured { "a blend of colours" } else { open };
        let corner = words::cell(&grid, view.site(0, 0)?);
        Some(format!("{text}{cross} is the dead cell and {undecided} is undecided; the top left is {corner}\n"))
    }

    /// A PNG of the partial map and a close-up, with the dead cell marked, if there is one.
    pub fn picture(&self) -> Result<Option<Vec<u8>>> {
        let Some((stopped, dead)) = self.scene() else { return Ok(None) };
        png::encode(&pictures::scene(stopped, self.seed, dead)?).map(Some)
    }
}
