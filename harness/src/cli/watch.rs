//! A job played in a terminal, each frame drawn over the last.

use std::fmt::Write as _;
use std::io::Write;
use std::time::{Duration, Instant};

use anstyle::{RgbColor, Style};
use wavemill_engine::Outcome;

use wavemill_core::base::{Error, ErrorKind, Result};
use wavemill_core::generate::Generator;
use wavemill_core::render::animation::{Frame, Mixer, View, affordable, replay_job};
use wavemill_core::render::terminal;

const MAX_FRAMES: u64 = 120;
const FRAME_TIME: Duration = Duration::from_millis(33);

/// Plays the job that ended in `outcome` on a terminal of that many columns and lines, and wipes
/// it afterwards. A world or a map in stages has no single wave, and shows nothing.
pub fn watch(
    generator: &Generator,
    seed: u64,
    outcome: &Outcome,
    [columns, lines]: [usize; 2],
    out: &mut impl Write,
) -> Result<()> {
    let Some(plan) = generator.plan() else { return Ok(()) };
    let (tileset, lines) = (generator.tileset(), lines.saturating_sub(1).max(1));
    // A site takes two columns where there is room, and otherwise half a line.
    let view = View::within(*generator.grid(), [columns, 2 * lines]);
    let [width, height] = view.size;
    let has_room = 2 * width <= columns && height <= lines;
    let drawn_lines = if has_room { height } else { height.div_ceil(2) };

    let mut send = |text: &str| {
        out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| Error::new(ErrorKind::Io, error))
    };
    let (mut mixer, mut frame, mut rewind) = (Mixer::new(tileset.tiles.len()), String::new(), String::new());
    let mut due = Instant::now();
    replay_job(generator, seed, outcome, affordable(plan, width * height, MAX_FRAMES), |job| {
        let mut look = |x, y| {
            let site = view.site(x, y).filter(|_| y < height)?;
            Some(match job {
                Frame::Wave(wave) => mixer.look(wave, site, tileset),
                Frame::Map(map) => (tileset[map.tiles[site]].glyph.as_str(), tileset[map.tiles[site]].colour.0),
            })
        };
        frame.clone_from(&rewind);
        for line in 0..drawn_lines {
            for x in 0..width {
                match has_room {
                    true => {
                        frame +=
                            &look(x, line).map_or_else(|| "  ".into(), |(glyph, colour)| terminal::cell(glyph, colour))
                    }
                    false => halves([0, 1].map(|half| look(x, 2 * line + half).map(|(_, colour)| colour)), &mut frame),
                }
            }
            frame.push('\n');
        }
        rewind = format!("\r\x1b[{drawn_lines}A");
        send(&frame)?;
        due = Instant::now().max(due + FRAME_TIME);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        Ok(())
    })?;
    send(&format!("{rewind}\x1b[J"))
}

/// Adds a character that shows two sites, one above the other.
fn halves(colours: [Option<[u8; 4]>; 2], frame: &mut String) {
    let [upper, lower] = colours.map(|colour| colour.map(|[red, green, blue, _]| RgbColor(red, green, blue).into()));
    let (block, ink, ground) = match (upper, lower) {
        (Some(_), _) => ('▀', upper, lower),
        (None, Some(_)) => ('▄', lower, None),
        (None, None) => (' ', None, None),
    };
    let style = Style::new().fg_color(ink).bg_color(ground);
    write!(frame, "{style}{block}{style:#}").ok();
}
