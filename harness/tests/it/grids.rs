//! Samples, masks and paint, which one reader reads.

use std::path::Path;

use wavemill::{ErrorKind, Files, Generator, Recipe, Result, Source};

use crate::support::Folder;

/// Tiles that may stand anywhere. Only `z` has a weight, so it shows the free cells.
const FREE: &str =
    "tiles.z.sockets = 's'\ntiles.0 = { sockets = 's', weight = 0 }\ntiles.1 = { sockets = 's', weight = 0 }
tiles.2 = { sockets = 's', weight = 0 }\ntiles.3 = { sockets = 's', weight = 0 }";
const GRID: &str = "0,1,1,1,0\n1,1,0,1,1\n1,1,1,1,1\n1,0,1,1,0\n0,0,1,1,0\n";
const ROLES: [&str; 3] = ["source", "mask", "paint"];

fn open(source: &str, files: &[(&str, &[u8])], options: &str) -> Result<Generator> {
    let all = Files::default();
    all.insert(Path::new("free.toml"), FREE.as_bytes());
    for (name, bytes) in files {
        all.insert(Path::new(name), *bytes);
    }
    Generator::new(Source::open_in(all, Path::new(source), Recipe::from_toml(options)?)?)
}

/// What a file is read as: its rows with `/` between them. `_` is outside a mask, and `z` is inside or free.
fn read(role: &str, name: &str, bytes: impl AsRef<[u8]>, options: &str) -> Result<String> {
    let files = [(name, bytes.as_ref())];
    let (generator, map);
    if role == "source" {
        generator = open(name, &files, &format!("model = 'adjacent'\n{options}"))?;
        map = generator.model().learned.as_ref().unwrap().samples[0].clone();
    } else {
        generator = open("free.toml", &files, &format!("{role} = '{name}'\n{options}"))?;
        map = generator.generate(0)?.map;
    }
    let names = |row: &[u16]| row.iter().map(|&tile| generator.tileset()[tile].name.replace("void", "_")).collect();
    Ok(map.tiles.chunks(map.size[0]).map(names).collect::<Vec<String>>().join("/"))
}

#[track_caller]
fn assert_reads(role: &str, name: &str, bytes: impl AsRef<[u8]>, options: &str, expected: &str) {
    let text = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    let read = read(role, name, bytes, options).map_err(|error| error.to_string());
    assert_eq!(read.as_deref(), Ok(expected), "{role}:\n{text}");
}

#[track_caller]
fn assert_refused(role: &str, name: &str, text: &str, options: &str, phrase: &str) {
    let error = read(role, name, text, options).expect_err(&format!("{role}:\n{text}"));
    let said = error.to_string();
    assert!(
        error.kind() == ErrorKind::Input && said.contains(name) && said.contains(phrase),
        "{role}:\n{text}\n{said}"
    );
}

fn clean(role: &str) -> &'static str {
    if role == "mask" { "_zzz_/zz_zz/zzzzz/z_zz_/__zz_" } else { "01110/11011/11111/10110/00110" }
}

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    GRID.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

#[test]
fn separators_labels_and_number_formats_mean_the_same_in_every_role() {
    let indexed = format!(",0,1,2,3,4\n{}", each_line(|index, line| format!("{index},{line}")));
    let files = [
        (GRID.to_owned(), ""),
        (GRID.replace(',', ";"), ""),
        (GRID.replace(',', "\t"), ""),
        (GRID.replace(',', ",\t"), ""),
        (format!("sep=|\n{}", GRID.replace(',', "|")), ""),
        (GRID.replace('\n', ",\n"), ""),
        (GRID.replacen('\n', ",\n", 4), ""),
        (GRID.replace('\n', "\n\n"), ""),
        (GRID.replace("0,", "0.000e+00,").replace('1', "1.0"), ""),
        (GRID.replacen('0', "０", 1), ""),
        (indexed.clone(), ""),
        (indexed, "header = true"),
        (
            format!(
                "\"\",\"V1\",\"V2\",\"V3\",\"V4\",\"V5\"\n{}",
                each_line(|y, line| format!("\"{}\",{line}", y + 1))
            ),
            "",
        ),
        (format!("a,b,c,d,e\n{GRID}"), "header = true"),
        (format!("0,1,2,3,4\n{GRID}"), "header = true"),
    ];
    for role in ROLES {
        for (text, options) in &files {
            assert_reads(role, "a.csv", text, options, clean(role));
        }
    }
}

#[test]
fn a_title_a_header_or_row_numbers_are_refused_in_every_role() {
    for role in ROLES {
        assert_refused(role, "a.csv", &format!("0,1,2,3,4\n{GRID}"), "", "--header");
        assert_refused(role, "a.csv", &each_line(|index, line| format!("{index},{line}")), "", "row numbers");
        assert_refused(role, "a.csv", &format!("{GRID}#REF!,1,1,1,1\n"), "", "#REF!");
        assert_refused(role, "a.csv", &format!("Cave\n{GRID}"), "", "title");
        for text in [format!("Cave 2,,,,\n,,,,\n{GRID}"), format!("Cave,,,,\n{GRID}"), format!("{GRID}Cave,,,,\n")] {
            assert_refused(role, "a.csv", &text, "", "Cave");
        }
        assert_refused(
            role,
            "a.csv",
            &format!("a,b,c,d,e\n{GRID}"),
            "",
            if role == "paint" { "`a`" } else { "header" },
        );
    }
    assert_refused("mask", "a.csv", &format!("2024,,,,\n,,,,\n{GRID}"), "", "title");
    assert_refused("mask", "a.csv", "Cave,,\nland,land,\n,land,land\n", "", "title");
    assert_reads("source", "a.csv", "0,5\n1,5\n2,5\n3,5\n", "header = false", "05/15/25/35");
}

#[test]
fn a_level_of_tile_ids_reads_with_no_flag() {
    let level = "-1,-1,0,-1,\n1,2,2,3,\n0,0,-1,0\n";
    assert_reads("source", "a.csv", level, "", "-1-10-1/1223/00-10");
    assert_reads("mask", "a.csv", level, "", "__z_/zzzz/zz_z");
    assert_reads("paint", "a.csv", level, "", "zz0z/1223/00z0");
}

#[test]
fn a_name_spelt_another_way_is_the_same_name_or_is_refused() {
    assert_reads("source", "a.csv", "\u{2212}1,2\n2,-1\n", "", "-12/2-1");
    assert_reads("mask", "a.csv", "\u{2212}1,2\n2,0\n", "", "_z/zz");
    assert_reads("source", "a.csv", "1.0,1.1\n1.10,1.0\n", "", "1.01.1/1.101.0");
    for role in ROLES {
        assert_refused(role, "a.csv", "(1),2\n2,2\n", "", "write -1");
        assert_refused(role, "a.csv", "2,2\n2,1-\n", "", "cell 1,1");
    }
    assert_refused("source", "a.csv", "sea,ｓｅａ\nsea,sea\n", "", "full-width");
}

#[test]
fn a_mask_may_be_true_and_false() {
    assert_reads("mask", "a.csv", "TRUE,FALSE,True\nTRUE,,false\n", "", "z_z/z__");
}

#[test]
fn blank_rows_and_columns_are_kept_where_a_drawing_leaves_cells_blank() {
    assert_reads("paint", "a.csv", "1,,,\n,,,\n,,2,\n", "", "1zzz/zzzz/zz2z");
    assert_reads("paint", "a.csv", "1,2,3\n,,\n", "", "123/zzz");
    assert_reads("mask", "a.csv", ",,\n,x,\nx,x,\n", "", "___/_z_/zz_");
    assert_reads("mask", "a.txt", "###\n###\n\n###\n###\n", "", "zzz/zzz/___/zzz/zzz");
    assert_reads("mask", "a.txt", "# #\n\n\n###\n", "", "z_z/___/___/zzz");
    assert_reads("source", "a.txt", "a b\n\nbba\n", "", "a b/   /bba");
}

#[test]
fn a_drawing_that_writes_its_blanks_out_has_no_blank_rows() {
    assert_reads("mask", "a.csv", format!(",,,,\n{GRID},,,,\n,,,,\n"), "", clean("mask"));
    assert_reads("paint", "a.csv", ",?,1,\n,2,?,\n,,,\n", "", "z1/2z");
    assert_refused("mask", "a.csv", &GRID.replacen('\n', "\n,,,,\n", 1), "", "blank row");
    assert_refused("paint", "a.txt", "1?\n\n??\n?2\n", "", "blank row");
}

#[test]
fn a_row_of_bare_separators_parts_layers_as_an_empty_line_does() {
    for gap in ["\n", ",\n"] {
        let text = format!("1,?\n?,?\n{gap}?,?\n?,2\n");
        let generator = open("free.toml", &[("a.csv", text.as_bytes())], "axes = 3\npaint = 'a.csv'").unwrap();
        assert_eq!(generator.grid().size(), [2, 2, 2]);
        assert_reads("paint", "a.csv", &text, "axes = 3", "1z/zz/zz/z2");
        assert_refused("paint", "a.csv", &text, "", "2 layers");
        assert_refused("source", "a.csv", &text, "", "--size 16x16x2");
    }
    assert_refused("source", "a.txt", "ab\nba\n\naa\nbb\n", "size = '9x9'", "2 layers");
    assert_refused("paint", "a.csv", "1,\n1,\n,\n,2\n1,\n", "axes = 3", "could part two layers");
}

#[test]
fn commas_within_cells_are_not_taken_for_the_separator() {
    assert_reads("source", "a.csv", "0,5;2,5\n2,5;0,5\n", "", "0,52,5/2,50,5");
    assert_reads("source", "a.csv", "3,4\t4,3\n4,3\t3,4\n", "", "3,44,3/4,33,4");
    assert_reads("mask", "a.csv", "0,0;1,0\n1,0;1,0\n", "", "_z/zz");
    assert_refused("source", "a.csv", "a;b,c\nc;b,a\n", "", "sep=;");
    assert_reads("source", "a.csv", "sep=;\na;b,c\nc;b,a\n", "", "ab,c/cb,a");
}

#[test]
fn a_header_is_skipped_in_those_of_several_files_that_have_one() {
    let headed = format!("v,w,x,y,z\n{GRID}");
    for (sample, paint) in [(GRID, "0,1,2\n?,?,1\n"), (GRID, "p,q,r\n?,?,1\n"), (&headed, "?,?,1\n")] {
        let files = [("s.csv", sample.as_bytes()), ("p.csv", paint.as_bytes())];
        let generator = open("s.csv", &files, "model = 'adjacent'\npaint = 'p.csv'\nheader = true").unwrap();
        assert_eq!(generator.model().learned.as_ref().unwrap().samples[0].size, [5, 5, 1]);
        assert_eq!(generator.grid().size(), [3, 1, 1]);
    }
}

#[test]
fn a_header_that_no_file_has_is_refused() {
    let folder = Folder::new();
    folder.write("a.csv", GRID);
    folder.write("m.txt", "#.\n##\n");
    folder.fails("generate terrain --mask m.txt --header", 2, &["header", ".csv"]);
    folder.fails("generate a.csv --mask a.csv --header", 2, &["none of the .csv files"]);
}

#[test]
fn a_stray_clear_pixel_does_not_turn_a_black_and_white_mask_inside_out() {
    let picture = |rows: [&str; 3]| {
        let image = image::RgbaImage::from_fn(4, 3, |x, y| match rows[y as usize].as_bytes()[x as usize] {
            b'w' => image::Rgba([255; 4]),
            b'b' => image::Rgba([0, 0, 0, 255]),
            _ => image::Rgba([0; 4]),
        });
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    assert_reads("mask", "a.png", picture([".bbb", "bwwb", "bbwb"]), "", "____/_zz_/__z_");
    // A drawing on a clear background is inside, whatever its colours.
    assert_reads("mask", "a.png", picture(["....", ".bb.", "..w."]), "", "____/_zz_/__z_");
    assert_reads("mask", "a.png", picture([".bbb", "bbbb", "bbbb"]), "", "_zzz/zzzz/zzzz");
}

#[test]
fn a_sample_of_one_row_makes_a_world_without_a_banned_tile() {
    let folder = Folder::new();
    folder.write("row.txt", "xxyyzzyyxx\n");
    let map = folder.ok("generate row.txt --model adjacent --origin 0 --size 30 --ban z");
    assert!(map.trim().len() == 30 && map.trim().chars().all(|tile| "xy".contains(tile)), "{map}");
}
