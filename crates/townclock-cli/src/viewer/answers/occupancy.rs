//! Who is at each place, and when. Nobody is at two places at once.

use std::collections::{BTreeMap, HashMap};

use townclock::{Coordinates, State, Step, tools};

use crate::viewer::day::Day;
use crate::viewer::error::ViewResult;
use crate::viewer::loaded_town::LoadedTown;
use crate::words;

/// The places at each position. A key is a world, and coordinates in millionths.
struct PlaceIndex<'a>(HashMap<(&'a str, [i64; 3]), Vec<String>>);

/// Lists each place's visits. A visit is a person's index, and a start and an end since the day began.
pub fn of_places(loaded: &LoadedTown, day: &Day) -> ViewResult<String> {
    let (places, mut visits) = (PlaceIndex::of(loaded, day), BTreeMap::<String, Vec<[i64; 3]>>::new());
    for (index, person) in (0..).zip(&day.people) {
        let mut sent_to = None;
        for step in person.steps() {
            if step.state() != State::Blocked {
                sent_to = step.place().or(sent_to);
            }
            let [start, end] =
                [step.start(), person.end_of(&step)].map(|moment| moment.millis() - day.begins().millis());
            let Some(place) = places.during(&step, sent_to).filter(|_| start < end) else { continue };
            let visits = visits.entry(place).or_default();
            match visits.last_mut() {
                Some([who, _, until]) if *who == index && *until >= start => *until = end,
                _ => visits.push([index, start, end]),
            }
        }
    }
    Ok(serde_json::to_string(&BTreeMap::from([("visits", visits)]))?)
}

impl<'a> PlaceIndex<'a> {
    fn of(loaded: &'a LoadedTown, day: &'a Day) -> Self {
        let mut places = HashMap::<_, Vec<String>>::new();
        let maps = day.built().iter().map(|(_, map)| &**map).chain([&loaded.map]);
        for world in maps.flat_map(|map| &map.layout().worlds) {
            for place in &world.places {
                for &spot in place.spots.iter().chain([&place.at]) {
                    places.entry((&*world.id, millionths(spot))).or_default().push(world.label(place));
                }
            }
        }
        Self(places)
    }

    /// A wandering NPC counts as at her block's place throughout. Anyone else is at a place only while she stands on it.
    fn during(&self, step: &Step, sent_to: Option<&str>) -> Option<String> {
        if step.roaming() && !tools::patrols(step) {
            return step.place().map(String::from);
        }
        let at = (step.state() != State::Walking).then(|| step.from())??;
        if at.dimensions == 0 {
            return Some(format!("{}/{}", at.world, tools::node(step)?));
        }
        self.named(at, sent_to).or_else(|| match step.state() {
            State::Performing if tools::patrols(step) => Some(words::location(at)),
            State::Performing => step.place().map(String::from),
            _ => None,
        })
    }

    /// Names the place at a position. If several share it, the one that she was sent to wins.
    fn named(&self, at: Coordinates, sent_to: Option<&str>) -> Option<String> {
        let labels = self.0.get(&(at.world, millionths(at.position)))?;
        labels.iter().find(|label| Some(label.as_str()) == sent_to).or(labels.first()).cloned()
    }
}

fn millionths(point: [f64; 3]) -> [i64; 3] {
    point.map(|coordinate| (coordinate * 1e6).round() as i64)
}
