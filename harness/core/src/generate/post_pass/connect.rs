//! `--fix`: making a solved map connected, within its rules and without undoing any constraint.
//!
//! Each way of doing so changes more than the one before: edits that touch only the pockets or the
//! corridors, edits that reshape what lies around them, the whole map again, and a new map.

use std::sync::Arc;

use wavemill_engine::{Plan, Random, Status, TileId};

use super::carve::Carve;
use super::editor::{Editor, Reach};
use super::fill::{Fill, Spare};
use super::palette::Passability;
use super::recheck::ConstraintCheck;
use super::whole_map::WholeMap;
use crate::analysis::walk::Walk;
use crate::base::Cancel;
use crate::constraints::ConstraintSet;
use crate::model::Model;
use crate::recipe::Fix;
use crate::tiles::Level;

/// Solving again can make new pockets, so each step is repeated, up to this many times.
const MAX_ROUNDS: usize = 8;
/// A later step can undo an earlier one, so the list is gone through up to this many times.
const MAX_PASSES: usize = 3;
/// How many maps a job tries to connect: its own, and then new ones.
const MAX_MAPS: usize = 16;

#[derive(Clone, Copy)]
enum Tool {
    Fill(Spare),
    Carve,
}

/// Filling spares what is left of the largest region, so a part that an edit cuts off is joined again.
const FILL_STEPS: &[(Tool, Reach)] = &[
    (Tool::Fill(Spare::Main), Reach::Exact),
    (Tool::Fill(Spare::Main), Reach::Near),
    (Tool::Fill(Spare::Main), Reach::Far),
    (Tool::Carve, Reach::Exact),
    (Tool::Carve, Reach::Near),
    (Tool::Carve, Reach::Far),
    (Tool::Fill(Spare::LargestIfAlone), Reach::Exact),
];
const CARVE_STEPS: &[(Tool, Reach)] = &[
    (Tool::Carve, Reach::Exact),
    (Tool::Carve, Reach::Near),
    (Tool::Carve, Reach::Far),
    (Tool::Fill(Spare::LargestIfAlone), Reach::Exact),
    (Tool::Fill(Spare::LargestIfAlone), Reach::Near),
    (Tool::Fill(Spare::LargestIfAlone), Reach::Far),
];

/// Connects one map after another.
pub struct Connector {
    fix: Fix,
    may_force: bool,
    editor: Editor,
    fill: Fill,
    carve: Carve,
    check: ConstraintCheck,
    whole_map: WholeMap,
    /// The level as it was before the edits.
    unedited: Level,
}

impl Connector {
    pub fn new(
        model: &Arc<Model>,
        constraints: &Arc<ConstraintSet>,
        plan: &Arc<Plan>,
        fix: Fix,
        may_force: bool,
    ) -> Self {
        Self {
            fix,
            may_force,
            editor: Editor::new(model, constraints, plan.problem()),
            fill: Fill::default(),
            carve: Carve::default(),
            check: ConstraintCheck::new(model, constraints, plan.problem()),
            whole_map: WholeMap::new(model, constraints, plan),
            unedited: Level::default(),
        }
    }

    /// Whether cells may be changed against the rules.
    pub fn may_force(&self) -> bool {
        self.may_force
    }

    /// Whether the level could be made connected. `walk` is on its map, before and after.
    /// Once `cancel` is set, neither the answer nor the level means anything.
    pub fn run(
        &mut self,
        level: &mut Level,
        walk: &mut Walk,
        pins: &[(usize, TileId)],
        random: Random,
        cancel: &Cancel,
    ) -> bool {
        self.editor.random = random;
        self.editor.cancel = cancel.clone();
        // What is broken already was edited by hand. It stays, and a new map would lack it.
        let hand_edits = level.broken.iter().map(|&site| (site as usize, level.map.tiles[site as usize]));
        let mut kept = Vec::from_iter(pins.iter().copied().chain(hand_edits));
        kept.sort_unstable();
        self.editor.palette.set_pins(&kept);
        let maps = if level.broken.is_empty() { MAX_MAPS } else { 1 };
        for attempt in 0..maps {
            if attempt > 0 {
                if !self.whole_map.replace(&mut self.editor, level) {
                    continue;
                }
                walk.read(&level.map);
            }
            match self.connect(level, walk) {
                Status::Solved => return true,
                Status::Impossible => return false,
                _ if cancel.is_set() => return false,
                _ => {}
            }
        }
        false
    }

    /// Connects this one map. `Impossible` says that no other could be connected either.
    fn connect(&mut self, level: &mut Level, walk: &mut Walk) -> Status {
        if walk.is_connected() {
            return Status::Solved;
        }
        self.unedited.clone_from(level);
        let reach = self.may_force.then_some(Reach::ExactOrForced);
        if self.edit(self.fix, reach, level, walk) {
            return Status::Solved;
        }
        // A solve of the whole map cannot hold edits by hand, which break the rules.
        if self.unedited.broken.is_empty() {
            let status = self.whole_map.connect(&mut self.editor, level, walk);
            if status == Status::Solved || status == Status::Impossible && !self.may_force {
                return status;
            }
        }
        // A constraint may forbid what the rules need, such as one more door. Then the rules give
        // way, if they may, or failing that, the pockets do.
        if self.check.can_fail_and_pass() {
            let forcing = self.may_force.then_some((self.fix, Some(Reach::Forced)));
            let filling = (self.fix == Fix::Carve).then_some((Fix::Fill, reach));
            for (fix, reach) in forcing.into_iter().chain(filling) {
                level.clone_from(&self.unedited);
                walk.read(&level.map);
                if self.edit(fix, reach, level, walk) {
                    return Status::Solved;
                }
            }
        }
        Status::GaveUp
    }

    /// Edits the level, with one `reach` or else ever wider. Says whether it is now connected and
    /// known to meet its constraints.
    fn edit(&mut self, fix: Fix, reach: Option<Reach>, level: &mut Level, walk: &mut Walk) -> bool {
        self.editor.open(level);
        if walk.regions().sizes().is_empty() {
            self.clear_the_centre(reach.unwrap_or(Reach::Exact));
            walk.read(&self.editor.map);
        }
        self.fill.mark_main(walk.regions(), self.editor.map.tiles.len());
        if let Some(reach) = reach {
            // What the limits keep one tool from doing is left to the other.
            if fix == Fix::Fill {
                self.repeat(Tool::Fill(Spare::Main), reach, walk);
            }
            self.repeat(Tool::Carve, reach, walk);
            self.repeat(Tool::Fill(Spare::LargestIfAlone), reach, walk);
        } else {
            let steps = if fix == Fix::Fill { FILL_STEPS } else { CARVE_STEPS };
            for _ in 0..MAX_PASSES {
                let mut has_edited = false;
                for &(tool, reach) in steps {
                    has_edited |= self.repeat(tool, reach, walk);
                }
                if !has_edited {
                    break;
                }
            }
        }
        self.editor.close(level);
        walk.is_connected() && self.check.passes(&level.map, &self.editor.cancel)
    }

    /// Uses a tool until the map is connected or the tool does nothing. Says whether it did anything.
    fn repeat(&mut self, tool: Tool, reach: Reach, walk: &mut Walk) -> bool {
        self.editor.reach = reach;
        for round in 0..MAX_ROUNDS {
            let regions = walk.regions();
            let has_edited = regions.sizes().len() > 1
                && !self.editor.cancel.is_set()
                && match tool {
                    Tool::Fill(spare) => self.fill.run(&mut self.editor, regions, spare),
                    Tool::Carve => self.carve.run(&mut self.editor, regions),
                };
            if !has_edited {
                return round > 0;
            }
            walk.read(&self.editor.map);
        }
        true
    }

    /// A map with nowhere to stand is not connected, so it is given one place.
    fn clear_the_centre(&mut self, reach: Reach) {
        let grid = self.editor.grid;
        let off_centre = |site: usize| {
            grid.position(site).into_iter().zip(grid.size()).map(|(at, side)| at.abs_diff(side / 2)).sum::<usize>()
        };
        let edits = (0..grid.sites()).map(|site| (site, Passability::Open(0))).filter(|&edit| self.editor.allows(edit));
        let Some(edit) = edits.min_by_key(|edit| off_centre(edit.0)) else { return };
        self.editor.reach = reach;
        if !self.editor.solve(&[edit], &|_, _| Passability::Any) {
            self.editor.force(&[edit]);
        }
    }
}
