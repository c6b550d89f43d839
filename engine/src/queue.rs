//! The first-in-first-out queue of cells whose domains changed. A cell waits in it at most once.

/// The most cells that one batch of revisions can add.
pub const FAN_OUT: usize = 64;

/// `cells[head..tail]` wait. Those before `head` have been revised since the queue last began anew.
pub struct Queue {
    pub cells: Vec<u32>,
    pub head: usize,
    pub tail: usize,
    /// Whether each cell waits, with as many entries again for the neighbours that the grid lacks.
    pub waiting: Vec<bool>,
}

impl Queue {
    pub fn new(cells: usize) -> Self {
        Self { cells: vec![0; 2 * cells + 4096], head: 0, tail: 0, waiting: vec![false; 2 * cells] }
    }

    pub fn is_empty(&self) -> bool {
        self.head == self.tail
    }

    /// The cells that wait.
    pub fn pending(&self) -> impl Iterator<Item = usize> {
        self.cells[self.head..self.tail].iter().map(|&cell| cell as usize)
    }

    /// The cells that wait, and those revised since the queue last began anew.
    pub fn recent(&self) -> impl Iterator<Item = usize> {
        self.cells[..self.tail].iter().map(|&cell| cell as usize)
    }

    #[inline]
    pub fn push(&mut self, cell: usize) {
        if !std::mem::replace(&mut self.waiting[cell], true) {
            if self.tail == self.cells.len() {
                self.forget_revised();
            }
            self.cells[self.tail] = cell as u32;
            self.tail += 1;
        }
    }

    pub fn forget_revised(&mut self) {
        self.cells.copy_within(self.head..self.tail, 0);
        (self.head, self.tail) = (0, self.tail - self.head);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.cells[self.head..self.tail].iter().for_each(|&cell| self.waiting[cell as usize] = false);
        (self.head, self.tail) = (0, 0);
    }
}
