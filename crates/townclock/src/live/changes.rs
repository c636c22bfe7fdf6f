//! From a change of state to the NPCs whose days it affects.

use std::collections::{BTreeMap, BTreeSet};

use super::{EventKind, HookEvent, Town};
use crate::content::{Beat, Source, Subject};
use crate::plan::{Job, Start};
use crate::state::{EntityIx, Happening, Settled, Situation, Slot};
use crate::time::Moment;

pub(super) type Jobs = BTreeMap<EntityIx, Job>;

/// What conditions may now see differently.
#[derive(Default)]
pub(super) struct Changed {
    pub subjects: BTreeSet<Subject>,
    /// Those whose own fields changed.
    pub owners: BTreeSet<EntityIx>,
}

impl Town {
    /// Ends a host's input: compiles `jobs` from now, and reports what that brings about.
    pub(super) fn recompile(&mut self, jobs: Jobs) {
        self.compile_and_play(jobs, Start::AfterSteps);
    }

    pub(super) fn compile_and_play(&mut self, jobs: Jobs, start: Start) {
        let mut compiled = self.compile(jobs.into_iter().collect(), start);
        match self.detour.take() {
            Some(detour) => self.on_budget(|town| {
                town.begin_detour(detour, &mut compiled, start);
                town.play_instant(compiled, start);
            }),
            None => self.play_instant(compiled, start),
        }
        if !self.spare_time.is_granted() {
            self.finish_detour();
        }
    }

    pub(super) fn recompile_one(&mut self, npc: EntityIx, job: Job) {
        self.recompile(Jobs::from([(npc, job)]));
    }

    /// Reports the beats that fired and ended, and gives and takes back their overrides.
    pub(super) fn tell_story(&mut self, settled: &Settled, jobs: &mut Jobs) {
        let content = self.content.clone();
        for happening in &settled.happenings {
            match happening {
                Happening::Fired(beat) => self.fire(&content.story[beat.0 as usize], jobs),
                Happening::Ended(beat) => self.end(&content.story[beat.0 as usize], jobs),
            }
        }
    }

    fn fire(&mut self, beat: &Beat, jobs: &mut Jobs) {
        self.emit(&beat.id, EventKind::Story { say: beat.hook.say.clone() });
        for call in &beat.hook.calls {
            self.state.note_call(&beat.id, call);
            // After a jump, catch-up repeats the other calls. One marked `once` would be lost.
            if call.once || !self.is_jumping {
                let hook = HookEvent {
                    group: Some(call.group.clone()),
                    method: Some(call.method.clone()),
                    ..HookEvent::default()
                };
                self.emit(&beat.id, EventKind::Hook(hook));
            }
        }
        let now = self.now();
        for given in &beat.overrides {
            let Ok(npc) = self.state.entities.npc_named(&given.npc) else { continue };
            let until = given.minutes.map_or(Moment::NEVER, |minutes| now.plus_minutes(minutes.into()));
            self.fill_slot(npc, Source::Story, given.what.clone(), now..until, Some(beat.id.clone()));
            jobs.entry(npc).or_default();
        }
    }

    pub(super) fn end(&mut self, beat: &Beat, jobs: &mut Jobs) {
        self.emit(&beat.id, EventKind::StoryEnded);
        for given in &beat.overrides {
            let Some(npc) = self.state.entities.find(&given.npc) else { continue };
            if self.state.entities[npc]
                .slot(Source::Story)
                .is_some_and(|order| order.beat.as_ref() == Some(&beat.id))
            {
                self.empty_slot(npc, Source::Story);
                jobs.entry(npc).or_default();
            }
        }
    }

    pub(super) fn subjects_changed(&self, settled: &Settled) -> Changed {
        let mut changed = Changed::default();
        for (slot, _) in &settled.replaced {
            match *slot {
                Slot::Fact(fact) => changed.subjects.extend([Subject::Fact(fact)]),
                Slot::Field(ix, index) => {
                    let def = &self.state.entities[ix].def;
                    changed.subjects.insert(Subject::Field {
                        entity: def.id.clone(),
                        field: def.fields[index].name.clone(),
                    });
                    changed.owners.insert(ix);
                }
            }
        }
        for &(Happening::Fired(beat) | Happening::Ended(beat)) in &settled.happenings {
            changed.subjects.extend([Subject::BeatActive(beat), Subject::BeatFired(beat)]);
        }
        changed
    }

    /// Adds a job for each NPC to whom another schedule now applies, or for whom a door has changed.
    pub(super) fn find_affected(&mut self, changed: Changed, jobs: &mut Jobs) {
        let (entities, readers) = (&self.state.entities, &self.readers);
        let owners = || changed.owners.iter().copied().filter(|&ix| entities[ix].is_npc());
        let mut suspects: BTreeSet<EntityIx> = owners().collect();
        if changed.subjects.iter().any(|subject| readers.an_event_reads(subject)) {
            suspects.extend(entities.npcs());
        } else {
            let named = changed.subjects.iter().flat_map(|subject| readers.npcs_reading(subject));
            suspects.extend(named.filter_map(|id| entities.find(id)).filter(|&ix| entities[ix].is_npc()));
        }
        for npc in suspects {
            let situation = Situation::of_npc(&self.content, &self.state, &entities[npc]);
            let has_lapsed = || self.plans.day(npc).is_some_and(|day| !day.picks().still_apply(situation));
            if !jobs.contains_key(&npc) && has_lapsed() {
                jobs.insert(npc, Job::Changed);
            }
        }
        let owners = Vec::from_iter(owners());
        if changed.subjects.iter().any(|subject| readers.a_door_reads(subject)) {
            let is_personal = changed.subjects.iter().any(|subject| readers.a_personal_door_reads(subject));
            self.on_budget(|town| town.follow_doors(is_personal, jobs));
        }
        if !owners.is_empty() {
            self.find_rerouted(owners, jobs);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Content, Town};

    const TOWN: &str = r#"{"format": 1, "facts": {"rain": false, "locked": false, "idle": false},
        "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}, {"id": "inn", "grid": {"rows": ["..."]}}],
        "portals": [{"id": "door", "from": "lane/4,0", "to": "inn/0,0", "when": {"locked": false}}],
        "routines": [{"id": "out", "blocks": [{"from": "08:00", "at": "lane/3,0"}, {"from": "20:00", "at": "lane/0,0"}]},
                     {"id": "in", "blocks": [{"from": "08:00", "at": "inn/2,0"}, {"from": "20:00", "at": "lane/0,0"}]}],
        "npcs": [{"id": "drinker", "routine": "in"}, {"id": "stroller", "routine": "out", "state": {"mood": 0}},
                 {"id": "shy", "routine": "out", "schedules": [{"id": "wet", "when": {"rain": true}, "use": "in"}]}]}"#;

    /// A compile lays the steps to come anew, so their walks are new allocations. The group call keeps the
    /// days from being packed.
    fn recompiled(change: impl FnOnce(&mut Town)) -> Vec<String> {
        let town = TOWN.replace(
            r#""from": "20:00""#,
            r#""on_start": {"call": {"group": "lamps", "method": "light"}}, "from": "20:00""#,
        );
        let before = Town::new(Content::from_json(&town).unwrap()).unwrap();
        let mut after = before.clone();
        change(&mut after);
        let next_walk = |town: &Town, npc| {
            town.plans[npc].steps.iter().find_map(|step| step.walk()).map(std::sync::Arc::as_ptr)
        };
        let npcs =
            before.state.entities.npcs().filter(|&npc| next_walk(&before, npc) != next_walk(&after, npc));
        npcs.map(|npc| before.state.entities[npc].id().to_string()).collect()
    }

    #[test]
    fn a_change_recompiles_those_whom_it_affects_and_no_others() {
        assert_eq!(recompiled(|town| town.set_fact("rain", true).unwrap()), ["shy"]);
        assert_eq!(recompiled(|town| town.set_fact("locked", true).unwrap()), ["drinker"]);
        assert_eq!(recompiled(|town| town.block("inn/1,0").unwrap()), ["drinker"]);
        assert_eq!(recompiled(|town| town.bind("stroller", "home", "inn/1,0").unwrap()), ["stroller"]);
        assert!(recompiled(|town| town.set_fact("idle", true).unwrap()).is_empty());
        assert!(recompiled(|town| town.set_field("stroller", "mood", 1).unwrap()).is_empty());
    }

    #[test]
    fn a_load_does_not_recompile_the_saved_day() {
        let mut town = Town::new(Content::from_json(TOWN).unwrap()).unwrap();
        let npc = town.state.entities.find("drinker").unwrap();
        // No compile would leave out her walk home.
        town.plans[npc].steps.truncate(4);
        let (loaded, _) =
            Town::from_save(town.content.clone(), &town.save(), &crate::Options::new()).unwrap();
        assert_eq!(loaded.day("drinker").unwrap().last().unwrap().place(), Some("inn/2,0"));
    }
}
