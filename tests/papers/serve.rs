//! `twinlens serve`, over HTTP. `.ci/parts/web` uses its page in Chromium.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use twinlens::astnn::MAX_BYTES;
use twinlens::web::{MAX_METHODS, MAX_REQUEST_BYTES};

use crate::fixtures::*;

struct Served {
    child: Child,
    /// As in `127.0.0.1:7341`.
    address: String,
    folder: Folder,
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Served {
    fn start() -> Served {
        let folder = Folder::new();
        let mut command = folder.command("serve --port 0");
        command.env("TMPDIR", folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut child, mut url) = (command.spawn().unwrap(), String::new());
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let address = url.trim().trim_start_matches("http://").trim_end_matches('/').to_owned();
        Served { child, address, folder }
    }

    /// The status, and the whole response.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = head.replace("OWN", &self.address).replace('\n', "\r\n");
        // A server that refuses a body need not read it.
        _ = stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes());
        _ = stream.shutdown(std::net::Shutdown::Write);
        let mut response = Vec::new();
        _ = stream.read_to_end(&mut response);
        let response = String::from_utf8_lossy_owned(response);
        (response[9..12].parse().unwrap(), response)
    }

    fn post(&self, headers: &str, body: &str) -> (u16, String) {
        self.send(
            &format!("POST /compare HTTP/1.1\nHost: OWN\nContent-Type: application/json\n{headers}"),
            body,
        )
    }

    fn compare(&self, a: &str, b: &str, mut question: Value) -> (u16, String) {
        question["texts"] = json!([{"name": "<A>.java", "code": a}, {"name": "B.java", "code": b}]);
        let body = question.to_string();
        self.post(&format!("Origin: http://OWN\nContent-Length: {}", body.len()), &body)
    }
}

/// Whether the forest, and the ASTNN, call the texts clones.
fn verdicts(answer: &str) -> Vec<bool> {
    answer
        .split(r#"<p class="verdict">"#)
        .skip(1)
        .map(|rest| rest.starts_with(r#"<b class="clone">"#))
        .collect()
}

#[test]
fn both_models_answer_and_matching_methods_are_shown() {
    let served = Served::start();
    let a = class("A", &[TOTAL, WRAP].concat()).replace("more than", "<script>");
    let (status, answer) = served.compare(&a, &class("B", &[&renamed_total(), WRAP].concat()), json!({}));
    assert_eq!((status, verdicts(&answer)), (200, vec![true, true]));
    assert!(answer.contains("Matching methods: 2") && answer.contains("B.turnover("), "{answer}");
    assert!(!answer.contains("<script>") && !answer.contains("<A>") && answer.contains("&lt;A&gt;.java"));
    assert!(answer.contains("Cache-Control: no-store"));
    assert_eq!(std::fs::read_dir(served.folder.path()).unwrap().count(), 0, "nothing is stored");
}

#[test]
fn each_threshold_moves_its_own_verdict() {
    let served = Served::start();
    let ask = |question| served.compare(WRAP, FETCH, question).1;
    let strict = ask(json!({"threshold": 0.01, "margin": 0.02}));
    assert!(strict.contains("No methods match") && strict.contains("score 0.00"), "{strict}");
    assert_eq!(verdicts(&strict), [false, false]);
    assert_eq!(verdicts(&ask(json!({"probability": 0, "threshold": 0.01}))), [true, false]);
    let lenient = ask(json!({"threshold": 2}));
    assert_eq!(verdicts(&lenient), [false, true]);
    assert!(lenient.contains("Matching methods: 1"));
}

#[test]
fn only_the_servers_own_host_and_origin_are_answered() {
    let served = Served::start();
    let port = served.address.strip_prefix("127.0.0.1:").expect("it listens on loopback");
    for (headers, status) in [
        ("Host: OWN", 200),
        ("Host: localhost:PORT\nOrigin: http://localhost:PORT", 200),
        ("Accept: */*", 403),
        ("Host: other.example:PORT", 403),
        ("Host: localhost.example:PORT", 403),
        ("Host: localhost", 403),
        ("Host: OWN\nHost: other.example", 403),
        ("Host: OWN\nOrigin: http://other.example", 403),
        ("Host: OWN\nOrigin: http://127.0.0.1:1", 403),
        ("Host: OWN\nOrigin: null", 403),
    ] {
        let headers = headers.replace("PORT", port);
        assert_eq!(served.send(&format!("GET / HTTP/1.1\n{headers}"), "").0, status, "{headers}");
    }
    assert_eq!(served.post("Origin: http://other.example\nContent-Length: 2", "{}").0, 403);
    assert_eq!(served.send("POST /compare HTTP/1.1\nHost: OWN\nContent-Type: text/plain", "").0, 415);
    assert_eq!(served.send("GET /twinlens.toml HTTP/1.1\nHost: OWN", "").0, 404);
}

#[test]
fn oversized_and_bad_uploads_are_refused_and_the_server_goes_on() {
    let served = Served::start();
    let over = MAX_REQUEST_BYTES + 1;
    assert_eq!(served.post(&format!("Content-Length: {over}"), "").0, 413);
    assert_eq!(
        served
            .post("Transfer-Encoding: chunked", &format!("{over:x}\r\n{}\r\n0\r\n\r\n", " ".repeat(over)))
            .0,
        413
    );
    assert_eq!(served.post("Content-Length: 1", "{").0, 400);
    for (code, question, message) in [
        (" ".repeat(MAX_BYTES + 1), json!({}), "B.java: larger than the limit of 1 MB"),
        (class("B", &"void f() {}".repeat(MAX_METHODS + 1)), json!({}), "limit of 2000 methods"),
        ("Dear diary".to_owned(), json!({}), "B.java: no method"),
        (WRAP.to_owned(), json!({"probability": 7}), "from 0 to 1"),
        (WRAP.to_owned(), json!({"threshold": 1, "margin": 0.5}), "above the margin"),
    ] {
        let (status, answer) = served.compare(WRAP, &code, question);
        assert!(status == 422 && answer.contains(message), "{answer}");
    }
    assert_eq!(verdicts(&served.compare(WRAP, WRAP, json!({})).1), [true, true]);
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let served = Served::start();
    let ran = served.folder.run(&format!("serve --port {}", served.address.split_once(':').unwrap().1));
    assert!(ran.status == 2 && ran.err.contains("--port 0 picks a free one"), "{}", ran.err);
}

#[test]
fn the_page_says_when_the_network_goes_method_by_method() {
    let served = Served::start();
    let says_so = |a: &str| served.compare(a, TOTAL, json!({})).1.contains("mean over paired methods");
    assert_eq!([says_so(TOTAL), says_so(&class("A", &TOTAL.repeat(30)))], [false, true]);
}
