//! `--locks` on hexagons and in 3D, held to the verifier.

use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

const ROCK: &str =
    "walkable = 'floor'\n[tiles.floor]\nneighbours = ['floor', 'wall']\n[tiles.wall]\nneighbours = 'wall'";

/// Levels with two locks that the verifier passes, and would not with the keys the other way round.
#[track_caller]
fn locked_levels(generator: &Generator) -> Vec<Level> {
    let of_seed = |seed| {
        let level = generator.generate(seed).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(verify(generator, &level), Ok(()), "seed {seed}");
        let mut swapped = level.clone();
        for marker in &mut swapped.markers {
            marker.name = match &*marker.name {
                "key1" => "key2".into(),
                "key2" => "key1".into(),
                other => other.into(),
            };
        }
        assert!(verify(generator, &swapped).unwrap_err().reason.contains("--locks"), "seed {seed}");
        level
    };
    (0..10).map(of_seed).collect()
}

#[test]
fn locks_bar_all_six_ways_on_hexagons() {
    let folder = Folder::new();
    let recipe = folder.write("caves.toml", ROCK);
    for stagger in ["odd-rows", "even-rows", "odd-columns", "even-columns"] {
        for more in ["", "periodic = true", "fix = 'carve'", "connect = true\nno-loops = true"] {
            locked_levels(&generator(
                &recipe,
                &format!("grid = 'hex'\nstagger = '{stagger}'\nsize = 12\nlocks = 2\n{more}"),
            ));
        }
    }
}

#[test]
fn locks_bar_the_ways_that_climb_in_3d() {
    let folder = Folder::new();
    let recipe = folder.write("caves.toml", format!("axes = 3\n{ROCK}"));
    for more in ["", "periodic = 'xy'"] {
        let levels = locked_levels(&generator(&recipe, &format!("size = '10x10x4'\nlocks = 2\n{more}")));
        let climbs =
            |level: &Level| level.markers.iter().any(|marker| marker.position[2] != level.markers[0].position[2]);
        assert!(levels.iter().any(climbs), "{more}");
    }
}
