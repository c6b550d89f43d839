//! A tree as the text of a .tmx or .tsx file.

use std::fmt::{self, Write};

use crate::tiles::tiled::Element;

pub fn to_bytes(root: &Element) -> Vec<u8> {
    let mut text = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    write(root, &mut text, 0).expect("a string takes any text");
    text.into_bytes()
}

fn write(element: &Element, out: &mut String, depth: usize) -> fmt::Result {
    write!(out, "{:depth$}<{}", "", element.name)?;
    for (key, value) in &element.attributes {
        write!(out, " {key}=\"")?;
        escape(out, value, true)?;
        out.push('"');
    }
    if !element.children.is_empty() {
        out.push_str(">\n");
        for child in &element.children {
            write(child, out, depth + 1)?;
        }
        write!(out, "{:depth$}", "")?;
    } else if element.text.is_empty() {
        return out.write_str("/>\n");
    } else {
        out.push('>');
        escape(out, &element.text, false)?;
    }
    writeln!(out, "</{}>", element.name)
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
