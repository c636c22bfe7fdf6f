//! Who is at each place, and when. As for `townclock find`, she stands at it or roams about it.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use townclock::State;
use townclock::tools::describe;

use crate::viewer::Answer;
use crate::viewer::day::Day;
use crate::viewer::edition::Edition;

#[derive(Deserialize)]
struct Layout {
    worlds: Vec<World>,
}

#[derive(Deserialize)]
struct World {
    id: String,
    places: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    id: String,
    at: [f64; 3],
    spots: Vec<[f64; 3]>,
}

/// An object with, for each place, its visits: a person's index, a start and an end since the day began.
pub fn of_places(edition: &Edition, day: &Day) -> Answer<String> {
    let layout: Layout = serde_json::from_str(&describe::town(&edition.content))?;
    let millionths = |point: [f64; 3]| point.map(|coordinate| (coordinate * 1e6).round() as i64);
    let mut named = HashMap::<_, Vec<String>>::new();
    for world in &layout.worlds {
        for place in &world.places {
            for &spot in place.spots.iter().chain([&place.at]) {
                named
                    .entry((&*world.id, millionths(spot)))
                    .or_default()
                    .push(format!("{}/{}", world.id, place.id));
            }
        }
    }
    let mut visits = BTreeMap::<&str, Vec<[i64; 3]>>::new();
    for (index, person) in (0..).zip(&day.people) {
        let mut sent_to = None;
        for step in person.steps() {
            let has_arrived = step.state() == State::Performing || step.roaming();
            if has_arrived || step.state() == State::Walking {
                sent_to = step.place().or(sent_to);
            }
            let mut places = Vec::from_iter(step.place().filter(|_| has_arrived));
            match (step.state() != State::Walking).then(|| step.from()).flatten() {
                // With no geometry, all positions are alike. She is where she last went.
                Some(at) if at.dimensions == 0 => {
                    places.extend(sent_to.filter(|place| place.split('/').next() == Some(at.world)))
                }
                Some(at) => places.extend(
                    named.get(&(at.world, millionths(at.position))).into_iter().flatten().map(String::as_str),
                ),
                None => {}
            }
            let [start, end] =
                [step.start(), person.end_of(&step)].map(|moment| moment.millis() - day.begins().millis());
            for place in places.into_iter().filter(|_| start < end) {
                let visits = visits.entry(place).or_default();
                match visits.last_mut() {
                    Some([who, _, until]) if *who == index && *until >= start => *until = end,
                    _ => visits.push([index, start, end]),
                }
            }
        }
    }
    Ok(serde_json::to_string(&BTreeMap::from([("visits", visits)]))?)
}
