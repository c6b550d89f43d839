//! `wavemill batch`.

use clap::Args;

use crate::{Error, Result};

#[derive(Args)]
pub struct Batch {}

impl Batch {
    pub fn run(self) -> Result<()> {
        Err(Error::input("not written yet"))
    }
}
