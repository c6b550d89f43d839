//! Run folders that released builds wrote. Each lies beside the files that its own build exported from it.

use std::path::{Path, PathBuf};

use serde_json::Value;
use sha2::{Digest, Sha256};
use wavemill::store::Run;

use crate::batch::{bytes, json, names};
use crate::runs::copy;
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
    // Sources and options that later versions read differently, or refuse.
    ("csv-title", "csv"),
    ("csv-row-numbers", "csv"),
    ("mask-title", "txt"),
    ("midi-parts", "mid"),
    ("wang-stale", "tmx"),
    ("vox-layers", "vox"),
    ("ignored-options", "txt"),
    ("pins-replaced", "txt"),
    ("text-defaults", "txt"),
    ("ground", "txt"),
    ("glyph-pin", "csv"),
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

/// A JSON map may gain keys, but each that a released build wrote keeps its value.
#[track_caller]
fn assert_keeps_released_keys(ours: &Path, released: &Path) {
    let read = |path: &Path| serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap();
    let ours = read(ours);
    for (key, value) in read(released).as_object().unwrap() {
        assert_eq!(&ours[key], value, "`{key}` of {}", released.display());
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
    for (name, _) in FORMAT_1 {
        for (ours, released) in export(&folder, name, "json") {
            assert_keeps_released_keys(&ours, &released);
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

/// Copies a stored run to `run`, and changes its manifest.
fn edited_copy(folder: &Folder, name: &str, edit: impl FnOnce(&mut Value)) {
    copy(&fixture(name).join("run"), &folder.path("run"));
    let mut manifest: Value = serde_json::from_str(&folder.read("run/manifest.json")).unwrap();
    edit(&mut manifest);
    folder.write("run/manifest.json", manifest.to_string());
}

#[track_caller]
fn assert_exports_as_released(folder: &Folder, name: &str, format: &str) {
    folder.ok(&format!("export run --format {format} --out maps"));
    folder.ok("export run --format json --out maps");
    let (ours, released) = (folder.path("maps"), fixture(name).join("exported"));
    for seed in SEEDS {
        let file = format!("{seed}.{format}");
        assert!(content(&ours.join(&file), format) == content(&released.join(&file), format), "{name}: {file}");
        let file = format!("{seed}.json");
        assert_keeps_released_keys(&ours.join(&file), &released.join(&file));
    }
}

#[test]
fn a_run_exports_the_same_when_its_constraints_no_longer_compile() {
    for (name, format) in FORMAT_1 {
        let folder = Folder::new();
        edited_copy(&folder, name, |manifest| manifest["recipe"]["pin"] = serde_json::json!(["0,0=no such tile"]));
        assert_exports_as_released(&folder, name, format);
        // The keys that JSON has gained since are those of the run as it was stored.
        let (intact, _) = &export(&folder, name, "json")[0];
        assert!(std::fs::read(intact).unwrap() == bytes(&folder, "maps/0.json"), "{name}");
        let error = Run::open(folder.path("run")).unwrap().generator().generate(0).unwrap_err();
        assert!(error.message().contains("no more can be made"), "{name}: {error}");
    }
}

/// Stands in for a reader that has changed, by changing the copy that it reads.
fn with_source_read_as(name: &str, extension: &str, change: impl FnOnce(Vec<u8>) -> Vec<u8>) -> Folder {
    let folder = Folder::new();
    edited_copy(&folder, name, |manifest| {
        let inputs = manifest["inputs"].as_object_mut().unwrap();
        let (_, hash) = inputs.iter_mut().find(|(path, _)| path.ends_with(extension)).unwrap();
        let copy_of = |hash: &str| format!("run/inputs/{}.{extension}", &hash[..16]);
        let changed = change(bytes(&folder, &copy_of(hash.as_str().unwrap())));
        let new_hash: String = Sha256::digest(&changed).iter().map(|byte| format!("{byte:02x}")).collect();
        folder.write(&copy_of(&new_hash), changed);
        *hash = new_hash.into();
    });
    folder
}

#[test]
fn a_run_exports_the_same_when_its_source_can_no_longer_be_read() {
    for (name, format) in [("text", "txt"), ("picture", "png"), ("csv-title", "csv")] {
        assert_exports_as_released(&with_source_read_as(name, format, |_| Vec::new()), name, format);
    }
}

#[test]
fn a_tiled_run_exports_the_same_when_its_stacks_are_numbered_otherwise_or_not_found() {
    let folder = with_source_read_as("tiled", "tmx", |map| {
        let map = String::from_utf8(map).unwrap();
        // Each layer becomes its own last row, over and over.
        let is_row = |line: &&str| line.starts_with(|first: char| first.is_ascii_digit());
        let lines: Vec<&str> = map.lines().collect();
        let mut changed = String::new();
        for (at, line) in lines.iter().enumerate() {
            if is_row(line) && line.ends_with(',') {
                changed += lines[at..].iter().copied().take_while(is_row).last().unwrap();
                changed += ",\n";
            } else {
                changed += &format!("{line}\n");
            }
        }
        assert_ne!(changed, map);
        changed.into_bytes()
    });
    assert!(Run::open(folder.path("run")).unwrap().generator().generate(0).is_err());
    assert_exports_as_released(&folder, "tiled", "tmx");
}

#[test]
fn a_run_is_chosen_from_again_by_new_metrics_when_its_mask_can_no_longer_be_read() {
    let choosing = "--rank path_length --require 'share.void<=1' --top 3 --format json --out maps";
    let released = json(&Folder::new(), &format!("export '{}' {choosing}", fixture("masked").join("run").display()));
    let folder = with_source_read_as("masked", "txt", |_| Vec::new());
    assert_eq!(json(&folder, &format!("export run {choosing}")), released);
    assert_eq!(released["maps"], 3);
}

#[test]
fn a_format_1_run_has_the_size_and_model_that_it_was_made_with() {
    let run = Run::open(fixture("text-defaults").join("run")).unwrap();
    let learned = run.generator().model().learned.as_ref().unwrap();
    assert_eq!((learned.windows.size, learned.windows.symmetry), ([3, 3, 1], 1));
    assert_eq!(run.generator().generate(0).unwrap().map.size, run.manifest().size);
}

#[test]
fn a_run_of_generator_version_1_is_not_resumed_and_not_touched() {
    let folder = Folder::new();
    copy(&fixture("masked").join("run"), &folder.path("run"));
    let files = || {
        let listed = names(&folder, "run").into_iter().filter(|name| name != "inputs");
        listed.map(|name| (bytes(&folder, &format!("run/{name}")), name)).collect::<Vec<_>>()
    };
    let before = files();
    for command in ["batch run --resume --jobs 9", "batch run --resume", "batch terrain --resume --out run"] {
        folder.fails(command, 2, &["generator version 1", "cannot be resumed", "export"]);
    }
    assert!(files() == before);
}

#[test]
fn shards_of_generator_version_1_merge_to_the_files_that_their_version_wrote() {
    let folder = Folder::new();
    copy(&fixture("shards"), &folder.path("."));
    folder.ok("merge second first --rank loops --top 2 --out merged");
    for file in ["jobs.csv", "maps.bin"] {
        assert!(bytes(&folder, &format!("merged/{file}")) == bytes(&folder, &format!("whole/{file}")), "{file}");
    }
    assert_eq!(Run::open(folder.path("merged")).unwrap().winners().unwrap().len(), 2);
}

#[test]
fn a_format_2_run_opens_whole_and_exports_the_same_maps() {
    let folder = Folder::new();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-2"), &folder.path("."));
    let run = Run::open(folder.path("run")).unwrap();
    run.verify().unwrap();
    assert_eq!((run.manifest().format, run.summary().unwrap().accepted), (2, SEEDS.end));
    // A merge reads every row, with its tactic.
    folder.ok("merge run --out merged");
    assert_eq!(folder.read("merged/jobs.csv"), folder.read("run/jobs.csv"));
    folder.ok("export run --format json --out maps");
    let read = |file: String| serde_json::from_str::<Value>(&folder.read(&file)).unwrap();
    for seed in SEEDS {
        let ours = read(format!("maps/{seed}.json"));
        for (key, value) in read(format!("exported/{seed}.json")).as_object().unwrap() {
            assert_eq!(&ours[key], value, "`{key}` of seed {seed}");
        }
    }
}
