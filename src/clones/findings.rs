//! What there is to say about one file, and which of it deserves a diagnostic.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::model::Scorer;
use super::{CopiedBlock, Detector, MAX_TWINS, Twin};
use crate::index::{FileId, Index, MethodId};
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
        for (finding, mut blocks) in answers {
            blocks.sort_by_key(|block| (block.place.tokens.start, block.place.tokens.end));
            findings.blocks.extend(blocks);
            findings.methods.extend(Some(finding).filter(|finding| !finding.twins.is_empty()));
        }
        findings.flag(&self.index);
        findings
    }
}

impl Findings {
    /// Chooses which get a diagnostic. Overloads share a name, and one method speaks for them all:
    /// by its twin, or else by its blocks.
    pub(super) fn flag(&mut self, index: &Index) {
        let ids = self.methods.iter().map(|finding| finding.id);
        let Some(first) = ids.chain(self.blocks.iter().map(|block| block.place.method)).next() else {
            return;
        };
        let mut findings = self.methods.iter_mut().peekable();
        let mut blocks = self.blocks.chunk_by_mut(|a, b| a.place.method == b.place.method).peekable();
        let mut flagged = FxHashSet::default();
        for id in index.methods_of(first.file) {
            let signature = &index.method(id).signature;
            let family = (signature.qualified_name(), signature.is_in_anonymous_class().then_some(id));
            let blocks = blocks.next_if(|blocks| blocks[0].place.method == id).unwrap_or_default();
            blocks.iter_mut().for_each(|block| block.diagnostic = false);
            let finding = findings.next_if(|finding| finding.id == id);
            if let Some(finding) = finding.filter(|finding| finding.twins[0].strong) {
                finding.diagnostic = flagged.insert(family);
            } else if !blocks.is_empty() && !flagged.contains(&family) && flag_blocks(blocks) {
                flagged.insert(family);
            }
        }
    }
}

/// Marks the longest strong blocks that do not overlap, and says whether there were any.
fn flag_blocks(blocks: &mut [CopiedBlock]) -> bool {
    let mut strong: Vec<&mut CopiedBlock> = blocks.iter_mut().filter(|block| block.strong).collect();
    strong.sort_by_key(|block| Reverse(block.place.tokens.len()));
    let mut flagged: Vec<LineSpan> = Vec::new();
    for block in strong {
        block.diagnostic = flagged.iter().all(|lines| lines.overlap(block.place.lines) == 0);
        flagged.extend(block.diagnostic.then_some(block.place.lines));
    }
    !flagged.is_empty()
}
