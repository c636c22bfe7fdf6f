//! NPCs and other entities. All are declared first, since any condition may name any of their fields.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::blocks::locations_of;
use super::{Reader, id_span, variables};
use crate::author::report::{Report, keys};
use crate::content::{
    Block, Condition, EntityDef, Location, NpcDef, Particulars, Place, Placement, Subject, Value, Variable,
};
use crate::text::{Code, Finding, Json, Member, Name, Span};

const SHARED_KEYS: &[&str] = &["id", "name", "tags", "meta", "state"];
const NPC_KEYS: &[&str] = &["speed", "bindings", "schedules", "routine", "allow"];

/// What others may know of an entity.
pub(super) struct Profile {
    pub id: Name,
    pub is_npc: bool,
    pub tags: Vec<Name>,
    /// Sorted by name. `None` if `state` could not be read.
    pub fields: Option<Vec<Variable>>,
    /// `None`, for all or for one, where they could not be read.
    bindings: Option<BTreeMap<Name, Option<Arc<Place>>>>,
}

/// What tells one declaration of a field from another: its type, its values and whether it is saved.
type Declaration = (&'static str, Vec<Value>, bool);

#[derive(Default)]
pub(super) struct Cast {
    pub members: BTreeMap<Name, Arc<Profile>>,
    /// The ways in which NPCs declare each field.
    pub npc_fields: BTreeMap<Name, BTreeMap<Declaration, Variable>>,
}

impl Cast {
    pub fn member(&self, id: &str, span: Span, report: &mut Report) -> Option<&Profile> {
        self.members
            .get(id)
            .map(|member| &**member)
            .or_else(|| report.unknown(span, "NPC", id, keys(&self.members)))
    }
}

impl Profile {
    pub fn field(&self, name: &str, span: Span, report: &mut Report) -> Option<&Variable> {
        let fields = self.fields.as_ref()?;
        self.find_field(name).or_else(|| {
            let message = format!("`{}` has no field `{name}`", self.id);
            report.not_among(span, message, name, fields.iter().map(|field| &*field.name))
        })
    }

    pub fn find_field(&self, name: &str) -> Option<&Variable> {
        let fields = self.fields.as_ref()?;
        fields.binary_search_by(|field| (*field.name).cmp(name)).ok().map(|index| &fields[index])
    }
}

impl Reader<'_> {
    /// Each item comes with whether it is listed among `npcs`.
    pub(super) fn declare_cast(
        &mut self,
        items: impl Iterator<Item = (Json, bool)>,
    ) -> Vec<(Json, Arc<Profile>)> {
        let (mut cast, mut declared) = (Cast::default(), Vec::new());
        for (json, is_npc) in items {
            let Some(profile) = self.profile(&json, is_npc).map(Arc::new) else {
                self.report.doubt("NPC");
                continue;
            };
            for field in profile.fields.iter().flatten().filter(|_| profile.is_npc) {
                let declaration = (field.default.type_name(), field.one_of.clone(), field.saved);
                cast.npc_fields
                    .entry(field.name.clone())
                    .or_default()
                    .entry(declaration)
                    .or_insert_with(|| field.clone());
            }
            if cast.members.contains_key(&profile.id) {
                self.report.duplicate(id_span(&json), "NPC or entity", &profile.id);
            } else {
                cast.members.insert(profile.id.clone(), profile.clone());
            }
            declared.push((json, profile));
        }
        self.report.npc = None;
        self.cast = Some(Arc::new(cast));
        declared
    }

    /// Each tree is dropped once it is read, so that a large town's entities reuse the memory of their trees.
    pub(super) fn complete_cast(&mut self, declared: Vec<(Json, Arc<Profile>)>) -> Vec<Arc<EntityDef>> {
        let mut lists_of_names = BTreeSet::<Arc<[Name]>>::new();
        let entity = |(json, profile): (Json, Arc<Profile>)| {
            let mut entity = self.entity(&json, &profile);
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

    /// An entity that is made while the town runs.
    pub fn newcomer(&mut self, json: &Json) -> Option<EntityDef> {
        let profile = self.profile(json, false)?;
        let (entity, town) = (self.entity(json, &profile), self.town);
        if profile.is_npc {
            town.events.iter().for_each(|event| self.check_event_bindings(event, &profile));
        }
        if profile.is_npc && entity.fields.iter().any(|field| !field.saved) {
            let events = town.events.iter().flat_map(|event| [&event.who, &event.schedule.when]);
            for condition in events.chain(town.doors.iter().map(|door| &door.when)).flatten() {
                condition.for_each_leaf(&mut |leaf| {
                    if let Condition::Test(Subject::OwnField(name), _, span) = leaf {
                        profile.find_field(name).and_then(|field| self.check_saved(field, *span));
                    }
                });
            }
        }
        Some(entity)
    }

    fn profile(&mut self, json: &Json, is_npc: bool) -> Option<Profile> {
        let is_npc = is_npc || json.given("schedules").or(json.given("routine")).is_some();
        let (what, own_keys) = if is_npc { ("an NPC", NPC_KEYS) } else { ("an entity", &["at", "in"][..]) };
        self.report.npc = json.get("id").and_then(Json::as_name).filter(|_| is_npc).cloned();
        self.report.object(json, what, &[SHARED_KEYS, own_keys])?;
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
        Some(Profile { id, is_npc, tags: self.report.texts(json.given("tags")), fields, bindings })
    }

    fn entity(&mut self, json: &Json, profile: &Profile) -> EntityDef {
        self.report.npc = profile.is_npc.then(|| profile.id.clone());
        let name = self.report.text(json.given("name"));
        let npc = profile.is_npc.then(|| self.npc(json, profile));
        let particulars = Particulars {
            name,
            tags: profile.tags.clone(),
            meta: json.given("meta").map(|meta| meta.to_string().into()),
            fields: profile.fields.clone().unwrap_or_default(),
            placement: if profile.is_npc { None } else { self.placement(json) }.unwrap_or_default(),
        };
        EntityDef { id: profile.id.clone(), npc, particulars: particulars.boxed_if_any(), span: json.span }
    }

    fn npc(&mut self, json: &Json, profile: &Profile) -> NpcDef {
        let schedules = self.schedules_of(json, profile).into_boxed_slice();
        schedules
            .iter()
            .for_each(|schedule| self.check_bindings(&schedule.blocks, profile, ("schedule", &schedule.id)));
        let bindings = profile
            .bindings
            .iter()
            .flatten()
            .filter_map(|(name, place)| Some((name.clone(), place.clone()?)));
        let speed = self.report.speed(json.given("speed")).unwrap_or(self.town.speed);
        let (names, places): (Vec<_>, Vec<_>) = bindings.unzip();
        NpcDef { speed, binding_names: names.into(), bound_places: places.into(), schedules }
    }

    /// `user` is the kind and the id of what holds the blocks.
    pub(super) fn check_bindings(&mut self, blocks: &[Block], npc: &Profile, user: (&str, &str)) {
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
            if let Some(cast) = self.cast.as_ref().filter(|cast| !cast.members.contains_key(&id)) {
                let message = format!("unknown NPC or entity `{id}`");
                return (!self.report.doubts("NPC"))
                    .then(|| self.report.not_among(holder.span, message, &id, keys(&cast.members)))?;
            }
            return Some(Placement::In(id));
        }
        let (world, point) =
            self.world_point(json.given("at").filter(|at| at.as_str() != Some("nowhere"))?)?;
        Some(Placement::At(world, point))
    }

    /// Follows each chain of holders once.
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
