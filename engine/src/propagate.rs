//! The one loop that observes and propagates, compiled for each kernel, shape and instruction set.
//!
//! Every version makes the same changes in the same order, so all give the same maps.

use multiversion::multiversion;

use crate::agenda::{Agenda, Cell};
use crate::kernel::{Kernel, Supports};
use crate::unchecked::{at, at_mut, span, span_mut};
use crate::wave::Queue;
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
    domains: &'a mut [u64],
    cells: &'a mut [Cell],
    steps_of_kind: &'a [[u32; 8]; 64],
    queue: &'a mut Queue,
    agenda: &'a mut Agenda,
    log: Option<&'a mut Vec<u32>>,
    steps: &'a mut u64,
    decisions: &'a mut u64,
    random: Option<&'a mut Random>,
    allowed: u64,
}

impl Wave {
    /// Narrows until nothing changes, or returns a cell that died.
    pub(crate) fn propagate(&mut self) -> Result<(), usize> {
        if self.queue.head == self.queue.tail {
            return Ok(());
        }
        match self.run(None, 0) {
            Stop::Dead(cell) => Err(cell),
            _ => Ok(()),
        }
    }

    /// Propagates, then makes up to `allowed` decisions by the agenda and the plan's weights.
    pub(crate) fn run(&mut self, random: Option<&mut Random>, allowed: u64) -> Stop {
        let tables = &*self.tables;
        let state = State {
            words: self.words,
            directions: tables.directions,
            domains: &mut self.domains,
            cells: &mut self.cells,
            steps_of_kind: &self.layout.steps,
            queue: &mut self.queue,
            agenda: &mut self.agenda,
            log: self.logging.then_some(&mut self.log),
            steps: &mut self.steps,
            decisions: &mut self.decisions,
            random,
            allowed,
        };
        let dispatch = tables.dispatch;
        match (&mut self.kernel, state.words, state.directions) {
            (Kernel::Direct(table), _, 4) => run::<1, 4>(state, table.view(), dispatch),
            (Kernel::Direct(table), ..) => run::<1, 0>(state, table.view(), dispatch),
            (Kernel::Memo(memo), 1, 4) => run::<1, 4>(state, memo.view(tables), dispatch),
            (Kernel::Memo(memo), 2, 4) => run::<2, 4>(state, memo.view(tables), dispatch),
            (Kernel::Memo(memo), 4, 4) => run::<4, 4>(state, memo.view(tables), dispatch),
            (Kernel::Memo(memo), 8, 4) => run::<8, 4>(state, memo.view(tables), dispatch),
            (Kernel::Memo(memo), 1, 6) => run::<1, 6>(state, memo.view(tables), dispatch),
            (Kernel::Memo(memo), 2, 6) => run::<2, 6>(state, memo.view(tables), dispatch),
            (Kernel::Memo(memo), ..) => run::<0, 0>(state, memo.view(tables), dispatch),
            (Kernel::Counters(counters), ..) => run::<0, 0>(state, counters.view(tables), dispatch),
        }
    }
}

fn run<const WORDS: usize, const DIRECTIONS: usize>(state: State<'_>, kernel: impl Supports, dispatch: bool) -> Stop {
    if dispatch {
        vectorised::<WORDS, DIRECTIONS, _>(state, kernel)
    } else {
        search::<WORDS, DIRECTIONS>(state, kernel)
    }
}

#[multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512bw+avx512dq+bmi1+bmi2+lzcnt+popcnt",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn vectorised<const WORDS: usize, const DIRECTIONS: usize, K: Supports>(state: State<'_>, kernel: K) -> Stop {
    search::<WORDS, DIRECTIONS>(state, kernel)
}

/// A constant of 0 stands for a number that is known only at run time.
#[inline(always)]
fn search<const WORDS: usize, const DIRECTIONS: usize>(state: State<'_>, mut kernel: impl Supports) -> Stop {
    let State { domains, cells, steps_of_kind, queue, agenda, mut log, mut random, allowed, .. } = state;
    let words = if WORDS == 0 { state.words } else { WORDS };
    let directions = if DIRECTIONS == 0 { state.directions } else { DIRECTIONS };
    let (ring, mut head, mut tail) = (&mut queue.ring[..], queue.head, queue.tail);
    let (mask, sink) = (ring.len() - 1, cells.len() as u32 - 1);
    assert!(domains.len() == cells.len() * words && ring.len().is_power_of_two() && directions <= 6);
    let (mut steps, mut decisions) = (0u64.wrapping_sub(head as u64), 0);

    let stop = 'search: loop {
        while head != tail {
            // SAFETY: the queue holds only numbers up to `sink`, to which neighbours are clamped;
            // `cells` and `domains` have an entry for each; the ring is indexed through its mask;
            // and a kernel gives `directions` supports and a level no higher than `SETTLED`.
            unsafe {
                let cell = *at(ring, head & mask);
                head += 1;
                let own = at_mut(cells, cell as usize);
                own.queued = false;
                let offsets = &steps_of_kind[usize::from(own.kind) % 64];
                if let Some(log) = &mut log {
                    note(log, cell);
                }
                let domain = span(domains, cell as usize * words, words);
                if bits::is_empty(domain) {
                    agenda.update(cells, cell as usize, crate::rank::SETTLED);
                    break 'search Stop::Dead(cell as usize);
                }
                let (supports, level) = kernel.supports(cell as usize, domain, directions);
                // Without branches: which neighbours change cannot be predicted.
                for direction in 0..directions {
                    let neighbour = cell.wrapping_add(*at(offsets, direction)).min(sink);
                    let narrowed = bits::narrow(
                        span_mut(domains, neighbour as usize * words, words),
                        span(supports, direction * words, words),
                    );
                    let queued = &mut at_mut(cells, neighbour as usize).queued;
                    let fresh = narrowed & !*queued;
                    *queued |= narrowed;
                    *at_mut(ring, tail & mask) = neighbour;
                    tail += usize::from(fresh);
                }
                agenda.update(cells, cell as usize, level);
            }
        }
        let Some(random) = random.as_mut().filter(|_| decisions < allowed) else { break Stop::Paused };
        let (cell_draw, value_draw) = random.decision();
        let Some(cell) = agenda.next(cells, cell_draw) else { break Stop::Done };
        let domain = &mut domains[cell * words..][..words];
        bits::assign(domain, kernel.pick(domain, value_draw));
        decisions += 1;
        steps = steps.wrapping_add(head as u64);
        (ring[0], head, tail) = (cell as u32, 0, 1);
    };

    *state.steps += steps.wrapping_add(head as u64);
    *state.decisions += decisions;
    (queue.head, queue.tail) = (head, tail);
    stop
}

/// Out of line, so that jobs which keep no log keep their registers.
#[cold]
#[inline(never)]
fn note(log: &mut Vec<u32>, cell: u32) {
    log.push(cell);
}
