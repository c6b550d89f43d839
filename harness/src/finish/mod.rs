//! The post-pass: mending a solved map's connectivity, and placing markers on it.

mod afresh;
mod carve;
mod editor;
mod fill;
mod likeness;
mod mend;
mod palette;
mod populate;

use wavemill_engine::Random;

use mend::Mender;
use populate::Populator;

use crate::recipe::Finishing;
use crate::walk::{GOAL, START, Walk, require_walkable};
use crate::{Cancel, Error, Exit, Generator, Level, Result};

/// The seed's random streams for mending and for markers, which the solver never reaches.
const MENDING: u64 = 1 << 32;
const MARKING: u64 = MENDING + 1;

/// One thread's post-pass.
pub struct Finisher {
    walk: Walk,
    mender: Option<Mender>,
    populator: Option<Populator>,
}

impl Finisher {
    /// Refuses options that cannot work for this generator.
    pub fn validate(generator: &Generator) -> Result<()> {
        let asked = &generator.source().recipe.finishing;
        let refuse = |key, message: String, help: &str| Err(Error::input(message).at_key(&[key]).help(help));
        let used = [("fix", asked.mending().is_some()), ("start-goal", asked.start_goal == Some(true))];
        for (key, _) in used.into_iter().chain([("marker", !asked.marker.is_empty())]).filter(|(_, used)| *used) {
            require_walkable(generator.tileset(), key).map_err(|error| error.at_key(&[key]))?;
        }
        let (markers, sites) =
            (asked.marker.iter().map(|spec| u64::from(spec.count)).sum::<u64>(), generator.grid().sites());
        if asked.mending().is_some() && generator.plan().is_none() {
            let message = "`fix` needs a map that is solved whole, and this one is put together from parts";
            refuse("fix", message.into(), "leave out `fix`, or leave out --origin or the stages")
        } else if let Some(spec) = asked.marker.iter().find(|spec| [START, GOAL].contains(&&*spec.name)) {
            refuse(
                "marker",
                format!("`{}` is not a name for a marker", spec.name),
                "use --start-goal, which places both",
            )
        } else if markers > sites as u64 {
            refuse(
                "marker",
                format!("{markers} markers do not fit on {sites} cells"),
                "ask for fewer, or a larger --size",
            )
        } else if asked.marker_spacing.is_some() && !has_markers(asked) {
            refuse(
                "marker-spacing",
                "there are no markers to space out".into(),
                "add --marker NAME=COUNT or --start-goal",
            )
        } else {
            Ok(())
        }
    }

    /// The post-pass that the recipe asks for, if any.
    pub fn new(generator: &Generator) -> Option<Self> {
        let asked = &generator.source().recipe.finishing;
        let mender = asked.mending().zip(generator.plan()).map(|(fix, plan)| Mender::new(generator, plan, fix));
        let populator = has_markers(asked).then(|| Populator::new(asked));
        let is_asked = mender.is_some() || populator.is_some();
        is_asked.then(|| Self { walk: Walk::new(*generator.grid(), generator.tileset()), mender, populator })
    }

    /// Finishes a solved level, or says why this one cannot be what the recipe asks for.
    pub fn run(&mut self, generator: &Generator, level: &mut Level, cancel: &Cancel) -> Result<()> {
        let (walk, seed) = (&mut self.walk, level.seed);
        walk.read(&level.map);
        let mended =
            self.mender.as_mut().is_none_or(|mender| mender.mend(level, walk, Random::new(seed, MENDING), cancel));
        cancel.check()?;
        if !mended {
            return Err(no_level(seed, "--fix found no way to connect the map and keep its constraints").help(
                "free the cells between the parts that pins, paint or the mask keep apart, or try another seed",
            ));
        }
        let populate =
            |populator: &mut Populator| populator.populate(generator, level, walk, Random::new(seed, MARKING));
        self.populator.as_mut().map_or(Ok(()), populate)
    }
}

fn has_markers(asked: &Finishing) -> bool {
    asked.start_goal == Some(true) || !asked.marker.is_empty()
}

fn no_level(seed: u64, reason: &str) -> Error {
    Error::new(Exit::NoMap, format!("seed {seed}: {reason}"))
}
