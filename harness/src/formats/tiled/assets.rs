//! The tilesets and images that a written map needs. They go in a folder beside it, each under a
//! name made from its content, so that the map opens wherever it is and no name is ever reused.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::element::Element;
use super::load::Loaded;
use crate::{Files, files};

const FOLDER: &str = "tilesets";
/// Only pictures are copied, whatever file an `<image>` names.
const PICTURES: [&str; 10] = ["png", "jpg", "jpeg", "gif", "bmp", "webp", "svg", "tga", "tif", "tiff"];

/// Files by name.
#[derive(Debug, Default)]
pub struct Assets(BTreeMap<String, Arc<[u8]>>);

impl Assets {
    /// The files that a map uses, and its `<map>` with paths that lead to their copies.
    pub fn gather(files: &Files, loaded: &Loaded) -> (Self, Element) {
        let (mut assets, mut map) = (Self::default(), loaded.blank.clone());
        assets.take_images(files, &mut map, &loaded.origin.path, link);
        for reference in map.named_mut("tileset") {
            let Some(source) = reference.get("source") else { continue };
            let path = files::beside(&loaded.origin.path, Path::new(source));
            let mut tileset = loaded.external[&path].clone();
            assets.take_images(files, &mut tileset, &path, str::to_owned);
            reference.set("source", link(&assets.add(&path, "tsx", tileset.to_file().into_bytes().into())));
        }
        (assets, map)
    }

    /// An image that is missing keeps the path that it had, and Tiled asks for it as it did before.
    fn take_images(&mut self, files: &Files, element: &mut Element, within: &Path, link: fn(&str) -> String) {
        for image in element.find_all(&["image"]) {
            let path = files::beside(within, Path::new(image.get("source").unwrap_or("")));
            let extension = files::extension(&path);
            if PICTURES.contains(&extension.as_str())
                && let Ok(bytes) = files.bytes(&path)
            {
                image.set("source", link(&self.add(&path, &extension, bytes)));
            }
        }
    }

    fn add(&mut self, path: &Path, extension: &str, bytes: Arc<[u8]>) -> String {
        let name = name(&path.file_stem().unwrap_or_default().to_string_lossy(), &bytes, extension);
        self.0.insert(name.clone(), bytes);
        name
    }

    pub fn one(name: &str, bytes: Vec<u8>) -> Self {
        Self(BTreeMap::from([(name.to_owned(), bytes.into())]))
    }

    /// Each file, with the path that leads to it from the map.
    pub fn files(&self) -> Vec<(String, Arc<[u8]>)> {
        self.0.iter().map(|(name, bytes)| (link(name), bytes.clone())).collect()
    }
}

/// A name that is safe on any system, and that differs when the content does.
pub fn name(stem: &str, content: &[u8], extension: &str) -> String {
    let safe = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
    let stem: String = stem.chars().take(40).map(safe).collect();
    format!("{stem}-{:012x}.{extension}", xxh3_64(content) >> 16)
}

/// The path from a map to one of its files.
pub fn link(name: &str) -> String {
    format!("{FOLDER}/{name}")
}
