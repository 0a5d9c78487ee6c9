//! The figures and sentences that sum up a scan.

use super::Report;
use super::wording::counted;

pub(super) struct Totals {
    files: usize,
    lines: usize,
    pub groups: usize,
    pub members: usize,
    pub removable_lines: usize,
    pub blocks: usize,
    pub diagnostics: usize,
}

impl Totals {
    /// "12 files (3,400 lines)".
    pub fn scanned(&self) -> String {
        format!("{} ({})", counted(self.files, "file"), counted(self.lines, "line"))
    }
}

impl Report<'_> {
    pub(super) fn totals(&self) -> Totals {
        let Report { index, survey, .. } = self;
        Totals {
            files: index.file_count(),
            lines: self.paths.keys().map(|&file| index.file(file).java.lines as usize).sum(),
            groups: survey.groups.len(),
            members: survey.groups.iter().map(|group| group.members.len()).sum(),
            removable_lines: survey.groups.iter().map(|group| group.removable_lines as usize).sum(),
            blocks: survey.fragments.len(),
            diagnostics: survey.diagnostic_count(),
        }
    }

    /// "Left out: 3 test methods. --all shows them."
    pub(super) fn left_out(&self) -> Option<String> {
        let hidden = self.survey.hidden;
        let kinds = [
            (hidden.tests, "test method"),
            (hidden.overloads, "forced overload"),
            (hidden.generated, "generated method"),
        ];
        let kinds: Vec<String> =
            kinds.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
        (!kinds.is_empty()).then(|| format!("Left out: {}. --all shows them.", kinds.join(", ")))
    }
}
