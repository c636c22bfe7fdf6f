//! What to say about a fault, and how to mend it.

use super::Prover;
use super::life::Life;
use super::outcome::{Fault, Trip, Trouble};
use crate::inspect::phrases::{counted, minutes};
use crate::time::MINUTE;

impl Prover<'_> {
    /// The message, less its case, and the help.
    pub fn describe(&mut self, life: &Life, fault: &Fault) -> (String, String) {
        let name = self.name(life.npc).to_owned();
        match &fault.trouble {
            Trouble::NoWay { from, to, ways } => {
                let barrier = self.barrier(fault.duty.as_ref(), from, to, ways);
                (
                    format!("{name} has no way from {} to {}", self.content.label(from), to.label),
                    self.barrier_help(&barrier, from, to),
                )
            }
            Trouble::Overtaken(trip) => (
                format!("{name} {} before the block ends", self.trip_words(trip)),
                self.trip_help(life, fault, trip),
            ),
            Trouble::CutShort { trip, .. } => (
                format!("{name} {} left by a higher block, so never arrives", self.trip_words(trip)),
                self.trip_help(life, fault, trip),
            ),
            Trouble::Late(trip) => (
                format!(
                    "{name} {}, so is {} late",
                    self.trip_words(trip),
                    minutes(trip.arrives - trip.deadline)
                ),
                self.trip_help(life, fault, trip),
            ),
            Trouble::Teleport { from, to } => (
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
            Trouble::TurnedAway { from, during } => (
                format!(
                    "{} has {} and none is free for {name} from {} to {}",
                    from.label,
                    counted(from.spots.len() as u64, "spot"),
                    self.clock(during.start),
                    self.clock(during.end),
                ),
                "give the place more `spots`, give this block an `else`, or move it to another time".into(),
            ),
            Trouble::NoSchedule => (
                format!("no schedule applies to {name}"),
                "end the list of schedules with one that has no `when`".into(),
            ),
            Trouble::Ousted { first, by, at } => {
                let second = &self.content.story[by.0 as usize].id;
                (
                    format!("beat `{second}` takes {name} away from beat `{first}` at {}", self.clock(*at)),
                    format!(
                        r#"an NPC has one story slot; have `{second}` wait, with "not": {{"story": "{first}"}}, and give `{first}` an end"#
                    ),
                )
            }
        }
    }

    fn trip_words(&self, trip: &Trip) -> String {
        let (needs, has) = (minutes(trip.arrives - trip.leaves), (trip.deadline - trip.leaves) / MINUTE);
        format!("needs {needs} from {} to {} and has {has}", self.content.label(&trip.from), trip.to.label)
    }
}
