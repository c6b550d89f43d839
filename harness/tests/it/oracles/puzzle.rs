//! A random problem, which is written out as a recipe for the product and as conditions for the oracles.

use wavemill::engine::Random;

use super::conditions::Condition;
use crate::support::Folder;

/// The tiles of the rules, and after them one that only a filler can be.
pub const NAMES: [&str; 4] = ["A", "B", "C", "F"];
pub const NEW_TILE: usize = 3;
const SIDES: [&str; 6] = ["east", "west", "south", "north", "sky", "ground"];

type Position = [usize; 3];

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// Few enough maps to try them all.
    Tiny,
    /// Larger, and with no walks.
    Small,
}

#[derive(Debug)]
enum Asked {
    Pin(usize, usize),
    /// From the site to the east edge.
    Ban(usize, usize),
    Border(Option<usize>, usize),
    Paint(usize, usize),
    Count(usize, usize, usize),
    Percent(usize, usize, usize),
    MaxRun(usize, usize, usize),
    Spacing(usize, usize, usize),
    Mirror(usize),
    Connect,
    NoDeadEnds,
    NoLoops,
    Path([usize; 2]),
}

#[derive(Debug)]
pub struct Puzzle {
    pub axes: usize,
    size: Position,
    wrap: [bool; 3],
    pub tiles: usize,
    /// The sample's size and tiles. Without one, `pairs` are the rules.
    pub sample: Option<(Position, Vec<usize>)>,
    pattern_size: usize,
    /// For each axis, the tiles that may follow one another.
    pairs: Vec<Vec<Vec<usize>>>,
    pub inside: Vec<bool>,
    pub filler: Option<usize>,
    /// No two of one kind.
    asked: Vec<Asked>,
}

fn positions([width, height, depth]: Position) -> impl Iterator<Item = Position> {
    (0..width * height * depth).map(move |site| [site % width, site / width % height, site / width / height])
}

/// The sites of each box of a shape.
fn boxes(size: Position, wrap: [bool; 3], shape: Position) -> Vec<Vec<usize>> {
    let fits = |corner: &Position| (0..3).all(|axis| wrap[axis] || corner[axis] + shape[axis] <= size[axis]);
    let site = |corner: Position, offset: Position| {
        let [x, y, z] = [0, 1, 2].map(|axis| (corner[axis] + offset[axis]) % size[axis]);
        (z * size[1] + y) * size[0] + x
    };
    positions(size).filter(fits).map(|corner| positions(shape).map(|offset| site(corner, offset)).collect()).collect()
}

fn line(axis: usize, length: usize) -> Position {
    [0, 1, 2].map(|other| if other == axis { length } else { 1 })
}

/// Rows of text, with a blank line between layers.
fn drawing(size: Position, marks: &[&str]) -> String {
    let layer = |layer: &[&str]| layer.chunks(size[0]).map(|row| row.concat() + "\n").collect::<String>();
    marks.chunks(size[0] * size[1]).map(layer).collect::<Vec<_>>().join("\n")
}

impl Puzzle {
    pub fn random(seed: u64, scale: Scale) -> Self {
        let random = &mut Random::new(seed, scale as u64);
        let axes = [1, 2, 2, 2, 3, 3][random.below(6)];
        let has_sample = random.below(2) == 0;
        let pattern_size = if axes == 3 { 2 } else { 2 + random.below(2) };
        let size = match (scale, axes) {
            (_, 1) => [3 + random.below(6), 1, 1],
            (Scale::Tiny, 2) => [3 + random.below(2), 3, 1],
            (Scale::Tiny, _) => [2 + random.below(2), 2, 2],
            (Scale::Small, 2) => [4 + random.below(3), 4 + random.below(2), 1],
            (Scale::Small, _) => [3, 3, 2 + random.below(2)],
        };
        let sites = size.iter().product::<usize>();
        let wrap = [0, 1, 2].map(|axis| axis < axes && random.below(6) == 0);
        let tiles = if sites > 9 && !has_sample { 2 } else { 2 + random.below(2) };

        let sample = has_sample.then(|| {
            let size = [[9, 1, 1], [6, 5, 1], [4, 4, 3]][axes - 1];
            let rarity = 1 + random.below(5);
            let tile = |site| match site {
                _ if site < tiles => site,
                _ if random.below(rarity) == 0 => random.below(tiles),
                _ => 1,
            };
            (size, (0..size.iter().product()).map(tile).collect())
        });
        let all_pairs = || (0..tiles * tiles).map(|pair| vec![pair / tiles, pair % tiles]);
        let pairs = (0..axes).map(|_| all_pairs().filter(|_| random.below(10) < 8).collect()).collect();

        // A mask lacks a few cells, or one side of the map.
        let mut inside = vec![true; sites];
        match random.below(4) {
            0 | 1 => (0..1 + random.below(2))
                .for_each(|_| inside[[0, sites - 1, random.below(sites)][random.below(3)]] = false),
            2 => {
                let axis = random.below(axes);
                let at = random.below(2) * (size[axis] - 1);
                inside = positions(size).map(|position| position[axis] != at).collect();
            }
            _ => {}
        }
        let cells: Vec<usize> = (0..sites).filter(|&site| inside[site]).collect();

        let filler = (random.below(5) == 0).then(|| [0, NEW_TILE][random.below(2)]);
        let mut kinds: Vec<usize> = (0..if scale == Scale::Tiny && axes < 3 { 12 } else { 8 }).collect();
        let mut asked = Vec::new();
        for _ in 0..1 + random.below(3) {
            let tile = random.below(tiles);
            let cell = cells[random.below(cells.len())];
            let axis = random.below(axes);
            let percent = random.below(70);
            let min = random.below(cells.len());
            asked.push(match kinds.swap_remove(random.below(kinds.len())) {
                0 => Asked::Pin(cell, tile),
                1 => Asked::Ban(cell, tile),
                2 => Asked::Border((random.below(3) > 0).then(|| random.below(2 * axes)), tile),
                3 => Asked::Paint(cell, tile),
                4 if random.below(2) == 0 => Asked::Count(tile, min, min + random.below(3)),
                4 => Asked::Percent(tile, percent, percent + 1 + random.below(20)),
                5 => Asked::MaxRun(tile, 1 + random.below(2), axis),
                6 => Asked::Spacing(tile, random.below(tiles), 2 + random.below(2)),
                7 => Asked::Mirror(axis),
                8 => Asked::Connect,
                9 if !(wrap[0] && wrap[1]) => Asked::NoLoops,
                10 => Asked::NoDeadEnds,
                9 => continue,
                _ => Asked::Path([cell, cells[random.below(cells.len())]]),
            });
        }
        Self { axes, size, wrap, tiles, sample, pattern_size, pairs, inside, filler, asked }
    }

    /// The recipe, whose sample and drawings are written to the folder.
    pub fn recipe(&self, folder: &Folder) -> String {
        let listed =
            |at: Position, separator| at[..self.axes].iter().map(usize::to_string).collect::<Vec<_>>().join(separator);
        let cell = |site: usize| listed(self.position(site), ",");
        let wrap: String = (0..3).filter(|&axis| self.wrap[axis]).map(|axis| ["x", "y", "z"][axis]).collect();
        let mut lines = vec![
            format!("axes = {}\nsize = '{}'\nperiodic = '{wrap}'", self.axes, listed(self.size, "x")),
            format!("walkable = {:?}", &NAMES[1..self.tiles]),
        ];
        if self.inside.contains(&false) {
            let marks: Vec<&str> = self.inside.iter().map(|&inside| if inside { "#" } else { "." }).collect();
            folder.write("mask.txt", drawing(self.size, &marks));
            lines.push("mask = 'mask.txt'".into());
        }
        lines.extend(self.filler.map(|filler| format!("filler = '{}'", NAMES[filler])));
        for asked in &self.asked {
            lines.push(match *asked {
                Asked::Pin(site, tile) => format!("pin = '{}={}'", cell(site), NAMES[tile]),
                Asked::Ban(site, tile) if self.axes == 1 => format!("ban = '{site}..={}'", NAMES[tile]),
                Asked::Ban(site, tile) => format!("ban = '{}={}'", cell(site).replacen(',', "..,", 1), NAMES[tile]),
                Asked::Border(None, tile) => format!("border = '{}'", NAMES[tile]),
                Asked::Border(Some(side), tile) => format!("border = '{}={}'", SIDES[side], NAMES[tile]),
                Asked::Paint(site, tile) => {
                    let mut marks = vec!["?"; self.inside.len()];
                    marks[site] = NAMES[tile];
                    folder.write("paint.txt", drawing(self.size, &marks));
                    "paint = 'paint.txt'".into()
                }
                Asked::Count(tile, min, max) => format!("count = '{}={min}..{max}'", NAMES[tile]),
                Asked::Percent(tile, min, max) => format!("count = '{}={min}%..{max}%'", NAMES[tile]),
                Asked::MaxRun(tile, longest, axis) => {
                    format!("max-run = '{}={longest}:{}'", NAMES[tile], ["x", "y", "z"][axis])
                }
                Asked::Spacing(first, second, steps) => {
                    format!("spacing = '{}:{}={steps}'", NAMES[first], NAMES[second])
                }
                Asked::Mirror(axis) => format!("mirror = '{}'", ["x", "y", "z"][axis]),
                Asked::Connect => "connect = true".into(),
                Asked::NoDeadEnds => "no-dead-ends = true".into(),
                Asked::NoLoops => "no-loops = true".into(),
                Asked::Path([from, to]) => format!("path = '{}:{}'", cell(from), cell(to)),
            });
        }
        if let Some((size, tiles)) = &self.sample {
            folder.write("sample.txt", drawing(*size, &tiles.iter().map(|&tile| NAMES[tile]).collect::<Vec<_>>()));
            lines.push(format!("source = 'sample.txt'\npattern-size = {}", self.pattern_size));
            lines.push("symmetry = 1\nperiodic-input = false\nground = false".into());
            return lines.join("\n");
        }
        for (tile, name) in NAMES[..self.tiles].iter().enumerate() {
            lines.push(format!("[tiles.{name}]"));
            if self.axes == 2 {
                lines.push("opens = ['north', 'east', 'south', 'west']".into());
            }
            for (pairs, way) in self.pairs.iter().zip(["east", "south", "up"]) {
                let next: Vec<&str> = pairs.iter().filter(|pair| pair[0] == tile).map(|pair| NAMES[pair[1]]).collect();
                lines.push(format!("{way} = {next:?}"));
            }
        }
        lines.join("\n")
    }

    /// What a map with no filler must meet. Cells outside the mask hold the first tile.
    pub fn conditions(&self) -> Vec<Condition> {
        let outside = (0..self.inside.len()).filter(|&site| !self.inside[site]);
        let fixed = outside.map(|site| Condition::Table { sites: vec![site], rows: vec![vec![0]] });
        fixed.chain(self.rules()).chain(self.constraints()).collect()
    }

    /// If any cells were `filled`, the rules leave the filler alone.
    pub fn is_solved_by(&self, map: &[usize], filled: usize) -> bool {
        let is_excused =
            |rule: &Condition| filled > 0 && rule.sites().iter().any(|&site| Some(map[site]) == self.filler);
        self.rules().iter().all(|rule| rule.holds(map) || is_excused(rule))
            && self.constraints().iter().all(|constraint| constraint.holds(map))
    }

    /// Whether some cell lies in no pattern that fits inside the mask.
    pub fn has_narrows(&self) -> bool {
        let covered = self.boxes(self.pattern()).concat();
        self.sample.is_some() && self.cells().iter().any(|cell| !covered.contains(cell))
    }

    fn rules(&self) -> Vec<Condition> {
        let tables = |shape, rows: &Vec<Vec<usize>>| -> Vec<Condition> {
            self.boxes(shape).into_iter().map(|sites| Condition::Table { sites, rows: rows.clone() }).collect()
        };
        let Some((size, tiles)) = &self.sample else {
            return (0..self.axes).flat_map(|axis| tables(line(axis, 2), &self.pairs[axis])).collect();
        };
        let windows = boxes(*size, [false; 3], self.pattern());
        tables(self.pattern(), &windows.iter().map(|sites| sites.iter().map(|&site| tiles[site]).collect()).collect())
    }

    fn constraints(&self) -> Vec<Condition> {
        let cells = self.cells();
        let count = |sites: Vec<usize>, tile, min, max| Condition::Count { sites, tile, min, max };
        let pin = |site, tile| count(vec![site], tile, 1, 1);
        let pairs = || cells.iter().flat_map(|&a| cells.iter().map(move |&b| (a, b)));
        let table = |a, b, allows: &dyn Fn(usize, usize) -> bool| {
            let rows = (0..NAMES.len() * NAMES.len()).map(|pair| vec![pair / NAMES.len(), pair % NAMES.len()]);
            Condition::Table { sites: vec![a, b], rows: rows.filter(|row| allows(row[0], row[1])).collect() }
        };
        let edges = || pairs().filter(|&(a, b)| a < b && self.distance(a, b) == 1).map(<[usize; 2]>::from).collect();
        let joined = |ends| Condition::Joined { sites: cells.clone(), edges: edges(), ends };
        let mut conditions = Vec::new();
        for asked in &self.asked {
            match *asked {
                Asked::Pin(site, tile) | Asked::Paint(site, tile) => conditions.push(pin(site, tile)),
                Asked::Ban(site, tile) => {
                    let sites = (site..site + self.size[0] - self.position(site)[0]).filter(|&site| self.inside[site]);
                    conditions.extend(sites.map(|site| count(vec![site], tile, 0, 0)));
                }
                Asked::Border(side, tile) => {
                    let sides = side.map_or(0..2 * self.axes, |side| side..side + 1);
                    let ring = cells.iter().filter(|&&site| sides.clone().any(|side| self.is_edge(site, side)));
                    conditions.extend(ring.map(|&site| pin(site, tile)));
                }
                Asked::Count(tile, min, max) => conditions.push(count(cells.clone(), tile, min, max)),
                Asked::Percent(tile, min, max) => {
                    conditions.push(count(
                        cells.clone(),
                        tile,
                        (min * cells.len()).div_ceil(100),
                        max * cells.len() / 100,
                    ));
                }
                Asked::MaxRun(tile, longest, axis) if longest < self.size[axis] => {
                    let lines = self.boxes(line(axis, longest + 1));
                    conditions.extend(lines.into_iter().map(|sites| count(sites, tile, 0, longest)));
                }
                Asked::MaxRun(..) => {}
                Asked::Spacing(first, second, steps) => {
                    let near = pairs().filter(|&(a, b)| a != b && self.distance(a, b) < steps);
                    conditions.extend(near.map(|(a, b)| table(a, b, &|a, b| (a, b) != (first, second))));
                }
                Asked::Mirror(axis) => {
                    let facing = pairs().filter(|&(a, b)| {
                        let mut image = self.position(a);
                        image[axis] = self.size[axis] - 1 - image[axis];
                        image == self.position(b)
                    });
                    conditions.extend(facing.map(|(a, b)| table(a, b, &|a, b| a == b)));
                }
                Asked::Connect => conditions.push(joined(None)),
                Asked::NoDeadEnds => conditions.push(Condition::NoDeadEnds { sites: cells.clone(), edges: edges() }),
                Asked::NoLoops => {
                    let squares = self.boxes([2, 2, 1]);
                    conditions.push(Condition::NoLoops { sites: cells.clone(), edges: edges(), squares });
                }
                Asked::Path(ends) => conditions.push(joined(Some(ends))),
            }
        }
        conditions
    }

    fn cells(&self) -> Vec<usize> {
        (0..self.inside.len()).filter(|&site| self.inside[site]).collect()
    }

    fn pattern(&self) -> Position {
        [0, 1, 2].map(|axis| if axis < self.axes { self.pattern_size } else { 1 })
    }

    /// The boxes of a shape that lie wholly inside the mask.
    fn boxes(&self, shape: Position) -> Vec<Vec<usize>> {
        let mut found = boxes(self.size, self.wrap, shape);
        found.retain(|sites| sites.iter().all(|&site| self.inside[site]));
        found
    }

    fn position(&self, site: usize) -> Position {
        [site % self.size[0], site / self.size[0] % self.size[1], site / self.size[0] / self.size[1]]
    }

    fn distance(&self, a: usize, b: usize) -> usize {
        let along = |axis: usize| {
            let straight = self.position(a)[axis].abs_diff(self.position(b)[axis]);
            if self.wrap[axis] { straight.min(self.size[axis] - straight) } else { straight }
        };
        (0..3).map(along).sum()
    }

    fn is_edge(&self, site: usize, side: usize) -> bool {
        let axis = side / 2;
        let stride: usize = self.size[..axis].iter().product();
        match side % 2 {
            0 => self.position(site)[axis] + 1 == self.size[axis] || !self.inside[site + stride],
            _ => self.position(site)[axis] == 0 || !self.inside[site - stride],
        }
    }
}
