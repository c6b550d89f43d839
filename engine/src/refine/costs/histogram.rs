//! Counts that should follow a target, under the cost Σ (√count − √target)².
//!
//! That cost, the squared Hellinger distance, makes one missing house matter as much as many blades
//! of grass. The counts have a fixed sum, so of each square only the term −2 √count √target varies.

#[derive(Clone, Copy, Default)]
struct Bin {
    count: i32,
    /// Twice the root of the target, times the histogram's weight.
    pull: f32,
    root: f64,
}

#[derive(Clone)]
pub struct Histogram(Vec<Bin>);

impl Histogram {
    /// Empty bins, with no targets yet.
    pub fn new(bins: usize) -> Self {
        Self(vec![Bin::default(); bins])
    }

    pub fn count(&self, bin: usize) -> i32 {
        self.0[bin].count
    }

    pub fn set_target(&mut self, bin: usize, target: f64, weight: f64) {
        self.0[bin].pull = (2.0 * weight * target.sqrt()) as f32;
    }

    /// Changes a count, and returns how much the cost rose.
    #[inline]
    pub fn add(&mut self, bin: usize, amount: i32) -> f64 {
        let bin = &mut self.0[bin];
        bin.count += amount;
        let old_root = std::mem::replace(&mut bin.root, f64::from(bin.count).sqrt());
        f64::from(bin.pull) * (old_root - bin.root)
    }
}
