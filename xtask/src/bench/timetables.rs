//! The rows for the city with hours on every workplace and tavern, and ten ferries.

use std::time::Duration;

use anyhow::ensure;
use townclock::{Content, State, Town};

use super::city::{City, Extras, Ferries};
use super::crowds::next_day;
use super::grids::Ground;
use super::table::{self, Reach};
use super::timed;

/// The two cities take turns, and the best of so many runs of each counts.
const RUNS: usize = 3;

pub fn run() -> anyhow::Result<()> {
    let ground = Ground::city();
    let (islands, across) = ((Ferries::ToIslands, "to islands"), (Ferries::AcrossTown, "across town"));
    for (npcs, size, (ferries, way)) in
        [(10_000, "10,000", islands), (100_000, "100,000", islands), (10_000, "10,000", across)]
    {
        let cities = [true, false].map(|has_timetables| {
            City::new(
                &ground.walkable,
                npcs,
                Extras { ferries: Some(ferries), has_timetables, ..Extras::default() },
            )
        });
        let [ours, plain] = best_days(&cities)?;
        for (index, day) in ["First day", "A later day"].into_iter().enumerate() {
            let work = format!("{day} of {size} NPCs, with hours and ferries {way}");
            table::row(&work, ours[index], "plain doors", plain[index], Reach::AtMost(1.5));
        }
    }
    Ok(())
}

/// Returns the time of each city's first day and of its second. Only the first city has timetables.
fn best_days(cities: &[City; 2]) -> anyhow::Result<[[Duration; 2]; 2]> {
    let mut best = [[Duration::MAX; 2]; 2];
    for index in (0..2).cycle().take(2 * RUNS) {
        let content = Content::from_json(&cities[index].json)?;
        let (town, first) = timed(|| Town::new(content));
        let mut town = town?;
        best[index] = [best[index][0].min(first), best[index][1].min(next_day(&mut town)?)];
        ensure!(anyone_waits(&town)? == (index == 0), "only the city with timetables should have waits");
    }
    Ok(best)
}

fn anyone_waits(town: &Town) -> anyhow::Result<bool> {
    for npc in 0..1_000 {
        if town.day(&format!("n{npc}"))?.any(|step| step.state() == State::Waiting) {
            return Ok(true);
        }
    }
    Ok(false)
}
