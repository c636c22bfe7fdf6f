//! What to say about a fault, and how to mend it.

use super::Prover;
use super::outcome::{Fault, Trip, Trouble};
use super::witness::Witness;
use crate::content::Place;
use crate::inspect::phrases::{counted, listed, minutes};
use crate::space::{Position, Roam, Ways};
use crate::state::{Duty, EntityIx};
use crate::time::MINUTE;

impl Prover<'_> {
    /// The message, less its case, and the help.
    pub fn describe(&mut self, npc: EntityIx, fault: &Fault, witness: Option<&Witness>) -> (String, String) {
        let (name, duty) = (self.name(npc).to_owned(), fault.duty.as_ref());
        match &fault.trouble {
            Trouble::NoWay { from, to } => (
                format!("{name} has no way from {} to {}", self.content.label(from), to.label),
                self.way_help(npc, duty, from, to, witness),
            ),
            Trouble::Overtaken(trip) => (
                format!("{name} {} before the block ends", self.trip_words(trip)),
                format!(
                    "leave by {}, let the block run to {}, or choose a nearer place",
                    self.clock(trip.deadline - 1 - (trip.arrives - trip.leaves)),
                    self.clock(trip.arrives + MINUTE),
                ),
            ),
            Trouble::Late(trip) => (
                format!(
                    "{name} {}, so is {} late",
                    self.trip_words(trip),
                    minutes(trip.arrives - trip.deadline)
                ),
                self.late_help(trip, duty),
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

    fn late_help(&self, trip: &Trip, duty: Option<&Duty>) -> String {
        let latest = trip.deadline - (trip.arrives - trip.leaves);
        let hindrance = match trip.leaving.filter(|&source| duty.is_some_and(|duty| source < duty.source())) {
            Some(source) => format!("end the {} block before it by then", source.name()),
            None if latest < 0 => {
                "nobody sets off before the day begins, so walk there in the block before".into()
            }
            None => "start the block before it sooner".into(),
        };
        let shift = minutes(trip.arrives - trip.deadline);
        format!("leave by {}: {hindrance}, or start this one {shift} later", self.clock(latest))
    }

    fn way_help(
        &mut self,
        npc: EntityIx,
        duty: Option<&Duty>,
        from: &Position,
        to: &Place,
        witness: Option<&Witness>,
    ) -> String {
        let (router, all_open) = (&self.stage.router, Ways::default());
        if router.measure(from, &to.at, &all_open, Roam::Anywhere).is_none() {
            return "nothing joins the two, even with every door open; add a portal or clear a path".into();
        } else if duty.is_some_and(|duty| duty.block().walk_from.is_some()) {
            return "a command's walk keeps to its map; clear a path within it".into();
        }
        let mut doors: Vec<_> = router.portals(from, &to.at, &all_open).collect();
        if let Some(witness) = witness {
            let closed =
                self.closed_doors(npc, &witness.today().0, self.logic.sets.timeline.place_of(witness.day()));
            doors.retain(|door| closed.contains(door));
        }
        let names: Vec<String> =
            doors.iter().map(|door| format!("`{}`", self.content.doors[door.0 as usize].id)).collect();
        let shut = match names.len() {
            0 => "the way is shut".into(),
            1 => format!("portal {} is shut", names[0]),
            _ => format!("portals {} are shut", listed(&names, "and")),
        };
        format!("{shut} then; add another way, or a schedule for that case")
    }
}
