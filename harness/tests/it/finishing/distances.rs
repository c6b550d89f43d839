//! `distance.A:B`: the steps between markers or tiles.

use wavemill::metrics::Metrics;
use wavemill::{Generator, Level};

use super::locks::{drawn, each_game};
use crate::support::{Folder, generator};

#[track_caller]
pub fn measure(generator: &Generator, level: &Level, name: &str) -> f64 {
    let metrics = Metrics::new(generator, &[name.to_owned()]).unwrap().of(level);
    metrics.into_iter().find(|metric| metric.0 == name).unwrap().1
}

#[test]
fn a_distance_is_that_of_the_shortest_walk_between_the_nearest_pair() {
    let folder = Folder::new();
    let rows = ["......#D", "D####.##", "....D.##"];
    let generator = generator(drawn(&folder, &rows), "start-goal = true\npath = '3,0:5,2'");
    let level = generator.generate(0).unwrap();
    for (ends, steps) in [
        ("start:goal", 4.0),
        ("goal:start", 4.0),
        ("start:oak_door", 4.0),
        ("D:goal", 1.0),
        ("D:D", 5.0),
        ("start:wall", 1.0),
        ("wall:goal", 1.0),
        ("start:floor", 0.0),
        ("start:start", 0.0),
    ] {
        assert_eq!(measure(&generator, &level, &format!("distance.{ends}")), steps, "{ends}");
    }
}

#[test]
fn distances_between_markers_agree_with_a_search_in_stages_too() {
    for (source, size) in [("dungeon", "40x24"), ("town", "40x30")] {
        let generator = generator(source, &format!("size = '{size}'\nlocks = 1\nmarker = 'coin=3'"));
        each_game(&generator, 2, |game| {
            let from_key = game.steps(game.marker("key1"), &[]);
            let nearest_coin = game.markers("coin").iter().map(|coin| from_key[coin]).min().unwrap();
            let difference = from_key[&game.marker("lock1")] as f64 - nearest_coin as f64;
            assert_eq!(measure(&generator, game.level, "distance.coin:key1"), nearest_coin as f64);
            assert_eq!(measure(&generator, game.level, "distance.key1:lock1-distance.key1:coin"), difference);
        });
    }
}

#[test]
fn a_distance_can_be_required_ranked_and_improved() {
    const NAME: &str = "distance.start:key1";
    let folder = Folder::new();
    folder.ok(&format!("batch dungeon --locks 1 --jobs 12 --require '{NAME}>=9' --rank {NAME}:lowest --out run"));
    assert!(folder.read("run/jobs.csv").lines().next().unwrap().contains(NAME));

    let options = "size = '20x14'\nlocks = 1\nplace = 'lock=floor'";
    let [plain, improved] = [String::new(), format!("improve = '{NAME}'\nimprove-steps = 300")].map(|more| {
        let generator = generator("dungeon", &format!("{options}\n{more}"));
        let mut total = 0.0;
        each_game(&generator, 3, |game| {
            game.assert_is_finished_in_order_alone(1);
            total += measure(&generator, game.level, NAME);
        });
        total
    });
    assert!(improved > plain, "{improved} against {plain}");
}

#[test]
fn a_distance_to_what_the_maps_lack_is_refused() {
    let folder = Folder::new();
    for (options, phrase) in [
        ("--metrics distance.start:goal", "add --start-goal"),
        ("--locks 1 --metrics distance.start:key2", "--locks N"),
        ("--metrics distance.door:flor", "floor"),
        ("--metrics distance.door", "two ends"),
    ] {
        folder.fails(&format!("batch dungeon --jobs 1 {options}"), 2, &[phrase]);
    }
}
