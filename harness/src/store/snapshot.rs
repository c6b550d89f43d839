//! A generator as plain data, for a process that has neither its files nor its run's folder.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Goal, Identity, Manifest, Run, recorded};
use wavemill_core::base::{Error, Result};
use wavemill_core::generate::Generator;
use wavemill_core::recipe::{Bundle, Source};

/// What a run folder records of a generator: a manifest, and the source's files.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    /// As JSON.
    manifest: String,
    bundle: Bundle,
}

impl Snapshot {
    /// The snapshot of a generator that was built from its source.
    pub fn of(generator: &Generator) -> Self {
        let goal = Goal { seed: 0, jobs: 0, accept: None, patience: None };
        let manifest = Manifest::new(generator, Identity::new(generator, &[], &[]), goal);
        Self::new(&manifest, generator.source().bundle())
    }

    /// The snapshot of a run's generator, whichever version made the run.
    pub fn of_run(run: &Run) -> Self {
        let manifest = run.manifest();
        let files = run.generator().source().bundle();
        Self::new(manifest, Bundle { options: manifest.options.clone(), ..files })
    }

    fn new(manifest: &Manifest, bundle: Bundle) -> Self {
        Self { manifest: serde_json::json!(manifest).to_string(), bundle }
    }

    /// The source, to compile anew.
    pub fn source(&self) -> Result<Source> {
        Source::from_bundle(&self.bundle)
    }

    /// A generator with the same size and tiles, as [`Run::generator`] is.
    pub fn generator(&self) -> Result<Generator> {
        let manifest: Manifest = serde_json::from_str(&self.manifest).map_err(Error::input)?;
        Ok(recorded::rebuild_from(&manifest, &self.bundle, Path::new(&manifest.source))?.generator)
    }
}
