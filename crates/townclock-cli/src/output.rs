//! Standard output for answers, and standard error for all else.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::Value;

use crate::failure::{Failure, Outcome};
use crate::spinner::Spinner;
use crate::style::is_unprintable;

/// Styles are dropped where the stream is not a terminal, or `NO_COLOR` is set.
pub struct Output {
    stdout: anstream::Stdout,
    is_terminal: bool,
    is_json: bool,
    pub spinner: Spinner,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        let stdout = anstream::stdout();
        Self { is_terminal: stdout.is_terminal(), stdout, is_json, spinner: Spinner::start() }
    }

    /// Whether `--json` was given.
    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// As if `--json` had been given.
    pub fn use_json(&mut self) {
        self.is_json = true;
    }

    /// Writes and flushes a line of the answer. Users' text in it must have been through `style::plain`.
    pub fn line(&mut self, text: impl Display) -> Outcome {
        let line = format!("{text}\n");

        let mut write = || self.stdout.write_all(line.as_bytes()).and_then(|()| self.stdout.flush());
        if self.is_terminal { self.spinner.hidden_for(write) } else { write() }.map_err(Failure::Output)
    }

    /// Writes a value on one line.
    pub fn json(&mut self, value: &Value) -> Outcome {
        self.json_text(&value.to_string())
    }

    /// Writes JSON, escaping too what JSON allows in a text but a terminal would obey.
    pub fn json_text(&mut self, json: &str) -> Outcome {
        let mut escaped = String::with_capacity(json.len());
        for letter in json.chars() {
            if letter > ' ' && is_unprintable(letter) {
                escaped += &format!("\\u{:04x}", u32::from(letter));
            } else {
                escaped.push(letter);
            }
        }
        self.line(escaped)
    }

    /// Writes a line to standard error. Users' text in it must have been through `style::plain`.
    pub fn note(&self, text: impl Display) {
        // A note that cannot be written must not stop the answer.
        let _: io::Result<()> =
            self.spinner.hidden_for(|| anstream::stderr().write_all(format!("{text}\n").as_bytes()));
    }
}
