//! An XML file whose errors point at the element or attribute at fault.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use roxmltree::{Document, Node};

use crate::base::{Error, Result};

/// A parsed file.
pub struct Xml<'a> {
    path: &'a Path,
    document: Document<'a>,
}

impl<'a> Xml<'a> {
    /// Parses the text of the file at `path`.
    pub fn parse(path: &'a Path, text: &'a str) -> Result<Self> {
        let broken = |error| Error::input(error).in_file(path).help("mend the XML there; the file may be cut short");
        Ok(Self { path, document: Document::parse(text).map_err(broken)? })
    }

    /// The outermost element.
    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    /// Points `error` at an attribute's value, or at the element if it has no such attribute.
    pub fn blame(&self, node: Node<'_, '_>, attribute: &str, error: Error) -> Error {
        let span = node.attribute_node(attribute).map_or_else(|| node.range(), |found| found.range_value());
        error.at(self.path, self.document.input_text(), span)
    }

    /// Refuses any attribute of an element but those that are `known`.
    pub fn check_attributes(&self, node: Node<'_, '_>, known: &[&str]) -> Result<()> {
        // One in a namespace, such as a schema's location, is meant for other programs.
        let mut own = node.attributes().filter(|attribute| attribute.namespace().is_none());
        let Some(stray) = own.find(|attribute| !known.contains(&attribute.name())) else { return Ok(()) };
        let error = Error::unknown(&format!("<{}> attribute", node.tag_name().name()), stray.name(), known);
        Err(error.at(self.path, self.document.input_text(), stray.range_qname()))
    }

    /// Refuses any element within an element but those that are `known`.
    pub fn check_children(&self, node: Node<'_, '_>, known: &[&str]) -> Result<()> {
        let mut children = node.children().filter(Node::is_element);
        let Some(stray) = children.find(|child| !known.contains(&child.tag_name().name())) else { return Ok(()) };
        let error = Error::unknown(&format!("<{}> element", node.tag_name().name()), stray.tag_name().name(), known);
        Err(error.at(self.path, self.document.input_text(), stray.range()))
    }

    /// An attribute that must be there.
    pub fn required<'n>(&self, node: Node<'n, '_>, attribute: &str) -> Result<&'n str> {
        node.attribute(attribute).ok_or_else(|| {
            let error = Error::input(format!("<{}> has no `{attribute}`", node.tag_name().name()));
            self.blame(node, attribute, error.help(format!("add {attribute}=\"...\"")))
        })
    }

    /// An attribute's value, if it is there.
    pub fn value<T: FromStr<Err: Display>>(&self, node: Node<'_, '_>, attribute: &str) -> Result<Option<T>> {
        let parsed = node.attribute(attribute).map(|text| text.trim().to_lowercase().parse()).transpose();
        parsed.map_err(|error| self.blame(node, attribute, Error::input(error)))
    }

    /// An attribute that is true or false, if it is there.
    pub fn flag(&self, node: Node<'_, '_>, attribute: &str) -> Result<Option<bool>> {
        self.value(node, attribute)
    }
}
