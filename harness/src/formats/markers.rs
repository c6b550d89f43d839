//! Showing a level's markers on its picture and in the terminal.

use image::RgbaImage;

use crate::Level;

/// Draws the markers on a picture of a flat map.
pub fn draw(_level: &Level, _picture: &mut RgbaImage) {}
