//! Tells the user how indexing is going, and what is wrong: progress, messages and `twinlens/status`.

use std::collections::BTreeMap;

use gen_lsp_types::MessageType;
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::client::Client;
use crate::report::wording::counted;

/// What a problem is about. Each has one at a time, which is shown once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Settings,
    Disk,
    /// Git, or a baseline.
    Past,
    /// A message from the editor was lost or did not fit. Ends when the files are opened afresh.
    Sync,
    Internal,
}

pub struct Status {
    client: Client,
    /// How many times indexing has begun, which names the progress.
    rounds: u32,
    indexing: bool,
    problems: BTreeMap<Topic, String>,
    sent: Value,
}

impl Status {
    pub fn new(client: Client) -> Status {
        Status { client, rounds: 0, indexing: false, problems: BTreeMap::new(), sent: Value::Null }
    }

    pub fn begin_indexing(&mut self) {
        if std::mem::replace(&mut self.indexing, true) {
            return;
        }
        self.rounds += 1;
        if self.client.capabilities.progress {
            self.client.request("window/workDoneProgress/create", json!({"token": self.token()}));
        }
        self.progress(json!({"kind": "begin", "title": "Indexing for clones", "percentage": 0}));
    }

    pub fn report_indexing(&self, read: usize, total: usize) {
        let message = format!("{read} of {}", counted(total, "file"));
        self.progress(json!({"kind": "report", "message": message, "percentage": 100 * read / total}));
    }

    pub fn end_indexing(&mut self, analysis: &Analysis) {
        self.progress(json!({"kind": "end", "message": counted(analysis.index().file_count(), "file")}));
        self.indexing = false;
    }

    fn token(&self) -> String {
        format!("twinlens/indexing/{}", self.rounds)
    }

    fn progress(&self, value: Value) {
        if self.indexing && self.client.capabilities.progress {
            self.client.notify("$/progress", json!({"token": self.token(), "value": value}));
        }
    }

    pub fn set_problem(&mut self, topic: Topic, problem: Option<String>) {
        match problem {
            Some(problem) if self.problems.get(&topic) != Some(&problem) => {
                self.client.show(MessageType::Warning, &problem);
                self.problems.insert(topic, problem);
            }
            Some(_) => {}
            None => _ = self.problems.remove(&topic),
        }
    }

    /// Sends `twinlens/status` if it has changed.
    pub fn announce(&mut self, analysis: &Analysis) {
        if !self.client.capabilities.status || self.rounds == 0 {
            return;
        }
        let mut status = json!({
            "state": if self.indexing { "indexing" } else { "ready" },
            "files": analysis.index().file_count(),
            "methods": analysis.method_count(),
        });
        if !self.problems.is_empty() {
            status["problem"] = self.problems.values().cloned().collect::<Vec<_>>().join(" ").into();
        }
        if status != self.sent {
            self.client.notify("twinlens/status", &status);
            self.sent = status;
        }
    }
}
