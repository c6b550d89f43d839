//! The shape of walks: `--no-loops`, `--no-dead-ends`, and `--connect` and `--path` in 3D.

use wavemill::engine::Status;
use wavemill::verify::verify;

use super::distances::measure;
use super::locks::{drawn, each_game};
use crate::support::{Folder, generator};

#[test]
fn maps_have_none_of_the_loops_or_dead_ends_that_plain_ones_have() {
    for source in ["dungeon", "roads"] {
        for (key, metric) in [("no-loops", "loops"), ("no-dead-ends", "dead_ends")] {
            for more in ["", "connect = true", "periodic = 'x'"] {
                let shaped = generator(source, &format!("size = '24x16'\n{key} = true\n{more}"));
                let plain = generator(source, &format!("size = '24x16'\n{more}"));
                let mut in_plain_maps = 0.0;
                each_game(&shaped, 4, |game| {
                    assert_eq!(measure(&shaped, game.level, metric), 0.0, "{source} {more}");
                    assert!(measure(&shaped, game.level, "largest_region") > 3.0, "{source} {key} {more}");
                    let level = plain.generate(game.level.seed).unwrap();
                    let found = measure(&plain, &level, metric);
                    assert!(found == 0.0 || verify(&shaped, &level).is_err());
                    in_plain_maps += found;
                });
                assert!(in_plain_maps > 0.0, "{source} {metric} {more}");
            }
        }
    }
}

#[test]
fn refinement_and_the_post_pass_keep_the_shape_of_walks() {
    for more in ["resemble = true\nconnect = true", "fix = 'carve'"] {
        let shaped = generator("dungeon", &format!("size = '18x14'\nno-loops = true\n{more}"));
        each_game(&shaped, 2, |game| {
            assert_eq!(["loops", "regions"].map(|name| measure(&shaped, game.level, name)), [0.0, 1.0]);
        });
    }
}

#[test]
fn open_floor_is_no_loop_and_a_ring_round_a_wall_is_one() {
    let folder = Folder::new();
    for (rows, option, status) in [
        (["...", "...", "..."], "no-loops", Status::Solved),
        (["...", ".#.", "..."], "no-loops", Status::Impossible),
        (["...", ".#.", "..#"], "no-loops", Status::Solved),
        (["...", ".#.", "..."], "no-dead-ends", Status::Solved),
        (["...", ".#.", "..#"], "no-dead-ends", Status::Impossible),
    ] {
        let generator = generator(drawn(&folder, &rows), &format!("{option} = true"));
        assert_eq!(generator.worker().run(0).status, status, "{option} {rows:?}");
    }
}

#[test]
fn a_village_in_3d_is_connected_or_crossed_by_a_path() {
    let (connected, plain) = (generator("buildings", "connect = true"), generator("buildings", ""));
    each_game(&connected, 3, |game| assert_eq!(measure(&connected, game.level, "regions"), 1.0));
    assert!((0..3).any(|seed| verify(&connected, &plain.generate(seed).unwrap()).is_err()));
    let crossed = generator("buildings", "path = '0,0,1:7,7,3'");
    each_game(&crossed, 3, |game| assert!(measure(&crossed, game.level, "path_length") >= 14.0));
}

#[test]
fn the_verifier_finds_a_lock_that_bars_nothing_and_keys_out_of_order() {
    let locked = generator("dungeon", "locks = 2");
    let level = locked.generate(0).unwrap();
    let index = |name: &str| level.markers.iter().position(|marker| marker.name == name).unwrap();
    for (first, second) in [("key1", "key2"), ("lock2", "key2")] {
        let mut swapped = level.clone();
        swapped.markers[index(first)].position = level.markers[index(second)].position;
        swapped.markers[index(second)].position = level.markers[index(first)].position;
        assert!(verify(&locked, &swapped).unwrap_err().reason.contains("--locks"));
    }
}

#[test]
fn loops_cannot_be_ruled_out_in_3d_or_on_a_torus() {
    let folder = Folder::new();
    for arguments in ["buildings", "dungeon --periodic=xy"] {
        folder.fails(&format!("generate {arguments} --no-loops"), 2, &["flat map", "--require loops=0"]);
    }
}
