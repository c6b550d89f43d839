//! The files that a designer draws: a mask, and a painted map to finish.

use std::path::Path;

use indexmap::IndexSet;
use wavemill_engine::{Grid, Map, TileId};

use super::{Demand, Kind, picture, select};
use crate::formats::{self, Native};
use crate::model::Sample;
use crate::recipe::{self, Colour, Recipe, Size};
use crate::{Error, Result, Source, Tile, Tileset, files};

/// A recipe's mask and painted file, each as large as it was drawn.
pub struct Drawings<'a> {
    /// 1 inside and 0 outside.
    mask: Option<(&'a Path, Map)>,
    paint: Option<(&'a Path, Painting)>,
}

/// A map of marks, and for each mark its name and the tiles that it allows, unless it is free.
struct Painting {
    marks: Map,
    meanings: Vec<Option<(String, Vec<TileId>)>>,
}

impl Painting {
    /// From the tiles that each cell allows, unless it is free.
    fn of(size: [usize; 3], cells: Vec<Option<Vec<TileId>>>, tileset: &Tileset) -> Result<Self> {
        let mut marks = IndexSet::new();
        let too_many = |_| Error::input("more than 65,536 different cells are painted").help("paint fewer");
        let tiles = cells.into_iter().map(|cell| TileId::try_from(marks.insert_full(cell).0).map_err(too_many));
        let tiles = tiles.collect::<Result<_>>()?;
        let meaning = |mut tiles: Vec<TileId>| {
            tiles.sort_unstable();
            (tiles.iter().take(4).map(|&tile| &*tileset[tile].name).collect::<Vec<_>>().join("|"), tiles)
        };
        Ok(Self { marks: Map { size, tiles }, meanings: marks.into_iter().map(|cell| cell.map(meaning)).collect() })
    }
}

impl<'a> Drawings<'a> {
    /// Reads the files, and gives the grid their size unless one is asked for.
    pub fn read(source: &'a Source, tileset: &Tileset, grid: &mut Grid) -> Result<Self> {
        let (asked, axes) = (&source.recipe.constraints, grid.axes());
        if asked.paint.is_none() && !asked.legend.is_empty() {
            let error = Error::input("there is no painted file for the legend to explain").at_key(&["legend"]);
            return Err(error.help("name one with --paint FILE"));
        }
        let mut drawings = Self { mask: None, paint: None };
        if let Some(path) = &asked.mask {
            drawings.mask = Some((path, mask(source, path, axes).map_err(|error| error.in_file(path))?));
        }
        if let Some(path) = &asked.paint {
            let entries = asked.legend.iter().map(|entry| Ok((&*entry.mark, select(tileset, &entry.tiles)?)));
            let legend = entries.collect::<Result<Vec<_>>>().map_err(|error| error.at_key(&["legend"]))?;
            let painting = painting(source, path, tileset, &legend, grid).map_err(|error| error.in_file(path))?;
            drawings.paint = Some((path, painting));
        }
        let drawn = drawings.paint.as_ref().map(|(_, painting)| &painting.marks);
        if let Some(drawn) = drawn.or(drawings.mask.as_ref().map(|(_, mask)| mask))
            && !is_size_given(source)?
        {
            // One layer is a floor plan, and says nothing of the height.
            let depth = if drawn.size[2] > 1 { drawn.size[2] } else { grid.size()[2] };
            *grid = Grid::new(&[drawn.size[0], drawn.size[1], depth][..axes])?.wrapping(grid.wrap());
        }
        Ok(drawings)
    }

    /// The sites outside the mask, which is stretched to fit the map.
    pub fn outside(&self, grid: &Grid) -> Result<Vec<usize>> {
        let Some((path, mask)) = &self.mask else { return Ok(Vec::new()) };
        let outside: Vec<usize> = (0..grid.sites()).filter(|&site| !is_inside(mask, grid, site)).collect();
        if outside.len() == grid.sites() {
            let error = Error::input("the mask leaves no cell inside the map").in_file(path);
            return Err(error.help("draw the inside with `#` in text, or in white in a PNG"));
        }
        Ok(outside)
    }

    /// A demand for each mark of the painted file, which lies in the map's first corner.
    pub fn painted(&self, grid: &Grid) -> Result<Vec<Demand>> {
        let Some((path, Painting { marks, meanings })) = &self.paint else { return Ok(Vec::new()) };
        if (0..3).any(|axis| marks.size[axis] > grid.size()[axis]) {
            let drawn = Size(marks.size[..if marks.size[2] > 1 { 3 } else { 2 }].to_vec());
            let error = Error::input(format!("the painted map is {drawn}, and does not fit in {}", Size::of(grid)));
            return Err(error.in_file(path).help("leave --size out, or make it larger"));
        }
        let mut sites = vec![Vec::new(); meanings.len()];
        for (site, &mark) in marks.positions().map(|at| grid.site(at)).zip(&marks.tiles) {
            if self.mask.as_ref().is_none_or(|(_, mask)| is_inside(mask, grid, site)) {
                sites[usize::from(mark)].push(site);
            }
        }
        let demands = meanings.iter().zip(sites).filter_map(|(meaning, sites)| {
            let (name, tiles) = meaning.clone()?;
            Some(Demand { label: format!("--paint {} (`{name}`)", path.display()), kind: Kind::Limit { sites, tiles } })
        });
        Ok(demands.collect())
    }
}

/// Whether a size is asked for along with the drawings or over them. That of a recipe below them,
/// such as a dataset's, does not count.
fn is_size_given(source: &Source) -> Result<bool> {
    let (mut layer, mut below) = (source.options.clone(), Some(recipe::resolve("".as_ref(), source.name.as_ref())));
    while layer.shape.size.is_none() && layer.constraints.paint.is_none() && layer.constraints.mask.is_none() {
        let Some(path) = below.filter(|path| files::extension(path) == "toml") else { break };
        layer = Recipe::parse(&path, &source.files.text(&path)?)?;
        below = layer.source.take();
    }
    Ok(layer.shape.size.is_some())
}

fn is_inside(mask: &Map, grid: &Grid, site: usize) -> bool {
    let at = grid.position(site);
    let centre = |axis: usize| (2 * at[axis] as u64 + 1) * mask.size[axis] as u64 / (2 * grid.size()[axis] as u64);
    mask.at(std::array::from_fn(|axis| centre(axis) as usize)) == 1
}

fn mask(source: &Source, path: &Path, axes: usize) -> Result<Map> {
    let Sample { tileset, mut map, .. } = marks(source, path, axes)?;
    let has_holes = tileset.tiles.iter().any(|mark| mark.colour.0[3] < 128);
    let is_inside = |mark: &Tile| match (&tileset.native, mark.colour.0) {
        (Native::Pixels, [.., alpha]) if has_holes => alpha >= 128,
        (Native::Pixels, [red, green, blue, _]) => red.max(green).max(blue) >= 128,
        _ => !["", " ", "."].contains(&&*mark.name) && mark.name.parse() != Ok(0.0),
    };
    let inside: Vec<bool> = tileset.tiles.iter().map(is_inside).collect();
    if inside.len() > 1 && !inside.contains(&false) {
        let (first, second) = (&tileset[0].name, &tileset[1].name);
        let error = Error::input(format!("no mark means outside: `{first}` and `{second}` are both inside the map"));
        return Err(error.help("draw the outside with `.` or `0`, or in a PNG leave it transparent or black"));
    }
    map.tiles.iter_mut().for_each(|mark| *mark = inside[usize::from(*mark)].into());
    Ok(map)
}

fn painting(
    source: &Source,
    path: &Path,
    tileset: &Tileset,
    legend: &[(&str, Vec<TileId>)],
    grid: &Grid,
) -> Result<Painting> {
    let (extension, axes) = (files::extension(path), grid.axes());
    if extension == "tmx" {
        let (size, cells) = formats::tiled::paint(source, path, tileset)?;
        return Painting::of(size, cells, tileset);
    } else if extension == "png"
        && let Some((size, cells)) = picture::cells(&formats::png::image(&source.files, path)?, tileset, grid)
    {
        return Painting::of(size, cells, tileset);
    }
    let Sample { tileset: drawn, map, .. } = marks(source, path, axes)?;
    let is_picture = matches!(drawn.native, Native::Pixels);
    let meaning = |mark: &Tile| {
        let is_mark = |text: &str| text == mark.name || is_picture && text.parse::<Colour>() == Ok(mark.colour);
        let is_look = |tile: &Tile| match drawn.native {
            Native::Pixels => tile.colour == mark.colour,
            Native::Text => tile.glyph == mark.name,
            _ => false,
        };
        let alike: Vec<TileId> = tileset.iter().filter(|(_, tile)| is_look(tile)).map(|(id, _)| id).collect();
        match legend.iter().rfind(|(text, _)| is_mark(text)) {
            Some((_, tiles)) => Ok(Some(tiles.clone())),
            None if ["?", ""].contains(&&*mark.name) || is_picture && mark.colour.0[3] == 0 => Ok(None),
            None if !alike.is_empty() => Ok(Some(alike)),
            None => select(tileset, &mark.name).map(Some),
        }
    };
    let meanings = drawn.iter().map(|(id, mark)| match meaning(mark) {
        Ok(tiles) => Ok(tiles.map(|tiles| (mark.name.clone(), tiles))),
        Err(error) => {
            let first = map.positions().find(|&at| map.at(at) == id).unwrap_or_default();
            let cell = first[..axes.max(2)].iter().map(usize::to_string).collect::<Vec<_>>().join(",");
            Err(unknown_mark(error, mark, &drawn.native, tileset).in_place(format!("{}, cell {cell}", path.display())))
        }
    });
    Ok(Painting { meanings: meanings.collect::<Result<_>>()?, marks: map })
}

/// Lists what the file's format can say, which for text and pictures is not the tiles' names.
fn unknown_mark(error: Error, mark: &Tile, format: &Native, tileset: &Tileset) -> Error {
    let (free, look): (_, fn(&Tile) -> String) = match format {
        Native::Pixels => ("transparency", |tile| tile.colour.to_string()),
        Native::Text => ("`?`", |tile| tile.glyph.clone()),
        _ => return error,
    };
    let known: Vec<String> = tileset.tiles.iter().take(16).map(|tile| format!("`{}`", look(tile))).collect();
    let (known, name) = (known.join(", "), &mark.name);
    error.help(format!("use {free} for a free cell, a tile such as {known}, or --legend '{name}=TILE'"))
}

/// Reads a drawing as a sample is read, with a tile for each of its marks.
fn marks(source: &Source, path: &Path, axes: usize) -> Result<Sample> {
    let mut source = source.clone();
    source.recipe.shape.axes = Some(axes);
    match &*files::extension(path) {
        "csv" => formats::csv::read_drawing(&source, path),
        "txt" | "png" => formats::read(&source, path),
        other => Err(Error::input(format!("a drawing cannot be a .{other} file"))
            .help("use .txt, .csv or .png, or for --paint also .tmx")),
    }
}
