//! Routines, an NPC's schedules, and `use`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::block_layout::BlockLayout;
use super::command_lists::is_command_list;
use super::condition_users::ConditionUser;
use super::declarations::EntityDeclaration;
use super::reader::ContentReader;
use crate::author::ids::{declare, id_of, id_span};
use crate::author::report::{Report, keys};
use crate::author::schema::fields;
use crate::content::{Rank, Schedule, Source};
use crate::text::{Json, Name};

/// Where a schedule's blocks come from.
#[derive(Default)]
pub(super) struct BlockSource {
    pub layout: BlockLayout,
    /// The routine that `use` names. Its `source`, `when`, `decide` and `partial` are inherited.
    routine: Option<Arc<Schedule>>,
}

/// Schedules that may `use` each other.
struct Siblings<'j> {
    items: &'j [&'j Json],
    ids: BTreeMap<Name, usize>,
    kind: &'static str,
}

impl ContentReader<'_> {
    pub(super) fn routines(&mut self, items: &[Json]) {
        let (ids, items) = (declare(items, "routine", self.report), Vec::from_iter(items));
        let siblings = Siblings { items: &items, ids, kind: "routine" };
        for (json, block_source) in items.iter().zip(self.block_sources(&siblings)) {
            let id = id_of(json);
            let schedule = self.schedule(json, id.clone(), &block_source, ConditionUser::LaterNpc);
            if let Some(gap) = &block_source.layout.gap {
                self.routine_gaps.insert(id.clone(), gap.clone());
            }
            self.used_routines.extend(json.given("use").and_then(Json::as_name).cloned());
            self.routines.to_mut().entry(id).or_insert(Arc::new(schedule));
        }
    }

    /// Warns of gaps in routines that no NPC uses, since an NPC that is spawned later may use them.
    pub(super) fn warn_of_gaps_in_unused_routines(&mut self) {
        for (id, gap) in std::mem::take(&mut self.routine_gaps) {
            if !self.used_routines.contains(&id) && should_fill_the_day(&self.routines[&id]) {
                self.warn_of_gaps(&gap, &format!("routine `{id}`"), &[]);
            }
        }
    }

    /// Reads an NPC's `schedules` and `routine`.
    pub(super) fn schedules_of(&mut self, json: &Json, npc: &EntityDeclaration) -> Vec<Arc<Schedule>> {
        let listed = self.report.list(json.given("schedules")).unwrap_or_default();
        let (commands, items): (Vec<&Json>, Vec<&Json>) =
            listed.iter().partition(|json| is_command_list(json));
        let mut siblings = Siblings { items: &items, ids: BTreeMap::new(), kind: "schedule" };
        let mut ids = Vec::new();
        for (index, json) in items.iter().enumerate() {
            let id =
                self.report.id(json.given("id")).unwrap_or_else(|| format!("schedule {}", index + 1).into());
            if siblings.ids.insert(id.clone(), index).is_some() {
                self.report.duplicate(id_span(json), "schedule of this NPC", &id);
            }
            ids.push(id);
        }
        let (mut schedules, mut with_gaps) = (Vec::new(), Vec::new());
        for ((json, id), block_source) in items.iter().zip(ids).zip(self.block_sources(&siblings)) {
            let rank = Rank::of_own(schedules.len());
            let schedule =
                Schedule { rank, ..self.schedule(json, id, &block_source, ConditionUser::Npc(npc)) };
            if should_fill_the_day(&schedule) && block_source.layout.gap.is_some() {
                with_gaps.push((block_source, schedule.id.clone()));
            }
            schedules.push(Arc::new(schedule));
        }
        let mut taken = siblings.ids.into_keys().collect();
        schedules.extend(self.command_lists(&commands, &mut taken));
        if let Some(name) = json.given("routine")
            && let Some(block_source) = self.routine(name, &BTreeMap::new())
            && let Some(routine) = block_source.routine.clone()
        {
            if taken.contains(&routine.id) {
                self.report.duplicate(name.span, "schedule of this NPC", &routine.id);
            }
            if should_fill_the_day(&routine) && block_source.layout.gap.is_some() {
                with_gaps.push((block_source, routine.id.clone()));
            }
            routine.when.iter().for_each(|when| self.check_user(when, ConditionUser::Npc(npc), name.span));
            schedules.push(routine);
        }
        with_gaps.iter().for_each(|(block_source, id)| self.report_gaps(block_source, id, Some(&schedules)));
        schedules
    }

    fn schedule(
        &mut self,
        json: &Json,
        id: Name,
        block_source: &BlockSource,
        user: ConditionUser,
    ) -> Schedule {
        let routine = block_source.routine.as_deref();
        let sources = Source::AUTHORED.map(|source| (source.name(), source));
        // An unreadable source is taken as `work`, which raises no warnings about gaps.
        let source =
            json.given("source").map(|json| self.report.choice(json, &sources).unwrap_or(Source::Work));
        let when = self
            .condition(json.given("when"), ("schedule", &id), user)
            .or_else(|| routine?.when.clone().inspect(|when| self.check_user(when, user, json.span)));
        if self.report.flag(json.given("full_day")) == Some(true) {
            self.report_gaps(block_source, &id, None);
        }
        let source = source.or(routine.map(|routine| routine.source)).unwrap_or(Source::Routine);
        // `partial` is inherited only if the routine's differs from the default for its source.
        let inherited = routine.filter(|routine| routine.partial != (routine.source == Source::Calendar));
        let partial = self.report.flag(json.given("partial")).or(inherited.map(|routine| routine.partial));
        Schedule {
            id,
            source,
            when,
            partial: partial.unwrap_or(source == Source::Calendar),
            at_dawn: decide(json, self.report).or(routine.map(|routine| routine.at_dawn)).unwrap_or(false),
            rank: Rank::LAST,
            open_ended: false,
            blocks: block_source.layout.blocks.clone(),
            span: json.span,
        }
    }

    /// Reports gaps as warnings if the NPC's other schedules are given, and otherwise as errors. A routine's
    /// gaps are not attributed to any one NPC.
    fn report_gaps(&mut self, block_source: &BlockSource, id: &str, npc_schedules: Option<&[Arc<Schedule>]>) {
        let Some(gaps) = &block_source.layout.gap else { return };
        let owner = match (&block_source.routine, &self.report.npc) {
            (Some(routine), _) => format!("routine `{}`", routine.id),
            (None, Some(npc)) => format!("{npc}'s schedule `{id}`"),
            (None, None) => format!("routine `{id}`"),
        };
        let npc = self.report.npc.take_if(|_| block_source.routine.is_some());
        match npc_schedules {
            Some(npc_schedules) => self.warn_of_gaps(gaps, &owner, npc_schedules),
            None => self.refuse_gaps(gaps, &owner),
        }
        self.report.npc = self.report.npc.take().or(npc);
    }

    /// Finds each schedule's blocks: its own, or those at the end of its chain of `use`.
    fn block_sources(&mut self, siblings: &Siblings) -> Vec<BlockSource> {
        let mut block_sources = Vec::new();
        let mut uses = vec![None; siblings.items.len()];
        for (index, json) in siblings.items.iter().enumerate() {
            let name = json.given("use").and_then(Json::as_str).filter(|_| json.given("blocks").is_none());
            uses[index] =
                name.and_then(|name| siblings.ids.get(name).copied()).filter(|&other| other != index);
            let what = format!("a {}", siblings.kind);
            let is_object =
                self.report.object(*json, &what, &[fields::SCHEDULE, fields::OWN_SCHEDULE]).is_some();
            let own = (is_object && uses[index].is_none())
                .then(|| self.own_block_source(json, &what, &siblings.ids));
            block_sources.push(own.flatten().unwrap_or_default());
        }
        for index in 0..block_sources.len() {
            let mut chain = vec![index];
            while let Some(next) = chain.last().and_then(|&last| uses[last].take()) {
                chain.push(next);
            }
            let Some((&end, users)) = chain.split_last() else { continue };
            if users.contains(&end) {
                let json = siblings.items[end];
                let message = format!("{}s use each other in a circle, so none has blocks", siblings.kind);
                self.report.bad_value::<()>(json.given("use").unwrap_or(json).span, message);
            }
            for &user in users {
                block_sources[user] =
                    BlockSource { layout: block_sources[end].layout.clone(), routine: None };
            }
        }
        block_sources
    }

    pub(super) fn own_block_source(
        &mut self,
        json: &Json,
        what: &str,
        siblings: &BTreeMap<Name, usize>,
    ) -> Option<BlockSource> {
        self.report.not_both(json, what, ["blocks", "use"]);
        if let (None, Some(name)) = (json.given("blocks"), json.given("use")) {
            return self.routine(name, siblings);
        }
        let blocks = self.report.required(json, &format!("{what} with no `use`"), "blocks")?;
        Some(BlockSource { layout: self.blocks(blocks, json.span), routine: None })
    }

    fn routine(&mut self, json: &Json, siblings: &BTreeMap<Name, usize>) -> Option<BlockSource> {
        let name = self.report.text(json)?;
        let Some(routine) = self.routines.get(&name).cloned() else {
            let known = keys(&self.routines).chain(keys(siblings).filter(|id| *id != &*name));
            return self.report.unknown(json.span, "routine", &name, known);
        };
        let layout =
            BlockLayout { blocks: routine.blocks.clone(), gap: self.routine_gaps.get(&name).cloned() };
        self.used_routines.insert(name);
        Some(BlockSource { layout, routine: Some(routine) })
    }
}

/// Whether gaps in a schedule deserve a warning, because no lower source fills them.
fn should_fill_the_day(schedule: &Schedule) -> bool {
    schedule.source == Source::Routine && !schedule.partial
}

/// Whether `when` is judged only at the rollover.
pub(super) fn decide(json: &Json, report: &mut Report) -> Option<bool> {
    report.choice(json.given("decide"), &[("always", false), ("dawn", true)])
}
