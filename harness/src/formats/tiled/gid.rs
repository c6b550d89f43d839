//! Tiled's global tile ids, and the tilesets that they lead to.

use std::fmt;
use std::sync::Arc;

use tiled::{Properties, PropertyValue};

/// A tile of one of a map's tilesets, with its flips in the top bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gid(pub u32);

impl Gid {
    pub const EMPTY: Self = Self(0);
    /// Mirrored left to right.
    pub const HORIZONTAL: u32 = 1 << 31;
    /// Mirrored top to bottom.
    pub const VERTICAL: u32 = 1 << 30;
    /// With x and y swapped, before the other two.
    pub const DIAGONAL: u32 = 1 << 29;
    /// The bit above these turns hexagons, and means nothing on squares.
    pub const NUMBER: u32 = (1 << 28) - 1;

    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    pub fn has(self, flip: u32) -> bool {
        self.0 & flip != 0
    }

    pub fn flips(self) -> u32 {
        self.0 & !Self::NUMBER
    }

    pub fn number(self) -> u32 {
        self.0 & Self::NUMBER
    }
}

/// A map's tilesets, each with its first gid, in rising order.
#[derive(Clone)]
pub struct Catalogue(pub Vec<(u32, Arc<tiled::Tileset>)>);

impl Catalogue {
    /// Which tileset a gid falls in, and its id there.
    pub fn locate(&self, gid: Gid) -> Option<(usize, u32)> {
        let index = self.0.partition_point(|&(first, _)| first <= gid.number()).checked_sub(1)?;
        Some((index, gid.number() - self.0[index].0))
    }

    pub fn tile(&self, gid: Gid) -> Option<tiled::Tile<'_>> {
        self.locate(gid).and_then(|(index, id)| self.0[index].1.get_tile(id))
    }

    /// The id that Tiled shows for the tile. In any tileset but the first, that tileset's name
    /// comes before it, or its place if the name is not its alone.
    pub fn id(&self, gid: Gid) -> String {
        match self.locate(gid) {
            None => "_".to_owned(),
            Some((0, id)) => id.to_string(),
            Some((index, id)) => {
                let name = &self.0[index].1.name;
                let is_plain = name.starts_with(char::is_alphabetic) && !name.contains(['+', '=', ',', '|']);
                let is_alone = self.0.iter().filter(|(_, tileset)| tileset.name == *name).count() == 1;
                if is_plain && is_alone { format!("{name}:{id}") } else { format!("{}:{id}", index + 1) }
            }
        }
    }

    /// The id, followed by a letter for each flip.
    pub fn name(&self, gid: Gid) -> String {
        let letters = [(Gid::HORIZONTAL, 'h'), (Gid::VERTICAL, 'v'), (Gid::DIAGONAL, 'd')];
        self.id(gid).chars().chain(letters.iter().filter(|(flip, _)| gid.has(*flip)).map(|flip| flip.1)).collect()
    }

    /// The names of the terrains that Wang sets paint on the tile, each with whether it covers it.
    pub fn terrains(&self, gid: Gid) -> Vec<(&str, bool)> {
        let Some((index, id)) = self.locate(gid) else { return Vec::new() };
        let mut terrains = Vec::new();
        for set in &self.0[index].1.wang_sets {
            let Some(colours) = set.wang_tiles.get(&id).map(|tile| tile.wang_id.0) else { continue };
            let (first, step) = match set.wang_set_type {
                tiled::WangSetType::Corner => (1, 2),
                tiled::WangSetType::Edge => (0, 2),
                tiled::WangSetType::Mixed => (0, 1),
            };
            for (number, colour) in (1..=u8::MAX).zip(&set.wang_colors) {
                if colours.contains(&number) && !colour.name.is_empty() {
                    terrains.push((&*colour.name, colours[first..].iter().step_by(step).all(|&other| other == number)));
                }
            }
        }
        terrains
    }
}

impl fmt::Debug for Catalogue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map().entries(self.0.iter().map(|(first, tileset)| (first, &tileset.name))).finish()
    }
}

/// The properties that say yes or no, by name. Old files and hasty designers write them as text.
pub fn switches(properties: &Properties) -> Vec<(&str, bool)> {
    let mut switches: Vec<(&str, bool)> = (properties.iter())
        .filter_map(|(name, value)| match value {
            PropertyValue::BoolValue(on) => Some((name.as_str(), *on)),
            PropertyValue::IntValue(number @ (0 | 1)) => Some((name.as_str(), *number == 1)),
            PropertyValue::StringValue(text) => match &*text.trim().to_lowercase() {
                "true" | "yes" | "1" => Some((name.as_str(), true)),
                "false" | "no" | "0" => Some((name.as_str(), false)),
                _ => None,
            },
            _ => None,
        })
        .collect();
    switches.sort_unstable();
    switches
}
