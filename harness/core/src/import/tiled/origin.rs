//! The file that a tree came from, for errors that point into it.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::{json, xml};
use crate::base::{Error, Files, Result, files};
use crate::tiles::tiled::Element;

pub struct Origin {
    pub path: PathBuf,
    text: String,
}

impl Origin {
    /// Parses a file, as XML or JSON, whose root element must have one of the names in `roots`.
    pub fn open(files: &Files, path: &Path, roots: &[&str]) -> Result<(Self, Element)> {
        let origin = Self { path: path.to_owned(), text: files.text(path)? };
        let is_json = origin.text.trim_start().starts_with(['{', '[']);
        let mut root = if is_json { json::parse(path, &origin.text)? } else { xml::parse(path, &origin.text)? };
        if !roots.contains(&root.name.as_str()) {
            let error = origin.blame(&root, format!("this is a <{}>, not a Tiled <{}>", root.name, roots[0]));
            return Err(error.help("a map is a .tmx or .tmj file, and a tileset a .tsx or .tsj file"));
        }
        // They name a file that exporting a level from Tiled would overwrite.
        root.prune(&["editorsettings"]);
        Ok((origin, root))
    }

    /// Where a path that is written in this file leads.
    pub fn resolve(&self, path: &str) -> PathBuf {
        files::beside(&self.path, Path::new(path))
    }

    pub fn blame(&self, element: &Element, message: impl Display) -> Error {
        let error = Error::input(message);
        match element.get("name") {
            _ if !element.span.is_empty() => error.at(&self.path, &self.text, element.span.clone()),
            Some(name) => error.in_place(format!("{}, {} `{name}`", self.path.display(), element.name)),
            None => error.in_file(&self.path),
        }
    }

    /// An attribute's value, or `default` if it is left out and may be.
    pub fn number<T: FromStr>(&self, element: &Element, key: &str, default: Option<T>) -> Result<T> {
        let (number, message) = match element.string(key) {
            "" => (default, format!("<{}> has no `{key}`", element.name)),
            text => (element.parsed(key), format!("`{key}` cannot be `{text:.40}`")),
        };
        number.ok_or_else(|| self.blame(element, message).help("write a number, or save the file again from Tiled"))
    }

    /// Two attributes that go together, such as a width and a height.
    pub fn pair<T: FromStr + Copy>(&self, element: &Element, keys: [&str; 2], default: Option<T>) -> Result<[T; 2]> {
        Ok([self.number(element, keys[0], default)?, self.number(element, keys[1], default)?])
    }

    /// The width and height in pixels of a cell or a tile.
    pub fn tile_size(&self, element: &Element) -> Result<[u32; 2]> {
        const MAX_SIDE: u32 = 8192;
        let sides = self.pair(element, ["tilewidth", "tileheight"], None)?;
        if !sides.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            let error = self.blame(element, format!("tiles cannot be {}×{} pixels", sides[0], sides[1]));
            return Err(error.help(format!("each side must be from 1 to {MAX_SIDE}")));
        }
        Ok(sides)
    }
}

/// Red, green, blue and alpha, from Tiled's `#rrggbb` or `#aarrggbb`.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some([red, green, blue, 255]),
        8 => Some([red, green, blue, alpha]),
        _ => None,
    }
}
