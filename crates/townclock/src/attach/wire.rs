//! What a game and the viewer say to each other.
//!
//! The viewer sends [`HELLO`], and nothing else. The game answers with [`GREETING`] and its version, and then sends a line for each
//! [`Message`]: the moment in milliseconds, a word, and any JSON. Only those first two lines last from version to version.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Moment;

/// The port of a game that names none.
pub const USUAL_PORT: u16 = 7413;
/// No browser can open a connection with these bytes, so no web page is answered.
pub const HELLO: &str = "townclock viewer\n";
/// The game's version and a line end follow.
pub const GREETING: &str = "townclock game ";
/// Both sides must have the same.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One line from a game.
#[derive(Debug, PartialEq)]
pub enum Message<'a> {
    /// The clock has moved, or still stands.
    Clock,
    /// The game has made a call, which is a line of a script.
    Call(&'a str),
    /// A game begins, and all before is over. A [`Load`](Self::Load) or a [`Checkpoint`](Self::Checkpoint) follows.
    Files(TownFiles),
    /// The game has loaded or restored this state.
    Load(SentState),
    /// The state that the calls so far have led to.
    Checkpoint(SentState),
    /// The bodies that have changed. One that has gone, or no longer drifts, is `None`.
    Bodies(Vec<(String, Option<Body>)>),
}

/// The text of all the files that a game's content was read from.
#[derive(Debug, PartialEq)]
pub struct TownFiles {
    /// The game's working directory.
    pub folder: String,
    /// The path of the town file.
    pub town: String,
    /// The paths of the mods' manifests.
    pub mods: Vec<String>,
    /// By path.
    pub texts: BTreeMap<String, String>,
    /// The hash of what they mean.
    pub digest: u64,
}

/// The lines of a script that bring a state about: a `load`, and a `set` for any fields that saves leave out.
pub type SentState = Vec<String>;

/// Where a game has a body.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// It is so far from where the town has its NPC.
    Drift([f64; 3]),
    /// It is at this point of a world, and no schedule moves it.
    At(String, [f64; 3]),
}

impl<'a> Message<'a> {
    /// Reads a line that has no line end. Returns `None` if no game would send it.
    pub fn read(line: &'a str) -> Option<(Moment, Self)> {
        let (time, rest) = line.split_once(' ')?;
        let (word, json) = rest.split_once(' ').unwrap_or((rest, ""));
        let state = || serde_json::from_str(json).ok();
        let message = match word {
            "clock" => Self::Clock,
            "call" => Self::Call(json),
            "files" => {
                let (folder, town, mods, texts, digest) = serde_json::from_str(json).ok()?;
                Self::Files(TownFiles { folder, town, mods, texts, digest })
            }
            "load" => Self::Load(state()?),
            "checkpoint" => Self::Checkpoint(state()?),
            "bodies" => {
                let bodies: Vec<(String, Value)> = serde_json::from_str(json).ok()?;
                Self::Bodies(bodies.into_iter().map(|(id, body)| (id, Body::read(body))).collect())
            }
            _ => return None,
        };
        Some((Moment::from_millis(time.parse().ok().filter(|&millis| millis >= 0)?), message))
    }

    /// Adds its line to a text.
    pub fn write(&self, time: Moment, text: &mut String) {
        use serde_json::json;
        use std::fmt::Write;
        let time = time.millis();
        // Writing to a `String` cannot fail.
        _ = match self {
            Self::Clock => writeln!(text, "{time} clock"),
            Self::Call(line) => writeln!(text, "{time} call {line}"),
            Self::Files(TownFiles { folder, town, mods, texts, digest }) => {
                writeln!(text, "{time} files {}", json!([folder, town, mods, texts, digest]))
            }
            Self::Load(state) => writeln!(text, "{time} load {}", json!(state)),
            Self::Checkpoint(state) => {
                writeln!(text, "{time} checkpoint {}", json!(state))
            }
            Self::Bodies(bodies) => {
                let one = |(id, body): &(String, Option<Body>)| match body {
                    None => json!([id, null]),
                    Some(Body::Drift(drift)) => json!([id, drift]),
                    Some(Body::At(world, at)) => json!([id, [world, at]]),
                };
                writeln!(text, "{time} bodies {}", Value::from_iter(bodies.iter().map(one)))
            }
        };
    }
}

impl Body {
    fn read(json: Value) -> Option<Self> {
        match json[0].is_string() {
            true => serde_json::from_value(json).ok().map(|(world, at)| Self::At(world, at)),
            false => serde_json::from_value(json).ok().map(Self::Drift),
        }
    }
}
