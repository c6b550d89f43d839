//! The gids on a map's tile layers, in every encoding.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::origin::Origin;
use crate::base::{Error, Result};
use crate::tiles::tiled::{Element, Gid};

/// The most cells in all of a map's layers together.
const MAX_CELLS: u64 = 1 << 24;

/// What stands on each tile layer in each cell.
pub struct Cells {
    /// The x and y of the first cell, which are not 0 on an infinite map.
    pub corner: [i64; 2],
    pub size: [usize; 2],
    layers: usize,
    gids: Vec<Gid>,
}

/// A rectangle of one layer. A finite layer is one chunk.
struct Chunk {
    layer: usize,
    corner: [i64; 2],
    width: usize,
    gids: Vec<Gid>,
}

impl Chunk {
    /// Each cell that is not empty, with its x and y.
    fn drawn(&self) -> impl Iterator<Item = ([i64; 2], Gid)> {
        let position =
            |index: usize| [self.corner[0] + (index % self.width) as i64, self.corner[1] + (index / self.width) as i64];
        self.gids.iter().enumerate().filter(|(_, gid)| !gid.is_empty()).map(move |(index, &gid)| (position(index), gid))
    }
}

impl Cells {
    /// Takes the `<data>` out of a map: the whole of a finite one, or the least box round all that
    /// is drawn on an infinite one.
    pub fn take(origin: &Origin, map: &mut Element) -> Result<Self> {
        let stated: [u32; 2] = origin.pair(map, ["width", "height"], None)?;
        let is_infinite = map.is_on("infinite");
        let meaningless = if map.string("orientation") == "hexagonal" { 0 } else { Gid::TURNED };
        let mut chunks = Vec::new();
        let mut budget = MAX_CELLS;
        let mut layers = 0;
        for layer in map.find_all(&["layer"]) {
            let size =
                [origin.number(layer, "width", Some(stated[0]))?, origin.number(layer, "height", Some(stated[1]))?];
            for data in layer.named("data") {
                if !is_infinite && data.children.is_empty() {
                    let gids = decode(origin, layer, data, data, size, &mut budget)?;
                    chunks.push(Chunk { layer: layers, corner: [0; 2], width: size[0] as usize, gids });
                }
                for chunk in data.named("chunk") {
                    let corner = origin.pair::<i32>(chunk, ["x", "y"], None)?.map(i64::from);
                    let size = origin.pair(chunk, ["width", "height"], None)?;
                    let gids = decode(origin, layer, data, chunk, size, &mut budget)?;
                    chunks.push(Chunk { layer: layers, corner, width: size[0] as usize, gids });
                }
            }
            layer.prune(&["data"]);
            layers += 1;
        }

        let (corner, size) = if is_infinite { drawn_box(&chunks) } else { ([0; 2], stated.map(u64::from)) };
        let count = size[0].saturating_mul(size[1]).saturating_mul(layers as u64);
        if count > MAX_CELLS {
            return Err(too_large(origin, map));
        }
        let size = size.map(|side| side as usize);
        let mut gids = vec![Gid::EMPTY; count as usize];
        for chunk in &chunks {
            for (position, gid) in chunk.drawn() {
                let [x, y] = [0, 1].map(|axis| (position[axis] - corner[axis]) as usize);
                if x < size[0] && y < size[1] {
                    gids[(y * size[0] + x) * layers + chunk.layer] = Gid(gid.0 & !meaningless);
                }
            }
        }
        Ok(Self { corner, size, layers, gids })
    }

    /// Each cell's gids from the bottom layer up, row by row.
    pub fn stacks(&self) -> std::slice::Chunks<'_, Gid> {
        self.gids.chunks(self.layers.max(1))
    }
}

fn too_large(origin: &Origin, element: &Element) -> Error {
    let error = origin.blame(element, format!("the map's layers span more than the limit of {MAX_CELLS} cells"));
    error.help("crop the map to the part to learn from")
}

/// The corner and the size of the least box that holds every tile.
fn drawn_box(chunks: &[Chunk]) -> ([i64; 2], [u64; 2]) {
    let mut least = [i64::MAX; 2];
    let mut most = [i64::MIN; 2];
    for (position, _) in chunks.iter().flat_map(Chunk::drawn) {
        least = [0, 1].map(|axis| least[axis].min(position[axis]));
        most = [0, 1].map(|axis| most[axis].max(position[axis]));
    }
    if least[0] > most[0] {
        return ([0; 2], [0; 2]);
    }
    (least, [0, 1].map(|axis| most[axis].abs_diff(least[axis]) + 1))
}

/// The gids in `part`, which is a layer's `data` or a chunk of it. `budget` is how many more may be read.
fn decode(
    origin: &Origin,
    layer: &Element,
    data: &Element,
    part: &Element,
    size: [u32; 2],
    budget: &mut u64,
) -> Result<Vec<Gid>> {
    let blamed = if part.span.is_empty() { layer } else { part };
    let cells = u64::from(size[0]) * u64::from(size[1]);
    *budget = budget.checked_sub(cells).ok_or_else(|| too_large(origin, blamed))?;
    let cells = cells as usize;
    let gids = match data.string("encoding") {
        "base64" => unpack(&part.text, data.string("compression"), cells + 1).map_err(|error| error.to_string()),
        "csv" | "" => split(&part.text, cells + 1),
        other => Err(format!("there is no encoding called `{other}`")),
    };
    let fault = match gids {
        Ok(gids) if gids.len() == cells => return Ok(gids),
        Ok(gids) if gids.len() < cells => format!("this layer has {} tiles for its {cells} cells", gids.len()),
        Ok(_) => format!("this layer has more tiles than its {cells} cells"),
        Err(reason) => format!("this layer is damaged: {reason}"),
    };
    Err(origin.blame(blamed, fault).help("save the map again from Tiled"))
}

fn split(text: &str, max_gids: usize) -> Result<Vec<Gid>, String> {
    let mut gids = Vec::new();
    for word in text.split([',', ' ', '\t', '\n', '\r']).filter(|word| !word.is_empty()).take(max_gids) {
        let raw = word.parse().map_err(|_| format!("tile {} is `{word:.20}`", gids.len() + 1))?;
        gids.push(Gid::new(raw));
    }
    Ok(gids)
}

fn unpack(base64: &str, compression: &str, max_gids: usize) -> io::Result<Vec<Gid>> {
    let base64: String = base64.split_ascii_whitespace().collect();
    let packed = BASE64_STANDARD.decode(base64).map_err(io::Error::other)?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(io::Error::other)?),
        other => return Err(io::Error::other(format!("there is no compression called `{other}`"))),
    };
    let mut bytes = Vec::new();
    reader.take(4 * max_gids as u64).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&word| Gid::new(u32::from_le_bytes(word))).collect())
}
