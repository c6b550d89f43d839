//! Recipes: what their tiles and rules mean, and how their faults are reported.

mod large_tiles;
mod pictures;

use std::collections::BTreeSet;

use image::{Rgba, RgbaImage};
use wavemill::Generator;
use wavemill::engine::Direction::{self, East, North, South};
use wavemill::tiles::Art;

use crate::support::{Folder, generator};

fn from(recipe: &str) -> Generator {
    generator(Folder::new().write("recipe.toml", recipe), "")
}

fn names(generator: &Generator) -> Vec<&str> {
    generator.tileset().tiles.iter().map(|tile| tile.name.as_str()).collect()
}

/// The tiles that may stand that way from the named one.
fn beside<'a>(generator: &'a Generator, name: &str, way: Direction) -> Vec<&'a str> {
    let tile = generator.tileset().id(name).unwrap();
    generator.model().rules.neighbours(tile.into(), way).map(|value| names(generator)[value]).collect()
}

#[test]
fn terrain_and_beach_have_the_published_rules() {
    for (name, beside_sand) in [("terrain", &["water", "sand", "grass"][..]), ("beach", &["water", "grass"])] {
        let generator = generator(name, "");
        assert_eq!(generator.model().rules.weights(), [2.0, 2.0, 5.0, 4.0]);
        assert_eq!((generator.grid().size(), generator.grid().wrap()), ([40, 20, 1], [false; 3]));
        for &way in Direction::within(2) {
            let rows = ["water", "sand", "grass", "forest"].map(|tile| beside(&generator, tile, way));
            assert_eq!(rows, [&["water", "sand"], beside_sand, &["sand", "grass", "forest"], &["grass", "forest"]]);
        }
    }
}

#[test]
fn rules_can_be_stated_per_direction_and_nothing_turns_unasked() {
    let generator = from(
        "[tiles.sky]\neast = ['sky']\nsouth = ['sky', 'ground']\n[tiles.ground]\neast = 'ground'\nsouth = 'ground'",
    );
    assert_eq!(beside(&generator, "ground", North), ["sky", "ground"]);
    assert_eq!(beside(&generator, "ground", South), ["ground"]);
    assert_eq!(beside(&generator, "sky", East), ["sky"]);
}

#[test]
fn a_tile_that_turns_has_only_its_distinct_variants_which_share_its_weight() {
    let generator = from(
        "[tiles.line]\nweight = 6\nsockets = ['p', 'n', 'p', 'n']\nrotate = true\nreflect = true
         [tiles.bend]\nsockets = ['p', 'p', 'n', 'n']\nrotate = true\n[tiles.blank]\nsockets = 'n'\nrotate = true",
    );
    assert_eq!(names(&generator), ["line 0", "line 1", "bend 0", "bend 1", "bend 2", "bend 3", "blank"]);
    assert_eq!(generator.model().rules.weights(), [3.0, 3.0, 0.25, 0.25, 0.25, 0.25, 1.0]);
    // Turned anticlockwise, the bend from north to east runs from west to north, then from south to west.
    assert_eq!(beside(&generator, "bend 0", East), ["line 1", "bend 1", "bend 2"]);
}

#[test]
fn a_mirrored_socket_meets_only_its_mirror_image() {
    let generator = from("[tiles.shore]\nsockets = ['land', 'edge>', 'sea', 'edge<']\nrotate = true");
    assert_eq!(beside(&generator, "shore 0", East), ["shore 0"]);
    assert_eq!(beside(&generator, "shore 0", South), ["shore 2"]);
}

#[test]
fn lists_of_neighbours_turn_with_their_tile() {
    let generator = from("[tiles.arrow]\nrotate = true\neast = ['target', 'arrow 0']\n[tiles.target]");
    assert_eq!(beside(&generator, "arrow 1", North), ["arrow 1", "target"]);
}

#[test]
fn a_tile_with_no_symmetry_has_eight_variants_drawn_rightly() {
    let folder = Folder::new();
    let art = RgbaImage::from_fn(2, 2, |x, y| Rgba([(2 * y + x) as u8, 0, 0, 255]));
    art.save(folder.write("set/f.png", "")).unwrap();
    let xml = folder.write("set.xml", "<set><tiles><tile name='f' symmetry='F'/></tiles></set>");
    let toml = folder.write("set.toml", "[tiles.f]\nart = 'set/f.png'\nrotate = true\nreflect = true");
    let expected = [
        [0, 1, 2, 3],
        [1, 3, 0, 2],
        [3, 2, 1, 0],
        [2, 0, 3, 1],
        [1, 0, 3, 2],
        [3, 1, 2, 0],
        [2, 3, 0, 1],
        [0, 2, 1, 3],
    ];
    for source in [xml, toml] {
        let generator = generator(source, "");
        let pixels = generator.tileset().tiles.iter().map(|tile| match &tile.art {
            Art::Image(image) => image.pixels().map(|pixel| pixel[0]).collect::<Vec<_>>(),
            other => panic!("{other:?}"),
        });
        assert_eq!(pixels.collect::<Vec<_>>(), expected);
    }
}

#[test]
fn a_tileset_needs_its_art_only_to_be_drawn() {
    let folder = Folder::new();
    folder.write(
        "set.xml",
        "<set><tiles><tile name='a'/></tiles><neighbors><neighbor left='a' right='a'/></neighbors></set>",
    );
    assert_eq!(folder.ok("generate set.xml --size 2"), "aa\naa\n");
    folder.fails("generate set.xml -o map.png", 2, &["a.png", "no such file"]);
}

#[test]
fn names_may_hold_spaces_and_digits() {
    let folder = Folder::new();
    folder
        .write("set.toml", "[tiles.'stone wall 1']\nneighbours = ['stone wall 1', 'stone wall']\n[tiles.'stone wall']");
    let xml = "<tile name='stone wall 1'/><tile name='stone wall'/></tiles><neighbors><neighbor left='stone wall 1' right='stone wall 0'/>";
    folder.write("set.xml", format!("<set><tiles>{xml}</neighbors></set>"));
    for source in ["set.toml", "set.xml"] {
        folder.ok(&format!("generate {source} --size 2x1 --pin '0,0=stone wall' -o map.csv"));
        assert_eq!(folder.read("map.csv"), "stone wall,stone wall 1\n");
    }
}

#[test]
fn a_variant_is_walkable_with_its_tile_and_its_open_sides_turn() {
    let generator = from(
        "walkable = 'bend'\n[tiles.bend]\nsockets = ['p', 'p', 'n', 'n']\nrotate = true\nopens = ['north', 'east']",
    );
    let open = |name| {
        let tile = &generator.tileset()[generator.tileset().id(name).unwrap()];
        Direction::within(2).iter().filter(|&&way| tile.is_open(way)).map(|way| way.name()).collect::<Vec<_>>()
    };
    assert_eq!(
        [open("bend 0"), open("bend 1"), open("bend 2")],
        [["east", "north"], ["west", "north"], ["west", "south"]]
    );
}

#[test]
fn a_flag_overrides_a_recipe_which_overrides_its_source() {
    let folder = Folder::new();
    folder.write(
        "deep/dry.toml",
        "source = 'island'\nsize = '30x7'\n[tiles.forest]\nweight = 0\n[tiles.water]\ncolor = '#00f'",
    );
    let map = folder.ok("generate deep/dry.toml");
    assert_eq!((map.lines().count(), map.contains('f')), (7, false));
    assert_eq!(folder.ok("generate deep/dry.toml --size 30x9").lines().count(), 9);
}

#[test]
fn ground_fills_the_bottom_row_whether_or_not_anything_wraps() {
    let folder = Folder::new();
    folder.write("field.txt", ".....\n.....\n..*..\n..|..\n.....\n#####\n");
    for options in ["", "--periodic-input", "--periodic-input --periodic"] {
        let map = folder.ok(&format!("generate field.txt --pattern-size 2 --ground --size 12x9 {options}"));
        let (above, bottom) = map.trim_end().rsplit_once('\n').unwrap();
        assert_eq!((above.contains('#'), bottom), (false, "############"), "{options}\n{map}");
    }
}

#[test]
fn the_adjacent_model_learns_pairs_and_weights() {
    let folder = Folder::new();
    let generator = generator(folder.write("strip.txt", "aab\naab\n"), "model = 'adjacent'");
    assert_eq!(generator.model().rules.weights(), [4.0, 2.0]);
    let rows =
        [("a", East), ("b", East), ("b", South)].map(|(tile, way)| BTreeSet::from_iter(beside(&generator, tile, way)));
    assert_eq!(rows, [BTreeSet::from(["a", "b"]), BTreeSet::new(), BTreeSet::from(["b"])]);
}

#[test]
fn a_fault_in_a_recipe_is_shown_on_its_line_with_the_nearest_name() {
    let folder = Folder::new();
    for (recipe, line, mend) in [
        ("[tiles.sand]\n\nneighbours = ['sand', 'snad']", 3, "did you mean `sand`?"),
        ("[tiles.sand]\nwieght = 2", 2, "did you mean `weight`?"),
        ("size = 9\nheuristc = 'mrv'", 2, "did you mean `heuristic`?"),
        ("source = 'terrain'\nheuristic = 'entrpy'", 2, "did you mean `entropy`?"),
        ("source = 'terrain'\n\nwalkable = ['gras']", 3, "did you mean `grass`?"),
        ("[tiles.sand]\nweight = -1", 2, "write a number from 0"),
        ("[tiles.sand]\nsockets = ['a', 'b']", 2, "north, east, south, west"),
        ("source = 'terrain'\nsize = '0x4'", 2, "whole numbers of 1 or more"),
        ("source = 'bad.toml'", 1, "names itself"),
    ] {
        folder.write("bad.toml", recipe);
        folder.fails("generate bad.toml", 2, &[&format!("bad.toml:{line}:"), mend]);
    }
    folder.fails("generate dungoen", 2, &["did you mean `dungeon`?"]);
}
