//! Recipes in stages.

use wavemill::engine::{Direction, Grid};
use wavemill::verify::verify;
use wavemill::{Generator, Level, Room, Source};

use crate::support::{Folder, generator};

const PLAN: &str = "size = '4x3'\nwalkable = 'hall'\n[tiles.hall]\nweight = 3\nneighbours = ['hall', 'rock']\n\
                    [tiles.rock]\nneighbours = 'rock'";
const HALL: &str = "walkable = ['floor', 'door']\n[tiles.floor]\nweight = 9\nneighbours = ['floor', 'wall', 'door']\n\
                    [tiles.wall]\nneighbours = ['wall', 'door']\n[tiles.door]\nweight = 0.01";
const KEEP: &str = "[layout]\nsource = 'plan.toml'\nscale = '6x5'\n\
                    [rooms.hall]\nsource = 'hall.toml'\nborder = 'wall'\ndoor = 'door'\nmerge = 2\n";

fn keep() -> Folder {
    let folder = Folder::new();
    for (name, text) in [("plan.toml", PLAN), ("hall.toml", HALL), ("keep.toml", KEEP)] {
        folder.write(name, text);
    }
    folder
}

/// The site that a walk reaches by one step, if it can take it.
fn step(generator: &Generator, level: &Level, site: usize, way: Direction) -> Option<usize> {
    let is_open = |site: usize, way| generator.tileset()[level.map.tiles[site]].is_open(way);
    generator.grid().neighbour(site, way).filter(|&next| is_open(site, way) && is_open(next, way.opposite()))
}

/// Whether one walk reaches every walkable site. Returns those that it reached.
#[track_caller]
fn assert_connected(generator: &Generator, level: &Level) -> Vec<bool> {
    let walkable: Vec<bool> = level.map.tiles.iter().map(|&tile| generator.tileset()[tile].walkable).collect();
    let (mut reached, mut next) = (vec![false; walkable.len()], vec![walkable.iter().position(|&is| is).unwrap()]);
    while let Some(site) = next.pop() {
        if !std::mem::replace(&mut reached[site], true) {
            next.extend(Direction::within(2).iter().filter_map(|&way| step(generator, level, site, way)));
        }
    }
    assert!(reached == walkable, "seed {} has a part that cannot be reached", level.seed);
    reached
}

fn sites(grid: &Grid, room: &Room) -> impl Iterator<Item = usize> {
    let ([left, top], [width, height]) = (room.corner, room.size);
    (top..top + height).flat_map(move |y| (left..left + width).map(move |x| grid.site([x, y, 0])))
}

#[test]
fn the_towns_doors_meet_and_every_room_can_be_reached() {
    let town = generator("town", "");
    let doors = town.tileset().select_all(&["door", "gate"]).unwrap();
    let indoors = town.tileset().select_all(&["outer", "fence", "way", "paving"]).unwrap();
    for seed in 0..12 {
        let level = town.generate(seed).unwrap();
        assert_eq!(verify(&town, &level), Ok(()), "seed {seed}");
        let (reached, mut doors_seen) = (assert_connected(&town, &level), 0);
        for room in &level.layout.as_ref().unwrap().rooms {
            let own: Vec<usize> = sites(town.grid(), room).collect();
            let is_park = own.iter().all(|&site| !indoors.contains(&level.map.tiles[site]));
            assert!(is_park || own.iter().any(|&site| reached[site]), "seed {seed}: {room:?}");
            for &door in own.iter().filter(|&&site| doors.contains(&level.map.tiles[site])) {
                let onward = Direction::within(2).iter().filter_map(|&way| step(&town, &level, door, way));
                let sides: Vec<bool> = onward.map(|site| own.contains(&site)).collect();
                assert!(sides.contains(&true) && sides.contains(&false), "seed {seed}: the door at site {door}");
                doors_seen += 1;
            }
        }
        assert!(doors_seen >= 5, "seed {seed} has {doors_seen} doors");
    }
}

#[test]
fn a_worker_gives_each_seed_the_map_that_a_fresh_one_does_and_so_does_a_bundle() {
    let town = generator("town", "size = '30x25'");
    let unbundled = Generator::new(Source::from_bundle(&town.source().bundle()).unwrap()).unwrap();
    let mut worker = town.worker();
    for seed in [3, 1, 2] {
        worker.run(seed);
        assert_eq!(*worker.level(), unbundled.generate(seed).unwrap());
    }
}

#[test]
fn batch_metrics_and_markers_apply_to_the_finished_map() {
    let folder = keep();
    let summary: serde_json::Value = serde_json::from_str(&folder.ok("batch keep.toml --jobs 40 --json")).unwrap();
    assert_eq!((&summary["solved"], summary["metrics"]["connected"]["mean"].as_f64()), (&40.into(), Some(1.0)));
    assert!(summary["metrics"]["share.door"]["mean"].as_f64().unwrap() > 0.0);
    assert_eq!(generator(folder.path("keep.toml"), "start-goal = true").generate(0).unwrap().markers.len(), 2);
}

#[test]
fn the_verifier_rejects_a_staged_map_that_was_tampered_with() {
    let keep = generator(keep().path("keep.toml"), "size = '48x30'");
    let level = keep.generate(0).unwrap();
    assert_eq!(verify(&keep, &level), Ok(()));
    let [door, wall, floor, rock] = ["door", "wall", "floor", "rock"].map(|name| keep.tileset().id(name).unwrap());
    let reason = |tamper: &dyn Fn(&mut Level)| {
        let mut level = level.clone();
        tamper(&mut level);
        verify(&keep, &level).unwrap_err().reason
    };
    let swap = |from, to| {
        move |level: &mut Level| level.map.tiles.iter_mut().filter(|tile| **tile == from).for_each(|tile| *tile = to)
    };
    assert!(reason(&swap(door, floor)).contains("no doors meet"));
    assert!(reason(&swap(wall, floor)).contains("border"));
    assert!(reason(&swap(floor, door)).contains("the rules lack"));
    assert!(reason(&swap(floor, rock)).contains("no tile of room"));
    assert!(reason(&|level| level.layout.as_mut().unwrap().rooms.truncate(1)).contains("no room"));
    assert!(reason(&|level| level.layout.as_mut().unwrap().coarse.map.tiles.fill(1)).contains("layout"));
    assert!(reason(&|level| level.layout = None).contains("where its rooms are"));
}

#[test]
fn rooms_with_no_border_run_into_each_other_under_their_rules() {
    let folder = keep();
    folder.write("all.toml", "size = 4\n[tiles.land]\nneighbours = 'land'");
    let path = folder.write("wild.toml", "[layout]\nsource = 'all.toml'\nscale = 6\n[rooms.land]\nsource = 'terrain'");
    let (wild, terrain) = (generator(path, ""), generator("terrain", "size = 24"));
    for seed in 0..10 {
        let level = wild.generate(seed).unwrap();
        assert_eq!((verify(&wild, &level), verify(&terrain, &level)), (Ok(()), Ok(())));
    }
}

#[test]
fn a_sample_can_fill_rooms_and_a_room_can_have_stages() {
    let folder = keep();
    let outer = "size = '48x30'\n[layout]\nsource = 'plan.toml'\nscale = '12x10'\n[rooms.hall]\n";
    for room in ["source = 'keep.toml'", "source = 'dungeon'\nborder = 'wall'\nmerge = 2"] {
        let castle = generator(folder.write("castle.toml", format!("{outer}{room}")), "");
        for seed in 0..4 {
            let level = castle.generate(seed).unwrap();
            assert_eq!(verify(&castle, &level), Ok(()), "{room}");
            assert_connected(&castle, &level);
        }
    }
}

#[test]
fn tiles_of_one_name_stay_apart_if_they_differ() {
    let folder = keep();
    folder.write("cave.toml", "[tiles.floor]\nneighbours = 'floor'");
    let mixed = generator(folder.write("mixed.toml", format!("{KEEP}[rooms.rock]\nsource = 'cave.toml'")), "");
    let floors = mixed.tileset().select("floor").unwrap();
    let described: Vec<_> =
        floors.iter().map(|&id| (&*mixed.tileset()[id].name, mixed.tileset()[id].walkable)).collect();
    assert_eq!(described, [("floor", true), ("rock floor", false)]);
}

#[test]
fn options_that_cannot_apply_to_a_staged_map_are_refused() {
    let folder = keep();
    let options = "--connect; --pin 1,1=wall; --count door=1..; --periodic; --origin 0,0; --fix carve; \
                   --weight wall=2; --pattern-size 2; --subset x; --filler wall";
    for option in options.split("; ") {
        folder.fails(&format!("generate keep.toml {option}"), 2, &[option.split(' ').next().unwrap()]);
    }
    folder.fails("generate keep.toml --size 20x20", 2, &["6x5", "try 24x20"]);
}

#[test]
fn a_faulty_recipe_in_stages_is_refused_with_its_place() {
    let folder = keep();
    folder.write("shut.toml", "source = 'hall.toml'\nborder = 'wall'");
    for (old, new, phrase) in [
        ("rooms.hall", "rooms.hal", "did you mean `hall`"),
        ("'wall'", "'wal'", "did you mean `wall`"),
        ("door = 'door'", "door = 'wall'", "no door tile"),
        ("'hall.toml'", "'shut.toml'", "allow no"),
        ("'hall.toml'", "'bad.toml'", "deep"),
        ("'plan.toml'", "'bad.toml'", "deep"),
        ("'6x5'", "1", "from 3"),
        ("scale = '6x5'", "", "`scale`"),
        ("merge = 2", "merge = 99", "from 1 to 4"),
        ("merge", "marge", "did you mean `merge`"),
    ] {
        folder.write("bad.toml", KEEP.replace(old, new));
        folder.fails("generate bad.toml", 2, &["bad.toml:", phrase]);
    }
}
