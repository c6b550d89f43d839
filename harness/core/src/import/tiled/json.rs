//! The text of a .tmj or .tsj file, as the tree that the same file has in XML.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::base::{Error, Result};
use crate::tiles::tiled::{Element, LAYERS};

/// The most values in a file. Only layers that are plain arrays come near it, with one to a cell.
const MAX_VALUES: usize = 1 << 22;

/// Whether a JSON text says that it is a tileset.
pub fn is_tileset(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Head {
        r#type: String,
    }
    serde_json::from_str::<Head>(text).is_ok_and(|head| head.r#type == "tileset")
}

pub fn parse(path: &Path, text: &str) -> Result<Element> {
    if text.bytes().filter(|&byte| byte == b',').count() > MAX_VALUES {
        let error = Error::input(format!("the file is past the limit of {MAX_VALUES} JSON values"));
        return Err(error.in_file(path).help("set its tile layer format to Base64 in Tiled"));
    }
    let root: Value = serde_json::from_str(text).map_err(|error| {
        Error::input(format!("this is not a whole Tiled file: {error}")).in_file(path).help("save it again from Tiled")
    })?;
    // Before Tiled 1.0, a file did not say what it was.
    let name = match root["type"].as_str() {
        Some(name @ ("map" | "tileset" | "template")) => name,
        _ if root["tilesets"].is_array() && root["layers"].is_array() => "map",
        _ if root["tilewidth"].is_number() && root["name"].is_string() => "tileset",
        _ => {
            let error = Error::input("this JSON is neither a Tiled map nor a Tiled tileset").in_file(path);
            return Err(error.help("use one that Tiled saved; to learn from a level, write it as .tmj, .tmx or .csv"));
        }
    };
    Ok(element(name, &root))
}

fn element(name: &str, object: &Value) -> Element {
    let mut own = Element::new(name);
    let type_is_name = LAYERS.contains(&name) || ["map", "tileset", "template"].contains(&name);
    for (key, value) in entries(object) {
        let each = |name| items(value).iter().map(move |item| element(name, item));
        match key.as_str() {
            "type" if type_is_name => {}
            // They are read with the key that they belong to, or say nothing in XML.
            "encoding" | "compression" | "imagewidth" | "imageheight" | "transparentcolor" | "propertytypes"
            | "tileproperties" | "tilepropertytypes" | "startx" | "starty" => {}
            "properties" => own.children.push(properties(value)),
            "layers" => own.children.extend(items(value).iter().filter_map(layer)),
            "tilesets" | "tiles" | "objects" | "wangtiles" => own.children.extend(each(key.trim_end_matches('s'))),
            "colors" => own.children.extend(each("wangcolor")),
            "cornercolors" => own.children.extend(each("wangcornercolor")),
            "edgecolors" => own.children.extend(each("wangedgecolor")),
            "wangsets" => own.children.push(Element::new(key).holding(each("wangset"))),
            "animation" => own.children.push(Element::new(key).holding(each("frame"))),
            "terrains" => own.children.insert(0, Element::new("terraintypes").holding(each("terrain"))),
            "image" => own.children.insert(0, image(object)),
            "data" if name == "chunk" => own.text = text(value),
            "data" => own.children.push(Element { text: text(value), ..data(object) }),
            "chunks" => own.children.push(data(object).holding(each("chunk"))),
            "text" if name == "text" => own.text = text(value),
            "point" | "ellipse" | "capsule" => own.children.extend((*value == true).then(|| Element::new(key))),
            "polygon" | "polyline" => {
                let points = items(value).iter().map(|point| format!("{},{}", point["x"], point["y"]));
                own.children.push(Element::new(key).with("points", points.collect::<Vec<_>>().join(" ")));
            }
            // Any other key becomes a name in XML.
            _ if key.is_empty() || !key.chars().all(|letter| letter.is_ascii_alphabetic()) => {}
            _ if value.is_object() => own.children.push(element(key, value)),
            _ => own.attributes.push((key.clone(), text(value))),
        }
    }
    // Before Tiled 1.2, tiles and their properties were two tables by id.
    for (id, tile) in entries(&object["tiles"]) {
        let tile_properties = object["tileproperties"].get(id).map(properties);
        own.children.push(element("tile", tile).with("id", id).holding(tile_properties));
    }
    for (id, table) in entries(&object["tileproperties"]).filter(|(id, _)| object["tiles"].get(id).is_none()) {
        own.children.push(Element::new("tile").with("id", id).holding([properties(table)]));
    }
    own
}

fn layer(object: &Value) -> Option<Element> {
    match object["type"].as_str()? {
        "tilelayer" => Some(element("layer", object)),
        name => LAYERS.contains(&name).then(|| element(name, object)),
    }
}

fn data(layer: &Value) -> Element {
    copy(Element::new("data"), layer, &[("encoding", "encoding"), ("compression", "compression")])
}

fn image(owner: &Value) -> Element {
    let keys = [("image", "source"), ("transparentcolor", "trans"), ("imagewidth", "width"), ("imageheight", "height")];
    copy(Element::new("image"), owner, &keys)
}

/// From a list of properties, or from a table of values: the members of a class, or an old file's properties.
fn properties(value: &Value) -> Element {
    let mut all = Element::new("properties");
    for item in items(value) {
        let keys = [("name", "name"), ("type", "type"), ("propertytype", "propertytype")];
        all.children.push(with_value(copy(Element::new("property"), item, &keys), &item["value"]));
    }
    for (name, member) in entries(value) {
        let kind = match member {
            Value::Bool(_) => "bool",
            Value::Number(number) if number.is_f64() => "float",
            Value::Number(_) => "int",
            Value::Object(_) => "class",
            _ => "string",
        };
        all.children.push(with_value(Element::new("property").with("name", name).with("type", kind), member));
    }
    all
}

fn with_value(property: Element, value: &Value) -> Element {
    match value {
        Value::Object(_) => property.holding([properties(value)]),
        Value::Bool(on) => property.with("value", on),
        _ => property.with("value", text(value)),
    }
}

/// Gives `element` those keys that `object` has, each under its name in XML.
fn copy(mut element: Element, object: &Value, keys: &[(&str, &str)]) -> Element {
    for (key, attribute) in keys {
        if let Some(value) = object.get(key) {
            element.set(attribute, text(value));
        }
    }
    element
}

/// A value as XML has it.
fn text(value: &Value) -> String {
    match value {
        Value::Null | Value::Object(_) => String::new(),
        Value::Bool(on) => u8::from(*on).to_string(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
    }
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
