//! A folder in which we choose the files' names.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::record::Record;
use super::{check_not_input, check_writable, unwritable, write, write_from};
use crate::base::{Error, Files, Result, files};

/// A file's path inside a folder, with `/` between its parts, and its content.
pub type NamedFile = (String, Vec<u8>);

/// A folder to write in. A file there is replaced only if the same work wrote it and it has not been
/// edited since, or if overwriting was asked for.
///
/// ```no_run
/// # use wavemill_core::export::disk::OutFolder;
/// let folder = OutFolder::new("study").for_work("my study");
/// folder.reserve(&["summary.csv", "plots/"])?; // before the work
/// folder.save(&[("summary.csv".to_owned(), b"jobs\n100\n".to_vec())])?;
/// # Ok::<(), wavemill_core::Error>(())
/// ```
#[derive(Debug)]
pub struct OutFolder {
    path: PathBuf,
    /// Without it nothing is recorded, and so no file that differs is replaced.
    work: Option<String>,
    overwrite: bool,
    inputs: Vec<Files>,
    /// Read when a file is first found in the way.
    record: OnceLock<Record>,
}

impl OutFolder {
    /// A folder for files that are written once. It need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), work: None, overwrite: false, inputs: Vec::new(), record: OnceLock::new() }
    }

    /// Names the work, such as a command. Its files are recorded, so that it can replace them later.
    pub fn for_work(self, work: impl Into<String>) -> Self {
        Self { work: Some(work.into()), ..self }
    }

    /// Whether to replace other files too. An input or a read-only file is still refused.
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// Never replaces a file that was read through `inputs`.
    pub fn sparing(mut self, inputs: &Files) -> Self {
        self.inputs.push(inputs.clone());
        self
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether anything has this name, even a link that leads nowhere.
    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).symlink_metadata().is_ok()
    }

    /// Before the work starts, refuses a folder that could not take files of these names. A name that
    /// ends in `/` stands for every file in that subfolder.
    pub fn reserve(&self, names: &[&str]) -> Result<()> {
        files::check_name(&self.path)?;
        if self.path.exists() && !self.path.is_dir() {
            let error = Error::input("this is a file, and a folder is needed").in_file(&self.path);
            return Err(error.help("choose another --out"));
        }
        for name in self.expand(names) {
            self.check(&name, None)?;
        }
        let trial = fs::create_dir_all(&self.path).and_then(|()| tempfile::tempfile_in(&self.path));
        trial.map(drop).map_err(|error| unwritable(&self.path, &error))
    }

    /// Writes all of the files, or none if one is refused.
    pub fn save(&self, files: &[NamedFile]) -> Result<()> {
        for (name, bytes) in files {
            self.check(name, Some(bytes))?;
        }
        for (name, bytes) in files {
            self.write(name, bytes)?;
        }
        Ok(())
    }

    /// As [`Self::save`], and removes our unedited files among `names` that are not written this time.
    pub fn save_in_place_of(&self, names: &[&str], files: &[NamedFile]) -> Result<()> {
        self.save(files)?;
        for name in self.expand(names) {
            let is_left_over = files.iter().all(|(written, _)| *written != name);
            if is_left_over && self.record().work(&self.path, &name)?.is_some() {
                self.remove_if_replaceable(&name)?;
            }
        }
        Ok(())
    }

    /// Writes a file that is too large to hold in memory, whose content `fill` gives.
    pub fn save_streamed(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.check(name, None)?;
        let path = self.path.join(name);
        let failed = |error| unwritable(&path, &error);
        // The record needs the whole content before the file takes its name.
        let mut draft =
            fs::create_dir_all(&self.path).and_then(|()| tempfile::tempfile_in(&self.path)).map_err(failed)?;
        fill(&mut draft)?;
        if let Some(work) = &self.work {
            draft.rewind().map_err(failed)?;
            Record::append(&self.path, name, &draft, work)?;
        }
        draft.rewind().map_err(failed)?;
        write_from(&path, draft)
    }

    /// Refuses a name whose file may not be replaced. One that already holds `bytes` is in nobody's way.
    pub fn check(&self, name: &str, bytes: Option<&[u8]>) -> Result<()> {
        let path = self.path.join(name);
        if !self.has(name) || bytes.is_some_and(|bytes| holds(&path, bytes)) {
            return Ok(());
        }
        for inputs in &self.inputs {
            check_not_input(&path, inputs)?;
        }
        check_writable(&path)?;
        if self.overwrite {
            return Ok(());
        }
        let reason = match self.record().work(&self.path, name)? {
            Some(work) if Some(work) == self.work.as_deref() => return Ok(()),
            Some(work) => format!("this file holds the results of `{work}`"),
            None if self.record().lists(name) => "this file has been edited since it was written".to_owned(),
            None => "a different file already has this name".to_owned(),
        };
        Err(Error::input(reason).in_file(&path).help("choose another --out, or add --overwrite to replace it"))
    }

    /// Writes a file that has passed [`Self::check`].
    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let is_there = holds(&path, bytes);
        if let Some(work) = &self.work
            && !(is_there && self.record().work(&self.path, name)? == Some(work))
        {
            Record::append(&self.path, name, bytes, work)?;
        }
        if is_there { Ok(()) } else { write(&path, bytes) }
    }

    /// Removes a file unless it would be refused a replacement.
    pub(super) fn remove_if_replaceable(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        if path.is_file() && self.check(name, None).is_ok() {
            fs::remove_file(&path).map_err(|error| Error::io(&path, error))?;
        }
        Ok(())
    }

    fn expand(&self, names: &[&str]) -> Vec<String> {
        let mut expanded = Vec::new();
        for &name in names {
            if name.ends_with('/') {
                let entries = fs::read_dir(self.path.join(name)).into_iter().flatten().flatten();
                let visible = entries.filter_map(|entry| entry.file_name().into_string().ok());
                expanded.extend(visible.filter(|file| !file.starts_with('.')).map(|file| format!("{name}{file}")));
            } else {
                expanded.push(name.to_owned());
            }
        }
        expanded
    }

    fn record(&self) -> &Record {
        self.record.get_or_init(|| Record::read(&self.path))
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let has_length = path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64);
    has_length && fs::read(path).is_ok_and(|old| old == bytes)
}
