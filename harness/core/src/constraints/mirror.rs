//! Finding from their pictures which tiles are each other's mirror images.

use image::RgbaImage;
use image::imageops::{flip_horizontal, flip_vertical};
use wavemill_engine::TileId;

use crate::tiles::{Art, Tileset};

/// Pictures are compared as this many blocks a side, which evens out grain such as leaves.
const BLOCKS: usize = 8;
/// Each picture is compared with this many others, the nearest in brightness, which a flip does not change.
const MAX_COMPARED: usize = 128;

/// The mean colour of each block, weighted by alpha.
type Thumbnail = [u8; BLOCKS * BLOCKS * 4];

struct Candidate {
    id: TileId,
    upright: Thumbnail,
    flipped: Thumbnail,
    /// How far its flipped picture is from its own.
    asymmetry: u32,
}

/// Pairs the tiles that have no mirror image yet along `axis`. Two pair off where one's flipped picture
/// is under half as far from the other's as from its own, since shadows and grain are seldom mirrored.
pub fn pair_by_art(tileset: &mut Tileset, axis: usize) {
    let mut candidates = Vec::new();
    for (id, tile) in tileset.iter().filter(|(id, tile)| tile.mirrors[axis] == *id && tile.part.is_none()) {
        let Art::Image(image) = &tile.art else { continue };
        let upright = thumbnail(image);
        let flipped = thumbnail(&if axis == 0 { flip_horizontal(&**image) } else { flip_vertical(&**image) });
        let asymmetry = distance(&upright, &flipped);
        if asymmetry > 0 {
            candidates.push(Candidate { id, upright, flipped, asymmetry });
        }
    }
    candidates.sort_by_cached_key(|candidate| distance(&candidate.upright, &[0; _]));

    let mut pairs = Vec::new();
    for (index, one) in candidates.iter().enumerate() {
        for other in candidates[index + 1..].iter().take(MAX_COMPARED) {
            let apart = distance(&one.flipped, &other.upright);
            if 2 * apart < one.asymmetry.min(other.asymmetry) && tileset[one.id].walkable == tileset[other.id].walkable
            {
                pairs.push((apart, one.id, other.id));
            }
        }
    }
    pairs.sort_unstable();
    for (_, one, other) in pairs {
        if tileset[one].mirrors[axis] == one && tileset[other].mirrors[axis] == other {
            tileset[one].mirrors[axis] = other;
            tileset[other].mirrors[axis] = one;
        }
    }
}

fn thumbnail(image: &RgbaImage) -> Thumbnail {
    let mut means = [0; _];
    for (block, mean) in means.chunks_mut(4).enumerate() {
        // Rounded outward, so that a flipped picture has the same blocks.
        let span =
            |at: usize, side: u32| at as u32 * side / BLOCKS as u32..((at as u32 + 1) * side).div_ceil(BLOCKS as u32);
        let mut sums = [0u64; 4];
        let mut count = 0;
        for y in span(block / BLOCKS, image.height()) {
            for x in span(block % BLOCKS, image.width()) {
                let [red, green, blue, alpha] = image[(x, y)].0.map(u64::from);
                for (sum, part) in sums.iter_mut().zip([red, green, blue, 255]) {
                    *sum += part * alpha;
                }
                count += 255;
            }
        }
        mean.copy_from_slice(&sums.map(|sum| (sum / count.max(1)) as u8));
    }
    means
}

fn distance(one: &Thumbnail, other: &Thumbnail) -> u32 {
    one.iter().zip(other).map(|(one, other)| u32::from(one.abs_diff(*other))).sum()
}
