//! NPCs and other entities. All are declared first, since any condition may name any of their fields.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::blocks::locations_of;
use super::declarations::{EntityDeclaration, EntityTable};
use super::reader::ContentReader;
use super::variables;
use crate::author::ids::id_span;
use crate::author::report::keys;
use crate::author::schema::fields;
use crate::content::{Block, Condition, EntityDef, EntityDetails, Location, NpcDef, Placement, Subject};
use crate::text::{Code, Finding, Json, Member, Name, Span, composed};

impl ContentReader<'_> {
    /// Reads each entity's id, tags, fields and bindings. Each item comes with whether it is listed in
    /// `npcs`.
    pub(super) fn declare_entities(
        &mut self,
        items: impl Iterator<Item = (Json, bool)>,
    ) -> Vec<(Json, Arc<EntityDeclaration>)> {
        let (mut entity_table, mut declared) = (EntityTable::default(), Vec::new());
        for (json, is_npc) in items {
            let Some(declaration) = self.declaration(&json, is_npc).map(Arc::new) else {
                self.report.mark_incomplete("NPC");
                continue;
            };
            for field in declaration.fields.iter().flatten().filter(|_| declaration.is_npc) {
                let signature = (field.default.type_name(), field.one_of.clone(), field.saved);
                entity_table
                    .npc_fields
                    .entry(field.name.clone())
                    .or_default()
                    .entry(signature)
                    .or_insert_with(|| field.clone());
            }
            if entity_table.members.contains_key(&declaration.id) {
                self.report.duplicate(id_span(&json), "NPC or entity", &declaration.id);
            } else {
                entity_table.members.insert(declaration.id.clone(), declaration.clone());
            }
            declared.push((json, declaration));
        }
        self.report.npc = None;
        self.entity_table = Some(Arc::new(entity_table));
        declared
    }

    /// Each tree is dropped once it is read, so that a large town's entities reuse the memory of their trees.
    pub(super) fn complete_entities(
        &mut self,
        declared: Vec<(Json, Arc<EntityDeclaration>)>,
    ) -> Vec<Arc<EntityDef>> {
        let mut lists_of_names = BTreeSet::<Arc<[Name]>>::new();
        let entity = |(json, declaration): (Json, Arc<EntityDeclaration>)| {
            let mut entity = self.entity(&json, &declaration);
            if let Some(NpcDef { binding_names, .. }) = &mut entity.npc {
                match lists_of_names.get(binding_names) {
                    Some(shared) => *binding_names = shared.clone(),
                    None => _ = lists_of_names.insert(binding_names.clone()),
                }
            }
            Arc::new(entity)
        };
        let mut entities = Vec::with_capacity(declared.len());
        entities.extend(declared.into_iter().map(entity));
        self.report.npc = None;
        self.check_inventories(&entities);
        entities
    }

    /// Reads an entity that is spawned while the town runs.
    pub fn spawned_entity(&mut self, json: &Json) -> Option<EntityDef> {
        let declaration = self.declaration(json, false)?;
        let (entity, town) = (self.entity(json, &declaration), self.town);
        if declaration.is_npc {
            town.events.iter().for_each(|event| self.check_event_bindings(event, &declaration));
        }
        if declaration.is_npc && entity.fields.iter().any(|field| !field.saved) {
            let events = town.events.iter().flat_map(|event| [&event.who, &event.schedule.when]);
            for condition in events.flatten().chain(town.doors.iter().flat_map(|door| door.conditions())) {
                condition.for_each_leaf(&mut |leaf| {
                    if let Condition::Test(Subject::OwnField(name), _, span) = leaf {
                        declaration.find_field(name).and_then(|field| self.check_saved(field, *span));
                    }
                });
            }
        }
        Some(entity)
    }

    fn declaration(&mut self, json: &Json, is_npc: bool) -> Option<EntityDeclaration> {
        let is_npc = is_npc || json.given("schedules").or(json.given("routine")).is_some();
        let (what, own_keys) =
            if is_npc { ("an NPC", fields::NPC) } else { ("an entity", fields::PLACEMENT) };
        self.report.npc = json.get("id").and_then(Json::as_name).filter(|_| is_npc).cloned();
        self.report.object(json, what, &[fields::ENTITY, own_keys])?;
        let id = self.report.required_id(json, what)?;
        let mut table = |key| json.given(key).map_or(Some(&[][..]), |json| self.report.table(json));
        let (state, bindings) = (table("state"), if is_npc { table("bindings") } else { None });
        let fields = state.map(|members| variables::declare(members, "field", self.report));
        let binding = |Member { key, key_span, value }: &Member| {
            self.report.check_id(key, *key_span);
            // The parser shares equal keys, which a crowd's bindings mostly are.
            let name = if key.starts_with('@') { key.trim_start_matches('@').into() } else { key.clone() };
            (name, self.place(value))
        };
        let bindings = bindings.map(|members| members.iter().map(binding).collect());
        let tags = self.report.texts(json.given("tags")).iter().map(|tag| composed(tag).into()).collect();
        Some(EntityDeclaration { id, is_npc, tags, fields, bindings })
    }

    fn entity(&mut self, json: &Json, declaration: &EntityDeclaration) -> EntityDef {
        self.report.npc = declaration.is_npc.then(|| declaration.id.clone());
        let name = self.report.text(json.given("name"));
        let npc = declaration.is_npc.then(|| self.npc(json, declaration));
        let details = EntityDetails {
            name,
            tags: declaration.tags.clone(),
            meta: json.given("meta").map(|meta| meta.to_string().into()),
            fields: declaration.fields.clone().unwrap_or_default(),
            placement: if declaration.is_npc { None } else { self.placement(json) }.unwrap_or_default(),
        };
        EntityDef { id: declaration.id.clone(), npc, details: details.boxed_if_any(), span: json.span }
    }

    fn npc(&mut self, json: &Json, declaration: &EntityDeclaration) -> NpcDef {
        let schedules = self.schedules_of(json, declaration).into_boxed_slice();
        schedules.iter().for_each(|schedule| {
            self.check_bindings(&schedule.blocks, declaration, ("schedule", &schedule.id))
        });
        let bindings = declaration
            .bindings
            .iter()
            .flatten()
            .filter_map(|(name, place)| Some((name.clone(), place.clone()?)));
        let speed = self.report.speed(json.given("speed")).unwrap_or(self.town.speed);
        let (names, places): (Vec<_>, Vec<_>) = bindings.unzip();
        NpcDef { speed, binding_names: names.into(), bound_places: places.into(), schedules }
    }

    /// `user` is the kind and the id of what holds the blocks.
    pub(super) fn check_bindings(&mut self, blocks: &[Block], npc: &EntityDeclaration, user: (&str, &str)) {
        let Some(bindings) = &npc.bindings else { return };
        for (block, location) in
            blocks.iter().flat_map(|block| locations_of(block).map(move |at| (block, at)))
        {
            let Location::Binding(name) = location else { continue };
            if bindings.contains_key(name) {
                continue;
            }
            let within = Span { end: 0, ..block.span }..Span { start: block.span.end, ..block.span };
            let span = self
                .binding_uses
                .range(within)
                .find(|(_, used)| *used == name)
                .map_or(block.span, |(span, _)| *span);
            let message = format!("`{}` has no binding `{name}`, which {} `{}` uses", npc.id, user.0, user.1);
            let outer = self.report.npc.replace(npc.id.clone());
            self.report.not_among::<()>(span, message, name, keys(bindings));
            self.report.npc = outer;
        }
    }

    fn placement(&mut self, json: &Json) -> Option<Placement> {
        self.report.not_both(json, "an entity", ["at", "in"]);
        if let Some(holder) = json.given("in") {
            let id = self.report.text(holder)?;
            if let Some(entity_table) =
                self.entity_table.as_ref().filter(|entity_table| !entity_table.members.contains_key(&id))
            {
                let message = format!("unknown NPC or entity `{id}`");
                return (!self.report.is_incomplete("NPC")).then(|| {
                    self.report.not_among(holder.span, message, &id, keys(&entity_table.members))
                })?;
            }
            return Some(Placement::In(id));
        }
        let (world, point) =
            self.world_point(json.given("at").filter(|at| at.as_str() != Some("nowhere"))?)?;
        Some(Placement::At(world, point))
    }

    /// Reports entities that are inside themselves. Each chain of holders is followed once.
    fn check_inventories(&mut self, entities: &[Arc<EntityDef>]) {
        let mut holders: BTreeMap<&Name, (&Name, Span)> = BTreeMap::new();
        for entity in entities {
            if let Placement::In(holder) = &entity.placement {
                holders.insert(&entity.id, (holder, entity.span));
            }
        }
        while let Some((first, (mut holder, span))) = holders.pop_first() {
            let mut chain = BTreeMap::from([(first, span)]);
            while let Some((next, span)) = holders.remove(holder) {
                chain.insert(holder, span);
                holder = next;
            }
            if let Some(&span) = chain.get(holder) {
                let message = format!("`{holder}` is inside itself, directly or through its holders");
                self.report.add(Finding::new(Code::BadValue, span, message).within("in"));
            }
        }
    }
}
