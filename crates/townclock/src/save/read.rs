//! Turns a save's records into a running town. Things are found by name, so the content may have changed.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::compact::Expander;
use super::encoded::Encoded;
use super::read_day::{LoadedDay, NpcReader};
use super::read_patches::{self, PatchedContent};
use super::records::*;
use super::report::LoadNoteKind::{Added, Carried, Dropped, Moved, Replanned};
use super::{LoadReport, damaged, envelope, read_calls, read_space};
use crate::Error;
use crate::content::{Content, Value, ValueKind, Variable};
use crate::live::{Restored, Town};
use crate::plan::{Context, Job, Plan, Plans};
use crate::space::ROUTING_VERSION;
use crate::state::{
    BeatAtDayEnd, BeatState, DICE_VERSION, Entities, EntityIx, GameState, OrphanedState, StandingCall,
};
use crate::text::Name;
use crate::time::Moment;

/// What a save's records give, before any of it is put in a town.
pub(super) struct Loaded {
    pub restored: Restored,
    pub report: LoadReport,
    /// The NPCs whose present block or a later one has been edited.
    edited: BTreeSet<EntityIx>,
}

/// How the content stands to that which the records were made with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ContentMatch {
    Same,
    Changed,
    /// It is the running town's, with another patch.
    Patched {
        has_same_ground: bool,
    },
}

/// Builds the whole new state before it touches `town`, so that an error leaves `town` as it was.
pub(super) fn into_town(
    town: &mut Town,
    mut saved: SavedTown,
    version: u32,
    is_same_content: bool,
) -> Result<LoadReport, Error> {
    let (expander, saved) = (Expander::new(&mut saved), &saved);
    let fit = if is_same_content { ContentMatch::Same } else { ContentMatch::Changed };
    let Loaded { restored, mut report, edited } = load(
        town,
        read_patches::apply(&town.content, saved, is_same_content)?,
        (saved, &expander),
        version,
        fit,
    )?;
    let as_saved = report.content_changed.then(|| restored.plans.clone());
    town.take_over(restored);
    note_changes(town, saved, as_saved.as_ref(), &edited, &mut report);
    Ok(report)
}

pub(super) fn load(
    town: &Town,
    PatchedContent { content, set_aside, notes }: PatchedContent,
    (saved, expander): (&SavedTown, &Expander),
    version: u32,
    fit: ContentMatch,
) -> Result<Loaded, Error> {
    if !(0..=Moment::LAST.0).contains(&saved.now) {
        return Err(damaged("its clock is out of range"));
    }
    let is_same_ground = Arc::ptr_eq(&content, &town.content) || content.atlas == town.content.atlas;
    let router = if is_same_ground { town.router.clone() } else { town.options.router_for(&content) };
    let rules = (version, saved.routing_version, saved.dice_version);
    let content_changed =
        fit != ContentMatch::Same || rules != (envelope::VERSION, ROUTING_VERSION, DICE_VERSION);
    let mut report = LoadReport { content_changed, notes };
    if saved.day_start != content.calendar.day_start.0 {
        let now = content.calendar.format_moment(Moment(saved.now));
        report.note(
            Moved,
            "day_start",
            format!("`day_start` has changed, and the clock with it: it is now {now}"),
        );
    }
    let date = content.calendar.date(Moment(saved.now).day()).to_string();
    if let Some(was) = saved.date.as_ref().filter(|was| **was != date) {
        report.note(
            Moved,
            "calendar",
            format!("the calendar has changed: today was {was}, and is now {date}"),
        );
    }
    let carried = NamedState { patches: if_any(set_aside), ..NamedState::default() };
    let mut reader = SaveReader {
        content: &content,
        saved,
        expander,
        version,
        report,
        carried,
        hidden_ids: BTreeSet::new(),
    };
    let (entities, npcs) = reader.entities()?;
    let mut state = reader.state(entities);
    let mut plans = Plans::new(&content, town.plans.takes_shortcuts);
    let mut npc_reader = NpcReader {
        content: &content,
        router: &router,
        now: state.now,
        seed: state.seed,
        routing: &read_space::all_routings(&content, &saved.routing),
        rows: &read_space::TableRows::new(&content, expander),
        content_changed,
        ground_changed: content_changed && fit != ContentMatch::Patched { has_same_ground: true },
        lists_effects: version > 1,
        is_for_patch: matches!(fit, ContentMatch::Patched { .. }),
        beats: [&saved.known.beats, &saved.carried.beats],
        report: &mut reader.report,
    };
    let (jobs, edited) = read_npcs(&mut npc_reader, npcs, expander, &mut state, &mut plans)?;
    let dropped_calls;
    (state.calls, dropped_calls) = reader.calls(&state.entities);
    let report = reader.report;
    if let Some(note) = report.notes.first().filter(|_| !content_changed) {
        return Err(damaged(format_args!(
            "it does not fit the content that it was made with: {}",
            note.message
        )));
    }

    if content_changed {
        plans.unsettle_all();
    }
    let has_work = content_changed || jobs.iter().any(|(_, job)| matches!(job, Job::New(_)));
    let jobs = has_work.then(|| BTreeMap::from_iter(jobs));
    let effects = saved.waiting_effects.iter().flatten().map(read_calls::effect).collect();
    let waiting_days = saved.waiting_days.unwrap_or(0);
    Ok(Loaded {
        restored: Restored { content, router, state, plans, effects, waiting_days, dropped_calls, jobs },
        report,
        edited,
    })
}

/// Each NPC's job, in case the town must be compiled, and those whose present block or a later one has been edited.
type NpcsRead = (Vec<(EntityIx, Job)>, BTreeSet<EntityIx>);

/// Reads the NPCs' own records into `state` and `plans`. Each day is stored before the next is read, to save memory.
fn read_npcs(
    reader: &mut NpcReader,
    records: Vec<(EntityIx, Cow<Encoded<SavedNpc>>)>,
    expander: &Expander,
    state: &mut GameState,
    plans: &mut Plans,
) -> Result<NpcsRead, Error> {
    let (content, router) = (reader.content, reader.router);
    let (mut jobs, mut edited) = (Vec::with_capacity(records.len()), BTreeSet::new());
    let (mut doors, mut records) =
        (plans.doors(Context { content, router, state }), records.into_iter().peekable());
    for npc in Vec::from_iter(state.entities.npcs()) {
        let record =
            records.next_if(|&(ix, _)| ix == npc).map(|(_, record)| expander.open(&record)).transpose()?;
        let day = record.map(|record| reader.read(&mut state.entities[npc], &record)).transpose()?;
        match day.unwrap_or(LoadedDay::Recompile(None)) {
            LoadedDay::AsSaved(mut plan, is_edited) => {
                let context = Context { content, router, state };
                plan.routing = doors.routing(context, Some(&state.entities[npc]));
                plans.insert(context, npc, *plan);
                jobs.push((npc, Job::Changed));
                edited.extend(is_edited.then_some(npc));
            }
            LoadedDay::Recompile(at) => jobs.push((npc, Job::New(at))),
        }
    }
    Ok((jobs, edited))
}

/// Notes whose days and calls are not as they were saved, now that the town has been compiled.
fn note_changes(
    town: &Town,
    saved: &SavedTown,
    as_saved: Option<&Plans>,
    edited: &BTreeSet<EntityIx>,
    report: &mut LoadReport,
) {
    for (ix, npc) in town.state.entities.iter().filter(|_| as_saved.is_some()) {
        let both = as_saved.and_then(|plans| plans.day(ix)).zip(town.plans.day(ix));
        let differs =
            both.is_some_and(|(before, after)| !has_same_future(&before.plan(), &after.plan(), town.now()));
        if differs || edited.contains(&ix) {
            report.note(
                Replanned,
                npc.id(),
                format!("the rest of the day of `{}` was compiled anew", npc.id()),
            );
        }
    }
    let saved_groups = BTreeSet::from_iter(saved.calls.iter().map(|call| &*call.group));
    for StandingCall { group, method, caller, .. } in town.state.calls.in_order() {
        if !saved_groups.contains(&**group) && report.notes.iter().all(|note| note.id != *caller) {
            report.note(
                Added,
                caller,
                format!("`{caller}` would have called `{group}.{method}` by now, so catch-up does"),
            );
        }
    }
}

fn has_same_future(before: &Plan, after: &Plan, now: Moment) -> bool {
    let [before, after] = [before, after].map(|plan| &plan.steps[plan.index_at(now)..]);
    before.len() == after.len() && before.iter().zip(after).all(|(a, b)| a.start == b.start && a.continues(b))
}

pub(super) struct SaveReader<'a> {
    pub content: &'a Content,
    pub saved: &'a SavedTown,
    pub expander: &'a Expander,
    /// The version of the save's format.
    pub version: u32,
    pub report: LoadReport,
    /// Saved state that this content has no use for. Later saves carry it along.
    pub carried: NamedState,
    /// The ids of the content's entities that are left out, because an entity created in play has the same id.
    pub hidden_ids: BTreeSet<Name>,
}

impl<'a> SaveReader<'a> {
    /// Returns all saved items of one kind, each with whether the content knew it when it was saved.
    pub fn all<T: 'a>(
        &self,
        list: fn(&NamedState) -> &Vec<T>,
    ) -> impl Iterator<Item = (&'a T, bool)> + use<'a, T> {
        let [known, carried] = [&self.saved.known, &self.saved.carried].map(list);
        known.iter().map(|item| (item, true)).chain(carried.iter().map(|item| (item, false)))
    }

    pub fn note_carried(&mut self, was_known: bool, id: &str, what: String) {
        if was_known {
            self.report.note(
                Carried,
                id,
                format!("{what} is not in this content; its state is carried along"),
            );
        }
    }

    /// It has no calls yet.
    fn state(&mut self, entities: Entities) -> GameState {
        let (content, saved) = (self.content, self.saved);
        let mut unknown = Vec::new();
        let facts = self.values(&content.facts, None, self.all(|saved| &saved.facts), &mut unknown);
        self.carried.facts = unknown;
        let beats = self.beats();
        let mut blocked = Vec::new();
        for site in &saved.blocked {
            match read_space::obstacle(content, site) {
                Some(site) => blocked.extend(content.atlas.terrain(site.world).blocked_with(site)),
                None => self.report.note(
                    Dropped,
                    &site.world,
                    format!("a blocked cell or node of `{}` is gone", site.world),
                ),
            }
        }

        let entity_ids = self.carried.entities.iter().map(|entity| Name::from(&*entity.id)).collect();
        GameState {
            now: Moment(saved.now),
            seed: saved.seed,
            facts,
            beats,
            entities,
            removed: saved.removed.iter().map(|id| Name::from(&**id)).collect(),
            blocked: blocked.into_iter().collect(),
            holding_where: Arc::default(),
            calls: Default::default(),
            overrides_given: saved.overrides_given,
            ids_generated: saved.ids_generated,
            scenario: None,
            orphaned: Arc::new(OrphanedState {
                entity_ids,
                hidden_ids: std::mem::take(&mut self.hidden_ids),
                patches: self
                    .carried
                    .patches
                    .iter()
                    .flatten()
                    .map(|patch| (patch.id.as_str().into(), patch.json.clone()))
                    .collect(),
                encoded: super::read_patches::encode_carried(&self.carried),
            }),
        }
    }

    /// Reads the values of facts, or of `owner`'s fields. Those that nothing declares go to `unknown`.
    pub fn values<'v>(
        &mut self,
        declared: &[Variable],
        owner: Option<&str>,
        saved: impl Iterator<Item = (&'v SavedValue, bool)>,
        unknown: &mut Vec<SavedValue>,
    ) -> Vec<Value> {
        let describe = |name: &str| {
            owner.map_or_else(
                || format!("the fact `{name}`"),
                |owner| format!("the field `{name}` of `{owner}`"),
            )
        };
        let mut values: Vec<Option<Value>> = vec![None; declared.len()];
        for (saved, was_known) in saved {
            let (name, id) = (&*saved.name, owner.unwrap_or(&saved.name));
            let Some(index) = declared
                .binary_search_by(|variable| (*variable.name).cmp(name))
                .ok()
                .filter(|&index| declared[index].saved)
            else {
                self.note_carried(was_known, id, describe(name));
                unknown.push(saved.clone());
                continue;
            };
            let text = || saved.text.as_deref().map(Value::from);
            let value = saved
                .bool
                .map(Value::from)
                .or(saved.number.map(|number| Value(ValueKind::Number(number.0))))
                .or_else(text);
            let value = value.unwrap_or(Value(ValueKind::OutOfRange));
            let fitting = declared[index].fits(&value).map(|()| value).unwrap_or_else(|error| {
                self.report.note(Dropped, id, format!("{} is back at its default: {error}", describe(name)));
                declared[index].default.clone()
            });
            values[index].get_or_insert(fitting);
        }
        let or_default = |(value, variable): (Option<Value>, &Variable)| {
            if value.is_none() && variable.saved {
                self.report.note(
                    Added,
                    owner.unwrap_or(&variable.name),
                    format!("{} is new, and starts at its default", describe(&variable.name)),
                );
            }
            value.unwrap_or_else(|| variable.default.clone())
        };
        values.into_iter().zip(declared).map(or_default).collect()
    }

    fn beats(&mut self) -> Vec<BeatState> {
        let story = &self.content.story;
        let mut waiting: BTreeMap<&str, usize> =
            story.iter().enumerate().map(|(index, beat)| (&*beat.id, index)).collect();
        let mut beats = vec![BeatState::default(); story.len()];
        for (saved, was_known) in self.all(|saved| &saved.beats) {
            if let Some(index) = waiting.remove(&*saved.id) {
                beats[index] = BeatState {
                    fired_on: saved.fired_on_day,
                    active: saved.active,
                    held: saved.condition_held,
                    at_day_end: saved
                        .at_dusk
                        .clone()
                        .map(|SavedDusk { day, active, has_fired }| BeatAtDayEnd { day, active, has_fired }),
                };
            } else {
                self.note_carried(was_known, &saved.id, format!("the beat `{}`", saved.id));
                self.carried.beats.push(saved.clone());
            }
        }
        for id in waiting.into_keys() {
            self.report.note(Added, id, format!("the beat `{id}` is new"));
        }
        beats
    }
}
