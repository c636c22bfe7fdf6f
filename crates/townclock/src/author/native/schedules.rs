//! Routines, an NPC's schedules, and `use`.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::askers::Asker;
use super::cast::Profile;
use super::{Reader, Timetable, declare, id_span};
use crate::author::formats;
use crate::author::report::{Report, keys};
use crate::content::{Schedule, Source};
use crate::text::{Json, Name};

const KEYS: &[&str] = &["id", "source", "when", "decide", "full_day", "blocks", "use", "allow"];

/// Where a schedule's blocks come from.
#[derive(Default)]
pub(super) struct Basis {
    pub timetable: Timetable,
    /// The routine that is used, which also lends its `source`, `when` and `decide`.
    routine: Option<Arc<Schedule>>,
}

/// Schedules that may `use` each other.
struct Siblings<'j> {
    items: &'j [&'j Json],
    ids: BTreeMap<Name, usize>,
    kind: &'static str,
}

impl Reader<'_> {
    pub(super) fn routines(&mut self, items: &[Json]) {
        let (ids, items) = (declare(items, "routine", self.report), Vec::from_iter(items));
        let siblings = Siblings { items: &items, ids, kind: "routine" };
        for (json, basis) in items.iter().zip(self.bases(&siblings)) {
            let id = super::id_of(json);
            let schedule = self.schedule(json, id.clone(), &basis, Asker::LaterNpc);
            if let Some(gap) = &basis.timetable.gap {
                self.routine_gaps.insert(id.clone(), gap.clone());
            }
            self.used_routines.extend(json.given("use").and_then(Json::as_name).cloned());
            self.routines.to_mut().entry(id).or_insert(Arc::new(schedule));
        }
    }

    /// NPCs that are made at run time may still use them.
    pub(super) fn warn_of_gaps_in_unused_routines(&mut self) {
        for (id, gap) in std::mem::take(&mut self.routine_gaps) {
            if !self.used_routines.contains(&id) && self.routines[&id].source == Source::Routine {
                self.warn_of_gaps(&gap, &format!("routine `{id}`"), &[]);
            }
        }
    }

    /// Reads an NPC's `schedules` and `routine`.
    pub(super) fn schedules_of(&mut self, json: &Json, npc: &Profile) -> Vec<Arc<Schedule>> {
        let listed = self.report.list(json.given("schedules")).unwrap_or_default();
        let (commands, items): (Vec<&Json>, Vec<&Json>) =
            listed.iter().partition(|json| formats::is_command_list(json));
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
        let (mut schedules, mut gappy) = (Vec::new(), Vec::new());
        for ((json, id), basis) in items.iter().zip(ids).zip(self.bases(&siblings)) {
            let schedule = self.schedule(json, id, &basis, Asker::Npc(npc));
            if schedule.source == Source::Routine && basis.timetable.gap.is_some() {
                gappy.push((basis, schedule.id.clone()));
            }
            schedules.push(Arc::new(schedule));
        }
        let mut taken = siblings.ids.into_keys().collect();
        schedules.extend(self.command_lists(&commands, &mut taken));
        if let Some(name) = json.given("routine")
            && let Some(basis) = self.routine(name, &BTreeMap::new())
            && let Some(routine) = basis.routine.clone()
        {
            if taken.contains(&routine.id) {
                self.report.duplicate(name.span, "schedule of this NPC", &routine.id);
            }
            if routine.source == Source::Routine && basis.timetable.gap.is_some() {
                gappy.push((basis, routine.id.clone()));
            }
            routine.when.iter().for_each(|when| self.check_asker(when, Asker::Npc(npc), name.span));
            schedules.push(routine);
        }
        gappy.iter().for_each(|(basis, id)| self.report_gaps(basis, id, Some(&schedules)));
        schedules
    }

    fn schedule(&mut self, json: &Json, id: Name, basis: &Basis, asker: Asker) -> Schedule {
        let routine = basis.routine.as_deref();
        let sources = Source::AUTHORED.map(|source| (source.name(), source));
        // A source that cannot be read stands in as one that may leave gaps.
        let source =
            json.given("source").map(|json| self.report.choice(json, &sources).unwrap_or(Source::Work));
        let when = self
            .condition(json.given("when"), ("schedule", &id), asker)
            .or_else(|| routine?.when.clone().inspect(|when| self.check_asker(when, asker, json.span)));
        if self.report.flag(json.given("full_day")) == Some(true) {
            self.report_gaps(basis, &id, None);
        }
        Schedule {
            id,
            source: source.or(routine.map(|routine| routine.source)).unwrap_or(Source::Routine),
            when,
            at_dawn: decide(json, self.report).or(routine.map(|routine| routine.at_dawn)).unwrap_or(false),
            open_ended: false,
            blocks: basis.timetable.blocks.clone(),
            span: json.span,
        }
    }

    /// They are errors, unless `hers` gives the schedules that may fill them. A routine's gap is no one NPC's.
    fn report_gaps(&mut self, basis: &Basis, id: &str, hers: Option<&[Arc<Schedule>]>) {
        let Some(gaps) = &basis.timetable.gap else { return };
        let owner = match (&basis.routine, &self.report.npc) {
            (Some(routine), _) => format!("routine `{}`", routine.id),
            (None, Some(npc)) => format!("{npc}'s schedule `{id}`"),
            (None, None) => format!("routine `{id}`"),
        };
        let npc = self.report.npc.take_if(|_| basis.routine.is_some());
        match hers {
            Some(hers) => self.warn_of_gaps(gaps, &owner, hers),
            None => self.refuse_gaps(gaps, &owner),
        }
        self.report.npc = self.report.npc.take().or(npc);
    }

    /// Each sibling's blocks: its own, or those at the end of its chain of `use`.
    fn bases(&mut self, siblings: &Siblings) -> Vec<Basis> {
        let mut bases = Vec::new();
        let mut uses = vec![None; siblings.items.len()];
        for (index, json) in siblings.items.iter().enumerate() {
            let name = json.given("use").and_then(Json::as_str).filter(|_| json.given("blocks").is_none());
            uses[index] =
                name.and_then(|name| siblings.ids.get(name).copied()).filter(|&other| other != index);
            let what = format!("a {}", siblings.kind);
            let is_object = self.report.object(*json, &what, &[KEYS]).is_some();
            let own =
                (is_object && uses[index].is_none()).then(|| self.own_basis(json, &what, &siblings.ids));
            bases.push(own.flatten().unwrap_or_default());
        }
        for index in 0..bases.len() {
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
                bases[user] = Basis { timetable: bases[end].timetable.clone(), routine: None };
            }
        }
        bases
    }

    pub(super) fn own_basis(
        &mut self,
        json: &Json,
        what: &str,
        siblings: &BTreeMap<Name, usize>,
    ) -> Option<Basis> {
        self.report.not_both(json, what, ["blocks", "use"]);
        if let (None, Some(name)) = (json.given("blocks"), json.given("use")) {
            return self.routine(name, siblings);
        }
        let blocks = self.report.required(json, &format!("{what} with no `use`"), "blocks")?;
        Some(Basis { timetable: self.blocks(blocks, json.span), routine: None })
    }

    fn routine(&mut self, json: &Json, siblings: &BTreeMap<Name, usize>) -> Option<Basis> {
        let name = self.report.text(json)?;
        let Some(routine) = self.routines.get(&name).cloned() else {
            let known = keys(&self.routines).chain(keys(siblings).filter(|id| *id != &*name));
            return self.report.unknown(json.span, "routine", &name, known);
        };
        let timetable =
            Timetable { blocks: routine.blocks.clone(), gap: self.routine_gaps.get(&name).cloned() };
        self.used_routines.insert(name);
        Some(Basis { timetable, routine: Some(routine) })
    }
}

/// Whether `when` is judged only at the rollover.
pub(super) fn decide(json: &Json, report: &mut Report) -> Option<bool> {
    report.choice(json.given("decide"), &[("always", false), ("dawn", true)])
}
