//! The loop that owns all state: it reads every waiting [`Event`], does one small step of work,
//! and looks again. With nothing to do it sleeps.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender};
use gen_lsp_types::{PublishDiagnosticsParams, Uri};
use lsp_server::{ErrorCode, Message, Request, RequestId};
use rustc_hash::FxHashMap;
use serde_json::Value;
use tempfile::TempDir;

use super::analysis::Analysis;
use super::client::{Client, Failure};
use super::configuration::Configuration;
use super::convert::Folder;
use super::document::Document;
use super::embeddings::Searched;
use super::groups::Groups;
use super::past::{Historian, News};
use super::same_job::SameJob;
use super::status::{Status, Topic};
use super::verdicts::Verdicts;
use super::view::View;
use super::{diagnostics, lenses};
use crate::index::Change;
use crate::workspace::{DiskUpdate, Mirror};

/// Work that nobody waits for starts this long after the last event, so that no key meets a step of it.
const LULL: Duration = Duration::from_millis(500);

pub enum Event {
    Message(Message),
    /// A message that could not be read, and why.
    Malformed(String),
    /// The editor has gone.
    Closed,
    /// From the mirror of some generation.
    Disk(u64, DiskUpdate),
    Past(News),
    /// From the search of some number for methods that do the same job.
    Search(u64, Searched),
}

pub struct Server {
    pub(super) client: Client,
    pub(super) events: Sender<Event>,
    pub(super) configuration: Configuration,
    pub(super) folders: Vec<Folder>,
    pub(super) documents: FxHashMap<Uri, Document>,
    /// How many times a document was opened or edited.
    pub(super) edits: u64,
    pub(super) analysis: Analysis,
    pub(super) mirror: Option<Mirror>,
    pub(super) historian: Option<Historian>,
    /// Counts the mirrors, so that the last words of a replaced one are ignored.
    pub(super) generation: u64,
    pub(super) indexing: bool,
    pub(super) requests: VecDeque<Request>,
    pub(super) groups: Groups,
    pub(super) same_job: SameJob,
    pub(super) status: Status,
    /// The last request to show a document, and its place in words.
    pub(super) showing: Option<(RequestId, String)>,
    /// The folder of the differences that were shown as files.
    pub(super) differences: Option<TempDir>,
    /// Whether the editor shows lenses, or pulled diagnostics, that another file's change has outdated.
    outdated_lenses: bool,
    outdated_diagnostics: bool,
    shut_down: bool,
}

impl Server {
    /// `params` are those of `initialize`. Indexing starts with `initialized`.
    pub fn new(client: Client, events: Sender<Event>, params: &Value) -> Result<Server> {
        let listed = params["workspaceFolders"].as_array().filter(|folders| !folders.is_empty());
        let uris: Vec<&Value> = match listed {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        let folders: Vec<Folder> =
            uris.into_iter().filter_map(|uri| Folder::new(uri.as_str()?.into())).collect();
        let mut configuration = Configuration::new(&params["initializationOptions"]);
        let paths: Vec<_> = folders.iter().map(|folder| folder.path.clone()).collect();
        Ok(Server {
            analysis: Analysis::new(configuration.roots(&paths, None)?.0),
            status: Status::new(client.clone()),
            client,
            events,
            configuration,
            folders,
            documents: FxHashMap::default(),
            edits: 0,
            mirror: None,
            historian: None,
            generation: 0,
            indexing: true,
            requests: VecDeque::new(),
            groups: Groups::default(),
            same_job: SameJob::default(),
            showing: None,
            differences: None,
            outdated_lenses: false,
            outdated_diagnostics: false,
            shut_down: false,
        })
    }

    /// Runs until the editor leaves, and says whether it asked for a shutdown first.
    pub fn run(mut self, inbox: &Receiver<Event>) -> bool {
        // `lull` is when the hint's calibration may go on, if it may have anything to do.
        let (mut is_busy, mut lull) = (false, None);
        loop {
            let event = match lull {
                _ if is_busy => inbox.try_recv().ok(),
                Some(start) => inbox.recv_deadline(start).ok(),
                None => Some(inbox.recv().unwrap_or(Event::Closed)),
            };
            match event {
                Some(Event::Closed) => break,
                Some(Event::Message(Message::Notification(exit))) if exit.method == "exit" => break,
                Some(event) => {
                    self.guarded(|server| server.receive(event));
                    (is_busy, lull) = (true, Some(Instant::now() + LULL));
                }
                None if is_busy => is_busy = !self.shut_down && self.guarded(Server::step).unwrap_or(true),
                None => lull = lull.filter(|_| self.guarded(Server::calibrate) == Some(true)),
            }
        }
        // The process is about to end, and freeing a large index would only delay that.
        std::mem::forget(self.analysis);
        self.shut_down
    }

    /// Runs some work, and survives its panic. All work is taken off its queue before it is done,
    /// so that none can fail for ever.
    pub(super) fn guarded<T>(&mut self, work: impl FnOnce(&mut Server) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self))).ok();
        if outcome.is_none() {
            let problem =
                "An internal error occurred, so results may be stale. The server's log has the details.";
            self.status.set_problem(Topic::Internal, Some(problem.to_owned()));
            for id in self.groups.abandon() {
                self.client.respond(id, Err(Failure::new(ErrorCode::InternalError, "an internal error")));
            }
        }
        outcome
    }

    pub(super) fn view(&self) -> View<'_> {
        let Server { analysis, client, documents, folders, .. } = self;
        View { analysis, capabilities: &client.capabilities, documents, folders }
    }

    fn receive(&mut self, event: Event) {
        match event {
            Event::Message(Message::Request(request)) if self.shut_down => {
                self.client.respond(request.id, Err(Failure::new(ErrorCode::InvalidRequest, "shut down")));
            }
            _ if self.shut_down => {}
            Event::Message(Message::Request(request)) if request.method == "shutdown" => {
                self.shut_down();
                self.client.respond(request.id, Ok(Value::Null));
            }
            Event::Message(Message::Request(request)) => self.requests.push_back(request),
            Event::Message(Message::Response(response)) => {
                self.receive_shown(&response);
                self.receive_configuration(response);
            }
            Event::Message(Message::Notification(notification)) => {
                let method = notification.method.clone();
                if let Err(error) = self.notified(notification) {
                    self.report_lost_message(&format!("{method}: {error}"));
                }
            }
            Event::Malformed(reason) => {
                self.client.reject_malformed(&reason);
                self.report_lost_message(&reason);
            }
            Event::Disk(generation, update) if generation == self.generation => self.receive_disk(update),
            Event::Search(count, searched) => self.receive_search(count, searched),
            Event::Past(news) => self.receive_past(news),
            Event::Disk(..) | Event::Closed => {}
        }
    }

    fn shut_down(&mut self) {
        while let Some(request) = self.requests.pop_front() {
            self.answer(request);
        }
        for id in self.groups.abandon() {
            self.client.respond(id, Err(Failure::new(ErrorCode::RequestCanceled, "shutting down")));
        }
        self.stop_same_job();
        (self.shut_down, self.mirror, self.historian, self.differences) = (true, None, None, None);
    }

    fn report_lost_message(&mut self, reason: &str) {
        self.client.log(&format!("Unreadable message: {reason}"));
        self.documents.values_mut().for_each(|document| document.doubtful = true);
        let problem =
            "A message from the editor was unreadable, so results may be stale until files are opened again.";
        self.status.set_problem(Topic::Sync, Some(problem.to_owned()));
    }

    fn receive_disk(&mut self, update: DiskUpdate) {
        match update {
            DiskUpdate::Progress { read, total } => self.status.report_indexing(read, total),
            DiskUpdate::Indexed(detector) => {
                self.analysis.replace_disk(*detector);
                self.reread_documents();
                self.indexing = false;
            }
            DiskUpdate::Changed(changes) => {
                let is_followed = |change: &Change| matches!(change, Change::Put(file) if self.analysis.past().follows(&file.path) && self.analysis.past().known().lists(&file.path));
                if !changes.iter().all(is_followed) {
                    self.historian.iter().for_each(Historian::files_changed);
                }
                self.analysis.queue_disk_changes(changes);
            }
            DiskUpdate::RulesChanged => self.configure(),
            DiskUpdate::Skipped(file) => {
                self.client.log(&format!("Skipped {}: {}", file.path.display(), file.reason))
            }
            DiskUpdate::Problem(problem) => self.status.set_problem(Topic::Disk, problem),
        }
    }

    fn receive_past(&mut self, news: News) {
        match news {
            News::Committed(files, known) => {
                self.groups.history_changed();
                self.analysis.change_past(|past| past.set_committed(files, *known))
            }
            News::Baselines(baselines) => self.analysis.change_past(|past| past.set_baselines(baselines)),
            News::Annotated(id, answer) => return self.groups.annotated(id, answer, &self.client),
            News::ModelChanged => {
                self.mirror = None;
                return self.configure();
            }
            News::Problem(problem) => return self.status.set_problem(Topic::Past, problem),
        }
        // No revision is 0 once a buffer has been read.
        self.documents.values_mut().for_each(|document| document.revision = document.revision.and(Some(0)));
    }

    pub(super) fn reread_documents(&mut self) {
        self.documents.values_mut().for_each(|document| document.unread = true);
    }

    /// Does the most urgent piece of work, and says whether there was any.
    fn step(&mut self) -> bool {
        self.read_documents();
        if let Some(uri) = self.outdated_document(|document| document.edited) {
            self.refresh(&uri);
        } else if let Some(request) = self.requests.pop_front() {
            self.answer(request);
        } else if self.analysis.index_queued() {
        } else if let Some(uri) = self.outdated_document(|_| true) {
            self.refresh(&uri);
        } else {
            self.announce();
            let Server { analysis, client, documents, folders, .. } = self;
            let view = View { analysis, capabilities: &client.capabilities, documents, folders };
            return self.groups.step(&view, client, &self.events, self.indexing);
        }
        true
    }

    fn calibrate(&mut self) -> bool {
        !self.shut_down && !self.indexing && self.analysis.calibrate_hint()
    }

    /// Gives the analysis every text that it lacks, the latest last.
    fn read_documents(&mut self) {
        let mut unread: Vec<&mut Document> =
            self.documents.values_mut().filter(|document| document.unread).collect();
        unread.sort_by_key(|document| document.last_edit);
        for document in unread {
            document.unread = false;
            if let Err(error) = self.analysis.set_buffer(&document.path, String::from(&document.text)) {
                self.client.log(&format!("Skipped {}: {error:#}", document.path.display()));
            }
        }
    }

    /// Of the documents whose findings are old, the one that was edited last.
    fn outdated_document(&self, is_eligible: impl Fn(&Document) -> bool) -> Option<Uri> {
        let outdated =
            self.documents.iter().filter(|(_, document)| is_eligible(document) && self.is_outdated(document));
        outdated.max_by_key(|(_, document)| document.last_edit).map(|(uri, _)| uri.clone())
    }

    fn is_outdated(&self, document: &Document) -> bool {
        document.edited || document.revision != Some(self.analysis.revision())
    }

    /// Brings a document's findings up to date, and tells the editor of what changed.
    pub(super) fn refresh(&mut self, uri: &Uri) {
        self.read_documents();
        if !self.documents.get(uri).is_some_and(|document| self.is_outdated(document)) {
            return;
        }
        let Some(document) = self.documents.get_mut(uri) else { return };
        let (edited, is_first) = (std::mem::take(&mut document.edited), document.revision.is_none());
        // Cleared first, so that a panic leaves no stale ids behind.
        (document.revision, document.findings) = (Some(self.analysis.revision()), Default::default());
        document.verdicts = Verdicts::default();
        document.findings = self.analysis.findings(&document.path);
        document.verdicts = Verdicts::of(&self.analysis, document);

        let capabilities = self.client.capabilities;
        // After its own edit an editor asks for lenses by itself.
        let checks_lenses = !edited && capabilities.refreshes_lenses && document.lenses.is_some();
        let file = self.view().open_file(uri);
        let diagnostics = file.as_ref().map_or_default(diagnostics::diagnostics);
        let lenses = checks_lenses.then(|| file.as_ref().map_or_default(lenses::lenses));

        let Some(document) = self.documents.get_mut(uri) else { return };
        if checks_lenses && lenses != document.lenses {
            (document.lenses, self.outdated_lenses) = (lenses, true);
        }
        let changed = diagnostics != document.diagnostics;
        document.diagnostics = diagnostics;
        if capabilities.pulls_diagnostics {
            self.outdated_diagnostics |= changed && !edited && capabilities.refreshes_diagnostics;
        } else if changed || is_first || edited && !document.diagnostics.is_empty() {
            // An editor moves its marks with each edit, so equal diagnostics can still be news to it.
            let (version, diagnostics) = (Some(document.version), document.diagnostics.clone());
            let params = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics };
            self.client.notify("textDocument/publishDiagnostics", params);
        }
    }

    /// Sends what is best sent once, when every open file is up to date.
    fn announce(&mut self) {
        if std::mem::take(&mut self.outdated_lenses) {
            self.client.request("workspace/codeLens/refresh", ());
        }
        if std::mem::take(&mut self.outdated_diagnostics) {
            self.client.request("workspace/diagnostic/refresh", ());
        }
        if !self.indexing && self.analysis.past().is_loaded() {
            self.status.end_indexing(&self.analysis);
            self.groups.announce(&self.analysis, &self.client);
        }
        self.status.announce(&self.analysis);
    }
}
