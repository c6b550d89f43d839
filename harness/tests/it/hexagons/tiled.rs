//! Hexagonal and staggered Tiled maps.

use std::process::Command;

use image::{Rgba, RgbaImage};

use super::*;
use crate::support::corpus;

/// A 6×6 map with these attributes, over a sheet of three 16×16 tiles whose pixels all differ.
fn write_map(folder: &Folder, attributes: &str, gid: impl Fn(usize) -> u32) -> std::path::PathBuf {
    let sheet = RgbaImage::from_fn(48, 16, |x, y| {
        Rgba([5 * x as u8, 15 * y as u8, 80, if (x + y) % 7 == 0 { 0 } else { 255 }])
    });
    sheet.save(folder.path("sheet.png")).unwrap();
    let gids: Vec<String> = (0..36).map(|site| gid(site).to_string()).collect();
    let map = format!(
        r#"<map version="1.8" {attributes} width="6" height="6">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="3" columns="3"><image source="sheet.png" width="48" height="16"/></tileset>
        <layer name="ground" width="6" height="6"><data encoding="csv">{}</data></layer></map>"#,
        gids.join(",")
    );
    folder.write("map.tmx", map)
}

fn attributes(orientation: &str, stagger: &str, [width, height, side]: [u32; 3]) -> String {
    let (index, lines) = stagger.split_once('-').unwrap();
    let axis = if lines == "rows" { "y" } else { "x" };
    format!(
        r#"orientation="{orientation}" staggeraxis="{axis}" staggerindex="{index}" tilewidth="{width}" tileheight="{height}" hexsidelength="{side}""#
    )
}

/// The gids of three colours, such that no two neighbours have the same.
fn three_colours(paper: Paper) -> Vec<u32> {
    let mut colours = vec![None; paper.sites()];
    let mut waiting = vec![(0, 0)];
    while let Some((site, colour)) = waiting.pop() {
        if colours[site].replace(colour).is_none() {
            waiting
                .extend((0..6).filter_map(|side| Some((paper.next(site, side)?, (colour + 1 + side as u32 % 2) % 3))));
        }
    }
    colours.into_iter().map(|colour| colour.unwrap() + 1).collect()
}

#[test]
fn a_map_keeps_its_stagger_and_its_six_neighbours_through_both_formats() {
    for (orientation, stagger) in
        ["hexagonal", "staggered"].into_iter().flat_map(|kind| STAGGERS.map(|stagger| (kind, stagger)))
    {
        let folder = Folder::new();
        let gids = three_colours(Paper::new(stagger, [6, 6]));
        write_map(&folder, &attributes(orientation, stagger, [14, 12, 6]), |site| gids[site]);
        for output in ["out.tmx", "out.tmj"] {
            folder.ok(&format!("generate map.tmx --size 9x7 -o {output}"));
            let again = generator(folder.path(output), &format!("stagger = '{stagger}'"));
            let met = pairs(Paper::new(stagger, [9, 7]), &again.model().learned.as_ref().unwrap().samples[0]);
            assert!(met.len() == 18 && met.iter().all(|(a, _, b)| a != b), "{orientation} {stagger}: {met:?}");
        }
    }
}

#[test]
fn a_walk_on_a_staggered_map_does_not_pass_between_the_corners_of_diamonds() {
    for stagger in STAGGERS {
        let folder = Folder::new();
        let is_on_line = |site: usize| if stagger.ends_with("rows") { site / 6 == 2 } else { site % 6 == 2 };
        for (orientation, regions) in [("hexagonal", 1.0), ("staggered", 6.0)] {
            let file = write_map(&folder, &attributes(orientation, stagger, [16, 8, 4]), |site| {
                1 + u32::from(is_on_line(site))
            });
            for (walkable, expected) in
                [("'1'", [regions, 0.0]), ("['0', '1']", [if orientation == "staggered" { 1.0 } else { regions }, 0.0])]
            {
                let generator = generator(&file, &format!("walkable = {walkable}\nmetrics = 'regions,loops'"));
                let sample = generator.model().learned.as_ref().unwrap().samples[0].clone();
                assert_eq!(measure(&generator, sample), expected, "{orientation} {stagger} {walkable}");
            }
        }
    }
}

#[test]
fn an_infinite_map_that_begins_in_an_odd_row_is_staggered_the_other_way() {
    let folder = Folder::new();
    let file = write_map(&folder, &attributes("hexagonal", "odd-rows", [14, 12, 6]), |_| 1);
    let map = folder.read("map.tmx").replace("<map ", r#"<map infinite="1" "#);
    let map = map
        .replace(r#""csv">"#, r#""csv"><chunk x="2" y="-3" width="6" height="6">"#)
        .replace("</data>", "</chunk></data>");
    std::fs::write(file, map).unwrap();
    folder.ok("generate map.tmx --stagger even-rows -o out.tmx");
    assert!(folder.read("out.tmx").contains(r#"staggerindex="even""#));
}

#[test]
fn a_marker_is_written_at_the_middle_of_its_hexagon() {
    let folder = Folder::new();
    folder.write("caves.toml", CAVES);
    folder.ok("generate caves.toml --size 4 --path 0,0:2,1 --start-goal -o out.tmx");
    let written = folder.read("out.tmx");
    assert!(
        written.contains(r#"type="start" x="7" y="8""#) && written.contains(r#"type="goal" x="42" y="20""#),
        "{written}"
    );
}

#[test]
fn a_bad_stagger_is_refused_with_its_place() {
    let folder = Folder::new();
    let good = attributes("hexagonal", "odd-rows", [14, 12, 6]);
    let cases = [
        (good.replace(r#""y""#, r#""z""#), "`staggeraxis` cannot be `z`"),
        (good.replace("odd", "third"), "write odd or even"),
        (good.replace(r#""6""#, r#""99""#), "cannot have sides of 99"),
        (good.replace(r#""6""#, r#""-1""#), "`hexsidelength` cannot be `-1`"),
    ];
    for (attributes, phrase) in cases {
        write_map(&folder, &attributes, |_| 1);
        folder.fails("generate map.tmx", 2, &["map.tmx:1", phrase]);
    }
}

/// The share of the pixels in which Tiled's picture of a level differs from ours.
#[track_caller]
fn difference_from_tiled(folder: &Folder, arguments: &str) -> f64 {
    folder.ok(&format!("generate {arguments} -o level.tmx"));
    folder.ok(&format!("generate {arguments} -o ours.png"));
    let mut rasterizer = Command::new("tmxrasterizer");
    rasterizer.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing");
    assert!(rasterizer.args([folder.path("level.tmx"), folder.path("theirs.png")]).status().unwrap().success());
    let [ours, theirs] = ["ours.png", "theirs.png"].map(|name| image::open(folder.path(name)).unwrap().into_rgba8());
    assert_eq!(ours.dimensions(), theirs.dimensions(), "{arguments}");
    let differing =
        ours.pixels().zip(theirs.pixels()).filter(|(ours, theirs)| ours != theirs && ours[3] | theirs[3] != 0);
    differing.count() as f64 / ours.pixels().len() as f64
}

#[test]
#[ignore = "needs Tiled's tmxrasterizer"]
fn tiled_draws_hexagons_as_we_do() {
    let folder = Folder::new();
    folder.write("caves.toml", CAVES);
    assert_eq!(difference_from_tiled(&folder, "realm --size 8"), 0.0);
    for stagger in STAGGERS {
        assert_eq!(difference_from_tiled(&folder, &format!("caves.toml --size 7x6 --stagger {stagger}")), 0.0);
        // Between staggered columns whose side is odd, Tiled 1.8 gains a pixel on its own grid every two columns.
        let side = if stagger.ends_with("rows") { 5 } else { 6 };
        let shapes = [
            ("hexagonal", [14, 12, 6]),
            ("hexagonal", [15, 13, side]),
            ("staggered", [16, 8, 0]),
            ("staggered", [13, 7, 0]),
        ];
        for (orientation, shape) in shapes {
            let flips = if orientation == "staggered" { 8 } else { 4 };
            let gid = |site: usize| 1 + site as u32 % 3 + (site as u32 % flips).reverse_bits();
            write_map(&folder, &attributes(orientation, stagger, shape), gid);
            assert_eq!(difference_from_tiled(&folder, "map.tmx"), 0.0, "{orientation} {stagger} {shape:?}");
        }
    }
    // Qt rounds in its own way where it turns a picture.
    write_map(&folder, &attributes("hexagonal", "odd-rows", [16, 16, 8]), |site| 1 + (site as u32 % 16).reverse_bits());
    let difference = difference_from_tiled(&folder, "map.tmx");
    assert!(difference < 0.02, "{difference}");
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn the_hexagonal_map_of_the_corpus_gives_its_own_neighbours_and_tiled_draws_them_as_we_do() {
    let file = corpus("tiled/hexagonal-mini.tmx");
    let (generator, paper) = (generator(&file, ""), Paper::new("odd-rows", [20, 20]));
    let known = pairs(paper, &generator.model().learned.as_ref().unwrap().samples[0]);
    for seed in 0..5 {
        assert!(pairs(paper, &generator.generate(seed).unwrap().map).is_subset(&known));
        assert_eq!(difference_from_tiled(&Folder::new(), &format!("{file:?} --seed {seed}")), 0.0);
    }
}
