//! The time for everything round the solver: start-up, readers, writers, metrics and run folders.

use std::path::Path;
use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use wavemill::batch::{self, Options};
use wavemill::formats::Output;
use wavemill::metrics::Metrics;
use wavemill::store::{ExportOptions, Run};
use wavemill::{Cancel, choose::Ranking};
use wavemill_benches::generator;

fn start_up(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("start-up");
    for name in ["terrain", "roads", "dungeon", "garden", "town", "buildings", "melody"] {
        group.bench_function(name, |bencher| bencher.iter(|| generator(name, "").worker()));
    }
}

/// Writes a map, and then learns rules from the file.
fn formats(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("island", ["32", "512"], &["txt", "csv", "png", "json"][..]),
        ("garden", ["32", "256"], &["tmx"]),
        ("buildings", ["6x6x6", "24x24x7"], &["vox"]),
        ("melody", ["64", "4096"], &["mid"]),
    ];
    let mut group = criterion.benchmark_group("format");
    group.sampling_mode(SamplingMode::Flat);
    for (name, sizes, extensions) in cases {
        for size in sizes {
            let source = generator(name, &format!("size = '{size}'"));
            let level = source.generate(0).unwrap();
            let output = Output { level: &level, tileset: source.tileset(), metrics: &[] };
            for extension in extensions {
                let path = folder.path().join(format!("map.{extension}"));
                output.save(&path).unwrap();
                group.bench_function(format!("write/{extension}/{size}"), |bencher| {
                    bencher.iter(|| output.save(&path).unwrap())
                });
                if *extension != "json" {
                    group.bench_function(format!("learn/{extension}/{size}"), |bencher| {
                        bencher.iter(|| generator(&path, "size = 8"))
                    });
                }
            }
        }
    }
}

fn metrics(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("metric");
    for side in [32, 512] {
        for name in
            ["default", "share", "regions", "path_length", "dead_ends", "loops", "kl_divergence", "copied", "bias"]
        {
            let source = generator("island", &format!("size = {side}\nmetrics = '{name}'"));
            // Many maps, so that the processor cannot learn one map's branches.
            let levels: Vec<_> =
                (0..if side < 100 { 100 } else { 1 }).map(|seed| source.generate(seed).unwrap()).collect();
            let (mut measurer, mut levels) = (Metrics::new(&source, &[]).unwrap().measurer(), levels.iter().cycle());
            group.throughput(Throughput::Elements(side * side));
            group.bench_function(format!("{side}/{name}"), |bencher| {
                bencher.iter(|| levels.next().map(|level| measurer.measure(level)[0]))
            });
        }
    }
}

/// Something that is done with an empty folder.
type Step<'a> = &'a dyn Fn(&Path);

fn runs(criterion: &mut Criterion) {
    let (source, cancel) = (generator("terrain", "size = 16"), Cancel::default());
    let run = |seed, jobs, out: Option<&Path>| {
        let options = Options {
            seed: Some(seed),
            jobs: Some(jobs),
            out: out.map(Path::to_owned),
            threads: Some(1),
            ..Options::default()
        };
        batch::run(&source, &options, &cancel, |_| {}).unwrap()
    };
    let mut group = criterion.benchmark_group("run");
    group.sampling_mode(SamplingMode::Flat);
    for jobs in [100, 10_000] {
        let halves = [0, jobs / 2].map(|seed| {
            let folder = tempfile::tempdir().unwrap();
            run(seed, jobs / 2, Some(folder.path()));
            folder
        });
        let paths = halves.each_ref().map(|folder| folder.path().to_owned());
        let export = |out: &Path| {
            Run::open(&paths[0])
                .unwrap()
                .export(&ExportOptions { out: out.to_owned(), ..ExportOptions::default() }, &cancel)
        };
        let steps: [(&str, Step<'_>); 4] = [
            ("batch", &|_| drop(run(0, jobs, None))),
            ("batch, folder and report", &|out| drop(run(0, jobs, Some(out)))),
            ("merge", &|out| drop(batch::merge(&paths, out, &Ranking::default(), false, &cancel).unwrap())),
            ("export half", &|out| drop(export(out).unwrap())),
        ];
        for (name, step) in steps {
            group.bench_function(format!("{jobs}/{name}"), |bencher| {
                bencher.iter_batched_ref(
                    || tempfile::tempdir().unwrap(),
                    |out| step(out.path()),
                    BatchSize::PerIteration,
                );
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(50)).measurement_time(Duration::from_millis(200)).nresamples(2000);
    targets = start_up, formats, metrics, runs
}
criterion_main!(benches);
