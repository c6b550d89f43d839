//! maps.bin: a magic number, a format version, a header, and a frame for each accepted map in seed order.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{MAPS, Stored, codec, pack};
use crate::store::{self};
use wavemill_core::base::{Error, Result};
use wavemill_core::tiles::Level;

const MAGIC: &[u8; 8] = b"WAVEMILL";

/// What all of a file's maps have in common.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    /// The format version, which stands before the frame that holds the rest.
    #[serde(skip)]
    pub format: u32,
    /// The digest of the run's identity.
    pub identity: String,
    pub size: [usize; 3],
    /// How many kinds of tile there are.
    pub tiles: usize,
    /// The name of each metric in a record.
    pub metrics: Vec<String>,
}

impl Header {
    /// The bytes that open the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        [&MAGIC[..], &self.format.to_le_bytes(), &codec::to_bytes(self)].concat()
    }

    /// The header of the file at `path`, if it has one.
    pub fn of_file(path: &Path) -> Option<Self> {
        let mut frames = Frames::new(File::open(path).ok()?).ok()?;
        let mut opening = [0; MAGIC.len() + 4];
        frames.input.read_exact(&mut opening).ok()?;
        frames.offset = opening.len() as u64;
        let format = u32::from_le_bytes(opening.strip_prefix(MAGIC)?.try_into().ok()?);
        frames.next().ok()?.ok()?;
        Some(Self { format, ..codec::value(&frames.payload)? })
    }

    pub fn cells(&self) -> usize {
        self.size.iter().product()
    }

    fn packed_bytes(&self) -> usize {
        pack::bytes_for(self.cells(), pack::bits_for(self.tiles))
    }

    /// About how much memory a record takes before it is unpacked.
    pub fn record_bytes(&self) -> usize {
        size_of::<Record>() + self.packed_bytes() + self.metrics.len() * size_of::<f64>()
    }
}

/// A stored level with its metrics.
#[derive(Debug, Clone, Default)]
pub struct Record {
    /// Its map is filled in only by [`Self::unpack`].
    pub level: Level,
    pub metrics: Vec<f64>,
    pub packed: Vec<u8>,
}

impl Record {
    /// Fills in the level's map.
    pub fn unpack(&mut self, header: &Header) -> Result<&Level> {
        let map = &mut self.level.map;
        map.size = header.size;
        pack::unpack(&self.packed, pack::bits_for(header.tiles), header.cells(), &mut map.tiles);
        match usize::from(map.tiles.iter().fold(0, |most, &tile| most.max(tile))) < header.tiles {
            true => Ok(&self.level),
            false => Err(store::damaged(Path::new(MAPS), format_args!("seed {} has unknown tiles", self.level.seed))),
        }
    }

    /// A copy without the unpacked map.
    pub fn packed_copy(&mut self) -> Self {
        self.level.map.tiles.clear();
        self.clone()
    }

    /// A copy of the level, with its map and its metrics by name.
    pub fn unpacked_copy(&mut self, header: &Header) -> Result<Stored> {
        let level = self.unpack(header)?.clone();
        Ok(Stored { level, metrics: header.metrics.iter().cloned().zip(self.metrics.iter().copied()).collect() })
    }
}

/// Why there is no next frame.
#[derive(PartialEq)]
enum Stop {
    End,
    /// The file ends within the frame.
    Torn,
    Corrupt,
}

struct Frames {
    input: BufReader<File>,
    offset: u64,
    length: u64,
    payload: Vec<u8>,
}

impl Frames {
    fn new(file: File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        Ok(Self { input: BufReader::with_capacity(1 << 16, file), offset: 0, length, payload: Vec::new() })
    }

    /// Reads the frame at `offset` into `payload`, and gives its size. The offset stays.
    fn next(&mut self) -> io::Result<Result<u64, Stop>> {
        let (left, mut head) = (self.length.saturating_sub(self.offset), [0; codec::FRAME_HEAD]);
        if left < head.len() as u64 {
            return Ok(Err(if left == 0 { Stop::End } else { Stop::Torn }));
        }
        self.input.read_exact(&mut head)?;
        let length = codec::stated_length(&head);
        let size = head.len() as u64 + length as u64;
        if length > codec::MAX_PAYLOAD || size > left {
            return Ok(Err(if length > codec::MAX_PAYLOAD { Stop::Corrupt } else { Stop::Torn }));
        }
        self.payload.resize(length, 0);
        self.input.read_exact(&mut self.payload)?;
        Ok(if codec::head_of(&self.payload) == head { Ok(size) } else { Err(Stop::Corrupt) })
    }
}

/// A place between two records, to which a reader can return.
#[derive(Clone, Copy)]
pub struct Position {
    offset: u64,
    count: u64,
    last_seed: Option<u64>,
}

/// Reads records in seed order, as far as they are sound.
pub struct MapReader {
    frames: Frames,
    path: PathBuf,
    header: Header,
    packed_bytes: usize,
    /// How many records there should be, which is not known of a run that was killed.
    expected: Option<u64>,
    count: u64,
    last_seed: Option<u64>,
    stop: Option<Stop>,
}

impl MapReader {
    /// Opens the file at `path`, which should begin with `header`.
    pub fn open(path: &Path, header: Header, expected: Option<u64>) -> Result<Self> {
        Self::new(File::open(path).map_err(|error| Error::io(path, error))?, path, header, expected)
    }

    /// The same for a file that is already open.
    pub fn new(file: File, path: &Path, header: Header, expected: Option<u64>) -> Result<Self> {
        let frames = Frames::new(file).map_err(|error| Error::io(path, error))?;
        let packed_bytes = header.packed_bytes();
        let path = path.to_owned();
        let mut reader = Self { frames, path, header, packed_bytes, expected, count: 0, last_seed: None, stop: None };
        reader.rewind().map(|()| reader)
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Goes back to the first record.
    pub fn rewind(&mut self) -> Result<()> {
        let (wanted, mut found, input) = (self.header.to_bytes(), Vec::new(), &mut self.frames.input);
        let read = input.seek(SeekFrom::Start(0)).and_then(|_| input.take(wanted.len() as u64).read_to_end(&mut found));
        read.map_err(|error| Error::io(&self.path, error))?;
        (self.count, self.last_seed) = (0, None);
        (self.frames.offset, self.stop) = match found == wanted {
            true => (found.len() as u64, None),
            false => (0, Some(if wanted.starts_with(&found) { Stop::Torn } else { Stop::Corrupt })),
        };
        Ok(())
    }

    pub fn position(&self) -> Position {
        Position { offset: self.frames.offset, count: self.count, last_seed: self.last_seed }
    }

    /// Goes on from where a reader of the same file has been.
    pub fn seek(&mut self, position: Position) -> Result<()> {
        self.frames.input.seek(SeekFrom::Start(position.offset)).map_err(|error| Error::io(&self.path, error))?;
        self.frames.offset = position.offset;
        self.count = position.count;
        self.last_seed = position.last_seed;
        Ok(())
    }

    /// Reads the next record. `false` at the end, and at damage: ask [`Self::intact`] which it was.
    pub fn next(&mut self, record: &mut Record) -> Result<bool> {
        if self.stop.is_none() {
            match self.frames.next().map_err(|error| Error::io(&self.path, error))? {
                Ok(size) if codec::read_record(&self.frames.payload, record).is_ok() && self.fits(record) => {
                    self.frames.offset += size;
                    (self.count, self.last_seed) = (self.count + 1, Some(record.level.seed));
                }
                Ok(_) => self.stop = Some(Stop::Corrupt),
                Err(stop) => self.stop = Some(stop),
            }
        }
        Ok(self.stop.is_none())
    }

    fn fits(&self, Record { level, metrics, packed }: &Record) -> bool {
        let size = self.header.size;
        Some(level.seed) > self.last_seed
            && (packed.len(), metrics.len()) == (self.packed_bytes, self.header.metrics.len())
            && level.broken.iter().all(|&site| (site as usize) < self.header.cells())
            && level.markers.iter().all(|marker| (0..3).all(|axis| marker.position[axis] < size[axis]))
    }

    /// The bytes read so far that are sound.
    pub fn offset(&self) -> u64 {
        self.frames.offset
    }

    /// An error that says what can still be read, if reading stopped at damage.
    pub fn intact(&self) -> Result<()> {
        let (count, offset) = (self.count, self.offset());
        let fault = match (&self.stop, self.expected) {
            (None, _) | (Some(Stop::End | Stop::Torn), None) => return Ok(()),
            (Some(Stop::End), Some(expected)) if expected == count => return Ok(()),
            (Some(Stop::End | Stop::Torn), Some(expected)) if count < expected => "cut short",
            _ => "corrupt",
        };
        let total = self.expected.map_or(String::new(), |expected| format!(" of {expected}"));
        let readable = match self.last_seed {
            Some(seed) => format!("the first {count}{total} maps, up to seed {seed}, can still be read"),
            None => "no map can be read".to_owned(),
        };
        Err(store::damaged(&self.path, format_args!("it is {fault} at byte {offset}; {readable}")))
    }
}
