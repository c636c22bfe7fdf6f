//! NPCs and other entities. All are declared first, since any condition may name any of their fields.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::block_errors::{marked, unread_schedule};
use super::declarations::{Bindings, EntityDeclaration, EntityTable};
use super::reader::ContentReader;
use super::steps::ReadingSteps;
use super::variables;
use crate::author::ids::id_span;
use crate::author::inheritance;
use crate::author::schema::fields;
use crate::content::{
    Block, Condition, EntityDef, EntityDetails, NpcDef, Placement, Rank, Schedule, Source, Subject, Template,
    Unknown,
};
use crate::text::{Code, Finding, Json, JsonKind, Member, Name, Span, composed};

impl ContentReader<'_> {
    /// Reads each entity's id, tags, fields and bindings. Returns what is left to read of those that could be declared.
    pub(super) fn declare_entities(
        &mut self,
        mut entries: Vec<Json>,
        others: Vec<Json>,
        steps: &mut dyn ReadingSteps,
    ) -> Vec<Json> {
        let mut are_npcs = std::iter::repeat_n(true, entries.len());
        entries.reserve_exact(others.len());
        entries.extend(others);
        let mut entity_table = EntityTable::with_capacity(entries.len());
        entries.retain_mut(|json| {
            let Some(declaration) = steps.declaration(self, json, are_npcs.next().is_some(), &entity_table)
            else {
                self.report.mark_incomplete("NPC");
                return false;
            };
            let id = declaration.id.clone();
            if !entity_table.add(declaration) {
                self.report.duplicate(id_span(json), "NPC or entity", &id);
            }
            *json = without_declared_parts(std::mem::take(json));
            true
        });
        self.report.npc = None;
        self.entity_table = Some(Rc::new(entity_table));
        entries
    }

    /// Each tree is dropped once it is read, so that a large town's entities reuse the memory of their trees.
    pub(super) fn complete_entities(
        &mut self,
        declared: Vec<Json>,
        steps: &mut dyn ReadingSteps,
    ) -> Arc<[Arc<EntityDef>]> {
        let Some(table) = self.entity_table.clone() else { return Arc::default() };
        let entries = declared.into_iter().zip(table.declarations());
        let entities: Arc<[_]> =
            entries.map(|(json, declaration)| steps.entity(self, json, declaration)).collect();
        self.report.npc = None;
        self.check_inventories(&entities);
        entities
    }

    /// Reads an entity that is spawned while the town runs.
    pub fn spawned_entity(&mut self, json: &Json) -> Option<EntityDef> {
        let declaration = self.declaration(json, false)?;
        let (entity, town) = (self.entity(json, &declaration), self.town);
        if declaration.is_npc {
            town.events.iter().for_each(|event| drop(self.check_event_bindings(event, &declaration)));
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
                bound_places: Box::default(),
                details: self.details(&json, &declaration),
                span: json.span,
            };
            self.templates.to_mut().0.insert(id, Arc::new(Template { json, def }));
        }
    }

    pub(super) fn complete_templates(&mut self) {
        for (id, template) in self.templates.0.clone() {
            let Template { json, def } = &*template;
            // Each NPC who inherits an unknown routine meets the error again.
            self.catch(Unknown::Times, |reader| reader.routine(json.given("routine")?, std::iter::empty()));
            let npc = NpcDef {
                speed: self.report.speed(json.given("speed")).unwrap_or(self.town.speed),
                binding_names: Arc::default(),
                schedules: self.template_schedules(json, &id),
            };
            let def = EntityDef {
                id: id.clone(),
                npc: Some(npc.into()),
                bound_places: Box::default(),
                details: def.details.clone(),
                span: def.span,
            };
            self.templates.to_mut().0.insert(id, Arc::new(Template { json: json.clone(), def }));
        }
    }

    pub(super) fn declaration(&mut self, json: &Json, is_listed_npc: bool) -> Option<EntityDeclaration> {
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
            None => {
                state.map(|members| self.shared.fields.get(variables::declare(members, "field", self.report)))
            }
        };
        let tags = match template.filter(|_| json.given("tags").is_none()) {
            Some(template) => template.def.tags.clone(),
            None => {
                let tags = self.report.texts(tags.as_deref());
                self.shared.names.get(Vec::from_iter(tags.iter().map(|tag| Name::from(composed(tag)))))
            }
        };
        let bindings = bindings.filter(|_| is_npc).map(|members| self.bindings(members));
        EntityDeclaration {
            id,
            is_npc,
            template: template.map(|template| template.def.id.clone()),
            tags,
            fields,
            bindings,
        }
    }

    fn bindings(&mut self, members: &[Member]) -> Bindings {
        let binding = |Member { key, key_span, value }: &Member| {
            self.report.check_id(key, *key_span);
            let name = if key.starts_with('@') { key.trim_start_matches('@').into() } else { key.clone() };
            let (place, errors) = self.catch(Unknown::Places, |reader| reader.place(value));
            (name, place.ok_or(errors.into()))
        };
        let (names, places): (Vec<_>, Vec<_>) =
            BTreeMap::from_iter(members.iter().map(binding)).into_iter().unzip();
        Bindings { names: self.shared.names.get(names), places: places.into() }
    }

    fn template_of(&self, declaration: &EntityDeclaration) -> Option<Arc<Template>> {
        self.templates.0.get(declaration.template.as_ref()?).cloned()
    }

    pub(super) fn entity(&mut self, json: &Json, declaration: &EntityDeclaration) -> EntityDef {
        self.report.npc = declaration.is_npc.then(|| declaration.id.clone());
        let npc = declaration.is_npc.then(|| self.npc(json, declaration));
        let places = declaration.bindings.as_ref().map_or(&[][..], |bindings| &bindings.places);
        EntityDef {
            id: declaration.id.clone(),
            npc,
            bound_places: places.iter().flatten().cloned().collect(),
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
        match def.filter(|def| ***def == details) {
            Some(def) => def.details.clone(),
            None => (!details.are_plain()).then(|| self.shared.details.get(details)),
        }
    }

    fn npc(&mut self, json: &Json, declaration: &EntityDeclaration) -> Arc<NpcDef> {
        let template = self.template_of(declaration);
        let mark = self.report.mark();
        let mut schedules = self.schedules_of(json, template.as_deref(), declaration);
        for index in 0..schedules.len() {
            let own = &schedules[index];
            if let Some(blocks) = self.check_bindings(&own.blocks, declaration, ("schedule", &own.id)) {
                Arc::make_mut(&mut schedules)[index] = Arc::new(own.with_blocks(blocks));
            }
        }
        let mut schedules = self.with_meetings(&declaration.id, schedules);
        let inherited = || Some(template?.def.npc.as_ref()?.speed);
        let speed = self.report.speed(json.given("speed")).or_else(inherited).unwrap_or(self.town.speed);
        // An error such as a wrong speed spoils all that she does, at events too.
        let errors = self.report.catch_since(mark, Unknown::Times);
        if !errors.is_empty() {
            let spoilt =
                |own: &Arc<Schedule>| Arc::new(own.with_blocks(marked(own.blocks.clone(), errors.clone())));
            let all_days = unread_schedule("all days".into(), json.span, errors.clone());
            let all_days = Schedule { source: Source::Calendar, rank: Rank::of_meeting(0), ..all_days };
            schedules = [Arc::new(all_days)].into_iter().chain(schedules.iter().map(spoilt)).collect();
        }
        let binding_names = declaration.bindings.as_ref().map(Bindings::sound_names);
        let npc = NpcDef { speed, binding_names: binding_names.unwrap_or_default(), schedules };
        if json.given("schedules").is_some() { npc.into() } else { self.shared.npc(npc) }
    }

    /// `user` is the kind and the id of what holds the blocks. If some need a binding that she lacks or that has an error,
    /// it returns a copy in which those are marked.
    pub(super) fn check_bindings(
        &mut self,
        blocks: &[Block],
        npc: &EntityDeclaration,
        user: (&str, &str),
    ) -> Option<Arc<[Block]>> {
        let (bindings, mut copy) = (npc.bindings.as_ref()?, None);
        for (index, block) in blocks.iter().enumerate() {
            let ((), errors) = self
                .catch(Unknown::Places, |reader| reader.check_block_bindings(block, &npc.id, bindings, user));
            if !errors.is_empty() {
                copy.get_or_insert_with(|| blocks.to_vec())[index].add_errors(errors);
            }
        }
        copy.map(Arc::from)
    }

    fn check_block_bindings(&mut self, block: &Block, npc: &Name, bindings: &Bindings, user: (&str, &str)) {
        for name in block.bindings() {
            if let Ok(index) = bindings.names.binary_search(name) {
                self.report.raise(bindings.places[index].as_ref().err().into_iter().flatten().copied());
                continue;
            }
            let within = Span { end: 0, ..block.span }..Span { start: block.span.end, ..block.span };
            let span = self
                .binding_uses
                .range(within)
                .find(|(_, used)| *used == name)
                .map_or(block.span, |(span, _)| *span);
            let message = format!("`{npc}` has no binding `{name}`, which {} `{}` uses", user.0, user.1);
            let outer = self.report.npc.replace(npc.clone());
            self.report.not_among::<()>(span, message, name, bindings.names.iter().map(|name| &**name));
            self.report.npc = outer;
        }
    }

    fn placement(&mut self, json: &Json) -> Option<Placement> {
        self.report.not_both(json, "an entity", ["at", "in"]);
        if let Some(holder) = json.given("in") {
            let id = self.report.text(holder)?;
            if let Some(entity_table) =
                self.entity_table.as_ref().filter(|entity_table| entity_table.get(&id).is_none())
            {
                let message = format!("unknown NPC or entity `{id}`");
                return (!self.report.is_incomplete("NPC"))
                    .then(|| self.report.not_among(holder.span, message, &id, entity_table.ids()))?;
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

/// Frees most of a brief entry's tree.
fn without_declared_parts(mut json: Json) -> Json {
    if let JsonKind::Object(members) = &mut json.kind {
        members.retain(|member| !["id", "tags", "state", "bindings"].contains(&&*member.key));
        members.shrink_to_fit();
    }
    json
}

/// Whether an object that is not listed in `npcs` is an NPC all the same.
pub(crate) fn is_npc(json: &Json) -> bool {
    ["schedules", "routine", "template"].iter().any(|key| json.given(key).is_some())
}
