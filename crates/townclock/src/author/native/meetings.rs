//! Meetings. Each becomes one schedule, which all who attend have before their own.

use std::sync::Arc;

use super::condition_users::ConditionUser;
use super::reader::ContentReader;
use crate::author::ids::{declare, id_of};
use crate::author::schema::fields;
use crate::content::{Block, Hook, Location, Meeting, Rank, Reserve, Schedule, Source, Timing, Unknown};
use crate::text::{Json, Name};
use crate::time::DAY_MINUTES;

impl ContentReader<'_> {
    /// Fills `meeting_schedules`. Returns whether any meeting has a hook.
    pub(super) fn meetings(&mut self, items: &[Json]) -> bool {
        declare(items, "meeting", self.report);
        let mut has_hooks = false;
        for (index, json) in (0..).zip(items) {
            let Some((meeting, schedule)) = self.meeting(json, Rank::of_meeting(index)) else { continue };
            has_hooks |= meeting.has_hooks();
            for npc in &meeting.npcs {
                self.meeting_schedules.entry(npc.clone()).or_default().push(schedule.clone());
            }
        }
        has_hooks
    }

    /// Puts her meetings before her other schedules.
    pub(super) fn with_meetings(&mut self, npc: &Name, own: Arc<[Arc<Schedule>]>) -> Arc<[Arc<Schedule>]> {
        let Some(meetings) = self.meeting_schedules.remove(npc) else { return own };
        for meeting in meetings.iter().filter(|meeting| own.iter().any(|other| other.id == meeting.id)) {
            let message =
                format!("`{npc}` has a schedule named `{}`, so this meeting needs another id", meeting.id);
            self.report.bad_value::<()>(meeting.span, message);
        }
        meetings.into_iter().chain(own.iter().cloned()).collect()
    }

    fn meeting(&mut self, json: &Json, rank: Rank) -> Option<(Arc<Meeting>, Arc<Schedule>)> {
        let mark = self.report.mark();
        self.report.object(json, "a meeting", &[fields::MEETING])?;
        let id = id_of(json);
        let [npcs, at, from, to] =
            ["npcs", "at", "from", "to"].map(|key| self.report.required(json, "a meeting", key));
        let (npcs, mut errors) = self.catch(Unknown::Places, |reader| reader.attendees(npcs?));
        let (place, of_place) = self.catch(Unknown::Places, |reader| reader.place(at?));
        errors.extend(of_place);
        let times = self.report.time(from).zip(self.report.time(to)).zip(to);
        let times = times.and_then(|((from, to), json)| self.part_of_day(from, to, json.span));
        let when = self.schedule_condition(json.given("when"), ("meeting", &id), ConditionUser::Meeting);
        let sources = Source::AUTHORED.map(|source| (source.name(), source));
        let source = self.report.choice(json.given("source"), &sources).unwrap_or(Source::Calendar);
        let activity = self.report.text(json.given("activity"));
        // A look is each one's own, and goes with her own coming and going.
        let [(on_arrive, on_meet), (on_end, on_part)] = ["on_meet", "on_part"].map(|key| {
            let Hook { animation, visible, say, calls } = self.report.hook(json.given(key));
            (Hook { animation, visible, ..Hook::default() }, Hook { say, calls, ..Hook::default() })
        });
        errors.extend(self.report.catch_since(mark, Unknown::Times));
        // Whoever is known to attend has it left out. If nobody is, it may be anyone's.
        let npcs =
            npcs.filter(|npcs| !npcs.is_empty()).or_else(|| self.report.raise_at(json.span, &errors))?;
        let (start, minutes) = times.unwrap_or((0, DAY_MINUTES));
        let has_seats = place.as_ref().is_some_and(|place| place.spots.len() >= npcs.len());
        let meeting = Arc::new(Meeting { npcs, on_meet, on_part });
        let block = Block {
            id: id.clone(),
            start,
            minutes,
            at: Vec::from_iter(place.map(Location::Place)),
            timing: Timing::Arrive,
            reserve: if has_seats { Reserve::Exclusive } else { Reserve::None },
            meeting: Some(meeting.clone()),
            activity,
            on_arrive: on_arrive.into(),
            on_end: on_end.into(),
            errors: errors.into(),
            span: json.span,
            ..Block::default()
        };
        let (blocks, span) = ([block].into(), json.span);
        let schedule = Schedule {
            id,
            source,
            when,
            at_dawn: false,
            partial: true,
            rank,
            open_ended: false,
            blocks,
            span,
        };
        Some((meeting, Arc::new(schedule)))
    }

    /// Returns those who could be read.
    fn attendees(&mut self, json: &Json) -> Option<Vec<Name>> {
        let (listed, table) = (self.report.list(json)?, self.entity_table.clone()?);
        if listed.len() < 2 {
            self.report.bad_value::<()>(json.span, "a meeting needs at least two NPCs");
        }
        let mut npcs = Vec::new();
        for json in listed {
            let Some(id) = self.report.id(json) else { continue };
            match table.member(&id, json.span, self.report) {
                Some(npc) if !npc.is_npc => {
                    self.report
                        .bad_value::<()>(json.span, format!("`{id}` is not an NPC, so no schedule moves it"));
                }
                Some(_) if npcs.contains(&id) => self.report.duplicate(json.span, "NPC of this meeting", &id),
                Some(_) => npcs.push(id),
                None => {}
            }
        }
        Some(npcs)
    }
}
