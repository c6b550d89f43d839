//! The command line. Each command is one file here.

mod batch;
mod check;
mod compare;
mod datasets;
mod explain;
mod export;
mod generate;
mod merge;
mod reproduce;
mod watch;

pub use watch::watch;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::{Args, CommandFactory, Parser, Subcommand};

use wavemill_core::base::{Cancel, Error, ErrorKind, Files, Result, files};
use wavemill_core::diagnose;
use wavemill_core::export::disk;
use wavemill_core::generate::Generator;
use wavemill_core::recipe::{Recipe, Source};

/// Wave Function Collapse in bulk: mass-produce levels, measure rates, compare heuristics
#[derive(Parser)]
#[command(name = "wavemill", bin_name = "wavemill", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Generate(Box<generate::Generate>),
    Batch(Box<batch::Batch>),
    Compare(Box<compare::Compare>),
    Reproduce(Box<reproduce::Reproduce>),
    Check(Box<check::Check>),
    Explain(Box<explain::Explain>),
    Export(Box<export::Export>),
    Merge(Box<merge::Merge>),
    Datasets(datasets::Datasets),
    /// Print a script that completes commands and flags in your shell
    #[command(
        after_help = "Example:\n  wavemill completions bash > ~/.local/share/bash-completion/completions/wavemill"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Generate(command) => command.run(),
            Self::Batch(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Reproduce(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Merge(command) => command.run(),
            Self::Datasets(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "wavemill", &mut script);
                print(script)
            }
        }
    }
}

/// A source and its options, as most commands take them.
#[derive(Args)]
#[command(about = None, long_about = None)]
struct SourceArgs {
    /// A built-in dataset, a .toml recipe, an .xml tileset, or a sample (.png, .txt, .csv, .tmx, .tmj, .vox, .mid).
    /// Several samples, or a folder of them, give one set of rules
    #[arg(value_name = "SOURCE", required = true, help_heading = None)]
    names: Vec<PathBuf>,
    #[command(flatten)]
    options: Recipe,
}

impl SourceArgs {
    fn open(self) -> Result<Source> {
        // A run's folder holds levels too, and learning from them is seldom what was meant.
        if let Some(run) = self.names.iter().find(|name| name.join(crate::store::MANIFEST).is_file()) {
            let error = Error::input("this folder is a run, not a source").in_file(run);
            return Err(error.help("add to it with `wavemill batch FOLDER --resume`, or name the levels to learn from"));
        }
        Source::open_all(Files::default(), &self.names, self.options)
    }

    fn generator(self) -> Result<Generator> {
        Generator::new(self.open()?)
    }
}

/// Runs the command line on `arguments`, the first of which is the program's name, and returns the
/// exit code.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let names = arguments.iter().skip(1).try_for_each(|argument| files::check_name(argument.as_ref()));
    match Cli::try_parse_from(arguments).map(|cli| names.and_then(|()| cli.command.run())) {
        Ok(Ok(())) => 0,
        Ok(Err(error)) => {
            note(format_args!("{RED}error:{RED:#} {error}"));
            exit_code(error.kind())
        }
        Err(usage) => {
            usage.print().ok();
            usage.exit_code() as u8
        }
    }
}

const RED: anstyle::Style = anstyle::AnsiColor::Red.on_default().bold();
const YELLOW: anstyle::Style = anstyle::AnsiColor::Yellow.on_default().bold();

/// Writes a result to standard output. A reader that has gone away is not a failure.
fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, error).in_place("standard output"))
        }
        _ => Ok(()),
    }
}

/// Writes a line of progress or a warning to standard error.
fn note(line: impl std::fmt::Display) {
    writeln!(anstream::stderr(), "{line}").ok();
}

/// Writes a warning to standard error.
fn warning(text: impl std::fmt::Display) {
    note(format_args!("{YELLOW}warning:{YELLOW:#} {text}"));
}

/// Warns of what is wrong with a source and cheap to see.
fn warn(generator: &Generator) {
    diagnose::warnings(generator).into_iter().for_each(warning);
}

/// Writes a value to standard output as one line of JSON.
fn print_json(value: &impl serde::Serialize) -> Result<()> {
    let mut bytes = serde_json::to_vec(value).map_err(Error::input)?;
    bytes.push(b'\n');
    print(bytes)
}

fn stdout_is_coloured() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

/// Whether Ctrl-C ends the process. It does when there is nothing to save, and the second time.
static ENDS_ON_INTERRUPT: AtomicBool = AtomicBool::new(false);

/// A flag that Ctrl-C sets. A second Ctrl-C ends the process at once.
fn cancel_on_interrupt() -> Cancel {
    static CANCEL: OnceLock<Cancel> = OnceLock::new();
    let install = || {
        let cancel = Cancel::default();
        let flag = cancel.clone();
        let handler = move || match ENDS_ON_INTERRUPT.swap(true, Ordering::Relaxed) {
            true => disk::exit_between_writes(exit_code(ErrorKind::Interrupted)),
            false => flag.set(),
        };
        ctrlc::set_handler(handler).ok();
        cancel
    };
    ENDS_ON_INTERRUPT.store(false, Ordering::Relaxed);
    CANCEL.get_or_init(install).clone()
}

/// Makes Ctrl-C end the process at once, for a command that has nothing to save.
fn exit_on_interrupt() {
    cancel_on_interrupt();
    ENDS_ON_INTERRUPT.store(true, Ordering::Relaxed);
}

/// A table with no lines.
fn table(header: impl Into<comfy_table::Row>) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table.load_style(comfy_table::presets::NOTHING).set_header(header);
    table
}

fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::Io => 1,
        ErrorKind::Input => 2,
        ErrorKind::NoMap => 3,
        ErrorKind::Impossible => 4,
        ErrorKind::Interrupted => 130,
    }
}
