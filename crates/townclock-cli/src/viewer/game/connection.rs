//! Finds the game, reads what it sends, and finds it again when it has gone.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use townclock::tools::attach::{GREETING, HELLO, Message, SentState, TownFiles, VERSION};
use townclock::tools::content_digest;
use townclock::{Content, Moment, Options, Town};

use super::session::Session;
use super::{Game, Link};
use crate::viewer::cache::lock;
use crate::viewer::error::{Refusal, ViewResult};
use crate::viewer::state::Viewer;

const BETWEEN_TRIES: Duration = Duration::from_millis(250);
/// What could not be shown is likely to be the same at the next try, which may have a whole town to read.
const AFTER_REFUSAL: Duration = Duration::from_secs(2);
const PATIENCE_FOR_GREETING: Duration = Duration::from_secs(5);
const GREETING_BYTES: u64 = 256;
/// One line holds all of a town's files.
const LINE_BYTES: u64 = 1 << 30;

/// Shows each game that serves on the port, until the process ends. `tell` hears when the link changes.
pub fn watch(viewer: &Viewer, game: &Game, mut tell: impl FnMut(&Link)) -> ! {
    tell(&Link::Waiting);
    let mut reader = Reader::new(viewer, game);
    loop {
        let outcome = match TcpStream::connect((Ipv4Addr::LOCALHOST, game.port)) {
            Ok(stream) => reader.follow(&stream, &mut tell),
            Err(_) => Ok(()),
        };
        let (link, pause) = match outcome {
            Ok(()) if lock(&game.shown).session.is_some() => (Link::Ended, BETWEEN_TRIES),
            Ok(()) => (Link::Waiting, BETWEEN_TRIES),
            Err(Refusal(cause)) => (Link::Refused(cause), AFTER_REFUSAL),
        };
        reader.set_link(link, &mut tell);
        std::thread::sleep(pause);
    }
}

pub(super) struct Reader<'a> {
    viewer: &'a Viewer,
    game: &'a Game,
    /// The files of the town that is shown.
    shown: Option<TownFiles>,
    /// Those of a game whose first state is yet to come.
    opening: Option<TownFiles>,
}

impl<'a> Reader<'a> {
    pub fn new(viewer: &'a Viewer, game: &'a Game) -> Self {
        Self { viewer, game, shown: None, opening: None }
    }

    /// Reads until the game goes.
    fn follow(&mut self, stream: &TcpStream, tell: &mut impl FnMut(&Link)) -> ViewResult<()> {
        let (mut lines, mut bytes) = (greet(stream, self.game.port)?, Vec::new());
        while (&mut lines).take(LINE_BYTES).read_until(b'\n', &mut bytes).is_ok()
            && bytes.pop() == Some(b'\n')
        {
            let is_first_state = self.opening.is_some();
            self.take(&String::from_utf8_lossy(&bytes))
                .map_err(|Refusal(cause)| Refusal(format!("The game cannot be shown: {cause}.")))?;
            if is_first_state {
                self.set_link(Link::Attached, tell);
            }
            bytes.clear();
        }
        Ok(())
    }

    pub fn take(&mut self, line: &str) -> ViewResult<()> {
        let unknown = || Refusal(format!("it sent what the viewer does not understand: `{line:.60}`"));
        match (Message::read(line).ok_or_else(unknown)?, self.opening.take()) {
            ((_, Message::Files(files)), _) => self.opening = Some(files),
            ((_, Message::Load(state) | Message::Checkpoint(state)), Some(files)) => {
                self.open(files, &state)?
            }
            ((time, message), None) => self.play(time, message).unwrap_or_else(|| Err(unknown()))?,
            _ => return Err(unknown()),
        }
        Ok(())
    }

    /// Returns `None` if no game has begun.
    fn play(&self, time: Moment, message: Message) -> Option<ViewResult<()>> {
        let shown = &mut *lock(&self.game.shown);
        let session = shown.session.as_mut()?;
        shown.version += u64::from(message != Message::Clock);
        let renumbered = match message {
            Message::Load(state) => session.load(time, &state),
            message => session.move_clock(time).and_then(|()| match message {
                Message::Call(line) => session.call(line),
                Message::Checkpoint(state) => session.check(&state),
                Message::Bodies(bodies) => {
                    bodies.into_iter().for_each(|(id, body)| session.bodies.note(time, id, body));
                    Ok(false)
                }
                Message::Clock | Message::Files(_) | Message::Load(_) => Ok(false),
            }),
        };
        Some(renumbered.map(|is_renumbered| shown.epoch += u64::from(is_renumbered)))
    }

    fn open(&mut self, files: TownFiles, state: &SentState) -> ViewResult<()> {
        let known = self.viewer.revision().filter(|_| self.shown.as_ref() == Some(&files));
        let town = match &known {
            Some(revision) => revision.loaded.new_game.clone(),
            None => Town::new(content_of(&files)?)?,
        };
        let content = town.content().clone();
        let session = Session::open(town, state)?;
        // The lock is held so that no question gets the new town with the last game.
        let mut shown = lock(&self.game.shown);
        if known.is_none() {
            self.viewer.show(content, Options::new())?;
        }
        (shown.session, shown.epoch, self.shown) = (Some(session), shown.epoch + 1, Some(files));
        shown.games += 1;
        Ok(())
    }

    fn set_link(&self, link: Link, tell: &mut impl FnMut(&Link)) {
        let before = std::mem::replace(&mut lock(&self.game.shown).link, link.clone());
        if before != link {
            tell(&link);
        }
    }
}

fn greet(mut stream: &TcpStream, port: u16) -> ViewResult<BufReader<&TcpStream>> {
    let (mut lines, mut greeting) = (BufReader::new(stream), String::new());
    // With no greeting, the cause is the same whatever has failed.
    _ = (stream.write_all(HELLO.as_bytes()))
        .and_then(|()| stream.set_read_timeout(Some(PATIENCE_FOR_GREETING)))
        .and_then(|()| (&mut lines).take(GREETING_BYTES).read_line(&mut greeting))
        // A game may stand at a breakpoint for any time.
        .and_then(|_| stream.set_read_timeout(None));
    match greeting.trim_end().strip_prefix(GREETING) {
        Some(VERSION) => Ok(lines),
        Some(version) => Err(Refusal(format!(
            "The game has Townclock {version}, and this viewer is {VERSION}. Use the `townclock` command of the game's version."
        ))),
        None => Err(Refusal(format!(
            "Port {port} does not answer as a game does. Another program has it, or the game is stopped in a debugger, or it has too many viewers."
        ))),
    }
}

fn content_of(files: &TownFiles) -> ViewResult<Arc<Content>> {
    let content = files.content().map_err(|issues| Refusal(format!("its town cannot be read: {issues}")))?;
    if content_digest(&content) != files.digest {
        return Err(Refusal(
            "its files mean something else to this viewer, which must be of another build".into(),
        ));
    }
    Ok(content.into())
}
