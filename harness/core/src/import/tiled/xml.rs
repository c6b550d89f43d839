//! The text of a .tmx or .tsx file as a tree.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use crate::base::{Error, Result};
use crate::tiles::tiled::Element;

const MAX_DEPTH: usize = 48;
/// The most tags and runs of text. Only the XML layer encoding comes near it, with two to a cell.
const MAX_NODES: u32 = 1 << 22;

pub fn parse(path: &Path, text: &str) -> Result<Element> {
    let refuse = |reason: String| {
        let error = Error::input(format!("this is not a whole Tiled file: {reason}"));
        error.in_file(path).help("save it again from Tiled")
    };
    // Old maps name a DTD. None defines entities, which could grow without limit.
    let options =
        ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), nodes_limit: MAX_NODES, ..Default::default() };
    let document = Document::parse_with_options(text.trim_end(), options).map_err(|error| match error {
        roxmltree::Error::NoRootNode => refuse("it holds no XML".to_owned()),
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            refuse(format!("it is cut short at line {}", text.lines().count()))
        }
        roxmltree::Error::NodesLimitReached => {
            let error = Error::input(format!("the file is past the limit of {MAX_NODES} XML nodes"));
            error.in_file(path).help("set its tile layer format to CSV or Base64 in Tiled")
        }
        other => refuse(other.to_string()),
    })?;
    element(document.root_element(), 1).ok_or_else(|| refuse(format!("it nests more than {MAX_DEPTH} deep")))
}

/// `None` if it nests too deep.
fn element(node: Node<'_, '_>, depth: usize) -> Option<Element> {
    if depth > MAX_DEPTH {
        return None;
    }
    let mut own = Element::new(node.tag_name().name());
    let range = node.range();
    let tag_length = node.document().input_text()[range.clone()].find('>').map_or(0, |at| at + 1);
    own.span = range.start..range.start + tag_length;
    for attribute in node.attributes().filter(|attribute| attribute.namespace().is_none()) {
        own.attributes.push((attribute.name().to_owned(), attribute.value().to_owned()));
    }
    let holds_cells = own.name == "data" || own.name == "chunk";
    for child in node.children() {
        if child.is_text() {
            own.text.extend(child.text());
        } else if holds_cells && child.has_tag_name("tile") {
            own.text.extend([" ", child.attribute("gid").unwrap_or("0")]);
        } else if child.is_element() {
            own.children.push(element(child, depth + 1)?);
        }
    }
    Some(own)
}
