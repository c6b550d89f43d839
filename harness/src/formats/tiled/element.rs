//! An XML tree that can be changed and written again, so that a level keeps all that its source said.

use std::fmt::{self, Display, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::{Error, Files, Result};

const MOST_DEPTH: usize = 48;
const MOST_ELEMENTS: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// Where its opening tag stands in its file.
    span: Range<usize>,
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }

    pub fn unset(&mut self, key: &str) {
        self.attributes.retain(|(known, _)| known != key);
    }

    pub fn set(&mut self, key: &str, value: impl Display) {
        match self.attributes.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((key.to_owned(), value.to_string())),
        }
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.set(key, value);
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn named_mut<'a>(&'a mut self, name: &'a str) -> impl Iterator<Item = &'a mut Self> {
        self.children.iter_mut().filter(move |child| child.name == name)
    }

    /// This element and all below it that have one of these names, in the order of the file. What
    /// lies inside a match is not searched.
    pub fn find_all(&mut self, names: &[&str]) -> Vec<&mut Self> {
        if names.contains(&self.name.as_str()) {
            return vec![self];
        }
        self.children.iter_mut().flat_map(|child| child.find_all(names)).collect()
    }

    /// Removes every element below this one that has one of these names.
    pub fn prune(&mut self, names: &[&str]) {
        self.children.retain(|child| !names.contains(&child.name.as_str()));
        self.children.iter_mut().for_each(|child| child.prune(names));
    }

    /// The text of a file with this element as its root.
    pub fn to_file(&self) -> String {
        let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
        self.write(&mut text, 0).expect("a string takes any text");
        text
    }

    fn write(&self, out: &mut String, depth: usize) -> fmt::Result {
        write!(out, "{:depth$}<{}", "", self.name)?;
        for (key, value) in &self.attributes {
            write!(out, " {key}=\"")?;
            escape(out, value, true)?;
            out.push('"');
        }
        if !self.children.is_empty() {
            out.push_str(">\n");
            self.children.iter().try_for_each(|child| child.write(out, depth + 1))?;
            write!(out, "{:depth$}", "")?;
        } else if self.text.is_empty() {
            return out.write_str("/>\n");
        } else {
            out.push('>');
            escape(out, &self.text, false)?;
        }
        writeln!(out, "</{}>", self.name)
    }
}

fn escape(out: &mut String, text: &str, in_attribute: bool) -> fmt::Result {
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\n' | '\t' | '\r' if in_attribute => write!(out, "&#{};", u32::from(character))?,
            '\n' | '\t' | '\r' => out.push(character),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(character),
        }
    }
    Ok(())
}

/// The file that some elements came from, for errors that point into it.
pub struct Origin {
    pub path: PathBuf,
    text: String,
}

impl Origin {
    /// Stands for a file whose elements were made, not read.
    pub fn made(path: &Path) -> Self {
        Self { path: path.to_owned(), text: String::new() }
    }

    /// Reads a file whose root element must be called `root`.
    pub fn open(files: &Files, path: &Path, root: &str) -> Result<(Self, Element)> {
        let origin = Self { path: path.to_owned(), text: files.text(path)? };
        let mut reader = Reader::from_str(&origin.text);
        reader.config_mut().expand_empty_elements = true;
        let parsed = parse(&mut reader).map_err(|reason| {
            let at = (reader.buffer_position() as usize).min(origin.text.len());
            let error = Error::input(format!("this is not a whole Tiled file: {reason}"));
            error.at(path, &origin.text, at.saturating_sub(1)..at).help("save it again from Tiled, as .tmx or .tsx")
        })?;
        if parsed.name != root {
            let error = origin.blame(&parsed, format!("this is a <{}>, not a Tiled <{root}>", parsed.name));
            return Err(error.help("a map is a .tmx file, and a tileset a .tsx file"));
        }
        Ok((origin, parsed))
    }

    pub fn blame(&self, element: &Element, message: impl Display) -> Error {
        let error = Error::input(message);
        if element.span.is_empty() { error } else { error.at(&self.path, &self.text, element.span.clone()) }
            .in_file(&self.path)
    }

    /// An attribute's value, or `default` if it is left out and may be.
    pub fn number<T: FromStr>(&self, element: &Element, key: &str, default: Option<T>) -> Result<T> {
        element.get(key).map_or(default, |text| text.parse().ok()).ok_or_else(|| {
            let message = match element.get(key) {
                Some(text) => format!("`{key}` cannot be `{text}`"),
                None => format!("<{}> has no `{key}`", element.name),
            };
            self.blame(element, message).help("write a whole number, or save the file again from Tiled")
        })
    }
}

fn parse(reader: &mut Reader<&[u8]>) -> Result<Element, Box<dyn std::error::Error>> {
    let (mut open, mut count) = (vec![Element::default()], 0);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event()?;
        let depth = open.len() - 1;
        match event {
            Event::Start(_) if depth == MOST_DEPTH => Err(format!("it nests more than {MOST_DEPTH} deep"))?,
            Event::Start(_) if count == MOST_ELEMENTS => Err(format!("it has more than {MOST_ELEMENTS} elements"))?,
            Event::Start(tag) => open.push(opened(&tag, start..reader.buffer_position() as usize)?),
            Event::End(_) => {
                let closed = open.pop().unwrap_or_default();
                let parent = open.last_mut().ok_or("a tag is closed that was not opened")?;
                if depth == 1 {
                    return Ok(closed);
                } else if closed.name == "tile" && ["data", "chunk"].contains(&parent.name.as_str()) {
                    // An element per cell would take a hundred times the memory of a word per cell.
                    write!(parent.text, " {}", closed.get("gid").unwrap_or("0"))?;
                } else {
                    parent.children.push(closed);
                    count += 1;
                }
            }
            Event::Text(text) => open[depth].text.push_str(&text.xml10_content()),
            Event::CData(text) => open[depth].text.push_str(&text.xml10_content()),
            Event::GeneralRef(name) => {
                open[depth].text.push_str(&quick_xml::escape::unescape(&format!("&{};", &*name))?)
            }
            Event::Eof if depth == 0 => Err("it holds no XML")?,
            Event::Eof => Err(format!("it ends inside <{}>", open[depth].name))?,
            _ => {}
        }
    }
}

fn opened(tag: &BytesStart<'_>, span: Range<usize>) -> quick_xml::Result<Element> {
    let mut element = Element { span, ..Element::new(tag.name().0) };
    for attribute in tag.attributes() {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        element.attributes.push((attribute.key.0.to_owned(), value.into_owned()));
    }
    Ok(element)
}
