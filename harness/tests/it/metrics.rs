//! Metrics: each against naive code, on maps drawn by hand, and how they are chosen.

pub mod naive;
mod walks;

use std::collections::BTreeMap;

use wavemill::engine::{Map, Random, Status};
use wavemill::metrics::{Column, Formula, Kind, Metrics};
use wavemill::{Generator, Level};

use crate::support::{Folder, corpus, generator};
use naive::Graph;

/// Any tile may touch any other. `bend` has four variants, which open two sides each.
const FREE: &str = r##"
[tiles.wall]
glyph = "#"
sockets = "any"
[tiles.floor]
glyph = "."
sockets = "any"
[tiles.bend]
sockets = "any"
opens = ["north", "east"]
rotate = true
"##;

fn free(options: &str) -> Generator {
    generator(Folder::new().write("free.toml", FREE), options)
}

fn measure(generator: &Generator, map: Map) -> BTreeMap<String, f64> {
    Metrics::new(generator, &[]).unwrap().of(&Level { map, ..Level::default() }).into_iter().collect()
}

/// The metrics of a map drawn in `#` and `.`, with `/` between rows and `|` between layers.
fn drawn(picture: &str, options: &str) -> BTreeMap<String, f64> {
    let layers: Vec<Vec<&str>> = picture.split('|').map(|layer| layer.split('/').collect()).collect();
    let size = [layers[0][0].len(), layers[0].len(), layers.len()];
    let sides = if size[2] > 1 { &size[..] } else { &size[..2] };
    let generator = free(&format!("size = {sides:?}\nwalkable = 'floor'\nmetrics = 'all'\n{options}"));
    measure(&generator, Map::from_fn(size, |[x, y, z]| (layers[z][y].as_bytes()[x] == b'.').into()))
}

fn names(generator: &Generator, needed: &[&str]) -> Vec<String> {
    let needed: Vec<String> = needed.iter().map(ToString::to_string).collect();
    Metrics::new(generator, &needed).unwrap().columns().iter().map(|column| column.name.clone()).collect()
}

#[test]
fn walks_equal_naive_ones_with_any_size_wrap_and_edges_and_in_3d() {
    let mut random = Random::new(1, 0);
    for case in 0..240 {
        let (is_3d, has_edges, is_wide) = (case % 3 == 0, case % 4 == 1, case % 10 == 2);
        let mut sides =
            vec![1 + random.below(if is_wide { 150 } else { 12 }), 1 + random.below(if is_wide { 4 } else { 10 })];
        sides.extend(is_3d.then(|| 2 + random.below(3)));
        let periodic = ["false", "false", "'x'", "'y'", "true"][random.below(5)];
        let walkable = if has_edges { "['floor', 'bend']" } else { "'floor'" };
        let generator =
            free(&format!("size = {sides:?}\nperiodic = {periodic}\nwalkable = {walkable}\nmetrics = 'all'"));
        let (grid, metrics) = (generator.grid(), Metrics::new(&generator, &[]).unwrap());
        let mut measurer = metrics.measurer();
        for walls in [0, 10, 35, 60, 100] {
            let map = Map::from_fn(grid.size(), |_| match random.below(100) {
                draw if draw < walls => 0,
                draw if has_edges && draw % 2 == 0 => 2 + random.below(4) as u16,
                _ => 1,
            });
            let level = Level { map, ..Level::default() };
            let values = measurer.measure(&level);
            let value = |name: &str| values[metrics.columns().iter().position(|column| column.name == name).unwrap()];
            let graph = Graph::new(&generator, &level.map);
            let (regions, largest) = (graph.regions().len(), graph.largest());
            let expected = [
                ("regions", regions),
                ("largest_region", largest.len()),
                ("connected", (regions == 1).into()),
                ("west_east", graph.west_east(grid).into()),
                ("dead_ends", graph.0.values().filter(|exits| exits.iter().flatten().count() == 1).count()),
                ("loops", graph.loops(grid)),
            ];
            for (name, expected) in expected {
                assert_eq!(value(name), expected as f64, "{name} on {grid:?}: {:?}", level.map.tiles);
            }
            let bends = level.map.tiles.iter().filter(|&&tile| tile >= 2).count();
            assert_eq!(value("share.bend"), bends as f64 / grid.sites() as f64);
            if !is_3d && !has_edges && periodic == "false" {
                assert_eq!(value("loops"), naive::islands_of_wall(&generator, &level.map) as f64);
            }
            if largest.len() <= 40 {
                assert_eq!(value("path_length") as usize, graph.diameter(&largest));
            }
        }
    }
}

#[test]
fn likeness_to_the_sample_equals_naive_code() {
    let folder = Folder::new();
    let (line, solid) = (
        folder.write("line.txt", "aabacabbacca\n"),
        folder.write("solid.txt", "aab\nabb\naaa\n\naba\nabb\nbaa\n\naab\naab\naaa\n"),
    );
    let pairs = &[[2, 1, 1], [1, 2, 1]][..];
    let cases = [
        (generator("dungeon", "size = '20x14'\nmetrics = 'all'"), &[[3, 3, 1]][..]),
        (generator("dungeon", "size = 13\nperiodic = true\nsymmetry = 3\nmetrics = 'all'"), &[[3, 3, 1]]),
        (
            generator("island", "size = 12\npattern-size = 2\nperiodic-input = false\nsymmetry = 1\nmetrics = 'all'"),
            &[[2, 2, 1]],
        ),
        (generator("island", "size = '9x12'\nmodel = 'adjacent'\nperiodic = 'x'\nmetrics = 'all'"), pairs),
        (generator(line, "size = 40\npattern-size = 2\nperiodic-input = true\nmetrics = 'all'"), &[[2, 1, 1]]),
        (generator(solid, "size = '5x4x3'\nmodel = 'adjacent'\nmetrics = 'all'"), &[[2, 1, 1], [1, 2, 1], [1, 1, 2]]),
    ];
    for (generator, shapes) in cases {
        for seed in 0..2 {
            let map = generator.generate(seed).unwrap().map;
            let values = measure(&generator, map.clone());
            assert!((values["kl_divergence"] - naive::kl_divergence(&generator, &map, shapes)).abs() < 1e-12);
            assert_eq!(values["copied"], naive::copied(&generator, &map) as f64, "{:?}", generator.grid());
        }
    }
}

#[test]
fn the_sample_itself_is_copied_whole_and_does_not_diverge() {
    let generator = generator("island", "size = 24\nperiodic = true\nsymmetry = 1\nmetrics = 'all'");
    let values = measure(&generator, generator.model().learned.as_ref().unwrap().samples[0].clone());
    assert_eq!((values["copied"], values["kl_divergence"]), (24.0, 0.0));
}

#[test]
fn bias_equals_the_distance_from_reflected_maps() {
    for (size, wrap) in [("9x9", false), ("12x5", false), ("2x7", false), ("6x8", true)] {
        let generator = generator("terrain", &format!("size = '{size}'\nperiodic = {wrap}\nmetrics = 'bias'"));
        for seed in 0..5 {
            let map = generator.generate(seed).unwrap().map;
            assert!((measure(&generator, map.clone())["bias"] - naive::bias(&map, wrap)).abs() < 1e-12);
        }
    }
    assert_eq!(drawn("#.#/.../#.#", "")["bias"], 0.0);
    assert!(drawn("#..#../.#..#./..#..#/#..#..", "")["bias"] > 0.2, "diagonal stripes lean");
}

#[test]
fn small_maps_have_the_metrics_that_the_eye_sees() {
    let walk = |picture, options| {
        let values = drawn(picture, options);
        ["regions", "connected", "west_east", "path_length", "dead_ends", "loops"].map(|name| values[name] as u32)
    };
    assert_eq!(walk("###/###", ""), [0, 0, 0, 0, 0, 0], "a solid wall is not connected");
    assert_eq!(walk("..../..../....", ""), [1, 1, 1, 5, 0, 0]);
    assert_eq!(walk("..../..../....", "periodic = true"), [1, 1, 1, 3, 0, 0]);
    assert_eq!(walk("...../.#.#./.....", ""), [1, 1, 1, 6, 0, 2]);
    assert_eq!(walk("..#../#####", ""), [2, 0, 0, 1, 4, 0]);
    assert_eq!(walk("..#../#####", "periodic = 'x'"), [1, 1, 1, 3, 2, 0]);
    assert_eq!(walk(".##|..#|...", ""), [1, 1, 1, 2, 2, 0], "stairs");
    assert_eq!(walk(".#|.#|..", "")[0], 2, "a step of two");
    assert_eq!(walk(".#|#.|#.", "")[0], 2, "no room to climb");
}

#[test]
fn a_walkable_tile_is_walkable_in_every_turn() {
    let generator = free("size = 2\nwalkable = 'bend'\nmetrics = 'connected,dead_ends,largest_region'");
    let rings = (0..256u16).filter(|turns| {
        let map = Map { size: [2, 2, 1], tiles: (0..4).map(|site| 2 + (turns >> (2 * site) & 3)).collect() };
        let values = measure(&generator, map);
        assert!(values["largest_region"] >= 1.0);
        values["connected"] == 1.0 && values["dead_ends"] == 0.0
    });
    assert_eq!(rings.count(), 1, "only one way of turning four bends closes a ring");
}

#[test]
fn path_length_runs_between_the_ends_of_a_path() {
    let generator = generator("terrain", "size = 12\npath = '1,1:9,4'\nmetrics = 'path_length'");
    for seed in 0..10 {
        let map = generator.generate(seed).unwrap().map;
        let steps = Graph::new(&generator, &map).distances(13)[&57];
        assert_eq!(measure(&generator, map)["path_length"], steps as f64);
    }
    let about =
        |generator| Metrics::new(generator, &["path_length".into()]).unwrap().columns().last().unwrap().about.clone();
    assert!(about(&generator).contains("start to goal"));
    assert!(about(&free("walkable = 'floor'")).contains("farthest apart"));
}

#[test]
fn metrics_are_chosen_by_name_and_each_comes_once() {
    let shares = ["share.wall", "share.floor", "share.bend"];
    assert_eq!(names(&free(""), &[]), shares);
    assert_eq!(names(&free("walkable = 'floor'"), &[])[3..], ["regions", "largest_region", "connected", "west_east"]);
    assert_eq!(names(&free("metrics = 'all'"), &[])[3..], ["bias"]);
    let all = names(&generator("island", "metrics = 'all'"), &[]);
    assert!(all.len() == 15 && all.iter().any(|name| name == "tile_distance"), "{all:?}");
    assert_eq!(names(&free("metrics = 'none'"), &[]), [""; 0]);
    assert_eq!(
        names(&free("metrics = ['bias, share', 'bias']"), &["share.#", "bias"]),
        [&["bias"], &shares[..], &["share.#"]].concat()
    );
    assert_eq!(names(&free("metrics = 'share.bend 2'"), &[]), ["share.bend 2"]);
    assert_eq!(
        names(&generator("beach", "metrics = 'none'\nfiller = 'rock'\nfix = 'fill'"), &[]),
        ["filled", "broken"]
    );
    assert_eq!(names(&generator("terrain", "metrics = 'none'\norigin = '0,0'"), &[]), ["background"]);
}

#[test]
fn the_default_set_has_the_shares_of_the_heaviest_64_tiles() {
    let tiles: String = (1..=100).map(|tile| format!("[tiles.t{tile}]\nweight = {tile}\nsockets = 'any'\n")).collect();
    let folder = Folder::new();
    let many = folder.write("many.toml", tiles);
    assert_eq!(names(&generator(&many, ""), &[]), (37..=100).map(|tile| format!("share.t{tile}")).collect::<Vec<_>>());
    let generator = generator(&many, "metrics = 'share'");
    let shares = measure(&generator, generator.generate(0).unwrap().map);
    assert!(shares.len() == 100 && (shares.values().sum::<f64>() - 1.0).abs() < 1e-12);
}

#[test]
fn cells_outside_the_mask_count_for_nothing() {
    let folder = Folder::new();
    folder.write("mask.txt", "..####\n..####\n######\n######\n");
    let recipe = folder.write(
        "masked.toml",
        format!("mask = 'mask.txt'\nsize = '6x4'\nban = ['wall', 'bend']\nwalkable = 'floor'\n{FREE}"),
    );
    let generator = generator(recipe, "metrics = 'all'");
    let values = measure(&generator, generator.generate(0).unwrap().map);
    assert_eq!((values["share.floor"], values["largest_region"], values["bias"]), (1.0, 20.0, 0.0));
    assert!(!values.contains_key("share.void"));
}

#[test]
fn a_metric_that_is_unknown_or_cannot_apply_says_what_to_do() {
    let folder = Folder::new();
    folder.write("free.toml", FREE);
    folder.write("typo.toml", "source = 'terrain'\nmetrics = ['regions', 'lops']\n");
    folder.fails("generate terrain --metrics dead-ends", 2, &["--metrics", "did you mean `dead_ends`?"]);
    folder.fails("generate terrain --metrics share.watr", 2, &["did you mean `water`?"]);
    folder.fails("generate terrain --metrics water", 2, &["did you mean `share.water`?"]);
    folder.fails("generate terrain --metrics copied", 2, &["sample"]);
    folder.fails("generate free.toml --metrics loops", 2, &["`loops` needs walkable tiles", "--walkable"]);
    folder.fails("generate typo.toml", 2, &["typo.toml:2", "did you mean `loops`?"]);
}

#[test]
fn the_help_for_an_unknown_metric_lists_each_name_once() {
    let said = Folder::new().run("generate terrain --metrics qqq").stderr;
    for name in ["`regions`", "`connected`", "`path_length`"] {
        assert_eq!(said.matches(name).count(), 1, "{said}");
    }
}

#[test]
fn a_metric_of_ones_own_can_be_named_and_is_always_finite() {
    let generator = generator("terrain", "metrics = ['corner', 'regions']");
    let own = [
        Formula::boxed(Column::new("corner", Kind::Count, ""), |survey| survey.level.map.tiles[0].into()),
        Formula::boxed(Column::new("odd", Kind::Real, ""), |_| f64::NAN),
    ];
    let level = generator.generate(4).unwrap();
    let values = Metrics::with(&generator, &["odd".into()], &own).unwrap().of(&level);
    assert_eq!(values[1..], [("corner".into(), level.map.tiles[0].into()), ("odd".into(), 0.0)]);
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn west_east_on_the_reference_island_has_the_reference_rates() {
    for (options, crossed, of) in
        [("pattern-size = 2\nsize = '40x20'", 7020, 36140), ("pattern-size = 3\nsize = 24", 144, 10240)]
    {
        let common =
            "walkable = ['s', 'g', 'f']\nsymmetry = 8\nperiodic-input = true\nrecover = 'none'\nmetrics = 'west_east'";
        let generator = generator(corpus("text/island.txt"), &format!("{options}\n{common}"));
        let (mut worker, mut measurer) = (generator.worker(), Metrics::new(&generator, &[]).unwrap().measurer());
        let mut values = Vec::new();
        for seed in 0..10_000 {
            if worker.run(seed).status == Status::Solved {
                values.push(measurer.measure(worker.level())[0]);
            }
        }
        let (ours, theirs) = (values.iter().sum::<f64>() / values.len() as f64, f64::from(crossed) / f64::from(of));
        let error = (theirs * (1.0 - theirs) * (1.0 / f64::from(of) + 1.0 / values.len() as f64)).sqrt();
        println!("{ours} of {} against {theirs}", values.len());
        assert!((ours - theirs).abs() < 3.3 * error);
    }
}
