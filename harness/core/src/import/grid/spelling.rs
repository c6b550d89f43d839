//! The ways in which spreadsheets, programs and keyboards spell one number or name.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::NameGrid;
use crate::base::{Error, Result};

/// How far the full-width forms lie above their ASCII characters.
const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;

/// The finite number that a name spells, with a decimal point or a decimal comma.
pub fn number(name: &str) -> Option<f64> {
    narrow(name).replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
}

/// `3` for a name such as `3.0` or `3.000e+00`, as programs write the tile ids of a float array.
pub fn whole_number(name: &str) -> Option<String> {
    let number: f64 = narrow(name).parse().ok()?;
    let is_exact = number.fract() == 0.0 && number.abs() <= f64::from(u32::MAX);
    let is_plain = name.is_ascii() && !name.contains(['.', 'e', 'E']);
    (is_exact && !is_plain).then(|| (number as i64).to_string())
}

/// The name with ASCII in place of full-width characters and the typeset minus sign.
fn narrow(name: &str) -> String {
    let ascii = |character| match character {
        '\u{2212}' => '-',
        '！'..='～' => char::from((character as u32 - FULL_WIDTH_OFFSET) as u8),
        _ => character,
    };
    name.chars().map(ascii).collect()
}

/// Refuses a name that may be another one misspelt, or may be a tile of its own.
pub fn check(grid: &NameGrid, path: &Path) -> Result<()> {
    let names: FxHashSet<&str> = grid.names.iter().map(String::as_str).collect();
    let is_numeric = |name: &&str| ["", "?"].contains(name) || number(name).or(accountants_negative(name)).is_some();
    let are_numeric = names.iter().all(is_numeric);
    for (index, name) in grid.names.iter().enumerate() {
        let refuse = |message, help| Err(Error::input(message).in_place(grid.first_place(index, path)).help(help));
        if are_numeric && let Some(amount) = accountants_negative(name) {
            let help = format!("write -{amount}, or save the file with a plain number format");
            return refuse(format!("`{name}` could be a negative number, or a tile's name"), help);
        }
        let narrow = narrow(name);
        if narrow != *name && narrow.len() > 1 && number(name).is_none() && names.contains(&*narrow) {
            return refuse(format!("`{name}` is `{narrow}` in full-width letters"), "spell it one way".to_owned());
        }
    }
    Ok(())
}

/// The amount in `(1)` or `1-`.
fn accountants_negative(name: &str) -> Option<f64> {
    let in_brackets = name.strip_prefix('(').and_then(|name| name.strip_suffix(')'));
    in_brackets.or(name.strip_suffix('-'))?.parse().ok()
}
