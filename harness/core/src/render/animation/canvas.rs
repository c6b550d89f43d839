//! Drawing a wave, again and again at one size.

use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;
use wavemill_engine::{Map, TileId, Wave};

use super::blend::{Mix, Mixer, PAPER, blend};
use super::{View, entropy};
use crate::base::Result;
use crate::render::picture;
use crate::tiles::Tileset;
use crate::tiles::honeycomb::Honeycomb;

/// The most bytes of blended sprites that are remembered.
const MAX_REMEMBERED: usize = 32 << 20;

/// A picture of a wave.
pub struct Canvas {
    /// Which site each cell shows.
    pub view: View,
    /// A cell's width and height in pixels.
    pub cell: (u32, u32),
    /// What was drawn last.
    pub picture: RgbaImage,
    /// The sixteenths of its brightness that a blend of several tiles keeps.
    blend_brightness: u16,
    sprites: Vec<RgbaImage>,
    honeycomb: Option<Honeycomb>,
    mixer: Mixer,
    blended: FxHashMap<Box<Mix>, Vec<u8>>,
}

impl Canvas {
    /// A canvas whose cells have the size `wanted`, or less if a side would pass `most_side` pixels.
    pub fn new(tileset: &Tileset, view: View, wanted: (u32, u32), most_side: u32) -> Result<Self> {
        let [across, down] = view.size.map(|side| side as u64);
        let longest = (across * u64::from(wanted.0)).max(down * u64::from(wanted.1)).max(most_side.into());
        let fit = |side: u32| (u64::from(side) * u64::from(most_side) / longest).max(1) as u32;
        let cell = (fit(wanted.0), fit(wanted.1));
        let honeycomb = view.stagger().map(|stagger| Honeycomb::new(stagger, cell));
        let [width, height] = match honeycomb {
            Some(honeycomb) => honeycomb.extent(view.size),
            None => [across * u64::from(cell.0), down * u64::from(cell.1)],
        };
        let mut picture = picture::canvas(width, height)?;
        picture.pixels_mut().for_each(|pixel| *pixel = Rgba([PAPER[0], PAPER[1], PAPER[2], 255]));
        // A tile too small for its art to be made out is drawn in its mean colour.
        let plain =
            || tileset.tiles.iter().map(|tile| RgbaImage::from_pixel(cell.0, cell.1, Rgba(tile.colour.0))).collect();
        let sprites = if cell != wanted && cell.0 < 4 { plain() } else { picture::sprites(tileset, cell)? };
        Ok(Self {
            view,
            cell,
            picture,
            blend_brightness: 16,
            sprites,
            honeycomb,
            mixer: Mixer::new(tileset.tiles.len()),
            blended: FxHashMap::default(),
        })
    }

    /// Draws blends darker than tiles. Where one tile is far the commonest, they would pass for it.
    pub fn darkening_blends(self) -> Self {
        Self { blend_brightness: 10, blended: FxHashMap::default(), ..self }
    }

    /// The top left pixel of a cell of the view.
    pub fn corner(&self, cell: [usize; 2]) -> [i64; 2] {
        let [x, y] = cell.map(|at| at as i64);
        match self.honeycomb {
            Some(honeycomb) => honeycomb.corner([x, y]),
            None => [x * i64::from(self.cell.0), y * i64::from(self.cell.1)],
        }
    }

    /// Draws each site as the blend of its options.
    pub fn draw_wave(&mut self, wave: &Wave) {
        self.draw(|mixer, site| mixer.mix(wave, site));
    }

    /// Draws each site whose tile is not known in the colour of its entropy, and the others as their tiles.
    pub fn draw_entropy(&mut self, wave: &Wave) {
        self.draw(|mixer, site| wave.tile(site).map_or(&[], |tile| mixer.only(tile)));
        let mut sprite = vec![[0; 4]; (self.cell.0 * self.cell.1) as usize];
        for [x, y] in self.cells() {
            let Some(site) = self.view.site(x, y) else { continue };
            if wave.tile(site).is_none() && !wave.is_void(site) {
                sprite.fill(entropy::colour(wave, site));
                let corner = self.corner([x, y]);
                stamp(&mut self.picture, self.honeycomb, self.cell, corner, sprite.as_flattened());
            }
        }
    }

    /// The cells of the view, row by row.
    pub fn cells(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let [across, down] = self.view.size;
        (0..down).flat_map(move |y| (0..across).map(move |x| [x, y]))
    }

    /// Draws a finished map.
    pub fn draw_map(&mut self, map: &Map) {
        self.draw(|mixer, site| mixer.only(map.tiles[site]));
    }

    fn draw(&mut self, mix_at: impl Fn(&mut Mixer, usize) -> &Mix) {
        let sprite_bytes = 4 * (self.cell.0 * self.cell.1) as usize;
        for [x, y] in self.cells() {
            let Some(site) = self.view.site(x, y) else { continue };
            let corner = self.corner([x, y]);
            let mix = mix_at(&mut self.mixer, site);
            let sprite = match self.blended.get(mix) {
                Some(sprite) => sprite,
                None => {
                    if self.blended.len() * (sprite_bytes + 256) > MAX_REMEMBERED {
                        self.blended.clear();
                    }
                    let pixel = |tile: TileId, at: usize| self.sprites[usize::from(tile)].as_chunks().0[at];
                    let brightness = if mix.len() > 1 { self.blend_brightness } else { 16 };
                    let shade = |channel: u8| (u16::from(channel) * brightness / 16) as u8;
                    let sprite = (0..sprite_bytes / 4).flat_map(|at| {
                        let [red, green, blue, alpha] = blend(mix, |tile| pixel(tile, at));
                        [shade(red), shade(green), shade(blue), alpha]
                    });
                    self.blended.entry(mix.into()).or_insert(sprite.collect())
                }
            };
            stamp(&mut self.picture, self.honeycomb, self.cell, corner, sprite);
        }
    }
}

/// Puts the pixels of one cell into a picture, at the cell's top left corner.
fn stamp(picture: &mut RgbaImage, honeycomb: Option<Honeycomb>, cell: (u32, u32), corner: [i64; 2], sprite: &[u8]) {
    let [left, top] = corner.map(|at| at as u32);
    if let Some(honeycomb) = honeycomb {
        for (at, &colour) in (0..).zip(sprite.as_chunks().0) {
            let [x, y] = [at % cell.0, at / cell.0];
            if let Some(pixel) = picture.get_pixel_mut_checked(left + x, top + y)
                && honeycomb.contains([x, y])
            {
                *pixel = Rgba(colour);
            }
        }
        return;
    }
    let run = 4 * cell.0 as usize;
    let line = 4 * picture.width() as usize;
    let start = top as usize * line + 4 * left as usize;
    let pixels: &mut [u8] = picture;
    for (row, part) in sprite.chunks_exact(run).enumerate() {
        pixels[start + row * line..][..run].copy_from_slice(part);
    }
}
