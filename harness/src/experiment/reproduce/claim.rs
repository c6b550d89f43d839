//! A claim, stated as which rows should have more of what, and whether the rows bear it out.

use indexmap::IndexSet;
use serde::Deserialize;

use crate::experiment::findings::{listed, noun, value};
use crate::experiment::page::{self, p_value};
use crate::experiment::{Comparison, Row, tables};
use crate::report::Page;
use wavemill_core::base::Cancel;

const PICTURES: usize = 12;

/// The `[claim]` table of an experiment file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim {
    /// How it is tested.
    about: String,
    expect: Vec<Expectation>,
}

/// With all else the same, the row with the setting `more` has more of a measure than that with `less`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    measure: String,
    more: String,
    less: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Holds,
    Reversed,
    Unclear,
}

/// An expectation in one case.
struct Check<'a> {
    measure: &'a str,
    setting: &'a str,
    case: String,
    more: &'a Row,
    less: &'a Row,
    p: f64,
    outcome: Outcome,
}

impl Claim {
    /// Whether every check bears the claim out, and which do not.
    pub fn judge(&self, comparison: &Comparison) -> (&'static str, Vec<String>) {
        let checks = self.checks(comparison);
        let with = |outcome| checks.iter().filter(move |check| check.outcome == outcome);
        let held = with(Outcome::Holds).count();
        let reversed = with(Outcome::Reversed).count();
        let all = checks.len();
        let outcome = match held {
            0 if reversed > 0 => "fails",
            0 => "unclear",
            _ if held == all => "holds",
            _ if reversed > 0 => "mixed",
            _ => "holds in part",
        };
        let against = if reversed > 0 { format!(", and is reversed in {reversed}") } else { String::new() };
        let mut sentences = vec![format!("This holds in {held} of {all} checks{against}.")];
        for (outcome, shown, opening) in [
            (Outcome::Holds, 1, "For one"),
            (Outcome::Reversed, all, "Reversed"),
            (Outcome::Unclear, all, "Within noise"),
        ] {
            let cases = listed(with(outcome).take(shown).map(Check::describe));
            sentences.extend(cases.map(|cases| format!("{opening}: {cases}.")));
        }
        (outcome, sentences)
    }

    /// A plot of each measure, a table of the checks, and some maps.
    pub fn show(&self, comparison: &Comparison, page: &mut Page, cancel: &Cancel) {
        page.text(&self.about);
        let measures: IndexSet<&str> = self.expect.iter().map(|expected| &*expected.measure).collect();
        for measure in measures {
            comparison.show_measure(page, measure);
        }
        let rows = self.checks(comparison).into_iter().map(|check| {
            let outcome = match check.outcome {
                Outcome::Holds => "holds",
                Outcome::Reversed => "reversed",
                Outcome::Unclear => "within noise",
            };
            let side = |row: &Row| [row.setting(check.setting), tables::cell(row, check.measure)];
            [&[check.subject()][..], &side(check.more), &side(check.less), &[p_value(check.p), outcome.to_owned()]]
                .concat()
        });
        page.table(&["check", "should be more", "value", "should be less", "value", "p", "outcome"], rows);
        page.gallery(page::pictures(&comparison.rows.iter().collect::<Vec<_>>(), PICTURES, cancel));
    }

    fn checks<'a>(&self, comparison: &'a Comparison) -> Vec<Check<'a>> {
        let mut checks = Vec::new();
        for expected in &self.expect {
            for found in comparison.differences.iter().filter(|found| found.measure == expected.measure) {
                let side =
                    |wanted| (0..2).find(|&side| &comparison.rows[found.rows[side]].settings[&found.setting] == wanted);
                let Some((more, less)) = side(&expected.more).zip(side(&expected.less)) else { continue };
                let outcome = match found.beyond_noise {
                    false => Outcome::Unclear,
                    true if found.values[more] > found.values[less] => Outcome::Holds,
                    true => Outcome::Reversed,
                };
                let [more, less] = [more, less].map(|side| &comparison.rows[found.rows[side]]);
                let case =
                    comparison.label_without(more, comparison.axes.iter().position(|axis| axis.0 == found.setting));
                checks.push(Check {
                    measure: &found.measure,
                    setting: &found.setting,
                    case,
                    more,
                    less,
                    p: found.p,
                    outcome,
                });
            }
        }
        checks
    }
}

impl Check<'_> {
    fn subject(&self) -> String {
        [noun(self.measure), &self.case].join(if self.case.is_empty() { "" } else { " on " })
    }

    fn describe(&self) -> String {
        let side = |row: &Row| format!("{} for `{}`", value(row, self.measure), row.setting(self.setting));
        format!("{} ({}, {})", self.subject(), side(self.less), side(self.more))
    }
}
