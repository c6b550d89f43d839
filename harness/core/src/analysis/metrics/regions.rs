//! `regions`, `largest_region` and `connected`.

use super::{Column, Inputs, Kind, Metric, walking};
use crate::base::Result;

pub fn count(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "separate walkable regions");
    walking(inputs, column, |survey| survey.regions().sizes().len() as f64)
}

pub fn largest(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Count, "cells in the largest walkable region");
    walking(inputs, column, |survey| survey.regions().sizes().iter().max().map_or(0.0, |&size| size.into()))
}

pub fn connected(inputs: &Inputs<'_>, name: &str) -> Result<Box<dyn Metric>> {
    let column = Column::new(name, Kind::Flag, "the walkable cells form exactly one region");
    walking(inputs, column, |survey| survey.walk().is_connected().into())
}
