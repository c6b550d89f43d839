//! Laying flags over a recipe, or one recipe over another.
//!
//! A single value replaces the one below it. Constraints and markers add to those below, and win
//! where both speak of the same cell, side or tile. `clear` drops what lies below.

use serde_json::Value;

use super::{Constraints, ModelKind, Recipe};

impl Recipe {
    /// These options laid over those of `below`.
    pub fn over(&self, below: &Self) -> Self {
        let mut kept = below.to_json();
        if let Value::Object(options) = &mut kept {
            options.retain(|key, _| !self.clear.contains(key));
        }
        let mut below = Self::from_json(kept);
        self.drop_contradicted(&mut below);

        let mut merged = below.to_json();
        replace(&mut merged, self.to_json());
        let mut merged = Self::from_json(merged);
        merged.clear = added(&below.clear, &self.clear, |a, b| a == b);
        merged.finishing.marker = added(&below.finishing.marker, &self.finishing.marker, |a, b| a.name == b.name);
        merged.finishing.place = added(&below.finishing.place, &self.finishing.place, |a, b| a.marker == b.marker);
        merged.refining.improve = added(&below.refining.improve, &self.refining.improve, |a, b| a.metric == b.metric);
        merged.refining.share = added(&below.refining.share, &self.refining.share, |a, b| a.tiles == b.tiles);
        add_constraints(&below.constraints, &self.constraints, &mut merged.constraints);
        merged
    }

    /// Drops the options of `below` that these leave no meaning to.
    fn drop_contradicted(&self, below: &mut Self) {
        if self.learning.model == Some(ModelKind::Adjacent) {
            below.learning.pattern_size = None;
        }
        if below.refining.improve.is_empty() && self.clear.iter().any(|key| key == "improve") {
            below.refining.improve_steps = None;
        }
        if self.learning.pattern_size.is_some() {
            below.learning.model = None;
        }
    }

    fn from_json(options: Value) -> Self {
        serde_json::from_value(options).expect("a recipe reads back from its own JSON")
    }
}

/// Tables are merged key by key.
fn replace(below: &mut Value, above: Value) {
    match (below, above) {
        (Value::Object(below), Value::Object(above)) => {
            for (key, value) in above {
                replace(below.entry(key).or_insert(Value::Null), value);
            }
        }
        (below, above) => *below = above,
    }
}

/// The items of `below` that none of `above` overrides, and then those of `above`.
fn added<T: Clone>(below: &[T], above: &[T], overrides: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let kept = below.iter().filter(|lower| !above.iter().any(|upper| overrides(upper, lower)));
    kept.chain(above).cloned().collect()
}

fn add_constraints(below: &Constraints, above: &Constraints, merged: &mut Constraints) {
    let lower_pins = below.pin.iter().filter_map(|pin| pin.without(above.pin.iter().map(|upper| &upper.area)));
    merged.pin = lower_pins.chain(above.pin.iter().cloned()).collect();
    merged.border = added(&below.border, &above.border, |upper, lower| {
        upper.sides.is_empty() || !lower.sides.is_empty() && lower.sides.iter().all(|side| upper.sides.contains(side))
    });
    merged.ban = added(&below.ban, &above.ban, |upper, lower| upper == lower);
    let exceptions = |below: &[String], above: &[String], opposite: &[String]| {
        let kept: Vec<String> = below.iter().filter(|pair| !opposite.contains(pair)).cloned().collect();
        added(&kept, above, |upper, lower| upper == lower)
    };
    merged.forbid = exceptions(&below.forbid, &above.forbid, &above.allow);
    merged.allow = exceptions(&below.allow, &above.allow, &above.forbid);
    merged.negative = added(&below.negative, &above.negative, |upper, lower| upper == lower);
    merged.legend = added(&below.legend, &above.legend, |upper, lower| upper.mark == lower.mark);
    merged.count = added(&below.count, &above.count, |upper, lower| upper.tiles == lower.tiles);
    merged.spacing = added(&below.spacing, &above.spacing, |upper, lower| upper.tiles == lower.tiles);
    merged.max_run =
        added(&below.max_run, &above.max_run, |upper, lower| upper.tiles == lower.tiles && upper.axes == lower.axes);
    merged.weight =
        added(&below.weight, &above.weight, |upper, lower| upper.tiles == lower.tiles && upper.area == lower.area);
    // The first path places the start and the goal, so those from above lead.
    merged.path = added(&above.path, &below.path, |lower, upper| lower == upper);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_overlay(above: &str, below: &str, expected: &str) {
        let [above, below, expected] = [above, below, expected].map(|text| Recipe::from_toml(text).unwrap());
        let merged = Recipe { clear: Vec::new(), ..above.over(&below) };
        assert_eq!(merged.to_toml(), expected.to_toml());
    }

    #[test]
    fn pins_add_and_win_for_the_same_cell() {
        assert_overlay("pin = '1,1=b'", "pin = ['0,0=a', '1,1=a']", "pin = ['0,0=a', '1,1=b']");
        assert_overlay("pin = '3,4=b'", "pin = '..,4=a'", "pin = ['..,4!3,4=a', '3,4=b']");
        assert_overlay("pin = '2..,..=b'", "pin = '3..5,4=a'", "pin = '2..,..=b'");
    }

    #[test]
    fn borders_add_and_win_for_the_same_side() {
        assert_overlay("border = 'west=b'", "border = ['a', 'west=c']", "border = ['a', 'west=b']");
        assert_overlay("border = 'b'", "border = ['a', 'west=c']", "border = 'b'");
    }

    #[test]
    fn counts_and_markers_add_and_win_for_the_same_name() {
        assert_overlay("count = 'a=2'", "count = ['a=1', 'b=1']", "count = ['b=1', 'a=2']");
        assert_overlay("marker = 'key=2'", "marker = ['key=1', 'orc=3']", "marker = ['orc=3', 'key=2']");
    }

    #[test]
    fn an_empty_list_clears_through_every_recipe_below() {
        let [flags, middle, bottom] =
            ["border = []", "size = 5", "border = 'a'"].map(|text| Recipe::from_toml(text).unwrap());
        assert!(flags.over(&middle).over(&bottom).constraints.border.is_empty());
        assert_overlay("clear = 'pin'\npin = '0,0=b'", "pin = '1,1=a'", "pin = '0,0=b'");
    }

    #[test]
    fn choosing_a_model_drops_the_pattern_size_below_and_the_reverse() {
        assert_overlay("model = 'adjacent'", "pattern-size = 3", "model = 'adjacent'");
        assert_overlay("pattern-size = 2", "model = 'adjacent'", "pattern-size = 2");
    }
}
