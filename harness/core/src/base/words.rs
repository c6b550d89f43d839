//! Option values that read the same from a flag and from a file.

use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Error;

/// Parses a flag's value as the word that serde knows an enum's variant by.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    T::deserialize(text.to_lowercase().into_deserializer())
        .map_err(|error: value::Error| suggest(&error.to_string()).to_string())
}

/// The word that serde knows an enum's variant by.
pub fn word_of(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|word| word.as_str().map(str::to_owned)).unwrap_or_default()
}

/// Turns serde's "unknown variant `x`, expected one of `a`, `b`" into a suggestion.
pub fn suggest(message: &str) -> Error {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split(" `").next(), quoted.next()) {
        (Some("unknown field"), Some(name)) => Error::unknown("key", name, quoted),
        (Some("unknown variant"), Some(name)) => Error::unknown("value", name, quoted),
        _ => Error::input(message),
    }
}

/// Reads a list, or one item as a list of one.
pub fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        one => vec![one],
    };
    items.into_iter().map(|item| T::deserialize(item).map_err(serde::de::Error::custom)).collect()
}

/// Gives a type that has `FromStr` and `Display` the same form in files as on the command line.
/// A file may also write it as a bare number or boolean, or as an array whose items `$glue` joins. With
/// no glue it is one value, and a longer array is refused.
#[macro_export]
macro_rules! as_text {
    ($type:ty, $glue:literal) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                let parts: Vec<serde_json::Value> = $crate::base::words::one_or_many(deserializer)?;
                if $glue.is_empty() && parts.len() != 1 {
                    return Err(serde::de::Error::custom(format_args!(
                        "this takes one value, and not a list of {}",
                        parts.len()
                    )));
                }
                let text = |part: &serde_json::Value| part.as_str().map_or_else(|| part.to_string(), str::to_owned);
                parts.iter().map(text).collect::<Vec<_>>().join($glue).parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub use as_text;
