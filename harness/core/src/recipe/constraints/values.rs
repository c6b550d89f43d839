//! How each constraint is written. Tiles stay names here: any character may be a tile, so only the
//! tileset can tell `a|b` from a name.

use std::fmt;
use std::ops::{Deref, RangeInclusive};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use wavemill_engine::{Direction, Lattice};

use crate::base::words::word;
use crate::recipe::{Periodic, Side, Weight};

/// A value that can be written in a flag or a recipe.
pub trait Notation: Sized {
    /// The mend for text that cannot be read.
    const HELP: &str;

    /// The value that the text stands for.
    fn read(text: &str) -> Option<Self>;
}

/// A value with the text that it was read from, by which messages name it.
#[derive(Debug, Clone, PartialEq)]
pub struct Written<T> {
    text: String,
    value: T,
}

impl<T> Deref for Written<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Notation> FromStr for Written<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let value = T::read(text).ok_or_else(|| format!("cannot read `{text}`: write {}", T::HELP))?;
        Ok(Self { text: text.to_owned(), value })
    }
}

impl<T> fmt::Display for Written<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl<T> Serialize for Written<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de, T: Notation> Deserialize<'de> for Written<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

/// An inclusive range, written `A..B`, `A..`, `..B`, `..` or `A`.
pub type Bounds<T> = [Option<T>; 2];

fn bounds<T: Copy + PartialOrd>(text: &str, read: impl Fn(&str) -> Option<T>) -> Option<Bounds<T>> {
    let end = |text: &str| if text.trim().is_empty() { Some(None) } else { read(text.trim()).map(Some) };
    match text.split_once("..") {
        Some((low, high)) => Some([end(low)?, end(high)?]),
        None => Some([Some(read(text.trim())?); 2]),
    }
    .filter(|bounds| !matches!(bounds, [Some(low), Some(high)] if low > high))
}

/// A number of cells. All that pass any map's mean the same, so one that a 32-bit target can hold stands for them.
fn cells(text: &str) -> Option<usize> {
    const MORE_THAN_ANY_MAP: u64 = 1 << 30;
    Some(text.trim().parse::<u64>().ok()?.min(MORE_THAN_ANY_MAP) as usize)
}

fn name(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

/// A cell or a box of cells: a range on each axis.
#[derive(Debug, Clone, PartialEq)]
pub struct Area(pub Vec<Bounds<usize>>);

impl Area {
    /// Reads `3,4` or `0..9,..`.
    pub fn read(text: &str) -> Option<Self> {
        text.split(',').map(|range| bounds(range, |end| end.parse().ok())).collect::<Option<_>>().map(Self)
    }

    /// Whether the area holds a position.
    pub fn contains(&self, position: [usize; 3]) -> bool {
        (0..3).all(|axis| self.range(axis).contains(&position[axis]))
    }

    fn range(&self, axis: usize) -> RangeInclusive<usize> {
        let [low, high] = self.0.get(axis).copied().unwrap_or_default();
        low.unwrap_or(0)..=high.unwrap_or(usize::MAX)
    }

    fn covers(&self, other: &Self) -> bool {
        let ends = |axis| other.range(axis).into_inner();
        (0..3).all(|axis| self.range(axis).contains(&ends(axis).0) && self.range(axis).contains(&ends(axis).1))
    }

    fn overlaps(&self, other: &Self) -> bool {
        (0..3).all(|axis| {
            let (ours, theirs) = (self.range(axis), other.range(axis));
            ours.start() <= theirs.end() && theirs.start() <= ours.end()
        })
    }

    /// The area before `separator`, if there is one, and the rest of the text.
    fn before(text: &str, separator: char) -> (Option<Self>, &str) {
        let split = text.split_once(separator).and_then(|(area, rest)| Some((Some(Self::read(area)?), rest)));
        split.unwrap_or((None, text))
    }
}

impl fmt::Display for Area {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: Option<usize>| end.map(|end| end.to_string()).unwrap_or_default();
        let range = |&[low, high]: &Bounds<usize>| match low {
            Some(at) if low == high => at.to_string(),
            _ => format!("{}..{}", end(low), end(high)),
        };
        out.write_str(&self.0.iter().map(range).collect::<Vec<_>>().join(","))
    }
}

/// `--pin`.
#[derive(Debug, Clone, PartialEq)]
pub struct Pin {
    /// Where.
    pub area: Area,
    /// The parts of the area that are left out, each written after a `!`.
    pub except: Vec<Area>,
    /// What may stand there.
    pub tiles: String,
}

impl Notation for Pin {
    const HELP: &str = "X,Y=TILE with whole numbers from 0, or ranges as in 0..9,4=TILE";

    fn read(text: &str) -> Option<Self> {
        let (areas, tiles) = text.split_once('=')?;
        let mut areas = areas.split('!').map(Area::read);
        Some(Self { area: areas.next()??, except: areas.collect::<Option<_>>()?, tiles: name(tiles)? })
    }
}

impl Pin {
    /// Whether a position in the area is left out.
    pub fn leaves_out(&self, position: [usize; 3]) -> bool {
        self.except.iter().any(|area| area.contains(position))
    }
}

impl Written<Pin> {
    /// The pin with these areas left out, unless one of them covers it.
    pub(crate) fn without<'a>(&self, areas: impl Iterator<Item = &'a Area>) -> Option<Self> {
        let mut pin = self.clone();
        for area in areas.filter(|area| area.overlaps(&self.area)) {
            if area.covers(&self.area) {
                return None;
            }
            pin.value.except.push(area.clone());
            pin.text = pin.text.replacen('=', &format!("!{area}="), 1);
        }
        Some(pin)
    }
}

/// `--ban`.
#[derive(Debug, Clone, PartialEq)]
pub struct Ban {
    /// Where, unless everywhere.
    pub area: Option<Area>,
    /// What may not stand there.
    pub tiles: String,
}

impl Notation for Ban {
    const HELP: &str = "TILE, X,Y=TILE, or ranges as in 0..9,4=TILE";

    fn read(text: &str) -> Option<Self> {
        let (area, tiles) = Area::before(text, '=');
        Some(Self { area, tiles: name(tiles)? })
    }
}

/// `--border`.
#[derive(Debug, Clone, PartialEq)]
pub struct Border {
    /// The sides that are named. None means all.
    pub sides: Vec<Direction>,
    /// What may stand there.
    pub tiles: String,
}

impl Notation for Border {
    const HELP: &str = "TILE, or SIDE=TILE with north, east, south, west, sides, ground or sky";

    fn read(text: &str) -> Option<Self> {
        let sides = |text: &str| match text.trim().to_lowercase().as_str() {
            "sides" => Some(Direction::within(2).to_vec()),
            "ground" => Some(vec![Direction::Down]),
            "sky" => Some(vec![Direction::Up]),
            side => Some(vec![word::<Side>(side).ok()?.on(Lattice::Square).ok()?]),
        };
        let named = text.split_once('=').and_then(|(names, tiles)| {
            Some((names.split(',').map(sides).collect::<Option<Vec<_>>>()?.concat(), tiles))
        });
        let (sides, tiles) = named.unwrap_or((Vec::new(), text));
        Some(Self { sides, tiles: name(tiles)? })
    }
}

/// `--legend`.
#[derive(Debug, Clone, PartialEq)]
pub struct Legend {
    /// A character, a CSV cell or a colour.
    pub mark: String,
    /// What may stand where it is painted.
    pub tiles: String,
}

impl Notation for Legend {
    const HELP: &str = "MARK=TILE, as in W=water|sand or #00ffff=water";

    fn read(text: &str) -> Option<Self> {
        let (at, _) = text.match_indices('=').find(|&(at, _)| at > 0)?;
        Some(Self { mark: text[..at].to_owned(), tiles: name(&text[at + 1..])? })
    }
}

/// `--path`: two or more ends, each a cell or a tile's name, with colons between them.
#[derive(Debug, Clone, PartialEq)]
pub struct Route(pub String);

impl Notation for Route {
    const HELP: &str = "X,Y:X,Y or TILE:TILE";

    fn read(text: &str) -> Option<Self> {
        text.trim_matches(':').contains(':').then(|| Self(text.to_owned()))
    }
}

/// A number of cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Amount {
    /// So many.
    Cells(usize),
    /// So many millionths of the map, written as a percentage.
    Millionths(usize),
}

impl PartialOrd for Amount {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        match (self, other) {
            (Self::Cells(a), Self::Cells(b)) | (Self::Millionths(a), Self::Millionths(b)) => Some(a.cmp(b)),
            _ => None,
        }
    }
}

/// `--count`.
#[derive(Debug, Clone, PartialEq)]
pub struct Count {
    /// What is counted.
    pub tiles: String,
    /// How many there may be.
    pub bounds: Bounds<Amount>,
}

impl Notation for Count {
    const HELP: &str = "TILE=MIN..MAX with MIN no more than MAX, as in water=10..40, water=25%.. or key=1";

    fn read(text: &str) -> Option<Self> {
        let amount = |text: &str| match text.strip_suffix('%') {
            Some(percent) => {
                let percent = percent.trim().parse::<f64>().ok().filter(|percent| (0.0..=100.0).contains(percent))?;
                Some(Amount::Millionths((percent * 1e4).round() as usize))
            }
            None => cells(text).map(Amount::Cells),
        };
        let (tiles, range) = text.rsplit_once('=')?;
        // `20..30%` is said of percentages at both ends.
        let bounds = match bounds(range, amount)? {
            [Some(Amount::Cells(_)), Some(Amount::Millionths(_))] => bounds(&range.replacen("..", "%..", 1), amount)?,
            bounds => bounds,
        };
        Some(Self { tiles: name(tiles)?, bounds })
    }
}

/// `--max-run`.
#[derive(Debug, Clone, PartialEq)]
pub struct MaxRun {
    /// What the run is made of.
    pub tiles: String,
    /// The most in a line.
    pub longest: usize,
    /// The axes along which it is limited.
    pub axes: Periodic,
}

impl Notation for MaxRun {
    const HELP: &str = "TILE=N, or TILE=N:x for one axis";

    fn read(text: &str) -> Option<Self> {
        let (tiles, limit) = text.rsplit_once('=')?;
        let (longest, axes) = limit.split_once(':').unwrap_or((limit, "true"));
        let axes = axes.trim().parse().ok().filter(|axes: &Periodic| axes.0.contains(&true))?;
        Some(Self { tiles: name(tiles)?, longest: cells(longest)?, axes })
    }
}

/// `--spacing`.
#[derive(Debug, Clone, PartialEq)]
pub struct Spacing {
    /// A tile, or two with a colon between them.
    pub tiles: String,
    /// The fewest steps between them.
    pub distance: usize,
}

impl Notation for Spacing {
    const HELP: &str = "TILE=N or TILE:TILE=N, with a whole number of 1 or more";

    fn read(text: &str) -> Option<Self> {
        let (tiles, distance) = text.rsplit_once('=')?;
        Some(Self { tiles: name(tiles)?, distance: cells(distance).filter(|&steps| steps > 0)? })
    }
}

/// `--weight`.
#[derive(Debug, Clone, PartialEq)]
pub struct Reweigh {
    /// Where, unless everywhere.
    pub area: Option<Area>,
    /// Whose weight.
    pub tiles: String,
    /// What it is multiplied by.
    pub factor: Weight,
}

impl Notation for Reweigh {
    const HELP: &str = "TILE=FACTOR or, for an area, 0..19,..:TILE=FACTOR, with a factor from 0 to 1e15";

    fn read(text: &str) -> Option<Self> {
        let (target, factor) = text.rsplit_once('=')?;
        let (area, tiles) = Area::before(target, ':');
        Some(Self { area, tiles: name(tiles)?, factor: factor.parse().ok()? })
    }
}
