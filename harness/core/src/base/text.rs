//! Numbers and names as people read them.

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

/// How many decimals show that many significant digits.
pub fn decimals(value: f64, digits: i32) -> usize {
    if value == 0.0 { 0 } else { (digits - 1 - libm::log10(value.abs()).floor() as i32).clamp(0, 9) as usize }
}

/// With no zeros trailing after the point.
pub fn rounded(value: f64, decimals: usize) -> String {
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
