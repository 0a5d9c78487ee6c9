//! Gathers the candidates of many replays, and sets the threshold by projects that were held out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use twinlens::clones::Detector;
use twinlens::clones::beginning::{Features, Network};

use crate::descent::train;
use crate::percent;
use crate::replays::{LONERS, Replay, Sort, Workspace, is_early};

/// Methods with a twin, and with none, that are drawn from each project.
const DRAWN: usize = 3000;
const MAX_STATEMENTS: usize = 40;
/// Each project is held out of one of this many trainings.
const FOLDS: usize = 3;
/// The share of the methods with no clone that get a hint in those. The target is 3%, on other projects.
const HINTED_LONERS: f64 = 0.028;

/// One replayed method: the candidates at each of a clone's early statements, or at all of a loner's.
pub struct Lesson {
    pub sort: Sort,
    pub steps: Vec<Vec<Candidate>>,
    project: usize,
    /// Whether it is one of the loners that a measurement would draw.
    is_measured_loner: bool,
}

pub struct Candidate {
    pub is_right: bool,
    pub features: Features,
}

pub fn fit(workspaces: impl Iterator<Item = Result<Workspace>>, files: &[PathBuf]) -> Result<Network> {
    let (mut lessons, mut names) = (Vec::<Lesson>::new(), Vec::new());
    for (number, workspace) in workspaces.enumerate() {
        let (mut workspace, mut loners) = (workspace?, 0);
        for replay in workspace.replays(DRAWN, DRAWN)? {
            let steps = workspace.without(&replay, |detector| steps(detector, &replay))?;
            loners += usize::from(replay.sort == Sort::Loner);
            let is_measured_loner = replay.sort == Sort::Loner && loners <= LONERS;
            lessons.push(Lesson { sort: replay.sort, steps, project: number, is_measured_loner });
        }
        eprintln!("Replayed {}", workspace.name());
        names.push(workspace.name().to_owned());
    }
    ensure!(names.len() >= 2 * FOLDS, "training needs at least {} projects", 2 * FOLDS);

    // The last network holds nothing out. Each gets the threshold that suits its own loners, and then
    // all are raised by what the held-out ones need.
    let train_without = |fold| {
        let seen: Vec<&Lesson> = lessons.iter().filter(|lesson| lesson.fold() != fold).collect();
        let mut network = train(&seen);
        network.threshold += least_weight(seen.iter().map(|&lesson| (lesson, &network)));
        network
    };
    let mut networks: Vec<Network> = (0..=FOLDS).into_par_iter().map(train_without).collect();
    let rise = least_weight(lessons.iter().map(|lesson| (lesson, &networks[lesson.fold()])));
    networks.iter_mut().for_each(|network| network.threshold += rise);

    let share = |among: &dyn Fn(&Lesson) -> bool| {
        let all: Vec<&Lesson> = lessons.iter().filter(|lesson| among(lesson)).collect();
        let hinted = all.iter().filter(|lesson| lesson.is_hinted(&networks[lesson.fold()])).count();
        format!("{:>6} of {:>5}", percent(hinted, all.len()), all.len())
    };
    println!("Held out: labelled clones that were named early, and methods with no clone that got a hint");
    for (project, name) in names.iter().enumerate() {
        let clones = share(&|lesson| lesson.project == project && matches!(lesson.sort, Sort::Labelled(_)));
        println!(
            "{clones} {}  {name}",
            share(&|lesson| lesson.project == project && lesson.is_measured_loner)
        );
    }
    for (at, file) in files.iter().enumerate() {
        let is_labelled = |lesson: &Lesson| lesson.sort == Sort::Labelled(at);
        let projects: BTreeSet<usize> =
            lessons.iter().filter(|one| is_labelled(one)).map(|one| one.project).collect();
        let loners = share(&|lesson| lesson.is_measured_loner && projects.contains(&lesson.project));
        println!("{} {loners}  {}", share(&is_labelled), file.display());
    }
    Ok(networks.swap_remove(FOLDS))
}

fn steps(detector: &Detector, replay: &Replay) -> Vec<Vec<Candidate>> {
    let drafts = replay.drafts().filter(|draft| !replay.has_clones() || is_early(draft));
    let (mut search, mut steps) = (None, Vec::new());
    for draft in drafts.take(MAX_STATEMENTS) {
        let search = search.get_or_insert_with(|| detector.search(draft));
        let found = search.continuations(&draft.method.code.body()[..draft.typed]).into_iter();
        let is_right = |id| replay.is_right(detector.index(), id);
        steps.push(
            found.map(|one| Candidate { is_right: is_right(one.id), features: one.features }).collect(),
        );
    }
    steps
}

/// The weight that [`HINTED_LONERS`] of the measured loners exceed. The projects in which most and fewest
/// do are left out, since one that keeps two editions of its sources would set it alone.
fn least_weight<'a>(lessons: impl Iterator<Item = (&'a Lesson, &'a Network)>) -> f32 {
    let mut projects: BTreeMap<usize, Vec<f32>> = BTreeMap::new();
    for (lesson, network) in lessons.filter(|(lesson, _)| lesson.is_measured_loner) {
        let weights = lesson.steps.iter().flatten().map(|one| network.weigh(&one.features));
        projects.entry(lesson.project).or_default().push(weights.fold(f32::MIN, f32::max));
    }
    let is_too_low = |&least: &f32| {
        let count =
            |weights: &Vec<f32>| (weights.iter().filter(|&&weight| weight > least).count(), weights.len());
        let mut counts: Vec<(usize, usize)> = projects.values().map(count).collect();
        counts.sort_by(|a, b| (a.0 * b.1).cmp(&(b.0 * a.1)));
        let usual = &counts[1..counts.len() - 1];
        usual.iter().map(|&(hinted, all)| hinted as f64 - HINTED_LONERS * all as f64).sum::<f64>() > 0.0
    };
    let mut weights: Vec<f32> = projects.values().flatten().copied().collect();
    weights.sort_by(f32::total_cmp);
    weights[weights.partition_point(is_too_low)]
}

impl Lesson {
    fn fold(&self) -> usize {
        self.project % FOLDS
    }

    /// For a clone, only a right hint counts.
    fn is_hinted(&self, network: &Network) -> bool {
        let named =
            |step: &Vec<Candidate>| network.weightiest(step.iter().map(|one| (one.is_right, &one.features)));
        let mut verdicts = self.steps.iter().filter_map(named);
        verdicts.any(|(is_right, weight)| weight > 0.0 && (is_right || self.sort == Sort::Loner))
    }
}
