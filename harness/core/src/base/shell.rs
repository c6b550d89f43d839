//! Commands that we print for the user to run.

/// A word for a POSIX shell, quoted only if it must be.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || ",.=_-/".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    shlex::try_quote(&word.replace('\0', "")).unwrap_or_default().into_owned()
}

/// A path as a command's argument, which must not look like a flag.
pub fn path(path: &str) -> String {
    if path.starts_with('-') { quoted(&format!("./{path}")) } else { quoted(path) }
}
