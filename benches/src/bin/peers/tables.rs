//! The results, as Markdown tables.

use wavemill::engine::Vectors;

use crate::crates::PEERS;
use crate::score::Score;

/// All scores on one workload. Ours come once for each set of vector instructions.
pub struct Row {
    pub name: String,
    pub values: usize,
    pub textbook: Vec<Score>,
    pub default: Vec<Score>,
    /// `None` for a crate that cannot run the workload.
    pub peers: Vec<Option<Score>>,
}

impl Row {
    /// The fastest peer's time over each of ours.
    fn ratios(&self, ours: &[Score], time: fn(&Score) -> f64) -> Vec<f64> {
        let fastest = self.peers.iter().flatten().map(time).fold(f64::NAN, f64::min);
        ours.iter().map(|score| fastest / time(score)).collect()
    }
}

/// Prints the times per attempt, and then the ratios of both kinds side by side.
pub fn print(title: &str, vectors: &[Vectors], rows: &[Row]) {
    print_attempts(title, rows);
    print_ratios(title, vectors, rows);
}

fn print_attempts(title: &str, rows: &[Row]) {
    println!("\n{title}: ms per textbook attempt (share that met a contradiction)\n");
    let mut names = vec!["Values".to_owned(), "wavemill".to_owned()];
    names.extend(PEERS.iter().map(|peer| peer.0.to_owned()));
    print_header(&names);
    let cell = |score: &Score| format!("{} ({:.0}%)", milliseconds(score.per_attempt()), score.percent_failed());
    for row in rows {
        let mut cells = vec![row.values.to_string(), cell(&row.textbook[0])];
        cells.extend(row.peers.iter().map(|score| score.as_ref().map_or("–".to_owned(), cell)));
        print_line(&row.name, &cells);
    }
}

fn print_ratios(title: &str, vectors: &[Vectors], rows: &[Row]) {
    println!("\n{title}: times as fast as the fastest peer\n");
    let mut names = vec!["Our ms per valid map".to_owned()];
    for measure in ["Per valid map", "Per attempt"] {
        for &vectors in vectors {
            names.push(if vectors == Vectors::Widest { measure.to_owned() } else { format!("{measure}, AVX2") });
        }
    }
    print_header(&names);
    let mut columns = vec![Vec::new(); 2 * vectors.len()];
    for row in rows {
        let ratios = [row.ratios(&row.default, Score::per_map), row.ratios(&row.textbook, Score::per_attempt)].concat();
        let mut cells = vec![milliseconds(row.default[0].per_map())];
        for (column, ratio) in columns.iter_mut().zip(ratios) {
            column.push(ratio);
            cells.push(format!("{ratio:.1}×"));
        }
        print_line(&row.name, &cells);
    }
    let print_summary = |name: &str, summary: fn(&[f64]) -> f64| {
        let mut cells = vec![String::new()];
        cells.extend(columns.iter().map(|column| format!("**{:.1}×**", summary(column))));
        print_line(name, &cells);
    };
    print_summary("**Geometric mean**", geometric_mean);
    print_summary("**Least**", |ratios| ratios.iter().copied().fold(f64::NAN, f64::min));
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// With three significant digits.
fn milliseconds(time: f64) -> String {
    let digits = (2.0 - time.log10().floor()).max(0.0) as usize;
    format!("{time:.digits$}")
}

fn print_header(names: &[String]) {
    print_line("Workload", names);
    println!("|---|{}", "---:|".repeat(names.len()));
}

fn print_line(name: &str, cells: &[String]) {
    println!("| {name} | {} |", cells.join(" | "));
}
