//! A walker's jumps: by their height and length, or cell by cell.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::tiles::platformer::JumpArc;

/// The most cells that a jump rises, carries or falls.
const MAX_EXTENT: usize = 64;
/// The most cells in all arcs of a table.
const MAX_TABLE_CELLS: usize = 4096;
/// The least height of a jump straight up, unless the walker cannot rise that far. Few games allow a shorter hop.
const MIN_HOP: isize = 3;
const FORMS: &str = "write UPxACROSS such as 4x6, or arcs such as [[[0, -1], [0, -2], [1, -2]], [[1, -1], [2, -1]]]";

/// The jumps that a walker has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Jump {
    /// It reaches a ledge `up` cells higher, and lands at most `across` columns away.
    Extent {
        /// The rise, in cells.
        up: usize,
        /// The length, in cells. It clears a gap that is one narrower.
        across: usize,
    },
    /// It follows one of these arcs.
    Arcs(Vec<JumpArc>),
}

impl Default for Jump {
    fn default() -> Self {
        Self::Extent { up: 4, across: 6 }
    }
}

impl Jump {
    /// The arcs of the jumps to the east. Those made from an extent cut no corner.
    pub fn arcs(&self) -> Vec<JumpArc> {
        let (up, across) = match self {
            Self::Extent { up, across } => (*up as isize, *across as isize),
            Self::Arcs(arcs) => return arcs.clone(),
        };
        let mut arcs = vec![long_jump(up, across)];
        for height in MIN_HOP.min(up)..=up {
            let mut arc: JumpArc = (1..=height).map(|rise| [0, -rise]).collect();
            if across > 0 {
                arc.push([1, -height]);
            }
            arcs.push(arc);
        }
        arcs
    }

    fn from_arcs(arcs: Vec<JumpArc>) -> Result<Self, String> {
        if arcs.is_empty() || arcs.iter().any(Vec::is_empty) {
            return Err(format!("an arc needs at least one cell, and 0x0 is for no jumps: {FORMS}"));
        }
        if arcs.iter().map(Vec::len).sum::<usize>() > MAX_TABLE_CELLS {
            return Err(format!("the arcs have more than {MAX_TABLE_CELLS} cells: leave some out"));
        }
        for (number, arc) in (1..).zip(&arcs) {
            let mut last: [isize; 2] = [0, 0];
            for &[x, y] in arc {
                if x.abs_diff(last[0]) > 1 || y.abs_diff(last[1]) > 1 {
                    let [last_x, last_y] = last;
                    return Err(format!(
                        "arc {number} skips from {last_x},{last_y} to {x},{y}: list every cell that it passes"
                    ));
                }
                last = [x, y];
            }
        }
        if arcs.iter().any(|arc| arc[0][1] > 0) {
            return Err(
                "an arc begins by going into the ground: y counts down, so a jump rises to -1, -2 and so on".into()
            );
        }
        Ok(Self::Arcs(arcs))
    }
}

/// Rises a cell for each column up to its full height, and then sinks half as fast, to half that height.
fn long_jump(up: isize, across: isize) -> JumpArc {
    let mut arc = JumpArc::new();
    let mut height = 0;
    for column in 1..=across {
        if column <= up {
            height += 1;
            arc.push([column - 1, -height]);
        }
        arc.push([column, -height]);
        if column > up && (column - up) % 2 == 1 && 2 * (height - 1) >= up {
            height -= 1;
            arc.push([column, -height]);
        }
    }
    arc
}

impl FromStr for Jump {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = || format!("`{text}` is not a jump: {FORMS}");
        if text.trim_start().starts_with('[') {
            return Self::from_arcs(serde_json::from_str(text).map_err(|_| refuse())?);
        }
        let (up, across) = text.split_once(['x', 'X', '×']).ok_or_else(refuse)?;
        let (Ok(up), Ok(across)) = (up.trim().parse(), across.trim().parse()) else { return Err(refuse()) };
        if up > MAX_EXTENT || across > MAX_EXTENT {
            return Err(format!("`{text}` is too far: count in cells, at most {MAX_EXTENT} each way"));
        }
        Ok(Self::Extent { up, across })
    }
}

impl fmt::Display for Jump {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Extent { up, across } => write!(out, "{up}x{across}"),
            Self::Arcs(arcs) => write!(out, "{}", serde_json::json!(arcs)),
        }
    }
}

impl Serialize for Jump {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Jump {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let text = match (&value, <[usize; 2]>::deserialize(&value)) {
            (Value::String(text), _) => text.clone(),
            (_, Ok([up, across])) => format!("{up}x{across}"),
            _ => value.to_string(),
        };
        text.parse().map_err(serde::de::Error::custom)
    }
}
