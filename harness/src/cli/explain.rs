//! `wavemill explain`.

use clap::Args;

use crate::{Error, Result};

#[derive(Args)]
pub struct Explain {}

impl Explain {
    pub fn run(self) -> Result<()> {
        Err(Error::input("not written yet"))
    }
}
