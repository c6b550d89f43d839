//! Makes a file fit for the tiled crate, which trusts the sizes that it is given, inflates without a
//! limit, and reads only what recent versions of Tiled write.

use std::io::{self, Cursor, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{ImageFormat, ImageReader};
use rustc_hash::FxHashSet;

use super::element::{Element, Origin};
use super::gid::Gid;
use crate::{Files, Result, files};

/// The most cells in all of a map's layers together.
pub const MOST_CELLS: u64 = 1 << 24;
/// The most tiles in all of a map's tilesets together.
const MOST_TILES: u64 = 1 << 18;
/// The longest side of a cell or a tile, in pixels.
const MOST_SIDE: u32 = 8192;
/// The tiled crate keeps an infinite layer in squares of this side.
const CHUNK: u64 = tiled::ChunkData::WIDTH as u64;

/// Checks a `<map>` and each of its layers, and rewrites the encodings that the crate lacks.
pub fn map(origin: &Origin, map: &mut Element) -> Result<()> {
    let orientation = map.get("orientation").unwrap_or("orthogonal").to_owned();
    if !["orthogonal", "isometric"].contains(&orientation.as_str()) {
        let error = origin.blame(map, format!("{orientation} maps are not supported"));
        return Err(error.help("use an orthogonal or isometric map: wavemill gives each cell four neighbours"));
    }
    map.set("orientation", orientation);
    if map.get("version").is_none() {
        map.set("version", "1.0");
    }
    tile_size(origin, map)?;
    let infinite = map.get("infinite") == Some("1");
    let mut spent = 0;
    let mut spend = |element: &Element, cells: u64| {
        spent = cells.saturating_add(spent);
        (spent <= MOST_CELLS).then_some(()).ok_or_else(|| too_large(origin, element))
    };
    let [width, height] = size(origin, map)?;
    // The crate resolves a layer's gids against the tilesets that came before it.
    map.children.sort_by_key(|child| !["properties", "tileset"].contains(&child.name.as_str()));
    for layer in map.find_all(&["layer"]) {
        let own =
            [origin.number(layer, "width", Some(width as u32))?, origin.number(layer, "height", Some(height as u32))?];
        let cells = u64::from(own[0]) * u64::from(own[1]);
        layer.set("width", own[0]);
        layer.set("height", own[1]);
        spend(layer, if infinite { 0 } else { cells.max(width * height) })?;
        for data in layer.named_mut("data") {
            let [encoding, compression] = ["encoding", "compression"].map(|key| data.get(key).unwrap_or("").to_owned());
            if encoding.is_empty() {
                data.set("encoding", "csv");
            }
            data.unset("compression");
            if !infinite {
                tiles(origin, data, cells, &encoding, &compression)?;
            }
            for chunk in data.named_mut("chunk") {
                let [width, height] = size(origin, chunk)?;
                spend(chunk, width.max(CHUNK).saturating_mul(height.max(CHUNK)))?;
                for key in ["x", "y"] {
                    if u64::from(origin.number::<i32>(chunk, key, None)?.unsigned_abs()) > MOST_CELLS {
                        return Err(too_large(origin, chunk));
                    }
                }
                tiles(origin, chunk, width * height, &encoding, &compression)?;
            }
        }
    }
    Ok(())
}

pub fn too_large(origin: &Origin, element: &Element) -> crate::Error {
    let error = origin.blame(element, format!("the map's layers span more than the limit of {MOST_CELLS} cells"));
    error.help("crop the map to the part to learn from")
}

fn size(origin: &Origin, element: &Element) -> Result<[u64; 2]> {
    Ok([origin.number::<u32>(element, "width", None)?.into(), origin.number::<u32>(element, "height", None)?.into()])
}

fn tile_size(origin: &Origin, element: &Element) -> Result<[u32; 2]> {
    let sides = [origin.number(element, "tilewidth", None)?, origin.number(element, "tileheight", None)?];
    sides.iter().all(|side| (1..=MOST_SIDE).contains(side)).then_some(sides).ok_or_else(|| {
        let error = origin.blame(element, format!("tiles cannot be {}×{} pixels", sides[0], sides[1]));
        error.help(format!("each side must be from 1 to {MOST_SIDE}"))
    })
}

/// Checks that a `<data>` or `<chunk>` holds as many tiles as it should, and leaves them uncompressed.
fn tiles(origin: &Origin, data: &mut Element, cells: u64, encoding: &str, compression: &str) -> Result<()> {
    let mut text = String::with_capacity(data.text.len());
    let found = if encoding == "base64" {
        text.extend(data.text.split_ascii_whitespace());
        let inflated = inflate(&text, compression, 4 * cells + 4).map_err(|error| error.to_string());
        inflated.inspect(|bytes| text = BASE64_STANDARD.encode(bytes)).map(|bytes| bytes.len() as u64 / 4)
    } else {
        let mut words = data.text.split([',', ' ', '\t', '\n', '\r']).filter(|word| !word.is_empty());
        words.try_fold(0, |count, word| {
            text.extend([if count == 0 { "" } else { "," }, word]);
            word.parse::<u32>().map(|_| count + 1).map_err(|_| format!("tile {} is `{word:.20}`", count + 1))
        })
    };
    let fault = match found {
        Ok(found) if found == cells => {
            data.text = text;
            return Ok(());
        }
        Ok(found) if found < cells => format!("this layer has {found} tiles for its {cells} cells"),
        Ok(_) => format!("this layer has more tiles than its {cells} cells"),
        Err(reason) => format!("this layer is damaged: {reason}"),
    };
    Err(origin.blame(data, fault).help("save the map again from Tiled"))
}

fn inflate(base64: &str, compression: &str, most: u64) -> io::Result<Vec<u8>> {
    let packed = BASE64_STANDARD.decode(base64).map_err(io::Error::other)?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(io::Error::other)?),
        other => return Err(io::Error::other(format!("there is no compression called `{other}`"))),
    };
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// Checks a `<tileset>`, gives it the sizes that old files leave out, and returns a copy for the
/// crate. `spent` counts the tiles of a map's tilesets.
pub fn tileset(files: &Files, origin: &Origin, tileset: &mut Element, spent: &mut u64) -> Result<Element> {
    images(files, origin, tileset)?;
    let (columns, count) = match tileset.named("image").next() {
        None => (0, tileset.named("tile").count() as u64),
        // As Tiled does, go by the image, which may have grown since the tileset was saved.
        Some(image) => {
            let (image, tile) = (size(origin, image)?, tile_size(origin, tileset)?);
            let gap = |key| origin.number::<u16>(tileset, key, Some(0)).map(u64::from);
            let (margin, spacing) = (gap("margin")?, gap("spacing")?);
            let fit = |axis: usize| (image[axis] + spacing).saturating_sub(margin) / (u64::from(tile[axis]) + spacing);
            (fit(0), fit(0).saturating_mul(fit(1)))
        }
    };
    *spent = spent.saturating_add(count);
    if *spent > MOST_TILES {
        let error = origin.blame(tileset, format!("the tilesets have more than the limit of {MOST_TILES} tiles"));
        return Err(error.help("check the tile size, and remove the tilesets that the map does not use"));
    }
    let mut listed = FxHashSet::default();
    for tile in tileset.named("tile") {
        let id = origin.number::<u32>(tile, "id", None)?;
        if id > Gid::NUMBER {
            return Err(origin.blame(tile, "this id is too large for a map to use").help("remove the tile"));
        }
        listed.insert(u64::from(id));
    }
    tileset.set("columns", columns);
    tileset.set("tilecount", count);

    let mut copy = tileset.clone();
    copy.prune(&["objectgroup"]);
    // Wang sets from before Tiled 1.5 have no type, and another form of id.
    copy.named_mut("wangsets").for_each(|sets| sets.children.retain(|set| set.get("type").is_some()));
    // The crate gives a tile that is not listed a probability of 0, where Tiled gives 1.
    let is_needed = columns > 0 && copy.named("wangsets").next().is_some();
    let unlisted = (0..if is_needed { count } else { 0 }).filter(|id| !listed.contains(id));
    Ok(copy.holding(unlisted.map(|id| Element::new("tile").with("id", id))).holding(old_terrains(tileset)))
}

/// Gives each `<image>` its true size, or failing that checks that it states one.
fn images(files: &Files, origin: &Origin, element: &mut Element) -> Result<()> {
    for image in element.find_all(&["image"]) {
        let Some(source) = image.get("source") else {
            return Err(origin
                .blame(image, "this image names no file")
                .help("save it as a PNG, and use that in Tiled"));
        };
        let bytes = files.bytes(&files::beside(&origin.path, Path::new(source)));
        let measure = |bytes| ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png).into_dimensions().ok();
        if let Some((width, height)) = bytes.clone().ok().and_then(measure) {
            image.set("width", width);
            image.set("height", height);
        }
        size(origin, image).map_err(|unstated| bytes.err().unwrap_or(unstated))?;
    }
    Ok(())
}

/// The terrains of Tiled 1.4 and before, as the corner set that later versions make of them.
fn old_terrains(tileset: &Element) -> Option<Element> {
    let colours = tileset.named("terraintypes").next()?.named("terrain").map(|terrain| {
        let colour = Element::new("wangcolor").with("name", terrain.get("name").unwrap_or(""));
        colour.with("color", "#000000").with("tile", -1).with("probability", 1)
    });
    let tiles = tileset.named("tile").filter_map(|tile| {
        let corners =
            tile.get("terrain")?.split(',').map(|corner| corner.parse::<u8>().map_or(0, |n| n.wrapping_add(1)));
        let [north_west, north_east, south_west, south_east] = corners.collect::<Vec<_>>().try_into().ok()?;
        let id = format!("0,{north_east},0,{south_east},0,{south_west},0,{north_west}");
        Some(Element::new("wangtile").with("tileid", tile.get("id")?).with("wangid", id))
    });
    let set = Element::new("wangset").with("name", "Terrains").with("type", "corner").with("tile", -1);
    Some(Element::new("wangsets").holding([set.holding(colours).holding(tiles)]))
}
