//! What a game tells its town.

use std::ops::Bound;

use godot::prelude::*;
use townclock::build::Override;
use townclock::{ErrorKind, Hold, Value};

use super::TownclockTown;
use crate::convert::{self, moment, to_json};

#[godot_api(secondary)]
impl TownclockTown {
    /// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
    #[func]
    fn set_fact(&mut self, name: String, value: Variant) -> bool {
        self.tell("set_fact", |town| Ok(town.set_fact(&name, convert::value(&name, &value)?)?))
    }

    /// Sets several facts at once, so that nothing sees some set and others not.
    #[func]
    fn set_facts(&mut self, values: AnyDictionary) -> bool {
        self.tell("set_facts", |town| Ok(town.set_facts(borrowed(&convert::values(&values)?))?))
    }

    /// Sets one of the fields in an entity's `state`.
    #[func]
    fn set_field(&mut self, id: String, name: String, value: Variant) -> bool {
        self.tell("set_field", |town| Ok(town.set_field(&id, &name, convert::value(&name, &value)?)?))
    }

    /// Sets several of an entity's fields at once.
    #[func]
    fn set_fields(&mut self, id: String, values: AnyDictionary) -> bool {
        self.tell("set_fields", |town| Ok(town.set_fields(&id, borrowed(&convert::values(&values)?))?))
    }

    /// Puts an override in one of an NPC's five slots: `story`, `quest`, `calendar`, `work` or `routine`.
    /// `what` has a block's fields, such as `at` and `activity`, or `blocks` that repeat each day. It lasts
    /// from now until cleared, unless `what` has the moments `from` or `until`.
    #[func]
    fn set_override(&mut self, npc: String, source: String, what: AnyDictionary) -> bool {
        self.tell("set_override", |town| {
            let mut what: VarDictionary = what.iter_shared().collect();
            let [from, until] = ["from", "until"].map(|key| {
                let given = what.remove(key).filter(|given| !given.is_nil());
                given.map(|given| moment(town.calendar(), &given)).transpose()
            });
            let during = (
                from?.map_or(Bound::Unbounded, Bound::Included),
                until?.map_or(Bound::Unbounded, Bound::Excluded),
            );
            Ok(town.set_override(
                &npc,
                convert::source(&source)?,
                &Override::from_json(&to_json(&what))?,
                during,
            )?)
        })
    }

    /// Empties one of an NPC's slots, and says whether it held an override.
    #[func]
    fn clear_override(&mut self, npc: String, source: String) -> bool {
        self.act("clear_override", |town| Ok(town.clear_override(&npc, convert::source(&source)?)?))
    }

    /// Points one of an NPC's bindings, such as `home`, at a location.
    #[func]
    fn bind(&mut self, npc: String, name: String, at: String) -> bool {
        self.tell("bind", |town| Ok(town.bind(&npc, &name, &at)?))
    }

    /// Hands an NPC to the game, for a talk or a fight: she stays where she is until every hold on her is
    /// released. A block may refuse by its `interrupt` policy, or by a priority above `priority` where that
    /// is 0 or more; `force` beats both. Being refused is part of play, so it returns false with no error
    /// pushed, and [method last_error] says why.
    #[func]
    fn interrupt(
        &mut self,
        npc: String,
        #[opt(default = Hold::DEFAULT_NAME)] hold: GString,
        #[opt(default = -1)] priority: i64,
        #[opt(default = false)] force: bool,
    ) -> bool {
        let mut request = Hold::named(&hold.to_string());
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
        is_done
    }

    /// Ends a hold. After the last she walks on, from the location `at` or else from where she is.
    #[func]
    fn release(
        &mut self,
        npc: String,
        #[opt(default = Hold::DEFAULT_NAME)] hold: GString,
        #[opt(default = "")] at: GString,
    ) -> bool {
        let (hold, at) = (hold.to_string(), at.to_string());
        self.tell("release", |town| {
            Ok(if at.is_empty() { town.release(&npc, &hold) } else { town.release_at(&npc, &hold, &at) }?)
        })
    }

    /// Replans an NPC's walk from where her puppet really stands, when it has been held up.
    #[func]
    fn resync(&mut self, npc: String, at: String) -> bool {
        self.tell("resync", |town| Ok(town.resync(&npc, &at)?))
    }

    /// Blocks a cell or a node: it can be left, but not entered. Walkers who needed it replan.
    #[func]
    fn block(&mut self, at: String) -> bool {
        self.tell("block", |town| Ok(town.block(&at)?))
    }

    /// Opens a cell or a node that [method block] closed.
    #[func]
    fn unblock(&mut self, at: String) -> bool {
        self.tell("unblock", |town| Ok(town.unblock(&at)?))
    }

    /// Creates an entity described as in a town file, or an NPC if it has `schedules` or a `routine`, and
    /// returns its id. One with no `id` is given one.
    #[func]
    fn create(&mut self, entity: AnyDictionary) -> String {
        self.act("create", |town| Ok(town.create_from_json(&to_json(&entity))?.to_string()))
    }

    /// Removes an entity or an NPC. What it held is left where it was.
    #[func]
    fn remove(&mut self, id: String) -> bool {
        self.tell("remove", |town| Ok(town.remove(&id)?))
    }

    /// Says where an entity is. That drops a thing that is held, and moves a free entity or an interrupted
    /// NPC. A scheduled NPC is not moved: the location is only compared with hers, for [method drift].
    #[func]
    fn place(&mut self, id: String, at: String) -> bool {
        self.tell("place", |town| Ok(town.place(&id, &at)?))
    }

    /// Puts an entity in another's inventory, taking it from wherever it was.
    #[func]
    fn give(&mut self, id: String, to: String) -> bool {
        self.tell("give", |town| Ok(town.give(&id, &to)?))
    }
}

fn borrowed(values: &[(String, Value)]) -> impl Iterator<Item = (&str, Value)> {
    values.iter().map(|(name, value)| (name.as_str(), value.clone()))
}
