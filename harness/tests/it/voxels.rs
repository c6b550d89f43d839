//! 3D maps: sockets, samples, .vox files and isometric pictures.

use std::collections::{BTreeMap, BTreeSet};

use dot_vox::{Color, DotVoxData, Frame, Model, SceneNode, ShapeModel, Size, Voxel};
use proptest::prelude::*;
use wavemill::engine::{Direction, Map, Random};
use wavemill::formats::{Output, picture};
use wavemill::verify::verify;
use wavemill::{ErrorKind, Generator, Level, Recipe, Source};

use crate::support::{Folder, corpus, generator};

/// Voxels on a file's own axes, each with its palette slot.
type Cloud = BTreeMap<[i32; 3], u8>;

/// Layers from the bottom up: a floor, pillars with caps, and sky.
const PILLARS: &str = "#####\n#####\n#####\n\n.....\n.|...\n.....\n\n.....\n.|...\n.....\n\n.....\n.o...\n.....\n\n\
                       .....\n.....\n.....\n\n.....\n.....\n.....\n";

fn model([x, y, z]: [u32; 3], voxels: &[([u8; 3], u8)]) -> Model {
    let voxels = voxels.iter().map(|&([x, y, z], slot)| Voxel { x, y, z, i: slot - 1 }).collect();
    Model { size: Size { x, y, z }, voxels }
}

/// A file in which slot `k` has the colour `[k, green, 7]`.
fn file(models: Vec<Model>, scenes: Vec<SceneNode>, green: u8) -> Vec<u8> {
    let palette = (0..=255u8).map(|entry| Color { r: entry.wrapping_add(1), g: green, b: 7, a: 255 }).collect();
    let data =
        DotVoxData { version: 150, index_map: vec![], models, palette, materials: vec![], scenes, layers: vec![] };
    let mut bytes = Vec::new();
    data.write_vox(&mut bytes).unwrap();
    bytes
}

fn transform(child: u32, frame: &[(&str, &str)], hidden: bool) -> SceneNode {
    let dict = |pairs: &[(&str, &str)]| pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let attributes = dict(&[("_hidden", if hidden { "1" } else { "0" })]);
    SceneNode::Transform { attributes, frames: vec![Frame::new(dict(frame))], child, layer_id: 0 }
}

fn group(children: &[u32]) -> SceneNode {
    SceneNode::Group { attributes: Default::default(), children: children.to_vec() }
}

fn shape(model_id: u32) -> SceneNode {
    let models = vec![ShapeModel { model_id, attributes: Default::default() }];
    SceneNode::Shape { attributes: Default::default(), models }
}

/// Four voxels that no turn makes into their mirror image.
fn screw() -> Model {
    model([2, 2, 2], &[([0, 0, 0], 1), ([1, 0, 0], 2), ([0, 1, 0], 3), ([0, 0, 1], 4)])
}

/// Reads one of our files with `dot_vox`.
fn read_back(folder: &Folder, name: &str) -> (Cloud, DotVoxData) {
    let data = dot_vox::load_bytes(&std::fs::read(folder.path(name)).unwrap()).unwrap();
    let mut corners = vec![[0; 3]; data.models.len()];
    for node in &data.scenes {
        if let SceneNode::Transform { frames, child, .. } = node
            && let SceneNode::Shape { models, .. } = &data.scenes[*child as usize]
        {
            let (id, middle) = (models[0].model_id as usize, frames[0].position().unwrap());
            let Size { x, y, z } = data.models[id].size;
            corners[id] = [middle.x - x as i32 / 2, middle.y - y as i32 / 2, middle.z - z as i32 / 2];
        }
    }
    let low: [i32; 3] = std::array::from_fn(|axis| corners.iter().map(|corner| corner[axis]).min().unwrap());
    let placed = data.models.iter().zip(corners).flat_map(|(model, corner)| {
        model.voxels.iter().map(move |voxel| {
            let within = [voxel.x, voxel.y, voxel.z];
            (std::array::from_fn(|axis| corner[axis] - low[axis] + i32::from(within[axis])), voxel.i + 1)
        })
    });
    (placed.collect(), data)
}

fn save(folder: &Folder, name: &str, generator: &Generator, map: Map) {
    let level = Level { map, ..Level::default() };
    Output { level: &level, tileset: generator.tileset(), metrics: &[] }.save(&folder.path(name)).unwrap();
}

/// Reads a file as a sample, and writes that sample out again.
fn through_sample(bytes: Vec<u8>) -> (Cloud, DotVoxData) {
    let folder = Folder::new();
    let generator = generator(folder.write("in.vox", bytes), "model = 'adjacent'\nground = false\nsize = 1");
    save(&folder, "out.vox", &generator, generator.model().learned.as_ref().unwrap().samples[0].clone());
    read_back(&folder, "out.vox")
}

#[test]
fn buildings_solves_at_both_sizes_with_every_door_on_a_lane() {
    for options in ["", "size = 16"] {
        let generator = generator("buildings", options);
        let (tileset, grid) = (generator.tileset(), generator.grid());
        assert!(tileset.tiles.len() >= 30 && tileset.native.extension() == "vox");
        let (doors, mut door_count) = (tileset.select("door").unwrap(), 0);
        let lanes = tileset.select_all(&["road", "bend", "fork", "square", "doorstep"]).unwrap();
        for seed in 0..12 {
            let level = generator.generate(seed).unwrap();
            verify(&generator, &level).unwrap();
            for (site, &tile) in level.map.tiles.iter().enumerate().filter(|(_, tile)| doors.contains(tile)) {
                let faces = [Direction::North, Direction::West, Direction::South, Direction::East];
                let step = grid.neighbour(site, Direction::Down).unwrap();
                let outside = grid.neighbour(step, faces[usize::from(tileset[tile].transform)]).unwrap();
                assert!(lanes.contains(&level.map.tiles[outside]), "seed {seed}");
                door_count += 1;
            }
        }
        assert!(door_count > 12);
    }
}

#[test]
fn the_verifier_refuses_a_roof_that_is_turned_or_floats() {
    let generator = generator("buildings", "");
    let roofs = generator.tileset().select("roof").unwrap();
    let levels = (0..).map(|seed| generator.generate(seed).unwrap());
    let (level, site) = levels
        .filter_map(|level| level.map.tiles.iter().position(|tile| roofs.contains(tile)).map(|at| (level, at)))
        .next()
        .unwrap();
    for (site, tile) in [(site, level.map.tiles[site] ^ 1), (site + 14 * 14, level.map.tiles[site])] {
        let mut wrong = level.clone();
        wrong.map.tiles[site] = tile;
        assert!(verify(&generator, &wrong).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn maps_of_random_socket_tiles_pass_the_verifier(
        tiles in prop::collection::vec((prop::array::uniform4(0..4usize), prop::array::uniform2(0..4usize), any::<bool>()), 4..12),
        periodic: bool,
    ) {
        let mut recipe = format!("size = '5x4x3'\nperiodic = {periodic}\n[tiles.air]\nsockets = 'a'\n");
        for (index, (sides, ends, reflect)) in tiles.into_iter().enumerate() {
            let (sides, ends) = (sides.map(|k| ["a", "a", "b>", "b<"][k]), ends.map(|k| ["a", "a", "c@0", "c@1"][k]));
            let sockets = [&sides[..], &ends[..]].concat();
            recipe += &format!("[tiles.t{index}]\nsockets = {sockets:?}\nrotate = true\nreflect = {reflect}\n");
        }
        let folder = Folder::new();
        let generator = generator(folder.write("tiles.toml", recipe), "budget = 50000");
        let level = generator.generate(1);
        prop_assume!(!level.as_ref().is_err_and(|error| error.kind() == ErrorKind::NoMap));
        prop_assert_eq!(verify(&generator, &level.unwrap()), Ok(()));
        for (id, tile) in generator.tileset().iter() {
            prop_assert!((0..2).all(|axis| generator.tileset()[tile.mirrors[axis]].mirrors[axis] == id));
        }
    }

    #[test]
    fn maps_learned_from_random_voxels_pass_the_verifier(
        voxels in prop::collection::vec((prop::array::uniform3(0..4u8), 1..3u8), 1..40),
        symmetry in 1..=8,
        kind in prop::sample::select(vec!["overlapping", "adjacent"]),
    ) {
        let folder = Folder::new();
        let path = folder.write("s.vox", file(vec![model([4; 3], &voxels)], vec![], 0));
        let generator = generator(path, &format!("size = '8x8x4'\nsymmetry = {symmetry}\nmodel = '{kind}'\nperiodic-input = true"));
        prop_assert_eq!(verify(&generator, &generator.generate(0).unwrap()), Ok(()));
    }
}

#[test]
fn a_turned_corner_mirrors_into_another_of_its_turns() {
    let folder = Folder::new();
    let recipe = "[tiles.bend]\nsockets = ['road', 'road', 'grass', 'grass']\nrotate = true";
    let generator = generator(folder.write("bend.toml", recipe), "");
    // North-east becomes north-west, and south-east.
    assert_eq!(generator.tileset()[0].mirrors, [1, 3]);
}

#[test]
fn layers_of_text_are_never_flipped_or_wrapped_vertically() {
    let folder = Folder::new();
    folder.write("pillars.txt", PILLARS);
    for model in ["overlapping", "adjacent"] {
        let options = format!("--size 12x12x8 --symmetry 8 --periodic-input --ground --model {model}");
        let text = folder.ok(&format!("generate pillars.txt {options}"));
        let layers: Vec<Vec<char>> =
            text.split("\n\n").map(|layer| layer.replace('\n', "").chars().collect()).collect();
        assert_eq!((layers.len(), &layers[0], &layers[7]), (8, &vec!['#'; 144], &vec!['.'; 144]));
        for pair in layers.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1])) {
            assert!(["#.", "#|", "||", "|o", "o.", ".."].contains(&&*String::from_iter([pair.0, pair.1])), "{pair:?}");
        }
    }
}

#[test]
fn a_sample_with_a_floor_keeps_it_unless_told_not_to() {
    let folder = Folder::new();
    let text = generator(folder.write("pillars.txt", PILLARS), "axes = 3");
    save(&folder, "PILLARS 1.VOX", &text, text.model().learned.as_ref().unwrap().samples[0].clone());
    let floors = |options: &str| {
        let generator = generator(folder.path("PILLARS 1.VOX"), options);
        let empty = generator.tileset().id("empty").unwrap();
        assert_eq!(generator.model().learned.as_ref().unwrap().windows.size, [2; 3]);
        (0..40).filter(|&seed| !generator.generate(seed).unwrap().map.tiles[..36].contains(&empty)).count()
    };
    assert_eq!(floors("size = '6x6x6'"), 40);
    assert!(floors("size = '6x6x6'\nground = false") < 40);
    assert_eq!(floors("size = 6\nperiodic = true"), 0);
}

#[test]
fn a_sample_comes_back_with_its_hand_slots_and_colours() {
    let (cloud, data) = through_sample(file(vec![screw()], vec![], 9));
    assert_eq!(cloud, Cloud::from([([0, 0, 0], 1), ([1, 0, 0], 2), ([0, 1, 0], 3), ([0, 0, 1], 4)]));
    assert_eq!(data.palette[2], Color { r: 3, g: 9, b: 7, a: 255 });
}

#[test]
fn a_scene_is_read_with_its_moves_and_turns_and_without_what_is_hidden() {
    let bar = model([3, 1, 1], &[([0, 0, 0], 5), ([1, 0, 0], 6), ([2, 0, 0], 7)]);
    let scenes = vec![
        transform(1, &[("_t", "100 -50 3")], false),
        group(&[2, 4, 6]),
        transform(3, &[("_t", "1 1 1")], false),
        shape(0),
        // A quarter turn anticlockwise: x becomes y, and y becomes -x.
        transform(5, &[("_t", "5 1 0"), ("_r", "17")], false),
        shape(1),
        transform(5, &[("_t", "-9 0 0")], true),
    ];
    let expected = [
        ([0, 0, 0], 1),
        ([1, 0, 0], 2),
        ([0, 1, 0], 3),
        ([0, 0, 1], 4),
        ([4, 0, 0], 5),
        ([4, 1, 0], 6),
        ([4, 2, 0], 7),
    ];
    assert_eq!(through_sample(file(vec![screw(), bar], scenes, 0)).0, Cloud::from(expected));
}

#[test]
fn a_model_turns_with_its_tile_and_north_is_north() {
    let folder = Folder::new();
    folder.write("screw.vox", file(vec![screw()], vec![], 0));
    let recipe = "[tiles.air]\nsockets = 'a'\n[tiles.screw]\nart = 'screw.vox'\nrotate = true\nsockets = 'a'\n";
    folder.write("screws.toml", recipe);
    folder.ok("generate screws.toml --size 1x2x1 --pin '0,0,0=screw 1' --pin 0,1,0=air -o out.vox");
    // Anticlockwise from above, the south-west corner goes to the south-east, and the arm that pointed east points north.
    let expected = Cloud::from([([1, 2, 0], 1), ([1, 3, 0], 2), ([0, 2, 0], 3), ([1, 2, 1], 4)]);
    assert_eq!(read_back(&folder, "out.vox").0, expected);
}

#[test]
fn models_with_different_palettes_keep_their_colours() {
    let folder = Folder::new();
    let mut recipe = String::new();
    for green in [10, 20] {
        folder.write(&format!("{green}.vox"), file(vec![screw()], vec![], green));
        recipe += &format!("[tiles.t{green}]\nart = '{green}.vox'\nsockets = 'a'\n");
    }
    folder.write("two.toml", recipe);
    folder.ok("generate two.toml --size 2x1x1 --pin 0,0,0=t10 --pin 1,0,0=t20 -o out.vox");
    let (cloud, data) = read_back(&folder, "out.vox");
    let colour = |at| <[u8; 4]>::from(data.palette[usize::from(cloud[&at]) - 1]);
    assert_eq!([colour([1, 0, 0]), colour([3, 0, 0])], [[2, 10, 7, 255], [2, 20, 7, 255]]);
}

#[test]
fn a_map_past_256_a_side_is_a_scene_that_reads_back_the_same() {
    let folder = Folder::new();
    let recipe = "axes = 3\n[tiles.air]\nsockets = 'a'\n[tiles.a]\nsockets = 'a'\n[tiles.b]\nsockets = 'a'";
    let blocks = generator(folder.write("blocks.toml", recipe), "");
    for size in [[515, 3, 2], [2, 259, 3], [3, 2, 257]] {
        let mut random = Random::new(1, 0);
        let map = Map::from_fn(size, |_| random.below(3) as u16);
        save(&folder, "big.vox", &blocks, map.clone());
        let (cloud, data) = read_back(&folder, "big.vox");
        assert!(
            data.models.len() > 1
                && data.models.iter().all(|model| model.size.x.max(model.size.y).max(model.size.z) <= 256)
        );
        let solid = map.positions().filter(|&at| map.at(at) > 0);
        let expected = solid.map(|at @ [x, y, z]| ([x, size[1] - 1 - y, z].map(|at| at as i32), map.at(at) as u8));
        assert_eq!(cloud, expected.collect());
        assert_eq!(through_sample(std::fs::read(folder.path("big.vox")).unwrap()).0, cloud);
    }
}

#[test]
fn the_picture_shows_east_on_the_right_and_near_things_in_front() {
    let folder = Folder::new();
    let tile = |name: &str, colour: &str| format!("[tiles.{name}]\nsockets = 'a'\ncolour = '{colour}'\n");
    let tiles = [("none", "#00000000"), ("red", "#f00"), ("green", "#0f0"), ("blue", "#00f")].map(|(a, b)| tile(a, b));
    let generator = generator(folder.write("blocks.toml", tiles.concat()), "axes = 3");
    let seen = |tiles: [u16; 8]| {
        let level = Level { map: Map { size: [2; 3], tiles: tiles.to_vec() }, ..Level::default() };
        let image = picture::draw(&level, generator.tileset()).unwrap();
        [0, 1, 2].map(|part| {
            let pixels: Vec<_> = image.enumerate_pixels().filter(|(.., pixel)| pixel[part] > 0).collect();
            let sums = pixels.iter().fold([0, 0], |[across, down], &(x, y, _)| [across + x, down + y]);
            (!pixels.is_empty()).then(|| sums.map(|sum| sum / pixels.len() as u32))
        })
    };
    let [east, south, up] = seen([0, 1, 2, 0, 3, 0, 0, 0]).map(Option::unwrap);
    assert!(south[0] < up[0] && up[0] < east[0] && up[1] < east[1] && east[1] == south[1]);
    assert_eq!(seen([1, 0, 0, 0, 0, 0, 0, 2]).map(|found| found.is_some()), [false, true, false]);
}

#[test]
fn bad_files_and_sizes_are_refused_with_the_cause() {
    let folder = Folder::new();
    let good = file(vec![screw()], vec![], 0);
    let apart = vec![group(&[1, 2]), transform(3, &[("_t", "2000000000 2000000000 9")], false), shape(0), shape(0)];
    for (bytes, cause) in [
        (b"not voxels".to_vec(), "does not begin"),
        (good[..good.len() - 9].to_vec(), "cut short"),
        (file(vec![model([2; 3], &[])], vec![], 0), "no voxels"),
        (file(vec![model([2; 3], &[([5, 0, 0], 1)])], vec![], 0), "outside its model"),
        (file(vec![screw()], vec![transform(0, &[], false)], 0), "holds itself"),
        (file(vec![screw()], vec![transform(1, &[("_r", "0")], false), shape(0)], 0), "rotation"),
        (file(vec![screw()], vec![shape(3)], 0), "missing"),
        (file(vec![screw()], apart, 0), "limit"),
    ] {
        folder.write("bad.vox", bytes);
        folder.fails("generate bad.vox", 2, &["bad.vox", cause, "help:"]);
    }
    folder.write("huge.vox", file(vec![model([40; 3], &[([0; 3], 1)])], vec![], 0));
    folder.write("huge.toml", "[tiles.air]\nart = 'huge.vox'\nsockets = 'a'\n[tiles.rock]\nsockets = 'a'");
    folder.fails("generate huge.toml --size 100x100x4 -o out.vox", 2, &["limit", "--size"]);
    folder.fails("generate huge.toml --size 200x200x1 -o out.png", 2, &["limit", "--size"]);
}

#[test]
fn no_changed_byte_makes_the_reader_panic() {
    let scenes = vec![transform(1, &[("_t", "1 2 3"), ("_r", "17")], false), group(&[2]), shape(0)];
    let (good, mut outcomes) = (file(vec![screw()], scenes, 0), BTreeSet::new());
    for (at, byte) in (0..good.len() - 1024).flat_map(|at| [(at, 1), (at, 0x7f), (at, 0xff)]) {
        let (files, mut bytes) = (wavemill::Files::default(), good.clone());
        bytes[at] = byte;
        files.insert("x.vox".as_ref(), bytes);
        let source = Source::open_in(files, "x.vox".as_ref(), Recipe::default()).unwrap();
        outcomes.insert(wavemill::model::Model::build(&source).is_ok());
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn columns_gives_valid_maps_in_which_nothing_floats() {
    let generator = generator(corpus("vox/columns.vox"), "");
    let (grid, empty) = (generator.grid(), generator.tileset().id("empty").unwrap());
    for seed in 0..50 {
        let level = generator.generate(seed).unwrap();
        verify(&generator, &level).unwrap();
        let mut loose: BTreeSet<usize> = (0..grid.sites()).filter(|&site| level.map.tiles[site] != empty).collect();
        assert!(loose.len() > grid.size()[0] * grid.size()[1], "seed {seed} is a bare floor");
        let mut joined = vec![0];
        while let Some(site) = joined.pop() {
            joined.extend(grid.directions().iter().filter_map(|&way| loose.take(&grid.neighbour(site, way)?)));
        }
        assert!(loose.is_empty(), "seed {seed}");
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn a_recipe_builds_castles_from_other_peoples_models() {
    let mut recipe = String::from("size = '12x12x5'\nborder = ['sides=outside', 'down=ground', 'up=empty']\n");
    for (name, sockets) in [
        ("empty", "air air air air air air"),
        ("ground", "earth earth earth earth air none"),
        ("solid", "solid solid solid solid solid solid"),
        ("solid_top", "top top top top air solid"),
        ("wall", "w< air w> solid wall@0 wall@0"),
        ("wall_outer_corner", "w< air air w> outer@0 outer@0"),
        ("wall_inner_corner", "solid w< w> solid inner@0 inner@0"),
        ("wall_top", "t< air t> top air wall@0"),
        ("wall_top_outer_corner", "t< air air t> air outer@0"),
        ("wall_top_inner_corner", "top t< t> top air inner@0"),
    ] {
        let (art, sockets) = (corpus(&format!("vox/castle/{name}.vox")), sockets.split(' ').collect::<Vec<_>>());
        recipe += &format!("[tiles.{name}]\nart = {art:?}\nsockets = {sockets:?}\nrotate = true\n");
        recipe += match name {
            "empty" => "tags = 'outside'\nweight = 3\n",
            "ground" => "tags = 'outside'\nup = ['solid', 'wall', 'wall_outer_corner', 'wall_inner_corner']\n",
            _ => "",
        };
    }
    let folder = Folder::new();
    let generator = generator(folder.write("castle.toml", recipe), "");
    (0..20).for_each(|seed| verify(&generator, &generator.generate(seed).unwrap()).unwrap());
    folder.ok("generate castle.toml -o castle.vox");
    assert_eq!(read_back(&folder, "castle.vox").1.models[0].size, Size { x: 60, y: 60, z: 25 });
}
