//! A recipe in stages.

use crate::model::Model;
use crate::{Result, Source};

/// The finished map's tiles and law, if the recipe has stages.
pub fn model(_source: &Source) -> Option<Result<Model>> {
    None
}
