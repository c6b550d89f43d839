//! A queue in which a site waits at most once.

use std::collections::VecDeque;

#[derive(Clone, Default)]
pub struct SiteQueue {
    /// The sites that wait, among others that were taken out of turn.
    sites: VecDeque<u32>,
    is_waiting: Vec<bool>,
}

impl SiteQueue {
    pub fn reset(&mut self, sites: usize) {
        self.sites.clear();
        self.is_waiting.clear();
        self.is_waiting.resize(sites, false);
    }

    #[inline]
    pub fn push(&mut self, site: usize) {
        if !std::mem::replace(&mut self.is_waiting[site], true) {
            self.sites.push_back(site as u32);
        }
    }

    #[inline]
    pub fn front(&mut self) -> Option<usize> {
        loop {
            let site = *self.sites.front()? as usize;
            if self.is_waiting[site] {
                return Some(site);
            }
            self.sites.pop_front();
        }
    }

    /// Takes a site out, and says whether it was waiting.
    #[inline]
    pub fn take(&mut self, site: usize) -> bool {
        std::mem::take(&mut self.is_waiting[site])
    }
}
