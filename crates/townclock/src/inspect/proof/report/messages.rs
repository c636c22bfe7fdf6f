//! What to say about a fault, and how to mend it.

use crate::inspect::phrases::{counted, listed, minutes};
use crate::inspect::proof::Prover;
use crate::inspect::proof::explore::day_graph::DayGraph;
use crate::inspect::proof::simulate::missed::MissedTrip;
use crate::inspect::proof::simulate::outcome::{DayFault, DayFaultKind, TimedTrip};
use crate::space::{Offsite, Position};
use crate::text::Fix;
use crate::time::MINUTE;

impl Prover<'_> {
    /// Returns the message, without when it happens, and the help.
    pub fn describe(&mut self, graph: &DayGraph, fault: &DayFault, fixes: &[Fix]) -> (String, String) {
        let name = self.name(graph.npc).to_owned();
        match &fault.kind {
            DayFaultKind::NoWay { from, to, routing } => {
                let barrier = self.barrier(fault.instance.as_ref(), from, to, routing);
                (
                    format!("{name} has no way from {} to {}", self.content.label(from), to.label),
                    self.barrier_help(&barrier, from, to),
                )
            }
            DayFaultKind::Missed(trip) => (
                format!(
                    "{name} has no way from {} at {} that reaches {} before the block ends",
                    self.start_label(&trip.from),
                    self.clock(trip.leaves),
                    trip.to.label
                ),
                self.timetable_help(&name, trip, self.last_resort(trip)),
            ),
            DayFaultKind::LongWait { trip, portal, since, .. } => (
                format!(
                    "{name} waits for {} from {} to {}, to be at {}",
                    portal.map_or_else(|| "the block to begin".into(), |portal| self.portal_words(&[portal])),
                    self.clock(*since),
                    self.day_and_clock(trip.until),
                    trip.to.label
                ),
                self.timetable_help(
                    &name,
                    trip,
                    r#"if that is meant, give this block or the one before it "allow": "long-wait""#,
                ),
            ),
            DayFaultKind::Overtaken(trip) => (
                format!("{name} {} before the block ends", self.trip_words(trip)),
                self.trip_help(graph, fault, trip, fixes),
            ),
            DayFaultKind::CutShort { trip, .. } => (
                format!("{name} {} left by a higher block, so never arrives", self.trip_words(trip)),
                self.trip_help(graph, fault, trip, fixes),
            ),
            DayFaultKind::Late(trip) => (
                format!(
                    "{name} {}, so is {} late",
                    self.trip_words(trip),
                    minutes(trip.arrives - trip.deadline)
                ),
                self.trip_help(graph, fault, trip, fixes),
            ),
            DayFaultKind::Teleport { from, to } => (
                format!(
                    "{name} jumps from {} to {}, where this command starts",
                    self.content.label(from),
                    to.label
                ),
                format!(
                    "start it at {}, or end the command before it at {}",
                    self.content.label(from),
                    to.label
                ),
            ),
            DayFaultKind::TurnedAway { from, during } => (
                format!(
                    "{} has {} and none is free for {name} from {} to {}",
                    from.label,
                    counted(from.spots.len() as u64, "spot"),
                    self.clock(during.start),
                    self.clock(during.end),
                ),
                "give the place more `spots`, give this block an `else`, or move it to another time".into(),
            ),
            DayFaultKind::KeptAway { by, arrives } => {
                let (block, source) = (&by.block().id, by.source().name());
                let outcome = arrives
                    .map_or("never comes".into(), |time| format!("comes only at {}", self.clock(time)));
                (
                    format!("the {source} block `{block}` comes first, so {name} {outcome}"),
                    "move the meeting, narrow its `when`, or give it a higher `source`".into(),
                )
            }
            DayFaultKind::LeftBehind { from, at, is_blocked, portal } => {
                let leader = fault.instance.as_ref().and_then(|instance| instance.block().escort());
                let leader = leader
                    .and_then(|escort| self.logic.entities.find(&escort.leader))
                    .map_or("", |ix| self.name(ix));
                let what = if *is_blocked { "has no way to follow" } else { "falls behind" };
                let faster = format!("give {name} or this block a `speed` no less than {leader}'s");
                let help = match (portal.map(|portal| self.portal_words(&[portal])), is_blocked) {
                    (Some(portal), true) => {
                        format!("{portal} is shut to {name}; open it, or give {name} a block for that time")
                    }
                    (None, true) => format!("open the way to {name}, or give {name} a block for that time"),
                    (Some(portal), false) => format!("the way is by {portal}; {faster}"),
                    (None, false) => faster,
                };
                (
                    format!(
                        "{name} {what} {leader} from {} at {}",
                        self.content.label(from),
                        self.clock(*at)
                    ),
                    format!(r#"{help}; if that is meant, give the block "allow": "left-behind""#),
                )
            }
            DayFaultKind::NoSchedule => (
                format!("no schedule applies to {name}"),
                "end the list of schedules with one that has no `when`".into(),
            ),
            DayFaultKind::Displaced { first, by, at } => {
                let second = &self.content.story[by.0 as usize].id;
                (
                    format!("beat `{second}` takes {name} away from beat `{first}` at {}", self.clock(*at)),
                    format!(
                        r#"one override is in force at a time, so that of `{first}` waits, while any `minutes` of it run on; narrow a `when` so that the two do not meet, or if that is meant, give `{second}` "allow": "event-clash""#
                    ),
                )
            }
        }
    }

    /// One who is part-way through a step is said to be where it ends, since she finishes it first.
    fn start_label(&self, from: &Position) -> String {
        match from.off.as_deref() {
            Some(Offsite::Edge { .. }) => self.content.label(&from.site.into()).to_string(),
            _ => self.content.label(from).to_string(),
        }
    }

    /// A ride that leaves at any time cannot be given more hours.
    fn last_resort(&self, trip: &MissedTrip) -> &'static str {
        let mut timetables = trip.portals.iter().flat_map(|&portal| &self.content.door(portal).timetable);
        match timetables.all(|timetable| timetable.hours.is_empty() && timetable.departures.is_empty()) {
            true => "choose a nearer place",
            false => "add hours or departures, or a schedule for that case",
        }
    }

    fn timetable_help(&self, name: &str, trip: &MissedTrip, otherwise: &str) -> String {
        let timetables = trip.portals.iter().map(|&portal| self.content.door(portal)).filter_map(|door| {
            Some(format!(
                "portal `{}` ({})",
                door.id,
                door.timetable.as_ref()?.describe(&self.content.calendar)
            ))
        });
        let leave = trip.leave_by.map(|time| format!("{name} must leave by {}", self.day_and_clock(time)));
        let stay = trip.arrives.map(|time| {
            format!("end the block after {}, when the next way arrives", self.day_and_clock(time))
        });
        let options = Vec::from_iter(leave.into_iter().chain(stay).chain([otherwise.into()]));
        format!("the way is by {}; {}", listed(&Vec::from_iter(timetables), "and"), options.join("; or "))
    }

    fn trip_words(&self, trip: &TimedTrip) -> String {
        let (needs, has) =
            (minutes(trip.arrives - trip.leaves), (trip.deadline - trip.leaves).max(0) / MINUTE);
        let waits = if trip.waits { ", with waits," } else { "" };
        format!(
            "needs {needs}{waits} from {} to {} and has {has}",
            self.start_label(&trip.from),
            trip.to.label
        )
    }
}
