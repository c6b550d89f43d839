//! The state of a job: what each cell may still be.
//!
//! Invariants: a cell whose domain changed is in the queue until its neighbours have been narrowed
//! to match, unless propagation is lazy and it has many values left. An empty cell that is not in the queue is inert (void, or holding the filler): nothing
//! can narrow it, so it is never queued and constrains nothing. As many inert cells again lie past the
//! last, and stand in for the neighbours that the grid lacks; few of their pages are ever touched.

use std::ops::Range;
use std::sync::Arc;

use bitvec::vec::BitVec;

use crate::agenda::{Agenda, Cell};
use crate::bits::{self, Lines};
use crate::conflict::Conflict;
use crate::heuristics::Tour;
use crate::kernel::{Kernel, Tables};
use crate::layout::Layout;
use crate::queue::Queue;
use crate::{Grid, Map, Rules, TileId, TileMask};

/// What each site of a job may still be. Constraints narrow it; heuristics and animations read it.
pub struct Wave {
    rules: Arc<Rules>,
    pub(crate) layout: Arc<Layout>,
    pub(crate) tables: Arc<Tables>,
    pub(crate) kernel: Kernel,
    pub(crate) words: usize,
    pub(crate) domains: Lines,
    pub(crate) cells: Vec<Cell>,
    pub(crate) queue: Queue,
    pub(crate) agenda: Box<Agenda>,
    /// Whether cells are noted in `log` as they leave the queue.
    pub(crate) logging: bool,
    pub(crate) log: Vec<u32>,
    /// While propagation is lazy, the most values that a narrowed cell may have and still be queued.
    pub(crate) lazy_threshold: Option<u32>,
    pub(crate) lenient: bool,
    pub(crate) is_balancing: bool,
    pub(crate) steps: u64,
    pub(crate) decisions: u64,
    /// The cell of the last decision, and the values that were passed over there.
    pub(crate) last_decided: usize,
    pub(crate) passed_over: Vec<u64>,
    void: BitVec,
    void_tile: TileId,
    fixed: Vec<(usize, TileId)>,
    filler: Option<TileId>,
}

impl Wave {
    pub(crate) fn new(
        rules: Arc<Rules>,
        void_sites: Option<&(Vec<usize>, TileId)>,
        fixed: &[(usize, TileId)],
        filler: Option<TileId>,
        layout: Arc<Layout>,
        tables: Arc<Tables>,
        tour: Option<Arc<Tour>>,
    ) -> Self {
        let (count, words) = (layout.cells.sites(), rules.words());
        let mut cells = Vec::with_capacity(count);
        layout.kinds().for_each(|kind| cells.push(Cell::new(kind)));
        let mut void = BitVec::new();
        if let Some((sites, _)) = void_sites {
            void.resize(layout.sites.sites(), false);
            sites.iter().for_each(|&site| void.set(site, true));
        }
        Self {
            rules,
            kernel: Kernel::new(&tables, count),
            layout,
            tables,
            words,
            domains: Lines::zeroed(2 * count * words),
            cells,
            queue: Queue::new(count),
            agenda: Agenda::new(count, tour),
            logging: false,
            log: Vec::new(),
            lazy_threshold: None,
            lenient: false,
            is_balancing: false,
            steps: 0,
            decisions: 0,
            last_decided: 0,
            passed_over: vec![0; words],
            void,
            void_tile: void_sites.map_or(0, |(_, tile)| *tile),
            fixed: fixed.to_vec(),
            filler,
        }
    }

    /// The shape of the map.
    pub fn grid(&self) -> &Grid {
        &self.layout.sites
    }

    /// The rules being solved.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether the site lies outside the map's mask. It may be nothing and must be nothing, unless
    /// the problem lists it as `fixed`.
    #[inline]
    pub fn is_void(&self, site: usize) -> bool {
        self.void.get(site).is_some_and(|void| *void)
    }

    /// The tile of a site that is fixed.
    pub(crate) fn fixed_tile(&self, site: usize) -> Option<TileId> {
        let index = self.fixed.binary_search_by_key(&site, |&(site, _)| site).ok()?;
        Some(self.fixed[index].1)
    }

    /// Whether the site's cell needs no decision.
    pub fn is_decided(&self, site: usize) -> bool {
        bits::count(self.domain(self.layout.place(site).0)) <= 1
    }

    /// The values still possible in the cell that gives the site its tile.
    pub fn values(&self, site: usize) -> impl Iterator<Item = usize> + Clone {
        bits::members(self.domain(self.layout.place(site).0))
    }

    /// The tiles still possible at the site, each with its value's weight. A tile comes once for
    /// each pattern that has it there. A dead site has none.
    pub fn options(&self, site: usize) -> impl Iterator<Item = (TileId, f64)> + Clone {
        let (cell, offset) = self.layout.place(site);
        let domain = if self.is_void(site) { &[] } else { self.domain(cell) };
        let filler = self.filler.filter(|_| !domain.is_empty() && bits::is_empty(domain));
        bits::members(domain)
            .map(move |value| (self.rules.tiles_of(value)[offset], self.rules.weights()[value]))
            .chain(filler.or(self.fixed_tile(site)).map(|tile| (tile, 1.0)))
    }

    /// The site's tile, once only one is possible.
    pub fn tile(&self, site: usize) -> Option<TileId> {
        let mut options = self.options(site);
        let (first, _) = options.next()?;
        options.all(|(tile, _)| tile == first).then_some(first)
    }

    /// Whether the site may be one of the tiles, and whether it must.
    #[inline]
    pub fn may_and_must(&self, site: usize, tiles: &TileMask) -> (bool, bool) {
        if self.is_void(site) {
            let holds = self.fixed_tile(site).is_some_and(|tile| tiles.contains(tile));
            return (holds, holds);
        }
        let (cell, offset) = self.layout.place(site);
        let (domain, values) = (self.domain(cell), tiles.values(offset, self.words));
        match (bits::intersects(domain, values), bits::is_subset(domain, values)) {
            (false, true) => {
                let filled = self.filler.is_some_and(|filler| tiles.contains(filler));
                (filled, filled)
            }
            both => both,
        }
    }

    /// Whether the site may be one of the tiles.
    #[inline]
    pub fn may(&self, site: usize, tiles: &TileMask) -> bool {
        self.may_and_must(site, tiles).0
    }

    /// Whether the site can be nothing but one of the tiles.
    #[inline]
    pub fn must(&self, site: usize, tiles: &TileMask) -> bool {
        self.may_and_must(site, tiles).1
    }

    /// Leaves the site only these tiles. If it may be none of them, it stays as it is and the
    /// conflict is returned. A void site with no tile is left alone.
    pub fn keep(&mut self, site: usize, tiles: &TileMask) -> Result<(), Conflict> {
        match self.may_and_must(site, tiles) {
            (false, _) if !self.is_void(site) || self.fixed_tile(site).is_some() => return Err(Conflict::at(site)),
            (true, false) => self.narrow(site, tiles, 0),
            _ => {}
        }
        Ok(())
    }

    /// Takes these tiles from the site. If it must be one of them, it stays as it is and the
    /// conflict is returned.
    pub fn ban(&mut self, site: usize, tiles: &TileMask) -> Result<(), Conflict> {
        match self.may_and_must(site, tiles) {
            (_, true) => return Err(Conflict::at(site)),
            (true, false) => self.narrow(site, tiles, !0),
            _ => {}
        }
        Ok(())
    }

    /// Whether any valid map will do, so that a conflict which is not firm must not be reported.
    pub fn is_lenient(&self) -> bool {
        self.lenient
    }

    /// Whether a constraint that has a [`shortfall`](crate::constraints::Constraint::shortfall) is
    /// only to keep track of it, and neither narrow the wave nor report a conflict.
    pub fn is_balancing(&self) -> bool {
        self.is_balancing
    }

    /// Counts a constraint's own work against the job's budget. A step is about one site visited.
    pub fn spend(&mut self, steps: usize) {
        self.steps += steps as u64;
    }

    fn narrow(&mut self, site: usize, tiles: &TileMask, invert: u64) {
        let (cell, offset) = self.layout.place(site);
        let values = tiles.values(offset, self.words);
        self.domain_mut(cell).iter_mut().zip(values).for_each(|(word, values)| *word &= values ^ invert);
        self.queue.push(cell);
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// The real cells' domains, end to end.
    pub(crate) fn all_domains(&self) -> &[u64] {
        &self.domains[..self.cells.len() * self.words]
    }

    #[inline]
    pub(crate) fn domain(&self, cell: usize) -> &[u64] {
        &self.domains[cell * self.words..][..self.words]
    }

    /// The caller must queue the cell if it changes the domain.
    #[inline]
    pub(crate) fn domain_mut(&mut self, cell: usize) -> &mut [u64] {
        &mut self.domains[cell * self.words..][..self.words]
    }

    /// Queues a cell unless it is inert, so that it is ranked and narrows its neighbours again.
    pub(crate) fn refresh(&mut self, cell: usize) {
        if !bits::is_empty(self.domain(cell)) {
            self.queue.push(cell);
        }
    }

    /// Makes a decision, which is then the only change in the queue.
    pub(crate) fn decide_cell(&mut self, cell: usize, value: usize) {
        let domain = &mut self.domains[cell * self.words..][..self.words];
        self.passed_over.copy_from_slice(domain);
        bits::remove(&mut self.passed_over, value);
        bits::assign(domain, value);
        self.last_decided = cell;
        self.decisions += 1;
        self.queue.clear();
        self.queue.push(cell);
    }

    /// Gives a cell back a domain that it had before.
    pub(crate) fn restore(&mut self, cell: usize, domain: &[u64]) {
        self.domain_mut(cell).copy_from_slice(domain);
        self.agenda.revisit(cell);
        self.refresh(cell);
    }

    pub(crate) fn neighbour(&self, cell: usize, direction: usize) -> usize {
        cell.wrapping_add_signed(self.layout.steps[usize::from(self.cells[cell].kind)][direction])
    }

    /// Begins an attempt from runs of cells, each with its domain and level. Cells from `horizon` on wait to be admitted.
    pub(crate) fn reset<'a>(
        &mut self,
        runs: impl Iterator<Item = (Range<usize>, &'a [u64], u16)>,
        ranked: bool,
        horizon: usize,
    ) {
        self.agenda.clear(ranked, horizon);
        for (run, domain, level) in runs {
            let domains = &mut self.domains[run.start * self.words..run.end * self.words];
            match *domain {
                [word] => domains.fill(word),
                _ => {
                    // Doubling the filled part is quicker than a short copy per cell.
                    domains[..domain.len()].copy_from_slice(domain);
                    let mut done = domain.len();
                    while done < domains.len() {
                        domains.copy_within(..done.min(domains.len() - done), done);
                        done *= 2;
                    }
                }
            }
            self.agenda.admit(&mut self.cells, run, level);
        }
        self.queue.clear();
        self.log.clear();
        self.kernel.reset();
        self.steps += self.cell_count() as u64 / 8;
    }

    /// Writes out the tiles, taking each cell's first value. Returns how many sites hold the filler.
    pub(crate) fn decode(&self, map: &mut Map) -> usize {
        let size = self.grid().size();
        let own = self.layout.cells.size()[0];
        map.size = size;
        map.tiles.resize(self.grid().sites(), 0);
        let mut filled = 0;
        let mut fill = |site: usize| {
            filled += usize::from(!self.is_void(site));
            self.filler.unwrap_or(0)
        };
        for (row, tiles) in map.tiles.chunks_exact_mut(size[0]).enumerate() {
            let (first, offset) = self.layout.place_at([0, row % size[1], row / size[1]]);
            let (domains, start) = (&self.domains[first * self.words..][..own * self.words], row * size[0]);
            let (all_tiles, volume) = self.rules.all_tiles();
            let mut tile_at = |x: usize, domain: &[u64], past: usize| match bits::first(domain) {
                Some(value) => all_tiles[value * volume + offset + past],
                None => fill(start + x),
            };
            let (near, far) = tiles.split_at_mut(own);
            match self.words {
                1 => near
                    .iter_mut()
                    .zip(domains)
                    .enumerate()
                    .for_each(|(x, (tile, &word))| *tile = tile_at(x, &[word], 0)),
                words => near
                    .iter_mut()
                    .zip(domains.chunks_exact(words))
                    .enumerate()
                    .for_each(|(x, (tile, domain))| *tile = tile_at(x, domain, 0)),
            }
            // The last cell gives the tiles of the rest of its pattern.
            for (past, tile) in (1..).zip(far) {
                *tile = tile_at(own - 1 + past, &domains[(own - 1) * self.words..], past);
            }
        }
        for (&site, &(cell, offset)) in &self.layout.outline.moved {
            let (unmasked, _) = self.layout.place_at(self.grid().position(site));
            filled -= usize::from(bits::is_empty(self.domain(unmasked)));
            let value = bits::first(self.domain(cell));
            filled += usize::from(value.is_none());
            map.tiles[site] = value.map_or(self.filler.unwrap_or(0), |value| self.rules.tiles_of(value)[offset]);
        }
        self.void.iter_ones().for_each(|site| map.tiles[site] = self.void_tile);
        self.fixed.iter().for_each(|&(site, tile)| map.tiles[site] = tile);
        filled
    }
}
