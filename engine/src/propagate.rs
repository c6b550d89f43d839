//! The one loop that observes and propagates, compiled for each kernel, shape and instruction set.
//!
//! Every version makes the same changes in the same order, so all give the same maps.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x2, u64x4, u64x8};

use crate::agenda::{Agenda, Cell, Ranking};
use crate::kernel::{Kernel, Supports, Tables, is_narrow, permutes_whole_registers};
use crate::layout::Steps;
use crate::queue::{FAN_OUT, Queue};
use crate::rank::SETTLED;
use crate::rules::MAX_TINY_VALUES;
use crate::unchecked::{at, at_mut, span, span_mut};
use crate::{Random, Wave, bits};

/// Why the loop returned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It made the decisions allowed, and the wave is at its fixpoint.
    Paused,
    /// No cell on the agenda is undecided.
    Done,
    /// This cell has no value left. The rest of the queue is still waiting.
    Dead(usize),
}

/// The parts of a wave that the loop works on.
struct State<'a> {
    words: usize,
    directions: usize,
    lazy_threshold: Option<u32>,
    /// Whether revisions go in batches, and not one by one. That can change their order, so it never depends on the kernel.
    is_batched: bool,
    has_few_levels: bool,
    domains: &'a mut [u64],
    cells: &'a mut [Cell],
    steps_of_kind: &'a Steps,
    queue: &'a mut Queue,
    agenda: &'a mut Agenda,
    steps: &'a mut u64,
    decisions: &'a mut u64,
    last_decided: &'a mut usize,
    passed_over: &'a mut [u64],
    /// Where decisions draw from, and the count of decisions at which to pause.
    deciding: Option<(&'a mut Random, u64)>,
}

impl Wave {
    /// Narrows until nothing changes, or returns a cell that died.
    pub(crate) fn propagate(&mut self) -> Result<(), usize> {
        while !self.queue.is_empty() {
            let first = self.queue.head;
            let stop = self.run(None);
            if self.logging {
                let mut log = std::mem::take(&mut self.log);
                let revised = &self.queue.cells[first..self.queue.head];
                log.extend_from_slice(revised);
                self.list_unqueued(revised, |cell| log.push(cell as u32));
                self.log = log;
            }
            match stop {
                Some(Stop::Dead(cell)) => return Err(cell),
                Some(_) => {}
                None => self.queue.forget_revised(),
            }
        }
        Ok(())
    }

    /// Visits the cells that these revisions may have narrowed without queueing them.
    pub(crate) fn list_unqueued(&self, revised: &[u32], mut visit: impl FnMut(usize)) {
        let Some(threshold) = self.lazy_threshold else { return };
        for &cell in revised {
            for direction in 0..self.tables.directions {
                let neighbour = self.neighbour(cell as usize, direction);
                if bits::count(self.domain(neighbour)) > threshold {
                    visit(neighbour);
                }
            }
        }
    }

    /// Propagates, then makes up to `allowed` decisions by the agenda and the plan's weights. It
    /// keeps no log.
    pub(crate) fn decide(&mut self, random: &mut Random, allowed: u64) -> Stop {
        let last = self.decisions + allowed;
        loop {
            match self.run(Some((random, last))) {
                Some(stop) => return stop,
                None => self.queue.forget_revised(),
            }
        }
    }

    /// `None` when the queue has run out of room.
    fn run(&mut self, deciding: Option<(&mut Random, u64)>) -> Option<Stop> {
        let tables = &*self.tables;
        // Where revisions are short and few follow a decision, the loops of a batch cost more than they hide.
        let is_brief = self.rules().values() <= MAX_TINY_VALUES || (self.words == 1 && self.lazy_threshold.is_some());
        let state = State {
            is_batched: !is_brief,
            has_few_levels: tables.ranker.has_few_levels(),
            words: self.words,
            directions: tables.directions,
            lazy_threshold: self.lazy_threshold,
            domains: &mut self.domains,
            cells: &mut self.cells,
            steps_of_kind: &self.layout.steps,
            queue: &mut self.queue,
            agenda: &mut self.agenda,
            steps: &mut self.steps,
            decisions: &mut self.decisions,
            last_decided: &mut self.last_decided,
            passed_over: &mut self.passed_over,
            deciding,
        };
        dispatch!(tables.level, simd => specialise(simd, state, &mut self.kernel, tables))
    }
}

/// Picks the version of the loop for the kernel and the shape of a domain.
#[inline(always)]
fn specialise<S: Simd>(simd: S, mut state: State<'_>, kernel: &mut Kernel, tables: &Tables) -> Option<Stop> {
    // Stating what is already so lets the compiler drop the other branch.
    macro_rules! search {
        ($words:literal, $directions:literal, $kernel:expr $(, $field:ident = $known:literal)*) => {
            simd.vectorize(
                #[inline(always)]
                || {
                    $(state.$field = $known;)*
                    search::<S, _, $words, $directions>(simd, state, $kernel)
                },
            )
        };
    }
    let shape = if is_narrow(simd.level()) { (0, 0) } else { (state.words, state.directions) };
    match (kernel, shape) {
        (Kernel::Direct(table), (_, 4)) if state.has_few_levels => {
            search!(1, 4, table.view(), is_batched = false, has_few_levels = true)
        }
        (Kernel::Direct(table), (_, 4)) => search!(1, 4, table.view(), is_batched = false, has_few_levels = false),
        (Kernel::Direct(table), _) => search!(1, 0, table.view(), is_batched = false, has_few_levels = false),
        (Kernel::Memo(memo), (1, 4)) if state.is_batched => search!(1, 4, memo.view(tables), is_batched = true),
        (Kernel::Memo(memo), (1, 4)) => search!(1, 4, memo.view(tables), is_batched = false),
        (Kernel::Memo(memo), (2, 4)) => search!(2, 4, memo.view(tables)),
        (Kernel::Memo(memo), (4, 4)) => search!(4, 4, memo.view(tables)),
        (Kernel::Memo(memo), (8, 4)) => search!(8, 4, memo.view(tables)),
        (Kernel::Memo(memo), (16, 4)) if permutes_whole_registers(simd.level()) => search!(16, 4, memo.view(tables)),
        (Kernel::Memo(memo), (1, 6)) => search!(1, 6, memo.view(tables)),
        (Kernel::Memo(memo), (2, 6)) => search!(2, 6, memo.view(tables)),
        (Kernel::Memo(memo), _) => search!(0, 0, memo.view(tables)),
        (Kernel::Counters(counters), _) => search!(0, 0, counters.view(tables)),
    }
}

/// A constant of 0 stands for a number that is known only at run time.
#[inline(always)]
fn search<S: Simd, K: Supports, const WORDS: usize, const DIRECTIONS: usize>(
    simd: S,
    state: State<'_>,
    mut kernel: K,
) -> Option<Stop> {
    let State { domains, cells, steps_of_kind, queue, mut deciding, .. } = state;
    let words = if WORDS == 0 { state.words } else { WORDS };
    let directions = if DIRECTIONS == 0 { state.directions } else { DIRECTIONS };
    let lazy_threshold = if K::IS_TINY { None } else { state.lazy_threshold };
    let is_batched = WORDS > 1 || state.is_batched;
    let mut agenda = Ranking::new(state.agenda, K::IS_TINY && state.has_few_levels);
    let (line, waiting, mut head, mut tail) = (&mut queue.cells[..], &mut queue.waiting[..], queue.head, queue.tail);
    let (mut levels, mut neighbours, room) = ([0; FAN_OUT], [0; FAN_OUT], line.len() - FAN_OUT);
    assert!(waiting.len() == 2 * cells.len() && domains.len() == waiting.len() * words && directions <= 6);
    *state.steps = state.steps.wrapping_sub(head as u64);

    let stop = loop {
        let mut dead = None;
        // SAFETY: only real cells are queued, because the stand-ins past them are empty and so never
        // narrow. A step leads to a real cell or a stand-in, for which `domains` and `waiting` have
        // entries. A batch looks at no more than `FAN_OUT` neighbours, for which the queue has room.
        // A kernel gives supports for each direction, and a level no higher than `SETTLED`.
        unsafe {
            while head != tail && tail <= room && dead.is_none() {
                // A batch has no branches on its data and no stores to addresses that depend on it,
                // so the processor overlaps its revisions. The queue and the agenda hear afterwards.
                let (first, last, mut changed, mut seen) = (head, tail.min(head + FAN_OUT / directions), 0u64, 0);
                let mut level;
                loop {
                    let cell = *at(line, head) as usize;
                    head += 1;
                    *at_mut(waiting, cell) = false;
                    let steps = at(steps_of_kind, at(cells, cell).kind.into());
                    let domain = span(domains, cell * words, words);
                    if is_empty(simd, domain) {
                        *at_mut(&mut levels, head - 1 - first) = SETTLED;
                        if !is_batched {
                            agenda.update(cells, cell, SETTLED);
                        }
                        dead = Some(cell);
                        break;
                    }
                    let supports;
                    (supports, level) = kernel.supports(simd, cell, domain, directions);
                    let mut own = 0;
                    for direction in 0..directions {
                        let neighbour = cell.wrapping_add_signed(*at(steps, direction));
                        let domain = span_mut(domains, neighbour * words, words);
                        let narrowed = narrow(simd, domain, span(supports, direction * words, words));
                        if is_batched {
                            own |= u64::from(narrowed) << direction;
                            *at_mut(&mut neighbours, seen + direction) = neighbour as u32;
                        } else {
                            tail = enqueue(line, waiting, tail, neighbour, narrowed & is_due(domain, lazy_threshold));
                        }
                    }
                    if !is_batched {
                        agenda.update(cells, cell, level);
                        break;
                    }
                    *at_mut(&mut levels, head - 1 - first) = level;
                    changed |= own << seen;
                    seen += directions;
                    if head == last {
                        break;
                    }
                }
                if is_batched {
                    for index in bits::ones(changed) {
                        let neighbour = *at(&neighbours, index) as usize;
                        let domain = span(domains, neighbour * words, words);
                        let is_due = is_due(domain, lazy_threshold);
                        kernel.expect(domain, directions, is_due);
                        tail = enqueue(line, waiting, tail, neighbour, is_due);
                    }
                    for index in first..head {
                        agenda.update(cells, *at(line, index) as usize, *at(&levels, index - first));
                    }
                }
            }
        }
        if dead.is_some() || head != tail {
            break dead.map(Stop::Dead);
        }
        let Some((random, _)) = deciding.as_mut().filter(|(_, last)| *state.decisions < *last) else {
            break Some(Stop::Paused);
        };
        let (cell_draw, value_draw) = random.decision();
        let Some(cell) = agenda.next(cells, cell_draw) else { break Some(Stop::Done) };
        let (domain, passed_over) = (&mut domains[cell * words..][..words], &mut state.passed_over[..words]);
        passed_over.copy_from_slice(domain);
        kernel.decide(simd, domain, value_draw);
        bits::subtract(passed_over, domain);
        *state.last_decided = cell;
        *state.decisions += 1;
        *state.steps = state.steps.wrapping_add(head as u64);
        (line[0], head, tail) = (cell as u32, 0, 1);
    };

    *state.steps = state.steps.wrapping_add(head as u64);
    (queue.head, queue.tail) = (head, tail);
    stop
}

/// Whether a cell that was narrowed to this domain is to be revised.
#[inline(always)]
fn is_due(domain: &[u64], lazy_threshold: Option<u32>) -> bool {
    lazy_threshold.is_none_or(|threshold| bits::count(domain) <= threshold)
}

/// Adds a cell to the queue if it is due and not yet there, without a branch. Returns the new tail.
///
/// # Safety
/// `tail < line.len()` and `cell < waiting.len()`.
#[inline(always)]
unsafe fn enqueue(line: &mut [u32], waiting: &mut [bool], tail: usize, cell: usize, is_due: bool) -> usize {
    // SAFETY: the caller's promise.
    let (place, waits) = unsafe { (at_mut(line, tail), at_mut(waiting, cell)) };
    let is_new = is_due & !*waits;
    *place = cell as u32;
    *waits |= is_due;
    tail + usize::from(is_new)
}

/// [`bits::is_empty`], a vector at a time.
#[inline(always)]
fn is_empty<S: Simd>(simd: S, domain: &[u64]) -> bool {
    match domain.len() {
        4 => !u64x4::from_slice(simd, domain).simd_ne(0).any_true(),
        8 => !u64x8::from_slice(simd, domain).simd_ne(0).any_true(),
        _ => bits::is_empty(domain),
    }
}

/// [`bits::narrow`], a vector at a time.
#[inline(always)]
fn narrow<S: Simd>(simd: S, domain: &mut [u64], allowed: &[u64]) -> bool {
    match domain.len() {
        1 => bits::narrow(domain, allowed),
        2 => narrow_by::<S, u64x2<S>>(simd, domain, allowed),
        4 => narrow_by::<S, u64x4<S>>(simd, domain, allowed),
        _ => narrow_by::<S, u64x8<S>>(simd, domain, allowed),
    }
}

#[inline(always)]
fn narrow_by<S: Simd, V: SimdInt<S, Element = u64>>(simd: S, domain: &mut [u64], allowed: &[u64]) -> bool {
    let mut lost = V::splat(simd, 0);
    for (domain, allowed) in domain.chunks_exact_mut(V::LEN).zip(allowed.chunks_exact(V::LEN)) {
        let old = V::from_slice(simd, domain);
        let new = old & V::from_slice(simd, allowed);
        lost |= old ^ new;
        new.store_slice(domain);
    }
    lost.simd_ne(V::splat(simd, 0)).any_true()
}
