//! The post-pass: mending a solved map's connectivity, and placing markers on it.

use crate::{Generator, Level, Result};

/// One thread's post-pass.
pub struct Finisher {}

impl Finisher {
    /// Refuses options that cannot work for this generator.
    pub fn validate(_generator: &Generator) -> Result<()> {
        Ok(())
    }

    /// The post-pass that the recipe asks for, if any.
    pub fn new(_generator: &Generator) -> Option<Self> {
        None
    }

    pub fn finish(&mut self, _generator: &Generator, _level: &mut Level) {}
}
