//! `forbid`, `allow` and negative samples, under each kind of rules.

use std::collections::BTreeSet;

use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

const ANY_OF_THREE: &str = "[tiles.a]\nsockets = 'x'\n[tiles.b]\nsockets = 'x'\n[tiles.c]\nsockets = 'x'\n";
const BANDS: &str =
    "[tiles.a]\nneighbours = ['a', 'b']\n[tiles.b]\nneighbours = ['b', 'c']\n[tiles.c]\nneighbours = ['c']\n";
const GUMIN: &str = r#"<set><tiles><tile name="a"/><tile name="b"/></tiles><neighbors>
    <neighbor left="a" right="a"/><neighbor left="a" right="b"/><neighbor left="b" right="b"/></neighbors></set>"#;
const WANG: &str = r#"<tileset name="t" tilewidth="8" tileheight="8"><image source="t.png" width="16" height="8"/>
    <tile id="0" type="a"/><tile id="1" type="b"/><wangsets><wangset name="w" type="edge"><wangcolor name="g"/>
    <wangtile tileid="0" wangid="1,0,1,0,1,0,1,0"/><wangtile tileid="1" wangid="1,0,1,0,1,0,1,0"/>
    </wangset></wangsets></tileset>"#;
/// Single rocks, a pair across and a pair down.
const ROCKS: &str =
    "aaaaaaaaaa\naaaaaaaaaa\naabaabbaaa\naaaaaaaaaa\naaaaaaaaaa\naaaabaaaaa\naaaabaaaaa\naaaaaaaaaa\naaaaaaaaaa\n";

fn with(name: &str, content: &str, options: &str) -> Generator {
    generator(Folder::new().write(name, content), &format!("size = 10\n{options}"))
}

/// The tiles that follow one another across and down in a few verified maps, as in `a>b` and `avb`.
fn pairs(generator: &Generator) -> BTreeSet<String> {
    let name =
        |tile| ["a", "b", "c"].into_iter().find(|name| generator.tileset().select(name).is_ok_and(|ids| ids == [tile]));
    let mut pairs = BTreeSet::new();
    for seed in 0..6 {
        let level = generator.generate(seed).unwrap();
        assert_eq!(verify(generator, &level), Ok(()));
        let map = &level.map;
        for [x, y, _] in map.positions() {
            for (next, sign) in [([x + 1, y, 0], '>'), ([x, y + 1, 0], 'v')] {
                if next[0] < map.size[0] && next[1] < map.size[1] {
                    pairs.extend(name(map.at([x, y, 0])).zip(name(map.at(next))).map(|(a, b)| format!("{a}{sign}{b}")));
                }
            }
        }
    }
    pairs
}

fn lost(before: &Generator, after: &Generator) -> Vec<String> {
    pairs(before).difference(&pairs(after)).cloned().collect()
}

#[test]
fn forbid_takes_out_just_its_pair_under_every_kind_of_rules() {
    let sources = [
        ("sockets.toml", ANY_OF_THREE, ""),
        ("lists.toml", BANDS, ""),
        ("set.xml", GUMIN, ""),
        ("wang.tsx", WANG, ""),
        ("rocks.txt", ROCKS, "model = 'adjacent'\nweight = 'b=8'\nresemble = false"),
        ("rocks.txt", ROCKS, "pattern-size = 2\nweight = 'b=8'\nresemble = false"),
    ];
    for (name, content, options) in sources {
        let plain = with(name, content, options);
        let sided = with(name, content, &format!("{options}\nforbid = 'b:b:north'"));
        assert_eq!(lost(&plain, &sided), ["bvb"], "{name} {options}");
        let all_round = with(name, content, &format!("{options}\nforbid = 'b:b'"));
        assert_eq!(lost(&plain, &all_round), ["b>b", "bvb"], "{name} {options}");
    }
}

#[test]
fn the_side_is_that_of_the_first_tile() {
    let plain = with("t.toml", ANY_OF_THREE, "");
    assert_eq!(lost(&plain, &with("t.toml", ANY_OF_THREE, "forbid = 'a:b:west|south'")), ["avb", "b>a"]);
}

#[test]
fn refinement_copies_nothing_forbidden_from_the_sample() {
    for model in ["adjacent", "overlapping"] {
        let found = pairs(&with("rocks.txt", ROCKS, &format!("model = '{model}'\nforbid = 'b:b'")));
        assert!(found.contains("a>b") && !found.contains("b>b") && !found.contains("bvb"), "{model}: {found:?}");
    }
}

#[test]
fn allow_adds_just_its_pair() {
    assert_eq!(lost(&with("t.toml", BANDS, "allow = 'a:c:east'"), &with("t.toml", BANDS, "")), ["a>c"]);
    let options = "model = 'adjacent'\nresemble = false\nedges = 'free'";
    let sample = "aaa\nabb\nabc\n";
    let allowed = with("s.txt", sample, &format!("{options}\nallow = 'c:a'"));
    assert!(pairs(&allowed).contains("c>a") && !pairs(&with("s.txt", sample, options)).contains("c>a"));
}

#[test]
fn the_narrower_exception_holds_and_a_flag_undoes_a_recipes() {
    let plain = with("t.toml", ANY_OF_THREE, "");
    let both = with("t.toml", ANY_OF_THREE, "forbid = 'a:b'\nallow = 'b:a:north'");
    assert_eq!(lost(&plain, &both), ["a>b", "b>a", "bva"]);
    let recipe = format!("forbid = ['a:b', 'c:c']\n{ANY_OF_THREE}");
    assert_eq!(lost(&plain, &with("t.toml", &recipe, "allow = 'a:b'")), ["c>c", "cvc"]);
}

#[test]
fn the_verifier_judges_exceptions_by_itself() {
    let generator = with("t.toml", BANDS, "forbid = 'a:b:east'\nallow = 'a:c:east'");
    let mut level: Level = generator.generate(0).unwrap();
    let mut verdict = |left, right| {
        level.map.tiles = [[left; 5], [right; 5]].concat().repeat(10);
        verify(&generator, &level).map_err(|violation| violation.position)
    };
    assert_eq!([verdict(0, 1), verdict(1, 0)], [Err([4, 0, 0]), Ok(())]);
    assert_eq!([verdict(0, 2), verdict(2, 0)], [Ok(()), Err([4, 0, 0])]);
}

#[test]
fn names_may_hold_colons() {
    let tiles = "[tiles.a]\nsockets = 'x'\ntags = ['is:wet']\n[tiles.b]\nsockets = 'x'\ntags = ['east']\n";
    let plain = with("t.toml", tiles, "");
    assert_eq!(lost(&plain, &with("t.toml", tiles, "forbid = 'is:wet:is:wet:east'")), ["a>a"]);
    assert_eq!(lost(&plain, &with("t.toml", tiles, "forbid = 'east:east'")), ["b>b", "bvb"]);
}

#[test]
fn no_map_holds_a_figure_of_the_negative_sample() {
    let folder = Folder::new();
    let negative = folder.write("bad.txt", "b??ab\nb????\n");
    let drawn = with("t.toml", ANY_OF_THREE, &format!("negative = '{}'", negative.display()));
    assert_eq!(lost(&with("t.toml", ANY_OF_THREE, ""), &drawn), ["a>b", "bvb"]);

    // Every pair of this figure stays, and only the lone rock goes.
    let negative = folder.write("lone.txt", "?a?\naba\n?a?\n");
    let options = "resemble = false\nweight = 'b=8'";
    let plain = with("rocks.txt", ROCKS, options);
    let without = with("rocks.txt", ROCKS, &format!("{options}\nnegative = '{}'", negative.display()));
    assert_eq!(lost(&plain, &without), [""; 0]);
    assert_eq!(without.model().rules.values(), plain.model().rules.values() - 1);
    let mut level = without.generate(0).unwrap();
    level.map.tiles.fill(0);
    level.map.tiles[44] = 1;
    assert_eq!(verify(&plain, &level), Ok(()));
    assert_eq!(verify(&without, &level).unwrap_err().position, [3, 3, 0]);
}

#[test]
fn a_bad_exception_is_refused_with_its_place_and_cure() {
    let folder = Folder::new();
    folder.write("t.toml", BANDS);
    folder.write("typo.toml", format!("forbid = ['a:b', 'a:d']\n{BANDS}"));
    folder.write("s.txt", "aaaa\nabba\nabca\naaaa\n");
    folder.write("big.txt", "????\n?aab\n");
    folder.write("odd.txt", "az\n");
    folder.fails("generate t.toml --forbid a", 2, &["--forbid", "A:B:SIDE"]);
    folder.fails("generate t.toml --forbid a:b:nort", 2, &["--forbid", "`north`"]);
    folder.fails("generate t.toml --forbid a:b:up", 2, &["side `up`"]);
    folder.fails("generate t.toml --allow z:b:north", 2, &["--allow", "tile `z`"]);
    folder.fails("generate typo.toml", 2, &["typo.toml", "tile `d`"]);
    folder.fails("generate t.toml --forbid a:b --allow b:a", 2, &["both forbid and allow", "narrower"]);
    folder.fails("generate s.txt --allow c:c", 2, &["--allow", "--model adjacent"]);
    folder.fails("generate s.txt --pattern-size 3 --forbid 'a:a|b|c'", 2, &["--forbid", "every window"]);
    folder.fails("generate t.toml --forbid 'a|b|c:a|b|c:east'", 4, &["without --forbid"]);
    folder.fails("generate t.toml --negative big.txt", 2, &["big.txt, cell 1,1", "3x1"]);
    folder.fails("generate s.txt --pattern-size 2 --negative big.txt", 2, &["--pattern-size 3"]);
    folder.fails("generate s.txt --negative odd.txt", 2, &["odd.txt, cell 1,0"]);
}

#[test]
fn an_exception_leaves_the_joins_of_a_large_tile_alone() {
    let tiles = "[tiles.a]\nsockets = 'x'\n[tiles.hall]\nsockets = 'x'\nsize = '2x1'\nweight = 9\n";
    let generator = with("t.toml", tiles, "forbid = 'hall:hall'\nallow = 'hall:a'\nborder = 'a'");
    let level = generator.generate(0).unwrap();
    assert_eq!(verify(&generator, &level), Ok(()));
    let rows = level.map.tiles.chunks(10);
    let runs: BTreeSet<&[u16]> =
        rows.flat_map(|row| row.split(|&tile| tile == 0)).filter(|run| !run.is_empty()).collect();
    assert_eq!(Vec::from_iter(runs), [[1, 2]]);
}

#[test]
fn a_pair_is_forbidden_where_a_mask_leaves_no_room_for_a_window() {
    let folder = Folder::new();
    let mask = folder.write("mask.txt", "##########\n#.#.#.#.#.\n#.#.#.#.#.\n..........\n##.##.##.#\n");
    let options =
        format!("mask = '{}'\nresemble = false\nedges = 'free'\nweight = 'b=99'\nforbid = 'b:b'", mask.display());
    let found = pairs(&with("rocks.txt", ROCKS, &options));
    assert!(found.contains("a>b") && !found.contains("b>b") && !found.contains("bvb"), "{found:?}");
}
