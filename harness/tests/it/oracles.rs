//! On small random recipes, with masks, fillers and patterns in one to three axes, the complete
//! searches agree with trying every map, and with a SAT solver, on whether there is one.
//!
//! The oracles work from the puzzle as it is written in the recipe, and share no code with the product.

mod conditions;
mod hexagons;
mod puzzle;

use wavemill::engine::Status;
use wavemill::verify::verify;

use crate::support::{Folder, generator};
use conditions::{Condition, is_satisfiable, is_solvable_by_trying_every_map};
use puzzle::{NAMES, Puzzle, Scale};

type Oracle = fn(&[Condition], usize, usize) -> bool;

/// Holds each puzzle's outcomes to what the oracle says.
fn agree(scale: Scale, puzzles: u64, oracle: Oracle) {
    let folder = Folder::new();
    // How many puzzles of each kind were solved, and how many were found to have no map.
    let mut tallies = ["mask", "filler", "patterns", "3D", "patterns in a mask"].map(|kind| (kind, 0, 0));
    for seed in 0..puzzles {
        let puzzle = Puzzle::random(seed, scale);
        let recipe = folder.write("recipe.toml", puzzle.recipe(&folder));
        let solvable = oracle(&puzzle.conditions(), puzzle.inside.len(), puzzle.tiles);
        // No proof is claimed where a filler could stand, or where the mask is narrower than a pattern.
        let must_finish = !puzzle.has_narrows() && (solvable || puzzle.filler.is_none());
        let has_patterns = puzzle.sample.is_some();
        let is_masked = puzzle.inside.contains(&false);
        let kinds = [is_masked, puzzle.filler.is_some(), has_patterns, puzzle.axes == 3, has_patterns && is_masked];

        for recover in ["backtrack", "auto"] {
            let budget = if must_finish { 1u64 << 32 } else { 10_000 };
            let generator = generator(&recipe, &format!("recover = '{recover}'\nbudget = {budget}"));
            let mut worker = generator.worker();
            let outcome = worker.run(seed);
            let context = || format!("seed {seed}, {recover}: {outcome:?}\n{}\n{puzzle:?}", folder.read("recipe.toml"));
            match outcome.status {
                Status::Solved => {
                    let name = |&tile| NAMES.iter().position(|name| *name == generator.tileset()[tile].name);
                    let map: Vec<usize> = worker.level().map.tiles.iter().map(|tile| name(tile).unwrap_or(0)).collect();
                    assert!(puzzle.is_solved_by(&map, outcome.filled), "{map:?}\n{}", context());
                    assert!(solvable || outcome.filled > 0, "{}", context());
                    assert_eq!(verify(&generator, worker.level()), Ok(()), "{}", context());
                }
                Status::Impossible => assert!(!solvable && puzzle.filler.is_none(), "{}", context()),
                _ => assert!(!must_finish, "{}", context()),
            }
            for ((_, solved, unsolvable), is_of_kind) in tallies.iter_mut().zip(kinds) {
                *solved += usize::from(is_of_kind && outcome.status == Status::Solved);
                *unsolvable += usize::from(is_of_kind && !solvable);
            }
        }
    }
    assert!(tallies.iter().all(|&(_, solved, unsolvable)| solved >= 10 && unsolvable >= 10), "{tallies:?}");
}

#[test]
fn complete_searches_agree_with_trying_every_map_of_a_recipe() {
    agree(Scale::Tiny, 500, is_solvable_by_trying_every_map);
}

#[test]
fn complete_searches_agree_with_a_sat_solver_on_a_recipe() {
    agree(Scale::Small, 300, is_satisfiable);
}
