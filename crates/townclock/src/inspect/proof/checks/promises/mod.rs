//! Proves a town's promises.
//!
//! The NPCs whom a promise is about are put in *groups*, whose days depend on nobody outside them. A group has one
//! graph of days, and each edge says where its members stay. Given a case, groups are independent. So a promise is
//! broken in the intersection of some edges' cases, and a counterexample then shows that a game can get there.

mod apart;
mod attendance;
mod breaches;
mod groups;
mod hours;
mod margins;
mod pools;
mod rivals;
mod staffing;
mod stays;
mod times;

use crate::content::{Block, Condition, Promise, PromiseRule};
use crate::inspect::proof::Prover;
use crate::inspect::proof::cases::logic::ConditionScope;
use crate::inspect::proof::cases::sets::Set;
use crate::inspect::proof::cases::story::note_beats;
use crate::inspect::proof::report::causes::CauseKey;
use crate::state::EntityIx;
use crate::text::{Code, Finding};
use crate::time::DAY_MINUTES;
pub(crate) use groups::Groups;

impl Prover<'_> {
    /// The NPCs whom it may be about.
    pub fn bound_by(&mut self, promise: &Promise) -> Vec<EntityIx> {
        self.logic.sets.grant(u64::MAX);
        let npcs = Vec::from_iter(self.logic.entities.npcs());
        npcs.into_iter().filter(|&npc| self.may_hold(&promise.who, Some(npc))).collect()
    }

    /// The fewest minutes by which a time of hers can move, and keep every `times_every`.
    pub fn time_step(&mut self, npc: EntityIx) -> u32 {
        let content = self.content;
        content.promises.iter().fold(1, |step, promise| match promise.rule {
            PromiseRule::TimesEvery(minutes) if self.may_hold(&promise.who, Some(npc)) => (1..=minutes)
                .map(|times| times * step)
                .find(|both| both % minutes == 0)
                .unwrap_or(step)
                .min(DAY_MINUTES),
            _ => step,
        })
    }

    /// `groups` are shared by all the town's promises.
    pub fn prove_promise(&mut self, promise: &Promise, npcs: &[EntityIx], groups: &mut Groups) {
        let (content, door_beats) = (self.content, self.door_beats.clone());
        // Every graph follows these beats through their statuses, as it must those that a promise reads.
        let conditions = content.promises.iter().flat_map(Promise::conditions);
        conditions.for_each(|condition| note_beats(condition, &mut self.door_beats));
        if !content.allowances.covers(Code::BrokenPromise, promise.span) {
            self.prove_rule(promise, npcs, groups);
        }
        self.door_beats = door_beats;
    }

    fn prove_rule(&mut self, promise: &Promise, npcs: &[EntityIx], groups: &mut Groups) {
        self.logic.sets.grant(u64::MAX);
        let is_decided = match &promise.rule {
            PromiseRule::At(_) | PromiseRule::TimesEvery(_) if npcs.is_empty() && promise.who.is_some() => {
                return self.report_idle_promise(promise, "who", &promise.who);
            }
            _ if !self.may_hold(&promise.when, None) => {
                return self.report_idle_promise(promise, "when", &promise.when);
            }
            PromiseRule::Staffed { at, activity } => {
                self.prove_staffing(promise, at, activity.as_ref(), npcs, groups)
            }
            PromiseRule::At(area) => self.prove_attendance(promise, area, npcs, groups),
            PromiseRule::Apart(ids) => self.prove_apart(promise, ids, groups),
            &PromiseRule::TimesEvery(minutes) => return self.prove_times(promise, minutes, npcs),
        };
        if !is_decided && !self.causes.has(Code::BrokenPromise, promise.span) {
            let message = format!("promise `{}` is not proved, since it has too many cases", promise.id);
            let help = "give the check a larger budget, or narrow its `who`; NPCs who want the same seats are \
                        proved together, so more `spots` may help too";
            self.leave_unproved(Finding::new(Code::Unproved, promise.span, message).help(help.to_owned()));
        }
    }

    fn may_hold(&mut self, condition: &Option<Condition>, who: Option<EntityIx>) -> bool {
        let scope = ConditionScope { who, has_own_luck: true, ..ConditionScope::default() };
        condition.as_ref().is_none_or(|condition| !self.logic.holds(condition, scope).is_empty())
    }

    /// A promise that asks nothing of anyone is a slip, and must not pass for proved.
    fn report_idle_promise(&mut self, promise: &Promise, key: &str, condition: &Option<Condition>) {
        if !self.content.allowances.covers(Code::Shadowed, promise.span) {
            let message = format!("promise `{}` never applies: its `{key}` never holds", promise.id);
            let help = self.missing_tag(condition).unwrap_or(format!("mend its `{key}`, or remove it"));
            let time = self.clock(hours::first_time(promise));
            let finding = Finding::new(Code::Shadowed, promise.span, message).help(help).at_time(time);
            self.causes.add(finding, self.plainest_example(Set::ALL));
        }
    }

    /// Every block that she may have: her own, the events' and her beats'.
    fn blocks_of(&self, npc: EntityIx) -> Vec<&Block> {
        let entity = &self.logic.entities[npc];
        let own = entity.def.npc.iter().flat_map(|npc| npc.schedules.iter());
        let schedules = own.chain(self.content.events.iter().map(|event| &event.schedule));
        let beats = self.overriding_beats.get(entity.id()).into_iter().flatten();
        let given = beats.flat_map(|beat| &self.content.story[beat.0 as usize].overrides);
        let given =
            given.filter(|given| given.npc == *entity.id()).flat_map(|given| given.what.blocks.iter());
        schedules.flat_map(|schedule| schedule.blocks.iter()).chain(given).collect()
    }
}

fn key_of(promise: &Promise) -> CauseKey {
    (Code::BrokenPromise, promise.span, None)
}
