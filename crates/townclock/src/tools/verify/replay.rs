//! One way of playing a script.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::Error;
use crate::content::Content;
use crate::live::{Observer, Options, Town};
use crate::script::answer;
use crate::state::Dice;
use crate::text::Json;
use crate::time::{MINUTE, Moment};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Way {
    Written,
    Frames,
    Jumped,
    Stepped,
    NoCache,
    Watched,
    Unwatched,
    Reloaded,
}

impl Way {
    pub const OTHERS: [Self; 7] = [
        Self::Frames,
        Self::Jumped,
        Self::Stepped,
        Self::NoCache,
        Self::Watched,
        Self::Unwatched,
        Self::Reloaded,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Written => "as written",
            Self::Frames => "in small frames",
            Self::Jumped => "in jumps",
            Self::Stepped => "with no jumps",
            Self::NoCache => "with no cache",
            Self::Watched => "watched everywhere",
            Self::Unwatched => "unwatched",
            Self::Reloaded => "through saves",
        }
    }

    /// Whether it leaves out the script's own observers. A save holds none.
    pub fn has_own_view(self) -> bool {
        matches!(self, Self::Watched | Self::Unwatched | Self::Reloaded)
    }

    /// Whether it jumps where the script does not, or the other way round.
    pub fn swaps_jumps(self) -> bool {
        matches!(self, Self::Jumped | Self::Stepped)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Replay {
    pub way: Way,
    pub town: Town,
    /// What the script has saved, in place of files.
    files: BTreeMap<PathBuf, Json>,
}

impl Replay {
    pub fn new(way: Way, content: Arc<Content>, options: &Options) -> Result<Self, Error> {
        let options = if way == Way::NoCache { options.clone().cache_bytes(0) } else { options.clone() };
        let mut town = Town::with_options(content.clone(), &options)?;
        if way == Way::Watched {
            content.world_ids.keys().try_for_each(|world| town.observe(world, Observer::of(world)))?;
        }
        Ok(Self { way, town, files: BTreeMap::new() })
    }

    /// Plays a line as it stands, but for its files. Gives the answer, and why the line counts as failed.
    pub fn play(&mut self, mut line: Result<Json, Error>) -> (Json, Option<String>) {
        let saves_to = line.as_mut().ok().and_then(|line| self.take_path(line));
        let (mut answer, failure) = answer(&mut self.town, line);
        if let Some((path, data)) = saves_to.and_then(|path| Some((path, answer.remove("data")?)))
            && let Some(replaced) = self.files.insert(path.clone(), data)
        {
            self.files.insert(path.with_added_extension("bak"), replaced);
        }
        (answer, failure)
    }

    /// Turns a line that names a file into one that does not. Gives the path if it is to be written.
    fn take_path(&self, line: &mut Json) -> Option<PathBuf> {
        let parts = Path::new(line.get("path")?.as_str()?).components();
        let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
        match op(line) {
            "save" => line.remove("path").map(|_| path),
            "load" if line.given("data").is_none() => {
                let data = self.files.get(&path)?.clone();
                line.remove("data");
                line.push("data", data);
                None
            }
            _ => None,
        }
    }

    /// Plays a line in this way, and gives its answer.
    pub fn follow(&mut self, line: &Json) -> Result<Json, Error> {
        let mut line = line.clone();
        match (self.way, op(&line)) {
            (Way::Frames, "advance") => self.approach(&line)?,
            (Way::Jumped, "advance") => set_op(&mut line, "jump"),
            (Way::Stepped, "jump") => set_op(&mut line, "advance"),
            // Any line that changes nothing will do, to take the events that are waiting.
            (way, _) if way.has_own_view() && is_about_watching(&line) => {
                line = Json::object([("op", "get".into())])
            }
            _ => {}
        }
        let (answer, _) = self.play(Ok(line));
        // After a refusal, events may still be waiting, and a load would drop them.
        if self.way == Way::Reloaded && answer.get("error").is_none() {
            self.reload()?;
        }
        Ok(answer)
    }

    /// Advances in uneven frames, all but the last. Each frame's length follows from when it begins.
    fn approach(&mut self, line: &Json) -> Result<(), Error> {
        let to =
            line.get("to").and_then(Json::as_str).and_then(|to| self.town.calendar().parse_moment(to).ok());
        let is_well_formed =
            line.members().iter().all(|member| ["op", "to", "expect"].contains(&&*member.key));
        let to = to.filter(|&to| is_well_formed && to <= Moment::LAST).unwrap_or(Moment::START);
        loop {
            let dice = Dice::new(self.town.now().millis().unsigned_abs());
            let longest = [20, 1_000, MINUTE, 10 * MINUTE][dice.below(4) as usize];
            let next = self.town.now().plus_millis(dice.name("length").between(1, longest));
            if next >= to {
                return Ok(());
            }
            self.town.advance(next)?;
        }
    }

    /// Loads into a town that has never run, so that nothing outside the save can help.
    fn reload(&mut self) -> Result<(), Error> {
        let old = &self.town;
        let mut town = Town::unopened(old.content.clone(), &Options::new());
        // Other ways test the caches, and filling them anew for each line would be slow.
        (town.router, town.content_digest) = (old.router.clone(), old.content_digest.clone());
        town.load(&old.save())?;
        // Unsaved fields are the host's to set again.
        for (_, entity) in old.state.entities.iter() {
            let fields = entity.def.fields.iter().zip(&entity.fields);
            for (field, value) in fields.filter(|(field, value)| !field.saved && field.default != **value) {
                town.set_field(entity.id(), &field.name, value.clone())?;
            }
        }
        town.take_events().for_each(drop);
        self.town = town;
        Ok(())
    }
}

fn op(line: &Json) -> &str {
    line.get("op").and_then(Json::as_str).unwrap_or_default()
}

fn set_op(line: &mut Json, op: &str) {
    line.remove("op");
    line.push("op", op);
}

pub(super) fn moves_clock(line: &Json) -> bool {
    matches!(op(line), "advance" | "jump")
}

pub(super) fn is_about_watching(line: &Json) -> bool {
    matches!(op(line), "observe" | "unobserve" | "follow" | "unfollow")
}
