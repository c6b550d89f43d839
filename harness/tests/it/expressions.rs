//! Arithmetic over metrics.

use wavemill::engine::{Grid, Map};
use wavemill::metrics::{Inputs, Kind, Metrics};
use wavemill::{Level, Tileset};

use crate::support::Folder;

/// The kind and value of an expression on a row of ten cells, whose walkable `a`s make 2 regions, the larger of 3.
fn evaluate(text: &str) -> (Kind, f64) {
    let mut tileset = Tileset::default();
    let names = ["a", "a", "a", "b", "a", "a-b", "a-b", "#", "=1+1", "*"];
    let tiles = names.map(|name| tileset.intern(name).unwrap()).to_vec();
    tileset.tiles[0].walkable = true;
    let grid = Grid::new(&[10, 1]).unwrap();
    let metrics = Metrics::choose(&Inputs::new(grid, &tileset), &[text.to_owned()], &[], &[]);
    let metrics = metrics.unwrap_or_else(|error| panic!("{error}"));
    let level = Level { map: Map { size: grid.size(), tiles }, ..Level::default() };
    (metrics.columns()[0].kind, metrics.of(&level)[0].1)
}

#[test]
fn arithmetic_has_the_usual_order() {
    for (text, kind, value) in [
        ("regions+largest_region*4", Kind::Count, 14.0),
        ("(regions + largest_region) * 4", Kind::Count, 20.0),
        ("10-regions-1+4", Kind::Count, 11.0),
        ("12/regions/3*5", Kind::Real, 10.0),
        ("-regions*-(1-largest_region)", Kind::Count, -4.0),
        ("-max(regions,1)+-abs(-regions)", Kind::Count, -4.0),
        ("max(1, min(7, regions*3))+min(max(0,1),max(4,5))", Kind::Count, 7.0),
        ("abs(regions-largest_region)", Kind::Count, 1.0),
        ("sqrt(pow(largest_region,2)+16)+log(1)", Kind::Real, 5.0),
        ("regions*25%+1e-1*10", Kind::Real, 1.5),
        ("(regions<largest_region)", Kind::Flag, 1.0),
        ("(regions>=2)+(regions==2)+(regions!=2)", Kind::Count, 2.0),
        ("regions/loops", Kind::Real, 0.0),
    ] {
        assert_eq!(evaluate(text), (kind, value), "{text}");
    }
}

#[test]
fn the_longest_name_of_a_tile_wins_over_an_operator() {
    for (text, value) in [
        ("share.a-b", 0.2),
        ("share.a-share.b", 0.4 - 0.1),
        ("share.a-b-share.b", 0.1),
        ("share.#*10", 1.0),
        ("share.=1+1", 0.1),
        ("share.=1+1+1", 1.1),
        ("share.**20", 2.0),
        ("{share.a}-{share.a-b}", 0.2),
        ("share.a|b*2", 1.0),
    ] {
        assert_eq!(evaluate(text).1, value, "{text}");
    }
}

#[test]
fn requirements_and_ranks_take_arithmetic() {
    let folder = Folder::new();
    let batch = "batch terrain --size 10 --jobs 60 --json";
    let all = folder.ok(&format!("{batch} --top 60"));
    let chosen =
        folder.ok(&format!("{batch} --require 'share.water>share.sand' --rank 'share.grass/regions' --top 60"));
    let winners = |json: &str| serde_json::from_str::<wavemill::batch::Summary>(json).unwrap().winners;
    let mut expected = winners(&all);
    expected.retain(|map| map.metrics["share.water"] > map.metrics["share.sand"]);
    let cost = |map: &wavemill::batch::Winner| -map.metrics["share.grass"] / map.metrics["regions"];
    expected.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    assert!((3..57).contains(&expected.len()));
    assert!(winners(&chosen).iter().map(|map| map.seed).eq(expected.iter().map(|map| map.seed)));
}

#[test]
fn a_fault_in_an_expression_is_pointed_at() {
    let folder = Folder::new();
    for (option, phrases) in [
        ("--rank 'regions+lops'", ["unknown metric `lops`", "--rank:1:9", "did you mean `loops`"]),
        ("--require 'regions*>=2'", ["is missing here", "--require:1:9", "^"]),
        ("--require '1<regions<5'", ["one too many", "--require:1:2", "repeat the option"]),
        ("--improve 'abs(regions-2'", ["not closed", "--improve:1:4", "^"]),
        ("--improve 'regions^2'", ["an operator is expected", "--improve:1:8", "pow"]),
        ("--rank 'max(regions)'", ["takes two values", "--rank:1:12", "^"]),
        ("--spread 'regions,sine(loops)'", ["unknown function `sine`", "--spread:1:1", "^^^^"]),
        ("--rank '2*share.watr'", ["`watr`", "--rank:1:3", "water"]),
        ("--improve lops", ["unknown metric `lops`", "--improve", "loops"]),
    ] {
        folder.fails(&format!("batch terrain --jobs 2 {option}"), 2, &phrases);
    }
    folder.write("own.toml", "source = 'terrain'\nimprove = ['loops', 'regions+lops=3']");
    folder.fails("generate own.toml", 2, &["own.toml:2:30", " ^^^^\n"]);
}

#[test]
fn a_comma_within_a_function_does_not_part_a_list() {
    let folder = Folder::new();
    let (larger, smaller) = ("max(share.water,share.sand)", "min(share.water, share.sand)");
    let lists = format!("--metrics 'share,{larger}' --plot '{smaller}, {larger}'");
    let json = folder.ok(&format!("batch terrain --size 8 --jobs 9 --top 3 --json --out run {lists}"));
    let winners = serde_json::from_str::<wavemill::batch::Summary>(&json).unwrap().winners;
    assert_eq!(winners.len(), 3);
    for metrics in winners.iter().map(|winner| &winner.metrics) {
        let (water, sand) = (metrics["share.water"], metrics["share.sand"]);
        assert_eq!([metrics[larger], metrics[smaller]], [water.max(sand), water.min(sand)]);
    }
    assert!(folder.read("run/report.html").contains(&format!("<code>{larger}</code> against <code>{smaller}</code>")));
    folder.ok(&format!("compare terrain --size 4 --jobs 2 --vary 'improve={larger},{smaller}'"));
}

#[test]
fn a_comma_within_a_function_does_not_part_a_keyword() {
    let given = r#"{"metrics": "regions,max(loops,2)"}"#;
    let options = wavemill_core::recipe::Keywords::parse(given).unwrap().recipe().unwrap();
    let generator = wavemill::Generator::new(wavemill::Source::open("terrain", options).unwrap()).unwrap();
    let metrics = Metrics::new(&generator, &[]).unwrap();
    assert!(metrics.columns().iter().map(|column| &column.name).eq(["regions", "max(loops,2)"]));
}
