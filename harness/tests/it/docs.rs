//! The README and the manual: their commands run, and their links lead somewhere.
//!
//! In each page, in order and in an empty folder, a block with a `title="FILE"` is written to that
//! file and an `sh` block is run. With `WAVEMILL_REDRAW=1`, a picture that a page both makes and
//! shows is copied to docs/img/.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;

use crate::support::Folder;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let manual = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = manual.filter(|path| path.extension().is_some_and(|kind| kind == "md")).chain([root.join("README.md")]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    let prose = text.split("```").step_by(2);
    prose
        .flat_map(|prose| prose.split("](").skip(1))
        .filter_map(|rest| rest.split(')').next())
        .filter(|link| !link.contains("://"))
}

/// Runs a page's blocks, and returns how many commands it had.
fn run(path: &Path, text: &str) -> usize {
    // `cargo run` stands for the program that these tests were built with.
    let prelude =
        r#"wavemill() { "$WAVEMILL" "$@"; }; cargo() { [ "$1 $2 $3" = "run --release --" ] && wavemill "${@:4}"; }"#;
    let (folder, mut commands) = (Folder::new(), 0);
    for (fence, body) in text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if let Some((_, title)) = fence.split_once("title=") {
            folder.write(title.trim_matches('"'), body);
        } else if fence == "sh" {
            let mut bash = Command::new("bash");
            bash.args(["-euc", &format!("{prelude}\n{body}")]).env("WAVEMILL", env!("CARGO_BIN_EXE_wavemill"));
            let output = bash.current_dir(folder.path("")).output().unwrap();
            assert!(output.status.success(), "{}\n{body}\n{}", path.display(), String::from_utf8_lossy(&output.stderr));
            commands += 1;
        }
    }
    for link in links(text).filter(|_| std::env::var_os("WAVEMILL_REDRAW").is_some()) {
        let Some((_, name)) = link.split_once("img/") else { continue };
        // The README shows the contact sheet of its run folder.
        if let Some(made) = [folder.path(name), folder.path("levels").join(name)].into_iter().find(|made| made.exists())
        {
            std::fs::copy(made, path.with_file_name(link)).unwrap();
        }
    }
    commands
}

#[test]
fn the_commands_in_the_readme_and_the_manual_run() {
    assert!(pages().par_iter().map(|(path, text)| run(path, text)).sum::<usize>() > 30);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_the_readme_lists_every_page() {
    let pages = pages();
    let (_, readme) = pages.last().unwrap();
    for (path, text) in &pages {
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "the README lacks {name}");
        for link in links(text) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{name}: {link}");
            let slug = |line: &str| {
                line.to_lowercase()
                    .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "")
                    .trim()
                    .replace(' ', "-")
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(anchor.is_empty() || has_heading(), "{name}: {link}");
        }
    }
}
