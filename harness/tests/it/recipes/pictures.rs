//! Pictures cut into tiles, and tiles matched by their art.

use image::{Rgba, RgbaImage, imageops};
use wavemill::tiles::Art;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

const ISLAND: [&str; 8] =
    ["~~~~~~~~~~", "~~sss~~~~~", "~ssgssss~~", "~sggggsss~", "~sgggggss~", "~~sgggss~~", "~~sssss~~~", "~~~~~~~~~~"];

/// The island with cells of `side` pixels, each of one colour or with a grain that its kind shares.
fn island(side: u32, has_grain: bool) -> RgbaImage {
    RgbaImage::from_fn(10 * side, 8 * side, |x, y| {
        let cell = ISLAND[(y / side) as usize].as_bytes()[(x / side) as usize];
        let grain = xxhash_rust::xxh3::xxh3_64(&[cell, (x % side) as u8, (y % side) as u8]) as u8;
        Rgba([cell.wrapping_mul(37), cell, if has_grain { grain & 64 } else { 0 }, 255])
    })
}

fn save(folder: &Folder, name: &str, image: &RgbaImage) {
    image.save(folder.path(name)).unwrap();
}

/// A sheet of tiles with this margin and spacing, on a transparent ground.
fn sheet(tiles: &[RgbaImage], columns: u32, margin: u32, spacing: u32) -> RgbaImage {
    let step = tiles[0].width() + spacing;
    let length = |count: u32| 2 * margin + count * step - spacing;
    let mut sheet = RgbaImage::new(length(columns), length((tiles.len() as u32).div_ceil(columns)));
    for (index, tile) in (0..).zip(tiles) {
        let [x, y] = [index % columns, index / columns].map(|at| i64::from(margin + at * step));
        imageops::replace(&mut sheet, tile, x, y);
    }
    sheet
}

fn arts(generator: &Generator) -> Vec<RgbaImage> {
    let image = |art: &Art| match art {
        Art::Image(image) => (**image).clone(),
        _ => panic!("a tile has no picture"),
    };
    generator.tileset().tiles.iter().map(|tile| image(&tile.art)).collect()
}

/// A tile of 5×5 pixels with a line of this shade from its middle to each side named by its initial.
fn pipe(sides: &str, shade: u8) -> RgbaImage {
    RgbaImage::from_fn(5, 5, |x, y| {
        let arms = [('n', x == 2 && y <= 2), ('e', y == 2 && x >= 2), ('s', x == 2 && y >= 2), ('w', y == 2 && x <= 2)];
        let is_line = arms.iter().any(|&(side, is_on)| is_on && sides.contains(side));
        Rgba(if is_line { [shade, 0, 0, 255] } else { [0, 0, 0, 255] })
    })
}

/// How many pixels differ from the one across a seam, in a picture of tiles of 5 pixels.
fn broken_seams(picture: &RgbaImage) -> usize {
    let is_broken = |&(x, y, pixel): &(u32, u32, &Rgba<u8>)| {
        x > 0 && x % 5 == 0 && picture[(x - 1, y)] != *pixel || y > 0 && y % 5 == 0 && picture[(x, y - 1)] != *pixel
    };
    picture.enumerate_pixels().filter(is_broken).count()
}

fn open(folder: &Folder, name: &str) -> RgbaImage {
    image::open(folder.path(name)).unwrap().into_rgba8()
}

#[test]
fn a_picture_of_a_tiled_map_gives_the_levels_that_the_map_gives() {
    let folder = Folder::new();
    let from_map = generator("garden", "");
    let sample = Level { map: from_map.model().learned.as_ref().unwrap().samples[0].clone(), ..Level::default() };
    let draw = |level: &Level, from: &Generator| wavemill::render::picture::draw(level, from.tileset()).unwrap();
    save(&folder, "garden.png", &draw(&sample, &from_map));
    let from_picture = generator(folder.path("garden.png"), "tile-size = 16");
    assert_eq!(from_picture.grid().size(), [32, 22, 1]);
    assert!(draw(&from_picture.generate(1).unwrap(), &from_picture) == draw(&from_map.generate(1).unwrap(), &from_map));
}

#[test]
fn a_screenshot_is_cut_after_its_margin_and_written_as_a_tiled_map_with_its_tiles() {
    let folder = Folder::new();
    save(&folder, "shot.png", &imageops::crop_imm(&island(8, true), 3, 6, 75, 58).to_image());
    folder.fails("generate shot.png", 2, &["shot.png", "--tile-size 8 --tile-margin 5x2"]);
    folder.fails("generate shot.png --tile-size 8", 2, &["shot.png", "at the right", "--tile-margin 5x2"]);
    let cut = generator(folder.path("shot.png"), "tile-size = 8\ntile-margin = [5, 2]");
    assert_eq!((cut.tileset().tiles.len(), cut.grid().size()), (3, [8, 7, 1]));

    for output in ["out.png", "out.tmx"] {
        folder.ok(&format!("generate shot.png --tile-size 8 --tile-margin 5x2 --seed 1 -o {output}"));
    }
    let written = generator(folder.path("out.tmx"), "");
    let level = Level { map: written.model().learned.as_ref().unwrap().samples[0].clone(), ..Level::default() };
    assert!(wavemill::render::picture::draw(&level, written.tileset()).unwrap() == open(&folder, "out.png"));
}

#[test]
fn a_picture_that_is_plainly_tiled_or_enlarged_is_refused_with_its_tile_size() {
    let folder = Folder::new();
    for side in [6, 8, 13, 32] {
        save(&folder, "shot.png", &island(side, true));
        folder.fails("generate shot.png", 2, &["shot.png", "made of tiles", &format!("--tile-size {side} to")]);
    }
    for side in [2, 3, 8] {
        save(&folder, "big.png", &island(side, false));
        folder.fails("generate big.png", 2, &["big.png", "enlarged", &format!("--tile-size {side} to")]);
    }
    folder.ok("generate big.png --tile-size 1 --size 8 -o out.png");
    assert_eq!(open(&folder, "out.png").dimensions(), (8, 8));
    save(&folder, "double.png", &imageops::resize(&island(8, true), 160, 128, imageops::FilterType::Nearest));
    folder.fails("generate double.png", 2, &["--tile-size 16 to"]);
}

#[test]
fn a_drawing_by_the_pixel_is_still_a_texture() {
    let folder = Folder::new();
    let shade = |is_dark: bool| Rgba([if is_dark { 0 } else { 200 }, 0, 0, 255]);
    let bricks = RgbaImage::from_fn(64, 64, |x, y| shade(y % 4 == 0 || (x + y / 4 * 4) % 8 == 0));
    let rings = RgbaImage::from_fn(64, 64, |x, y| shade((x * x + y * y).isqrt() % 7 == 0));
    for picture in [island(1, false), bricks, rings] {
        save(&folder, "texture.png", &picture);
        assert!(generator(folder.path("texture.png"), "").tileset().tiles.len() <= 3);
    }
}

#[test]
fn a_screenshot_cut_at_the_wrong_size_is_not_taken_for_a_sheet() {
    let folder = Folder::new();
    save(&folder, "shot.png", &island(15, true));
    folder.fails("generate shot.png --tile-size 16 --tile-margin 0", 2, &["shot.png", "--tile-size 15"]);
}

#[test]
fn the_sheet_of_roads_allows_no_pair_that_its_sockets_forbid_and_nearly_all_that_they_allow() {
    let folder = Folder::new();
    let roads = generator("roads", "");
    save(&folder, "sheet.png", &sheet(&arts(&roads), 10, 1, 2));
    let cut = generator(folder.path("sheet.png"), "tile-size = 16\ntile-margin = 1\ntile-spacing = 2");
    assert!(arts(&cut) == arts(&roads));
    let (mut by_sockets, mut by_pixels) = (0, 0);
    for tile in 0..roads.tileset().tiles.len() {
        for &way in roads.grid().directions() {
            let allowed: Vec<usize> = roads.model().rules.neighbours(tile, way).collect();
            by_sockets += allowed.len();
            for other in cut.model().rules.neighbours(tile, way) {
                assert!(allowed.contains(&other), "{tile} {way:?} {other}");
                by_pixels += 1;
            }
        }
    }
    assert!(10 * by_pixels > 9 * by_sockets, "{by_pixels} of {by_sockets}");
    wavemill::verify::verify(&cut, &cut.generate(1).unwrap()).unwrap();
}

#[test]
fn a_sheet_s_tiles_are_named_by_their_places_and_can_turn() {
    let folder = Folder::new();
    let tiles = [pipe("", 200), RgbaImage::new(5, 5), pipe("ns", 200), pipe("ne", 200)];
    save(&folder, "sheet.png", &sheet(&tiles, 2, 0, 0));
    let recipe =
        folder.write("pipes.toml", "source = 'sheet.png'\ntile-size = 5\n[tiles.2]\nrotate = true\ntags = 'line'");
    let names =
        |generator: Generator| generator.tileset().tiles.iter().map(|tile| tile.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(generator(&recipe, "")), ["0", "2 0", "2 1", "3"]);
    folder.ok("generate pipes.toml --symmetry 8 --count line=20 --size 12 --seed 1 -o out.png");
    assert_eq!(broken_seams(&open(&folder, "out.png")), 0);
    folder.write("gap.toml", "source = 'pipes.toml'\n[tiles.1]\nweight = 2");
    folder.fails("generate gap.toml", 2, &["gap.toml", "no tile `1`"]);
    folder.fails("generate pipes.toml --pattern-size 2", 2, &["cannot apply to a sprite sheet"]);
}

#[test]
fn separate_pictures_with_no_sockets_meet_where_their_seams_match_within_the_tolerance() {
    let folder = Folder::new();
    let mut recipe = String::new();
    for (name, tile) in [("blank", pipe("", 0)), ("bend", pipe("ne", 200)), ("line", pipe("ns", 170))] {
        save(&folder, &format!("{name}.png"), &tile);
        recipe += &format!("[tiles.{name}]\nart = '{name}.png'\nrotate = true\n");
    }
    let path = folder.write("art.toml", recipe);
    let bend_meets_line = |options: &str| {
        let built = generator(&path, options);
        let [bend, line] = ["bend 0", "line 0"].map(|name| usize::from(built.tileset().id(name).unwrap()));
        built.model().rules.neighbours(bend, wavemill::engine::Direction::North).any(|other| other == line)
    };
    assert!(bend_meets_line("") && bend_meets_line("seam-tolerance = 30") && !bend_meets_line("seam-tolerance = 29"));
    folder.ok("generate art.toml --seam-tolerance 0 --count bend=8.. --size 12 --seed 1 -o out.png");
    assert_eq!(broken_seams(&open(&folder, "out.png")), 0);

    save(&folder, "line.png", &RgbaImage::new(6, 6));
    folder.fails("generate art.toml", 2, &["art.toml", "6×6", "5×5"]);
    std::fs::remove_file(folder.path("line.png")).unwrap();
    folder.fails("generate art.toml", 2, &["line.png"]);
}

#[test]
fn what_cannot_be_cut_or_could_be_read_two_ways_is_refused_with_the_cure() {
    let folder = Folder::new();
    save(&folder, "shot.png", &island(8, true));
    save(&folder, "clear.png", &RgbaImage::new(16, 16));
    save(&folder, "either.png", &sheet(&["n", "e", "s", "w", "n", "e"].map(|sides| pipe(sides, 200)), 3, 0, 0));
    save(&folder, "noise.png", &RgbaImage::from_fn(260, 260, |x, y| Rgba([(x / 2) as u8, (y / 2) as u8, 0, 255])));
    folder.fails("generate shot.png --tile-size 0", 2, &["--tile-size", "0 pixels"]);
    folder.fails("generate shot.png --tile-size 100", 2, &["shot.png", "80×64"]);
    folder.fails("generate shot.png --tile-size 8 --symmetry 8", 2, &["--symmetry", "wrong way"]);
    folder.fails("generate shot.png --tile-size 8 --seam-tolerance 3", 2, &["cannot apply to a screenshot"]);
    folder.fails("generate shot.png --tile-size 1 --tile-margin 2", 2, &["--tile-margin"]);
    folder.fails("generate roads --tile-size 8", 2, &["--tile-size"]);
    folder.fails("generate roads --seam-tolerance 8", 2, &["no tile takes its rules from its art"]);
    folder.fails("generate clear.png --tile-size 8", 2, &["clear.png", "transparent"]);
    folder.fails("generate noise.png --tile-size 2", 2, &["noise.png", "at pixel 8,252", "16384"]);
    folder.fails("generate either.png --tile-size 5", 2, &["either.png", "--picture level or --picture sheet"]);
    for (kind, is_learned) in [("level", true), ("sheet", false)] {
        let options = format!("tile-size = 5\npicture = '{kind}'");
        assert_eq!(generator(folder.path("either.png"), &options).model().learned.is_some(), is_learned);
    }
}
