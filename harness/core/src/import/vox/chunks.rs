//! A pass over a .vox file's chunks, for what the parser loses or trips on: the ids of nodes and
//! layers, nested chunks, and names that are not UTF-8.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::base::{Error, Result};

/// The bytes of a chunk's name and two lengths.
const CHUNK_HEADER: usize = 12;

/// What a file's chunks hold.
#[derive(Default)]
pub struct Chunks {
    pub models: usize,
    /// In the order of the file.
    pub node_ids: Vec<u32>,
    pub hidden_layers: FxHashSet<u32>,
}

pub fn damaged(why: &str) -> Error {
    Error::input(format!("cannot be read as a .vox file: {why}")).help("save it again from MagicaVoxel")
}

fn cut_short() -> Error {
    damaged("it is cut short")
}

fn number(bytes: &[u8], at: usize) -> Result<usize> {
    let found = bytes.get(at..).and_then(<[u8]>::first_chunk).ok_or_else(cut_short)?;
    Ok(u32::from_le_bytes(*found) as usize)
}

/// Checks that the chunks are whole and not nested, and makes the names in them ASCII.
pub fn prepare(bytes: &mut [u8]) -> Result<Chunks> {
    if !bytes.starts_with(b"VOX ") {
        return Err(damaged("it does not begin with `VOX `"));
    }
    let mut at = number(bytes, 12)?.saturating_add(8 + CHUNK_HEADER);
    let end = at.saturating_add(number(bytes, 16)?);
    let bytes = bytes.get_mut(..end).ok_or_else(cut_short)?;
    let mut chunks = Chunks::default();
    while at < end {
        if number(bytes, at + 8)? != 0 {
            return Err(damaged("its chunks are nested"));
        }
        let next = number(bytes, at + 4)?.saturating_add(at + CHUNK_HEADER);
        let (header, content) = bytes.get_mut(at..next).ok_or_else(cut_short)?.split_at_mut(CHUNK_HEADER);
        match &header[..4] {
            b"XYZI" => chunks.models += 1,
            b"nTRN" | b"nGRP" | b"nSHP" => {
                chunks.node_ids.push(number(content, 0)? as u32);
                for text in attributes(content)? {
                    content[text].iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
                }
            }
            b"LAYR" => {
                let texts: Vec<&[u8]> = attributes(content)?.into_iter().map(|text| &content[text]).collect();
                if texts.chunks(2).any(|pair| pair[0] == b"_hidden" && pair[1] == b"1") {
                    chunks.hidden_layers.insert(number(content, 0)? as u32);
                }
            }
            _ => {}
        }
        at = next;
    }
    Ok(chunks)
}

/// Where the keys and values lie, by turns, that follow the id of a node or a layer.
fn attributes(content: &[u8]) -> Result<Vec<Range<usize>>> {
    let mut texts = Vec::new();
    let mut at = 8;
    for _ in 0..number(content, 4)?.saturating_mul(2) {
        let end = number(content, at)?.saturating_add(at + 4);
        if end > content.len() {
            return Err(cut_short());
        }
        texts.push(at + 4..end);
        at = end;
    }
    Ok(texts)
}
