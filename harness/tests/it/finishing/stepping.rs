//! Jobs that are stepped, cancelled and given pins of their own.

use wavemill::engine::Status;
use wavemill::verify::verify;
use wavemill::{Cancel, ErrorKind, Generator, Pin};

use super::{FREE, Graph};
use crate::support::{Folder, generator};

fn pin(generator: &Generator, [x, y]: [usize; 2], name: &str) -> Pin {
    Pin { position: [x, y, 0], tile: generator.tileset().id(name).unwrap() }
}

#[test]
fn a_stepped_job_shows_its_progress_and_ends_as_one_run_whole() {
    let generator = generator("terrain", "size = 12\nfix = 'carve'\nstart-goal = true");
    let mut worker = generator.worker();
    worker.start(3, &[]).unwrap();
    let mut settled = Vec::new();
    while worker.advance(10, &Cancel::default()).unwrap().is_none() {
        settled.push((0..144).filter_map(|site| worker.tile([site % 12, site / 12, 0])).count());
    }
    assert!(settled.len() > 5 && settled[0] < 40 && settled.is_sorted(), "{settled:?}");
    assert_eq!(worker.level(), &generator.generate(3).unwrap());
    assert_eq!(worker.tile([11, 2, 0]), Some(worker.level().map.at([11, 2, 0])));
    assert_eq!(worker.tile([12, 2, 0]), None);
}

#[test]
fn every_strategy_can_be_cancelled_and_the_worker_goes_on() {
    let cancelled = Cancel::default();
    cancelled.set();
    for (source, options) in [("terrain", ""), ("terrain", "origin = '0,0'\nsize = 4"), ("town", "")] {
        let generator = generator(source, options);
        let mut worker = generator.worker();
        worker.start(1, &[]).unwrap();
        assert_eq!(worker.advance(5, &cancelled).unwrap_err().kind(), ErrorKind::Interrupted);
        assert_eq!(worker.advance(5, &Cancel::default()).unwrap_err().kind(), ErrorKind::Input);
        assert_eq!(worker.run(1).status, Status::Solved);
        assert_eq!(verify(&generator, worker.level()), Ok(()));
    }
}

#[test]
fn pins_hold_for_one_job_and_through_the_post_pass() {
    let folder = Folder::new();
    let recipe = folder.write("shrine.toml", format!("{FREE}[tiles.shrine]\nsockets = 'any'\nweight = 0\n"));
    // The count sends a map through the solve of the whole.
    for options in
        ["fix = 'fill'", "fix = 'carve'", "fix = 'fill'\nbreak-rules = true", "fix = 'carve'\ncount = 'wall=40'"]
    {
        let generator = generator(&recipe, &format!("size = 9\n{options}"));
        let mut pins = vec![pin(&generator, [0, 0], "door"), pin(&generator, [8, 0], "floor")];
        pins.extend((0..7).map(|y| pin(&generator, [4, y], "wall")));
        let mut worker = generator.worker();
        for seed in 0..6 {
            if seed == 3 {
                pins.push(pin(&generator, [2, 2], "shrine"));
            }
            worker.start(seed, &pins).unwrap();
            assert_eq!(worker.finish(&Cancel::default()).unwrap().status, Status::Solved);
            let level = worker.level();
            assert!(pins.iter().all(|pin| level.map.at(pin.position) == pin.tile), "{options}, seed {seed}");
            assert_eq!(Graph::new(&generator, &level.map).regions().len(), 1);
            assert_eq!(verify(&generator, level), Ok(()));
        }
        worker.run(0);
        assert_eq!(worker.level(), &generator.generate(0).unwrap());
    }
}

#[test]
fn pins_that_cannot_hold_are_refused_with_the_reason() {
    let refusal = |generator: &Generator, pins: &[Pin]| {
        let error = generator.generate_with(0, pins, &Cancel::default()).unwrap_err();
        (error.kind(), error.to_string())
    };
    let terrain = generator("terrain", "size = 8");
    let first = Pin { position: [0; 3], tile: 0 };
    let cases = [
        (refusal(&terrain, &[pin(&terrain, [8, 0], "water")]), ErrorKind::Input, "outside the 8x8x1 map"),
        (refusal(&terrain, &[Pin { tile: 99, ..first }]), ErrorKind::Input, "tile 99"),
        (
            refusal(&terrain, &[pin(&terrain, [0, 0], "water"), pin(&terrain, [1, 0], "forest")]),
            ErrorKind::Impossible,
            "these pins",
        ),
        (refusal(&generator("terrain", "origin = '0,0'"), &[first]), ErrorKind::Input, "endless world"),
        (refusal(&generator("town", ""), &[first]), ErrorKind::Input, "in stages"),
    ];
    for ((exit, message), expected, phrase) in cases {
        assert!(exit == expected && message.contains(phrase), "{message}");
    }
}
