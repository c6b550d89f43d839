//! Each site's exits, and distances along them.

use wavemill_engine::Direction;

use super::bits;
use super::ground::Ground;

/// The distance of a site that no walk reaches.
pub const FAR: u32 = u32::MAX;

/// The steps that a walker can take on a map.
#[derive(Clone, Default)]
pub struct Routes {
    /// For each site, four bits per horizontal direction: an index into `offsets`, or 0 for no exit.
    exits: Vec<u16>,
    /// The same for the last two sides of hexagons. Empty on squares.
    hex_exits: Vec<u8>,
    offsets: [[isize; 16]; 6],
    distances: Vec<u32>,
    /// The first `reached` are the sites of the last spread, nearest first.
    queue: Vec<u32>,
    reached: usize,
}

impl Routes {
    pub(super) fn read(&mut self, ground: &Ground) {
        let sites = ground.grid.sites();
        self.exits.clear();
        self.exits.resize(sites, 0);
        self.hex_exits.clear();
        self.hex_exits.resize(if ground.grid.lattice().is_hex() { sites } else { 0 }, 0);
        self.distances.resize(sites, FAR);
        self.queue.resize(sites + 1, 0);
        for (kind, (step, links)) in (1..).zip(ground.steps.iter().zip(&ground.links)) {
            let (out, back) = (step.direction.index(), step.direction.opposite().index());
            (self.offsets[out][kind], self.offsets[back][kind]) = (step.offset, -step.offset);
            for (word, &link) in links.iter().enumerate() {
                bits::each(word, link, |site| {
                    let next = site.wrapping_add_signed(step.offset);
                    if out < 4 {
                        self.exits[site] |= (kind as u16) << (4 * out);
                        self.exits[next] |= (kind as u16) << (4 * back);
                    } else {
                        self.hex_exits[site] |= kind as u8;
                        self.hex_exits[next] |= (kind as u8) << 4;
                    }
                });
            }
        }
    }

    /// The directions in which a step may lead: four, or six on hexagons.
    pub fn directions(&self) -> &'static [Direction] {
        if self.hex_exits.is_empty() { Direction::within(2) } else { &Direction::ALL }
    }

    /// A site's four bits for each direction.
    #[inline]
    fn kinds(&self, site: usize) -> usize {
        usize::from(self.exits[site]) | self.hex_exits.get(site).map_or(0, |&kinds| usize::from(kinds) << 16)
    }

    /// Where one step from a site leads, if it can be taken. A climb is a horizontal step.
    #[inline]
    pub fn next(&self, site: usize, direction: Direction) -> Option<usize> {
        let (next, is_open) = self.step(site, direction);
        is_open.then_some(next)
    }

    /// Where a step leads, and whether it can be taken. If not, it stays where it is.
    #[inline]
    fn step(&self, site: usize, direction: Direction) -> (usize, bool) {
        let kind = (self.kinds(site) >> (4 * direction.index())) & 15;
        (site.wrapping_add_signed(self.offsets[direction.index()][kind]), kind != 0)
    }

    /// For each site, in how many directions a walker can leave it.
    pub fn exit_counts(&self) -> impl Iterator<Item = u16> {
        let count = |kinds: usize| (0..6).map(|side| u16::from(kinds >> (4 * side) & 15 != 0)).sum();
        (0..self.exits.len()).map(move |site| count(self.kinds(site)))
    }

    /// How many triangles of three hexagons can be walked round.
    pub(crate) fn triangles(&self) -> usize {
        use Direction::*;
        let leads_back = |site: usize, ways: [Direction; 3]| {
            ways.into_iter().try_fold(site, |at, way| self.next(at, way)) == Some(site)
        };
        let at_site = |site| {
            usize::from(leads_back(site, [East, Up, North])) + usize::from(leads_back(site, [South, West, Down]))
        };
        (0..self.exits.len()).map(at_site).sum()
    }

    /// How many squares of four sites, with their sides in these two directions, can be walked round.
    pub(crate) fn squares(&self, [across, down]: [Direction; 2]) -> usize {
        // Open ground and walls alternate at random, so nothing here branches.
        let is_square = |&site: &usize| {
            let ((east, a), (south, b)) = (self.step(site, across), self.step(site, down));
            let ((corner, c), (other, d)) = (self.step(east, down), self.step(south, across));
            a & b & c & d & (corner == other)
        };
        (0..self.exits.len()).filter(is_square).count()
    }

    /// How many steps the shortest walk between two sites has, if there is one.
    pub fn distance(&mut self, from: usize, to: usize) -> Option<u32> {
        self.distances_from(from);
        Some(self.distances[to]).filter(|&steps| steps != FAR)
    }

    /// Measures distances afresh from one site, and returns its region's sites, nearest first.
    pub(crate) fn distances_from(&mut self, site: usize) -> &[u32] {
        self.forget();
        self.spread(site);
        &self.queue[..self.reached]
    }

    /// Makes every site [`FAR`].
    pub(crate) fn forget(&mut self) {
        self.distances.fill(FAR);
    }

    /// Each site's steps from the nearest site that was spread from.
    pub(crate) fn distances(&self) -> &[u32] {
        &self.distances
    }

    /// Lowers each site's distance to that from `from`, visiting only those that come nearer.
    pub(crate) fn spread(&mut self, from: usize) {
        if self.hex_exits.is_empty() { self.spread_over::<4>(from) } else { self.spread_over::<6>(from) }
    }

    fn spread_over<const SIDES: usize>(&mut self, from: usize) {
        let (exits, distances, queue) = (&self.exits[..], &mut self.distances[..], &mut self.queue[..]);
        (distances[from], queue[0]) = (0, from as u32);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let site = queue[head] as usize;
            let (mut kinds, steps) = (usize::from(exits[site]), distances[site] + 1);
            if SIDES == 6 {
                kinds |= usize::from(self.hex_exits[site]) << 16;
            }
            for (side, offsets) in self.offsets[..SIDES].iter().enumerate() {
                // No exit leads back to the site itself, which is never nearer, so nothing here branches.
                let next = site.wrapping_add_signed(offsets[kinds >> (4 * side) & 15]);
                queue[tail] = next as u32;
                tail += usize::from(steps < distances[next]);
                distances[next] = distances[next].min(steps);
            }
            head += 1;
        }
        self.reached = tail;
    }
}
