//! Writing a picture of a level.

use super::{Encoded, Output};
use crate::base::Result;
use crate::render::png;

pub fn write(output: &Output<'_>) -> Result<Encoded> {
    Ok(png::encode(&png::draw(output.level, output.tileset)?)?.into())
}
