//! `wavemill export`.

use clap::Args;

use crate::{Error, Result};

#[derive(Args)]
pub struct Export {}

impl Export {
    pub fn run(self) -> Result<()> {
        Err(Error::input("not written yet"))
    }
}
