//! The ways in which a command fails, and their exit codes.

use std::io;
use std::path::Path;
use std::process::ExitCode;

use serde_json::json;
use townclock::{ErrorKind, Issue};

use crate::issues;
use crate::output::Output;
use crate::style::{ERROR, plain};
use crate::words::count;

/// What every command returns.
pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// An argument is malformed, or names what is not there. Exits with 2; the rest exit with 1.
    WrongCall(String),
    /// The call was right, but could not be carried out.
    Failed(String),
    /// The town could not be read.
    BadTown(Vec<Issue>),
    /// These errors keep it from answering about an NPC.
    BadNpc(String, Vec<Issue>),
    /// The command has already said what failed.
    Reported,
    /// Standard output would not take the answer.
    Output(io::Error),
}

impl Failure {
    /// Blames an argument, such as `--at`, for what the library refused.
    pub fn of_argument(name: &str) -> impl Fn(townclock::Error) -> Self {
        move |error| match error.into() {
            Self::WrongCall(message) => Self::WrongCall(format!("{name}: {message}")),
            other => other,
        }
    }

    /// A file that the call names could not be read.
    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::WrongCall(format!("there is no file {}", path.display())),
            _ => Self::Failed(format!("cannot read {}: {error}", path.display())),
        }
    }

    pub fn report(self, out: &mut Output) -> ExitCode {
        let code = if matches!(self, Self::WrongCall(_)) { 2 } else { 1 };
        let (message, found) = match self {
            Self::Reported => return code.into(),
            // Whoever closed the pipe wants no more, and the answer is not whole.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return code.into(),
            Self::Output(error) => {
                out.note(format_args!("{ERROR}error{ERROR:#}: cannot write the answer: {error}"));
                return code.into();
            }
            Self::WrongCall(message) | Self::Failed(message) => (message, Vec::new()),
            Self::BadNpc(message, found) => (message, found),
            Self::BadTown(found) => {
                (format!("the town has {}", count(issues::errors(&found), "error")), found)
            }
        };
        if out.is_json() {
            let mut answer = json!({"ok": false, "error": message});
            if !found.is_empty() {
                answer["issues"] = found.iter().map(issues::to_json).collect();
            }
            // There is nowhere left to say that this failed too.
            _ = out.json(&answer);
        } else {
            found.iter().for_each(|issue| out.note(format_args!("{}\n", issues::render(issue))));
            out.note(format_args!("{ERROR}error{ERROR:#}: {}", plain(&message)));
        }
        code.into()
    }
}

impl From<townclock::Error> for Failure {
    fn from(error: townclock::Error) -> Self {
        match error.kind() {
            ErrorKind::UnknownName | ErrorKind::BadValue | ErrorKind::Past | ErrorKind::Refused => {
                Self::WrongCall(error.to_string())
            }
            _ => Self::Failed(error.to_string()),
        }
    }
}

/// Prints help, the version, or why the arguments could not be parsed.
pub fn report_usage(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        return if error.print().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let text = error.to_string();
    if std::env::args_os().take_while(|argument| argument != "--").any(|argument| argument == "--json") {
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let message = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        return Failure::WrongCall(message).report(&mut Output::new(true));
    }
    // The message quotes the arguments.
    if std::env::args_os()
        .map(|argument| argument.to_string_lossy().into_owned())
        .any(|text| plain(&text) != text)
    {
        text.lines().for_each(|line| Output::new(false).note(plain(line)));
    } else {
        _ = error.print();
    }
    2.into()
}
