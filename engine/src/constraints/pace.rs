//! Pacing a count: tilting decisions just enough that it ends within its bounds, so that the tiles
//! are spread over the map and not left to its last cells.
//!
//! The odds that a site turns out to be counted are taken to be a natural rate times the tilt. That
//! rate is learned from the sites decided lately, and the tilt is what the open sites then need.

use std::sync::Arc;

use crate::{Direction, Rules, TileMask};

/// A value's pull is from 0 to this, and its odds are scaled by `tilt ^ (pull / STRONGEST)`.
const STRONGEST: usize = 16;
/// The greatest tilt either way.
const STEEPEST: f64 = 1e9;

#[derive(Clone)]
pub struct Pace {
    /// For each value, how much it adds to the count, and the same with what it lets in beside it.
    pulls: Arc<[[u8; 2]]>,
    /// The natural rate, as the weights alone would have it.
    prior: f64,
    /// Sites lately counted, and sites lately passed over times the tilt then.
    hits: f64,
    exposure: f64,
    /// The chance that lately made decisions had of adding to the count, and the same exposure
    /// without what was assumed. They give the rate of a tile too rare to learn from its hits.
    chances: f64,
    tried: f64,
    /// How many sites were counted and how many open, at the start and when the tilt was last set.
    first: [usize; 2],
    seen: [usize; 2],
    tilt: f64,
}

impl Pace {
    pub fn new(rules: &Rules, tiles: &TileMask) -> Self {
        let (values, weights) = (0..rules.values(), rules.weights());
        let share = |value| {
            let own = rules.tiles_of(value);
            own.iter().filter(|&&tile| tiles.contains(tile)).count() as f64 / own.len() as f64
        };
        let shares: Vec<f64> = values.clone().map(share).collect();
        let mean = |of: &[f64], among: &mut dyn Iterator<Item = usize>| {
            let sums =
                among.fold((0.0, 0.0), |sums, value| (sums.0 + weights[value] * of[value], sums.1 + weights[value]));
            sums.0 / sums.1.max(f64::MIN_POSITIVE)
        };
        let mut leads = shares.clone();
        for _ in 0..3 {
            let ways = rules.directions();
            let by_class = |way: &Direction| {
                let relation = &rules.relations[way.index()];
                let means: Vec<f64> =
                    relation.rows.iter().map(|row| mean(&leads, &mut crate::bits::members(row))).collect();
                relation.class_of.iter().map(|&class| means[class as usize]).collect()
            };
            let beside: Vec<Vec<f64>> = ways.iter().map(by_class).collect();
            let around = |value: usize| beside.iter().map(|means| means[value]).sum::<f64>() / ways.len() as f64;
            leads = values.clone().map(|value| shares[value] + around(value)).collect();
        }
        let pulls = graded(&shares).zip(graded(&leads)).map(<[u8; 2]>::from).collect();
        let prior = mean(&shares, &mut values.clone()).clamp(1e-6, 1.0 - 1e-6);
        let prior = prior / (1.0 - prior);
        Self {
            pulls,
            prior,
            hits: 0.0,
            exposure: 0.0,
            chances: 0.0,
            tried: 0.0,
            first: [0; 2],
            seen: [0; 2],
            tilt: 1.0,
        }
    }

    pub fn start(&mut self, counted: usize, open: usize) {
        (self.hits, self.exposure, self.chances, self.tried) = (1.0, 1.0 / self.prior, 0.0, 0.0);
        (self.first, self.seen, self.tilt) = ([counted, open], [counted, open], 1.0);
    }

    /// Learns from the sites decided since the last call, and says whether a tilt is needed.
    pub fn update(&mut self, counted: usize, open: usize, bounds: [usize; 2]) -> bool {
        let [was_counted, was_open] = std::mem::replace(&mut self.seen, [counted, open]);
        // Recovery reopens sites, and that teaches nothing.
        if let (Some(hits), Some(decided)) = (counted.checked_sub(was_counted), was_open.checked_sub(open)) {
            self.learn(hits as f64, decided as f64, open as f64);
        }
        let (now, at_first) = (wanted_odds(self.seen, bounds), wanted_odds(self.first, bounds));
        let tilt = |end: usize, left: usize| {
            // Being ahead or behind counts thrice, once there are enough tiles for it to be no mere chance.
            let drift = if left > 20 && at_first[end].is_normal() { now[end] / at_first[end] } else { 1.0 };
            now[end] * drift * drift * self.exposure / self.hits
        };
        let [least, most] = [0, 1].map(|end| tilt(end, bounds[end].saturating_sub(counted)));
        self.tilt = most.min(1.0).max(least).clamp(1.0 / STEEPEST, STEEPEST);
        self.tilt != 1.0 && open > 0
    }

    fn learn(&mut self, hits: f64, decided: f64, open: f64) {
        let memory = 16.0 + 4.0 * open.sqrt();
        let (kept, exposed) = (memory / (memory + decided), (decided - hits).max(0.0) * self.tilt);
        let mut rate = self.hits / self.exposure;
        if self.tilt != 1.0 && exposed > 0.0 {
            (self.chances, self.tried) = (self.chances * kept, self.tried * kept + exposed);
            rate = (self.chances / self.tried).max(rate / 4.0);
        }
        (self.hits, self.exposure) = (self.hits * kept + hits, self.exposure * kept + exposed);
        if self.hits < 1.0 {
            (self.hits, self.exposure) = (1.0, self.exposure + (1.0 - self.hits) / rate);
        }
        self.exposure = self.exposure.clamp(1.0 / STEEPEST, STEEPEST * STEEPEST);
    }

    pub fn steer(&mut self, odds: &mut [(usize, f64)]) {
        let step = (0..STRONGEST.ilog2()).fold(self.tilt, |root, _| root.sqrt());
        let mut powers = [1.0; STRONGEST + 1];
        (1..=STRONGEST).for_each(|pull| powers[pull] = powers[pull - 1] * step);
        let least = odds.iter().map(|&(value, _)| self.pulls[value][0]).min().unwrap_or(0);
        let (mut adding, mut all) = (0.0, f64::MIN_POSITIVE);
        for (value, odds) in odds {
            let pulls = self.pulls[*value];
            *odds = (*odds * powers[usize::from(pulls[usize::from(self.tilt > 1.0)])]).clamp(1e-100, 1e100);
            adding += if pulls[0] > least { *odds } else { 0.0 };
            all += *odds;
        }
        self.chances += adding / all;
    }
}

/// The least and the greatest odds for an open site that lead inside the bounds, by about as much
/// as chance may yet take away.
fn wanted_odds([counted, open]: [usize; 2], [min, max]: [usize; 2]) -> [f64; 2] {
    let (needed, room, open) = (min.saturating_sub(counted) as f64, max.saturating_sub(counted) as f64, open as f64);
    let margin = |amount: f64| (2.0 * amount.min(open - amount).max(0.0).sqrt()).min((room - needed) / 2.0);
    let odds = |amount: f64| amount / (open - amount).max(0.01);
    [
        if needed > 0.0 { odds(needed + margin(needed).max(0.25)) } else { 0.0 },
        if room < open { odds(room - margin(room).min(room / 4.0)) } else { f64::INFINITY },
    ]
}

/// The amounts as pulls, from none for the least to the strongest for the greatest.
fn graded(amounts: &[f64]) -> impl Iterator<Item = u8> {
    let (least, most) =
        amounts.iter().fold((f64::MAX, 0.0), |(least, most), &amount| (amount.min(least), amount.max(most)));
    amounts.iter().map(move |amount| ((amount - least) / (most - least).max(1e-12) * STRONGEST as f64).round() as u8)
}
