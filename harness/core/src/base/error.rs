//! Errors that name the file, the place and the mend.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// The most bytes of a file that an error marks, and shows after the mark.
const MAX_QUOTED: usize = 1000;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// Bad input or usage.
    Input,
    /// No map was found.
    NoMap,
    /// It was proved that no map exists.
    Impossible,
    /// The user stopped the work.
    Interrupted,
}

/// What went wrong, where, and what would mend it.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    /// The file or flag at fault.
    place: Option<String>,
    excerpt: Option<Excerpt>,
    /// The recipe key at fault, until a [`Source`](crate::Source) turns it into a place.
    key: Vec<String>,
    /// The text at fault within that key's value.
    subject: Option<String>,
    /// What the engine refused, if that is the cause.
    refusal: Option<wavemill_engine::Error>,
}

/// The lines of a file that hold a fault.
#[derive(Debug, Clone)]
struct Excerpt {
    lines: String,
    /// The number of the first of them.
    first: usize,
    /// The bytes of `lines` at fault.
    span: Range<usize>,
}

impl Excerpt {
    fn new(text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let end = text.ceil_char_boundary(span.end.clamp(start, start + MAX_QUOTED));
        let before = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let after = text[end..].find('\n').unwrap_or(text.len() - end).min(MAX_QUOTED);
        let lines = text[before..text.ceil_char_boundary(end + after)].to_owned();
        Self { lines, first: text[..before].matches('\n').count() + 1, span: start - before..end - before }
    }

    /// The bytes at fault in a larger text, whose part `around` quotes these lines.
    fn span_in(&self, text: &str, around: &Range<usize>) -> Option<Range<usize>> {
        let start = around.start + text.get(around.clone())?.find(&self.lines)?;
        Some(start + self.span.start..start + self.span.end)
    }
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details {
            kind,
            message,
            help: None,
            place: None,
            excerpt: None,
            key: Vec::new(),
            subject: None,
            refusal: None,
        }))
    }

    /// Bad input or usage.
    pub fn input(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Input, message)
    }

    /// A failure to read or write `path`.
    pub fn io(path: &Path, error: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Io, error).in_file(path)
    }

    /// The user stopped the work.
    pub fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// A name that is not among `known`, with the nearest one suggested. `what` is a noun such as "tile".
    pub fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let known: indexmap::IndexSet<String> = known.into_iter().map(|known| known.as_ref().to_owned()).collect();
        let likeness = |known: &&String| strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase());
        let nearest = known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let help = match nearest.filter(|nearest| likeness(nearest) > 0.75) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => format!("there is no {what} to choose from"),
            None => {
                let shown: Vec<String> = known.iter().take(16).map(|known| format!("`{known}`")).collect();
                let more = if known.len() > 16 { format!(" and {} more", known.len() - 16) } else { String::new() };
                format!("choose from {}{more}", shown.join(", "))
            }
        };
        Self::input(format!("unknown {what} `{name}`")).help(help).about(name)
    }

    /// Says what would mend it.
    pub fn help(mut self, help: impl fmt::Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    /// Names the file at fault, unless a place is already known.
    pub fn in_file(self, path: &Path) -> Self {
        self.in_place(path.display())
    }

    /// Names the place at fault, such as a flag, unless one is already known.
    pub fn in_place(mut self, place: impl fmt::Display) -> Self {
        self.0.place.get_or_insert_with(|| place.to_string());
        self
    }

    /// Points at bytes of a file's text, unless a place is already known.
    pub fn at(mut self, path: &Path, text: &str, span: Range<usize>) -> Self {
        if self.0.place.is_none() {
            let inner = self.0.excerpt.as_ref().and_then(|value| value.span_in(text, &span));
            self.0.excerpt = Some(Excerpt::new(text, inner.unwrap_or(span)));
        }
        self.in_file(path)
    }

    /// Points at bytes of an option's value. The flag or the file that holds it may be named later.
    pub fn within(mut self, value: &str, span: Range<usize>) -> Self {
        self.0.excerpt = Some(Excerpt::new(value, span));
        self.0.subject = Some(value.to_owned());
        self
    }

    /// Blames a recipe key, such as `["tiles", "sand", "weight"]` or `["pin"]`.
    /// [`Source::locate`](crate::Source::locate) then finds its line, or its flag.
    pub fn at_key(mut self, key: &[&str]) -> Self {
        if self.0.key.is_empty() {
            self.0.key = key.iter().map(ToString::to_string).collect();
        }
        self
    }

    /// Narrows [`Self::at_key`] to this text in the key's value.
    pub fn about(mut self, subject: &str) -> Self {
        self.0.subject.get_or_insert_with(|| subject.to_owned());
        self
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place or the mend.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What would mend it, if that is known.
    pub fn help_text(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// What the engine refused, if that is the cause.
    pub fn refusal(&self) -> Option<&wavemill_engine::Error> {
        self.0.refusal.as_ref()
    }

    /// The recipe key at fault, and the text at fault within its value.
    pub fn blamed_key(&self) -> (&[String], Option<&str>) {
        (&self.0.key, self.0.subject.as_deref())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, help, place, excerpt, .. } = &*self.0;
        match (place, excerpt) {
            (Some(place), Some(Excerpt { lines, first, span })) => {
                let snippet = Snippet::source(lines)
                    .line_start(*first)
                    .path(place)
                    .annotation(AnnotationKind::Primary.span(span.clone()));
                let report = [Level::ERROR.no_name().primary_title(message).element(snippet)];
                out.write_str(&Renderer::plain().render(&report))?;
            }
            (Some(place), None) => write!(out, "{place}: {message}")?,
            _ => out.write_str(message)?,
        }
        help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}

impl From<wavemill_engine::Error> for Error {
    fn from(error: wavemill_engine::Error) -> Self {
        use wavemill_engine::Error::*;
        let mut converted = Self::input(&error);
        converted.0.refusal = Some(error.clone());
        match error {
            Size => converted
                .at_key(&["size"])
                .help("ask for a smaller --size, or make a large world in windows with --origin"),
            Memory { .. } | OutOfMemory { .. } => converted
                .help("ask for a smaller --size, or for fewer patterns with a lower --pattern-size or --symmetry"),
            Values(1..) => converted
                .help("lower --pattern-size or --symmetry, use --model adjacent, or reduce the sample's colours"),
            SampleTooSmall => converted.help("lower --pattern-size, or use --periodic-input"),
            _ => converted,
        }
    }
}
