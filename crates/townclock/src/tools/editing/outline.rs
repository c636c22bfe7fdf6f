//! What the viewer's forms show: things as they are written, and why any cannot be edited.

use std::collections::BTreeSet;

use super::destination::Destination;
use super::edited::Edited;
use super::map_changes::{is_imported, obstacle_to_painting};
use super::schedule_changes::shifted;
use super::schedules::{Npc, NpcSchedule, section};
use crate::Error;
use crate::content::{Block, EntityDef, Variable};
use crate::live::Object;
use crate::text::{Json, Locator, Name, Span};

impl Edited {
    /// An NPC's own `value`, her `bindings` with those that she inherits, and her `schedules` with their `blocks`.
    ///
    /// # Errors
    /// If she is unknown.
    pub fn npc_outline(&self, id: &str) -> Result<Object, Error> {
        self.look(|into| {
            let (npc, mut locator) = (Npc::find(into, id)?, into.content.sources.locator());
            let def = into.content.entities.iter().find(|def| *def.id == *id);
            let mut json = origin(&mut locator, npc.written.json.span, into.obstacle(&npc.written.json));
            json.push("value", without(&npc.written.json, "schedules"));
            json.push(
                "bindings",
                Json::object(
                    def.iter()
                        .flat_map(|def| def.bindings())
                        .map(|(name, place)| (name.clone(), (&place.label).into())),
                ),
            );
            json.push(
                "fields",
                def.iter()
                    .flat_map(|def| def.fields.iter())
                    .filter(|field| field.saved)
                    .map(variable)
                    .collect::<Json>(),
            );
            json.push(
                "schedules",
                npc.schedules.iter().map(|own| schedule(into, &mut locator, own)).collect::<Json>(),
            );
            Ok(Object(json))
        })
    }

    /// A world's `places` and the `portals` that end in it, and the `letters` that its cells can be painted with.
    ///
    /// # Errors
    /// If it is unknown.
    pub fn world_outline(&self, id: &str) -> Result<Object, Error> {
        self.look(|into| {
            let (world, mut locator) =
                (into.written.find(&format!("worlds/{id}"))?, into.content.sources.locator());
            let mut entry = |name: String, value: &Json, span: Span| {
                let is_locked = into.mod_id.is_none()
                    && (!into.owns(span) || into.content.sources.edited_in(span.file).is_some());
                let mut json = origin(&mut locator, span, is_locked.then(|| into.where_to_edit(span)));
                json.push("id", name);
                json.push("value", value.clone());
                json
            };
            let places = world.json.given("places").unwrap_or(&Json::NULL);
            let mut listed = Vec::from_iter(
                places.members().iter().map(|own| entry(own.key.to_string(), &own.value, own.key_span)),
            );
            let names = places.as_list().unwrap_or_default().iter();
            listed.extend(
                names.filter_map(|name| Some(entry(name.as_str()?.into(), &Json::empty_object(), name.span))),
            );
            let ends_here = |portal: &Json| {
                ["from", "to"]
                    .iter()
                    .filter_map(|end| portal.get(end)?.as_str()?.split_once('/'))
                    .any(|(own, _)| own == id)
            };
            let portals =
                into.written.section("portals").into_iter().filter(|portal| ends_here(&portal.json));
            let portals =
                portals.map(|portal| entry(portal.name(), &portal.json, portal.json.span)).collect();
            let costs = world.json.given("grid").and_then(|grid| grid.given("costs")).cloned();
            Ok(Object(Json::object([
                ("places", listed.into()),
                ("portals", portals),
                ("letters", costs.unwrap_or_else(Json::empty_object)),
                ("no_new_places", into.obstacle(&world.json).filter(|_| !is_imported(into, &world)).into()),
                ("no_painting", obstacle_to_painting(into, &world).into()),
            ])))
        })
    }

    /// The names that conditions and new NPCs can use.
    pub fn names(&self) -> Object {
        let content = &*self.content;
        let tags = BTreeSet::from_iter(content.entities.iter().flat_map(|def| def.tags.iter()));
        let needed = |def: &EntityDef, routine: Option<&Name>| {
            let schedules = def
                .npc
                .iter()
                .flat_map(|npc| npc.schedules.iter())
                .chain(routine.and_then(|id| content.routines.get(id)));
            BTreeSet::from_iter(
                schedules.flat_map(|own| own.blocks.iter()).flat_map(Block::bindings).cloned(),
            )
        };
        let templates = content.templates.0.iter().map(|(id, template)| {
            let routine = template.json.given("routine").and_then(Json::as_name);
            let mut bindings = needed(&template.def, routine);
            bindings.retain(|name| {
                template.json.given("bindings").is_none_or(|given| given.given(name).is_none())
            });
            let has_days =
                routine.is_some() || template.def.npc.as_ref().is_some_and(|npc| !npc.schedules.is_empty());
            Json::object([
                ("id", id.into()),
                ("bindings", bindings.into_iter().collect()),
                ("has_days", has_days.into()),
            ])
        });
        let of_events = content.events.iter().flat_map(|event| event.schedule.blocks.iter());
        let of_story =
            content.story.iter().flat_map(|beat| &beat.overrides).flat_map(|one| one.what.blocks.iter());
        Object(Json::object([
            ("templates", templates.collect()),
            (
                "town_bindings",
                BTreeSet::from_iter(of_events.chain(of_story).flat_map(Block::bindings))
                    .into_iter()
                    .collect(),
            ),
            ("routines", content.routines.keys().collect()),
            ("conditions", content.conditions.keys().collect()),
            ("beats", content.beat_ids.keys().collect()),
            ("seasons", content.calendar.seasons.iter().map(|season| &season.name).collect()),
            ("tags", tags.into_iter().collect()),
        ]))
    }
}

fn schedule(into: Destination, locator: &mut Locator, own: &NpcSchedule) -> Json {
    let (schedule, top) = (own.schedule, own.layers.first());
    let obstacle = |json: Option<&Json>, span| {
        json.map_or_else(|| Some(into.where_to_edit(span)), |json| into.obstacle(json))
    };
    let mut json = origin(locator, schedule.span, obstacle(top.map(|top| &top.owner.json), schedule.span));
    json.push("id", &schedule.id);
    json.push("source", schedule.source.name());
    json.push("partial", schedule.partial);
    json.push("section", top.map(|top| section(&top.owner)));
    json.push("shared", top.and_then(|top| top.shared_name()));
    json.push("value", top.map(|top| without(&top.owner.json, "blocks")));
    let used_when = own.layers.iter().skip(1).find_map(|layer| layer.owner.json.given("when"));
    json.push("inherited_when", used_when.filter(|_| schedule.when.is_some()).cloned());
    let blocks = schedule.blocks.iter().map(|block| {
        let found = own
            .origin(block)
            .map(|(layer, index)| (&own.layers[layer], &own.layers[layer].blocks[index].json));
        let mut json = origin(locator, block.span, obstacle(found.map(|(_, json)| json), block.span));
        json.push("id", &block.id);
        json.push("start", block.start);
        json.push("minutes", block.minutes);
        json.push("at", block.at.iter().map(ToString::to_string).collect::<Json>());
        json.push("activity", block.activity.as_ref());
        json.push("shared", found.and_then(|(layer, _)| layer.shared_name()));
        json.push("value", found.map(|(layer, json)| shifted(json, layer.shift)));
        let is_in_json = into.owns(block.span) && into.content.sources.edited_in(block.span.file).is_none();
        json.push("can_move", is_in_json || found.is_some() && into.mod_id.is_some());
        json
    });
    json.push("blocks", blocks.collect::<Json>());
    json
}

fn origin(locator: &mut Locator, span: Span, obstacle: Option<String>) -> Json {
    let (file, line, _) = locator.position(span);
    Json::object([
        ("file", file.into()),
        ("line", line.into()),
        ("mod", locator.mod_of(span).into()),
        ("locked", obstacle.into()),
    ])
}

fn variable(Variable { name, default, one_of, .. }: &Variable) -> Json {
    Json::object([("name", name.into()), ("default", default.into()), ("one_of", one_of.iter().collect())])
}

fn without(object: &Json, key: &str) -> Json {
    let mut rest = object.clone();
    rest.remove(key);
    rest
}
