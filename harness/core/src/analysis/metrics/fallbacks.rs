//! `filled`, `broken` and `background`: how much of a map is not as the solver would have made it.

use super::{Column, Formula, Kind, Metric};

pub const NAMES: [&str; 3] = ["filled", "broken", "background"];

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
