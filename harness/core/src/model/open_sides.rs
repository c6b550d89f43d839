//! The sides through which a walk leaves a tile that has no `opens`.
//!
//! Sides that may touch are one kind of edge: a socket, or a set that the allowed pairs join. An edge
//! that goes all round a plain tile is that tile's ground, and is open or closed as the tile is. So the
//! banks of a river, which meet grass, are closed, and what is left of its sides is its course.

use image::RgbaImage;
use rustc_hash::{FxHashMap, FxHashSet};
use wavemill_engine::{Direction, Rules, TileId};

use crate::base::{Error, Result};
use crate::tiles::socket::{Hand, Socket};
use crate::tiles::tileset::ALL_SIDES;
use crate::tiles::transform::Transforms;
use crate::tiles::{Art, Tile, Tileset};

/// [`Tile::opens`] of a tile whose sides differ, where nothing tells which are open.
const UNKNOWN_SIDES: u8 = ALL_SIDES | 1 << 6;

/// A kind of edge.
type Edge = usize;

/// What the rules say of one tile's sides.
struct Outline {
    /// By direction. None for a handed socket, which is partly one thing and partly another, so is never closed.
    edges: Vec<Option<Edge>>,
    /// Whether it is the same all round.
    is_plain: bool,
}

/// What is known of the kinds of edge.
struct Verdicts {
    /// Those round a plain tile that is walkable.
    ground: FxHashSet<Edge>,
    /// Those round a plain tile that is not, and the courses of lines that are not, such as a river under a bridge.
    closed: FxHashSet<Edge>,
    /// The courses of walkable lines.
    courses: FxHashSet<Edge>,
    /// Those of tiles that stand on walkable ground, such as the verge of a road.
    on_ground: FxHashSet<Edge>,
}

/// Sets the open sides of each tile of flat rules that states none, or marks them as unknown. A tile
/// that is not walkable gets them too, since it becomes walkable if it ends a path.
pub fn infer(tileset: &mut Tileset, rules: &Rules, sockets: &[Vec<Socket>]) {
    let (lattice, sides) = (tileset.lattice, tileset.lattice.turns());
    let outlines = outlines(tileset, rules, sockets);
    let verdicts = Verdicts::new(tileset, &outlines);
    let line_edges = line_edges(tileset, &outlines);
    // Where every tile is walkable, only a closed side could make a walk worth asking about.
    let has_obstacles = tileset.tiles.iter().any(|tile| !tile.walkable);
    for (tile, outline) in tileset.tiles.iter_mut().zip(&outlines) {
        if tile.opens != ALL_SIDES || outline.is_plain || tile.part.is_some() {
            continue;
        }
        let opens = sides_where(sides, |side| outline.edges[side].is_none_or(|edge| !verdicts.closed.contains(&edge)));
        let kinds = outline.kinds_except(&verdicts.closed);
        let is_known = |edge: &Edge| verdicts.ground.contains(edge) || verdicts.courses.contains(edge);
        let is_settled = if has_obstacles {
            kinds.iter().any(|edge| is_known(edge) || verdicts.on_ground.contains(edge))
        } else {
            kinds.iter().all(is_known)
        };
        let has_rival_edges = kinds.len() > 1 && !is_settled && kinds.iter().any(|edge| line_edges.contains(edge));
        if opens != 0 && !has_rival_edges {
            if opens.count_ones() < sides as u32 {
                tile.opens = opens;
            }
        } else if let Some(opens) = drawn_sides(tile).filter(|_| !lattice.is_hex()) {
            tile.opens = opens;
        } else if tile.walkable {
            tile.opens = UNKNOWN_SIDES;
        }
    }
}

/// Refuses a walk over tiles of which neither the recipe, the rules nor the art says where they lead.
pub fn require_known_sides(tileset: &Tileset) -> Result<()> {
    let is_unknown = |tile: &&Tile| tile.walkable && tile.opens == UNKNOWN_SIDES;
    let Some(tile) = tileset.tiles.iter().find(is_unknown) else { return Ok(()) };
    let name = tile.family();
    let [one, other] = [Direction::North, Direction::South].map(|way| tileset.lattice.name(way));
    let help = format!(
        "give it `opens`, the sides that lead on, such as [tiles.{name:?}] opens = [{one:?}, {other:?}]; \
         for an .xml tileset, write that in a recipe with source = \"FILE\""
    );
    Err(Error::input(format!("the rules do not tell by which sides a walk may leave `{name}`")).help(help))
}

fn sides_where(sides: usize, is_open: impl Fn(usize) -> bool) -> u8 {
    (0..sides).filter(|&side| is_open(side)).map(|side| 1 << side).sum()
}

impl Outline {
    /// Its kinds of edge, each once, but for those in `left_out`.
    fn kinds_except(&self, left_out: &FxHashSet<Edge>) -> Vec<Edge> {
        let mut kinds: Vec<Edge> =
            self.edges.iter().copied().flatten().filter(|edge| !left_out.contains(edge)).collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds
    }

    /// The one kind of edge that it has besides those `beside` it, if it has both.
    fn course(&self, beside: &FxHashSet<Edge>) -> Option<Edge> {
        let has_banks = self.edges.iter().flatten().any(|edge| beside.contains(edge));
        match self.kinds_except(beside)[..] {
            [edge] if has_banks => Some(edge),
            _ => None,
        }
    }
}

impl Verdicts {
    fn new(tileset: &Tileset, outlines: &[Outline]) -> Self {
        let tiles = |walkable: bool| {
            let tiles = tileset.tiles.iter().zip(outlines).filter(move |(tile, _)| tile.walkable == walkable);
            tiles.map(|(_, outline)| outline)
        };
        let plain_edges =
            |walkable| tiles(walkable).filter(|outline| outline.is_plain).filter_map(|outline| outline.edges[0]);
        let ground: FxHashSet<Edge> = plain_edges(true).collect();
        let mut closed: FxHashSet<Edge> = plain_edges(false).filter(|edge| !ground.contains(edge)).collect();
        let courses: FxHashSet<Edge> = tiles(true).filter_map(|outline| outline.course(&closed)).collect();
        let other_courses: Vec<Edge> = tiles(false).filter_map(|outline| outline.course(&closed)).collect();
        // A crossing is a tile that has a walkable course too. Any other tile has only this edge to be walked by.
        let needed: FxHashSet<Edge> = tiles(true)
            .map(|outline| outline.kinds_except(&closed))
            .filter(|kinds| !kinds.iter().any(|edge| courses.contains(edge)))
            .flatten()
            .collect();
        closed.extend(other_courses.into_iter().filter(|edge| !courses.contains(edge) && !needed.contains(edge)));
        let on_ground = tiles(true)
            .map(|outline| outline.kinds_except(&closed))
            .filter(|kinds| kinds.iter().any(|edge| ground.contains(edge)))
            .flatten()
            .collect();
        Self { ground, closed, courses, on_ground }
    }
}

/// The edges of walkable tiles that may be parts of lines: those that lie both across and down the map,
/// and those of corners. Rows of crops and layers of rock have neither.
fn line_edges(tileset: &Tileset, outlines: &[Outline]) -> FxHashSet<Edge> {
    let mut first_axis = FxHashMap::default();
    let mut found = FxHashSet::default();
    for (tile, outline) in tileset.tiles.iter().zip(outlines) {
        if tile.walkable && !outline.is_plain {
            for (side, edge) in outline.edges.iter().enumerate() {
                found.extend(edge.filter(|&edge| *first_axis.entry(edge).or_insert(side / 2) != side / 2));
            }
            if outline.edges.chunks(2).filter(|facing| facing[0] != facing[1]).count() > 1 {
                found.extend(outline.edges.iter().flatten());
            }
        }
    }

    found
}

fn outlines(tileset: &Tileset, rules: &Rules, sockets: &[Vec<Socket>]) -> Vec<Outline> {
    let (sides, transforms) = (tileset.lattice.turns(), Transforms(tileset.lattice));
    let sockets_of = |tile: usize| sockets.get(tile).map_or(&[][..], Vec::as_slice);
    let is_even = |tile: usize| {
        let beside = |side: usize| rules.neighbours(tile, Direction::ALL[side]);
        (1..sides).all(|side| beside(side).eq(beside(0)))
    };
    let mut families = FxHashMap::<&str, Vec<TileId>>::default();
    for (id, tile) in tileset.iter() {
        families.entry(tile.family()).or_default().push(id);
    }

    let mut joined = Joined((0..sides * rules.values()).collect());
    let mut by_name = FxHashMap::default();
    for tile in 0..rules.values() {
        for (side, socket) in sockets_of(tile).iter().take(sides).enumerate() {
            let first = *by_name.entry((&socket.name, socket.hand)).or_insert(sides * tile + side);
            joined.join(first, sides * tile + side);
        }
        if !sockets_of(tile).is_empty() {
            continue;
        }
        let variant = &tileset.tiles[tile];
        let upright = usize::from(families[variant.family()][0]);
        let is_even = is_even(tile);
        for (side, &way) in Direction::ALL[..sides].iter().enumerate() {
            joined.join(sides * upright + side, sides * tile + transforms.direction(way, variant.transform).index());
            if is_even {
                joined.join(sides * tile, sides * tile + side);
            }
            for next in rules.neighbours(tile, way).filter(|&next| sockets_of(next).is_empty()) {
                joined.join(sides * tile + side, sides * next + way.opposite().index());
            }
        }
    }

    let outline = |tile: usize| {
        let is_handed = |side: usize| sockets_of(tile).get(side).is_some_and(|socket| socket.hand != Hand::Symmetric);
        let edges: Vec<_> =
            (0..sides).map(|side| (!is_handed(side)).then(|| joined.root(sides * tile + side))).collect();
        // Loose pairs can join all the sides of a tile that turns, though they differ.
        let is_sure =
            !sockets_of(tile).is_empty() || families[tileset.tiles[tile].family()].len() == 1 || is_even(tile);
        Outline { is_plain: is_sure && edges.iter().all(|&edge| edge == edges[0]), edges }
    };
    (0..rules.values()).map(outline).collect()
}

/// Union-find over the sides of all tiles: each one's parent.
struct Joined(Vec<usize>);

impl Joined {
    fn root(&mut self, mut side: usize) -> Edge {
        while self.0[side] != side {
            self.0[side] = self.0[self.0[side]];
            side = self.0[side];
        }
        side
    }

    fn join(&mut self, side: usize, other: usize) {
        let roots = [self.root(side), self.root(other)];
        self.0[roots[0].max(roots[1])] = roots[0].min(roots[1]);
    }
}

/// The sides of a square that a line reaches, if the art shows one on a flat background that its middle differs from.
fn drawn_sides(tile: &Tile) -> Option<u8> {
    let Art::Image(image) = &tile.art else { return None };
    let rims: [_; 4] = std::array::from_fn(|side| rim(image, Direction::ALL[side]));
    let background = *image.get_pixel_checked(0, 0)?;
    let has_margins = rims.iter().all(|rim| rim.first() == Some(&background) && rim.last() == Some(&background));
    let has_line = *image.get_pixel(image.width() / 2, image.height() / 2) != background;
    let opens = sides_where(rims.len(), |side| rims[side].iter().any(|&pixel| pixel != background));
    (has_margins && has_line && opens != 0).then_some(opens)
}

/// The pixels along one side, from the north or the west.
pub(super) fn rim(image: &RgbaImage, side: Direction) -> Vec<image::Rgba<u8>> {
    let is_on_side = |x: u32, y: u32| match side {
        Direction::East => x + 1 == image.width(),
        Direction::West => x == 0,
        Direction::South => y + 1 == image.height(),
        _ => y == 0,
    };
    image.enumerate_pixels().filter(|&(x, y, _)| is_on_side(x, y)).map(|(.., &pixel)| pixel).collect()
}
