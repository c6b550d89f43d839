//! A map's tilesets, and what they say of each gid.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Gid;

/// A map's tilesets, by rising first gid.
#[derive(Debug, Clone, Default)]
pub struct Catalogue(pub Vec<Entry>);

/// One tileset of a map.
#[derive(Debug, Clone, Default)]
pub struct Entry {
    pub first_gid: u32,
    pub name: String,
    /// The image that its tiles are cut from, unless each has its own.
    pub sheet: Option<Sheet>,
    /// Every id below this is a tile.
    pub count: u32,
    /// The tiles of which it says anything.
    pub tiles: BTreeMap<u32, TileInfo>,
    /// How far its tiles are moved when they are drawn.
    pub offset: [i32; 2],
    pub scaling: Scaling,
    pub wang_sets: Vec<WangSet>,
    pub transformations: Transformations,
}

#[derive(Debug, Clone)]
pub struct Sheet {
    pub image: ImageFile,
    pub tile_size: [u32; 2],
    pub margin: u32,
    pub spacing: u32,
    pub columns: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ImageFile {
    pub path: PathBuf,
    /// The colour that is transparent in it.
    pub transparent: Option<[u8; 3]>,
}

#[derive(Debug, Clone)]
pub struct TileInfo {
    pub class: String,
    /// The properties that say yes or no, with those of its class.
    pub switches: BTreeMap<String, bool>,
    pub probability: f32,
    /// The tile with which its animation starts.
    pub first_frame: Option<u32>,
    /// Its own image, in a collection.
    pub image: Option<ImageFile>,
    /// The x, y, width and height of the part of that image that is drawn. A side of 0 is the image's.
    pub part: [u32; 4],
}

/// A tile of which its tileset says nothing.
static PLAIN_TILE: TileInfo = TileInfo {
    class: String::new(),
    switches: BTreeMap::new(),
    probability: 1.0,
    first_frame: None,
    image: None,
    part: [0; 4],
};

/// How a tile is sized to its cell.
#[derive(Debug, Clone, Copy, Default)]
pub enum Scaling {
    #[default]
    None,
    Stretch,
    Fit,
}

/// The flips and turns that a tileset allows.
#[derive(Debug, Clone, Copy, Default)]
pub struct Transformations {
    pub horizontal: bool,
    pub vertical: bool,
    pub rotate: bool,
    pub prefer_untransformed: bool,
}

#[derive(Debug, Clone)]
pub struct WangSet {
    pub name: String,
    /// Whether each place counts in a set of this type.
    pub places: [bool; 8],
    /// The name and probability of terrain 1, terrain 2 and so on.
    pub terrains: Vec<(String, f32)>,
    pub tiles: BTreeMap<u32, Marks>,
}

/// The terrain at each of eight places, clockwise from the middle of the top side. 0 is none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Marks(pub [u8; 8]);

impl Marks {
    /// From a `wangid`: eight numbers, or before Tiled 1.5 a hexadecimal digit for each place, from the right.
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(digits) = text.strip_prefix("0x") {
            let packed = u32::from_str_radix(digits, 16).ok()?;
            return Some(Self(std::array::from_fn(|place| (packed >> (4 * place) & 0xf) as u8)));
        }
        let numbers: Vec<u8> = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
        numbers.try_into().ok().map(Self)
    }

    /// The marks of a tile that is drawn with these flips of a gid.
    pub fn flipped(mut self, flips: u32) -> Self {
        // A mirror sends place `k` to place `axis - k`.
        for (flip, axis) in [(Gid::DIAGONAL, 14), (Gid::HORIZONTAL, 8), (Gid::VERTICAL, 12)] {
            if flips & flip != 0 {
                self = Self(std::array::from_fn(|place| self.0[(axis - place) % 8]));
            }
        }
        self
    }
}

impl Entry {
    pub fn tile(&self, id: u32) -> Option<&TileInfo> {
        self.tiles.get(&id).or((id < self.count).then_some(&PLAIN_TILE))
    }

    /// How many gids it takes up.
    pub fn span(&self) -> u32 {
        self.tiles.last_key_value().map_or(0, |(id, _)| id + 1).max(self.count)
    }
}

impl Catalogue {
    /// Which tileset a gid falls in, and its id there.
    pub fn locate(&self, gid: Gid) -> Option<(usize, u32)> {
        let index = self.0.partition_point(|entry| entry.first_gid <= gid.number()).checked_sub(1)?;
        Some((index, gid.number() - self.0[index].first_gid))
    }

    pub fn tile(&self, gid: Gid) -> Option<&TileInfo> {
        let (index, id) = self.locate(gid)?;
        self.0[index].tile(id)
    }

    /// The first gid for a tileset that is added.
    pub fn next_gid(&self) -> u32 {
        self.0.last().map_or(1, |last| last.first_gid.saturating_add(last.span()))
    }

    /// The id that Tiled shows for the tile. In any tileset but the first, that tileset's name
    /// comes before it, or its place if the name is not its alone.
    pub fn id(&self, gid: Gid) -> String {
        match self.locate(gid) {
            None => "_".to_owned(),
            Some((index, id)) if self.0[index].first_gid == self.0[0].first_gid => id.to_string(),
            Some((index, id)) => {
                let name = &self.0[index].name;
                let is_plain = name.starts_with(char::is_alphabetic) && !name.contains(['+', '=', ',', '|']);
                let is_alone = self.0.iter().filter(|entry| entry.name == *name).count() == 1;
                if is_plain && is_alone { format!("{name}:{id}") } else { format!("{}:{id}", index + 1) }
            }
        }
    }

    /// The ids from the bottom layer up, each with a letter for each flip, as in `3+_+17h`.
    pub fn name(&self, stack: &[Gid]) -> String {
        let Some(top) = stack.iter().rposition(|gid| !gid.is_empty()) else { return "empty".to_owned() };
        let mut parts = Vec::new();
        for &gid in &stack[..=top] {
            let mut part = self.id(gid);
            for (flip, letter) in
                [(Gid::HORIZONTAL, 'h'), (Gid::VERTICAL, 'v'), (Gid::DIAGONAL, 'd'), (Gid::TURNED, 't')]
            {
                if gid.has(flip) {
                    part.push(letter);
                }
            }
            parts.push(part);
        }
        parts.join("+")
    }

    /// The Wang sets that mark the tile, each with its marks before any flip.
    pub fn marks(&self, gid: Gid) -> Vec<(&WangSet, Marks)> {
        let Some((index, id)) = self.locate(gid) else { return Vec::new() };
        self.0[index].wang_sets.iter().filter_map(|set| Some((set, *set.tiles.get(&id)?))).collect()
    }

    /// The names of the terrains that Wang sets paint on the tile, each with whether it covers it.
    pub fn terrains(&self, gid: Gid) -> Vec<(&str, bool)> {
        let mut terrains = Vec::new();
        for (set, Marks(marks)) in self.marks(gid) {
            for (number, (name, _)) in (1..=u8::MAX).zip(&set.terrains) {
                if marks.contains(&number) && !name.is_empty() {
                    let covers = marks.iter().zip(set.places).all(|(&mark, counts)| !counts || mark == number);
                    terrains.push((name.as_str(), covers));
                }
            }
        }
        terrains
    }
}
