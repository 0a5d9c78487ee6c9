//! A Java buffer that the editor has open, and what was last worked out and said about it.

use std::path::PathBuf;

use gen_lsp_types::{CodeLens, Diagnostic, Range};
use ropey::Rope;
use serde::Deserialize;

use super::convert::Encoding;
use super::verdicts::Verdicts;
use crate::clones::Findings;

/// Not the protocol crate's type, which reads a change with a malformed range as a whole new text.
#[derive(Deserialize)]
pub struct ContentChange {
    range: Option<Range>,
    text: String,
}

pub struct Document {
    pub path: PathBuf,
    pub version: i32,
    pub text: Rope,
    /// When it was last opened or edited, on the server's count of such events.
    pub last_edit: u64,
    /// The byte at which the last edit ended.
    pub cursor: Option<u32>,
    /// Whether the analysis has yet to be given the text.
    pub unread: bool,
    /// Whether the text has changed since the findings were made.
    pub edited: bool,
    /// Whether an edit was lost or did not fit, so that the editor's text may be another.
    pub doubtful: bool,
    /// Their ids hold only while `revision` is that of the analysis.
    pub findings: Findings,
    pub verdicts: Verdicts,
    pub revision: Option<u64>,
    pub diagnostics: Vec<Diagnostic>,
    /// What the editor shows, once it has asked.
    pub lenses: Option<Vec<CodeLens>>,
}

impl Document {
    pub fn new(path: PathBuf, version: i32, text: &str, now: u64) -> Document {
        Document {
            path,
            version,
            text: Rope::from_str(text),
            last_edit: now,
            cursor: None,
            unread: true,
            edited: true,
            doubtful: false,
            findings: Findings::default(),
            verdicts: Verdicts::default(),
            revision: None,
            diagnostics: Vec::new(),
            lenses: None,
        }
    }

    /// Applies one change, and says whether it fitted the text. One that does not is clamped.
    pub fn edit(&mut self, change: ContentChange, encoding: Encoding) -> bool {
        (self.unread, self.edited) = (true, true);
        let Some(Range { start, end }) = change.range else {
            let ends = self.text.chars_at(self.text.len_chars()).reversed().zip(change.text.chars().rev());
            let kept: usize = ends.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum();
            self.cursor = Some((change.text.len() - kept) as u32);
            (self.text, self.doubtful) = (Rope::from_str(&change.text), false);
            return true;
        };
        let fits = start <= end && start.line as usize <= self.text.len_lines();
        let [start, end] = [start.min(end), start.max(end)].map(|at| encoding.char_index(&self.text, at));
        self.doubtful |= !fits;
        self.text.remove(start..end);
        self.text.insert(start, &change.text);
        // An editor that closes a brace puts the cursor before it.
        let typed = change.text.trim_end_matches(|c: char| c.is_whitespace() || c == '}');
        self.cursor = Some((self.text.char_to_byte(start) + typed.len()) as u32);
        fits
    }
}
