//! The `ghx_proc_gen` crate.

use std::time::Instant;

use ghx_proc_gen::generator::RngMode;
use ghx_proc_gen::generator::builder::GeneratorBuilder;
use ghx_proc_gen::generator::model::{ModelCollection, ModelTemplate};
use ghx_proc_gen::generator::node_heuristic::NodeSelectionHeuristic;
use ghx_proc_gen::generator::rules::{Rules, RulesBuilder};
use ghx_proc_gen::generator::socket::{Socket, SocketCollection, SocketsCartesian2D, SocketsCartesian3D};
use ghx_proc_gen::ghx_grid::cartesian::grid::CartesianGrid;
use ghx_proc_gen::ghx_grid::coordinate_system::CoordinateSystem;
use ghx_proc_gen::ghx_grid::grid::Grid;
use wavemill::Generator;

use super::Contender;

/// It scans every cell at each step, so one attempt on a larger grid takes seconds.
const MAX_CELLS: usize = 10_000;

pub fn contender(generator: &Generator) -> Option<Contender> {
    let (rules, grid) = (&generator.model().rules, generator.grid());
    if grid.sites() > MAX_CELLS {
        return None;
    }
    // A socket for each side of each value, joined to those of the values that may stand there.
    let mut sockets = SocketCollection::new();
    let sides: Vec<[Socket; 6]> = (0..rules.values()).map(|_| std::array::from_fn(|_| sockets.create())).collect();
    for (value, own) in sides.iter().enumerate() {
        for &way in grid.directions().iter().step_by(2) {
            sockets.add_connection(
                own[way.index()],
                rules.neighbours(value, way).map(|other| sides[other][way.opposite().index()]),
            );
        }
    }
    let ([width, height, depth], [x, y, z]) = (grid.size().map(|side| side as u32), grid.wrap());
    if grid.axes() == 2 {
        let flat = |&[x_pos, x_neg, y_pos, y_neg, ..]: &[Socket; 6]| {
            SocketsCartesian2D::Simple { x_pos, x_neg, y_pos, y_neg }.to_template()
        };
        let rules =
            RulesBuilder::new_cartesian_2d(models(sides.iter().map(flat), rules.weights()), sockets).build().ok()?;
        attempts(rules, CartesianGrid::new_cartesian_2d(width, height, x, y))
    } else {
        let solid = |&[x_pos, x_neg, y_pos, y_neg, z_pos, z_neg]: &[Socket; 6]| {
            SocketsCartesian3D::Simple { x_pos, x_neg, y_pos, y_neg, z_pos, z_neg }.to_template()
        };
        let rules =
            RulesBuilder::new_cartesian_3d(models(sides.iter().map(solid), rules.weights()), sockets).build().ok()?;
        attempts(rules, CartesianGrid::new_cartesian_3d(width, height, depth, x, y, z))
    }
}

fn models<C: CoordinateSystem>(
    templates: impl Iterator<Item = ModelTemplate<C>>,
    weights: &[f64],
) -> ModelCollection<C> {
    let mut models = ModelCollection::new();
    for (template, &weight) in templates.zip(weights) {
        models.create(template).with_weight(weight as f32);
    }
    models
}

fn attempts<C: CoordinateSystem, G: Grid<C> + 'static>(rules: Rules<C>, grid: G) -> Option<Contender> {
    let builder =
        GeneratorBuilder::new().with_rules(rules).with_grid(grid).with_max_retry_count(0).with_rng(RngMode::Seeded(0));
    let mut generator = builder.with_node_heuristic(NodeSelectionHeuristic::MinimumEntropy).build().ok()?;
    // Each call starts afresh, with a seed drawn from the last.
    Some(Box::new(move |_| {
        let began = Instant::now();
        (generator.generate().is_ok(), began.elapsed())
    }))
}
