//! The port, and the thread that sends the log to each viewer. No socket ever blocks it.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::log::{Bookmark, Cause, Log, Note};
use crate::Moment;
use crate::attach::wire::{GREETING, HELLO, Message, VERSION};

/// `cargo xtask` looks for this text in libraries, to tell which have the server.
const THREAD_NAME: &str = "townclock-viewer-server";
const TICK: Duration = Duration::from_millis(25);
/// While a viewer is catching up.
const BUSY_TICK: Duration = Duration::from_millis(1);
const BETWEEN_BODY_SAMPLES: Duration = Duration::from_millis(100);
/// Only a write shows that a viewer has gone.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);
const PATIENCE_FOR_HELLO: Duration = Duration::from_secs(5);
const MOST_VIEWERS: usize = 8;
/// If more states than this wait to be saved, the game makes them faster than that can be done.
const MOST_STATES_WAITING: usize = 64;

/// A port is the whole process's, so this is too. It lets a new game take over while the last town still exists.
static SERVERS: Mutex<Vec<Weak<Server>>> = Mutex::new(Vec::new());

pub(super) struct Server {
    pub port: u16,
    notes: Sender<(Moment, Note)>,
    latest_town: AtomicU64,
    is_stopping: Arc<AtomicBool>,
    /// The lock is only for `RefUnwindSafe`, which a `Town` promises.
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Server {
    /// The server that has this port, which is started if need be.
    pub fn at(port: u16) -> io::Result<Arc<Self>> {
        let running = || SERVERS.lock().unwrap_or_else(PoisonError::into_inner);
        let known = Vec::from_iter(running().iter().filter_map(Weak::upgrade));
        if let Some(server) = known.into_iter().find(|server| server.port == port) {
            return Ok(server);
        }
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let (port, (notes, inbox)) = (listener.local_addr()?.port(), mpsc::channel());
        let is_stopping = Arc::new(AtomicBool::new(false));
        let flag = is_stopping.clone();
        let thread =
            thread::Builder::new().name(THREAD_NAME.into()).spawn(move || run(&listener, &inbox, &flag))?;
        let server =
            Arc::new(Self { port, notes, latest_town: 0.into(), is_stopping, thread: Some(thread).into() });
        running().push(Arc::downgrade(&server));
        Ok(server)
    }

    /// Gives a town the number by which it can tell when another has taken its place.
    pub fn take_over(&self) -> u64 {
        self.latest_town.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn is_latest(&self, number: u64) -> bool {
        self.latest_town.load(Ordering::Relaxed) == number
    }

    pub fn send(&self, time: Moment, note: Note) {
        // If the thread has failed, the game must go on without it.
        _ = self.notes.send((time, note));
    }
}

/// It waits for the thread, so that the port is free at once and an engine may unload the library.
impl Drop for Server {
    fn drop(&mut self) {
        self.is_stopping.store(true, Ordering::Release);
        if let Some(thread) = self.thread.get_mut().ok().and_then(Option::take) {
            thread.thread().unpark();
            _ = thread.join();
        }
        let mut running = SERVERS.lock().unwrap_or_else(PoisonError::into_inner);
        running.retain(|server| server.strong_count() > 0);
        running.shrink_to_fit();
    }
}

fn run(listener: &TcpListener, inbox: &Receiver<(Moment, Note)>, is_stopping: &AtomicBool) {
    let (mut log, mut viewers, mut sampled) = (Log::new(), Vec::<Viewer>::new(), Instant::now());
    loop {
        let is_last = is_stopping.load(Ordering::Acquire);
        waiting_notes(inbox).into_iter().for_each(|(time, note)| log.take(time, note));
        if sampled.elapsed() >= BETWEEN_BODY_SAMPLES {
            log.sample_bodies();
            sampled = Instant::now();
        }
        for stream in listener.incoming().take(MOST_VIEWERS).map_while(Result::ok) {
            if viewers.len() < MOST_VIEWERS {
                viewers.extend(Viewer::new(stream));
            }
        }
        let mut is_busy = false;
        viewers.retain_mut(|viewer| viewer.serve(&log).map(|has_more| is_busy |= has_more).is_ok());
        if is_last {
            return;
        }
        thread::park_timeout(if is_busy { BUSY_TICK } else { TICK });
    }
}

/// A game that restores in every frame may outrun this thread. Its log then begins again at the latest state.
fn waiting_notes(inbox: &Receiver<(Moment, Note)>) -> Vec<(Moment, Note)> {
    let mut notes = Vec::from_iter(inbox.try_iter());
    let states = Vec::from_iter((0..notes.len()).filter(|&index| matches!(notes[index].1, Note::State(..))));
    if states.len() > MOST_STATES_WAITING {
        notes.drain(..states[states.len() - 1]);
        if let (_, Note::State(cause, _)) = &mut notes[0] {
            *cause = Cause::Start;
        }
    }
    notes
}

struct Viewer {
    stream: TcpStream,
    /// What it has yet to send of its hello.
    unheard: &'static [u8],
    bookmark: Bookmark,
    outbox: String,
    sent: usize,
    /// What it was last told that the clock says, and when. At first, when it connected.
    told: (Option<Moment>, Instant),
}

impl Viewer {
    fn new(stream: TcpStream) -> Option<Self> {
        stream.set_nonblocking(true).and_then(|()| stream.set_nodelay(true)).ok()?;
        let (outbox, told) = (format!("{GREETING}{VERSION}\n"), (None, Instant::now()));
        Some(Self { stream, unheard: HELLO.as_bytes(), bookmark: Bookmark::default(), outbox, sent: 0, told })
    }

    /// Sends what it will take. Returns whether it may take more at once, or an error if it is to be dropped.
    fn serve(&mut self, log: &Log) -> io::Result<bool> {
        if !self.has_said_hello()? {
            return Ok(false);
        }
        if self.sent == self.outbox.len() {
            (self.outbox, self.sent) = (String::new(), 0);
            log.read_on(&mut self.bookmark, &mut self.outbox);
            let is_due = self.told.0 != Some(log.now) || self.told.1.elapsed() > LONGEST_SILENCE;
            if is_due && log.ends_at(self.bookmark) {
                Message::Clock.write(log.now, &mut self.outbox);
                self.told = (Some(log.now), Instant::now());
            }
        }
        if self.outbox.is_empty() {
            return Ok(false);
        }
        let written = unless_blocked(self.stream.write(&self.outbox.as_bytes()[self.sent..]))?;
        self.sent += written.unwrap_or(0);
        Ok(written.is_some() && (self.sent < self.outbox.len() || !log.ends_at(self.bookmark)))
    }

    /// Nothing that a viewer sends after its hello is read.
    fn has_said_hello(&mut self) -> io::Result<bool> {
        if !self.unheard.is_empty() {
            let mut bytes = [0; HELLO.len()];
            match unless_blocked(self.stream.read(&mut bytes[..self.unheard.len()]))? {
                None if self.told.1.elapsed() < PATIENCE_FOR_HELLO => {}
                Some(count @ 1..) if self.unheard.starts_with(&bytes[..count]) => {
                    self.unheard = &self.unheard[count..]
                }
                _ => return Err(ErrorKind::InvalidData.into()),
            }
        }
        Ok(self.unheard.is_empty())
    }
}

fn unless_blocked(outcome: io::Result<usize>) -> io::Result<Option<usize>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => Ok(None),
        other => other.map(Some),
    }
}
