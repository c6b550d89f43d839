//! Edge sockets. `road` meets `road`. A side that is not symmetric is `cliff>` or `cliff<`, read
//! clockwise round the tile, and meets the other. On a top or bottom, `stairs@0` to `stairs@7` turn
//! with the tile and meet only the same.

use std::fmt;

use super::transform::Transforms;
use crate::base::{Error, Result};

/// One side's socket.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Socket {
    /// Its name, without a mark.
    pub name: String,
    /// How it lies.
    pub hand: Hand,
}

/// How a socket lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Hand {
    /// It is the same from either end.
    Symmetric,
    /// Marked `>`.
    Clockwise,
    /// Marked `<`.
    Anticlockwise,
    /// Marked `@k`: it has been through transform `k`.
    Turned(u8),
}

impl Socket {
    pub(crate) fn parse(text: &str, vertical: bool) -> Result<Self> {
        let turned = text.rsplit_once('@').and_then(|(name, k)| Some((name, k.parse().ok().filter(|&k| k < 8)?)));
        let (name, hand) = match (text.strip_suffix('>'), text.strip_suffix('<'), turned) {
            (Some(name), ..) => (name, Hand::Clockwise),
            (_, Some(name), _) => (name, Hand::Anticlockwise),
            (.., Some((name, k))) => (name, Hand::Turned(k)),
            _ => (text, Hand::Symmetric),
        };
        if hand != Hand::Symmetric && vertical != matches!(hand, Hand::Turned(_)) {
            let error = Error::input(format!("socket `{text}` cannot be on this side")).about(text);
            return Err(error.help("`<` and `>` mark a side; `@0` to `@7` mark a top or bottom"));
        }
        Ok(Self { name: name.trim().to_owned(), hand })
    }

    /// The socket that this one meets.
    pub fn partner(&self) -> Self {
        let hand = match self.hand {
            Hand::Clockwise => Hand::Anticlockwise,
            Hand::Anticlockwise => Hand::Clockwise,
            hand => hand,
        };
        Self { hand, ..self.clone() }
    }

    pub(crate) fn transformed(&self, transforms: Transforms, by: u8) -> Self {
        match self.hand {
            Hand::Turned(k) => Self { hand: Hand::Turned(transforms.compose(k, by)), ..self.clone() },
            _ if transforms.is_mirrored(by) => self.partner(),
            _ => self.clone(),
        }
    }
}

impl fmt::Display for Socket {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hand {
            Hand::Symmetric => write!(out, "{}", self.name),
            Hand::Clockwise => write!(out, "{}>", self.name),
            Hand::Anticlockwise => write!(out, "{}<", self.name),
            Hand::Turned(k) => write!(out, "{}@{k}", self.name),
        }
    }
}
