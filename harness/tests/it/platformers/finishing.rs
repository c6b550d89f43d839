//! `--finishable`, and the markers and pictures of platformers.

use wavemill::verify::verify;
use wavemill::{ErrorKind, Generator};

use super::checker::Player;
use super::text_of;
use super::walks::drawn;
use crate::support::{Folder, generator};

/// Its walls and pits are too much for a jump of 1x2.
const HILLS: &str = "\
..............................
..............................
..............................
..........##..................
..........##...........#......
....#.....##....##.....#......
#######.###########...########
";

fn hills(options: &str) -> Generator {
    let folder = Folder::new();
    let common = "source = 'hills.txt'\nmove = 'platformer'\nblocking = '#'\njump = '1x2'\nsize = '40x7'";
    folder.write("hills.txt", HILLS);
    generator(folder.write("hills.toml", common), options)
}

fn hopper() -> Player {
    Player { solid: "#".into(), jumps: vec![vec![(0, -1), (1, -1), (2, -1)]] }
}

fn finished(generator: &Generator, seeds: u64) -> usize {
    let finishes = |&seed: &u64| {
        let level = generator.generate(seed).unwrap();
        assert_eq!(verify(generator, &level), Ok(()));
        hopper().can_finish(&text_of(generator, &level))
    };
    (0..seeds).filter(finishes).count()
}

#[test]
fn finishable_levels_can_be_finished_where_plain_ones_cannot() {
    assert!(finished(&hills(""), 6) < 3);
    assert_eq!(finished(&hills("finishable = true"), 6), 6);
    assert_eq!(finished(&hills("finishable = true\nresemble = false"), 6), 6);
}

#[test]
fn a_path_is_finished_in_the_direction_that_it_is_written() {
    let generator = hills("finishable = true\npath = '38,5:1,3'");
    for seed in 0..3 {
        let level = generator.generate(seed).unwrap();
        assert_eq!(verify(&generator, &level), Ok(()));
        let reach = hopper().standing_reach(&text_of(&generator, &level), (38, 5));
        assert!(reach.iter().any(|&(x, y)| x == 1 && y >= 3));
    }
}

#[test]
fn a_level_that_cannot_be_made_finishable_is_never_given() {
    let folder = Folder::new();
    let tiles = "[tiles.air]\nsockets = 'any'\n[tiles.rock]\nsockets = 'any'";
    let options = "move = 'platformer'\nblocking = 'rock'\nsize = '3x2'\npin = '1,..=rock'\nfinishable = true\nborder = ['west=air']";
    let error = generator(folder.write("two.toml", tiles), options).generate(0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NoMap);
    assert!(error.message().contains("finishable"), "{error}");
}

#[test]
fn the_verifier_finds_a_level_that_cannot_be_finished() {
    let check = |rows: &[&str]| {
        let (generator, level) = drawn(rows, "finishable = true\njump = '1x2'");
        verify(&generator, &level).map_err(|violation| violation.position)
    };
    assert_eq!(check(&["....", "....", "#.##"]), Ok(()));
    assert_eq!(check(&["....", "....", "#..#"]), Err([0, 1, 0]));
}

#[test]
fn a_level_begins_and_ends_as_its_sample_does() {
    let generator = hills("size = '40x9'");
    for seed in 0..4 {
        let text = text_of(&generator, &generator.generate(seed).unwrap());
        let ends: Vec<String> = text.lines().map(|row| format!("{}{}", &row[..3], &row[37..])).collect();
        assert_eq!(ends.concat(), ".".repeat(48) + "######", "\n{text}");
    }
}

#[test]
fn markers_can_be_reached_from_the_start_and_left_for_the_goal() {
    let generator = hills("finishable = true\nstart-goal = true\nmarker = 'coin=5'\nmarker-spacing = 3");
    let level = generator.generate(2).unwrap();
    let text = text_of(&generator, &level);
    let cells: Vec<_> =
        level.markers.iter().map(|marker| (marker.position[0] as i32, marker.position[1] as i32)).collect();
    assert_eq!((cells.len(), cells[0].0, cells[1].0), (7, 0, 39));
    for (index, &cell) in cells.iter().enumerate() {
        assert!(hopper().standing_reach(&text, cells[0]).contains(&cell));
        assert!(hopper().standing_reach(&text, cell).contains(&cells[1]));
        assert!(cells[..index].iter().all(|other| (other.0 - cell.0).abs() + (other.1 - cell.1).abs() >= 3));
    }
}

#[test]
fn the_way_is_drawn_through_the_cells_that_it_passes() {
    let folder = Folder::new();
    folder.write("flat.txt", "......\n......\n......\n######\n");
    let white_cells = |flags: &str| {
        folder.ok(&format!("generate flat.txt --move platformer --blocking '#' {flags} -o way.png"));
        let picture = image::open(folder.path("way.png")).unwrap().into_rgba8();
        let side = picture.width() / 6;
        let is_white = |&(x, y): &(u32, u32)| picture[(x * side + side / 2, y * side + side / 2)].0 == [255; 4];
        (0..4).flat_map(|y| (0..6).map(move |x| (x, y))).filter(is_white).collect::<Vec<_>>()
    };
    assert_eq!(white_cells("--show-way"), [(1, 2), (2, 2), (3, 2), (4, 2)]);
    assert_eq!(white_cells("--start-goal"), []);
}

#[test]
fn the_dataset_keeps_its_sky_high_and_its_ground_low() {
    let generator = generator("platformer", "size = '48x14'");
    for seed in 0..4 {
        let level = generator.generate(seed).unwrap();
        assert_eq!(verify(&generator, &level), Ok(()));
        let text = text_of(&generator, &level);
        let rows: Vec<&str> = text.lines().collect();
        assert!(!rows[..3].concat().contains(['=', '#']) && rows[13].matches('#').count() > 30, "\n{text}");
    }
}

#[test]
fn blocking_names_the_solid_tiles_of_any_source() {
    let folder = Folder::new();
    let sample = folder.write("cave.txt", "##~~\n#..~\n#..#\n####\n");
    let walkable = |blocking: &str| {
        let generator = generator(&sample, &format!("model = 'adjacent'\nblocking = {blocking}"));
        generator.tileset().tiles.iter().filter(|tile| tile.walkable).map(|tile| tile.name.clone()).collect::<String>()
    };
    assert_eq!(walkable("'#'"), "~.");
    assert_eq!(walkable("['#', '~', 'B']"), ".");
    assert_eq!(walkable("'#|~|B'"), ".");
    folder.fails("generate cave.txt --blocking B", 2, &["`B`"]);
    folder.fails("generate cave.txt --blocking '#' --blocking wall", 2, &["`wall`"]);
    folder.fails("generate dungeon --blocking wall", 2, &["--clear walkable"]);
}

#[test]
fn what_gravity_cannot_honour_is_refused_with_the_cure() {
    let folder = Folder::new();
    folder.write("flat.txt", "....\n....\n....\n####\n");
    for (arguments, cure) in [
        ("platformer --connect", "--finishable"),
        ("platformer --fix carve", "--finishable"),
        ("platformer --finishable=false --path 0,0:5,5", "add --finishable"),
        ("platformer --metrics loops", "leave it out"),
        ("platformer --symmetry 8", "--symmetry 1 or 2"),
        ("platformer --jump 4", "UPxACROSS"),
        ("platformer --jump 4x999", "at most 64"),
        ("platformer --jump [[[0,-1],[2,-1]]]", "every cell"),
        ("platformer --jump [[[0,1]]]", "y counts down"),
        ("platformer --ladder plank --rope plank", "one trait"),
        ("flat.txt --move platformer", "--blocking"),
        ("flat.txt --finishable", "--move platformer"),
        ("terrain --metrics jumps", "--move platformer"),
        ("buildings --move platformer", "3D"),
    ] {
        folder.fails(&format!("generate {arguments} -o level.json"), 2, &[cure]);
    }
}
