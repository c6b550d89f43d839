//! What a finished level keeps of the map that it was painted from.

use super::*;

#[test]
fn objects_images_and_properties_are_kept_in_levels_winners_and_exports() {
    let folder = studio("");
    folder.write("map.tmx", map(&format!(r#"{TILESET}{}<objectgroup name="things"/>"#, layer("ground", [1; 6]))));
    folder.write("chest.tx", format!(r#"<template>{TILESET}<object name="chest" gid="4" width="4"/></template>"#));
    let inside = format!(
        r#"<properties><property name="guard" type="object" value="7"/></properties>
        <tileset firstgid="1" name="people" tilewidth="8" tileheight="8"><image source="sheet.png"/></tileset>{}
        <imagelayer name="sky"><image source="sheet.png"/></imagelayer>{}
        <objectgroup name="things"><object id="7" name="guard" gid="2"/><object id="8" template="chest.tx"/></objectgroup>"#,
        TILESET.replace("\"1\"", "\"11\""),
        layer("ground", [11, 0, 0, 0, 0, 0])
    );
    folder.write("paint.tmx", map(&inside));
    let options = "map.tmx --paint paint.tmx --walkable 0 --start-goal";
    folder.ok(&format!("generate {options} -o level.tmx"));
    folder.ok(&format!("batch {options} --jobs 1 --top 1 --out run"));
    folder.ok("export run --out exported");
    for name in ["level.tmx", "run/best/1-0.tmx", "exported/0.tmx"] {
        let text = folder.read(name);
        let written = roxmltree::Document::parse(&text).unwrap();
        let layers =
            written.root_element().children().filter_map(|node| node.attribute("id").and(node.attribute("name")));
        assert_eq!(layers.collect::<Vec<_>>(), ["sky", "ground", "things", "markers"], "{name}");
        assert_eq!(attributes(&written, "tileset", &["firstgid", "name"]), ["1 ", "9 people"]);
        assert_eq!(
            attributes(&written, "object", &["id", "name", "gid"]),
            ["7 guard 10", "8 chest 4", "9 start ", "10 goal "]
        );
        assert_eq!(attributes(&written, "property", &["name", "value"])[0], "guard 7");
        for image in attributes(&written, "image", &["source"]) {
            assert!(folder.path(name).with_file_name(image).is_file());
        }
    }
}

#[test]
fn a_level_of_any_source_keeps_its_markers_when_it_is_painted_from() {
    let folder = Folder::new();
    folder.ok("generate beach --size 8 --start-goal -o first.tmj");
    folder.ok("generate beach --paint first.tmj -o second.tmx");
    let text = folder.read("second.tmx");
    assert_eq!(attributes(&roxmltree::Document::parse(&text).unwrap(), "object", &["name"]), ["start", "goal"]);
}
