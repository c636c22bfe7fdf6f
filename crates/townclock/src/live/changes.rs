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
        let compiled = self.compile(jobs, Start::AfterSteps);
        self.play_instant(compiled, Start::AfterSteps);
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
                self.emit(&beat.id, EventKind::Hook(Box::new(hook)));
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
    pub(super) fn find_affected(&self, changed: Changed, jobs: &mut Jobs) {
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
            if !jobs.contains_key(&npc) && !self.plans[npc].picks.still_apply(situation) {
                jobs.insert(npc, Job::Changed);
            }
        }
        if changed.subjects.iter().any(|subject| readers.a_door_reads(subject)) {
            self.find_rerouted(entities.npcs(), jobs);
        } else if !changed.owners.is_empty() {
            self.find_rerouted(owners(), jobs);
        }
    }

    /// Adds a job for each of `npcs` whose ways have changed and who still has somewhere to go.
    pub(super) fn find_rerouted(&self, npcs: impl Iterator<Item = EntityIx>, jobs: &mut Jobs) {
        let mut doors = self.plans.doors(self.context());
        for npc in npcs {
            let Some(plan) = self.plans.get(npc).filter(|_| !jobs.contains_key(&npc)) else { continue };
            if plan.depends_on_ways(self.now()) && doors.ways(Some(&self.state.entities[npc])) != plan.ways {
                jobs.insert(npc, Job::Changed);
            }
        }
    }
}
