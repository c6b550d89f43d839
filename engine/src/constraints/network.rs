//! Keeping some nodes of a changing graph joined, at a cost that follows the change and not the graph.
//!
//! The graph has the edges that may yet exist. Some of its nodes are **ends**. The **witness** is a set
//! of its edges, the **links**, with the nodes on them. Invariant: the links join all of the witness,
//! which holds every end. Losing any other edge costs nothing. When a link is lost, searches from its
//! two sides run in turn until they meet, and the detour is linked instead.
//!
//! A node's edges are numbered as **ways**, and the way back from `way` is `way ^ 1`.

use std::sync::Arc;

use crate::{Wave, bits};

/// What a node may be and what it must be: a bit for each way in which it is open, and [`Sides::NODE`].
/// An edge exists where both its nodes open it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sides {
    pub may: u16,
    pub must: u16,
}

impl Sides {
    /// The node is in the graph.
    pub const NODE: u16 = 1 << 15;

    pub fn is_possible(self) -> bool {
        self.may & Self::NODE != 0
    }

    pub fn is_certain(self) -> bool {
        self.must & Self::NODE != 0
    }

    pub fn is_in_doubt(self) -> bool {
        self.is_possible() && !self.is_certain()
    }
}

/// Each node's neighbour in each way. One node past the last stands in for those that the graph lacks.
#[derive(Clone, Default)]
pub struct Neighbours {
    table: Arc<[u32]>,
    ways: usize,
    nodes: usize,
}

impl Neighbours {
    pub fn new(nodes: usize, ways: usize, next: impl Fn(usize, usize) -> Option<usize>) -> Self {
        let table = (0..nodes * ways).map(|index| next(index / ways, index % ways).unwrap_or(nodes) as u32);
        Self { table: table.collect(), ways, nodes }
    }

    #[inline]
    pub fn of(&self, node: usize, way: usize) -> usize {
        self.table[node * self.ways + way] as usize
    }

    /// The node's neighbour in each way, whether or not an edge leads there.
    #[inline]
    pub fn around(&self, node: usize) -> impl Iterator<Item = usize> {
        self.table[node * self.ways..][..self.ways].iter().map(|&next| next as usize)
    }
}

/// Why the ends cannot be joined.
#[derive(Debug, Clone, Copy)]
pub enum Break {
    /// Losing this edge has parted them.
    Cut { node: usize, way: usize },
    /// Losing this edge has shut them all into too small a part of the graph. They are still joined.
    Confined { node: usize, way: usize },
    /// This new end cannot be reached.
    Stranded { node: usize },
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Until [`Network::rejoin`], its links count as possible.
    sides: Sides,
    links: u16,
    /// Whether it is an end that the witness holds.
    is_end: bool,
    /// The way by which the last search reached it, backwards, and that search's mark.
    back: u8,
    mark: u32,
}

/// In [`Node::back`], where a search began.
const ORIGIN: u8 = u8::MAX;

/// A graph and its witness. Each check calls [`Self::update`] for what changed, and then [`Self::rejoin`].
#[derive(Clone, Default)]
pub struct Network {
    neighbours: Neighbours,
    nodes: Vec<Node>,
    ends: usize,
    /// The nodes that have lost links, with the sides that they have left, and the new ends.
    shrunk: Vec<(u32, u16)>,
    new_ends: Vec<u32>,
    /// The two searches' nodes, and the mark of the first; that of the second is one more.
    found: [Vec<u32>; 2],
    mark: u32,
    /// In this attempt: the steps that joined new ends to the witness, and how many links were lost.
    pub length: usize,
    pub cuts: usize,
}

impl Network {
    /// Empties the graph.
    pub fn reset(&mut self, neighbours: &Neighbours) {
        self.neighbours = neighbours.clone();
        self.nodes.clear();
        self.nodes.resize(neighbours.nodes + 1, Node::default());
        self.shrunk.clear();
        self.new_ends.clear();
        (self.ends, self.mark, self.length, self.cuts) = (0, 0, 0, 0);
    }

    #[inline]
    pub fn sides(&self, node: usize) -> Sides {
        self.nodes[node].sides
    }

    /// The ways in which the witness goes on from a node.
    #[inline]
    pub fn links(&self, node: usize) -> u16 {
        self.nodes[node].links
    }

    #[inline]
    pub fn around(&self, node: usize) -> impl Iterator<Item = usize> {
        self.neighbours.around(node)
    }

    /// The edges that a node may have: each one's way, and where it leads.
    #[inline]
    pub fn edges(&self, node: usize) -> impl Iterator<Item = (usize, usize)> {
        let open = bits::ones((self.sides(node).may & !Sides::NODE).into());
        let next = open.map(move |way| (way, self.neighbours.of(node, way)));
        next.filter(|&(way, next)| self.sides(next).may >> (way ^ 1) & 1 == 1)
    }

    #[inline]
    pub fn update(&mut self, node: usize, sides: Sides, is_end: bool) {
        let known = &mut self.nodes[node];
        known.sides = Sides { may: sides.may | known.links, ..sides };
        if known.links & !sides.may != 0 {
            self.shrunk.push((node as u32, sides.may));
        }
        if is_end && !known.is_end {
            self.new_ends.push(node as u32);
        } else if known.is_end && !is_end {
            known.is_end = false;
            self.ends -= 1;
            if self.ends == 0 {
                self.unlink_all(node);
            } else {
                self.prune(node);
            }
        }
    }

    /// Forgets the updates that [`Self::rejoin`] has not seen. They must be made again before it is next called.
    pub fn abandon(&mut self) {
        self.shrunk.clear();
        self.new_ends.clear();
    }

    /// Makes the invariant true again. The ends must keep a part of `min_room` nodes or more. If it
    /// fails, the updates since its last success must be made again.
    #[inline]
    pub fn rejoin(&mut self, wave: &mut Wave, min_room: usize) -> Result<(), Break> {
        let mut result = (0..self.shrunk.len()).try_for_each(|index| self.shrink(wave, self.shrunk[index], min_room));
        if result.is_ok() {
            result = (0..self.new_ends.len()).try_for_each(|index| self.add_end(wave, self.new_ends[index] as usize));
        }
        self.abandon();
        result
    }

    fn shrink(&mut self, wave: &mut Wave, (node, sides): (u32, u16), min_room: usize) -> Result<(), Break> {
        let node = node as usize;
        loop {
            let known = &mut self.nodes[node];
            known.sides.may = sides | known.links;
            let Some(way) = bits::ones((known.links & !sides).into()).next() else { return Ok(()) };
            known.sides.may &= !(1 << way);
            self.cut(wave, node, way, min_room)?;
        }
    }

    /// Replaces a link whose edge is gone. If that fails, both are put back.
    fn cut(&mut self, wave: &mut Wave, node: usize, way: usize, min_room: usize) -> Result<(), Break> {
        let other = self.neighbours.of(node, way);
        self.set_link(node, way, false);
        if self.is_in_witness(node) && self.is_in_witness(other) {
            self.cuts += 1;
            if !self.join(wave, node, Some(other)) {
                let shut_in = &self.found[0];
                let ends = shut_in.iter().filter(|&&node| self.nodes[node as usize].is_end).count();
                let (inside, outside) = if shut_in[0] as usize == node { (node, other) } else { (other, node) };
                if ends == 0 {
                    self.unlink_all(inside);
                } else if ends == self.ends && shut_in.len() >= min_room {
                    self.unlink_all(outside);
                } else {
                    self.set_link(node, way, true);
                    self.nodes[node].sides.may |= 1 << way;
                    return Err(if ends < self.ends {
                        Break::Cut { node, way }
                    } else {
                        Break::Confined { node, way }
                    });
                }
            }
        }
        self.prune(node);
        self.prune(other);
        Ok(())
    }

    fn add_end(&mut self, wave: &mut Wave, node: usize) -> Result<(), Break> {
        if self.nodes[node].is_end {
            return Ok(());
        }
        if self.ends > 0 && !self.is_in_witness(node) {
            // An edge that must exist will never need a detour.
            let is_lasting = |&(way, next): &(usize, usize)| {
                self.sides(node).must >> way & self.sides(next).must >> (way ^ 1) & 1 == 1 && self.is_in_witness(next)
            };
            let lasting = self.edges(node).find(is_lasting);
            match lasting {
                Some((way, _)) => self.set_link(node, way, true),
                None if self.join(wave, node, None) => {}
                None => return Err(Break::Stranded { node }),
            }
        }
        self.nodes[node].is_end = true;
        self.ends += 1;
        Ok(())
    }

    #[inline]
    fn is_in_witness(&self, node: usize) -> bool {
        self.nodes[node].is_end || self.nodes[node].links != 0
    }

    #[inline]
    fn set_link(&mut self, node: usize, way: usize, is_linked: bool) {
        for (node, way) in [(node, way), (self.neighbours.of(node, way), way ^ 1)] {
            let links = &mut self.nodes[node].links;
            *links = *links & !(1 << way) | u16::from(is_linked) << way;
        }
    }

    /// Drops the blind alley of the witness that ends at the node, if there is one.
    fn prune(&mut self, mut node: usize) {
        while !self.nodes[node].is_end && self.nodes[node].links.is_power_of_two() {
            let way = self.nodes[node].links.trailing_zeros() as usize;
            self.set_link(node, way, false);
            node = self.neighbours.of(node, way);
        }
    }

    /// Drops all that is linked to the node.
    fn unlink_all(&mut self, node: usize) {
        self.found[1].clear();
        self.found[1].push(node as u32);
        while let Some(node) = self.found[1].pop() {
            for way in bits::ones(self.nodes[node as usize].links.into()) {
                self.set_link(node as usize, way, false);
                self.found[1].push(self.neighbours.of(node as usize, way) as u32);
            }
        }
    }

    /// Links a walk from `from` to `to`, or with no `to`, to any of the witness. If there is none,
    /// lists in `found[0]` all that the search which ran out first could reach, its origin first.
    fn join(&mut self, wave: &mut Wave, from: usize, to: Option<usize>) -> bool {
        if self.mark > u32::MAX - 4 {
            self.nodes.iter_mut().for_each(|node| node.mark = 0);
            self.mark = 0;
        }
        self.mark += 2;
        let searches = 1 + usize::from(to.is_some());
        for (side, node) in [from].into_iter().chain(to).enumerate() {
            self.found[side].clear();
            self.found[side].push(node as u32);
            (self.nodes[node].mark, self.nodes[node].back) = (self.mark + side as u32, ORIGIN);
        }
        let mut turn = 0;
        let is_joined = loop {
            let (side, index) = (turn & (searches - 1), turn >> (searches - 1));
            let Some(&node) = self.found[side].get(index) else {
                self.found.swap(0, side);
                break false;
            };
            if self.expand(side, node as usize, to.is_none()) {
                break true;
            }
            turn += 1;
        };
        wave.spend(turn);
        is_joined
    }

    /// Takes a search a step further from a node. If that meets the other search, or with `seeks_witness`
    /// the witness, links the walk and says so.
    #[inline]
    fn expand(&mut self, side: usize, node: usize, seeks_witness: bool) -> bool {
        let mark = self.mark + side as u32;
        for way in bits::ones((self.sides(node).may & !Sides::NODE).into()) {
            let next = self.neighbours.of(node, way);
            let known = self.nodes[next];
            if known.sides.may >> (way ^ 1) & 1 == 0 || known.mark == mark {
                continue;
            }
            if seeks_witness && self.is_in_witness(next) {
                self.length += self.retrace(node);
            } else if known.mark == mark ^ 1 {
                self.retrace(node);
                self.retrace(next);
            } else {
                (self.nodes[next].mark, self.nodes[next].back) = (mark, way as u8 ^ 1);
                self.found[side].push(next as u32);
                continue;
            }
            self.set_link(node, way, true);
            return true;
        }
        false
    }

    /// Links the walk by which a search reached the node, and returns how many nodes it has.
    fn retrace(&mut self, mut node: usize) -> usize {
        let mut nodes = 1;
        while self.nodes[node].back != ORIGIN {
            let way = usize::from(self.nodes[node].back);
            self.set_link(node, way, true);
            node = self.neighbours.of(node, way);
            nodes += 1;
        }
        nodes
    }
}
