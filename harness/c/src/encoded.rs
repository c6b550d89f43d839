//! A level as the bytes of its files.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::path::Path;

use wavemill_core::base::files;
use wavemill_core::export::{Encoded, disk};

use crate::arguments::{check_disk_path, required, result, text};
use crate::level::WavemillLevel;
use crate::status::{WavemillStatus, free, guard};
use crate::strings::{Strings, start_of};

/// One file of a level.
#[repr(C)]
pub struct WavemillFile {
    pub path: *const c_char,
    /// No NUL follows them.
    pub bytes: *const u8,
    pub size: usize,
}

/// The files of a level. The first is its own. After it come the tilesets and images that it refers to, and its
/// markers as JSON if its format has no place for them.
#[repr(C)]
pub struct WavemillEncoded {
    pub files: *const WavemillFile,
    pub file_count: usize,
    owned: Box<WavemillEncodedData>,
}

/// Private.
pub struct WavemillEncodedData {
    _encoded: Encoded,
    _files: Vec<WavemillFile>,
    _paths: Strings,
}

impl WavemillEncoded {
    fn new(path: &str, encoded: Encoded) -> Box<Self> {
        let mut paths = Strings::default();
        let mut files = Vec::new();
        let mut add = |path: &str, bytes: &[u8]| {
            files.push(WavemillFile { path: paths.add(path), bytes: start_of(bytes), size: bytes.len() });
        };
        add(path, &encoded.main);
        // As text, since a `Path` would drop a slash of `user://`.
        let folder = path.trim_end_matches(|character| !std::path::is_separator(character));
        for (asset, bytes) in &encoded.assets {
            add(&format!("{folder}{asset}"), bytes);
        }
        if let Some(markers) = &encoded.markers {
            add(&disk::markers_name(path), markers);
        }
        Box::new(Self {
            files: start_of(&files),
            file_count: files.len(),
            owned: Box::new(WavemillEncodedData { _encoded: encoded, _files: files, _paths: paths }),
        })
    }
}

/// The files that `wavemill generate -o PATH` would write, in memory. The extension of `path` picks the format:
/// png, txt, csv, tmx, tmj, vox, mid, json, or gif for an animation of a job without pins.
///
/// # Safety
/// `path` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_level_encode(
    level: Option<&WavemillLevel>,
    path: *const c_char,
    encoded: Option<&mut MaybeUninit<Option<Box<WavemillEncoded>>>>,
) -> WavemillStatus {
    guard(|| {
        let encoded = result(encoded, "encoded")?;
        // SAFETY: the caller passes a string.
        let path = unsafe { text(path, "path") }?;
        let files = required(level, "level")?.finished().encode(&files::extension(Path::new(path)));
        *encoded = Some(WavemillEncoded::new(path, files.map_err(|error| error.in_place(path))?));
        Ok(())
    })
}

/// Writes those files to the disk, as `wavemill generate -o PATH` does. A path such as "user://a.tmx" is refused.
/// A file of markers that was edited is replaced only with `overwrite_markers`.
///
/// # Safety
/// `path` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavemill_level_save(
    level: Option<&WavemillLevel>,
    path: *const c_char,
    overwrite_markers: bool,
) -> WavemillStatus {
    guard(|| {
        // SAFETY: the caller passes a string.
        let path = unsafe { text(path, "path") }?;
        check_disk_path(path, "give a path on the disk, or encode the level and let your engine write its files")?;
        required(level, "level")?.finished().save(Path::new(path), overwrite_markers)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn wavemill_encoded_free(encoded: Option<Box<WavemillEncoded>>) {
    free(encoded);
}
