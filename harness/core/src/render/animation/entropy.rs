//! How undecided a site is, as a number and as a colour.

use wavemill_engine::Wave;

/// The colours from nearly decided to wide open.
const RAMP: [[u8; 3]; 4] = [[255, 224, 102], [240, 110, 60], [140, 44, 130], [28, 24, 72]];

/// The Shannon entropy, in bits, of the tiles or patterns that a site may still have.
pub fn entropy(wave: &Wave, site: usize) -> f64 {
    let mut total = 0.0;
    let mut weighted_logs = 0.0;
    for (_, weight) in wave.options(site).filter(|&(_, weight)| weight > 0.0) {
        total += weight;
        weighted_logs += weight * libm::log2(weight);
    }
    if total == 0.0 {
        return 0.0;
    }
    (libm::log2(total) - weighted_logs / total).max(0.0)
}

/// The colour of a site's entropy, on a scale that ends at the most that the rules' values can have.
pub fn colour(wave: &Wave, site: usize) -> [u8; 4] {
    let max_entropy = libm::log2(wave.rules().values().max(2) as f64);
    let along = (entropy(wave, site) / max_entropy).min(1.0) * (RAMP.len() - 1) as f64;
    let below = (along as usize).min(RAMP.len() - 2);
    let share = along - below as f64;
    let channel = |at: usize| f64::from(RAMP[below][at]) * (1.0 - share) + f64::from(RAMP[below + 1][at]) * share;
    [channel(0) as u8, channel(1) as u8, channel(2) as u8, 255]
}
