//! Runs wavemill beside other crates on the same rules, on one thread, and prints the ratios:
//! per attempt of the textbook algorithm, and per valid map.

mod crates;
mod score;
mod tables;

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use crates::{Contender, PEERS};
use score::Score;
use tables::Row;
use wavemill::Generator;
use wavemill::engine::{Recover, Status, Vectors};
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
    /// Time wavemill only with AVX2, and not also with the widest instructions
    #[arg(long)]
    avx2: bool,
    /// Run only the workloads whose name holds this text
    #[arg(long, default_value = "")]
    only: String,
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

/// Times all contenders on a workload.
fn measure(workload: &Workload, vectors: &[Vectors], time: Duration) -> Result<Row, Box<dyn Error>> {
    let generators = |recover| -> wavemill::Result<Vec<Generator>> {
        vectors.iter().map(|&vectors| workload.generator(recover, vectors)).collect()
    };
    let (textbook, default) = (generators(Recover::None)?, generators(Recover::Auto)?);
    let own = textbook.iter().chain(&default).map(|generator| Some(ours(generator)));
    let contenders = own.chain(PEERS.iter().map(|peer| peer.1(&textbook[0])));
    let mut scored: Vec<_> = contenders.map(|contender| Some((contender?, Score::default()))).collect();
    for _ in 0..ROUNDS {
        for (contender, score) in scored.iter_mut().flatten() {
            score.extend(contender, time / ROUNDS);
        }
    }
    let mut scores = scored.into_iter().map(|entry| entry.map(|(_, score)| score));
    let mut checked_scores = |generators: &[Generator]| -> Result<Vec<Score>, Box<dyn Error>> {
        let scores: Vec<Score> = scores.by_ref().take(generators.len()).flatten().collect();
        for (generator, score) in generators.iter().zip(&scores) {
            check_our_maps(generator, score.attempts)?;
        }
        Ok(scores)
    };
    Ok(Row {
        name: workload.name.clone(),
        values: textbook[0].model().rules.values(),
        textbook: checked_scores(&textbook)?,
        default: checked_scores(&default)?,
        peers: scores.collect(),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    let vectors = &[Vectors::Widest, Vectors::UpTo256Bits][usize::from(options.avx2)..];
    let mut own = datasets();
    own.push(Workload::new("buildings 16³", "buildings", "size = 16"));
    let mut groups = vec![("Built-in datasets", own)];
    groups.extend(options.corpus.as_deref().map(|folder| ("The suite", suite(folder))));
    for (title, workloads) in groups {
        let mut rows = Vec::new();
        for workload in workloads.iter().filter(|workload| workload.name.contains(&options.only)) {
            eprintln!("timing {}", workload.name);
            rows.push(measure(workload, vectors, Duration::from_millis(options.milliseconds))?);
        }
        if !rows.is_empty() {
            tables::print(title, vectors, &rows);
        }
    }
    Ok(())
}
