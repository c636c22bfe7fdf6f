//! Gives one NPC a schedule of her own in place of one that she shares, with the same days.

use super::blocks::{DAY, in_usual_order, part_of, time_text};
use super::editor::{Editor, Position};
use super::schedules::{Layer, Npc, NpcSchedule, free_name, section};
use crate::author::Written;
use crate::content::Source;
use crate::text::{Json, Member};
use crate::time::{ClockTime, MINUTE};
use crate::{Content, Error};

/// Has her schedule use nothing that others have.
pub(super) fn make_own(editor: &mut Editor, npc: &Npc, index: usize) -> Result<(), Error> {
    let shared = npc.schedule(index)?;
    let (owner, mut copy) = (shared.owner(editor.into)?, copy_of(editor, shared)?);
    if shared.layers.iter().all(|layer| layer.shared_name().is_none()) {
        return Ok(());
    } else if section(owner) == "npcs" {
        copy.remove("id");
        ["use", "shift"].into_iter().for_each(|key| copy.push(key, Json::NULL));
        return editor.set(owner, &copy);
    }
    put_in_her_list(editor, npc, index, copy)
}

/// Puts a schedule that she inherits in her own list, where it can be moved. It still has the blocks that others have.
pub(super) fn list_as_own(editor: &mut Editor, npc: &Npc, index: usize) -> Result<(), Error> {
    let inherited = npc.schedule(index)?;

    match section(inherited.owner(editor.into)?) {
        "npcs" => Ok(()),
        "templates" if is_patched(editor, npc) => Ok(()),
        _ => put_in_her_list(editor, npc, index, reference_to(inherited)),
    }
}

/// Whether her edits are a mod's patch, which finds her template's schedules in her own list.
fn is_patched(editor: &Editor, npc: &Npc) -> bool {
    editor.into.mod_id.is_some() && editor.into.obstacle_in_place(&npc.written.json).is_some()
}

fn put_in_her_list(editor: &mut Editor, npc: &Npc, index: usize, replacement: Json) -> Result<(), Error> {
    let (replaced, her) = (&npc.schedules[index], &npc.written);
    let is_listed = |other: &&NpcSchedule| {
        other.layers.first().is_some_and(|top| matches!(section(&top.owner), "npcs" | "templates"))
    };
    let mut earlier = npc.schedules[..index].iter().filter(is_listed);
    let is_routine = section(replaced.owner(editor.into)?) == "routines";
    let no_routine = Json::object([("routine", Json::NULL)]);
    if is_patched(editor, npc) {
        let last = earlier.next_back().map(|other| ("after", other.layers[0].owner.name().into()));
        editor.add_patch_edit(
            &format!("{}/schedules", her.target),
            last.into_iter().chain([("add", replacement)]),
        );
        if is_routine {
            editor.add_patch_edit(&her.target, [("set", no_routine)]);
        }
        return Ok(());
    }
    // Her own schedules go before her template's, so those that went before this one become hers too.
    let goes_before = |other: &&NpcSchedule| {
        other.schedule.source == replaced.schedule.source && section(&other.layers[0].owner) == "templates"
    };
    let items = earlier.filter(goes_before).map(reference_to).chain([replacement]).collect();
    editor.add(her, "schedules", items, Position::Last)?;
    if is_routine { editor.set(her, &no_routine) } else { Ok(()) }
}

/// A schedule of hers that stands for an inherited one.
fn reference_to(inherited: &NpcSchedule) -> Json {
    let Layer { owner, blocks, .. } = &inherited.layers[0];
    let id = || Json::from(&inherited.schedule.id);
    let mut json = match section(owner) {
        "routines" => Json::object([("id", id())]),
        _ if blocks.is_empty() => return in_usual_order(owner.json.clone()),
        _ => settings(inherited),
    };
    json.push("use", id());
    json
}

/// A schedule with all its blocks written out.
pub(super) fn copy_of(editor: &Editor, shared: &NpcSchedule) -> Result<Json, Error> {
    let mut json = settings(shared);
    let filled = Vec::from_iter(shared.layers.iter().filter(|layer| !layer.blocks.is_empty()));
    let blocks = match filled[..] {
        [Layer { blocks, shift: 0, .. }] if blocks.len() == shared.schedule.blocks.len() => {
            blocks.iter().map(|block| block.json.clone()).collect()
        }
        _ => laid_out(editor, shared)?,
    };
    json.push("blocks", blocks);
    Ok(json)
}

/// All but its blocks, with what it takes from a routine.
fn settings(NpcSchedule { schedule, layers }: &NpcSchedule) -> Json {
    let written = |key| layers.iter().find_map(|layer| layer.owner.json.given(key)).cloned();
    let has_one_list = layers.iter().filter(|layer| !layer.blocks.is_empty()).count() == 1;
    let fields = [
        ("id", Some((&schedule.id).into())),
        ("source", (schedule.source != Source::Routine).then(|| schedule.source.name().into())),
        ("when", written("when").filter(|_| schedule.when.is_some())),
        (
            "partial",
            (schedule.partial != (schedule.source == Source::Calendar)).then(|| schedule.partial.into()),
        ),
        ("decide", schedule.at_dawn.then(|| "dawn".into())),
        ("full_day", written("full_day").filter(|_| has_one_list)),
        ("allow", written("allow")),
    ];
    Json::object(fields.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

/// The blocks of fragments, as they lie over each other.
fn laid_out(editor: &Editor, shared: &NpcSchedule) -> Result<Vec<Json>, Error> {
    let (blocks, day_start) = (&shared.schedule.blocks, editor.into.content.calendar.day_start.0 / MINUTE);
    let mut list = Vec::<Json>::new();
    for block in blocks.iter() {
        let (layer, index) =
            shared.origin(block).ok_or_else(|| Error::refused(editor.into.where_to_edit(block.span)))?;
        let Written { json, .. } = &shared.layers[layer].blocks[index];
        let parts = blocks.iter().filter(|other| other.span == block.span).count();
        let number = block.id.rsplit_once('/').map_or(1, |(_, number)| number.parse().unwrap_or(1));
        let mut part = part_of(json, number == 1 || parts == 1, number >= parts);
        part.remove("id");
        if block.written_id().parse::<ClockTime>().is_err() {
            let is_taken = |id: &str| {
                id != &*block.id && blocks.iter().any(|other| *other.id == *id)
                    || list.iter().any(|other| other.id().is_some_and(|own| **own == *id))
            };
            part.push("id", free_name(block.written_id(), is_taken));
        }
        let start = i64::from(block.start) + day_start;
        let start = if i64::from(block.start) < DAY { start % DAY } else { start };
        let end = start + i64::from(block.minutes);
        part.put(Member::new("from", time_text(start)));
        part.put(Member::new(
            "to",
            time_text(if end > DAY && block.minutes < DAY as u32 { end % DAY } else { end }),
        ));
        list.push(in_usual_order(part));
    }
    Ok(list)
}

/// Whether she tries the same schedules in both, in the same order and with the same times and places.
pub(super) fn has_same_days(npc: &str, contents: [&Content; 2]) -> bool {
    let [before, after] = contents.map(|content| {
        let def = content.entities.iter().find(|def| *def.id == *npc).and_then(|def| def.npc.as_ref());
        let mut schedules = Vec::from_iter(def.iter().flat_map(|def| def.schedules.iter()));
        schedules.sort_by_key(|schedule| schedule.source);
        Vec::from_iter(schedules.into_iter().map(|own| {
            let blocks = own
                .blocks
                .iter()
                .map(|block| (block.start, block.minutes, crate::digest::of_value(&block.at)));
            (own.id.clone(), own.source, own.partial, own.at_dawn, own.when.is_some(), Vec::from_iter(blocks))
        }))
    });
    before == after
}
