//! `--locks`, held to a player that knows only the tiles and the markers.

use std::collections::{HashMap, VecDeque};

use wavemill::engine::{Direction, Status};
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

/// A level on a flat map of squares that does not wrap.
pub struct Game<'a> {
    pub generator: &'a Generator,
    pub level: &'a Level,
}

type Cell = [usize; 2];

impl Game<'_> {
    pub fn markers(&self, name: &str) -> Vec<Cell> {
        let named = self.level.markers.iter().filter(|marker| marker.name == name);
        named.map(|marker| [marker.position[0], marker.position[1]]).collect()
    }

    #[track_caller]
    pub fn marker(&self, name: &str) -> Cell {
        let [cell] = self.markers(name)[..] else { panic!("there is not just one {name}") };
        cell
    }

    pub fn tile(&self, [x, y]: Cell) -> &wavemill::Tile {
        &self.generator.tileset()[self.level.map.at([x, y, 0])]
    }

    pub fn exits(&self, [x, y]: Cell) -> Vec<Cell> {
        let [width, height, _] = self.level.map.size;
        let around = [[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]];
        let is_open = |&(next, way): &(Cell, Direction)| {
            next[0] < width
                && next[1] < height
                && self.tile([x, y]).is_open(way)
                && self.tile(next).is_open(way.opposite())
        };
        around.into_iter().zip(Direction::ALL).filter(is_open).map(|(next, _)| next).collect()
    }

    /// The steps to each cell that can be reached. A closed cell can be reached, and not passed.
    pub fn steps(&self, from: Cell, closed: &[Cell]) -> HashMap<Cell, usize> {
        let mut steps = HashMap::from([(from, 0)]);
        let mut waiting = VecDeque::from([from]);
        while let Some(cell) = waiting.pop_front() {
            for next in self.exits(cell).into_iter().filter(|_| !closed.contains(&cell)) {
                if !steps.contains_key(&next) {
                    steps.insert(next, steps[&cell] + 1);
                    waiting.push_back(next);
                }
            }
        }
        steps
    }

    #[track_caller]
    pub fn assert_is_finished_in_order_alone(&self, count: usize) {
        let numbered = |kind: &str| (1..=count).map(|number| self.marker(&format!("{kind}{number}"))).collect();
        let (keys, locks): (Vec<Cell>, Vec<Cell>) = (numbered("key"), numbered("lock"));
        let (start, goal, seed) = (self.marker("start"), self.marker("goal"), self.level.seed);
        let (from_start, from_goal) = (self.steps(start, &[]), self.steps(goal, &[]));
        for (index, (key, lock)) in keys.iter().zip(&locks).enumerate() {
            let reach = self.steps(start, &locks[index..]);
            assert!(reach.contains_key(key) && reach.contains_key(lock), "seed {seed}: stuck before {lock:?}");
            let reach = self.steps(start, &[*lock]);
            let mut later = keys[index + 1..].iter().chain(&locks[index + 1..]).chain([&goal]);
            assert!(later.all(|cell| !reach.contains_key(cell)), "seed {seed}: there is a way round {lock:?}");
            assert!(from_start[key] + from_goal[key] > from_start[&goal], "seed {seed}: {key:?} lies on the way");
        }
        let mut cells: Vec<_> = self.level.markers.iter().map(|marker| marker.position).collect();
        cells.sort_unstable();
        assert!(cells.windows(2).all(|pair| pair[0] != pair[1]), "seed {seed}: two markers share a cell");
    }
}

/// Runs some seeds, all of which must be solved.
#[track_caller]
pub fn each_game(generator: &Generator, seeds: u64, mut check: impl FnMut(Game<'_>)) {
    let mut worker = generator.worker();
    for seed in 0..seeds {
        let outcome = worker.run(seed);
        assert_eq!(outcome.status, Status::Solved, "{}", worker.failure(seed, &outcome));
        assert_eq!(wavemill::verify::verify(generator, worker.level()), Ok(()));
        check(Game { generator, level: worker.level() });
    }
}

/// A recipe for just this map, where `#` is a wall.
pub fn drawn(folder: &Folder, rows: &[&str]) -> std::path::PathBuf {
    folder.write("map.txt", rows.join("\n"));
    let tile =
        |(name, glyph)| format!("[tiles.{name}]\nglyph = '{glyph}'\nneighbours = ['wall', 'floor', 'oak_door']\n");
    let tiles = [("wall", '#'), ("floor", '.'), ("oak_door", 'D')].map(tile).concat();
    folder.write("drawn.toml", format!("paint = 'map.txt'\nwalkable = ['floor', 'oak_door']\n{tiles}"))
}

fn assert_dungeons_are_locked_on_doors(seeds: u64) {
    for options in ["", "connect = true\nborder = 'wall'"] {
        each_game(&generator("dungeon", &format!("locks = 3\n{options}")), seeds, |game| {
            game.assert_is_finished_in_order_alone(3);
            assert!(["lock1", "lock2", "lock3"].iter().all(|lock| game.tile(game.marker(lock)).name == "door"));
        });
    }
}

#[test]
fn dungeons_with_three_locks_are_finished_in_order_and_in_no_other_way() {
    assert_dungeons_are_locked_on_doors(15);
}

#[test]
#[ignore = "takes a minute"]
fn a_thousand_dungeons_with_three_locks_are_finished_in_order_and_in_no_other_way() {
    assert_dungeons_are_locked_on_doors(1000);
}

#[test]
fn locks_bar_the_way_in_stages_and_where_there_are_no_doors() {
    each_game(&generator("town", "size = '40x30'\nlocks = 2"), 3, |game| {
        game.assert_is_finished_in_order_alone(2);
        assert!(["door", "doorway", "gate"].contains(&game.tile(game.marker("lock1")).family()));
    });
    each_game(&generator("roads", "connect = true\nlocks = 4\nmarker = 'coin=9'"), 5, |game| {
        game.assert_is_finished_in_order_alone(4);
    });
}

#[test]
fn a_lock_takes_the_one_door_that_bars_the_way_and_its_key_the_longest_detour() {
    let folder = Folder::new();
    let rows = ["#######.#######", "###...#.#######", "....#.D....D...", "###.D.#.#######", "#######D#######"];
    let generator = generator(drawn(&folder, &rows), "locks = 1\npath = '0,2:14,2'\nplace = 'key=dead-end'");
    each_game(&generator, 1, |game| {
        assert_eq!([game.marker("start"), game.marker("goal")], [[0, 2], [14, 2]]);
        assert_eq!(game.marker("lock1"), [11, 2]);
        assert_eq!(game.marker("key1")[0], 7);
        assert_eq!(game.marker("key1")[1].abs_diff(2), 2);
    });
}

#[test]
fn keys_and_locks_keep_the_spacing_of_markers() {
    each_game(&generator("dungeon", "connect = true\nlocks = 2\nmarker = 'orc=3'\nmarker-spacing = 6"), 8, |game| {
        game.assert_is_finished_in_order_alone(2);
        let cells: Vec<Cell> =
            game.level.markers.iter().map(|marker| [marker.position[0], marker.position[1]]).collect();
        for (index, &cell) in cells.iter().enumerate() {
            let steps = game.steps(cell, &[]);
            assert!(cells[..index].iter().all(|other| steps[other] >= 6));
        }
    });
}

#[test]
fn a_job_that_needs_other_maps_is_the_same_however_it_is_run() {
    let (locked, plain) = (generator("dungeon", "size = '24x16'\nlocks = 2"), generator("dungeon", "size = '24x16'"));
    let mut worker = locked.worker();
    let mut replaced = 0;
    for seed in 0..10 {
        worker.start(seed, &[]).unwrap();
        while worker.advance(7, &wavemill::Cancel::default()).unwrap().is_none() {}
        assert_eq!(*worker.level(), locked.generate(seed).unwrap());
        assert_eq!(worker.level().seed, seed);
        replaced += usize::from(worker.level().map != plain.generate(seed).unwrap().map);
    }
    assert!(replaced > 0);
}

#[test]
fn a_map_with_no_room_for_locks_says_so() {
    let folder = Folder::new();
    drawn(&folder, &["..D..", ".###.", "..D.."]);
    folder.fails("generate drawn.toml --locks 1", 3, &["no room", "a lock and its key", "256 maps", "--place lock="]);
    let once = folder.run("generate drawn.toml --locks 1 --recover none");
    assert!(once.code == 3 && !once.stderr.contains("maps"), "{}", once.stderr);
}

#[test]
fn locks_that_cannot_apply_are_refused() {
    let folder = Folder::new();
    for (options, phrase) in [
        ("--locks 2 --marker key2", "already places `key2`"),
        ("--locks 1 --start-goal=false", "--start-goal"),
        ("--locks 4000000000", "do not fit"),
        ("--locks 1 --origin 0,0", "endless world"),
        ("--locks 1 --place dead-end", "would bar nothing"),
    ] {
        folder.fails(&format!("generate dungeon {options}"), 2, &[phrase]);
    }
    assert_eq!(folder.ok("generate dungeon --locks 0"), folder.ok("generate dungeon"));
}
