//! The findings of a whole workspace, grouped and ranked.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{CopiedBlock, Detector, Entry, Findings, Fragment, Group, Hidden, MethodFinding};
use crate::index::MethodId;

pub struct Survey {
    /// The methods that have a shown twin or are one, in order of path and position.
    /// Their hidden twins are left out.
    pub methods: Vec<MethodFinding>,
    /// The copied blocks as each method sees them, in the same order.
    pub blocks: Vec<CopiedBlock>,
    /// Most removable lines first.
    pub groups: Vec<Group>,
    /// The groups as users are to read them, most removable lines first.
    pub entries: Vec<Entry>,
    /// Longest first.
    pub fragments: Vec<Fragment>,
    pub hidden: HiddenCounts,
}

/// How many methods have only hidden twins, by the reason that hides the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct HiddenCounts {
    pub tests: usize,
    pub overloads: usize,
    pub generated: usize,
    pub suppressed: usize,
}

impl Detector {
    /// Asks every file for its findings, and calls `on_file` after each.
    pub fn survey(&self, on_file: impl Fn() + Sync) -> Survey {
        let ask = |(place, file)| {
            let findings = self.findings_within(file, 1);
            on_file();
            (place, findings)
        };
        // The copies of a class, and the tests of a package, read the same parts of the index. Asked one
        // after another, they find those in the processor's cache.
        let mut files: Vec<_> = self.index.files().into_iter().enumerate().collect();
        files.par_sort_by_cached_key(|&(_, file)| {
            let file = self.index.file(file);
            (&file.java.package, file.path.file_name())
        });
        let mut found: Vec<_> = files.into_par_iter().with_max_len(64).map(ask).collect();
        found.sort_unstable_by_key(|&(place, _)| place);
        self.survey_of(found.into_iter().map(|(_, findings)| findings).collect())
    }

    /// Groups and ranks the findings of some files, given in order of path.
    pub fn survey_of(&self, files: Vec<Findings>) -> Survey {
        let (mut found, mut blocks) = (Vec::new(), Vec::new());
        for findings in files {
            found.extend(findings.methods);
            blocks.extend(findings.blocks);
        }
        let mut hidden = HiddenCounts::default();
        let mut methods: Vec<MethodFinding> = Vec::new();
        let listed = self.listed_methods(&found);
        let mut found = found.into_iter().peekable();
        for id in listed.into_iter().map(Some).chain([None]) {
            let is_before = |other: &MethodFinding| {
                id.is_none_or(|id| other.id != id && self.index.order(other.id) < self.index.order(id))
            };
            while let Some(unlisted) = found.next_if(is_before) {
                hidden.count(unlisted.twins.first().and_then(|twin| twin.hidden));
            }
            let Some(id) = id else { break };
            let mut finding = found.next_if(|other| other.id == id).unwrap_or(MethodFinding {
                id,
                twins: Vec::new(),
                diagnostic: false,
            });
            finding.twins.truncate(finding.shown().len());
            methods.push(finding);
        }
        let (groups, fragments) = rayon::join(|| self.groups(&methods), || self.fragments(blocks.iter()));
        Survey { entries: self.rank(&groups), methods, blocks, groups, fragments, hidden }
    }

    /// The methods that have a shown twin or are one, in order of path and position.
    fn listed_methods(&self, findings: &[MethodFinding]) -> Vec<MethodId> {
        let pairs =
            findings.iter().flat_map(|finding| finding.shown().iter().flat_map(|twin| [finding.id, twin.id]));
        let listed: FxHashSet<MethodId> = pairs.collect();
        let all = self.index.methods();
        all.filter(|id| listed.contains(id)).collect()
    }
}

impl HiddenCounts {
    fn count(&mut self, reason: Option<Hidden>) {
        match reason {
            Some(Hidden::Tests) => self.tests += 1,
            Some(Hidden::Overloads) => self.overloads += 1,
            Some(Hidden::Generated) => self.generated += 1,
            Some(Hidden::Suppressed) => self.suppressed += 1,
            None => {}
        }
    }
}

impl Survey {
    pub fn diagnostic_count(&self) -> usize {
        self.methods.iter().filter(|method| method.diagnostic).count()
            + self.blocks.iter().filter(|block| block.diagnostic).count()
    }
}
