//! Calendar events: one schedule for many NPCs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::block_errors::marked;
use super::condition_users::ConditionUser;
use super::declarations::EntityDeclaration;
use super::reader::ContentReader;
use super::schedules::decide;
use crate::author::ids::{declare, id_of};
use crate::author::schema::fields;
use crate::content::{Block, CalendarEvent, Condition, Rank, Schedule, Source, Subject, Unknown};
use crate::text::Json;

impl ContentReader<'_> {
    pub(super) fn events(&mut self, items: &[Json]) -> Vec<CalendarEvent> {
        declare(items, "event", self.report);
        let events: Vec<_> =
            (0..).zip(items).filter_map(|(index, json)| self.event(json, Rank::of_event(index))).collect();
        events.into_iter().flat_map(|event| self.split_by_bindings(event)).collect()
    }

    /// Guests whose bindings do not suit an event get a marked copy of it, so that it stays sound for the rest.
    fn split_by_bindings(&mut self, event: CalendarEvent) -> Vec<CalendarEvent> {
        let has_bindings = event.schedule.blocks.iter().flat_map(Block::bindings).next().is_some();
        let (table, mut by_errors) = (self.entity_table.clone().filter(|_| has_bindings), BTreeMap::new());
        for npc in table.iter().flat_map(|table| table.declarations()).filter(|one| one.is_npc) {
            if let Some(blocks) = self.check_event_bindings(&event, npc) {
                let errors = Vec::from_iter(blocks.iter().flat_map(|block| &block.errors).copied());
                let (_, guests) = by_errors.entry(errors).or_insert((blocks, Vec::new()));
                guests.push(Condition::Id(npc.id.clone(), event.schedule.span));
            }
        }
        if by_errors.is_empty() {
            return vec![event];
        }
        let among = |guests| Some(Condition::All(event.who.iter().cloned().chain([guests]).collect()));
        let others = Condition::Any(by_errors.values().flat_map(|(_, guests)| guests).cloned().collect());
        let sound =
            CalendarEvent { schedule: event.schedule.clone(), who: among(Condition::Not(others.into())) };
        let copy = |(blocks, guests)| CalendarEvent {
            schedule: Arc::new(event.schedule.with_blocks(blocks)),
            who: among(Condition::Any(guests)),
        };
        by_errors.into_values().map(copy).chain([sound]).collect()
    }

    fn event(&mut self, json: &Json, rank: Rank) -> Option<CalendarEvent> {
        let mark = self.report.mark();
        self.report.object(json, "an event", &[fields::SCHEDULE, fields::EVENT])?;
        let id = id_of(json);
        let when = self.schedule_condition(json.given("when"), ("event", &id), ConditionUser::AnyNpc);
        let who = self.schedule_condition(json.given("who"), ("guests", &id), ConditionUser::AnyNpc);
        let at_dawn = decide(json, self.report).unwrap_or(false);
        let partial = self.report.flag(json.given("partial")).unwrap_or(true);
        let is_full_day = self.report.flag(json.given("full_day")).unwrap_or(false);
        let layout = self
            .block_source(json, "an event", |reader, name| reader.routine(name, std::iter::empty()))
            .unwrap_or_default()
            .layout;
        if let Some(gaps) = layout.gap.as_ref().filter(|_| is_full_day) {
            self.refuse_gaps(gaps, &format!("event `{id}`"));
        }
        let (source, blocks) =
            (Source::Calendar, marked(layout.blocks, self.report.catch_since(mark, Unknown::Times)));
        let schedule =
            Schedule { id, source, when, at_dawn, partial, rank, open_ended: false, blocks, span: json.span };
        Some(CalendarEvent { schedule: Arc::new(schedule), who })
    }

    pub(super) fn check_event_bindings(
        &mut self,
        event: &CalendarEvent,
        npc: &EntityDeclaration,
    ) -> Option<Arc<[Block]>> {
        let CalendarEvent { schedule, who } = event;
        let may_come = [who, &schedule.when]
            .into_iter()
            .flatten()
            .all(|condition| settled(condition, npc) != Some(false));
        may_come.then(|| self.check_bindings(&schedule.blocks, npc, ("event", &schedule.id)))?
    }
}

/// Returns the condition's value for this NPC if its id, tags and missing fields decide that once and for all.
pub(super) fn settled(condition: &Condition, npc: &EntityDeclaration) -> Option<bool> {
    condition.settled_by(&|leaf| match leaf {
        Condition::Tag(tag, _) => Some(npc.tags.contains(tag)),
        Condition::Id(id, _) => Some(*id == npc.id),
        Condition::Test(Subject::OwnField(field), ..) if npc.find_field(field).is_none() => Some(false),
        _ => None,
    })
}
