//! Tiles of several cells.

use image::{Rgba, RgbaImage, imageops};
use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

const FARM: &str = "size = '14x11'
walkable = 'grass'
[tiles.grass]
sockets = 'grass'
weight = 2
[tiles.barn]
size = '3x2'
sockets = 'grass'
rotate = true
";

/// Sockets that do not always fit together, so that cells die.
const TANGLE: &str = "size = '12x10'
[tiles.one]
sockets = ['c', 'a', 'b', 'b']
rotate = true
[tiles.two]
sockets = ['a', 'a', 'a', 'c']
[tiles.three]
sockets = ['c', 'b', 'c', 'b']
[tiles.barn]
size = '3x2'
sockets = ['b', 'a', 'b', 'b']
rotate = true
";

fn build(recipe: &str, options: &str) -> Generator {
    let folder = Folder::new();
    folder.write("mask.txt", "..####..\n.######.\n####.###\n########\n..###...\n");
    let options = options.replace("mask.txt", &folder.path("mask.txt").to_string_lossy());
    generator(folder.write("farm.toml", recipe), &options)
}

/// The cells of each barn, found from the tiles' names alone. Fails if one lacks a cell.
#[track_caller]
fn barns(generator: &Generator, level: &Level) -> Vec<Vec<[usize; 2]>> {
    let [width, height, _] = level.map.size;
    let name = |[x, y]: [usize; 2]| generator.tileset()[level.map.at([x, y, 0])].name.as_str();
    let shapes: [(usize, [&str; 6]); 2] = [
        (3, ["barn.0 0", "barn.1 0", "barn.2 0", "barn.3 0", "barn.4 0", "barn.5 0"]),
        (2, ["barn.2 1", "barn.5 1", "barn.1 1", "barn.4 1", "barn.0 1", "barn.3 1"]),
    ];
    let wraps = generator.grid().wrap()[0];
    let mut barns = Vec::new();
    for [x, y, _] in level.map.positions() {
        for (columns, names) in shapes.iter().filter(|(_, names)| names[0] == name([x, y])) {
            let cells = (0..6).map(|index| [x + index % columns, y + index / columns]);
            assert!(wraps || cells.clone().all(|[x, y]| x < width && y < height), "the edge cuts {x},{y}");
            let cells: Vec<_> = cells.map(|[x, y]| [x % width, y % height]).collect();
            assert_eq!(cells.iter().map(|&cell| name(cell)).collect::<Vec<_>>(), names);
            barns.push(cells);
        }
    }
    let held = level.map.positions().filter(|&[x, y, _]| name([x, y]).starts_with("barn")).count();
    assert_eq!(held, 6 * barns.len());
    barns
}

/// The barns of a few levels, which the verifier passes.
#[track_caller]
fn barns_of_levels(generator: &Generator) -> Vec<Vec<Vec<[usize; 2]>>> {
    let of_seed = |seed| {
        let level = generator.generate(seed).unwrap_or_else(|error| panic!("{error}"));
        verify(generator, &level).unwrap();
        barns(generator, &level)
    };
    (0..12).map(of_seed).collect()
}

#[test]
fn no_edge_mask_or_post_pass_cuts_a_large_tile() {
    let options = [
        "",
        "periodic = true",
        "mask = 'mask.txt'\nsize = '16x15'",
        "connect = true",
        "fix = 'carve'\nbreak-rules = true\ncount = 'barn=7'",
    ];
    for options in options {
        let levels = barns_of_levels(&build(FARM, options));
        assert!(levels.iter().all(|barns| !barns.is_empty()), "{options}");
    }
}

#[test]
fn the_filler_never_stands_in_for_a_part() {
    let filled = build(TANGLE, "filler = 'rubble'");
    let mut with_filler = 0;
    for seed in 0..100 {
        let level = filled.generate(seed).unwrap();
        verify(&filled, &level).unwrap();
        let cells = |part: usize| {
            let tiles = filled.tileset().select(&format!("barn.{part}")).unwrap();
            level.map.tiles.iter().filter(|tile| tiles.contains(tile)).count()
        };
        assert!((1..6).all(|part| cells(part) == cells(0)));
        with_filler += usize::from(level.filled > 0 && cells(0) > 0);
    }
    assert!(with_filler > 10);
}

#[test]
fn a_large_tile_counts_as_one_and_a_percentage_counts_its_cells() {
    for (count, expected) in [("barn=3", 3), ("barn=1", 1), ("barn=20%", 6)] {
        let levels = barns_of_levels(&build(FARM, &format!("count = '{count}'")));
        assert!(levels.iter().all(|barns| barns.len() == expected), "{count}");
    }
}

#[test]
fn a_pin_places_the_north_west_cell_of_a_large_tile() {
    let levels = barns_of_levels(&build(FARM, "pin = '4,5=barn'"));
    assert!(levels.iter().all(|barns| barns.iter().any(|cells| cells[0] == [4, 5])));
    let folder = Folder::new();
    folder.write("farm.toml", FARM);
    folder.fails("generate farm.toml --pin 13,2=barn", 4, &["--pin 13,2=barn", "east edge"]);
}

#[test]
fn a_large_tile_of_weight_0_stands_only_where_it_is_asked_for() {
    let rare = format!("{FARM}weight = 0");
    for (options, expected) in
        [("", 0), ("pin = '4,5=barn'", 1), ("pin = '1..3,1..2=barn'", 1), ("count = 'barn=2'", 2)]
    {
        assert!(barns_of_levels(&build(&rare, options)).iter().all(|barns| barns.len() == expected), "{options}");
    }
}

#[test]
fn spacing_is_the_gap_between_the_nearest_cells_of_two_large_tiles() {
    let mut gaps = Vec::new();
    for barns in barns_of_levels(&build(FARM, "spacing = 'barn=3'")) {
        for (index, one) in barns.iter().enumerate() {
            for a in one {
                gaps.extend(barns[..index].iter().flatten().map(|b| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])));
            }
        }
    }
    assert_eq!(gaps.into_iter().min(), Some(3));
    barns_of_levels(&build(FARM, "spacing = 'barn=3'\nperiodic = true\ncount = 'barn=2..'"));
}

#[test]
fn the_verifier_finds_a_cut_tile_a_wrong_count_and_a_narrow_gap() {
    let plain = build(FARM, "filler = 'rubble'\ncount = 'barn=8'");
    let level = plain.generate(1).unwrap();
    let [x, y] = barns(&plain, &level)[0][4];
    let mut cut = Level { filled: 1, ..level.clone() };
    cut.map.tiles[y * 14 + x] = plain.tileset().id("rubble").unwrap();
    assert!(verify(&plain, &cut).unwrap_err().reason.contains("not whole"));
    for constraint in ["count = 'barn=48'", "spacing = 'barn=4'", &format!("pin = '{x},{y}=barn'")] {
        assert!(verify(&build(FARM, constraint), &level).is_err(), "{constraint}");
    }
}

#[test]
fn art_and_sockets_turn_with_the_whole_tile() {
    let folder = Folder::new();
    let art = RgbaImage::from_fn(6, 4, |x, y| Rgba([40 * x as u8, 60 * y as u8, 0, 255]));
    art.save(folder.path("hall.png")).unwrap();
    let hall = "[tiles.hall]\nsize = '3x2'\nart = 'hall.png'\nrotate = true\nreflect = true\n\
        sockets = ['grass', 'grass', 'door, grass, grass', 'grass']\n";
    let others = "[tiles.grass]\nsockets = 'grass'\n[tiles.step]\nsockets = ['door', 'grass', 'grass', 'grass']\n";
    let path = folder.write("hall.toml", format!("{hall}{others}rotate = true\n"));
    let turned = imageops::rotate270(&art);
    for (variant, size, expected) in
        [(0, "3x2", &art), (1, "2x3", &turned), (5, "2x3", &imageops::flip_horizontal(&turned))]
    {
        folder.ok(&format!("generate hall.toml --size {size} --pin '0,0=hall {variant}' -o out.png"));
        assert!(image::open(folder.path("out.png")).unwrap().into_rgba8() == *expected, "{variant}");
    }
    // Clockwise, the south side begins at the east. A quarter turn takes that cell to the north of the east side.
    for (variant, door) in [(0, [3, 3, 0]), (1, [3, 1, 0]), (4, [1, 3, 0])] {
        let built = generator(&path, &format!("size = 6\npin = '1,1=hall {variant}'\ncount = 'hall=1'"));
        assert_eq!(built.tileset()[built.generate(1).unwrap().map.at(door)].family(), "step", "{variant}");
    }
    let mirrored = generator(&path, "size = 12\nmirror = 'x'\ncount = 'hall=2'");
    verify(&mirrored, &mirrored.generate(1).unwrap()).unwrap();
}

#[test]
fn lists_of_neighbours_speak_of_the_outer_sides_alone() {
    let listed =
        "size = '14x11'\n[tiles.grass]\nneighbours = ['grass', 'barn']\n[tiles.barn]\nsize = '3x2'\nrotate = true";
    assert!(barns_of_levels(&build(listed, "")).iter().all(|barns| !barns.is_empty()));
}

#[test]
fn large_tiles_stay_whole_in_3d_and_across_the_windows_of_a_world() {
    let tower = build(
        "size = '5x5x4'\n[tiles.air]\nsockets = 'a'\n[tiles.tower]\nsize = '2x1x3'\nsockets = 'a'",
        "count = 'tower=3'",
    );
    let level = tower.generate(1).unwrap();
    verify(&tower, &level).unwrap();
    assert_eq!(level.map.tiles.iter().filter(|&&tile| tower.tileset()[tile].family() == "tower").count(), 18);

    let wide = build(FARM, "origin = '0,0'\nsize = '20x8'").generate(1).unwrap();
    let window = build(FARM, "origin = '7,0'\nsize = '6x8'");
    let level = window.generate(1).unwrap();
    verify(&window, &level).unwrap();
    assert!(level.map.positions().all(|[x, y, z]| level.map.at([x, y, z]) == wide.map.at([x + 7, y, z])));
}

#[test]
fn a_large_tile_that_cannot_be_made_is_refused_with_its_line() {
    let folder = Folder::new();
    RgbaImage::new(7, 4).save(folder.path("odd.png")).unwrap();
    let cases = [
        ("size = '32x48'\nsockets = 'a'", "not in pixels"),
        ("size = '2x2x2'\nsockets = 'a'", "2D"),
        ("size = 2\nsockets = ['a, a, a', 'a', 'a', 'a']", "2 cells of the north side"),
        ("size = 2\nsockets = 'a'\nart = 'odd.png'", "7×4"),
    ];
    for (table, phrase) in cases {
        folder.write("bad.toml", format!("[tiles.barn]\n{table}"));
        folder.fails("generate bad.toml", 2, &["bad.toml:", phrase]);
    }
    folder.write("farm.toml", FARM);
    folder.fails("generate farm.toml --filler 'barn.0 0'", 2, &["--filler", "one cell"]);
    folder.fails("generate farm.toml --count barn=2%..30", 2, &["--count", "two counts"]);
    folder.write("over.toml", "source = 'island'\n[tiles.forest]\nsize = 2");
    folder.fails("generate over.toml", 2, &["over.toml", "states rules"]);
}

#[test]
fn refinement_moves_large_tiles_whole() {
    let folder = Folder::new();
    let guide = folder.write("guide.csv", "barn,grass\n");
    folder.write("farm.toml", FARM);
    folder.ok("generate farm.toml --seed 99 -o level.csv");
    let level = folder.path("level.csv");
    for options in [
        "improve = 'regions=4'".to_owned(),
        "share = 'barn=40%'\nconnect = true".to_owned(),
        "share = 'barn=40%'\nperiodic = true".to_owned(),
        "share = 'barn=40%'\nmask = 'mask.txt'\nsize = '16x15'".to_owned(),
        "share = 'barn=20%'\nspacing = 'barn=3'".to_owned(),
        format!("from = {level:?}\nchange = 0.4"),
    ] {
        assert!(barns_of_levels(&build(FARM, &options)).iter().all(|barns| !barns.is_empty()), "{options}");
    }
    for (share, count) in [("12%", 3), ("47%", 12)] {
        let levels = barns_of_levels(&build(FARM, &format!("share = 'barn={share}'")));
        assert_eq!(Vec::from_iter(levels.iter().map(Vec::len)), [count; 12], "{share}");
    }
    for barns in barns_of_levels(&build(FARM, &format!("guide = {guide:?}"))) {
        let west = barns.iter().flatten().filter(|[x, _]| *x < 7).count();
        assert!(west >= 48 && 6 * barns.len() - west <= 12, "{barns:?}");
    }
}

#[test]
fn large_tiles_are_whole_in_the_rooms_and_in_the_layout_of_stages() {
    let folder = Folder::new();
    let small = "[tiles.fence]\nsockets = 'grass'\nweight = 0.001\n[tiles.gate]\nsockets = 'grass'\nweight = 0.001\n";
    folder.write("yard.toml", FARM.replace("walkable = 'grass'", "walkable = ['grass', 'gate']") + small);
    folder.write("fields.toml", "size = '3x2'\nwalkable = 'yard'\ntiles.yard.neighbours = 'yard'");
    let manor = "tiles.yard.sockets = 'a'\ntiles.manor = { size = '2x1', sockets = 'a' }";
    folder.write("estate.toml", format!("size = '4x2'\nwalkable = ['yard', 'manor']\ncount = 'manor=2'\n{manor}"));
    let walled = "border = 'fence'\ndoor = 'gate'";
    for (layout, rooms) in [
        ("fields", vec![("yard", walled.to_owned())]),
        ("fields", vec![("yard", format!("{walled}\nmerge = 2"))]),
        ("fields", vec![("yard", String::new())]),
        ("estate", vec![("yard", walled.to_owned()), ("manor", walled.to_owned())]),
    ] {
        let mut recipe = format!("[layout]\nsource = '{layout}.toml'\nscale = '8x7'\n");
        for (name, options) in rooms {
            recipe += &format!("[rooms.{name}]\nsource = 'yard.toml'\n{options}\n");
        }
        let generator = generator(folder.write("farm.toml", &recipe), "");
        assert!(barns_of_levels(&generator).iter().all(|barns| !barns.is_empty()), "{recipe}");
        let mut cut = generator.generate(0).unwrap();
        let [x, y] = barns(&generator, &cut)[0][5];
        cut.map.tiles[generator.grid().site([x, y, 0])] = generator.tileset().id("grass").unwrap();
        assert!(verify(&generator, &cut).unwrap_err().reason.contains("not whole"), "{recipe}");
    }
}
