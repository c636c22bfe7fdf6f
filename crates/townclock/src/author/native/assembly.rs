//! Puts a town's trees together: patches, schedules from sheets, and templates. Worlds are read on the way, since a
//! sheet names places as briefly as it can.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::command_lists::respell_command_npc;
use super::settings;
use super::steps::ReadingSteps;
use crate::Content;
use crate::author::files::FileLoader;
use crate::author::formats::{self, KnownPlaces, item_id};
use crate::author::ids::{id_of, id_span};
use crate::author::inheritance;
use crate::author::patch::{Action, Edit, Editor};
use crate::author::report::Report;
use crate::author::sections::Sections;
use crate::author::worlds::Worlds;
use crate::text::{Json, JsonKind, Name, Owner, Sources, Span, composed, find_id};

pub(in crate::author) struct Assembled {
    /// It has only its settings and its worlds.
    pub town: Content,
    pub sections: Sections,
    /// The rest of what reading the worlds gave.
    pub ground: Worlds,
    /// Each with all that it inherits.
    pub templates: BTreeMap<Name, Json>,
}

pub(in crate::author) fn assemble(
    mut sections: Sections,
    loader: &mut FileLoader,
    report: &mut Report,
    steps: &mut dyn ReadingSteps,
) -> Assembled {
    let edits = std::mem::take(&mut sections.edits);
    let mut town = settings::read(&sections.settings, report);
    town.mentioned = Arc::new(mentioned(&sections, &edits));
    edit_all_but_people(&mut sections, &edits, &loader.sources, report);

    let mut ground = steps.worlds(&mut sections, loader, report);
    (town.worlds, town.cell_count) = (std::mem::take(&mut ground.worlds), ground.budget.0);
    (town.world_ids, town.closed) = (std::mem::take(&mut ground.ids), std::mem::take(&mut ground.closed));

    sections.npcs.iter_mut().chain(&mut sections.templates).for_each(respell_command_npc);
    let has_lost_places = !ground.unreadable.worlds.is_empty() || report.is_incomplete("world");
    let loose = std::mem::take(&mut sections.loose_schedules);
    let remoteness = |label: &str, named_at| remoteness(label, named_at, &sections.worlds, &loader.sources);
    let known = KnownPlaces {
        town: &town,
        unreadable: &ground.unreadable,
        has_lost_places,
        remoteness: &remoteness,
        sources: &loader.sources,
    };
    formats::join(loose, [&mut sections.npcs, &mut sections.templates], &sections.conditions, known, report);
    let templates = edit_people(&mut sections, &edits, &loader.sources, report);
    Assembled { town, sections, ground, templates }
}

pub(super) fn read_worlds(sections: &mut Sections, loader: &mut FileLoader, report: &mut Report) -> Worlds {
    let (budget, cell_edits) =
        (sections.map_worlds.budget.clone(), sections.cell_edits.iter().cloned().collect());
    let mut ground = Worlds { budget, cell_edits, door_points: sections.door_points(), ..Worlds::default() };
    sections.worlds.iter().for_each(|json| ground.read(json, sections.map_worlds.take(json), loader, report));
    ground.report_unused_cell_edits(report);
    ground
}

/// See [`Content::mentioned`].
fn mentioned(sections: &Sections, edits: &[Edit]) -> BTreeSet<Name> {
    let paths = of_section(edits, "worlds").chain(of_section(edits, "portals")).map(|edit| &edit.path);
    let targets = paths.flat_map(|path| path.split('/').next().into_iter().chain([&**path]));
    let painted = sections.cell_edits.iter().map(|edit| &*edit.world);
    let warps = sections.map_worlds.by_id.values().flat_map(|map| &map.warps).map(|warp| &*warp.to_world);
    targets.chain(painted).chain(warps).map(|name| composed(name).into()).collect()
}

/// How far a place is from the sheet that names it: the sheet's own mod comes first, then the town, then other mods, and
/// last what is built in play. So nothing that is added can make a bare name ambiguous.
fn remoteness(label: &str, named_at: Span, worlds: &[Json], sources: &Sources) -> u8 {
    let written_at = label.split_once('/').and_then(|(world, name)| {
        let world = worlds.iter().find(|json| *id_of(json) == *world)?;
        let mut places = world.given("places").into_iter().flat_map(Json::members);
        Some(places.find(|place| *place.key == *name).map_or(id_span(world), |place| place.key_span))
    });
    match sources.owner(written_at.unwrap_or(named_at)) {
        owner if owner == sources.owner(named_at) => 0,
        Owner::Town => 1,
        Owner::Mod(_) => 2,
        Owner::Patch => 3,
    }
}

fn edit_all_but_people(sections: &mut Sections, edits: &[Edit], sources: &Sources, report: &mut Report) {
    let mut editor = Editor::new(sources, report);
    for (name, table) in [("facts", &mut sections.facts), ("conditions", &mut sections.conditions)] {
        let mut json = JsonKind::Object(std::mem::take(table)).into();
        editor.edit(&mut json, of_section(edits, name), |_, _| ());
        if let JsonKind::Object(members) = json.kind {
            *table = members;
        }
    }
    if of_section(edits, "portals").next().is_some() {
        list_warps(sections, |id| of_section(edits, "portals").any(|edit| edit.path.starts_with(id)));
    }
    let mut removed = BTreeSet::from_iter(sections.worlds.iter().map(id_of));
    let Sections { worlds, portals, routines, events, meetings, story, promises, .. } = sections;
    for (name, list) in [
        ("worlds", worlds),
        ("portals", portals),
        ("routines", routines),
        ("events", events),
        ("meetings", meetings),
        ("story", story),
        ("promises", promises),
    ] {
        edit_list(&mut editor, list, of_section(edits, name), |_, _| ());
    }
    sections.worlds.iter().for_each(|json| _ = removed.remove(&id_of(json)));
    remove_portals_of(&removed, sections);
    // What is built in play comes last, so that building gives nothing else a new number.
    let turn = |span: Span| if *sources.owner(span) == Owner::Patch { span.file } else { 0 };
    sections.worlds.sort_by_key(|json| turn(id_span(json)));
    sections.portals.sort_by_key(|json| turn(json.get("from").unwrap_or(json).span));
}

/// Templates come first, so that a change to one reaches an NPC who has been changed herself.
fn edit_people(
    sections: &mut Sections,
    edits: &[Edit],
    sources: &Sources,
    report: &mut Report,
) -> BTreeMap<Name, Json> {
    sections.templates.iter_mut().for_each(inheritance::name_template_schedules);
    let mut editor = Editor::new(sources, report);
    edit_list(&mut editor, &mut sections.templates, of_section(edits, "templates"), |_, _| ());
    let template_edits = editor.into_edits_by_value();
    sections.templates.iter_mut().for_each(respell_command_npc);
    let templates = inheritance::resolve(sections.templates.clone(), report);

    // An edit may be to something that she inherits, which must not change for others.
    let write_out_template = |npc: &mut Json, edit: &Edit| {
        let removes_a_key = matches!(&edit.action, Action::Set(values) if values.members().iter().any(|one| one.value.is_null()));
        if (edit.path.contains('/') || removes_a_key)
            && let Some(template) = npc.given("template").and_then(|name| find_id(&templates, name.as_str()?))
        {
            *npc = inheritance::merged(npc, template);
        }
        // As in her own file, a schedule that she is given replaces her template's of the same id.
        if let (Action::Add(added, _), Some((_, "schedules"))) = (&edit.action, edit.path.split_once('/'))
            && let Some(Json { kind: JsonKind::List(schedules), .. }) = npc.get_mut("schedules")
        {
            let inherited =
                || templates.values().filter_map(|json| json.given("schedules")).flat_map(Json::one_or_many);
            schedules.retain(|own| {
                item_id(own).is_none_or(|id| item_id(added) != Some(id))
                    || inherited().all(|json| json.span != own.span)
            });
        }
    };
    // An NPC may be listed in either section, and a mod need not know which.
    let people = Vec::from_iter(edits.iter().filter(|edit| ["npcs", "entities"].contains(&edit.section)));
    let in_entities = BTreeSet::from_iter(sections.entities.iter().filter(|_| !people.is_empty()).map(id_of));
    let is_of_entities = |edit: &&Edit| {
        edit.section == "entities" || edit.path.split('/').next().is_some_and(|id| in_entities.contains(id))
    };
    let (of_entities, of_npcs): (Vec<_>, Vec<_>) = people.into_iter().partition(is_of_entities);
    let mut editor = Editor::new(sources, report).inheriting(&templates, template_edits);
    edit_list(&mut editor, &mut sections.entities, of_entities.into_iter(), write_out_template);
    edit_list(&mut editor, &mut sections.npcs, of_npcs.iter().copied(), write_out_template);
    if of_npcs.iter().any(|edit| edit.path.is_empty()) {
        sections.npcs.iter_mut().for_each(respell_command_npc);
    }
    templates
}

fn of_section<'e>(edits: &'e [Edit], name: &str) -> impl Iterator<Item = &'e Edit> {
    edits.iter().filter(move |edit| edit.section == name)
}

fn edit_list<'e>(
    editor: &mut Editor,
    list: &mut Vec<Json>,
    edits: impl Iterator<Item = &'e Edit>,
    prepare: impl Fn(&mut Json, &Edit),
) {
    let mut json = std::mem::take(list).into();
    editor.edit(&mut json, edits, prepare);
    if let JsonKind::List(items) = json.kind {
        *list = items;
    }
}

/// Moves into `portals` each cell of a map's warp whose id `is_wanted`.
fn list_warps(sections: &mut Sections, is_wanted: impl Fn(&str) -> bool) {
    for ((world, _), map) in &mut sections.map_worlds.by_id {
        for warp in &mut map.warps {
            for cell in std::mem::take(&mut warp.cells) {
                match warp.as_portal(world, cell) {
                    portal if item_id(&portal).is_some_and(|id| is_wanted(&id)) => {
                        sections.portals.push(portal)
                    }
                    _ => warp.cells.push(cell),
                }
            }
        }
    }
}

/// A world that is removed takes its doors with it.
fn remove_portals_of(worlds: &BTreeSet<Name>, sections: &mut Sections) {
    let is_gone = |portal: &Json, end| {
        portal
            .get(end)
            .and_then(|end| end.as_str()?.split_once('/'))
            .is_some_and(|(world, _)| worlds.contains(world))
    };
    sections.portals.retain(|portal| !is_gone(portal, "from") && !is_gone(portal, "to"));
    for map in sections.map_worlds.by_id.values_mut() {
        map.warps.retain(|warp| !worlds.contains(&warp.to_world));
    }
}
