//! A tree as the text of a .tmj file.

use serde_json::{Map, Value, json};

use crate::tiles::tiled::Element;
use crate::tiles::tiled::catalogue::Marks;

/// The attributes that are text even where they look like numbers.
const STRINGS: [&str; 7] = ["name", "type", "class", "version", "tiledversion", "fontfamily", "propertytype"];
const FLAGS: [&str; 16] = [
    "infinite",
    "visible",
    "locked",
    "repeatx",
    "repeaty",
    "hflip",
    "vflip",
    "dflip",
    "rotate",
    "preferuntransformed",
    "wrap",
    "bold",
    "italic",
    "underline",
    "strikeout",
    "kerning",
];

pub fn to_bytes(map: &Element) -> Vec<u8> {
    let mut text = object(map).to_string();
    text.push('\n');
    text.into_bytes()
}

fn object(element: &Element) -> Value {
    let mut own = defaults(&element.name);
    for (key, text) in &element.attributes {
        own[key] = attribute(key, text);
    }
    if element.name == "text" {
        own["text"] = json!(element.text);
    }
    for child in &element.children {
        let all = || child.children.iter().map(object).collect();
        match child.name.as_str() {
            "properties" => own["properties"] = child.named("property").map(property).collect(),
            "objectgroup" if element.name == "tile" => own["objectgroup"] = object(child),
            "layer" | "imagelayer" | "objectgroup" | "group" => push(&mut own["layers"], child),
            "tileset" | "tile" | "object" | "wangtile" => push(&mut own[format!("{}s", child.name)], child),
            "wangcolor" => push(&mut own["colors"], child),
            "wangcornercolor" => push(&mut own["cornercolors"], child),
            "wangedgecolor" => push(&mut own["edgecolors"], child),
            "wangsets" | "animation" => own[&child.name] = all(),
            "terraintypes" => own["terrains"] = all(),
            "data" => own["data"] = child.text.split(',').map(number).collect(),
            "image" => image(&mut own, child),
            "point" | "ellipse" | "capsule" => own[&child.name] = json!(true),
            "polygon" | "polyline" => {
                let points = child.string("points").split_whitespace().filter_map(|point| point.split_once(','));
                own[&child.name] = points.map(|(x, y)| json!({"x": number(x), "y": number(y)})).collect();
            }
            _ => own[&child.name] = object(child),
        }
    }
    own
}

/// The keys that JSON must have, and XML may leave out.
fn defaults(name: &str) -> Value {
    let layer = |kind: &str| json!({"type": kind, "name": "", "x": 0, "y": 0, "opacity": 1, "visible": true});
    let with = |mut layer: Value, key: &str, value: Value| {
        layer[key] = value;
        layer
    };
    match name {
        "map" => json!({"type": "map", "renderorder": "right-down"}),
        "tileset" => json!({"name": "", "margin": 0, "spacing": 0}),
        "layer" => layer("tilelayer"),
        "imagelayer" => with(layer(name), "image", json!("")),
        "group" => with(layer(name), "layers", json!([])),
        "objectgroup" => with(with(layer(name), "draworder", json!("topdown")), "objects", json!([])),
        "object" => {
            json!({"name": "", "type": "", "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "visible": true})
        }
        "tileoffset" => json!({"x": 0, "y": 0}),
        _ => json!({}),
    }
}

fn attribute(key: &str, text: &str) -> Value {
    match key {
        "wangid" => json!(Marks::parse(text).unwrap_or_default().0),
        "terrain" => text.split(',').map(|corner| json!(corner.parse::<i32>().unwrap_or(-1))).collect(),
        _ if STRINGS.contains(&key) => json!(text),
        _ if FLAGS.contains(&key) => json!(text == "1" || text == "true"),
        _ => number(text),
    }
}

/// A number, or else the text.
fn number(text: &str) -> Value {
    match (text.trim().parse::<i64>(), text.trim().parse::<f64>()) {
        (Ok(whole), _) => json!(whole),
        (_, Ok(real)) if real.is_finite() => json!(real),
        _ => json!(text),
    }
}

fn push(list: &mut Value, element: &Element) {
    match list {
        Value::Array(items) => items.push(object(element)),
        _ => *list = json!([object(element)]),
    }
}

fn image(owner: &mut Value, image: &Element) {
    owner["image"] = json!(image.string("source"));
    for side in ["width", "height"] {
        if let Some(pixels) = image.get(side) {
            owner[format!("image{side}")] = number(pixels);
        }
    }
    if let Some(colour) = image.get("trans") {
        owner["transparentcolor"] = json!(format!("#{}", colour.trim_start_matches('#')));
    }
}

fn property(property: &Element) -> Value {
    let kind = property.get("type").unwrap_or("string");
    let mut own = json!({"name": property.string("name"), "type": kind, "value": value(property)});
    if let Some(custom) = property.get("propertytype") {
        own["propertytype"] = json!(custom);
    }
    own
}

fn value(property: &Element) -> Value {
    let text = property.get("value").unwrap_or(&property.text);
    match property.string("type") {
        "bool" => json!(text == "1" || text == "true"),
        "int" | "float" | "object" => number(if text.is_empty() { "0" } else { text }),
        "class" => {
            let members = property.properties().map(|member| (member.string("name").to_owned(), value(member)));
            Value::Object(members.collect::<Map<_, _>>())
        }
        _ => json!(text),
    }
}
