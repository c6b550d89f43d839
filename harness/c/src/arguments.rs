//! Checking what C passes in. `name` is always the parameter's name in the header.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use wavemill_core::{Error, Result};

pub fn required<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument.ok_or_else(|| null(name))
}

/// The place for a result, which holds NULL or 0 until the call succeeds.
pub fn result<'a, T: Default>(place: Option<&'a mut MaybeUninit<T>>, name: &str) -> Result<&'a mut T> {
    Ok(required(place, name)?.write(T::default()))
}

/// # Safety
/// `start` is NULL, or a string that ends in a NUL and is not changed during `'a`.
pub unsafe fn text<'a>(start: *const c_char, name: &str) -> Result<&'a str> {
    if start.is_null() {
        return Err(null(name));
    }
    // SAFETY: it is not NULL, and the caller vouches for the rest.
    let text = unsafe { CStr::from_ptr(start) };
    text.to_str().map_err(|error| {
        Error::input(format!("byte {} of `{name}` is not UTF-8", error.valid_up_to())).help("convert it to UTF-8")
    })
}

/// # Safety
/// `start` is NULL, or points to `count` items that are not changed during `'a`.
pub unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if start.is_null() {
        return Err(null(name));
    }
    if std::alloc::Layout::array::<T>(count).is_err() {
        return Err(Error::input(format!("`{name}` cannot hold {count} items")).help("is its count negative?"));
    }
    // SAFETY: it is not NULL and not too long for a slice, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}

/// Refuses a path such as Godot's `user://a.tmx`, which the disk would take for one in a folder named `user:`.
pub fn check_disk_path(path: &str, help: &str) -> Result<()> {
    let Some((scheme, _)) = path.split_once("://") else { return Ok(()) };
    // One letter is a drive.
    if scheme.len() < 2 || scheme.contains(['/', '\\']) {
        return Ok(());
    }
    Err(Error::input(format!("`{scheme}://` is not a place on the disk")).in_place(path).help(help))
}

/// A cell of a map of this size.
pub fn position(cell: [i32; 3], size: [usize; 3]) -> Result<[usize; 3]> {
    let position = cell.map(|at| usize::try_from(at).unwrap_or(usize::MAX));
    if (0..3).all(|axis| position[axis] < size[axis]) {
        return Ok(position);
    }
    let [x, y, z] = cell;
    let [width, height, depth] = size;
    let error = Error::input(format!("the cell {x},{y},{z} lies outside the {width}x{height}x{depth} map"));
    Err(error.help("count each axis from 0"))
}

pub fn null(name: &str) -> Error {
    Error::input(format!("`{name}` is NULL"))
}
