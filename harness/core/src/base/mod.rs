//! What every layer needs: errors, cancellation, input files, and text for people, shells and spreadsheets.

mod cancel;
mod error;
pub mod files;
#[cfg(feature = "disk")]
mod local_disk;
pub(crate) mod numbers;
pub mod shell;
pub mod table;
pub mod text;
pub mod words;

pub use cancel::Cancel;
pub use error::{Error, ErrorKind, Result};
pub use files::{FileSystem, Files};
