//! The language server: [`serve`]. `docs/server.md` describes what it says to an editor.
//!
//! One loop, in `server`, owns all state and takes one enum of events. `requests` and
//! `notifications` route messages to the features, which have a file each and read a `View`.

mod accept;
mod actions;
mod analysis;
mod capabilities;
mod client;
mod commands;
mod configuration;
mod convert;
mod diagnostics;
mod diverged;
mod document;
mod drift;
mod embeddings;
mod groups;
mod hover;
mod lenses;
mod notifications;
mod past;
mod requests;
mod same_job;
mod server;
mod status;
mod transport;
mod twins;
mod typing;
mod verdicts;
mod view;

use lsp_server::{ErrorCode, Message};

use capabilities::Capabilities;
use client::{Client, Failure};
use server::{Event, Server};
use transport::Writer;

/// Serves the editor on standard input and output until it leaves, and returns the exit status:
/// 0 after a `shutdown` request, 1 without one.
pub fn serve() -> i32 {
    let (events, inbox) = crossbeam_channel::unbounded();
    transport::read_in_background(events.clone());
    let (writer, written) = Writer::start();
    let mut client = Client::new(writer);
    let mut was_shut_down = false;
    while let Ok(event) = inbox.recv() {
        match event {
            Event::Message(Message::Request(request)) if request.method == "initialize" => {
                client.capabilities = Capabilities::of(&request.params["capabilities"]);
                match Server::new(client.clone(), events.clone(), &request.params) {
                    Ok(server) => {
                        client.respond(request.id, Ok(client.capabilities.answer()));
                        was_shut_down = server.run(&inbox);
                        break;
                    }
                    Err(error) => client.respond(request.id, Err(error.into())),
                }
            }
            Event::Message(Message::Request(request)) => {
                let failure = Failure::new(ErrorCode::ServerNotInitialized, "initialize comes first");
                client.respond(request.id, Err(failure));
            }
            Event::Message(Message::Notification(notification)) if notification.method == "exit" => break,
            Event::Malformed(reason) => client.reject_malformed(&reason),
            Event::Closed => break,
            Event::Message(_) | Event::Disk(..) | Event::Past(_) | Event::Search(..) => {}
        }
    }
    client.close();
    _ = written.join();
    i32::from(!was_shut_down)
}
