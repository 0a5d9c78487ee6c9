//! A small editor that drives the real server over stdio. The benchmark uses it too.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use serde_json::{Value, json};

/// Only ends a test that would otherwise hang.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Editor {
    pub server: Child,
    inbox: Receiver<Value>,
    last_id: i64,
    /// The open buffers' texts and versions, by URI.
    pub buffers: BTreeMap<String, (String, i64)>,
    /// The last that were published, by URI.
    pub diagnostics: BTreeMap<String, Vec<Value>>,
    pub status: Value,
    /// Every message from the server that no call has taken yet.
    pub heard: Vec<Value>,
    /// The answer to `workspace/configuration`.
    pub section: Value,
}

pub fn uri(path: &Path) -> String {
    url::Url::from_file_path(path).unwrap().into()
}

/// The parameters of `initialize` for an editor that can do everything, in UTF-16.
pub fn initialize_params(folders: &[&Path]) -> Value {
    json!({
        "workspaceFolders": folders.iter().map(|path| json!({"uri": uri(path), "name": "folder"})).collect::<Value>(),
        "capabilities": {
            "textDocument": {
                "publishDiagnostics": {"relatedInformation": true},
                "diagnostic": {},
                "hover": {"contentFormat": ["markdown"]},
                "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
            },
            "workspace": {"configuration": true, "codeLens": {"refreshSupport": true}},
            "window": {"workDoneProgress": true},
            "experimental": {"twinlens": {"status": true, "commands": ["twinlens.showTwins", "twinlens.compare"]}},
        },
    })
}

/// The UTF-16 position of a byte offset in a text whose lines end in LF or CRLF.
pub fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

impl Editor {
    pub fn spawn(command: &mut Command) -> Editor {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = crossbeam_channel::unbounded();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                output.read_line(&mut header).unwrap();
                let mut content =
                    vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
                if output.read_exact(&mut content).is_err() {
                    break;
                }
                _ = sender.send(serde_json::from_slice(&content).unwrap());
                header.clear();
            }
        });
        let (buffers, diagnostics, heard) = Default::default();
        Editor {
            server,
            inbox,
            last_id: 0,
            buffers,
            diagnostics,
            status: Value::Null,
            heard,
            section: Value::Null,
        }
    }

    /// Returns the server's capabilities.
    pub fn initialize(&mut self, params: Value) -> Value {
        let capabilities = self.request("initialize", params)["capabilities"].take();
        self.notify("initialized", json!({}));
        capabilities
    }

    pub fn send_bytes(&mut self, content: &[u8]) {
        let frame = [format!("Content-Length: {}\r\n\r\n", content.len()).as_bytes(), content].concat();
        self.server.stdin.as_mut().unwrap().write_all(&frame).unwrap();
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_bytes(message.to_string().as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    /// Sends a request, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn response(&mut self, id: i64) -> Value {
        self.take(|message| message["id"] == id && message.get("method").is_none())
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let mut response = self.response(id);
        assert!(response.get("result").is_some(), "{method}: {response}");
        response["result"].take()
    }

    /// Waits for a message, and takes it out of `heard`.
    pub fn take(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.until(|editor| editor.heard.iter().any(&is_wanted));
        self.heard.remove(self.heard.iter().position(is_wanted).unwrap())
    }

    /// Waits for a request or notification, and returns its parameters.
    pub fn hear(&mut self, method: &str) -> Value {
        self.take(|message| message["method"] == method)["params"].take()
    }

    /// Reads messages until a condition holds.
    pub fn until(&mut self, condition: impl Fn(&Editor) -> bool) {
        assert!(self.comes_true(PATIENCE, condition), "gave up; {} {:#?}", self.status, self.diagnostics);
    }

    pub fn comes_true(&mut self, patience: Duration, condition: impl Fn(&Editor) -> bool) -> bool {
        let deadline = Instant::now() + patience;
        while !condition(self) {
            let Ok(message) = self.inbox.recv_deadline(deadline) else { return false };
            let params = &message["params"];
            match message["method"].as_str() {
                Some("textDocument/publishDiagnostics") => {
                    let diagnostics = params["diagnostics"].as_array().unwrap().clone();
                    self.diagnostics.insert(params["uri"].as_str().unwrap().to_owned(), diagnostics);
                }
                Some("twinlens/status") => self.status = params.clone(),
                Some("workspace/configuration") => {
                    self.send(json!({"id": message["id"], "result": [self.section]}))
                }
                Some(_) if message.get("id").is_some() => {
                    self.send(json!({"id": message["id"], "result": null}))
                }
                _ => {}
            }
            self.heard.push(message);
        }
        true
    }

    pub fn until_ready(&mut self) {
        self.until(|editor| editor.status["state"] == "ready");
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.buffers.insert(uri.to_owned(), (text.to_owned(), 0));
        let document = json!({"uri": uri, "languageId": "java", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.buffers[uri].0
    }

    /// Replaces some bytes of a buffer.
    pub fn edit(&mut self, uri: &str, bytes: std::ops::Range<usize>, new: &str) {
        let (text, version) = self.buffers.get_mut(uri).unwrap();
        let range = json!({"start": position(text, bytes.start), "end": position(text, bytes.end)});
        text.replace_range(bytes, new);
        *version += 1;
        let document = json!({"uri": uri, "version": version});
        let params = json!({"textDocument": document, "contentChanges": [{"range": range, "text": new}]});
        self.notify("textDocument/didChange", params);
    }

    pub fn close(&mut self, uri: &str) {
        self.buffers.remove(uri);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub fn lenses(&mut self, uri: &str) -> Vec<Value> {
        serde_json::from_value(self.request("textDocument/codeLens", json!({"textDocument": {"uri": uri}})))
            .unwrap()
    }

    /// Parameters that suit hover, twins and code actions, at a byte offset.
    pub fn at(&self, uri: &str, offset: usize) -> Value {
        let at = position(self.text(uri), offset);
        json!({"textDocument": {"uri": uri}, "position": at, "range": {"start": at, "end": at}, "context": {"diagnostics": []}})
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
