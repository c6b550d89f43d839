//! Walks follow the lines of a tileset, whether it has sockets, pairs or only art to show them.

use image::{Rgba, RgbaImage};
use wavemill::engine::Direction::{self, East, North, South, West};
use wavemill::{Generator, Level};

use crate::support::{Folder, corpus, generator};

const CANALS: &str = r#"
[tiles.field]
sockets = "field"
weight = 6
[tiles.reach]
sockets = ["water", "field", "water", "field"]
rotate = true
tags = "canal"
[tiles.elbow]
sockets = ["water", "water", "field", "field"]
rotate = true
tags = "canal"
"#;

/// Pipes with nothing between them. `run` goes east and west, and `elbow` north and east.
const PIPES: &str = r#"<set>
<tiles><tile name="run" symmetry="I"/><tile name="elbow" symmetry="L"/></tiles>
<neighbors>
<neighbor left="run" right="run"/><neighbor left="run 1" right="run 1"/>
<neighbor left="elbow" right="run"/><neighbor left="elbow" right="elbow 1"/>
<neighbor left="run 1" right="elbow"/><neighbor left="elbow 1" right="elbow"/>
</neighbors>
</set>"#;

fn open_sides(generator: &Generator, name: &str) -> Vec<Direction> {
    let tile = &generator.tileset()[generator.tileset().select(name).unwrap()[0]];
    [North, East, South, West].into_iter().filter(|&way| tile.is_open(way)).collect()
}

/// The sites that the water of `CANALS` reaches from one, by the tiles' names alone.
fn flooded(generator: &Generator, level: &Level, from: usize) -> Vec<usize> {
    let mut reached = vec![from];
    let mut next = 0;
    while let Some(&site) = reached.get(next) {
        let ways = match &*generator.tileset()[level.map.tiles[site]].name {
            "reach 0" => [North, South],
            "reach 1" => [East, West],
            "elbow 0" => [North, East],
            "elbow 1" => [North, West],
            "elbow 2" => [South, West],
            "elbow 3" => [South, East],
            dry => panic!("the water runs into {dry}"),
        };
        for neighbour in ways.into_iter().filter_map(|way| generator.grid().neighbour(site, way)) {
            if !reached.contains(&neighbour) {
                reached.push(neighbour);
            }
        }
        next += 1;
    }
    reached
}

#[test]
fn paths_regions_and_markers_follow_the_sockets() {
    let folder = Folder::new();
    let canals = folder.write("canals.toml", CANALS);
    let with = |option: &str| generator(&canals, &format!("size = '12x6'\nwalkable = 'canal'\n{option}"));
    let (path, connect, marked) =
        (with("path = '0,1:11,4'"), with("connect = true"), with("start-goal = true\ncount = 'canal=12..'"));
    for seed in 0..10 {
        assert!(flooded(&path, &path.generate(seed).unwrap(), 12).contains(&59));

        let level = connect.generate(seed).unwrap();
        let wet: Vec<usize> = (0..72).filter(|&site| level.map.tiles[site] != 0).collect();
        assert_eq!(flooded(&connect, &level, wet[0]).len(), wet.len());

        let level = marked.generate(seed).unwrap();
        let [start, goal] = [0, 1].map(|marker| marked.grid().site(level.markers[marker].position));
        assert!(flooded(&marked, &level, start).contains(&goal));
    }
}

#[test]
fn a_line_on_walkable_ground_can_be_left_by_any_side() {
    let folder = Folder::new();
    let canals = folder.write("canals.toml", format!("{CANALS}[tiles.rock]\nsockets = 'field'"));
    assert_eq!(open_sides(&generator(&canals, "walkable = ['canal', 'field']"), "reach 0"), [North, East, South, West]);
    assert_eq!(open_sides(&generator(&canals, "walkable = 'canal'"), "reach 0"), [North, South]);
}

#[test]
fn a_bridge_is_crossed_along_whichever_line_is_walkable() {
    let folder = Folder::new();
    let more = "[tiles.lane]\nsockets = ['lane', 'field', 'lane', 'field']\nrotate = true\n\
                [tiles.bridge]\nsockets = ['water', 'lane', 'water', 'lane']\nrotate = true";
    let canals = folder.write("canals.toml", format!("{CANALS}{more}"));
    assert_eq!(open_sides(&generator(&canals, "walkable = ['canal', 'bridge']"), "bridge 0"), [North, South]);
    assert_eq!(open_sides(&generator(&canals, "walkable = ['lane', 'bridge']"), "bridge 0"), [East, West]);
}

#[test]
fn the_rivers_of_roads_are_closed_at_their_banks() {
    let roads = generator("roads", "walkable = ['river', 'meander', 'spring']");
    assert_eq!(open_sides(&roads, "river 1"), [East, West]);
    assert_eq!(open_sides(&roads, "spring 0"), [North]);
}

#[test]
fn pairs_tell_the_sides_of_a_gumin_tileset() {
    let folder = Folder::new();
    let with_gaps = PIPES
        .replace("<tiles>", r#"<tiles><tile name="gap"/>"#)
        .replace("<neighbors>", r#"<neighbors><neighbor left="gap" right="gap"/><neighbor left="gap" right="run 1"/>"#);
    let pipes = generator(folder.write("pipes.xml", with_gaps), "walkable = ['run', 'elbow']");
    assert_eq!(open_sides(&pipes, "run 0"), [East, West]);
    assert_eq!(open_sides(&pipes, "elbow 2"), [South, West]);
}

#[test]
fn where_the_rules_cannot_tell_the_art_does_or_opens_is_asked_for() {
    let folder = Folder::new();
    folder.write("pipes.xml", PIPES);
    for option in ["--path 0,0:3,3", "--connect", "--fix carve", "--start-goal", "--marker key=1", "--metrics regions"]
    {
        folder.fails(
            &format!("generate pipes.xml --walkable run --walkable elbow {option} -o x.json"),
            2,
            &["`run`", "`opens`"],
        );
    }
    assert!(
        folder.run("batch pipes.xml --walkable run --walkable elbow --jobs 1").stderr.contains("no walk is measured")
    );

    let stated = "source = 'pipes.xml'\ntiles.run.opens = ['east', 'west']\ntiles.elbow.opens = ['north', 'east']";
    folder.write("stated.toml", stated);
    folder.ok("generate stated.toml --walkable run --walkable elbow --size 6 --start-goal");

    std::fs::create_dir(folder.path("pipes")).unwrap();
    for (name, end) in [("run", (0, 1)), ("elbow", (1, 0))] {
        let shade = |x, y| if [(1, 1), (2, 1), end].contains(&(x, y)) { 200 } else { 30 };
        let art = RgbaImage::from_fn(3, 3, |x, y| Rgba([shade(x, y), 0, 0, 255]));
        art.save(folder.path(&format!("pipes/{name}.png"))).unwrap();
    }
    let drawn = generator(folder.path("pipes.xml"), "walkable = ['run', 'elbow']\nconnect = true");
    assert_eq!(open_sides(&drawn, "run 1"), [North, South]);
    assert_eq!(open_sides(&drawn, "elbow 0"), [North, East]);
}

#[test]
fn terrain_needs_no_opens() {
    let folder = Folder::new();
    let rows =
        "tiles.soil.sockets = ['row', 'soil', 'row', 'soil']\ntiles.crop.sockets = ['row', 'crop', 'row', 'crop']";
    let lists = "tiles.soil.neighbours = ['soil', 'crop']\ntiles.crop.neighbours = 'crop'";
    for recipe in [rows, lists] {
        let terrain = generator(folder.write("t.toml", recipe), "walkable = 'soil'\nconnect = true");
        assert_eq!(open_sides(&terrain, "soil"), [North, East, South, West]);
    }
}

#[test]
fn a_bar_means_either_tile_wherever_one_is_named() {
    let folder = Folder::new();
    let walkable = |generator: &Generator| generator.tileset().tiles.iter().filter(|tile| tile.walkable).count();
    assert_eq!(walkable(&generator("terrain", "walkable = 'sand | grass'")), 2);
    let tiles = "tiles.'a|b'.neighbours = 'a|c'\ntiles.a = {}\ntiles.b.neighbours = 'b'\ntiles.c = {}";
    let named = generator(folder.write("t.toml", tiles), "walkable = 'a|b'");
    assert_eq!(walkable(&named), 1, "a tile's own name comes first");
    assert_eq!(named.model().rules.neighbours(0, East).collect::<Vec<_>>(), [1, 3]);
    folder.fails("generate terrain --walkable 'sand|gras'", 2, &["did you mean `grass`"]);
}

#[test]
#[ignore = "reads WAVEMILL_CORPUS"]
fn walks_follow_the_lines_of_gumins_tilesets() {
    let all = [North, East, South, West];
    let cases: [(&str, &str, &str, &[Direction]); 12] = [
        ("Castle", "walkable = ['road', 'roadturn', 't', 'bridge']", "road 0", &[North, South]),
        ("Castle", "walkable = ['road', 'roadturn', 't', 'bridge']", "bridge 0", &[East, West]),
        ("Castle", "walkable = ['river', 'riverturn', 'bridge']", "bridge 0", &[North, South]),
        ("Castle", "walkable = ['road', 'roadturn', 't', 'ground']", "t 0", &all),
        ("Circuit", "walkable = ['track', 't', 'turn', 'bridge']", "turn 0", &[North, East]),
        ("Circuit", "walkable = ['track', 't', 'turn', 'bridge']", "bridge 0", &[North, South]),
        ("Knots", "walkable = ['corner', 'line', 't']", "t 0", &[East, South, West]),
        ("Knots", "walkable = ['corner', 'line', 'cross']\nsubset = 'Dense'", "corner 0", &[North, East]),
        ("Knots", "walkable = ['corner', 'line', 'cross']\nsubset = 'Dense'", "cross 0", &all),
        (
            "Rooms",
            "walkable = ['bend', 'corner', 'corridor', 'door', 'empty', 'side', 't', 'turn']",
            "corridor 0",
            &[North, South],
        ),
        (
            "Rooms",
            "walkable = ['bend', 'corner', 'corridor', 'door', 'empty', 'side', 't', 'turn']",
            "side 0",
            &[East, South, West],
        ),
        ("Summer", "walkable = ['grass', 'grasscorner', 'road', 'roadturn']", "road 0", &all),
    ];
    for (set, options, tile, sides) in cases {
        let generator = generator(corpus(&format!("gumin/tilesets/{set}.xml")), &format!("{options}\nconnect = true"));
        assert_eq!(open_sides(&generator, tile), sides, "{tile} of {set} with {options}");
    }
}
