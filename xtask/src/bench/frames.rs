//! The rows for single frames of the city, at 60 frames a game minute.

use std::hint::black_box;
use std::time::Duration;

use anyhow::ensure;
use townclock::build::Override;
use townclock::{Moment, Observer, Source, Town};

use super::city::{CAST, GATE_FACT, QUARTER};
use super::crowds::Crowd;
use super::grids::Ground;
use super::table::{self, Amount, Reach};
use super::{allocations, timed};

const FRAME_MILLIS: i64 = 1000;
pub const BUDGET: Duration = Duration::from_millis(1);
/// Other programs can stall any one frame, so the least of so many runs' worst frames counts.
const RUNS: usize = 3;

pub fn run() -> anyhow::Result<()> {
    let ground = Ground::city();
    worst_frames(&ground)?;
    let [mut small, mut large] = [Crowd::new(&ground, 1_000)?.town, Crowd::new(&ground, 100_000)?.town];
    steady(&mut large, "100,000", &mut small)?;
    let (ours, theirs) = (one_override(&mut large)?, one_override(&mut small)?);
    table::row("One override among 100,000 NPCs", ours, "among 1,000", theirs, Reach::AtMost(2.0));
    Ok(())
}

/// What a game does each frame.
fn frame(town: &mut Town) -> Result<(), townclock::Error> {
    town.advance(town.now().plus_millis(FRAME_MILLIS))?;
    town.take_events().for_each(|event| _ = black_box(event));
    town.puppets().for_each(|puppet| _ = black_box(puppet));
    Ok(())
}

fn at(town: &Town, time: &str) -> anyhow::Result<Moment> {
    Ok(town.calendar().parse_moment(time)?)
}

pub fn watch_quarter(town: &mut Town) -> anyhow::Result<()> {
    town.observe("camera", Observer::of(QUARTER))?;
    ensure!(town.puppets().count() == CAST, "the quarter has {} puppets", town.puppets().count());
    Ok(())
}

/// Each plays day 2 from dawn to the evening.
pub fn steady(large: &mut Town, size: &str, small: &mut Town) -> anyhow::Result<()> {
    let play = |town: &mut Town| {
        watch_quarter(town)?;
        while town.prepare(BUDGET) {}
        let (start, end) = (at(town, "2 07:00")?, at(town, "2 21:00")?);
        let mut clones = Vec::from_iter((1..RUNS).map(|_| town.clone()));
        let (mut best, mut allocated) = (Duration::MAX, 0);
        for town in clones.iter_mut().chain([town]) {
            town.advance(start)?;
            frame(town)?;
            let (frames, before) = ((end.millis() - start.millis()) / FRAME_MILLIS, allocations());
            let (played, time) = timed(|| (0..frames).try_for_each(|_| frame(town)));
            played?;
            // The last counts, as a clone's lists have yet to grow to their working size.
            (best, allocated) = (best.min(time / frames as u32), allocations() - before);
        }
        anyhow::Ok((best, allocated))
    };
    let ((ours, allocated), (theirs, _)) = (play(large)?, play(small)?);
    let work = format!("A frame with 100 puppets and 100 shops, among {size} NPCs");
    table::row(&work, ours, "among 1,000", theirs, Reach::AtMost(1.5));
    table::lone(
        "Allocations in 50,000 such frames",
        Amount::Count(allocated as f64),
        Some(("none", allocated == 0)),
    );
    Ok(())
}

fn worst_frames(ground: &Ground) -> anyhow::Result<()> {
    let mut worst = [Duration::MAX; 2];
    for _ in 0..RUNS {
        // Each run has caches of its own, so none gains from the one before.
        let mut town = Crowd::new(ground, 10_000)?.town;
        watch_quarter(&mut town)?;
        let mut plain = town.clone();
        let (locking, end) = (at(&town, "3 08:20")?, at(&town, "3 09:30")?);
        town.advance(at(&town, "2 21:30")?)?;
        let mut longest = [Duration::ZERO; 2];
        while town.now() < end {
            let (result, time) = timed(|| {
                if town.now() == locking {
                    town.set_fact(GATE_FACT, true)?;
                }
                frame(&mut town).map(|()| town.prepare(BUDGET))
            });
            result?;
            let phase = usize::from(town.now() > locking);
            longest[phase] = longest[phase].max(time);
        }
        worst = [0, 1].map(|phase| worst[phase].min(longest[phase]));
        plain.advance(locking)?;
        plain.set_fact(GATE_FACT, true)?;
        plain.advance(end)?;
        ensure!(plain.hash() == town.hash(), "`prepare` has changed the hash");
    }
    for (what, worst) in ["a rollover", "the main gate locking"].into_iter().zip(worst) {
        let work = format!("Worst frame across {what}, 10,000 NPCs, same hash");
        table::row(&work, worst, "`prepare`'s budget", BUDGET, Reach::AtMost(2.0));
    }
    Ok(())
}

/// The mean, over some who are sent home for four hours, and so are late for their seats at lunch.
/// Each override is cleared before the next is given.
fn one_override(town: &mut Town) -> anyhow::Result<Duration> {
    town.advance(at(town, "3 09:00")?)?;
    let (until, home) = (town.now().plus_minutes(240), Override::at("@home"));
    let mut total = Duration::ZERO;
    for npc in (300..500).map(|index| format!("n{index}")) {
        let (result, time) = timed(|| town.set_override(&npc, Source::Quest, &home, ..until));
        total += result.map(|()| time)?;
        town.clear_override(&npc, Source::Quest)?;
    }
    Ok(total / 200)
}
