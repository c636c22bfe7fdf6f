//! Writes new times for blocks back into their files, in whichever format those are.

use std::collections::{BTreeMap, BTreeSet};

use super::formats::spelling::is_same_name;
use crate::content::{Block, Content};
use crate::text::{Json, Locator, Member, Sources, Span, TextEdit, set_member};
use crate::time::{ClockTime, DAY_MINUTES, MINUTE};

const DAY: i64 = DAY_MINUTES as i64;

/// An error says why the change must be made by hand, and where.
type Written<T = ()> = Result<T, String>;

/// Collects the edits of one change at a time. It indexes each file once, so reuse it.
pub(crate) struct TimeWriter<'a> {
    sources: &'a Sources,
    locator: Locator<'a>,
    /// In minutes since midnight.
    day_start: i64,
    /// Caches [`Sources::edited_in`].
    programs: BTreeMap<u32, Option<String>>,
    edits: Vec<TextEdit>,
}

/// An object as it stands in its file.
struct Object {
    span: Span,
    text: String,
    /// Its spans are within `text`.
    json: Json,
}

/// The blocks of one schedule, while their new times are being written.
struct BlockList<'b> {
    /// The schedule, if it has a `use`.
    user: Option<Object>,
    new: &'b [Block],
    moves_own_block: bool,
    /// The starts and ends that have been moved, each as its old and its new minute of the day.
    written: BTreeSet<[i64; 2]>,
    /// Those that are right only if a neighbour's is moved alike, each with its block.
    implied: Vec<([i64; 2], Span)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
}

/// How an object writes its times.
#[derive(Clone, Copy, PartialEq)]
enum Format {
    Native,
    Command,
    Record,
}

impl<'a> TimeWriter<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self {
            sources: &content.sources,
            locator: content.sources.locator(),
            day_start: content.calendar.day_start.0 / MINUTE,
            programs: BTreeMap::new(),
            edits: Vec::new(),
        }
    }

    /// Returns the edits that `write` asks for, in the order of the files.
    pub fn edits(&mut self, write: impl FnOnce(&mut Self) -> Written) -> Written<Vec<TextEdit>> {
        let written = write(self);
        let mut edits = std::mem::take(&mut self.edits);
        written?;
        edits.sort_by(|one, other| (&one.file, one.bytes.start).cmp(&(&other.file, other.bytes.start)));
        edits.dedup();
        match edits.windows(2).find(|pair| pair[0].overlaps(&pair[1])) {
            Some([one, _]) => {
                Err(format!("the time at {}:{} is used twice, and must differ", one.file, one.line))
            }
            _ => Ok(edits),
        }
    }

    /// Sets a whole number of a block or an override.
    pub fn set_number(&mut self, span: Span, key: &str, number: u32) -> Written {
        let object = self.object(span)?;
        self.set(&object, &object.json, (key, &number.to_string()), "")
    }

    /// Gives blocks the times of `new`, which has the same blocks in the same order. `schedule` is the one that has them.
    pub fn retime(&mut self, schedule: Option<Span>, old: &[Block], new: &[Block]) -> Written {
        let user =
            schedule.and_then(|span| self.object(span).ok()).filter(|own| own.json.given("use").is_some());
        let is_changed = |(old, new): &(&Block, &Block)| (old.start, old.minutes) != (new.start, new.minutes);
        let mut list =
            BlockList { user, new, moves_own_block: false, written: BTreeSet::new(), implied: Vec::new() };
        list.moves_own_block = old.iter().zip(new).filter(is_changed).any(|(old, _)| !list.is_used(old));
        for (index, pair @ (old, block)) in old.iter().zip(new).enumerate() {
            if old.jitter != block.jitter {
                self.set_number(old.span, "jitter", block.jitter)?;
            }
            if is_changed(&pair) {
                self.retime_block(&mut list, old, index)?;
            }
        }
        let unwritten = list.implied.iter().find(|(moved, _)| !list.written.contains(moved));
        unwritten.map_or(Ok(()), |&(_, span)| Err(self.not_written(span)))
    }

    fn retime_block(&mut self, list: &mut BlockList, old: &Block, index: usize) -> Written {
        let (block, is_used) = (&list.new[index], list.is_used(old));
        let ends = [old, block].map(|block| Edge::End.of(block) % DAY);
        let next = list.new.iter().find(|next| Edge::Start.of(next) % DAY == ends[1]);
        // A used block that ended by itself does not grow to meet one that lies over it.
        let may_be_followed =
            |next| !is_used || list.is_used(next) || Edge::End.of(block) <= Edge::End.of(old);
        let runs_to_next = old.is_open && next.is_some_and(may_be_followed);
        if runs_to_next && old.start == block.start {
            list.implied.push((ends, old.span));
            return Ok(());
        }
        let (object, offset) =
            (self.object(old.span)?, self.day_start - if is_used { list.shift() } else { 0 });
        let mut times = Edge::BOTH.map(|edge| object.time(edge));
        for edge in Edge::BOTH.into_iter().filter(|edge| edge.of(old) != edge.of(block)) {
            let (from, to, time) = (edge.of(old), edge.of(block), &mut times[edge as usize]);
            let (moved, outward) = ([from % DAY, to % DAY], if edge == Edge::Start { -1 } else { 1 });
            // A block that lies over it may hide some of its written minutes, and gives those back as it moves.
            let hidden = time.map(|time| (outward * (time - offset - from)).rem_euclid(DAY));
            let gained = outward * (to - from);
            let follows = match hidden {
                Some(hidden) => hidden > gained.max(0),
                None if old.is_open => runs_to_next,
                None => gained < 0 || list.new[index + 1..].iter().any(|part| part.span == old.span),
            };
            if follows {
                list.implied.push((moved, old.span));
                continue;
            }
            *time = Some(match (*time, hidden) {
                // It might grow into a block of its own list that was wholly hidden.
                _ if is_used && gained > 0 && list.moves_own_block => return Err(self.not_written(old.span)),
                (Some(time), Some(0)) => edge.moved(time, to - from),
                (None, _) if edge == Edge::End && old.is_open => (to + offset).rem_euclid(DAY),
                _ => return Err(self.not_written(old.span)),
            });
            list.written.insert(moved);
        }
        // The last of a schedule's own blocks ends as a used one next starts, which may now be another.
        if runs_to_next && block.start < old.start && !is_used && next.is_some_and(|next| list.is_used(next))
        {
            times[1] = Some((ends[1] + offset).rem_euclid(DAY));
        }
        self.write_times(&object, times, block.minutes == DAY_MINUTES)
    }

    fn not_written(&mut self, block: Span) -> String {
        format!("that time is not written in the block at {}", self.place(block))
    }

    fn write_times(
        &mut self,
        object: &Object,
        [start, mut end]: [Option<i64>; 2],
        is_all_day: bool,
    ) -> Written {
        if let (Some(start), Some(end)) = (start, &mut end) {
            // An end must not be written at its start, or more than a day after it.
            *end -= if *end - start > DAY { DAY } else { 0 };
            *end += if *end <= start && is_all_day { DAY } else { 0 };
        }
        for (edge, time) in [(Edge::Start, start), (Edge::End, end)] {
            if let Some(time) = time.filter(|&time| Some(time) != object.time(edge)) {
                self.write_time(object, edge, time)?;
            }
        }
        Ok(())
    }

    fn write_time(&mut self, object: &Object, edge: Edge, time: i64) -> Written {
        let (json, format) = (&object.json, object.format());
        let key = spelt(json, format.key(edge)).to_owned();
        match (format, json.get(&key)) {
            (Format::Native, _) => {
                let hour = json.get("from").and_then(Json::as_str).and_then(|from| from.split(':').next());
                let width = hour.map_or(2, |hour| hour.trim().len());
                self.set(object, json, (&key, &format!("\"{:0width$}:{:02}\"", time / 60, time % 60)), "from")
            }
            (Format::Command, _) if edge == Edge::Start => {
                self.write_parts(object, json, ["start_hour", "start_minute"], time)
            }
            (Format::Command, _) => Err(format!("the command at {} has no end", self.place(object.span))),
            (Format::Record, Some(parts)) if parts.is_object() => {
                self.write_parts(object, parts, ["Hour", "Minute"], time % DAY)
            }
            (Format::Record, _) => {
                let parts = format!("{{\"Hour\": {}, \"Minute\": {}}}", time % DAY / 60, time % 60);
                self.set(object, json, (&key, &parts), spelt(json, "StartTime"))
            }
        }
    }

    fn write_parts(&mut self, object: &Object, parts: &Json, keys: [&str; 2], time: i64) -> Written {
        let keys = keys.map(|key| spelt(parts, key));
        for (key, number) in keys.into_iter().zip([time / 60, time % 60]) {
            if parts.get(key).and_then(Json::as_integer).unwrap_or(0) != number.into() {
                self.set(object, parts, (key, &number.to_string()), keys[0])?;
            }
        }
        Ok(())
    }

    /// `json` is the object itself, or one within it.
    fn set(&mut self, object: &Object, json: &Json, member: (&str, &str), after: &str) -> Written {
        let Some((bytes, new_text)) = set_member(&object.text, json, member, after) else {
            return Err(format!("`{}` is not written at {}", member.0, self.place(object.span)));
        };
        let start = object.span.start as usize;
        let span = Span::new(object.span.file, start + bytes.start..start + bytes.end);
        self.edits.push(self.locator.replace(span, new_text));
        Ok(())
    }

    fn object(&mut self, span: Span) -> Written<Object> {
        let program = self.programs.entry(span.file).or_insert_with(|| self.sources.edited_in(span.file));
        if let Some(program) = program {
            let origin = self.locator.origin(span);
            let row = origin.field.split(',').next().unwrap_or_default();
            return Err(format!("edit {row} of {} in {program}", origin.file));
        }
        let text = self.locator.text(span).to_owned();
        let json = Json::parse_object(&text).map_err(|_| "the block is not written in any file")?;
        Ok(Object { span, text, json })
    }

    fn place(&mut self, span: Span) -> String {
        let (file, line, _) = self.locator.position(span);
        format!("{file}:{line}")
    }
}

impl BlockList<'_> {
    /// Whether the schedule has this block through `use`.
    fn is_used(&self, Block { span, .. }: &Block) -> bool {
        self.user.as_ref().is_some_and(|user| !user.span.holds(*span))
    }

    /// The minutes by which the schedule moves the blocks that it uses.
    fn shift(&self) -> i64 {
        self.user.as_ref().and_then(|user| user.json.get("shift")?.as_integer()).unwrap_or(0) as i64
    }
}

impl Object {
    fn format(&self) -> Format {
        let has_start = |format: &Format| self.json.get(spelt(&self.json, format.key(Edge::Start))).is_some();
        [Format::Native, Format::Command, Format::Record]
            .into_iter()
            .find(has_start)
            .unwrap_or(Format::Native)
    }

    /// In minutes since midnight, as it is written.
    fn time(&self, edge: Edge) -> Option<i64> {
        let format = self.format();
        let json = self.json.get(spelt(&self.json, format.key(edge)))?;
        let of_parts = |parts: &Json, [hour, minute]: [&str; 2]| {
            let number = |key| Some(parts.get(spelt(parts, key))?.as_integer()? as i64);
            Some(number(hour)? * 60 + number(minute).unwrap_or(0))
        };
        match format {
            Format::Native => Some(json.as_str()?.parse::<ClockTime>().ok()?.0 / MINUTE),
            Format::Command => {
                of_parts(&self.json, ["start_hour", "start_minute"]).filter(|_| edge == Edge::Start)
            }
            Format::Record => of_parts(json, ["Hour", "Minute"]),
        }
    }
}

impl Format {
    fn key(self, edge: Edge) -> &'static str {
        let keys = match self {
            Self::Native => ["from", "to"],
            Self::Command => ["start_hour"; 2],
            Self::Record => ["StartTime", "EndTime"],
        };
        keys[edge as usize]
    }
}

impl Edge {
    const BOTH: [Self; 2] = [Self::Start, Self::End];

    /// In minutes after the game day begins.
    fn of(self, block: &Block) -> i64 {
        i64::from(block.start + if self == Self::End { block.minutes } else { 0 })
    }

    /// Moves a written time. It goes past `24:00` only if it was written so.
    fn moved(self, time: i64, by: i64) -> i64 {
        let last = if self == Self::End { DAY } else { DAY - 1 };
        let wraps = time + by < 0 || time <= last && time + by > last || time + by >= 2 * DAY;
        if wraps { (time + by).rem_euclid(DAY) } else { time + by }
    }
}

/// A key as an object spells it, or as given if the object lacks it. Native keys have one spelling.
fn spelt<'k>(object: &'k Json, key: &'k str) -> &'k str {
    let is_same = |member: &&Member| !["from", "to"].contains(&key) && is_same_name(&member.key, key);
    object.members().iter().find(is_same).map_or(key, |member| &member.key)
}
