//! Making one map: every map verifies, the verifier catches damage, and seeds keep their maps.

mod searching;

use std::collections::BTreeSet;

use wavemill::engine::{GENERATOR_VERSION, Random, Status, Vectors};
use wavemill::verify::verify;
use wavemill::{Generator, Recipe, Source};

use crate::support::{Folder, generator};

#[test]
fn every_dataset_gives_verified_maps() {
    for name in wavemill_datasets::names() {
        let generator = generator(name, "");
        for seed in 0..5 {
            assert_eq!(verify(&generator, &generator.generate(seed).unwrap()), Ok(()), "{name}, seed {seed}");
        }
    }
}

/// A source, options, and a hash of the tiles of seeds 0 to 9. If one must change, raise `GENERATOR_VERSION`.
const GOLDEN: &[(&str, &str, u64)] = &[
    ("terrain", "", 0x863e577ce7de97bb),
    ("terrain", "heuristic = 'spiral'\npick = 'least-used'", 0xaff0bcabdce86a15),
    ("beach", "heuristic = 'mrv'", 0x6ba4021ef344d84c),
    ("beach", "heuristic = 'random'\nrecover = 'repair'\nperiodic = true", 0xda0fc8dc5a379f50),
    ("beach", "heuristic = 'hilbert'\nrecover = 'backtrack'\npick = 'uniform'", 0x1100ad312cb13b53),
    ("beach", "size = 100\nrecover = 'restart'", 0xa4500773adb548a4),
    ("beach", "size = 300", 0x9f51735d35bd520c),
    ("island", "", 0xb0efb0469ddd262f),
    ("island", "heuristic = 'scanline'\npattern-size = 2\ncount = 'forest=100..120'", 0x4d68cb7f45efdb5c),
    ("island", "pattern-size = 5\nsize = 16", 0x533e25fa18060186),
    ("dungeon", "connect = true", 0x629a7f5e85f4709b),
    ("dungeon", "fix = 'carve'\nsize = 24", 0x63d7fbdf08f48986),
    ("dungeon", "fix = 'carve'\nsize = 24\nbreak-rules = true", 0xc87de7e27a25d0a7),
    ("roads", "", 0x65301ef06e524e88),
    ("garden", "resemble = false\nedges = 'free'", 0x64749ec47dee1ff3),
    ("garden", "", 0x8529c5d76a77829f),
    ("buildings", "", 0x9aaaca604dca4a15),
    ("melody", "", 0x75aa6cd84755f8dd),
    ("town", "", 0x5cd4b38328150db8),
    ("platformer", "", 0xf94dccda9b0ec8a9),
    ("realm", "", 0xd716ecf68815240b),
    ("terrain", "origin = '-1000,70'", 0xb6f96016b7fa5d09),
];

#[test]
fn seeds_keep_their_maps_with_and_without_vector_dispatch() {
    assert_eq!(GENERATOR_VERSION, 2);
    for vectors in [Vectors::Widest, Vectors::UpTo256Bits, Vectors::Baseline] {
        let hashed = |&(name, options, _): &(&'static str, &'static str, u64)| {
            let source = Source::open(name, Recipe::from_toml(options).unwrap()).unwrap();
            let generator = Generator::with(source, |_, problem| problem.tuning.vectors = vectors).unwrap();
            let tiles = (0..10).flat_map(|seed| generator.generate(seed).unwrap().map.tiles);
            (name, options, xxhash_rust::xxh3::xxh3_64(&tiles.flat_map(u16::to_le_bytes).collect::<Vec<_>>()))
        };
        assert_eq!(GOLDEN.iter().map(hashed).collect::<Vec<_>>(), GOLDEN, "{vectors:?}");
    }
}

fn choose<T: Copy>(random: &mut Random, options: &[T]) -> T {
    options[random.below(options.len())]
}

/// A random recipe in `folder`: lists of neighbours, sockets that turn, or a sample under either model.
fn random_recipe(folder: &Folder, random: &mut Random) -> Generator {
    let tiles = 2 + random.below(4);
    let mut recipe = format!(
        "size = [{}, {}]\nperiodic = '{}'\nheuristic = '{}'\nrecover = '{}'\nbudget = 20000\n",
        1 + random.below(12),
        1 + random.below(12),
        choose(random, &["false", "false", "x", "y", "true"]),
        choose(random, &["entropy", "mrv", "scanline", "random", "spiral", "hilbert"]),
        choose(random, &["none", "restart", "backtrack", "repair", "auto"]),
    );
    let kind = random.below(4);
    for tile in (0..tiles).filter(|_| kind < 2) {
        recipe += &format!("[tiles.t{tile}]\nweight = {}\n", 1 + random.below(9));
        recipe += &format!("rotate = {}\nreflect = {}\n", random.below(2) == 0, random.below(3) == 0);
        if kind == 0 {
            let sockets = [(); 4].map(|()| choose(random, &["a", "a", "a", "b", "c>", "c<"]));
            recipe += &format!("sockets = {sockets:?}\n");
        } else {
            for key in ["neighbours", "north", "east"] {
                let names: Vec<String> =
                    (0..tiles).filter(|_| random.below(4) == 0).map(|tile| format!("t{tile}")).collect();
                recipe += &format!("{key} = {names:?}\n");
            }
        }
    }
    if kind >= 2 {
        let (width, height) = (4 + random.below(4), 4 + random.below(4));
        let mut row =
            || (0..width).map(|_| choose(random, &['a', 'a', 'a', 'a', 'b', 'c'])).chain(['\n']).collect::<String>();
        folder.write("sample.txt", (0..height).map(|_| row()).collect::<String>());
        recipe += &format!(
            "source = 'sample.txt'\nsymmetry = {}\nperiodic-input = {}\n",
            1 + random.below(8),
            random.below(2) == 0
        );
        recipe += choose(random, &["model = 'adjacent'\n", "pattern-size = 2\n", "pattern-size = 3\n"]);
    }
    generator(folder.write("recipe.toml", recipe), "")
}

/// Whether the compiled rules, which the verifier never sees, allow every pair of neighbours.
fn pairs_are_allowed(generator: &Generator, tiles: &[u16]) -> bool {
    let (grid, rules) = (generator.grid(), &generator.model().rules);
    (0..grid.sites()).all(|site| {
        grid.directions().iter().all(|&way| {
            let allows =
                |next: usize| rules.neighbours(tiles[site].into(), way).any(|value| value == usize::from(tiles[next]));
            grid.neighbour(site, way).is_none_or(allows)
        })
    })
}

#[test]
fn solved_maps_verify_and_damaged_ones_do_so_only_if_the_rules_allow_them() {
    let mut solved = 0;
    let mut rejected = 0;
    for seed in 0..300 {
        let random = &mut Random::new(seed, 0);
        let generator = random_recipe(&Folder::new(), random);
        let mut worker = generator.worker();
        if worker.run(seed).status != Status::Solved {
            continue;
        }
        solved += 1;
        let mut level = worker.level().clone();
        assert_eq!(verify(&generator, &level), Ok(()), "seed {seed}");
        if generator.model().rules.footprint() == [1; 3] {
            let site = random.below(level.map.tiles.len());
            level.map.tiles[site] = random.below(generator.tileset().tiles.len()) as u16;
            let is_allowed = pairs_are_allowed(&generator, &level.map.tiles);
            assert_eq!(verify(&generator, &level).is_ok(), is_allowed, "seed {seed}");
            rejected += usize::from(!is_allowed);
        }
    }
    assert!(solved >= 150 && rejected >= 30, "{solved} solved, {rejected} rejected");
}

#[test]
fn the_verifier_rejects_a_pond_in_a_wood_under_both_models() {
    for name in ["terrain", "island"] {
        let generator = generator(name, "size = 60");
        let id = |name| generator.tileset().id(name).unwrap();
        let woods_of =
            |tiles: &[u16]| -> Vec<usize> { (60..3540).filter(|&site| tiles[site] == id("forest")).take(20).collect() };
        let mut levels = (0..10).map(|seed| generator.generate(seed).unwrap());
        let level = levels.find(|level| woods_of(&level.map.tiles).len() == 20).unwrap();
        let woods = woods_of(&level.map.tiles);
        for site in woods {
            let mut damaged = level.clone();
            damaged.map.tiles[site] = id("water");
            assert!(verify(&generator, &damaged).is_err(), "{name}, site {site}");
        }
    }
}

#[test]
fn three_tiles_on_three_by_three_never_make_an_undeclared_pair() {
    let recipe =
        "size = 3\n[tiles.a]\nneighbours = ['a', 'b']\n[tiles.b]\nneighbours = ['c']\n[tiles.c]\nneighbours = ['c']";
    let generator = generator(Folder::new().write("three.toml", recipe), "");
    let (mut worker, mut pairs) = (generator.worker(), BTreeSet::new());
    for seed in 0..10_000 {
        assert_eq!(worker.run(seed).status, Status::Solved);
        assert_eq!(verify(&generator, worker.level()), Ok(()));
        pairs.insert([worker.level().map.tiles[4], worker.level().map.tiles[7]]);
    }
    assert_eq!(Vec::from_iter(pairs), [[0, 0], [0, 1], [1, 0], [1, 2], [2, 1], [2, 2]]);
}

#[test]
fn samples_that_work_small_work_at_256_a_side() {
    for name in ["island", "dungeon"] {
        let generator = generator(name, "size = 256");
        assert_eq!(verify(&generator, &generator.generate(1).unwrap()), Ok(()));
    }
}

#[test]
fn connected_maps_are_always_found_and_are_not_blank() {
    for name in ["dungeon", "island", "roads"] {
        let walkable = |options: &str| -> usize {
            let generator = generator(name, options);
            let count = |seed| {
                let level = generator.generate(seed).unwrap();
                assert_eq!(verify(&generator, &level), Ok(()));
                level.map.tiles.iter().filter(|&&tile| generator.tileset()[tile].walkable).count()
            };
            (0..20).map(count).sum()
        };
        assert!(10 * walkable("size = 32\nconnect = true") >= 7 * walkable("size = 32"), "{name}");
    }
}

#[test]
fn every_format_holds_the_same_map() {
    let folder = Folder::new();
    let printed = folder.ok("generate terrain --seed 4 --size 9x5");
    for extension in ["txt", "csv", "json", "png"] {
        folder.ok(&format!("generate terrain --seed 4 --size 9x5 -o map.{extension}"));
    }
    assert_eq!(folder.read("map.txt"), printed);
    let json: serde_json::Value = serde_json::from_str(&folder.read("map.json")).unwrap();
    let (csv, picture) = (folder.read("map.csv"), image::open(folder.path("map.png")).unwrap().into_rgba8());
    let terrain = generator("terrain", "");
    assert_eq!((csv.lines().count(), picture.dimensions()), (5, (72, 40)));
    for (y, (names, glyphs)) in csv.lines().zip(printed.lines()).enumerate() {
        for (x, name) in names.split(',').enumerate() {
            let tile = &terrain.tileset()[terrain.tileset().id(name).unwrap()];
            assert_eq!(glyphs[x..=x], tile.glyph);
            assert_eq!(json["names"][json["tiles"][y][x].as_u64().unwrap() as usize], name);
            assert_eq!(picture[(8 * x as u32, 8 * y as u32)].0, tile.colour.0);
        }
    }
}
