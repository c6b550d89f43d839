//! What it is for a map to look like its samples, without being one of them.

use std::sync::Arc;

use super::Cost;
use super::mix::Mix;
use super::novelty::{Copies, Homes};
use super::texture::{Binning, RARE, Texture};
use crate::{Grid, Map, TileId};

/// A map with more than this many times a sample's cells cannot have its layout.
const MAX_AREA_RATIO: usize = 3;

/// The look of some samples, from which each job takes its costs.
pub struct Resemblance {
    /// The share of the cells that each tile should have.
    shares: Vec<f64>,
    binning: Arc<Binning>,
    texture: Vec<f64>,
    /// The samples that a map could come out as.
    originals: Vec<Arc<Map>>,
    homes: Option<Homes>,
}

impl Resemblance {
    /// For maps on `grid`, in which `void` marks the sites outside the mask. `factors` has an entry
    /// for every tile, which multiplies its share. In a side view, tiles keep to their heights.
    pub fn new(samples: &[Map], factors: &[f64], is_side_view: bool, grid: Grid, void: Option<TileId>) -> Self {
        Self::weighted(samples, &vec![1.0; samples.len()], factors, is_side_view, grid, void)
    }

    /// The same, where each sample counts as many times as its entry in `weights` says.
    pub fn weighted(
        samples: &[Map],
        weights: &[f64],
        factors: &[f64],
        is_side_view: bool,
        grid: Grid,
        void: Option<TileId>,
    ) -> Self {
        let heaviest = weights.iter().copied().fold(0.0, f64::max);
        let weighted = || samples.iter().zip(weights).map(|(sample, weight)| (sample, weight / heaviest));
        let mut shares = vec![0.0; factors.len()];
        for (sample, weight) in weighted() {
            for &tile in &sample.tiles {
                shares[usize::from(tile)] += weight * factors[usize::from(tile)];
            }
        }
        let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        shares.iter_mut().for_each(|share| *share /= total);

        let mut by_share: Vec<usize> = (0..shares.len()).collect();
        by_share.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let mut classes = vec![RARE; shares.len()];
        for (class, &tile) in (0..RARE).zip(&by_share) {
            classes[tile] = class;
        }
        let heights = samples.iter().map(|sample| sample.size).chain([grid.size()]).map(|size| size[grid.axes() - 1]);
        let bands = if is_side_view { heights.min().unwrap_or(0) } else { 0 };
        let cells: usize = samples.iter().map(|sample| sample.tiles.len()).sum();
        let windows = cells.min(shares.len().saturating_pow(4));
        let binning = Arc::new(Binning { classes, void, axes: grid.axes(), lattice: grid.lattice(), windows, bands });

        let mut texture = Vec::new();
        for (sample, weight) in weighted() {
            let counts = Texture::new(binning.clone(), sample).counts();
            texture.resize(counts.len(), 0.0);
            texture.iter_mut().zip(counts).for_each(|(sum, count)| *sum += weight * count);
        }
        let originals = samples.iter().filter(|sample| sample.size == grid.size()).cloned().map(Arc::new).collect();
        let alike = weighted()
            .find(|&(_, weight)| weight == 1.0)
            .map(|(sample, _)| sample)
            .filter(|sample| grid.sites() <= MAX_AREA_RATIO * sample.tiles.len());
        let homes = alike.map(|sample| Homes::new(sample, shares.len(), is_side_view, grid));
        Self { shares, binning, texture, originals, homes }
    }

    /// Whether the map is near enough to a sample in size to take its layout.
    pub fn can_share_layout(&self) -> bool {
        self.homes.is_some()
    }

    /// The costs of `map` for differing from the samples' mix of tiles, clumps and open spaces.
    pub fn costs(&self, map: &Map) -> Vec<Box<dyn Cost>> {
        let cells = self.cells_of(map).count() as f64;
        let mut texture = Texture::new(self.binning.clone(), map);
        texture.aim_at(&self.texture);
        vec![Box::new(Mix::new(self.shares.iter().map(|share| share * cells).collect(), map)), Box::new(texture)]
    }

    /// The costs of `map` for having things where a sample has them. With `keeps_layout` they only
    /// loosen a map that began as the sample.
    pub fn novelty_costs(&self, map: &Map, keeps_layout: bool) -> Vec<Box<dyn Cost>> {
        let commonest = self.binning.classes.iter().position(|&class| class == 0).unwrap_or(0) as TileId;
        let mut costs: Vec<Box<dyn Cost>> = Vec::new();
        for sample in &self.originals {
            costs.push(Box::new(Copies::new(sample.clone(), commonest, map)));
        }
        if let Some(homes) = self.homes.clone() {
            costs.push(Box::new(if keeps_layout { homes.mild() } else { homes }));
        }
        costs
    }

    /// Half the sum of the differences between the map's tile shares and those wanted: from 0 to 1.
    pub fn tile_distance(&self, map: &Map) -> f64 {
        let mut counts = vec![0u32; self.shares.len()];
        self.cells_of(map).for_each(|tile| counts[usize::from(tile)] += 1);
        let cells = f64::from(counts.iter().sum::<u32>().max(1));
        counts.iter().zip(&self.shares).map(|(&count, share)| (f64::from(count) / cells - share).abs()).sum::<f64>()
            / 2.0
    }

    fn cells_of(&self, map: &Map) -> impl Iterator<Item = TileId> {
        map.tiles.iter().copied().filter(|&tile| Some(tile) != self.binning.void)
    }
}
