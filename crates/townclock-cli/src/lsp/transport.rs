//! Messages on standard input and output. `lsp_server::Connection` would end at the first that is malformed.

use std::io::{self, ErrorKind, Write};
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message};
use serde_json::json;

use super::Event;
use crate::failure::{Failure, Outcome};

/// The reason quotes the whole message, which may hold a file.
const LONGEST_REASON: usize = 200;

pub fn listen(events: Sender<Event>) {
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let event = match Message::read(&mut input) {
                Ok(Some(message)) => Event::Message(message),
                Err(error) if error.kind() == ErrorKind::InvalidData => Event::Malformed(error.to_string()),
                Ok(None) | Err(_) => return events.send(Event::Closed).ok(),
            };
            events.send(event).ok()?;
        }
    });
}

pub fn send(message: impl Into<Message>) -> Outcome {
    message.into().write(&mut io::stdout().lock()).map_err(Failure::Output)
}

/// Answers a message whose id is not known. A `Response` must have one.
pub fn refuse(reason: &str) -> Outcome {
    let message = &reason[..reason.floor_char_boundary(LONGEST_REASON)];
    let error = json!({"code": ErrorCode::ParseError as i32, "message": message});
    let (text, mut output) =
        (json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())
        .and_then(|()| output.flush())
        .map_err(Failure::Output)
}
