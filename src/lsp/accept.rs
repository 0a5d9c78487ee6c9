//! Accepting a method's whole group in `twinlens.toml`.
//!
//! The server writes the file itself. A workspace edit would leave it unsaved in a buffer that the
//! user never opened, with no effect until they found and saved it.

use std::path::Path;

use anyhow::{Context, Result};
use gen_lsp_types::Position;

use super::view::{OpenFile, View};
use crate::clones::MethodFinding;
use crate::index::MethodId;
use crate::report::{relative, wording};
use crate::workspace::Project;

/// Whether the method has shown twins, all under the root of one project.
pub fn is_possible(view: &View, method: &MethodFinding) -> bool {
    let is_inside =
        |project: &Project| method.shown().iter().all(|twin| path(view, twin.id).starts_with(project.root()));
    !method.shown().is_empty() && project(view, method.id).is_some_and(is_inside)
}

/// Accepts the group of the method whose name starts at a position, and says what was done.
pub fn accept(file: &OpenFile, name: Position) -> Result<String> {
    let view = &file.view;
    let method = file.findings.methods.iter().find(|method| view.name_range(method.id).start == name);
    let id = method.context("the method has moved, or has no twins any more")?.id;
    let project = project(view, id).context("the file is outside the workspace")?;
    let family = view.analysis.detector().family(id).into_iter();
    let entry =
        |id| format!("{}#{}", relative(path(view, id), project.root()), view.index().method(id).signature);
    let mut methods: Vec<String> =
        family.filter(|&id| path(view, id).starts_with(project.root())).map(entry).collect();
    methods.dedup();
    let written = project.accept(&methods)?;
    let count = wording::counted(methods.len(), "method");
    Ok(format!("Accepted {count} in {}. Write the reason there.", written.display()))
}

fn project<'a>(view: &View<'a>, id: MethodId) -> Option<&'a Project> {
    let mut projects = view.analysis.roots().folders().map(|(_, project)| project);
    projects.find(|project| path(view, id).starts_with(project.root()))
}

fn path<'a>(view: &View<'a>, id: MethodId) -> &'a Path {
    &view.index().file(id.file).path
}
