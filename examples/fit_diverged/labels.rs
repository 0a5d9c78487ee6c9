//! Finds the graded signs in their projects again.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use twinlens::clones::divergence::{Family, Features, Ground, Piece, Search};
use twinlens::clones::{Sign, SignKind};
use twinlens::index::Index;
use twinlens::workspace::{Project, Settings};

pub struct Graded {
    /// Its number, in order of name.
    pub project: usize,
    pub family: Family,
    pub features: Features,
    /// From 0 to 3.
    pub grade: u8,
}

/// A line of `labels` has a project, a grade and the [`key`] of a sign, with tabs between them.
pub fn find(labels: &str, sources: &Path) -> Result<Vec<Graded>> {
    let mut projects: BTreeMap<&str, HashMap<&str, u8>> = BTreeMap::new();
    for line in labels.lines() {
        let fields: Option<[&str; 3]> = line.splitn(3, '\t').collect::<Vec<_>>().try_into().ok();
        let [project, grade, key] = fields.with_context(|| format!("not a label: {line}"))?;
        projects.entry(project).or_default().insert(key, grade.parse()?);
    }
    let mut graded = Vec::new();
    for (number, (name, grades)) in projects.into_iter().enumerate() {
        let found = find_in(&sources.join(name), number, &grades)?;
        eprintln!("{name}: {} signs for {} labels", found.len(), grades.len());
        graded.extend(found);
    }
    Ok(graded)
}

fn find_in(root: &Path, number: usize, grades: &HashMap<&str, u8>) -> Result<Vec<Graded>> {
    let root = dunce::canonicalize(root).with_context(|| root.display().to_string())?;
    let project = Project::new(root, Settings::default())?;
    let detector = project.filled_detector(project.root())?;
    let (index, least) = (detector.index(), project.settings().diverged_similarity);
    let texts = &|file| project.read(&index.file(file).path).ok().map(Into::into);
    let judge = |pair: [&Piece; 2], signs: Vec<(Sign, Features)>| {
        let graded = |(sign, features): (Sign, Features)| {
            let grade = *grades.get(&*key(index, pair, &sign))?;
            Some(Graded { project: number, family: sign.kind.family(), features, grade })
        };
        Some(signs.into_iter().filter_map(graded).collect::<Vec<_>>())
    };
    let ground = Ground { detector: &detector, survey: &detector.survey(|| ()), least, texts };
    Ok(Search::run(&ground, &judge).into_iter().flatten().collect())
}

/// The place in the copy that has the code or the old name, the place in the other, and then the words
/// that were renamed, `(ignored)` and a variable, `(unedited)`, or else `-`.
/// A place is a file's folder and name, and a line.
fn key(index: &Index, pair: [&Piece; 2], sign: &Sign) -> String {
    let [own, other] = [sign.side, 1 - sign.side].map(|side| {
        let mut names = index.file(pair[side].file()).path.iter().rev().map(|name| name.to_string_lossy());
        let [file, folder] = [(); 2].map(|()| names.next().unwrap_or_default());
        format!("{folder}/{file}:{}", sign.lines[side].start)
    });
    let what = match &sign.kind {
        SignKind::MissedRename { old, .. } => old.escape_default().to_string(),
        SignKind::Ignored { name, .. } => format!("(ignored) {}", name.escape_default()),
        SignKind::Unedited(_) => "(unedited)".to_owned(),
        _ => "-".to_owned(),
    };
    format!("{own}\t{other}\t{what}")
}
