//! A finished level: its tiles, markers and metrics.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use wavemill_core::export::Finished;

use crate::arguments::{position, required, result};
use crate::status::{WavemillStatus, free, guard};
use crate::strings::{Strings, start_of};

/// A named thing at a cell: "start", "goal", "key1", or a name from the recipe.
#[repr(C)]
pub struct WavemillMarker {
    pub name: *const c_char,
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

/// A number measured on a level.
#[repr(C)]
pub struct WavemillMetric {
    pub name: *const c_char,
    pub value: f64,
}

/// A level's metrics. They belong to the level.
#[repr(C)]
#[derive(Default)]
pub struct WavemillMetrics {
    pub items: *const WavemillMetric,
    pub count: usize,
}

/// A finished map and what was placed on it.
#[repr(C)]
pub struct WavemillLevel {
    pub seed: u64,
    /// `depth` is 1 in 2D.
    pub width: i32,
    pub height: i32,
    pub depth: i32,
    /// Each cell's number among the generator's tiles, at `(z * height + y) * width + x`.
    pub tiles: *const u16,
    pub cell_count: usize,
    pub markers: *const WavemillMarker,
    pub marker_count: usize,
    /// What the command would warn of, or NULL.
    pub warning: *const c_char,
    owned: Box<WavemillLevelData>,
}

/// Private.
pub struct WavemillLevelData {
    finished: Finished,
    metrics: OnceLock<(Vec<WavemillMetric>, Strings)>,
    _markers: Vec<WavemillMarker>,
    _strings: Strings,
}

impl WavemillLevel {
    pub fn new(finished: Finished) -> Box<Self> {
        let level = &finished.level;
        let mut strings = Strings::default();
        let mut markers = Vec::with_capacity(level.markers.len());
        for marker in &level.markers {
            let [x, y, z] = marker.position.map(|at| at as i32);
            markers.push(WavemillMarker { name: strings.add(&marker.name), x, y, z });
        }
        let [width, height, depth] = level.map.size.map(|side| side as i32);
        Box::new(Self {
            seed: level.seed,
            width,
            height,
            depth,
            tiles: start_of(&level.map.tiles),
            cell_count: level.map.tiles.len(),
            markers: start_of(&markers),
            marker_count: markers.len(),
            warning: level.blocks.warning().map_or(std::ptr::null(), |warning| strings.add(&warning)),
            owned: Box::new(WavemillLevelData {
                finished,
                metrics: OnceLock::new(),
                _markers: markers,
                _strings: strings,
            }),
        })
    }

    pub fn finished(&self) -> &Finished {
        &self.owned.finished
    }

    fn metrics(&self) -> &[WavemillMetric] {
        let (metrics, _) = self.owned.metrics.get_or_init(|| {
            let mut names = Strings::default();
            let mut metrics = Vec::new();
            for (name, value) in self.finished().metrics() {
                metrics.push(WavemillMetric { name: names.add(&name), value });
            }
            (metrics, names)
        });
        metrics
    }
}

/// The tile at a cell. Unlike an index into `tiles`, a cell outside the map is an error.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_level_tile(
    level: Option<&WavemillLevel>,
    x: i32,
    y: i32,
    z: i32,
    tile: Option<&mut MaybeUninit<i32>>,
) -> WavemillStatus {
    guard(|| {
        let tile = result(tile, "tile")?;
        let map = &required(level, "level")?.finished().level.map;
        *tile = map.at(position([x, y, z], map.size)?).into();
        Ok(())
    })
}

/// The metrics that the `metrics` option names, or else the default set. The first call measures them.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_level_metrics(
    level: Option<&WavemillLevel>,
    metrics: Option<&mut MaybeUninit<WavemillMetrics>>,
) -> WavemillStatus {
    guard(|| {
        let metrics = result(metrics, "metrics")?;
        let items = required(level, "level")?.metrics();
        *metrics = WavemillMetrics { items: start_of(items), count: items.len() };
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wavemill_level_free(level: Option<Box<WavemillLevel>>) {
    free(level);
}
