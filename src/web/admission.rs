//! Which requests are answered: those from the server's own page, up to a size.

use std::io::Read;

use serde::de::DeserializeOwned;
use tiny_http::Request;

/// Room for two texts of the largest size, with JSON's escapes.
pub const MAX_REQUEST_BYTES: usize = 4 << 20;

pub(super) struct Refusal {
    pub status: u16,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: u16, reason: impl std::fmt::Display) -> Refusal {
        Refusal { status, reason: format!("{reason:#}") }
    }
}

fn values<'r>(request: &'r Request, name: &'static str) -> Vec<&'r str> {
    let named = request.headers().iter().filter(|header| header.field.equiv(name));
    named.map(|header| header.value.as_str()).collect()
}

/// Loopback alone does not keep other sites out: their pages can post to it, which `Origin` shows,
/// or point a name of their own at it, which `Host` shows.
pub(super) fn check_sender(request: &Request, port: u16) -> Result<(), Refusal> {
    let is_own = |host: &str| {
        let (name, given) = host.split_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
    };
    let host = match values(request, "Host")[..] {
        [host] if is_own(host) => host,
        _ => return Err(Refusal::new(403, format!("the host must be 127.0.0.1:{port} or localhost:{port}"))),
    };
    let is_same = |origin: &&str| origin.eq_ignore_ascii_case(&format!("http://{host}"));
    match values(request, "Origin").iter().all(is_same) {
        true => Ok(()),
        false => Err(Refusal::new(403, "requests from other sites are refused")),
    }
}

pub(super) fn read_json<T: DeserializeOwned>(request: &mut Request) -> Result<T, Refusal> {
    let too_large =
        || Refusal::new(413, format!("the upload is over the limit of {} MB", MAX_REQUEST_BYTES >> 20));
    // No form can send this type, and another site's script would have to ask first.
    if !matches!(values(request, "Content-Type")[..], [only] if only.split(';').next() == Some("application/json"))
    {
        return Err(Refusal::new(415, "the body must be application/json"));
    }
    if request.body_length().is_some_and(|length| length > MAX_REQUEST_BYTES) {
        return Err(too_large());
    }
    // A chunked body declares no length.
    let (mut limited, mut body) = (request.as_reader().take(MAX_REQUEST_BYTES as u64 + 1), Vec::new());
    limited.read_to_end(&mut body).map_err(|error| Refusal::new(400, error))?;
    if body.len() > MAX_REQUEST_BYTES {
        return Err(too_large());
    }
    serde_json::from_slice(&body).map_err(|error| Refusal::new(400, error))
}
