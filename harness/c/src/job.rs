//! Making a level: in one call, or a few decisions at a time.

use std::mem::MaybeUninit;
use std::sync::{Arc, Mutex, MutexGuard};

use wavemill_core::engine::{Status, TileId};
use wavemill_core::export::Finished;
use wavemill_core::{Cancel, Error, ErrorKind, Generator, Pin, Result, Worker};

use crate::arguments::{array, null, position, required, result};
use crate::cancel::WavemillCancel;
use crate::generator::{Shared, WavemillGenerator};
use crate::level::WavemillLevel;
use crate::status::{WavemillStatus, free, guard};

/// In place of a tile's number, for a cell that has no tile yet.
pub const WAVEMILL_UNDECIDED: i32 = -1;

/// A tile that one level must have at one cell.
#[repr(C)]
pub struct WavemillPin {
    pub x: i32,
    pub y: i32,
    pub z: i32,
    /// The tile's number, as from wavemill_find_tile.
    pub tile: i32,
}

impl WavemillPin {
    fn checked(&self, generator: &Generator) -> Result<Pin> {
        let position = position([self.x, self.y, self.z], generator.grid().size())?;
        let count = generator.tileset().tiles.len();
        match TileId::try_from(self.tile) {
            Ok(tile) if usize::from(tile) < count => Ok(Pin { position, tile }),
            _ => Err(Error::input(format!("there is no tile {}, of {count} tiles", self.tile))
                .help("look its number up by its name")),
        }
    }
}

/// What a job is doing. It may go back from refining to searching.
#[repr(C)]
#[derive(Default)]
pub enum WavemillPhase {
    #[default]
    Searching = 0,
    Refining = 1,
    /// It gave its level, or failed.
    Ended = 2,
}

/// How far a job is.
#[repr(C)]
#[derive(Default)]
pub struct WavemillProgress {
    pub phase: WavemillPhase,
    /// The share of that phase which is done, from 0 to 1. It falls when the search backs up.
    pub share: f64,
}

/// One seed's level in the making.
pub struct WavemillJob(Mutex<Job>);

impl WavemillJob {
    fn lock(&self) -> MutexGuard<'_, Job> {
        self.0.lock().expect("an earlier call on this job panicked")
    }
}

struct Job {
    shared: Arc<Shared>,
    seed: u64,
    has_pins: bool,
    /// Missing if a step was cut short, which leaves a worker in no state to be used again.
    worker: Option<Box<Worker>>,
    /// How it ended, if it has.
    ending: Option<Result<()>>,
}

impl Job {
    fn start(generator: &WavemillGenerator, seed: u64, pins: &[WavemillPin]) -> Result<Self> {
        let shared = generator.shared().clone();
        let mut checked = Vec::with_capacity(pins.len());
        for (index, pin) in pins.iter().enumerate() {
            checked.push(pin.checked(&shared.generator).map_err(|error| error.in_place(format!("pins[{index}]")))?);
        }
        let mut worker = shared.take_worker();
        let started = worker.start(seed, &checked);
        let job = Self { shared, seed, has_pins: !pins.is_empty(), worker: Some(worker), ending: None };
        started.map(|()| job)
    }

    /// The level, once the job has ended. Every later step gives the same level, or the same error.
    fn step(&mut self, decisions: u64, cancel: Option<&WavemillCancel>) -> Result<Option<Box<WavemillLevel>>> {
        if let Some(Err(error)) = &self.ending {
            return Err(error.clone());
        }
        let cancel = cancel.map_or_else(Cancel::default, |cancel| cancel.0.clone());
        let mut worker = self.worker.take().expect("a job that has not failed has its worker");
        let stepped = self.advance(&mut worker, decisions, &cancel);
        self.ending = match &stepped {
            Ok(None) => None,
            Ok(Some(_)) => Some(Ok(())),
            Err(error) => Some(Err(error.clone())),
        };
        if !stepped.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
            self.worker = Some(worker);
        }
        stepped
    }

    fn advance(&self, worker: &mut Worker, decisions: u64, cancel: &Cancel) -> Result<Option<Box<WavemillLevel>>> {
        let Some(outcome) = worker.advance(decisions, cancel)? else { return Ok(None) };
        if outcome.status != Status::Solved {
            return Err(worker.failure(self.seed, &outcome));
        }
        let search = if self.has_pins { None } else { Some(outcome) };
        let Shared { generator, metrics, .. } = &*self.shared;
        let finished = Finished::solved(generator, worker.level().clone(), search, metrics);
        Ok(Some(WavemillLevel::new(finished)))
    }

    fn tile(&self, position: [usize; 3]) -> i32 {
        let tile = self.worker.as_ref().and_then(|worker| worker.tile(position));
        tile.map_or(WAVEMILL_UNDECIDED, i32::from)
    }

    fn progress(&self) -> WavemillProgress {
        let (None, Some(worker)) = (&self.ending, &self.worker) else {
            return WavemillProgress { phase: WavemillPhase::Ended, share: 1.0 };
        };
        if let Some(refinement) = worker.refinement() {
            return WavemillProgress { phase: WavemillPhase::Refining, share: refinement.progress() };
        }
        let Some(wave) = worker.wave() else { return WavemillProgress::default() };
        let inside = (0..wave.grid().sites()).filter(|&site| !wave.is_void(site));
        let decided = inside.clone().filter(|&site| wave.is_decided(site)).count();
        WavemillProgress { phase: WavemillPhase::Searching, share: decided as f64 / inside.count().max(1) as f64 }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some(worker) = self.worker.take() {
            self.shared.return_worker(worker);
        }
    }
}

/// Makes a seed's level. Without pins it is that of `wavemill generate --seed`. Calls reuse the solver's memory.
///
/// The pins hold for this call alone, beside the recipe's constraints. Worlds and maps in stages take none.
/// `pins` may be NULL if `pin_count` is 0, and `cancel` may be NULL.
///
/// # Safety
/// `pins` has `pin_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_generate(
    generator: Option<&WavemillGenerator>,
    seed: u64,
    pins: *const WavemillPin,
    pin_count: usize,
    cancel: Option<&WavemillCancel>,
    level: Option<&mut MaybeUninit<Option<Box<WavemillLevel>>>>,
) -> WavemillStatus {
    guard(|| {
        let level = result(level, "level")?;
        // SAFETY: the caller passes that many pins.
        let pins = unsafe { array(pins, pin_count, "pins") }?;
        let mut job = Job::start(required(generator, "generator")?, seed, pins)?;
        while level.is_none() {
            *level = job.step(u64::MAX, cancel)?;
        }
        Ok(())
    })
}

/// Begins the job that wavemill_generate would run, for wavemill_job_step to spread over frames.
///
/// # Safety
/// `pins` has `pin_count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_job_start(
    generator: Option<&WavemillGenerator>,
    seed: u64,
    pins: *const WavemillPin,
    pin_count: usize,
    job: Option<&mut MaybeUninit<Option<Box<WavemillJob>>>>,
) -> WavemillStatus {
    guard(|| {
        let job = result(job, "job")?;
        // SAFETY: the caller passes that many pins.
        let pins = unsafe { array(pins, pin_count, "pins") }?;
        let started = Job::start(required(generator, "generator")?, seed, pins)?;
        *job = Some(Box::new(WavemillJob(Mutex::new(started))));
        Ok(())
    })
}

/// Makes up to that many decisions, at least 1, or does as much refinement. `*level` is NULL until the job has ended.
/// How a job is cut into steps never changes its level. `cancel` may be NULL.
///
/// The last step also connects the map and places its markers, and a world or a map in stages takes one step.
/// A step after the last gives another copy of the level, or the same error. A step that is cancelled is the last.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_job_step(
    job: Option<&WavemillJob>,
    decisions: i32,
    cancel: Option<&WavemillCancel>,
    level: Option<&mut MaybeUninit<Option<Box<WavemillLevel>>>>,
) -> WavemillStatus {
    guard(|| {
        let level = result(level, "level")?;
        if decisions < 1 {
            return Err(Error::input(format!("a step cannot make {decisions} decisions")).help("ask for at least 1"));
        }
        *level = required(job, "job")?.lock().step(decisions as u64, cancel)?;
        Ok(())
    })
}

/// The tile that a cell has so far, or WAVEMILL_UNDECIDED. It may change until the job ends.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_job_tile(
    job: Option<&WavemillJob>,
    x: i32,
    y: i32,
    z: i32,
    tile: Option<&mut MaybeUninit<i32>>,
) -> WavemillStatus {
    guard(|| {
        let tile = result(tile, "tile")?;
        let job = required(job, "job")?.lock();
        *tile = job.tile(position([x, y, z], job.shared.generator.grid().size())?);
        Ok(())
    })
}

/// The same for every cell, in the order of a level's tiles. `count` must be width * height * depth.
///
/// # Safety
/// `tiles` has room for `count` items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_job_tiles(
    job: Option<&WavemillJob>,
    tiles: *mut i32,
    count: usize,
) -> WavemillStatus {
    guard(|| {
        let job = required(job, "job")?.lock();
        let grid = job.shared.generator.grid();
        if count != grid.sites() {
            let error = Error::input(format!("`tiles` has room for {count} cells, and the map has {}", grid.sites()));
            return Err(error.help("give it width * height * depth"));
        }
        if tiles.is_null() {
            return Err(null("tiles"));
        }
        for site in 0..count {
            // SAFETY: `tiles` is not NULL, and the caller has room there for `count` items.
            unsafe { tiles.add(site).write(job.tile(grid.position(site))) };
        }
        Ok(())
    })
}

/// How far a job is. During the search it looks at every cell, so call it once a frame, not once a step.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_job_progress(
    job: Option<&WavemillJob>,
    progress: Option<&mut MaybeUninit<WavemillProgress>>,
) -> WavemillStatus {
    guard(|| {
        let progress = result(progress, "progress")?;
        *progress = required(job, "job")?.lock().progress();
        Ok(())
    })
}

/// Frees a job, whether it has ended or not. The generator's next job reuses its memory.
#[unsafe(no_mangle)]
pub extern "C" fn wavemill_job_free(job: Option<Box<WavemillJob>>) {
    free(job);
}
