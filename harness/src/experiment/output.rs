//! The files of a study: its tables as CSV, its report and its plots.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use askama::Template;
use indexmap::IndexSet;
use serde_json::Value;

use super::row::{CONTRADICTIONS, DECISIONS, PER_ATTEMPT, STATUSES, STEPS};
use super::tables::DIFFERENCE_COLUMNS;
use super::{Comparison, Experiment, Record};
use crate::disk::{NamedFile, OutFolder};
use crate::formats::csv::inert;
use crate::formats::shell;
use crate::report::Page;
use crate::{Cancel, Error, Result, store};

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
        let unwritable = |error: csv::Error| Error::io(path, error);
        let metrics = self.metric_names();
        let mut header = vec!["row"];
        header.extend(self.rows[0].settings.keys().map(String::as_str));
        header.extend(["seed", "status", CONTRADICTIONS, DECISIONS, STEPS, "seconds"]);
        header.extend(&metrics);
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(header.iter().map(|name| inert(name).into_owned())).map_err(unwritable)?;

        let measures = [&[CONTRADICTIONS, DECISIONS, STEPS, PER_ATTEMPT][..], &metrics].concat();
        let mut number = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            let mut line = csv::StringRecord::from(vec![index.to_string()]);
            line.extend(row.settings.values().map(|value| inert(value).into_owned()));
            let leading_cells = line.len();
            let columns: Vec<Option<usize>> = measures.iter().map(|name| row.measure_index(name)).collect();
            let mut jobs = self.jobs_of(index);
            let mut seed = self.first_seed;
            while let Some(record) = jobs.next_record()? {
                line.truncate(leading_cells);
                line.push_field(&seed.to_string());
                line.push_field(STATUSES[record[row.measures.len()] as usize].name());
                for column in &columns {
                    number.clear();
                    if let Some(value) = column.map(|column| record[column]).filter(|value| !value.is_nan()) {
                        write!(number, "{value}").expect("a string takes any text");
                    }
                    line.push_field(&number);
                }
                writer.write_byte_record(line.as_byte_record()).map_err(unwritable)?;
                seed += 1;
            }
        }
        writer.flush().map_err(|error| Error::io(path, error))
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
        (SUMMARY.to_owned(), csv(rows, &[])?),
        (DIFFERENCES.to_owned(), csv(differences, &DIFFERENCE_COLUMNS)?),
        (REPORT.to_owned(), page.render().map_err(Error::input)?.into_bytes()),
    ];
    for (name, svg) in page.plot_files() {
        files.push((format!("{PLOTS}{name}"), svg.into_bytes()));
    }
    folder.save_in_place_of(&SHARED_FILES, &files)
}

/// Records under a header of every column that any has. The header has `always` even with no record.
fn csv(records: &[Record], always: &[&str]) -> Result<Vec<u8>> {
    let mut columns: IndexSet<&str> = records.iter().flat_map(Record::keys).map(String::as_str).collect();
    columns.extend(always);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(columns.iter().map(|name| inert(name).into_owned())).map_err(Error::input)?;
    for record in records {
        let cells = columns.iter().map(|&name| match record.get(name) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => inert(text).into_owned(),
            Some(number) => number.to_string(),
        });
        writer.write_record(cells).map_err(Error::input)?;
    }
    writer.into_inner().map_err(Error::input)
}
