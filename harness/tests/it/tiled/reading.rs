//! Files that Tiled reads in a way of its own.

use super::*;

const GROUND: [u32; 6] = [1, 2, 1, 2, 1, 2];

#[test]
fn unset_values_and_empty_tilesets_are_read() {
    let folder = studio(r#"<tileoffset y="1"/>"#);
    let unset = r#"<properties><property name="tint" type="color" value=""/><property name="lives" type="int"/></properties>
        <tileset firstgid="1" name="unused" tilewidth="1" tileheight="1" tilecount="0"/>"#;
    let generator = generator(folder.write("map.tmx", map(&format!("{unset}{TILESET}{}", layer("a", GROUND)))), "");
    let level = sample(&generator);
    assert_eq!(names(&generator, &level), ["0", "1"].repeat(3));
    let picture = draw(&generator, &level);
    assert_eq!((picture[(0, 0)][3], picture[(0, 1)]), (0, Rgba([0, 0, 99, 255])));
}

#[test]
fn every_form_of_a_wang_set_gives_the_same_rules() {
    let rules = |inside: &str| {
        let folder = studio(inside);
        let generator = generator(folder.path("tiles.tsx"), "");
        let east = |value| generator.model().rules.neighbours(value, wavemill_engine::Direction::East).collect();
        let rows: Vec<Vec<usize>> = (0..3).map(east).collect();
        (rows, generator.tileset().select("sea").unwrap(), generator.model().rules.weights().to_vec())
    };
    let expected = (vec![vec![0, 1], vec![2], vec![2]], vec![2], vec![1.0; 3]);
    let set = |kind: &str, colour: &str, ids: [&str; 3]| {
        let tiles = (0..).zip(ids).map(|(id, marks)| format!(r#"<wangtile tileid="{id}" wangid="{marks}"/>"#));
        let tiles: String = tiles.collect();
        format!(
            r#"<wangsets><wangset name="w" {kind}><{colour} name="land"/><{colour} name="sea"/>{tiles}</wangset></wangsets>"#
        )
    };
    let stale = ["2,1,2,1,2,1,2,1", "1,2,0,2,1,1,0,1", "0,2,0,2,0,2,1,2"];
    assert_eq!(rules(&set(r#"type="corner""#, "wangcolor", stale)), expected);
    assert_eq!(rules(&set("", "wangcolor", ["1,1,1,1,1,1,1,1", "1,2,2,2,1,1,1,1", "2,2,2,2,2,2,2,2"])), expected);
    assert_eq!(rules(&set("", "wangcornercolor", ["0x10101010", "0x10102020", "0x20202020"])), expected);
}

#[test]
fn a_class_has_the_properties_that_the_project_gives_it_even_in_a_bundle() {
    let open = r#"<properties><property name="solid" type="bool" value="false"/></properties>"#;
    let folder = studio(&format!(r#"<tile id="1" type="Wall"/><tile id="2" class="Wall">{open}</tile>"#));
    let project =
        r#"{"propertyTypes": [{"name": "Wall", "members": [{"name": "solid", "type": "bool", "value": true}]}]}"#;
    folder.write("game.tiled-project", project);
    let file = map(&(TILESET.replace("tiles.tsx", "../tiles.tsx") + &layer("a", [1, 2, 3, 1, 1, 2])));
    let path = folder.write("maps/map.tmx", file);
    assert_eq!(walkable(path.clone(), ""), ".#...#");

    let bundle = generator(path, "").source().bundle();
    std::fs::remove_file(folder.path("game.tiled-project")).unwrap();
    let again = Generator::new(Source::from_bundle(&bundle).unwrap()).unwrap();
    assert_eq!(again.tileset().tiles.iter().map(|tile| tile.walkable).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn an_image_layer_is_drawn_from_a_jpeg_and_stays_over_its_tiles_when_the_map_is_cropped() {
    let folder = studio("");
    image::RgbImage::from_pixel(4, 4, image::Rgb([200; 3])).save(folder.path("cloud.jpg")).unwrap();
    let chunk =
        r#"<layer name="a"><data encoding="csv"><chunk x="10" y="-5" width="2" height="1">1,1</chunk></data></layer>"#;
    let cloud = r#"<imagelayer name="cloud" offsetx="44" offsety="-20"><image source="cloud.jpg"/></imagelayer>"#;
    let file = map(&format!("{TILESET}{chunk}{cloud}")).replace("<map", r#"<map infinite="1""#);
    let generator = generator(folder.write("map.tmx", file), "model = 'adjacent'");
    let picture = draw(&generator, &sample(&generator));
    assert_eq!(picture.dimensions(), (12, 4));
    assert_eq!((picture[(3, 0)], picture[(4, 0)]), (Rgba([48, 0, 99, 255]), Rgba([200, 200, 200, 255])));
}

#[test]
fn a_property_that_referred_to_an_object_does_not_refer_to_a_marker() {
    let folder = studio("");
    let boss = r#"<properties><property name="door" type="object" value="1"/></properties>"#;
    let things = r#"<objectgroup name="things"><object id="1" x="0" y="0"/></objectgroup>"#;
    folder.write("map.tmx", map(&format!("{boss}{TILESET}{}{things}", layer("a", GROUND))));
    folder.ok("generate map.tmx --walkable 0 --walkable 1 --start-goal -o out.tmx");
    assert!(folder.read("out.tmx").contains(r#"name="door" type="object" value="0""#));
}

#[test]
fn a_tile_whose_image_is_missing_is_a_cross_and_a_warning_names_the_file() {
    let folder = studio("");
    let gone = r#"<tileset firstgid="9" name="signs" tilewidth="4" tileheight="4"><image source="gone.png" width="4" height="4"/></tileset>"#;
    let path = folder.write("map.tmx", map(&format!("{TILESET}{gone}{}", layer("a", [9, 1, 9, 1, 9, 1]))));
    let generator = generator(path, "");
    assert_eq!(draw(&generator, &sample(&generator))[(1, 1)], Rgba([255, 0, 0, 255]));
    folder.fails("generate map.tmx -o out.png", 0, &["warning", "gone.png"]);
}

#[test]
fn advice_on_a_tiled_map_leaves_out_symmetry() {
    let folder = studio("");
    folder.write("map.tmx", with_data(&packed("", &[1, 2, 3, 4, 5, 6])));
    let ran = folder.run("check map.tmx --size 9");
    let said = ran.stdout + &ran.stderr;
    assert!(said.contains("--periodic-input") && !said.contains("--symmetry"), "{said}");
}
