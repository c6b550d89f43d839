//! Recipes, between JavaScript's objects and TOML.

use std::path::Path;

use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;
use wavemill_core::recipe::{Keywords, from_toml};
use wavemill_core::{Error, Recipe, Result};

use crate::convert::{JsResult, to_js};

/// The name of a recipe that was given as an object.
pub const OBJECT: &str = "<object>.toml";

/// The entries of a JSON object, whose keys may be in camel case.
pub fn keywords(json: &str) -> Result<Keywords<'static>> {
    let given: Map<String, Value> = serde_json::from_str(json).map_err(Error::input)?;
    Ok(Keywords::new(given.into_iter().map(|(key, value)| (kebab_case(&key), value)).collect()))
}

/// The options among `keywords`, which must hold nothing else.
pub fn options(mut keywords: Keywords<'_>) -> Result<Recipe> {
    let recipe = keywords.recipe()?;
    keywords.finish_spelt(camel_case)?;
    Ok(recipe)
}

#[wasm_bindgen(js_name = writeRecipe)]
pub fn write_recipe(json: &str) -> JsResult<String> {
    Ok(options(keywords(json)?.within(Path::new(OBJECT)))?.to_toml())
}

#[wasm_bindgen(js_name = readRecipe)]
pub fn read_recipe(toml: &str) -> JsResult<JsValue> {
    let mut recipe = Recipe::from_toml(toml)?;
    // As it was written, so that a dataset keeps its name.
    recipe.source = from_toml::<Recipe>(Path::new(OBJECT), toml)?.source;
    let Value::Object(options) = recipe.to_json() else { unreachable!("a recipe is a table") };
    let options: Map<String, Value> = options.into_iter().map(|(key, value)| (camel_case(&key), value)).collect();
    to_js(&options)
}

fn kebab_case(key: &str) -> String {
    let mut kebab = String::new();
    for letter in key.chars() {
        if letter.is_ascii_uppercase() && !kebab.is_empty() {
            kebab.push('-');
        }
        kebab.push(letter.to_ascii_lowercase());
    }
    kebab
}

pub fn camel_case(key: &str) -> String {
    let mut words = key.split('-');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}
