//! `filled`, `broken` and `background`: how much of a map is not as the solver would have made it.

use super::{Column, Formula, Kind, Metric};
use crate::Generator;

pub const NAMES: [&str; 3] = ["filled", "broken", "background"];

/// The names of those that the recipe can make other than 0. They are recorded even if not asked for.
pub fn in_use(generator: &Generator) -> impl Iterator<Item = &'static str> {
    let filler = generator.demands().filler.is_some();
    let fix = generator.source().recipe.finishing.mending().is_some();
    let world = generator.source().recipe.structure.origin.is_some();
    NAMES.into_iter().zip([filler, fix, world]).filter_map(|(name, in_use)| in_use.then_some(name))
}

pub fn named(name: &str) -> Option<Box<dyn Metric>> {
    let column = |about| Column::new(name, Kind::Count, about);
    match name {
        "filled" => Some(Formula::boxed(column("cells that hold the filler"), |survey| survey.level.filled as f64)),
        "broken" => Some(Formula::boxed(column("cells where the post-pass broke the rules"), |survey| {
            survey.level.broken.len() as f64
        })),
        "background" => Some(Formula::boxed(
            Column::new(name, Kind::Real, "share of the world's blocks that were left as background"),
            |survey| survey.level.blocks.share(),
        )),
        _ => None,
    }
}
