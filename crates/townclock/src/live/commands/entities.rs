//! Creating and removing entities.

use std::sync::Arc;

use crate::Error;
use crate::content::{Placement, Subject};
use crate::live::replan::{Changed, Jobs};
use crate::live::{Object, Town};
use crate::plan::Job;
use crate::state::{Dice, Entity, StoryOutcome};
use crate::text::{Json, Name};

pub(crate) fn create(town: &mut Town, to: Option<&str>, entity: &Object) -> Result<Name, Error> {
    let mut json = entity.0.clone();
    if let Some(holder) = to {
        json.remove("in");
        json.push("in", holder);
    }
    let start = crate::author::is_npc(&json).then(|| json.remove("at")).flatten().filter(|at| !at.is_null());
    let mut ids_generated = town.state.ids_generated;
    if json.given("id").is_none() {
        json.remove("id");
        json.push("id", generate_id(town, &mut ids_generated));
    }
    // As a load will give it back.
    json.get_mut("meta").into_iter().for_each(|meta| *meta = meta.canonical());
    let def = crate::author::read_entity(&town.content, &json)?;
    let id = def.id.clone();
    if is_taken(town, &id) {
        return Err(Error::refused(format!("the id `{id}` is taken")));
    }
    if let Placement::In(holder) = &def.placement {
        town.state.entities.named(holder)?;
    }
    let mut entity = Entity::new(Arc::new(def), Some(as_saved(&json)));
    let mut schedules = entity.def.npc.iter().flat_map(|npc| npc.schedules.iter());
    schedules.try_for_each(|schedule| town.check_company(&entity, &schedule.blocks))?;
    let start = start.map(|at| {
        let text = at
            .as_str()
            .ok_or_else(|| Error::bad_value(format!("`at` is a location, not {}", at.describe())))?;
        Ok(town.destination_at(text.into(), Some(&entity))?.at.clone())
    });
    let start = start.transpose()?;
    let (def, placement) = (entity.def.clone(), std::mem::take(&mut entity.placement));
    let before = beats_read_fields(town, &entity).then(|| town.state.clone());
    let ix = town.state.entities.push(entity);
    town.state.entities.place(ix, placement);
    let settled = settle_or_go_back(town, before)?;
    town.state.ids_generated = ids_generated;
    Arc::make_mut(&mut town.dependencies).add(&def);
    let asked_after = town.content.reliances(&def).into_iter().map(|one| one.on).filter(|other| *other != id);
    town.answer_where_tests(asked_after.collect());
    town.note_moved(&id);
    let mut jobs = town.escort_jobs(ix);
    jobs.extend(def.npc.is_some().then_some((ix, Job::New(start))));
    finish_change(town, &settled, town.state.entities[ix].field_subjects().collect(), jobs);
    town.look_at(&[ix]);
    Ok(id)
}

pub(crate) fn remove(town: &mut Town, id: &str) -> Result<(), Error> {
    let ix = town.state.entities.named(id)?;
    let entity = town.state.entities[ix].clone();
    let left_at = match town.whereabouts(ix) {
        Some((world, point)) => Placement::At(world, point),
        None => entity.placement.clone(),
    };
    let before = beats_read_fields(town, &entity).then(|| town.state.clone());
    let mut jobs = town.escort_jobs(ix);
    jobs.remove(&ix);
    let held = town.state.entities.held_by(ix);
    held.iter().for_each(|&item| town.state.entities.place(item, left_at.clone()));
    town.state.entities.place(ix, Placement::Nowhere);
    town.state.entities.remove(ix);
    let settled = settle_or_go_back(town, before)?;
    if entity.created.is_none() || town.state.orphaned.hidden_ids.contains(id) {
        town.state.removed.insert(entity.id().clone());
    }
    town.clock.deadlines.set(ix, None);
    town.clock.where_checks.set(ix, None);
    town.note_moved(entity.id());
    held.iter().for_each(|&item| town.note_moved(&town.state.entities[item].id().clone()));
    town.report_removal(ix, entity.clone());
    town.presence.followed.remove(id);
    town.clock.agenda.set(ix, None);
    town.plans.remove(ix, town.state.now);
    town.look_at(&[&[ix], &held[..]].concat());
    finish_change(town, &settled, entity.field_subjects().collect(), jobs);
    if town.state.entities.is_mostly_empty_rows() {
        town.plans.renumber(town.state.entities.iter().map(|(ix, _)| ix));
        town.state.entities.compact();
        town.reindex();
    }
    Ok(())
}

/// A new entity's description, in one spelling. Where it starts is saved as where it is.
fn as_saved(json: &Json) -> Name {
    let kept = json
        .members()
        .iter()
        .filter(|member| !["at", "in"].contains(&&*member.key) && !member.value.is_null());
    let mut saved =
        Json::object(kept.map(|member| (member.key.clone(), member.value.clone()))).canonical_in_millionths();
    if let Some((saved, exact)) = saved.get_mut("meta").zip(json.get("meta")) {
        saved.clone_from(exact);
    }
    saved.to_string().into()
}

fn is_taken(town: &Town, id: &str) -> bool {
    town.state.entities.find(id).is_some() || town.state.orphaned.entity_ids.contains(id)
}

/// A version 4 UUID.
fn generate_id(town: &Town, counter: &mut u64) -> String {
    loop {
        *counter = counter.wrapping_add(1);
        let dice = Dice::new(town.state.seed).name("id").number(*counter);
        let high = dice.number(0_u64).roll() & !0xf000 | 0x4000;
        let low = dice.number(1_u64).roll() >> 2 | 1 << 63;
        let hex = format!("{high:016x}{low:016x}");
        let id = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-");
        if !is_taken(town, &id) {
            return id;
        }
    }
}

fn beats_read_fields(town: &Town, entity: &Entity) -> bool {
    entity.field_subjects().any(|field| town.dependencies.a_beat_reads(&field))
}

/// An entity's coming or going sets off beats only if they read its fields. Only then can it be
/// refused for a cycle, and only then is the state from `before` kept.
fn settle_or_go_back(
    town: &mut Town,
    before: Option<crate::state::GameState>,
) -> Result<StoryOutcome, Error> {
    let Some(before) = before else { return Ok(StoryOutcome::default()) };
    town.state.settle(&town.content, Vec::new()).inspect_err(|_| town.state = before)
}

fn finish_change(town: &mut Town, settled: &StoryOutcome, fields: Vec<Subject>, mut jobs: Jobs) {
    town.tell_story(settled, &mut jobs);
    let mut changed: Changed = town.subjects_changed(settled);
    changed.subjects.extend(fields);
    town.find_affected(changed, &mut jobs);
    town.recompile(jobs);
}
