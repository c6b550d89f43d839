//! Filling pockets: making every region but one solid.

use std::cmp::Reverse;

use super::editor::{Edit, Editor};
use super::palette::Passability;
use crate::analysis::walk::Regions;

/// Which regions are left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spare {
    /// Those that hold a site of the region that was largest before any edit.
    Main,
    /// The largest, unless the limits keep some other from being filled.
    LargestIfAlone,
}

/// Fills pockets on one map after another.
#[derive(Default)]
pub struct Fill {
    /// The sites of the region that was largest before any edit.
    main: Vec<usize>,
    is_spared: Vec<bool>,
    /// For each region, the edits that fill it.
    pockets: Vec<Vec<Edit>>,
    is_doomed: Vec<bool>,
}

impl Fill {
    /// Notes the largest region of a map with this many sites, before it is edited.
    pub fn mark_main(&mut self, regions: &Regions, sites: usize) {
        self.main.clear();
        if let Some(largest) = regions.largest() {
            self.main.extend((0..sites).filter(|&site| regions.of(site) == Some(largest)));
        }
    }

    /// Fills each pocket that the limits and the editor's reach allow it to. Returns whether there was one.
    pub fn run(&mut self, editor: &mut Editor, regions: &Regions, spare: Spare) -> bool {
        self.list_pockets(editor, regions, spare);
        let pockets = &mut self.pockets[..regions.sizes().len()];
        self.is_doomed.clear();
        self.is_doomed.resize(editor.map.tiles.len(), false);
        pockets.iter().flatten().for_each(|&(site, _)| self.is_doomed[site] = true);
        let sides = editor.model.tileset.walk_sides();
        let keep = |site: usize, tile: &_| match Passability::of(tile, sides) {
            Passability::Open(_) if self.is_doomed[site] => Passability::Any,
            passability => passability,
        };
        let mut has_filled = false;
        for pocket in pockets.iter_mut().filter(|pocket| !pocket.is_empty()) {
            if editor.solve(pocket, &keep) {
                pocket.clear();
                has_filled = true;
            }
        }
        // Force comes last, so that no broken site is in the way of a solver.
        if editor.reach.forces() {
            for pocket in pockets.iter().filter(|pocket| !pocket.is_empty()) {
                editor.force(pocket);
                has_filled = true;
            }
        }
        has_filled
    }

    /// Lists the edits that fill each region, and none for one that stays.
    fn list_pockets(&mut self, editor: &Editor, regions: &Regions, spare: Spare) {
        let count = regions.sizes().len();
        self.is_spared.clear();
        self.is_spared.resize(count, false);
        if spare == Spare::Main {
            self.main.iter().filter_map(|&site| regions.of(site)).for_each(|region| self.is_spared[region] = true);
        }
        self.pockets.resize_with(count.max(self.pockets.len()), Vec::new);
        let pockets = &mut self.pockets[..count];
        pockets.iter_mut().for_each(Vec::clear);
        let sites = editor.map.tiles.len();
        let layer = editor.map.size[0] * editor.map.size[1];
        for site in 0..sites {
            if let Some(region) = regions.of(site)
                && !self.is_spared[region]
            {
                // In 3D the space above goes too, or a walker could stand on the filling.
                let column = (site..sites).step_by(layer).take_while(|&site| editor.tile(site).walkable);
                pockets[region].extend(column.map(|site| (site, Passability::Solid)));
            }
        }
        for pocket in pockets.iter_mut() {
            if !pocket.iter().all(|&edit| editor.allows(edit)) {
                pocket.clear();
            }
        }
        if pockets.iter().all(|pocket| !pocket.is_empty())
            && let Some(largest) = pockets.iter_mut().min_by_key(|pocket| Reverse(pocket.len()))
        {
            largest.clear();
        }
    }
}
