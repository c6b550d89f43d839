//! Large tiles: a table with a `size` gives a tile for each of its cells, and only those may meet inside it.

use std::sync::Arc;

use image::imageops::crop_imm;
use wavemill_engine::{Direction, Map, TileId};

use crate::base::{Error, Result};
use crate::model::Pair;
use crate::recipe::TileSpec;
use crate::tiles::socket::{Hand, Socket};
use crate::tiles::{Art, Part, Tileset, Voxels};

/// The most cells in one tile.
const MAX_CELLS: usize = 256;

/// The tile's cells along x, y and z.
pub fn size(spec: &TileSpec, axes: usize) -> Result<[usize; 3]> {
    let sides = match spec.size.as_ref().map(|size| &size.0[..]) {
        None => return Ok([1; 3]),
        Some(&[side]) => vec![side; axes],
        Some(sides) => sides.to_vec(),
    };
    let size: [usize; 3] = std::array::from_fn(|axis| sides.get(axis).copied().unwrap_or(1));
    if size[axes..].iter().any(|&side| side > 1) {
        let error = Error::input(format!("the tile has {} sides, but the recipe is {axes}D", sides.len()));
        return Err(error.help(format!("write it as {}", ["W", "WxH", "WxHxD"][axes - 1])));
    }
    if size.iter().fold(1usize, |cells, &side| cells.saturating_mul(side)) > MAX_CELLS {
        let error = Error::input(format!("the tile is past the limit of {MAX_CELLS} cells"));
        return Err(error.help("give its size in cells, and not in pixels"));
    }
    if axes == 1 && size[0] > 1 && spec.rotate == Some(true) {
        return Err(
            Error::input("a tile of several cells cannot turn in a row").help("use `reflect` in place of `rotate`")
        );
    }
    Ok(size)
}

/// A box of this size, with each cell's number in reading order.
pub fn numbered(size: [usize; 3]) -> Map {
    Map { size, tiles: (0..size.iter().product::<usize>() as TileId).collect() }
}

/// The socket of the cell at `offset`, from what is written for a whole side: one for all its cells, or
/// one for each with commas between, clockwise round the tile. Inside the tile it is a blank.
pub fn socket(written: &str, side: Direction, size: [usize; 3], offset: [usize; 3]) -> Result<Socket> {
    let is_vertical = side.axis() == 2;
    if size == [1; 3] {
        return Socket::parse(written, is_vertical);
    }
    if (Part { whole: String::new(), size, offset }).joins(side) {
        return Ok(Socket { name: String::new(), hand: Hand::Symmetric });
    }
    let ([width, height, _], [x, y, _]) = (size, offset);
    let (index, length) = match side {
        Direction::North => (x, width),
        Direction::East => (y, height),
        Direction::South => (width - 1 - x, width),
        Direction::West => (height - 1 - y, height),
        _ => (y * width + x, width * height),
    };
    let names: Vec<&str> = written.split(',').map(str::trim).collect();
    if names.len() != 1 && names.len() != length {
        let message = format!("{} sockets are given for the {length} cells of the {} side", names.len(), side.name());
        return Err(Error::input(message).about(written).help("give one for the whole side, or one for each cell"));
    }
    Socket::parse(names[index % names.len()], is_vertical)
}

/// Gives a part's inner sides sockets that only the part beside it has.
pub fn close_joints(sockets: &mut [Socket], part: &Part) {
    for (&side, socket) in Direction::ALL.iter().zip(sockets).filter(|(side, _)| part.joins(**side)) {
        let mut lower = part.offset;
        lower[side.axis()] -= usize::from(!side.is_forward());
        socket.name = format!("inside {} at {lower:?} along {}", part.whole, ["x", "y", "z"][side.axis()]);
    }
}

/// Each two parts that meet inside a large tile. A variant's parts are numbered together, in reading order.
pub fn joints(tileset: &Tileset) -> impl Iterator<Item = Pair> {
    tileset.parts().flat_map(|(id, part)| {
        let ways = Direction::ALL.into_iter().step_by(2).filter(|&way| part.joins(way));
        ways.map(move |way| (id, way, id + part.size[..way.axis()].iter().product::<usize>() as TileId))
    })
}

/// Lets a walk pass between the parts of each large tile.
pub fn open_joints(tileset: &mut Tileset) {
    for (a, way, b) in joints(tileset).collect::<Vec<_>>() {
        tileset[a].opens |= 1 << way.index();
        tileset[b].opens |= 1 << way.opposite().index();
    }
}

/// Refuses art that cannot be cut into the tile's cells.
pub fn check_art(art: &Art, size: [usize; 3]) -> Result<()> {
    let lengths = match art {
        Art::Image(image) => vec![image.width() as usize, image.height() as usize],
        Art::Voxels(model) => model.slots.size.to_vec(),
        Art::None | Art::Unreadable(_) => return Ok(()),
    };
    if lengths.iter().zip(size).all(|(length, cells)| length.is_multiple_of(cells)) {
        return Ok(());
    }
    let written = |sides: &[usize]| sides.iter().map(usize::to_string).collect::<Vec<_>>().join("×");
    let message =
        format!("art of {} cannot be cut into {} equal cells", written(&lengths), written(&size[..lengths.len()]));
    Err(Error::input(message)
        .help("draw the whole tile in one file, with a whole number of pixels or voxels for each cell"))
}

/// One part's share of the art of the whole.
pub fn art_of(art: &Art, part: &Part) -> Art {
    match art {
        Art::Image(image) => {
            let [width, height] = [image.width() / part.size[0] as u32, image.height() / part.size[1] as u32];
            let [x, y, _] = part.offset.map(|steps| steps as u32);
            Art::Image(Arc::new(crop_imm(&**image, x * width, y * height, width, height).to_image()))
        }
        Art::Voxels(model) => {
            let cell = [0, 1, 2].map(|axis| model.slots.size[axis] / part.size[axis]);
            let slot = |at: [usize; 3]| model.slots.at([0, 1, 2].map(|axis| part.offset[axis] * cell[axis] + at[axis]));
            Art::Voxels(Arc::new(Voxels { slots: Map::from_fn(cell, slot), palette: model.palette.clone() }))
        }
        Art::None | Art::Unreadable(_) => art.clone(),
    }
}
