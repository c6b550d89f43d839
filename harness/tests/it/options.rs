//! Options over recipes, and options that a source cannot honour.

use wavemill::Recipe;
use wavemill::verify::verify;

use crate::support::{Folder, generator};

const LAKE: &str = "source = 'terrain'\nsize = '9x7'\npin = ['0..8,0=water', '4,6=forest']\n";

#[test]
fn a_pin_flag_adds_to_the_recipes_pins_and_wins_its_own_cell() {
    let folder = Folder::new();
    let made = generator(folder.write("lake.toml", LAKE), "pin = '3,0=sand'");
    let level = made.generate(1).unwrap();
    let name = |x, y| made.tileset()[level.map.at([x, y, 0])].name.as_str();
    assert_eq!([name(2, 0), name(3, 0), name(4, 0), name(4, 6)], ["water", "sand", "water", "forest"]);
    assert_eq!(verify(&made, &level), Ok(()));
}

#[test]
fn a_border_flag_adds_to_the_recipes_and_an_empty_list_clears_them() {
    let folder = Folder::new();
    folder.write("isle.toml", "source = 'terrain'\nsize = 9\nborder = 'water'");
    let map = folder.ok("generate isle.toml --border north=sand");
    let rows: Vec<&str> = map.lines().collect();
    assert_eq!([rows[0], rows[8]], ["sssssssss", "wwwwwwwww"]);

    folder.write("open.toml", "source = 'isle.toml'\nborder = []");
    let plain = folder.ok("generate terrain --size 9");
    assert_eq!(folder.ok("generate open.toml"), plain);
    assert_eq!(folder.ok("generate isle.toml --clear border"), plain);
    folder.fails("generate isle.toml --clear boarder", 2, &["--clear", "did you mean `border`"]);
}

#[test]
fn an_option_that_cannot_be_honoured_is_refused() {
    let folder = Folder::new();
    for (options, key) in [
        ("island --model adjacent --pattern-size 2", "--pattern-size"),
        ("town --track 1", "--track"),
        ("town --symmetry 2", "--symmetry"),
        ("town --pin 1,1=way", "--pin"),
        ("island --subset Dense", "--subset"),
        ("terrain --wang-set Ground", "--wang-set"),
        ("terrain --periodic=z", "--periodic"),
        ("terrain --origin 0,0 --start-goal", "--start-goal"),
        ("melody --origin 0", "--origin"),
    ] {
        folder.fails(&format!("generate {options}"), 2, &[key, "help:"]);
    }
    // The dataset's own pattern size gives way.
    folder.ok("generate island --model adjacent");
}

#[test]
fn a_size_of_one_layer_suits_flat_tiles() {
    let folder = Folder::new();
    assert_eq!(folder.ok("generate roads --size 8x4x1"), folder.ok("generate roads --size 8x4"));
}

#[test]
fn options_written_as_flags_parse_back_to_themselves() {
    #[derive(clap::Parser)]
    struct Command {
        #[command(flatten)]
        recipe: Recipe,
    }
    let text = "size = '4x3'\nperiodic = 'x'\nground = 2\nconnect = true\nheader = false\norigin = '-4,2'\n\
                pin = ['0,0=a', '1,1=-']\nmirror = true\nbudget = 7\nclear = 'ban'";
    let recipe = Recipe::from_toml(text).unwrap();
    let parsed: Command = clap::Parser::parse_from(["wavemill".to_owned()].into_iter().chain(recipe.flags()));
    assert_eq!(parsed.recipe, recipe);
}
