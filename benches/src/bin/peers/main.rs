//! Runs wavemill beside other crates on the same rules, on one thread, and prints the ratios.

mod crates;

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use crates::{Contender, PEERS};
use wavemill::Generator;
use wavemill::engine::{Status, Vectors};
use wavemill::verify::verify;
use wavemill_benches::{Workload, datasets, suite};

/// The contenders take turns this many times, so that a slow spell of the machine hits them alike.
const ROUNDS: u32 = 5;

/// Run wavemill beside other WFC crates on the same rules
#[derive(Parser)]
struct Options {
    /// A folder with the samples/ and tilesets/ of Gumin's WaveFunctionCollapse, for the 15-workload suite
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Milliseconds for each contender on each workload
    #[arg(long, default_value_t = 1000)]
    milliseconds: u64,
    /// Keep wavemill to AVX2, as on a processor without AVX-512
    #[arg(long)]
    avx2: bool,
    /// Run only the workloads whose name holds this text
    #[arg(long, default_value = "")]
    only: String,
}

#[derive(Default)]
struct Score {
    attempts: u32,
    failed: u32,
    time: Duration,
}

impl Score {
    /// Runs attempts with fresh seeds for about `time`.
    fn extend(&mut self, contender: &mut Contender, time: Duration) {
        let until = self.time + time;
        while self.time < until {
            let (solved, took) = contender(self.attempts.into());
            (self.attempts, self.failed, self.time) =
                (self.attempts + 1, self.failed + u32::from(!solved), self.time + took);
        }
    }

    fn milliseconds(&self) -> f64 {
        self.time.as_secs_f64() * 1e3 / f64::from(self.attempts)
    }

    fn cell(&self) -> String {
        let digits = (2.0 - self.milliseconds().log10().floor()).max(0.0) as usize;
        format!("{:.digits$} ({:.0}%)", self.milliseconds(), 100.0 * f64::from(self.failed) / f64::from(self.attempts))
    }
}

fn ours(generator: &Generator) -> Contender {
    let mut worker = generator.worker();
    Box::new(move |seed| {
        let began = Instant::now();
        (worker.run(seed).status == Status::Solved, began.elapsed())
    })
}

/// Makes the first of the timed maps again, and has the verifier check them.
fn check_our_maps(generator: &Generator, timed: u32) -> Result<(), Box<dyn Error>> {
    let mut worker = generator.worker();
    for seed in 0..timed.min(200) {
        if worker.run(seed.into()).status == Status::Solved {
            verify(generator, worker.level())?;
        }
    }
    Ok(())
}

fn table(title: &str, workloads: &[Workload], options: &Options) -> Result<(), Box<dyn Error>> {
    let names: Vec<&str> = PEERS.iter().map(|peer| peer.0).collect();
    println!("\n{title}: ms per attempt (share that met a contradiction)\n");
    println!(
        "| Workload | Values | wavemill | {} | Ratio |\n|---|{}",
        names.join(" | "),
        "---:|".repeat(names.len() + 3)
    );
    let mut ratios = Vec::new();
    for workload in workloads.iter().filter(|workload| workload.name.contains(&options.only)) {
        let generator = workload.generator(if options.avx2 { Vectors::UpTo256Bits } else { Vectors::Widest })?;
        let contenders = [Some(ours(&generator))].into_iter().chain(PEERS.iter().map(|peer| peer.1(&generator)));
        let mut scored: Vec<_> = contenders.map(|contender| Some((contender?, Score::default()))).collect();
        for _ in 0..ROUNDS {
            for (contender, score) in scored.iter_mut().flatten() {
                score.extend(contender, Duration::from_millis(options.milliseconds) / ROUNDS);
            }
        }
        let scores: Vec<&Score> = scored.iter().flatten().map(|(_, score)| score).collect();
        check_our_maps(&generator, scores[0].attempts)?;
        let ratio =
            scores[1..].iter().map(|score| score.milliseconds()).fold(f64::NAN, f64::min) / scores[0].milliseconds();
        let cells: Vec<String> =
            scored.iter().map(|entry| entry.as_ref().map_or("–".into(), |(_, score)| score.cell())).collect();
        println!("| {} | {} | {} | {ratio:.1}× |", workload.name, generator.model().rules.values(), cells.join(" | "));
        ratios.push(ratio);
    }
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!(
        "\nAgainst the fastest peer: geometric mean {mean:.1}×, least {:.1}×",
        ratios.iter().copied().fold(f64::NAN, f64::min)
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    let solid = [Workload::new("buildings 16³", "buildings", "size = 16")];
    let tables = [("Built-in datasets", datasets()), ("3D", solid.into())];
    for (title, workloads) in
        tables.into_iter().chain(options.corpus.as_deref().map(|folder| ("The suite", suite(folder))))
    {
        if workloads.iter().any(|workload| workload.name.contains(&options.only)) {
            table(title, &workloads, &options)?;
        }
    }
    Ok(())
}
