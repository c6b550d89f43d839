//! Finding a `--weight` that can change nothing.

use wavemill_engine::{Rules, Solver, TileId};

use crate::analysis::faults::Finding;
use crate::analysis::faults::Severity::Warning;
use crate::constraints::ConstraintKind;
use crate::generate::Generator;

/// A warning for each weight that tilts no choice which the search can meet.
pub fn findings(generator: &Generator) -> Vec<Finding> {
    let rules = &*generator.model().rules;
    let mut findings = Vec::new();
    let mut solver = None;
    for constraint in &generator.constraints().list {
        let ConstraintKind::Weight { sites, tiles, factor } = &constraint.kind else { continue };
        let has_choice = match generator.plan() {
            Some(plan) => {
                let solver = solver.get_or_insert_with(|| {
                    let mut solver = Solver::new(plan.clone());
                    solver.start(0);
                    solver
                });
                sites.iter().any(|&site| tilts(rules, solver.wave().values(site), tiles))
            }
            None => tilts(rules, (0..rules.values()).filter(|&value| rules.weights()[value] > 0.0), tiles),
        };
        let (reason, help) = if *factor == 1.0 {
            ("its factor is 1", "give a factor above 1 for more of the tile, or below 1 for less")
        } else if sites.is_empty() {
            ("its area lies outside the mask", "move the area, or change the mask")
        } else if !has_choice {
            (
                "no cell that it covers has a choice between these tiles and others",
                "leave it out, or see that the tiles are not pinned, banned or of weight 0; --count places one of weight 0",
            )
        } else {
            continue;
        };
        findings.push(Warning.finding("idle-weight", format!("{} changes nothing: {reason}", constraint.label), help));
    }
    findings
}

/// Whether some of the values hold more of the tiles than others do.
fn tilts(rules: &Rules, values: impl Iterator<Item = usize>, tiles: &[TileId]) -> bool {
    let mut amounts = values.map(|value| rules.tiles_of(value).iter().filter(|tile| tiles.contains(tile)).count());
    let first = amounts.next();
    amounts.any(|amount| Some(amount) != first)
}
