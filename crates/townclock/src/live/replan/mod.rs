//! From a change of state to the NPCs whose days it affects.

pub(super) mod dependencies;
mod leaders;
mod scenario;
mod where_tests;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{EventKind, Town};
use crate::content::{Beat, BeatOverride, Source, Subject};
use crate::plan::{Job, Start};
use crate::state::{BeatChange, ConditionContext, EntityIx, StoryOutcome, VariableRef};
use crate::time::Moment;

pub(super) type Jobs = BTreeMap<EntityIx, Job>;

/// What conditions may now see differently.
#[derive(Default)]
pub(super) struct Changed {
    pub subjects: BTreeSet<Subject>,
    /// The entities whose own fields changed.
    pub owners: BTreeSet<EntityIx>,
}

impl Town {
    /// Ends a host's input: compiles `jobs` from now, and reports what that brings about.
    pub(super) fn recompile(&mut self, jobs: Jobs) {
        self.compile_and_play(jobs, Start::AfterSteps);
    }

    pub(super) fn compile_and_play(&mut self, jobs: Jobs, start: Start) {
        let mut compiled = self.compile(jobs.into_iter().collect(), start);
        self.follow_where_tests(&mut compiled, start);
        match self.shortcuts.detour.take() {
            Some(detour) => self.on_budget(|town| {
                town.begin_detour(detour, &mut compiled, start);
                town.play_instant(compiled, start);
            }),
            None => self.play_instant(compiled, start),
        }
        if !self.shortcuts.spare_time.is_granted() {
            self.finish_detour();
        }
    }

    pub(super) fn recompile_one(&mut self, npc: EntityIx, job: Job) {
        self.recompile(Jobs::from([(npc, job)]));
    }

    /// Reports the beats that fired and ended, and gives and takes back their overrides.
    pub(super) fn tell_story(&mut self, outcome: &StoryOutcome, jobs: &mut Jobs) {
        let content = self.content.clone();
        for change in &outcome.beat_changes {
            match change {
                BeatChange::Fired(beat) => self.fire(&content.story[beat.0 as usize], jobs),
                BeatChange::Ended(beat) => self.end(&content.story[beat.0 as usize], jobs),
            }
        }
    }

    fn fire(&mut self, beat: &Beat, jobs: &mut Jobs) {
        self.emit(&beat.id, EventKind::Story { say: beat.hook.say.clone() });
        self.call_for_beat(beat);
        let now = self.now();
        let until = |given: &BeatOverride| {
            given.minutes.map_or(Moment::NEVER, |minutes| now.plus_minutes(minutes.into()))
        };
        self.give_overrides(beat, beat.overrides.iter().map(|given| now..until(given)), jobs);
    }

    /// Puts each of a beat's overrides in its NPC's story slot, for the matching one of `times`.
    fn give_overrides(
        &mut self,
        beat: &Beat,
        times: impl IntoIterator<Item = Range<Moment>>,
        jobs: &mut Jobs,
    ) {
        for (given, during) in beat.overrides.iter().zip(times) {
            let Ok(npc) = self.state.entities.npc_named(&given.npc) else { continue };
            self.fill_slot(npc, Source::Story, given.what.clone(), during, Some(beat.id.clone()));
            jobs.entry(npc).or_default();
        }
    }

    fn end(&mut self, beat: &Beat, jobs: &mut Jobs) {
        self.emit(&beat.id, EventKind::StoryEnded);
        for given in &beat.overrides {
            let Some(npc) = self.state.entities.find(&given.npc) else { continue };
            if self.remove_overrides(npc, |active| active.beat.as_ref() == Some(&beat.id)) {
                jobs.entry(npc).or_default();
            }
        }
    }

    pub(super) fn subjects_changed(&self, outcome: &StoryOutcome) -> Changed {
        let mut changed = Changed::default();
        for (variable, _) in &outcome.replaced {
            match *variable {
                VariableRef::Fact(fact) => changed.subjects.extend([Subject::Fact(fact)]),
                VariableRef::Field(ix, index) => {
                    let def = &self.state.entities[ix].def;
                    changed.subjects.insert(Subject::Field {
                        entity: def.id.clone(),
                        field: def.fields[index].name.clone(),
                    });
                    changed.owners.insert(ix);
                }
            }
        }
        for &(BeatChange::Fired(beat) | BeatChange::Ended(beat)) in &outcome.beat_changes {
            changed.subjects.extend([Subject::BeatActive(beat), Subject::BeatFired(beat)]);
        }
        changed
    }

    pub(super) fn picks_have_lapsed(&self, npc: EntityIx) -> bool {
        let scope = ConditionContext::of_npc(&self.content, &self.state, &self.state.entities[npc]);
        self.plans.day(npc).is_some_and(|day| !day.picks().still_apply(scope))
    }

    /// Adds a job for each NPC to whom another schedule now applies, or for whom a door or a wall has changed.
    pub(super) fn find_affected(&mut self, changed: Changed, jobs: &mut Jobs) {
        let (entities, dependencies) = (&self.state.entities, &self.dependencies);
        let owners = || changed.owners.iter().copied().filter(|&ix| entities[ix].is_npc());
        let mut suspects: BTreeSet<EntityIx> = owners().collect();
        if changed.subjects.iter().any(|subject| dependencies.an_event_reads(subject)) {
            suspects.extend(entities.npcs());
        } else {
            let named = changed.subjects.iter().flat_map(|subject| dependencies.npcs_reading(subject));
            suspects.extend(named.filter_map(|id| entities.find(id)).filter(|&ix| entities[ix].is_npc()));
        }
        for npc in suspects {
            if !jobs.contains_key(&npc) && self.picks_have_lapsed(npc) {
                jobs.insert(npc, Job::Changed);
            }
        }
        let owners = Vec::from_iter(owners());
        if changed.subjects.iter().any(|subject| dependencies.hours_read(subject)) {
            entities.npcs().for_each(|npc| _ = jobs.entry(npc).or_default());
        } else if dependencies.hours_read_own_fields() {
            owners.iter().for_each(|&npc| _ = jobs.entry(npc).or_default());
        }
        if changed.subjects.iter().any(|subject| dependencies.a_door_reads(subject)) {
            let allows_detour =
                !changed.subjects.iter().any(|subject| dependencies.rules_out_detours(subject));
            self.on_budget(|town| town.follow_doors(allows_detour, jobs));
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
            town.plans[npc].steps.iter().rev().find_map(|step| step.walk()).map(std::sync::Arc::as_ptr)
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
