//! What is wrong with a sample: blurred colours, misspelt names, too little repetition or too little structure.

use rustc_hash::FxHashMap;
use wavemill_engine::{Direction, Map};

use super::Severity::Warning;
use super::{Finding, words};
use crate::base::text::{count, percent};
use crate::model::{Learned, Model, wrapping};
use crate::recipe::ModelKind;
use crate::tiles::{Native, Tileset};

/// Colours no further apart than this in any channel look alike, and these look the same.
const ALIKE: u8 = 18;
const SAME: u8 = 3;
/// Each colour is compared with this many others.
const MAX_COMPARED: usize = 256;
/// The share of windows that are patterns of their own, from which a sample can only be copied.
const SPARSE: f64 = 0.7;
/// The share of all possible pairs, and of all possible windows, from which rules forbid next to nothing.
const NOISY_PAIRS: f64 = 0.85;
const NOISY_WINDOWS: f64 = 0.95;

/// What is wrong with the model's sample, if it has one.
pub fn findings(model: &Model) -> Vec<Finding> {
    let mut findings = missing_images(&model.tileset);
    let Some(learned) = &model.learned else { return findings };
    let structure = match learned.kind {
        ModelKind::Overlapping => sparse(model, learned).or_else(|| noisy_windows(model)),
        ModelKind::Adjacent => noisy_pairs(model),
    };
    findings.extend(of_tiles(&model.tileset));
    findings.extend(structure);
    findings
}

fn missing_images(tileset: &Tileset) -> Vec<Finding> {
    let Native::Tiled(layout) = &tileset.native else { return Vec::new() };
    let finding = |path: &std::path::Path| {
        let message = format!("the image {} is missing, so pictures and written maps lack it", path.display());
        Warning.finding("missing-image", message, "put it there, or choose another image in Tiled")
    };
    layout.missing_images().map(finding).collect()
}

/// Tiles of a sample that were probably meant to be one.
pub fn of_tiles(tileset: &Tileset) -> Option<Finding> {
    match tileset.native {
        Native::Pixels => near_colours(tileset),
        Native::Csv => near_names(tileset),
        _ => None,
    }
}

fn near_colours(tileset: &Tileset) -> Option<Finding> {
    let colours: Vec<_> = tileset.tiles.iter().map(|tile| tile.colour).collect();
    let nearest = |at: usize| {
        let gap = |other: usize| colours[at].0.iter().zip(colours[other].0).map(|(a, b)| a.abs_diff(b)).max();
        (0..at).filter_map(|other| Some((gap(other)?, other, at))).min()
    };
    let compared = colours.len().min(MAX_COMPARED);
    let near: Vec<_> = (0..compared).filter_map(nearest).filter(|&(gap, ..)| gap <= ALIKE).collect();
    // A drawn palette has a few shades that are alike; a blurred edge has little else.
    let &(_, a, b) = near.iter().min().filter(|&&(gap, ..)| gap <= SAME || near.len() >= (compared / 3).max(4))?;
    let message = format!(
        "the sample has {} colours, some nearly equal, such as {} and {}: it looks anti-aliased. Each is a tile \
         of its own, so the output will copy the input",
        count(colours.len() as u64),
        colours[a],
        colours[b]
    );
    Some(Warning.finding("anti-aliased", message, "draw with hard edges, or reduce the image to a few colours"))
}

fn near_names(tileset: &Tileset) -> Option<Finding> {
    let essence = |name: &str| match name.parse::<f64>() {
        Ok(number) => number.to_string(),
        _ if name.chars().filter(|letter| letter.is_alphabetic()).count() < 3 => name.to_owned(),
        _ => name.to_lowercase().replace(['.', ' ', '_', '-', '\u{a0}', '\u{200b}'], ""),
    };
    let mut seen = FxHashMap::default();
    let (a, b) =
        tileset.tiles.iter().find_map(|tile| Some((seen.insert(essence(&tile.name), &tile.name)?, &tile.name)))?;
    let message = format!("{} and {} are read as two different tiles", words::quoted(a), words::quoted(b));
    Some(Warning.finding("alike-names", message, "if they are one tile, spell it one way"))
}

/// How many windows the samples have, counting those of their turns and mirror images.
pub fn windows(learned: &Learned) -> usize {
    let windows = learned.windows;
    let margin = |axis: usize| if windows.wrap[axis] { 0 } else { windows.size[axis] - 1 };
    let corners = |sample: &Map| (0..3).map(|axis| sample.size[axis] - margin(axis)).product::<usize>();
    learned.samples.iter().map(corners).sum::<usize>() * windows.symmetry
}

/// How many patterns lie wholly in a sample, and how many tiles each has.
fn whole_patterns(model: &Model) -> (usize, usize) {
    match model.rules.hex_patterns() {
        Some((windows, patterns)) => {
            let volume = windows.sides.len() + 1;
            (patterns.iter().filter(|pattern| pattern.tiles().count() == volume).count(), volume)
        }
        None => (model.rules.values(), model.rules.tiles_of(0).len()),
    }
}

fn sparse(model: &Model, learned: &Learned) -> Option<Finding> {
    let (patterns, windows) = (whole_patterns(model).0, windows(learned));
    // Shapes that are drawn on a background, which wraps, are laid out anew however seldom they repeat.
    let is_drawing = matches!(model.tileset.native, Native::Text | Native::Csv) && model.rules.axes() == 2;
    if is_drawing && learned.windows.wrap[0] && learned.samples.iter().all(wrapping::has_background) {
        return None;
    }
    // In a row, windows of two are pairs, which join up wherever a tile comes twice.
    (learned.windows.size != [2, 1, 1] && patterns as f64 >= SPARSE * windows as f64).then(|| {
        let message = format!(
            "the sample has {} in {}: so little repeats that the overlapping model can only copy it or fail",
            words::counted(patterns, "pattern"),
            words::counted(windows, "window")
        );
        let smaller = if learned.windows.size[0] > 2 { "a lower --pattern-size, " } else { "" };
        Warning.finding("sparse", message, format!("use {smaller}--model adjacent, fewer tiles or a larger sample"))
    })
}

fn noisy_windows(model: &Model) -> Option<Finding> {
    let tiles = model.tileset.tiles.len();
    let (found, volume) = whole_patterns(model);

    let share = found as f64 / libm::pow(tiles as f64, volume as f64);
    (tiles > 1 && share >= NOISY_WINDOWS).then(|| {
        let message =
            format!("the sample holds {} of all possible windows, so the output will be noise", percent(share));
        Warning.finding("noise", message, "raise --pattern-size, or draw a sample with more structure")
    })
}

fn noisy_pairs(model: &Model) -> Option<Finding> {
    let (rules, ways) = (&model.rules, model.rules.directions());
    let allowed =
        |&way: &Direction| (0..rules.values()).map(|value| rules.neighbours(value, way).count()).sum::<usize>();
    let share = ways.iter().map(allowed).sum::<usize>() as f64 / (ways.len() * rules.values().pow(2)) as f64;
    (rules.values() > 1 && share >= NOISY_PAIRS).then(|| {
        let message =
            format!("the adjacent model allows {} of all pairs of tiles, so the output will be noise", percent(share));
        Warning.finding("noise", message, "use --model overlapping, which learns shapes and not only pairs")
    })
}
