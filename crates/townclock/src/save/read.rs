//! From records to a running town. Things are found by name, so the content may have changed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::encoded::Encoded;
use super::read_day::NpcReader;
use super::records::*;
use super::report::LoadNoteKind::{Added, Carried, Dropped, Moved, Replanned};
use super::{LoadReport, damaged, envelope, read_space};
use crate::Error;
use crate::content::{Content, EntityDef, Kind, Placement, Value, Variable};
use crate::live::Town;
use crate::plan::{Context, Job, Plan, Plans};
use crate::space::ROUTING_VERSION;
use crate::state::{BeatState, DICE_VERSION, Entities, Entity, EntityIx, LatestCall, State, Strangers};
use crate::text::{Json, Name};
use crate::time::Moment;

/// Builds the whole new state aside, so that a refusal leaves `town` untouched.
pub(super) fn into_town(
    town: &mut Town,
    saved: &SavedTown,
    is_same_content: bool,
) -> Result<LoadReport, Error> {
    if !(0..=Moment::LAST.0).contains(&saved.now) {
        return Err(damaged("its clock is out of range"));
    }
    let content = town.content.clone();
    let content_changed =
        !is_same_content || (saved.routing_version, saved.dice_version) != (ROUTING_VERSION, DICE_VERSION);
    let mut report = LoadReport { content_changed, notes: Vec::new() };
    if saved.day_start != content.calendar.day_start.0 {
        let now = content.calendar.format_moment(Moment(saved.now));
        report.note(
            Moved,
            "day_start",
            format!("`day_start` has changed, and the clock with it: it is now {now}"),
        );
    }
    let mut reader = Reader { content: &content, saved, report, carried: Belongings::default() };
    let (entities, days) = reader.entities(town)?;
    let (state, mut report) = reader.state(entities);
    if let Some(note) = report.notes.first().filter(|_| !content_changed) {
        return Err(damaged(format_args!(
            "it does not fit the content that it was made with: {}",
            note.message
        )));
    }

    let mut plans = Plans::new(&content);
    let context = Context { content: &content, router: &town.router, state: &state };
    let mut doors = plans.doors(context);
    let job = |npc| (npc, if days.contains_key(&npc) { Job::Changed } else { Job::New(None) });
    let jobs = (content_changed || days.len() < state.entities.npcs().count())
        .then(|| state.entities.npcs().map(job).collect());
    for (npc, mut plan) in days {
        plan.ways = doors.ways(context, Some(&state.entities[npc]));
        plans.insert(npc, Arc::new(plan));
        plans.pack(context, npc);
    }
    let as_saved = content_changed.then(|| plans.clone());
    town.take_over(state, plans, jobs);
    for (ix, npc) in town.state.entities.iter() {
        let both = as_saved.as_ref().and_then(|plans| plans.day(ix)).zip(town.plans.day(ix));
        if both.is_some_and(|(before, after)| !goes_on_alike(&before.plan(), &after.plan(), town.now())) {
            report.note(
                Replanned,
                npc.id(),
                format!("the rest of the day of `{}` was compiled anew", npc.id()),
            );
        }
    }
    Ok(report)
}

fn goes_on_alike(before: &Plan, after: &Plan, now: Moment) -> bool {
    let current = before.index_at(now);
    let (before, after) = (&before.steps[current..], &after.steps[current..]);
    before.len() == after.len() && before.iter().zip(after).all(|(a, b)| a.start == b.start && a.continues(b))
}

struct Reader<'a> {
    content: &'a Content,
    saved: &'a SavedTown,
    report: LoadReport,
    /// What this content has no use for.
    carried: Belongings,
}

impl<'a> Reader<'a> {
    /// Everything saved of one kind, each with whether it was known when saved.
    fn all<T: 'a>(
        &self,
        list: fn(&Belongings) -> &Vec<T>,
    ) -> impl Iterator<Item = (&'a T, bool)> + use<'a, T> {
        let [known, carried] = [&self.saved.known, &self.saved.carried].map(list);
        known.iter().map(|item| (item, true)).chain(carried.iter().map(|item| (item, false)))
    }

    fn note_carried(&mut self, was_known: bool, id: &str, what: String) {
        if was_known {
            self.report.note(
                Carried,
                id,
                format!("{what} is not in this content; its state is carried along"),
            );
        }
    }

    fn state(mut self, entities: Entities) -> (State, LoadReport) {
        let (content, saved) = (self.content, self.saved);
        let mut unknown = Vec::new();
        let facts = self.values(&content.facts, None, self.all(|saved| &saved.facts), &mut unknown);
        self.carried.facts = unknown;
        let beats = self.beats();
        let mut blocked = Vec::new();
        for site in &saved.blocked {
            match read_space::obstacle(content, site) {
                Some(site) => blocked.push(site),
                None => self.report.note(
                    Dropped,
                    &site.world,
                    format!("a blocked cell or node of `{}` is gone", site.world),
                ),
            }
        }
        let calls = (1..).zip(&saved.calls).map(|(rank, call)| {
            (
                Name::from(&*call.group),
                LatestCall { method: call.method.as_str().into(), caller: call.caller.as_str().into(), rank },
            )
        });
        let entity_ids = self.carried.entities.iter().map(|entity| Name::from(&*entity.id)).collect();
        let state = State {
            now: Moment(saved.now),
            seed: saved.seed,
            facts,
            beats,
            entities,
            removed: saved.removed.iter().map(|id| Name::from(&**id)).collect(),
            blocked: blocked.into_iter().collect(),
            calls: calls.collect(),
            calls_noted: saved.calls.len() as u64,
            orders_given: saved.overrides_given,
            ids_generated: saved.ids_generated,
            rolls: None,
            staging: None,
            strangers: Arc::new(Strangers { entity_ids, encoded: envelope::encode(&self.carried) }),
        };
        (state, self.report)
    }

    /// The values of facts, or of `owner`'s fields. Those that nothing declares go to `unknown`.
    fn values<'v>(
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
                .or(saved.number.map(|number| Value(Kind::Number(number.0))))
                .or_else(text);
            let value = value.unwrap_or(Value(Kind::OutOfRange));
            let fitting = declared[index].accepts(&value).map(|()| value).unwrap_or_else(|error| {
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

    fn entities(&mut self, town: &Town) -> Result<(Entities, BTreeMap<EntityIx, Plan>), Error> {
        let (content, saved) = (self.content, self.saved);
        let authored: HashMap<&str, &Arc<EntityDef>> =
            content.entities.iter().map(|def| (&*def.id, def)).collect();
        let mut loose_fields: BTreeMap<&str, Vec<&SavedValue>> = BTreeMap::new();
        for loose in &saved.carried.fields {
            loose_fields.entry(&loose.entity).or_default().push(&loose.field);
        }
        let ways = read_space::all_ways(content, &saved.ways);
        let (mut entities, mut days, mut inventories) = (Entities::default(), BTreeMap::new(), Vec::new());
        let mut seen = BTreeSet::new();
        for (record, was_known) in self.all(|saved| &saved.entities) {
            if !seen.insert(&*record.id) {
                return Err(damaged(format_args!("it holds `{}` twice", record.id)));
            }
            let npc = record.npc.as_ref().map(Encoded::open).transpose()?;
            let Some(def) = self.definition(record, &authored) else {
                self.note_carried(
                    was_known,
                    &record.id,
                    format!("`{}`, or something that it needs,", record.id),
                );
                self.carried.entities.push(SavedEntity {
                    npc: npc.map(|npc| Encoded::new(&SavedNpc { day: None, ..npc })),
                    ..record.clone()
                });
                continue;
            };
            if !was_known {
                self.report.note(
                    Added,
                    &record.id,
                    format!("`{}` is back, with the state that was carried along", record.id),
                );
            }
            let mut entity = self.entity(def, record, loose_fields.remove(&*record.id).unwrap_or_default());
            let content_changed = self.report.content_changed;
            let mut reader = NpcReader {
                content,
                router: &town.router,
                now: Moment(saved.now),
                ways: &ways,
                content_changed,
                report: &mut self.report,
            };
            let day = npc
                .filter(|_| entity.is_npc())
                .map(|npc| reader.read(&mut entity, &npc))
                .transpose()?
                .flatten();
            let ix = entities.push(entity);
            days.extend(day.map(|day| (ix, day)));
            inventories.push((ix, &record.inventory));
        }
        for (entity, fields) in loose_fields {
            self.carried.fields.extend(
                fields.into_iter().map(|field| LooseField { entity: entity.into(), field: field.clone() }),
            );
        }
        self.carried.fields.sort_by(|a, b| a.entity.cmp(&b.entity));
        seen.extend(saved.removed.iter().map(String::as_str));
        for def in content.entities.iter().filter(|def| !seen.contains(&*def.id)) {
            self.report.note(Added, &def.id, format!("`{}` is new, and starts as authored", def.id));
            let mut entity = Entity::new(def.clone(), None);
            if matches!(&entity.placement, Placement::In(holder) if saved.removed.iter().any(|id| **id == **holder))
            {
                entity.placement = Placement::Nowhere;
            }
            entities.push(entity);
        }
        restore_inventories(&mut entities, inventories)?;
        Ok((entities, days))
    }

    /// None if the content lacks it, or lacks what a created one needs: its routine, or its world.
    fn definition(
        &self,
        record: &SavedEntity,
        authored: &HashMap<&str, &Arc<EntityDef>>,
    ) -> Option<Arc<EntityDef>> {
        let Some(created) = &record.created else {
            return authored.get(&*record.id).map(|def| Arc::clone(def));
        };
        let mut json = Json::parse(created).ok()?;
        // Where it was created no longer matters, and may be gone.
        json.remove("at");
        json.remove("in");
        let def = crate::author::read_entity(self.content, &json).ok().filter(|def| *def.id == record.id)?;
        record
            .at
            .as_ref()
            .is_none_or(|at| read_space::world_point(self.content, at).is_some())
            .then(|| Arc::new(def))
    }

    fn entity(&mut self, def: Arc<EntityDef>, record: &SavedEntity, loose: Vec<&SavedValue>) -> Entity {
        let mut entity = Entity::new(def, record.created.as_deref().map(Name::from));
        let id = &*record.id;
        let saved_fields = record
            .fields
            .iter()
            .map(|field| (field, true))
            .chain(loose.into_iter().map(|field| (field, false)));
        let mut unknown = Vec::new();
        let fields = self.values(&entity.def.fields, Some(id), saved_fields, &mut unknown);
        if fields != entity.fields {
            entity.fields = fields;
        }
        self.carried.fields.extend(unknown.into_iter().map(|field| LooseField { entity: id.into(), field }));
        if entity.is_npc() || record.npc.is_some() {
            return entity;
        }
        match (&record.held_by, record.at.as_ref().map(|at| read_space::world_point(self.content, at))) {
            (Some(holder), _) => entity.placement = Placement::In(holder.as_str().into()),
            (None, Some(Some((world, point)))) => entity.placement = Placement::At(world, point),
            (None, Some(None)) => self.report.note(
                Moved,
                id,
                format!("the world that `{id}` lay in is gone; it is back where it was authored"),
            ),
            (None, None) => entity.placement = Placement::Nowhere,
        }
        entity
    }
}

/// Placements say who holds what, and the saved lists only give the order.
fn restore_inventories(entities: &mut Entities, saved: Vec<(EntityIx, &Vec<String>)>) -> Result<(), Error> {
    entities.fill_inventories();
    for (holder, order) in saved.into_iter().filter(|(_, order)| !order.is_empty()) {
        let ranks: HashMap<&str, usize> = order.iter().enumerate().map(|(rank, id)| (&**id, rank)).collect();
        entities[holder].inventory.sort_by_key(|id| ranks.get(&**id).copied().unwrap_or(usize::MAX));
    }
    // Whatever cannot be reached from something that nobody holds is in a cycle.
    let mut to_visit: Vec<EntityIx> =
        entities.iter().map(|(ix, _)| ix).filter(|&ix| entities.holder(ix).is_none()).collect();
    let mut reached = 0;
    while let Some(ix) = to_visit.pop() {
        reached += 1;
        to_visit.extend(entities[ix].inventory.iter().filter_map(|id| entities.find(id)));
    }
    if reached == entities.row_count() { Ok(()) } else { Err(damaged("something in it is inside itself")) }
}
