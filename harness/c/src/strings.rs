//! Text for C to read.

use std::ffi::c_char;

/// The text with a NUL after it. One within it would cut it short, and becomes U+FFFD.
pub fn terminated(text: &str) -> Vec<u8> {
    let mut bytes = text.replace('\0', "\u{fffd}").into_bytes();
    bytes.push(0);
    bytes
}

/// Keeps the strings that an object gives out. They stay where they are when it grows or moves.
#[derive(Default)]
pub struct Strings {
    texts: Vec<Vec<u8>>,
    lists: Vec<Vec<*const c_char>>,
}

impl Strings {
    pub fn add(&mut self, text: &str) -> *const c_char {
        let bytes = terminated(text);
        let start = bytes.as_ptr().cast();
        self.texts.push(bytes);
        start
    }

    pub fn add_list(&mut self, texts: &[impl AsRef<str>]) -> *const *const c_char {
        let list: Vec<_> = texts.iter().map(|text| self.add(text.as_ref())).collect();
        let start = start_of(&list);
        self.lists.push(list);
        start
    }
}

/// The start of an array, or NULL if it is empty.
pub fn start_of<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}
