//! A slow model of a day's seats, with a table of who sits where in each minute.

use std::cell::Cell;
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
    let compared = Cell::new(0);
    for_each_seed(160, |rng| {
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
        let seated = seat(&guests);
        let is_seated = |guest: &Guest| {
            seated[guest.from..guest.to]
                .iter()
                .all(|spots| spots.iter().flatten().any(|sitter| sitter.id == guest.id))
        };
        if !guests.iter().all(is_seated) && !guests.iter().all(|guest| guest.is_alone) {
            // Those who share may be moved together to make room, which the next test is about.
            return;
        }
        compared.update(|count| count + 1);
        for (minute, sitters) in (0..).zip(seated) {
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
    assert!(compared.get() >= 40, "{compared:?}");
}

/// Whether these guests, each with the beds that she can have and whether she has one alone, all fit.
fn fit(guests: &[(&[usize], bool)], taken: &[(usize, bool)]) -> bool {
    let Some((&(beds, is_alone), rest)) = guests.split_first() else { return true };
    let is_free = |bed: &&usize| taken.iter().all(|&(other, alone)| other != **bed || !alone && !is_alone);
    beds.iter().filter(is_free).any(|&bed| fit(rest, &[taken, &[(bed, is_alone)]].concat()))
}

#[test]
fn nobody_goes_without_while_some_seating_would_serve_everyone() {
    let (served, moved) = (Cell::new(0), Cell::new(0));
    for_each_seed(400, |rng| {
        // Four beds in a row, of which the first lies behind a door for those with a key. Places overlap.
        let places: Vec<Vec<usize>> =
            (0..3).map(|_| rng.clone().choose_multiple(0..4, rng.usize(1..=4))).collect();
        let guests = Vec::from_iter((0..5).map(|_| {
            let (place, has_key, from) = (rng.usize(..3), rng.bool(), rng.usize(1..6) * 60);
            let beds = Vec::from_iter(places[place].iter().copied().filter(|&bed| has_key || bed > 0));
            (place, has_key, beds, rng.u8(..4) > 0, from..from + rng.usize(1..5) * 60)
        }));
        let at =
            |minute: usize| guests.iter().enumerate().filter(move |(_, guest)| guest.4.contains(&minute));
        let all_fit =
            |minute| fit(&Vec::from_iter(at(minute).map(|(_, guest)| (&guest.2[..], guest.3))), &[]);
        if !(0..10).map(|hour| hour * 60).all(all_fit) {
            return;
        }
        let spots = |beds: &Vec<usize>| json!({"spots": Vec::from_iter(beds.iter().map(|bed| [2 * bed, 0]))});
        let npcs = guests.iter().enumerate().map(|(index, (place, has_key, _, is_alone, during))| {
            let times = format!("{}-{} dorm/p{place}", clock(during.start as u32), clock(during.end as u32));
            let mut guest = worker(
                &format!("g{index}"),
                [block(&times, json!({"reserve": if *is_alone { "exclusive" } else { "shared" }}))],
            );
            guest["tags"] = json!(&["key"][..usize::from(*has_key)]);
            guest
        });
        let mut game = Game::new(json!({"speed": 100, "npcs": Vec::from_iter(npcs),
            "worlds": [{"id": "dorm", "grid": {"rows": [".#....."]}, "places": {"p0": spots(&places[0]), "p1": spots(&places[1]), "p2": spots(&places[2])}}],
            "portals": [{"from": "lane/well", "to": "dorm/3,0"}, {"from": "dorm/2,0", "to": "dorm/0,0", "when": {"tag": "key"}}]}));
        for minute in (0..10).map(|hour| hour * 60 + 30) {
            game.town.advance(Moment::START.plus_minutes(minute as i64)).unwrap();
            let mut taken = Vec::new();
            for (index, (place, _, beds, is_alone, _)) in at(minute) {
                let status = game.town.status(&format!("g{index}")).unwrap();
                let bed = places[*place][status.spot.expect("she goes without") as usize];
                assert_eq!(status.exact.unwrap().position[0], 2.0 * bed as f64);
                assert!(beds.contains(&bed) && fit(&[(&[bed], *is_alone)], &taken), "g{index} at {minute}");
                taken.push((bed, *is_alone));
                moved.update(|count| count + usize::from(taken.len() == 1 && bed != beds[0]));
            }
        }
        served.update(|count| count + 1);
    });
    assert!(served.get() > 50 && moved.get() > 50, "{served:?} {moved:?}");
}
