//! What `--resume` keeps, sets aside and refuses, and what a batch says of its winners and its recovery.

use wavemill::batch::{self, Options, Writer};
use wavemill::store::Run;
use wavemill::{Cancel, Generator, Recipe, Source};

use crate::batch::{assert_same_run, bytes, json, names};
use crate::runs::copy;
use crate::support::Folder;

const RUN: &str = "batch terrain --size 6 --seed 5 --rank loops --top 2";

/// A folder that holds `clean` and a copy of it, `run`.
fn with_run() -> Folder {
    let folder = Folder::new();
    folder.ok(&format!("{RUN} --jobs 30 --out clean"));
    copy(&folder.path("clean"), &folder.path("run"));
    folder
}

/// The name and content of each file in a folder and in those within it.
fn contents(folder: &Folder, name: &str) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in names(folder, name).iter().map(|entry| format!("{name}/{entry}")) {
        if folder.path(&entry).is_dir() {
            files.extend(contents(folder, &entry));
        } else {
            files.push((entry.clone(), bytes(folder, &entry)));
        }
    }
    files
}

#[test]
fn a_run_without_its_manifest_is_refused_to_a_command_that_would_cut_it() {
    let folder = with_run();
    std::fs::remove_file(folder.path("run/manifest.json")).unwrap();
    let before = contents(&folder, "run");
    for command in ["batch terrain --size 6 --seed 5 --jobs 30", &RUN.replace("5", "0"), &format!("{RUN} --jobs 3")] {
        folder.fails(&format!("{command} --resume --out run"), 2, &["manifest.json is missing"]);
    }
    folder.fails("batch run --resume", 2, &["no manifest.json"]);
    assert!(contents(&folder, "run") == before);
}

#[test]
fn a_manifest_of_a_newer_format_or_of_other_maps_is_refused() {
    let folder = with_run();
    let sound: serde_json::Value = serde_json::from_str(&folder.read("run/manifest.json")).unwrap();
    for (place, value, phrase) in [("/format", 99, "update wavemill"), ("/size/0", 7, "does not describe")] {
        let mut manifest = sound.clone();
        *manifest.pointer_mut(place).unwrap() = value.into();
        folder.write("run/manifest.json", manifest.to_string());
        let before = contents(&folder, "run");
        folder.fails(&format!("{RUN} --jobs 3 --resume --out run"), 2, &[phrase]);
        assert!(contents(&folder, "run") == before);
    }
}

#[test]
fn an_edited_jobs_file_is_set_aside_with_a_message() {
    let folder = with_run();
    let with_notes = folder.read("run/jobs.csv").replace('\n', ",my note\n");
    for backup in ["jobs.old.csv", "jobs.old-2.csv"] {
        folder.write("run/jobs.csv", &with_notes);
        let ran = folder.run("batch run --resume --jobs 3");
        assert!(ran.code == 0 && ran.stderr.contains(backup), "{}", ran.stderr);
        assert_eq!(folder.read(&format!("run/{backup}")), with_notes);
        assert_same_run(&folder, "clean", "run");
    }
}

#[test]
fn a_note_in_the_manifest_is_set_aside_and_an_untouched_run_has_nothing_set_aside() {
    let folder = with_run();
    let with_note = folder.read("run/manifest.json").replacen('{', "{ \"note\": \"mine\",", 1);
    folder.write("run/manifest.json", &with_note);
    folder.ok("batch run --resume --jobs 31");
    assert_eq!(folder.read("run/manifest.old.json"), with_note);
    let before = names(&folder, "clean");
    folder.ok("batch clean --resume --jobs 31");
    assert_eq!(names(&folder, "clean"), before);
}

#[test]
fn maps_outlive_a_resume_that_is_stopped_while_it_makes_their_rows_again() {
    let folder = with_run();
    std::fs::remove_file(folder.path("run/jobs.csv")).unwrap();
    let (generator, cancel) = (Run::open(folder.path("run")).unwrap().generator().clone(), Cancel::default());
    let options = Options { out: Some(folder.path("run")), resume: true, ..Options::default() };
    let mut writer = Writer::open(&generator, &options, &cancel).unwrap();
    writer.push(&writer.task().prepare().unwrap().runner().run(5..9, &cancel).unwrap()).unwrap();
    writer.finish(&cancel).unwrap();
    assert_eq!(json(&folder, "export run --out maps")["maps"], 30);
    folder.ok("batch run --resume --jobs 2");
    assert_same_run(&folder, "clean", "run");
}

#[test]
fn resume_loses_no_file_that_is_edited_or_cut_short_and_makes_again_one_that_is_missing() {
    let folder = with_run();
    folder.ok(&format!("{RUN} --jobs 31 --out longer"));
    let files = contents(&folder, "clean").into_iter().filter(|(name, _)| !name.ends_with(".lock"));
    for (number, (name, whole)) in files.enumerate() {
        // A note within a manifest's value may describe other maps, which is refused.
        let at = if name.ends_with("manifest.json") { whole.len() } else { whole.len() / 2 };
        let edited = [&whole[..at], b"my note", &whole[at..]].concat();
        let changes = [("missing", None), ("edited", Some(&edited[..])), ("cut", Some(&whole[..whole.len() / 2]))];
        for (change, content) in changes {
            let run = format!("{change}-{number}");
            let file = name.replacen("clean", &run, 1);
            copy(&folder.path("clean"), &folder.path(&run));
            match content {
                Some(content) => drop(folder.write(&file, content)),
                None => std::fs::remove_file(folder.path(&file)).unwrap(),
            }
            folder.ok(&format!("{RUN} --jobs 31 --resume --out {run}"));
            for log in ["jobs.csv", "maps.bin"] {
                assert!(bytes(&folder, &format!("{run}/{log}")) == bytes(&folder, &format!("longer/{log}")), "{file}");
            }
            let is_kept = |content| contents(&folder, &run).iter().any(|(_, found)| found.starts_with(content));
            assert!(content.is_none_or(is_kept), "{file}");
        }
    }
}

#[test]
fn swapping_the_samples_of_two_rooms_makes_a_different_run() {
    let folder = Folder::new();
    folder.write(
        "plan.toml",
        "size = 2\nwalkable = ['a', 'b']\n[tiles.a]\nneighbours = ['a', 'b']\n[tiles.b]\nneighbours = ['b']\n",
    );
    let rooms = "[rooms.a]\nsource = 'a.toml'\n[rooms.b]\nsource = 'b.toml'\n";
    folder.write("house.toml", format!("[layout]\nsource = 'plan.toml'\nscale = 4\n{rooms}"));
    let samples = ["....\n.xx.\n.xx.\n....\n", "....\n.yy.\n.yy.\n....\n"];
    for (room, sample) in ["a", "b"].into_iter().zip(samples) {
        folder.write(&format!("{room}.toml"), format!("source = '{room}.txt'\nmodel = 'adjacent'\nwalkable = '.'\n"));
        folder.write(&format!("{room}.txt"), sample);
    }
    folder.ok("batch house.toml --jobs 2 --out run");
    folder.ok("batch house.toml --jobs 3 --out run --resume");
    folder.write("a.txt", samples[1]);
    folder.write("b.txt", samples[0]);
    folder.fails("batch house.toml --jobs 4 --out run --resume", 2, &["different run", "input-files"]);
}

#[test]
fn a_run_with_a_programs_own_code_is_neither_sent_away_nor_resumed() {
    let (folder, cancel) = (Folder::new(), Cancel::default());
    let source = Source::open("terrain", Recipe::from_toml("size = 4").unwrap()).unwrap();
    let custom = Generator::with(source, |_, problem| problem.search.filler = Some(0)).unwrap();
    let task = Writer::open(&custom, &Options::default(), &cancel).unwrap().task();
    assert!(task.prepare().err().unwrap().message().contains("Generator::with"));

    let options = Options { jobs: Some(3), out: Some(folder.path("run")), resume: true, ..Options::default() };
    batch::run(&custom, &options, &cancel, |_| {}).unwrap();
    let longer = Options { jobs: Some(6), ..options };
    assert!(batch::run(&custom, &longer, &cancel, |_| {}).unwrap_err().message().contains("Generator::with"));
    folder.fails("batch run --resume --jobs 6", 2, &["Generator::with"]);
    folder.fails("batch terrain --size 4 --resume --jobs 6 --out run", 2, &["different run", "custom-code"]);
    assert_eq!(json(&folder, "export run --out maps")["maps"], 3);
}

#[test]
fn accepted_seeds_are_named_without_a_folder() {
    let folder = Folder::new();
    for choosing in ["--accept 3", "--jobs 300"] {
        let command = format!("batch terrain --size 4 --require 'share.grass>0.5' {choosing}");
        let seeds = |command: &str| -> Vec<u64> {
            let summary = json(&folder, command);
            summary["winners"].as_array().unwrap().iter().map(|winner| winner["seed"].as_u64().unwrap()).collect()
        };
        let named = seeds(&command);
        assert!(named.len() >= 3);
        assert_eq!(named, seeds(&format!("{command} --out 'run {choosing}'")));
    }
}

#[test]
fn raising_the_cap_of_a_capped_run_keeps_its_accept() {
    let folder = Folder::new();
    let command = "batch terrain --size 4 --require 'share.grass>0.5' --accept 10";
    folder.fails(&format!("{command} --jobs 10 --out run"), 3, &["cap"]);
    assert_eq!(json(&folder, "batch run --resume --jobs 5000")["accepted"], 10);
    folder.ok(&format!("{command} --jobs 5000 --out clean"));
    assert_same_run(&folder, "clean", "run");
}

#[test]
fn min_distance_is_a_share_of_the_cells_inside_the_mask() {
    let folder = Folder::new();
    folder.write("pair.toml", "[tiles.a]\nneighbours = ['a', 'b']\n[tiles.b]\nneighbours = ['b']\n");
    folder.write("mask.txt", "##..\n##..\n....\n....\n");
    // Of four cells with two tiles, a map has one opposite.
    let summary = json(&folder, "batch pair.toml --mask mask.txt --jobs 300 --min-distance 1 --top 5 --out run");
    assert_eq!(summary["winners"].as_array().unwrap().len(), 2);
    assert_eq!(json(&folder, "export run --min-distance 1 --out maps")["maps"], 2);
}

#[test]
fn a_rank_that_is_the_same_in_every_map_is_warned_of() {
    let folder = Folder::new();
    let warns = |command: &str| folder.run(command).stderr.contains("is the same in every map (0)");
    assert!(warns("batch terrain --size 6 --ban water --jobs 20 --rank share.water --top 2 --out run"));
    assert!(warns("export run --top 2 --out maps"));
    assert!(!warns("export run --rank share.grass --out others"));
}

#[test]
fn the_summary_counts_recovered_maps_and_each_row_names_its_tactic() {
    let folder = Folder::new();
    for recover in ["restart", "backtrack", "repair"] {
        let command = format!("batch beach --size 16 --heuristic mrv --jobs 60 --recover {recover} --out {recover}");
        let summary = json(&folder, &command);
        let mut recovered = 0;
        for row in folder.read(&format!("{recover}/jobs.csv")).lines().skip(1) {
            let cells: Vec<&str> = row.split(',').collect();
            assert_eq!(cells[cells.len() - 1], if cells[2] == "0" { "none" } else { recover });
            recovered += u64::from(cells[1] == "solved" && cells[2] != "0");
        }
        assert!(recovered > 0 && summary["recovered"] == recovered);
        assert!(folder.ok(&command).contains("recovered"));
    }
}

#[test]
fn a_plot_with_no_report_to_hold_it_is_refused() {
    Folder::new().fails("batch terrain --jobs 2 --plot regions,loops", 2, &["--plot", "--out"]);
}

#[test]
fn asking_a_resume_for_fewer_jobs_says_that_all_are_kept() {
    let folder = with_run();
    let says_so = |jobs| folder.run(&format!("batch run --resume --jobs {jobs}")).stderr.contains("all of it is kept");
    assert_eq!([says_so(10), says_so(30), says_so(40)], [true, false, false]);
}

#[test]
fn a_map_in_parts_names_the_tactic_of_its_parts() {
    let folder = Folder::new();
    folder.ok("batch beach --origin 0,0 --size 24 --heuristic mrv --recover repair --jobs 4 --out run");
    assert!(folder.read("run/jobs.csv").contains(",repair\n"));
}
