//! Levels and guides as people save them.

use image::{Rgba, RgbaImage, imageops};

use crate::support::Folder;

fn paint_over(folder: &Folder, name: &str, (x, y): (i64, i64), side: u32, colour: Rgba<u8>) {
    let mut picture = image::open(folder.path(name)).unwrap().to_rgba8();
    imageops::replace(&mut picture, &RgbaImage::from_pixel(side, side, colour), x, y);
    picture.save(folder.path("edited.png")).unwrap();
}

#[test]
fn a_picture_with_a_cell_that_is_no_tile_is_refused_with_its_place() {
    let folder = Folder::new();
    let magenta = Rgba([255, 0, 255, 255]);
    folder.ok("generate terrain --size 12x6 -o plain.png");
    for side in [8, 1] {
        paint_over(&folder, "plain.png", (24, 16), side, magenta);
        folder.fails("generate terrain --from edited.png --change 0", 2, &["edited.png, cell 3,2", "#ff00ff", "erase"]);
    }
    folder.ok("generate roads --size 6x4 -o art.png");
    let side = i64::from(image::open(folder.path("art.png")).unwrap().width() / 6);
    paint_over(&folder, "art.png", (2 * side + 1, side + 1), 2, magenta);
    for option in ["--change 0 --from", "--paint"] {
        folder.fails(&format!("generate roads {option} edited.png"), 2, &["edited.png, cell 2,1", "picture of a tile"]);
    }
}

#[test]
fn a_picture_of_a_large_level_is_read_in_its_own_smaller_blocks() {
    let folder = Folder::new();
    folder.ok("generate terrain --size 264x256 -o level.png");
    assert_eq!(image::open(folder.path("level.png")).unwrap().width(), 264 * 7);
    assert!(folder.ok("generate terrain --from level.png --change 0") == folder.ok("generate terrain --size 264x256"));
}

#[test]
fn a_picture_with_a_pixel_per_cell_is_still_a_level() {
    let folder = Folder::new();
    folder.ok("generate terrain --size 16 -o level.png");
    let picture = image::open(folder.path("level.png")).unwrap();
    picture.resize_exact(16, 16, imageops::FilterType::Nearest).save(folder.path("small.png")).unwrap();
    assert_eq!(folder.ok("generate terrain --from small.png --change 0"), folder.ok("generate terrain --size 16"));
}

#[test]
fn a_level_of_several_tiled_samples_keeps_a_stack_that_they_lack() {
    let folder = Folder::new();
    let map = |layers: &[(&str, &str)]| {
        let mut text = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">"#.to_owned();
        text += r#"<tileset firstgid="1" name="land" tilewidth="8" tileheight="8">"#;
        text += r#"<image source="land.png" width="16" height="16"/></tileset>"#;
        for (name, gids) in layers {
            text += &format!(r#"<layer name="{name}"><data encoding="csv">{gids}</data></layer>"#);
        }
        text + "</map>"
    };
    RgbaImage::from_fn(16, 16, |x, y| Rgba([x as u8 * 16, y as u8 * 16, 0, 255]))
        .save(folder.path("land.png"))
        .unwrap();
    folder.write("a.tmx", map(&[("Ground", "1,1,1,1")]));
    folder.write("b.tmx", map(&[("Ground", "1,1,1,1"), ("Top", "0,0,0,2")]));
    folder.write("level.tmx", map(&[("Ground", "3,1,1,1"), ("Top", "4,0,0,0")]));
    let source = "a.tmx b.tmx --from level.tmx --redo 1,1";
    folder.ok(&format!("generate {source} -o out.tmj"));
    folder.ok(&format!("batch {source} --jobs 1 --out run"));
    folder.ok("export run --seed 0 --format tmj -o stored");
    for name in ["out.tmj", "stored/0.tmj"] {
        let level: serde_json::Value = serde_json::from_str(&folder.read(name)).unwrap();
        assert_eq!([&level["layers"][0]["data"][0], &level["layers"][1]["data"][0]], [3, 4], "{name}");
    }
}

#[test]
fn blanks_after_a_level_or_a_guide_are_no_part_of_it() {
    let folder = Folder::new();
    let rows = "water,water,sand\nwater,sand,grass\nsand,grass,grass\n";
    let drawn = "wws\nwsg\nsgg\n";
    let files = [
        ("rows.csv", format!("{rows},,\n,,\n")),
        ("short.csv", format!("{rows},\n\n")),
        ("margin.csv", format!("{},,,,,\r\n", rows.replace('\n', ",,,\r\n"))),
        ("lines.txt", format!("{drawn}\n\n")),
        ("spaces.txt", format!("{drawn}   \n \t\n")),
    ];
    folder.write("clean.csv", rows);
    for options in ["--change 30% --from", "--size 12 --guide"] {
        let clean = folder.ok(&format!("generate terrain {options} clean.csv"));
        for (name, text) in &files {
            folder.write(name, text);
            assert_eq!(folder.ok(&format!("generate terrain {options} {name}")), clean, "{options} {name}");
        }
    }
    // A file that leaves other cells blank is read cell for cell.
    folder.write("holes.csv", "water,,sand\n,,\n");
    assert_eq!(folder.ok("generate terrain --from holes.csv --change 0").lines().count(), 2);
}

#[test]
fn a_space_is_a_free_cell_unless_it_is_a_tile() {
    let folder = Folder::new();
    folder.write("mask.txt", "###\n###\n##.\n");
    let drawn = "wwsgg\nw?sg?\n??sgg\n";
    let masked = "--size 12 --mask mask.txt --guide";
    for (drawn, options) in [
        (drawn, "--change 0 --from"),
        (drawn, "--paint"),
        (drawn, "--guide"),
        (drawn, masked),
        ("11?9\n1??9\n", "--guide"),
    ] {
        folder.write("marked.txt", drawn);
        folder.write("spaced.txt", drawn.replace('?', " "));
        let map = |name: &str| folder.ok(&format!("generate terrain {options} {name}"));
        assert_eq!(map("spaced.txt"), map("marked.txt"), "{options}");
    }
    let sample = "aa a\na  a\naaaa\n";
    folder.write("sample.txt", sample);
    assert_eq!(folder.ok("generate sample.txt --from sample.txt --change 0"), sample);
}
