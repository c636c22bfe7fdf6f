//! Creating and removing entities.

use std::sync::Arc;

use super::changes::{Changed, Jobs};
use super::{At, Town};
use crate::content::{Placement, Source, Subject};
use crate::plan::Job;
use crate::state::{Dice, Entity, EntityIx, Settled};
use crate::text::{Json, Name};
use crate::{Error, build};

impl Town {
    /// The id of every entity, NPCs included: the authored ones, then those created since.
    pub fn entities(&self) -> impl Iterator<Item = &str> {
        self.state.entities.iter().map(|(_, entity)| &**entity.id())
    }

    /// The id of every NPC, in the same order.
    pub fn npcs(&self) -> impl Iterator<Item = &str> {
        self.state.entities.npcs().map(|npc| &**self.state.entities[npc].id())
    }

    /// Creates an entity that no schedule moves, and returns its id. One with no id gets a UUID made
    /// from the seed, so that peers and replays agree on it.
    ///
    /// # Errors
    /// If its id is taken, or its description is not valid in this town.
    pub fn create_entity(&mut self, entity: &build::Entity) -> Result<Arc<str>, Error> {
        self.create_with(entity.json())
    }

    /// Creates an NPC, already standing where her day has her, and returns her id.
    ///
    /// # Errors
    /// If her id is taken, or her description is not valid in this town.
    pub fn create_npc(&mut self, npc: &build::Npc) -> Result<Arc<str>, Error> {
        self.create_with(npc.json())
    }

    /// Creates an NPC who walks from `at` to wherever her day has her, and returns her id.
    ///
    /// # Errors
    /// As [`create_npc`](Self::create_npc), and if nobody can stand there.
    pub fn create_npc_at<'a>(&mut self, npc: &build::Npc, at: impl Into<At<'a>>) -> Result<Arc<str>, Error> {
        let mut json = npc.json();
        json.push("at", at.into().to_string());
        self.create_with(json)
    }

    /// Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or
    /// a `routine`, and returns its id. An NPC with an `at` walks from there.
    ///
    /// ```
    /// # use townclock::{Content, Town};
    /// # let mut town = Town::new(Content::from_json(r#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}]}"#)?)?;
    /// let mug = town.create_from_json(r#"{"at": "inn/bar", "state": {"full": true}}"#)?;
    /// assert_eq!(town.field(&mug, "full")?.as_bool(), Some(true));
    /// assert!(town.create_from_json("7").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not a JSON object, and as [`create_entity`](Self::create_entity).
    pub fn create_from_json(&mut self, text: &str) -> Result<Arc<str>, Error> {
        self.create_with(Json::parse_object(text)?)
    }

    pub(crate) fn create_with(&mut self, given: Json) -> Result<Name, Error> {
        let mut json = given.clone();
        let is_npc = json.given("schedules").or(json.given("routine")).is_some();
        let start = is_npc.then(|| json.remove("at")).flatten().filter(|at| !at.is_null());
        let mut ids_generated = self.state.ids_generated;
        if json.given("id").is_none() {
            json.remove("id");
            json.push("id", self.generate_id(&mut ids_generated));
        }
        // As a load will give it back.
        json.get_mut("meta").into_iter().for_each(|meta| *meta = meta.canonical());
        let def = crate::author::read_entity(&self.content, &json)?;
        let id = def.id.clone();
        if self.is_taken(&id) {
            return Err(Error::refused(format!("the id `{id}` is taken")));
        }
        if let Placement::In(holder) = &def.placement {
            self.state.entities.named(holder)?;
        }
        let mut entity = Entity::new(Arc::new(def), Some(as_saved(&json)));
        let start = start.map(|at| {
            let text = at
                .as_str()
                .ok_or_else(|| Error::bad_value(format!("`at` is a location, not {}", at.describe())))?;
            Ok(self.place_at(text.into(), Some(&entity))?.at.clone())
        });
        let start = start.transpose()?;
        let (def, placement) = (entity.def.clone(), std::mem::take(&mut entity.placement));
        let before = self.beats_read_fields(&entity).then(|| self.state.clone());
        let ix = self.state.entities.push(entity);
        self.state.entities.place(ix, placement);
        let settled = self.settle_or_go_back(before)?;
        self.state.ids_generated = ids_generated;
        Arc::make_mut(&mut self.readers).add(&def);
        let jobs = Jobs::from_iter(def.npc.is_some().then_some((ix, Job::New(start))));
        self.finish_change(&settled, self.state.entities[ix].field_subjects().collect(), jobs);
        self.look_at(&[ix]);
        self.log("create", |_| {
            given.members().iter().map(|member| (&*member.key, member.value.clone())).collect()
        });
        Ok(id)
    }

    /// Removes an entity or an NPC. What it held is left where it was. Her block ends, and her spots go to others.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn remove(&mut self, id: &str) -> Result<(), Error> {
        let ix = self.state.entities.named(id)?;
        let entity = self.state.entities[ix].clone();
        let left_at = match self.whereabouts(ix) {
            Some((world, point)) => Placement::At(world, point),
            None => entity.placement.clone(),
        };
        let before = self.beats_read_fields(&entity).then(|| self.state.clone());
        let held: Vec<EntityIx> =
            entity.inventory.iter().filter_map(|id| self.state.entities.find(id)).collect();
        self.state.entities[ix].inventory.clear();
        held.iter().for_each(|&item| self.state.entities.place(item, left_at.clone()));
        self.state.entities.place(ix, Placement::Nowhere);
        self.state.entities.remove(ix);
        let settled = self.settle_or_go_back(before)?;
        if entity.created.is_none() {
            self.state.removed.insert(entity.id().clone());
        }
        for source in Source::ALL {
            entity.slot(source).inspect(|order| _ = self.expiries.remove(&(order.until, ix, source)));
        }
        self.report_removal(ix, entity.id());
        self.followed.remove(id);
        self.agenda.set(ix, None);
        self.plans.remove(ix);
        self.look_at(&[&[ix], &held[..]].concat());
        self.finish_change(&settled, entity.field_subjects().collect(), Jobs::new());
        if self.state.entities.is_mostly_empty_rows() {
            self.plans.renumber(self.state.entities.iter().map(|(ix, _)| ix));
            self.state.entities.compact();
            self.reindex();
        }
        self.log("remove", |_| vec![("id", id.into())]);
        Ok(())
    }

    fn is_taken(&self, id: &str) -> bool {
        self.state.entities.find(id).is_some() || self.state.strangers.entity_ids.contains(id)
    }

    /// A version 4 UUID.
    fn generate_id(&self, counter: &mut u64) -> String {
        loop {
            *counter = counter.wrapping_add(1);
            let dice = Dice::new(self.state.seed).name("id").number(*counter);
            let high = dice.number(0_u64).roll() & !0xf000 | 0x4000;
            let low = dice.number(1_u64).roll() >> 2 | 1 << 63;
            let hex = format!("{high:016x}{low:016x}");
            let id = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-");
            if !self.is_taken(&id) {
                return id;
            }
        }
    }

    fn beats_read_fields(&self, entity: &Entity) -> bool {
        entity.field_subjects().any(|field| self.readers.a_beat_reads(&field))
    }

    /// An entity's coming or going sets off beats only if they read its fields. Only then can it be
    /// refused for a cycle, and only then is the state from `before` kept.
    fn settle_or_go_back(&mut self, before: Option<crate::state::State>) -> Result<Settled, Error> {
        let Some(before) = before else { return Ok(Settled::default()) };
        self.state.settle(&self.content, Vec::new()).inspect_err(|_| self.state = before)
    }

    fn finish_change(&mut self, settled: &Settled, fields: Vec<Subject>, mut jobs: Jobs) {
        self.tell_story(settled, &mut jobs);
        let mut changed: Changed = self.subjects_changed(settled);
        changed.subjects.extend(fields);
        self.find_affected(changed, &mut jobs);
        self.recompile(jobs);
    }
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
