//! The compare page, served on loopback: [`Server`]. Nothing that is sent to it is kept or logged.

mod admission;
mod page;
mod verdicts;

use std::net::Ipv4Addr;

use anyhow::{Context, Result, anyhow};
use askama::Template;
use tiny_http::{Header, Method, Request, Response};

pub use admission::MAX_REQUEST_BYTES;
use admission::Refusal;
use page::{Answer, Form};
pub use verdicts::MAX_METHODS;
use verdicts::{Judge, Question};

use crate::report::html::side_by_side;
use crate::workspace::Project;

const HTML: &str = "text/html; charset=utf-8";

const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cache-Control", "no-store"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    judge: Judge,
}

impl Server {
    /// With the project's model and threshold. Port 0 is any that is free.
    pub fn bind(port: u16, project: &Project) -> Result<Server> {
        let judge = Judge::new(project)?;
        let http = tiny_http::Server::http((Ipv4Addr::LOCALHOST, port))
            .map_err(|error| anyhow!("cannot listen on port {port}: {error}; --port 0 picks a free one"))?;
        let port = http.server_addr().to_ip().context("the server has no address")?.port();
        Ok(Server { http, port, judge })
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    /// Each request has a thread, so that one that stalls or panics holds up no other.
    pub fn run(&self) -> Result<()> {
        std::thread::scope(|scope| {
            loop {
                let request = self.http.recv()?;
                scope.spawn(|| self.respond(request));
            }
        })
    }

    fn respond(&self, mut request: Request) {
        let (status, content_type, body) = match self.route(&mut request) {
            Ok((content_type, body)) => (200, content_type, body),
            Err(Refusal { status, reason }) => (status, "text/plain; charset=utf-8", reason),
        };
        let headers = HEADERS.into_iter().chain([("Content-Type", content_type)]);
        let headers = headers.filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
        // A browser that has moved on needs no answer.
        _ = request.respond(Response::new(status.into(), headers, body.as_bytes(), Some(body.len()), None));
    }

    fn route(&self, request: &mut Request) -> Result<(&'static str, String), Refusal> {
        admission::check_sender(request, self.port)?;
        let unrenderable = |error: askama::Error| Refusal::new(500, error);
        match (request.method(), request.url().split('?').next().unwrap_or_default()) {
            (Method::Get | Method::Head, "/") => {
                Ok((HTML, Form::of(&self.judge).render().map_err(unrenderable)?))
            }
            (Method::Get, "/page.css") => {
                Ok(("text/css", [include_str!("../../templates/serve/page.css"), side_by_side::CSS].concat()))
            }
            (Method::Get, "/page.js") => Ok((
                "text/javascript; charset=utf-8",
                include_str!("../../templates/serve/page.js").to_owned(),
            )),
            (Method::Post, "/compare") => {
                let question: Question = admission::read_json(request)?;
                let verdicts = self.judge.answer(&question).map_err(|error| Refusal::new(422, error))?;
                Ok((HTML, Answer::of(&question, &verdicts).render().map_err(unrenderable)?))
            }
            _ => Err(Refusal::new(404, "there is no such page")),
        }
    }
}
