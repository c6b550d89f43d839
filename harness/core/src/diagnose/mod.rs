//! Warnings about a generator, and one job's contradiction explained and drawn.

mod explain;
mod memory;
pub mod pictures;
pub mod weights;

pub use explain::{Explanation, explain};
pub use memory::Memory;

pub use crate::analysis::faults::{DeadEnd, Finding, Severity};
use crate::analysis::faults::{placing, rules, sample};
use crate::generate::Generator;
use crate::model::StatedRules;
use crate::recipe::Edges;

/// What is cheap to see and worth a warning before any job runs.
pub fn warnings(generator: &Generator) -> Vec<String> {
    let model = generator.model();
    let findings = sample::findings(model).into_iter().chain(placing::at_a_glance(generator.request()));
    let findings = findings.chain(weights::findings(generator));
    let findings = findings.chain(rules::unknown_sides(model));
    let findings = findings.chain(Memory::of(generator).and_then(Memory::finding));
    // With the sample's edges, what stands only near an edge is where it belongs, unless an exception drove it there.
    let is_excepted = matches!(model.stated, StatedRules::Excepted { .. });
    let keeps_edges = generator.settings().refine.edges == Edges::Sample && !is_excepted;
    let findings = findings.filter(|finding| !(keeps_edges && finding.kind == "edge-only"));
    findings.map(|finding| finding.to_string()).chain(misspelt_filler(generator)).collect()
}

/// A filler may be a new tile, so a slip in its name cannot be refused.
fn misspelt_filler(generator: &Generator) -> Option<String> {
    let (filler, rules, tileset) = (generator.constraints().filler?, &generator.model().rules, generator.tileset());
    let is_new = (0..rules.values()).all(|value| !rules.tiles_of(value).contains(&filler));
    let name = &tileset[filler].name;
    let is_near = |other: &str| name.len() > 3 && strsim::damerau_levenshtein(other, name) == 1;
    let meant = tileset.tiles.iter().find(|tile| is_new && is_near(&tile.name))?;
    Some(format!("the filler `{name}` is a new tile: did you mean `{}`?", meant.name))
}
