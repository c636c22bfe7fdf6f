//! The rows for a crowd in one square: what its offsets cost, and what `met` and `parted` do.

use std::hint::black_box;
use std::time::Duration;

use anyhow::ensure;
use serde_json::json;
use townclock::{Content, EventKind, Observer, Town, Troupe};

use super::table::{self, Amount, Reach};
use super::timed;

/// People walk ten cells a game minute, so at 60 frames a second this is three cells a second.
const FRAME_MILLIS: i64 = 300;
const FRAMES: u32 = 60;
/// Other programs can stall any one run, so the quickest counts.
const RUNS: usize = 15;

pub fn run() -> anyhow::Result<()> {
    let mut with_meetings = Vec::new();
    // Each has about four cells for each person.
    for (people, size, side) in [(1_000, "1,000", 64), (10_000, "10,000", 200)] {
        let plain = square(people, side, None)?;
        let mut spaced = plain.clone();
        spaced.space_puppets(true);
        let moved = spaced.puppets().filter(|puppet| puppet.offset != [0.0; 3]).count();
        ensure!(moved > people / 10, "only {moved} have an offset");
        let mut meeting = square(people, side, Some(1.0))?;
        ensure!(
            meeting.take_events().any(|event| matches!(event.kind, EventKind::Met { .. })),
            "nobody meets"
        );
        let mut best = [Duration::MAX; 5];
        for _ in 0..RUNS {
            let ways = [(&plain, false), (&spaced, false), (&meeting, true), (&plain, true), (&spaced, true)];
            for (best, (town, keeps_troupe)) in best.iter_mut().zip(ways) {
                *best = frame(town.clone(), keeps_troupe)?.min(*best);
            }
        }
        let work = format!("A frame with offsets, of {size} puppets in one square");
        table::row(&work, best[1], "with none", best[0], Reach::AtMost(2.0));
        table::row("The same, through a `Troupe`", best[4], "with none", best[3], Reach::AtMost(2.0));
        with_meetings.push(Amount::Time(best[2]));
    }
    let work = "A frame through a `Troupe` with `met` and `parted`, of 10,000 puppets";
    table::row(work, with_meetings[1], "of 1,000", with_meetings[0], Reach::AtMost(15.0));
    Ok(())
}

/// Everyone crosses it again and again, and stands for a little between walks.
fn square(people: usize, side: usize, meet_distance: Option<f64>) -> anyhow::Result<Town> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut block = |index: usize| {
        let minute = 8 * 60 + index * side / 10 + rng.usize(..side / 10);
        json!({"from": format!("{:02}:{:02}", minute / 60, minute % 60), "at": format!("square/{},{}", rng.usize(..side), rng.usize(..side))})
    };
    let npcs = (0..people).map(
        |n| json!({"id": format!("n{n}"), "schedules": [{"blocks": Vec::from_iter((0..5).map(&mut block))}]}),
    );
    let mut json = json!({"format": 1, "worlds": [{"id": "square", "grid": {"rows": vec![".".repeat(side); side], "moves": 8}}], "npcs": Vec::from_iter(npcs)});
    meet_distance.inspect(|&distance| json["meet_distance"] = distance.into());
    let mut town = Town::new(Content::from_json(&json.to_string())?)?;
    town.jump(town.now().plus_minutes(8 * 60 + 2 * side as i64 / 10))?;
    town.observe("camera", Observer::of("square"))?;
    Ok(town)
}

/// The mean time to advance, take the events and read every puppet.
fn frame(mut town: Town, keeps_troupe: bool) -> anyhow::Result<Duration> {
    let mut troupe = Troupe::default();
    troupe.update(&town);
    let (played, time) = timed(|| {
        (0..FRAMES).try_for_each(|_| {
            town.advance(town.now().plus_millis(FRAME_MILLIS))?;
            town.take_events().for_each(|event| _ = black_box(event));
            if keeps_troupe {
                troupe.update(&town);
                troupe.puppets().for_each(|puppet| _ = black_box(puppet));
            } else {
                town.puppets().for_each(|puppet| _ = black_box(puppet));
            }
            anyhow::Ok(())
        })
    });
    played.map(|()| time / FRAMES)
}
