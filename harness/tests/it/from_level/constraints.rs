//! What is asked of a map holds for the cells that are kept too, or the job fails.

use wavemill::engine::Status;
use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

fn from(source: &str, rows: &[&str], options: &str) -> Generator {
    let folder = Folder::new();
    let level = folder.write("level.txt", rows.join("\n"));
    generator(source, &format!("from = {level:?}\n{options}"))
}

fn rows(generator: &Generator, level: &Level) -> Vec<String> {
    let row = |tiles: &[u16]| tiles.iter().map(|&tile| &*generator.tileset()[tile].glyph).collect();
    level.map.tiles.chunks(level.map.size[0]).map(row).collect()
}

/// Some levels, which the verifier passes.
#[track_caller]
fn levels(generator: &Generator) -> Vec<Vec<String>> {
    let of_seed = |seed| {
        let level = generator.generate(seed).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(verify(generator, &level), Ok(()), "{:?}", rows(generator, &level));
        rows(generator, &level)
    };
    (0..8).map(of_seed).collect()
}

#[test]
fn kept_cells_that_are_forbidden_to_meet_are_solved_again() {
    let generator = from("terrain", &["ggfgggsw", "ggfgggsw", "ggggggsw"], "forbid = 'forest:forest'\nredo = '5,0'");
    for rows in levels(&generator) {
        assert!(!(rows[0].as_bytes()[2] == b'f' && rows[1].as_bytes()[2] == b'f'), "{rows:?}");
        assert_eq!([&rows[0][..2], &rows[1][3..], &rows[2]], ["gg", "gggsw", "ggggggsw"]);
    }
}

#[test]
fn as_many_cells_round_them_are_freed_as_the_rules_need() {
    // A pond cannot be had without water beside sand, so all of it goes.
    let pond =
        ["gggggggggfg", "ggsssssggfg", "ggswwwsggfg", "ggswwwsggfg", "ggswwwsggfg", "ggsssssggfg", "gggggggggfg"];
    for rows in levels(&from("terrain", &pond, "forbid = 'water:sand'\nchange = 0")) {
        assert!(rows.iter().all(|row| !row.contains('w') && row.ends_with("gfg")), "{rows:?}");
    }
}

#[test]
fn a_kept_window_of_patterns_holds_nothing_forbidden() {
    let folder = Folder::new();
    let level = folder.ok("generate dungeon");
    assert!(level.contains('+'));
    let level: Vec<&str> = level.lines().collect();
    for rows in levels(&from("dungeon", &level, "forbid = 'door:floor'\nchange = 0.05")) {
        assert!(rows.iter().all(|row| !row.contains('+')), "{rows:?}");
    }
}

#[test]
fn nothing_forbidden_comes_to_stand_beside_an_edit_by_hand() {
    let folder = Folder::new();
    let negative = folder.write("no.txt", "ws\n");
    // The water breaks the rules, and the sand round it would be new.
    let level = ["ggggg", "ggwgg", "ggggg"];
    for asked in ["forbid = 'water:sand'".to_owned(), format!("negative = {negative:?}")] {
        let generator = from("terrain", &level, &format!("{asked}\nredo = '3,1'\nweight = 'sand=1000'"));
        for rows in levels(&generator) {
            assert!(rows[1].starts_with("ggw") && !rows[1].contains("ws"), "{asked}: {rows:?}");
        }
    }
}

#[test]
fn constraints_see_the_cells_that_were_edited_by_hand() {
    let level = ["gggggggggg", "gwgggggggg", "gggggggggg", "gggggggggg", "gggggggggg"];
    let redone = |options: &str| levels(&from("terrain", &level, &format!("redo = '3..,..'\n{options}")));
    for rows in redone("count = 'water=3'") {
        assert_eq!(rows.concat().matches('w').count(), 3);
    }
    for rows in redone("spacing = 'water:forest=5'\nweight = 'forest=100'") {
        assert!(rows[1].starts_with("gw") && !rows[1][..6].contains('f'), "{rows:?}");
    }
    let corridor = ["fffffff", "fsfffff", "fffffff"];
    let generator = from("terrain", &corridor, "redo = '2..,..'\nwalkable = ['sand', 'grass']\nconnect = true");
    assert!(levels(&generator).iter().all(|rows| rows[1].starts_with("fs")));
}

#[test]
fn an_edit_that_breaks_a_constraint_is_refused_with_the_place_and_the_cure() {
    let folder = Folder::new();
    folder.write("level.txt", "gggggg\ngXgXgg\nwgggwg\n");
    for constraint in ["--spacing X=3", "--mirror x", "--count X=..1", "--walkable water --connect"] {
        let command = format!("generate terrain --from level.txt --redo 5,0 {constraint}");
        let flag = constraint.split(' ').rfind(|word| word.starts_with("--")).unwrap();
        folder.fails(&command, 4, &["what is kept of the level", "at the cell", flag, "--redo"]);
    }
}

#[test]
fn every_map_from_an_edited_level_meets_its_constraints() {
    let asked = [
        "connect = true",
        "no-dead-ends = true",
        "no-loops = true",
        "path = '0,0:7,5'",
        "mirror = 'y'",
        "max-run = 'forest=2'",
        "spacing = 'water=3'",
        "count = 'forest=4'",
        "forbid = 'forest:forest'",
        "fix = 'carve'\nforbid = 'water:sand'",
    ];
    for options in asked {
        let mut solved = 0;
        for edit in ["gwf", "sff", "gXg", "gfw"] {
            let edited = format!("??{edit}???");
            let level = ["????????", "????????", &edited, &edited.replace('w', "?"), "????????", "????????"];
            let generator = from("terrain", &level, &format!("change = 0\nwalkable = ['sand', 'grass']\n{options}"));
            let mut worker = generator.worker();
            for seed in 0..4 {
                if worker.run(seed).status == Status::Solved {
                    solved += usize::from(!worker.level().broken.is_empty());
                    assert_eq!(verify(&generator, worker.level()), Ok(()), "{options} with {edit}");
                }
            }
        }
        assert!(solved > 0, "{options}");
    }
}

#[test]
fn no_large_tile_is_cut_by_an_edit_by_hand() {
    let folder = Folder::new();
    let recipe = "tiles.grass = { sockets = 'g' }\ntiles.barn = { size = '2x2', sockets = 'g', weight = 50 }";
    let level = folder.write("level.csv", "grass,?,?,?,?\n?,?,?,?,?\n?,?,chest,?,?\n?,?,?,?,?\n?,?,?,?,?\n");
    let generator = generator(folder.write("farm.toml", recipe), &format!("from = {level:?}\nchange = 0"));
    levels(&generator);
}

#[test]
fn a_choice_of_tiles_for_one_job_is_a_newer_word_than_the_level() {
    let generator = from("terrain", &["gggg", "gXgg", "gggg"], "change = 0");
    let tiles = ["sand", "forest"].map(|name| generator.tileset().id(name).unwrap());
    let cells =
        wavemill_core::constraints::PinnedCells { positions: vec![[1, 1, 0], [3, 1, 0]], tiles: tiles.to_vec() };
    let mut worker = generator.worker();
    worker.start_pinned(0, std::slice::from_ref(&cells)).unwrap();
    assert_eq!(worker.finish(&wavemill::Cancel::default()).unwrap().status, Status::Solved);
    assert!(cells.positions.iter().all(|&at| tiles.contains(&worker.level().map.at(at))));
}

#[test]
fn an_edit_that_is_solved_again_keeps_the_rules() {
    for rows in levels(&from("terrain", &["wggggg"], "redo = '0,0'\nweight = 'water=1000'")) {
        assert!(!rows[0].starts_with('w'), "{rows:?}");
    }
    let folder = Folder::new();
    let mut level: Vec<String> = folder.ok("generate dungeon").lines().map(String::from).collect();
    let x = level[4].find("###").unwrap() + 1;
    level[4].replace_range(x..=x, "+");
    let level: Vec<&str> = level.iter().map(String::as_str).collect();
    assert!(!from("dungeon", &level, "change = 0").generate(0).unwrap().broken.is_empty());
    let redone = from("dungeon", &level, &format!("redo = '{x},4'"));
    assert!(redone.generate(0).unwrap().broken.is_empty());
    levels(&redone);
}

#[test]
fn an_edit_that_no_new_cell_can_fit_is_kept_while_another_is_mended() {
    let generator = from("terrain", &["wwwffffffgggswg"], "redo = ['2,0', '13,0']");
    assert_eq!(generator.generate(0).unwrap().broken, [3]);
    assert!(levels(&generator).iter().all(|rows| rows[0].starts_with("ww") && &rows[0][3..13] == "ffffffgggs"));
}

#[test]
fn a_random_change_makes_no_new_fault() {
    let generator = from("terrain", &["wgggggggggggg"], "change = 0.2\nweight = 'forest=1000'");
    let mut changed = 0;
    for seed in 0..100 {
        let Ok(level) = generator.generate(seed) else { continue };
        if !rows(&generator, &level)[0].starts_with('w') {
            changed += 1;
            assert!(level.broken.is_empty(), "seed {seed}");
        }
    }
    assert!(changed > 0);
}
