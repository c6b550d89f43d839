use std::sync::atomic::{AtomicUsize, Ordering};

use wavemill_engine::{Problem, Random, Rules};

use super::*;

/// Heights 0 to 3, each of which may touch itself and the next. The last has weight 0.
fn hills(axes: usize) -> Arc<Rules> {
    Arc::new(Rules::from_fn(axes, &[1.0, 1.0, 1.0, 0.0], |a, _, b| a.abs_diff(b) <= 1).unwrap())
}

fn is_smooth(grid: &Grid, map: &Map) -> bool {
    (0..grid.sites()).all(|site| {
        let mut neighbours = grid.directions().iter().filter_map(|&way| grid.neighbour(site, way));
        neighbours.all(|other| map.tiles[site].abs_diff(map.tiles[other]) <= 1)
    })
}

#[test]
fn a_map_stays_valid_under_patches_with_their_rims_kept_and_one_plan_serves_each_shape() {
    for (sides, wrap) in
        [(&[30][..], true), (&[11, 9], false), (&[11, 9], true), (&[7, 5, 8], true), (&[7, 5, 8], false)]
    {
        let grid = Grid::new(sides).unwrap().wrapping([wrap; 3]);
        let rules = hills(grid.axes());
        let plans = Arc::new(AtomicUsize::new(0));
        let counted = plans.clone();
        let mut patcher = Patcher::new(move |grid| {
            counted.fetch_add(1, Ordering::Relaxed);
            Plan::new(Problem::new(rules.clone(), grid))
        });
        let mut map = Map::from_fn(grid.size(), |_| 0);
        let mut has_changed = vec![false; grid.sites()];
        let mut random = Random::new(0, 0);
        for step in 0..600 {
            let patch = Patch::new(grid, grid.position(random.below(grid.sites())), [5 + step % 2; 3]);
            patcher.open(patch).unwrap();
            for (inner, site) in patch.sites().enumerate() {
                assert_eq!(patch.inner(site), inner);
                if patch.is_rim(inner, [1; 3]) {
                    patcher.keep(inner, map.tiles[site]);
                }
            }
            assert_eq!(patcher.solve(random.bits(), &Cancel::default()).unwrap().status, Status::Solved);
            patcher.tiles().for_each(|(site, tile)| has_changed[site] |= tile != 0);
            patcher.write(&mut map);
            assert!(is_smooth(&grid, &map), "{sides:?}, step {step}");
        }
        assert!(has_changed[0] && has_changed[grid.sites() - 1], "{sides:?}: a corner is no rim");
        assert_eq!(plans.load(Ordering::Relaxed), 2);
    }
}

#[test]
fn a_kept_tile_may_have_weight_zero_and_an_exempt_site_binds_nothing() {
    let grid = Grid::new(&[5]).unwrap();
    let mut patcher = Patcher::new(|grid| Plan::new(Problem::new(hills(1), grid)));
    let mut solve = |kept: [(usize, TileId); 2], exempt: &[usize]| {
        let mut map = Map::from_fn(grid.size(), |_| 9);
        patcher.open(Patch::new(grid, [1, 0, 0], [4, 1, 1])).unwrap();
        kept.into_iter().for_each(|(inner, tile)| patcher.keep(inner, tile));
        exempt.iter().for_each(|&inner| patcher.exempt(inner));
        let is_solved = patcher.solve(0, &Cancel::default()).unwrap().status == Status::Solved;
        is_solved.then(|| patcher.write(&mut map)).map(|()| map.tiles)
    };
    assert_eq!(solve([(0, 0), (3, 3)], &[]).unwrap(), [9, 0, 1, 2, 3]);
    assert_eq!(solve([(0, 0), (2, 3)], &[]), None);
    assert_eq!(solve([(0, 0), (2, 3)], &[1]).unwrap(), [9, 0, 9, 3, 2]);
    assert_eq!(solve([(0, 0), (2, 3)], &[]), None, "nothing stays exempt");
}
