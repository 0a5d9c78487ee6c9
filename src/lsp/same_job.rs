//! "Find methods that do the same job": the command, its progress and its answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use gen_lsp_types::{MessageType, Position, Range, Uri};
use lsp_server::{ErrorCode, RequestId};
use serde_json::{Value, json};

use super::client::Failure;
use super::convert;
use super::embeddings::{Embeddings, Neighbour, Search, Searched};
use super::server::{Event, Server};
use crate::index::MethodId;
use crate::java;
use crate::report::wording::{self, counted};

const LISTED: usize = 20;
/// For an editor that can only show a message.
const NAMED: usize = 5;

#[derive(Default)]
pub struct SameJob {
    embeddings: Embeddings,
    /// How many searches have begun, which names the last.
    count: u64,
    running: Option<Running>,
}

struct Running {
    request: RequestId,
    name: String,
    is_cancelled: Arc<AtomicBool>,
}

impl SameJob {
    fn token(&self) -> String {
        format!("twinlens/sameJob/{}", self.count)
    }
}

impl Server {
    /// Starts a search in place of any other. [`Server::receive_search`] answers the request.
    pub(super) fn find_same_job(&mut self, request: RequestId, uri: &Uri, position: Position) -> Result<()> {
        ensure!(!self.indexing, "the workspace is still being indexed");
        self.refresh(uri);
        let view = self.view();
        let (file, id) = view.open_file(uri).zip(view.file_id(uri)).context("the file is not open")?;
        // The index leaves short methods out.
        let java = java::parse(file.text, 0)?;
        let line = convert::lines_of(Range { start: position, end: position }).start;
        let method = &java.methods[java.method_at(line).context("the cursor is not in a method")?];
        let search = Search::new(&self.analysis, id, method, file.text, LISTED);

        self.stop_same_job();
        let (events, count, is_cancelled) = (self.events.clone(), self.same_job.count + 1, Arc::default());
        let report = move |searched| _ = events.send(Event::Search(count, searched));
        self.same_job.embeddings.start(search, Arc::clone(&is_cancelled), report)?;
        let name = method.signature.qualified_name().to_owned();
        self.same_job.count = count;
        if self.client.capabilities.progress {
            self.client.request("window/workDoneProgress/create", json!({"token": self.same_job.token()}));
        }
        let title = format!("Finding methods like {name}");
        self.same_job_progress(
            json!({"kind": "begin", "title": title, "cancellable": true, "percentage": 0}),
        );
        self.same_job.running = Some(Running { request, name, is_cancelled });
        Ok(())
    }

    pub(super) fn receive_search(&mut self, count: u64, searched: Searched) {
        if count != self.same_job.count || self.same_job.running.is_none() {
            return;
        }
        match searched {
            Searched::Progress { done, total } => {
                let message = format!("{done} of {}", counted(total, "method"));
                self.same_job_progress(
                    json!({"kind": "report", "message": message, "percentage": 100 * done / total}),
                );
            }
            Searched::Done(nearest) => {
                let Some(Running { request, name, .. }) = self.same_job.running.take() else { return };
                self.same_job_progress(json!({"kind": "end"}));
                let answer = nearest.map(|nearest| self.same_job_answer(&name, &nearest));
                self.client.respond(request, answer.map_err(Failure::from));
            }
        }
    }

    /// `named` is the id of a request, or the token of a progress.
    pub(super) fn cancel_same_job(&mut self, named: &Value) {
        let is_request =
            self.same_job.running.as_ref().is_some_and(|running| json!(running.request) == *named);
        if is_request || *named == self.same_job.token() {
            self.stop_same_job();
        }
    }

    pub(super) fn stop_same_job(&mut self) {
        if let Some(running) = self.same_job.running.take() {
            running.is_cancelled.store(true, Ordering::Relaxed);
            self.same_job_progress(json!({"kind": "end"}));
            self.client.respond(running.request, Err(Failure::new(ErrorCode::RequestCanceled, "cancelled")));
        }
    }

    fn same_job_progress(&self, value: Value) {
        if self.client.capabilities.progress {
            self.client.notify("$/progress", json!({"token": self.same_job.token(), "value": value}));
        }
    }

    /// A method that was edited during the search is left out.
    fn same_job_answer(&self, name: &str, nearest: &[Neighbour]) -> Value {
        let (view, index) = (self.view(), self.analysis.index());
        let find = |near: &Neighbour| {
            let file = index.file_id(&near.path)?;
            let same = index.methods_of(file).filter(|&id| index.method(id).code.hash == near.code);
            same.min_by_key(|id| id.index.abs_diff(near.index))
        };
        let found: Vec<(MethodId, &Neighbour)> =
            nearest.iter().filter_map(|near| Some((find(near)?, near))).collect();
        if !self.client.capabilities.shows_same_job {
            let names: Vec<String> =
                found.iter().take(NAMED).map(|&(id, _)| wording::method(index, id)).collect();
            let names = if names.is_empty() { "no other method".to_owned() } else { names.join(", ") };
            self.client.show(MessageType::Info, &format!("Nearest to {name}: {names}"));
        }
        let listed = |&(id, near): &(MethodId, &Neighbour)| {
            let mut listed = json!(view.method(id));
            listed["distance"] = crate::report::json::rounded(near.distance).into();
            listed["likely"] = near.is_likely.into();
            listed
        };
        json!({"name": name, "methods": found.iter().map(listed).collect::<Value>()})
    }
}
