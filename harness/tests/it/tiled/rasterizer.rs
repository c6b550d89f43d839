//! Tiled itself as the judge of what we write and draw.

use std::process::Command;

use super::*;
use crate::support::corpus;

/// Writes the level, and checks that Tiled draws the file as we draw the level, to within `slack` of 255.
#[track_caller]
fn tiled_agrees(generator: &Generator, level: &Level, slack: u8) {
    let folder = Folder::new();
    save(generator, level, &folder.path("level.tmx"));
    let mut rasterizer = Command::new("tmxrasterizer");
    rasterizer.env("QT_QPA_PLATFORM", "offscreen").arg("--no-smoothing");
    let ran = rasterizer.args([folder.path("level.tmx"), folder.path("theirs.png")]).output().unwrap();
    let name = &generator.source().name;
    assert!(ran.status.success(), "{name}: {}", String::from_utf8_lossy(&ran.stderr));
    let (ours, theirs) = (draw(generator, level), image::open(folder.path("theirs.png")).unwrap().into_rgba8());
    assert_eq!(ours.dimensions(), theirs.dimensions(), "{name}");
    for ((x, y, ours), theirs) in ours.enumerate_pixels().zip(theirs.pixels()) {
        let close = (0..4).all(|part| ours[part].abs_diff(theirs[part]) <= slack);
        assert!(close || (ours[3], theirs[3]) == (0, 0), "{name} at {x},{y}: we draw {ours:?}, Tiled {theirs:?}");
    }
}

#[test]
#[ignore = "needs Tiled's tmxrasterizer"]
fn tiled_draws_our_own_maps_as_we_do() {
    for (dataset, options) in [("garden", ""), ("garden", "wang-set = 'Ground'"), ("roads", "")] {
        let generator = generator(dataset, options);
        tiled_agrees(&generator, &generator.generate(0).unwrap(), 0);
    }
    let folder = studio(r#"<tile id="1"><animation><frame tileid="5" duration="9"/></animation></tile>"#);
    let sets = r#"<tileset firstgid="9" name="tall" tilewidth="3" tileheight="6" spacing="1" margin="1">
        <tileoffset x="2" y="-1"/><image source="sheet.png" trans="202063"/></tileset>
        <tileset firstgid="30" name="collection" tilewidth="16" tileheight="8"><tile id="4"><image source="sheet.png"/></tile></tileset>"#;
    let ground = layer("ground", [1, 2, 3 | D, 4 | H, 5 | V, 6 | D | H]);
    let upper = layer("upper", [34 | V, 10 | D, 9, 11 | D | V, 34 | D | H | V, 10 | H]);
    let image = r#"<imagelayer name="sky" offsetx="-1"><image source="sheet.png"/></imagelayer>"#;
    let cases = [
        (r#"orientation="orthogonal""#, r#"visible="0""#, 0),
        (r#"orientation="orthogonal" renderorder="left-up""#, r#"offsetx="-3" offsety="5""#, 0),
        (r#"orientation="orthogonal" renderorder="left-down""#, "", 0),
        (r#"orientation="orthogonal" renderorder="right-up""#, "", 0),
        (r#"orientation="isometric""#, "", 0),
        (r#"orientation="orthogonal""#, r#"offsetx="2.25" offsety="-1.75""#, 0),
        (r#"orientation="orthogonal""#, r#"opacity="0.6""#, 2),
        (r#"orientation="orthogonal""#, r##"tintcolor="#80ff40""##, 1),
    ];
    for (index, (kind, group, slack)) in cases.into_iter().enumerate() {
        let file = map(&format!("{TILESET}{sets}{image}{ground}<group {group}>{upper}</group>"));
        let generator =
            generator(folder.write(&format!("{index}.tmx"), file.replace(r#"orientation="orthogonal""#, kind)), "");
        tiled_agrees(&generator, &sample(&generator), slack);
    }
    for cell in
        [r#"tilewidth="5" tileheight="3""#, r#"tilewidth="3" tileheight="4""#, r#"tilewidth="4" tileheight="3""#]
    {
        let file = map(&format!("{TILESET}{}", layer("a", [1, 2, 3, 4, 5, 6]))).replace("orthogonal", "isometric");
        let generator = generator(folder.write("odd.tmx", file.replace(r#"tilewidth="4" tileheight="4""#, cell)), "");
        tiled_agrees(&generator, &sample(&generator), 0);
    }
}

#[test]
#[ignore = "needs WAVEMILL_CORPUS"]
fn every_map_of_the_corpus_gives_valid_levels_that_tiled_draws_as_we_do() {
    let folders = ["tiled", "tiled/encodings", "tiled/grass"].map(|folder| std::fs::read_dir(corpus(folder)).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let maps: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "tmx")).collect();
    assert!(maps.len() >= 15);
    for path in maps {
        let generator = generator(&path, "");
        let levels: Vec<Level> = (0..3).map(|seed| generator.generate(seed).unwrap()).collect();
        levels.iter().for_each(|level| verify(&generator, level).unwrap());
        tiled_agrees(&generator, &sample(&generator), 0);
        tiled_agrees(&generator, &levels[0], 0);
    }
    let sets = [
        ("orthogonal-outside.tmx", "Terrains"),
        ("grass/grass_biome.tsx", "Terrains"),
        ("encodings/tilesheet_wangsets.tsx", "Wall"),
    ];
    for (file, set) in sets {
        let generator = generator(corpus("tiled").join(file), &format!("wang-set = '{set}'"));
        let level = generator.generate(0).unwrap();
        verify(&generator, &level).unwrap();
        tiled_agrees(&generator, &level, 0);
    }
}
