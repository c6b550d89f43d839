//! Hexagons, held to where their centres lie on paper.

use std::sync::Arc;

use wavemill_engine::refine::{Examples, Refinement, Resemblance};
use wavemill_engine::{
    Direction, Grid, HexWindows, Lattice, Map, Plan, Problem, Random, Rules, Solver, Stagger, Status,
};

const STAGGERS: [Stagger; 4] = [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];

/// A cell's centre, with y downwards, where neighbours are 1 apart.
fn centre(stagger: Stagger, [x, y, _]: [usize; 3]) -> [f64; 2] {
    let (half, pitch) = (|line: usize| (line % 2) as f64 / 2.0, 0.75f64.sqrt());
    match stagger {
        Stagger::OddRows => [x as f64 + half(y), y as f64 * pitch],
        Stagger::EvenRows => [x as f64 + half(y + 1), y as f64 * pitch],
        Stagger::OddColumns => [x as f64 * pitch, y as f64 + half(x)],
        Stagger::EvenColumns => [x as f64 * pitch, y as f64 + half(x + 1)],
    }
}

fn grid(stagger: Stagger, width: usize, height: usize) -> Grid {
    Grid::flat(width, height).unwrap().on(Lattice::Hex(stagger))
}

#[test]
fn a_neighbour_lies_one_cell_away_on_the_side_that_its_name_says() {
    for stagger in STAGGERS {
        let grid = grid(stagger, 5, 4);
        for (site, other) in (0..20).flat_map(|site| (0..20).map(move |other| (site, other))) {
            let [from, to] = [site, other].map(|site| centre(stagger, grid.position(site)));
            let (east, south) = (to[0] - from[0], to[1] - from[1]);
            let words = [(south > 0.1, "south"), (south < -0.1, "north"), (east > 0.1, "east"), (east < -0.1, "west")];
            let name = words.iter().filter(|word| word.0).map(|word| word.1).collect::<Vec<_>>().join("-");
            let expected = ((east.hypot(south) - 1.0).abs() < 1e-9).then_some(name.as_str());
            let found = grid.directions().iter().find(|&&way| grid.neighbour(site, way) == Some(other));
            assert_eq!(found.map(|&way| grid.lattice().name(way)), expected, "{stagger:?} {site} {other}");
        }
    }
}

#[test]
fn the_solver_steps_to_the_neighbours_of_the_grid_under_every_wrap() {
    // Three colours, each one more than its neighbour on three sides, fit together in one way only.
    let rise = |way: Direction| [1, 2, 2, 1, 1, 2][way.index()];
    for stagger in STAGGERS {
        for wrap in [[false; 3], [true, false, false], [false, true, false], [true; 3]] {
            let pairs = (0..3).flat_map(|a| Direction::ALL.map(|way| (a, way, (a + rise(way)) % 3)));
            let rules = Rules::from_pairs_on(Lattice::Hex(stagger), 2, &[1.0; 3], pairs).unwrap();
            let grid = grid(stagger, 6, 12).wrapping(wrap);
            let mut solver = Solver::new(Plan::new(Problem::new(rules, grid)).unwrap());
            assert_eq!(solver.solve(1).status, Status::Solved, "{grid:?}");
            let tiles = &solver.map().tiles;
            for (site, way) in (0..72).flat_map(|site| Direction::ALL.map(|way| (site, way))) {
                let expected = (usize::from(tiles[site]) + rise(way)) % 3;
                assert!(grid.neighbour(site, way).is_none_or(|next| usize::from(tiles[next]) == expected), "{grid:?}");
            }
        }
    }
}

#[test]
fn an_odd_number_of_staggered_lines_cannot_wrap_and_square_rules_cannot_serve() {
    let rules = |lattice| Rules::from_sockets_on(lattice, 2, &[1.0], |_, _| ((), ())).unwrap();
    let grid = grid(Stagger::OddRows, 4, 5);
    assert!(Plan::new(Problem::new(rules(grid.lattice()), grid.wrapping([true, false, false]))).is_ok());
    assert!(Plan::new(Problem::new(rules(grid.lattice()), grid.wrapping([true; 3]))).is_err());
    assert!(Plan::new(Problem::new(rules(Lattice::Square), grid)).is_err());
}

#[test]
fn refinement_plants_whole_islands_in_rows_of_either_parity() {
    for stagger in STAGGERS {
        // Islands of seven cells, all with their middles in lines of one parity.
        let is_near = |at, middle| {
            let [a, b] = [at, middle].map(|at| centre(stagger, at));
            (a[0] - b[0]).hypot(a[1] - b[1]) < 1.1
        };
        let middles = [[4, 4, 0], [10, 4, 0], [4, 10, 0], [10, 10, 0]];
        let tile = |at| u16::from(middles.contains(&at)) + u16::from(middles.iter().any(|&middle| is_near(at, middle)));
        let sample = Map::from_fn([15, 15, 1], tile);
        let grid = grid(stagger, 40, 40);
        let windows = HexWindows { lattice: grid.lattice(), sides: HexWindows::RING, wrap: [false; 3], symmetry: 1 };
        let counts = windows.count([(&sample, 1.0)]).unwrap();
        let weights: Vec<f64> = counts.iter().map(|&(_, count)| count).collect();
        let barren =
            counts.iter().map(|&(pattern, _)| (pattern, f64::from(pattern.tiles().all(|tile| tile == 0)) + 1e-6));
        let rules = windows.rules(&barren.collect::<Vec<_>>()).unwrap();
        let examples = Arc::new(Examples::new(&rules, [&sample]));
        let mut solver = Solver::new(Plan::new(Problem::new(rules, grid)).unwrap());
        assert_eq!(solver.solve(3).status, Status::Solved);

        let costs = Resemblance::new(&[sample], &[1.0; 3], false, grid, None).costs(solver.map());
        let mut refinement = Refinement::new(&solver, &weights, examples, costs, 40_000, Random::new(3, 1));
        refinement.advance(&mut solver, u64::MAX);
        let map = refinement.map();
        let mut by_parity = [0; 2];
        for site in (0..grid.sites()).filter(|&site| map.tiles[site] == 2) {
            by_parity[grid.position(site)[stagger.axis()] % 2] += 1;
            assert!(
                Direction::ALL.iter().filter_map(|&way| grid.neighbour(site, way)).all(|next| map.tiles[next] == 1)
            );
        }
        assert!(by_parity.iter().all(|&islands| islands >= 5), "{stagger:?}: {by_parity:?}");
    }
}
