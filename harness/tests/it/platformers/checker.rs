//! A player of text levels that shares nothing with wavemill's walks: a search over single cells and the state of a jump.

use std::collections::HashSet;

pub type Cell = (i32, i32);

/// A game's solid characters, and the cells of each jump to the east, from where it begins.
pub struct Player {
    pub solid: String,
    pub jumps: Vec<Vec<Cell>>,
}

/// A jump under way: where it began, which way it leads, which it is, and how many of its cells are behind.
type Flight = (Cell, i32, usize, usize);

impl Player {
    /// Every cell that the player gets to stand in. A fall is straight, and leaving the level ends a move.
    pub fn standing_reach(&self, level: &str, start: Cell) -> HashSet<Cell> {
        let rows: Vec<Vec<char>> = level.lines().map(|row| row.chars().collect()).collect();
        let is_solid = |(x, y): Cell| Some(self.solid.contains(*rows.get(y as usize)?.get(x as usize)?));
        let mut seen = HashSet::new();
        let mut standing = HashSet::new();
        let mut open: Vec<(Cell, Option<Flight>)> = vec![(start, None)];
        while let Some((at @ (x, y), flight)) = open.pop() {
            if is_solid(at) != Some(false) || !seen.insert((at, flight)) {
                continue;
            }
            if let Some((from, side, jump, done)) = flight {
                open.push((at, None));
                if let Some((along, down)) = self.jumps[jump].get(done) {
                    open.push(((from.0 + side * along, from.1 + down), Some((from, side, jump, done + 1))));
                }
            } else if is_solid((x, y + 1)) == Some(true) {
                standing.insert(at);
                for side in [-1, 1] {
                    open.push(((x + side, y), None));
                    open.extend((0..self.jumps.len()).map(|jump| (at, Some((at, side, jump, 0)))));
                }
            } else {
                open.push(((x, y + 1), None));
            }
        }
        standing
    }

    /// Whether a player who is dropped into the first column gets to stand in the last.
    pub fn can_finish(&self, level: &str) -> bool {
        let last = level.lines().next().unwrap().chars().count() as i32 - 1;
        self.standing_reach(level, (0, 0)).iter().any(|&(x, _)| x == last)
    }
}
