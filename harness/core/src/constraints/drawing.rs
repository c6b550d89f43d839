//! The files that a designer draws: a mask, and a painted map to finish.

mod negative;

use std::path::Path;

use indexmap::IndexSet;
use wavemill_engine::{Grid, Map, TileId};

use super::picture::{self, Purpose};
use super::{ConstraintKind, Drawn, Meanings, ResolvedConstraint, mask, select};
use crate::base::{Error, Result, files};
use crate::import::grid::{self, Header, NameGrid, Options, Role};
#[cfg(feature = "tiled")]
use crate::import::tiled;
use crate::import::{png, sample};
use crate::recipe::{self, Recipe, Size, Source};
use crate::tiles::{Colour, Native, Tile, Tileset};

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
    had_header: bool,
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
        let meanings = marks.into_iter().map(|cell| cell.map(meaning)).collect();
        Ok(Self { marks: Map { size, tiles }, meanings, had_header: false })
    }
}

impl<'a> Drawings<'a> {
    /// Reads the files, and gives the grid their size unless one is asked for.
    pub fn read(source: &'a Source, tileset: &mut Tileset, grid: &mut Grid) -> Result<Self> {
        let (asked, axes) = (&source.recipe.constraints, grid.axes());
        if asked.paint.is_none() && source.recipe.refining.guide.is_none() && !asked.legend.is_empty() {
            let error = Error::input("there is no painted file or guide for the legend to explain").at_key(&["legend"]);
            return Err(error.help("name one with --paint FILE"));
        }
        let mut drawings = Self { mask: None, paint: None };
        let options = |role| Options { role, has_layers: axes == 3, header: Header::of(&source.recipe) };
        let mut had_header = false;
        if let Some(path) = &asked.mask {
            let drawn = grid::read(&source.files, path, options(Role::Mask))?;
            had_header |= drawn.had_header;
            drawings.mask = Some((path, mask::inside(drawn, path)?));
        }
        if let Some(path) = &asked.paint {
            let entries = asked.legend.iter().map(|entry| Ok((&*entry.mark, select(tileset, &entry.tiles)?)));
            let legend = entries.collect::<Result<Vec<_>>>().map_err(|error| error.at_key(&["legend"]))?;
            let painting = painting(source, path, tileset, &legend, grid, options(Role::Paint));
            let painting = painting.map_err(|error| error.in_file(path))?;
            had_header |= painting.had_header;
            drawings.paint = Some((path, painting));
        }
        if !had_header {
            refuse_idle_header(source, options(Role::Paint))?;
        }
        let drawn = drawings.paint.as_ref().map(|(_, painting)| &painting.marks);
        if let Some(drawn) = drawn.or(drawings.mask.as_ref().map(|(_, mask)| mask))
            && source.recipe.refining.from.is_none()
            && !is_size_given(source)?
        {
            // One layer is a floor plan, and says nothing of the height.
            let depth = if drawn.size[2] > 1 { drawn.size[2] } else { grid.size()[2] };
            *grid = Grid::new(&[drawn.size[0], drawn.size[1], depth][..axes])?.wrapping(grid.wrap()).on(grid.lattice());
        }
        Ok(drawings)
    }

    /// The drawings without their files' and marks' names.
    pub fn into_drawn(self) -> Drawn {
        let paint = self.paint.map(|(_, painting)| {
            let meanings = painting.meanings.into_iter().map(|meaning| meaning.map(|(_, tiles)| tiles));
            (painting.marks, meanings.collect())
        });
        Drawn { mask: self.mask.map(|(_, mask)| mask), paint }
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

    /// A constraint for each mark of the painted file, which lies in the map's first corner.
    pub fn painted(&self, grid: &Grid) -> Result<Vec<ResolvedConstraint>> {
        let Some((path, Painting { marks, meanings, .. })) = &self.paint else { return Ok(Vec::new()) };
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
        let constraints = meanings.iter().zip(sites).filter_map(|(meaning, sites)| {
            let (name, tiles) = meaning.clone()?;
            Some(ResolvedConstraint {
                label: format!("--paint {} (`{name}`)", path.display()),
                kind: ConstraintKind::Allow { sites, tiles },
            })
        });
        Ok(constraints.collect())
    }
}

/// A file that is drawn as a painted one is, for another use: its marks, and what each means.
fn marks(source: &Source, path: &Path, tileset: &Tileset, grid: &Grid) -> Result<(Map, Meanings)> {
    let options = Options { role: Role::Paint, has_layers: grid.axes() == 3, header: Header::Unknown };
    // A painted Tiled map leaves its objects with the tileset, and this one must not.
    let painting = painting(source, path, &mut tileset.clone(), &[], grid, options)?;
    Ok((painting.marks, painting.meanings.into_iter().map(|meaning| meaning.map(|(_, tiles)| tiles)).collect()))
}

/// Whether a size is asked for along with the drawings or over them. That of a recipe below them,
/// such as a dataset's, does not count.
pub(super) fn is_size_given(source: &Source) -> Result<bool> {
    let (mut layer, mut below) = (source.options.clone(), Some(recipe::resolve("".as_ref(), source.name.as_ref())));
    let has_drawing = |layer: &Recipe| {
        layer.constraints.paint.is_some() || layer.constraints.mask.is_some() || layer.refining.from.is_some()
    };
    while layer.shape.size.is_none() && !has_drawing(&layer) {
        let Some(path) = below.filter(|path| files::extension(path) == "toml") else { break };
        layer = Recipe::parse(&path, &source.files.text(&path)?)?;
        below = layer.only_source().map(ToOwned::to_owned);
    }
    Ok(layer.shape.size.is_some())
}

fn is_inside(mask: &Map, grid: &Grid, site: usize) -> bool {
    let at = grid.position(site);
    let centre = |axis: usize| (2 * at[axis] as u64 + 1) * mask.size[axis] as u64 / (2 * grid.size()[axis] as u64);
    mask.at(std::array::from_fn(|axis| centre(axis) as usize)) == 1
}

/// Refuses `header` unless a sample, level or guide has one, given that no mask or painted file has.
fn refuse_idle_header(source: &Source, drawn: Options) -> Result<()> {
    let recipe = &source.recipe;
    let samples = recipe.source.iter().map(|path| (path, sample::options(source)));
    let others = recipe.refining.from.iter().chain(&recipe.refining.guide).map(|path| (path, drawn));
    let tables: Vec<_> = samples.chain(others).filter(|(path, _)| files::extension(path) == "csv").collect();
    let message = match (Header::of(recipe), tables.first()) {
        (Header::Unknown | Header::Absent, _) | (Header::Present, Some(_)) => return Ok(()),
        (Header::Present, None) => {
            "`header` is for .csv files, and no level, guide, sample, mask or painted file is one"
        }
        (Header::Possible, _) => {
            for (path, options) in tables {
                if grid::read(&source.files, path, options)?.had_header {
                    return Ok(());
                }
            }
            "none of the .csv files begins with a row that names each column"
        }
    };
    Err(Error::input(message).at_key(&["header"]).help("leave it out, and remove any line that is no row of the grid"))
}

/// Each mark of a legend, and its tiles.
pub(super) type Legend<'a> = [(&'a str, Vec<TileId>)];

fn painting(
    source: &Source,
    path: &Path,
    tileset: &mut Tileset,
    legend: &Legend<'_>,
    grid: &Grid,
    options: Options,
) -> Result<Painting> {
    let extension = files::extension(path);
    #[cfg(feature = "tiled")]
    if tiled::is_map(path) {
        let painted = tiled::paint(source, path, tileset)?;
        tileset.painted_map = Some(painted.template.into());
        return Painting::of(painted.size, painted.sites, tileset);
    }
    if extension == "png"
        && let Some((size, cells)) =
            picture::cells(&png::image(&source.files, path)?, tileset, grid, Purpose::Paint, path)?
    {
        return Painting::of(size, cells, tileset);
    }
    let read = |options| interpret(grid::read(&source.files, path, options)?, path, tileset, legend);
    match read(options) {
        // Only the tiles tell a header of words from a painted row.
        Err(error) if options.header == Header::Possible => {
            read(Options { header: Header::Present, ..options }).map_err(|_| error)
        }
        painting => painting,
    }
}

fn interpret(drawn: NameGrid, path: &Path, tileset: &Tileset, legend: &Legend<'_>) -> Result<Painting> {
    let mut meanings = Vec::new();
    for (id, mark) in drawn.names.iter().enumerate() {
        let tiles = meaning(mark, &drawn.format, tileset, legend)
            .map_err(|error| unknown_mark(error, mark, &drawn.format, tileset).in_place(drawn.first_place(id, path)))?;
        meanings.push(tiles.map(|tiles| (mark.clone(), tiles)));
    }
    Ok(Painting { marks: drawn.map, meanings, had_header: drawn.had_header })
}

/// The tiles that a mark allows, unless it is free.
pub(super) fn meaning(
    mark: &str,
    format: &Native,
    tileset: &Tileset,
    legend: &Legend<'_>,
) -> Result<Option<Vec<TileId>>> {
    let colour = if matches!(format, Native::Pixels) { mark.parse::<Colour>().ok() } else { None };
    let is_mark = |text: &str| text == mark || colour.is_some() && text.parse().ok() == colour;
    if let Some((_, tiles)) = legend.iter().rfind(|(text, _)| is_mark(text)) {
        return Ok(Some(tiles.clone()));
    }
    if ["?", ""].contains(&mark) || colour.is_some_and(|colour| colour.0[3] == 0) {
        return Ok(None);
    }
    let looks_so = |tile: &Tile| Some(tile.colour) == colour || matches!(format, Native::Text) && tile.glyph == mark;
    let alike: Vec<TileId> = tileset.iter().filter(|(_, tile)| looks_so(tile)).map(|(id, _)| id).collect();
    if !alike.is_empty() {
        return Ok(Some(alike));
    }
    if mark.trim().is_empty() && tileset.id(mark).is_none() {
        return Ok(None);
    }
    let plain = grid::whole_number(mark).filter(|_| tileset.id(mark).is_none());
    match select(tileset, plain.as_deref().unwrap_or(mark)) {
        // -1 is a free cell, unless it is a tile.
        Err(_) if Role::Paint.spells_blank(mark) => Ok(None),
        tiles => tiles.map(Some),
    }
}

/// Lists what the file's format can say, which for text and pictures is not the tiles' names.
pub(super) fn unknown_mark(error: Error, mark: &str, format: &Native, tileset: &Tileset) -> Error {
    let (free, look): (_, fn(&Tile) -> String) = match format {
        Native::Pixels => ("transparency", |tile| tile.colour.to_string()),
        Native::Text => ("`?`", |tile| tile.glyph.clone()),
        _ => return error,
    };
    let known: Vec<String> = tileset.tiles.iter().take(16).map(|tile| format!("`{}`", look(tile))).collect();
    let known = known.join(", ");
    error.help(format!("use {free} for a free cell, a tile such as {known}, or --legend '{mark}=TILE'"))
}
