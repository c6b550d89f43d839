//! Tiled maps: reading, learning, painting, writing and drawing.

mod json;
mod mirrors;
mod painting;
mod rasterizer;
mod reading;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{Rgba, RgbaImage};
use wavemill::formats::{Output, picture};
use wavemill::recipe::ModelKind;
use wavemill::verify::verify;
use wavemill::{Generator, Level, Marker, Source};

use crate::support::{Folder, generator};

const H: u32 = 1 << 31;
const V: u32 = 1 << 30;
const D: u32 = 1 << 29;
const TILESET: &str = r#"<tileset firstgid="1" source="tiles.tsx"/>"#;

/// A folder with `tiles.tsx`, which has eight 4×4 tiles in which no two pixels are alike.
fn studio(inside_tileset: &str) -> Folder {
    let folder = Folder::new();
    let sheet = RgbaImage::from_fn(16, 8, |x, y| Rgba([x as u8 * 16, y as u8 * 32, 99, 255]));
    sheet.save(folder.path("sheet.png")).unwrap();
    let head = r#"<tileset name="tiles" tilewidth="4" tileheight="4" tilecount="8" columns="4">"#;
    folder.write(
        "tiles.tsx",
        format!(r#"{head}<image source="sheet.png" width="16" height="8"/>{inside_tileset}</tileset>"#),
    );
    folder
}

/// A map of 3×2 cells.
fn map(inside: &str) -> String {
    format!(
        r#"<map version="1.8" orientation="orthogonal" width="3" height="2" tilewidth="4" tileheight="4">{inside}</map>"#
    )
}

fn csv(gids: &[u32]) -> String {
    gids.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn layer(name: &str, gids: [u32; 6]) -> String {
    format!(r#"<layer name="{name}" width="3" height="2"><data encoding="csv">{}</data></layer>"#, csv(&gids))
}

fn with_data(data: &str) -> String {
    map(&format!(r#"{TILESET}<layer name="ground" width="3" height="2">{data}</layer>"#))
}

fn packed(compression: &str, gids: &[u32]) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "zstd" => packed = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    let compression = if compression.is_empty() { String::new() } else { format!(r#"compression="{compression}""#) };
    format!("<data encoding=\"base64\" {compression}>\n {}\n</data>", BASE64_STANDARD.encode(packed))
}

fn property(id: u32, name: &str, value: bool) -> String {
    format!(r#"<tile id="{id}"><properties><property name="{name}" type="bool" value="{value}"/></properties></tile>"#)
}

/// The map that a generator learned from.
fn sample(generator: &Generator) -> Level {
    Level { map: generator.model().learned.as_ref().unwrap().samples[0].clone(), ..Level::default() }
}

fn names(generator: &Generator, level: &Level) -> Vec<String> {
    level.map.tiles.iter().map(|&tile| generator.tileset()[tile].name.clone()).collect()
}

fn read(path: impl AsRef<Path>) -> Vec<String> {
    let generator = generator(path, "");
    names(&generator, &sample(&generator))
}

fn save(generator: &Generator, level: &Level, path: &Path) {
    Output { level, tileset: generator.tileset(), metrics: &[] }.save(path).unwrap();
}

fn draw(generator: &Generator, level: &Level) -> RgbaImage {
    picture::draw(level, generator.tileset()).unwrap()
}

/// Some attributes of each element with this name, in the order of the file.
fn attributes(document: &roxmltree::Document<'_>, name: &str, keys: &[&str]) -> Vec<String> {
    let elements = document.descendants().filter(|node| node.has_tag_name(name));
    elements
        .map(|node| keys.iter().map(|&key| node.attribute(key).unwrap_or("")).collect::<Vec<_>>().join(" "))
        .collect()
}

fn walkable(path: PathBuf, options: &str) -> String {
    let generator = generator(path, options);
    sample(&generator)
        .map
        .tiles
        .iter()
        .map(|&tile| if generator.tileset()[tile].walkable { '.' } else { '#' })
        .collect()
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let (folder, gids) = (studio(""), [1, 2 | H, 0, 4 | V | D, 8, 1]);
    let elements: String =
        gids.map(|gid| if gid == 0 { "<tile/>".into() } else { format!(r#"<tile gid="{gid}"/>"#) }).concat();
    let plain =
        [format!("<data>\n{elements}</data>"), format!("<data encoding=\"csv\">\r\n{},\r\n</data>", csv(&gids))];
    for data in plain.into_iter().chain(["", "zlib", "gzip", "zstd"].map(|compression| packed(compression, &gids))) {
        let file = format!("\u{feff}<!DOCTYPE map SYSTEM \"map.dtd\">\r\n{}\r\n\r\n", with_data(&data));
        assert_eq!(read(folder.write("My Map.TMX", file)), ["0", "1h", "empty", "3vd", "7", "0"], "{data}");
    }
}

#[test]
fn an_infinite_map_is_cropped_to_what_is_drawn() {
    let chunks = r#"<data encoding="csv"><chunk x="-2" y="-1" width="2" height="2">0,1,0,0</chunk>
        <chunk x="0" y="-1" width="2" height="2">0,0,2,0</chunk></data>"#;
    let folder = studio("");
    let path = folder.write("map.tmx", with_data(chunks).replace("<map", r#"<map infinite="1""#));
    assert_eq!(read(path), ["0", "empty", "empty", "1"]);
}

#[test]
fn an_old_tileset_needs_no_count_or_image_size() {
    let folder = studio("");
    let old = r#"<tileset firstgid="1" name="old" tilewidth="4" tileheight="4"><image source="sheet.png"/></tileset>"#;
    let generator = generator(folder.write("map.tmx", map(&(old.to_owned() + &layer("a", [6; 6])))), "");
    assert_eq!(draw(&generator, &sample(&generator))[(0, 0)], Rgba([64, 128, 99, 255]));
}

#[test]
fn layers_groups_tilesets_and_flips_all_come_back() {
    let folder = studio("");
    let second =
        r#"<tileset firstgid="20" name="more" tilewidth="4" tileheight="4"><image source="sheet.png"/></tileset>"#;
    let trees = layer("trees", [0, 21 | H, 0, 0, 0, 3 | D]);
    let inside = format!(
        r#"<editorsettings><export target="game.json"/></editorsettings>
        <properties><property name="music" value="a &amp; &lt;b>"/></properties>{TILESET}{second}{}
        <group name="high" opacity="0.5">{trees}</group><objectgroup name="things"><object id="1" x="0" y="0"/></objectgroup>"#,
        layer("grass", [1, 1, 1, 2, 2, 0])
    );
    let source = generator(folder.write("map.tmx", map(&inside)), "");
    let mut level = Level { seed: 7, ..sample(&source) };
    level.markers.push(Marker { name: "<start>".into(), position: [2, 1, 0] });
    let path = folder.path("far/away/level.tmx");
    Output { level: &level, tileset: source.tileset(), metrics: &[("loops".into(), 2.5)] }.save(&path).unwrap();

    assert_eq!(read(&path), ["0", "0+more:1h", "0", "1", "1", "_+2d"]);
    assert!(!folder.read("far/away/level.tmx").contains("game.json"));
    let text = folder.read("far/away/level.tmx");
    let written = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(
        attributes(&written, "property", &["name", "type", "value"]),
        ["music  a & <b>", "seed int 7", "loops float 2.5"]
    );
    let layers =
        written.root_element().children().filter_map(|layer| layer.attribute("id").and(layer.attribute("name")));
    assert_eq!(layers.collect::<Vec<_>>(), ["grass", "high", "things", "markers"]);
    assert_eq!(attributes(&written, "group", &["opacity"]), ["0.5"]);
    assert_eq!(attributes(&written, "object", &["name", "x", "y"]), ["<start> 10 6"]);
}

#[test]
fn flips_are_drawn_as_tiled_defines_them() {
    let folder = studio("");
    let flipped = layer("a", [1, 1 | H, 1 | V, 1 | D, 1 | D | H, 1 | D | V]);
    let generator = generator(folder.write("map.tmx", map(&(TILESET.to_owned() + &flipped))), "");
    let picture = draw(&generator, &sample(&generator));
    // Which pixel of the tile lands at (1, 0) of each cell.
    let from = [0, 1, 2, 3, 4, 5]
        .map(|cell| picture[(cell % 3 * 4 + 1, cell / 3 * 4)])
        .map(|seen| (seen[0] / 16, seen[1] / 32));
    assert_eq!(from, [(1, 0), (2, 0), (1, 3), (0, 1), (0, 2), (3, 1)]);
}

#[test]
fn a_level_is_the_same_file_and_opens_after_its_source_is_gone() {
    let (folder, elsewhere) = (Folder::new(), Folder::new());
    folder.ok("datasets garden --out mine");
    let first = generator(folder.path("mine/garden/garden.tmx"), "size = 12");
    let (bundle, level) = (first.source().bundle(), first.generate(1).unwrap());
    std::fs::remove_dir_all(folder.path("mine")).unwrap();
    save(&Generator::new(Source::from_bundle(&bundle).unwrap()).unwrap(), &level, &folder.path("out/1.tmx"));
    std::fs::rename(folder.path("out"), folder.path("moved")).unwrap();

    let again = generator(folder.path("moved/1.tmx"), "");
    assert!(draw(&again, &sample(&again)) == draw(&first, &level));
    save(&generator("garden", ""), &level, &elsewhere.path("1.tmx"));
    assert_eq!(elsewhere.read("1.tmx"), folder.read("moved/1.tmx"));
}

#[test]
fn two_tilesets_of_one_name_share_a_folder_and_an_edited_copy_is_kept() {
    let (out, studios) = (Folder::new(), [studio(""), studio(&property(0, "solid", true))]);
    let write_all = || {
        for folder in &studios {
            let generator = generator(folder.write("map.tmx", with_data(&packed("", &[1; 6]))), "");
            save(&generator, &sample(&generator), &out.path("level.tmx"));
        }
        std::fs::read_dir(out.path("tilesets")).unwrap().map(|entry| entry.unwrap().path()).collect::<BTreeSet<_>>()
    };
    let copies = write_all();
    assert_eq!(copies.len(), 3, "two tilesets and their one image");
    copies.iter().for_each(|copy| std::fs::write(copy, "edited").unwrap());
    assert!(write_all().iter().all(|copy| std::fs::read(copy).unwrap() == b"edited"));
}

#[test]
fn a_missing_image_stops_only_drawing() {
    let folder = studio("");
    folder.write("map.tmx", with_data(&packed("", &[1; 6])));
    std::fs::remove_file(folder.path("sheet.png")).unwrap();
    folder.ok("generate map.tmx -o out.tmx");
    folder.fails("generate map.tmx -o out.png", 2, &["sheet.png", "no such file"]);
}

#[test]
fn other_sources_are_written_with_a_tileset_of_their_own() {
    let folder = Folder::new();
    for dataset in ["roads", "terrain"] {
        let first = generator(dataset, "size = 8");
        let level = first.generate(0).unwrap();
        save(&first, &level, &folder.path("level.tmx"));
        let again = generator(folder.path("level.tmx"), "");
        for (&before, after) in level.map.tiles.iter().zip(sample(&again).map.tiles) {
            assert!(again.tileset()[after].groups.contains(&first.tileset()[before].name));
            assert_eq!(again.tileset()[after].walkable, first.tileset()[before].walkable);
        }
        assert!(dataset != "roads" || draw(&again, &sample(&again)) == draw(&first, &level));
        let painted = generator(dataset, &format!("size = 8\npaint = {:?}", folder.path("level.tmx")));
        assert_eq!(painted.generate(5).unwrap().map, level.map);
    }
}

#[test]
fn a_filler_is_empty_on_every_layer() {
    let (folder, generator) = (Folder::new(), generator("garden", "size = 3\nfiller = 'hole'"));
    let mut level = generator.generate(0).unwrap();
    level.map.tiles[4] = generator.tileset().id("hole").unwrap();
    save(&generator, &level, &folder.path("level.tmx"));
    assert_eq!(read(folder.path("level.tmx"))[4], "empty");
    assert_eq!(draw(&generator, &level)[(24, 24)][3], 0);
}

#[test]
fn walkability_comes_from_properties_or_a_blocking_layer_whatever_the_flips() {
    let case = |tiles: &str, upper: &str, options: &str| {
        let folder = studio(tiles);
        let layers = layer("ground", [1, 1 | H | D, 1, 2, 2, 0]) + &layer(upper, [0, 0, 3, 0, 4 | V, 0]);
        walkable(folder.write("map.tmx", map(&(TILESET.to_owned() + &layers))), options)
    };
    let bridge = property(3, "walkable", true);
    assert_eq!(case("", "props", ""), "######");
    assert_eq!(case("", "Collision", ""), "..#.##");
    assert_eq!(case("", "props", "blocking = 'props'"), "..#.##");
    assert_eq!(case(&property(0, "walkable", true), "props", ""), "..####");
    assert_eq!(case(&property(1, "walkable", false), "props", ""), "...###");
    assert_eq!(case(&(property(1, "solid", true) + &bridge), "props", ""), "...#.#");
    assert_eq!(case(&property(1, "wet", true), "props", "blocking = 'wet'"), "...###");
    assert_eq!(case(r#"<tile id="0" class="grass"/>"#, "props", "walkable = 'grass'"), "..####");
    assert_eq!(case(r#"<tile id="0" type="grass"/>"#, "props", "walkable = 'has:grass'"), "...###");
    assert_eq!(case("", "props", "walkable = ['1', 'layer:props']"), "##...#");
}

#[test]
fn names_and_classes_can_be_pinned() {
    let generator = generator("garden", "size = 12\npin = ['2,2=pond', '9,9=0+42', '9,2=Paving']");
    let level = generator.generate(0).unwrap();
    verify(&generator, &level).unwrap();
    let at = |x, y| &generator.tileset()[level.map.at([x, y, 0])];
    assert!(at(2, 2).groups.contains(&"has:Water".into()) && !at(2, 2).walkable);
    assert_eq!((&*at(9, 9).name, &*at(9, 2).name), ("0+42", "15"));
}

#[test]
fn the_default_model_is_the_largest_that_the_map_repeats_and_nothing_turns_or_wraps() {
    let folder = studio("");
    let chosen = |gid: fn(u32, u32) -> u32| {
        let gids: Vec<u32> = (0..144).map(|cell| gid(cell % 12, cell / 12)).collect();
        let file = with_data(&packed("", &gids)).replace(r#"width="3" height="2""#, r#"width="12" height="12""#);
        let generator = generator(folder.write("map.tmx", file), "");
        let learned = generator.model().learned.clone().unwrap();
        assert_eq!((learned.windows.symmetry, learned.windows.wrap), (1, [false; 3]));
        assert_eq!((generator.grid().size(), generator.grid().wrap()), ([12, 12, 1], [false; 3]));
        (learned.kind, learned.windows.size[0])
    };
    fn noise(x: u32, y: u32) -> u32 {
        xxhash_rust::xxh3::xxh3_64(&[x as u8, y as u8]) as u32
    }
    assert_eq!(chosen(|x, y| 1 + u32::from(x % 4 == 0 || y % 4 == 0)), (ModelKind::Overlapping, 3));
    assert_eq!(chosen(|x, y| 1 + noise(x, y) % 2), (ModelKind::Overlapping, 2));
    assert_eq!(chosen(|x, y| 1 + noise(x, y) % 8), (ModelKind::Adjacent, 1));
}

#[test]
fn the_built_in_maps_are_valid_and_varied() {
    for (dataset, options) in
        [("roads", ""), ("garden", ""), ("garden", "model = 'adjacent'"), ("garden", "wang-set = 'Ground'")]
    {
        let generator = generator(dataset, options);
        let levels: Vec<Level> = (0..5).map(|seed| generator.generate(seed).unwrap()).collect();
        levels.iter().for_each(|level| verify(&generator, level).unwrap());
        assert_eq!(levels.iter().map(|level| &level.map.tiles).collect::<BTreeSet<_>>().len(), 5);
    }
}

#[test]
fn a_painted_cell_is_kept_and_layers_left_blank_are_filled_in() {
    let folder = studio("");
    let layers = layer("ground", [1, 1, 1, 1, 1, 2]) + &layer("trees", [0, 3, 0, 0, 0, 0]);
    folder.write("map.tmx", map(&(TILESET.to_owned() + &layers)));
    // The layers come in another order, and the tileset has another first gid.
    let tileset = TILESET.replace("\"1\"", "\"11\"");
    let paint = |trees, ground| {
        folder.write("paint.tmx", map(&(tileset.clone() + &layer("trees", trees) + &layer("ground", ground))))
    };
    paint([13, 0, 0, 0, 0, 0], [0, 0, 0, 0, 11, 0]);
    for seed in 0..5 {
        folder.ok(&format!("generate map.tmx --paint paint.tmx --seed {seed} -o out.tmx"));
        let cells = read(folder.path("out.tmx"));
        assert_eq!((&*cells[0], &*cells[4]), ("0+2", "0"));
    }
    paint([0; 6], [0, 0, 0, 0, 18, 0]);
    folder.fails("generate map.tmx --paint paint.tmx", 2, &["paint.tmx, cell 1,1", "no cell with `7`"]);
}

fn wang_set(name: &str, tiles: &[&str]) -> String {
    let colour =
        |name, chance| format!(r##"<wangcolor name="{name}" color="#ff0000" tile="-1" probability="{chance}"/>"##);
    let tiles: String =
        (0..).zip(tiles).map(|(id, wang)| format!(r#"<wangtile tileid="{id}" wangid="{wang}"/>"#)).collect();
    let colours = colour("land", 1.0) + &colour("sea", 0.5);
    format!(r#"<wangsets><wangset name="{name}" type="corner" tile="-1">{colours}{tiles}</wangset></wangsets>"#)
}

#[test]
fn a_wang_set_gives_neighbours_and_weights() {
    let set = wang_set("coast", &["0,1,0,1,0,1,0,1", "0,2,0,2,0,1,0,1", "0,2,0,2,0,2,0,2"]);
    let old = r#"<terraintypes><terrain name="land"/><terrain name="sea"/></terraintypes>
        <tile id="0" terrain="0,0,0,0"/><tile id="1" terrain="0,1,0,1"/><tile id="2" terrain="1,1,1,1"/>"#;
    for (inside, weights) in
        [(set + r#"<tile id="0" probability="3"/>"#, [3.0, 0.25, 0.0625]), (old.to_owned(), [1.0; 3])]
    {
        let folder = studio(&inside);
        let generator = generator(folder.path("tiles.tsx"), "size = '5x2'\npin = '2,0=1'");
        assert_eq!(generator.model().rules.weights(), weights);
        assert_eq!(generator.tileset().select("sea").unwrap(), [2]);
        save(&generator, &generator.generate(0).unwrap(), &folder.path("out.tmx"));
        assert_eq!(read(folder.path("out.tmx")), ["0", "0", "1", "2", "2"].repeat(2));
    }
}

#[test]
fn flipped_wang_tiles_meet_where_their_pictures_do() {
    // Each corner of a tile is drawn in the colour of its terrain.
    let corners = [[1, 1, 1, 1], [2, 1, 1, 1], [2, 2, 1, 1], [2, 1, 2, 1], [2, 2, 2, 1], [2, 2, 2, 2]];
    let ids = corners.map(|[ne, se, sw, nw]| format!("0,{ne},0,{se},0,{sw},0,{nw}"));
    let set = wang_set("coast", &ids.each_ref().map(String::as_str));
    let folder = studio(&(set + r#"<transformations hflip="1" vflip="0" rotate="1"/>"#));
    let terrain = |x: u32, y: u32| {
        corners[(y / 4 * 4 + x / 4) as usize % 6][[[3, 0], [2, 1]][y as usize % 4 / 2][x as usize % 4 / 2]]
    };
    RgbaImage::from_fn(16, 8, |x, y| Rgba([terrain(x, y), 0, 0, 255])).save(folder.path("sheet.png")).unwrap();
    let generator = generator(folder.path("tiles.tsx"), "");
    assert_eq!(generator.tileset().tiles.len(), 48);
    let picture = draw(&generator, &generator.generate(0).unwrap());
    for (seam, along) in (4..picture.width()).step_by(4).flat_map(|seam| (0..picture.width()).map(move |at| (seam, at)))
    {
        assert_eq!(picture[(seam - 1, along)], picture[(seam, along)]);
        assert_eq!(picture[(along, seam - 1)], picture[(along, seam)]);
    }
}

#[test]
fn a_mirror_image_is_the_flipped_tile_or_the_one_with_the_mirrored_terrains() {
    let wang = generator("garden", "wang-set = 'Ground'");
    let paved_north_west = &wang.tileset()[wang.tileset().id("1").unwrap()];
    assert_eq!(paved_north_west.mirrors.map(|image| &*wang.tileset()[image].name), ["2", "8"]);

    let folder = studio("");
    let learned = generator(folder.write("map.tmx", with_data(&packed("", &[2, 1, 2 | H, 1, 1, 1]))), "");
    assert_eq!(learned.tileset().tiles.iter().map(|tile| tile.mirrors).collect::<Vec<_>>(), [[2, 0], [1, 1], [0, 2]]);
}

#[test]
fn bad_maps_are_refused_with_the_cause() {
    let folder = studio("");
    let good = with_data(r#"<data encoding="csv">1,1,1,1,1,1</data>"#);
    let far = r#"<data encoding="csv"><chunk x="0" y="0" width="1" height="1">1</chunk>
        <chunk x="9000000" y="9000000" width="1" height="1">1</chunk></data>"#;
    let vast = r#"<tileset firstgid="1" tilewidth="1" tileheight="1"><image source="x.png" width="99999" height="99999"/></tileset>"#;
    let bombs =
        ["zlib", "gzip", "zstd"].map(|kind| (with_data(&packed(kind, &[0; 1 << 16])), "more tiles than its 6 cells"));
    let cases = [
        (good.replace("orthogonal", "oblique"), "oblique maps are not supported"),
        (good.replace("1,1,1,1,1,1", "1,1,1"), "3 tiles for its 6 cells"),
        (good.replace("1,1,1,1,1,1", "1,1,x,1,1,1"), "tile 3 is `x`"),
        (good.replace("1,1,1,1,1,1", "1,1,1,1,99,1"), "tile 99 at 1,1"),
        (
            good.replace(r#"width="3" height="2""#, r#"width="4000000000" height="4000000000""#),
            "limit of 16777216 cells",
        ),
        (good.replace(r#"width="3""#, r#"width="-3""#), "`width` cannot be `-3`"),
        (good.replace(r#"tilewidth="4""#, r#"tilewidth="0""#), "0×4 pixels"),
        (good.replace("tiles.tsx", "gone.tsx"), "gone.tsx: no such file"),
        (good.replace(TILESET, vast), "limit of 262144 tiles"),
        (good.replace("</layer></map>", ""), "cut short at line 1"),
        (with_data(far).replace("<map", r#"<map infinite="1""#), "limit of 16777216 cells"),
        (map(&("<group>".repeat(9999) + &"</group>".repeat(9999))), "nests more than"),
        (map(TILESET), "no tiles"),
        (String::new(), "no XML"),
    ];
    for (file, cause) in cases.into_iter().chain(bombs) {
        folder.write("map.tmx", file);
        folder.fails("generate map.tmx", 2, &[cause, "help: "]);
    }
}

#[test]
fn options_that_cannot_apply_are_refused() {
    let folder = studio(&(wang_set("coast", &[]) + &wang_set("cave", &[])));
    folder.fails("generate garden --symmetry 8", 2, &["--symmetry", "wrong way"]);
    folder.fails("generate garden --blocking Obstacels", 2, &["--blocking", "did you mean `Obstacles`"]);
    folder.fails("generate garden --wang-set Grund", 2, &["--wang-set", "did you mean `Ground`"]);
    folder.fails("generate terrain --blocking water", 2, &["--blocking", "--clear walkable"]);
    folder.fails("generate terrain --clear walkable --blocking walls", 2, &["--blocking", "unknown tile `walls`"]);
    folder.fails("generate terrain --wang-set Ground", 2, &["--wang-set", "it is for a Wang set"]);
    folder.fails("generate tiles.tsx", 2, &["--wang-set: `coast`, `cave`"]);
    folder.fails("generate tiles.tsx --wang-set cave", 2, &["has no tiles"]);
}

#[test]
fn no_damage_to_a_map_or_its_tileset_causes_a_panic() {
    let folder = studio(
        &(wang_set("coast", &["0,1,0,2,0,1,0,1"]) + r#"<tileoffset x="1" y="1"/><tile id="1" probability="2"/>"#),
    );
    let group = format!(r#"{TILESET}<group opacity="1" offsetx="1">{}</group>"#, layer("a", [1, 2, 1, 2, 1, 2]));
    let (path, mut accepted) = (folder.write("map.tmx", map(&group)), 0);
    for name in ["map.tmx", "tiles.tsx"] {
        let clean = folder.read(name);
        let parts: Vec<&str> = clean.split('"').collect();
        for index in (1..parts.len()).step_by(2) {
            for value in ["", "0", "-1", "NaN", "1e30", "2147483647", "4294967295", "9,9,9,9,9,9,9,9"] {
                folder.write(name, [&parts[..index], &[value], &parts[index + 1..]].concat().join("\""));
                for options in ["size = 2", "size = 2\nwang-set = 'coast'"] {
                    let source = Source::open(&path, wavemill::Recipe::from_toml(options).unwrap()).unwrap();
                    let Ok(generator) = Generator::new(source) else { continue };
                    let drawn = generator.generate(0).and_then(|level| picture::draw(&level, generator.tileset()));
                    accepted += usize::from(drawn.is_ok());
                }
            }
        }
        folder.write(name, clean);
    }
    assert!(accepted > 0);
}

#[test]
fn the_shares_of_many_stacks_do_not_bury_the_metrics_that_were_asked_for() {
    let folder = Folder::new();
    let shown = folder.ok("batch garden --size 12 --jobs 6 --require 'share.has:pond<=90%' --top 2 --out run");
    assert!(shown.contains("\n share.has:pond ") && shown.contains("more shares"), "{shown}");
    let level = folder.read("run/best/1-0.tmx");
    assert!(level.contains("\"share.has:pond\"") && level.contains("\"regions\""));
    assert_eq!(level.matches("\"share.").count(), 1);
}

#[test]
fn names_with_a_colon_work_in_constraints() {
    let count = |options: &str| {
        let generator = generator("garden", &format!("size = 16\n{options}"));
        let (level, blocked) = (generator.generate(0).unwrap(), generator.tileset().select("layer:Obstacles").unwrap());
        assert_eq!(verify(&generator, &level), Ok(()));
        level.map.tiles.iter().filter(|tile| blocked.contains(tile)).count()
    };
    assert!(count("weight = 'layer:Obstacles=0.01'") < count("weight = '..,..:layer:Obstacles=4'"));
    assert!(count("spacing = 'layer:Obstacles=8'") <= 8);
    assert_eq!(count("ban = 'layer:Obstacles'"), 0);
}
