//! The one rule for writing: nothing is replaced unasked, and nothing is dropped.

use std::fs;

use serde_json::Value;

use crate::support::Folder;

const STUDY: &str = "compare beach --size 6 --jobs 5 --quiet";
const MARKED: &str = "dungeon --size 16x12 --border wall --connect --start-goal";

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

#[test]
fn a_file_that_we_did_not_write_is_replaced_only_when_asked() {
    let commands = [
        ("check beach --size 6 --jobs 5", "tiles.png"),
        ("check beach --size 6 --jobs 5", "rules.csv"),
        (STUDY, "summary.csv"),
        (STUDY, "report.html"),
        ("reproduce terrain --jobs 2", "summary.csv"),
        ("explain beach --heuristic mrv --seed 1", "1.png"),
        ("datasets dungeon", "dungeon.toml"),
    ];
    for (command, name) in commands {
        let folder = Folder::new();
        let path = folder.write(&format!("out/{name}"), "mine");
        folder.fails(&format!("{command} --out out"), 2, &[name, "--overwrite"]);
        assert_eq!(fs::read(&path).unwrap(), b"mine");
        assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 1, "{command} wrote a part");
        folder.ok(&format!("{command} --out out --overwrite"));
        assert_ne!(fs::read(&path).unwrap(), b"mine");
    }
}

#[test]
fn a_study_replaces_its_own_files_until_they_are_edited() {
    let folder = Folder::new();
    folder.ok(&format!("{STUDY} --out out"));
    folder.ok(&format!("{STUDY} --out out --threads 1"));
    let summary = folder.read("out/summary.csv");
    // These jobs would take hours, so the refusal comes before them.
    folder.fails("compare island --jobs 100000000 --out out", 2, &["holds the results of `wavemill compare beach"]);
    folder.fails("check beach --out out", 2, &["report.html"]);
    assert_eq!(folder.read("out/summary.csv"), summary);
    folder.write("out/summary.csv", summary + "my notes\n");
    folder.fails(&format!("{STUDY} --out out"), 2, &["summary.csv", "edited"]);
}

#[test]
fn a_second_check_leaves_none_of_the_first() {
    let folder = Folder::new();
    folder.ok("check beach --size 6 --jobs 5 --out out");
    assert!(folder.path("out/rules.csv").exists());
    folder.ok("check dungeon --size 8 --jobs 2 --out out");
    assert!(folder.path("out/patterns.png").exists() && !folder.path("out/rules.csv").exists());
}

#[test]
fn not_even_overwrite_replaces_an_input() {
    let folder = Folder::new();
    let sample = "a,a,b\na,b,b\na,a,b\n";
    for (command, name) in [("compare", "summary.csv"), ("check", "rules.csv")] {
        folder.write(name, sample);
        folder.fails(
            &format!("{command} {name} --model adjacent --size 4 --jobs 2 --out . --overwrite"),
            2,
            &["input"],
        );
        assert_eq!(folder.read(name), sample);
    }
}

#[test]
fn markers_go_beside_a_format_that_cannot_hold_them() {
    let folder = Folder::new();
    folder.ok(&format!("generate {MARKED} -o all.json"));
    let markers = &json(&folder, "all.json")["markers"];
    assert_eq!(markers.as_array().unwrap().len(), 2);
    for name in ["a.txt", "a.csv", "a.vox"] {
        folder.ok(&format!("generate {MARKED} -o {name}"));
        assert_eq!(&json(&folder, &format!("{name}.markers.json"))["markers"], markers);
    }
    assert!(folder.read("a.txt").chars().all(|glyph| "#.+\n".contains(glyph)));

    folder.ok(&format!("generate {MARKED} --seed 1 -o a.txt"));
    assert_eq!(json(&folder, "a.txt.markers.json")["seed"], 1);
    folder.ok("generate dungeon --size 8 -o a.txt");
    assert!(!folder.path("a.txt.markers.json").exists());

    let before = folder.read("a.csv");
    folder.write("a.csv.markers.json", "moved by hand");
    folder.fails(&format!("generate {MARKED} --seed 1 -o a.csv"), 2, &["a.csv.markers.json", "edited"]);
    assert_eq!(folder.read("a.csv"), before);
    folder.ok(&format!("generate {MARKED} --seed 1 -o a.csv --overwrite"));
}

#[test]
fn a_marker_never_takes_the_pixel_of_a_tile() {
    let folder = Folder::new();
    let shade = |x, y| image::Rgba(if x == 0 && y == 0 { [0, 0, 0, 255] } else { [255; 4] });
    image::RgbaImage::from_fn(4, 4, shade).save(folder.path("dots.png")).unwrap();
    let command = "generate dots.png --pattern-size 2 --size 10 --walkable '#ffffff'";
    folder.ok(&format!("{command} -o plain.png"));
    folder.ok(&format!("{command} --start-goal -o marked.png"));
    assert_eq!(fs::read(folder.path("marked.png")).unwrap(), fs::read(folder.path("plain.png")).unwrap());
    assert_eq!(json(&folder, "marked.png.markers.json")["markers"][1]["name"], "goal");
}

#[test]
fn a_read_only_file_is_refused() {
    let folder = Folder::new();
    let path = folder.write("kept.txt", "mine");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    folder.fails("generate beach -o kept.txt --overwrite", 2, &["kept.txt", "read-only"]);
    assert_eq!(folder.read("kept.txt"), "mine");
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_and_the_mode_is_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let real = folder.write("game/real.txt", "old");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    folder.ok("generate beach --size 4 -o plain.txt");
    for (link, target) in [("link.txt", "game/real.txt"), ("early.txt", "game/new.txt")] {
        symlink(target, folder.path(link)).unwrap();
        folder.ok(&format!("generate beach --size 4 -o {link}"));
        assert!(folder.path(link).is_symlink());
        assert_eq!(folder.read(target), folder.read("plain.txt"));
    }
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn a_name_that_is_not_utf8_is_refused() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new();
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9.txt");
    let commands = ["generate", "generate beach -o", "batch beach --mask", "compare beach --out", "export --out x"];
    for command in commands {
        let output = folder.command(command).arg(name).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{command}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("not UTF-8"), "{command}");
    }
    let mut options = wavemill::Recipe::default();
    options.constraints.mask = Some(name.into());
    assert!(wavemill::Source::open("beach", options).is_err());
}

#[test]
fn winners_and_exports_keep_their_markers() {
    let folder = Folder::new();
    folder.ok(&format!("batch {MARKED} --jobs 1 --top 1 --out run"));
    folder.ok(&format!("generate {MARKED} -o all.json"));
    folder.ok("export run --format csv --out maps");
    let markers = &json(&folder, "all.json")["markers"];
    assert_eq!(&json(&folder, "run/best/1-0.txt.markers.json")["markers"], markers);
    assert_eq!(&json(&folder, "maps/0.csv.markers.json")["markers"], markers);

    // An edited winner that loses its place is kept with its markers.
    folder.write("run/best/1-0.txt", "edited");
    folder.ok("batch run --resume --jobs 12 --rank path_length");
    assert!(!json(&folder, "run/summary.json")["winners"][0]["seed"].eq(&0));
    assert_eq!(&json(&folder, "run/best/1-0.txt.markers.json")["markers"], markers);

    let report = folder.read("run/report.html");
    folder.fails("check beach --out run", 2, &["report.html"]);
    assert_eq!(folder.read("run/report.html"), report);
}

#[test]
fn an_export_that_is_refused_writes_nothing() {
    let folder = Folder::new();
    folder.ok("batch terrain --size 4 --jobs 20 --out run");
    folder.write("maps/19.txt", "mine");
    for choice in ["", "--top 20"] {
        folder.fails(&format!("export run --format txt --out maps {choice}"), 2, &["19.txt", "--overwrite"]);
        assert_eq!(fs::read_dir(folder.path("maps")).unwrap().count(), 1);
    }
    assert!(folder.ok("export run --format txt --out maps --overwrite").contains("wrote 20 maps"));
    assert_eq!(fs::read_dir(folder.path("maps")).unwrap().count(), 20);
}

#[test]
fn a_name_with_a_separator_stays_one_cell_in_every_table() {
    let folder = Folder::new();
    folder.write(
        "semi.toml",
        "[tiles.'a;=2+2']\nneighbours = ['a;=2+2', 'b']\n[tiles.b]\nneighbours = ['a;=2+2', 'b']\n",
    );
    folder.ok("batch semi.toml --size 4 --jobs 2 --out run");
    folder.ok("check semi.toml --size 4 --jobs 2 --out checkup");
    folder.ok("compare semi.toml --size 4 --jobs 2 --metrics share --out study");
    folder.ok("generate semi.toml --size 4 -o map.csv");
    for name in ["run/jobs.csv", "checkup/rules.csv", "study/summary.csv", "map.csv"] {
        let text = folder.read(name);
        assert!(text.contains("a;=2+2"), "{name}");
        assert!(text.split('"').step_by(2).all(|unquoted| !unquoted.contains(';')), "{name}:\n{text}");
    }
}
