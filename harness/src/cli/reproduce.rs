//! `wavemill reproduce`.

use clap::Args;

use crate::{Error, Result};

#[derive(Args)]
pub struct Reproduce {}

impl Reproduce {
    pub fn run(self) -> Result<()> {
        Err(Error::input("not written yet"))
    }
}
