//! `west_east`: whether a walk joins the first and the last walkable cell, taken column by column.

use super::{Column, Inputs, Kind, Metric, Survey, walking};
use crate::base::Result;

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Flag, "a walk joins the westernmost and the easternmost walkable cell");
    walking(inputs, column, |survey| is_crossable(survey).into())
}

fn is_crossable(survey: &mut Survey<'_>) -> bool {
    let grid = survey.generator.grid();
    let [width, height, depth] = grid.size();
    let regions = survey.regions();
    if regions.sizes().len() < 2 {
        return regions.sizes().len() == 1;
    }
    let column = |x| (0..height).flat_map(move |y| (0..depth).map(move |z| grid.site([x, y, z])));
    let by_column = (0..width).flat_map(column);
    by_column.clone().find_map(|site| regions.of(site)) == by_column.rev().find_map(|site| regions.of(site))
}
