//! Tiles packed at a few bits each, the first in the lowest bits of the first byte.
//!
//! Eight tiles fill a whole number of bytes, so both ways go eight at a time.

use wavemill_engine::TileId;

/// The bits that one of this many tiles takes.
pub fn bits_for(tiles: usize) -> usize {
    (tiles.max(2) - 1).ilog2() as usize + 1
}

/// The bytes that this many cells take.
pub fn bytes_for(cells: usize, bits: usize) -> usize {
    (cells * bits).div_ceil(8)
}

/// Replaces `out` with the packed tiles.
pub fn pack(tiles: &[TileId], bits: usize, out: &mut Vec<u8>) {
    let word = |tiles: &[TileId]| tiles.iter().rev().fold(0, |word, &tile| word << bits | u64::from(tile));
    let length = bytes_for(tiles.len(), bits);
    out.resize(length + 16, 0);
    let mut put = |group: usize, tiles: &[TileId; 8]| {
        let both = u128::from(word(&tiles[..4])) | u128::from(word(&tiles[4..])) << (4 * bits);
        out[group * bits..][..16].copy_from_slice(&both.to_le_bytes());
    };
    let (groups, rest) = tiles.as_chunks();
    groups.iter().enumerate().for_each(|(group, tiles)| put(group, tiles));
    put(groups.len(), &std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
    out.truncate(length);
}

/// Replaces `out` with the `cells` tiles in `packed`.
pub fn unpack(packed: &[u8], bits: usize, cells: usize, out: &mut Vec<TileId>) {
    out.resize(cells.next_multiple_of(8), 0);
    for (group, tiles) in out.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        let bytes = &packed[group * bits..];
        let padded = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        let both = u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(padded));
        let words = [both as u64, (both >> (4 * bits)) as u64];
        *tiles = std::array::from_fn(|at| (words[at / 4] >> (at % 4 * bits) & ((1 << bits) - 1)) as TileId);
    }
    out.truncate(cells);
}

#[cfg(test)]
mod tests {
    use bitvec::prelude::*;

    use super::*;

    #[test]
    fn packing_equals_pushing_one_bit_at_a_time_and_unpacking_undoes_it() {
        let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
        for (bits, cells) in (1..=16).flat_map(|bits| (1..40).rev().map(move |cells| (bits, cells))) {
            let tile = |cell: u64| ((cell + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as TileId;
            let tiles: Vec<TileId> = (0..cells as u64).map(tile).collect();
            let mut naive: BitVec<u8> =
                tiles.iter().flat_map(|tile| (0..bits).map(move |bit| tile >> bit & 1 == 1)).collect();
            naive.set_uninitialized(false);
            pack(&tiles, bits, &mut packed);
            assert_eq!(packed, naive.into_vec());
            unpack(&packed, bits, cells, &mut unpacked);
            assert_eq!(unpacked, tiles);
        }
    }
}
