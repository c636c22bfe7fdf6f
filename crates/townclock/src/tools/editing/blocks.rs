//! Moves, adds and splits the blocks of one written list. Neighbours give way or follow, so none comes to overlap.

use super::editor::{Editor, Position};
use super::schedules::{Layer, NpcSchedule, free_name, section};
use super::style::rank;
use crate::Error;
use crate::content::Block;
use crate::text::{Json, JsonKind, Member};
use crate::time::{ClockTime, DAY_MINUTES, MINUTE};

pub(super) const DAY: i64 = DAY_MINUTES as i64;

/// A layer's blocks while their times change.
pub(super) struct BlockList<'a> {
    layer: &'a Layer,
    /// In minutes since midnight.
    day_start: i64,
    old: Vec<Timed>,
    /// Those of `old`, in the same order, and then the new ones.
    new: Vec<Timed>,
}

#[derive(Clone)]
struct Timed {
    json: Json,
    /// In minutes since midnight, as it is written.
    start: i64,
    minutes: i64,
}

/// A written time, in minutes since midnight.
pub(super) fn time_of(block: &Json, key: &str) -> Option<i64> {
    Some(block.given(key)?.as_str()?.parse::<ClockTime>().ok()?.0 / MINUTE)
}

pub(super) fn time_text(minutes: i64) -> Json {
    ClockTime(minutes * MINUTE).to_string().into()
}

impl Timed {
    fn end(&self) -> i64 {
        self.start + self.minutes
    }

    fn name(&self) -> String {
        self.json.id().map_or_else(|| ClockTime(self.start * MINUTE).to_string(), |id| id.to_string())
    }
}

/// The minutes from a start to the next of a list's.
fn minutes_to_next(list: &[Timed], start: i64) -> i64 {
    list.iter().map(|other| (other.start - start - 1).rem_euclid(DAY) + 1).min().unwrap_or(DAY)
}

impl<'a> BlockList<'a> {
    pub fn of(schedule: &'a NpcSchedule, layer: usize, editor: &Editor) -> Result<Self, Error> {
        let (into, layer) = (editor.into, &schedule.layers[layer]);
        let day_start = into.content.calendar.day_start.0 / MINUTE;
        let timed = layer.blocks.iter().map(|block| {
            let start = time_of(&block.json, "from")
                .ok_or_else(|| Error::refused(into.where_to_edit(block.json.span)))?;
            let (start, minutes) = match time_of(&block.json, "to") {
                Some(DAY) if start == 0 => (day_start, DAY),
                Some(end) => (start, (end - start - 1).rem_euclid(DAY) + 1),
                None => (start, 0),
            };
            Ok(Timed { json: block.json.clone(), start, minutes })
        });
        let mut old = timed.collect::<Result<Vec<_>, Error>>()?;
        let last_start = old.iter().map(|block| (block.start - day_start).rem_euclid(DAY)).max();
        for index in 0..old.len() {
            let Timed { start, minutes: 0, ref json } = old[index] else { continue };
            // Among several layers, the last block ends where one beneath it starts.
            let end_of = |part: &Block| {
                (i64::from(part.start + part.minutes) + day_start - layer.shift - start - 1).rem_euclid(DAY)
                    + 1
            };
            let parts = schedule.schedule.blocks.iter().filter(|part| part.span == json.span && part.is_open);
            let laid =
                parts.map(end_of).max().filter(|_| Some((start - day_start).rem_euclid(DAY)) == last_start);
            old[index].minutes = laid.unwrap_or(DAY).min(minutes_to_next(&old, start));
        }
        Ok(Self { layer, day_start, new: old.clone(), old })
    }

    /// Moves a block's start and its end by some minutes each. A neighbour that touches an edge goes with it.
    pub fn retime(&mut self, index: usize, [start_by, end_by]: [i64; 2]) {
        let block = self.new[index].clone();
        if self.new.len() == 1 && block.json.given("to").is_none() && block.minutes == DAY {
            self.new[index].start = self.moved(block.start, if start_by == 0 { end_by } else { start_by });
            return;
        }
        for other in (0..self.new.len()).filter(|&other| other != index) {
            let Timed { start, minutes, .. } = self.new[other];
            let pushed = |gap: i64, by: i64| {
                if gap.rem_euclid(DAY) == 0 { by } else { (by - gap.rem_euclid(DAY)).max(0) }
            };
            let (at_end, at_start) =
                (pushed(block.start - start - minutes, -start_by), pushed(start - block.end(), end_by));
            (self.new[other].start, self.new[other].minutes) =
                (self.moved(start, at_start), minutes - at_end - at_start);
        }
        (self.new[index].start, self.new[index].minutes) =
            (self.moved(block.start, start_by), block.minutes - start_by + end_by);
    }

    /// Adds a block, which takes its minutes from any that had them. `start` is in minutes since her day began.
    pub fn add(&mut self, start: i64, minutes: i64, mut json: Json) {
        let start = self.as_written(start);
        let mut runs_to_next = false;
        for index in 0..self.old.len() {
            let (before, other) = ((start - self.old[index].start).rem_euclid(DAY), self.old[index].clone());
            let after = (other.start - start).rem_euclid(DAY);
            if 0 < before && before < other.minutes {
                runs_to_next = other.json.given("to").is_none();
                if before + minutes < other.minutes {
                    self.split_after(index, before + minutes);
                }
                self.new[index].minutes = before;
            }
            if after < minutes {
                runs_to_next = other.json.given("to").is_none();
                let lost = minutes - after;
                self.new[index].start = self.moved(other.start, lost);
                self.new[index].minutes -= lost;
            }
        }
        if !runs_to_next {
            json.push("to", time_text(self.end_text(start, minutes, None)));
        }
        self.new.push(Timed { json, start, minutes });
    }

    /// Cuts a block in two. `at` is in minutes since her day began.
    pub fn split(&mut self, index: usize, at: i64) -> Result<(), Error> {
        let (block, at) = (&self.old[index], self.as_written(at));
        let minutes = (at - block.start).rem_euclid(DAY);
        if minutes == 0 || minutes >= block.minutes {
            return Err(Error::refused(format!("that time is not within the block `{}`", block.name())));
        }
        self.split_after(index, minutes);
        Ok(())
    }

    fn split_after(&mut self, index: usize, minutes: i64) {
        let block = self.new[index].clone();
        let mut json = part_of(&block.json, false, true);
        if let Some(id) =
            json.remove("id").filter(|id| id.as_str().is_some_and(|id| id.parse::<ClockTime>().is_err()))
        {
            json.push(
                "id",
                free_name(id.as_str().unwrap_or_default(), |id| {
                    self.new.iter().any(|other| other.name() == id)
                }),
            );
        }
        self.new[index] = Timed { json: part_of(&block.json, true, false), start: block.start, minutes };
        self.new.push(Timed {
            json,
            start: self.moved(block.start, minutes),
            minutes: block.minutes - minutes,
        });
    }

    pub fn write(self, editor: &mut Editor) -> Result<(), Error> {
        if let Some(block) = self.new.iter().find(|block| !(1..=DAY).contains(&block.minutes)) {
            let fault = if block.minutes > DAY { "make longer than a day" } else { "leave no time for" };
            return Err(Error::refused(format!("that would {fault} the block `{}`", block.name())));
        }
        for (index, written) in self.layer.blocks.iter().enumerate() {
            let mut values = self.with_times(index);
            let gone =
                written.json.members().iter().filter(|old| self.new[index].json.get(&old.key).is_none());
            gone.for_each(|old| values.push(old.key.clone(), Json::NULL));
            editor.set(written, &values)?;
        }
        let mut added = Vec::from_iter(self.old.len()..self.new.len());
        if added.is_empty() {
            return Ok(());
        } else if section(&self.layer.owner) == "meetings" {
            return Err(Error::refused("a meeting is one block"));
        }
        let order = |block: &Timed| (block.start - self.day_start).rem_euclid(DAY);
        added.sort_by_key(|&index| order(&self.new[index]));
        let earlier =
            (0..self.old.len()).filter(|&index| order(&self.new[index]) < order(&self.new[added[0]]));
        let last = earlier.max_by_key(|&index| order(&self.new[index]));
        let position = last.map_or(Position::First, |index| Position::After(&self.layer.blocks[index]));
        let items = added.into_iter().map(|index| self.new_item(index, editor)).collect();
        editor.add(&self.layer.owner, "blocks", items, position)
    }

    fn new_item(&self, index: usize, editor: &Editor) -> Json {
        let (mut json, name) = (self.with_times(index), self.new[index].name());
        // A block that a mod has moved still goes by its old start.
        let is_taken = |id: &str| {
            let keeps_name =
                |old: &&Timed| old.json.id().is_some() || editor.into.obstacle_in_place(&old.json).is_some();
            self.old.iter().filter(keeps_name).any(|old| old.name() == id)
        };
        if is_taken(&name) {
            json.put(Member::new("id", free_name(&name, is_taken).into()));
        }
        in_usual_order(json)
    }

    /// A block's fields, with the times that must be written.
    fn with_times(&self, index: usize) -> Json {
        let (Timed { json, start, minutes }, old) = (&self.new[index], self.old.get(index));
        let (mut json, written_end) = (json.clone(), time_of(json, "to"));
        let ends_as_before = old.is_some_and(|old| (old.end() - start - minutes) % DAY == 0);
        let is_same = ends_as_before && old.is_some_and(|old| old.start == *start);
        let was_whole_day = old.is_some_and(|old| Some(old.start) != time_of(&old.json, "from"));
        if old.is_none_or(|old| old.start != *start) || was_whole_day && !is_same {
            let is_short =
                json.get("from").and_then(Json::as_str).is_some_and(|text| text.find(':') == Some(1));
            let text =
                if is_short { format!("{}:{:02}", start / 60, start % 60).into() } else { time_text(*start) };
            json.put(Member::new("from", text));
        }
        let next = start + minutes_to_next(&self.new, *start);
        let has_same_next =
            old.is_some_and(|old| (old.start + minutes_to_next(&self.old, old.start) - next) % DAY == 0);
        let needs_end = match written_end {
            Some(_) => {
                !is_same && (!ends_as_before || was_whole_day || old.is_some_and(|old| old.minutes == DAY))
            }
            None => next != start + minutes && !(ends_as_before && has_same_next),
        };
        if needs_end {
            json.put(Member::new("to", time_text(self.end_text(*start, *minutes, written_end))));
        }
        json
    }

    /// An end goes past `24:00` only if it must, or was written so.
    fn end_text(&self, start: i64, minutes: i64, written: Option<i64>) -> i64 {
        let (end, runs_on) =
            (start + minutes, start >= DAY || minutes == DAY || written.is_some_and(|end| end > DAY));
        if end <= DAY || runs_on && end < 2 * DAY { end } else { end % DAY }
    }

    /// A start that is pushed over midnight stays in its own day's night.
    fn moved(&self, start: i64, by: i64) -> i64 {
        let may_pass_midnight = start >= DAY || self.day_start == 0 && self.old.len() > 1;
        (start + by).rem_euclid(if may_pass_midnight && start + by >= 0 && by < DAY / 2 {
            2 * DAY
        } else {
            DAY
        })
    }

    fn as_written(&self, since_day_start: i64) -> i64 {
        (since_day_start + self.day_start - self.layer.shift).rem_euclid(DAY)
    }
}

/// One part of a block that is cut up. Each effect is still delivered once, and she does not set off early for a later part.
pub(super) fn part_of(block: &Json, is_first: bool, is_last: bool) -> Json {
    let mut part = block.clone();
    for (key, has_effects) in [("on_start", is_first), ("on_arrive", is_first), ("on_end", is_last)] {
        let Some(hook) = part.get_mut(key).filter(|hook| !has_effects && hook.given("call").is_some()) else {
            continue;
        };
        let calls = hook.given("call").map_or(&[][..], Json::one_or_many);
        let is_state = |call: &&Json| call.given("once").is_none_or(|once| once.as_bool() == Some(false));
        match Vec::from_iter(calls.iter().filter(is_state).cloned()) {
            kept if kept.len() == calls.len() => {}
            kept if kept.is_empty() => _ = hook.remove("call"),
            kept => hook.put(Member::new("call", kept.into())),
        }
        if hook.members().is_empty() {
            part.remove(key);
        }
    }
    if !is_first {
        part.remove("jitter");
        if part.get("timing").and_then(Json::as_str) == Some("arrive") {
            part.remove("timing");
        }
    }
    part
}

pub(super) fn in_usual_order(mut object: Json) -> Json {
    if let JsonKind::Object(members) = &mut object.kind {
        members.sort_by_key(|member| rank(&member.key));
    }
    object
}
