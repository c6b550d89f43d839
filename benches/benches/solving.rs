//! The time for one job: by dataset, size, kernel, heuristic, recovery mode and constraint.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use wavemill::engine::{KernelKind, Tuning, Vectors};
use wavemill::{Generator, Recipe, Source};
use wavemill_benches::generator;

/// Times jobs with ever new seeds, because a kernel's memo would flatter seeds that it had seen.
fn jobs(criterion: &mut Criterion, group: &str, cases: impl IntoIterator<Item = (impl ToString, Generator)>) {
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat);
    for (name, generator) in cases {
        let (mut worker, mut seeds) = (generator.worker(), 0..);
        group.throughput(Throughput::Elements(generator.grid().sites() as u64));
        group.bench_function(name.to_string(), |bencher| bencher.iter(|| seeds.next().map(|seed| worker.run(seed))));
    }
}

fn datasets(criterion: &mut Criterion) {
    let names = ["terrain", "beach", "roads", "island", "dungeon", "garden", "town", "buildings", "melody"];
    jobs(criterion, "dataset", names.map(|name| (name, generator(name, ""))));
    jobs(criterion, "size", [10, 100, 1000].map(|side| (side, generator("terrain", &format!("size = {side}")))));
    jobs(
        criterion,
        "world",
        ["terrain", "roads", "dungeon"].map(|name| (name, generator(name, "size = 256\norigin = '0,0'"))),
    );
}

fn kernels(criterion: &mut Criterion) {
    let mut cases = Vec::new();
    for (name, options) in [("terrain", ""), ("roads", ""), ("island", ""), ("dungeon", "pattern-size = 5")] {
        for kernel in [KernelKind::Direct, KernelKind::Tables, KernelKind::Shuffle, KernelKind::Counters] {
            for vectors in [Vectors::Widest, Vectors::UpTo256Bits, Vectors::Baseline] {
                let options = Recipe::from_toml(&format!("size = 24\nrecover = 'none'\n{options}")).unwrap();
                let tuning = Tuning { kernel: Some(kernel), vectors };
                let tuned = Generator::with(Source::open(name, options).unwrap(), |_, problem| problem.tuning = tuning)
                    .unwrap();
                if tuned.plan().is_some_and(|plan| plan.kernel() == kernel) {
                    cases.push((format!("{name}/{kernel:?}/{vectors:?}"), tuned));
                }
            }
        }
    }
    jobs(criterion, "kernel", cases);
}

/// Each option on a small and a large map of one source.
fn options(criterion: &mut Criterion, group: &str, source: &str, options: &[&str]) {
    let cases = [32, 256].into_iter().flat_map(|side| {
        options
            .iter()
            .map(move |option| (format!("{side}/{option}"), generator(source, &format!("size = {side}\n{option}"))))
    });
    jobs(criterion, group, cases);
}

fn searches(criterion: &mut Criterion) {
    let heuristics =
        ["entropy", "mrv", "scanline", "random", "spiral", "hilbert"].map(|name| format!("heuristic = '{name}'"));
    options(criterion, "heuristic", "terrain", &heuristics.each_ref().map(String::as_str));
    options(criterion, "pick", "terrain", &["pick = 'uniform'", "pick = 'least-used'"]);
    options(
        criterion,
        "recover",
        "beach",
        &["recover = 'backtrack'", "recover = 'repair'", "recover = 'auto'", "filler = 'rock'"],
    );
}

fn constraints(criterion: &mut Criterion) {
    let constraints = [
        "recover = 'auto'",
        "border = 'water'",
        "connect = true",
        "path = '2,2:29,29'",
        "count = 'forest=10%..12%'",
        "max-run = 'sand=6'",
        "spacing = 'forest:water=5'",
        "mirror = 'x'",
        "fix = 'fill'",
        "fix = 'carve'",
        "start-goal = true",
    ];
    options(criterion, "constraint", "island", &constraints);
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(50)).measurement_time(Duration::from_millis(200)).nresamples(2000);
    targets = datasets, kernels, searches, constraints
}
criterion_main!(benches);
