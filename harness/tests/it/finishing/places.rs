//! `--place`: markers that are tied to tiles, rooms and dead ends, or kept off the rim.

use super::locks::{drawn, each_game};
use crate::support::{Folder, generator};

#[test]
fn markers_keep_to_their_tiles_to_dead_ends_and_off_the_rim() {
    let options = "connect = true\nstart-goal = true\nmarker = ['coin=5', 'troll=2', 'sign=3']
        place = ['off-rim', 'coin=dead-end', 'troll=fork|crossroads', 'goal=home']";
    each_game(&generator("roads", options), 8, |game| {
        assert_eq!(game.level.markers.len(), 12);
        for [x, y, _] in game.level.markers.iter().map(|marker| marker.position) {
            assert!((1..31).contains(&x) && (1..19).contains(&y));
        }
        assert!(game.markers("coin").iter().all(|&coin| game.exits(coin).len() == 1));
        assert!(game.markers("troll").iter().all(|&troll| ["fork", "crossroads"].contains(&game.tile(troll).family())));
        assert!(game.tile(game.marker("goal")).groups.contains(&"home".to_owned()));
    });
}

#[test]
fn markers_with_few_places_are_served_first() {
    let folder = Folder::new();
    let options = "marker = ['rat=3', 'chest=2', 'guard']\nplace = ['rat=off-rim', 'chest=dead-end', 'guard=D']";
    each_game(&generator(drawn(&folder, &["########", "#..D...#", "########"]), options), 10, |game| {
        let mut chests = game.markers("chest");
        chests.sort_unstable();
        assert_eq!((chests, game.marker("guard")), (vec![[1, 1], [6, 1]], [3, 1]));
    });
}

#[test]
fn markers_keep_to_their_kind_of_room() {
    let options = "size = '40x30'\nstart-goal = true\nmarker = 'cat=3'\nplace = ['cat=room:house', 'start=room:lane']";
    let town = generator("town", options);
    let layout = wavemill::Generator::new(town.stages().unwrap().sources().next().unwrap().clone()).unwrap();
    each_game(&town, 3, |game| {
        let coarse = &game.level.layout.as_ref().unwrap().coarse.map;
        let is_in =
            |[x, y]: [usize; 2], kind| layout.tileset().select(kind).unwrap().contains(&coarse.at([x / 5, y / 5, 0]));
        assert!(game.markers("cat").into_iter().all(|cat| is_in(cat, "house")));
        assert!(is_in(game.marker("start"), "lane"));
    });
}

#[test]
fn in_3d_a_marker_stands_on_its_tile() {
    let village = generator("buildings", "marker = 'cart=2'\nplace = 'cart=road'");
    let level = village.generate(0).unwrap();
    assert_eq!(level.markers.len(), 2);
    for [x, y, z] in level.markers.iter().map(|marker| marker.position) {
        assert_eq!(village.tileset()[level.map.at([x, y, z - 1])].family(), "road");
    }
}

#[test]
fn locks_go_on_the_tiles_that_are_named_in_place_of_doors() {
    each_game(&generator("dungeon", "locks = 2\nplace = 'lock=floor'"), 5, |game| {
        game.assert_is_finished_in_order_alone(2);
        assert_eq!(game.tile(game.marker("lock1")).name, "floor");
    });
}

#[test]
fn a_place_that_cannot_apply_is_refused_and_one_that_no_map_has_is_reported() {
    let folder = Folder::new();
    for (arguments, phrase) in [
        ("dungeon --place off-rim", "no markers"),
        ("dungeon --marker orc --place ork=door", "orc"),
        ("dungeon --marker orc --place orc=deadend", "dead-end"),
        ("dungeon --marker orc --place orc=wall", "--walkable"),
        ("dungeon --marker orc --place orc=room:hall", "stages"),
        ("dungeon --marker orc --place orc=", "not a place"),
        ("town --marker orc --place orc=room:hose", "house"),
    ] {
        folder.fails(&format!("generate {arguments}"), 2, &[phrase]);
    }
    drawn(&folder, &["...", ".#.", "..."]);
    folder.fails("generate drawn.toml --marker orc --place orc=dead-end", 3, &["no room", "`orc`", "--place"]);
}
