//! `regions`, `largest_region` and `connected`.

use super::{Column, Kind, Metric, walking};
use crate::{Generator, Result};

pub fn count(generator: &Generator, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "separate walkable regions");
    walking(generator, column, |survey| survey.regions().sizes().len() as f64)
}

pub fn largest(generator: &Generator, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "cells in the largest walkable region");
    walking(generator, column, |survey| survey.regions().sizes().iter().max().map_or(0.0, |&size| size.into()))
}

pub fn connected(generator: &Generator, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Flag, "the walkable cells form exactly one region");
    walking(generator, column, |survey| survey.walk().is_connected().into())
}
