//! The map is its own mirror image: a site keeps only the tiles whose images may stand opposite it.

use std::sync::Arc;

use super::{Conflict, Constraint};
use crate::{Grid, Rules, TileId, TileMask, Wave, bits};

/// The map is its own mirror image. A site opposite one that is void is free.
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
    /// Scratch sets of values.
    unseen: Vec<u64>,
    allowed: Vec<u64>,
}

impl Mirror {
    /// Flipping the map along `axis`, and replacing each tile `t` by `images[t]`, leaves it as it
    /// was. `images` has an entry for every tile, and an image's image is the tile itself.
    pub fn new(rules: &Rules, grid: &Grid, axis: usize, images: &[TileId]) -> Self {
        let tiles = 0..images.len() as TileId;
        Self {
            grid: *grid,
            axis,
            span: rules.footprint()[axis],
            images: images.into(),
            masks: tiles.clone().map(|tile| rules.mask([tile])).collect(),
            symmetric: Arc::new(rules.mask(tiles.filter(|&tile| images[usize::from(tile)] == tile))),
            unseen: vec![0; rules.words()],
            allowed: vec![0; rules.words()],
        }
    }

    /// Where the image begins of what begins at `site` and is `span` long.
    fn opposite(&self, site: usize, span: usize) -> usize {
        let (mut at, side) = (self.grid.position(site), self.grid.size()[self.axis]);
        let end = at[self.axis] + span;
        at[self.axis] = match side.checked_sub(end) {
            Some(begin) => begin,
            None if self.grid.wrap()[self.axis] => (side - end % side) % side,
            None => 0,
        };
        self.grid.site(at)
    }

    /// Leaves `to` only the images of the tiles that may stand at `from`. True if it has them all,
    /// so that nothing is to be learned the other way round.
    fn reflect(&mut self, wave: &mut Wave, from: usize, to: usize) -> Result<bool, Conflict> {
        let ((source, source_offset), (target, target_offset)) = (wave.layout.place(from), wave.layout.place(to));
        let (words, mut whole) = (self.unseen.len(), true);
        let image = |tile: TileId| &self.masks[usize::from(self.images[usize::from(tile)])];
        if bits::is_empty(wave.domain(source)) || bits::is_empty(wave.domain(target)) {
            // One of them holds the filler.
            return wave.tile(from).map_or(Ok(()), |tile| wave.keep(to, image(tile))).map(|()| false);
        }
        self.unseen.copy_from_slice(wave.domain(source));
        self.allowed.fill(0);
        for word in 0..words {
            while self.unseen[word] != 0 {
                let tile =
                    wave.rules().tiles_of(64 * word + self.unseen[word].trailing_zeros() as usize)[source_offset];
                let (seen, images) = (
                    self.masks[usize::from(tile)].values(source_offset, words),
                    image(tile).values(target_offset, words),
                );
                let mut kept = 0;
                for (index, had) in wave.domain(target).iter().enumerate() {
                    self.unseen[index] &= !seen[index];
                    self.allowed[index] |= images[index];
                    kept |= images[index] & had;
                }
                whole &= kept != 0;
            }
        }
        if !bits::intersects(wave.domain(target), &self.allowed) {
            return Err(Conflict::at(to));
        } else if bits::narrow(wave.domain_mut(target), &self.allowed) {
            wave.refresh(target);
        }
        Ok(whole)
    }

    fn enforce(&mut self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let other = self.opposite(site, 1);
        if other == site {
            wave.keep(site, &self.symmetric)
        } else if wave.is_void(site) || wave.is_void(other) || self.reflect(wave, site, other)? {
            Ok(())
        } else {
            self.reflect(wave, other, site).map(drop)
        }
    }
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
