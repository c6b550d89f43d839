//! The same oracles on hexagons, with neighbours, lines, distances and mirrors found by measuring on paper.

use wavemill::engine::{Random, Status};
use wavemill::verify::verify;

use super::Oracle;
use super::conditions::{Condition, is_satisfiable, is_solvable_by_trying_every_map};
use super::puzzle::{NAMES, Scale};
use crate::hexagons::paper::{Paper, STAGGERS};
use crate::support::{Folder, generator};

/// A recipe, and what a map of it must meet.
struct Puzzle {
    paper: Paper,
    tiles: usize,
    inside: Vec<usize>,
    lines: Vec<String>,
    conditions: Vec<Condition>,
    /// The cells past the map's edge that its patterns cover. They are numbered after its own.
    beyond: Vec<[i64; 2]>,
}

impl Puzzle {
    fn random(seed: u64, scale: Scale, folder: &Folder) -> Self {
        let random = &mut Random::new(seed, 6 + scale as u64);
        let size = [0; 2].map(|_| if scale == Scale::Tiny { 2 + random.below(3) } else { 4 + random.below(2) });
        let mut paper = Paper::new(STAGGERS[random.below(4)], size);
        paper.wrap = [0, 1].map(|axis| random.below(4) == 0 && (axis != paper.axis() || size[axis].is_multiple_of(2)));
        let has_patterns = scale == Scale::Small && random.below(2) == 0;
        let tiles = if paper.sites() > 9 && scale == Scale::Tiny { 2 } else { 2 + random.below(2) };
        let wrap: String = (0..2).filter(|&axis| paper.wrap[axis]).map(|axis| ["x", "y"][axis]).collect();
        let mut lines = vec![
            format!("grid = 'hex'\nstagger = '{}'\nsize = '{}x{}'", paper.stagger, size[0], size[1]),
            format!("periodic = '{wrap}'\nwalkable = {:?}", &NAMES[1..tiles]),
        ];
        let hole = (!has_patterns && random.below(2) == 0).then(|| random.below(paper.sites()));
        if hole.is_some() {
            folder.write("mask.txt", paper.drawing(|site| if Some(site) == hole { "." } else { "#" }));
            lines.push("mask = 'mask.txt'".into());
        }
        let inside = (0..paper.sites()).filter(|&site| Some(site) != hole).collect();
        let conditions =
            hole.map(|site| Condition::Table { sites: vec![site], rows: vec![vec![0]] }).into_iter().collect();
        let mut puzzle = Self { paper, tiles, inside, lines, conditions, beyond: Vec::new() };
        let mut kinds: Vec<usize> = (0..if scale == Scale::Tiny { 8 } else { 6 }).collect();
        for _ in 0..1 + random.below(3) {
            puzzle.ask(kinds.swap_remove(random.below(kinds.len())), random);
        }
        if has_patterns {
            puzzle.learn(random, folder)
        } else {
            puzzle.list_pairs(random)
        }
        puzzle
    }

    fn count(&mut self, sites: Vec<usize>, tile: usize, min: usize, max: usize) {
        self.conditions.push(Condition::Count { sites, tile, min, max });
    }

    fn table(&mut self, sites: [usize; 2], allows: impl Fn(usize, usize) -> bool) {
        let rows = (0..9).map(|pair| vec![pair / 3, pair % 3]).filter(|row| allows(row[0], row[1])).collect();
        self.conditions.push(Condition::Table { sites: sites.to_vec(), rows });
    }

    fn ask(&mut self, kind: usize, random: &mut Random) {
        let (paper, inside) = (self.paper, self.inside.clone());
        let [tile, other] = [0; 2].map(|_| random.below(self.tiles));
        let ends = [0; 2].map(|_| inside[random.below(inside.len())]);
        let cell = |site: usize| format!("{},{}", site % paper.size[0], site / paper.size[0]);
        let pairs = || inside.iter().flat_map(|&a| inside.iter().map(move |&b| [a, b]));
        let (name, axis) = (NAMES[tile], random.below(2));
        let line = match kind {
            0 => {
                self.count(vec![ends[0]], tile, 1, 1);
                format!("pin = '{}={name}'", cell(ends[0]))
            }
            1 => {
                let flat = Paper { wrap: [false; 2], ..paper };
                let is_edge =
                    |site| (0..6).any(|side| flat.next(site, side).is_none_or(|next| !inside.contains(&next)));
                inside.iter().filter(|&&site| is_edge(site)).for_each(|&site| self.count(vec![site], tile, 1, 1));
                format!("border = '{name}'")
            }
            2 => {
                let min = random.below(inside.len());
                self.count(inside.clone(), tile, min, min + 1);
                format!("count = '{name}={min}..{}'", min + 1)
            }
            3 => {
                let longest = 1 + random.below(3);
                for side in (0..3).filter(|&side| paper.is_slanted(side) == (axis == paper.axis())) {
                    for &first in &inside {
                        let next = |&site: &usize| {
                            paper.next(site, side).filter(|next| *next != first && inside.contains(next))
                        };
                        self.count(
                            std::iter::successors(Some(first), next).take(longest + 1).collect(),
                            tile,
                            0,
                            longest,
                        );
                    }
                }
                format!("max-run = '{name}={longest}:{}'", ["x", "y"][axis])
            }
            4 => {
                let steps = 2 + random.below(3);
                for pair in pairs().filter(|&[a, b]| a != b && paper.distance(a, b) < steps) {
                    self.table(pair, |a, b| (a, b) != (tile, other));
                }
                format!("spacing = '{name}:{}={steps}'", NAMES[other])
            }
            5 => {
                let axis = if paper.size[axis].is_multiple_of(2) { 1 - paper.axis() } else { axis };
                for pair in pairs().filter(|&[a, b]| paper.mirrored(a, axis) == Some(b)) {
                    self.table(pair, |a, b| a == b);
                }
                format!("mirror = '{}'", ["x", "y"][axis])
            }
            _ => {
                let edges = pairs().filter(|&[a, b]| paper.distance(a, b) == 1).collect();
                self.conditions.push(Condition::Joined {
                    sites: inside.clone(),
                    edges,
                    ends: (kind == 7).then_some(ends),
                });
                if kind == 7 {
                    format!("path = '{}:{}'", cell(ends[0]), cell(ends[1]))
                } else {
                    "connect = true".into()
                }
            }
        };
        self.lines.push(line);
    }

    fn list_pairs(&mut self, random: &mut Random) {
        let allowed = [0; 3].map(|_| [0; 9].map(|_| random.below(10) < 9));
        for (tile, name) in NAMES[..self.tiles].iter().enumerate() {
            self.lines.push(format!("[tiles.{name}]"));
            for (side, allowed) in allowed.iter().enumerate() {
                let next: Vec<&str> =
                    (0..self.tiles).filter(|next| allowed[3 * tile + next]).map(|next| NAMES[next]).collect();
                self.lines.push(format!("{} = {next:?}", self.paper.name(side)));
            }
        }
        for site in self.inside.clone() {
            for (side, allowed) in allowed.iter().enumerate() {
                if let Some(next) = self.paper.next(site, side).filter(|next| self.inside.contains(next)) {
                    self.table([site, next], |a, b| allowed[3 * a + b]);
                }
            }
        }
    }

    fn learn(&mut self, random: &mut Random, folder: &Folder) {
        let drawn = Paper { size: [6, 6], wrap: [true; 2], ..self.paper };
        let rarity = 2 + random.below(5);
        let tile = |site| {
            if site < self.tiles {
                site
            } else if random.below(rarity) == 0 {
                random.below(self.tiles)
            } else {
                1
            }
        };
        let sample: Vec<usize> = (0..drawn.sites()).map(tile).collect();
        folder.write("sample.txt", drawn.drawing(|site| NAMES[sample[site]]));
        let pattern_size = 2 + random.below(2);
        self.lines.push(format!("source = 'sample.txt'\npattern-size = {pattern_size}"));
        self.lines.push("periodic-input = true\nresemble = false\nedges = 'free'".into());
        let sides = 0..3 * (pattern_size - 1);
        let window = |site| {
            sides.clone().map(|side| drawn.next(site, side).unwrap()).chain([site]).map(|site| sample[site]).collect()
        };
        let rows: Vec<Vec<usize>> = (0..drawn.sites()).map(window).collect();
        for site in 0..self.paper.sites() {
            let sites = sides.clone().map(|side| self.site_or_beyond(site, side)).chain([site]).collect();
            self.conditions.push(Condition::Table { sites, rows: rows.clone() });
        }
    }

    fn site_or_beyond(&mut self, site: usize, side: usize) -> usize {
        self.paper.next(site, side).unwrap_or_else(|| {
            let position = self.paper.beside(site, side);
            if !self.beyond.contains(&position) {
                self.beyond.push(position);
            }
            self.paper.sites() + self.beyond.iter().position(|&known| known == position).unwrap()
        })
    }
}

fn agree(scale: Scale, puzzles: u64, oracle: Oracle) {
    let folder = Folder::new();
    let mut tally = [0; 2];
    for seed in 0..puzzles {
        let mut puzzle = Puzzle::random(seed, scale, &folder);
        let recipe = folder.write("recipe.toml", puzzle.lines.join("\n"));
        let sites = puzzle.paper.sites() + puzzle.beyond.len();
        let solvable = oracle(&puzzle.conditions, sites, puzzle.tiles);
        tally[usize::from(solvable)] += 1;
        for recover in ["backtrack", "auto"] {
            let generator = generator(&recipe, &format!("recover = '{recover}'\nbudget = {}", 1u64 << 32));
            let mut worker = generator.worker();
            let status = worker.run(seed).status;
            let context = format!("seed {seed}, {recover}\n{}", folder.read("recipe.toml"));
            assert_eq!(status, if solvable { Status::Solved } else { Status::Impossible }, "{context}");
            if solvable {
                // With every cell pinned as it came out, the oracle must still find the conditions met.
                let stated = puzzle.conditions.len();
                for (site, &tile) in worker.level().map.tiles.iter().enumerate() {
                    let tile = NAMES.iter().position(|name| *name == generator.tileset()[tile].name).unwrap_or(0);
                    puzzle.count(vec![site], tile, 1, 1);
                }
                assert!(oracle(&puzzle.conditions, sites, puzzle.tiles), "{context}");
                puzzle.conditions.truncate(stated);
                assert_eq!(verify(&generator, worker.level()), Ok(()), "{context}");
            }
        }
    }
    assert!(tally.iter().all(|&count| count >= puzzles / 5), "{tally:?}");
}

#[test]
fn complete_searches_on_hexagons_agree_with_trying_every_map() {
    agree(Scale::Tiny, 400, is_solvable_by_trying_every_map);
}

#[test]
fn complete_searches_on_hexagons_agree_with_a_sat_solver() {
    agree(Scale::Small, 150, is_satisfiable);
}
