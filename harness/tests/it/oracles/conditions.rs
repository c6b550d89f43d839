//! What a map must meet, in a form that two oracles can decide.

use batsat::{BasicSolver, Lit, SolverInterface, lbool};

use super::puzzle::NEW_TILE;

/// The first tile is a wall, and so is a new filler.
fn is_walkable(tile: usize) -> bool {
    tile != 0 && tile != NEW_TILE
}

pub enum Condition {
    /// The sites hold one of these rows of tiles.
    Table { sites: Vec<usize>, rows: Vec<Vec<usize>> },
    /// From `min` to `max` of the sites hold the tile.
    Count { sites: Vec<usize>, tile: usize, min: usize, max: usize },
    /// A walk along the `edges` joins the `ends`, or else all of `sites` that are walkable.
    Joined { sites: Vec<usize>, edges: Vec<[usize; 2]>, ends: Option<[usize; 2]> },
    /// Each of the sites that is walkable has `edges` to two more.
    NoDeadEnds { sites: Vec<usize>, edges: Vec<[usize; 2]> },
    /// Every cycle of `edges` between walkable sites is made up of `squares` of them.
    NoLoops { sites: Vec<usize>, edges: Vec<[usize; 2]>, squares: Vec<Vec<usize>> },
}

impl Condition {
    pub fn sites(&self) -> &[usize] {
        let (Self::Table { sites, .. }
        | Self::Count { sites, .. }
        | Self::Joined { sites, .. }
        | Self::NoDeadEnds { sites, .. }
        | Self::NoLoops { sites, .. }) = self;
        sites
    }

    pub fn holds(&self, map: &[usize]) -> bool {
        match self {
            Self::Table { sites, rows } => {
                rows.iter().any(|row| sites.iter().zip(row).all(|(&site, &tile)| map[site] == tile))
            }
            Self::Count { sites, tile, min, max } => {
                (*min..=*max).contains(&sites.iter().filter(|&&site| map[site] == *tile).count())
            }
            Self::Joined { sites, edges, ends } => {
                let (regions, _) = join(edges, map);
                let walkable = || sites.iter().copied().filter(|&site| is_walkable(map[site])).collect();
                let ends: Vec<usize> = ends.map_or_else(walkable, Vec::from);
                !ends.is_empty() && ends.iter().all(|&end| is_walkable(map[end]) && regions[end] == regions[ends[0]])
            }
            Self::NoDeadEnds { sites, edges } => sites
                .iter()
                .filter(|&&site| is_walkable(map[site]))
                .all(|site| edges.iter().filter(|edge| edge.contains(site) && are_walkable(*edge, map)).count() >= 2),
            Self::NoLoops { edges, squares, .. } => {
                join(edges, map).1 == squares.iter().filter(|square| are_walkable(square, map)).count()
            }
        }
    }
}

fn are_walkable(sites: &[usize], map: &[usize]) -> bool {
    sites.iter().all(|&site| is_walkable(map[site]))
}

/// Each site's region, and how many edges closed a cycle.
fn join(edges: &[[usize; 2]], map: &[usize]) -> (Vec<usize>, usize) {
    let mut regions: Vec<usize> = (0..map.len()).collect();
    let mut cycles = 0;
    for &[a, b] in edges.iter().filter(|edge| are_walkable(*edge, map)) {
        let (from, to) = (regions[a], regions[b]);
        cycles += usize::from(from == to);
        regions.iter_mut().filter(|region| **region == from).for_each(|region| *region = to);
    }
    (regions, cycles)
}

/// Tries the tiles site by site, and tests each condition as soon as its last site has one.
pub fn is_solvable_by_trying_every_map(conditions: &[Condition], sites: usize, tiles: usize) -> bool {
    fn extends(due: &[Vec<&Condition>], tiles: usize, map: &mut [usize], site: usize) -> bool {
        site == map.len()
            || (0..tiles).any(|tile| {
                map[site] = tile;
                due[site].iter().all(|condition| condition.holds(map)) && extends(due, tiles, map, site + 1)
            })
    }
    let mut due = vec![Vec::new(); sites];
    for condition in conditions {
        due[condition.sites().iter().copied().max().unwrap_or(0)].push(condition);
    }
    extends(&due, tiles, &mut vec![0; sites], 0)
}

/// For conditions that ask for no walk.
pub fn is_satisfiable(conditions: &[Condition], sites: usize, tiles: usize) -> bool {
    let mut sat = BasicSolver::default();
    let mut fresh = |count: usize| -> Vec<Lit> { (0..count).map(|_| Lit::new(sat.new_var_default(), true)).collect() };
    let holds: Vec<Vec<Lit>> = (0..sites).map(|_| fresh(tiles)).collect();
    let mut clauses = holds.clone();
    for site in &holds {
        clauses.extend((0..tiles).flat_map(|a| (0..a).map(move |b| vec![!site[a], !site[b]])));
    }
    for condition in conditions {
        match condition {
            Condition::Table { sites, rows } => {
                let rows: Vec<_> = rows.iter().filter(|row| row.iter().all(|&tile| tile < tiles)).collect();
                let chosen = fresh(rows.len());
                for (row, &is_chosen) in rows.iter().zip(&chosen) {
                    clauses.extend(sites.iter().zip(*row).map(|(&site, &tile)| vec![!is_chosen, holds[site][tile]]));
                }
                clauses.push(chosen);
            }
            Condition::Count { sites, tile, min, max } => {
                // `total[n]` is implied when n of the sites so far hold the tile.
                let mut total = fresh(1);
                clauses.push(total.clone());
                for &site in sites {
                    let next = fresh(total.len() + 1);
                    for (n, &reached) in total.iter().enumerate() {
                        clauses.push(vec![!reached, !holds[site][*tile], next[n + 1]]);
                        clauses.push(vec![!reached, holds[site][*tile], next[n]]);
                    }
                    total = next;
                }
                clauses.extend((0..total.len()).filter(|n| !(min..=max).contains(&n)).map(|n| vec![!total[n]]));
            }
            _ => panic!("a walk has no clauses"),
        }
    }
    clauses.iter_mut().all(|clause| sat.add_clause_reuse(clause)) && sat.solve_limited(&[]) == lbool::TRUE
}
