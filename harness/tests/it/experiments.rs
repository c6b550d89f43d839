//! Statistics, `compare` and `reproduce`.

mod corpus;
mod files;
mod output;
mod promises;
mod simulations;
mod statistics;

use serde_json::Value;
use wavemill::engine::Status;
use wavemill::experiment::{Comparison, Ending, Experiment, Piece, Progress, Study, Task, compare};
use wavemill::metrics::Metrics;
use wavemill::pool::Pool;
use wavemill::stats::{self, Mean};
use wavemill::{Cancel, Recipe};

use crate::support::{Folder, generator};

/// Two tiles that must alternate, on a ring of odd size.
const IMPOSSIBLE: &str = "size = 5\nperiodic = true\n[tiles.a]\nneighbours = ['b']\n[tiles.b]\nneighbours = ['a']\n";

fn experiment(source: impl AsRef<std::path::Path>, options: &str, jobs: u64) -> Experiment {
    let mut experiment = Experiment::open(&[source]).unwrap();
    experiment.set(&Recipe::from_toml(options).unwrap()).unwrap().effort.jobs = Some(jobs);
    experiment
}

fn run(experiment: &Experiment) -> Comparison {
    compare(experiment, &Pool::new(None).unwrap(), &Cancel::default(), |_| {}).unwrap()
}

fn json(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.ok(&format!("{arguments} --json"))).unwrap()
}

/// A column of `--json`'s rows, between spaces.
fn column(result: &Value, name: &str) -> String {
    let cell = |row: &Value| row[name].as_str().map_or_else(|| row[name].to_string(), str::to_owned);
    result["rows"].as_array().unwrap().iter().map(cell).collect::<Vec<_>>().join(" ")
}

/// All that does not depend on the clock.
fn untimed(comparison: &Comparison) -> String {
    let mut records = comparison.records();
    records.iter_mut().for_each(|record| record.retain(|name, _| !name.starts_with("seconds")));
    let differences = comparison.differences.iter().filter(|each| !each.measure.starts_with("seconds"));
    format!("{records:#?} {:#?}", differences.collect::<Vec<_>>())
}

#[test]
fn a_row_holds_what_its_seeds_give_one_by_one() {
    let options = "size = '20x20'\nheuristic = 'mrv'\nmetrics = 'regions'";
    let mut asked = experiment("beach", options, 300);
    asked.effort.seed = Some(70);
    let row = &run(&asked).rows[0];

    let generator = generator("beach", &format!("{options}\nrecover = 'none'"));
    let (mut worker, metrics) = (generator.worker(), Metrics::new(&generator, &[]).unwrap());
    let (mut decisions, mut regions) = (Vec::new(), Vec::new());
    for seed in 70..370 {
        let outcome = worker.run(seed);
        decisions.push(outcome.decisions as f64);
        regions.extend((outcome.status == Status::Solved).then(|| metrics.of(worker.level())[0].1));
    }
    assert!((1..300).contains(&regions.len()));
    assert_eq!(row.estimate("contradicted"), Some(stats::wilson(300 - regions.len() as u64, 300)));
    assert_eq!(row.measure("decisions").unwrap().values, Mean::from_iter(decisions));
    assert_eq!(row.measure("regions").unwrap().values, Mean::from_iter(regions.iter().copied()));

    let [attempt, map] = ["seconds_per_attempt", "seconds_per_map"].map(|name| row.timing(name).unwrap());
    let ratio = map.mean.value * regions.len() as f64 / (attempt.mean.value * 300.0);
    assert!((ratio - 1.0).abs() < 1e-9, "the time per map leaves out failures");
    assert!(0.0 < map.median && map.median <= map.p99);
}

#[test]
fn an_outside_driver_gets_the_same_table_however_it_cuts_the_seeds() {
    let folder = Folder::new();
    let sample = folder.write("sample.txt", "aabb\nabbc\nbbcc\nabca\n");
    let mut asked = Experiment::open(&[&*sample, "beach".as_ref()]).unwrap();
    asked.vary("size", ["12x12"]).unwrap().vary("heuristic", ["mrv", "random"]).unwrap();
    asked.vary("recover", ["none", "restart"]).unwrap().set(&Recipe::from_toml("budget = 2000").unwrap()).unwrap();
    (asked.effort.jobs, asked.effort.margin) = (Some(350), Some("3%".parse().unwrap()));
    let expected = untimed(&run(&asked));

    // Every task is handed out before any piece comes back, and the sample is gone by then.
    let mut study = Study::new(&asked).unwrap();
    let tasks: Vec<_> = std::iter::from_fn(|| study.next_task(77)).collect();
    std::fs::remove_file(sample).unwrap();
    let pool = Pool::new(Some(1)).unwrap();
    let piece = |task: &Task| {
        let piece = Piece::compute(&study.bundle(task.row), task, &pool, &Cancel::default());
        serde_json::from_str::<Piece>(&serde_json::to_string(&piece.unwrap()).unwrap()).unwrap()
    };
    let pieces: Vec<Piece> = tasks.iter().map(piece).collect();
    assert!(study.take(pieces[4].clone()).is_err(), "a row's second piece came first");
    pieces.into_iter().for_each(|piece| study.take(piece).unwrap());
    assert_eq!(untimed(&study.finish().unwrap()), expected);
}

#[test]
fn rates_on_the_same_seeds_get_the_paired_test() {
    let mut asked = experiment("beach", "size = '12x12'\nheuristic = 'mrv'\nmetrics = 'none'", 200);
    let comparison = run(asked.vary("recover", ["none", "restart"]).unwrap());
    let found = |measure| comparison.differences.iter().find(|each| each.measure == measure).unwrap();
    assert_eq!((found("contradicted").p, found("contradicted").beyond_noise), (1.0, false));

    // Restarting only ever mends a seed.
    let unadjusted = stats::mcnemar(comparison.rows[0].contradicted().ones(), 0);
    assert!(unadjusted < 0.01);
    assert_eq!((found("solved").test, found("solved").p_raw), (stats::Test::Mcnemar, unadjusted));
    assert!((1.999..7.001).contains(&(found("solved").p / unadjusted)), "there are seven tests");
}

#[test]
fn real_differences_are_named_and_equal_rows_show_none() {
    let folder = Folder::new();
    let said = folder.ok("compare beach --heuristic mrv,scanline --jobs 100");
    assert!(said.contains("contradiction rate is lowest for scanline (0%), and highest for mrv"), "{said}");

    let same = json(&folder, "compare beach beach --size 12 --jobs 200 --vary budget=5000,6000");
    assert_eq!(column(&same, "source"), "beach beach beach (2) beach (2)");
    let real = same["differences"].as_array().unwrap();
    assert!(real.iter().all(|each| each["measure"].as_str().unwrap().starts_with("seconds")), "{real:?}");
    assert!(same["tests"].as_u64() > Some(20));
}

#[test]
fn lists_span_a_grid_and_other_flags_apply_to_every_row() {
    let folder = Folder::new();
    let flags = "--size 6,8x4 --heuristic entropy,MRV,mrv --border water --metrics share.water --jobs 20";
    folder.ok(&format!("compare terrain beach {flags} --out study"));
    let mut table = csv::Reader::from_path(folder.path("study/summary.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> = table.deserialize().map(Result::unwrap).collect();
    let named = |row: usize| ["source", "size", "heuristic", "recover", "jobs"].map(|key| &*rows[row][key]).join(" ");
    assert_eq!((rows.len(), &*named(0), &*named(7)), (8, "terrain 6x6 entropy none 20", "beach 8x4 mrv none 20"));
    assert!(rows.iter().all(|row| row["share.water"].parse::<f64>().unwrap() >= 20.0 / 36.0));
}

#[test]
fn a_recipe_keeps_its_own_recovery_mode() {
    let folder = Folder::new();
    folder.write("own.toml", "source = 'beach'\nrecover = 'restart'");
    assert_eq!(column(&json(&folder, "compare own.toml beach --size 5 --jobs 2"), "recover"), "restart none");
}

#[test]
fn a_margin_stops_each_row_once_its_rate_is_known() {
    let mut asked = experiment("beach", "size = '10x10'\nmetrics = 'none'", 100_000);
    asked.vary("heuristic", ["scanline", "mrv"]).unwrap();
    for rate in ["contradicted", "connected"] {
        asked.effort.margin = Some(format!("{rate}=2%").parse().unwrap());
        for row in run(&asked).rows {
            assert!(matches!(row.ending, Ending::Margin));
            let estimate = row.estimate(rate).unwrap();
            assert!(estimate.margin() <= 0.02, "{rate} {estimate:?}");
            // A rate of a half takes 2,401 jobs, and a rare one far fewer.
            let max_jobs = if estimate.value < 0.01 { 1000 } else { 3000 };
            assert!(row.jobs() <= max_jobs, "{rate}: {} jobs", row.jobs());
        }
    }
}

#[test]
fn an_impossible_or_slow_row_does_not_sink_the_rest() {
    let folder = Folder::new();
    folder.write("odd.toml", IMPOSSIBLE);
    folder.write(
        "slow.toml",
        "source = 'beach'\nsize = 300\nheuristic = 'mrv'\nrecover = 'restart'\nbudget = 1000000000000",
    );
    folder.write("quick.toml", "source = 'terrain'\nsize = 5");
    folder.write("all.toml", "sources = [{ source = 'odd.toml', recover = 'backtrack' }, 'slow.toml', 'quick.toml']");
    let result = json(&folder, "compare all.toml --jobs 3 --time-limit 1 --out study");
    assert_eq!(column(&result, "solved"), "0 0 3");
    assert_eq!(column(&result, "ended_by"), "jobs time_limit jobs");
    assert_eq!(column(&result, "note"), "proved impossible stopped by the time limit null");
    assert!(column(&result, "contradiction_rate").contains(" null "), "a row with no jobs has no rate");
}

#[test]
fn a_row_with_bad_input_fails_the_command_after_the_rest_have_run() {
    let folder = Folder::new();
    folder.fails(
        "compare dungeon terrain --size 6 --border water --jobs 4 --out study",
        2,
        &["1 of 2 rows", "`water`"],
    );
    assert!(folder.read("study/summary.csv").contains("terrain,6x6,entropy,weighted,none,4,4,"));
}

#[test]
fn cancelling_keeps_the_jobs_that_have_run() {
    let (cancel, asked) = (Cancel::default(), experiment("terrain", "size = 6", u64::MAX));
    let stop = |so_far: Progress<'_>| _ = (so_far.done >= 50).then(|| cancel.set());
    let row = &compare(&asked, &Pool::new(None).unwrap(), &cancel, stop).unwrap().rows[0];
    assert!(row.jobs() >= 50 && matches!(row.ending, Ending::Unfinished));
}

#[test]
fn bad_requests_are_refused_before_any_job_runs() {
    let folder = Folder::new();
    folder.write("run/manifest.json", "{}");
    for (arguments, phrase) in [
        ("beach missing.png", "missing.png"),
        ("beach --heuristic mrv,scanlime", "scanline"),
        ("beach --jobs 0", "--jobs"),
        ("beach --seed 18446744073709551615", "--seed"),
        ("beach --time-limit nan", "--time-limit"),
        ("beach --margin 5", "1%"),
        ("beach --margin regions=1%", "not a rate"),
        ("beach --vary symetry=1,2", "`symmetry`"),
        ("beach --vary symmetry", "OPTION=LIST"),
        ("beach --out run", "holds a batch"),
    ] {
        folder.fails(&format!("compare {arguments}"), 2, &[phrase]);
    }
}

#[test]
fn the_report_stands_alone_keeps_names_as_text_and_can_be_made_again() {
    let folder = Folder::new();
    let tiles = "[tiles.'<script>x']\nneighbours = ['<script>x', 'b']\n[tiles.b]\nneighbours = ['b']";
    folder.write("tiles.toml", format!("size = 6\n{tiles}"));
    folder.write("a study.toml", "sources = [{ name = '=<b>1', source = 'tiles.toml' }, 'tiles.toml']");
    let first =
        json(&folder, "compare 'a study.toml' --heuristic mrv,spiral --vary periodic=true,false --jobs 30 --out out");
    let page = folder.read("out/report.html");
    assert!(!page.contains("<script") && !page.contains("<b>"));
    assert!(
        page.split("<svg").skip(1).any(|plot| plot.split("</svg>").next().unwrap().contains("share.&lt;script&gt;x"))
    );
    assert_eq!(page.matches("src=\"").count(), page.matches("src=\"data:image/png").count());
    assert!(page.contains("seed 0") && page.contains("Expressive range"));
    assert!(folder.read("out/summary.csv").contains("\n'=<b>1,"));

    let again = json(&folder, first["command"].as_str().unwrap().strip_prefix("wavemill ").unwrap());
    assert_eq!(column(&again, "share.b"), column(&first, "share.b"));
}

#[test]
fn reproduce_gives_a_verdict_on_every_experiment() {
    let folder = Folder::new();
    let result = json(&folder, "reproduce --jobs 2 --out all");
    let experiments = result["experiments"].as_array().unwrap();
    assert_eq!(experiments.len(), 7);
    // Two jobs can neither contradict a count nor bear out a claim.
    assert_eq!([&experiments[0]["outcome"], &experiments[3]["outcome"]], ["agrees", "unclear"]);
    assert!(experiments.iter().all(|each| each["outcome"] != "untested"));
    assert!(folder.read("all/report.html").contains("77% land"));
    assert!(folder.read("all/summary.csv").starts_with("experiment,source,size,"));

    let result = json(&folder, "reproduce beach order --jobs 150");
    assert_eq!([&result["experiments"][0]["outcome"], &result["experiments"][1]["name"]], ["inconclusive", "order"]);
    assert!(result["experiments"][1]["outcome"].as_str().unwrap().starts_with("holds"));
    let verdict = result["experiments"][0]["verdict"].as_str().unwrap();
    assert!(verdict.contains("neither confirmed nor refuted") && verdict.contains("It fits at `6x6`"), "{verdict}");
    folder.fails("reproduce beech", 2, &["`beach`"]);
}

#[test]
fn the_adjacent_model_is_not_dropped_from_a_study_of_pattern_sizes() {
    let command = "compare island --vary model=adjacent,overlapping --vary pattern-size=2,3 --jobs 2";
    Folder::new().fails(command, 2, &["no pattern size"]);
}

#[test]
fn a_folder_of_samples_lies_beside_its_experiment_file() {
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("study/levels")).unwrap();
    folder.write("study/levels/a.txt", "abab\nabab\nabab\n");
    folder.write("study/e.toml", "sources = ['levels']\njobs = 2\n");
    assert!(folder.ok("compare study/e.toml").contains("levels"));
}
