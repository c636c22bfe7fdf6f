//! Advice for a walk that has too little time. Her whole life is proved again with each change, and only
//! those that mend the fault and raise no other are given.

use std::collections::BTreeSet;

use super::Prover;
use super::life::Life;
use super::outcome::{Fault, Time, Trip, Trouble};
use super::retiming::{Retimed, Retiming, is_timed};
use crate::content::Block;
use crate::inspect::phrases::{counted, listed};
use crate::state::{Duty, Origin};
use crate::text::{Code, Span};
use crate::time::MINUTE;

/// How often a change is taken further when it only brings a new hindrance to light.
const MOST_ROUNDS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Remedy {
    LeaveSooner,
    AllowLonger,
    LowerJitter,
}

impl Prover<'_> {
    pub fn trip_help(&mut self, life: &Life, shown: &Fault, trip: &Trip) -> String {
        let Some(duty) = &shown.duty else { return String::new() };
        let mut options = Vec::new();
        for remedy in [Remedy::LeaveSooner, Remedy::AllowLonger, Remedy::LowerJitter] {
            options.extend(self.aside(|prover| prover.proved_remedy(life, duty, remedy)));
            self.stage.retiming = Retiming::default();
        }
        if options.is_empty() {
            let more = counted(shortfall(&shown.trouble, trip) as u64, "more minute");
            options.push(format!("find {more} for the walk"));
        }
        let name = self.name(life.npc);
        let keeper = trip.keeper(duty).map(|keeper| {
            format!("{} keeps {name} until {}; ", block_words(keeper, duty), self.clock(trip.freed))
        });
        let caller = trip.caller(duty).filter(|_| !matches!(shown.trouble, Trouble::Late(_))).map(|caller| {
            format!("{} takes {name} away at {}; ", block_words(caller, duty), self.clock(trip.deadline))
        });
        let hindrances: String = keeper.into_iter().chain(caller).collect();
        format!("{hindrances}{}; or choose a nearer place", options.join("; or "))
    }

    fn proved_remedy(&mut self, life: &Life, duty: &Duty, remedy: Remedy) -> Option<String> {
        let (span, known) = (duty.block().span, self.ailments(life));
        // Where a higher source now and then takes the block from her already, it may go on doing so.
        let counts_excused = !trips_at(life, span).any(|(fault, _)| fault.is_excused);
        let worst = |life: &Life| {
            let faults = trips_at(life, span).filter(|(fault, _)| counts_excused || !fault.is_excused);
            let (fault, trip) = faults.max_by_key(|(fault, _)| fault.trouble.badness())?;
            Some((fault.clone(), trip.clone()))
        };
        let (mut fault, mut trip) = worst(life)?;
        for round in 0..MOST_ROUNDS {
            let short = shortfall(&fault.trouble, &trip);
            remedy.apply(&mut self.stage.retiming, &fault, &trip, short)?;
            let mended = Some(self.explore(life.npc)).filter(|mended| mended.is_whole)?;
            match worst(&mended) {
                Some((left, _)) if left.trouble == fault.trouble => return None,
                Some(left) => (fault, trip) = left,
                None if !self.ailments(&mended).is_subset(&known) => return None,
                None => {
                    let edits = self.stage.retiming.0.iter().flat_map(|one| self.edit_words(one, duty));
                    let edits = listed(&edits.collect::<Vec<_>>(), "and");
                    return Some(if remedy == Remedy::LeaveSooner && round == 0 {
                        format!("leave by {}: {edits}", self.clock(latest_departure(&fault.trouble, &trip)))
                    } else {
                        edits
                    });
                }
            }
        }
        None
    }

    /// The kind and the place of each fault of hers that is reported.
    fn ailments(&self, life: &Life) -> BTreeSet<(Code, Span)> {
        let told =
            life.faults().filter(|(_, fault)| !fault.is_excused && !self.is_fault_allowed(life.npc, fault));
        told.map(|(_, fault)| (fault.trouble.code(), self.span_of(life.npc, fault))).collect()
    }

    /// What to write in the files.
    fn edit_words(&self, Retimed { origin, blocks }: &Retimed, faulty: &Duty) -> Vec<String> {
        let (mut edits, end) = (Vec::new(), |block: &Block| block.start + block.minutes);
        let clock = |minute: u32| self.clock(Time::from(minute) * MINUTE);
        for ((index, old), new) in (0..).zip(origin.blocks()).zip(blocks.iter()) {
            let name = block_words(&Duty { origin: origin.clone(), index, ..faulty.clone() }, faulty);
            if !is_timed(origin) {
                edits.push(format!("set `minutes` of {name} to {}", new.minutes));
                continue;
            }
            edits.extend((old.start != new.start).then(|| format!("start {name} at {}", clock(new.start))));
            // A command has no end of its own.
            let ends_otherwise = end(old) != end(new) && !origin.is_open_ended();
            edits.extend(ends_otherwise.then(|| format!("end {name} at {}", clock(end(new)))));
            edits.extend(
                (old.jitter != new.jitter).then(|| format!("set `jitter` of {name} to {}", new.jitter)),
            );
        }
        edits
    }
}

impl Remedy {
    /// None if it cannot be done.
    fn apply(self, retiming: &mut Retiming, fault: &Fault, trip: &Trip, short: i64) -> Option<()> {
        let (duty, is_late) = (fault.duty.as_ref()?, matches!(fault.trouble, Trouble::Late(_)));
        match (self, trip.keeper(duty)) {
            (Self::LeaveSooner, Some(keeper)) => {
                let too_late = trip.due - (trip.leaves - short * MINUTE);
                if !is_late && too_late > 0 {
                    retiming.move_start(duty, -whole_minutes(too_late))?;
                }
                retiming.move_end(keeper, -short)
            }
            // She leaves for an `arrive` block as soon as she has got to the one before it.
            (Self::LeaveSooner, None) if is_late || trip.leaves < trip.due => {
                retiming.move_start(trip.before.as_ref()?, -short)
            }
            (Self::LeaveSooner, None) => retiming.move_start(duty, -short),
            (Self::AllowLonger, _) if is_late => retiming.move_start(duty, short),
            (Self::AllowLonger, _) => match trip.caller(duty) {
                Some(caller) => retiming.move_start(caller, short),
                None => retiming.move_end(duty, short),
            },
            (Self::LowerJitter, _) => {
                let neighbour = if is_late { &trip.before } else { &trip.after };
                let jittery = [duty].into_iter().chain(neighbour).find(|one| one.block().jitter > 0)?;
                retiming.lower_jitter(jittery, short)
            }
        }
    }
}

fn trips_at(life: &Life, span: Span) -> impl Iterator<Item = (&Fault, &Trip)> {
    let own = life
        .faults()
        .filter(move |(_, fault)| fault.duty.as_ref().is_some_and(|duty| duty.block().span == span));
    own.filter_map(|(_, fault)| Some((fault, fault.trouble.trip()?)))
}

/// She is on time at an `arrive` block's very start, but must be at any block before its very end.
fn excess(trouble: &Trouble, trip: &Trip) -> Time {
    trip.arrives - trip.deadline + Time::from(!matches!(trouble, Trouble::Late(_)))
}

fn shortfall(trouble: &Trouble, trip: &Trip) -> i64 {
    whole_minutes(excess(trouble, trip))
}

fn latest_departure(trouble: &Trouble, trip: &Trip) -> Time {
    trip.leaves - excess(trouble, trip)
}

/// Rounded up.
fn whole_minutes(time: Time) -> i64 {
    (time + MINUTE - 1).div_euclid(MINUTE)
}

/// Its schedule is named unless it is that of the block at fault.
fn block_words(duty: &Duty, faulty: &Duty) -> String {
    let id = &duty.block().id;
    match &duty.origin {
        Origin::Order(order) if !order.what.daily => {
            format!("the override of beat `{}`", order.beat.as_deref().unwrap_or_default())
        }
        _ if duty.origin.blocks().iter().any(|block| block.span == faulty.block().span) => {
            format!("block `{id}`")
        }
        Origin::Order(order) => {
            format!("block `{id}` of beat `{}`", order.beat.as_deref().unwrap_or_default())
        }
        Origin::Schedule(schedule) => format!("{} block `{id}` of `{}`", schedule.source.name(), schedule.id),
    }
}
