//! The request `twinlens/groups`: the workspace's ranked groups, worked out in slices between edits.

use crossbeam_channel::Sender;
use gen_lsp_types::Uri;
use lsp_server::RequestId;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::client::Client;
use super::diverged::{Annotations, Diverged};
use super::server::Event;
use super::view::View;
use crate::clones::{Entry, Findings, Fragment, Group, Survey};
use crate::index::FileId;
use crate::report::{centre_first, wording};

/// Methods asked for their twins in one step: a few milliseconds.
const METHODS_PER_STEP: usize = 256;
const DEFAULT_LIMIT: usize = 200;

#[derive(Default, Deserialize)]
pub struct Params {
    uri: Option<Uri>,
    limit: Option<usize>,
    #[serde(default)]
    diverged: bool,
}

#[derive(Default)]
pub struct Groups {
    waiting: Vec<(RequestId, Params)>,
    /// The revision of the analysis that `work` belongs to.
    revision: u64,
    work: Work,
    diverged: Diverged,
    annotations: Annotations,
    /// The revision that the editor last got an answer for.
    answered: u64,
    /// Whether it has been told of a change since.
    announced: bool,
}

#[derive(Default)]
enum Work {
    #[default]
    NotStarted,
    /// The findings of the first few files.
    Asking(Vec<FileId>, Vec<Findings>),
    Done(Box<Survey>),
}

impl Groups {
    pub fn ask(&mut self, id: RequestId, params: Params) {
        self.waiting.push((id, params));
    }

    /// Says whether the request was waiting.
    pub fn cancel(&mut self, id: &RequestId) -> bool {
        let found =
            self.waiting.extract_if(.., |(waiting, _)| waiting == id).count() > 0 || self.annotations.end(id);
        self.announced &= !found;
        found
    }

    /// Gives up all waiting requests, and returns them.
    pub fn abandon(&mut self) -> Vec<RequestId> {
        let Groups { waiting, annotations, .. } = std::mem::take(self);
        waiting.into_iter().map(|(id, _)| id).chain(annotations.abandon()).collect()
    }

    /// Sends an answer that has come back with its history, unless its request was cancelled.
    pub fn annotated(&mut self, id: RequestId, answer: Value, client: &Client) {
        if self.annotations.end(&id) {
            client.respond(id, Ok(answer));
        }
    }

    /// A commit changes no group, but it does change what is said of diverged copies.
    pub fn history_changed(&mut self) {
        if self.diverged.is_listed() {
            self.answered = 0;
        }
    }

    /// Does a slice of the work for the waiting requests, and says whether there were any.
    pub fn step(&mut self, view: &View, client: &Client, events: &Sender<Event>, indexing: bool) -> bool {
        if std::mem::replace(&mut self.revision, view.analysis.twins_revision()) != self.revision {
            (self.work, self.diverged) = Default::default();
        }
        if self.waiting.is_empty() {
            return false;
        }
        if let Work::Done(survey) = &self.work {
            let params = &self.waiting[0].1;
            if params.diverged && self.diverged.step(view.analysis, survey) {
                return true;
            }

            let only = params.uri.as_ref().map(|uri| view.file_id(uri));
            let is_wanted = |file: FileId| only.is_none_or(|only| only == Some(file));
            let limit = params.limit.unwrap_or(DEFAULT_LIMIT);
            if params.diverged {
                let job = self.diverged.listed(view, self.waiting[0].0.clone(), is_wanted, limit, indexing);
                self.waiting.remove(0);
                self.annotations.start(job, client, events);
            } else {
                let answer = answer(view, survey, &is_wanted, limit, indexing);
                client.respond(self.waiting.remove(0).0, Ok(answer));
            }
            (self.answered, self.announced) = (self.revision, false);
        } else {
            self.work = advance(std::mem::take(&mut self.work), view.analysis);
        }
        true
    }

    /// Sends `twinlens/groupsChanged` if the editor's groups are old, unless it knows that already.
    pub fn announce(&mut self, analysis: &Analysis, client: &Client) {
        if client.capabilities.status && !self.announced && self.answered != analysis.twins_revision() {
            self.announced = true;
            client.notify("twinlens/groupsChanged", ());
        }
    }
}

fn advance(work: Work, analysis: &Analysis) -> Work {
    let (detector, index) = (analysis.detector(), analysis.index());
    match work {
        Work::NotStarted => Work::Asking(index.files(), Vec::new()),
        Work::Asking(files, found) if found.len() == files.len() => {
            Work::Done(Box::new(detector.survey_of(found)))
        }
        Work::Asking(files, mut found) => {
            let (rest, mut methods) = (&files[found.len()..], 0);
            let fits = |&&file: &&FileId| {
                let before = methods;
                methods += index.methods_of(file).len();
                before < METHODS_PER_STEP
            };
            let slice = &rest[..rest.iter().take_while(fits).count()];
            found.par_extend(slice.par_iter().map(|&file| detector.findings(file)));
            Work::Asking(files, found)
        }
        done @ Work::Done(_) => done,
    }
}

fn answer(
    view: &View,
    survey: &Survey,
    is_wanted: &impl Fn(FileId) -> bool,
    limit: usize,
    indexing: bool,
) -> Value {
    let entries: Vec<&Entry> =
        survey.entries.iter().filter(|entry| entry.files.iter().copied().any(is_wanted)).collect();
    let fragments = survey
        .fragments
        .iter()
        .filter(|fragment| fragment.places.iter().any(|place| is_wanted(place.method.file)));
    let mut answer = json!({"version": 1, "indexing": indexing, "total": entries.len()});
    answer["entries"] = entries.iter().take(limit).map(|own| entry(view, own, &survey.groups)).collect();
    answer["fragments"] = fragments.take(limit).map(|own| fragment(view, own)).collect();
    answer
}

fn entry(view: &View, entry: &Entry, groups: &[Group]) -> Value {
    let mut described = json!({
        "title": wording::entry_title(view.index(), entry, groups),
        "removableLines": entry.removable_lines,
        "crossesModules": entry.crosses_modules,
    });
    described["groups"] = entry.groups.iter().map(|&at| group(view, &groups[at])).collect();
    described
}

fn group(view: &View, group: &Group) -> Value {
    let members: Vec<_> = centre_first(group).map(|id| view.method(id)).collect();
    json!({"removableLines": group.removable_lines, "likeness": wording::likeness(group), "members": members})
}

fn fragment(view: &View, fragment: &Fragment) -> Value {
    let places: Vec<_> = fragment.places.iter().map(|place| view.block(place)).collect();
    json!({"lines": fragment.places[0].lines.count(), "places": places})
}
