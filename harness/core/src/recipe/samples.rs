//! Which files a list of samples, or a folder of them, stands for.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::base::files::{self, Files};
use crate::base::{Error, Result};

/// The most samples of one model.
const MAX_SAMPLES: usize = 4096;
/// The extensions of each kind of sample that is never there for another's sake, as a picture may be.
const KINDS: [&[&str]; 5] = [&["tmx", "tmj"], &["txt"], &["csv"], &["vox"], &["mid", "midi"]];
/// The stems of the text files that come with levels and are none.
const NOTES: [&str; 6] = ["readme", "license", "licence", "copying", "credits", "changelog"];

/// The files that `paths` name, with each folder's samples in its place. The files in `others` play another part.
pub(super) fn expand(files: &Files, paths: Vec<PathBuf>, others: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_list = paths.len() > 1;
    let mut samples = Vec::new();
    for path in paths {
        if files.is_folder(&path) {
            samples.extend(in_folder(files, &path, others)?);
        } else if is_list && ["toml", "xml", "tsx", "tsj"].contains(&files::extension(&path).as_str()) {
            let error = Error::input("this is no sample, so it cannot be one of several").in_file(&path);
            return Err(error.help("name samples alone, or set these side by side with `wavemill compare`"));
        } else {
            samples.push(path);
        }
        if samples.len() > MAX_SAMPLES {
            let error = Error::input(format!("there are more than the limit of {MAX_SAMPLES} samples"));
            return Err(error.at_key(&["source"]).help("learn from some of them"));
        }
    }
    Ok(samples)
}

/// A folder's samples, in the order of their names.
fn in_folder(files: &Files, folder: &Path, others: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let with = |extensions: &[&str]| {
        let mut paths: Vec<PathBuf> = extensions.iter().flat_map(|extension| files.list(folder, extension)).collect();
        paths.retain(|path| !is_aside(path) && !others.iter().any(|other| files::is_same(other, path)));
        paths.sort();
        paths
    };
    let mut kinds: Vec<Vec<PathBuf>> = KINDS.iter().map(|extensions| with(extensions)).collect();
    kinds.retain(|paths| !paths.is_empty());
    if let [first, second, ..] = &kinds[..] {
        let [first, second] = [first, second].map(|paths| files::extension(&paths[0]));
        let error = Error::input(format!("the folder holds both .{first} and .{second} samples")).in_file(folder);
        return Err(error.help(format!("name the files, as in {}", folder.join(format!("*.{first}")).display())));
    }
    let mut samples = kinds.pop().unwrap_or_default();
    if samples.is_empty() {
        samples = with(&["json"]);
        samples.retain(|path| files.text(path).is_ok_and(|text| text.contains("\"tilelayer\"")));
    }
    if samples.is_empty() {
        samples = with(&["png"]);
    }
    if samples.is_empty() {
        let error = Error::input("the folder holds no samples").in_file(folder);
        return Err(error.help("name a file, or a folder with .tmx, .tmj, .txt, .csv, .png, .vox or .mid files in it"));
    }
    for path in &samples {
        files::check_name(path)?;
    }
    Ok(samples)
}

/// Whether a file is hidden, an editor's lock, or a note to the reader.
fn is_aside(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    stem.starts_with('.') || stem.starts_with("~$") || NOTES.contains(&stem.as_str())
}

/// Writes one path as itself, and any other number as a list.
pub(super) fn serialize<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    match paths {
        [only] => only.serialize(serializer),
        _ => paths.serialize(serializer),
    }
}
