//! .mid, .vox and Gumin's XML files as other programs and people save them.

use midly::{MetaMessage, Smf, TrackEventKind};

use crate::support::{Folder, generator};

/// A .mid file with two ticks to a quarter note, from each track's events.
fn midi(tracks: &[&[u8]]) -> Vec<u8> {
    let mut bytes = [&b"MThd\0\0\0\x06\0\x01\0"[..], &[tracks.len() as u8, 0, 2]].concat();
    for events in tracks {
        bytes.extend([b"MTrk", &(events.len() as u32 + 4).to_be_bytes()[..], events, &[0, 0xff, 0x2f, 0]].concat());
    }
    bytes
}

/// Quarter notes on a channel.
fn notes(channel: u8, keys: &[u8]) -> Vec<u8> {
    keys.iter().flat_map(|&key| [0, 0x90 | channel, key, 70, 2, 0x80 | channel, key, 0]).collect()
}

fn named(name: &str, events: Vec<u8>) -> Vec<u8> {
    [&[0, 0xff, 3, name.len() as u8], name.as_bytes(), &events].concat()
}

/// The names of a sample's tiles.
fn learned(name: &str, bytes: Vec<u8>) -> String {
    let folder = Folder::new();
    let generator = generator(folder.write(name, bytes), "model = 'adjacent'");
    let tiles = generator.model().learned.as_ref().unwrap().samples[0].tiles.iter();
    tiles.map(|&tile| &*generator.tileset()[tile].name).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_note_that_is_not_plainly_ended_does_not_swallow_the_tune() {
    let tune = notes(0, &[55, 57, 59]);
    let openings: [(&[u8], &str); 6] = [
        (&[0, 0x90, 79, 70, 0, 0x80, 79, 0], ""),
        (&[0, 0x80, 79, 0, 0, 0x90, 79, 70], ""),
        (&[0, 0x90, 79, 70, 1, 0xb0, 123, 0, 1, 0xb0, 7, 99], "G5 1/8, rest 1/8, "),
        (&[0, 0x90, 79, 70, 1, 0xb0, 120, 0], "G5 1/8, "),
        (&[0, 0x90, 79, 70, 0, 0x90, 79, 70, 2, 0x80, 79, 0], "G5 1/4, "),
        (&[0, 0x90, 79, 70, 2, 0xb0, 7, 99], "G5 1/4, "),
    ];
    for (opening, first) in openings {
        let file = midi(&[&[opening, &tune].concat()]);
        assert_eq!(learned("a.mid", file), format!("{first}G3 1/4, A3 1/4, B3 1/4"), "{opening:?}");
    }
}

#[test]
fn the_learned_part_is_pitched_and_a_title_does_not_choose_it() {
    let tune = named("Oboe", notes(1, &[67, 69, 67]));
    let rivals = [
        [vec![0, 0xc0, 115], notes(0, &[90, 85, 85])].concat(),
        [vec![0, 0xb0, 0, 127], notes(0, &[90, 85, 85])].concat(),
        notes(0, &[90, 90, 90]),
        named("Neptune", notes(0, &[40, 43, 40])),
        named("A Harvest Tune", notes(0, &[40, 43, 40])),
    ];
    for rival in rivals {
        let file = midi(&[&rival, &tune]);
        assert_eq!(learned("a.mid", file.clone()), "G4 1/4, A4 1/4, G4 1/4", "{rival:?}");
        let folder = Folder::new();
        folder.write("a.mid", file);
        assert!(folder.ok("check a.mid --jobs 1").contains("track 2 (Oboe), channel 2"));
    }
}

#[test]
fn the_time_signature_is_kept() {
    for (beats, power) in [(6, 3), (3, 2), (2, 1), (12, 3), (7, 4)] {
        let folder = Folder::new();
        folder
            .write("a.mid", midi(&[&[vec![0, 0xff, 0x58, 4, beats, power, 24, 8], notes(0, &[60, 62, 60])].concat()]));
        folder.ok("generate a.mid -o b.mid");
        let bytes = std::fs::read(folder.path("b.mid")).unwrap();
        let signature = TrackEventKind::Meta(MetaMessage::TimeSignature(beats, power, 24, 8));
        assert!(Smf::parse(&bytes).unwrap().tracks[0].iter().any(|event| event.kind == signature));
    }
}

fn numbers(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn chunk(name: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    let content = parts.concat();
    [name.as_bytes(), &numbers(&[content.len() as i32, 0]), &content].concat()
}

fn attribute(key: &str, value: &[u8]) -> Vec<u8> {
    [&numbers(&[1, key.len() as i32]), key.as_bytes(), &numbers(&[value.len() as i32]), value].concat()
}

/// A scene with a model of one voxel on layer 0, and one of two on layer 5.
fn scene(name: &[u8], layers: &[(i32, &[u8])]) -> Vec<u8> {
    let mut chunks = Vec::new();
    for width in [1, 2] {
        chunks.push(chunk("SIZE", &[numbers(&[width, 1, 1])]));
        chunks.push(chunk("XYZI", &[numbers(&[1]), vec![width as u8 - 1, 0, 0, 1]]));
    }
    chunks.push(chunk("nGRP", &[numbers(&[0, 0, 2, 1, 3])]));
    for (node, model, layer) in [(1, 0, 0), (3, 1, 5)] {
        chunks
            .push(chunk("nTRN", &[numbers(&[node]), attribute("_name", name), numbers(&[node + 1, -1, layer, 1, 0])]));
        chunks.push(chunk("nSHP", &[numbers(&[node + 1, 0, 1, model, 0])]));
    }
    for &(id, hidden) in layers {
        chunks.push(chunk("LAYR", &[numbers(&[id]), attribute("_hidden", hidden), numbers(&[-1])]));
    }
    let body = chunks.concat();
    [&b"VOX \x96\0\0\0MAIN"[..], &numbers(&[0, body.len() as i32]), &body].concat()
}

#[test]
fn layers_go_by_their_ids_and_names_may_be_in_any_encoding() {
    assert_eq!(learned("a.vox", scene(b"tower", &[(0, b"0"), (5, b"0")])), "empty, #ffffff");
    assert_eq!(learned("a.vox", scene(b"tower", &[(5, b"1"), (0, b"0")])), "#ffffff");
    assert_eq!(learned("a.vox", scene(b"ch\xe2teau", &[(0, b"0"), (5, b"1")])), "#ffffff");
}

const TILESET: &str = r#"<set size="2">
<tiles><tile name="moss" symmetry="X"/></tiles>
<neighbors><neighbor left="moss" right="moss"/></neighbors>
<subsets><subset name="all"><tile name="moss"/></subset></subsets>
</set>"#;

#[test]
fn a_name_that_gumins_format_lacks_is_refused_at_its_line() {
    let folder = Folder::new();
    let slips = [
        ("symmetry", "symetry", "t.xml:2:", "did you mean `symmetry`"),
        ("<neighbor ", "<neighbour ", "t.xml:3:", "did you mean `neighbor`"),
        ("neighbors>", "rules>", "t.xml:3:", "`rules`"),
        ("size", "Unique", "t.xml:1:", "did you mean `unique`"),
        (r#"name="moss"/>"#, r#"name="moss" weight="2"/>"#, "t.xml:4:", "`weight`"),
    ];
    for (right, wrong, place, advice) in slips {
        folder.write("t.xml", TILESET.replace(right, wrong));
        folder.fails("generate t.xml", 2, &[place, advice]);
    }
    for (entry, slip) in [(r#"<overlapping name="a" n="2"/>"#, "`n`"), (r#"<simpletiled name="a" N="2"/>"#, "`N`")] {
        folder.write("samples.xml", format!("<samples>{entry}</samples>"));
        folder.fails("compare samples.xml", 2, &["samples.xml:1:", slip]);
    }
}

#[test]
fn an_older_tileset_has_its_art_beside_it() {
    let folder = Folder::new();
    folder.write("samples/Moss/data.xml", TILESET);
    let art = image::RgbaImage::from_pixel(2, 2, image::Rgba([1, 99, 3, 255]));
    art.save(folder.path("samples/Moss/moss.png")).unwrap();
    folder.ok("generate samples/Moss/data.xml --size 1 -o map.png");
    assert_eq!(image::open(folder.path("map.png")).unwrap().to_rgba8(), art);
    folder.write("samples.xml", r#"<samples><simpletiled name="Moss" width="3" height="2" black="True"/></samples>"#);
    folder.ok("compare samples.xml --jobs 2");
}
