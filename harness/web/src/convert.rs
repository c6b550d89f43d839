//! Values and errors on their way to and from JavaScript.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wavemill_core::{Error, ErrorKind};

#[wasm_bindgen(raw_module = "../errors.js")]
extern "C" {
    type WavemillError;

    #[wasm_bindgen(constructor)]
    fn new(kind: &str, message: &str) -> WavemillError;
}

/// An error that JavaScript gets as a `WavemillError`.
pub struct ThrownError(Error);

pub type JsResult<T> = Result<T, ThrownError>;

impl From<Error> for ThrownError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<ThrownError> for JsValue {
    fn from(ThrownError(error): ThrownError) -> Self {
        let kind = match error.kind() {
            ErrorKind::Io => "io",
            ErrorKind::Input | ErrorKind::Interrupted => "input",
            ErrorKind::NoMap => "no-map",
            ErrorKind::Impossible => "impossible",
        };
        WavemillError::new(kind, &error.to_string()).into()
    }
}

pub fn to_js(value: &impl Serialize) -> JsResult<JsValue> {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    Ok(value.serialize(&serializer).map_err(Error::input)?)
}

pub fn from_js<T: DeserializeOwned>(value: JsValue) -> JsResult<T> {
    Ok(serde_wasm_bindgen::from_value(value).map_err(Error::input)?)
}
