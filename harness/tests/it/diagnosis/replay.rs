//! `explain` shows a contradiction that the job itself met.

use wavemill::diagnose::explain;
use wavemill::engine::Status;
use wavemill::{Cancel, Generator};

use crate::support::{Folder, generator};

/// Steps jobs that may not recover, and expects each that dies to be explained with the wave that it had just before.
#[track_caller]
fn assert_failed_jobs_are_replayed(generator: &Generator) {
    let sites = generator.grid().sites();
    let mut worker = generator.worker();
    let mut failed = 0;
    for seed in 0..30 {
        worker.start(seed, &[]).unwrap();
        let mut settled = Vec::new();
        let outcome = loop {
            let Some(wave) = worker.wave() else { break None };
            settled.clear();
            settled.extend((0..sites).map(|site| wave.tile(site)));
            if let Some(outcome) = worker.advance(1, &Cancel::default()).unwrap() {
                break Some(outcome);
            }
        };
        let Some(outcome) = outcome.filter(|outcome| outcome.status == Status::Contradiction) else { continue };
        let explanation = explain(generator, seed).unwrap();
        let (wave, dead) = explanation.dead_cell().expect("the job has a dead cell");
        let [met, shown] = [outcome.dead_site.unwrap(), dead].map(|site| generator.grid().position(site));
        // A neighbour that died along with it may be the one to blame.
        assert!(met[0].abs_diff(shown[0]) + met[1].abs_diff(shown[1]) <= 1, "seed {seed}: {met:?} and {shown:?}");
        let differs = |&site: &usize| settled[site].zip(wave.tile(site)).is_some_and(|(before, now)| before != now);
        assert_eq!((0..sites).find(differs), None, "seed {seed}");
        let message = worker.failure(seed, &outcome).to_string();
        assert!(message.contains(&format!("at the cell {},{}", shown[0], shown[1])), "{message}");
        failed += 1;
        if failed == 3 {
            return;
        }
    }
    panic!("only {failed} jobs failed");
}

#[test]
fn a_job_is_replayed_with_the_samples_edges() {
    assert_failed_jobs_are_replayed(&generator(
        "garden",
        "size = 20\nedges = 'sample'\nrecover = 'none'\nheuristic = 'random'",
    ));
}

#[test]
fn a_job_is_replayed_with_its_level_or_its_guide() {
    let folder = Folder::new();
    folder.ok("generate beach --size 24 -o level.csv");
    let [level, guide] = [folder.path("level.csv"), folder.write("guide.csv", "water,?,?\n?,?,?\n?,?,?\n")];
    for aim in [format!("from = {level:?}\nchange = 0.7"), format!("guide = {guide:?}")] {
        assert_failed_jobs_are_replayed(&generator(
            "beach",
            &format!("size = 24\nrecover = 'none'\nheuristic = 'random'\n{aim}"),
        ));
    }
}

#[test]
fn pins_that_contradict_each_other_have_a_dead_cell() {
    for (source, pins, cells) in [
        ("terrain", "['2,1=water', '2,1=forest']", 2..=2),
        ("terrain", "['2,1=water', '3,1=forest']", 2..=3),
        ("dungeon", "['2,1=door', '3,1=door', '4,1=door']", 0..=5),
    ] {
        let generator = generator(source, &format!("size = 8\npin = {pins}"));
        let explanation = explain(&generator, 0).unwrap();
        let (wave, dead) = explanation.dead_cell().unwrap_or_else(|| panic!("{pins}"));
        let [x, y, _] = generator.grid().position(dead);
        assert!(cells.contains(&x) && wave.values(dead).next().is_none(), "{pins}: {x},{y}");
        assert!(explanation.text.contains(&format!("at the cell {x},{y}")), "{}", explanation.text);
        assert!(explanation.text.contains("cannot stand together"), "{}", explanation.text);
    }
}

#[test]
fn a_pin_that_contradicts_the_kept_level_is_shown_at_the_kept_cell() {
    let folder = Folder::new();
    folder.write("level.txt", "wwsgg\nwwsgg\nwwsgg\n");
    let source = "terrain --from level.txt --redo 2..,.. --pin 2,1=forest";
    let shown = folder.ok(&format!("explain {source} -o dead.png"));
    assert!(
        shown.contains("at the cell 1,") && shown.contains("`water`, which is kept there, does not fit"),
        "{shown}"
    );
    assert!(shown.lines().nth(2).unwrap().starts_with('w'), "kept cells after the dead one are shown:\n{shown}");
    assert!(shown.contains("! is the dead cell") && folder.path("dead.png").exists(), "{shown}");
}

#[test]
fn a_clash_of_pins_is_described_once() {
    let generator = generator("garden", "pin = ['10,12=0+38', '9..10,13=31']");
    let text = explain(&generator, 0).unwrap().text;
    assert_eq!(text.matches("at the cell 10,13").count(), 1, "{text}");
    assert!(text.contains("cannot stand together"), "{text}");
}
