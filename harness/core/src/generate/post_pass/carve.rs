//! Carving corridors: joining the regions by changing few sites.
//!
//! All regions grow at once, cheapest site first. Where two meet lies a corridor, and the cheapest
//! corridors that join something new are taken, as in Kruskal's spanning tree.

use rustc_hash::FxHashMap;
use wavemill_engine::Direction;

use super::editor::{Edit, Editor};
use super::palette::Passability;
use crate::analysis::walk::Regions;
use crate::tiles::Tile;

/// How many corridors between two regions are put to the rules in one round.
const MAX_TRIES: u8 = 8;
const NOWHERE: u32 = u32::MAX;

/// A step that a corridor could take.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    to: u32,
    direction: Direction,
}

/// The cheapest known way to a site.
#[derive(Clone, Copy)]
struct Way {
    /// In half sites changed, since a corridor pays for a site once coming in and once going out.
    cost: u32,
    region: u32,
    /// The site before it, or `NOWHERE` at the region itself.
    before: u32,
    direction: Direction,
    is_final: bool,
}

/// Carves corridors on one map after another.
#[derive(Default)]
pub struct Carve {
    ways: Vec<Way>,
    /// The sites that wait, by their cost.
    waiting: Vec<Vec<u32>>,
    /// Where two regions meet, and the cost of that corridor.
    meetings: Vec<(u32, Step)>,
    /// For each region, another that it has been joined to, or itself.
    joined: Vec<u32>,
    tries: FxHashMap<[u32; 2], u8>,
    edits: Vec<Edit>,
}

impl Carve {
    /// Joins all regions that the limits and the editor's reach allow it to. Returns whether there were any.
    pub fn run(&mut self, editor: &mut Editor, regions: &Regions) -> bool {
        self.grow(editor, regions);
        self.meetings.sort_by_key(|meeting| meeting.0);
        self.joined.clear();
        self.joined.extend(0..regions.sizes().len() as u32);
        self.tries.clear();
        let (layer, sites) = (editor.map.size[0] * editor.map.size[1], editor.map.tiles.len());
        let sides = editor.model.tileset.walk_sides();
        let keep = |site: usize, tile: &Tile| {
            let is_support = site + layer < sites && regions.of(site + layer).is_some();
            if tile.walkable || is_support { Passability::of(tile, sides) } else { Passability::Any }
        };
        let mut any = false;
        // Force comes last, so that it is used only between regions that nothing else has joined.
        for by_force in [false, true] {
            if by_force && !editor.reach.forces() {
                break;
            }
            for index in 0..self.meetings.len() {
                let step = self.meetings[index].1;
                let mut ends = [step.from, step.to].map(|site| self.ways[site as usize].region);
                let [a, b] = ends.map(|region| self.root(region));
                if a == b || !self.trace(editor, step) {
                    continue;
                }
                if by_force {
                    editor.force(&self.edits);
                } else {
                    ends.sort_unstable();
                    let tries = self.tries.entry(ends).or_default();
                    *tries = tries.saturating_add(1);
                    if *tries > MAX_TRIES || !editor.solve(&self.edits, &keep) {
                        continue;
                    }
                }
                (self.joined[a.max(b) as usize], any) = (a.min(b), true);
            }
        }
        any
    }

    fn root(&mut self, mut region: u32) -> u32 {
        while self.joined[region as usize] != region {
            self.joined[region as usize] = self.joined[self.joined[region as usize] as usize];
            region = self.joined[region as usize];
        }
        region
    }

    /// Dijkstra's search from all regions at once, noting where they meet.
    fn grow(&mut self, editor: &Editor, regions: &Regions) {
        let grid = editor.grid;
        let rises: &[isize] = if grid.size()[2] > 1 { &[0, 1, -1] } else { &[0] };
        self.meetings.clear();
        self.waiting.resize_with(self.waiting.len().max(1), Vec::new);
        self.ways.clear();
        self.ways.extend((0..grid.sites()).map(|site| {
            let (cost, region) = regions.of(site).map_or((NOWHERE, NOWHERE), |region| (0, region as u32));
            self.waiting[0].extend((cost == 0).then_some(site as u32));
            Way { cost, region, before: NOWHERE, direction: Direction::East, is_final: false }
        }));
        let (mut cost, mut index) = (0, 0);
        while let Some(bucket) = self.waiting.get_mut(cost) {
            let Some(&from) = bucket.get(index) else {
                bucket.clear();
                (cost, index) = (cost + 1, 0);
                continue;
            };
            index += 1;
            if std::mem::replace(&mut self.ways[from as usize].is_final, true) {
                continue;
            }
            let at = grid.position(from as usize);
            let axial = grid.lattice().axial(at);
            for &direction in grid.lattice().directions(2) {
                let [dx, dy, _] = grid.lattice().step(direction);
                for &rise in rises.iter().filter(|&&rise| at[2].wrapping_add_signed(rise) < grid.size()[2]) {
                    if let Some(to) = grid.site_from(axial, [dx, dy, rise]) {
                        self.consider(editor, Step { from, to: to as u32, direction });
                    }
                }
            }
        }
    }

    #[inline]
    fn consider(&mut self, editor: &Editor, step: Step) {
        let (here, there) = (self.ways[step.from as usize], self.ways[step.to as usize]);
        let meets = there.is_final && there.region != here.region;
        if !meets && there.cost <= here.cost {
            return;
        }
        let mut cost = Some(here.cost);
        each_edit(editor, step, |(site, target), is_paid_twice| {
            if !target.is_met_by(editor.tile(site)) {
                // A site of a region is only left or only entered.
                let half = is_paid_twice && (target == Passability::Solid || self.ways[site].cost != 0);
                cost = cost.filter(|_| editor.allows((site, target))).map(|cost| cost + if half { 1 } else { 2 });
            }
        });
        match cost {
            Some(cost) if meets => self.meetings.push((cost + there.cost, step)),
            Some(cost) if cost < there.cost => {
                let direction = step.direction;
                self.ways[step.to as usize] = Way { cost, before: step.from, direction, is_final: false, ..here };
                self.waiting.resize_with(self.waiting.len().max(cost as usize + 1), Vec::new);
                self.waiting[cost as usize].push(step.to);
            }
            _ => {}
        }
    }

    /// Lists the edits of the corridor through a meeting. False if no tiles could make them.
    fn trace(&mut self, editor: &Editor, meeting: Step) -> bool {
        let Self { ways, edits, .. } = self;
        let step_to = |to: u32| {
            let Way { before, direction, .. } = ways[to as usize];
            (before != NOWHERE).then_some(Step { from: before, to, direction })
        };
        let back = |site| std::iter::successors(step_to(site), |step| step_to(step.from));
        edits.clear();
        for step in back(meeting.from).chain([meeting]).chain(back(meeting.to)) {
            each_edit(editor, step, |(site, target), _| {
                // A tile that is replaced keeps the sides that it had open.
                edits.push((
                    site,
                    target.and(Passability::of(editor.tile(site), editor.model.tileset.walk_sides())).unwrap_or(target),
                ));
            });
        }
        edits.sort_by_key(|edit| edit.0);
        let mut agree = true;
        edits.dedup_by(|later, first| {
            if later.0 == first.0 {
                first.1.and(later.1).map_or_else(|| agree = false, |both| first.1 = both);
            }
            later.0 == first.0
        });
        agree && edits.iter().all(|&edit| editor.allows(edit))
    }
}

/// Visits what a step needs, and whether the step before or after it needs that site changed too.
#[inline]
fn each_edit(editor: &Editor, step: Step, mut visit: impl FnMut(Edit, bool)) {
    let layer = editor.map.size[0] * editor.map.size[1];
    let (from, to) = (step.from as usize, step.to as usize);
    for (site, side) in [(from, step.direction), (to, step.direction.opposite())] {
        visit((site, Passability::Open(1 << side.index())), true);
        if site >= layer {
            visit((site - layer, Passability::Solid), true);
        }
    }
    if from.max(to) >= layer && from / layer != to / layer {
        visit((from.min(to) + layer, Passability::Open(0)), false);
    }
}
