//! Remembered candidates, each kept until an update touches a list that its search looked at.
//!
//! Rarity is global, so any change might alter any method's candidates. But a search looks only at
//! its shortest lists: a change to a longer one leaves its answer exactly as it was.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{EntryId, Role};

/// With more changed entries than this, forgetting everything is quicker than asking what to keep.
pub(super) const MAX_TRACKED_CHANGES: usize = 32;

/// The class of each role, which a search depends on.
pub(super) type Classes = [u8; Role::COUNT];

#[derive(Default)]
pub(super) struct Memo {
    answers: Vec<OnceLock<(Classes, Box<[EntryId]>)>>,
    /// For each answer, the length of the longest list that bore on it. 0 without an answer.
    reaches: Vec<AtomicU32>,
}

impl Memo {
    pub fn make_room(&mut self, entries: usize) {
        self.answers.resize_with(entries, OnceLock::new);
        self.reaches.resize_with(entries, AtomicU32::default);
    }

    pub fn get(&self, id: EntryId, classes: Classes) -> Option<&[EntryId]> {
        self.answers[id as usize].get().filter(|(asked, _)| *asked == classes).map(|(_, found)| &**found)
    }

    pub fn put(&self, id: EntryId, classes: Classes, found: &[EntryId], reach: usize) {
        if self.answers[id as usize].set((classes, found.into())).is_ok() {
            self.reaches[id as usize].store(reach as u32, Relaxed);
        }
    }

    /// Forgets the answers that depended on a list which is about to change, or just has, by at
    /// most `changes` entries.
    pub fn forget_readers(&mut self, list: &[EntryId], changes: usize) {
        let shortest = list.len().saturating_sub(changes).max(1) as u32;
        for &id in list {
            if *self.reaches[id as usize].get_mut() >= shortest {
                self.forget(id);
            }
        }
    }

    pub fn forget(&mut self, id: EntryId) {
        self.answers[id as usize].take();
        *self.reaches[id as usize].get_mut() = 0;
    }

    pub fn forget_all(&mut self) {
        (0..self.answers.len() as EntryId).for_each(|id| self.forget(id));
    }
}
