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
    /// How many sites were counted and how many open when the tilt was last set.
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
            let ways = Direction::within(rules.axes());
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
        Self { pulls, prior: prior / (1.0 - prior), hits: 0.0, exposure: 0.0, seen: [0; 2], tilt: 1.0 }
    }

    pub fn start(&mut self, counted: usize, open: usize) {
        (self.hits, self.exposure, self.seen, self.tilt) = (1.0, 1.0 / self.prior, [counted, open], 1.0);
    }

    /// Learns from the sites decided since the last call, and says whether a tilt is needed.
    pub fn update(&mut self, counted: usize, open: usize, [min, max]: [usize; 2]) -> bool {
        let [was_counted, was_open] = std::mem::replace(&mut self.seen, [counted, open]);
        // Recovery reopens sites, and that teaches nothing.
        if let (Some(hits), Some(decided)) = (counted.checked_sub(was_counted), was_open.checked_sub(open)) {
            let misses = decided.saturating_sub(hits) as f64;
            let memory = 16.0 + 4.0 * (open as f64).sqrt();
            let kept = memory / (memory + decided as f64);
            let rate = self.hits / self.exposure;
            self.hits = self.hits * kept + hits as f64;
            self.exposure = self.exposure * kept + misses * self.tilt;
            if self.hits < 1.0 {
                self.exposure += (1.0 - self.hits) / rate;
                self.hits = 1.0;
            }
            self.exposure = self.exposure.clamp(1.0 / STEEPEST, STEEPEST * STEEPEST);
        }
        let (needed, room, open) = (min.saturating_sub(counted) as f64, (max - counted) as f64, open as f64);
        // Aim inside the bounds by about what chance may yet take away.
        let margin = |amount: f64| (3.0 * amount.min(open - amount).max(0.0).sqrt()).min((room - needed) / 2.0);
        let tilt_for = |amount: f64| amount / (open - amount).max(0.01) * self.exposure / self.hits;
        self.tilt = 1.0;
        if room < open {
            self.tilt = self.tilt.min(tilt_for(room - margin(room).min(room / 4.0)));
        }
        if needed > 0.0 {
            self.tilt = self.tilt.max(tilt_for(needed + margin(needed).max(0.5)));
        }
        self.tilt = self.tilt.clamp(1.0 / STEEPEST, STEEPEST);
        self.tilt != 1.0 && open > 0.0
    }

    pub fn steer(&self, odds: &mut [(usize, f64)]) {
        let step = (0..STRONGEST.ilog2()).fold(self.tilt, |root, _| root.sqrt());
        let mut powers = [1.0; STRONGEST + 1];
        (1..=STRONGEST).for_each(|pull| powers[pull] = powers[pull - 1] * step);
        let kind = usize::from(self.tilt > 1.0);
        odds.iter_mut().for_each(|(value, odds)| *odds *= powers[usize::from(self.pulls[*value][kind])]);
    }
}

/// The amounts as pulls, from none for the least to the strongest for the greatest.
fn graded(amounts: &[f64]) -> impl Iterator<Item = u8> {
    let (least, most) =
        amounts.iter().fold((f64::MAX, 0.0), |(least, most), &amount| (amount.min(least), amount.max(most)));
    amounts.iter().map(move |amount| ((amount - least) / (most - least).max(1e-12) * STRONGEST as f64).round() as u8)
}
