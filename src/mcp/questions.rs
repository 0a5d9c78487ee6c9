//! The three questions that an agent can ask.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::answer::Answer;
use super::live::Workspace;
use crate::index::Change;
use crate::report::relative;
use crate::workspace::{Project, Repository};

/// Hidden, so no file that is read has this name.
const SNIPPET_FILE: &str = ".snippet.java";

impl Workspace {
    pub fn project(&self) -> &Project {
        self.roots.project_around(&self.folder)
    }

    pub fn similar_to(&mut self, code: &str) -> Result<Answer> {
        let path = self.project().root().join(SNIPPET_FILE);
        // On the snippet's own lines, so that the answer's line numbers fit it.
        let as_members = self.project().source(&path, &format!("class Snippet {{ {code}\n}}"))?;
        let source = match as_members.java.methods.iter().any(|method| method.code.is_comparable()) {
            true => as_members,
            false => self
                .project()
                .source(&path, &format!("class Snippet {{ void statements() {{ {code}\n}} }}"))?,
        };
        let min_tokens = self.project().settings().min_tokens;
        ensure!(
            !source.java.methods.is_empty(),
            "too short to compare: give a body of at least {min_tokens} tokens"
        );
        self.detector.update([Change::Put(source)]);
        let findings = self.detector.index().file_id(&path).map(|file| self.detector.findings(file));
        let answer = Answer::on_snippet(self, findings.unwrap_or_default());
        self.detector.update([Change::Remove(path)]);
        Ok(answer)
    }

    pub fn clones_in_file(&mut self, path: &Path) -> Result<Answer> {
        let path = self.locate(path)?;
        let name = relative(&path, &self.folder);
        let unread = || format!("{name} is not read: it is ignored or excluded, or no Java file");
        let project = self.roots.reader_of(&path).with_context(unread)?;
        // An agent asks sooner after a write than the watch reports it.
        let source =
            project.read(&path).and_then(|text| project.source(&path, &text)).context(name.clone())?;
        self.update(vec![Change::Put(source)], Vec::new());
        let findings = self.detector.index().file_id(&path).map(|file| self.detector.findings(file));
        Ok(Answer::on_files(self, Vec::from_iter(findings)))
    }

    pub fn clones_in_changes(&mut self, under: &Path, since: &str) -> Result<Answer> {
        let under = self.locate(under)?;
        let repository = Repository::around(&self.folder)?;
        let base = repository.merge_base(since)?;
        let changed = repository.changed_files(base.as_ref())?;
        self.read_again(&changed);
        let index = self.detector.index();
        let known = self.project().known_at(&repository, base.as_ref(), &changed, index)?;
        let review = known.review(index);
        let files =
            changed.par_iter().filter(|path| path.starts_with(&under)).filter_map(|path| index.file_id(path));
        let findings = files.map(|file| review.only_new(self.detector.findings(file)));
        Ok(Answer::on_files(self, findings.collect()))
    }

    fn locate(&self, path: &Path) -> Result<PathBuf> {
        let found =
            dunce::canonicalize(self.folder.join(path)).with_context(|| path.display().to_string())?;
        ensure!(found.starts_with(&self.folder), "{} is outside {}", path.display(), self.folder.display());
        Ok(found)
    }

    fn read_again(&mut self, files: &[PathBuf]) {
        let is_read = |path: &&PathBuf| {
            path.starts_with(&self.folder) && !path.is_symlink() && self.roots.reader_of(path).is_some()
        };
        let (sources, skipped) =
            self.project().load(&files.iter().filter(is_read).cloned().collect::<Vec<_>>(), || {});
        let gone = skipped.iter().map(|file| Change::Remove(file.path.clone()));
        self.update(sources.into_iter().map(Change::Put).chain(gone).collect(), skipped);
    }
}
