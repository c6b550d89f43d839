//! The post-pass: connecting a solved map, and placing markers on it.

mod carve;
mod connect;
mod editor;
mod fill;
mod markers;
mod nearest;
mod palette;
mod recheck;
mod whole_map;

use std::sync::Arc;

use wavemill_engine::{Grid, Plan, Random, TileId};

use connect::Connector;
use markers::MarkerPlacer;

use crate::demands::Demands;
use crate::model::Model;
use crate::recipe::Finishing;
use crate::walk::{GOAL, START, Walk, require_walkable};
use crate::{Cancel, Error, Exit, Level, Result, Tileset};

/// The seed's random streams for connecting and for markers, which the solver never reaches.
const CONNECT_STREAM: u64 = 1 << 32;
const MARKER_STREAM: u64 = CONNECT_STREAM + 1;

/// One thread's post-pass.
pub struct Finisher {
    walk: Walk,
    connector: Option<Connector>,
    placer: Option<MarkerPlacer>,
}

impl Finisher {
    /// Refuses options that cannot work for these tiles on this grid. `is_whole` says whether one plan solves the map.
    pub fn validate(options: &Finishing, tileset: &Tileset, grid: &Grid, is_whole: bool) -> Result<()> {
        let refuse = |key, message: &str, help: &str| Err(Error::input(message).at_key(&[key]).help(help));
        let fixes = options.mending().is_some();
        let walks =
            [("fix", fixes), ("start-goal", options.start_goal == Some(true)), ("marker", !options.marker.is_empty())];
        for (key, is_used) in walks {
            if is_used {
                require_walkable(tileset, key).map_err(|error| error.at_key(&[key]))?;
            }
        }
        if fixes && !is_whole {
            let message = "`fix` needs a map that is solved whole, and this one is put together from parts";
            return refuse("fix", message, "leave out `fix`, or leave out --origin or the stages");
        }
        if options.break_rules == Some(true) && options.fix.is_none() {
            return refuse("break-rules", "only `fix` can break the rules", "add --fix fill or --fix carve");
        }
        if let Some(spec) = options.marker.iter().find(|spec| [START, GOAL].contains(&&*spec.name)) {
            let message = format!("`{}` is not a name for a marker", spec.name);
            return refuse("marker", &message, "use --start-goal, which places both");
        }
        let markers: u64 = options.marker.iter().map(|spec| u64::from(spec.count)).sum();
        if markers > grid.sites() as u64 {
            let message = format!("{markers} markers do not fit on {} cells", grid.sites());
            return refuse("marker", &message, "ask for fewer, or a larger --size");
        }
        if options.marker_spacing.is_some() && !has_markers(options) {
            let help = "add --marker NAME=COUNT or --start-goal";
            return refuse("marker-spacing", "there are no markers to space out", help);
        }
        Ok(())
    }

    /// The post-pass that the options ask for, if any. `plan` is the whole map's, if it has one.
    pub fn new(
        options: &Finishing,
        model: &Arc<Model>,
        demands: &Arc<Demands>,
        grid: Grid,
        plan: Option<&Arc<Plan>>,
    ) -> Option<Self> {
        let may_force = options.break_rules == Some(true);
        let connector = options.mending().zip(plan);
        let connector = connector.map(|(fix, plan)| Connector::new(model, demands, plan, fix, may_force));
        let placer = has_markers(options).then(|| MarkerPlacer::new(options, grid));
        if connector.is_none() && placer.is_none() {
            return None;
        }
        Some(Self { walk: Walk::new(grid, &model.tileset), connector, placer })
    }

    /// Turns to a solved level, and connects it if that is asked. `pins`, sorted by site, are the job's own.
    pub fn connect(&mut self, level: &mut Level, pins: &[(usize, TileId)], cancel: &Cancel) -> Result<()> {
        self.walk.read(&level.map);
        let Some(connector) = &mut self.connector else { return Ok(()) };
        let random = Random::new(level.seed, CONNECT_STREAM);
        let is_connected = connector.run(level, &mut self.walk, pins, random, cancel);
        cancel.check()?;
        if is_connected {
            return Ok(());
        }
        let mut help = String::from("free the cells between the parts that pins, paint or the mask keep apart");
        help += match connector.may_force() {
            true => ", or try another seed",
            false => ", or add --break-rules to force cells where the rules allow no way",
        };
        Err(no_level(level.seed, "--fix found no way to connect the map within its rules and constraints").help(help))
    }

    /// Places the markers on the level that [`Self::connect`] last saw. `path_ends` are those of the recipe's path.
    pub fn place_markers(&mut self, level: &mut Level, path_ends: Option<[usize; 2]>, cancel: &Cancel) -> Result<()> {
        let Some(placer) = &mut self.placer else { return Ok(()) };
        let random = Random::new(level.seed, MARKER_STREAM);
        placer.run(level, &mut self.walk, path_ends, random, cancel)
    }
}

fn has_markers(options: &Finishing) -> bool {
    options.start_goal == Some(true) || !options.marker.is_empty()
}

fn no_level(seed: u64, reason: &str) -> Error {
    Error::new(Exit::NoMap, format!("seed {seed}: {reason}"))
}
