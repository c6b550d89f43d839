//! The sites that every walk from a start to some other site must pass, by one depth-first search
//! (Hopcroft and Tarjan's cut vertices).

use wavemill_engine::Grid;

use super::steps;
use crate::analysis::walk::Routes;

const UNSEEN: u32 = u32::MAX;

/// The chokepoints of one region after another, as seen from a start.
#[derive(Clone, Default)]
pub struct Chokepoints {
    /// The region's sites, each after all that guard it. The start is first.
    order: Vec<u32>,
    nodes: Vec<Node>,
    /// The sites being searched, each with how many of its steps have been tried.
    stack: Vec<(u32, u8)>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its index in `order`, and the lowest that one step reaches from it or from a site found through it.
    index: u32,
    low: u32,
    /// While searching, the site that it was found from. Then the last site that every walk to it passes.
    guard: u32,
    /// How many sites cannot be reached without it, itself included.
    guarded: u32,
}

impl Chokepoints {
    pub fn find(&mut self, grid: &Grid, routes: &Routes, start: usize) {
        self.order.clear();
        self.nodes.clear();
        self.nodes.resize(grid.sites(), Node { index: UNSEEN, ..Node::default() });
        self.enter(start, start);
        while let Some((site, tried)) = self.stack.pop() {
            let site = site as usize;
            let Some(next) = steps(grid, routes, site).nth(tried.into()) else {
                let Node { low, guard: parent, .. } = self.nodes[site];
                let parent = &mut self.nodes[parent as usize];
                parent.low = parent.low.min(low);
                continue;
            };
            self.stack.push((site as u32, tried + 1));
            match self.nodes[next].index {
                UNSEEN => self.enter(next, site),
                index => self.nodes[site].low = self.nodes[site].low.min(index),
            }
        }
        for &site in &self.order[1..] {
            let node = self.nodes[site as usize];
            let parent = self.nodes[node.guard as usize];
            if node.low < parent.index {
                self.nodes[site as usize].guard = parent.guard;
            }
        }
        for &site in self.order[1..].iter().rev() {
            let node = self.nodes[site as usize];
            self.nodes[node.guard as usize].guarded += node.guarded;
        }
    }

    fn enter(&mut self, site: usize, parent: usize) {
        let index = self.order.len() as u32;
        self.nodes[site] = Node { index, low: index, guard: parent as u32, guarded: 1 };
        self.order.push(site as u32);
        self.stack.push((site as u32, 0));
    }

    /// The region's sites but for the start, each after all that guard it.
    pub fn sites(&self) -> impl Iterator<Item = usize> {
        self.order[1..].iter().map(|&site| site as usize)
    }

    /// The last site before this one that every walk from the start passes: the start, if no other.
    pub fn guard(&self, site: usize) -> usize {
        self.nodes[site].guard as usize
    }

    /// How many sites no walk from the start reaches but through this one, which is among them.
    pub fn guarded(&self, site: usize) -> u32 {
        self.nodes[site].guarded
    }
}
