//! Endless worlds, and seamless textures.

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use wavemill::engine::Map;
use wavemill::pool::Pool;
use wavemill::verify::verify;
use wavemill::{Cancel, ErrorKind, Recipe, Source, World};

use crate::support::{Folder, generator};

/// Three tiles that can only stand in diagonal stripes.
const STRIPES: &str = "[tiles.a]\neast = 'b'\nsouth = 'b'\n[tiles.b]\neast = 'c'\nsouth = 'c'\n\
                       [tiles.c]\neast = 'a'\nsouth = 'a'\n";

fn world(source: impl AsRef<std::path::Path>, options: &str) -> World {
    let built = Recipe::from_toml(options).and_then(|options| World::new(Source::open(source, options)?));
    built.unwrap_or_else(|error| panic!("{error}"))
}

fn part(map: &Map, [left, top]: [usize; 2], [width, length]: [usize; 2]) -> Map {
    Map::from_fn([width, length, map.size[2]], |[x, y, z]| map.at([left + x, top + y, z]))
}

#[track_caller]
fn assert_lawful(world: &World, map: &Map) {
    let generator = world.generator();
    let exempt = vec![false; map.tiles.len()];
    assert_eq!(generator.model().stated.check(map, generator.grid().axes(), [false; 3], &exempt), Ok(()));
}

#[test]
fn overlapping_windows_are_valid_and_agree_cell_for_cell() {
    let coordinate = || prop_oneof![-300..300i64, i64::MIN..i64::MAX - 200, Just(i64::MIN), Just(i64::MAX - 200)];
    let windows = (any::<u64>(), [coordinate(), coordinate()], [0..130usize, 0..130], [1..30usize, 1..30]);
    for (name, cases) in [("terrain", 8), ("beach", 4), ("dungeon", 1)] {
        let world = world(name, "");
        let config = ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default() };
        let agree = |(seed, origin, offset, size): (u64, [i64; 2], [usize; 2], [usize; 2])| {
            let small = world.window(seed, [0, 1].map(|axis| origin[axis] + offset[axis] as i64), size).unwrap();
            let large = world.window(seed, origin, [160, 160]).unwrap();
            assert_lawful(&world, &large.map);
            prop_assert_eq!(part(&large.map, offset, size), small.map);
            Ok(())
        };
        TestRunner::new(config).run(&windows, agree).unwrap();
    }
}

#[test]
fn every_flat_dataset_makes_a_verified_world_with_under_one_percent_of_background() {
    for name in ["terrain", "beach", "island", "dungeon", "roads", "garden"] {
        let generator = generator(name, "origin = '-40,-30'\nsize = '80x60'");
        let level = generator.generate(1).unwrap();
        assert_eq!(verify(&generator, &level), Ok(()), "{name}");
        assert!(level.blocks.total > 0 && level.blocks.share() < 0.01, "{name}: {:?}", level.blocks);
    }
}

#[test]
fn a_long_window_is_the_same_on_any_number_of_threads_and_in_parts() {
    let world = world("terrain", "");
    let length = 17 * world.chunk_size();
    let on = |threads| Pool::new(Some(threads)).unwrap().install(|| world.window(5, [-9, 30], [length, 3]).unwrap());
    let whole = on(1);
    assert_eq!(whole, on(3));
    assert_lawful(&world, &whole.map);
    let end = world.window(5, [length as i64 - 209, 30], [200, 3]).unwrap();
    assert_eq!(end.map, part(&whole.map, [length - 200, 0], [200, 3]));
}

#[test]
fn seeds_and_places_differ_and_the_background_does_not_show() {
    let world = world("terrain", "");
    let side = world.chunk_size();
    let at = |seed, x| world.window(seed, [x, -10], [side, 20]).unwrap().map.tiles;
    let home = at(0, 0);
    for other in [at(1, 0), at(0, side as i64), at(0, 120 * side as i64), at(0, 1 << 32)] {
        let same = home.iter().zip(&other).filter(|(a, b)| a == b).count();
        assert!(2 * same < home.len(), "{same} of {} cells are the same", home.len());
    }
}

#[test]
fn the_command_line_takes_negative_and_huge_origins() {
    let folder = Folder::new();
    folder.ok("generate terrain --origin -5,3 --size 10x2 -o a.txt");
    folder.ok("generate terrain --origin=0,4 --size 5x1 -o b.txt");
    assert_eq!(folder.read("a.txt").lines().nth(1).unwrap()[5..], *folder.read("b.txt").trim_end());
    folder.ok("generate terrain --origin 9223372036854775807,-9223372036854775808");
    folder.fails("generate terrain --origin 9223372036854775808,0", 2, &["not an origin"]);
    folder.fails("generate terrain --origin 1,2,3", 2, &["not an origin"]);
    folder.write("far.toml", "source = 'terrain'\norigin = [0, 4]\nsize = '5x1'");
    folder.ok("generate far.toml -o c.txt");
    assert_eq!(folder.read("c.txt"), folder.read("b.txt"));
}

#[test]
fn options_that_speak_of_the_whole_map_are_refused() {
    let folder = Folder::new();
    let options = "--connect; --count water=1..9; --path 0,0:5,5; --border water; --periodic; --pin 1,1=water; \
                   --fix fill; --start-goal; --ground; --filler rock; --mirror x";
    for option in options.split("; ") {
        let flag = option.split(' ').next().unwrap();
        folder.fails(&format!("generate island --origin 0,0 {option}"), 2, &[flag, "endless world"]);
    }
    folder.fails("generate melody --origin 0", 2, &["--origin", "cannot apply to a [melody] table"]);
}

#[test]
fn a_ban_and_a_weight_hold_everywhere() {
    let count = |options: &str, tile: &str| {
        let world = world("terrain", options);
        let tile = world.generator().tileset().id(tile).unwrap();
        world.window(0, [-30, -30], [60, 60]).unwrap().map.tiles.iter().filter(|&&other| other == tile).count()
    };
    assert_eq!(count("ban = 'water'", "water"), 0);
    assert!(count("weight = 'forest=20'", "forest") > 2 * count("", "forest"));
}

#[test]
fn a_background_may_be_periodic_and_rules_with_none_are_refused() {
    let folder = Folder::new();
    let stripes = world(folder.write("stripes.toml", STRIPES), "");
    assert_lawful(&stripes, &stripes.window(3, [-20, -20], [40, 40]).unwrap().map);
    folder.write("ends.toml", "size = '2x2'\n[tiles.a]\neast = 'b'\nsouth = 'a'\n[tiles.b]\nsouth = 'b'");
    folder.ok("generate ends.toml");
    folder.fails("generate ends.toml --origin 0,0", 2, &["background"]);
}

#[test]
fn blocks_that_cannot_be_solved_stay_valid_and_are_counted() {
    let world = world("beach", "recover = 'none'\nheuristic = 'mrv'");
    let level = world.window(0, [-20, -20], [40, 40]).unwrap();
    assert_lawful(&world, &level.map);
    assert!(0 < level.blocks.background && level.blocks.background < level.blocks.total, "{:?}", level.blocks);
    assert!(level.blocks.warning().unwrap().contains("background"));
    assert_eq!(world.window(0, [0, 0], [20, 20]).unwrap().map, part(&level.map, [20, 20], [20, 20]));
}

#[test]
fn a_1d_world_is_one_endless_row() {
    let folder = Folder::new();
    let path = folder.write("row.toml", "axes = 1\n[tiles.a]\neast = ['a', 'b']\n[tiles.b]\neast = 'a'");
    let world = world(path, "");
    let row = world.window(2, [-500, 0], [1000, 1]).unwrap().map;
    assert_lawful(&world, &row);
    assert_eq!(world.window(2, [-7, 0], [300, 1]).unwrap().map, part(&row, [493, 0], [300, 1]));
    folder.ok("generate row.toml --origin -7");
    folder.fails("generate row.toml --origin 0,1", 2, &["1D"]);
}

#[test]
fn a_3d_world_keeps_its_ground_and_sky_and_has_no_sides() {
    let world = world("buildings", "origin = '-6,-6'");
    let level = world.generator().generate(4).unwrap();
    assert_eq!(verify(world.generator(), &level), Ok(()));
    assert_eq!(world.window(4, [0, 0], [5, 5]).unwrap().map, part(&level.map, [6, 6], [5, 5]));
    let ground = world.generator().tileset().select("ground").unwrap();
    assert!(level.map.positions().all(|at| ground.contains(&level.map.at(at)) == (at[2] == 0)));
    Folder::new().fails("generate buildings --origin 0,0 --border sides=air", 2, &["no sides"]);
}

#[test]
fn a_window_can_be_cancelled_and_its_size_is_checked() {
    let (world, cancel) = (world("terrain", ""), Cancel::default());
    cancel.set();
    assert_eq!(world.window_until(0, [0, 0], [9, 9], &cancel).unwrap_err().kind(), ErrorKind::Interrupted);
    for size in [[0, 4], [usize::MAX, 2], [100_000, 100_000]] {
        assert_eq!(world.window(0, [0, 0], size).unwrap_err().kind(), ErrorKind::Input);
    }
}

#[test]
fn a_periodic_map_laid_side_by_side_has_no_seam() {
    let generator = generator("island", "size = '32x24'\nperiodic = true");
    let map = generator.generate(0).unwrap().map;
    let tiled = Map::from_fn([64, 48, 1], |[x, y, _]| map.at([x % 32, y % 24, 0]));
    assert_eq!(generator.model().stated.check(&tiled, 2, [false; 3], &[false; 64 * 48]), Ok(()));
}
