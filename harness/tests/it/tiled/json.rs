//! Tiled's JSON, in and out.

use serde_json::{Value, json};

use super::*;

fn tileset() -> Value {
    json!({"type": "tileset", "name": "tiles", "tilewidth": 4, "tileheight": 4, "image": "sheet.png",
        "tiles": [{"id": 1, "type": "rock", "properties": [{"name": "solid", "type": "bool", "value": true}]}],
        "wangsets": [{"name": "coast", "type": "corner", "colors": [{"name": "land", "probability": 1}],
            "wangtiles": [{"tileid": 4, "wangid": [0, 1, 0, 1, 0, 1, 0, 1]}]}]})
}

#[test]
fn a_json_map_is_read_with_arrays_or_base64_and_a_tileset_in_either_form() {
    let folder = studio("");
    folder.write("tiles.tsj", tileset().to_string());
    let gids = [1, 2 | H, 0, 1, 1, 2];
    let base64 = BASE64_STANDARD.encode(gids.map(u32::to_le_bytes).concat());
    let mut embedded = tileset();
    embedded["firstgid"] = json!(1);
    let cases = [
        ("map.tmj", embedded, json!({"type": "tilelayer", "data": gids})),
        (
            "map.json",
            json!({"firstgid": 1, "source": "tiles.tsj"}),
            json!({"type": "tilelayer", "encoding": "base64", "data": base64}),
        ),
    ];
    for (name, tileset, layer) in cases {
        let file = json!({"type": "map", "width": 3, "height": 2, "tilewidth": 4, "tileheight": 4,
            "layers": [{"type": "group", "layers": [layer]}], "tilesets": [tileset]});
        let path = folder.write(name, file.to_string());
        assert_eq!(read(&path), ["0", "1h", "empty", "0", "0", "1"]);
        assert_eq!(walkable(path, ""), ".##..#");
    }
}

#[test]
fn a_json_tileset_gives_the_rules_of_its_wang_set() {
    let folder = studio("");
    for name in ["tiles.tsj", "tiles.json"] {
        let generator = generator(folder.write(name, tileset().to_string()), "size = 2");
        assert_eq!(names(&generator, &generator.generate(0).unwrap()), ["4"; 4]);
    }
}

#[test]
fn a_level_is_the_same_as_tmj_and_as_tmx() {
    let folder = Folder::new();
    for format in ["tmx", "tmj"] {
        folder.ok(&format!("generate garden --size 10 --start-goal -o level.{format}"));
    }
    let [xml, json] = ["level.tmx", "level.tmj"].map(|name| generator(folder.path(name), ""));
    assert_eq!(names(&xml, &sample(&xml)), names(&json, &sample(&json)));
    assert_eq!(walkable(folder.path("level.tmx"), ""), walkable(folder.path("level.tmj"), ""));
    assert!(draw(&xml, &sample(&xml)) == draw(&json, &sample(&json)));

    let written: Value = serde_json::from_str(&folder.read("level.tmj")).unwrap();
    assert_eq!(written["properties"][0], json!({"name": "seed", "type": "int", "value": 0}));
    assert_eq!(written["properties"].as_array().unwrap().len(), folder.read("level.tmx").matches("<property ").count());
    let start = &written["layers"][2]["objects"][0];
    assert_eq!((&start["name"], &start["point"]), (&json!("start"), &json!(true)));
    assert_eq!((&written["tilesets"][0]["columns"], &written["infinite"]), (&json!(8), &json!(false)));
}

#[test]
fn other_json_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.ok("generate terrain --size 4 -o level.json");
    folder.fails("generate level.json", 2, &["level.json", "neither a Tiled map", "help: "]);
    folder.write("cut.tmj", "{\n\"type\": \"map\",");
    folder.fails("generate cut.tmj", 2, &["cut.tmj", "line 2", "help: "]);
}
