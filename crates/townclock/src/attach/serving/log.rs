//! The latest part of a game, as the text that viewers are sent.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::attach::wire::{Body, Message, SentState, TownFiles};
use crate::protocol::{Command, Op};
use crate::text::Name;
use crate::{Content, Moment, Town};

/// A checkpoint follows about so many bytes of calls.
pub(super) const SECTION_BYTES: usize = 1 << 20;
/// The earliest sections are dropped to stay below this, but never the last.
const MOST_BYTES: usize = 32 << 20;
/// A smaller drift, in cells or units, is not worth a line.
const LEAST_DRIFT: f64 = 0.05;

pub(super) enum Note {
    Clock,
    Call(String),
    /// The town has only what a save needs.
    State(Cause, Box<Town>),
    Drift(Name, [f64; 3]),
    /// These are all that the town has.
    Drifts(BTreeMap<Name, [f64; 3]>),
    /// These are all that the adapter has.
    Bodies(BTreeMap<Name, Body>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Start,
    Load,
    Checkpoint,
}

pub(super) struct Log {
    pub now: Moment,
    content: Option<Arc<Content>>,
    /// Each opens with a state, so a viewer can begin at any.
    sections: VecDeque<String>,
    /// The number of the first section. A new game skips one, so that no viewer reads on into it.
    first: u64,
    bytes: usize,
    drifts: BTreeMap<Name, [f64; 3]>,
    bodies: BTreeMap<Name, Body>,
    written: BTreeMap<Name, Body>,
}

/// How far a viewer has read.
#[derive(Clone, Copy, Default)]
pub(super) struct Bookmark {
    section: u64,
    offset: usize,
}

impl Log {
    pub fn new() -> Self {
        let (drifts, bodies, written, sections) = Default::default();
        Self { now: Moment::START, content: None, sections, first: 0, bytes: 0, drifts, bodies, written }
    }

    pub fn take(&mut self, time: Moment, note: Note) {
        match note {
            Note::Clock => {}
            Note::Call(line) => self.write(time, &Message::Call(&line)),
            Note::State(cause, town) => self.begin_section(cause, &town),
            Note::Drift(npc, drift) => _ = self.drifts.insert(npc, drift),
            Note::Drifts(all) => self.drifts = all,
            Note::Bodies(all) => self.bodies = all,
        }
        self.now = time;
    }

    /// Writes how the bodies have changed since the last call.
    pub fn sample_bodies(&mut self) {
        let drifts = self.drifts.iter().map(|(npc, &drift)| (npc.clone(), Body::Drift(drift)));
        let mut all = BTreeMap::from_iter(drifts.chain(self.bodies.clone()));
        all.retain(|_, body| {
            let (Body::Drift(point) | Body::At(_, point)) = body;
            *point = point.map(|part| (part * 100.0).round() / 100.0);
            !matches!(body, Body::Drift(drift) if drift.iter().all(|part| part.abs() < LEAST_DRIFT))
        });
        let gone = self.written.keys().filter(|id| !all.contains_key(*id)).map(|id| (id.to_string(), None));
        let moved = all.iter().filter(|&(id, body)| self.written.get(id) != Some(body));
        let changes =
            Vec::from_iter(gone.chain(moved.map(|(id, body)| (id.to_string(), Some(body.clone())))));
        if !changes.is_empty() {
            self.write(self.now, &Message::Bodies(changes));
        }
        self.written = all;
    }

    /// Adds some of what follows a bookmark to a text, in whole lines. If that has been dropped, the viewer begins again.
    pub fn read_on(&self, bookmark: &mut Bookmark, text: &mut String) {
        let Some(content) = &self.content else { return };
        if bookmark.section < self.first {
            Message::Files(files_of(content)).write(self.now, text);
            *bookmark = Bookmark { section: self.first, offset: 0 };
        }
        for (number, section) in
            (self.first..).zip(&self.sections).skip((bookmark.section - self.first) as usize)
        {
            text.push_str(&section[if number == bookmark.section { bookmark.offset } else { 0 }..]);
            *bookmark = Bookmark { section: number, offset: section.len() };
            if text.len() > SECTION_BYTES {
                break;
            }
        }
    }

    pub fn ends_at(&self, Bookmark { section, offset }: Bookmark) -> bool {
        section + 1 == self.first + self.sections.len() as u64
            && self.sections.back().map(String::len) == Some(offset)
    }

    fn begin_section(&mut self, cause: Cause, town: &Town) {
        // The viewer must know how far the game had come, and which bodies had gone by then.
        self.write(self.now, &Message::Clock);
        self.sample_bodies();
        self.written.clear();
        if cause != Cause::Checkpoint {
            self.bodies.clear();
        }
        if cause == Cause::Start {
            self.first += self.sections.len() as u64 + 1;
            (self.content, self.sections, self.bytes) =
                (Some(town.content.base().clone()), VecDeque::new(), 0);
        }
        self.sections.back_mut().into_iter().for_each(String::shrink_to_fit);
        self.sections.push_back(String::new());
        let state = state_of(town);
        self.write(
            town.now(),
            &if cause == Cause::Checkpoint { Message::Checkpoint(state) } else { Message::Load(state) },
        );
    }

    fn write(&mut self, time: Moment, message: &Message) {
        let Some(section) = self.sections.back_mut() else { return };
        let before = section.len();
        message.write(time, section);
        self.bytes += section.len() - before;
        while self.bytes > MOST_BYTES && self.sections.len() > 1 {
            self.bytes -= self.sections.pop_front().map_or(0, |section| section.len());
            self.first += 1;
        }
    }
}

fn state_of(town: &Town) -> SentState {
    let mut commands = vec![Command::Load { path: None, data: Some(town.save().into()) }];
    for (_, entity) in town.state.entities.iter() {
        let fields = entity.def.fields.iter().zip(entity.values());
        let unsaved = fields.filter(|(field, value)| !field.saved && field.default != **value);
        let values = Vec::from_iter(unsaved.map(|(field, value)| (&*field.name, value.clone())));
        commands.extend((!values.is_empty()).then(|| Command::Set { values, id: Some(entity.id()) }));
    }
    let line = |command| Op::Command(command).to_line(town.calendar()).to_string();
    commands.into_iter().map(line).collect()
}

fn files_of(content: &Content) -> TownFiles {
    let (town, mods) = content.read_from();
    let texts =
        (1..).zip(content.files()).map(|(file, path)| (path.into(), (*content.sources.text(file)).clone()));
    let folder = std::env::current_dir().unwrap_or_default();
    TownFiles {
        folder: folder.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
        town: town.into(),
        mods,
        texts: texts.collect(),
        digest: content.digest(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_keeps_its_latest_part_and_a_viewer_that_fell_behind_begins_again() {
        let town = Town::new(Content::from_json(r#"{"format": 1}"#).unwrap()).unwrap();
        let (mut log, mut slow, mut quick) = (Log::new(), Bookmark::default(), Bookmark::default());
        let words = |log: &Log, bookmark: &mut Bookmark| {
            let mut text = String::new();
            log.read_on(bookmark, &mut text);
            Vec::from_iter(text.lines().map(|line| line.split(' ').nth(1).unwrap().to_owned())).join(" ")
        };
        log.take(Moment::START, Note::State(Cause::Start, town.clone().into()));
        assert_eq!([words(&log, &mut slow), words(&log, &mut quick)], ["files load"; 2]);
        for _ in 0..100 {
            log.take(Moment::START, Note::Call("x".repeat(SECTION_BYTES / 2)));
            log.take(Moment::START, Note::State(Cause::Checkpoint, town.clone().into()));
            assert_eq!(words(&log, &mut quick), "call clock checkpoint");
            assert!(log.sections.iter().map(String::len).sum::<usize>() <= MOST_BYTES);
        }
        assert!(words(&log, &mut slow).starts_with("files checkpoint call"));
    }
}
