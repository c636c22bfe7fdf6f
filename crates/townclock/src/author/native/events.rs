//! Calendar events: one schedule for many NPCs.

use std::sync::Arc;

use super::askers::Asker;
use super::blocks::locations_of;
use super::cast::Profile;
use super::schedules::decide;
use super::{Reader, declare, id_of};
use crate::content::{CalendarEvent, Condition, Location, Schedule, Source, Subject};
use crate::text::Json;

impl Reader<'_> {
    pub(super) fn events(&mut self, items: &[Json], cast: &[Arc<Profile>]) -> Vec<CalendarEvent> {
        declare(items, "event", self.report);
        let events: Vec<_> = items.iter().filter_map(|json| self.event(json)).collect();
        for event in &events {
            let mut locations = event.schedule.blocks.iter().flat_map(locations_of);
            if locations.any(|location| matches!(location, Location::Binding(_))) {
                let npcs = cast.iter().filter(|profile| profile.is_npc);
                npcs.for_each(|npc| self.check_event_bindings(event, npc));
            }
        }
        events
    }

    fn event(&mut self, json: &Json) -> Option<CalendarEvent> {
        self.report.object(
            json,
            "an event",
            &[&["id", "when", "who", "decide", "full_day", "blocks", "use", "allow"]],
        )?;
        let id = id_of(json);
        let when = self.condition(json.given("when"), ("event", &id), Asker::AnyNpc);
        let who = self.condition(json.given("who"), ("guests", &id), Asker::AnyNpc);
        let at_dawn = decide(json, self.report).unwrap_or(false);
        let is_full_day = self.report.flag(json.given("full_day")).unwrap_or(false);
        let timetable = self.own_basis(json, "an event", &Default::default())?.timetable;
        if let Some(gaps) = timetable.gap.as_ref().filter(|_| is_full_day) {
            self.refuse_gaps(gaps, &format!("event `{id}`"));
        }
        let (source, blocks) = (Source::Calendar, timetable.blocks);
        let schedule = Schedule { id, source, when, at_dawn, open_ended: false, blocks, span: json.span };
        Some(CalendarEvent { schedule: Arc::new(schedule), who })
    }

    pub(super) fn check_event_bindings(&mut self, event: &CalendarEvent, npc: &Profile) {
        let CalendarEvent { schedule, who } = event;
        if [who, &schedule.when].into_iter().flatten().all(|condition| settled(condition, npc) != Some(false))
        {
            self.check_bindings(&schedule.blocks, npc, ("event", &schedule.id));
        }
    }
}

/// The answer for this NPC, if her tags and the fields that she lacks decide it for good.
fn settled(condition: &Condition, npc: &Profile) -> Option<bool> {
    condition.settled_by(&|leaf| match leaf {
        Condition::Tag(tag, _) => Some(npc.tags.contains(tag)),
        Condition::Test(Subject::OwnField(field), ..) if npc.find_field(field).is_none() => Some(false),
        _ => None,
    })
}
