//! What there is to say about one file, and which of it deserves a diagnostic.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::model::Scorer;
use super::{CopiedBlock, Detector, MAX_TWINS, Twin};
use crate::index::{FileId, MethodId};
use crate::java::LineSpan;

/// In the order of the file.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// The methods that have a twin, hidden or not.
    pub methods: Vec<MethodFinding>,
    pub blocks: Vec<CopiedBlock>,
}

#[derive(Clone, Debug)]
pub struct MethodFinding {
    pub id: MethodId,
    /// As from [`Detector::twins`]. With a diagnostic, the first is the one to name.
    pub twins: Vec<Twin>,
    pub diagnostic: bool,
}

impl MethodFinding {
    /// The twins that are not hidden. If there are [`MAX_TWINS`], there may be more.
    pub fn shown(&self) -> &[Twin] {
        &self.twins[..self.twins.partition_point(|twin| twin.hidden.is_none())]
    }
}

impl Detector {
    pub fn findings(&self, file: FileId) -> Findings {
        self.findings_within(file, MAX_TWINS)
    }

    /// As [`Detector::findings`], with at most `max_hidden` twins for each reason of hiding.
    pub(super) fn findings_within(&self, file: FileId, max_hidden: usize) -> Findings {
        let ids: Vec<MethodId> = self.index.methods_of(file).collect();
        let ask = |&id: &MethodId| {
            let scorer = Scorer::new(self, &self.index.method(id).code);
            let twins = self.twins_within(id, &scorer, max_hidden);
            let blocks = self.copied_blocks(id, &scorer, &twins);
            (MethodFinding { id, twins, diagnostic: false }, blocks)
        };
        let answers: Vec<_> = ids.par_iter().with_min_len(16).map(ask).collect();

        let mut findings = Findings::default();
        // Overloads share a name, and one diagnostic speaks for them all.
        let mut flagged_names = FxHashSet::default();
        for (mut finding, mut blocks) in answers {
            let signature = &self.index.method(finding.id).signature;
            // Methods of anonymous classes share names without being overloads.
            let family = (signature.qualified_name(), signature.owner().ends_with('}').then_some(finding.id));
            if finding.twins.first().is_some_and(|twin| twin.strong) {
                finding.diagnostic = flagged_names.insert(family);
            } else if !flagged_names.contains(&family) && self.flag_blocks(&mut blocks) {
                flagged_names.insert(family);
            }
            blocks.sort_by_key(|block| (block.place.tokens.start, block.place.tokens.end));
            findings.blocks.extend(blocks);
            if !finding.twins.is_empty() {
                findings.methods.push(finding);
            }
        }
        findings
    }

    /// Marks the longest strong blocks that do not overlap, and says whether there were any.
    fn flag_blocks(&self, longest_first: &mut [CopiedBlock]) -> bool {
        let mut flagged: Vec<LineSpan> = Vec::new();
        for block in longest_first {
            block.diagnostic =
                block.strong && flagged.iter().all(|lines| lines.overlap(block.place.lines) == 0);
            flagged.extend(block.diagnostic.then_some(block.place.lines));
        }
        !flagged.is_empty()
    }
}
