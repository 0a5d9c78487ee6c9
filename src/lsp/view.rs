//! What the features read: the workspace, one open file in it, and places in the protocol's terms.

use std::cell::OnceCell;

use gen_lsp_types::{Location, Range, Uri};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::capabilities::Capabilities;
use super::convert::{self, Folder};
use super::document::Document;
use super::verdicts::Verdicts;
use crate::clones::{Findings, MethodFinding, Place, Twin};
use crate::index::{FileId, Index, MethodId};
use crate::java::{LineSpan, Lines, Method};

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub analysis: &'a Analysis,
    pub capabilities: &'a Capabilities,
    pub documents: &'a FxHashMap<Uri, Document>,
    pub folders: &'a [Folder],
}

/// A whole declaration or block.
#[derive(Serialize, Deserialize)]
pub struct Side {
    pub uri: Uri,
    pub range: Range,
    pub name: String,
}

/// A side, and the part of it to jump to.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Target {
    #[serde(flatten)]
    pub side: Side,
    pub selection_range: Range,
}

impl Target {
    pub fn location(self) -> Location {
        Location { uri: self.side.uri, range: self.selection_range }
    }
}

impl<'a> View<'a> {
    pub fn index(&self) -> &'a Index {
        self.analysis.index()
    }

    /// For an open file, the editor's own spelling.
    pub fn uri(&self, file: FileId) -> Uri {
        let path = &self.index().file(file).path;
        let open = self.documents.iter().find(|(_, document)| document.path.as_os_str() == path.as_os_str());
        open.map_or_else(|| convert::uri_of(path, self.folders), |(uri, _)| uri.clone())
    }

    /// The indexed file that a URI names.
    pub fn file_id(&self, uri: &Uri) -> Option<FileId> {
        self.index().file_id(&convert::path_of(uri)?)
    }

    pub fn name_range(&self, id: MethodId) -> Range {
        let method = self.index().method(id);
        self.capabilities.encoding.range(method.name_start, method.name_end)
    }

    pub fn method(&self, id: MethodId) -> Target {
        let method = self.index().method(id);
        Target { side: self.side(id.file, method, method.lines), selection_range: self.name_range(id) }
    }

    pub fn block(&self, place: &Place) -> Target {
        let first = LineSpan { end: place.lines.start, ..place.lines };
        let side = self.side(place.method.file, self.index().method(place.method), place.lines);
        Target { side, selection_range: convert::whole_lines(first) }
    }

    pub fn side(&self, file: FileId, method: &Method, lines: LineSpan) -> Side {
        Side { uri: self.uri(file), range: convert::whole_lines(lines), name: method.signature.to_string() }
    }

    /// An open file whose findings are current. None if it is left out of the index.
    pub fn open_file(self, uri: &'a Uri) -> Option<OpenFile<'a>> {
        let document = self.documents.get(uri)?;
        self.index().file_id(&document.path)?;
        // Of two buffers on one file the last edited is indexed, and its places may not fit the other.
        let text = self.analysis.buffer_text(&document.path).filter(|&text| document.text == text)?;
        let Document { findings, verdicts, .. } = document;
        Some(OpenFile { view: self, uri, findings, verdicts, text, lines: OnceCell::new() })
    }
}

pub struct OpenFile<'a> {
    pub view: View<'a>,
    pub uri: &'a Uri,
    pub findings: &'a Findings,
    pub verdicts: &'a Verdicts,
    pub text: &'a str,
    lines: OnceCell<Lines<'a>>,
}

impl<'a> OpenFile<'a> {
    pub fn lines(&self) -> &Lines<'a> {
        self.lines.get_or_init(|| Lines::new(self.text))
    }

    /// The methods that have a lens, each with the twins that it lists, best first.
    pub fn methods(&self) -> impl DoubleEndedIterator<Item = (&'a MethodFinding, &'a [Twin])> + use<'a> {
        let listed = |method: &'a MethodFinding| {
            (method, &method.twins[..method.twins.partition_point(Twin::has_lens)])
        };
        self.findings.methods.iter().map(listed).filter(|(_, twins)| !twins.is_empty())
    }

    /// The first line of a block of this file, without the white space around it.
    pub fn first_line(&self, place: &Place) -> Range {
        self.trimmed(LineSpan { end: place.lines.start, ..place.lines })
    }

    /// Some lines, without the white space around them.
    pub fn trimmed(&self, span: LineSpan) -> Range {
        let lines = self.lines();
        let (first, last) = (lines.text(span.start), lines.text(span.end));
        let [start, end] =
            [(span.start, first.len() - first.trim_start().len()), (span.end, last.trim_end().len())]
                .map(|(number, column)| lines.position(lines.start(number) + column as u32));
        self.view.capabilities.encoding.range(start, end)
    }
}
