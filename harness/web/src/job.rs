//! A worker, and the job that it runs.

use serde::Serialize;
use wasm_bindgen::prelude::*;
use wavemill_core::constraints::{PinReader, PinnedCells, WrittenPins};
use wavemill_core::engine::{Map, Outcome, Status, TileId, Wave};
use wavemill_core::render::animation::entropy;
use wavemill_core::{Cancel, Error, Files, Generator, Level, Result, Worker};

use crate::convert::{JsResult, to_js};
use crate::files::Reader;
use crate::level::Details;
use crate::recipe;

#[wasm_bindgen]
pub struct Job {
    generator: Generator,
    worker: Worker,
    pin_reader: Option<PinReader>,
    /// JavaScript stops a job by calling no more.
    never: Cancel,
    seed: u64,
    is_pinned: bool,
    outcome: Option<Outcome>,
}

/// `Cell` in `package/types.ts`.
#[derive(Serialize)]
struct Cell {
    entropy: f64,
    options: Vec<Choice>,
}

#[derive(Serialize)]
struct Choice {
    tile: TileId,
    chance: f64,
}

impl Job {
    pub fn new(generator: &Generator) -> Self {
        Self {
            generator: generator.clone(),
            worker: generator.worker(),
            pin_reader: None,
            never: Cancel::default(),
            seed: 0,
            is_pinned: false,
            outcome: None,
        }
    }

    /// Its level, once it is solved.
    pub fn level(&self) -> Option<&Level> {
        self.outcome.filter(|outcome| outcome.status == Status::Solved).map(|_| self.worker.level())
    }

    /// Its map, once every cell has a tile.
    pub fn map(&self) -> Option<&Map> {
        let refined = self.worker.refinement().map(|refinement| refinement.map());
        refined.or(self.level().map(|level| &level.map))
    }

    pub fn wave(&self) -> Option<&Wave> {
        self.worker.wave()
    }

    fn begin(&mut self, seed: u64, pins: &[PinnedCells]) -> JsResult<()> {
        self.seed = seed;
        self.is_pinned = !pins.is_empty();
        self.outcome = None;
        Ok(self.worker.start_pinned(seed, pins)?)
    }

    fn solved(&self) -> Result<(&Level, Outcome)> {
        match self.outcome {
            Some(outcome) if outcome.status == Status::Solved => Ok((self.worker.level(), outcome)),
            Some(outcome) => Err(self.worker.failure(self.seed, &outcome)),
            None => Err(Error::input("the job has not ended")),
        }
    }
}

#[wasm_bindgen]
impl Job {
    pub fn start(&mut self, seed: u64) -> JsResult<()> {
        self.begin(seed, &[])
    }

    /// `pins` is JSON with the keywords `pin`, `paint` and `legend`.
    #[wasm_bindgen(js_name = startPinned)]
    pub fn start_pinned(&mut self, seed: u64, pins: &str, files: Reader) -> JsResult<()> {
        let mut keywords = recipe::keywords(pins)?;
        let written = WrittenPins::take(&mut keywords)?;
        keywords.finish_spelt(recipe::camel_case)?;
        let generator = &self.generator;
        let reader = self.pin_reader.get_or_insert_with(|| {
            PinReader::new(generator.source(), generator.tileset(), *generator.grid(), generator.constraints())
        });
        let pins = reader.read(written, Files::new(files))?;
        self.begin(seed, &pins)
    }

    /// Whether the job has ended, with a level or without.
    pub fn advance(&mut self, decisions: u32) -> JsResult<bool> {
        self.outcome = self.worker.advance(decisions.into(), &self.never)?;
        Ok(self.outcome.is_some())
    }

    pub fn finish(&mut self) -> JsResult<()> {
        self.outcome = Some(self.worker.finish(&self.never)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = isContradicted)]
    pub fn is_contradicted(&self) -> bool {
        self.outcome.is_some_and(|outcome| outcome.contradictions > 0)
    }

    /// The tiles of its level. Throws why there is none.
    pub fn tiles(&self) -> JsResult<Vec<TileId>> {
        Ok(self.solved()?.0.map.tiles.clone())
    }

    pub fn details(&self) -> JsResult<JsValue> {
        let (level, outcome) = self.solved()?;
        to_js(&Details::of(level, &outcome, self.is_pinned))
    }

    /// The share of the refinement that is done, while there is one.
    pub fn refined(&self) -> Option<f64> {
        self.worker.refinement().map(|refinement| refinement.progress())
    }

    /// Each cell's tile so far, or -1.
    #[wasm_bindgen(js_name = tilesSoFar)]
    pub fn tiles_so_far(&self) -> Vec<i32> {
        let grid = self.generator.grid();
        (0..grid.sites()).map(|site| self.worker.tile(grid.position(site)).map_or(-1, i32::from)).collect()
    }

    /// What a site may still be, the likeliest tile first.
    pub fn cell(&self, site: usize) -> JsResult<JsValue> {
        let Some(wave) = self.wave() else {
            let only = self.map().map(|map| Choice { tile: map.tiles[site], chance: 1.0 });
            return to_js(&Cell { entropy: 0.0, options: Vec::from_iter(only) });
        };
        let mut weights = indexmap::IndexMap::new();
        for (tile, weight) in wave.options(site) {
            // A pinned tile may weigh nothing.
            *weights.entry(tile).or_insert(0.0) += weight.max(f64::MIN_POSITIVE);
        }
        let total: f64 = weights.values().sum();
        let mut options =
            Vec::from_iter(weights.into_iter().map(|(tile, weight)| Choice { tile, chance: weight / total }));
        options.sort_by(|a, b| b.chance.total_cmp(&a.chance));
        to_js(&Cell { entropy: entropy(wave, site), options })
    }
}
