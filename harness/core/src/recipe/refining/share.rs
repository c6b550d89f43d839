//! How shares of a map, and the area to redo, are written.

use std::fmt;
use std::str::FromStr;

use crate::base::words::as_text;
use crate::recipe::{Area, Notation};

/// A number from 0 to 1, written `0.3` or `30%`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fraction(pub f64);

impl FromStr for Fraction {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let share = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
            None => text.trim().parse(),
        };
        match share {
            Ok(share) if (0.0..=1.0).contains(&share) => Ok(Self(share)),
            _ => Err(format!("`{text}` is not a share: write it from 0 to 1, or from 0% to 100%")),
        }
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

as_text!(Fraction, "");

/// `--share`.
#[derive(Debug, Clone, PartialEq)]
pub struct TileShare {
    /// Whose share.
    pub tiles: String,
    /// From 0 to 1.
    pub share: f64,
}

impl Notation for TileShare {
    const HELP: &str = "TILE=SHARE, as in water=30% or water=0.3";

    fn read(text: &str) -> Option<Self> {
        let (tiles, share) = text.rsplit_once('=').filter(|(tiles, _)| !tiles.is_empty())?;
        Some(Self { tiles: tiles.to_owned(), share: share.parse::<Fraction>().ok()?.0 })
    }
}

impl Notation for Area {
    const HELP: &str = "X,Y with whole numbers from 0, or ranges as in 0..9,..";

    fn read(text: &str) -> Option<Self> {
        Area::read(text)
    }
}
