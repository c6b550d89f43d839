//! Constraints: every one under both models and every recovery mode, how they are written, and the
//! verifier's own check of each.

use wavemill::engine::{Status, TileId};
use wavemill::verify::verify;
use wavemill::{Generator, Level};

use crate::support::{Folder, generator};

/// Four tiles that may stand anywhere, so that only a constraint can make a map wrong.
const FREE: &str = r#"
walkable = ["B", "C", "D"]
tiles.A = { neighbours = ["A", "B", "C", "D"] }
tiles.B = { neighbours = ["B", "C", "D"] }
tiles.C = { neighbours = ["C", "D"], tags = "late" }
tiles.D = { neighbours = ["D"], tags = "late" }
"#;

/// Two tiles that only a checkerboard can be made of.
const CHESS: &str = "tiles.b = { neighbours = 'w' }\ntiles.w = {}";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("free.toml", FREE);
    folder.write("chess.toml", CHESS);
    folder
}

/// The verified levels of the first seeds, all of which must have one.
#[track_caller]
fn levels(generator: &Generator, seeds: u64) -> Vec<Level> {
    let levels: Vec<Level> = (0..seeds).map(|seed| generator.generate(seed).unwrap()).collect();
    levels.iter().for_each(|level| verify(generator, level).unwrap());
    levels
}

fn tile(generator: &Generator, name: &str) -> TileId {
    generator.tileset().id(name).unwrap()
}

fn tally(tiles: &[TileId], tile: TileId) -> usize {
    tiles.iter().filter(|&&other| other == tile).count()
}

#[test]
fn every_constraint_holds_under_both_models_every_recovery_mode_and_wrap() {
    let folder = Folder::new();
    let mask = folder.write("mask.txt", "..##..\n######\n######\n.####.\n");
    let paint = folder.write("paint.txt", "?????\n?ww??\n????W\n");
    let options = [
        "pin = ['2,3=water', '9..10,8=grass|forest']".to_owned(),
        "ban = ['forest', '0..4,..=water']".to_owned(),
        "border = ['north=water', 'south=grass']".to_owned(),
        format!("mask = '{}'\nborder = 'water'", mask.display()),
        format!("paint = '{}'\nlegend = 'W=water|sand'", paint.display()),
        "filler = 'rock'\npin = '2,3=forest'".to_owned(),
        "filler = 'sand'\ncount = 'sand=..40%'".to_owned(),
        "connect = true".to_owned(),
        "path = '1,1:12,9'".to_owned(),
        "path = 'sand:forest'".to_owned(),
        "count = ['water=30..40%', 'grass=5..']".to_owned(),
        "max-run = 'water=6'".to_owned(),
        "spacing = 'water:forest=5'".to_owned(),
        "mirror = 'xy'".to_owned(),
        "weight = ['0..6,..:water=9', '7..,..:water=0']".to_owned(),
        "mirror = 'x'\nconnect = true\ncount = 'water=20%..'\npin = '3,3=grass'".to_owned(),
    ];
    let mut solved = std::collections::BTreeMap::<_, usize>::new();
    for (source, options) in ["beach", "island"].iter().flat_map(|source| options.iter().map(move |one| (source, one)))
    {
        for (recover, wrap) in ["auto", "repair", "backtrack", "restart", "none"]
            .iter()
            .zip(["false", "true"].iter().cycle())
            .chain([(&"auto", &"true")])
        {
            let budget = if *recover == "auto" { "" } else { "budget = 50000" };
            let options = format!("size = '16x13'\nrecover = '{recover}'\nperiodic = {wrap}\n{budget}\n{options}");
            // Water and grass cannot meet across a seam.
            let options = if options.contains("north=") { options.replace("= true", "= 'x'") } else { options };
            let generator = generator(source, &options);
            let mut worker = generator.worker();
            for seed in 0..4 {
                match worker.run(seed).status {
                    Status::Solved => {
                        verify(&generator, worker.level()).unwrap_or_else(|fault| panic!("{options}\n{fault}"));
                        *solved.entry((*source, *recover)).or_default() += 1;
                    }
                    status => assert!(
                        status != Status::Impossible && *recover != "auto",
                        "{source} {seed}: {status:?}\n{options}"
                    ),
                }
            }
        }
    }
    // Each mode ran 64 jobs on each source, or more.
    assert!(solved.len() == 10 && solved.values().all(|&count| count >= 16), "{solved:?}");
}

#[test]
fn the_verifier_rejects_a_map_that_breaks_each_constraint() {
    let folder = folder();
    let (mask, paint) = (folder.write("mask.txt", "###\n###\n##.\n"), folder.write("paint.txt", "???\n?A?\n???\n"));
    let (mask, paint) = (format!("mask = '{}'", mask.display()), format!("paint = '{}'", paint.display()));
    let cases = [
        ("pin = '1,0=A'", "BAB BBB BBB", "ABA AAA AAA"),
        ("ban = '1..,..=A'", "ABB ABB ABB", "ABB ABB ABA"),
        ("border = 'A'", "AAA ABA AAA", "AAA ABB AAA"),
        ("border = 'south=A'", "BBB BBB AAA", "AAA AAA ABA"),
        (&mask, "AAA AAA AA_", "AAA AAA AAA"),
        (&mask, "AAA AAA AA_", "_AA AAA AA_"),
        (&paint, "BBB BAB BBB", "AAA ABA AAA"),
        ("connect = true", "BBA ABA ABB", "BAA ABA AAA"),
        ("connect = true", "AAA ABA AAA", "AAA AAA AAA"),
        ("connect = true\nperiodic = 'x'", "BAB AAA AAA", "BAA AAA BAA"),
        ("path = '0,0:2,0'", "BAB BBB AAA", "BAB BAB AAA"),
        ("path = 'C:D'", "CBD AAA BAB", "CBD AAA BAD"),
        ("path = 'C:D'", "CBD AAA AAA", "CBB AAA AAA"),
        ("count = 'A=2..3'", "AAB BBB BBB", "ABB BBB BBB"),
        ("count = 'A=..34%'", "AAA BBB BBB", "AAA ABB BBB"),
        ("max-run = 'A=2'", "AAB AAB BBA", "AAB AAB BAA"),
        ("max-run = 'A=1:x'\nperiodic = true", "ABB ABB ABB", "ABA BBB BBB"),
        ("spacing = 'A=3'", "ABB BBA BBB", "ABB BAB BBB"),
        ("spacing = 'A:C=2'\nperiodic = true", "AAB BBC BBC", "ABC BBB BBB"),
        ("mirror = 'x'", "ABA CDC BBB", "ABC CDC ABC"),
        ("mirror = 'y'", "ABC CDC ABC", "ABA CDC BBB"),
        ("weight = '0,0:A=0'", "BAA AAA AAA", "ABB BBB BBB"),
    ];
    for (options, good, bad) in cases {
        let generator = generator(folder.path("free.toml"), &format!("size = 3\n{options}"));
        let check = |drawing: &str| {
            let mut level = generator.generate(0).unwrap();
            let names = drawing.replace(' ', "");
            level.map.tiles =
                names.chars().map(|name| tile(&generator, &name.to_string().replace('_', "void"))).collect();
            verify(&generator, &level)
        };
        assert_eq!(check(good), Ok(()), "{options}");
        assert!(check(bad).is_err_and(|fault| fault.reason.contains("does not hold")), "{options}");
    }
}

#[test]
fn a_named_side_wins_over_the_ring_and_a_border_follows_the_mask() {
    let folder = folder();
    let inner = "--size 4x3 --ban '1..2,1=A|B|C'";
    assert_eq!(
        folder.ok(&format!("generate free.toml {inner} --border top=B --border A --border east=C")),
        "BBBC\nADDC\nAAAC\n"
    );
    folder.write("mask.txt", ".###\n####\n####\n###.\n");
    folder.ok("generate free.toml --mask mask.txt --border A --pin 1..2,1..2=B -o map.txt");
    assert_eq!(folder.read("map.txt"), " AAA\nABBA\nABBA\nAAA \n");
}

#[test]
fn a_solid_map_has_a_ground_a_sky_and_sides() {
    let folder = folder();
    folder.ok(
        "generate free.toml --size 3x3x3 --border sides=A --border ground=B --border sky=C --pin 1,1,1=D -o map.txt",
    );
    assert_eq!(folder.read("map.txt"), "BBB\nBBB\nBBB\n\nAAA\nADA\nAAA\n\nCCC\nCCC\nCCC\n");
    folder.ok("generate free.toml --size 3x3x3 --paint map.txt -o again.txt");
    assert_eq!(folder.read("again.txt"), folder.read("map.txt"));
}

#[test]
fn text_csv_and_png_paint_the_same_map_and_set_its_size() {
    let folder = folder();
    folder.write("p.txt", "A???\n??L?\n???B\n");
    folder.write("p.csv", "A,?,?,?\n?,?,C|D,?\n?,?,?,B\n");
    folder.write("blank.csv", "\u{feff}A;;;\r\n;; late ;\r\n;;;B\r\n\r\n");
    let tiles = generator(folder.path("free.toml"), "").tileset().tiles.clone();
    let mut image = image::RgbaImage::new(4, 3);
    for (x, y, colour) in [(0, 0, tiles[0].colour.0), (2, 1, [0, 255, 255, 255]), (3, 2, tiles[1].colour.0)] {
        image.put_pixel(x, y, image::Rgba(colour));
    }
    image.save(folder.path("p.png")).unwrap();
    for seed in 0..3 {
        let paint = |file: &str| folder.ok(&format!("generate free.toml --seed {seed} --paint {file}"));
        let map = paint("p.txt --legend L=late");
        let at = |x: usize, y: usize| map.as_bytes()[5 * y + x];
        assert!(map.len() == 15 && at(0, 0) == b'A' && b"CD".contains(&at(2, 1)) && at(3, 2) == b'B', "{map}");
        for file in ["p.csv", "blank.csv", "p.png --legend '#0ff=C|D'"] {
            assert_eq!(paint(file), map, "{file}");
        }
    }
    assert_eq!(folder.ok("generate free.toml --paint p.csv --size 9x5").len(), 50);
}

#[test]
fn a_picture_of_a_map_can_be_partly_erased_and_painted_again() {
    let folder = Folder::new();
    for (source, size) in [("roads", ""), ("terrain", "--size 10x6")] {
        folder.ok(&format!("generate {source} --size 10x6 -o whole.png"));
        let mut image = image::open(folder.path("whole.png")).unwrap().into_rgba8();
        let (whole, half) = (image.clone(), image.width() / 2);
        image.enumerate_pixels_mut().filter(|(x, ..)| *x > half).for_each(|(.., pixel)| pixel.0 = [0; 4]);
        image.save(folder.path("half.png")).unwrap();
        folder.ok(&format!("generate {source} {size} --paint half.png --seed 1 -o again.png"));
        let again = image::open(folder.path("again.png")).unwrap().into_rgba8();
        assert_eq!(again.dimensions(), whole.dimensions());
        assert!(
            again != whole && again.enumerate_pixels().all(|(x, y, pixel)| x >= half || pixel == whole.get_pixel(x, y))
        );
    }
}

#[test]
fn a_recipe_finds_its_drawings_beside_it() {
    let folder = folder();
    folder.write("levels/shape.txt", "##\n#.\n");
    folder.write(
        "levels/one.toml",
        "source = '../free.toml'\nmask = 'shape.txt'\nsize = 4\nban = 'A|late'\ncount = 'B=100%'",
    );
    folder.ok("generate levels/one.toml -o map.csv");
    assert_eq!(folder.read("map.csv"), "B,B,B,B\nB,B,B,B\nB,B,void,void\nB,B,void,void\n");
}

#[test]
fn the_filler_enters_only_after_a_contradiction() {
    let (plain, filled) = (generator("beach", "recover = 'none'"), generator("beach", "filler = 'rock'"));
    let (mut plain, mut relaxed) = (plain.worker(), 0);
    for level in levels(&filled, 60) {
        assert_eq!(tally(&level.map.tiles, tile(&filled, "rock")), level.filled);
        match plain.run(level.seed).status {
            Status::Solved => assert_eq!(level.map, plain.level().map),
            _ => relaxed += usize::from(level.filled > 0),
        }
    }
    assert!(relaxed > 0);
}

#[test]
fn a_known_tile_can_be_the_filler_where_no_limit_forbids_it() {
    let folder = folder();
    let options = "size = '3x1'\nfiller = 'w'\npin = ['0,0=b', '2,0=w']";
    let generator = generator(folder.path("chess.toml"), options);
    assert_eq!(levels(&generator, 1)[0].map.tiles, [0, 1, 1]);
}

#[test]
fn counts_far_from_nature_are_met_evenly_and_with_few_repairs() {
    for (source, name, bounds) in
        [("terrain", "water", "50%.."), ("terrain", "grass", "..10%"), ("beach", "forest", "200")]
    {
        let generator = generator(source, &format!("size = 40\nheuristic = 'scanline'\ncount = '{name}={bounds}'"));
        let (mut worker, mut quarters, mut contradictions) = (generator.worker(), [0; 4], 0);
        for seed in 0..30 {
            contradictions += worker.run(seed).contradictions;
            verify(&generator, worker.level()).unwrap();
            for (quarter, tiles) in quarters.iter_mut().zip(worker.level().map.tiles.chunks(400)) {
                *quarter += tally(tiles, tile(&generator, name));
            }
        }
        let (least, most) = (quarters.iter().min().unwrap(), quarters.iter().max().unwrap());
        assert!(2 * most < 3 * least && contradictions < 300, "{name}: {quarters:?}, {contradictions} contradictions");
    }
}

#[test]
fn counts_that_the_map_cannot_hold_are_proved_impossible() {
    let folder = folder();
    for counts in ["A=101..", "A=60%.. --count B=60%..", "late=..5 --count C=6..", "A=..3 --border A"] {
        folder.fails(&format!("generate free.toml --size 10 --count {counts}"), 4, &[]);
    }
}

#[test]
fn a_region_has_weights_of_its_own_and_overlapping_factors_multiply() {
    let folder = folder();
    let generator = generator(folder.path("free.toml"), "size = 90\nweight = ['..,..59:A=3', '..,30..59:A=3']");
    let level = &levels(&generator, 1)[0];
    for (band, share) in level.map.tiles.chunks(2700).zip([0.5, 0.75, 0.25]) {
        assert!((tally(band, 0) as f64 / 2700.0 - share).abs() < 0.05, "{share}");
    }
}

#[test]
fn a_turned_tile_mirrors_into_its_image() {
    for (axis, pairs) in [("x", ["╰╯", "╭╮", "├┤", "[]", "▌▐"]), ("y", ["╰╭", "╯╮", "┴┬", "╚╔", "▄▀"])]
    {
        let generator = generator("roads", &format!("size = 24\nmirror = '{axis}'"));
        let mut seen = 0;
        for Level { map, .. } in levels(&generator, 10) {
            for [x, y, _] in map.positions() {
                let glyph = |at| &*generator.tileset()[map.at(at)].glyph;
                let (own, across) =
                    (glyph([x, y, 0]), glyph(if axis == "x" { [23 - x, y, 0] } else { [x, 23 - y, 0] }));
                if let Some(pair) = pairs.iter().find(|pair| pair.contains(own)) {
                    assert!(own != across && pair.contains(across), "{own} faces {across}");
                    seen += 1;
                }
            }
        }
        assert!(seen > 100);
    }
}

#[test]
fn at_most_two_in_a_row_keeps_the_tile_out_from_between_two_painted_ones() {
    let folder = folder();
    let paint = folder.write("paint.txt", "A?A\n");
    let generator = generator(
        folder.path("free.toml"),
        &format!("paint = '{}'\nmax-run = 'A=2'\nrecover = 'none'", paint.display()),
    );
    assert!(levels(&generator, 200).iter().all(|level| matches!(level.map.tiles[..], [0, 1..=3, 0])));
}

#[test]
fn a_route_joins_two_pinned_doors() {
    levels(&generator("dungeon", "size = '32x24'\npin = ['4,4=door', '27,19=door']\npath = '4,4:27,19'"), 20);
}

#[test]
fn a_route_keeps_to_the_open_sides_of_turned_tiles() {
    levels(&generator("roads", "path = '1,1:30,18'"), 20);
    levels(&generator("roads", "path = 'house:inn'\ncount = ['house=1', 'inn=1']\nspacing = 'house:inn=15'"), 20);
}

#[test]
fn a_tile_of_weight_zero_is_never_chosen_but_can_be_pinned() {
    let folder = folder();
    let generator =
        generator(folder.path("free.toml"), "size = 9\ntiles.A.weight = 0\npin = '4,4=A'\ncount = 'B=40%..'");
    assert!(levels(&generator, 20).iter().all(|level| tally(&level.map.tiles, 0) == 1));
}

#[test]
fn tiles_named_like_the_notation_can_be_constrained() {
    let folder = Folder::new();
    folder.write("odd.txt", "==||::=:|=\n==||::=:|=\n");
    let options = "--model adjacent --size 3x1 --pin 0,0== --pin '1,0=|' --count :=1 --spacing :=2 --max-run ==1";
    assert_eq!(folder.ok(&format!("generate odd.txt {options}")), "=|:\n");
    folder.write("odd.csv", "a:1,b:2,a:1\nb:2,a:1,b:2\n");
    let options = "--model adjacent --size 2x1 --walkable a:1 --path a:1:b:2 --spacing a:1:b:2=1 --weight 0,0:a:1=0";
    folder.ok(&format!("generate odd.csv {options} -o map.csv"));
    assert_eq!(folder.read("map.csv"), "b:2,a:1\n");
}

#[test]
fn bad_constraints_exit_2_with_the_place_and_the_mend() {
    let folder = Folder::new();
    folder.write("odd.txt", "ww?\n?x?\n");
    folder.write("ragged.txt", "ww?\n?\nww?\n");
    folder.write("fine.txt", "ww?\n???\n");
    folder.write("nothing.txt", "..\n..\n");
    folder.write("bad.toml", "source = 'terrain'\npin = ['1,1=sand',\n  '2,99=sand']");
    folder.fails("generate bad.toml", 2, &["bad.toml:3", "y runs from 0 to 19"]);
    for (options, phrases) in [
        ("--pin 3,4=watr", ["--pin", "did you mean `water`"]),
        ("--pin 40,4=water", ["--pin", "x runs from 0 to 39"]),
        ("--pin 3=water", ["--pin", "X,Y"]),
        ("--pin water", ["--pin", "X,Y=TILE"]),
        ("--border sky=water", ["--border", "north"]),
        ("--border nort=water", ["--border", "north"]),
        ("--count water=9..3", ["--count", "MIN no more than MAX"]),
        ("--count water=120%", ["--count", "25%"]),
        ("--weight water=-1", ["--weight", "from 0"]),
        ("--weight water=nan", ["--weight", "from 0"]),
        ("--mirror z", ["--mirror", "x, y"]),
        ("--path 0,0", ["--path", "X,Y:X,Y"]),
        ("--path 0,0:1..2,3", ["--path", "more than one cell"]),
        ("--paint odd.txt", ["odd.txt, cell 1,1", "--legend"]),
        ("--paint ragged.txt", ["ragged.txt:2", "same length"]),
        ("--paint fine.txt --size 2", ["fine.txt", "--size"]),
        ("--paint missing.txt", ["missing.txt", "no such file"]),
        ("--mask nothing.txt", ["nothing.txt", "`#`"]),
        ("--legend W=water", ["--legend", "--paint"]),
    ] {
        folder.fails(&format!("generate terrain {options}"), 2, &phrases);
    }
    folder.write("chess.toml", CHESS);
    folder.fails("generate chess.toml --connect", 2, &["no tile is walkable", "--walkable"]);
}

#[test]
fn a_mask_is_read_as_a_spreadsheet_saves_it_and_must_have_an_outside() {
    let folder = Folder::new();
    let map = |mask: &str| {
        folder.write("mask.csv", mask);
        folder.ok("generate terrain --mask mask.csv")
    };
    for saved in ["0.0,1.0\n1.0,1.0\n", "sep=;\r\n0;1\r\n1;1\r\n", ",x\nx,x\n"] {
        assert_eq!(map(saved), map("0,1\n1,1\n"), "{saved}");
    }
    folder.write("mask.txt", "-#\n##\n");
    folder.fails("generate terrain --mask mask.txt", 2, &["mask.txt", "`-` and `#` are both inside"]);
}

#[test]
fn a_slip_in_the_notation_is_answered_with_the_right_form() {
    let folder = Folder::new();
    folder.fails("generate terrain --border water,sand", 2, &["'water|sand'"]);
    folder.fails("generate terrain --count 'water>=10'", 2, &["TILE=10.."]);
}

#[test]
fn a_known_filler_excuses_no_more_faults_than_cells_were_filled() {
    let folder = folder();
    let generator = generator(folder.path("chess.toml"), "size = '7x1'\nfiller = 'w'");
    let verdict = |filled| {
        let mut level = Level { filled, ..generator.generate(0).unwrap() };
        level.map.tiles = vec![0, 1, 1, 0, 1, 1, 0];
        verify(&generator, &level).is_ok()
    };
    assert_eq!([0, 1, 2].map(verdict), [false, false, true]);
}

#[test]
fn the_verifier_rejects_a_map_that_keeps_the_rules_but_not_the_ground() {
    let folder = Folder::new();
    let flat = folder.write("field.txt", ".....\n.....\n..*..\n..|..\n.....\n#####\n");
    let solid = folder.write("tree.txt", "###\n###\n###\n\n...\n.|.\n...\n\n...\n...\n...\n\n...\n...\n...\n");
    let cases = [
        (&flat, "size = 8"),
        (&flat, "size = 8\nperiodic-input = true"),
        (&flat, "size = 8\nperiodic-input = true\nperiodic = true"),
        (&solid, "size = '5x5x4'"),
    ];
    for (sample, options) in cases {
        let grounded = generator(sample, &format!("pattern-size = 2\nground = true\n{options}"));
        let mut level = levels(&grounded, 5).remove(0);
        level.map.tiles.fill(tile(&grounded, "."));
        verify(&generator(sample, &format!("pattern-size = 2\n{options}")), &level).unwrap();
        assert!(verify(&grounded, &level).is_err(), "{options}");
    }
}

#[test]
fn a_tile_that_cannot_touch_its_image_is_kept_off_the_seam_without_a_contradiction() {
    let folder = Folder::new();
    let rules = folder.write("dots.toml", "tiles.air.neighbours = ['air', 'dot']\ntiles.dot.weight = 9");
    for wrap in [false, true] {
        levels(&generator(&rules, &format!("size = 8\nmirror = 'xy'\nrecover = 'none'\nperiodic = {wrap}")), 20);
    }
}

#[test]
fn a_region_that_moves_after_a_backtrack_is_not_taken_for_a_stray() {
    let folder = Folder::new();
    let tiles = "[tiles.F]\neast = 'p'\n[tiles.W]\neast = 'q'\n[tiles.p]\neast = ['G', 'x']\n[tiles.q]\neast = 'G'\n[tiles.G]\n[tiles.x]";
    folder.write("row.toml", format!("axes = 1\nsize = 3\nwalkable = ['F', 'G']\n{tiles}"));
    for seed in 0..8 {
        let options = "--heuristic scanline --connect --count 'p|x=..1' --recover backtrack";
        assert_eq!(folder.ok(&format!("generate row.toml --seed {seed} {options}")), "WqG\n");
    }
}

#[test]
fn pins_that_a_filler_could_part_are_not_called_impossible() {
    let ran = Folder::new().run("generate terrain --size 3x1 --pin 0,0=water --pin 2,0=forest --filler rock");
    assert_eq!(ran.code, 3, "{}", ran.stderr);
}

#[test]
fn a_job_that_balances_counts_does_not_depend_on_the_one_before() {
    let folder = Folder::new();
    let batch = "batch terrain --size 6 --count water=12 --count forest=16 --count sand=4 --budget 300000 --jobs 40";
    for threads in [1, 4] {
        folder.run(&format!("{batch} --threads {threads} --out run{threads}"));
    }
    assert!(folder.read("run1/jobs.csv").contains("gave_up"));
    assert_eq!(folder.read("run1/jobs.csv"), folder.read("run4/jobs.csv"));
}
