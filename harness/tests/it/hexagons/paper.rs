//! Hexagons as points on paper, where neighbours are 1 apart. It shares nothing with the product.

pub const STAGGERS: [&str; 4] = ["odd-rows", "even-rows", "odd-columns", "even-columns"];

#[derive(Debug, Clone, Copy)]
pub struct Paper {
    pub stagger: &'static str,
    pub size: [usize; 2],
    pub wrap: [bool; 2],
}

impl Paper {
    pub fn new(stagger: &'static str, size: [usize; 2]) -> Self {
        Self { stagger, size, wrap: [false; 2] }
    }

    pub fn sites(&self) -> usize {
        self.size[0] * self.size[1]
    }

    /// The axis along which the staggered lines follow one another.
    pub fn axis(&self) -> usize {
        usize::from(self.stagger.ends_with("rows"))
    }

    /// Sides go clockwise from the east, or from the south-east.
    pub fn name(&self, side: usize) -> &'static str {
        match self.axis() {
            1 => ["east", "south-east", "south-west", "west", "north-west", "north-east"][side],
            _ => ["south-east", "south", "south-west", "north-west", "north", "north-east"][side],
        }
    }

    pub fn is_slanted(&self, side: usize) -> bool {
        self.name(side).contains('-')
    }

    fn position(&self, site: usize) -> [i64; 2] {
        [site % self.size[0], site / self.size[0]].map(|at| at as i64)
    }

    fn centre(&self, position: [i64; 2]) -> [f64; 2] {
        let mut centre = position.map(|at| at as f64);
        let line = position[self.axis()] + i64::from(self.stagger.starts_with("even"));
        centre[1 - self.axis()] += line.rem_euclid(2) as f64 / 2.0;
        centre[self.axis()] *= 0.75f64.sqrt();
        centre
    }

    /// The position with this centre, wrapped where the map wraps.
    fn at(&self, [x, y]: [f64; 2]) -> [i64; 2] {
        let guess = [0, 1].map(|axis| ([x, y][axis] / if axis == self.axis() { 0.75f64.sqrt() } else { 1.0 }) as i64);
        let mut near = (0..9).map(|index| [guess[0] + index % 3 - 1, guess[1] + index / 3 - 1]);
        let found = near.find(|&at| (self.centre(at)[0] - x).hypot(self.centre(at)[1] - y) < 1e-6).unwrap();
        [0, 1].map(|axis| if self.wrap[axis] { found[axis].rem_euclid(self.size[axis] as i64) } else { found[axis] })
    }

    fn site(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let is_inside = (0..self.size[0] as i64).contains(&x) && (0..self.size[1] as i64).contains(&y);
        is_inside.then(|| y as usize * self.size[0] + x as usize)
    }

    /// The position on one side of a site, which may be off the map.
    pub fn beside(&self, site: usize, side: usize) -> [i64; 2] {
        let angle = (60.0 * side as f64 + if self.axis() == 1 { 0.0 } else { 30.0 }).to_radians();
        let [x, y] = self.centre(self.position(site));
        self.at([x + angle.cos(), y + angle.sin()])
    }

    pub fn next(&self, site: usize, side: usize) -> Option<usize> {
        self.site(self.beside(site, side))
    }

    pub fn mirrored(&self, site: usize, axis: usize) -> Option<usize> {
        let mut centre = self.centre(self.position(site));
        centre[axis] =
            (self.size[axis] - 1) as f64 * if axis == self.axis() { 0.75f64.sqrt() } else { 1.0 } - centre[axis];
        self.site(self.at(centre))
    }

    /// The steps from a site to each other, over the cells that are `open`.
    pub fn distances(&self, from: usize, open: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut distances = vec![None; self.sites()];
        let mut waiting = std::collections::VecDeque::from([(from, 0)]);
        while let Some((site, steps)) = waiting.pop_front() {
            if open(site) && distances[site].is_none() {
                distances[site] = Some(steps);
                waiting.extend((0..6).filter_map(|side| Some((self.next(site, side)?, steps + 1))));
            }
        }
        distances
    }

    pub fn distance(&self, from: usize, to: usize) -> usize {
        self.distances(from, |_| true)[to].unwrap()
    }

    /// Rows of text.
    pub fn drawing<'a>(&self, mark: impl Fn(usize) -> &'a str) -> String {
        let marks: Vec<&str> = (0..self.sites()).map(mark).collect();
        marks.chunks(self.size[0]).map(|row| row.concat() + "\n").collect()
    }
}
