//! A slow model of a day's seats, with a table of who sits where in each minute.

use std::cmp::Reverse;

use serde_json::json;
use townclock::Moment;

use crate::generate::{SOURCES, clock};
use crate::kit::*;
use crate::laws::for_each_seed;

const SPOTS: usize = 2;

struct Guest {
    id: String,
    source: usize,
    priority: u8,
    from: usize,
    to: usize,
    is_alone: bool,
}

/// Serves each guest in turn the spot that is hers soonest for the rest of her block, and so on for the time before that.
fn seat(guests: &[Guest]) -> Vec<[Vec<&Guest>; SPOTS]> {
    let mut sitters: Vec<[Vec<&Guest>; SPOTS]> = vec![Default::default(); 1_440];
    let mut queue: Vec<&Guest> = guests.iter().collect();
    queue.sort_by_key(|guest| (guest.source, Reverse(guest.priority), guest.from, &guest.id));
    for guest in queue {
        let mut to = guest.to;
        loop {
            let offer = |spot: usize| {
                let is_free = |minute: &usize| {
                    sitters[*minute][spot].iter().all(|other| !other.is_alone && !guest.is_alone)
                };
                let from = (guest.from..to).rev().take_while(is_free).last()?;
                let is_met = |other: &&Guest| {
                    (from..to).any(|minute| sitters[minute][spot].iter().any(|sitter| sitter.id == other.id))
                };
                Some((from, guests.iter().filter(is_met).count(), spot))
            };
            let Some((from, _, spot)) = (0..SPOTS).filter_map(offer).min() else { break };
            sitters[from..to].iter_mut().for_each(|minute| minute[spot].push(guest));
            to = from;
        }
    }
    sitters
}

#[test]
fn seats_go_to_those_whom_a_table_of_minutes_gives_them() {
    for_each_seed(40, |rng| {
        let guests: Vec<_> = (0..6)
            .map(|index| {
                let from = rng.usize(1..6) * 120;
                let (source, priority, to) = (rng.usize(2..4), rng.u8(..2), from + rng.usize(1..8) * 60);
                Guest {
                    id: format!("g{}{index}", rng.lowercase()),
                    source,
                    priority,
                    from,
                    to,
                    is_alone: rng.u8(..4) > 0,
                }
            })
            .collect();
        let mut game = Game::with(guests.iter().map(|guest| {
            let times = format!("{}-{} inn/table", clock(guest.from as u32), clock(guest.to as u32));
            let claim = json!({"priority": guest.priority, "reserve": if guest.is_alone { "exclusive" } else { "shared" }});
            npc(&guest.id, [json!({"id": "meal", "source": SOURCES[guest.source], "blocks": [block(&times, claim)]})])
        }));
        for (minute, sitters) in (0..).zip(seat(&guests)) {
            game.town.advance(Moment::START.plus_minutes(minute)).unwrap();
            for guest in &guests {
                let expected =
                    sitters.iter().position(|spot| spot.iter().any(|sitter| sitter.id == guest.id));
                assert_eq!(
                    game.town.status(&guest.id).unwrap().spot.map(|spot| spot as usize),
                    expected,
                    "{} at {minute}",
                    guest.id
                );
            }
        }
    });
}
