//! The filter `diverged` of `twinlens/groups`, worked out in slices between edits.

use std::sync::Arc;

use crossbeam_channel::Sender;
use lsp_server::RequestId;
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::client::Client;
use super::convert;
use super::past::{Annotator, Job};
use super::server::Event;
use super::view::{Target, View};
use crate::clones::divergence::{Ground, Piece, Search};
use crate::clones::{Divergence, Survey};
use crate::index::FileId;
use crate::report::diverged::{code, title};

/// A few milliseconds.
const FILES_PER_STEP: usize = 8;
const PAIRS_WITH_HISTORY: usize = 20;

#[derive(Default)]
pub struct Diverged {
    search: Search,
    found: Vec<Divergence>,
    is_ranked: bool,
}

impl Diverged {
    /// Does a slice of the work, and says whether there was any.
    pub fn step(&mut self, analysis: &Analysis, survey: &Survey) -> bool {
        if self.is_ranked {
            return false;
        }
        let (detector, least) = (analysis.detector(), analysis.roots().settings().diverged_similarity);
        let ground = Ground { detector, survey, least, texts: &|file| analysis.text(file) };
        match self
            .search
            .step(&ground, FILES_PER_STEP, &|pair: [&Piece; 2], signs| detector.divergence(pair, signs))
        {
            Some(found) => self.found.extend(found),
            None => {
                (self.found, self.is_ranked) =
                    (detector.rank_divergences(std::mem::take(&mut self.found)), true)
            }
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
        let wanted =
            self.found.iter().filter(|found| found.methods.iter().any(|piece| is_wanted(piece.file())));
        let total = wanted.clone().count();
        let (listed, described): (Vec<_>, Vec<Value>) =
            wanted.take(limit).filter_map(|found| Some((found, pair(view, found)?))).unzip();
        let copy = |piece: &Piece| {
            (view.index().file(piece.file()).path.clone(), piece.method(view.index()).clone())
        };
        Job {
            request,
            answer: json!({"version": 1, "indexing": indexing, "total": total, "entries": [], "fragments": [], "diverged": described}),
            pairs: listed
                .iter()
                .take(PAIRS_WITH_HISTORY)
                .map(|found| found.methods.each_ref().map(copy))
                .collect(),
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
    let texts = [view.analysis.text(found.methods[0].file())?, view.analysis.text(found.methods[1].file())?];
    let sign = &found.signs[0];
    let copy = |side: usize| {
        let (piece, selection_range) = (&found.methods[side], convert::whole_lines(sign.lines[side]));
        let method = piece.method(view.index());
        let mut copy = json!(Target { side: view.side(piece.file(), method, method.lines), selection_range });
        copy["code"] = code(view.index(), found, sign, side, &texts[side]).into();
        copy
    };
    let title = title(view.index(), found, [&texts[0], &texts[1]]);
    Some(json!({"title": title, "similarity": found.similarity.share(), "copies": [copy(0), copy(1)]}))
}
