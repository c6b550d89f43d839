//! The `wfc` crate.

use std::num::NonZeroU32;
use std::time::Instant;

use direction::CardinalDirectionTable;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use wavemill::Generator;
use wavemill::engine::Direction::{East, North, South, West};
use wfc::wrap::{Wrap, WrapNone, WrapXY};
use wfc::{Context, GlobalStats, PatternDescription, RunBorrow, Size, Wave};

use super::Contender;

pub fn contender(generator: &Generator) -> Option<Contender> {
    let (rules, grid) = (&generator.model().rules, generator.grid());
    if grid.axes() != 2 {
        return None;
    }
    // It takes whole weights.
    let scale = if rules.weights().iter().all(|weight| weight.fract() == 0.0) { 1.0 } else { 1000.0 };
    let describe = |(value, weight): (usize, &f64)| {
        let allowed =
            [North, East, South, West].map(|way| rules.neighbours(value, way).map(|other| other as u32).collect());
        PatternDescription::new(
            NonZeroU32::new((weight * scale).round() as u32),
            CardinalDirectionTable::new_array(allowed),
        )
    };
    let stats = GlobalStats::new(rules.weights().iter().enumerate().map(describe).collect());
    let size = Size::new(grid.size()[0] as u32, grid.size()[1] as u32);
    Some(if grid.wrap()[0] { attempts(stats, size, WrapXY) } else { attempts(stats, size, WrapNone) })
}

fn attempts(stats: GlobalStats, size: Size, wrap: impl Wrap + 'static) -> Contender {
    let (mut context, mut wave) = (Context::new(), Wave::new(size));
    Box::new(move |seed| {
        let (began, mut random) = (Instant::now(), SmallRng::seed_from_u64(seed));
        let result = RunBorrow::new_wrap(&mut context, &mut wave, &stats, wrap, &mut random).collapse(&mut random);
        (result.is_ok(), began.elapsed())
    })
}
