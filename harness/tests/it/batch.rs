//! Batches: their rows, summaries and reports, and the pieces from which a cluster builds one.

use serde_json::Value;
use wavemill::batch::{self, Options, Piece, Task, Writer};
use wavemill::engine::Status;
use wavemill::metrics::{Column, Formula, Kind, Metrics};
use wavemill::store::Run;
use wavemill::{Cancel, ErrorKind};

use crate::support::{Folder, generator};

pub fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.ok(&format!("{arguments} --json"))).unwrap()
}

pub fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

/// The names in a folder, in order. A missing folder has none.
pub fn names(folder: &Folder, name: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(name)).into_iter().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Holds two run folders to the same rows, maps, winners and summary, apart from the times.
#[track_caller]
pub fn assert_same_run(folder: &Folder, first: &str, second: &str) {
    let best = names(folder, &format!("{first}/best"));
    assert_eq!(best, names(folder, &format!("{second}/best")));
    for file in best
        .iter()
        .filter(|&name| name != "tilesets")
        .map(|name| format!("best/{name}"))
        .chain(["jobs.csv".into(), "maps.bin".into()])
    {
        assert!(bytes(folder, &format!("{first}/{file}")) == bytes(folder, &format!("{second}/{file}")), "{file}");
    }
    let summary = |run: &str| {
        let summary = Run::open(folder.path(run)).unwrap().summary().unwrap();
        batch::Summary { seconds: 0.0, jobs_per_second: 0.0, source: String::new(), ..summary }
    };
    assert_eq!(summary(first), summary(second));
}

#[test]
fn the_files_are_the_same_on_one_two_and_seven_threads() {
    let folder = Folder::new();
    for threads in [1, 2, 7] {
        folder.ok(&format!(
            "batch beach --size 12 --jobs 1500 --rank regions --top 3 --threads {threads} --out {threads}"
        ));
    }
    assert_same_run(&folder, "1", "2");
    assert_same_run(&folder, "1", "7");
}

#[test]
fn job_k_is_what_generate_makes_of_seed_k() {
    let folder = Folder::new();
    folder.ok("batch island --size 16 --seed 40 --jobs 5 --out run");
    folder.ok("export run --seeds 43 --format json --out maps");
    folder.ok("generate island --size 16 --seed 43 -o alone.json");
    assert_eq!(folder.read("maps/43.json"), folder.read("alone.json"));
}

#[test]
fn rows_and_summary_agree_with_running_each_seed_by_hand() {
    let folder = Folder::new();
    let summary = json(&folder, "batch beach --size 16 --heuristic mrv --recover none --seed 7 --jobs 300 --out run");
    let generator = generator("beach", "size = 16\nheuristic = 'mrv'\nrecover = 'none'");
    let (mut worker, metrics) = (generator.worker(), Metrics::new(&generator, &[]).unwrap());
    let mut rows = csv::Reader::from_path(folder.path("run/jobs.csv")).unwrap().into_records().map(Result::unwrap);
    let mut solved = Vec::new();
    for seed in 7..307 {
        let (outcome, row) = (worker.run(seed), rows.next().unwrap());
        let opening = [seed.to_string(), outcome.status.name().to_owned(), outcome.contradictions.to_string()];
        assert!(row.iter().take(3).eq(&opening));
        let values: Vec<f64> = row.iter().skip(3).filter_map(|cell| cell.parse().ok()).collect();
        if outcome.status == Status::Solved {
            assert_eq!(values, metrics.measurer().measure(worker.level()));
            solved.push(values);
        } else {
            assert!(values.is_empty());
        }
    }
    assert!(rows.next().is_none() && (1..300).contains(&solved.len()));
    assert_eq!([&summary["solved"], &summary["accepted"]], [solved.len(); 2]);
    assert_eq!(summary["contradicted"], 300 - solved.len());
    for (at, column) in metrics.columns().iter().enumerate() {
        let (metric, values) = (&summary["metrics"][&column.name], solved.iter().map(|values| values[at]));
        let number = |value: &Value| value.as_f64().unwrap();
        assert!((number(&metric["mean"]) - values.clone().sum::<f64>() / solved.len() as f64).abs() < 1e-9);
        let histogram = &metric["histogram"];
        let mut counts = vec![0; histogram["counts"].as_array().unwrap().len()];
        values.for_each(|value| {
            counts[((value - number(&histogram["start"])) / number(&histogram["width"])) as usize] += 1
        });
        assert_eq!(histogram["counts"], serde_json::json!(counts), "{}", column.name);
    }
}

#[test]
fn a_batch_writes_nothing_without_out_and_still_names_its_winners() {
    let folder = Folder::new();
    let shown = folder.ok("batch terrain --size 8 --jobs 50 --rank share.water --top 2");
    assert!(
        ["contradicted", "jobs a second", "share.water", "rank"].iter().all(|word| shown.contains(word)),
        "{shown}"
    );
    assert!(names(&folder, ".").is_empty());
}

#[test]
fn metrics_none_leaves_three_columns() {
    let folder = Folder::new();
    folder.ok("batch terrain --size 4 --jobs 2 --metrics none --out run");
    assert_eq!(folder.read("run/jobs.csv"), "seed,status,contradictions,tactic\n0,solved,0,none\n1,solved,0,none\n");
}

pub const CHECKERBOARD: &str = "[tiles.a]\nneighbours = ['b']\n[tiles.b]\nneighbours = ['a']\n";

#[test]
fn the_summary_says_how_many_maps_were_distinct() {
    let folder = Folder::new();
    folder.write("board.toml", CHECKERBOARD);
    let summary = json(&folder, "batch board.toml --size 6 --jobs 200");
    assert_eq!(summary["distinct"], serde_json::json!({ "count": 2, "exact": true }));
}

#[test]
fn a_batch_in_which_no_job_is_solved_exits_0_and_says_why() {
    let folder = Folder::new();
    folder.write("board.toml", CHECKERBOARD);
    folder.fails("batch board.toml --size 5 --periodic --jobs 20 --top 3 --out run", 0, &["no job was solved"]);
    assert_eq!(folder.read("run/jobs.csv").matches(",impossible,").count(), 20);
}

#[test]
fn bad_options_are_refused_before_a_folder_is_made() {
    let folder = Folder::new();
    for (options, phrase) in [
        ("--jobs 0", "--jobs"),
        ("--accept 0", "--accept"),
        ("--threads 0", "--threads"),
        ("--top 0", "--top"),
        ("--min-distance 20", "from 0 to 1"),
        ("--min-distance nan", "from 0 to 1"),
        ("--seed 18446744073709551615 --jobs 2", "--seed"),
        ("--require conected", "did you mean `connected`"),
        ("--require regions", "in quotes"),
        ("--require 'regions>many'", "unknown metric `many`"),
        ("--require 'regions>'", "not a requirement"),
        ("--rank regions:worst", "not a rank"),
        ("--rank share.lava", "unknown tile"),
        ("--plot regions", "two metrics"),
    ] {
        folder.fails(&format!("batch terrain --out run {options}"), 2, &[phrase]);
    }
    folder.fails("batch terrain --resume", 2, &["--out"]);
    assert!(names(&folder, ".").is_empty());
}

#[test]
fn the_report_keeps_tile_names_as_text_and_its_command_makes_the_run_again() {
    let folder = Folder::new();
    folder.write("odd names.csv", "<script>,=1+1,../x\n=1+1,../x,<script>\n<script>,<script>,../x\n");
    let choosing = "--require 'share.=1+1>=0.1' --rank 'share.<script>=0.3' --top 2 --min-distance 0.1";
    folder.ok(&format!("batch 'odd names.csv' --model adjacent --resemble=false --edges free --size 6 --seed 3 --jobs 80 {choosing} --out run"));
    let report = folder.read("run/report.html");
    assert!(!report.contains("<script") && report.contains("Expressive range") && report.contains("#2\u{a0}seed"));
    assert!(image::open(folder.path("run/contact-sheet.png")).is_ok());

    let block = &report[report.rfind("<pre>").unwrap()..report.rfind("<footer>").unwrap()];
    let command = roxmltree::Document::parse(block).unwrap().root_element().text().unwrap().to_owned();
    std::fs::rename(folder.path("run"), folder.path("first")).unwrap();
    folder.ok(command.strip_prefix("wavemill ").unwrap());
    assert_same_run(&folder, "first", "run");
}

#[test]
fn pieces_made_elsewhere_give_the_bytes_of_a_local_run() {
    let (folder, cancel) = (Folder::new(), Cancel::default());
    let generator = generator("island", "size = 12");
    let options = |out: &str| -> Options {
        let options = serde_json::json!({
            "accept": 40, "require": "share.water<0.6", "rank": "regions", "top": 4, "out": folder.path(out),
        });
        serde_json::from_value(options).unwrap()
    };
    batch::run(&generator, &options("local"), &cancel, |_| {}).unwrap();

    let mut writer = Writer::open(&generator, &options("cluster"), &cancel).unwrap();
    let mut runner = Task::from_bytes(&writer.task().to_bytes()).unwrap().prepare().unwrap().runner();
    assert!(writer.push(&runner.run(5..9, &cancel).unwrap()).unwrap_err().message().contains("needs seed 0"));
    while let Some(seed) = writer.remaining().next() {
        let mut sent = runner.run(seed..seed + 17, &cancel).unwrap().to_bytes();
        writer.push(&Piece::from_bytes(&sent).unwrap()).unwrap();
        sent[20] ^= 1;
        assert!(Piece::from_bytes(&sent).is_err());
    }
    assert_eq!(writer.finish(&cancel).unwrap().accepted, 40);
    assert_same_run(&folder, "local", "cluster");
}

#[test]
fn a_piece_of_another_run_and_a_worker_of_another_version_are_refused() {
    let (options, cancel) = (Options::default(), Cancel::default());
    let open = |source| Writer::open(&generator(source, "size = 6"), &options, &cancel).unwrap();
    let piece = open("beach").task().prepare().unwrap().runner().run(0..3, &cancel).unwrap();
    assert!(open("terrain").push(&piece).unwrap_err().message().contains("different run"));

    let mut task = serde_json::to_value(open("beach").task()).unwrap();
    task["generator_version"] = 0.into();
    let refused = serde_json::from_value::<Task>(task).unwrap().prepare().err().unwrap();
    assert!(refused.kind() == ErrorKind::Input && refused.message().contains("generator version"));
}

#[test]
fn a_metric_of_your_own_can_be_required_and_ranked() {
    let mut calls = 0;
    let kinds = Formula::boxed(Column::new("kinds", Kind::Count, "kinds of tile"), |survey| {
        survey.tile_counts().iter().filter(|&&count| count > 0).count() as f64
    });
    let options =
        serde_json::from_str(r#"{"jobs": 200, "require": "kinds>=2", "rank": "kinds:lowest", "top": 1}"#).unwrap();
    let summary =
        batch::run_with(&generator("terrain", "size = 3"), &options, &[kinds], &Cancel::default(), |_| calls += 1);
    assert_eq!(summary.unwrap().winners[0].metrics["kinds"], 2.0);
    assert!(calls > 1);
}
