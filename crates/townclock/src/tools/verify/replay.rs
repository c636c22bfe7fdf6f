//! One way of playing a script.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::Error;
use crate::content::Content;
use crate::live::{Object, Observer, Options, Town, without_shortcuts};
use crate::protocol::{Command, Op, Query};
use crate::script::Reply;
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
    NoShortcuts,
    Watched,
    Unwatched,
    Reloaded,
}

impl Way {
    pub const OTHERS: [Self; 8] = [
        Self::Frames,
        Self::Jumped,
        Self::Stepped,
        Self::NoCache,
        Self::NoShortcuts,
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
            Self::NoShortcuts => "with no shortcuts",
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
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl Replay {
    pub fn new(way: Way, content: Arc<Content>, options: &Options) -> Result<Self, Error> {
        let options = match way {
            Way::NoCache => options.clone().cache_bytes(0),
            Way::NoShortcuts => without_shortcuts(options.clone()),
            _ => options.clone(),
        };
        let mut town = Town::with_options(content.clone(), &options)?;
        if way == Way::Watched {
            content.world_ids.keys().try_for_each(|world| town.observe(world, Observer::of(world)))?;
        }
        Ok(Self { way, town, files: BTreeMap::new() })
    }

    /// Plays an op as it stands, but keeps the files that it names in memory.
    pub fn play(&mut self, op: &Op) -> Reply {
        let key = |path: &str| {
            PathBuf::from_iter(Path::new(path).components().filter(|part| *part != Component::CurDir))
        };
        if let Op::Query(Query::Save { path: Some(path) }) = op {
            let events = self.town.take_events().collect();
            if let Some(replaced) = self.files.insert(key(path), self.town.save()) {
                self.files.insert(key(path).with_added_extension("bak"), replaced);
            }
            return Reply::Done { fields: Object(Json::empty_object()), events };
        }
        if let Op::Command(Command::Load { path: Some(path), data: None }) = op
            && let Some(data) = self.files.get(&key(path))
        {
            return Reply::to(&Command::Load { path: None, data: Some(data.into()) }.into(), &mut self.town);
        }
        Reply::to(op, &mut self.town)
    }

    /// Plays an op in this way.
    pub fn follow(&mut self, op: &Op) -> Result<Reply, Error> {
        let changed = match (self.way, op) {
            (Way::Frames, &Op::Command(Command::Advance { to })) => self.approach(to).map(|()| None)?,
            (Way::Jumped, &Op::Command(Command::Advance { to })) => Some(Command::Jump { to }.into()),
            (Way::Stepped, &Op::Command(Command::Jump { to })) => Some(Command::Advance { to }.into()),
            // Any query will do, to take the events that are waiting.
            (way, op) => {
                (way.has_own_view() && is_about_watching(op)).then(|| Query::Get { id: None }.into())
            }
        };
        let reply = self.play(changed.as_ref().unwrap_or(op));
        // After a refusal, events may still be waiting, and a load would drop them.
        if self.way == Way::Reloaded && matches!(reply, Reply::Done { .. }) {
            self.reload()?;
        }
        Ok(reply)
    }

    /// Advances in uneven frames, all but the last. Each frame's length follows from when it begins.
    fn approach(&mut self, to: Moment) -> Result<(), Error> {
        loop {
            let dice = Dice::new(self.town.now().millis().unsigned_abs());
            let longest = [20, 1_000, MINUTE, 10 * MINUTE][dice.below(4) as usize];
            let next = self.town.now().plus_millis(dice.name("length").between(1, longest));
            if next >= to || to > Moment::LAST {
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
            let fields = entity.def.fields.iter().zip(entity.values());
            for (field, value) in fields.filter(|(field, value)| !field.saved && field.default != **value) {
                town.set_field(entity.id(), &field.name, value.clone())?;
            }
        }
        town.take_events().for_each(drop);
        self.town = town;
        Ok(())
    }
}

pub(super) fn is_about_watching(op: &Op) -> bool {
    use Command::{Follow, Observe, Unfollow, Unobserve};
    matches!(op, Op::Command(Observe { .. } | Unobserve { .. } | Follow { .. } | Unfollow { .. }))
}
