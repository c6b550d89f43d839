//! `dead_ends`: walkable cells with one exit.

use super::{Column, Kind, Metric, walking};
use crate::{Generator, Result};

pub fn new(generator: &Generator, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "walkable cells with one exit");
    walking(generator, column, |survey| survey.routes().exit_counts().filter(|&exits| exits == 1).count() as f64)
}
