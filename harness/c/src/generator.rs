//! Opening a source, and what can be asked of it before any job.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use wavemill_core::analysis::metrics::Metrics;
use wavemill_core::{Error, Files, Generator, Recipe, Result, Source, Worker, diagnose};

use crate::arguments::{check_disk_path, required, result, text};
use crate::files::WavemillFiles;
use crate::status::{WavemillStatus, free, guard};
use crate::strings::{Strings, start_of};
use crate::tiles::{TileTables, WavemillGrid, WavemillTile, WavemillTileset};

/// A source with its rules compiled. Open it once, and generate from it on any number of threads.
#[repr(C)]
pub struct WavemillGenerator {
    /// The size of its maps. `depth` is 1 in 2D.
    pub width: i32,
    pub height: i32,
    pub depth: i32,
    pub grid: WavemillGrid,
    /// Its tiles, by number.
    pub tiles: *const WavemillTile,
    pub tile_count: usize,
    /// The names of a Tiled source's tile layers, from the bottom up. Other sources have none.
    pub layers: *const *const c_char,
    pub layer_count: usize,
    /// A Tiled source's tilesets, by rising first gid.
    pub tilesets: *const WavemillTileset,
    pub tileset_count: usize,
    /// What the command would warn of. Show them while you develop.
    pub warnings: *const *const c_char,
    pub warning_count: usize,
    owned: Box<WavemillGeneratorData>,
}

/// Private.
pub struct WavemillGeneratorData {
    shared: Arc<Shared>,
    _tables: TileTables,
    _warnings: Strings,
}

/// What a generator shares with its jobs.
pub struct Shared {
    pub generator: Generator,
    pub metrics: Metrics,
    /// One for each job that has run at once. Unboxed, moving them adds half to the time of a small map.
    idle: Mutex<Vec<Box<Worker>>>,
}

impl Shared {
    pub fn take_worker(&self) -> Box<Worker> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        idle.unwrap_or_else(|| Box::new(self.generator.worker()))
    }

    pub fn return_worker(&self, worker: Box<Worker>) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
    }
}

impl WavemillGenerator {
    pub fn new(generator: Generator) -> Result<Box<Self>> {
        let metrics = Metrics::new(&generator, &[])?;
        let tables = TileTables::new(generator.tileset());
        let warnings = diagnose::warnings(&generator);
        let mut strings = Strings::default();
        // A map has at most 2²⁶ cells.
        let [width, height, depth] = generator.grid().size().map(|side| side as i32);
        Ok(Box::new(Self {
            width,
            height,
            depth,
            grid: generator.tileset().lattice.into(),
            tiles: start_of(&tables.tiles),
            tile_count: tables.tiles.len(),
            layers: start_of(&tables.layers),
            layer_count: tables.layers.len(),
            tilesets: start_of(&tables.tilesets),
            tileset_count: tables.tilesets.len(),
            warnings: strings.add_list(&warnings),
            warning_count: warnings.len(),
            owned: Box::new(WavemillGeneratorData {
                shared: Arc::new(Shared { generator, metrics, idle: Mutex::default() }),
                _tables: tables,
                _warnings: strings,
            }),
        }))
    }

    pub fn shared(&self) -> &Arc<Shared> {
        &self.owned.shared
    }
}

/// Opens a built-in dataset by name, or a recipe, tileset, sample or folder of samples by path.
///
/// `options` are recipe keys as TOML, such as "size = '40x24'\nconnect = true", or NULL.
/// With `files`, nothing is read from the disk, and later changes to them do not reach the generator. It may be NULL.
///
/// # Safety
/// `source` and `options` are strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_open(
    source: *const c_char,
    options: *const c_char,
    files: Option<&WavemillFiles>,
    generator: Option<&mut MaybeUninit<Option<Box<WavemillGenerator>>>>,
) -> WavemillStatus {
    guard(|| {
        let generator = result(generator, "generator")?;
        let options = if options.is_null() { c"".as_ptr() } else { options };
        // SAFETY: the caller passes strings.
        let (source, options) = unsafe { (text(source, "source")?, text(options, "options")?) };
        let options = Recipe::from_toml(options)?;
        if !options.source.is_empty() {
            let error = Error::input("the source is an argument, and no option").in_place("options");
            return Err(error.help("for several samples, open their folder or a recipe that lists them"));
        }
        if files.is_none() {
            check_disk_path(source, "read the files through your engine, and pass them in memory")?;
        }
        let files = files.map_or_else(Files::default, WavemillFiles::snapshot);
        let source = Source::open_in(files, Path::new(source), options)?;
        *generator = Some(WavemillGenerator::new(Generator::new(source)?)?);
        Ok(())
    })
}

/// Finds a tile's number by its name, or by a glyph or a tag that only it has.
///
/// # Safety
/// `name` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_find_tile(
    generator: Option<&WavemillGenerator>,
    name: *const c_char,
    tile: Option<&mut MaybeUninit<i32>>,
) -> WavemillStatus {
    guard(|| {
        let tile = result(tile, "tile")?;
        let tileset = required(generator, "generator")?.shared().generator.tileset();
        // SAFETY: the caller passes a string.
        let name = unsafe { text(name, "name") }?;
        let found = match tileset.id(name) {
            Some(id) => vec![id],
            None => tileset.select(name)?,
        };
        if found.len() > 1 {
            let error = Error::input(format!("`{name}` stands for {} tiles", found.len()));
            return Err(error.help(format!("name one, such as `{}`", tileset[found[0]].name)));
        }
        *tile = found[0].into();
        Ok(())
    })
}

/// Frees a generator. The memory that its jobs reuse goes with the last of them.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_generator_free(generator: Option<Box<WavemillGenerator>>) {
    free(generator);
}
