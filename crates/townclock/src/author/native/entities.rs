//! NPCs and other entities. All are declared first, since any condition may name any of their fields.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::declarations::{EntityDeclaration, EntityTable};
use super::reader::ContentReader;
use super::variables;
use crate::author::ids::id_span;
use crate::author::inheritance;
use crate::author::report::keys;
use crate::author::schema::fields;
use crate::content::{
    Block, Condition, EntityDef, EntityDetails, Location, NpcDef, Placement, Subject, Template,
};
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
            for field in
                declaration.fields.iter().flat_map(|fields| fields.iter()).filter(|_| declaration.is_npc)
            {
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

    /// Reads templates, which have been merged with their own. Their schedules must wait for [`complete_templates`](Self::complete_templates).
    pub(super) fn declare_templates(&mut self, templates: BTreeMap<Name, Json>) {
        for (id, json) in templates {
            let declaration = self.declared_parts(&json, id.clone(), true, None);
            let def = EntityDef {
                id: id.clone(),
                npc: None,
                details: self.details(&json, &declaration),
                span: json.span,
            };
            self.templates.to_mut().0.insert(id, Arc::new(Template { json, def }));
        }
    }

    pub(super) fn complete_templates(&mut self) {
        for (id, template) in self.templates.0.clone() {
            let Template { json, def } = &*template;
            json.given("routine").and_then(|name| self.routine(name, std::iter::empty()));
            let npc = NpcDef {
                speed: self.report.speed(json.given("speed")).unwrap_or(self.town.speed),
                binding_names: Arc::default(),
                bound_places: Box::default(),
                schedules: self.template_schedules(json, &id),
            };
            let def =
                EntityDef { id: id.clone(), npc: Some(npc), details: def.details.clone(), span: def.span };
            self.templates.to_mut().0.insert(id, Arc::new(Template { json: json.clone(), def }));
        }
    }

    fn declaration(&mut self, json: &Json, is_listed_npc: bool) -> Option<EntityDeclaration> {
        let is_npc = is_listed_npc || is_npc(json);
        let (what, own_keys) =
            if is_npc { ("an NPC", fields::NPC) } else { ("an entity", fields::PLACEMENT) };
        self.report.npc = json.get("id").and_then(Json::as_name).filter(|_| is_npc).cloned();
        self.report.object(json, what, &[fields::ENTITY, own_keys])?;
        let id = self.report.required_id(json, what)?;
        match json
            .given("template")
            .map(|name| inheritance::find(name, &self.templates.0, self.report).cloned())
        {
            // What she lacks may be the template's, and is not reported.
            Some(None) => Some(EntityDeclaration {
                fields: None,
                bindings: None,
                ..self.declared_parts(json, id, is_npc, None)
            }),
            template => Some(self.declared_parts(json, id, is_npc, template.flatten().as_deref())),
        }
    }

    fn declared_parts(
        &mut self,
        json: &Json,
        id: Name,
        is_npc: bool,
        template: Option<&Template>,
    ) -> EntityDeclaration {
        let inherited = template.map_or(&Json::NULL, |template| &template.json);
        let [state, bindings, tags] =
            ["state", "bindings", "tags"].map(|key| inheritance::field(json, inherited, key));
        let [state, bindings] = [state.as_deref(), bindings.as_deref().filter(|_| is_npc)]
            .map(|json| json.map_or(Some(&[][..]), |json| self.report.table(json)));
        let fields = match template.filter(|_| json.given("state").is_none()) {
            Some(template) => Some(template.def.fields.clone()),
            None => state.map(|members| shared(variables::declare(members, "field", self.report))),
        };
        let tags = match template.filter(|_| json.given("tags").is_none()) {
            Some(template) => template.def.tags.clone(),
            None => {
                shared(self.report.texts(tags.as_deref()).iter().map(|tag| composed(tag).into()).collect())
            }
        };
        let binding = |Member { key, key_span, value }: &Member| {
            self.report.check_id(key, *key_span);
            // The parser shares equal keys, which a crowd's bindings mostly are.
            let name = if key.starts_with('@') { key.trim_start_matches('@').into() } else { key.clone() };
            (name, self.place(value))
        };
        let bindings = bindings.filter(|_| is_npc).map(|members| members.iter().map(binding).collect());
        EntityDeclaration {
            id,
            is_npc,
            template: template.map(|template| template.def.id.clone()),
            tags,
            fields,
            bindings,
        }
    }

    fn template_of(&self, declaration: &EntityDeclaration) -> Option<Arc<Template>> {
        self.templates.0.get(declaration.template.as_ref()?).cloned()
    }

    fn entity(&mut self, json: &Json, declaration: &EntityDeclaration) -> EntityDef {
        self.report.npc = declaration.is_npc.then(|| declaration.id.clone());
        let npc = declaration.is_npc.then(|| self.npc(json, declaration));
        EntityDef {
            id: declaration.id.clone(),
            npc,
            details: self.details(json, declaration),
            span: json.span,
        }
    }

    fn details(&mut self, json: &Json, declaration: &EntityDeclaration) -> Option<Arc<EntityDetails>> {
        let template = self.template_of(declaration);
        let (inherited, def) =
            template.as_ref().map_or((&Json::NULL, None), |template| (&template.json, Some(&template.def)));
        let details = EntityDetails {
            name: self.report.text(json.given("name")).or_else(|| def?.name.clone()),
            tags: declaration.tags.clone(),
            meta: match json.given("meta") {
                Some(_) => inheritance::field(json, inherited, "meta").map(|meta| meta.to_string().into()),
                None => def.and_then(|def| def.meta.clone()),
            },
            fields: declaration.fields.clone().unwrap_or_default(),
            placement: if declaration.is_npc { None } else { self.placement(json) }.unwrap_or_default(),
        };
        details.stored(def)
    }

    fn npc(&mut self, json: &Json, declaration: &EntityDeclaration) -> NpcDef {
        let template = self.template_of(declaration);
        let schedules = self.schedules_of(json, template.as_deref(), declaration);
        schedules.iter().for_each(|schedule| {
            self.check_bindings(&schedule.blocks, declaration, ("schedule", &schedule.id))
        });
        let bindings = declaration
            .bindings
            .iter()
            .flatten()
            .filter_map(|(name, place)| Some((name.clone(), place.clone()?)));
        let inherited = || Some(template?.def.npc.as_ref()?.speed);
        let speed = self.report.speed(json.given("speed")).or_else(inherited).unwrap_or(self.town.speed);
        let (names, places): (Vec<_>, Vec<_>) = bindings.unzip();
        NpcDef { speed, binding_names: names.into(), bound_places: places.into(), schedules }
    }

    /// `user` is the kind and the id of what holds the blocks.
    pub(super) fn check_bindings(&mut self, blocks: &[Block], npc: &EntityDeclaration, user: (&str, &str)) {
        let Some(bindings) = &npc.bindings else { return };
        for (block, location) in blocks.iter().flat_map(|block| block.locations().map(move |at| (block, at)))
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

/// Whether an object that is not listed in `npcs` is an NPC all the same.
pub(crate) fn is_npc(json: &Json) -> bool {
    ["schedules", "routine", "template"].iter().any(|key| json.given(key).is_some())
}

/// An empty list takes no memory.
fn shared<T>(items: Vec<T>) -> Arc<[T]> {
    if items.is_empty() { Arc::default() } else { items.into() }
}
