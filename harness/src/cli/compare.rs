//! `wavemill compare`.

use clap::Args;

use crate::{Error, Result};

#[derive(Args)]
pub struct Compare {}

impl Compare {
    pub fn run(self) -> Result<()> {
        Err(Error::input("not written yet"))
    }
}
