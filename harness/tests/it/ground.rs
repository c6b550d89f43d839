//! Which way up a sample is: its ground, whether it wraps, and its air.

use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

/// A side view whose ground has a gap wider than a window, and ends in one.
const LEVEL: &str = "\
------------------------------
------------------------------
-------oo-------------oo------
------------------------------
------------------------------
---T--------------T-----------
---T--------------T-----------
XXXXXXXXXX----XXXXXXXXXXXXXX--
";
const LAKE: &str = "\
,,,,,,,,,,,
,,,oo,,,,,,
,,oooo,,,^,
,oooooo,,^,
,,ooo,,,,,,
,,,,,,,,,,,
";

fn rows(generator: &Generator, level: &Level) -> Vec<String> {
    let glyphs = |row: &[u16]| row.iter().map(|&tile| &*generator.tileset()[tile].glyph).collect();
    level.map.tiles.chunks(level.map.size[0]).map(glyphs).collect()
}

fn verified(generator: &Generator, seed: u64) -> Vec<String> {
    let level = generator.generate(seed).unwrap_or_else(|error| panic!("{error}"));
    verify(generator, &level).unwrap();
    rows(generator, &level)
}

#[test]
fn a_levels_ground_lies_along_the_bottom_with_about_as_many_gaps() {
    let folder = Folder::new();
    let sample = folder.write("level.txt", LEVEL);
    for options in ["", "symmetry = 2", "periodic-input = true", "periodic = 'x'", "pattern-size = 2"] {
        let generator = generator(&sample, &format!("size = '50x10'\nground = true\n{options}"));
        let mut ground = 0;
        for seed in 0..10 {
            let rows = verified(&generator, seed);
            assert!(!rows[..9].concat().contains('X'), "{options}: {rows:#?}");
            ground += rows[9].matches('X').count();
        }
        assert!((300..490).contains(&ground), "{options}: {ground} of 500, and 400 in the sample");
    }
}

#[test]
fn the_ground_follows_the_outline_of_a_mask() {
    let folder = Folder::new();
    let level = folder.write("level.txt", "--------\n--------\n--------\n---T----\n---T----\nXXXXXXXX\n");
    let colour = |_, y| image::Rgb(if y == 5 { [90, 60, 0] } else { [0, 150, 255] });
    image::RgbImage::from_fn(6, 6, colour).save(folder.path("texture.png")).unwrap();
    let mask = folder.write("mask.txt", "############\n".repeat(6) + "............\n............\n");
    for (sample, options, ground) in [
        (level, "", "X"),
        (folder.path("texture.png"), "symmetry = 1", "#5a3c00"),
        (folder.path("texture.png"), "symmetry = 1\nperiodic-input = false", "#5a3c00"),
    ] {
        let generator = generator(sample, &format!("ground = true\nmask = {mask:?}\n{options}"));
        let ground = generator.tileset().id(ground).unwrap();
        let mut level = generator.generate(1).unwrap();
        verify(&generator, &level).unwrap();
        assert!(level.map.positions().all(|at| (level.map.at(at) == ground) == (at[1] == 5)), "{options}");
        // Nothing but sky keeps the rules, and not the ground.
        level.map.tiles[..72].fill(0);
        assert!(verify(&generator, &level).unwrap_err().reason.contains("ground is missing"), "{options}");
    }
}

#[test]
fn the_ground_of_a_3d_map_rests_on_its_mask() {
    let folder = Folder::new();
    let sample = folder.write("field.txt", "XX\nXX\n\n..\n..\n\n..\n..\n");
    let mask = folder.write("mask.txt", "..\n..\n\n##\n##\n\n##\n##\n\n##\n##\n");
    let generator = generator(sample, &format!("size = '2x2x4'\nground = true\nmask = {mask:?}"));
    assert_eq!(verified(&generator, 0)[2..], ["XX", "XX", "..", "..", "..", ".."]);
}

#[test]
fn the_verifier_rejects_ground_that_the_sample_has_only_at_its_bottom_higher_up() {
    let folder = Folder::new();
    let sample = folder.write("rock.txt", "----\n----\n----\nXXXX\n");
    let options = "size = '4x8'\npattern-size = 2\nperiodic-input = true";
    let grounded = generator(&sample, &format!("ground = true\n{options}"));
    let mut level = grounded.generate(0).unwrap();
    level.map.tiles[12..16].fill(1);
    verify(&generator(&sample, options), &level).unwrap();
    assert!(verify(&grounded, &level).unwrap_err().reason.contains("above the bottom"));
}

#[test]
fn a_small_drawing_on_a_background_gives_its_shapes_and_not_stripes() {
    let folder = Folder::new();
    let generator = generator(folder.write("lake.txt", LAKE), "size = '40x12'");
    let maps: Vec<String> = (0..5).map(|seed| verified(&generator, seed).join("\n")).collect();
    assert!(maps.iter().all(|map| map.contains(",oo") && !map.contains(&"o".repeat(20))), "{maps:#?}");
    assert!(maps.concat().contains('^'));
    assert_eq!(generator.model().learned.as_ref().unwrap().windows.symmetry, 1);
}

#[test]
fn neither_a_ground_nor_a_small_drawing_is_warned_of() {
    let folder = Folder::new();
    folder.write("level.txt", LEVEL);
    folder.write("lake.txt", LAKE);
    for command in ["generate level.txt --size 30x8 --ground", "generate lake.txt --size 40x12"] {
        assert_eq!(folder.run(command).stderr, "", "{command}");
    }
}

#[test]
fn a_sample_is_not_wrapped_if_it_has_a_floor_or_a_cut_edge_or_room_enough() {
    let folder = Folder::new();
    let wraps = |text: &str, options: &str| {
        generator(folder.write("s.txt", text), &format!("pattern-size = 3\n{options}"))
            .model()
            .learned
            .as_ref()
            .unwrap()
            .windows
            .wrap[0]
    };
    assert!(wraps(LAKE, ""));
    assert!(!wraps(LAKE, "periodic-input = false"));
    assert!(!wraps(LEVEL, ""));
    assert!(!wraps(".......\n.......\n...+---\n...|...\n...+...\n.......\n", ""));
    let roomy = format!("{0}...o...\n{0}", ".......\n".repeat(3));
    assert!(!wraps(&roomy, ""));
}

#[test]
fn air_is_named_or_else_the_number_that_an_array_has_for_nothing() {
    let folder = Folder::new();
    let clear = |text: &str, options: &str| {
        let generator = generator(folder.write("s.csv", text), &format!("size = '4x4x2'\n{options}"));
        let clear = generator.tileset().tiles.iter().filter(|tile| tile.colour.0[3] == 0);
        clear.map(|tile| tile.name.clone()).collect::<Vec<_>>()
    };
    assert_eq!(clear("1,1\n1,1\n\n0,2\n0,0\n", ""), ["0"]);
    assert_eq!(clear("1,1\n1,1\n\n0,2\n0,0\n", "air = '2'"), ["2"]);
    assert_eq!(clear("0,0\n0,0\n\n-1,0\n-1,-1\n", ""), ["-1"]);
    assert!(clear("0,0\n0,0\n\n1,2\n1,1\n", "").is_empty());
    folder.fails("generate terrain --air water", 2, &["3D"]);
}
