//! A solved map keeps what was asked, and `impossible` is true.

use wavemill::engine::Status;
use wavemill::verify::{Statement, verify};
use wavemill::{Generator, Level, Recipe, diagnose};

use crate::support::{Folder, generator};

const HALL: &str = "######\n#....#\n#....#\n#....#\n######\n";
const SHRINE: &str = "size = '24x12'
tiles.lawn = { neighbours = ['lawn', 'bush', 'shrine'] }
tiles.bush = {}
tiles.shrine = { weight = 0 }";

#[track_caller]
fn verified(generator: &Generator, seed: u64) -> Level {
    let level = generator.generate(seed).unwrap_or_else(|error| panic!("{error}"));
    verify(generator, &level).unwrap();
    level
}

fn sites_of(generator: &Generator, level: &Level, name: &str) -> Vec<usize> {
    let tile = generator.tileset().id(name).unwrap();
    (0..level.map.tiles.len()).filter(|&site| level.map.tiles[site] == tile).collect()
}

#[test]
fn a_walled_room_fits_its_mask_on_whichever_side_the_outside_is() {
    let folder = Folder::new();
    let sample = folder.write("hall.txt", HALL);
    for (west, north) in [(0, 0), (2, 0), (0, 2), (2, 2), (1, 1)] {
        let is_inside = |x: usize, y: usize| (west..west + 7).contains(&x) && (north..north + 4).contains(&y);
        let row = |y| (0..9).map(|x| if is_inside(x, y) { '#' } else { '.' }).chain(['\n']).collect::<String>();
        let mask = folder.write("mask.txt", (0..6).map(row).collect::<String>());
        let generator = generator(&sample, &format!("mask = {mask:?}\nborder = '#'\nperiodic-input = false"));
        let floor = [1, 2].into_iter().flat_map(|y| (1..6).map(move |x| (north + y) * 9 + west + x));
        assert_eq!(sites_of(&generator, &verified(&generator, 0), "."), floor.collect::<Vec<_>>());
    }
}

#[test]
fn patterns_agree_across_a_neck_of_the_mask() {
    let folder = Folder::new();
    // Two patterns fit, and share only the middle cell.
    let mask = folder.write("mask.txt", "##.\n###\n.##\n");
    let sample = folder.write("checks.txt", "abab\nbaba\nabab\n");
    let options = format!("mask = {mask:?}\npattern-size = 2");
    let free = generator(&sample, &options);
    for seed in 0..20 {
        let tiles = verified(&free, seed).map.tiles;
        assert_eq!(tiles[0], tiles[8]);
    }
    let clashing = generator(&sample, &format!("{options}\npin = ['0,0=a', '2,2=b']"));
    assert_eq!(clashing.worker().run(0).status, Status::Impossible);
}

#[test]
fn a_ragged_mask_is_filled_with_the_samples_patterns() {
    let folder = Folder::new();
    let mask = folder.write("mask.txt", "...#....\n.#####..\n########\n.####..#\n..##...#\n");
    for options in ["", "size = '24x15'", "size = '19x11'\nfiller = 'rock'\nheuristic = 'random'"] {
        let generator = generator("island", &format!("mask = {mask:?}\n{options}"));
        (0..5).for_each(|seed| drop(verified(&generator, seed)));
    }
}

#[test]
fn a_weight_for_the_whole_map_gives_the_maps_of_that_weight_in_a_recipe() {
    for (source, table) in [("terrain", "tiles.water.weight = 4"), ("island", "tiles.water.weight = 2")] {
        for place in ["", "origin = '5,5'"] {
            let in_recipe = generator(source, &format!("size = 20\n{place}\n{table}"));
            let by_flag = generator(source, &format!("size = 20\n{place}\nweight = 'water=2'"));
            let plain = generator(source, &format!("size = 20\n{place}"));
            assert_eq!(verified(&by_flag, 1).map, verified(&in_recipe, 1).map, "{source} {place}");
            assert_ne!(verified(&by_flag, 1).map, verified(&plain, 1).map, "{source} {place}");
        }
    }
}

#[test]
fn a_range_of_percentages_that_holds_no_whole_number_is_impossible() {
    let folder = Folder::new();
    folder.fails("generate terrain --size 5x2 --count water=41%..49%", 4, &["water=41%..49%"]);
    for (range, cells) in [("41%..50%", 5), ("40%..49%", 4), ("41%", 5), ("40%", 4)] {
        let map = folder.ok(&format!("generate terrain --size 5x2 --count water={range}"));
        assert_eq!(map.matches('w').count(), cells, "{range}");
    }
}

#[test]
fn a_count_places_a_tile_of_weight_zero_anywhere_on_the_map() {
    let folder = Folder::new();
    let rules = folder.write("shrine.toml", SHRINE);
    let exact = generator(&rules, "count = 'shrine=3'\nheuristic = 'scanline'");
    let mut in_north = 0;
    for seed in 0..40 {
        let sites = sites_of(&exact, &verified(&exact, seed), "shrine");
        assert_eq!(sites.len(), 3);
        in_north += sites.iter().filter(|&&site| site < 144).count();
    }
    assert!((30..=90).contains(&in_north), "{in_north} of 120");
    for (options, expected) in [
        ("count = 'shrine=..5'", 0..=0),
        ("count = 'shrine|bush=20'", 0..=0),
        ("count = 'shrine=2..'", 2..=12),
        ("walkable = 'lawn'\npath = 'shrine:0,0'", 1..=12),
        ("pin = '2,2=shrine'\nmirror = 'xy'", 4..=4),
    ] {
        let generator = generator(&rules, options);
        let found = sites_of(&generator, &verified(&generator, 0), "shrine").len();
        assert!(expected.contains(&found), "{options}: {found}");
    }
}

#[test]
fn a_count_places_a_tile_of_weight_zero_under_the_overlapping_model() {
    let sample = ".......\n.......\n.......\n...o...\n.......\n.......\n.......\n";
    let folder = Folder::new();
    let generator = generator(folder.write("dot.txt", sample), "size = 14\ntiles.o.weight = 0\ncount = 'o=2'");
    assert_eq!(sites_of(&generator, &verified(&generator, 0), "o").len(), 2);
}

#[test]
fn a_tile_whose_name_begins_with_a_hyphen_can_follow_its_flag() {
    let folder = Folder::new();
    folder.write("sky.txt", "--x-xx\n-xx--x\n");
    let run = |options: &str| folder.ok(&format!("generate sky.txt --model adjacent --size 3x1 {options}"));
    assert_eq!(run("--max-run -=1 --count -=2"), "-x-\n");
    assert_eq!(run("--spacing -=2 --count -=2.. --weight -=9"), "-x-\n");
    assert_eq!(run("--walkable - --path -:2,0 --border '-|-' --ban x"), "---\n");
    folder.fails("generate terrain --filler --connect", 2, &["--filler", "flag"]);
}

#[test]
fn a_weight_that_can_change_nothing_gets_a_warning() {
    let folder = Folder::new();
    let rules = folder.write("shrine.toml", SHRINE);
    let warns = |options: &str| diagnose::warnings(&generator(&rules, options)).concat().contains("changes nothing");
    for options in [
        "weight = 'bush=1'",
        "weight = 'shrine=9'",
        "weight = 'lawn|bush=3'",
        "weight = 'bush=3'\nban = 'bush'",
        "weight = '1,1:bush=3'\npin = '1,2=bush'",
    ] {
        assert!(warns(options), "{options}");
    }
    for options in ["weight = 'bush=3'", "weight = '1,1:bush=3'", "weight = 'shrine=9'\ncount = 'shrine=1..'"] {
        assert!(!warns(options), "{options}");
    }
}

#[test]
fn a_glyph_that_was_made_up_names_no_tile_but_reads_back_from_a_painted_file() {
    let folder = Folder::new();
    folder.write("shrine.toml", SHRINE.replace("weight = 0", "glyph = '^'"));
    folder.fails("generate shrine.toml --pin 2,2=b", 2, &["tile `b`"]);
    folder.ok("generate shrine.toml --pin 2,2=bush --pin 0,0=^ -o map.txt");
    assert!(folder.read("map.txt").starts_with('^') && folder.read("map.txt").contains('b'));
    folder.ok("generate shrine.toml --seed 9 --paint map.txt -o again.txt");
    assert_eq!(folder.read("again.txt"), folder.read("map.txt"));
}

#[test]
fn the_outside_of_a_mask_is_no_tile_to_count() {
    let folder = Folder::new();
    folder.write("mask.txt", "##.\n###\n");
    folder.fails("generate terrain --mask mask.txt --count void=1", 2, &["tile `void`"]);
}

#[test]
fn the_verifier_reads_constraints_that_no_solver_was_given() {
    let generator = generator("terrain", "size = '5x2'\npin = ['0..1,..=water', '2..,..=sand']");
    let level = verified(&generator, 0);
    for (stated, holds) in [
        ("count = 'water=31%'", true),
        ("count = 'water=31%..39%'", false),
        ("count = 'water=40%..49%'", true),
        ("border = ['west=water', 'water|sand']", true),
        ("border = ['west=water', 'north=sand']", false),
        ("border = ['west=grass', 'west=water']", true),
        ("ban = '2..,1=water'", true),
        ("ban = '1..,1=water'", false),
    ] {
        let recipe = Recipe::from_toml(stated).unwrap();
        let statement = Statement {
            model: generator.model(),
            grid: generator.grid(),
            constraints: &recipe.constraints,
            drawn: &Default::default(),
            filler: None,
            void_tile: None,
            has_sides: true,
            is_edited: false,
        };
        assert_eq!(statement.check(&level).is_ok(), holds, "{stated}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_map_that_the_process_has_no_room_for_is_refused() {
    let script = format!("ulimit -v 1000000; exec '{}' generate terrain --size 6000", env!("CARGO_BIN_EXE_wavemill"));
    let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(2) && message.contains("--size"), "{message}");
}
