//! What the tests share.

use std::path::{Path, PathBuf};

use wavemill::{Generator, Recipe, Source};

/// A scratch folder in which commands run.
pub struct Folder(tempfile::TempDir);

/// How a command ended.
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `wavemill` with these arguments, split as a shell would, ready to run in this folder.
    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_wavemill"));
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, 0, "wavemill {arguments}\n{}", ran.stderr);
        ran.stdout
    }

    /// Runs a command that must exit with `code` and say each of `phrases` on standard error.
    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, phrases: &[&str]) {
        let ran = self.run(arguments);
        assert_eq!(ran.code, code, "wavemill {arguments}\n{}", ran.stderr);
        for phrase in phrases {
            assert!(ran.stderr.contains(phrase), "wavemill {arguments}\nlacks {phrase:?}:\n{}", ran.stderr);
        }
    }
}

/// A generator for a source, with options written as TOML.
#[track_caller]
pub fn generator(source: impl AsRef<Path>, options: &str) -> Generator {
    let built = Recipe::from_toml(options).and_then(|options| Generator::new(Source::open(source, options)?));
    built.unwrap_or_else(|error| panic!("{error}"))
}

/// A file in the folder of other people's inputs that `WAVEMILL_CORPUS` names.
pub fn corpus(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("WAVEMILL_CORPUS").expect("set WAVEMILL_CORPUS to run this test")).join(name)
}
