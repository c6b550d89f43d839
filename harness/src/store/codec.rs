//! The binary encoding: bincode in checksummed frames. No other module knows of bincode.

use bincode::config::{self, Configuration, Limit, LittleEndian, Varint};
use bincode::de::read::SliceReader;
use bincode::de::{BorrowDecode, Decode, DecoderImpl};
use bincode::enc::{Encode, Encoder};
use bincode::error::{DecodeError, EncodeError};
use bincode::serde::Compat;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::maps::Record;
use wavemill_core::tiles::Level;

/// The most bytes in a frame's payload.
pub const MAX_PAYLOAD: usize = 1 << 30;
/// A frame opens with its payload's length and checksum, four bytes each.
pub const FRAME_HEAD: usize = 8;

const CONFIG: Configuration<LittleEndian, Varint, Limit<MAX_PAYLOAD>> = config::standard().with_limit();

/// The payload's length that a frame's head states.
pub fn stated_length(head: &[u8; FRAME_HEAD]) -> usize {
    u32::from_le_bytes([head[0], head[1], head[2], head[3]]) as usize
}

/// The head that belongs before a payload.
pub fn head_of(payload: &[u8]) -> [u8; FRAME_HEAD] {
    (payload.len() as u64 | xxh3_64(payload) << 32).to_le_bytes()
}

fn append_frame(out: &mut Vec<u8>, value: impl Encode) {
    let start = out.len();
    out.extend([0; FRAME_HEAD]);
    bincode::encode_into_std_write(value, out, CONFIG).expect("plain data encodes into memory");
    let head = head_of(&out[start + FRAME_HEAD..]);
    out[start..start + FRAME_HEAD].copy_from_slice(&head);
}

/// The value in a payload.
pub fn value<T: DeserializeOwned>(payload: &[u8]) -> Option<T> {
    Some(bincode::serde::decode_from_slice(payload, CONFIG).ok()?.0)
}

/// A value as one frame.
pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append_frame(&mut bytes, Compat(value));
    bytes
}

/// The value that [`to_bytes`] encoded, unless the bytes have changed.
pub fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (head, payload) = bytes.split_first_chunk()?;
    (*head == head_of(payload)).then(|| value(payload))?
}

/// Metrics with their bytes reversed, so that round numbers make short varints.
struct Numbers<'a>(&'a [f64]);

impl Encode for Numbers<'_> {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        self.0.len().encode(encoder)?;
        self.0.iter().try_for_each(|number| number.to_bits().swap_bytes().encode(encoder))
    }
}

/// Appends a level's frame. Its tiles are taken from `packed`.
pub fn append_record(out: &mut Vec<u8>, level: &Level, metrics: &[f64], packed: &[u8]) {
    append_frame(out, (level.seed, Numbers(metrics), packed, level.filled, &level.broken, Compat(&level.markers)));
}

/// Reads what [`append_record`] wrote, reusing the record's memory.
pub fn read_record(payload: &[u8], record: &mut Record) -> Result<(), DecodeError> {
    let decoder = &mut DecoderImpl::new(SliceReader::new(payload), CONFIG, ());
    record.level.seed = Decode::decode(decoder)?;
    record.metrics.clear();
    for _ in 0..usize::decode(decoder)? {
        record.metrics.push(f64::from_bits(u64::decode(decoder)?.swap_bytes()));
    }
    <&[u8]>::borrow_decode(decoder)?.clone_into(&mut record.packed);
    let level = &mut record.level;
    (level.filled, level.broken, Compat(level.markers)) = Decode::decode(decoder)?;
    Ok(())
}
