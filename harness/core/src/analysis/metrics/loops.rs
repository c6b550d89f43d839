//! `loops`: independent cycles around obstacles, by Euler's formula.
//!
//! A graph has links − sites + regions independent cycles. Those round a square of four sites, or
//! a triangle of three hexagons, enclose nothing, and are taken away.

use wavemill_engine::Direction;

use super::{Column, Inputs, Kind, Metric, Survey, walking};
use crate::base::Result;

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "independent cycles around obstacles");
    walking(inputs, column, |survey| loops(survey) as f64)
}

fn loops(survey: &mut Survey<'_>) -> usize {
    let sizes = survey.regions().sizes();
    let (regions, standing) = (sizes.len(), sizes.iter().sum::<u32>() as usize);
    let lines = lines(survey);
    let routes = survey.routes();
    let links = routes.exit_counts().map(usize::from).sum::<usize>() / 2;
    let faces = match lines[..] {
        [across, down] => routes.squares([across, down]),
        _ => routes.triangles(),
    };
    links + regions - standing - faces - open_floors_that_wrap(survey, &lines)
}

/// The forward directions in which a walk can go.
fn lines(survey: &Survey<'_>) -> Vec<Direction> {
    let sides = survey.generator.tileset().walk_sides();
    Direction::ALL.into_iter().step_by(2).filter(|way| sides >> way.index() & 1 == 1).collect()
}

/// The formula counts one cycle on each of these, although nothing stands in it.
fn open_floors_that_wrap(survey: &mut Survey<'_>, lines: &[Direction]) -> usize {
    let grid = survey.generator.grid();
    let ([width, height, _], [wraps_x, wraps_y, _]) = (grid.size(), grid.wrap());
    let covers = |&size: &u32| size as usize == width * height;
    if !(wraps_x || wraps_y) || !survey.regions().sizes().iter().any(covers) {
        return 0;
    }
    let regions = survey.regions().clone();
    let mut exits = vec![0; regions.sizes().len()];
    for (site, count) in survey.routes().exit_counts().enumerate() {
        regions.of(site).into_iter().for_each(|region| exits[region] += usize::from(count));
    }
    let links: usize =
        lines.iter().map(|&way| (0..width * height).filter_map(|site| grid.neighbour(site, way)).count()).sum();
    regions.sizes().iter().zip(exits).filter(|&(size, exits)| covers(size) && exits == 2 * links).count()
}
