//! Run folders that released builds wrote. Each lies beside the files that its own build exported from it.

use std::path::{Path, PathBuf};

use serde_json::Value;
use wavemill::store::Run;

use crate::support::Folder;

/// Each stored run of format 1, with the format of its source.
const FORMAT_1: &[(&str, &str)] = &[
    ("tiled", "tmx"),
    ("picture", "png"),
    ("text", "txt"),
    ("masked", "csv"),
    ("fixed", "txt"),
    ("stages", "csv"),
    ("voxels", "vox"),
    ("melody", "mid"),
    ("tune", "mid"),
];
const SEEDS: std::ops::Range<u64> = 0..3;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

/// Exports a stored run, and pairs each file with the one that the released build wrote.
fn export(folder: &Folder, name: &str, format: &str) -> Vec<(PathBuf, PathBuf)> {
    let run = fixture(name).join("run");
    folder.ok(&format!("export '{}' --format {format} --out {name}", run.display()));
    let pair = |seed| {
        let file = format!("{seed}.{format}");
        (folder.path(name).join(&file), fixture(name).join("exported").join(&file))
    };
    SEEDS.map(pair).collect()
}

/// What a file says of its map, without what an encoder is free to change.
fn content(path: &Path, format: &str) -> Vec<u8> {
    match format {
        "png" => image::open(path).unwrap().into_rgba8().into_raw(),
        "tmx" => {
            let text = std::fs::read_to_string(path).unwrap();
            let document = roxmltree::Document::parse(&text).unwrap();
            let mut content = String::new();
            for node in document.descendants() {
                if node.has_tag_name("data") {
                    content.extend(node.text().unwrap().split_whitespace());
                }
                for attribute in ["name", "firstgid", "width", "height", "x", "y"] {
                    content.push_str(node.attribute(attribute).unwrap_or_default());
                }
            }
            content.into_bytes()
        }
        _ => std::fs::read(path).unwrap(),
    }
}

#[test]
fn format_1_runs_open_whole() {
    for (name, _) in FORMAT_1 {
        let run = Run::open(fixture(name).join("run")).unwrap_or_else(|error| panic!("{name}: {error}"));
        run.verify().unwrap();
        let seeds: Vec<u64> = run.levels().unwrap().map(|stored| stored.unwrap().level.seed).collect();
        assert_eq!(seeds, SEEDS.collect::<Vec<_>>(), "{name}");
        assert_eq!(run.summary().unwrap().accepted, SEEDS.end, "{name}");
    }
}

#[test]
fn format_1_runs_export_the_same_tiles_markers_and_metrics() {
    let folder = Folder::new();
    let read = |path: &Path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
    for (name, _) in FORMAT_1 {
        for (ours, released) in export(&folder, name, "json") {
            let ours = read(&ours);
            for (key, value) in read(&released).as_object().unwrap() {
                assert_eq!(&ours[key], value, "`{key}` of {}", released.display());
            }
        }
    }
}

#[test]
fn format_1_runs_export_the_same_maps_in_the_format_of_their_source() {
    let folder = Folder::new();
    for (name, format) in FORMAT_1 {
        for (ours, released) in export(&folder, name, format) {
            assert!(content(&ours, format) == content(&released, format), "{}", released.display());
        }
    }
}
