//! One game as far as it has been played. Each input is played once, as it comes.

use std::sync::Arc;

use townclock::tools::attach::SentState;
use townclock::tools::protocol::{Command, Line};
use townclock::tools::{self, describe};
use townclock::{Moment, Town};

use super::bodies::Bodies;
use crate::viewer::cache::Cache;
use crate::viewer::checkpoints::Checkpoints;
use crate::viewer::cursor::Cursor;
use crate::viewer::error::{Refusal, ViewResult};
use crate::viewer::input::{Input, Inputs, check_skip, command_of};
use crate::viewer::playthrough::Playthrough;
use crate::viewer::recording::Recording;
use crate::viewer::rewind::{field_changes, rewind};
use crate::viewer::scenario::Scenario;
use crate::viewer::summary::Summary;

/// Beyond this, the earlier half of the inputs is dropped.
const MOST_INPUT_BYTES: usize = if cfg!(test) { 1 << 20 } else { 128 << 20 };
const LATEST_LISTED: usize = 200;
/// The game itself, with what-ifs, and with other facts to compare it with.
const PLAYTHROUGHS: usize = 3;

pub struct Session {
    /// What the game's clock says.
    pub now: Moment,
    pub bodies: Bodies,
    /// It has every input applied, and so stands at the last one.
    head: Cursor,
    inputs: Inputs,
    /// The first is where the session opens.
    checkpoints: Checkpoints,
    summary: Summary,
    /// When an NPC last came or went, or the map changed.
    last_renumbered: Option<Moment>,
    played: Option<Arc<Played>>,
}

/// A session as it was at one time.
pub struct Played {
    pub recording: Recording,
    pub playthroughs: Cache<Scenario, Arc<Playthrough>>,
}

impl Session {
    /// `town` is any town of the game's content.
    pub fn open(mut town: Town, state: &SentState) -> ViewResult<Self> {
        tools::keep_whole_days(&mut town);
        for text in state {
            command_of(&parse(text)?, town.calendar())?.play(&mut town)?;
        }
        town.take_events().for_each(drop);
        let (now, head) = (town.now(), Cursor::new(town, Arc::default()));
        let (bodies, inputs, summary, last_renumbered, played) = Default::default();
        let checkpoints = Checkpoints::starting_at(head.clone());
        Ok(Self { now, bodies, head, inputs, checkpoints, summary, last_renumbered, played })
    }

    pub fn move_clock(&mut self, to: Moment) -> ViewResult<()> {
        check_skip(self.now, to)?;
        self.now = self.now.max(to);
        Ok(())
    }

    /// Plays a call at the present moment. Like the two below, it returns whether people or worlds may have other indexes now.
    pub fn call(&mut self, text: &str) -> ViewResult<bool> {
        use Command::{Create, Load, Patch, Remove, Unpatch};
        let line = parse(text)?;
        let command = command_of(&line, self.head.town.calendar())?;
        let may_renumber =
            matches!(command, Create { .. } | Remove { .. } | Patch { .. } | Unpatch { .. } | Load { .. });
        let before = may_renumber.then(|| self.head.town.clone());
        self.played = None;
        self.inputs.push(Input::new(self.now, &line, None));
        self.checkpoints.run_to(&mut self.head, &self.inputs, self.now)?;
        self.summary.list(&self.head.town, &command, self.inputs.len() - 1, None);
        self.summary.keep_latest_marks(LATEST_LISTED);
        let town = &self.head.town;
        let is_renumbered = before.is_some_and(|before| {
            !before.npcs().eq(town.npcs()) || !describe::has_same_map(before.content(), town.content())
        });
        if is_renumbered {
            self.last_renumbered = Some(self.now);
        }
        Ok(self.keep_within_memory() || is_renumbered)
    }

    /// A load of a moment that has been played undoes what came after it. Any other begins the session anew.
    pub fn load(&mut self, moment: Moment, state: &SentState) -> ViewResult<bool> {
        let anew = Self::open(self.head.town.clone(), state)?;
        if !(self.checkpoints.first().town.now()..=self.now).contains(&moment) {
            *self = anew;
            return Ok(true);
        }
        let loaded = &anew.head.town;
        self.head = rewind(&mut self.checkpoints, &mut self.inputs, &mut self.summary, loaded)?;
        (self.now, self.played) = (moment, None);
        self.bodies.end_at(moment);
        let is_renumbered = self.last_renumbered >= Some(moment);
        self.last_renumbered = self.last_renumbered.min(Some(moment));
        if self.head.town.hash() != loaded.hash() {
            return Ok(self.call_all(state)? || is_renumbered);
        }
        let text = |command: Command| Line::of(&command.into(), loaded.calendar()).to_object().to_string();
        let changes = Vec::from_iter(field_changes(&self.head.town, loaded).into_iter().map(text));
        Ok(self.call_all(&changes)? || is_renumbered)
    }

    fn call_all(&mut self, texts: &[String]) -> ViewResult<bool> {
        texts.iter().try_fold(false, |is_renumbered, text| Ok(self.call(text)? || is_renumbered))
    }

    /// Compares the replay with the game's own state at the present moment, and takes that state if they differ.
    pub fn check(&mut self, state: &SentState) -> ViewResult<bool> {
        self.checkpoints.run_to(&mut self.head, &self.inputs, self.now)?;
        // Hashes would differ, since the replay remembers more of the day's past than the game does.
        let (replayed, real) = (&self.head.town, Self::open(self.head.town.clone(), state)?.head.town);
        let is_alike = |id| replayed.status(id) == real.status(id);
        if replayed.facts().eq(real.facts())
            && replayed.entities().eq(real.entities())
            && real.entities().all(is_alike)
        {
            return Ok(false);
        }
        let time = self.head.town.calendar().format_moment(self.now);
        self.summary.note(format!(
            "By {time} the viewer's replay had gone astray, and it took the game's state. That is a fault in Townclock: please report it."
        ));
        self.call_all(state)
    }

    pub fn played(&mut self) -> Arc<Played> {
        let played = self.played.get_or_insert_with(|| {
            let mut checkpoints = self.checkpoints.clone();
            let opening = checkpoints.first().town.clone();
            checkpoints.add(self.head.clone().into());
            let (inputs, summary) = (self.inputs.clone(), self.summary.clone());
            let recording = Recording { opening, opens_with_save: true, inputs, summary, checkpoints };
            Arc::new(Played { recording, playthroughs: Cache::new(PLAYTHROUGHS) })
        });
        played.clone()
    }

    /// Returns whether the session now opens later.
    fn keep_within_memory(&mut self) -> bool {
        if self.inputs.bytes() <= MOST_INPUT_BYTES {
            return false;
        }
        self.checkpoints.add(self.head.clone().into());
        let dropped = self.checkpoints.drop_before(self.inputs.len() / 2);
        self.inputs = self.inputs.iter().skip(dropped).cloned().collect();
        self.head.inputs_applied -= dropped;
        self.summary.drop_earliest(dropped);
        true
    }
}

fn parse(text: &str) -> ViewResult<Line> {
    Ok(Line::parse(text).ok_or_else(|| Refusal("it sent an empty call".into()))??)
}
