//! The metrics of drawn side views.

use wavemill::engine::{Map, Random};
use wavemill::metrics::Metrics;
use wavemill::{Generator, Level};

use super::checker::Player;
use super::text_of;
use crate::support::{Folder, generator};

/// A generator of this size in which any tiles may be neighbours.
pub fn side_view([width, height]: [usize; 2], options: &str) -> Generator {
    let tiles = [("air", '.'), ("rock", '#'), ("ladder", 'H'), ("one-way", '='), ("rope", '-'), ("hazard", '^')];
    let mut recipe = format!("size = '{width}x{height}'\nmove = 'platformer'\nblocking = 'rock'\n");
    for (name, glyph) in tiles {
        recipe += &format!("[tiles.{name}]\nglyph = '{glyph}'\nsockets = 'any'\n");
    }
    let folder = Folder::new();
    generator(folder.write("side.toml", recipe), options)
}

pub fn drawn(rows: &[&str], options: &str) -> (Generator, Level) {
    let generator = side_view([rows[0].len(), rows.len()], options);
    let tile = |glyph: char| generator.tileset().select(&glyph.to_string()).unwrap()[0];
    let map = Map { size: generator.grid().size(), tiles: rows.concat().chars().map(tile).collect() };
    (generator, Level { map, ..Level::default() })
}

fn measure(rows: &[&str], jump: &str, metrics: &str) -> Vec<f64> {
    let (generator, level) = drawn(rows, &format!("jump = {jump}\nmetrics = '{metrics}'"));
    Metrics::new(&generator, &[]).unwrap().measurer().measure(&level).to_vec()
}

fn crosses(rows: &[&str], jump: &str) -> bool {
    measure(rows, &format!("'{jump}'"), "west_east") == [1.0]
}

#[test]
fn a_jump_clears_a_gap_one_narrower_than_it_carries() {
    let gap = ["......", "......", "......", "#....#"];
    assert!(crosses(&gap, "2x5") && crosses(&gap, "1x5") && !crosses(&gap, "2x4"));
}

#[test]
fn a_jump_reaches_a_ledge_as_high_as_it_rises() {
    let ledge = ["...", "..#", "..#", "..#", "###"];
    assert!(crosses(&ledge, "3x1") && !crosses(&ledge, "2x9"));
}

#[test]
fn a_ceiling_stops_a_jump() {
    assert!(crosses(&["....", "....", "....", "#..#"], "2x3"));
    assert!(!crosses(&[".##.", ".##.", "....", "#..#"], "2x3"));
}

#[test]
fn a_fall_cannot_be_taken_back() {
    let down = ["....", "##..", "##..", "####"];
    assert_eq!(measure(&down, "'1x2'", "west_east,regions,largest_region,connected,path_length"), [1., 2., 2., 0., 5.]);
    assert_eq!(measure(&down, "'2x2'", "regions,largest_region,connected"), [1.0, 4.0, 1.0]);
    assert!(!crosses(&["....", "..##", "..##", "####"], "1x2"));
}

#[test]
fn a_ladder_is_climbed_both_ways_and_its_top_is_stood_on() {
    let tower = [".....", ".H#H.", ".H#H.", ".H#H.", "#####"];
    assert_eq!(measure(&tower, "'0x0'", "connected,path_length,jumps"), [1.0, 10.0, 0.0]);
    assert!(!crosses(&[".....", "..#H.", "..#H.", ".H#H.", "#####"], "0x0"));
}

#[test]
fn a_one_way_platform_is_entered_from_below_and_never_from_above() {
    let rows = ["...", "==#", "..#", "###"];
    assert_eq!(measure(&rows, "'2x1'", "west_east,regions"), [1.0, 2.0]);
    assert!(!crosses(&["...", "###", "..#", "###"], "2x1"));
}

#[test]
fn a_rope_is_hung_from_and_not_stood_on() {
    assert!(crosses(&[".--.", "#..#"], "0x0"));
    assert!(!crosses(&["....", "#--#"], "0x0"));
}

#[test]
fn a_hazard_is_neither_entered_nor_stood_on() {
    let spikes = ["....", "....", ".^^.", "####"];
    assert!(crosses(&spikes, "2x3") && !crosses(&spikes, "2x2"));
}

#[test]
fn dead_ends_are_the_places_that_trap_a_walker() {
    let pit = ["......", "......", "##..##", "##..##", "######"];
    assert_eq!(measure(&pit, "'1x3'", "dead_ends,jumps"), [2.0, 1.0]);
    assert_eq!(measure(&pit, "'2x3'", "dead_ends"), [0.0]);
}

#[test]
fn a_level_that_begins_or_ends_in_a_pit_is_not_crossed_and_walls_at_its_edges_do_not_count() {
    assert!(!crosses(&["...", ".##"], "1x2") && !crosses(&["...", "##."], "1x2"));
    assert!(crosses(&["#..#", "####"], "0x0"));
}

#[test]
fn a_level_begins_at_the_foot_of_a_wall_at_its_edge() {
    assert!(!crosses(&["....", "#.#.", "#.#.", "####"], "1x2"));
    assert_eq!(measure(&["....", "#...", "#...", "####"], "'1x2'", "path_length"), [2.0]);
}

#[test]
fn a_table_of_arcs_is_followed_to_both_sides() {
    let gap = ["....", "....", "#..#"];
    assert_eq!(measure(&gap, "[[[1, -1], [2, -1], [3, 0]]]", "connected"), [1.0]);
    assert_eq!(measure(&gap, "[[[1, -1], [2, -1]]]", "connected"), [0.0]);
}

#[test]
fn a_diagonal_step_does_not_slip_between_two_corners() {
    assert_eq!(measure(&["..", ".#", "##"], "[[[1, -1]]]", "west_east"), [1.0]);
    assert_eq!(measure(&["#.", ".#", "##"], "[[[1, -1]]]", "west_east"), [0.0]);
}

#[test]
fn random_maps_are_crossed_exactly_when_a_separate_player_crosses_them() {
    let jumps = vec![vec![(0, -1), (0, -2), (1, -2)], vec![(0, -1), (1, -1), (2, -1), (3, -1), (3, 0), (4, 0)]];
    let generator = side_view([14, 7], &format!("metrics = 'west_east'\njump = {}", serde_json::json!(jumps)));
    let mut measurer = Metrics::new(&generator, &[]).unwrap().measurer();
    let [air, rock] = ["air", "rock"].map(|name| generator.tileset().id(name).unwrap());
    let player = Player { solid: "#".into(), jumps };
    let mut random = Random::new(1, 0);
    let mut crossed = 0;
    for _ in 0..400 {
        let is_rock = |[x, y, _]: [usize; 3], draw| if x == 0 { y == 6 } else { y > 0 && draw < y };
        let map = Map::from_fn([14, 7, 1], |at| if is_rock(at, random.below(12)) { rock } else { air });
        let level = Level { map, ..Level::default() };
        let text = text_of(&generator, &level);
        assert_eq!(measurer.measure(&level) == [1.0], player.can_finish(&text), "\n{text}");
        crossed += usize::from(player.can_finish(&text));
    }
    assert!((40..360).contains(&crossed), "{crossed}");
}
