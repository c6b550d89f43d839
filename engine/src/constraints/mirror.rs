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
    unseen: Vec<u64>,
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

    /// Takes from `site` each tile whose image cannot stand at `other`.
    fn reflect(&mut self, wave: &mut Wave, site: usize, other: usize) -> Result<(), Conflict> {
        let (cell, offset) = wave.layout.place(site);
        self.unseen.copy_from_slice(wave.domain(cell));
        let filler = if bits::is_empty(&self.unseen) { wave.tile(site) } else { None };
        let first = |wave: &Wave, unseen: &[u64]| bits::first(unseen).map(|value| wave.rules().tiles_of(value)[offset]);
        let mut next = filler.or_else(|| first(wave, &self.unseen));
        while let Some(tile) = next.map(usize::from) {
            if !wave.may(other, &self.masks[usize::from(self.images[tile])]) {
                wave.ban(site, &self.masks[tile])?;
            }
            let seen = self.masks[tile].values(offset, self.unseen.len());
            self.unseen.iter_mut().zip(seen).for_each(|(unseen, seen)| *unseen &= !seen);
            next = first(wave, &self.unseen);
        }
        Ok(())
    }

    fn enforce(&mut self, wave: &mut Wave, site: usize) -> Result<(), Conflict> {
        let other = self.opposite(site, 1);
        if other == site {
            wave.keep(site, &self.symmetric)
        } else if wave.is_void(site) || wave.is_void(other) {
            Ok(())
        } else {
            self.reflect(wave, other, site)?;
            self.reflect(wave, site, other)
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
