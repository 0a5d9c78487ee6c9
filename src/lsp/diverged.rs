//! The filter `diverged` of `twinlens/groups`, worked out in slices between edits.

use std::sync::Arc;

use crossbeam_channel::Sender;
use lsp_server::RequestId;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::client::Client;
use super::convert;
use super::past::{Annotator, Job};
use super::server::Event;
use super::view::{Target, View};
use crate::clones::{Divergence, Survey};
use crate::index::{FileId, MethodId};
use crate::report::diverged::{code, title};

/// A few milliseconds.
const PAIRS_PER_STEP: usize = 64;
const PAIRS_WITH_HISTORY: usize = 20;

#[derive(Default)]
pub struct Diverged {
    /// The pairs that are still to be weighed. None before the first step.
    waiting: Option<Vec<[MethodId; 2]>>,
    /// Ranked once none is waiting.
    found: Vec<Divergence>,
}

impl Diverged {
    /// Does a slice of the work, and says whether there was any.
    pub fn step(&mut self, analysis: &Analysis, survey: &Survey) -> bool {
        let (detector, least) = (analysis.detector(), analysis.roots().settings().diverged_similarity);
        let waiting = self.waiting.get_or_insert_with(|| detector.close_pairs(survey));
        if waiting.is_empty() {
            return false;
        }
        let slice = waiting.split_off(waiting.len().saturating_sub(PAIRS_PER_STEP));
        let text = |file| analysis.text(file);
        self.found
            .par_extend(slice.into_par_iter().filter_map(|pair| detector.divergence(pair, least, &text)));
        if waiting.is_empty() {
            self.found = detector.rank_divergences(std::mem::take(&mut self.found));
        }
        true
    }

    pub fn is_listed(&self) -> bool {
        !self.found.is_empty()
    }

    /// The answer with the first of the pairs that touch a wanted file, still without their history.
    pub fn listed(
        &self,
        view: &View,
        request: RequestId,
        is_wanted: impl Fn(FileId) -> bool,
        limit: usize,
        indexing: bool,
    ) -> Job {
        let wanted = self.found.iter().filter(|found| found.methods.iter().any(|id| is_wanted(id.file)));
        let total = wanted.clone().count();
        let (listed, described): (Vec<_>, Vec<Value>) =
            wanted.take(limit).filter_map(|found| Some((found, pair(view, found)?))).unzip();
        let copy = |id: MethodId| (view.index().file(id.file).path.clone(), view.index().method(id).clone());
        Job {
            request,
            answer: json!({"version": 1, "indexing": indexing, "total": total, "entries": [], "fragments": [], "diverged": described}),
            pairs: listed.iter().take(PAIRS_WITH_HISTORY).map(|found| found.methods.map(copy)).collect(),
            roots: Arc::clone(view.analysis.roots()),
        }
    }
}

/// The answers that wait for git.
#[derive(Default)]
pub struct Annotations {
    annotator: Option<Annotator>,
    waiting: Vec<RequestId>,
}

impl Annotations {
    /// The answer comes back as an event. Without a thread, it goes out at once and has no history.
    pub fn start(&mut self, job: Job, client: &Client, events: &Sender<Event>) {
        if self.annotator.is_none() {
            let events = events.clone();
            self.annotator = Annotator::start(move |news| _ = events.send(Event::Past(news))).ok();
        }
        let Some(annotator) = &self.annotator else { return client.respond(job.request, Ok(job.answer)) };
        self.waiting.push(job.request.clone());
        annotator.annotate(job);
    }

    /// Says whether the request was still waiting.
    pub fn end(&mut self, id: &RequestId) -> bool {
        self.waiting.extract_if(.., |waiting| waiting == id).count() > 0
    }

    pub fn abandon(self) -> Vec<RequestId> {
        self.waiting
    }
}

fn pair(view: &View, found: &Divergence) -> Option<Value> {
    let texts = [view.analysis.text(found.methods[0].file)?, view.analysis.text(found.methods[1].file)?];
    let sign = &found.signs[0];
    let copy = |side: usize| {
        let mut copy = json!(Target {
            selection_range: convert::whole_lines(sign.lines[side]),
            ..view.method(found.methods[side])
        });
        copy["code"] = code(view.index(), found, sign, side, &texts[side]).into();
        copy
    };
    let title = title(view.index(), found, [&texts[0], &texts[1]]);
    Some(json!({"title": title, "similarity": found.similarity.share(), "copies": [copy(0), copy(1)]}))
}
