//! Melodies: learned from .mid files, or stated in a `[melody]` table.

use std::collections::BTreeSet;

use midly::{MetaMessage, MidiMessage, Smf, TrackEventKind};
use proptest::prelude::*;
use wavemill::engine::{Map, Random};
use wavemill::verify::verify;
use wavemill::{ErrorKind, Generator, Level, Recipe, Source};

use crate::support::{Folder, generator};

/// A key, and the ticks at which it starts and ends, at 480 to a quarter note.
type Note = (u8, u32, u32);

const TUNE: [Note; 8] = [
    (60, 0, 480),
    (62, 480, 720),
    (64, 720, 960),
    (67, 1440, 1600),
    (65, 1600, 1760),
    (64, 1760, 1920),
    (62, 1920, 2880),
    (60, 2880, 3360),
];
const TILES: &str = "C4 1/4, D4 1/8, E4 1/8, rest 1/4, G4 1/12, F4 1/12, E4 1/12, D4 1/2, C4 1/4";

/// A track as many programs write it: running status, and a note-on of velocity 0 to end a note.
fn track(name: &str, channel: u8, notes: &[Note]) -> Vec<u8> {
    let mut events: Vec<_> = notes.iter().flat_map(|&(key, start, end)| [(start, 80, key), (end, 0, key)]).collect();
    events.sort_unstable();
    let (mut body, mut now) = ([&[0, 0xff, 3, name.len() as u8], name.as_bytes()].concat(), 0);
    for (index, (time, velocity, key)) in events.into_iter().enumerate() {
        let delta = time - std::mem::replace(&mut now, time);
        body.extend([0x80 | (delta >> 7) as u8, delta as u8 & 0x7f]);
        body.extend((index == 0).then_some(0x90 | channel).into_iter().chain([key, velocity]));
    }
    body.extend([0, 0xff, 0x2f, 0]);
    [&b"MTrk"[..], &(body.len() as u32).to_be_bytes(), &body].concat()
}

fn file(tracks: &[Vec<u8>]) -> Vec<u8> {
    [&b"MThd\0\0\0\x06\0\x01\0"[..], &[tracks.len() as u8, 0x01, 0xe0], &tracks.concat()].concat()
}

/// The tiles of the sample in a file.
fn learned(bytes: Vec<u8>, options: &str) -> String {
    let folder = Folder::new();
    let generator = generator(folder.write("My Tune.MID", bytes), options);
    let tiles = generator.model().learned.as_ref().unwrap().samples[0].tiles.iter();
    tiles.map(|&tile| &*generator.tileset()[tile].name).collect::<Vec<_>>().join(", ")
}

/// The notes of one of our files, its length and its tempo, as `midly` reads them.
fn read_back(folder: &Folder, name: &str) -> (Vec<Note>, u32, u32) {
    let bytes = std::fs::read(folder.path(name)).unwrap();
    let (mut notes, mut now, mut tempo) = (Vec::<Note>::new(), 0, 0);
    for event in &Smf::parse(&bytes).unwrap().tracks[0] {
        now += event.delta.as_int();
        match event.kind {
            TrackEventKind::Midi { message: MidiMessage::NoteOn { key, .. }, .. } => notes.push((key.into(), now, 0)),
            TrackEventKind::Midi { message: MidiMessage::NoteOff { key, .. }, .. } => {
                assert_eq!(notes.last().unwrap().0, key);
                notes.last_mut().unwrap().2 = now;
            }
            TrackEventKind::Meta(MetaMessage::Tempo(value)) => tempo = value.into(),
            _ => {}
        }
    }
    (notes, now, tempo)
}

#[test]
fn a_tile_is_a_note_or_a_rest_with_its_length() {
    assert_eq!(learned(file(&[track("", 0, &TUNE)]), ""), TILES);
}

#[test]
fn a_tune_played_loosely_gives_the_tiles_of_the_written_one() {
    for seed in 0..40 {
        let mut random = Random::new(seed, 0);
        let loose = TUNE.map(|(key, start, end)| {
            // From a fifth early to a slur into the next note.
            let held = (end - start) * (80 + random.below(24) as u32) / 100;
            (key, 480 + start + random.below(31) as u32 - 15, 480 + start + held)
        });
        assert_eq!(learned(file(&[track("", 0, &loose)]), ""), TILES, "{loose:?}");
    }
}

#[test]
fn the_tune_is_found_among_chords_bass_and_drums() {
    let chords = TUNE.iter().flat_map(|&(key, start, end)| [(key, start, end), (key - 5, start, end)]);
    let piano: Vec<Note> = chords.chain([(48, 240, 480), (50, 2400, 2880)]).collect();
    let beat = |key| (0..14).map(|step| (key, step * 240, step * 240 + 240)).collect::<Vec<_>>();
    let mut tracks =
        vec![track("", 0, &[]), track("Bass", 1, &beat(36)), track("Kit", 9, &beat(81)), track("Piano", 2, &piano)];
    tracks.push(track("Bell", 3, &[(96, 0, 480)]));
    assert_eq!(learned(file(&tracks), ""), TILES);
    assert!(learned(file(&tracks), "track = 2").starts_with("C2 1/8, C2 1/8"));
    tracks.push(track("Lead vocal", 4, &beat(55)));
    assert!(learned(file(&tracks), "").starts_with("G3 1/8"));
}

#[test]
fn a_learned_melody_has_as_many_notes_as_asked_and_never_runs_backwards_or_round() {
    let folder = Folder::new();
    let keys = [72, 60, 62, 64, 60, 62, 65, 67, 60, 62, 59];
    let notes: Vec<Note> = (0..).zip(keys).map(|(beat, key)| (key, beat * 480, beat * 480 + 480)).collect();
    folder.write("tune.mid", file(&[track("", 0, &notes)]));
    for (seed, model) in ["overlapping", "adjacent"].into_iter().cycle().take(4).enumerate() {
        folder.ok(&format!("generate tune.mid --size 50 --seed {seed} --model {model} -o out.mid"));
        let (notes, end, _) = read_back(&folder, "out.mid");
        assert_eq!((notes.len(), end), (50, 50 * 480));
        assert!(notes.windows(2).all(|pair| keys.windows(2).any(|known| known == [pair[0].0, pair[1].0])));
    }
    let generator = generator(folder.path("tune.mid"), "size = 40\npattern-size = 3");
    (0..20).for_each(|seed| verify(&generator, &generator.generate(seed).unwrap()).unwrap());
}

#[test]
fn a_tune_that_never_repeats_is_written_back_as_it_was() {
    let folder = Folder::new();
    folder.write("tune.mid", file(&[track("", 0, &TUNE)]));
    folder.write("tune.toml", "source = 'tune.mid'\npattern-size = 3\n[melody]\ntempo = 60");
    folder.ok("generate tune.toml -o out.mid");
    assert_eq!(read_back(&folder, "out.mid"), (TUNE.to_vec(), 3360, 1_000_000));
}

#[test]
fn the_file_of_the_built_in_melody_keeps_its_rules() {
    let folder = Folder::new();
    let scale = [60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77, 79];
    let (c, a_minor, f, g) = ([0, 4, 7], [9, 0, 4], [5, 9, 0], [7, 11, 2]);
    for seed in 0..5 {
        folder.ok(&format!("generate melody --seed {seed} -o out.mid"));
        let (notes, end, tempo) = read_back(&folder, "out.mid");
        assert_eq!((end, tempo, notes.last().unwrap().0 % 12), (8 * 1920, 555_556, 0));
        let degrees: Vec<usize> =
            notes.iter().map(|note| scale.iter().position(|&key| key == note.0).unwrap()).collect();
        assert!(degrees.windows(2).all(|pair| (1..=2).contains(&pair[0].abs_diff(pair[1]))));
        for time in (0..end).step_by(960) {
            let note = notes.iter().find(|note| (note.1..note.2).contains(&time)).unwrap();
            assert!([c, a_minor, f, g, c, f, g, c][time as usize / 1920].contains(&(note.0 % 12)));
        }
    }
}

#[test]
fn the_solver_makes_exactly_the_melodies_that_the_verifier_accepts() {
    let folder = Folder::new();
    let table = "size = 6\n[melody]\nscale = ['C', 'Eb', 'G']\nrange = ['C4', 'G4']\nsteps = [0, 1]\nchords = ['Eb', 'C5']\n\
                 rhythm = ['x-', '.x', '-x', 'x.']\nfinal = 'G'";
    for options in ["", "periodic = true", "melody.ending = 'x-'"] {
        let generator = generator(folder.write("tiny.toml", table), options);
        let (mut worker, mut made) = (generator.worker(), BTreeSet::new());
        for seed in 0..6000 {
            worker.run(seed);
            made.insert(worker.level().map.tiles.clone());
        }
        let every = (0..5u32.pow(6)).map(|code| (0..6).map(|place| (code / 5u32.pow(place) % 5) as u16).collect());
        let is_valid = |tiles: &Vec<u16>| {
            verify(&generator, &Level { map: Map { size: [6, 1, 1], tiles: tiles.clone() }, ..Level::default() })
                .is_ok()
        };
        assert!(made.len() > 5);
        assert_eq!(made, every.filter(is_valid).collect(), "{options}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn melodies_of_random_tables_pass_the_verifier(
        scale in "[A-G] (major|minor|dorian|blues)",
        chords in prop::collection::vec("[A-G](|m|7)", 0..4),
        rhythms in prop::collection::vec("(x[x-]|\\.x|x\\.)(x[x-]|\\.x|x\\.)(x-|\\.\\.)", 1..4),
        leap in 2..5,
        size in 1..60,
    ) {
        let table = format!(
            "size = {size}\n[melody]\nscale = '{scale}'\nrange = ['A3', 'A5']\nsteps = [0, 1, {leap}]\nchords = {chords:?}\n\
             rhythm = {rhythms:?}\nfinal = '{}'", &scale[..1]
        );
        let folder = Folder::new();
        let source = Source::open(folder.write("m.toml", table), Recipe::default()).unwrap();
        match Generator::new(source).and_then(|generator| Ok(verify(&generator, &generator.generate(2)?))) {
            Ok(verdict) => prop_assert_eq!(verdict, Ok(())),
            Err(error) => prop_assert!(error.kind() == ErrorKind::Impossible || error.message().contains("no tone"), "{error}"),
        }
    }
}

#[test]
fn constraints_name_notes_and_any_size_ends_on_the_final_note() {
    for size in [17, 24, 100] {
        let generator = generator("melody", &format!("size = {size}\npin = '0=E4'\ncount = 'rest=0..0'"));
        let level = generator.generate(0).unwrap();
        verify(&generator, &level).unwrap();
        assert_eq!(generator.tileset()[level.map.tiles[0]].name, "E4");
    }
}

#[test]
fn a_row_of_tiles_named_as_notes_is_a_melody_too() {
    let folder = Folder::new();
    folder.write("notes.csv", "C4 1/4,hold,rest 1/2,Bb4\n");
    folder.ok("generate notes.csv --size 4 -o out.mid");
    assert_eq!(read_back(&folder, "out.mid").0, [(60, 0, 720), (70, 1680, 1920)]);
    folder.fails("generate terrain -o out.mid", 2, &["`water` is not a note"]);
}

#[test]
fn the_piano_roll_has_a_row_for_each_four_bars() {
    let size = |steps: usize| {
        let generator = generator(
            "melody",
            &format!("size = {steps}\nmelody.range = ['C4', 'C4']\nmelody.steps = 0\nmelody.chords = 'C'"),
        );
        wavemill::formats::picture::draw(&generator.generate(0).unwrap(), generator.tileset()).unwrap().dimensions()
    };
    let [short, one, two, three] = [16, 32, 64, 65].map(size);
    assert!(short.0 < one.0 && one.0 == three.0 && short.1 == one.1 && one.1 < two.1);
    assert_eq!(three.1 - two.1, two.1 - one.1);
}

#[test]
fn a_bad_table_is_refused_at_its_line() {
    let folder = Folder::new();
    for (line, cause) in [
        ("scale = 'C majr'", "did you mean `major`"),
        ("scale = 'H minor'", "does not begin with a note"),
        ("range = ['C5', 'C4']", "lowest pitch"),
        ("range = ['C', 'C4']", "not a pitch"),
        ("chords = ['C', 'Amin']", "unknown chord `Amin`"),
        ("chords = 'F#'", "no tone"),
        ("rhythm = ['x-x-', 'x-x']", "3 time steps"),
        ("rhythm = 'x.-x'", "holds a rest"),
        ("rhythm = 'xo'", "`o`"),
        ("strong = 8", "no time step 8"),
        ("final = 'F#'", "choose from C4"),
        ("time-step = '1/7'", "not a length"),
        ("tempo = 0", "tempo cannot"),
        ("instrument = 0", "no instrument"),
    ] {
        folder.write("bad.toml", format!("[melody]\n{line}\n"));
        folder.fails("generate bad.toml", 2, &["bad.toml:2:", cause]);
    }
    folder.write("clash.toml", "[melody]\nchords = 'G'\nfinal = 'C'\nending = 'x---'");
    folder.fails("generate clash.toml", 4, &[]);
}

#[test]
fn a_bad_file_is_refused_with_the_cause() {
    let folder = Folder::new();
    let (one, two) = (file(&[track("Flute", 0, &TUNE)]), file(&[track("", 0, &TUNE), track("", 1, &TUNE)]));
    for (bytes, cause) in [
        (&b"MThe"[..], "not a midi file"),
        (&one[..one.len() - 12], "cut short"),
        (&two[..one.len() - 5], "1 of 2 tracks"),
        (&file(&[track("", 9, &TUNE)]), "only drums"),
    ] {
        folder.write("bad.mid", bytes);
        folder.fails("generate bad.mid", 2, &["bad.mid", cause, "help:"]);
    }
    folder.write("tune.mid", &one);
    folder.write("other.toml", "source = 'tune.mid'\ntrack = 3");
    folder.fails("generate other.toml", 2, &["other.toml:2:", "choose from 1 Flute"]);
    folder.write("both.toml", "source = 'tune.mid'\nmelody.scale = 'C major'");
    folder.fails("generate both.toml", 2, &["both.toml:2:", "remove `source`"]);
}

#[test]
fn no_changed_byte_makes_the_reader_panic() {
    let (good, mut outcomes) = (file(&[track("", 0, &TUNE)]), BTreeSet::new());
    for (at, byte) in (0..good.len()).flat_map(|at| [0, 1, 0x7f, 0x80, 0xe7, 0xff].map(|byte| (at, byte))) {
        let (files, mut bytes) = (wavemill::Files::default(), good.clone());
        bytes[at] = byte;
        files.insert("x.mid".as_ref(), bytes);
        let source = Source::open_in(files, "x.mid".as_ref(), Recipe::default()).unwrap();
        outcomes.insert(wavemill::model::Model::build(&source).is_ok());
    }
    assert_eq!(outcomes.len(), 2);
}

#[test]
fn a_flag_chooses_the_track_and_advice_suits_a_melody() {
    let folder = Folder::new();
    folder.write("tune.mid", file(&[track("Lead", 0, &TUNE), track("Bass", 1, &[(36, 0, 480), (38, 480, 960)])]));
    let ran = folder.run("generate tune.mid --track 2");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("C2 1/4, D2 1/4\n", ""));
    folder.fails("generate melody --track 1", 2, &["--track", "it is for a .mid sample"]);
    folder.fails("generate tune.mid --track 2 --size 9", 4, &["9-cell map", "or try --periodic-input\n"]);
}
