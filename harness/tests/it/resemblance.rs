//! Levels that look like their sample: refinement, edges, shares, guides, and starting from a level.

use std::collections::HashSet;

use wavemill::engine::{Map, TileId};
use wavemill::metrics::Metrics;
use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, corpus, generator};

const PLAIN: &str = "resemble = false\nedges = 'free'";
const CAVE: &str = "##########\n#....##..#\n#.~~.##..#\n#.~~.....#\n#....##..#\n##.####..#\n#......#.#\n##########\n";

fn sample(generator: &Generator) -> &Map {
    &generator.model().learned.as_ref().unwrap().samples[0]
}

fn share(map: &Map, tiles: &[TileId]) -> f64 {
    map.tiles.iter().filter(|tile| tiles.contains(tile)).count() as f64 / map.tiles.len() as f64
}

fn kinds(map: &Map) -> HashSet<TileId> {
    map.tiles.iter().copied().collect()
}

fn distance(map: &Map, sample: &Map) -> f64 {
    (&kinds(map) | &kinds(sample)).iter().map(|&tile| (share(map, &[tile]) - share(sample, &[tile])).abs()).sum::<f64>()
        / 2.0
}

/// Of the cells that are not the sample's commonest tile in both maps, the share that differ.
fn novelty(one: &Map, other: &Map, sample: &Map) -> f64 {
    let commonest =
        kinds(sample).into_iter().max_by(|&a, &b| share(sample, &[a]).total_cmp(&share(sample, &[b]))).unwrap();
    let telling: Vec<_> =
        one.tiles.iter().zip(&other.tiles).filter(|&(&a, &b)| (a, b) != (commonest, commonest)).collect();
    telling.iter().filter(|(a, b)| a != b).count() as f64 / telling.len() as f64
}

#[track_caller]
fn verified(generator: &Generator, seed: u64) -> Level {
    let level = generator.generate(seed).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(verify(generator, &level), Ok(()));
    level
}

fn rows(text: &str) -> Vec<Vec<char>> {
    text.lines().map(|line| line.chars().collect()).collect()
}

#[test]
fn a_tiled_map_gives_new_levels_with_its_mix_and_nearly_all_its_tiles() {
    let (refined, plain) = (generator("garden", ""), generator("garden", PLAIN));
    let sample = sample(&refined);
    let maps: Vec<Map> = (0..3).map(|seed| verified(&refined, seed).map).collect();
    for (seed, map) in (0..).zip(&maps) {
        let plain_distance = distance(&verified(&plain, seed).map, sample);
        assert!(distance(map, sample) < 0.06_f64.min(plain_distance / 3.0), "seed {seed}");
        assert!(5 * kinds(map).len() >= 4 * kinds(sample).len(), "seed {seed}");
        assert!(novelty(map, sample, sample) > 0.6 && novelty(map, &maps[(seed as usize + 1) % 3], sample) > 0.6);
    }
}

#[test]
fn the_tile_distance_is_a_metric() {
    let made = generator("garden", &format!("{PLAIN}\nmetrics = 'tile_distance'"));
    let level = made.generate(0).unwrap();
    let measured = Metrics::new(&made, &[]).unwrap().of(&level);
    assert!((measured[0].1 - distance(&level.map, sample(&made))).abs() < 1e-12, "{measured:?}");
}

#[test]
fn a_text_level_keeps_its_size_and_its_wall_unless_the_search_is_the_textbooks() {
    let folder = Folder::new();
    folder.write("cave.txt", CAVE);
    for (options, size) in [("", [10, 8]), ("--size 21x13", [21, 13])] {
        let map = rows(&folder.ok(&format!("generate cave.txt --seed 2 {options}")));
        assert_eq!([map[0].len(), map.len()], size);
        let is_wall = |row: &Vec<char>| row.iter().all(|&tile| tile == '#');
        assert!(is_wall(&map[0]) && is_wall(&map[size[1] - 1]), "{map:?}");
        assert!(
            map.iter().all(|row| row[0] == '#' && row[size[0] - 1] == '#') && map.concat().contains(&'.'),
            "{map:?}"
        );
    }
    let textbook = generator(folder.path("cave.txt"), "recover = 'none'");
    assert_eq!((textbook.grid().size(), textbook.settings().refine.follows_sample()), ([48, 48, 1], false));
}

#[test]
fn a_side_that_cannot_be_kept_goes_free() {
    let folder = Folder::new();
    // Only an odd width can have `a` at both ends.
    folder.write("stripes.txt", "ababa\nababa\nababa\n");
    assert_eq!(folder.ok("generate stripes.txt --size 7x3"), "abababa\n".repeat(3));
    assert_eq!(folder.ok("generate stripes.txt --size 6x3").len(), 7 * 3);
    assert_eq!(folder.ok("generate stripes.txt --size 7x3 --pin 1,1=a"), "bababab\n".repeat(3));
}

#[test]
fn refinement_keeps_constraints_masks_and_wraps() {
    let folder = Folder::new();
    let mask = folder.write("mask.txt", ".##.\n####\n####\n.##.\n");
    for options in [
        "connect = true",
        "count = 'layer:Obstacles=40..44'\npin = '3,3=fountain'\nban = '0..5,..=water'",
        "periodic = true",
        &format!("mask = {mask:?}"),
    ] {
        let made = generator("garden", &format!("size = '20x16'\n{options}"));
        assert!(kinds(&verified(&made, 1).map).len() > 20, "{options}");
    }
}

#[test]
fn a_mirrored_garden_keeps_its_ponds() {
    let made = generator("garden", "mirror = 'x'");
    let water = made.tileset().select("has:Water").unwrap();
    let mean = (0..3).map(|seed| share(&verified(&made, seed).map, &water)).sum::<f64>() / 3.0;
    assert!(mean > share(sample(&made), &water) / 2.0, "{mean}");
}

#[test]
fn a_stated_share_is_met_under_any_rules() {
    for (source, tile, wanted) in
        [("terrain", "water", 0.6), ("terrain", "grass", 0.1), ("island", "water", 0.25), ("garden", "has:Water", 0.2)]
    {
        let made = generator(source, &format!("size = '24x20'\nshare = '{tile}={}%'", 100.0 * wanted));
        let found = share(&verified(&made, 1).map, &made.tileset().select(tile).unwrap());
        assert!((found - wanted).abs() < 0.02, "{source}: {found}");
    }
    let folder = Folder::new();
    folder.fails("generate terrain --share water=70% --share sand=0.5", 2, &["--share", "add up to 120%"]);
    folder.fails("generate terrain --share water=30", 2, &["water=30%"]);
}

#[test]
fn a_level_follows_a_sketch_in_text_or_in_rough_colours() {
    let folder = Folder::new();
    folder.write("sketch.txt", "wg\n");
    let colours = image::RgbaImage::from_fn(600, 9, |x, _| {
        image::Rgba(if x < 300 { [0, 0, 255, 255] } else { [90, 220, 60, 255] })
    });
    colours.save(folder.path("sketch.png")).unwrap();
    for command in ["terrain --guide sketch.txt", "terrain --guide sketch.png", "island --guide sketch.txt"] {
        let map = rows(&folder.ok(&format!("generate {command} --size 30x12")));
        let count = |tiles: &str, columns: std::ops::Range<usize>| {
            map.iter().flat_map(|row| &row[columns.clone()]).filter(|&&tile| tiles.contains(tile)).count()
        };
        // Sand is at home on both sides.
        assert!(count("w", 0..12) > 12 * 12 * 3 / 4 && count("gf", 0..12) == 0, "{command}: {map:?}");
        assert!(count("gf", 18..30) > 12 * 12 * 3 / 4 && count("w", 18..30) == 0, "{command}: {map:?}");
    }
    folder.write("typo.txt", "wq\n");
    folder.fails("generate terrain --guide typo.txt", 2, &["typo.txt, cell 1,0", "--legend"]);
}

#[test]
fn a_height_map_gives_a_band_to_each_tile() {
    let folder = Folder::new();
    folder.write("slope.csv", "10.5,20,30,40.5\n10.5,20,30,40.5\n");
    let bands = |options: &str| {
        let mut row = rows(&folder.ok(&format!("generate terrain --guide slope.csv --size 32x6 {options}"))).remove(3);
        row.dedup();
        String::from_iter(row)
    };
    assert_eq!([bands(""), bands("--heights grass,sand")], ["wsgf", "gs"]);
}

#[test]
fn redoing_an_area_keeps_the_rest_even_where_it_was_edited_against_the_rules() {
    let folder = Folder::new();
    for source in ["terrain", "island"] {
        let mut first = rows(&folder.ok(&format!("generate {source} --size 24x12 --seed 1")));
        // Forest beside water, and a tile that the source lacks.
        (first[5][3], first[5][4], first[9][6]) = ('w', 'f', '@');
        folder.write("first.txt", first.iter().map(|row| String::from_iter(row) + "\n").collect::<String>());
        let second = rows(&folder.ok(&format!("generate {source} --from first.txt --redo 12..,.. --seed 2")));
        assert!(first.iter().zip(&second).all(|(old, new)| old[..12] == new[..12]), "{source}: {second:?}");
        assert_ne!(first, second, "{source}");
        verified(&generator(source, &format!("from = {:?}\nredo = '12..,..'", folder.path("first.txt"))), 3);
    }
    folder.fails("generate terrain --from first.txt", 2, &["--redo AREA or --change"]);
    folder.fails("generate terrain --from first.txt --redo 30..,..", 2, &["--redo", "outside"]);
}

#[test]
fn a_change_alters_at_most_its_share_and_another_part_for_each_seed() {
    let folder = Folder::new();
    folder.ok("generate terrain -o first.json");
    let made = generator("terrain", &format!("from = {:?}\nchange = '25%'", folder.path("first.json")));
    let first = generator("terrain", "").generate(0).unwrap().map;
    let changed = |seed| -> HashSet<usize> {
        let map = verified(&made, seed).map;
        (0..800).filter(|&site| map.tiles[site] != first.tiles[site]).collect()
    };
    let (one, other) = (changed(1), changed(2));
    assert!((50..=200).contains(&one.len()) && (50..=200).contains(&other.len()), "{} {}", one.len(), other.len());
    assert!((&one | &other).len() > one.len().max(other.len()) + 30);
}

#[test]
fn a_tiled_level_keeps_its_objects_and_its_new_stacks() {
    let folder = Folder::new();
    folder.ok("generate garden --size 16x12 --seed 1 -o first.tmx");
    let object = r#"<objectgroup id="9" name="things"><object id="50" name="chest" x="8" y="8"/></objectgroup></map>"#;
    let mut edited = folder.read("first.tmx").replace("</map>", object);
    // Open water on the upper layer is a stack that the garden lacks.
    let cell = edited.rfind("<data encoding=\"csv\">").unwrap() + "<data encoding=\"csv\">\n".len();
    edited.replace_range(cell..cell + edited[cell..].find(',').unwrap(), "16");
    folder.write("first.tmx", &edited);
    folder.ok("generate garden --from first.tmx --redo 8..,.. --seed 2 -o second.tmx");
    let second = folder.read("second.tmx");
    let left_halves = |text: &str| -> Vec<String> {
        let rows = text.lines().filter(|line| line.starts_with(|letter: char| letter.is_ascii_digit()));
        rows.map(|row| row.split(',').take(8).collect::<Vec<_>>().join(",")).collect()
    };
    assert_eq!((left_halves(&second), left_halves(&edited).len()), (left_halves(&edited), 24));
    assert!(second.contains("name=\"chest\"") && second != edited);
}

#[test]
fn reports_show_the_sample_beside_the_levels() {
    let folder = Folder::new();
    folder.ok("batch garden --resemble=false --edges free --jobs 4 --out run");
    folder.ok("check garden --jobs 2 --out check");
    let report = folder.read("run/report.html");
    assert!(["Beside the sample", "Missing, or too scarce", "In excess"].iter().all(|text| report.contains(text)));
    assert!(folder.read("check/report.html").contains("Beside the sample"));
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn game_maps_give_new_levels_with_their_mix_and_their_tiles() {
    let maps = std::fs::read_dir(corpus("levels/tuxemon/maps")).unwrap().map(|entry| entry.unwrap().path());
    let (mut distances, mut kept_kinds) = (Vec::new(), Vec::new());
    for path in maps.chain([corpus("tiled/orthogonal-outside.tmx")]) {
        let made = generator(&path, "");
        let sample = sample(&made);
        for seed in 0..3 {
            let map = verified(&made, seed).map;
            assert!(distance(&map, sample) <= 0.2 && novelty(&map, sample, sample) >= 0.3, "{path:?}, seed {seed}");
            distances.push(distance(&map, sample));
            kept_kinds.push(kinds(&map).len() as f64 / kinds(sample).len() as f64);
        }
    }
    let median = |mut values: Vec<f64>| *values.select_nth_unstable_by(33 / 2, f64::total_cmp).1;
    assert_eq!(distances.len(), 33);
    assert!(median(distances) <= 0.06 && median(kept_kinds) >= 0.8);
}

#[test]
fn a_report_puts_the_sample_first_and_folds_a_long_table_of_shares() {
    let folder = Folder::new();
    folder
        .ok("batch garden --size 12 --jobs 3 --metrics share,tile_distance --plot share.grass,tile_distance --out run");
    let report = folder.read("run/report.html");
    let headings = ["Beside the sample", "The first maps", "Rates", "Metrics"];
    assert!(headings.map(|heading| report.find(&format!("<h2>{heading}</h2>")).unwrap()).is_sorted());
    let (open, folded) = report.split_once("<details>").unwrap();
    let (_, metrics) = open.split_once("<h2>Metrics").unwrap();
    assert!(metrics.contains("<td>tile_distance<") && metrics.contains("<td>share.grass<"));
    assert_eq!(metrics.matches("<td>share.").count(), 1);
    assert!(folded.matches("<td>share.").count() > 12);

    folder.ok("batch terrain --size 12 --jobs 3 --out few");
    assert!(!folder.read("few/report.html").contains("<details>"));
}
