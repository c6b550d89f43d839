//! The other crates, each given the same model, minimum entropy and one attempt a call.

#[cfg(feature = "fastwfc")]
mod fast_wfc;
mod ghx;
mod gridbugs;

use std::time::Duration;

use wavemill::Generator;

/// Makes one attempt with a seed, and says whether it gave a map and how long it took.
pub type Contender = Box<dyn FnMut(u64) -> (bool, Duration)>;

/// Sets a crate up for a workload, if it can run it.
type Setup = fn(&Generator) -> Option<Contender>;

pub const PEERS: &[(&str, Setup)] = &[
    ("wfc", gridbugs::contender),
    ("ghx_proc_gen", ghx::contender),
    #[cfg(feature = "fastwfc")]
    ("fastwfc", fast_wfc::contender),
];
