//! The WebAssembly side of the npm package. `package/` is its only caller, and has the types of what crosses.

mod convert;
mod description;
mod files;
mod generator;
mod job;
mod level;
mod memory;
mod picture;
mod recipe;
mod scorer;

use wasm_bindgen::prelude::*;
use wavemill_core::analysis::stats;
use wavemill_core::export::finished;
use wavemill_core::{Recipe, Source};

use crate::convert::{JsResult, to_js};

/// A panic would otherwise end in a bare `unreachable`.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&format!("wavemill has a bug: {panic}"))));
}

#[wasm_bindgen]
pub fn datasets() -> JsResult<JsValue> {
    let mut datasets = Vec::new();
    for name in wavemill_datasets::names() {
        let description = Source::open(name, Recipe::default())?.recipe.description;
        datasets.push(serde_json::json!({ "name": name, "description": description }));
    }
    to_js(&datasets)
}

#[wasm_bindgen]
pub fn formats() -> Vec<String> {
    finished::formats().map(str::to_owned).collect()
}

#[wasm_bindgen]
pub fn rate(hits: u64, trials: u64) -> JsResult<JsValue> {
    to_js(&stats::wilson(hits, trials))
}
