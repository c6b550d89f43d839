//! Finding the mirror images of a map's tiles.

use super::*;

#[test]
fn a_mirrored_garden_keeps_its_ponds_and_hedges() {
    let generator = generator("garden", "mirror = 'x'\nsize = 16");
    let levels: Vec<Level> = (0..12).map(|seed| generator.generate(seed).unwrap()).collect();
    for (corner, image) in [("17", "18"), ("1", "2")] {
        let tileset = generator.tileset();
        assert_eq!(tileset[tileset[tileset.id(corner).unwrap()].mirrors[0]].name, image);
    }
    for class in ["pond", "hedge"] {
        let tiles = generator.tileset().select(class).unwrap();
        assert!(levels.iter().any(|level| level.map.tiles.iter().any(|tile| tiles.contains(tile))), "{class}");
    }
}

#[test]
fn mirror_images_are_found_from_art_and_a_warning_names_the_tiles_that_have_none() {
    let folder = studio("");
    let rows = [[1; 4], [1, 2, 3, 1], [1; 4]].concat();
    let file = with_data(&packed("", &rows)).replace(r#"width="3" height="2""#, r#"width="4" height="3""#);
    let path = folder.write("map.tmx", file);
    // Tile 1 has a bright bar on its left, and tile 2 one in the column given.
    let draw_sheet = |bar: u32| {
        let sheet =
            RgbaImage::from_fn(16, 8, |x, y| Rgba([if x == 4 || x == 8 + bar { 250 } else { y as u8 }, 0, 0, 255]));
        sheet.save(folder.path("sheet.png")).unwrap();
    };
    draw_sheet(3);
    let found = generator(&path, "mirror = 'x'\nmodel = 'adjacent'");
    assert_eq!(found.tileset().tiles.iter().map(|tile| tile.mirrors[0]).collect::<Vec<_>>(), [0, 2, 1]);
    assert!(!folder.run("generate map.tmx --model adjacent --mirror x").stderr.contains("mirror image"));
    draw_sheet(1);
    folder.fails("generate map.tmx --model adjacent --mirror x", 0, &["no mirror image was found for `1` or `2`"]);
}
