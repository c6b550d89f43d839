//! How a picture is cut into tiles, and how tiles are matched by their art.

use serde::{Deserialize, Serialize};

use crate::base::words::as_text;

/// How a picture is cut into tiles, and how tiles are matched by their art.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Pictures as tiles", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct PictureOptions {
    /// Cut a .png into tiles of N or WxH pixels. With 1 it is a texture, whatever it looks like
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub tile_size: Option<Pixels>,
    /// The pixels before the first tile: N, or LEFTxTOP. What is left after the last whole tile is dropped
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub tile_margin: Option<Pixels>,
    /// The pixels between tiles: N, or ACROSSxDOWN
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub tile_spacing: Option<Pixels>,
    /// What a cut picture is: level (a screenshot to learn from) or sheet (tiles, matched by their edges)
    #[cfg_attr(feature = "clap", arg(long, value_name = "KIND", value_parser = crate::base::words::word::<PictureKind>))]
    pub picture: Option<PictureKind>,
    /// How far two pixels that meet at a seam may differ, from 0 to 255 in each channel [default: 70]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub seam_tolerance: Option<u8>,
}

/// What a picture that is cut into tiles shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PictureKind {
    /// A level, whose tiles stand as they may in a map.
    #[serde(alias = "screenshot")]
    Level,
    /// Tiles in any order.
    Sheet,
}

/// A length across and a length down, written `16` or `16x24`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Pixels(pub [u32; 2]);

impl std::str::FromStr for Pixels {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let length = |part: &str| part.trim().parse::<u16>().ok().map(u32::from);
        let lengths: Option<Vec<u32>> = text.split(['x', 'X', '×', ',']).map(length).collect();
        match lengths.as_deref() {
            Some(&[both]) => Ok(Self([both; 2])),
            Some(&[across, down]) => Ok(Self([across, down])),
            _ => Err(format!("`{text}` is not a length in pixels: write a whole number such as 16, or two as 16x24")),
        }
    }
}

impl std::fmt::Display for Pixels {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [across, down] = self.0;
        if across == down { write!(out, "{across}") } else { write!(out, "{across}x{down}") }
    }
}

as_text!(Pixels, "x");
