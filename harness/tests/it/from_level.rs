//! Starting from a level: edits by hand, each format, and the options that go with it.

mod constraints;
mod files;

use crate::support::{Folder, generator};

/// Writes `tile` over some cells of a level, solves its right part again, and expects the rest to stay.
#[track_caller]
fn assert_edit_is_kept(source: &str, tile: &str, cells: &[(usize, usize)]) {
    let folder = Folder::new();
    let mut rows: Vec<String> = folder.ok(&format!("generate {source}")).lines().map(String::from).collect();
    for &(x, y) in cells {
        rows[y].replace_range(x..=x, tile);
    }
    folder.write("level.txt", rows.join("\n"));
    let redone = folder.ok(&format!("generate {source} --from level.txt --redo 30..,.. --seed 2"));
    assert_eq!(Vec::from_iter(redone.lines().map(|row| &row[..30])), Vec::from_iter(rows.iter().map(|row| &row[..30])));
}

#[test]
fn a_foreign_tile_near_the_edge_is_kept() {
    assert_edit_is_kept("dungeon", "X", &[(8, 0)]);
    assert_edit_is_kept("dungeon", "X", &[(8, 1)]);
}

#[test]
fn a_stroke_that_no_pattern_has_is_kept() {
    assert_edit_is_kept("platformer", "B", &Vec::from_iter((0..9).map(|y| (20, y))));
}

#[test]
fn a_picture_of_a_level_is_read_back_at_the_size_of_the_level() {
    let folder = Folder::new();
    folder.ok("generate terrain --size 12x6 -o level.png");
    let first = folder.ok("generate terrain --size 12x6");
    let second = folder.ok("generate terrain --from level.png --redo ..,5..");
    assert_eq!(second.lines().count(), 6);
    assert!(first.lines().take(5).eq(second.lines().take(5)));
    folder.fails("generate terrain --grid hex --from level.png --redo 3..,..", 2, &["hexagons", ".json"]);
}

#[test]
fn a_header_is_skipped_only_in_the_files_that_have_one() {
    let folder = Folder::new();
    let rows = "a,a,b,b\na,b,b,a\nb,b,a,a\na,a,a,b\n";
    folder.write("sample.csv", format!("c1,c2,c3,c4\n{rows}"));
    folder.write("plain.csv", rows);
    for level in ["plain.csv", "sample.csv"] {
        folder.ok(&format!("generate sample.csv --header --from {level} --redo 3..,3.. -o out.csv"));
        assert!(folder.read("out.csv").lines().take(3).eq(rows.lines().take(3)), "{level}");
    }
    folder.write("slope.csv", "left,right\n10,40\n10,40\n");
    assert!(folder.ok("generate terrain --guide slope.csv --header --size 32x6").starts_with('w'));
}

#[test]
fn a_json_level_keeps_tiles_that_the_source_lacks() {
    let folder = Folder::new();
    folder.write("level.json", r#"{"size": [4, 1], "names": ["water", "chest"], "tiles": [[1, 0, 0, 0]]}"#);
    folder.ok("generate terrain --from level.json --redo 3..,.. -o out.csv");
    assert!(folder.read("out.csv").starts_with("chest,water,water,"), "{}", folder.read("out.csv"));
    folder.fails("generate dungeon --from level.json --redo 3..,..", 2, &["none of the source's tiles"]);
}

#[test]
fn a_level_in_the_folder_of_samples_stays_a_sample() {
    let folder = Folder::new();
    let level = folder.write("levels/one.txt", "aabb\nabba\nbbaa\naaab\n");
    folder.write("levels/two.txt", "aacc\nacca\nccaa\naaac\n");
    let made = generator(folder.path("levels"), &format!("from = {level:?}\nredo = '2..,..'"));
    assert_eq!(made.model().learned.as_ref().unwrap().samples.len(), 2);
}

#[test]
fn a_legend_for_the_painted_file_leaves_a_height_map_as_it_is() {
    let folder = Folder::new();
    folder.write("slope.csv", "10,20,30,40\n10,20,30,40\n");
    folder.write("marked.txt", "Q?\n");
    folder.write("plain.txt", "w?\n");
    let map = |paint: &str| folder.ok(&format!("generate terrain --guide slope.csv --size 32x6 --paint {paint}"));
    assert_eq!(map("marked.txt --legend Q=water"), map("plain.txt"));
}

#[test]
fn a_bad_tile_size_is_blamed_on_its_own_line() {
    let folder = Folder::new();
    folder.write("recipe.toml", "source = 'terrain'\n\ntile-size = 'big'\n");
    folder.fails("generate recipe.toml", 2, &["recipe.toml:3"]);
}

#[test]
fn a_title_above_a_level_is_no_row_of_it() {
    let folder = Folder::new();
    folder.write("level.csv", "My level,,\nsand,grass,sand\nwater,sand,water\n");
    folder.fails("generate terrain --from level.csv --change 0", 2, &["level.csv", "title"]);
}

#[test]
fn edits_among_patterns_of_hexagons_are_kept() {
    let folder = Folder::new();
    folder.ok("generate island --grid hex --size 12x10 -o level.csv");
    let level = folder.read("level.csv");
    let names: Vec<&str> = level.lines().flat_map(|row| row.split(',')).collect();
    for step in 3..20 {
        let mut edited = names.clone();
        for site in (0..names.len()).step_by(step) {
            edited[site] = names[(site + 53) % names.len()];
        }
        let rows: Vec<String> = edited.chunks(12).map(|row| row.join(",")).collect();
        folder.write("edited.csv", rows.join("\n"));
        folder.ok(&format!("generate island --grid hex --from edited.csv --change 0 -o {step}.csv"));
        assert!(folder.read(&format!("{step}.csv")).lines().eq(&rows), "{step}");
    }
}
