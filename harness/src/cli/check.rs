//! `wavemill check`.

use clap::Args;

use crate::{Error, Result};

#[derive(Args)]
pub struct Check {}

impl Check {
    pub fn run(self) -> Result<()> {
        Err(Error::input("not written yet"))
    }
}
