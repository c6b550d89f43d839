//! The wave that every attempt starts from: limits applied and propagated, stored as runs.

use std::sync::Arc;

use bitvec::vec::BitVec;

use crate::kernel::Tables;
use crate::layout::Layout;
use crate::{CellConstraint, Problem, Wave, bits};

#[derive(Default)]
pub struct Start {
    /// One past each run's last cell, and its cells' level.
    runs: Vec<(usize, u16)>,
    /// Each run's domain.
    domains: Vec<u64>,
    /// The cells in which a limit forbids the filler. Empty without a filler.
    pub unfillable: BitVec,
    /// A cell left with no value.
    pub dead: Option<usize>,
}

impl Start {
    pub fn new(problem: &Problem, layout: &Arc<Layout>, tables: &Arc<Tables>) -> Self {
        let (rules, cells) = (&problem.rules, layout.cells.sites());
        let values_where = |keep: fn(f64) -> bool| {
            let mut set = vec![0; rules.words()];
            (0..rules.values())
                .filter(|&value| keep(rules.weights()[value]))
                .for_each(|value| bits::insert(&mut set, value));
            set
        };
        let (all, choosable) = (values_where(|_| true), values_where(|weight| weight > 0.0));
        let mut start = Self::default();
        start.unfillable.resize(if problem.search.filler.is_some() { cells } else { 0 }, false);
        let at_rest = !bits::is_empty(&choosable)
            && rules.relations.iter().all(|relation| {
                bits::members(&choosable).all(|value| bits::intersects(relation.row(value), &choosable))
            });
        if at_rest && problem.limits.is_empty() && problem.void.is_none() {
            start.push(cells, &choosable, tables);
            return start;
        }

        let mut wave = Wave::new(
            problem.rules.clone(),
            problem.void.as_ref(),
            &problem.fixed,
            problem.search.filler,
            layout.clone(),
            tables.clone(),
            None,
        );
        (0..cells).for_each(|cell| wave.domain_mut(cell).copy_from_slice(&all));
        problem.limits.iter().for_each(|limit| start.apply(limit, problem, &mut wave));
        for cell in 0..cells {
            let mut void = true;
            layout.each_site_of(cell, |site| void &= wave.is_void(site));
            let domain = wave.domain_mut(cell);
            if void {
                domain.fill(0);
                continue;
            }
            if bits::intersects(domain, &choosable) || bits::equal(domain, &all) && rules.values() > 1 {
                bits::narrow(domain, &choosable);
            }
            wave.queue.push(cell);
        }
        start.dead = std::iter::from_fn(|| wave.propagate().err()).find(|&cell| !start.may_fill(cell));
        for cell in 0..cells {
            let domain = wave.domain(cell);
            match start.runs.last_mut() {
                Some((end, _)) if start.domains.ends_with(domain) => *end += 1,
                _ => start.push(cell + 1, domain, tables),
            }
        }
        start
    }

    fn apply(&mut self, limit: &CellConstraint, problem: &Problem, wave: &mut Wave) {
        let words = problem.rules.words();
        match limit {
            CellConstraint::Tiles { sites, tiles } => {
                let mask = problem.rules.mask(tiles.iter().copied());
                let forbids_filler = problem.search.filler.is_some_and(|filler| !mask.contains(filler));
                // Propagation tells the cells around, but too late to keep their patterns of weight 0.
                let tells_all =
                    problem.rules.weights().contains(&0.0) && (forbids_filler || problem.search.filler.is_none());
                let layout = wave.layout.clone();
                for &site in sites {
                    if wave.is_void(site) {
                        continue;
                    }
                    let own = layout.place(site);
                    for (cell, offset) in tells_all.then(|| layout.covering(site)).into_iter().flatten().chain([own]) {
                        bits::narrow(wave.domain_mut(cell), mask.values(offset, words));
                    }
                    if forbids_filler {
                        self.unfillable.set(own.0, true);
                    }
                }
            }
            CellConstraint::Values { sites, values } => {
                let mut allowed = vec![0; words];
                values.iter().for_each(|&value| bits::insert(&mut allowed, value));
                for &site in sites {
                    let (cell, _) = wave.layout.place_at(problem.grid.position(site));
                    bits::narrow(wave.domain_mut(cell), &allowed);
                }
            }
        }
    }

    fn push(&mut self, end: usize, domain: &[u64], tables: &Tables) {
        self.runs.push((end, tables.ranker.level_of(domain)));
        self.domains.extend_from_slice(domain);
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.runs[..]) + size_of_val(&self.domains[..]) + self.unfillable.len() / 8) as u64
    }

    pub fn may_fill(&self, cell: usize) -> bool {
        self.unfillable.get(cell).is_some_and(|unfillable| !*unfillable)
    }

    fn run_domain(&self, run: usize) -> &[u64] {
        let words = self.domains.len() / self.runs.len();
        &self.domains[run * words..][..words]
    }

    pub fn domain(&self, cell: usize) -> &[u64] {
        self.run_domain(self.runs.partition_point(|&(end, _)| end <= cell))
    }

    /// Each run's cells, domain and level.
    pub fn runs(&self) -> impl Iterator<Item = (std::ops::Range<usize>, &[u64], u16)> {
        self.runs.iter().enumerate().scan(0, |first, (run, &(end, level))| {
            Some((std::mem::replace(first, end)..end, self.run_domain(run), level))
        })
    }
}
