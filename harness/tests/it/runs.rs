//! The run folder: faults, resuming, merging, exporting, and a stored run that must always open.

use std::path::Path;
use std::process::{Child, Stdio};

use wavemill::Cancel;
use wavemill::batch::{self, End, Options, Writer};
use wavemill::engine::Random;
use wavemill::store::{ExportOptions, Run};
use wavemill::verify::verify;

use crate::batch::{CHECKERBOARD, assert_same_run, bytes, json, names};
use crate::support::{Folder, generator};

const RUN: &str =
    "batch beach --size 8 --recover none --heuristic mrv --require 'regions<=1' --rank share.sand --top 3";

pub fn copy(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy(&entry.path(), &to.join(entry.file_name())),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}

/// A folder that holds `clean`, a run of this many jobs.
fn with_clean_run(jobs: u64) -> Folder {
    let folder = Folder::new();
    folder.ok(&format!("{RUN} --jobs {jobs} --out clean"));
    folder
}

/// Starts a batch in the folder `run`, and waits until it has ended or written that many bytes of rows.
fn start(folder: &Folder, options: &str, written: u64) -> Child {
    let mut child = folder
        .command(&format!("{RUN} {options} --out run"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while folder.path("run/jobs.csv").metadata().map_or(0, |file| file.len()) < written
        && child.try_wait().unwrap().is_none()
    {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child
}

#[test]
fn a_run_killed_at_random_moments_resumes_to_the_same_bytes() {
    let folder = with_clean_run(6000);
    let (length, mut random) = (bytes(&folder, "clean/jobs.csv").len() as u64, Random::new(1, 0));
    let moments = (0..5).map(|fifth| fifth * length / 5 + random.bits() % (length / 5));
    for written in [0, 1].into_iter().chain(moments).chain([length]) {
        let mut child = start(&folder, "--jobs 6000 --resume", written);
        child.kill().unwrap();
        child.wait().unwrap();
    }
    folder.ok(&format!("{RUN} --jobs 6000 --resume --out run"));
    assert_same_run(&folder, "clean", "run");
}

#[test]
fn files_torn_at_any_byte_resume_to_the_same_bytes() {
    let (folder, mut random) = (with_clean_run(60), Random::new(2, 0));
    let mut manifest: serde_json::Value = serde_json::from_str(&folder.read("clean/manifest.json")).unwrap();
    manifest["seal"].take();
    for (run, most) in [("a", 1), ("b", 40), ("c", 600), ("d", u64::MAX), ("e", u64::MAX), ("f", u64::MAX)] {
        folder.write(&format!("{run}/manifest.json"), manifest.to_string());
        for file in ["jobs.csv", "maps.bin"] {
            let whole = bytes(&folder, &format!("clean/{file}"));
            folder.write(&format!("{run}/{file}"), &whole[..(random.bits() % most.min(whole.len() as u64)) as usize]);
        }
        folder.fails(&format!("{RUN} --jobs 60 --out {run}"), 2, &["not finished", "--resume"]);
        folder.ok(&format!("{RUN} --resume --out {run}"));
        assert_same_run(&folder, "clean", run);
    }
}

#[cfg(unix)]
#[test]
fn a_writer_that_runs_out_of_room_exits_1_and_resume_finishes() {
    let folder = with_clean_run(3000);
    let limited = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {RUN} --jobs 3000 --out run");
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", &limited, env!("CARGO_BIN_EXE_wavemill")]).current_dir(folder.path(".")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--resume"));
    folder.ok(&format!("{RUN} --jobs 3000 --out run --resume"));
    assert_same_run(&folder, "clean", "run");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_a_valid_partial_run() {
    let folder = Folder::new();
    let mut child = start(&folder, "--jobs 100000000", 5000);
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let run = Run::open(folder.path("run")).unwrap();
    let summary = run.verify().and_then(|()| run.summary()).unwrap();
    assert_eq!((summary.end, summary.accepted), (End::Interrupted, run.levels().unwrap().count() as u64));
    folder.fails("merge run --out merged", 2, &["not finished"]);
    for out in ["run --resume", "clean"] {
        folder.ok(&format!("{RUN} --jobs {} --out {out}", summary.jobs + 10));
    }
    assert_same_run(&folder, "clean", "run");
}

#[test]
fn resume_extends_a_finished_run_and_never_shortens_one() {
    let folder = with_clean_run(300);
    folder.ok(&format!("{RUN} --accept 20 --out run --resume"));
    folder.fails(&format!("{RUN} --jobs 200 --out run"), 2, &["other seeds", "--resume"]);
    folder.fails(&format!("{RUN} --seed 1000000 --jobs 5 --out run --resume"), 2, &["other seeds", "merge"]);
    for more in ["--jobs 200", "--seed 200 --jobs 100", "--jobs 10"] {
        folder.ok(&format!("{RUN} {more} --out run --resume"));
    }
    assert_same_run(&folder, "clean", "run");
}

#[test]
fn resume_starts_afresh_on_a_half_made_folder() {
    let folder = with_clean_run(40);
    for name in ["a/.lock", "a/.wavemill-1234", "b/manifest.json", "b/jobs.csv", "c/.lock"] {
        folder.write(name, "");
    }
    folder.write("c/manifest.json", "{\"form");
    copy(&folder.path("clean"), &folder.path("d"));
    std::fs::remove_file(folder.path("d/manifest.json")).unwrap();
    for run in ["a", "b", "c", "d"] {
        folder.ok(&format!("{RUN} --jobs 40 --resume --out {run}"));
        assert_same_run(&folder, "clean", run);
    }
}

#[test]
fn the_same_command_again_just_shows_its_summary() {
    let folder = Folder::new();
    let command = format!("{RUN} --jobs 40 --out run");
    let written = || folder.path("run/report.html").metadata().unwrap().modified().unwrap();
    let first = (folder.ok(&command), written());
    assert_eq!((folder.ok(&command), written()), first);
}

#[test]
fn a_different_run_and_a_folder_of_other_files_are_left_alone() {
    let folder = with_clean_run(20);
    let before = bytes(&folder, "clean/manifest.json");
    for (change, named) in [
        ("--periodic", "periodic"),
        ("--pick uniform", "pick (weighted against uniform)"),
        ("--pin 1,1=grass", "pin"),
        ("--metrics regions", "metrics"),
        ("--require connected", "require"),
    ] {
        folder.fails(&format!("{RUN} {change} --jobs 20 --resume --out clean"), 2, &["different run", named]);
    }
    assert_eq!(bytes(&folder, "clean/manifest.json"), before);
    for name in ["notes.txt", "jobs.csv", "manifest.json", "maps.bin"] {
        folder.write(&format!("own {name}/{name}"), "mine");
        folder.fails(&format!("{RUN} --resume --out 'own {name}'"), 2, &["other files", name]);
        assert_eq!(names(&folder, &format!("own {name}")), [name]);
    }
    folder.fails(&format!("{RUN} --out clean/jobs.csv"), 2, &["this is a file"]);
}

const CAVE: &str = "#####\n#...#\n#.#.#\n#...#\n##.##\n";

#[test]
fn a_runs_identity_is_its_content_and_not_its_paths() {
    let folder = Folder::new();
    folder.write("a/cave.txt", CAVE);
    folder.write("a/cave.toml", "source = 'cave.txt'\npattern-size = 2\n");
    folder.write("b/renamed.txt", CAVE);
    folder.ok("batch a/cave.toml --size 6 --jobs 10 --out run");
    folder.ok("batch b/renamed.txt --pattern-size 2 --size 6x6 --heuristic entropy --jobs 20 --resume --out run");
    folder.ok("batch ./a/../a/cave.toml --size 6 --jobs 20 --out clean");
    assert_same_run(&folder, "clean", "run");
    folder.write("a/cave.txt", CAVE.replace("##.##", "#####"));
    folder.fails("batch a/cave.toml --size 6 --jobs 30 --resume --out run", 2, &["different run", "input-files"]);
}

#[test]
fn a_new_ranking_replaces_the_winners_but_not_one_that_was_edited() {
    let folder = with_clean_run(100);
    let edited = format!("clean/best/{}", names(&folder, "clean/best")[0]);
    folder.write(&edited, "my own work");
    let ranked = RUN.replace("share.sand --top 3", "loops --top 2");
    let winners = |out: &str| json(&folder, &format!("{ranked} --jobs 100 --out {out}"))["winners"].take();
    assert_eq!(winners("clean"), winners("fresh"));
    let mut expected = names(&folder, "fresh/best");
    expected.push(edited.replace("clean/best/", ""));
    expected.sort();
    expected.dedup();
    assert_eq!((names(&folder, "clean/best"), folder.read(&edited)), (expected, "my own work".to_owned()));
}

#[test]
fn two_processes_cannot_write_one_folder() {
    let folder = Folder::new();
    let options = Options { out: Some(folder.path("run")), ..Options::default() };
    let _writing = Writer::open(&generator("terrain", "size = 4"), &options, &Cancel::default()).unwrap();
    folder.fails("batch terrain --size 4 --resume --out run", 2, &["another process"]);
}

#[test]
fn a_corrupted_store_is_reported_with_what_can_be_read_and_resume_mends_it() {
    let folder = with_clean_run(60);
    copy(&folder.path("clean"), &folder.path("run"));
    let mut maps = bytes(&folder, "run/maps.bin");
    let middle = maps.len() / 2;
    maps[middle] ^= 4;
    folder.write("run/maps.bin", maps);
    let readable = Run::open(folder.path("run")).unwrap().levels().unwrap().flatten().count();
    let phrase = format!("the first {readable} of");
    folder.fails("export run --out saved", 2, &["maps.bin", "damaged", &phrase]);
    assert!(readable > 0 && names(&folder, "saved").len() == readable);
    folder.fails("merge run --out merged", 2, &[&phrase]);

    let input = format!("run/inputs/{}", names(&folder, "run/inputs")[0]);
    let edited = folder.read("clean/jobs.csv").replacen(",solved,0", ",solved,1", 1);
    let command = format!("{RUN} --jobs 60 --out run");
    for (file, content) in [("run/jobs.csv", edited), (&input, String::new())] {
        folder.fails(&command, 2, &["damaged", "--resume"]);
        folder.ok(&format!("{command} --resume"));
        assert_same_run(&folder, "clean", "run");
        folder.write(file, content);
    }
    folder.fails("export run --out saved", 2, &["inputs", "damaged"]);
    folder.ok(&format!("{command} --resume"));
    assert_same_run(&folder, "clean", "run");
}

#[test]
fn no_change_to_maps_bin_gives_a_wrong_map_or_goes_unnoticed() {
    let (folder, mut random) = (with_clean_run(8), Random::new(3, 0));
    let (run, whole) = (Run::open(folder.path("clean")).unwrap(), bytes(&folder, "clean/maps.bin"));
    let levels: Vec<_> = run.levels().unwrap().map(Result::unwrap).collect();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (random.bits() % 8);
        for changed in [&flipped, &whole[..at], &[&whole, &whole[at..]].concat()] {
            folder.write("clean/maps.bin", changed);
            let mut read: Vec<_> = run.levels().unwrap().collect();
            assert!(read.pop().unwrap().is_err(), "byte {at}");
            assert!(levels.starts_with(&read.into_iter().map(Result::unwrap).collect::<Vec<_>>()), "byte {at}");
        }
    }
}

#[test]
fn shards_merge_in_any_order_to_the_bytes_of_one_run() {
    let folder = with_clean_run(300);
    folder.ok(&format!("{RUN} --jobs 70 --out a"));
    folder.ok(&format!("{} --seed 70 --jobs 1 --out b", RUN.replace("share.sand", "loops")));
    folder.ok(&format!("{RUN} --seed 71 --jobs 229 --threads 3 --out c"));
    folder.ok("merge c a b --out merged");
    assert_same_run(&folder, "clean", "merged");

    folder.ok("batch terrain --size 8 --seed 70 --jobs 1 --out other");
    folder.fails("merge a c --out no", 2, &["gap", "--seed 70 --jobs 1"]);
    folder.fails("merge clean c --out no", 2, &["overlap", "71 to 299"]);
    folder.fails("merge a a --out no", 2, &["overlap"]);
    folder.fails("merge a other c --out no", 2, &["different runs"]);
    folder.fails("merge a missing --out no", 2, &["not a run folder"]);
    folder.fails("merge a b --out a", 2, &["one of the runs"]);
    folder.fails("merge a b --out other", 2, &["different run"]);
    assert!(!folder.path("no").exists());
}

#[test]
fn a_moved_run_exports_after_its_source_is_deleted() {
    let folder = Folder::new();
    folder.write("art/cave.txt", CAVE);
    folder.ok("batch art/cave.txt --pattern-size 2 --size 8 --walkable . --jobs 30 --out run");
    folder.ok("generate art/cave.txt --pattern-size 2 --size 8 --walkable . --seed 12 -o alone.png");
    std::fs::remove_dir_all(folder.path("art")).unwrap();
    std::fs::rename(folder.path("run"), folder.path("moved")).unwrap();

    assert_eq!(json(&folder, "export moved --out all")["maps"], 30);
    folder.ok("export moved --seeds 3,11..13 --format PNG --out some");
    assert_eq!(names(&folder, "some"), ["11.png", "12.png", "3.png"]);
    assert_eq!(bytes(&folder, "some/12.png"), bytes(&folder, "alone.png"));
    folder.fails("export moved --seeds 30 --out none", 2, &["no map for seed 30"]);
    folder.fails("export moved --format bmp --out none", 2, &["unknown output format"]);
}

#[test]
fn export_filters_and_ranks_by_metrics_that_were_not_stored() {
    let folder = Folder::new();
    let choosing = "--require 'loops>=1' --rank dead_ends:lowest --top 4";
    folder.ok("batch terrain --size 10 --jobs 150 --metrics none --out run");
    let exported = json(&folder, &format!("export run {choosing} --out chosen"));
    let direct = json(&folder, &format!("batch terrain --size 10 --jobs 150 {choosing}"));
    assert!(
        direct["winners"]
            .as_array()
            .unwrap()
            .iter()
            .map(|winner| &winner["seed"])
            .eq(exported["ranked"].as_array().unwrap())
    );
    assert_eq!(json(&folder, "export run --require 'loops>=1' --out all")["maps"], direct["accepted"]);
    assert_eq!(names(&folder, "chosen").len(), 4);
}

#[test]
fn markers_filler_and_broken_cells_survive_the_store() {
    let folder = Folder::new();
    // No two `a` may touch, so joining them must break the rules.
    let walls = folder.write("board.toml", CHECKERBOARD);
    let recipes = [
        (
            walls.to_str().unwrap(),
            "size = 8\nwalkable = 'a'\nfix = 'carve'\nbreak-rules = true\nstart-goal = true\nmarker = 'gem=2'",
        ),
        ("beach", "size = 16\nheuristic = 'mrv'\nrecover = 'none'\nfiller = 'sand'"),
    ];
    let mut seen = [false; 3];
    for ((source, recipe), run) in recipes.into_iter().zip(["carved", "filled"]) {
        let generator = generator(source, recipe);
        let options = Options { jobs: Some(40), out: Some(folder.path(run)), ..Options::default() };
        batch::run(&generator, &options, &Cancel::default(), |_| {}).unwrap();
        for level in Run::open(folder.path(run)).unwrap().levels().unwrap().map(|stored| stored.unwrap().level) {
            assert_eq!(level, generator.generate(level.seed).unwrap());
            seen = [
                seen[0] || !level.markers.is_empty(),
                seen[1] || level.filled > 0,
                seen[2] || !level.broken.is_empty(),
            ];
        }
    }
    assert_eq!(seen, [true; 3]);
}

#[test]
fn the_committed_run_opens_and_exports_without_solving() {
    let (folder, fixture) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-format-1"));
    copy(&fixture, &folder.path("run"));
    let run = Run::open(folder.path("run")).unwrap();
    let summary = run.verify().and_then(|()| run.summary()).unwrap();
    assert_eq!(json(&folder, "export run --out all")["maps"], summary.accepted);
    assert_eq!((summary.jobs, summary.winners.len()), (24, 3));
    for (winner, stored) in summary.winners.iter().zip(run.winners().unwrap()) {
        assert_eq!(
            folder.read(&format!("all/{}.txt", winner.seed)),
            folder.read(&format!("run/{}", winner.file.as_ref().unwrap()))
        );
        assert_eq!((stored.level.markers.len(), verify(run.generator(), &stored.level)), (2, Ok(())));
        assert!(stored.metrics.iter().all(|(name, value)| winner.metrics[name] == *value));
    }
}

#[test]
fn a_moved_run_resumes_from_its_folder_alone_after_its_source_has_changed() {
    let folder = Folder::new();
    folder.ok("datasets garden --out mine");
    let command = "batch mine/garden.toml --size 8 --require connected --rank path_length --top 2";
    folder.ok(&format!("{command} --jobs 12 --out clean"));
    folder.ok(&format!("{command} --jobs 5 --out run"));
    std::fs::rename(folder.path("run"), folder.path("my run")).unwrap();
    folder.write("mine/garden/garden.tmx", folder.read("mine/garden/garden.tmx") + "\n");
    folder.fails(&format!("{command} --out 'my run' --resume"), 2, &["`wavemill batch 'my run' --resume`"]);
    folder.fails("batch 'my run' --resume --size 9", 2, &["keeps the options"]);
    folder.ok("batch 'my run' --resume --jobs 12");
    assert_same_run(&folder, "clean", "my run");
}

#[test]
fn asking_a_resume_or_a_merge_for_more_winners_keeps_the_rank() {
    let folder = with_clean_run(60);
    folder.ok(&format!("{} --jobs 60 --out five", RUN.replace("--top 3", "--top 5")));
    folder.ok("merge clean --top 5 --out merged");
    folder.ok("batch clean --resume --top 5");
    ["merged", "clean"].iter().for_each(|run| assert_same_run(&folder, "five", run));
}

#[test]
fn export_replaces_an_edited_level_only_when_told_to() {
    let folder = with_clean_run(20);
    (0..2).for_each(|_| _ = folder.ok("export clean --top 2 --out levels"));
    let written = names(&folder, "levels");
    let file = format!("levels/{}", written[0]);
    let original = folder.read(&file);
    folder.write(&file, "my edit");
    folder.fails("export clean --top 2 --out levels", 2, &[&written[0], "--overwrite"]);
    assert_eq!((folder.read(&file), names(&folder, "levels")), ("my edit".into(), written));
    folder.ok("export clean --top 2 --out levels --overwrite");
    assert_eq!(folder.read(&file), original);
    folder.fails("export clean --top 2 --seeds 500 --out levels", 2, &["no map for seed 500"]);
}

/// Flips a bit, drops a line, or puts an awkward value in place of a number.
fn mutate(text: &str, random: &mut Random) -> Vec<u8> {
    const AWKWARD: [&str; 8] = ["0", "1", "-1", "1e308", "18446744073709551615", "4294967296", "null", "NaN"];
    let (mut bytes, is_digit) = (text.as_bytes().to_vec(), |letter: char| letter.is_ascii_digit());
    let at = random.below(bytes.len());
    match random.below(4) {
        0 => bytes[at] ^= 1 << random.below(8),
        1 => drop(bytes.drain(text[..at].rfind('\n').unwrap_or(0)..at + text[at..].find('\n').unwrap())),
        _ => {
            let starts = (1..text.len()).filter(|&at| b" ,\n".contains(&bytes[at - 1]) && bytes[at].is_ascii_digit());
            let starts: Vec<usize> = starts.collect();
            let start = starts[random.below(starts.len())];
            let end = start + text[start..].find(|letter| !is_digit(letter) && letter != '.').unwrap();
            bytes.splice(start..end, AWKWARD[random.below(AWKWARD.len())].bytes());
        }
    }
    bytes
}

#[test]
fn no_change_to_the_text_files_panics_or_resumes_to_other_maps() {
    let (folder, mut random, cancel) = (Folder::new(), Random::new(5, 0), Cancel::default());
    let generator = generator("beach", "size = 4");
    let options = |out: &str, jobs: u64| -> Options {
        let options = serde_json::json!({
            "seed": 0, "jobs": jobs, "require": "connected", "rank": "share.sand", "top": 1,
            "min-distance": 0.1, "threads": 1, "out": folder.path(out), "resume": true,
        });
        serde_json::from_value(options).unwrap()
    };
    for (out, jobs) in [("start", 4), ("clean", 6)] {
        batch::run(&generator, &options(out, jobs), &cancel, |_| {}).unwrap();
    }
    for round in 0..40 {
        let (out, file) =
            (format!("run-{round}"), ["manifest.json", "jobs.csv", "manifest.json", "summary.json"][round % 4]);
        copy(&folder.path("start"), &folder.path(&out));
        folder.write(&format!("{out}/{file}"), mutate(&folder.read(&format!("start/{file}")), &mut random));
        if let Ok(run) = Run::open(folder.path(&out)) {
            let ranking = run.manifest().ranking.clone();
            let export =
                ExportOptions { out: folder.path("maps"), overwrite: true, ranking, ..ExportOptions::default() };
            _ = (run.verify(), run.winners(), run.export(&export, &cancel));
        }
        _ = batch::merge(
            &[folder.path(&out)],
            &folder.path(&format!("{out}-merged")),
            &Default::default(),
            false,
            &cancel,
        );
        if batch::run(&generator, &options(&out, 6), &cancel, |_| {}).is_ok() {
            for file in ["jobs.csv", "maps.bin"] {
                assert!(bytes(&folder, &format!("{out}/{file}")) == bytes(&folder, &format!("clean/{file}")), "{out}");
            }
        }
    }
}

#[test]
fn a_manifest_with_numbers_that_no_run_has_is_damaged() {
    let folder = with_clean_run(4);
    let sound: serde_json::Value = serde_json::from_str(&folder.read("clean/manifest.json")).unwrap();
    for place in ["/size/0", "/goal/seed", "/seal/jobs", "/ranking/top"] {
        let mut manifest = sound.clone();
        *manifest.pointer_mut(place).unwrap() = u64::MAX.into();
        folder.write("clean/manifest.json", manifest.to_string());
        folder.fails("merge clean --out merged", 2, &["manifest.json", "damaged"]);
    }
}

#[test]
fn a_seed_that_a_run_lacks_is_refused_also_when_winners_are_chosen() {
    let folder = Folder::new();
    folder.ok("batch terrain --size 4 --jobs 5 --out run");
    folder.fails("export run --seeds 1,2,999 --top 2 --out picked", 2, &["seed 999"]);
}
