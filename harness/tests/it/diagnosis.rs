//! `check`, `explain`, warnings, and the message when there is no map.

mod replay;

use image::{Rgba, RgbaImage};
use serde_json::Value;
use wavemill::diagnose;
use wavemill::engine::{Random, Status};

use crate::support::{Folder, generator};

/// Roads with no junction and no end.
const ROADS: &str = r#"
size = 20
tiles.ground = { sockets = "grass", weight = 2 }
tiles.road = { sockets = ["road", "grass", "road", "grass"], rotate = true }
tiles.bend = { sockets = ["road", "road", "grass", "grass"], rotate = true }
"#;

/// The exit code and the JSON of a check.
fn check(folder: &Folder, arguments: &str) -> (i32, Value) {
    let ran = folder.run(&format!("check {arguments} --json"));
    (ran.code, serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr)))
}

/// The message and help of the finding of that kind, or "".
fn finding(checkup: &Value, kind: &str) -> String {
    let found = checkup["findings"].as_array().unwrap().iter().find(|finding| finding["kind"] == kind);
    found.map(|found| format!("{} {}", found["message"], found["help"])).unwrap_or_default()
}

#[track_caller]
fn assert_finds(file: &str, content: &str, options: &str, kind: &str, phrases: &[&str]) {
    let folder = Folder::new();
    folder.write(file, content);
    let (_, checkup) = check(&folder, &format!("{file} --jobs 20 {options}"));
    assert!(phrases.iter().all(|phrase| finding(&checkup, kind).contains(phrase)), "{checkup:#}");
}

fn noise(side: u32, colours: usize) -> RgbaImage {
    let mut random = Random::new(1, 0);
    RgbaImage::from_fn(side, side, |_, _| Rgba([50 * random.below(colours) as u8, 0, 0, 255]))
}

#[test]
fn no_dataset_gets_a_warning() {
    for name in wavemill_datasets::names() {
        let generator = generator(name, "");
        assert_eq!(diagnose::warnings(&generator), [""; 0], "{name}");
        let findings = wavemill::check::check(generator.source().clone(), Some(0)).unwrap().findings;
        assert!(findings.iter().all(|finding| finding.severity == diagnose::Severity::Note), "{name}: {findings:#?}");
    }
}

#[test]
fn two_pins_that_clash_are_named_with_the_cell_and_no_other_is() {
    let folder = Folder::new();
    let pins = "terrain --pin 9,9=sand --pin 3,4=water --pin 20,2=grass --pin 4,4=forest --count water=1..";
    let ran = folder.run(&format!("generate {pins}"));
    assert_eq!(ran.code, 4);
    assert!(ran.stderr.contains("--pin 3,4=water and --pin 4,4=forest cannot stand together"), "{}", ran.stderr);
    assert!(ran.stderr.contains("cell 3,4") || ran.stderr.contains("cell 4,4"), "{}", ran.stderr);
    assert!(!ran.stderr.contains("9,9") && !ran.stderr.contains("--count"), "{}", ran.stderr);
    let (code, checkup) = check(&folder, pins);
    assert_eq!((code, &checkup["patterns"]), (4, &4.into()));
    assert!(finding(&checkup, "impossible").contains("--pin 3,4=water and --pin 4,4=forest"));
}

#[test]
fn the_pins_that_are_named_are_impossible_together_and_each_is_needed() {
    let status = |pins: &[String]| {
        let generator = generator("beach", &format!("size = 5\npin = {pins:?}"));
        let outcome = generator.worker().run(0);
        (outcome.status, generator)
    };
    let (mut random, mut impossible) = (Random::new(7, 0), 0);
    for _ in 0..40 {
        let mut pin = |y| format!("{},{y}={}", random.below(5), ["water", "sand", "grass"][random.below(3)]);
        let pins: Vec<String> = (0..5).map(&mut pin).collect();
        let (Status::Impossible, generator) = status(&pins) else { continue };
        let message = generator.generate(0).unwrap_err().to_string();
        let named: Vec<String> = pins.into_iter().filter(|pin| message.contains(&format!("--pin {pin}"))).collect();
        assert_eq!(status(&named).0, Status::Impossible, "{message}");
        for dropped in 0..named.len() {
            assert_eq!(status(&[&named[..dropped], &named[dropped + 1..]].concat()).0, Status::Solved, "{message}");
        }
        impossible += 1;
    }
    assert!(impossible >= 5);
}

#[test]
fn a_border_or_a_painted_file_is_cut_down_to_the_cells_at_fault() {
    let folder = Folder::new();
    folder.fails("generate terrain --border water --pin 5,2=forest", 4, &["--border water (at 5,0)", "5,2=forest"]);
    folder.write("paint.txt", "w??????f\n????????\n???w?f??\n");
    folder.fails("generate terrain --size 8x3 --paint paint.txt", 4, &["(at 3,2)", "(at 5,2)"]);
}

#[test]
fn a_checkerboard_on_an_odd_periodic_grid_blames_the_size_and_not_the_pin() {
    let folder = Folder::new();
    folder.write("board.toml", "tiles.a.neighbours = 'b'\ntiles.b = {}");
    let phrases = ["the rules cannot fill a periodic 7x7", "--size 8x8", "leave out --periodic"];
    folder.fails("generate board.toml --size 7 --periodic --pin 0,0=a", 4, &phrases);
}

#[test]
fn a_job_without_a_map_says_what_happened_and_what_to_try() {
    let folder = Folder::new();
    let hard = "generate beach --size 150 --heuristic mrv";
    folder.fails(&format!("{hard} --recover none"), 3, &["at the cell", "no tile fits", "--recover auto", "explain"]);
    folder.fails(&format!("{hard} --budget 1"), 3, &["gave up", "may still exist", "--budget"]);
}

#[test]
fn the_pilot_counts_what_jobs_really_meet_and_names_the_missing_tile() {
    let folder = Folder::new();
    let path = folder.write("roads.toml", ROADS);
    let (code, checkup) = check(&folder, "roads.toml --border ground --jobs 1000");
    let mut worker = generator(&path, "border = 'ground'").worker();
    let contradicted = (0..1000).filter(|&seed| worker.run(seed).contradictions > 0).count();
    assert_eq!((code, &checkup["pilot"]["contradicted"]), (0, &contradicted.into()));
    let commonest = &checkup["pilot"]["dead_ends"][0];
    let words = commonest["neighbourhood"].as_str().unwrap();
    assert!(words.starts_with("socket `road` to the") && !words.contains("grass"), "{words}");
    assert_eq!((&commonest["verdict"], &commonest["turned"]), (&"no tile fits".into(), &true.into()));

    let explained = folder.ok(&format!("explain roads.toml --border ground --seed {} -o dead.png", commonest["seed"]));
    assert!(explained.contains(words), "{explained}");
    let [x, y] = [0, 1].map(|axis| commonest["cell"][axis].as_u64().unwrap() as usize);
    assert_eq!(explained.lines().nth(y).unwrap().chars().nth(x), Some('!'));
    assert!(
        image::open(folder.path("dead.png")).unwrap().into_rgba8().pixels().any(|pixel| pixel.0 == [224, 32, 48, 255])
    );

    let junctions =
        "tiles.fork = { sockets = ['road', 'road', 'road', 'grass'], rotate = true }\ntiles.cross.sockets = 'road'";
    folder.write("roads.toml", format!("{ROADS}{junctions}"));
    let (_, mended) = check(&folder, "roads.toml --border ground --jobs 1000");
    let left = mended["pilot"]["dead_ends"].as_array().unwrap();
    assert!(left.iter().all(|dead_end| dead_end["neighbourhood"].as_str().unwrap().contains("grass")), "{left:?}");
}

#[test]
fn a_world_is_piloted_on_a_patch_and_stages_are_checked_one_by_one() {
    let folder = Folder::new();
    let (code, world) = check(&folder, "beach --origin 5,5 --size 60 --heuristic mrv --jobs 10");
    assert!(code == 0 && finding(&world, "contradictions").contains("no tile fits"), "{world}");
    let (code, town) = check(&folder, "town --jobs 2");
    assert!(code == 0 && town["pilot"].is_null() && town["trial"]["solved"] == 2, "{town}");
    assert!(town["patterns"].as_u64().unwrap() > 0);
}

#[test]
fn explain_says_so_when_a_seed_meets_no_contradiction() {
    assert!(Folder::new().ok("explain terrain --seed 5").contains("Seed 5 meets no contradiction"));
}

#[test]
fn a_socket_with_no_partner_is_found_even_if_its_tile_turns() {
    let well =
        |turns| format!("{ROADS}tiles.well = {{ sockets = ['road', 'gras', 'grass', 'grass'], rotate = {turns} }}");
    assert_finds("a.toml", &well(false), "", "lone-socket", &["`gras`", "east", "`well`", "did you mean `grass`"]);
    assert_finds("a.toml", &well(false), "", "edge-only", &["`well`", "no neighbour to the east"]);
    assert_finds("a.toml", &well(false), "--periodic", "never-placed", &["`well`"]);
    assert_finds("a.toml", &well(true), "", "lone-socket", &["`gras`", "did you mean `grass`"]);
}

#[test]
fn a_tile_whose_neighbours_cannot_meet_is_never_placed() {
    let recipe =
        "tiles.a.neighbours = 'a'\ntiles.ghost = { north = 'a', south = 'a', east = 'b', west = 'b' }\ntiles.b = {}";
    assert_finds("a.toml", recipe, "", "never-placed", &["`ghost`", "`b`"]);
    assert_finds("a.toml", recipe, "", "few-maps", &["only 1 of 20"]);
    assert_finds("a.toml", recipe, "", "blank", &["20 of 20"]);
    assert_finds("a.toml", "tiles.a.neighbours = 'a'\ntiles.b.neighbours = 'b'", "", "apart", &["(`a`) and (`b`)"]);
}

#[test]
fn a_two_tile_sample_under_the_adjacent_model_is_called_noise() {
    let sample = "......\n.###..\n.#.#..\n.###..\n......\n";
    assert_finds("s.txt", sample, "--model adjacent", "noise", &["noise", "--model overlapping"]);
}

#[test]
fn a_tile_spelt_two_ways_is_pointed_out() {
    assert_finds("s.csv", "sand,sand\nSand,sand\n", "--model adjacent", "alike-names", &["`sand` and `Sand`"]);
}

#[test]
fn an_anti_aliased_sample_gets_a_warning_unless_quiet() {
    let folder = Folder::new();
    let shade = |x: u32, y: u32| ((f64::from(x) - 7.3).hypot(f64::from(y) - 7.6) - 4.5).clamp(0.0, 1.0) * 255.0;
    RgbaImage::from_fn(16, 16, |x, y| Rgba([shade(x, y) as u8, 0, 0, 255])).save(folder.path("disc.png")).unwrap();
    folder.fails("generate disc.png --size 8 --symmetry 1", 0, &["anti-aliased", "copy the input"]);
    assert_eq!(folder.run("generate disc.png --size 8 --symmetry 1 --quiet").stderr, "");
}

#[test]
fn a_noisy_image_is_measured_first_and_refused_with_the_figure_and_the_option() {
    let folder = Folder::new();
    noise(32, 5).save(folder.path("noise.png")).unwrap();
    folder.fails("generate noise.png --size 3000", 2, &["would need", " MB", "--pattern-size"]);
    let (code, checkup) = check(&folder, "noise.png --size 3000");
    assert!(code == 2 && checkup["patterns"].as_u64().unwrap() > 7000, "{checkup}");
    assert!(finding(&checkup, "too-large").contains(" MB") && finding(&checkup, "sparse").contains("8,192 windows"));

    noise(50, 5).save(folder.path("noise.png")).unwrap();
    let (code, checkup) = check(&folder, "noise.png");
    assert!(code == 2 && checkup["patterns"].as_u64().unwrap() > 16_384, "{checkup}");
    assert!(finding(&checkup, "too-large").contains("--symmetry"));
}

#[test]
fn the_page_holds_the_sheet_rules_and_heat_map_and_names_stay_text() {
    let folder = Folder::new();
    folder.write("a.toml", ROADS.replace("tiles.ground = {", "tiles.'=<script>' = { glyph = 'g',"));
    folder.ok("check a.toml --border g --jobs 500 --out out");
    let page = folder.read("out/report.html");
    assert!(!page.contains("<script>") && page.contains("script") && page.contains("no tile fits"));
    assert!(folder.read("out/rules.csv").contains("\n'=<script>,north,'=<script>\n"));
    folder.ok("check island --jobs 1 --size 8 --out learned");
    for picture in ["out/tiles", "out/heat", "learned/tiles", "learned/patterns"] {
        assert!(image::open(folder.path(&format!("{picture}.png"))).unwrap().width() > 100);
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn a_rich_hand_made_map_is_said_to_have_nearly_as_many_patterns_as_windows() {
    let generator = generator(crate::support::corpus("tiled/orthogonal-outside.tmx"), "pattern-size = 2");
    let warnings = diagnose::warnings(&generator).concat();
    assert!(warnings.contains("1,195 patterns in 1,320 windows"), "{warnings}");
}

#[test]
fn generate_warns_of_a_tile_that_a_small_drawing_loses() {
    let folder = Folder::new();
    let rows = ["############", "#....#.....#", "#....#.....#", "#..........#", "#....#..~~.#", "###.##..~~.#"];
    let more = ["#....#.....#", "#....####.##", "#..........#", "############"];
    folder.write("rooms.txt", [&rows[..], &more].concat().join("\n"));
    let phrases = ["`~` can stand only near an edge", "a higher --symmetry"];
    // A map that keeps the sample's edges has a place for the tile, so only free edges lose it.
    let free = "generate rooms.txt --edges free --periodic-input=false --pattern-size 3";
    folder.fails(&format!("{free} --symmetry 1"), 0, &phrases);
    assert_eq!(folder.run(&format!("{free} --symmetry 8")).stderr, "");
    assert_eq!(folder.run("generate rooms.txt").stderr, "");
    assert_eq!(folder.run("generate rooms.txt --symmetry 8").stderr, "");
}

#[test]
fn a_thousand_hard_jobs_with_backtracking_each_end_within_their_budget() {
    let folder = Folder::new();
    let options = "size = 9\ncount = 'dot=42..'\nrecover = 'backtrack'\nbudget = 2000";
    let rules = folder.write("dots.toml", "tiles.air.neighbours = ['air', 'dot']\ntiles.dot = {}");
    let mut worker = generator(rules, options).worker();
    for outcome in (0..1000).map(|seed| worker.run(seed)) {
        // The propagation that is under way when the budget ends is finished.
        assert!(outcome.status == wavemill::engine::Status::GaveUp && outcome.steps < 3000, "{outcome:?}");
    }
}

#[test]
fn a_job_that_has_a_filler_is_not_told_to_add_one() {
    let folder = Folder::new();
    folder.write("chess.toml", "tiles.b.neighbours = 'w'\ntiles.w = {}");
    folder.fails("generate chess.toml --size 6x2 --mirror x --filler x", 3, &["or loosen a constraint"]);
}

#[test]
fn a_filler_one_letter_from_a_tile_gets_a_warning() {
    let folder = Folder::new();
    folder.fails("generate beach --filler gras", 0, &["did you mean `grass`?"]);
    assert_eq!(folder.run("generate beach --filler rock").stderr, "");
}

#[test]
fn a_map_with_no_room_for_a_lock_is_not_blamed_on_a_dead_cell() {
    let folder = Folder::new();
    // Open ground has no cell that every walk must pass.
    let request = "beach --heuristic random --size 12 --walkable water|sand|grass|forest --locks 1";
    let ran = folder.run(&format!("generate {request} --json"));
    let printed: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert!(printed["contradictions"].as_u64().unwrap() > 0);
    assert!(ran.stderr.contains("no room") && !ran.stderr.contains("dead cell"), "{}", ran.stderr);
    let explained: serde_json::Value = serde_json::from_str(&folder.ok(&format!("explain {request} --json"))).unwrap();
    assert!(explained["dead_end"].is_null() && explained["text"].as_str().unwrap().contains("no room"));
}
