//! Handing an NPC to the game and taking her back.

use std::collections::BTreeSet;

use godot::prelude::*;
use townclock::tools::waiting_events;
use townclock::{ErrorKind, EventKind, Hold, Town};

use super::TownclockTown;

/// The holds, each an NPC and a name, that the game's scripts may still release.
#[derive(Default)]
pub(super) struct Unreleased {
    since_load: BTreeSet<(String, String)>,
    /// The town may have lost these, through no fault of the script that comes to release one.
    from_before: BTreeSet<(String, String)>,
}

impl Unreleased {
    /// After the town's state has been replaced.
    pub fn note_load(&mut self, town: &Town) {
        self.from_before.append(&mut self.since_load);
        for event in waiting_events(town) {
            if let EventKind::HoldExpired { hold, .. } = &event.kind {
                self.from_before.insert((event.id.to_string(), hold.to_string()));
            }
        }
    }
}

impl TownclockTown {
    /// Each an NPC and a name.
    pub(super) fn all_holds(&self) -> BTreeSet<(String, String)> {
        self.town.iter().flat_map(holds_of).collect()
    }
}

pub(super) fn holds_of(town: &Town) -> impl Iterator<Item = (String, String)> {
    town.npcs()
        .flat_map(|npc| town.holds(npc).into_iter().flatten().map(move |hold| (npc.into(), hold.into())))
}

#[godot_api(secondary)]
impl TownclockTown {
    /// Hands an NPC to the game, for a talk or a fight: she stays where she is until every hold on her is
    /// released. A block may refuse by its `interrupt` policy, or by a priority above `priority` where that
    /// is 0 or more; `force` beats both. Being refused is part of play, so it returns false with no error
    /// pushed, and [method last_error] says why.
    ///
    /// With `minutes` above 0, the hold ends by itself after so many. Any other ends at [method load_save],
    /// since the script that would release it is gone by then, unless it is `lasting`, as a companion's is.
    #[func]
    fn interrupt(
        &mut self,
        npc: String,
        #[opt(default = Hold::DEFAULT_NAME)] hold: GString,
        #[opt(default = -1)] priority: i64,
        #[opt(default = false)] force: bool,
        #[opt(default = 0)] minutes: i64,
        #[opt(default = false)] lasting: bool,
    ) -> bool {
        let mut request = Hold::named(&hold.to_string());
        if minutes != 0 {
            // The town refuses a hold of no minutes, which a negative number is too.
            request = request.minutes(minutes.clamp(0, u32::MAX.into()) as u32);
        } else if !lasting {
            request = request.transient();
        }
        if priority >= 0 {
            request = request.priority(priority.try_into().unwrap_or(u32::MAX));
        }
        let request = if force { request.force() } else { request };
        let mut refusal = None;
        let is_done = self.act("interrupt", |town| match town.interrupt(&npc, &request) {
            Err(error) if error.kind() == ErrorKind::Refused => {
                refusal = Some(error.to_string());
                Ok(false)
            }
            outcome => Ok(outcome.map(|()| true)?),
        });
        if let Some(refusal) = refusal {
            self.last_error.replace(refusal);
        }
        if is_done {
            self.unreleased.since_load.insert((npc, hold.to_string()));
        }
        is_done
    }

    /// Ends a hold. After the last she walks on, from the location `at` or else from where she is. Releasing
    /// one that a load or a new game has ended does nothing, and is no error.
    #[func]
    fn release(
        &mut self,
        npc: String,
        #[opt(default = Hold::DEFAULT_NAME)] hold: GString,
        #[opt(default = "")] at: GString,
    ) -> bool {
        let (key, at) = ((npc, hold.to_string()), at.to_string());
        let (npc, hold) = &key;
        let may_be_gone = self.unreleased.from_before.contains(&key);
        let is_done = self.tell("release", |town| {
            if may_be_gone && !town.holds(npc).into_iter().flatten().any(|name| name == hold) {
                return Ok(());
            }
            Ok(if at.is_empty() { town.release(npc, hold) } else { town.release_at(npc, hold, &at) }?)
        });
        if is_done && !self.unreleased.since_load.remove(&key) {
            self.unreleased.from_before.remove(&key);
        }
        is_done
    }
}
