//! The methods of a project that are typed again, and the workspace as it was without each.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use cpu_time::ThreadTime;
use serde::Deserialize;
use twinlens::clones::Detector;
use twinlens::clones::beginning::{Draft, EARLY_PERCENT, statement_ends};
use twinlens::index::{Change, FileId, Index, MethodId, Role};
use twinlens::java::{self, Method};
use twinlens::workspace::{Project, Settings};

/// Methods with no twin and no copied block that are measured in each project.
pub const LONERS: usize = 1000;
/// Methods too short for the index that are drawn from each project, and the files that they come from.
const SHORT_METHODS: usize = 250;
const SHORT_FILES: usize = 400;

#[derive(Deserialize)]
pub struct Pair {
    /// Which of the files of pairs it is in.
    #[serde(skip)]
    pub file: usize,
    pub project: String,
    pub label: String,
    pub a: Place,
    pub b: Place,
}

#[derive(Deserialize)]
pub struct Place {
    path: PathBuf,
    start: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    /// One side of a clone in this file of pairs.
    Labelled(usize),
    /// A method for which the detector finds a twin.
    Twinned,
    Loner,
    Short,
}

pub struct Replay {
    pub sort: Sort,
    /// The forest's probability for its likeliest twin.
    pub certainty: f32,
    file: FileId,
    method: Method,
    /// The methods that are right to name, by file and first byte. A labelled partner is the first.
    clones: Vec<(FileId, u32)>,
}

pub struct Workspace {
    project: Project,
    detector: Detector,
    pairs: Vec<Pair>,
}

impl Workspace {
    pub fn load(root: &Path, pairs: Vec<Pair>) -> Result<Workspace> {
        let root = dunce::canonicalize(root).with_context(|| root.display().to_string())?;
        let project = Project::new(root, Settings::default())?;
        Ok(Workspace { detector: project.filled_detector(project.root())?, project, pairs })
    }

    /// As the server does while it is idle. Returns the caution, and the CPU time of each step.
    pub fn calibrate(&mut self) -> (f32, Vec<Duration>) {
        let step = || {
            let started = ThreadTime::now();
            self.detector.calibrate().then(|| started.elapsed())
        };
        let times = std::iter::from_fn(step).collect();
        (self.detector.caution(), times)
    }

    /// Both sides of each labelled clone that the defaults do not hide, then methods drawn at random.
    pub fn replays(&self, loners: usize, twinned: usize) -> Result<Vec<Replay>> {
        let (detector, index) = (&self.detector, self.detector.index());
        let replay = |sort, id: MethodId, clones: Vec<MethodId>| Replay {
            sort,
            certainty: detector.twins(id).iter().map(|twin| twin.score.probability.0).fold(0.0, f32::max),
            file: id.file,
            method: index.method(id).clone(),
            clones: clones.into_iter().map(|id| place(index, id)).collect(),
        };
        let mut replays = Vec::new();
        for Pair { a, b, file, .. } in self.pairs.iter().filter(|pair| pair.label == "clone") {
            let (Some(a), Some(b)) = (self.find(a), self.find(b)) else { continue };
            for (own, partner) in [(a, b), (b, a)] {
                let is_hidden =
                    detector.twins(own).iter().any(|twin| twin.id == partner && twin.hidden.is_some());
                if !is_hidden && is_watched(index, own) && is_watched(index, partner) {
                    replays.push(replay(
                        Sort::Labelled(*file),
                        own,
                        [vec![partner], detector.family(own)].concat(),
                    ));
                }
            }
        }
        let mut all: Vec<MethodId> = index.methods().collect();
        fastrand::Rng::with_seed(1).shuffle(&mut all);
        all.retain(|&id| detector.is_replayable(id));
        let is_loner = |&&id: &&MethodId| detector.is_loner(id);
        replays.extend(all.iter().filter(is_loner).take(loners).map(|&id| replay(Sort::Loner, id, vec![])));
        let has_twin = |&&id: &&MethodId| detector.twins(id).iter().any(|twin| twin.hidden.is_none());
        let twinned = all.iter().filter(has_twin).take(twinned);
        replays.extend(twinned.map(|&id| replay(Sort::Twinned, id, detector.family(id))));
        replays.extend(self.short_replays()?);
        Ok(replays)
    }

    fn short_replays(&self) -> Result<Vec<Replay>> {
        let (index, mut random) = (self.detector.index(), fastrand::Rng::with_seed(2));
        let (mut files, mut replays) = (index.files(), Vec::new());
        random.shuffle(&mut files);
        for file in files.into_iter().filter(|&file| !index.file(file).test).take(SHORT_FILES) {
            let source = index.file(file);
            let is_short = |method: &Method| {
                method.code.body().len() < self.project.settings().min_tokens
                    && method.parent.is_none()
                    && source.role(method) == Role::default()
            };
            let methods = java::parse(&self.project.read(&source.path)?, 1)?.methods.into_iter();
            let replay = |method| Replay { sort: Sort::Short, certainty: 0.0, file, method, clones: vec![] };
            replays.extend(methods.filter(is_short).map(replay));
        }
        random.shuffle(&mut replays);
        replays.truncate(SHORT_METHODS);
        Ok(replays)
    }

    /// Runs something with a method cut out of its file, so that no twin, count or rarity gives away
    /// how it goes on.
    pub fn without<T>(&mut self, replay: &Replay, run: impl FnOnce(&Detector) -> T) -> Result<T> {
        let whole = self.detector.index().file(replay.file).clone();
        let mut text = self.project.read(&whole.path)?;
        let bytes = replay.method.bytes.start as usize..replay.method.bytes.end as usize;
        let blank = |byte| if matches!(byte, b'\n' | b'\r') { byte as char } else { ' ' };
        text.replace_range(bytes.clone(), &text[bytes].bytes().map(blank).collect::<String>());
        self.detector.update([Change::Put(self.project.source(&whole.path, &text)?)]);
        assert_eq!(self.detector.index().file_id(&whole.path), Some(replay.file), "replays hold file ids");
        let result = run(&self.detector);
        self.detector.update([Change::Put(whole)]);
        Ok(result)
    }

    fn find(&self, place: &Place) -> Option<MethodId> {
        let index = self.detector.index();
        let file = index.file_id(&self.project.root().join(&place.path))?;
        index.methods_of(file).find(|&id| index.method(id).lines.start == place.start)
    }
}

impl Replay {
    /// The method after each of its statements.
    pub fn drafts(&self) -> impl Iterator<Item = Draft<'_>> {
        let ends = statement_ends(self.method.code.body());
        ends.map(|typed| Draft { file: self.file, method: &self.method, indexed: None, typed })
    }

    pub fn has_clones(&self) -> bool {
        !self.clones.is_empty()
    }

    pub fn is_right(&self, index: &Index, named: MethodId) -> bool {
        self.clones.contains(&place(index, named))
    }

    pub fn is_partner(&self, index: &Index, named: MethodId) -> bool {
        self.clones.first() == Some(&place(index, named))
    }
}

pub fn is_early(draft: &Draft) -> bool {
    100 * draft.typed <= EARLY_PERCENT * draft.method.code.body().len()
}

/// By default, tests and generated code get no hint about each other.
fn is_watched(index: &Index, id: MethodId) -> bool {
    index.entry(id).role == Role::default()
}

/// Unlike an id, it stays the same when another method of the file is cut out.
fn place(index: &Index, id: MethodId) -> (FileId, u32) {
    (id.file, index.method(id).bytes.start)
}
