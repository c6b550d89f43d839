//! Levels learned from six of Super Mario Bros., as the Video Game Level Corpus has them.

use rayon::prelude::*;

use super::checker::Player;
use super::text_of;
use crate::support::{corpus, generator};

const LEVELS: [&str; 6] = ["1-1", "1-2", "2-1", "3-1", "4-1", "6-2"];

fn path(level: &str) -> std::path::PathBuf {
    corpus(&format!("levels/vglc/mario-{level}.txt"))
}

fn originals() -> Vec<String> {
    LEVELS.iter().map(|level| std::fs::read_to_string(path(level)).unwrap()).collect()
}

fn mario() -> (Player, serde_json::Value) {
    let moves = std::fs::read(corpus("levels/vglc/mario-moves.json")).unwrap();
    let moves: serde_json::Value = serde_json::from_slice(&moves).unwrap();
    let solid: Vec<String> = serde_json::from_value(moves["solid"].clone()).unwrap();
    (Player { solid: solid.concat(), jumps: serde_json::from_value(moves["jumps"].clone()).unwrap() }, moves)
}

fn levels(options: &str, count: u64) -> Vec<String> {
    let folder = crate::support::Folder::new();
    let sources = serde_json::json!(LEVELS.map(path));
    let recipe = format!("source = {sources}\nsize = '200x14'\nmove = 'platformer'\nblocking = {}", mario().1["solid"]);
    let generator = generator(folder.write("mario.toml", recipe), options);
    (0..count).into_par_iter().map(|seed| text_of(&generator, &generator.generate(seed).unwrap())).collect()
}

/// Pits, pipes, blocks and enemies in 200 columns.
fn amounts(levels: &[String]) -> [f64; 4] {
    let total = |count: &dyn Fn(&str) -> usize| levels.iter().map(|level| count(level)).sum::<usize>() as f64;
    let columns = total(&|level| level.lines().next().unwrap().len());
    let pits = total(&|level| level.lines().last().unwrap().matches("X-").count());
    let [pipes, blocks, enemies] =
        ["<", "SQ?", "E"].map(|tiles| total(&|level| level.matches(|tile| tiles.contains(tile)).count()));
    [pits, pipes, blocks, enemies].map(|count| 200.0 * count / columns)
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn mario_can_finish_every_finishable_level_and_they_hold_what_his_own_do() {
    let (mario, moves) = mario();
    assert!(originals().iter().all(|level| mario.can_finish(level)));
    let wanted = amounts(&originals());
    let table = format!("jump = {}", moves["jumps"]);
    for jump in ["", "jump = '4x8'", &table] {
        let levels = levels(&format!("finishable = true\n{jump}"), 100);
        assert_eq!(levels.iter().filter(|level| mario.can_finish(level)).count(), 100, "{jump}");
        let found = amounts(&levels);
        println!("{jump:.12}: pits, pipes, blocks and enemies {found:.1?} against {wanted:.1?}");
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (0.7..1.4).contains(&(found / wanted))));
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn without_finishable_he_cannot_finish_them_all() {
    let (mario, _) = mario();
    let finished = levels("", 100).iter().filter(|level| mario.can_finish(level)).count();
    println!("{finished} of 100");
    assert!(finished < 100);
}
