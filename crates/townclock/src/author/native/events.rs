//! Calendar events: one schedule for many NPCs.

use std::sync::Arc;

use super::condition_users::ConditionUser;
use super::declarations::EntityDeclaration;
use super::reader::ContentReader;
use super::schedules::decide;
use crate::author::ids::{declare, id_of};
use crate::author::schema::fields;
use crate::content::{Block, CalendarEvent, Condition, Rank, Schedule, Source, Subject};
use crate::text::Json;

impl ContentReader<'_> {
    pub(super) fn events(&mut self, items: &[Json]) -> Vec<CalendarEvent> {
        let table = self.entity_table.clone();
        declare(items, "event", self.report);
        let events: Vec<_> =
            (0..).zip(items).filter_map(|(index, json)| self.event(json, Rank::of_event(index))).collect();
        for event in &events {
            if event.schedule.blocks.iter().flat_map(Block::bindings).next().is_some() {
                let npcs = table
                    .iter()
                    .flat_map(|table| table.declarations())
                    .filter(|declaration| declaration.is_npc);
                npcs.for_each(|npc| self.check_event_bindings(event, npc));
            }
        }
        events
    }

    fn event(&mut self, json: &Json, rank: Rank) -> Option<CalendarEvent> {
        self.report.object(json, "an event", &[fields::SCHEDULE, fields::EVENT])?;
        let id = id_of(json);
        let when = self.condition(json.given("when"), ("event", &id), ConditionUser::AnyNpc);
        let who = self.condition(json.given("who"), ("guests", &id), ConditionUser::AnyNpc);
        let at_dawn = decide(json, self.report).unwrap_or(false);
        let partial = self.report.flag(json.given("partial")).unwrap_or(true);
        let is_full_day = self.report.flag(json.given("full_day")).unwrap_or(false);
        let layout = self
            .block_source(json, "an event", |reader, name| reader.routine(name, std::iter::empty()))?
            .layout;
        if let Some(gaps) = layout.gap.as_ref().filter(|_| is_full_day) {
            self.refuse_gaps(gaps, &format!("event `{id}`"));
        }
        let (source, blocks) = (Source::Calendar, layout.blocks);
        let schedule =
            Schedule { id, source, when, at_dawn, partial, rank, open_ended: false, blocks, span: json.span };
        Some(CalendarEvent { schedule: Arc::new(schedule), who })
    }

    pub(super) fn check_event_bindings(&mut self, event: &CalendarEvent, npc: &EntityDeclaration) {
        let CalendarEvent { schedule, who } = event;
        if [who, &schedule.when].into_iter().flatten().all(|condition| settled(condition, npc) != Some(false))
        {
            self.check_bindings(&schedule.blocks, npc, ("event", &schedule.id));
        }
    }
}

/// Returns the condition's value for this NPC if its id, tags and missing fields decide that once and for all.
fn settled(condition: &Condition, npc: &EntityDeclaration) -> Option<bool> {
    condition.settled_by(&|leaf| match leaf {
        Condition::Tag(tag, _) => Some(npc.tags.contains(tag)),
        Condition::Id(id, _) => Some(*id == npc.id),
        Condition::Test(Subject::OwnField(field), ..) if npc.find_field(field).is_none() => Some(false),
        _ => None,
    })
}
