//! Files that JavaScript supplies: from memory, or under Node from the disk.

use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;
use wavemill_core::{Error, FileSystem, Result};

#[wasm_bindgen]
extern "C" {
    /// `SafeReader` in `package/files.ts`.
    #[derive(Clone)]
    pub type Reader;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_bytes(this: &Reader, path: &str, max_bytes: f64) -> Result<Option<Vec<u8>>, Exception>;

    #[wasm_bindgen(method, js_name = list)]
    fn list_names(this: &Reader, folder: &str) -> Vec<String>;

    type Exception;

    #[wasm_bindgen(method, getter)]
    fn message(this: &Exception) -> String;
}

impl FileSystem for Reader {
    fn read(&self, path: &Path, max_bytes: u64) -> Result<Option<Vec<u8>>> {
        let bytes = self.read_bytes(&path.to_string_lossy(), max_bytes as f64);
        bytes.map_err(|exception| Error::io(path, exception.message()))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.list_names(&folder.to_string_lossy()).into_iter().map(|name| folder.join(name)).collect()
    }
}
