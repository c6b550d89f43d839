//! What written text and CSV have in common: a line per row, and a blank line between the layers of a 3D map.

use wavemill_engine::Map;

/// A map as lines of `cells`, one for each tile, with `separator` between them.
pub fn lines(map: &Map, cells: &[impl AsRef<[u8]>], separator: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(map.tiles.len() * 2);
    for (index, row) in map.tiles.chunks(map.size[0]).enumerate() {
        if index > 0 && index % map.size[1] == 0 {
            out.push(b'\n');
        }
        for &tile in row {
            out.extend_from_slice(cells[usize::from(tile)].as_ref());
            out.extend_from_slice(separator);
        }
        out.truncate(out.len() - separator.len());
        out.push(b'\n');
    }
    out
}
