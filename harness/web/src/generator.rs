//! A compiled source, and all that is done with its levels.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Serialize;
use serde_bytes::Bytes;
use wasm_bindgen::prelude::*;
use wavemill_core::analysis::metrics::Metrics;
use wavemill_core::base::files::is_built_in;
use wavemill_core::engine::{Map, Outcome, Status, TileId};
use wavemill_core::export::Finished;
use wavemill_core::render::animation::Canvas;
use wavemill_core::render::png;
use wavemill_core::tiles::Art;
use wavemill_core::{Files, Level, Source, diagnose};

use crate::convert::{JsResult, to_js};
use crate::description::Description;
use crate::files::Reader;
use crate::job::Job;
use crate::picture::{self, Picture};
use crate::scorer::Scorer;
use crate::{level, memory, recipe};

#[wasm_bindgen]
pub struct Generator {
    inner: wavemill_core::Generator,
    metrics: Metrics,
    canvas: Option<Canvas>,
}

/// `Explanation` in `package/types.ts`.
#[derive(Serialize)]
struct Explanation<'a> {
    status: Status,
    contradictions: u64,
    text: &'a str,
    cell: Option<[usize; 3]>,
    picture: Option<Picture<'a>>,
}

#[derive(Serialize)]
struct Encoded<'a> {
    main: &'a Bytes,
    assets: IndexMap<&'a str, &'a Bytes>,
    markers: Option<&'a Bytes>,
}

impl Generator {
    fn canvas(&mut self) -> JsResult<&mut Canvas> {
        let canvas = match self.canvas.take() {
            Some(canvas) => canvas,
            None => picture::canvas(&self.inner)?,
        };
        Ok(self.canvas.insert(canvas))
    }

    fn finished(&self, seed: u64, tiles: Vec<TileId>, details: JsValue) -> JsResult<Finished> {
        let (level, search) = level::restore(self.inner.tileset(), seed, tiles, details)?;
        Ok(Finished::solved(&self.inner, level, search, &self.metrics))
    }
}

#[wasm_bindgen]
impl Generator {
    /// The source is `recipe`, which is JSON, or else the files in `names`. `options` is JSON too.
    #[wasm_bindgen(constructor)]
    pub fn new(names: Vec<String>, recipe: Option<String>, options: &str, files: Reader) -> JsResult<Self> {
        memory::check_room(0)?;
        let files = Files::new(files);
        let mut names: Vec<PathBuf> = names.into_iter().map(PathBuf::from).collect();
        if let Some(recipe) = recipe {
            files.try_insert(Path::new(recipe::OBJECT), recipe::write_recipe(&recipe)?.as_bytes())?;
            names = vec![recipe::OBJECT.into()];
        }
        let source = Source::open_all(files, &names, recipe::options(recipe::keywords(options)?)?)?;
        let inner = wavemill_core::Generator::new(source)?;
        Ok(Self { metrics: Metrics::new(&inner, &[])?, inner, canvas: None })
    }

    pub fn describe(&self) -> JsResult<JsValue> {
        to_js(&Description::of(&self.inner, &self.inner.grid().size(), &self.metrics))
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = diagnose::warnings(&self.inner);
        let unreadable = self.inner.tileset().tiles.iter().find_map(|tile| match &tile.art {
            Art::Unreadable(error) => Some(error.to_string()),
            _ => None,
        });
        warnings.extend(unreadable);
        warnings
    }

    pub fn job(&self) -> JsResult<Job> {
        memory::check_room(self.inner.plan().map_or(0, |plan| plan.solver_bytes()))?;
        Ok(Job::new(&self.inner))
    }

    pub fn scorer(&self, keywords: &str) -> JsResult<Scorer> {
        Ok(Scorer::new(&self.inner, keywords)?)
    }

    pub fn explain(&mut self, seed: u64) -> JsResult<JsValue> {
        let generator = self.inner.clone();
        let explanation = diagnose::explain(&generator, seed)?;
        let mut picture = None;
        // What is explained of a world is a patch that stands in for it.
        if let Some((wave, _)) = explanation.dead_cell().filter(|_| generator.plan().is_some()) {
            let canvas = self.canvas()?;
            canvas.draw_wave(wave);
            picture = Some(Picture::of(&canvas.picture));
        }
        to_js(&Explanation {
            status: explanation.status,
            contradictions: explanation.contradictions,
            text: &explanation.text,
            cell: explanation.dead_end.as_ref().map(|dead_end| dead_end.cell),
            picture,
        })
    }

    /// The source and its options as a recipe file.
    pub fn recipe(&self) -> String {
        let source = self.inner.source();
        if source.name == recipe::OBJECT {
            return source.recipe.to_toml();
        }
        let mut recipe = source.options.clone();
        if recipe.source.is_empty() {
            recipe.source.push(source.name.clone().into());
        }
        recipe.to_toml()
    }

    /// The same as words for a shell, unless only a file can say it.
    #[wasm_bindgen(js_name = commandArguments)]
    pub fn command_arguments(&self) -> Option<String> {
        let source = self.inner.source();
        (source.name != recipe::OBJECT && source.options.fits_arguments()).then(|| source.arguments())
    }

    /// The files that were read for it, other than built-in ones.
    pub fn files(&self) -> JsResult<JsValue> {
        let contents = self.inner.source().files.contents();
        let own = contents.iter().filter(|(path, _)| !is_built_in(Path::new(path)) && *path != recipe::OBJECT);
        to_js(&Vec::from_iter(own.map(|(path, bytes)| (path, Bytes::new(bytes)))))
    }

    /// The tiles and details of each sample, as if it were a level.
    pub fn samples(&self) -> JsResult<JsValue> {
        let as_level = |map: &Map| {
            let level = Level { map: map.clone(), ..Level::default() };
            let details = level::Details::of(&level, &Outcome::default(), true);
            (level.map.tiles, details)
        };
        let samples = self.inner.model().learned.iter().flat_map(|learned| &learned.samples);
        to_js(&Vec::from_iter(samples.map(as_level)))
    }

    pub fn measure(&self, seed: u64, tiles: Vec<TileId>, details: JsValue) -> JsResult<JsValue> {
        to_js(&IndexMap::<String, f64>::from_iter(self.finished(seed, tiles, details)?.metrics()))
    }

    pub fn encode(&self, seed: u64, tiles: Vec<TileId>, details: JsValue, format: &str) -> JsResult<JsValue> {
        let encoded = self.finished(seed, tiles, details)?.encode(format)?;
        to_js(&Encoded {
            main: Bytes::new(&encoded.main),
            assets: encoded.assets.iter().map(|(name, bytes)| (name.as_str(), Bytes::new(bytes))).collect(),
            markers: encoded.markers.as_deref().map(Bytes::new),
        })
    }

    #[wasm_bindgen(js_name = drawLevel)]
    pub fn draw_level(&self, seed: u64, tiles: Vec<TileId>, details: JsValue) -> JsResult<JsValue> {
        let level = self.finished(seed, tiles, details)?.level;
        to_js(&Picture::of(&png::draw(&level, self.inner.tileset())?))
    }

    #[wasm_bindgen(js_name = drawLevelCells)]
    pub fn draw_level_cells(&mut self, seed: u64, tiles: Vec<TileId>, details: JsValue) -> JsResult<JsValue> {
        let level = self.finished(seed, tiles, details)?.level;
        if level.map.size != self.inner.grid().size() {
            return Err(wavemill_core::Error::input("a sample does not fit the generator's cells").into());
        }
        let canvas = self.canvas()?;
        canvas.draw_map(&level.map);
        to_js(&Picture::of(&canvas.picture))
    }

    /// A job that has neither a wave nor a map has no picture.
    #[wasm_bindgen(js_name = drawJob)]
    pub fn draw_job(&mut self, job: &Job, shows_entropy: bool) -> JsResult<JsValue> {
        let canvas = self.canvas()?;
        match (job.map(), job.wave()) {
            (Some(map), _) => canvas.draw_map(map),
            (None, Some(wave)) if shows_entropy => canvas.draw_entropy(wave),
            (None, Some(wave)) => canvas.draw_wave(wave),
            (None, None) => return Ok(JsValue::UNDEFINED),
        }
        to_js(&Picture::of(&canvas.picture))
    }

    #[wasm_bindgen(js_name = drawTiles)]
    pub fn draw_tiles(&self) -> JsResult<JsValue> {
        let images = picture::tiles(self.inner.tileset())?;
        to_js(&Vec::from_iter(images.iter().map(Picture::of)))
    }

    pub fn layout(&mut self) -> JsResult<JsValue> {
        picture::layout(self.canvas()?)
    }

    pub fn cells(&mut self) -> JsResult<Vec<i32>> {
        Ok(picture::cells(self.canvas()?))
    }
}
