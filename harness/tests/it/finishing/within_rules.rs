//! `--fix` keeps the rules unless it is told that it need not.

use wavemill::engine::Status;

use super::{STRIPES, mended, places};
use crate::support::{Folder, generator};

#[test]
fn dungeons_are_connected_within_the_rules_and_stay_close_to_what_was_solved() {
    for options in ["size = 26", "size = 24\nperiodic = true"] {
        let forcing = mended("dungeon", &format!("{options}\nbreak-rules = true"), "fill", 8);
        assert!(forcing.iter().any(|map| !map.level.broken.is_empty()), "exact edits are not enough for these");
        for fix in ["fill", "carve"] {
            let (mut meant, mut differing) = (0, 0);
            for map in mended("dungeon", options, fix, 8) {
                assert!(map.level.broken.is_empty());
                let ideal = if fix == "fill" { map.before.largest() } else { places(&map.before) };
                let after = places(&map.after);
                meant += ideal.len();
                differing += ideal.difference(&after).count();
                if fix == "fill" {
                    differing += after.difference(&ideal).count();
                }
            }
            assert!(differing * 10 < meant, "{options} {fix}: {differing} of {meant}");
        }
    }
}

#[test]
fn a_pocket_that_the_rules_cannot_fill_is_joined() {
    // No wall is thicker than a cell, so no room can be made solid.
    let folder = Folder::new();
    let rows = ["#########", "#...#...#", "#.......#", "#...#...#", "##.######", "#...#...#", "#...#...#", "#...#...#"];
    let sample = folder.write("thin.txt", rows.map(|row| format!("{}\n", &row[..8])).concat());
    let options = "size = 17\nwalkable = '.'\nsymmetry = 8\nperiodic-input = true";
    assert!(mended(sample, options, "fill", 6).iter().all(|map| map.level.broken.is_empty()));
}

#[test]
fn rules_that_allow_no_connected_map_give_none_unless_they_may_be_broken() {
    let folder = Folder::new();
    folder.write("stripes.toml", STRIPES);
    for fix in ["fill", "carve"] {
        folder.fails(&format!("generate stripes.toml --fix {fix}"), 3, &["within its rules", "--break-rules"]);
        folder.ok(&format!("generate stripes.toml --fix {fix} --break-rules"));
    }
    folder.fails("generate stripes.toml --break-rules", 2, &["--fix fill"]);
}

#[test]
fn villages_are_connected_within_the_rules() {
    let generator = generator("buildings", "size = '9x9x6'\nfix = 'carve'");
    let mut worker = generator.worker();
    for seed in 0..4 {
        assert_eq!(worker.run(seed).status, Status::Solved);
        assert!(worker.level().broken.is_empty());
        assert_eq!(wavemill::verify::verify(&generator, worker.level()), Ok(()));
        assert_eq!(super::Graph::new(&generator, &worker.level().map).regions().len(), 1);
    }
}

#[test]
fn a_ground_that_follows_a_mask_and_the_pins_above_it_survive_the_edits() {
    let folder = Folder::new();
    let rows = [
        "................",
        "..###......##...",
        "..#.#......##...",
        "..###..#........",
        ".......#...###..",
        "...#...#...#.#..",
        "================",
        "================",
    ];
    let sample = folder.write("huts.txt", rows.join("\n"));
    let mask = folder.write("raised.txt", ["################\n".repeat(9), "................\n".repeat(3)].concat());
    let options = format!("mask = {mask:?}\nground = true\npattern-size = 2\nwalkable = '.'\npin = '3,3=#'");
    for (fix, count) in [("fill", ""), ("carve", ""), ("fill", "count = '#=30'")] {
        mended(&sample, &format!("{options}\n{count}"), fix, 8);
    }
}
