//! `loops`: independent cycles around obstacles, by Euler's formula.
//!
//! A graph has links − sites + regions independent cycles. Those round a square of four sites
//! enclose nothing, and are taken away.

use super::{Column, Inputs, Kind, Metric, Survey, walking};
use crate::base::Result;

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "independent cycles around obstacles");
    walking(inputs, column, |survey| loops(survey) as f64)
}

fn loops(survey: &mut Survey<'_>) -> usize {
    let sizes = survey.regions().sizes();
    let (regions, standing) = (sizes.len(), sizes.iter().sum::<u32>() as usize);
    let routes = survey.routes();
    let links = routes.exit_counts().map(usize::from).sum::<usize>() / 2;
    let squares = routes.squares();
    links + regions - standing - squares - open_floors_that_wrap(survey)
}

/// The formula counts one cycle on each of these, although nothing stands in it.
fn open_floors_that_wrap(survey: &mut Survey<'_>) -> usize {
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
    let links = (width - usize::from(!wraps_x)) * height + (height - usize::from(!wraps_y)) * width;
    regions.sizes().iter().zip(exits).filter(|&(size, exits)| covers(size) && exits == 2 * links).count()
}
