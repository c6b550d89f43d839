//! Writing to the disk, under one rule: no file is replaced unasked.
//!
//! - Naming the very file is asking for it: [`write`] and [`Output::save`](crate::formats::Output::save).
//! - A file whose name we choose goes through an [`OutFolder`], which replaces only what the same
//!   work wrote and nobody has edited since.
//! - Either way a read-only file is refused, a symbolic link is written through, and a file is
//!   replaced whole or not at all.

mod folder;
mod level;
mod record;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::RwLock;

pub use self::folder::{NamedFile, OutFolder};
pub use self::level::write_assets;
pub use self::level::{markers_name, write_level};
use crate::base::{Error, Files, Result, files};

/// How the names begin of the files that [`write`] leaves behind when it is killed.
pub const TEMPORARY: &str = ".wavemill-";
/// The longest chain of symbolic links, as in Linux.
const MAX_LINKS: usize = 40;

/// Shared by whatever is writing a file, so that the process can wait for it before it ends.
static WRITING: RwLock<()> = RwLock::new(());

/// Writes a whole file or leaves the old one as it was. Makes the folders that lead to it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_from(path, bytes)
}

fn write_from(path: &Path, content: impl Read) -> Result<()> {
    check_writable(path)?;
    let _writing = WRITING.read();
    replace(path, content).map_err(|error| unwritable(path, &error))
}

/// Before the work starts, refuses a file that the user named if it is among `inputs` or cannot be written.
pub fn check_output(path: &Path, inputs: &Files) -> Result<()> {
    files::check_name(path)?;
    check_not_input(path, inputs)?;
    check_writable(path)
}

fn check_not_input(path: &Path, inputs: &Files) -> Result<()> {
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    // The files of a stored run were not read from here, but may still lie where they did.
    let leads_there = |name: &String| Path::new(name).canonicalize().is_ok_and(|read| read == target);
    if inputs.has_read(&target) || inputs.contents().keys().any(leads_there) {
        let error = Error::input("this file is an input, and writing it would replace it");
        return Err(error.in_file(path).help("choose another name for --out"));
    }
    Ok(())
}

fn check_writable(path: &Path) -> Result<()> {
    let Ok(old) = path.metadata() else { return Ok(()) };
    if old.is_dir() {
        return Err(Error::input("a folder has this name").in_file(path).help("move it, or choose another --out"));
    }
    if old.permissions().readonly() {
        let error = Error::input("this file is read-only").in_file(path);
        return Err(error.help("make it writable, or choose another --out"));
    }
    Ok(())
}

/// Ends the process as soon as that would leave no temporary file behind.
pub fn exit_between_writes(code: u8) -> ! {
    let _no_writer = WRITING.write();
    std::process::exit(code.into())
}

fn replace(path: &Path, mut content: impl Read) -> io::Result<()> {
    let old = path.metadata().ok();
    // A pipe or a device must stay what it is.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return io::copy(&mut content, &mut fs::File::create(path)?).map(drop);
    }
    let target = follow_links(path)?;
    let folder = parent(&target);
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    // The usual mode less the umask, in place of a temporary file's 0600.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.prefix(TEMPORARY).tempfile_in(folder)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    io::copy(&mut content, file.as_file_mut())?;
    file.persist(&target)?;
    Ok(())
}

/// Where a path leads. Unlike `canonicalize`, it follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MAX_LINKS {
        match target.read_link() {
            Ok(next) => target = parent(&target).join(next),
            Err(_) => return Ok(target),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::io(path, format_args!("cannot be written: {error}"))
}
