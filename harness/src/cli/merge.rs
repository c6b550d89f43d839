//! `wavemill merge`.

use clap::Args;

use crate::{Error, Result};

#[derive(Args)]
pub struct Merge {}

impl Merge {
    pub fn run(self) -> Result<()> {
        Err(Error::input("not written yet"))
    }
}
