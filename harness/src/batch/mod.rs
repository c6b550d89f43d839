//! Running many seeds of one generator: measuring, filtering and storing their maps, and choosing the best.
//!
//! ```
//! use wavemill::batch::{self, Options};
//! use wavemill::{Cancel, Generator, Recipe, Source};
//!
//! let generator = Generator::new(Source::open("beach", Recipe::default())?)?;
//! let options = Options { jobs: Some(200), ..Options::default() };
//! let summary = batch::run(&generator, &options, &Cancel::default(), |_progress| {})?;
//! println!("{} of {} jobs met a contradiction", summary.contradicted, summary.jobs);
//! # Ok::<(), wavemill::Error>(())
//! ```
//!
//! Threads turn ranges of seeds into [`Piece`]s, and one [`Writer`] takes them in seed order. To
//! spread a run over machines, send them the writer's [`Task`] and bring their pieces back.

mod distinct;
mod finish;
mod merge;
mod options;
mod piece;
mod range;
mod recheck;
mod report;
mod resume;
mod spread;
mod stored;
mod summary;
mod tally;
mod task;
mod writer;

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};

pub use self::distinct::Distinct;
pub use self::merge::merge;
pub use self::options::Options;
pub use self::piece::Piece;
pub(crate) use self::range::{axis, heat_map};
pub(crate) use self::spread::Spread;
pub use self::spread::{Distribution, Histogram};
pub use self::summary::{End, Rejections, Summary, Winner};
pub use self::task::{Prepared, Runner, Task};
pub use self::writer::{Progress, Writer};
use crate::pool::Pool;
pub use crate::store::Goal;
use wavemill_core::analysis::metrics::Metric;
use wavemill_core::base::{Cancel, Result};
use wavemill_core::generate::Generator;

/// Runs a batch on this machine's cores. `progress` is called on the calling thread, at the start
/// and then often. A run that is cancelled or capped still has a summary: see [`Summary::verdict`].
pub fn run(
    generator: &Generator,
    options: &Options,
    cancel: &Cancel,
    progress: impl FnMut(Progress),
) -> Result<Summary> {
    run_with(generator, options, &[], cancel, progress)
}

/// The same with metrics of your own, which requirements and the rank may name. If one panics, the jobs before it
/// are left as a run that can be resumed, and the panic goes on.
pub fn run_with(
    generator: &Generator,
    options: &Options,
    own: &[Box<dyn Metric>],
    cancel: &Cancel,
    mut progress: impl FnMut(Progress),
) -> Result<Summary> {
    let pool = Pool::new(options.threads)?;
    let mut writer = Writer::with_metrics(generator, options, own, cancel)?;
    let task = writer.prepared(own)?;
    progress(writer.progress());
    let seeds = writer.remaining();
    let take = |piece: Piece| {
        let pushed = writer.push(&piece);
        progress(writer.progress());
        if writer.remaining().is_empty() || pushed.is_err() {
            ControlFlow::Break(pushed)
        } else {
            ControlFlow::Continue(())
        }
    };
    let work = |runner: &mut Runner, seeds, cancel: &Cancel| runner.run(seeds, cancel).ok();
    match panic::catch_unwind(AssertUnwindSafe(|| pool.in_order(seeds, cancel, || task.runner(), work, take))) {
        Ok(ended) => ended.break_value().transpose()?,
        Err(cause) => {
            pool.install(|| writer.abandon());
            panic::resume_unwind(cause)
        }
    };
    pool.install(|| writer.finish(cancel))
}
