//! `--improve`: goals are met, within the rules, by jobs that are like any other.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

use wavemill::metrics::{Column, Formula, Kind, Metrics};
use wavemill::{Cancel, Generator, Recipe, Source};

use crate::support::{Folder, generator};

const DUNGEON: &str = "size = '20x14'\nborder = 'wall'\nmetrics = 'default,path_length'";

fn measure(generator: &Generator, seed: u64) -> BTreeMap<String, f64> {
    let level = generator.generate(seed).unwrap();
    Metrics::new(generator, &[]).unwrap().of(&level).into_iter().collect()
}

fn rows(folder: &Folder, run: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(folder.path(run).join("jobs.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn an_improved_dungeon_is_longer_than_any_plain_one_and_keeps_its_look_unless_told_not_to() {
    let plain = generator("dungeon", DUNGEON);
    let longest = (0..30).map(|seed| measure(&plain, seed)["path_length"]).fold(0.0, f64::max);
    let goal = format!("{DUNGEON}\nimprove = 'path_length'\nimprove-steps = 8000");
    let mean = |options: &str| {
        let improved = generator("dungeon", options);
        let maps: Vec<_> = (0..8).map(|seed| measure(&improved, seed)).collect();
        ["path_length", "share.door"].map(|name| maps.iter().map(|map| map[name]).sum::<f64>() / 8.0)
    };
    let [path, doors] = mean(&goal);
    let [_, doors_without_look] = mean(&format!("{goal}\nresemble = false"));
    assert!(path > longest, "{path} against {longest}");
    // Doors lead only into rooms.
    assert!(doors > 1.25 * doors_without_look, "{doors} against {doors_without_look}");
}

#[test]
fn each_form_of_goal_is_met_under_stated_rules_and_constraints() {
    let folder = Folder::new();
    let batch = "batch terrain --size 10 --border water --pin 4,4=forest --jobs 3 --improve-steps 3000";
    let cases = [
        ("--improve regions=3", "regions=3"),
        ("--improve 'loops>1' --connect", "loops>1"),
        ("--improve regions:lowest", "connected"),
        ("--improve 'share.sand-share.grass>=0.3'", "share.sand-share.grass>=0.3"),
        ("--improve share.forest=10% --improve regions=2", "abs(share.forest-0.1)+abs(regions-2)=0"),
    ];
    for (index, (goals, test)) in cases.into_iter().enumerate() {
        folder.ok(&format!("{batch} {goals} --require '{test}' --accept 3 --out run{index}"));
    }
    let improved =
        generator("terrain", "size = 10\nborder = 'water'\nconnect = true\nimprove = 'loops'\nimprove-steps = 900");
    assert_eq!(wavemill::verify::verify(&improved, &improved.generate(0).unwrap()), Ok(()));
}

#[test]
fn a_goal_is_measured_after_the_post_pass() {
    let folder = Folder::new();
    let batch = "batch terrain --size 10 --jobs 3 --accept 3";
    folder.ok(&format!(
        "{batch} --start-goal --marker orc=1 --improve 'distance.start:orc>=16' --require 'distance.start:orc>=16'"
    ));
    folder.ok(&format!("{batch} --fix carve --improve share.water=60% --require share.water=60% --require connected"));
}

#[test]
fn an_improved_job_is_the_same_in_a_shard_after_a_resume_and_alone() {
    let folder = Folder::new();
    let source = "terrain --size 9 --improve path_length=10..25 --improve-steps 400";
    folder.ok(&format!("batch {source} --jobs 9 --threads 2 --out whole"));
    folder.ok(&format!("batch {source} --jobs 2 --threads 1 --out a"));
    folder.ok("batch a --resume --jobs 5");
    folder.ok(&format!("batch {source} --seed 5 --jobs 4 --out b"));
    folder.ok("merge a b --out merged");
    assert_eq!(folder.read("merged/jobs.csv"), folder.read("whole/jobs.csv"));
    folder.ok("export merged --seeds 7 --format txt --out maps");
    folder.ok(&format!("generate {source} --seed 7 -o alone.txt"));
    assert_eq!(folder.read("alone.txt"), folder.read("maps/7.txt"));
    folder.ok(&format!("batch {source} --resemble=false --seed 9 --jobs 1 --out other"));
    folder.fails("merge whole other --out mixed", 2, &["differ in resemble"]);
}

#[test]
fn how_a_job_is_cut_into_calls_does_not_change_it() {
    let generator = generator("dungeon", "size = 12\nimprove = 'loops'\nimprove-steps = 500");
    let mut worker = generator.worker();
    worker.start(1, &[]).unwrap();
    while worker.advance(3, &Cancel::default()).unwrap().is_none() {}
    assert_eq!(*worker.level(), generator.generate(1).unwrap());
}

#[test]
fn a_metric_of_ones_own_is_a_goal_and_its_panic_reaches_the_caller() {
    let build = |measure: fn(u16) -> f64| {
        let source = Source::open("terrain", Recipe::from_toml("size = 6\nimprove = 'corner=3'").unwrap()).unwrap();
        let column = Column::new("corner", Kind::Count, "the first tile's number");
        let metric = Formula::boxed(column, move |survey| measure(survey.level.map.tiles[0]));
        Generator::with_metrics(source, |_| Ok(vec![metric])).unwrap()
    };
    let generator = build(f64::from);
    assert!((0..5).all(|seed| measure(&generator, seed)["corner"] == 3.0));
    let failing = build(|_| std::panic::resume_unwind(Box::new(42u8)));
    assert_eq!(catch_unwind(AssertUnwindSafe(|| failing.generate(0))).unwrap_err().downcast_ref(), Some(&42u8));
}

#[test]
fn a_goal_that_cannot_be_pursued_is_refused() {
    let folder = Folder::new();
    for (arguments, phrase) in [
        ("terrain --improve-steps 5", "no goal"),
        ("terrain --improve loops --improve-steps 0", "1 or more"),
        ("terrain --improve loops=9..2", "lower end first"),
        ("terrain --improve loops=1.2..1.8", "whole number"),
        ("terrain --improve loops=1..2 --improve loops=3..4", "two ranges"),
        ("terrain --improve filled:lowest", "settled by the search"),
        ("terrain --improve all", "set of metrics"),
        ("terrain --improve distance.start:goal", "--start-goal"),
        ("terrain --improve loops --origin 0,0", "endless world"),
        ("town --improve loops", "in stages"),
    ] {
        folder.fails(&format!("generate {arguments}"), 2, &[phrase]);
    }
}

#[test]
fn a_requirement_that_nothing_meets_suggests_a_goal_that_meets_it() {
    let folder = Folder::new();
    let batch = "batch terrain --size 8 --require 'path_length>=24' --accept 2 --jobs 2";
    folder.fails(batch, 3, &["--improve 'path_length>=24'"]);
    folder.ok(&format!("{batch} --improve 'path_length>=24'"));
}

/// The longest of all shortest walks over the open cells of a 14×14 map, if they are one region.
fn longest_path(cells: &[u8]) -> Option<usize> {
    let open: Vec<usize> = (0..196).filter(|&cell| cells[cell] == b'.').collect();
    let mut longest = 0;
    for &start in &open {
        let mut is_seen = [false; 196];
        let mut queue = VecDeque::from([(start, 0)]);
        let mut reached = 0;
        while let Some((cell, steps)) = queue.pop_front() {
            if cells[cell] != b'.' || std::mem::replace(&mut is_seen[cell], true) {
                continue;
            }
            reached += 1;
            longest = longest.max(steps);
            let ways = [(cell % 14 > 0, -1), (cell % 14 < 13, 1), (cell >= 14, -14), (cell < 182, 14)];
            queue.extend(ways.iter().filter(|way| way.0).map(|way| (cell.wrapping_add_signed(way.1), steps + 1)));
        }
        if reached < open.len() {
            return None;
        }
    }
    Some(longest)
}

#[test]
fn the_binary_example_meets_the_pcg_benchmarks_task() {
    let folder = Folder::new();
    folder.write("binary.toml", include_str!("../../examples/binary.toml"));
    folder.ok("batch binary.toml --jobs 200 --out run --require connected \
         --require 'abs(path_length-target.path_length)<=7' --spread target.path_length --top 100 --min-distance 0.4");
    folder.ok("export run --top 100 --format txt --out maps");
    let mut targets = Vec::new();
    let mut maps: Vec<Vec<u8>> = Vec::new();
    for row in rows(&folder, "run") {
        let Ok(text) = std::fs::read_to_string(folder.path(&format!("maps/{}.txt", row["seed"]))) else { continue };
        let cells = text.replace('\n', "").into_bytes();
        let target: usize = row["target.path_length"].parse().unwrap();
        assert!(longest_path(&cells).is_some_and(|steps| steps.abs_diff(target) <= 7), "{row:?}");
        assert!(maps.iter().all(|other| 10 * other.iter().zip(&cells).filter(|(a, b)| a != b).count() >= 4 * 196));
        targets.push(target);
        maps.push(cells);
    }
    targets.sort_unstable();
    assert_eq!([targets.len(), targets[0], targets[99]], [100, 35, 97]);
    assert!((60..=72).contains(&targets[50]), "{targets:?}");
}

#[test]
fn a_wall_built_by_hand_counts_against_a_finishable_level() {
    let folder = Folder::new();
    folder.write("flat.txt", "........\n........\n........\n########\n");
    folder.write("walled.txt", "........\n...#....\n...#....\n########\n");
    let command =
        "generate flat.txt --move platformer --blocking '#' --jump 1x1 --model adjacent --finishable --seed 1";
    folder.ok(&format!("{command} --from flat.txt --redo 7,0"));
    let ran = folder.run(&format!("{command} --from walled.txt --redo 7,0"));
    assert!(ran.code != 0 && ran.stderr.contains("could be made finishable"), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn goals_count_the_cells_that_were_edited_by_hand() {
    let folder = Folder::new();
    folder.write("dots.txt", "......\n.o..o.\n......\n..o...\n......\n......\n");
    folder.write("edited.txt", "ooo...\nooo...\n......\n......\n......\n......\n");
    for seed in 0..3 {
        let flags = format!("--from edited.txt --redo ..,3.. --improve share.o=0.25 --seed {seed}");
        folder.ok(&format!("generate dots.txt --model adjacent {flags} -o {seed}.txt"));
        assert_eq!(folder.read(&format!("{seed}.txt")).matches('o').count(), 9);
    }
}

#[test]
fn a_fix_never_erases_an_edit_by_hand() {
    let folder = Folder::new();
    folder.ok("generate dungeon --size 20x14 --border wall --seed 3 --connect -o level.txt");
    let mut edited = folder.read("level.txt");
    // A door in the corner breaks the rules, and nothing leads to it.
    edited.replace_range(..1, "+");
    folder.write("edited.txt", edited);
    let mut fixed = 0;
    for fix in ["fill", "carve"] {
        let ran = folder
            .run(&format!("generate dungeon --from edited.txt --redo 1..,.. --fix {fix} --break-rules -o {fix}.txt"));
        if ran.code == 0 {
            assert!(folder.read(&format!("{fix}.txt")).starts_with('+'));
            fixed += 1;
        } else {
            assert!(ran.stderr.contains("--fix found no way"), "{}", ran.stderr);
        }
    }
    assert!(fixed > 0);
}

#[test]
fn a_kept_level_is_blamed_only_for_its_own_failures() {
    let folder = Folder::new();
    folder.ok("generate dungeon --size 20x14 --seed 3 --count door=4.. -o level.txt");
    let command = "generate dungeon --from level.txt --change 2% --seed 1";
    let few_doors = folder.run(&format!("{command} --count door=..1")).stderr;
    assert!(few_doors.contains("seed 1 found no map with what is kept"), "{few_doors}");
    let dead = folder.run(&format!("{command} --pin 3,3=door --pin 4,3=door --pin 3,4=door --pin 4,4=door")).stderr;
    assert!(dead.contains("a map is impossible: ") && !dead.contains("what is kept"), "{dead}");
}

#[test]
fn the_way_is_drawn_on_cells_too_small_for_markers() {
    let folder = Folder::new();
    let colour = |_, y| image::Rgb(if y == 3 { [0u8, 0, 0] } else { [0, 0, 255] });
    image::RgbImage::from_fn(6, 4, colour).save(folder.path("flat.png")).unwrap();
    folder.ok("generate flat.png --size 6x4 --move platformer --blocking '#000000' --pin '..,3=#000000' --show-way -o way.png");
    let picture = image::open(folder.path("way.png")).unwrap().into_rgba8();
    assert_eq!(picture.pixels().filter(|pixel| pixel.0 == [255; 4]).count(), 6);
}

#[test]
fn a_job_from_a_level_is_not_explained_by_another_search() {
    let folder = Folder::new();
    folder.ok("generate dungeon --size 20x14 --seed 3 --count door=4.. -o level.txt");
    let made = generator("dungeon", &format!("from = {:?}\nchange = 0.6\nconnect = true", folder.path("level.txt")));
    let mut failed = 0;
    for seed in 0..4 {
        let outcome = made.worker().run(seed);
        let explanation = wavemill::diagnose::explain(&made, seed).unwrap();
        assert!(!explanation.text.contains("in the parts"), "{}", explanation.text);
        if outcome.status != wavemill::engine::Status::Solved {
            assert_eq!(explanation.dead_cell().map(|(_, site)| site), outcome.dead_site, "{}", explanation.text);
            failed += 1;
        }
    }
    assert!(failed > 0);
}
