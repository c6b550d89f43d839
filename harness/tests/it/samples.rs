//! Several samples as one source.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wavemill::verify::verify;
use wavemill::{Generator, Level, Source};

use crate::support::{Folder, generator};

const POND: &str = "......\n.~~...\n.~~...\n......\n......\n......\n";
const ROCK: &str = "......\n......\n...##.\n...##.\n......\n......\n";

/// A generator for a recipe beside these files.
fn with_files(files: &[(&str, &str)], recipe: &str) -> Generator {
    let folder = Folder::new();
    for (name, content) in files {
        folder.write(name, content);
    }
    generator(folder.write("recipe.toml", recipe), "")
}

/// Each value's tiles by name, and its weight.
fn values(generator: &Generator) -> Vec<(String, f64)> {
    let rules = &generator.model().rules;
    let name = |value| rules.tiles_of(value).iter().map(|&tile| &*generator.tileset()[tile].name).collect();
    rules.weights().iter().enumerate().map(|(value, &weight)| (name(value), weight)).collect()
}

fn pond_and_rock() -> Folder {
    let folder = Folder::new();
    folder.write("levels/pond.txt", POND);
    folder.write("levels/rock.txt", ROCK);
    folder
}

#[test]
fn no_window_spans_two_samples_and_each_counts_by_its_weight() {
    let files = [("a.txt", "aab\naab\n"), ("b.txt", "ccaa\nccaa\n")];
    let recipe = "source = ['a.txt', 'b.txt']\nsample-weights = [1, 2.5]\nperiodic-input = false\n";
    let named = |values: &[(&str, f64)]| Vec::from_iter(values.iter().map(|&(name, weight)| (name.to_owned(), weight)));
    let windows = with_files(&files, &format!("{recipe}pattern-size = 2"));
    assert_eq!(values(&windows), named(&[("aaaa", 3.5), ("abab", 1.0), ("caca", 2.5), ("cccc", 2.5)]));
    let pairs = with_files(&files, &format!("{recipe}model = 'adjacent'"));
    assert_eq!(values(&pairs), named(&[("a", 14.0), ("b", 2.0), ("c", 10.0)]));
}

#[test]
fn refinement_aims_at_the_weighted_mix() {
    let files = [("pond.txt", POND), ("rock.txt", ROCK)];
    for (weights, wanted) in [("[3, 1]", 0.25), ("[1, 9]", 0.9)] {
        let recipe = format!("source = ['pond.txt', 'rock.txt']\nsize = 30\nsample-weights = {weights}");
        let generator = with_files(&files, &recipe);
        let tiles = generator.generate(0).unwrap().map.tiles;
        let count = |name| tiles.iter().filter(|&&tile| generator.tileset()[tile].name == name).count() as f64;
        let rock = count("#") / (count("#") + count("~"));
        assert!((rock - wanted).abs() < 0.08, "{weights}: {rock}");
    }
}

#[test]
fn the_verifier_takes_the_pairs_of_any_sample_and_none_between_two() {
    let files = [("a.txt", "ab\n"), ("b.txt", "ca\n")];
    let generator = with_files(&files, "source = ['a.txt', 'b.txt']\nmodel = 'adjacent'\nsize = 3\nedges = 'free'");
    let mut level: Level = generator.generate(0).unwrap();
    assert_eq!(level.map.tiles, [2, 0, 1]);
    assert_eq!(verify(&generator, &level), Ok(()));
    level.map.tiles = vec![0, 1, 2];
    assert_eq!(verify(&generator, &level).unwrap_err().position, [1, 0, 0]);
}

#[test]
fn files_a_folder_and_a_recipe_give_the_same_map_with_the_tiles_of_all() {
    let folder = pond_and_rock();
    folder.write("levels/README.txt", "Two levels.\n");
    folder.write("levels/._pond.txt", [0, 5, 22, 7]);
    folder.write("levels/preview.png", "not read");
    folder.write("both.toml", "source = ['levels/pond.txt', 'levels/rock.txt']");
    let map = folder.ok("generate levels/pond.txt levels/rock.txt --size 24");
    assert!(map.contains('~') && map.contains('#'), "{map}");
    assert_eq!(folder.ok("generate levels --size 24"), map);
    assert_eq!(folder.ok("generate both.toml --size 24"), map);
    let report = folder.ok("check levels --jobs 0 --sample-weights 1,3");
    assert!(report.contains("rock.txt, 6x6, weight 3"), "{report}");
}

#[test]
fn a_bundle_of_several_samples_opens_without_the_disk() {
    let folder = pond_and_rock();
    let original = generator(folder.path("levels"), "size = 12\nsample-weights = [1, 4]");
    let bundle = original.source().bundle();
    drop(folder);
    let copy = Generator::new(Source::from_bundle(&bundle).unwrap()).unwrap();
    assert_eq!(copy.generate(3).unwrap().map, original.generate(3).unwrap().map);
}

#[test]
fn a_run_keeps_all_its_samples_and_refuses_to_resume_with_another() {
    let folder = pond_and_rock();
    let batch = "batch levels/pond.txt levels/rock.txt --size 10 --metrics copied,kl_divergence";
    folder.ok(&format!("{batch} --jobs 4 --out whole"));
    folder.ok(&format!("{batch} --jobs 2 --out halves"));
    folder.write("levels/rock.txt", ROCK.replace('#', "o"));
    folder.fails(&format!("{batch} --jobs 4 --out halves --resume"), 2, &["source"]);
    std::fs::remove_dir_all(folder.path("levels")).unwrap();
    folder.ok("batch halves --resume --jobs 4");
    assert_eq!(folder.read("halves/jobs.csv"), folder.read("whole/jobs.csv"));
    folder.fails("batch halves --jobs 4", 2, &["is a run", "--resume"]);
}

#[test]
fn copied_looks_in_every_sample() {
    let folder = Folder::new();
    folder.write("a.txt", "ab\nba\n");
    folder.write("b.txt", "cde\nfgh\nijk\n");
    let printed = folder.ok("generate a.txt b.txt --pattern-size 2 --size 3 --pin 0,0=c --metrics copied --json");
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap()["metrics"]["copied"], 3.0);
}

#[test]
fn the_ground_is_that_of_any_sample() {
    let files = [("a.txt", "....\n....\n####\n"), ("b.txt", "....\n....\n....\n====\n")];
    let generator = with_files(&files, "source = ['a.txt', 'b.txt']\npattern-size = 2\nground = true\nsize = 5");
    let mut floors = BTreeSet::new();
    for seed in 0..16 {
        let level = generator.generate(seed).unwrap();
        assert_eq!(verify(&generator, &level), Ok(()));
        floors.insert(generator.tileset()[level.map.tiles[24]].name.clone());
    }
    assert_eq!(Vec::from_iter(floors), ["#", "="]);
}

/// A 2×2 map whose tilesets have four tiles each.
fn tiled_map(tilesets: &[&str], layers: &[(&str, &str)]) -> String {
    let mut text = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">"#.to_owned();
    for (index, name) in tilesets.iter().enumerate() {
        let first = 1 + 4 * index;
        text += &format!(r#"<tileset firstgid="{first}" name="{name}" tilewidth="8" tileheight="8">"#);
        text += &format!(r#"<image source="{name}.png" width="16" height="16"/></tileset>"#);
    }
    for (name, gids) in layers {
        text += &format!(r#"<layer name="{name}"><data encoding="csv">{gids}</data></layer>"#);
    }
    text + "</map>"
}

#[test]
fn tiled_maps_are_matched_by_tileset_and_layer() {
    let folder = Folder::new();
    folder.write("a.tmx", tiled_map(&["land", "props"], &[("Ground", "1,1,1,1"), ("Top", "0,0,0,6")]));
    let layers = [("ground", "9,9,9,9"), ("Road", "0,0,5,0"), ("Top", "0,2147483650,0,2")];
    folder.write("b.tmx", tiled_map(&["props", "roads", "land"], &layers));
    let both = generator(folder.path(""), "");
    let names: Vec<&str> = both.tileset().tiles.iter().map(|tile| &*tile.name).collect();
    assert_eq!(names, ["0", "0+_+props:1", "0+_+props:1h", "0+roads:0"]);
    let samples = &both.model().learned.as_ref().unwrap().samples;
    assert_eq!([&samples[0].tiles, &samples[1].tiles], [&[0, 0, 0, 1], &[0, 2, 3, 1]]);

    folder.ok("generate a.tmx b.tmx --pin 0,1=0+roads:0 --pin 1,1=0+_+props:1 -o out/level.tmj");
    let level: Value = serde_json::from_str(&folder.read("out/level.tmj")).unwrap();
    let column =
        |list: &str, key: &str| Value::from_iter(level[list].as_array().unwrap().iter().map(|it| it[key].clone()));
    assert_eq!(column("tilesets", "name"), json!(["land", "props", "roads"]));
    assert_eq!(column("layers", "name"), json!(["Ground", "Road", "Top"]));
    assert_eq!([&level["layers"][1]["data"][2], &level["layers"][2]["data"][3]], [9, 6]);
}

#[test]
fn json_gives_each_tiles_tags_walkability_and_gids() {
    let folder = Folder::new();
    let layers = [("Ground", "1,1,1,1"), ("Walls", "0,0,0,2147483654")];
    folder.write("a.tmx", tiled_map(&["land", "props"], &layers));
    let level: Value = serde_json::from_str(&folder.ok("generate a.tmx --json")).unwrap();
    assert_eq!(level["gids"], json!([[1, 0], [1, 2147483654u32]]));
    assert_eq!(level["layers"], json!(["Ground", "Walls"]));
    assert_eq!(level["tilesets"], json!([{ "name": "land", "firstgid": 1 }, { "name": "props", "firstgid": 5 }]));
    assert_eq!(level["walkable"], json!([true, false]));

    folder
        .write("t.toml", "walkable = 'dry'\n[tiles.a]\nsockets = 'x'\n[tiles.b]\nsockets = 'x'\ntags = ['dry', 'hot']");
    let level: Value = serde_json::from_str(&folder.ok("generate t.toml --json")).unwrap();
    assert_eq!([&level["tags"], &level["walkable"]], [&json!([[], ["dry", "hot"]]), &json!([false, true])]);
    assert_eq!(level.get("gids"), None);
}

#[test]
fn samples_that_do_not_go_together_are_refused_by_name() {
    let folder = pond_and_rock();
    folder.write("a.tmx", tiled_map(&["land"], &[("Ground", "1,1,1,1")]));
    folder.write("wide.tmx", folder.read("a.tmx").replacen("tilewidth=\"8\"", "tilewidth=\"16\"", 1));
    folder.write("small.txt", "..\n..\n");
    folder.write("row.txt", "......\n");
    std::fs::create_dir(folder.path("empty")).unwrap();
    folder.fails("generate levels a.tmx", 2, &["pond.txt", "another kind", "a.tmx"]);
    folder.fails("generate a.tmx wide.tmx", 2, &["wide.tmx", "`tilewidth` is 16"]);
    folder.fails(
        "generate levels small.txt --periodic-input=false --pattern-size 3",
        2,
        &["small.txt", "--pattern-size"],
    );
    folder.fails("generate levels row.txt", 2, &["row.txt", "1D"]);
    folder.fails("generate levels terrain", 2, &["terrain", "no sample", "compare"]);
    folder.fails("generate levels lost.txt", 2, &["lost.txt", "no such file"]);
    folder.fails("generate empty", 2, &["empty", "no samples"]);
    folder.fails("generate .", 2, &["both .tmx and .txt"]);
    folder.fails("generate levels --sample-weights 1,2,3", 2, &["--sample-weights", "2 samples"]);
    folder.fails("generate levels --sample-weights 1,0", 2, &["--sample-weights", "rock.txt"]);
}
