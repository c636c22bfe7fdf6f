//! Law 4 where portals keep timetables: the library against a search of every cell at every minute.
//!
//! All walk a cell a minute along corridors, so they are on a cell at each whole minute unless they are in a portal.

use std::cell::Cell;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{Moment, State, Town};

use crate::generate::{clock, pick};
use crate::kit::content;
use crate::laws::for_each_seed;

const DAY: usize = 1_440;
const WORLDS: usize = 5;
const LENGTH: usize = 12;
/// She plans no crossing that starts after tomorrow.
const HORIZON: usize = 3 * DAY;

struct Portal {
    ends: [usize; 2],
    one_way: bool,
    cost: usize,
    minutes: Option<usize>,
    /// The start and the length of each entry, and whether it holds only on odd days.
    hours: Vec<(usize, usize, bool)>,
    locks_in: bool,
    departures: Vec<usize>,
}

impl Portal {
    fn random(rng: &mut Rng, worlds: [usize; 2]) -> Self {
        let ends = worlds.map(|world| world * LENGTH + rng.usize(..LENGTH));
        let entry = |rng: &mut Rng| (rng.usize(..144) * 10, rng.usize(1..60) * 10, rng.u8(..3) == 0);
        let hours = Vec::from_iter((0..*pick(rng, &[0, 0, 1, 2])).map(|_| entry(rng)));
        let mut departures = Vec::from_iter((0..*pick(rng, &[0, 0, 3, 30])).map(|_| rng.usize(..DAY)));
        departures.extend(hours.first().filter(|_| !departures.is_empty()).map(|&(start, ..)| start));
        Self {
            ends,
            one_way: rng.u8(..4) == 0,
            cost: *pick(rng, &[1, 1, 4, 30]),
            minutes: *pick(rng, &[None, None, Some(2), Some(45)]),
            locks_in: !hours.is_empty() && rng.bool(),
            hours,
            departures,
        }
    }

    fn json(&self) -> Value {
        let time = |minute: usize| clock(minute as u32);
        let hours = self.hours.iter().map(|&(from, minutes, is_odd)| json!({"from": time(from), "to": time(from + minutes), "when": is_odd.then(|| json!({"weekday": "Odd"}))}));
        let unless_empty = |list: Vec<Value>| (!list.is_empty()).then_some(list);
        json!({
            "from": location(self.ends[0]), "to": location(self.ends[1]), "one_way": self.one_way, "cost": self.cost, "minutes": self.minutes,
            "hours": unless_empty(hours.collect()), "locks_in": self.locks_in,
            "departures": unless_empty(self.departures.iter().map(|&minute| time(minute).into()).collect()),
        })
    }

    /// Minutes count from the start of day 1.
    fn lets_through(&self, from_end: usize, minute: usize) -> bool {
        let has_it = |&(start, minutes, is_odd): &(usize, usize, bool)| {
            let since = (minute + DAY - start) % DAY;
            since < minutes && (!is_odd || (minute + DAY - since) / DAY % 2 == 1)
        };
        (from_end == 0 || !self.one_way)
            && (self.hours.is_empty() || from_end == 1 && !self.locks_in || self.hours.iter().any(has_it))
            && (self.departures.is_empty() || self.departures.contains(&(minute % DAY)))
    }
}

fn location(cell: usize) -> String {
    format!("w{}/{},0", cell / LENGTH, cell % LENGTH)
}

/// Returns the first minute before `until` at which she can be at `to`, and the least cost of being there then.
fn earliest(
    portals: &[Portal],
    [from, to]: [usize; 2],
    leaves: usize,
    until: usize,
) -> Option<(usize, usize)> {
    let mut costs = vec![[usize::MAX; WORLDS * LENGTH]; until - leaves + 50];
    costs[0][from] = 0;
    for minute in leaves..until {
        let now = minute - leaves;
        if costs[now][to] != usize::MAX {
            return Some((minute, costs[now][to]));
        }
        for (cell, cost) in costs[now].into_iter().enumerate().filter(|&(_, cost)| cost != usize::MAX) {
            let mut reach = |after: usize, cell: usize, more: usize| {
                costs[now + after][cell] = costs[now + after][cell].min(cost + more)
            };
            reach(1, cell, 0);
            [cell.wrapping_sub(1), cell + 1]
                .into_iter()
                .filter(|next| next / LENGTH == cell / LENGTH)
                .for_each(|next| reach(1, next, 1));
            for (portal, end) in portals.iter().flat_map(|portal| [(portal, 0), (portal, 1)]) {
                if portal.ends[end] == cell && portal.lets_through(end, minute) {
                    reach(portal.minutes.unwrap_or(portal.cost), portal.ends[1 - end], portal.cost);
                }
            }
        }
    }
    None
}

fn random_portals(rng: &mut Rng) -> Vec<Portal> {
    let mut pairs = Vec::from_iter((1..WORLDS).map(|world| [rng.usize(..world), world]));
    pairs.extend((0..rng.usize(..5)).map(|_| [rng.usize(..WORLDS), rng.usize(..WORLDS)]));
    let portals = pairs.into_iter().map(|worlds| Portal::random(rng, worlds));
    portals.filter(|portal| portal.ends[0] != portal.ends[1]).collect()
}

/// The town at the start of day 2, with one NPC who stands at `from` and has nothing to do.
fn town(portals: &[Portal], from: usize) -> Town {
    let worlds = Vec::from_iter(
        (0..WORLDS).map(|n| json!({"id": format!("w{n}"), "grid": {"rows": [".".repeat(LENGTH)]}})),
    );
    let mut town = Town::new(content(&json!({
        "format": 1, "speed": 1, "calendar": {"weekdays": ["Odd", "Even"]}, "worlds": worlds, "portals": Vec::from_iter(portals.iter().map(Portal::json)),
        "npcs": [{"id": "ann", "schedules": [{"blocks": [{"from": "00:00", "at": location(from)}]}]}],
    })))
    .unwrap();
    town.advance(moment(DAY)).unwrap();
    town
}

fn moment(minute: usize) -> Moment {
    Moment::START.plus_minutes(minute as i64)
}

/// Sends her to `to`, and plays until `until`. Returns the minutes at which she sets off and arrives, if she does.
fn play(mut town: Town, to: usize, timing: &str, [from, until]: [usize; 2]) -> [Option<usize>; 2] {
    let [from_text, until_text] = [from, until].map(|minute| town.calendar().format_moment(moment(minute)));
    let line = json!({"op": "override", "npc": "ann", "source": "quest", "at": location(to), "timing": timing, "from": from_text, "until": until_text});
    assert_eq!(crate::laws::apply(&mut town, &line)["ok"], true);
    let mut times = [None; 2];
    for day_end in [2 * DAY, 3 * DAY] {
        town.advance(moment(day_end).plus_millis(-1)).unwrap();
        for step in town
            .day("ann")
            .unwrap()
            .filter(|step| step.schedule().is_none() && step.state() != State::Blocked)
        {
            let minute = Some(step.start().millis() as usize / 60_000);
            times = [times[0].or(minute), times[1].or(minute.filter(|_| step.state() == State::Performing))];
        }
    }
    times
}

#[test]
fn a_route_arrives_earliest_and_is_the_cheapest_that_does() {
    let chains = Cell::new(0);
    for_each_seed(60, |rng| {
        let portals = random_portals(rng);
        let town = town(&portals, 0);
        for _ in 0..12 {
            let (ends, leaves) = ([(); 2].map(|()| rng.usize(..WORLDS * LENGTH)), DAY + rng.usize(..DAY));
            let found = town.route_at(moment(leaves), None, &location(ends[0]), &location(ends[1])).unwrap();
            chains.update(|count| {
                count + usize::from(found.as_ref().is_some_and(|found| found.route.legs.len() > 3))
            });
            let found = found.map(|found| (leaves + found.minutes as usize, found.route.cost as usize));
            let until = HORIZON + 2 * DAY;
            assert_eq!(
                found.filter(|&(arrives, _)| arrives < until),
                earliest(&portals, ends, leaves, until),
                "{ends:?} at {leaves}"
            );
        }
    });
    assert!(chains.get() > 30);
}

#[test]
fn she_arrives_as_early_as_can_be_or_does_not_set_off() {
    let (overnight, blocked) = (Cell::new(0), Cell::new(0));
    for_each_seed(300, |rng| {
        let (portals, ends) = (random_portals(rng), [(); 2].map(|()| rng.usize(..WORLDS * LENGTH)));
        let leaves = DAY + rng.usize(1..DAY);
        let until = leaves + rng.usize(200..DAY);
        let expected = earliest(&portals, ends, leaves, until).map(|(arrives, _)| arrives);
        assert_eq!(
            play(town(&portals, ends[0]), ends[1], "depart", [leaves, until]),
            [expected.and(Some(leaves)), expected]
        );
        overnight.update(|count| count + usize::from(expected > Some(2 * DAY)));
        blocked.update(|count| count + usize::from(expected.is_none()));
    });
    assert!(overnight.get() > 10 && blocked.get() > 10);
}

#[test]
fn to_arrive_she_leaves_in_the_last_minute_that_will_do() {
    let early = Cell::new(0);
    for_each_seed(200, |rng| {
        let (portals, ends) = (random_portals(rng), [(); 2].map(|()| rng.usize(..WORLDS * LENGTH)));
        let due = DAY + rng.usize(300..2 * DAY - 300);
        // Nobody arrives sooner by leaving later, so the last such minute can be found by halving.
        let last_by = |due: usize| {
            DAY - 1
                + Vec::from_iter(DAY..=due)
                    .partition_point(|&leaves| earliest(&portals, ends, leaves, due + 1).is_some())
        };
        let arrival = |leaves| earliest(&portals, ends, leaves, due + 61).map(|(arrives, _)| arrives);
        let in_time = last_by(due);
        if in_time >= DAY {
            // She would rather be up to an hour late than six hours early.
            let late =
                arrival(in_time + 1).filter(|_| arrival(in_time).is_some_and(|arrives| arrives + 360 <= due));
            let [leaves, arrives] = play(town(&portals, ends[0]), ends[1], "arrive", [due, due + 200]);
            assert_eq!(leaves, Some(late.map_or(in_time, last_by).min(due)));
            assert!(arrives.is_some_and(|arrives| arrives <= late.unwrap_or(due)));
            early.update(|count| count + usize::from(arrives < Some(due)));
        }
    });
    assert!(early.get() > 20);
}
