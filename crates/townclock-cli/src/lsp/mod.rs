//! The language server. What a town's text means is the library's matter, in `townclock::tools::language`.
//!
//! One thread owns all state, and takes [`Event`]s from the editor, the watchers of files, and the proofs.

mod diagnostics;
mod discovery;
mod documents;
mod fixes;
mod places;
mod project;
mod prover;
mod reads;
mod references;
mod requests;
mod server;
mod text;
mod transport;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message, Response};
use townclock::Issue;

pub use discovery::Settings;

use crate::failure::{Failure, Outcome};
use server::Server;

/// A project is known by its index in the workspace.
enum Event {
    Message(Message),
    /// The editor sent something that is no message, for this reason.
    Malformed(String),
    Closed,
    Disk {
        project: usize,
        event: notify::Event,
    },
    Proved {
        project: usize,
        version: u64,
        findings: Vec<Issue>,
    },
}

/// Serves one editor on standard input and output, until it leaves.
pub fn serve(settings: Settings) -> Outcome {
    let (sender, events) = mpsc::channel();
    transport::listen(sender.clone());
    let (mut server, mut is_shut_down) = (None::<Server>, false);
    loop {
        // A burst of keystrokes is read once.
        let event = match events.try_recv() {
            Ok(event) => event,
            Err(_) => {
                server.iter_mut().filter(|_| !is_shut_down).try_for_each(Server::publish)?;
                events.recv().unwrap_or(Event::Closed)
            }
        };
        match event {
            Event::Closed => return Ok(()),
            Event::Malformed(reason) => transport::refuse(&reason)?,
            Event::Message(Message::Notification(note)) if note.method == "exit" => {
                let unasked = || Failure::Failed("the editor sent `exit` with no `shutdown`".into());
                return is_shut_down.then_some(()).ok_or_else(unasked);
            }
            Event::Message(Message::Request(request)) => {
                let refuse = |code, why: &str| Response::new_err(request.id.clone(), code as i32, why.into());
                transport::send(match (&*request.method, &mut server) {
                    _ if is_shut_down => refuse(ErrorCode::InvalidRequest, "the server is shut down"),
                    ("initialize", Some(_)) => {
                        refuse(ErrorCode::InvalidRequest, "the server has begun already")
                    }
                    ("initialize", None) => match Server::new(&request.params, &settings, sender.clone()) {
                        Ok(new) => Response::new_ok(request.id, server.insert(new).capabilities()),
                        Err(why) => refuse(ErrorCode::InvalidParams, &why),
                    },
                    (_, None) => refuse(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
                    ("shutdown", _) => {
                        is_shut_down = true;
                        Response::new_ok(request.id, ())
                    }
                    (_, Some(server)) => server.answer(request),
                })?;
            }
            event => _ = server.as_mut().map(|server| server.note(event)),
        }
    }
}

/// A fault in one answer must not cost the user the others. The panic is on standard error, which editors log.
fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
