//! The record of the files that we wrote in a folder: a line of JSON for each.
//!
//! Lines are only added, and before their files are written. So processes can share a folder, and a
//! crash leaves no file of ours unknown.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::unwritable;
use crate::base::{Error, Result};

pub const RECORD: &str = ".wavemill.log";

/// For a file's name and hash, the last work that wrote it.
#[derive(Debug, Default)]
pub struct Record(FxHashMap<(String, String), String>);

impl Record {
    /// A line that cannot be read proves nothing, and its file counts as someone else's.
    pub fn read(folder: &Path) -> Self {
        let text = fs::read(folder.join(RECORD)).unwrap_or_default();
        let mut record = Self::default();
        for line in text.split(|&byte| byte == b'\n') {
            if let Ok((name, hash, work)) = serde_json::from_slice(line) {
                record.0.insert((name, hash), work);
            }
        }
        record
    }

    pub fn append(folder: &Path, name: &str, content: impl Read, work: &str) -> Result<()> {
        let path = folder.join(RECORD);
        let append = || {
            let line = serde_json::json!([name, hash_of(content)?, work]).to_string() + "\n";
            fs::create_dir_all(folder)?;
            File::options().append(true).create(true).open(&path)?.write_all(line.as_bytes())
        };
        append().map_err(|error| unwritable(&path, &error))
    }

    /// The work that wrote the file as it now is.
    pub fn work(&self, folder: &Path, name: &str) -> Result<Option<&str>> {
        let path = folder.join(name);
        if !path.is_file() || !self.lists(name) {
            return Ok(None);
        }
        let hash = File::open(&path).and_then(hash_of).map_err(|error| Error::io(&path, error))?;
        Ok(self.0.get(&(name.to_owned(), hash)).map(String::as_str))
    }

    /// Whether we ever wrote a file of this name.
    pub fn lists(&self, name: &str) -> bool {
        self.0.keys().any(|(listed, _)| listed == name)
    }
}

fn hash_of(mut content: impl Read) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    io::copy(&mut content, &mut hasher)?;
    Ok(format!("{:032x}", hasher.digest128()))
}
