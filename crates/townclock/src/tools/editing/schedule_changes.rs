//! Carries out a change to one of an NPC's schedules.

use super::blocks::{BlockList, DAY, in_usual_order, time_of, time_text};
use super::change::ScheduleChange;
use super::editor::{Editor, Position};
use super::own_copy::copy_of;
use super::schedules::{Layer, Npc, NpcSchedule, free_name, section};
use crate::Error;
use crate::author::{TimeWriter, Written};
use crate::content::Block;
use crate::text::{Json, Member, TextEdit};

impl NpcSchedule<'_> {
    /// The layer whose text a change edits. It is `None` for a schedule or a block in another format.
    pub(super) fn layer_changed_by(&self, change: &ScheduleChange) -> Result<Option<&Layer>, Error> {
        let block = match *change {
            ScheduleChange::Retime { block, by } => self.edge_to_move(block, by)?.0,
            ScheduleChange::SetBlock { block, .. }
            | ScheduleChange::Split { block, .. }
            | ScheduleChange::RemoveBlock { block } => block,
            ScheduleChange::Copy => return Ok(None),
            _ => return Ok(self.layers.first()),
        };
        Ok(self.origin(self.block(block)?).map(|(layer, _)| &self.layers[layer]))
    }

    /// Where a block meets one that lies over it, the edge between them is the upper one's.
    fn edge_to_move(&self, index: usize, by: [i64; 2]) -> Result<(usize, [i64; 2]), Error> {
        let (block, layer) = (self.block(index)?, |block| self.origin(block).map(|(layer, _)| layer));
        let touches = |first: &Block, second: &Block| {
            i64::from(first.start + first.minutes) % DAY == i64::from(second.start) % DAY
        };
        let is_at_the_edge = |other| match by {
            [_, 0] => touches(other, block),
            [0, _] => touches(block, other),
            _ => false,
        };
        let upper =
            self.schedule.blocks.iter().position(|other| {
                is_at_the_edge(other) && layer(other).is_some() && layer(other) < layer(block)
            });
        Ok(upper.map_or((index, by), |upper| (upper, [by[1], by[0]])))
    }
}

pub(super) fn change_schedule(
    editor: &mut Editor,
    npc: &Npc,
    index: usize,
    change: &ScheduleChange,
) -> Result<(), Error> {
    let (schedule, into) = (npc.schedule(index)?, editor.into);
    let origin = |block| {
        let block = schedule.block(block)?;
        schedule.origin(block).ok_or_else(|| Error::refused(into.where_to_edit(block.span)))
    };
    let written = |(layer, index): (usize, usize)| &schedule.layers[layer].blocks[index];
    let list = |layer| BlockList::of(schedule, layer, editor);
    let list = match change {
        ScheduleChange::Retime { block, by } => {
            let (block, by) = schedule.edge_to_move(*block, *by)?;
            let (layer, index) = origin(block)?;
            let mut list = list(layer)?;
            list.retime(index, by);
            list
        }
        ScheduleChange::AddBlock { start, minutes, values } => {
            let mut list = schedule.owner(into).and_then(|_| list(0))?;
            list.add(*start, *minutes, values.clone());
            list
        }
        ScheduleChange::Split { block, at } => {
            let (layer, index) = origin(*block)?;
            let mut list = list(layer)?;
            list.split(index, *at)?;
            list
        }
        ScheduleChange::SetBlock { block, values } => {
            let origin = origin(*block)?;
            return editor.set(written(origin), &shifted(values, -schedule.layers[origin.0].shift));
        }
        ScheduleChange::RemoveBlock { block } => return editor.remove(written(origin(*block)?)),
        ScheduleChange::Set { values } => return editor.set(schedule.owner(into)?, values),
        ScheduleChange::Remove => return remove(editor, npc, schedule.owner(into)?),
        ScheduleChange::Copy => return copy(editor, npc, schedule),
        ScheduleChange::GoBefore { other } => return swap(editor, npc, [npc.schedule(*other)?, schedule]),
    };
    list.write(editor)
}

/// A block's fields, with its times some minutes later.
pub(super) fn shifted(values: &Json, minutes: i64) -> Json {
    let mut moved = values.clone();
    for key in ["from", "to"].into_iter().filter(|_| minutes != 0) {
        time_of(values, key)
            .into_iter()
            .for_each(|time| moved.put(Member::new(key, time_text((time + minutes).rem_euclid(DAY)))));
    }
    moved
}

/// Puts it first, so that it wins on its days.
pub(super) fn add_schedule(editor: &mut Editor, npc: &Npc, values: &Json) -> Result<(), Error> {
    keep_ids(editor, &npc.written)?;
    editor.add(&npc.written, "schedules", vec![with_free_id(npc, values.clone(), "")], Position::First)
}

/// The copy goes just before the original, so her days stay as they are until it is changed.
fn copy(editor: &mut Editor, npc: &Npc, schedule: &NpcSchedule) -> Result<(), Error> {
    let (owner, her) = (schedule.owner(editor.into)?, &npc.written);
    if !schedule.is_hers() {
        return Err(Error::refused("events and meetings are the town's, so one NPC cannot have a copy"));
    }
    // One that uses what has its own name only stands for that.
    let is_written_out = section(owner) != "routines" && owner.json.given("use") != owner.json.get("id");
    let json = if is_written_out { owner.json.clone() } else { copy_of(editor, schedule)? };
    keep_ids(editor, her)?;
    editor.add(her, "schedules", vec![with_free_id(npc, json, "_copy")], Position::Before(owner))
}

fn with_free_id(npc: &Npc, mut json: Json, suffix: &str) -> Json {
    let wanted = format!("{}{suffix}", json.id().map_or("new", |id| id));
    json.put(Member::new(
        "id",
        free_name(&wanted, |id| npc.schedules.iter().any(|other| *other.schedule.id == *id)).into(),
    ));
    in_usual_order(json)
}

fn remove(editor: &mut Editor, npc: &Npc, schedule: &Written) -> Result<(), Error> {
    if section(schedule) != "routines" {
        list_owner(editor, schedule)
            .into_iter()
            .try_for_each(|owner| keep_ids_from(editor, &owner, schedule))?;
        return editor.remove(schedule);
    }
    let no_routine = Json::object([("routine", Json::NULL)]);
    match npc.written.json.given("routine") {
        Some(_) => editor.set(&npc.written, &no_routine),
        None if editor.into.mod_id.is_some() => {
            editor.add_patch_edit(&npc.written.target, [("set", no_routine)]);
            Ok(())
        }
        None => Err(Error::refused(format!(
            "the template of `{}` names this routine; a schedule above it can take its days",
            npc.id
        ))),
    }
}

fn swap(editor: &mut Editor, npc: &Npc, pair: [&NpcSchedule; 2]) -> Result<(), Error> {
    let [first, second] = [pair[0].owner(editor.into)?, pair[1].owner(editor.into)?];
    if !pair.iter().all(|one| one.is_hers()) {
        return Err(Error::refused("meetings go before an NPC's own schedules, and events after them"));
    }
    keep_ids(editor, &npc.written)?;
    editor.swap(&npc.written, "schedules", [first, second])
}

/// The NPC or the template that lists a schedule.
fn list_owner(editor: &Editor, schedule: &Written) -> Option<Written> {
    let section = ["npcs", "templates"].into_iter().find(|&own| own == section(schedule))?;
    editor.into.written.item(section, schedule.target.split('/').nth(1)?)
}

/// A schedule with no id goes by its number, which saves, mods and its dice know it by. So before it moves, that is written down.
fn keep_ids(editor: &mut Editor, owner: &Written) -> Result<(), Error> {
    owner.items("schedules").iter().try_for_each(|schedule| editor.pin_id(schedule))
}

/// The same, for those that follow one.
fn keep_ids_from(editor: &mut Editor, owner: &Written, gone: &Written) -> Result<(), Error> {
    let schedules = owner.items("schedules");
    schedules
        .iter()
        .skip_while(|other| other.target != gone.target)
        .skip(1)
        .try_for_each(|later| editor.pin_id(later))
}

/// Moves a command's or a block record's times, which are all of those that can be edited.
pub(super) fn retime_other_format(
    editor: &Editor,
    schedule: &NpcSchedule,
    index: usize,
    [start_by, end_by]: [i64; 2],
) -> Result<Vec<TextEdit>, Error> {
    let (block, old) = (schedule.block(index)?, &schedule.schedule.blocks);
    let edges =
        |block: &Block| [block.start, block.start + block.minutes].map(|minute| i64::from(minute) % DAY);
    let mut new = old.to_vec();
    for (number, other) in new.iter_mut().enumerate() {
        let follows = |edge: usize, by| if edges(other)[edge] == edges(block)[1 - edge] { by } else { 0 };
        let [start_by, end_by] =
            if number == index { [start_by, end_by] } else { [follows(0, end_by), follows(1, start_by)] };
        let minutes =
            u32::try_from(i64::from(other.minutes) - start_by + end_by).ok().filter(|&minutes| minutes > 0);
        other.minutes = minutes.ok_or_else(|| {
            Error::refused(format!("that would leave no time for the block `{}`", other.id))
        })?;
        other.start = (i64::from(other.start) + start_by).rem_euclid(2 * DAY) as u32;
    }
    if !editor.into.owns(block.span) {
        return Err(Error::refused(editor.into.where_to_edit(block.span)));
    }
    TimeWriter::new(editor.into.content)
        .edits(|writer| writer.retime(None, old, &new))
        .map_err(Error::refused)
}
