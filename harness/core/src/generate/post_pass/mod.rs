//! The post-pass: connecting a solved map, and placing markers on it.

mod carve;
mod connect;
mod editor;
mod fill;
mod markers;
mod nearest;
mod palette;
mod platform_markers;
mod recheck;
mod whole_map;

use std::sync::Arc;

use wavemill_engine::{Grid, Plan, Random, TileId};

use self::connect::Connector;
pub use self::markers::{MarkerPlacer, Scope};
use self::platform_markers::PlatformMarkers;
use crate::analysis::platformer::Platforms;
use crate::analysis::walk::{GOAL, START, Walk, require_walkable};
use crate::base::{Cancel, Error, ErrorKind, Result};
use crate::constraints::ConstraintSet;
use crate::model::Model;
use crate::recipe::PostPassSettings;
use crate::tiles::Level;
use crate::tiles::level::lock_number;

/// The seed's random streams for connecting and for markers, which the solver never reaches.
const CONNECT_STREAM: u64 = 1 << 32;
const MARKER_STREAM: u64 = CONNECT_STREAM + 1;

/// One thread's post-pass.
pub struct PostPass {
    walk: Walk,
    connector: Option<Connector>,
    placer: Option<MarkerPlacer>,
    platform_markers: Option<PlatformMarkers>,
}

impl PostPass {
    /// Refuses options that cannot work for these maps, and returns what places their markers, if they have any.
    pub fn prepare(options: &PostPassSettings, scope: &Scope<'_>) -> Result<Option<MarkerPlacer>> {
        let Scope { tileset, grid, .. } = scope;
        let refuse = |key, message: &str, help: &str| Err(Error::input(message).at_key(&[key]).help(help));
        for (key, is_used) in [("locks", options.locks > 0), ("place", !options.places.is_empty())] {
            if is_used {
                require_walkable(tileset, key).map_err(|error| error.at_key(&[key]))?;
            }
        }
        let fixes = options.fix.is_some();
        let walks = [("fix", fixes), ("start-goal", options.start_goal), ("marker", !options.markers.is_empty())];
        for (key, is_used) in walks {
            if is_used && tileset.platformer.is_none() {
                require_walkable(tileset, key).map_err(|error| error.at_key(&[key]))?;
            }
        }
        if let Some(spec) = options.markers.iter().find(|spec| [START, GOAL].contains(&&*spec.name)) {
            let message = format!("`{}` is not a name for a marker", spec.name);
            return refuse("marker", &message, "use --start-goal, which places both");
        }
        let is_taken = |name: &str| lock_number(name).is_some_and(|(_, number)| number <= options.locks);
        if let Some(spec) = options.markers.iter().find(|spec| is_taken(&spec.name)) {
            return refuse("marker", &format!("--locks already places `{}`", spec.name), "choose another name");
        }
        if 2 * u64::from(options.locks) + 2 > grid.sites() as u64 && options.locks > 0 {
            let message = format!("{} locks and their keys do not fit on {} cells", options.locks, grid.sites());
            return refuse("locks", &message, "ask for fewer, or a larger --size");
        }
        let markers: u64 = options.markers.iter().map(|spec| u64::from(spec.count)).sum();
        if markers > grid.sites() as u64 {
            let message = format!("{markers} markers do not fit on {} cells", grid.sites());
            return refuse("marker", &message, "ask for fewer, or a larger --size");
        }
        options.has_markers().then(|| MarkerPlacer::new(options, scope)).transpose()
    }

    /// The post-pass that the options ask for, if any. `plan` is the whole map's, if it has one, and
    /// `placer` comes from [`Self::prepare`].
    pub fn new(
        options: &PostPassSettings,
        model: &Arc<Model>,
        constraints: &Arc<ConstraintSet>,
        grid: Grid,
        plan: Option<&Arc<Plan>>,
        placer: Option<MarkerPlacer>,
    ) -> Option<Self> {
        let may_force = options.break_rules;
        let connector = options.fix.zip(plan);
        let connector = connector.map(|(fix, plan)| Connector::new(model, constraints, plan, fix, may_force));
        if connector.is_none() && placer.is_none() {
            return None;
        }
        let platform_markers = Platforms::new(&model.tileset).map(|platforms| {
            let path = constraints.paths().next().unwrap_or_default().to_vec();
            PlatformMarkers { platforms, options: options.clone(), grid, path }
        });
        Some(Self { walk: Walk::new(grid, &model.tileset), connector, placer, platform_markers })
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
        if let Some(markers) = &mut self.platform_markers {
            return markers.run(level, random);
        }
        placer.run(level, &mut self.walk, path_ends, random, cancel)
    }
}

fn no_level(seed: u64, reason: &str) -> Error {
    Error::new(ErrorKind::NoMap, format!("seed {seed}: {reason}"))
}
