//! How a walker moves.

use serde::{Deserialize, Serialize};

#[cfg(feature = "clap")]
use super::flags::FlagKinds;
use super::{Fix, Jump, Recipe};
use crate::base::words::one_or_many;
use crate::base::{Error, Result};

/// How a walker moves.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "Platformers", about = None, long_about = None))]
#[serde(default, rename_all = "kebab-case")]
pub struct Moving {
    /// top-down (the default), or platformer: a side view, with gravity and jumps
    #[cfg_attr(feature = "clap", arg(long, value_name = "top-down|platformer", value_parser = crate::base::words::word::<Move>))]
    pub r#move: Option<Move>,
    /// How many cells a jump rises and how many it carries: 4x6 by default, and 0x0 for none
    #[cfg_attr(feature = "clap", arg(long, value_name = "UPxACROSS", allow_hyphen_values = true))]
    pub jump: Option<Jump>,
    /// A tile that is climbed; by default those named or tagged `ladder`
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub ladder: Vec<String>,
    /// A platform that is jumped through from below; by default those named or tagged `one-way`
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub one_way: Vec<String>,
    /// A tile that is hung from; by default those named or tagged `rope`
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub rope: Vec<String>,
    /// A tile that is neither entered nor stood on; by default those named or tagged `hazard`
    #[cfg_attr(feature = "clap", arg(long, value_name = "TILE", allow_hyphen_values = true))]
    #[serde(deserialize_with = "one_or_many")]
    pub hazard: Vec<String>,
    /// Give only levels with a path from the west edge to the east, or between the ends of --path
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub finishable: Option<bool>,
    /// Mark a start and a goal, and draw the path between them on pictures
    #[cfg_attr(feature = "clap", arg(long, switch()))]
    pub show_way: Option<bool>,
}

/// A way of moving over a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    /// A step to any side, and back again.
    TopDown,
    /// Running, jumping, climbing and falling in a side view.
    Platformer,
}

impl Recipe {
    /// Refuses what cannot hold for a walker under gravity.
    pub(crate) fn check_gravity(&self) -> Result<()> {
        let refuse = |key: &str, message: &str, help: &str| Err(Error::input(message).at_key(&[key]).help(help));
        if !self.moving.is_platformer() {
            return Ok(());
        }
        if self.constraints.connect == Some(true) {
            let help = "use --finishable in its place, and --require connected for a way back from everywhere";
            return refuse("connect", "`connect` does not support gravity", help);
        }
        for (key, value) in [("no-loops", self.constraints.no_loops), ("no-dead-ends", self.constraints.no_dead_ends)] {
            if value == Some(true) {
                return refuse(key, &format!("`{key}` does not support gravity"), "leave it out");
            }
        }
        if self.finishing.fix.is_some_and(|fix| fix != Fix::None) {
            return refuse("fix", "`fix` does not support gravity", "use --finishable in its place");
        }
        if !self.constraints.path.is_empty() && self.moving.finishable != Some(true) {
            return refuse("path", "`path` alone does not support gravity", "add --finishable");
        }
        if self.learning.symmetry.is_some_and(|symmetry| symmetry > 2) {
            return refuse("symmetry", "a side view cannot be learned turned on its side", "use --symmetry 1 or 2");
        }
        Ok(())
    }
}

impl Moving {
    /// Whether walks have gravity.
    pub fn is_platformer(&self) -> bool {
        self.r#move == Some(Move::Platformer)
    }

    /// The first key that is set and means nothing without gravity.
    pub(crate) fn key_for_platformers(&self) -> Option<&'static str> {
        let keys = [
            ("finishable", self.finishable == Some(true)),
            ("show-way", self.show_way == Some(true)),
            ("jump", self.jump.is_some()),
            ("ladder", !self.ladder.is_empty()),
            ("one-way", !self.one_way.is_empty()),
            ("rope", !self.rope.is_empty()),
            ("hazard", !self.hazard.is_empty()),
        ];
        keys.into_iter().find(|&(_, is_set)| is_set).map(|(key, _)| key)
    }
}
