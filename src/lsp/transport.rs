//! Messages to and from bytes. Nothing that arrives can end the reading but the end of the input.

use std::io::{self, BufRead, Read, Write};
use std::thread::JoinHandle;

use crossbeam_channel::Sender;
use lsp_server::Message;
use serde_json::Value;

use super::server::Event;
use crate::workspace::MAX_FILE_BYTES;

/// Room for the largest file, escaped.
const MAX_MESSAGE_BYTES: u64 = 4 * MAX_FILE_BYTES as u64;
const MAX_HEADER_BYTES: u64 = 1 << 16;

pub fn read_in_background(events: Sender<Event>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(event) = read(&mut input) {
            _ = events.send(event);
        }
        _ = events.send(Event::Closed);
    });
}

fn read(input: &mut impl BufRead) -> io::Result<Event> {
    let length = read_headers(input)?;
    let mut content = input.take(length);
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut content, &mut io::sink())?;
        return Ok(Event::Malformed(format!("larger than the limit of {} MB", MAX_MESSAGE_BYTES >> 20)));
    }
    let mut bytes = Vec::new();
    content.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let message =
        serde_json::from_str::<Message>(&text).or_else(|_| serde_json::from_str(&mend_surrogates(&text)));
    Ok(message.map_or_else(|error| Event::Malformed(error.to_string()), Event::Message))
}

/// Returns the content's length. The header may start anywhere in a line, which gets the reading
/// back in step after a message whose length was too short.
fn read_headers(input: &mut impl BufRead) -> io::Result<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            return Ok(length);
        }
    }
}

/// Replaces each escaped half of a surrogate pair that stands alone with U+FFFD, which is one
/// UTF-16 unit too, so that the editor's columns still fit.
fn mend_surrogates(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(at) = rest.find('\\') {
        let escape = &rest[at..];
        let (length, replacement) = match unit(escape) {
            Some(0xd800..0xdc00) if matches!(unit(&escape[6..]), Some(0xdc00..0xe000)) => (12, None),
            Some(0xd800..0xe000) => (6, Some("\\ufffd")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        mended.extend([&rest[..at], replacement.unwrap_or(&escape[..length])]);
        rest = &escape[length..];
    }
    mended + rest
}

/// Writes on a thread of its own, so that an editor that is slow to read holds nothing up.
#[derive(Clone)]
pub struct Writer(Sender<Option<Value>>);

impl Writer {
    /// The thread ends after [`Writer::close`], with everything written.
    pub fn start() -> (Writer, JoinHandle<io::Result<()>>) {
        let (sender, outbox) = crossbeam_channel::unbounded::<Option<Value>>();
        let thread = std::thread::spawn(move || {
            let mut output = io::stdout().lock();
            while let Ok(Some(mut message)) = outbox.recv() {
                message["jsonrpc"] = "2.0".into();
                let content = serde_json::to_string(&message)?;
                output.write_all(format!("Content-Length: {}\r\n\r\n{content}", content.len()).as_bytes())?;
                output.flush()?;
            }
            Ok(())
        });
        (Writer(sender), thread)
    }

    /// `message` is an object.
    pub fn send(&self, message: Value) {
        _ = self.0.send(Some(message));
    }

    pub fn close(&self) {
        _ = self.0.send(None);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_mended() {
        assert_eq!(
            super::mend_surrogates(r"\ud83d\ude00 \ud83d \ude00\ud83d\u0041 \\ud83d \é \"),
            r"\ud83d\ude00 \ufffd \ufffd\ufffd\u0041 \\ud83d \é \"
        );
    }
}
