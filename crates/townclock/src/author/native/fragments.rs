//! Where a schedule's blocks come from: its own `blocks`, and the schedules and routines that it names in `use`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::block_errors::marked;
use super::block_layout::BlockLayout;
use super::reader::ContentReader;
use crate::author::report::keys;
use crate::author::schema::fields;
use crate::content::{Block, Schedule, Unknown};
use crate::text::{Code, Finding, Json, Name};
use crate::time::DAY_MINUTES;

#[derive(Clone, Default)]
pub(super) struct BlockSource {
    pub layout: BlockLayout,
    /// The routine, if `use` names just one. Its `source`, `when`, `decide` and `partial` are inherited.
    pub routine: Option<Arc<Schedule>>,
}

/// Schedules that may `use` each other.
pub(super) struct Siblings<'j> {
    pub items: &'j [&'j Json],
    pub ids: BTreeMap<Name, usize>,
    /// Those that have been read already: an NPC's command lists, and her template's schedules.
    pub others: &'j [Arc<Schedule>],
    pub kind: &'static str,
}

impl Siblings<'_> {
    /// A schedule that names itself means the routine of that name.
    fn named_by(&self, user: usize, name: &Json) -> Option<usize> {
        self.ids.get(name.as_str()?).copied().filter(|&other| other != user)
    }
}

pub(super) fn uses(schedule: &Json) -> &[Json] {
    schedule.given("use").map_or(&[], Json::one_or_many)
}

impl ContentReader<'_> {
    /// Finds each schedule's blocks, after those of the siblings that it uses. It keeps its own stack, since a chain of
    /// `use` may be very long.
    pub(super) fn block_sources(&mut self, siblings: &Siblings) -> Vec<BlockSource> {
        let (count, what) = (siblings.items.len(), format!("a {}", siblings.kind));
        let (mut found, mut is_begun) = (vec![None; count], vec![false; count]);
        let mut stack = Vec::from_iter((0..count).rev());
        while let Some(index) = stack.pop() {
            let json = siblings.items[index];
            if !std::mem::replace(&mut is_begun[index], true) {
                let used = uses(json).iter().filter_map(|name| siblings.named_by(index, name));
                stack.push(index);
                stack.extend(used.filter(|&other| !is_begun[other]));
            } else if found[index].is_none() {
                let mark = self.report.mark();
                let object = self.report.object(json, &what, &[fields::SCHEDULE, fields::OWN_SCHEDULE]);
                let fragment =
                    |reader: &mut Self, name: &Json| reader.fragment(name, index, siblings, &found);
                let mut source =
                    object.and_then(|json| self.block_source(json, &what, fragment)).unwrap_or_default();
                source.layout.blocks =
                    marked(source.layout.blocks, self.report.catch_since(mark, Unknown::Times));
                found[index] = Some(source);
            }
        }
        found.into_iter().flatten().collect()
    }

    /// `fragment` finds what an item of `use` names.
    pub(super) fn block_source(
        &mut self,
        json: &Json,
        what: &str,
        fragment: impl Fn(&mut Self, &Json) -> Option<BlockSource>,
    ) -> Option<BlockSource> {
        let (names, shift) = (uses(json), json.given("shift").and_then(|shift| self.shift(shift, json)));
        if names.is_empty() {
            let blocks = self.report.required(json, &format!("{what} with no `use`"), "blocks")?;
            return Some(BlockSource { layout: self.blocks(blocks, json.span), routine: None });
        }
        let own =
            json.given("blocks").map(|blocks| self.blocks(blocks, json.span).blocks).unwrap_or_default();
        let used = crate::author::values::all(names.iter().map(|name| fragment(self, name)))?;
        if let ([only], [], 0) = (&used[..], &own[..], shift.unwrap_or(0)) {
            return Some(only.clone());
        }
        // A block that could not be read may have had any minute, whatever lies over those that could.
        let lists = used.iter().map(|one| &one.layout.blocks).chain([&own]);
        let errors = lists.flat_map(|blocks| blocks.iter()).flat_map(|block: &Block| &block.errors);
        let lost = Vec::from_iter(errors.filter(|error| error.unknown > Unknown::Places).copied());
        let routine = used[0].routine.clone().filter(|_| used.len() == 1);
        if used.len() > 1 {
            names.iter().zip(&used).for_each(|(name, one)| self.warn_of_unused_condition(name, one));
        }
        let below = used.iter().map(|one| self.shifted(&one.layout.blocks, shift.unwrap_or(0)));
        let mut layout = self.layered([own.to_vec()].into_iter().chain(below).collect(), json.span);
        // It would show as a gap, too.
        layout.gap.take_if(|_| !lost.is_empty());
        self.report.raise(lost);
        Some(BlockSource { layout, routine })
    }

    fn shift(&mut self, json: &Json, schedule: &Json) -> Option<i32> {
        if uses(schedule).is_empty() {
            let message = "`shift` moves the blocks that `use` brings, and there are none";
            return self.report.fail(Finding::new(Code::UnusedField, json.span, message));
        }
        let minutes = json.as_integer().filter(|minutes| minutes.unsigned_abs() < DAY_MINUTES.into());
        minutes
            .map(|minutes| minutes as i32)
            .or_else(|| self.report.expected(json, "whole minutes, from -1439 to 1439"))
    }

    fn warn_of_unused_condition(&mut self, name: &Json, used: &BlockSource) {
        if let Some(routine) = used.routine.as_ref().filter(|routine| routine.when.is_some()) {
            let message =
                format!("routine `{}` has a `when`, but among several only its blocks are used", routine.id);
            let help = "to have it on some days only, give it a schedule of its own with \"partial\": true";
            self.report.add(Finding::new(Code::UnusedField, name.span, message).help(help.to_owned()));
        }
    }

    /// `found` has every sibling that `user` names, but for one that is waiting for `user`.
    fn fragment(
        &mut self,
        name: &Json,
        user: usize,
        siblings: &Siblings,
        found: &[Option<BlockSource>],
    ) -> Option<BlockSource> {
        let other = || siblings.others.iter().find(|other| Some(&other.id) == name.as_name());
        let layout = match siblings.named_by(user, name).map(|index| (index, &found[index])) {
            Some((_, Some(sibling))) => sibling.layout.clone(),
            Some((first, None)) => {
                let leads_on =
                    |name: &&Json| siblings.named_by(first, name).is_some_and(|next| found[next].is_none());
                let name = uses(siblings.items[first]).iter().find(leads_on).unwrap_or(name);
                let message = format!("{}s use each other in a circle, so none has blocks", siblings.kind);
                return self.report.bad_value(name.span, message);
            }
            None => match other() {
                Some(other) => self.layout_of(other),
                None => {
                    let known = keys(&siblings.ids).chain(siblings.others.iter().map(|other| &*other.id));
                    return self.routine(name, known);
                }
            },
        };
        Some(BlockSource { layout, routine: None })
    }

    /// `siblings` are the other names that might have been meant.
    pub(super) fn routine<'s>(
        &mut self,
        json: &Json,
        siblings: impl Iterator<Item = &'s str>,
    ) -> Option<BlockSource> {
        let name = self.report.text(json)?;
        let Some(routine) = self.routines.get(&name).cloned() else {
            let siblings = Vec::from_iter(siblings.filter(|id| *id != &*name));
            return self.report.unknown(json.span, "routine", &name, keys(&self.routines).chain(siblings));
        };
        self.used_routines.insert(name);
        Some(BlockSource { layout: self.layout_of(&routine), routine: Some(routine) })
    }

    /// The layout of a routine, or of a template's schedule.
    pub(super) fn layout_of(&self, schedule: &Schedule) -> BlockLayout {
        BlockLayout {
            blocks: schedule.blocks.clone(),
            gap: self.shared_gaps.get(&schedule.blocks.as_ptr()).cloned(),
        }
    }
}
