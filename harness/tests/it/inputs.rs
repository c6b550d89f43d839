//! Text, CSV, PNG, recipe and XML files as people save them, broken ones, and ones past the limits.

mod saved_files;

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageFormat, Luma};
use wavemill::engine::Random;
use wavemill::model::Model;
use wavemill::{ErrorKind, Files, Generator, Recipe, Result, Source};

use crate::support::{Folder, generator};

const CSV: &str = "sea,sea,stone wall 1\nsea,forêt,forêt\nstone wall 1,sea,sea\n";
const RECIPE: &str = "size = '5x4'\nwalkable = ['a']\n[tiles.a]\nweight = 2.5\nglyph = 'é'\ncolour = '#102030'\nneighbours = ['a', 'b']\n[tiles.b]\nsockets = ['x>', 'y', 'x<', 'y']\nrotate = true\n";
const XML: &str = r#"<set><tiles><tile name="a" weight="2"/><tile name="b" symmetry="L"/></tiles>
<neighbors><neighbor left="a" right="a"/><neighbor left="b 1" right="a"/><neighbor left="b" right="b 1"/></neighbors>
<subsets><subset name="s"><tile name="a"/></subset></subsets></set>"#;

fn open(name: &str, bytes: &[u8], options: &str) -> Result<Source> {
    let files = Files::default();
    files.insert(Path::new(name), bytes);
    Source::open_in(files, Path::new(name), Recipe::from_toml(options)?)
}

/// A sample as it was read: the names in each row.
fn read(name: &str, bytes: impl AsRef<[u8]>, options: &str) -> Result<Vec<Vec<String>>> {
    let model = Model::build(&open(name, bytes.as_ref(), &format!("model = 'adjacent'\n{options}"))?)?;
    let sample = model.learned.unwrap().samples.remove(0);
    let names = |row: &[u16]| row.iter().map(|&tile| model.tileset[tile].name.clone()).collect();
    Ok(sample.tiles.chunks(sample.size[0]).map(names).collect())
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, phrases: &[&str]) {
    let error = open(name, bytes.as_ref(), "").and_then(Generator::new).err().expect("it is refused");
    let text = error.to_string();
    assert!(error.kind() == ErrorKind::Input && text.contains(name), "{text}");
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

/// The text as editors save it.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let texts =
        [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), format!("{text}\n \n\n"), text.trim_end().to_owned()];
    let wide = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    texts.into_iter().map(String::into_bytes).chain([wide]).collect()
}

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn every_kind_of_text_file_gives_the_same_map_however_it_is_saved() {
    for (name, text) in [
        ("a b.TXT", "~~界\n~é界\n👩‍🎨é~\n"),
        ("a.txt", "# #\n   \n## \n"),
        ("a.CSV", CSV),
        ("a.Toml", RECIPE),
        ("a.XML", XML),
    ] {
        let options = if text == RECIPE || text == XML { "" } else { "model = 'adjacent'\nperiodic-input = true" };
        let map = |bytes: &[u8]| Generator::new(open(name, bytes, options)?)?.generate(1).map(|level| level.map);
        let clean = map(text.as_bytes()).unwrap();
        // Trimming the end of a drawing with spaces takes a tile away.
        for bytes in savings(text).into_iter().filter(|bytes| !bytes.ends_with(b"##")) {
            assert_eq!(map(&bytes).map_err(|error| error.to_string()), Ok(clean.clone()), "{name}");
        }
    }
}

#[test]
fn a_spreadsheets_habits_do_not_change_a_csv_sample() {
    let each_line = |change: fn(&str) -> String| CSV.lines().map(change).collect::<String>();
    let habits = [
        CSV.replace(',', " , "),
        CSV.replace('\n', "\r"),
        format!("sep=;\n{}", CSV.replace(',', ";")),
        each_line(|line| format!("{line},\n,,,\n")),
        each_line(|line| format!(",,{line}\n\n")),
        each_line(|line| format!("\"{}\"\n", line.replace(',', "\", \""))),
    ];
    for text in habits {
        assert_eq!(read("a.csv", &text, "").unwrap(), read("a.csv", CSV, "").unwrap(), "{text}");
    }
}

#[test]
fn the_separator_is_found_on_small_grids_whatever_the_tiles_are_called() {
    let names =
        ["#", "~", "|", "^", "&", "/", "'", ".", "-1", "0", "10", "a b", "a/b", "x:y", "it's", "a,b", "a;b", "\""];
    let mut random = Random::new(3, 0);
    for round in 0..1500 {
        let separator = [",", ";", "\t"][round % 3];
        let used: Vec<&str> = (0..3).map(|_| names[random.below(names.len())]).collect();
        let (width, height) = (2 + random.below(5), 1 + random.below(5));
        let grid: Vec<Vec<&str>> = (0..height).map(|_| (0..width).map(|_| used[random.below(3)]).collect()).collect();
        let quote = |name: &&str| {
            if name.contains([',', ';', '"']) { format!("\"{}\"", name.replace('"', "\"\"")) } else { name.to_string() }
        };
        let text: String =
            grid.iter().map(|row| row.iter().map(quote).collect::<Vec<_>>().join(separator) + "\n").collect();
        assert_eq!(
            read("a.csv", &text, "header = false").unwrap_or_else(|error| panic!("{text}{error}")),
            grid,
            "{text}"
        );
    }
}

#[test]
fn a_name_may_hold_another_separator_without_quotes() {
    assert_eq!(read("a.csv", "a;b,c;a\na;a;a\nb,c;a;a\n", "").unwrap()[0], ["a", "b,c", "a"]);
    assert_eq!(read("a.csv", "a,;,a\na,a,a\n;,a,a\n", "").unwrap()[0], ["a", ";", "a"]);
}

#[test]
fn a_header_row_is_never_taken_for_tiles_unasked() {
    let text = format!("A,B,C\n{CSV}");
    assert_refused("a.csv", &text, &["a.csv:1", "header", "--header"]);
    assert_eq!(read("a.csv", &text, "header = true").unwrap(), read("a.csv", CSV, "").unwrap());
    assert_eq!(read("a.csv", &text, "header = false").unwrap().len(), 4);
    assert_refused("a.csv", format!("0,1,2,3,4,5,6,7\n{}", "0,1,1,0,0,1,1,0\n".repeat(3)), &["header"]);
    assert_eq!(read("a.csv", ",0,1\n0,a,b\n1,b,a\n", "").unwrap(), [["a", "b"], ["b", "a"]]);
}

#[test]
fn spaces_are_tiles_in_a_drawing_and_padding_after_a_box() {
    assert_eq!(read("a.txt", "ab  \nba \n", "").unwrap(), [["a", "b"], ["b", "a"]]);
    assert_eq!(read("a.txt", "a \naa\n", "").unwrap(), [["a", " "], ["a", "a"]]);
    assert_refused("a.txt", "a b a\nb b a\n", &["separator"]);
    assert_refused("a.txt", " a \n a\naaa\n", &["a.txt:2", "spaces are tiles"]);
}

#[test]
fn a_broken_file_is_refused_with_the_place_and_the_mend() {
    assert_refused("a.txt", "abc\nabc\nab\nabc\n", &["a.txt:3", "2 wide", "help:"]);
    assert_refused("a.txt", b"ab\n\xe9b\n", &["line 2", "UTF-8"]);
    assert_refused("a.csv", format!("My level,,\n{CSV}"), &["a.csv:1", "title"]);
    assert_refused("a.csv", "a,b,a\na,,b\n", &["a.csv:2", "cell 2"]);
    assert_refused("a.csv", "a,b\na,\"b\na,b\n", &["a.csv:2", "quotes"]);
    assert_refused("a.csv", "\n\n", &["empty"]);
    assert_refused("a.png", &png(image::GrayImage::new(9, 9))[..50], &["cut short"]);
    assert_refused("a.xml", &XML[..100], &["cut short"]);
    assert_refused("a.xml", XML.replace("left=\"b\"", "left=\"c\""), &["a.xml:2", "unknown tile `c`"]);
    assert_refused("a.toml", RECIPE.replace("size", "sise"), &["a.toml:1", "did you mean `size`"]);
    assert_refused("a.toml", RECIPE.replace("size", "size\u{a0}"), &["a.toml:1", "help:"]);
    for weight in ["-1", "nan", "inf"] {
        assert_refused("a.toml", RECIPE.replace("2.5", weight), &["a.toml:4", "not a weight"]);
        assert_refused("a.xml", XML.replace("\"2\"", &format!("\"{weight}\"")), &["a.xml:1", "not a weight"]);
    }
}

/// A PNG made by hand, for the kinds that `image` does not write. `rows` have their filter bytes.
fn raw_png([width, height]: [u32; 2], depth: u8, colour_type: u8, palette: &[u8], rows: &[u8]) -> Vec<u8> {
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[depth, colour_type, 0, 0, 0]].concat();
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut packed, rows).unwrap();
    let chunks =
        [(b"IHDR", header), (b"PLTE", palette.to_vec()), (b"IDAT", packed.finish().unwrap()), (b"IEND", Vec::new())];
    let mut bytes = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, data) in chunks.into_iter().filter(|(kind, data)| *kind != b"PLTE" || !data.is_empty()) {
        let body = [&kind[..], &data].concat();
        bytes.extend([&(data.len() as u32).to_be_bytes()[..], &body, &crc32fast::hash(&body).to_be_bytes()].concat());
    }
    bytes
}

#[test]
fn every_kind_of_png_gives_the_same_sample() {
    let grey = DynamicImage::from(image::GrayImage::from_fn(2, 2, |x, y| Luma([if x == y { 0 } else { 255 }])));
    let kinds = [
        png(grey.to_luma8()),
        png(grey.to_luma16()),
        png(grey.to_luma_alpha8()),
        png(grey.to_luma_alpha16()),
        png(grey.to_rgb8()),
        png(grey.to_rgb16()),
        png(grey.to_rgba8()),
        png(grey.to_rgba16()),
        raw_png([2, 2], 1, 0, &[], &[0, 0x40, 0, 0x80]),
        raw_png([2, 2], 4, 3, &[255, 255, 255, 0, 0, 0, 0, 0, 0], &[0, 0x10, 0, 0x02]),
    ];
    for bytes in kinds {
        assert_eq!(read("a.PNG", bytes, "").unwrap(), [["#000000", "#ffffff"], ["#ffffff", "#000000"]]);
    }
    let hidden = image::RgbaImage::from_fn(2, 1, |x, _| image::Rgba([x as u8, 9, 9, 0]));
    assert_eq!(read("a.png", png(hidden), "").unwrap(), [["#00000000"; 2]]);
}

#[cfg(target_os = "linux")]
#[test]
fn input_past_a_limit_is_refused_under_a_memory_cap() {
    let folder = Folder::new();
    folder.write("wide.png", raw_png([1 << 20, 1 << 20], 8, 6, &[], &[0]));
    folder.write("large.png", raw_png([8192, 8192], 16, 6, &[], &[0]));
    folder.write("line.csv", "a,".repeat(3 << 20));
    folder.write("loop.toml", "source = 'loop.toml'");
    folder.write("deep.toml", format!("size = {}", "[".repeat(100_000)));
    for (name, megabytes) in [("big.txt", 300), ("big.toml", 9), ("big.xml", 9)] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(megabytes << 20).unwrap();
    }
    let limits =
        ["wide.png", "large.png", "line.csv", "big.txt", "big.toml", "big.xml"].map(|source| (source, "limit"));
    for (source, phrase) in limits.into_iter().chain([
        ("loop.toml", "16 deep"),
        ("deep.toml", "depth"),
        ("terrain --size 100000", "67108864 cells"),
        ("terrain --size 4294967296x4294967296", "cells"),
    ]) {
        let script = format!("ulimit -v 200000; exec \"$0\" generate {source}");
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_wavemill")]).current_dir(folder.path("")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(phrase) && said.len() < 2000, "{source}: {said}");
    }
}

#[test]
fn mutated_files_give_a_generator_or_an_error_and_never_a_panic() {
    let picture = raw_png([2, 2], 4, 3, &[255, 255, 255, 0, 0, 0], &[0, 0x10, 0, 0x01]);
    let originals = [
        ("a.txt", "ab é\nba a\n\naa界a\nbbab\n".as_bytes()),
        ("a.csv", CSV.as_bytes()),
        ("a.toml", RECIPE.as_bytes()),
        ("a.xml", XML.as_bytes()),
        ("a.png", &picture),
    ];
    let scraps = [
        "\"",
        "'",
        ",",
        ";",
        "\t",
        "\n",
        "\r",
        " ",
        "\0",
        "é",
        "\u{301}",
        "\u{feff}",
        "<",
        "[",
        "=",
        "-1",
        "0",
        "99999999999",
        "sep=",
    ];
    let rounds = std::env::var("WAVEMILL_FUZZ_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    let mut accepted = 0;
    for round in 0..rounds {
        let ((name, original), mut random) = (originals[round % originals.len()], Random::new(round as u64, 0));
        let mut bytes = original.to_vec();
        for _ in 0..=random.below(3) {
            let start = random.below(bytes.len() + 1);
            let end = bytes.len().min(start + random.below(4));
            let with = match random.below(4) {
                0 => Vec::new(),
                1 => original.iter().skip(random.below(original.len())).take(12).copied().collect(),
                _ => scraps[random.below(scraps.len())].into(),
            };
            bytes.splice(start..end, with);
        }
        let options = if round % 2 == 0 { "size = 4\nbudget = 1000" } else { "size = '3x3x2'\nbudget = 1000" };
        let attempt = || match open(name, &bytes, options).and_then(Generator::new) {
            Ok(generator) => {
                wavemill::diagnose::warnings(&generator);
                generator.generate(0).map_err(|error| error.to_string())
            }
            Err(error) => Err(error.to_string()),
        };
        let outcome = std::panic::catch_unwind(attempt).map(|map| map.is_ok());
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("{name}: {:?}", String::from_utf8_lossy(&bytes))));
    }
    assert!(accepted > rounds / 100, "only {accepted} mutants got as far as a map");
}

#[test]
fn hostile_names_stay_text_in_csv_and_come_back_as_they_were() {
    let names = ["=1+1", "+A1", "-inf", "@SUM(A1)", "'=x", "a;=1+1", "<script>", "../x", "a,\"b\"", "-1", "-"];
    let folder = Folder::new();
    let tile = |(name, glyph)| format!("tiles.{name:?} = {{ sockets = 's', glyph = '{glyph}' }}\n");
    let pins: Vec<String> = (0..names.len()).zip('A'..).map(|(x, glyph)| format!("{x},0={glyph}")).collect();
    let tiles: String = names.iter().zip('A'..).map(tile).collect();
    folder.write("a.toml", format!("size = '{}x1'\npin = {pins:?}\n{tiles}", names.len()));
    folder.ok("generate a.toml -o m.csv");
    let written = folder.read("m.csv");
    assert_eq!(written, "'=1+1,'+A1,'-inf,'@SUM(A1),''=x,\"a;=1+1\",<script>,../x,\"a,\"\"b\"\"\",-1,-\n");
    assert_eq!(read("m.csv", written, "").unwrap(), [names]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    for command in [
        "generate terrain",
        "generate terrain --json",
        "check terrain --jobs 1",
        "explain terrain",
        "datasets",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(command).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(0), "{command}");
    }
}

#[test]
fn an_accent_is_one_tile_in_either_unicode_form() {
    let folder = Folder::new();
    let samples = [("s.txt", "\u{e9}e\u{301}x\nx\u{e9}\u{e9}\n"), ("s.csv", "\u{e9},e\u{301},x\nx,\u{e9},\u{e9}\n")];
    for (name, sample) in samples {
        let tileset = generator(folder.write(name, sample), "model = 'adjacent'").tileset().clone();
        assert_eq!((tileset.tiles.len(), tileset.select("e\u{301}").unwrap()), (2, vec![0]));
    }
}

#[test]
fn no_command_writes_over_a_file_that_it_read() {
    let folder = Folder::new();
    folder.ok("generate island -o tiles.png --size 6");
    folder.write("sample.txt", "ab\nba\n");
    folder.write("sketch.txt", "w??\n???\n");
    folder.write("over.toml", "source = 'sample.txt'\nmodel = 'adjacent'");
    let all = || ["tiles.png", "sample.txt", "sketch.txt"].map(|name| std::fs::read(folder.path(name)).unwrap());
    let before = all();
    for command in [
        "generate sample.txt --model adjacent -o ./sample.txt",
        &format!("generate over.toml -o '{}'", folder.path("sample.txt").display()),
        "generate terrain --paint sketch.txt -o sketch.txt",
        "explain tiles.png --model adjacent -o tiles.png",
        "check tiles.png --model adjacent --jobs 1 --out . --overwrite",
    ] {
        folder.fails(command, 2, &["is an input"]);
    }
    assert_eq!(all(), before);
    folder.ok("generate terrain -o sketch.txt");
}
