//! Numbers as people read them.

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;
use wavemill_core::base::text::{decimals, number, percent, shortened};

use wavemill_core::analysis::stats::Estimate;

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
