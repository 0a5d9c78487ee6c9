//! The folders that an editor has open, each with its project: [`Roots`].

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Overrides, Project, Settings};
use crate::clones::{Detector, Model, Policy};

/// As in a scan of several paths, the first folder's settings decide the verdicts, and each
/// folder's own decide what is read. The accepted groups of all of them count.
pub struct Roots {
    /// Never empty: without any folder, one root holds the settings.
    roots: Vec<Root>,
}

#[derive(Clone)]
struct Root {
    folder: Option<PathBuf>,
    project: Project,
    model: Model,
    policy: Policy,
}

impl Root {
    fn new(folder: Option<&Path>, project: Project) -> Result<Root> {
        Ok(Root {
            folder: folder.map(Path::to_owned),
            model: project.model()?,
            policy: project.policy()?,
            project,
        })
    }

    fn open(folder: Option<&Path>, overrides: &Overrides) -> Result<Root> {
        match folder {
            Some(folder) if folder.exists() => Root::new(Some(folder), Project::open(folder, overrides)?),
            _ => Root::without_file(folder, overrides),
        }
    }

    fn without_file(folder: Option<&Path>, overrides: &Overrides) -> Result<Root> {
        let root = match folder {
            Some(folder) if folder.exists() => Project::root_of(folder).to_owned(),
            Some(folder) => folder.to_owned(),
            None => std::env::current_dir().unwrap_or_default(),
        };
        Root::new(folder, Project::new(root, Settings::default().overridden(overrides))?)
    }

    fn reads_like(&self, other: &Root) -> bool {
        fn reading(root: &Root) -> impl PartialEq {
            let Settings { include, exclude, min_tokens, model, encoding, .. } = root.project.settings();
            (&root.folder, root.project.root(), include, exclude, min_tokens, model, encoding)
        }
        let [own, other] = [self, other].map(reading);
        own == other
    }
}

impl Roots {
    /// Reads the settings of some canonical folders. A folder whose settings are bad keeps those
    /// it had in `previous`, or else gets as many as can be used, and its error is returned too.
    pub fn open(
        folders: &[PathBuf],
        overrides: &Overrides,
        previous: Option<&Roots>,
    ) -> Result<(Roots, Option<anyhow::Error>)> {
        let mut problem = None;
        let open = |folder: Option<&Path>| {
            Root::open(folder, overrides).or_else(|error| {
                problem.get_or_insert(error);
                let mut previous = previous.iter().flat_map(|previous| &previous.roots);
                match previous.find(|root| root.folder.as_deref() == folder) {
                    Some(last_good) => Ok(last_good.clone()),
                    None => Root::open(folder, &Overrides::default())
                        .or_else(|_| Root::without_file(folder, overrides))
                        .or_else(|_| Root::without_file(folder, &Overrides::default())),
                }
            })
        };
        let none = folders.is_empty().then_some(None);
        let roots =
            folders.iter().map(|folder| Some(&**folder)).chain(none).map(open).collect::<Result<_>>()?;
        Ok((Roots { roots }, problem))
    }

    /// The settings that decide the verdicts.
    pub fn settings(&self) -> &Settings {
        self.roots[0].project.settings()
    }

    pub fn policy(&self) -> Policy {
        let mut policy = self.roots[0].policy.clone();
        for Root { project, .. } in &self.roots[1..] {
            for group in &project.settings().accept {
                let methods = group.paths_and_names().flatten();
                policy.accepted.add_group(methods.map(|(path, name)| (project.root().join(path), name)));
            }
        }
        policy
    }

    /// An empty detector.
    pub fn detector(&self) -> Detector {
        Detector::new(self.roots[0].model.clone(), self.policy())
    }

    pub fn folders(&self) -> impl Iterator<Item = (&Path, &Project)> {
        self.roots.iter().filter_map(|root| Some((root.folder.as_deref()?, &root.project)))
    }

    /// Whether a detector filled under `other` needs nothing but the new [`Roots::policy`].
    pub fn reads_like(&self, other: &Roots) -> bool {
        self.roots.len() == other.roots.len()
            && self.roots.iter().zip(&other.roots).all(|(own, other)| own.reads_like(other))
    }

    /// Whether the folders and every setting are those of `other`.
    pub fn is_like(&self, other: &Roots) -> bool {
        let mut pairs = self.roots.iter().zip(&other.roots);
        self.reads_like(other) && pairs.all(|(own, other)| own.project.settings() == other.project.settings())
    }

    /// The project of the first folder that holds a path; for a path outside them all, the first.
    pub fn project_around(&self, path: &Path) -> &Project {
        let around = self.folders().find(|(folder, _)| path.starts_with(folder));
        around.map_or(&self.roots[0].project, |(_, project)| project)
    }

    /// The project that reads a file, or none if it is ignored, hidden or excluded.
    pub fn reader_of(&self, path: &Path) -> Option<&Project> {
        let mut around = self.folders().filter(|(folder, _)| path.starts_with(folder)).peekable();
        if around.peek().is_none() {
            return Some(&self.roots[0].project).filter(|project| !project.excludes(path));
        }
        around.find(|(folder, project)| project.would_discover(folder, path)).map(|(_, project)| project)
    }
}
