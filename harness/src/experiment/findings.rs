//! A comparison in a few sentences: what each setting changes by more than noise.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::difference::MAX_TESTED_VALUES;
use super::row::{CONTRADICTED, JOB_MEASURES, PER_MAP, SOLVED, is_time};
use super::tables::is_share;
use super::{Comparison, Row};
use crate::report;
use wavemill_core::analysis::metrics::Kind;
use wavemill_core::base::text;

/// The first setting's effect is told for up to this many cases, and otherwise summed up over them.
const MAX_CASES: usize = 3;
const MAX_NAMES: usize = 6;

/// The measure and two rows of each difference that exceeds noise.
type Significant<'a> = FxHashSet<(&'a str, [usize; 2])>;

/// How a setting's values stand on one measure, with all else the same.
struct Standing {
    /// The best row, and those that cannot be told from it.
    best: Vec<usize>,
    worst: usize,
}

impl Comparison {
    /// What was found, in a few sentences.
    pub fn findings(&self) -> Vec<String> {
        let significant = self.differences.iter().filter(|each| each.beyond_noise);
        let significant: Significant<'_> = significant.map(|each| (&*each.measure, each.rows)).collect();
        let mut findings = Vec::new();
        for (axis, key) in self.varied().rev() {
            if self.axes[axis].1 > MAX_TESTED_VALUES {
                findings.extend(self.changed_maps(key));
                continue;
            }
            let lines = self.lines(axis);
            // A recovery mode or a budget is judged by the maps that it gives, whatever it meets on the way.
            let rate = if ["recover", "budget"].contains(&key) { SOLVED } else { CONTRADICTED };
            let max_cases = if findings.is_empty() { MAX_CASES } else { 1 };
            if lines.len() <= max_cases {
                findings.extend(lines.iter().map(|line| self.one_case(axis, line, rate, &significant)));
            } else {
                findings.push(self.many_cases(key, &lines, rate, &significant));
            }
            findings.extend(self.changed_maps(key));
        }
        if findings.is_empty() {
            findings.push(self.overall());
        }
        let noted = self.rows.iter().filter_map(|row| Some(format!("{} ({})", row.label, row.note()?)));
        findings.extend(listed(noted).map(|rows| format!("Not every job ended as asked: {rows}.")));
        findings
    }

    fn standing(&self, line: &[usize], measure: &str, significant: &Significant<'_>) -> Option<Standing> {
        let sign = if measure == SOLVED { -1.0 } else { 1.0 };
        let cost = |row: usize| Some((sign * self.rows[row].estimate(measure)?.value, row));
        let mut ranked: Vec<(f64, usize)> = line.iter().copied().filter_map(cost).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let first = ranked.first()?.1;
        let behind = |row: &usize| significant.contains(&(measure, [first.min(*row), first.max(*row)]));
        let (behind, best): (Vec<usize>, Vec<usize>) = ranked.iter().map(|each| each.1).partition(behind);
        Some(Standing { best, worst: *behind.last()? })
    }

    fn one_case(&self, axis: usize, line: &[usize], rate: &str, significant: &Significant<'_>) -> String {
        let key = &self.axes[axis].0;
        let clause = |measure: &str| {
            let name = noun(measure);
            let [best, worst] = if measure == SOLVED { ["highest", "lowest"] } else { ["lowest", "highest"] };
            let Some(standing) = self.standing(line, measure, significant) else {
                return match line.iter().filter(|&&row| self.rows[row].estimate(measure).is_some()).count() {
                    0 | 1 => format!("too few rows have a {name} to compare"),
                    _ => format!("no gap in {name} exceeds noise"),
                };
            };
            let at =
                |row: &usize| format!("`{}` ({})", self.rows[*row].settings[key], value(&self.rows[*row], measure));
            let leaders = listed(standing.best.iter().map(at)).unwrap_or_default();
            format!("{name} is {best} for {leaders}, and {worst} for {}", at(&standing.worst))
        };
        let case = self.label_without(&self.rows[line[0]], Some(axis));
        let case = if case.is_empty() { case } else { format!(" ({case})") };
        format!("By {key}{case}: {}; {}.", clause(rate), clause(PER_MAP))
    }

    fn many_cases(&self, key: &str, lines: &[Vec<usize>], rate: &str, significant: &Significant<'_>) -> String {
        let clause = |measure: &str| {
            let standings: Vec<Standing> =
                lines.iter().filter_map(|line| self.standing(line, measure, significant)).collect();
            let mut wins = IndexMap::<&str, usize>::new();
            for &row in standings.iter().flat_map(|standing| &standing.best) {
                *wins.entry(&self.rows[row].settings[key]).or_default() += 1;
            }
            wins.sort_by(|_, a, _, b| b.cmp(a));
            let winners = listed(wins.iter().map(|(name, wins)| format!("`{name}` in {wins}")));
            let winners = winners.map(|winners| format!(" (best or tied: {winners})")).unwrap_or_default();
            format!("{} differs beyond noise in {} of them{winners}", noun(measure), standings.len())
        };
        format!("By {key}, over {} cases: {}; {}.", lines.len(), clause(rate), clause(PER_MAP))
    }

    fn changed_maps(&self, key: &str) -> Option<String> {
        let mut metrics = IndexMap::<&str, bool>::new();
        for each in self.differences.iter().filter(|each| each.setting == key && is_metric(&each.measure)) {
            *metrics.entry(&each.measure).or_default() |= each.beyond_noise;
        }
        metrics.sort_by_cached_key(|name, _| is_share(name));
        let changed = listed(metrics.iter().filter(|each| *each.1).map(|(name, _)| format!("`{name}`")));
        (!metrics.is_empty()).then(|| match changed {
            Some(changed) => format!("By {key}, the maps differ beyond noise in {changed}."),
            None => format!("By {key}, no metric of the maps differs beyond noise."),
        })
    }

    fn overall(&self) -> String {
        let sum = |count: fn(&Row) -> u64| text::count(self.rows.iter().map(count).sum());
        let jobs = sum(Row::jobs);
        let contradicted = sum(|row| row.contradicted().ones());
        let solved = sum(|row| row.solved().ones());
        match &self.rows[..] {
            [row] if row.jobs() > 0 => {
                let rate = report::text::rate(row.contradicted().rate());
                format!("{contradicted} of {jobs} jobs met a contradiction, which is {rate}, and {solved} gave a map.")
            }
            _ => format!("In all, {contradicted} of {jobs} jobs met a contradiction, and {solved} gave a map."),
        }
    }
}

fn is_metric(measure: &str) -> bool {
    JOB_MEASURES.iter().all(|(name, ..)| *name != measure)
}

/// A measure's name within a sentence.
pub(super) fn noun(measure: &str) -> &str {
    match measure {
        CONTRADICTED => "contradiction rate",
        SOLVED => "success rate",
        PER_MAP => "time per valid map",
        _ if is_time(measure) => "time per attempt",
        _ => measure,
    }
}

/// A measure's value, with no interval.
pub(super) fn value(row: &Row, measure: &str) -> String {
    match row.measure(measure).zip(row.estimate(measure)) {
        None => "–".to_owned(),
        Some((_, estimate)) if is_time(measure) => report::text::seconds(estimate.value),
        Some((measure, estimate)) if measure.column.kind == Kind::Flag => text::percent(estimate.value),
        Some((_, estimate)) => text::number(estimate.value),
    }
}

/// `a, b and c`, or `None` for nothing. A long list is cut short.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> Option<String> {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MAX_NAMES {
        let rest = items.drain(MAX_NAMES - 1..).count();
        items.push(format!("{rest} more"));
    }
    let last = items.pop()?;
    Some(if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) })
}
