//! The post-pass: `--fix`, the start and the goal, and markers.

mod distances;
mod locks;
mod locks_off_squares;
mod places;
mod shapes;
mod stepping;
mod within_rules;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wavemill::engine::Wave;
use wavemill::engine::constraints::{Conflict, Constraint, Count};
use wavemill::engine::{Map, Status};
use wavemill::metrics::Metrics;
use wavemill::verify::verify;
use wavemill::{Cancel, Generator, Level, Recipe, Source};

use crate::metrics::naive::Graph;
use crate::support::{Folder, generator};

/// Walls, floors and doors may stand anywhere.
const FREE: &str = r##"
walkable = ["floor", "door"]
[tiles.wall]
glyph = "#"
sockets = "any"
[tiles.floor]
glyph = "."
sockets = "any"
[tiles.door]
glyph = "+"
sockets = "any"
weight = 0.1
"##;

/// Whole columns are wall or floor, so no corridor keeps to the rules.
const STRIPES: &str = r##"
size = "9x5"
walkable = "floor"
[tiles.wall]
glyph = "#"
south = "wall"
east = "floor"
[tiles.floor]
glyph = "."
south = "floor"
east = "wall"
"##;

/// A map before and after the post-pass.
struct Mended {
    before: Graph,
    after: Graph,
    original: Map,
    level: Level,
}

/// Mends each seed's map, and checks that it is valid and connected, and that some needed it.
#[track_caller]
fn mended(source: impl AsRef<Path>, options: &str, fix: &str, seeds: u64) -> Vec<Mended> {
    let plain = generator(&source, &options.replace("break-rules = true", ""));
    let fixing = generator(&source, &format!("{options}\nfix = '{fix}'"));
    let mut worker = fixing.worker();
    let mend = |seed| {
        let context = format!("{} {options} {fix}, seed {seed}", source.as_ref().display());
        assert_eq!(worker.run(seed).status, Status::Solved, "{context}");
        let (original, level) = (plain.generate(seed).unwrap().map, worker.level().clone());
        assert_eq!(verify(&fixing, &level), Ok(()), "{context}");
        assert!(level.broken.is_empty() || options.contains("break-rules"), "{context}");
        let after = Graph::new(&fixing, &level.map);
        assert_eq!(after.regions().len(), 1, "{context}");
        Mended { before: Graph::new(&plain, &original), after, original, level }
    };
    let all: Vec<Mended> = (0..seeds).map(mend).collect();
    assert!(all.iter().any(|map| map.before.regions().len() != 1), "{options}: no map needed mending");
    all
}

fn places(graph: &Graph) -> BTreeSet<usize> {
    graph.0.keys().copied().collect()
}

const KINDS_OF_RULES: [(&str, &str); 7] = [
    ("terrain", "size = '30x16'"),
    ("terrain", "size = '30x16'\nperiodic = true"),
    ("dungeon", "size = 26"),
    ("dungeon", "size = 26\nperiodic = true"),
    ("island", "size = '30x20'\npattern-size = 2"),
    ("roads", "size = 16"),
    ("roads", "size = 16\nperiodic = 'x'"),
];

#[test]
fn fill_that_may_break_the_rules_leaves_the_largest_region_and_nothing_else() {
    for (source, options) in KINDS_OF_RULES {
        for map in mended(source, &format!("{options}\nbreak-rules = true"), "fill", 8)
            .iter()
            .filter(|map| !map.before.0.is_empty())
        {
            assert_eq!(places(&map.after), map.before.largest(), "{source} {options}");
        }
    }
}

#[test]
fn carve_that_may_break_the_rules_joins_all_regions_and_takes_no_floor_away() {
    for (source, options) in KINDS_OF_RULES {
        let maps = mended(source, &format!("{options}\nbreak-rules = true"), "carve", 8);
        assert!(maps.iter().all(|map| places(&map.after).is_superset(&places(&map.before))), "{source} {options}");
        let broken: usize = maps.iter().map(|map| map.level.broken.len()).sum();
        let added: usize = maps.iter().map(|map| map.after.0.len() - map.before.0.len()).sum();
        assert!(broken <= if source == "terrain" { 0 } else { added / 5 }, "{source} {options}: {broken} of {added}");
    }
}

#[test]
fn two_regions_are_joined_through_the_fewest_walls() {
    let folder = Folder::new();
    let recipe = folder.write("free.toml", FREE);
    let maps = mended(recipe, "size = 5\nweight = 'wall=6'", "carve", 150);
    let of_two = maps.iter().filter(|map| map.before.regions().len() == 2).inspect(|map| {
        let apart = |a: usize, b: usize| (a % 5).abs_diff(b % 5) + (a / 5).abs_diff(b / 5);
        let regions = map.before.regions();
        let gap = regions[0].iter().flat_map(|&a| regions[1].iter().map(move |&b| apart(a, b) - 1)).min().unwrap();
        assert_eq!(map.original.tiles.iter().zip(&map.level.map.tiles).filter(|(a, b)| a != b).count(), gap);
    });
    assert!(of_two.count() > 10);
    assert!(maps.iter().any(|map| map.before.0.is_empty()), "a map of solid wall is among them");
}

#[test]
fn where_the_rules_allow_no_way_the_broken_cells_are_listed_and_each_is_needed() {
    let folder = Folder::new();
    let recipe = folder.write("stripes.toml", STRIPES);
    for fix in ["fill", "carve"] {
        let generator = generator(&recipe, &format!("fix = '{fix}'\nbreak-rules = true"));
        for Mended { level, before, .. } in mended(&recipe, "break-rules = true", fix, 4) {
            assert!(!level.broken.is_empty() && level.broken.is_sorted());
            assert!(fix == "fill" || level.broken.len() == before.regions().len() - 1);
            for index in 0..level.broken.len() {
                let mut fewer = level.clone();
                fewer.broken.remove(index);
                assert!(verify(&generator, &fewer).is_err());
            }
            let metrics = Metrics::new(&generator, &[]).unwrap().of(&level);
            assert_eq!(metrics.last(), Some(&("broken".into(), level.broken.len() as f64)));
        }
    }
}

#[test]
fn no_constraint_is_undone() {
    let folder = Folder::new();
    let recipe = folder.write("free.toml", FREE);
    let constraints = [
        "pin = ['0,0=door', '11,11=floor', '0..10,5=wall']",
        "border = 'wall'\nban = '2..6,2..6=floor'",
        "count = ['wall=60..70', 'door=3']",
        "max-run = 'floor=3'",
        "spacing = 'door=4'\nweight = 'door=20'",
        "mirror = 'xy'",
        "path = '0,0:3,0'",
    ];
    for (options, fix) in constraints.into_iter().flat_map(|options| [(options, "fill"), (options, "carve")]) {
        mended(&recipe, &format!("size = 12\n{options}"), fix, 6);
    }
    for fix in ["fill", "carve"] {
        mended("dungeon", "size = 24\nborder = 'wall'\npin = ['3,3=floor', '20,20=floor']", fix, 4);
        mended("dungeon", "size = 20\ncount = 'door=..2'\nbudget = 200_000", fix, 4);
        mended("dungeon", "size = 25\nmirror = 'x'", fix, 4);
    }
}

#[test]
fn masks_fillers_and_tiles_of_weight_zero_are_left_in_place() {
    let folder = Folder::new();
    let mask = folder.write(
        "ring.txt",
        ["##################\n".repeat(6), "######......######\n".repeat(6), "##################\n".repeat(6)].concat(),
    );
    let shrine = folder.write("shrine.toml", format!("{FREE}[tiles.shrine]\nsockets = 'any'\nweight = 0\n"));
    for fix in ["fill", "carve"] {
        for source in ["terrain", "dungeon", "roads"] {
            mended(source, &format!("size = 18\nmask = {mask:?}"), fix, 5);
        }
        assert!(mended(&shrine, "size = 9\npin = '4,4=shrine'", fix, 8).iter().all(|map| map.level.broken.is_empty()));
        for filler in ["rock", "water"] {
            let maps = mended("beach", &format!("heuristic = 'mrv'\nweight = 'water=6'\nfiller = '{filler}'"), fix, 8);
            assert!(maps.iter().any(|map| map.level.filled > 0));
        }
    }
}

#[test]
fn a_constraint_of_ones_own_is_kept() {
    let folder = Folder::new();
    let source = Source::open(folder.write("free.toml", FREE), Recipe::from_toml("size = 10\nfix = 'carve'").unwrap());
    let generator = Generator::with(source.unwrap(), |_, problem| {
        problem.constraints.push(Arc::new(Count::new(&problem.rules, &[0], 45..=50)));
    });
    let generator = generator.unwrap();
    for seed in 0..8 {
        let map = generator.generate(seed).unwrap().map;
        assert!((45..=50).contains(&map.tiles.iter().filter(|&&tile| tile == 0).count()));
        assert_eq!(Graph::new(&generator, &map).regions().len(), 1);
    }
}

/// Cancels the work when a map is solved a second time, as the post-pass does under a constraint of one's own.
#[derive(Clone, Default)]
struct Canceller(Cancel, Arc<AtomicBool>);

impl Constraint for Canceller {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, _: &mut Wave) -> Result<(), Conflict> {
        if self.1.swap(true, Ordering::Relaxed) {
            self.0.set();
        }
        Ok(())
    }

    fn check(&mut self, _: &mut Wave, _: &[u32]) -> Result<(), Conflict> {
        Ok(())
    }
}

#[test]
fn a_job_that_is_cancelled_in_the_post_pass_has_no_outcome() {
    let (folder, canceller) = (Folder::new(), Canceller::default());
    let source = Source::open(folder.write("free.toml", FREE), Recipe::from_toml("size = 30\nfix = 'carve'").unwrap());
    let generator =
        Generator::with(source.unwrap(), |_, problem| problem.constraints.push(Arc::new(canceller.clone())));
    let mut worker = generator.unwrap().worker();
    canceller.1.store(false, Ordering::Relaxed);
    assert!(!canceller.0.is_set() && worker.run_until(0, &canceller.0).is_none());
}

#[test]
fn three_dimensional_maps_are_mended_for_a_walker_who_needs_support() {
    let folder = Folder::new();
    let recipe = folder.write("free.toml", FREE);
    mended(&recipe, "size = '7x6x4'", "fill", 10);
    mended(&recipe, "size = '7x6x4'\nperiodic = 'xy'", "carve", 10);
}

#[test]
fn a_level_depends_on_its_seed_alone() {
    let generator = generator("roads", "size = 16\nfix = 'carve'\nstart-goal = true\nmarker = 'coin=3'");
    let mut worker = generator.worker();
    for seed in [5, 1, 4, 1] {
        worker.run(seed);
        assert_eq!(worker.level(), &generator.generate(seed).unwrap());
    }
}

#[test]
fn a_map_that_cannot_be_connected_or_populated_is_no_map() {
    let folder = Folder::new();
    let walled = "terrain --size 9 --pin 4,0..8=water --pin 0,0=grass --pin 8,8=grass";
    folder.fails(&format!("generate {walled} --fix carve"), 3, &["no way to connect", "pins"]);
    folder.fails(&format!("generate {walled} --fix fill"), 3, &["no way to connect"]);
    folder.fails(&format!("generate {walled} --marker coin=50"), 3, &["no room", "50 markers"]);
    folder.fails("generate terrain --size 9 --marker coin=9 --marker-spacing 20", 3, &["20 steps apart"]);
    assert_eq!(
        generator("terrain", "size = 4\nmarker = 'coin=2'\nmarker-spacing = 99").worker().run(0).status,
        Status::GaveUp
    );
}

#[test]
fn options_that_cannot_work_are_refused() {
    let folder = Folder::new();
    folder.write("sample.txt", "ab\nba\n");
    folder.fails("generate sample.txt --pattern-size 2 --fix fill", 2, &["--fix", "--walkable"]);
    folder.fails("generate terrain --origin 0,0 --fix fill", 2, &["--origin"]);
    folder.fails("generate terrain --fix crave", 2, &["did you mean `carve`?"]);
    folder.fails("generate terrain --marker coin=-1", 2, &["treasure=5"]);
    folder.fails("generate terrain --marker coin=4000000000", 2, &["do not fit on 800 cells"]);
    folder.fails("generate terrain --marker goal", 2, &["--start-goal"]);
    folder.fails("generate terrain --marker-spacing 3", 2, &["--marker NAME=COUNT"]);
}

#[test]
fn markers_are_within_reach_and_spaced_out() {
    let options =
        "start-goal = true\nmarker = ['treasure=3', 'monster=4', 'key']\nmarker-spacing = 2\nmetrics = 'path_length'";
    for source in ["terrain", "roads", "buildings"] {
        let generator =
            generator(source, &format!("{options}\n{}", if source == "roads" { "fix = 'carve'" } else { "" }));
        for seed in 0..3 {
            let level = generator.generate(seed).unwrap();
            let names: Vec<&str> = level.markers.iter().map(|marker| marker.name.as_str()).collect();
            assert_eq!(names, [&["start", "goal"], &["treasure"; 3][..], &["monster"; 4], &["key"]].concat());
            let graph = Graph::new(&generator, &level.map);
            let sites: Vec<usize> = level.markers.iter().map(|marker| generator.grid().site(marker.position)).collect();
            let from: Vec<_> = sites.iter().map(|&site| graph.distances(site)).collect();
            assert_eq!(from[0].len(), graph.largest().len());
            let across = from[0][&sites[1]];
            assert_eq!(from[1].values().max(), Some(&across), "nothing is farther from the goal than the start");
            assert_eq!(Metrics::new(&generator, &[]).unwrap().of(&level)[0].1, across as f64);
            let closest = (0..10).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| from[a][&sites[b]]).min();
            let widest_gap = from[0].keys().map(|site| from.iter().map(|from| from[site]).min().unwrap()).max();
            assert!(closest >= Some(2) && 2 * closest.unwrap() >= widest_gap.unwrap(), "{source} {seed}");
        }
    }
}

#[test]
fn the_start_and_the_goal_are_the_ends_of_a_path() {
    let level = generator("terrain", "path = '2,3:30,9'\nstart-goal = true").generate(0).unwrap();
    assert_eq!(level.markers.iter().map(|marker| marker.position).collect::<Vec<_>>(), [[2, 3, 0], [30, 9, 0]]);
}

#[test]
fn markers_show_in_the_terminal_in_json_and_on_pictures() {
    let folder = Folder::new();
    let command = "generate terrain --size 12x8 --start-goal --marker gold=2";
    let shown = folder.ok(command);
    let (rows, key) = shown.split_once("\n\n").unwrap();
    assert_eq!(key, "S start   G goal   O gold\n");
    ["level.json", "level.png"].iter().for_each(|file| _ = folder.ok(&format!("{command} -o {file}")));
    folder.ok("generate terrain --size 12x8 -o plain.png");
    let [plain, marked] = ["plain.png", "level.png"].map(|file| image::open(folder.path(file)).unwrap().to_rgba8());
    let side = plain.width() / 12;
    let drawn = marked.enumerate_pixels().filter(|&(x, y, pixel)| plain.get_pixel(x, y) != pixel);
    let drawn: BTreeSet<[usize; 2]> = drawn.map(|(x, y, _)| [x, y].map(|at| (at / side) as usize)).collect();
    let json: serde_json::Value = serde_json::from_str(&folder.read("level.json")).unwrap();
    let markers: Vec<wavemill::Marker> = serde_json::from_value(json["markers"].clone()).unwrap();
    let cells: Vec<[usize; 2]> = markers.iter().map(|marker| [marker.position[0], marker.position[1]]).collect();
    assert_eq!(drawn, cells.iter().copied().collect());
    assert_eq!(cells.iter().map(|&[x, y]| char::from(rows.as_bytes()[13 * y + x])).collect::<String>(), "SGOO");
}
