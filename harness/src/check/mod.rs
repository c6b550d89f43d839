//! `wavemill check`: everything that can be found out about a source, with short batches and a report.
//!
//! ```
//! use wavemill::{Recipe, Source, diagnose};
//!
//! let source = Source::open("terrain", Recipe::from_toml("pin = ['0,0=water', '1,0=forest']")?)?;
//! let checkup = diagnose::check(source, Some(10))?;
//! assert_eq!(checkup.findings[0].kind, "impossible");
//! # Ok::<(), wavemill::Error>(())
//! ```

mod checkup;
mod heat_map;
mod page;
mod summary;
mod trial_runs;

pub use checkup::{Checkup, check};
pub use trial_runs::{Pilot, Trial};
