//! Tests of the library and the command line, as one program so that they link once.

mod animation;
mod asked;
mod batch;
mod choosing;
mod constraints;
mod corpus;
mod diagnosis;
mod docs;
mod experiments;
mod finishing;
mod generate;
mod grids;
mod ground;
mod inputs;
mod melodies;
mod metrics;
mod oracles;
mod recipes;
mod resuming;
mod runs;
mod stages;
mod stored_runs;
mod support;
mod tiled;
mod voxels;
mod worlds;
