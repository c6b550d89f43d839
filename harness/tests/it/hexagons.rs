//! Maps of hexagons: recipes, samples, walks, the post-pass and what is refused.

pub mod paper;
mod tiled;

use std::collections::BTreeSet;

use wavemill::engine::{Map, Random};
use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};
use paper::{Paper, STAGGERS};

const CAVES: &str = "grid = 'hex'\nwalkable = 'floor'\n[tiles.floor]\nglyph = '.'\nneighbours = ['floor', 'wall']\n\
                     [tiles.wall]\nglyph = '#'\nweight = 1.3\nneighbours = 'wall'";

/// Two islands, each a peak in a ring of sand.
const ISLANDS: &str = "\
~ ~ ~ ~ ~ ~ ~ ~ ~ ~
 ~ ~ ~ ~ ~ ~ ~ ~ ~ ~
~ ~ ~ . . ~ ~ ~ ~ ~
 ~ ~ . ^ . ~ ~ ~ ~ ~
~ ~ ~ . . ~ ~ ~ ~ ~
 ~ ~ ~ ~ ~ ~ . . ~ ~
~ ~ ~ ~ ~ ~ . ^ . ~
 ~ ~ ~ ~ ~ ~ . . ~ ~
~ ~ ~ ~ ~ ~ ~ ~ ~ ~
 ~ ~ ~ ~ ~ ~ ~ ~ ~ ~
";

/// Each tile with each side's neighbour.
fn pairs(paper: Paper, map: &Map) -> BTreeSet<(u16, usize, u16)> {
    let sides = (0..paper.sites()).flat_map(|site| (0..6).map(move |side| (site, side)));
    sides.filter_map(|(site, side)| Some((map.tiles[site], side, map.tiles[paper.next(site, side)?]))).collect()
}

fn measure(generator: &Generator, map: Map) -> Vec<f64> {
    let level = Level { map, ..Level::default() };
    wavemill::metrics::Metrics::new(generator, &[]).unwrap().of(&level).into_iter().map(|(_, value)| value).collect()
}

#[test]
fn sockets_run_clockwise_from_the_top_and_a_tile_has_six_turns() {
    let folder = Folder::new();
    let recipe = folder.write(
        "pipes.toml",
        "grid = 'hex'\nsize = 8\nperiodic = true\n[tiles.blank]\nsockets = 'o'\n\
         [tiles.end]\nsockets = ['pipe', 'o', 'o', 'o', 'o', 'o']\nrotate = true\n\
         [tiles.straight]\nsockets = ['pipe', 'o', 'o', 'pipe', 'o', 'o']\nrotate = true\n\
         [tiles.hook]\nsockets = ['a', 'b', 'o', 'o', 'o', 'o']\nrotate = true\nreflect = true\nweight = 0",
    );
    for stagger in STAGGERS {
        let generator = generator(&recipe, &format!("stagger = '{stagger}'"));
        let tileset = generator.tileset();
        assert_eq!(["end", "straight", "hook"].map(|name| tileset.select(name).unwrap().len()), [6, 3, 12]);
        let paper = Paper { wrap: [true; 2], ..Paper::new(stagger, [8, 8]) };
        let first = (0..6).position(|side| paper.name(side) == ["north", "north-east"][paper.axis()]).unwrap();
        let has_pipe = |tile: u16, side: usize| {
            let turned = (side + usize::from(tileset[tile].transform) + 6 - first) % 6;
            matches!((tileset[tile].family(), turned), ("end" | "straight", 0) | ("straight", 3))
        };
        let met: BTreeSet<_> = (0..10).flat_map(|seed| pairs(paper, &generator.generate(seed).unwrap().map)).collect();
        assert!(met.iter().all(|&(a, side, b)| has_pipe(a, side) == has_pipe(b, (side + 3) % 6)), "{stagger}");
        assert!((0..6).all(|side| met.iter().any(|&(a, own, _)| own == side && has_pipe(a, side))), "{stagger}");
    }
}

#[test]
fn art_turns_with_its_sockets() {
    let folder = Folder::new();
    // Red toward the east side, where the socket is.
    let art = image::RgbaImage::from_fn(28, 32, |x, y| {
        image::Rgba([255 * u8::from(x > 14 && y.abs_diff(16) < 4), 0, 99, 255])
    });
    art.save(folder.path("end.png")).unwrap();
    let recipe =
        "grid = 'hex'\n[tiles.end]\nart = 'end.png'\nsockets = ['o', 'red', 'o', 'o', 'o', 'o']\nrotate = true";
    folder.write("ends.toml", recipe);
    for turns in 0..6 {
        folder.ok(&format!("generate ends.toml --size 1x1 --pin '0,0=end {turns}' -o {turns}.png"));
        let picture = image::open(folder.path(&format!("{turns}.png"))).unwrap().into_rgba8();
        let is_red = |side: &i32| {
            let angle = f64::from(60 * side).to_radians();
            picture[((14.0 + 11.0 * angle.cos()) as u32, (16.0 - 11.0 * angle.sin()) as u32)][0] == 255
        };
        assert_eq!((0..6).filter(is_red).collect::<Vec<_>>(), [turns]);
        assert_eq!(picture[(0, 0)][3], 0);
    }
}

#[test]
fn a_picture_has_no_gap_between_hexagons() {
    let folder = Folder::new();
    folder.write("caves.toml", CAVES);
    for stagger in STAGGERS {
        folder.ok(&format!("generate caves.toml --size 6 --stagger {stagger} -o {stagger}.png"));
        let picture = image::open(folder.path(&format!("{stagger}.png"))).unwrap().into_rgba8();
        let (width, height) = picture.dimensions();
        assert_eq!((width, height), if stagger.ends_with("rows") { (91, 76) } else { (76, 91) });
        assert!((8..width - 8).all(|x| (8..height - 8).all(|y| picture[(x, y)][3] == 255)));
    }
}

#[test]
fn a_sample_gives_whole_islands_however_its_rows_are_written() {
    let folder = Folder::new();
    let plain = ISLANDS.replace(' ', "");
    let commas: String = ISLANDS.lines().map(|line| line.trim().replace(' ', ",") + "\n").collect();
    let files =
        [folder.write("drawn.txt", ISLANDS), folder.write("plain.txt", plain), folder.write("commas.csv", commas)];
    let generators = files.map(|file| generator(file, "grid = 'hex'\nsize = 24"));
    let levels = generators.each_ref().map(|generator| generator.generate(0).unwrap());
    assert!(levels[0].map == levels[1].map && levels[0].map == levels[2].map);
    assert_eq!(verify(&generators[0], &levels[0]), Ok(()));

    let (paper, tiles) = (Paper::new("odd-rows", [24, 24]), &levels[0].map.tiles);
    let [sand, peak] = [".", "^"].map(|name| generators[0].tileset().id(name).unwrap());
    let peaks: Vec<usize> = (0..paper.sites()).filter(|&site| tiles[site] == peak).collect();
    assert!((7..=16).contains(&peaks.len()), "the sample's share is 11.5, and there are {}", peaks.len());
    assert!(peaks.iter().all(|&site| (0..6).all(|side| tiles[paper.next(site, side).unwrap()] == sand)));
}

#[test]
fn the_verifier_knows_a_map_from_the_same_one_moved_by_a_row() {
    let folder = Folder::new();
    let sample = folder.write("islands.txt", ISLANDS);
    for model in ["model = 'adjacent'", "pattern-size = 2", "pattern-size = 3", "symmetry = 12"] {
        let generator = generator(&sample, &format!("grid = 'hex'\n{model}"));
        let mut map = generator.model().learned.as_ref().unwrap().samples[0].clone();
        assert_eq!(verify(&generator, &Level { map: map.clone(), ..Level::default() }), Ok(()), "{model}");
        map.tiles.rotate_right(10);
        assert!(verify(&generator, &Level { map, ..Level::default() }).is_err(), "{model}");
    }
}

#[test]
fn turned_and_mirrored_samples_give_maps_that_verify() {
    let folder = Folder::new();
    let sample = folder.write("hook.txt", "........\n........\n...ab...\n....c...\n........\n........\n");
    for (stagger, symmetry) in
        STAGGERS.into_iter().flat_map(|stagger| [2, 3, 4, 12].map(|symmetry| (stagger, symmetry)))
    {
        let options =
            format!("grid = 'hex'\nstagger = '{stagger}'\nsymmetry = {symmetry}\nsize = 24\nresemble = false");
        let generator = generator(&sample, &options);
        let level = generator.generate(0).unwrap();
        assert_eq!(verify(&generator, &level), Ok(()), "{options}");
        let [a, b] = ["a", "b"].map(|name| generator.tileset().id(name).unwrap());
        let sides =
            pairs(Paper::new(stagger, [24, 24]), &level.map).into_iter().filter(|pair| (pair.0, pair.2) == (a, b));
        assert!(sides.count() > 1, "{options}");
    }
}

#[test]
fn walks_are_measured_over_six_neighbours() {
    let folder = Folder::new();
    let recipe = folder.write("caves.toml", CAVES);
    let random = &mut Random::new(5, 0);
    for case in 0..120 {
        let mut paper = Paper::new(STAGGERS[case % 4], [4 + 2 * random.below(5), 4 + 2 * random.below(3)]);
        paper.wrap = [case / 4 % 3 > 0, case / 4 % 3 > 1];
        let options = format!(
            "stagger = '{}'\nsize = '{}x{}'\nperiodic = '{}'\nmetrics = 'regions,largest_region,dead_ends,path_length,loops'",
            paper.stagger,
            paper.size[0],
            paper.size[1],
            ["", "x", "xy"][case / 4 % 3]
        );
        let map = Map::from_fn([paper.size[0], paper.size[1], 1], |_| u16::from(random.below(100) < 45));
        let is_floor = |site: usize| map.tiles[site] == 0;
        let floors = || (0..paper.sites()).filter(|&site| is_floor(site));
        let reach: Vec<Vec<Option<usize>>> = floors().map(|site| paper.distances(site, is_floor)).collect();
        let region =
            |distances: &Vec<Option<usize>>| (0..paper.sites()).filter(|&site| distances[site].is_some()).collect();
        let regions: BTreeSet<Vec<usize>> = reach.iter().map(region).collect();
        let largest = regions.iter().rev().max_by_key(|region| region.len()).unwrap();
        let longest = reach.iter().filter(|distances| region(distances) == *largest).flatten().flatten().max().unwrap();
        let is_open = |site: usize, side: usize| paper.next(site, side % 6).is_some_and(is_floor);
        let exits = |site: usize| (0..6).filter(|&side| is_open(site, side)).count();
        let corners: usize =
            floors().map(|site| (0..6).filter(|&side| is_open(site, side) && is_open(site, side + 1)).count()).sum();
        let loops = floors().map(exits).sum::<usize>() / 2 + regions.len() - floors().count() - corners / 3;
        let expected =
            [regions.len(), largest.len(), floors().filter(|&site| exits(site) == 1).count(), *longest, loops];
        assert_eq!(
            measure(&generator(&recipe, &options), map.clone()),
            expected.map(|value| value as f64),
            "{options}"
        );
    }
}

#[test]
fn a_copy_counts_wherever_it_keeps_its_shape() {
    let folder = Folder::new();
    let letters: Vec<String> = ('a'..='z').chain('A'..='J').map(String::from).collect();
    for stagger in STAGGERS {
        let paper = Paper::new(stagger, [6, 6]);
        let sample = folder.write("letters.txt", paper.drawing(|site| &letters[site]));
        let generator =
            generator(sample, &format!("grid = 'hex'\nstagger = '{stagger}'\nmetrics = 'copied,kl_divergence'"));
        let moved = |from: &dyn Fn(usize) -> Option<usize>| {
            let tiles = (0..36).map(|site| from(site).unwrap_or(0) as u16).collect();
            measure(&generator, Map { size: [6, 6, 1], tiles })
        };
        let same = moved(&Some);
        assert!(same[0] == 6.0 && same[1] < 1e-12, "{same:?}");
        assert_eq!(moved(&|site| paper.next(site, 2))[0], 5.0, "{stagger}");
        // The same rows or columns one further on have other neighbours.
        assert_eq!(moved(&|site| Some(site + [1, 6][paper.axis()]).filter(|&next| next < 36))[0], 1.0, "{stagger}");
    }
}

#[test]
fn the_post_pass_connects_hexagons_within_their_rules() {
    let folder = Folder::new();
    let caves = folder.write("caves.toml", CAVES);
    let islands = folder.write("islands.txt", ISLANDS);
    for (stagger, fix) in STAGGERS.into_iter().flat_map(|stagger| ["fill", "carve"].map(|fix| (stagger, fix))) {
        let options = format!("grid = 'hex'\nsize = 20\nfix = '{fix}'\nstart-goal = true");
        let sources = [
            (generator(&caves, &format!("{options}\nstagger = '{stagger}'\nperiodic = 'x'")), stagger, [true, false]),
            (
                generator(&islands, &format!("{options}\nwalkable = ['.', '~']\nresemble = false")),
                "odd-rows",
                [false; 2],
            ),
        ];
        for (generator, stagger, wrap) in sources {
            let level = generator.generate(2).unwrap();
            assert_eq!(verify(&generator, &level), Ok(()));
            let is_floor = |site: usize| generator.tileset()[level.map.tiles[site]].walkable;
            let [x, y, _] = level.markers[0].position;
            let distances = Paper { wrap, ..Paper::new(stagger, [20, 20]) }.distances(20 * y + x, is_floor);
            assert!((0..400).all(|site| is_floor(site) == distances[site].is_some()), "{stagger} {fix}");
        }
    }
}

#[test]
fn a_pair_can_be_forbidden_on_a_slanted_side() {
    let folder = Folder::new();
    let generator = generator(folder.write("caves.toml", CAVES), "size = 16\nforbid = 'floor:floor:north-east'");
    let met = pairs(Paper::new("odd-rows", [16, 16]), &generator.generate(0).unwrap().map);
    assert_eq!((0..6).filter(|&side| met.contains(&(0, side, 0))).collect::<Vec<_>>(), [0, 1, 3, 4]);
}

#[test]
fn a_run_of_hexagons_exports_what_generate_gives() {
    let folder = Folder::new();
    folder.ok("batch realm --size 10x8 --stagger even-rows --jobs 4 -o run");
    folder.ok("export run --seeds 2 --format json -o stored");
    folder.ok("generate realm --size 10x8 --stagger even-rows --seed 2 -o made.json");
    let [stored, made] = ["stored/2.json", "made.json"]
        .map(|name| serde_json::from_str::<serde_json::Value>(&folder.read(name)).unwrap());
    assert_eq!((&stored["stagger"], &stored["tiles"]), (&"even-rows".into(), &made["tiles"]));
}

#[test]
fn what_cannot_apply_to_hexagons_is_refused() {
    let folder = Folder::new();
    folder.write("caves.toml", CAVES);
    folder.write("islands.txt", ISLANDS);
    folder.write("north.toml", "grid = 'hex'\n[tiles.a]\nnorth = 'a'");
    folder.write("slant.toml", "[tiles.a]\nnorth-east = 'a'");
    folder.write("four.toml", "grid = 'hex'\n[tiles.a]\nsockets = ['a', 'a', 'a', 'a']");
    folder.write("large.toml", "grid = 'hex'\n[tiles.a]\nsockets = 'a'\nsize = 2");
    folder.write("stages.toml", "[layout]\nsource = 'caves.toml'\nscale = 4\n[rooms.floor]\nsource = 'caves.toml'");
    let cases = [
        ("caves.toml --origin 0,0", "`origin` cannot apply to hexagons"),
        ("caves.toml --move platformer", "a platformer cannot be of hexagons"),
        ("caves.toml --size 6x5 --periodic", "5 staggered rows cannot wrap"),
        ("caves.toml --size 6x6 --mirror=y", "an odd number of rows"),
        ("caves.toml --size 4x4x4", "the source is 2D"),
        ("caves.toml --border sky=wall", "no side that faces up"),
        ("caves.toml -o caves.vox", "cannot hold hexagons"),
        ("islands.txt --grid hex --ground", "`ground` cannot apply to hexagons"),
        ("islands.txt --grid hex --pattern-size 4", "choose from 2 to 3"),
        ("islands.txt --grid hex --stagger even-rows", "staggered in another way"),
        ("north.toml", "no side that faces north"),
        ("islands.txt --grid hex --negative islands.txt", "cannot apply to hexagons"),
        ("slant.toml", "a square has no side that faces north-east"),
        ("four.toml", "north-east, east, south-east, south-west, west, north-west"),
        ("large.toml", "a hexagon covers one cell"),
        ("stages.toml", "cannot be of hexagons"),
        ("terrain --stagger odd-rows", "only hexagons are staggered"),
        ("garden --grid hex", "the source's cells are squares"),
        ("melody --grid hex", "`grid` cannot apply"),
    ];
    for (arguments, phrase) in cases {
        folder.fails(&format!("generate {arguments}"), 2, &[phrase]);
    }
}

#[test]
fn the_rules_of_a_check_name_the_six_sides() {
    let folder = Folder::new();
    folder.ok("check realm --jobs 2 --out check");
    let rules = folder.read("check/rules.csv");
    assert!(rules.contains(",north-east,") && !rules.contains(",up,"));
}
