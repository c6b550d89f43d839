//! GIFs, `--watch`, and the rest of `generate`.

use image::{Rgba, RgbaImage};
use serde_json::Value;
use wavemill::animation;

use crate::support::{Folder, generator};

/// The frames of a GIF as a viewer shows them.
fn frames(folder: &Folder, name: &str) -> Vec<RgbaImage> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(std::fs::File::open(folder.path(name)).unwrap()).unwrap();
    let mut screen = RgbaImage::new(decoder.width().into(), decoder.height().into());
    let shown = decoder.into_iter().map(|frame| {
        let frame = frame.unwrap();
        let pixels = screen.chunks_exact_mut(4).zip(frame.buffer.chunks_exact(4));
        pixels.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| old.copy_from_slice(new));
        let shown = screen.clone();
        if frame.dispose == gif::DisposalMethod::Background {
            screen.fill(0);
        }
        shown
    });
    shown.collect()
}

#[test]
fn the_last_frame_is_the_map() {
    let folder = Folder::new();
    let dot = |x: u32, y: u32| if (x / 2 + y / 3).is_multiple_of(3) { Rgba([200, 0, 0, 255]) } else { Rgba([0; 4]) };
    RgbaImage::from_fn(6, 9, dot).save(folder.path("clear.png")).unwrap();
    for source in ["island --size 12x8", "roads --size 5x4", "beach --size 12 --heuristic mrv", "clear.png --size 12"] {
        folder.ok(&format!("generate {source} --seed 4 -o a.GIF"));
        folder.ok(&format!("generate {source} --seed 4 -o a.png"));
        let frames = frames(&folder, "a.GIF");
        assert!((2..=100).contains(&frames.len()), "{source}: {} frames", frames.len());
        assert!(frames[frames.len() - 1] == image::open(folder.path("a.png")).unwrap().into_rgba8(), "{source}");
    }
}

#[test]
fn an_undecided_cell_is_the_blend_of_its_options_by_weight() {
    let folder = Folder::new();
    let recipe = "tiles.a = { colour = '#c80000', weight = 3, neighbours = ['a', 'b'] }\ntiles.b = { colour = '#0000c8', neighbours = 'b' }";
    folder.write("two.toml", recipe);
    folder.ok("generate two.toml --size 4 --pin 0,0=b -o a.gif");
    let first = &frames(&folder, "a.gif")[0];
    assert_eq!((first.get_pixel(0, 0).0, first.get_pixel(20, 20).0), ([0, 0, 200, 255], [150, 0, 50, 255]));
}

#[test]
fn a_replay_keeps_to_its_frames_and_spreads_them_over_the_job() {
    for (source, options) in [("terrain", "size = 200"), ("beach", "size = 60\nheuristic = 'mrv'")] {
        let generator = generator(source, options);
        let (outcome, sites, mut decided) = (generator.worker().run(1), generator.grid().sites(), Vec::new());
        let note = |wave: &wavemill::engine::Wave| {
            decided.push((0..sites).filter(|&site| wave.is_decided(site)).count());
            Ok(())
        };
        animation::replay(generator.plan().unwrap(), 1, &outcome, 10, note).unwrap();
        assert!((8..=10).contains(&decided.len()), "{decided:?}");
        assert!(decided[0] == 0 && decided[decided.len() - 1] > sites / 2, "{decided:?}");
    }
}

#[test]
fn a_long_map_is_scaled_down_to_the_largest_gif() {
    let folder = Folder::new();
    folder.ok("generate terrain --size 5000x3 -o a.gif");
    assert!(frames(&folder, "a.gif").iter().all(|frame| frame.dimensions() == (1667, 1)));
}

#[test]
fn watching_keeps_within_the_terminal_and_wipes_itself() {
    let generator = generator("terrain", "size = '30x2'\npin = '2..29,..=water'");
    let mut screen = Vec::new();
    wavemill::cli::watch(&generator, 0, &generator.worker().run(0), [20, 5], &mut screen).unwrap();
    let screen = String::from_utf8(screen).unwrap();
    assert!(screen.ends_with("\r\x1b[1A\x1b[J"));
    let plain = anstream::adapter::strip_str(&screen).to_string().replace('\r', "");
    assert!(plain.lines().count() > 1 && plain.lines().all(|line| line.chars().count() == 15), "{plain}");
}

#[test]
fn watching_without_a_terminal_still_prints_the_map() {
    let folder = Folder::new();
    let ran = folder.run("generate terrain --watch --threads 2");
    assert!(ran.stderr.contains("needs a terminal"));
    assert_eq!(ran.stdout, folder.ok("generate terrain"));
}

#[test]
fn json_holds_the_map_or_why_there_is_none() {
    let folder = Folder::new();
    let mut printed: Value = serde_json::from_str(&folder.ok("generate terrain --json -o m.json")).unwrap();
    let fields = printed.as_object_mut().unwrap();
    assert_eq!((fields.remove("status"), fields.remove("contradictions")), (Some("solved".into()), Some(0.into())));
    assert_eq!(printed, serde_json::from_str::<Value>(&folder.read("m.json")).unwrap());
    assert!(printed["metrics"]["share.water"].is_number());
    let ran = folder.run("generate terrain --json --pin 0,0=water --pin 0,1=forest");
    assert_eq!((ran.code, &serde_json::from_str::<Value>(&ran.stdout).unwrap()["status"]), (4, &"impossible".into()));
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_generate_with_130_and_leaves_no_file() {
    use std::io::BufRead;
    let folder = Folder::new();
    folder.write("noise.txt", "aab\nabb\nbba\n");
    let mut command = folder.command("generate noise.txt --model adjacent --size 5000 -o out/m.png");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    // The warning shows that the work has begun.
    std::io::BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!folder.path("out").exists());
}
