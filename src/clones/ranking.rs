//! The list to refactor from: groups, with those of a copied class taken together.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Detector, Group};
use crate::index::FileId;

/// One group, or several whose members lie in the same files.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Indices into the survey's groups, largest first.
    pub groups: Vec<usize>,
    /// In order of path.
    pub files: Vec<FileId>,
    pub removable_lines: u32,
    pub crosses_modules: bool,
}

impl Detector {
    /// The entries, most removable lines first. `groups` are in that order too.
    pub(super) fn rank(&self, groups: &[Group]) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        let mut by_file: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
        // The files of each entry's first group. Later groups are held to these, so entries do not chain.
        let mut cores: Vec<FxHashSet<FileId>> = Vec::new();
        for (at, group) in groups.iter().enumerate() {
            let files: FxHashSet<FileId> = group.members.iter().map(|member| member.file).collect();
            let is_same_classes = |&entry: &usize| {
                let shared = files.intersection(&cores[entry]).count();
                shared >= 2 && 2 * shared >= files.len().max(cores[entry].len())
            };
            let near =
                files.iter().filter_map(|file| by_file.get(file)).flat_map(|entries| entries.iter().take(32));
            let entry = near.copied().filter(is_same_classes).min().unwrap_or_else(|| {
                for &file in files.iter().filter(|_| files.len() > 1) {
                    by_file.entry(file).or_default().push(entries.len());
                }
                entries.push(Entry {
                    groups: Vec::new(),
                    files: Vec::new(),
                    removable_lines: 0,
                    crosses_modules: false,
                });
                entries.len() - 1
            });
            entries[entry].groups.push(at);
            entries[entry].files.extend(&files);
            entries[entry].removable_lines += group.removable_lines;
            if entry == cores.len() {
                cores.push(files);
            }
        }
        for entry in &mut entries {
            entry.files.sort_unstable_by_key(|&file| self.index.file(file).path.as_os_str());
            entry.files.dedup();
            let module = |file: FileId| self.index.file(file).module;
            entry.crosses_modules = entry.files.iter().any(|&file| module(file) != module(entry.files[0]));
        }
        entries.sort_by_key(|entry| Reverse(entry.removable_lines));
        entries
    }
}
