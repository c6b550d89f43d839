//! Running seeds on all cores, with the results handed over in seed order.
//!
//! Threads of a rayon pool claim runs of seeds. Before it starts a run, a thread puts a slot for the
//! result into a bounded channel, so the channel is in seed order and caps the work in flight.

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam::channel;
pub use wavemill_core::base::Cancel;

use wavemill_core::base::{Error, ErrorKind, Result};

/// How long a run of seeds should take: long enough to hide the hand-over, short enough to share out.
const RUN_TIME: Duration = Duration::from_millis(4);
const MAX_SEEDS_PER_RUN: u64 = 4096;
const RUNS_IN_FLIGHT_PER_THREAD: usize = 16;
const MAX_THREADS: usize = 1024;

/// A pool of worker threads.
pub struct Pool(rayon::ThreadPool);

impl Pool {
    /// A pool of that many threads, or of one per core.
    pub fn new(threads: Option<usize>) -> Result<Self> {
        if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads)) {
            return Err(Error::input(format!("there can be from 1 to {MAX_THREADS} threads")).in_place("--threads"));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        pool.map(Self).map_err(|error| Error::new(ErrorKind::Io, error))
    }

    /// How many threads it has.
    pub fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `work` in the pool, so that what it does in parallel keeps to these threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Cuts `seeds` into runs. Each thread makes its state with `start` and turns runs into results
    /// with `work`, which returns `None` if its flag stopped it. `take` gets the results in seed
    /// order, with no gaps, on the calling thread, until it breaks or `cancel` is set.
    ///
    /// Where runs begin and end depends on timing, so nothing that is kept may depend on it.
    pub fn in_order<State, T: Send, B>(
        &self,
        seeds: Range<u64>,
        cancel: &Cancel,
        start: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Range<u64>, &Cancel) -> Option<T> + Sync,
        mut take: impl FnMut(T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let (stop, threads) = (cancel.child(), self.threads());
        let (slots, results) = channel::bounded(RUNS_IN_FLIGHT_PER_THREAD * threads);
        let unclaimed = Mutex::new((seeds, Some(slots)));
        let claim = |wanted: u64| {
            let mut guard = unclaimed.lock().unwrap_or_else(PoisonError::into_inner);
            let (seeds, slots) = &mut *guard;
            if seeds.is_empty() || stop.is_set() {
                *slots = None;
            }
            let (slot, result) = channel::bounded(1);
            slots.as_ref()?.send(result).ok()?;
            let first = seeds.start;
            seeds.start += wanted.min((seeds.end - first).div_ceil(2 * threads as u64));
            Some((first..seeds.start, slot))
        };
        let run_all = || {
            // However this thread ends, even by a panic, the reader must not wait for more.
            let _close = OnDrop(|| unclaimed.lock().unwrap_or_else(PoisonError::into_inner).1 = None);
            let (mut state, mut wanted) = (None, 1);
            while let Some((run, slot)) = claim(wanted) {
                let began = Instant::now();
                let Some(result) = work(state.get_or_insert_with(&start), run, &stop) else { break };
                wanted = if began.elapsed() < RUN_TIME {
                    (2 * wanted).min(MAX_SEEDS_PER_RUN)
                } else {
                    (wanted * 3).div_ceil(4)
                };
                slot.send(result).ok();
            }
        };
        self.0.in_place_scope(|scope| {
            // A broadcast is never stolen, so a thread that waits inside a job cannot start a second loop.
            scope.spawn_broadcast(|_, _| run_all());
            let _stop = OnDrop(|| stop.set());
            results.into_iter().map_while(|result| result.recv().ok()).try_for_each(&mut take)
        })
    }
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
