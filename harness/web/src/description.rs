//! What a generator turned out to be, with its defaults applied: `Description` in `package/types.ts`.

use serde::Serialize;
use wavemill_core::analysis::metrics::{Column, Metrics};
use wavemill_core::engine::{Heuristic, Lattice, Recover, Stagger};
use wavemill_core::export::Gids;
use wavemill_core::recipe::ModelKind;
use wavemill_core::render::picture;
use wavemill_core::{Generator, Tile};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description<'a> {
    size: &'a [usize],
    stagger: Option<Stagger>,
    periodic: bool,
    tiles: Vec<TileDescription<'a>>,
    tiled: Option<Gids<'a>>,
    cell_size: (u32, u32),
    is_upright: bool,
    format: &'static str,
    is_stepped: bool,
    learned: Option<Learned>,
    heuristic: Heuristic,
    recover: Recover,
    resemble: bool,
    connect: bool,
    is_platformer: bool,
    finishable: bool,
    start_goal: bool,
    metrics: &'a [Column],
}

#[derive(Serialize)]
struct TileDescription<'a> {
    name: &'a str,
    family: &'a str,
    tags: Vec<&'a str>,
    colour: String,
    walkable: bool,
    weight: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Learned {
    model: ModelKind,
    pattern_size: usize,
    symmetry: usize,
    periodic_input: bool,
    patterns: usize,
}

impl<'a> Description<'a> {
    pub fn of(generator: &'a Generator, size: &'a [usize; 3], metrics: &'a Metrics) -> Self {
        let (model, settings, grid) = (generator.model(), generator.settings(), generator.grid());
        let describe = |(tile, weight): (&'a Tile, f64)| TileDescription {
            name: &tile.name,
            family: tile.family(),
            tags: tile.tags(),
            colour: tile.colour.to_string(),
            walkable: tile.walkable,
            weight,
        };
        Self {
            size: &size[..grid.axes()],
            stagger: match model.tileset.lattice {
                Lattice::Hex(stagger) => Some(stagger),
                Lattice::Square => None,
            },
            periodic: grid.wrap().contains(&true),
            tiles: model.tileset.tiles.iter().zip(model.tile_weights()).map(describe).collect(),
            tiled: Gids::of(&model.tileset),
            cell_size: picture::cell_size(&model.tileset, grid.sites()),
            is_upright: picture::is_upright(&model.tileset, *size),
            format: model.tileset.native.extension(),
            is_stepped: generator.plan().is_some(),
            learned: model.learned.as_ref().map(|learned| Learned {
                model: learned.kind,
                pattern_size: learned.windows.size[0],
                symmetry: learned.windows.symmetry,
                periodic_input: learned.windows.wrap.contains(&true),
                patterns: model.rules.values(),
            }),
            heuristic: settings.search.heuristic,
            recover: settings.search.recover,
            resemble: settings.refine.resemble,
            connect: generator.source().recipe.constraints.connect == Some(true),
            is_platformer: model.tileset.platformer.is_some(),
            finishable: settings.refine.finishable,
            start_goal: settings.post_pass.start_goal,
            metrics: metrics.columns(),
        }
    }
}
