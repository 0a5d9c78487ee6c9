//! The code that was there before, from a baseline or a commit, and what is new beside it: [`Known`].
//!
//! What is remembered is every method, and no verdict. So neither another model nor other settings can
//! make old code new. A finding is new if its own code is: the original of a new copy stays known.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lineage::{Heir, Placed, Source, Tracing};
use super::{CopiedBlock, Findings, Fingerprint, MethodFinding};
use crate::index::{FileId, Index, MethodId};
use crate::java::{JavaFile, Method};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownMethod {
    pub signature: String,
    pub fingerprint: Fingerprint,
}

impl KnownMethod {
    pub fn all_of(java: &JavaFile) -> Vec<KnownMethod> {
        let known = |method: &Method| KnownMethod {
            signature: method.signature.as_str().to_owned(),
            fingerprint: Fingerprint::of(method.code.body()),
        };
        java.methods.iter().map(known).collect()
    }
}

/// Keep one for as long as the old code stays the same: it remembers its work on each file's text.
pub struct Known {
    files: FxHashMap<PathBuf, Vec<KnownMethod>>,
    /// Whether a file that is not listed is new. If not, it is unchanged.
    is_complete: bool,
    edits: DashMap<PathBuf, Arc<Edit>, FxBuildHasher>,
}

/// What is left of one file, old and new, once the methods that stayed in place are paired off.
struct Edit {
    text: TextKey,
    /// By their index among today's methods, in order.
    heirs: Vec<(u32, Heir)>,
    /// By their index among the known methods.
    sources: Vec<(usize, Source)>,
}

/// None for a file that is gone.
type TextKey = Option<(u64, usize)>;

impl Known {
    /// From all the files that there were. Any other file is new.
    pub fn of_all(files: impl IntoIterator<Item = (PathBuf, Vec<KnownMethod>)>) -> Known {
        Known { is_complete: true, ..Known::of_changed(files) }
    }

    /// From the old versions of the files that have changed, with no methods for one that was added.
    /// Any other file is unchanged.
    pub fn of_changed(files: impl IntoIterator<Item = (PathBuf, Vec<KnownMethod>)>) -> Known {
        Known { files: files.into_iter().collect(), is_complete: false, edits: DashMap::default() }
    }

    pub fn lists(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// Lists the old version of one more file, such as one that an editor has opened.
    pub fn insert(&mut self, path: PathBuf, methods: Vec<KnownMethod>) {
        self.edits.remove(&path);
        self.files.insert(path, methods);
    }

    /// A listed file that the index lacks counts as deleted, and copies of its code as moves.
    /// So drop those that still exist, but are not read.
    pub fn retain(&mut self, keep: impl Fn(&Path) -> bool) {
        self.files.retain(|path, _| keep(path));
    }

    /// Costs nothing until it is asked. Make one after each change to the index.
    pub fn review<'a>(&'a self, index: &'a Index) -> Review<'a> {
        Review { known: self, index, moved: OnceLock::new() }
    }

    fn edit(&self, path: &Path, java: Option<&JavaFile>) -> Arc<Edit> {
        let text = java.map(|java| (java.text_hash, java.methods.len()));
        if let Some(edit) = self.edits.get(path).filter(|edit| edit.text == text) {
            return Arc::clone(&edit);
        }
        let heirs = java.iter().flat_map(|java| &java.methods);
        let sources = self.files.get(path).into_iter().flatten();
        let mut tracing = Tracing {
            heirs: heirs
                .map(|own| Placed { path, signature: own.signature.as_str(), code: Heir::of(own) })
                .collect(),
            sources: sources
                .map(|old| Placed { path, signature: &old.signature, code: Source::of(old) })
                .collect(),
        };
        tracing.trace_in_place();
        let heirs = (0..).zip(tracing.heirs.into_iter().map(|heir| heir.code));
        let sources = tracing.sources.into_iter().map(|source| source.code).enumerate();
        let edit = Arc::new(Edit {
            text,
            heirs: heirs.filter(|(_, heir)| !heir.is_traced()).collect(),
            sources: sources.filter(|(_, source)| source.has_remains()).collect(),
        });
        self.edits.insert(path.to_owned(), Arc::clone(&edit));
        edit
    }
}

/// The answers for one state of the index. They depend only on the texts.
pub struct Review<'a> {
    known: &'a Known,
    index: &'a Index,
    /// Worked out only once some code turns out not to be in its old place.
    moved: OnceLock<FxHashMap<MethodId, Heir>>,
}

impl Review<'_> {
    /// Whether a method was added, or changed by more than a small edit.
    pub fn is_new_method(&self, id: MethodId) -> bool {
        self.is_new(id, &(0..self.index.method(id).code.body().len()))
    }

    pub fn is_new_finding(&self, finding: &MethodFinding) -> bool {
        self.is_new_method(finding.id)
    }

    /// A block is judged by its own statements, however large or changed the method around it is.
    pub fn is_new_block(&self, block: &CopiedBlock) -> bool {
        self.is_new(block.place.method, &block.place.tokens)
    }

    /// The new ones among a file's findings. Where a known finding had the diagnostic for its overloads,
    /// its method's blocks or the blocks on its lines, a new one now has its own.
    pub fn only_new(&self, mut findings: Findings) -> Findings {
        findings.methods.retain(|finding| self.is_new_finding(finding));
        findings.blocks.retain(|block| self.is_new_block(block));
        findings.flag(self.index);
        findings
    }

    /// Whether a file has any code that is not in its old place. Others need not be asked for findings.
    pub fn is_edited(&self, file: FileId) -> bool {
        self.edit_of(file).is_some_and(|edit| !edit.heirs.is_empty())
    }

    fn edit_of(&self, file: FileId) -> Option<Arc<Edit>> {
        let source = self.index.file(file);
        let may_differ = self.known.is_complete || self.known.lists(&source.path);
        may_differ.then(|| self.known.edit(&source.path, Some(&source.java)))
    }

    fn is_new(&self, id: MethodId, tokens: &Range<usize>) -> bool {
        let Some(edit) = self.edit_of(id.file) else { return false };
        let Ok(at) = edit.heirs.binary_search_by_key(&id.index, |&(index, _)| index) else { return false };
        edit.heirs[at].1.is_new_in(tokens)
            && self
                .moved
                .get_or_init(|| self.trace_moves())
                .get(&id)
                .is_none_or(|heir| heir.is_new_in(tokens))
    }

    /// On one thread: callers in a pool wait for it, and a pool's thread must not wait for its own work.
    fn trace_moves(&self) -> FxHashMap<MethodId, Heir> {
        let Review { known, index, .. } = self;
        let mut files: Vec<(&Path, Option<FileId>)> =
            known.files.keys().map(|path| (&**path, index.file_id(path))).collect();
        if known.is_complete {
            let all = index.files().into_iter().map(|file| (&*index.file(file).path, Some(file)));
            files.extend(all.filter(|(path, _)| !known.lists(path)));
        }
        let edit = |(path, file): (_, Option<FileId>)| {
            let edit = known.edit(path, file.map(|file| &index.file(file).java));
            (edit.heirs.len() + edit.sources.len() > 0).then_some((path, file, edit))
        };
        let mut edits: Vec<_> = files.into_iter().filter_map(edit).collect();
        edits.sort_unstable_by_key(|(path, ..)| path.as_os_str());
        let (mut ids, mut tracing) = (Vec::new(), Tracing { heirs: Vec::new(), sources: Vec::new() });
        for (path, file, edit) in edits {
            for (at, source) in &edit.sources {
                let signature = &known.files[path][*at].signature;
                tracing.sources.push(Placed { path, signature, code: source.clone() });
            }
            let Some(file) = file else { continue };
            for (at, heir) in edit.heirs.iter().filter(|(_, heir)| heir.is_seeking()) {
                let id = MethodId { file, index: *at };
                tracing.heirs.push(Placed {
                    path,
                    signature: index.method(id).signature.as_str(),
                    code: heir.clone(),
                });
                ids.push(id);
            }
        }
        if !tracing.sources.is_empty() {
            tracing.trace_moves();
        }
        ids.into_iter().zip(tracing.heirs.into_iter().map(|heir| heir.code)).collect()
    }
}
