//! The map is its own mirror image: a site keeps only the tiles whose images may stand opposite it.

use std::sync::Arc;

use super::{Conflict, Constraint};
use crate::{Direction, Grid, Rules, TileId, TileMask, Wave, bits};

/// The most values for which images are tabulated, which takes 1 MB.
const MOST_TABULATED: usize = 512;

/// The map is its own mirror image. A site opposite one that is void and has no tile is free.
#[derive(Clone)]
pub struct Mirror {
    grid: Grid,
    axis: usize,
    /// A pattern's length along the axis.
    span: usize,
    images: Arc<[TileId]>,
    /// Each tile alone.
    masks: Arc<[TileMask]>,
    /// The tiles that are their own image.
    symmetric: Arc<TileMask>,
    /// For each byte of a domain and each content of it, the values' images. Empty under patterns,
    /// whose images depend on where in them a site lies, and for too many values.
    table: Arc<[u64]>,
    /// The values that the rules allow just before their own image. Empty under patterns.
    at_seam: Arc<[u64]>,
    /// Scratch sets of values.
    unseen: Vec<u64>,
    allowed: Vec<u64>,
}

impl Mirror {
    /// Flipping the map along `axis`, and replacing each tile `t` by `images[t]`, leaves it as it
    /// was. `images` has an entry for every tile, and an image's image is the tile itself.
    pub fn new(rules: &Rules, grid: &Grid, axis: usize, images: &[TileId]) -> Self {
        let tiles = 0..images.len() as TileId;
        let masks: Arc<[TileMask]> = tiles.clone().map(|tile| rules.mask([tile])).collect();
        let is_tabulated = rules.footprint() == [1; 3] && rules.values() <= MOST_TABULATED;
        let image = |value| &masks[usize::from(images[usize::from(rules.tiles_of(value)[0])])];
        Self {
            table: if is_tabulated { tabulate(rules, image).into() } else { Arc::default() },
            at_seam: if rules.footprint() == [1; 3] { at_seam(rules, axis, images).into() } else { Arc::default() },
            grid: *grid,
            axis,
            span: rules.footprint()[axis],
            images: images.into(),
            masks,
            symmetric: Arc::new(rules.mask(tiles.filter(|&tile| images[usize::from(tile)] == tile))),
            unseen: vec![0; rules.words()],
            allowed: vec![0; rules.words()],
        }
    }

    /// Where the image begins of what begins at `site` and is `span` long.
    fn opposite(&self, site: usize, span: usize) -> usize {
        if self.grid.lattice().is_hex() {
            return self.grid.mirrored(site, self.axis).unwrap_or(site);
        }
        let (mut at, side) = (self.grid.position(site), self.grid.size()[self.axis]);
        let end = at[self.axis] + span;
        at[self.axis] = match side.checked_sub(end) {
            Some(begin) => begin,
            None if self.grid.wrap()[self.axis] => (side - end % side) % side,
            None => 0,
        };
        self.grid.site(at)
    }

    fn image(&self, tile: TileId) -> &TileMask {
        &self.masks[usize::from(self.images[usize::from(tile)])]
    }

    /// Leaves `to` only the images of the tiles that may stand at `from`. True if it has them all,
    /// so that nothing is to be learned the other way round.
    fn reflect(&mut self, wave: &mut Wave, from: usize, to: usize) -> Result<bool, Conflict> {
        let ((source, source_offset), (target, target_offset)) = (wave.layout.place(from), wave.layout.place(to));
        if bits::is_empty(wave.domain(source)) || bits::is_empty(wave.domain(target)) {
            // One of them holds the filler.
            return wave.tile(from).map_or(Ok(()), |tile| wave.keep(to, self.image(tile))).map(|()| false);
        }
        self.allowed.fill(0);
        let whole = if self.table.is_empty() {
            self.gather(wave, (source, source_offset), (target, target_offset))
        } else {
            self.look_up(wave.domain(source));
            bits::is_subset(&self.allowed, wave.domain(target))
        };
        narrow(wave, to, &self.allowed).map(|()| whole)
    }

    /// Allows the images of a domain, a byte at a time.
    fn look_up(&mut self, domain: &[u64]) {
        let words = domain.len();
        for (rows, byte) in self.table.chunks_exact(256 * words).zip(domain.iter().flat_map(|word| word.to_le_bytes()))
        {
            let row = &rows[usize::from(byte) * words..][..words];
            self.allowed.iter_mut().zip(row).for_each(|(allowed, images)| *allowed |= images);
        }
    }

    /// Allows the images of the tiles at a cell and offset, one by one. True if the target has each.
    fn gather(&mut self, wave: &Wave, source: (usize, usize), target: (usize, usize)) -> bool {
        let (words, mut whole) = (self.unseen.len(), true);
        self.unseen.copy_from_slice(wave.domain(source.0));
        while let Some(value) = bits::first(&self.unseen) {
            let tile = usize::from(wave.rules().tiles_of(value)[source.1]);
            let seen = self.masks[tile].values(source.1, words);
            let images = self.masks[usize::from(self.images[tile])].values(target.1, words);
            let mut kept = 0;
            for (index, had) in wave.domain(target.0).iter().enumerate() {
                self.unseen[index] &= !seen[index];
                self.allowed[index] |= images[index];
                kept |= images[index] & had;
            }
            whole &= kept != 0;
        }
        whole
    }

    fn enforce(&mut self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let other = self.opposite(site, 1);
        if other == site {
            let has_image = self.grid.mirrored(site, self.axis).is_some();
            return if has_image { wave.keep(site, &self.symmetric) } else { Ok(()) };
        } else if wave.is_void(site) || wave.is_void(other) {
            for (from, to) in [(site, other), (other, site)] {
                if let Some(tile) = wave.fixed_tile(from) {
                    wave.keep(to, self.image(tile))?;
                }
            }
            return Ok(());
        }
        // Propagation sees the two as separate cells, and would meet a misfit only as a contradiction.
        let is_seam =
            !self.at_seam.is_empty() && self.grid.neighbour(site, Direction::ALL[2 * self.axis]) == Some(other);
        if is_seam && !bits::is_empty(wave.domain(wave.layout.place(site).0)) {
            narrow(wave, site, &self.at_seam)?;
        }
        if self.reflect(wave, site, other)? { Ok(()) } else { self.reflect(wave, other, site).map(drop) }
    }
}

fn narrow(wave: &mut Wave, site: usize, allowed: &[u64]) -> Result<(), Conflict> {
    let cell = wave.layout.place(site).0;
    if !bits::intersects(wave.domain(cell), allowed) {
        return Err(Conflict::at(site));
    } else if bits::narrow(wave.domain_mut(cell), allowed) {
        wave.refresh(cell);
    }
    Ok(())
}

fn at_seam(rules: &Rules, axis: usize, images: &[TileId]) -> Vec<u64> {
    let (tile, mut fitting) = (|value| rules.tiles_of(value)[0], vec![0; rules.words()]);
    for value in 0..rules.values() {
        if rules.neighbours(value, Direction::ALL[2 * axis]).any(|next| tile(next) == images[usize::from(tile(value))])
        {
            bits::insert(&mut fitting, value);
        }
    }
    fitting
}

/// For each byte of a domain, 256 rows: the union of the images of the values in that byte.
fn tabulate<'a>(rules: &Rules, image: impl Fn(usize) -> &'a TileMask) -> Vec<u64> {
    let words = rules.words();
    let mut table = vec![0; rules.values().div_ceil(8) * 256 * words];
    for (index, row) in table.chunks_exact_mut(words).enumerate() {
        let values = bits::ones(index as u64 % 256).map(|bit| index / 256 * 8 + bit);
        for value in values.filter(|&value| value < rules.values()) {
            row.iter_mut().zip(image(value).values(0, words)).for_each(|(word, images)| *word |= images);
        }
    }
    table
}

impl Constraint for Mirror {
    fn fork(&self) -> Box<dyn Constraint> {
        Box::new(self.clone())
    }

    fn start(&mut self, wave: &mut Wave) -> Result<(), Conflict> {
        (0..self.grid.sites()).try_for_each(|site| self.enforce(wave, site))
    }

    fn check(&mut self, wave: &mut Wave, changed: &[u32]) -> Result<(), Conflict> {
        changed.iter().try_for_each(|&site| self.enforce(wave, site as usize))
    }

    fn twin(&self, site: usize) -> Option<usize> {
        Some(self.opposite(site, self.span))
    }
}
