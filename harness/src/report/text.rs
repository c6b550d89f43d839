//! Numbers as people read them.

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use crate::stats::Estimate;

/// `12,345`.
pub fn count(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", self::count(count / 1000), count % 1000),
    }
}

/// Three significant digits, or all of the whole part: `0.0123`, `45.6`, `7,890`.
pub fn number(value: f64) -> String {
    rounded(value, decimals(value, 3))
}

/// A share as `5.61%`.
pub fn percent(share: f64) -> String {
    // Rounding must not turn "nearly always" into "always".
    let decimals = decimals(100.0 * share, 3).max(decimals(100.0 * (1.0 - share), 1));
    format!("{}%", rounded(100.0 * share, decimals))
}

/// A share and its interval: `5.61% (5.51–5.71%)`.
pub fn rate(rate: Estimate) -> String {
    format!("{} ({}–{})", percent(rate.value), percent(rate.low).trim_end_matches('%'), percent(rate.high))
}

/// The same for something that happened `count` times. If only the job that ended a run was such,
/// the estimate is 0, and the upper end says more.
pub fn rate_of(count: u64, share: Estimate) -> String {
    if count > 0 && share.value == 0.0 { format!("under {}", percent(share.high)) } else { rate(share) }
}

/// A mean and its interval, to the digit that is in doubt: `12.34 ± 0.05`.
pub fn mean(mean: Estimate) -> String {
    let decimals = decimals(mean.margin(), 2);
    match mean.margin() > 1e-9 * mean.value.abs() {
        true => format!("{:.decimals$} ± {:.decimals$}", mean.value, mean.margin()),
        false => number(mean.value),
    }
}

/// A time in the unit that suits it: `61.2 µs`.
pub fn seconds(seconds: f64) -> String {
    match seconds {
        1.0.. | 0.0 => format!("{} s", number(seconds)),
        1e-3.. => format!("{} ms", number(seconds * 1e3)),
        _ => format!("{} µs", number(seconds * 1e6)),
    }
}

/// How many decimals show that many significant digits.
fn decimals(value: f64, digits: i32) -> usize {
    if value == 0.0 { 0 } else { (digits - 1 - libm::log10(value.abs()).floor() as i32).clamp(0, 9) as usize }
}

/// With no zeros trailing after the point.
pub(super) fn rounded(value: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let whole = whole.parse().map_or_else(|_| whole.to_owned(), count);
    let digits = format!("{whole}.{}", fraction.trim_end_matches('0'));
    let sign = if value < 0.0 && digits != "0." { "-" } else { "" };
    format!("{sign}{}", digits.trim_end_matches('.'))
}

/// At most `max_letters` characters, with the middle left out if need be: names often differ only at the end.
pub fn shortened(text: &str, max_letters: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= max_letters {
        return text.to_owned();
    }
    let head = max_letters / 2;
    let tail = max_letters.saturating_sub(1) / 2;
    letters[..head].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
}

/// Text for a plot: at most `max_width` letters wide, with nothing that XML forbids.
pub(super) fn label(text: &str, max_width: usize) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, " ");
    let mut candidates = (1..=max_width).rev().map(|letters| shortened(&text, letters));
    candidates.find(|short| short.width() <= max_width).unwrap_or_default()
}

/// Labels that stay apart. Where shortening would hide what differs, the shared beginning is cut instead.
pub(super) fn labels<'a>(names: impl Iterator<Item = &'a str>, max_width: usize) -> Vec<String> {
    let names: Vec<&str> = names.collect();
    let mut labels: Vec<String> = names.iter().map(|name| label(name, max_width)).collect();
    let mut seen = FxHashSet::default();
    let clashes: FxHashSet<String> = labels.iter().filter(|&short| !seen.insert(short)).cloned().collect();
    for clash in clashes {
        let members: Vec<usize> = (0..names.len()).filter(|&index| labels[index] == clash).collect();
        let shared_with =
            |&other: &usize| names[members[0]].chars().zip(names[other].chars()).take_while(|(a, b)| a == b).count();
        let shared = members.iter().map(shared_with).min().unwrap_or(0);
        let skipped = shared.saturating_sub(max_width / 4);
        for index in members {
            let rest: String = names[index].chars().skip(skipped).collect();
            labels[index] = label(&format!("…{rest}"), max_width);
        }
    }
    labels
}
