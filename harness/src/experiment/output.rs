//! The files of a study: its tables as CSV, its report and its plots.

use std::io::{BufWriter, Write};
use std::path::Path;

use indexmap::IndexSet;
use serde_json::Value;

use super::row::{CONTRADICTIONS, DECISIONS, PER_ATTEMPT, STATUSES, STEPS};
use super::tables::DIFFERENCE_COLUMNS;
use super::{Comparison, Experiment, Record};
use crate::report::Page;
use crate::store;
use wavemill_core::base::{Cancel, Error, Result, shell, table};
use wavemill_core::export::disk::{NamedFile, OutFolder};

const SUMMARY: &str = "summary.csv";
const DIFFERENCES: &str = "differences.csv";
const JOBS: &str = "jobs.csv";
const REPORT: &str = "report.html";
const PLOTS: &str = "plots/";
/// What `compare` and `reproduce` both write.
const SHARED_FILES: [&str; 4] = [SUMMARY, DIFFERENCES, REPORT, PLOTS];

impl Experiment {
    /// The folder for [`Comparison::save`], or a refusal if a file there is in the way. Ask before the jobs run.
    pub fn reserve(&self, path: &Path, overwrite: bool) -> Result<OutFolder> {
        let mut folder = OutFolder::new(path).for_work(self.command()).overwrite(overwrite);
        for entry in &self.entries {
            folder = folder.sparing(&entry.source.files);
        }
        reserve(&folder)?;
        folder.reserve(&[JOBS])?;
        Ok(folder)
    }
}

impl Comparison {
    /// Writes `summary.csv`, `differences.csv`, `jobs.csv`, `report.html` and `plots/` into a folder.
    /// Setting `cancel` only leaves out the report's sample maps.
    pub fn save(&self, folder: &OutFolder, cancel: &Cancel) -> Result<()> {
        let page = self.page(command_into(&self.command, folder), cancel);
        save(folder, &self.records(), &self.difference_records(), &page)?;
        folder.save_streamed(JOBS, |out| self.write_jobs(out, &folder.path().join(JOBS)))
    }

    /// A line for each job, never all in memory. `path` is for messages.
    fn write_jobs(&self, out: &mut dyn Write, path: &Path) -> Result<()> {
        let unwritable = |error: std::io::Error| Error::io(path, error);
        let metrics = self.metric_names();
        let mut header = vec!["row"];
        header.extend(self.rows[0].settings.keys().map(String::as_str));
        header.extend(["seed", "status", CONTRADICTIONS, DECISIONS, STEPS, "seconds"]);
        header.extend(&metrics);
        let mut writer = BufWriter::new(out);
        writeln!(writer, "{}", table::row(header)).map_err(unwritable)?;

        let measures = [&[CONTRADICTIONS, DECISIONS, STEPS, PER_ATTEMPT][..], &metrics].concat();
        for (index, row) in self.rows.iter().enumerate() {
            let leading_cells = table::row([&index.to_string()].into_iter().chain(row.settings.values()));
            let columns: Vec<Option<usize>> = measures.iter().map(|name| row.measure_index(name)).collect();
            let mut jobs = self.jobs_of(index);
            let mut seed = self.first_seed;
            while let Some(record) = jobs.next_record()? {
                let status = STATUSES[record[row.measures.len()] as usize].name();
                write!(writer, "{leading_cells},{seed},{status}").map_err(unwritable)?;
                for column in &columns {
                    match column.map(|column| record[column]) {
                        Some(value) if !value.is_nan() => write!(writer, ",{value}").map_err(unwritable)?,
                        _ => write!(writer, ",").map_err(unwritable)?,
                    }
                }
                writeln!(writer).map_err(unwritable)?;
                seed += 1;
            }
        }
        writer.flush().map_err(unwritable)
    }
}

/// Refuses a folder that could not take what [`save`] writes.
pub(super) fn reserve(folder: &OutFolder) -> Result<()> {
    if folder.path().join(store::MANIFEST).exists() {
        let error = Error::input("this folder holds a batch, whose report would be lost").in_file(folder.path());
        return Err(error.help("choose another --out"));
    }
    folder.reserve(&SHARED_FILES)
}

/// The command with the `--out` that leads to this folder.
pub(super) fn command_into(command: &str, folder: &OutFolder) -> String {
    format!("{command} --out {}", shell::path(&folder.path().to_string_lossy()))
}

pub(super) fn save(folder: &OutFolder, rows: &[Record], differences: &[Record], page: &Page) -> Result<()> {
    let mut files: Vec<NamedFile> = vec![
        (SUMMARY.to_owned(), csv(rows, &[])),
        (DIFFERENCES.to_owned(), csv(differences, &DIFFERENCE_COLUMNS)),
        (REPORT.to_owned(), page.to_bytes()?),
    ];
    for (name, svg) in page.plot_files() {
        files.push((format!("{PLOTS}{name}"), svg.into_bytes()));
    }
    folder.save_in_place_of(&SHARED_FILES, &files)
}

/// Records under a header of every column that any has. The header has `always` even with no record.
fn csv(records: &[Record], always: &[&str]) -> Vec<u8> {
    let mut columns: IndexSet<&str> = records.iter().flat_map(Record::keys).map(String::as_str).collect();
    columns.extend(always);
    let mut file = Vec::new();
    table::push_row(&mut file, &columns);
    for record in records {
        let cells = columns.iter().map(|&name| match record.get(name) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.clone(),
            Some(number) => number.to_string(),
        });
        table::push_row(&mut file, cells);
    }
    file
}
