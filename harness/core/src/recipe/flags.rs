//! Options as command-line flags.

use serde_json::Value;

use super::Recipe;

/// The keys, other than tables, that only a file can hold.
const FILE_ONLY: [&str; 4] = ["description", "source", "axes", "plain"];
/// The keys whose flag may stand without a value, though it is no switch.
const OPTIONAL_VALUE: [&str; 2] = ["periodic", "ground"];

impl Recipe {
    /// The options that are set, as flags. Those that only a file can hold are left out.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        for (key, value) in self.to_json().as_object().into_iter().flatten() {
            if !has_flag(key, value) {
                continue;
            }
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                if *value == Value::Bool(true) {
                    flags.push(format!("--{key}"));
                } else if value.is_boolean() || OPTIONAL_VALUE.contains(&key.as_str()) || text.starts_with('-') {
                    flags.push(format!("--{key}={text}"));
                } else {
                    flags.extend([format!("--{key}"), text]);
                }
            }
        }
        flags
    }

    /// Whether a command's arguments can say all that is set.
    pub fn fits_arguments(&self) -> bool {
        let options = self.to_json();
        options.as_object().into_iter().flatten().all(|(key, value)| key == "source" || has_flag(key, value))
    }
}

fn has_flag(key: &str, value: &Value) -> bool {
    !value.is_object() && !FILE_ONLY.contains(&key)
}

/// Kinds of flag that several options share.
#[cfg(feature = "clap")]
pub(super) trait FlagKinds {
    /// `--name` alone means `--name=true`.
    fn optional_value(self) -> Self;

    /// `--name` or `--name=false`.
    fn switch(self) -> Self;
}

#[cfg(feature = "clap")]
impl FlagKinds for clap::Arg {
    fn optional_value(self) -> Self {
        self.num_args(0..=1).require_equals(true).default_missing_value("true")
    }

    fn switch(self) -> Self {
        self.optional_value().value_name("BOOL")
    }
}
