//! Routines, and the schedules of NPCs and templates.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::block_errors::{marked, unread_schedule};
use super::condition_users::ConditionUser;
use super::declarations::EntityDeclaration;
use super::fragments::{BlockSource, Siblings, uses};
use super::reader::{ContentReader, Gaps};
use crate::author::formats::is_command_list;
use crate::author::ids::{declare, id_of, id_span};
use crate::author::inheritance;
use crate::author::report::Report;
use crate::content::{Rank, Schedule, Source, Template, Unknown};
use crate::text::{Json, Name};

/// Schedules in the order in which they are tried, each with the minutes that it leaves uncovered.
type ScheduleList = Vec<(Arc<Schedule>, Option<Gaps>)>;

impl ContentReader<'_> {
    pub(super) fn routines(&mut self, items: &[Json]) {
        let (ids, items) = (declare(items, "routine", self.report), Vec::from_iter(items));
        let siblings = Siblings { items: &items, ids, others: &[], kind: "routine" };
        for (json, block_source) in items.iter().zip(self.block_sources(&siblings)) {
            let id = id_of(json);
            let (schedule, gaps) = self.schedule(json, id.clone(), block_source, ConditionUser::LaterNpc);
            self.share_gaps(&schedule, gaps, || format!("routine `{id}`"));
            self.used_routines.extend(uses(json).iter().filter_map(Json::as_name).cloned());
            self.routines.to_mut().entry(id).or_insert(Arc::new(schedule));
        }
    }

    /// Keeps the gaps of a schedule that NPCs share, until it is known whether any leaves them open.
    fn share_gaps(&mut self, schedule: &Schedule, gaps: Option<Gaps>, owner: impl FnOnce() -> String) {
        if let Some(mut gaps) = gaps {
            gaps.shared_owner.get_or_insert_with(owner);
            self.shared_gaps.entry(schedule.blocks.as_ptr()).or_insert(gaps);
        }
    }

    /// Warns of gaps in routines that no NPC uses, since an NPC that is spawned later may use them.
    pub(super) fn warn_of_gaps_in_unused_routines(&mut self) {
        let unused = self.routines.values().filter(|routine| !self.used_routines.contains(&routine.id));
        for routine in Vec::from_iter(unused.filter(|routine| should_fill_the_day(routine)).cloned()) {
            if let Some(gaps) = self.layout_of(&routine).gap {
                self.report_gaps(&gaps, &routine.id, Some(&[]));
            }
        }
    }

    pub(super) fn template_schedules(&mut self, json: &Json, id: &str) -> Arc<[Arc<Schedule>]> {
        let listed = self.listed_schedules(json, &[], ConditionUser::LaterNpc, Rank::of_template);
        let share = |(schedule, gaps): (Arc<Schedule>, _)| {
            self.share_gaps(&schedule, gaps, || format!("template {id}'s schedule `{}`", schedule.id));
            schedule
        };
        listed.into_iter().map(share).collect()
    }

    /// Reads an NPC's `schedules` and `routine`, and adds those of her template.
    pub(super) fn schedules_of(
        &mut self,
        json: &Json,
        template: Option<&Template>,
        npc: &EntityDeclaration,
    ) -> Arc<[Arc<Schedule>]> {
        if let Some(template) = template.filter(|template| replaces_a_fragment(json, &template.json)) {
            return self.schedules_of(&inheritance::merged(json, &template.json), None, npc);
        }
        let inherited = template
            .and_then(|template| Some(template.def.npc.as_ref()?.schedules.clone()))
            .unwrap_or_default();
        let mut list = self.listed_schedules(json, &inherited, ConditionUser::Npc(npc), Rank::of_own);
        let own = list.len();
        for schedule in inherited.iter() {
            if list[..own].iter().all(|(other, _)| other.id != schedule.id) {
                let used_at = json.given("template").unwrap_or(json).span;
                let gaps = self.layout_of(schedule).gap;
                list.push((self.for_user(schedule.clone(), ConditionUser::Npc(npc), used_at), gaps));
            }
        }
        if let Some(name) = json.given("routine").or_else(|| template?.json.given("routine")) {
            let (found, errors) =
                self.catch(Unknown::Times, |reader| reader.routine(name, std::iter::empty()));
            match found.and_then(|found| Some((found.routine?, found.layout.gap))) {
                Some((routine, gaps)) if list.iter().all(|(other, _)| other.id != routine.id) => {
                    list.push((self.for_user(routine, ConditionUser::Npc(npc), name.span), gaps));
                }
                Some((routine, _)) if json.given("routine").is_some() => {
                    self.report.duplicate(name.span, "schedule of this NPC", &routine.id);
                }
                Some(_) => {}
                None => {
                    let id = name.as_name().cloned().unwrap_or_else(|| "routine".into());
                    list.push((Arc::new(unread_schedule(id, name.span, errors)), None));
                }
            }
        }
        let schedules: Arc<[_]> = list.iter().map(|(schedule, _)| schedule.clone()).collect();
        for (index, (schedule, gaps)) in list.iter().enumerate() {
            // An inherited schedule may be there only as a fragment for her own.
            let is_hidden = index >= own
                && template.is_some()
                && schedules[..index]
                    .iter()
                    .any(|earlier| should_fill_the_day(earlier) && earlier.when.is_none());
            if let Some(gaps) = gaps.as_ref().filter(|_| should_fill_the_day(schedule) && !is_hidden) {
                self.report_gaps(gaps, &schedule.id, Some(&schedules));
            }
        }
        schedules
    }

    /// Reads the field `schedules`. They may `use` each other, and those that are `inherited`.
    fn listed_schedules(
        &mut self,
        json: &Json,
        inherited: &[Arc<Schedule>],
        user: ConditionUser,
        rank: fn(usize) -> Rank,
    ) -> ScheduleList {
        let (listed, errors) =
            self.catch(Unknown::Days, |reader| reader.report.list(json.given("schedules")));
        if !errors.is_empty() {
            let unread = unread_schedule("schedules".into(), errors[0].at, errors);
            return vec![(Arc::new(Schedule { source: Source::Calendar, rank: rank(0), ..unread }), None)];
        }
        let listed = listed.unwrap_or_default();
        let (commands, items): (Vec<&Json>, Vec<&Json>) =
            listed.iter().partition(|json| is_command_list(json));
        let (mut ids, mut in_order) = (BTreeMap::new(), Vec::new());
        for (index, json) in items.iter().enumerate() {
            let mark = self.report.mark();
            let id =
                self.report.id(json.given("id")).unwrap_or_else(|| format!("schedule {}", index + 1).into());
            if ids.insert(id.clone(), index).is_some() {
                self.report.duplicate(id_span(json), "schedule of this NPC", &id);
            }
            in_order.push((id, self.report.catch_since(mark, Unknown::Places)));
        }
        let command_lists = self.command_lists(&commands, &mut ids.keys().cloned().collect());
        // A routine goes before a command list of the same name.
        let usable =
            command_lists.iter().filter(|list| !self.routines.contains_key(&list.id)).chain(inherited);
        let siblings =
            Siblings { items: &items, ids, others: &Vec::from_iter(usable.cloned()), kind: "schedule" };
        let mut list = ScheduleList::new();
        for ((json, (id, errors)), mut block_source) in
            items.iter().zip(in_order).zip(self.block_sources(&siblings))
        {
            block_source.layout.blocks = marked(block_source.layout.blocks, errors);
            let (schedule, gaps) = self.schedule(json, id, block_source, user);
            list.push((Arc::new(Schedule { rank: rank(list.len()), ..schedule }), gaps));
        }
        list.extend(command_lists.into_iter().map(|schedule| (schedule, None)));
        list
    }

    fn schedule(
        &mut self,
        json: &Json,
        id: Name,
        BlockSource { layout, routine }: BlockSource,
        user: ConditionUser,
    ) -> (Schedule, Option<Gaps>) {
        let (routine, mark) = (routine.as_deref(), self.report.mark());
        let sources = Source::AUTHORED.map(|source| (source.name(), source));
        // An unreadable source is taken as the highest, so that no schedule shows in its place.
        let source =
            json.given("source").map(|json| self.report.choice(json, &sources).unwrap_or(Source::Calendar));
        let when = self
            .schedule_condition(json.given("when"), ("schedule", &id), user)
            .or_else(|| self.inherited_condition(routine?, user, json.span));
        if let (Some(true), Some(gaps)) = (self.report.flag(json.given("full_day")), &layout.gap) {
            self.report_gaps(gaps, &id, None);
        }
        let source = source.or(routine.map(|routine| routine.source)).unwrap_or(Source::Routine);
        // `partial` is inherited only if the routine's differs from the default for its source.
        let inherited = routine.filter(|routine| routine.partial != (routine.source == Source::Calendar));
        let partial = self.report.flag(json.given("partial")).or(inherited.map(|routine| routine.partial));
        let schedule = Schedule {
            id,
            source,
            when,
            partial: partial.unwrap_or(source == Source::Calendar),
            at_dawn: decide(json, self.report).or(routine.map(|routine| routine.at_dawn)).unwrap_or(false),
            rank: Rank::LAST,
            open_ended: false,
            blocks: marked(layout.blocks, self.report.catch_since(mark, Unknown::Times)),
            span: json.span,
        };
        (schedule, layout.gap)
    }

    /// Reports gaps as warnings if the NPC's other schedules are given, and otherwise as errors. Those of a shared
    /// schedule are not attributed to any one NPC.
    fn report_gaps(&mut self, gaps: &Gaps, id: &str, npc_schedules: Option<&[Arc<Schedule>]>) {
        let owner = match (&gaps.shared_owner, &self.report.npc) {
            (Some(owner), _) => owner.clone(),
            (None, Some(npc)) => format!("{npc}'s schedule `{id}`"),
            (None, None) => format!("routine `{id}`"),
        };
        let npc = self.report.npc.take_if(|_| gaps.shared_owner.is_some());
        match npc_schedules {
            Some(npc_schedules) => self.warn_of_gaps(gaps, &owner, npc_schedules),
            None => self.refuse_gaps(gaps, &owner),
        }
        self.report.npc = self.report.npc.take().or(npc);
    }
}

/// Whether one of her own schedules stands in for what her template's `use`. Those must then be read again for her.
fn replaces_a_fragment(npc: &Json, template: &Json) -> bool {
    let [own, inherited] =
        [npc, template].map(|json| json.given("schedules").map_or(&[][..], Json::one_or_many));
    let is_used =
        |id: &Json| inherited.iter().any(|other| uses(other).contains(id) && other.get("id") != Some(id));
    own.iter().filter_map(|schedule| schedule.given("id")).any(is_used)
}

/// Whether gaps in a schedule deserve a warning, because no lower source fills them.
fn should_fill_the_day(schedule: &Schedule) -> bool {
    schedule.source == Source::Routine && !schedule.partial
}

/// Whether `when` is judged only at the rollover.
pub(super) fn decide(json: &Json, report: &mut Report) -> Option<bool> {
    report.choice(json.given("decide"), &[("always", false), ("dawn", true)])
}
