//! Rules learned from a sample: its neighbouring pairs, or its overlapping windows.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use wavemill_engine::{Direction, Map, Rules, Windows};

use super::{Bottom, Learned, Model, StatedRules, decorate, hexagons, weight_factor, wrapping};
use crate::base::{Error, Result};
use crate::import::{Samples, level_model, patterns};
use crate::recipe::{ModelKind, RefineSettings, Source, SourceKind};
use crate::tiles::Native;

/// The largest side of a pattern.
const MAX_PATTERN_SIZE: usize = 16;
/// The index that a plain `--ground` stands for.
const LAST_PATTERN: i64 = -1;
/// With this many tiles, each says by itself what it is a part of. Larger windows then only weld
/// things together, and refinement favours the sample's windows anyway.
const MANY_TILES: usize = 20;

/// The kind of a sample in this format.
pub fn sample_kind(format: &Native) -> SourceKind {
    match format {
        Native::Tiled(_) => SourceKind::TiledMap,
        Native::Melody(_) => SourceKind::Midi,
        Native::Voxels(_) => SourceKind::Voxels,
        Native::Pixels => SourceKind::Texture,
        Native::Picture => SourceKind::Screenshot,
        Native::Text | Native::Csv => SourceKind::Grid,
    }
}

pub fn model(source: &Source, samples: Samples) -> Result<Model> {
    let Samples { mut tileset, maps: samples, axes, mut defaults, mut default_size } = samples;
    let source_kind = sample_kind(&tileset.native);
    let refine = RefineSettings::resolve(&source.recipe, source_kind);
    if source_kind.is_level_sample() && refine.follows_sample() {
        default_size = samples[0].size;
    }
    if source_kind.is_level_sample() && refine.resemble && tileset.tiles.len() >= MANY_TILES {
        defaults.model = Some(ModelKind::Adjacent);
    }
    let is_square_drawing = source_kind == SourceKind::Grid && axes == 2 && !tileset.lattice.is_hex();
    let has_ground = source.recipe.learning.ground.is_some() || source.recipe.moving.is_platformer();
    if is_square_drawing && !has_ground && refine.resemble {
        // A small drawing has too few 3x3 windows to give anything but itself.
        if looks_alike_turned(&samples) {
            defaults.symmetry = Some(8);
        }
        if !level_model::repeats(&samples, 3) {
            defaults.pattern_size = Some(2);
        }
    }
    if source.recipe.moving.is_platformer() {
        // Up is up in a side view, so the sample is neither turned nor wrapped.
        defaults.symmetry = defaults.symmetry.map(|symmetry| symmetry.min(2));
        defaults.periodic_input = Some(false);
    }
    let asked = &source.recipe.learning;
    let implied =
        (asked.pattern_size.is_some() || asked.ground.is_some() && axes < 3).then_some(ModelKind::Overlapping);
    let kind = asked.model.or(implied).or(defaults.model).unwrap_or(ModelKind::Overlapping);
    if kind == ModelKind::Adjacent && asked.pattern_size.is_some() {
        let error = Error::input("the adjacent model has no patterns").at_key(&["pattern-size"]);
        return Err(error.help("leave out `pattern-size`, or use the overlapping model"));
    }
    let side = asked.pattern_size.or(defaults.pattern_size).unwrap_or(if axes == 3 { 2 } else { 3 });
    let lattice = tileset.lattice;
    let side =
        within("pattern-size", side, 2, if lattice.is_hex() { hexagons::MAX_PATTERN_SIZE } else { MAX_PATTERN_SIZE })?;
    let symmetry = within(
        "symmetry",
        asked.symmetry.or(defaults.symmetry).unwrap_or(1),
        1,
        if axes == 1 { 2 } else { 2 * lattice.turns() },
    )?;
    let size = std::array::from_fn(|axis| if axis < axes && kind == ModelKind::Overlapping { side } else { 1 });
    let wraps_vertically = source.recipe.shape.periodic.is_some_and(|periodic| periodic.0[2]);
    let ground = asked.ground.or(defaults.ground.filter(|_| !wraps_vertically)).and_then(|ground| ground.0);
    let upright = axes == 3 && ground == Some(LAST_PATTERN);
    let ground = ground.filter(|_| !upright);

    let wraps = asked.periodic_input.or(defaults.periodic_input).unwrap_or_else(|| {
        let is_drawing = axes == 2 && matches!(tileset.native, Native::Text | Native::Csv);
        let is_open = kind == ModelKind::Overlapping && ground.is_none();
        is_drawing && is_open && wrapping::is_needed(&samples, Windows { size, wrap: [false; 3], symmetry })
    });
    // Up and down are never alike, so a sample never wraps vertically.
    let windows = Windows { size, wrap: [wraps, wraps && axes > 1, false], symmetry };

    check_sizes(source, &samples, windows)?;
    let weights = sample_weights(source)?;
    let factors = decorate::apply(source, &mut tileset)?;
    let (rules, ground) = match kind {
        _ if lattice.is_hex() => (hexagons::rules(&samples, &weights, lattice, windows, &factors)?, None),
        _ if ground.is_some() && (axes != 2 || kind == ModelKind::Adjacent) => {
            let error = Error::input("a ground pattern needs the overlapping model on a flat sample");
            return Err(error.at_key(&["ground"]).help("fix the bottom with a border instead"));
        }
        ModelKind::Adjacent => (adjacent(&samples, &weights, axes, windows, &factors)?, None),
        // Only in a texture is the ground one pattern: a level's has gaps, and things that stand on it.
        ModelKind::Overlapping if ground == Some(LAST_PATTERN) && !matches!(tileset.native, Native::Pixels) => {
            (overlapping(&samples, &weights, axes, windows, &factors, None)?.0, Some(Bottom::Sample))
        }
        ModelKind::Overlapping => overlapping(&samples, &weights, axes, windows, &factors, ground)?,
    };
    let stated = StatedRules::sampled(samples.clone(), axes, windows);
    Ok(Model {
        tileset,
        rules: Arc::new(rules),
        stated,
        learned: Some(Learned { samples, weights, kind, lattice, windows, factors, ground, upright }),
        default_size,
    })
}

/// Whether the samples have each of their pairs of neighbours in all four directions, so that no tile has one of its own.
fn looks_alike_turned(samples: &[Map]) -> bool {
    let mut pairs = [FxHashSet::default(), FxHashSet::default()];
    for sample in samples {
        for row in sample.tiles.chunks(sample.size[0]) {
            pairs[0].extend(row.windows(2).map(|pair| (pair[0], pair[1])));
        }
        pairs[1].extend(sample.tiles.iter().copied().zip(sample.tiles[sample.size[0]..].iter().copied()));
    }
    pairs[0] == pairs[1] && pairs[0].iter().all(|&(first, second)| pairs[0].contains(&(second, first)))
}

/// How many times each sample counts.
fn sample_weights(source: &Source) -> Result<Vec<f64>> {
    let (paths, asked) = (&source.recipe.source, &source.recipe.learning.sample_weights);
    if asked.is_empty() {
        return Ok(vec![1.0; paths.len()]);
    }
    let refuse = |message: String, help: &str| Err(Error::input(message).at_key(&["sample-weights"]).help(help));
    if paths.len() == 1 {
        return refuse("there is one sample, and nothing to weigh it against".into(), "leave `sample-weights` out");
    } else if asked.len() != paths.len() {
        let message = format!("there are {} samples, and the list of weights has {}", paths.len(), asked.len());
        return refuse(message, "give one for each sample; those of a folder come in the order of their names");
    } else if let Some(index) = asked.iter().position(|weight| weight.get() == 0.0) {
        return refuse(format!("{} has a weight of 0", paths[index].display()), "leave that sample out");
    }
    Ok(asked.iter().map(|weight| weight.get()).collect())
}

/// Refuses the first of several samples that has no window.
fn check_sizes(source: &Source, samples: &[Map], windows: Windows) -> Result<()> {
    let is_small = |sample: &Map| (0..3).any(|axis| !windows.wrap[axis] && sample.size[axis] < windows.size[axis]);
    match samples.iter().position(is_small) {
        Some(index) if samples.len() > 1 => {
            Err(Error::from(wavemill_engine::Error::SampleTooSmall).in_file(&source.recipe.source[index]))
        }
        _ => Ok(()),
    }
}

fn within(key: &str, value: usize, least: usize, most: usize) -> Result<usize> {
    let refuse = || {
        Error::input(format!("`{key}` cannot be {value}")).at_key(&[key]).help(format!("choose from {least} to {most}"))
    };
    (least..=most).contains(&value).then_some(value).ok_or_else(refuse)
}

fn adjacent(samples: &[Map], sample_weights: &[f64], axes: usize, windows: Windows, factors: &[f64]) -> Result<Rules> {
    let mut weights = vec![0.0; factors.len()];
    for (sample, weight) in samples.iter().zip(sample_weights) {
        sample.tiles.iter().for_each(|&tile| weights[usize::from(tile)] += weight * factors[usize::from(tile)]);
    }
    let mut pairs = FxHashSet::default();
    for variant in samples.iter().flat_map(|sample| sample.symmetries(windows.symmetry)) {
        for &way in Direction::within(axes).iter().step_by(2) {
            // A run of sites along the axis, and the step from one to the next within it.
            let step: usize = variant.size[..way.axis()].iter().product();
            let mut last = None;
            for run in variant.tiles.chunks(step * variant.size[way.axis()]) {
                let wrapped = &run[..if windows.wrap[way.axis()] { step } else { 0 }];
                for (&a, &b) in run.iter().zip(run[step..].iter().chain(wrapped)) {
                    // Most pairs of a large sample are the same as the one before.
                    if last.replace((a, b)) != Some((a, b)) {
                        pairs.insert((a.into(), way, b.into()));
                    }
                }
            }
        }
    }
    Ok(Rules::from_pairs(axes, &weights, pairs)?)
}

fn overlapping(
    samples: &[Map],
    sample_weights: &[f64],
    axes: usize,
    windows: Windows,
    factors: &[f64],
    ground: Option<i64>,
) -> Result<(Rules, Option<Bottom>)> {
    let (found, counts) = patterns::learn(samples, sample_weights, windows)?;
    let weight = |(pattern, &count): (&Map, &f64)| count * weight_factor(&pattern.tiles, factors);
    let rules = found.rules(axes, &found.patterns.iter().zip(&counts).map(weight).collect::<Vec<_>>())?;
    let Some(index) = ground else { return Ok((rules, None)) };
    // The index counts the first sample's patterns, which come first.
    let count = patterns::learn(&samples[..1], sample_weights, windows)?.1.len() as i64;
    if !(-count..count).contains(&index) {
        let error = Error::input(format!("there is no pattern {index}")).at_key(&["ground"]);
        return Err(error.help(format!("the sample has {count} patterns")));
    }
    let ground = rules.value_of(&found.patterns[index.rem_euclid(count) as usize].tiles);
    Ok((rules, ground.map(Bottom::Pattern)))
}
