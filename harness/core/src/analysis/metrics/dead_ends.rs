//! `dead_ends`: walkable cells with one exit.

use super::{Column, Inputs, Kind, Metric, walking};
use crate::base::Result;

pub fn new(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "walkable cells with one exit");
    walking(inputs, column, |survey| survey.routes().exit_counts().filter(|&exits| exits == 1).count() as f64)
}
