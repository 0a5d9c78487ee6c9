//! What training learns from: the candidates at each statement of a project's replays.

use anyhow::Result;
use twinlens::clones::Detector;
use twinlens::clones::beginning::Features;

use crate::replays::{Replay, Sort, Workspace, is_early};

/// Methods with a twin, and with none, that are drawn from each project.
const DRAWN: usize = 2000;
const MAX_STATEMENTS: usize = 40;

/// The lessons of one project.
pub struct Course {
    pub name: String,
    pub lessons: Vec<Lesson>,
}

/// One replayed method: the candidates at each of a clone's early statements, or at all of a loner's.
pub struct Lesson {
    pub sort: Sort,
    pub certainty: f32,
    pub steps: Vec<Vec<Candidate>>,
}

pub struct Candidate {
    pub is_right: bool,
    pub features: Features,
}

impl Course {
    pub fn of(mut workspace: Workspace, name: String) -> Result<Course> {
        let mut lessons = Vec::new();
        for replay in workspace.replays(DRAWN, DRAWN)? {
            let steps = workspace.without(&replay, |detector| steps(detector, &replay))?;
            lessons.push(Lesson { sort: replay.sort, certainty: replay.certainty, steps });
        }
        eprintln!("Replayed {name}");
        Ok(Course { name, lessons })
    }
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
