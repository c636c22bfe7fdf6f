//! A plain, slow model of the rules that steps minute by minute, and a comparison with the library.
//!
//! The town is a ring of corridors with an odd number of cells, so each shortest way is the only one,
//! and all walk a cell a minute, so they are on a cell at every whole minute.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{Moment, Town};

use crate::generate::{SOURCES, clock, pick, stretches};
use crate::kit::content;
use crate::laws::{apply, for_each_seed};

const DAY: u32 = 1_440;
const CORRIDORS: usize = 3;
const LENGTH: usize = 25;
const RING: usize = CORRIDORS * LENGTH;
const ROUTINE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Block {
    name: u32,
    from: u32,
    to: u32,
    /// None is her home.
    at: Option<usize>,
    arrives: bool,
    policy: &'static str,
}

/// A block on one day. A lower rank wins.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Duty {
    rank: usize,
    block: Block,
    start: i64,
}

struct Schedule {
    source: usize,
    /// The fact that must be true.
    when: Option<usize>,
    blocks: Vec<Block>,
}

#[derive(Default)]
struct Streets {
    /// Fact `n` locks the door after corridor `n`.
    facts: [bool; CORRIDORS],
    blocked: BTreeSet<usize>,
}

#[derive(Default)]
struct Npc {
    schedules: Vec<Schedule>,
    last_night: [Option<usize>; 5],
    overrides: [Option<Block>; 5],
    home: usize,
    cell: usize,
    path: VecDeque<usize>,
    duty: Option<Duty>,
    has_begun: bool,
    has_arrived: bool,
    is_held: bool,
    skips: Option<Duty>,
    skipped: Vec<Duty>,
    calls: Vec<String>,
}

impl Streets {
    fn is_open(&self, from: usize, to: usize) -> bool {
        let door = if (from + 1) % RING == to { from } else { to };
        let is_locked = door % LENGTH == LENGTH - 1 && self.facts[door / LENGTH];
        !is_locked && !self.blocked.contains(&to)
    }

    fn leads(&self, from: usize, path: &VecDeque<usize>) -> bool {
        std::iter::once(&from).chain(path).zip(path).all(|(&a, &b)| self.is_open(a, b))
    }

    fn way(&self, from: usize, to: usize) -> Option<VecDeque<usize>> {
        let round = |step: usize| {
            std::iter::successors(Some(from), |&cell| (cell != to).then_some((cell + step) % RING))
                .skip(1)
                .collect()
        };
        [round(1), round(RING - 1)]
            .into_iter()
            .filter(|path| self.leads(from, path))
            .min_by_key(VecDeque::len)
    }
}

impl Npc {
    fn chosen(&self, source: usize, streets: &Streets) -> Option<usize> {
        self.schedules.iter().position(|schedule| {
            schedule.source == source && schedule.when.is_none_or(|fact| streets.facts[fact])
        })
    }

    fn due(&self, time: u32, streets: &Streets) -> Option<Duty> {
        let (minute, dawn) = (time % DAY, i64::from(time - time % DAY));
        let in_source = |source: usize| {
            let blocks =
                |chosen: Option<usize>| chosen.into_iter().flat_map(|index| &self.schedules[index].blocks);
            let today = || blocks(self.chosen(source, streets));
            let duty = |days_ago: u32| {
                move |&block: &Block| Duty {
                    rank: 2 * source + 1,
                    block,
                    start: dawn + i64::from(block.from) - i64::from(days_ago * DAY),
                }
            };
            let runs_over = |block: &&Block| minute + DAY < block.to;
            let ordered = self.overrides[source].filter(|block| (block.from..block.to).contains(&time));
            let authored = (today().find(|block| (block.from..block.to).contains(&minute)).map(duty(0)))
                .or_else(|| {
                    blocks(self.last_night[source])
                        .find(runs_over)
                        .filter(|_| today().all(|block| block.from > minute))
                        .map(duty(1))
                })
                .or_else(|| today().find(runs_over).filter(|_| source == ROUTINE).map(duty(1)));
            [ordered.map(|block| Duty { rank: 2 * source, block, start: block.from.into() }), authored]
        };
        (0..5).flat_map(in_source).flatten().find(|duty| !self.skipped.contains(duty))
    }

    /// What is due, or the block that she left early for while nothing higher comes before it.
    fn current(&self, time: u32, streets: &Streets) -> Option<Duty> {
        let is_still_next = |early: &Duty| {
            (time..early.start as u32)
                .all(|minute| self.due(minute, streets).is_none_or(|due| due.rank >= early.rank))
                && self.due(early.start as u32, streets) == Some(*early)
        };
        self.duty
            .filter(|duty| self.has_begun && duty.start > time.into())
            .filter(is_still_next)
            .or_else(|| self.due(time, streets))
    }

    /// The `arrive` block that she must leave for now.
    fn pressing(&self, time: u32, streets: &Streets) -> Option<Duty> {
        let after = self.duty.map_or(time, |duty| time.max(duty.start.max(0) as u32));
        let mut coming =
            (after..time - time % DAY + DAY).take(RING + 1).map(|minute| (minute, self.due(minute, streets)));
        let (minute, next) = coming
            .by_ref()
            .skip_while(|(_, due)| due.is_some() && *due == self.duty)
            .find_map(|(minute, due)| Some((minute, due?)))?;
        let is_free = self.duty.is_none_or(|duty| duty.rank >= next.rank);
        let is_time =
            streets.way(self.cell, next.block.at.unwrap_or(self.home))?.len() as u32 >= minute - time;
        (next.block.arrives && next.start == i64::from(minute) && is_free && is_time).then_some(next)
    }

    fn think(&mut self, time: u32, streets: &Streets) {
        self.take_up(self.current(time, streets), time, streets);
        if let Some(next) = self.pressing(time, streets).filter(|_| self.path.is_empty() && !self.is_held) {
            self.take_up(Some(next), time, streets);
        }
    }

    fn take_up(&mut self, duty: Option<Duty>, time: u32, streets: &Streets) {
        let mut call = |duty: Option<Duty>, hook: &str| {
            self.calls.push(format!("{time} {} {hook}", duty.unwrap().block.name))
        };
        if duty != self.duty {
            if self.has_begun {
                call(self.duty, "end");
            }
            (self.duty, self.has_begun, self.has_arrived) = (duty, false, false);
        }
        let goal = duty
            .map(|duty| duty.block.at.unwrap_or(self.home))
            .or(self.path.back().copied())
            .filter(|_| !self.is_held);
        if goal != self.path.back().copied() || !streets.leads(self.cell, &self.path) {
            self.path = goal.and_then(|goal| streets.way(self.cell, goal)).unwrap_or_default();
        }
        let is_there = goal == Some(self.cell);
        if duty.is_some()
            && (is_there || !self.path.is_empty())
            && !std::mem::replace(&mut self.has_begun, true)
        {
            call(duty, "start");
        }
        if duty.is_some() && is_there && !std::mem::replace(&mut self.has_arrived, true) {
            call(duty, "arrive");
        }
    }

    fn describe(&self) -> String {
        let state = match self.duty {
            _ if self.is_held => "interrupted",
            _ if !self.path.is_empty() => "walking",
            None => "idle",
            Some(duty) if duty.block.at.unwrap_or(self.home) == self.cell => "performing",
            Some(_) => "blocked",
        };
        format!("{state} {} {:?}", location(self.cell), self.duty.map(|duty| duty.block.name.to_string()))
    }
}

fn location(cell: usize) -> String {
    format!("w{}/{},0", cell / LENGTH, cell % LENGTH)
}

fn random_block(rng: &mut Rng, (from, to): (u32, u32)) -> Block {
    let at = (rng.u8(..4) > 0).then(|| rng.usize(..RING));
    Block {
        name: rng.u32(..),
        from,
        to,
        at,
        arrives: rng.bool(),
        policy: ["resume", "skip", "never"][rng.usize(..3)],
    }
}

fn block_json(block: &Block) -> Value {
    let hook = |method| json!({"call": {"group": block.name.to_string(), "method": method, "once": true}});
    json!({
        "id": block.name.to_string(), "at": block.at.map_or("@home".into(), location), "interrupt": block.policy,
        "timing": if block.arrives { "arrive" } else { "depart" },
        "on_start": hook("start"), "on_arrive": hook("arrive"), "on_end": hook("end"),
    })
}

fn town_json(npc: &Npc) -> Value {
    let schedules = (0..).zip(&npc.schedules).map(|(index, schedule)| {
        let blocks = schedule.blocks.iter().map(|block| {
            let mut json = block_json(block);
            (json["from"], json["to"]) = (json!(clock(block.from)), json!(clock(block.to)));
            json
        });
        json!({"id": format!("s{index}"), "source": SOURCES[schedule.source], "blocks": Vec::from_iter(blocks),
               "when": schedule.when.map(|fact| json!({format!("f{fact}"): true}))})
    });
    let worlds =
        (0..CORRIDORS).map(|n| json!({"id": format!("w{n}"), "grid": {"rows": [".".repeat(LENGTH)]}}));
    let doors = (0..CORRIDORS).map(|n| json!({"id": format!("d{n}"), "from": location(n * LENGTH + LENGTH - 1), "to": location((n + 1) * LENGTH % RING), "when": {format!("f{n}"): false}}));
    json!({
        "format": 1, "speed": 1, "facts": {"f0": false, "f1": false, "f2": false}, "worlds": Vec::from_iter(worlds), "portals": Vec::from_iter(doors),
        "npcs": [{"id": "ann", "bindings": {"home": location(npc.home)}, "schedules": Vec::from_iter(schedules)}],
    })
}

/// Changes the model, and returns the line that does the same to the town, with whether it is allowed.
fn random_input(rng: &mut Rng, npc: &mut Npc, streets: &mut Streets, time: u32) -> (Value, bool) {
    let (source, cell) = (rng.usize(..5), rng.usize(..RING));
    let moment = |time: u32| format!("{} {}", time / DAY + 1, clock(time));
    let line = match rng.u8(..12) {
        0..3 => {
            let (fact, value) = (rng.usize(..CORRIDORS), rng.u8(..3) == 0);
            streets.facts[fact] = value;
            json!({"op": "set", "values": {format!("f{fact}"): value}})
        }
        3 => {
            let from = time + pick(rng, &[0, 0, 20, 200]);
            let until = from + rng.u32(1..900);
            let block = random_block(rng, (from, until));
            npc.overrides[source] = Some(block);
            let mut line = block_json(&block);
            line.as_object_mut().unwrap().extend(
                [
                    ("op", "override".into()),
                    ("npc", "ann".into()),
                    ("source", SOURCES[source].into()),
                    ("from", moment(from)),
                    ("until", moment(until)),
                ]
                .map(|(key, value)| (key.into(), json!(value))),
            );
            line
        }
        4 => {
            npc.overrides[source] = None;
            json!({"op": "clear", "npc": "ann", "source": SOURCES[source]})
        }
        5 => {
            npc.home = cell;
            json!({"op": "bind", "npc": "ann", "name": "home", "at": location(cell)})
        }
        6..9 => match streets.blocked.pop_first() {
            Some(cell) => json!({"op": "unblock", "at": location(cell)}),
            None => {
                let cell = *pick(rng, &[cell, npc.cell, npc.path.front().copied().unwrap_or(cell)]);
                streets.blocked.insert(cell);
                json!({"op": "block", "at": location(cell)})
            }
        },
        _ if npc.is_held => {
            npc.skipped.extend(npc.skips.take());
            (npc.is_held, npc.cell) = (false, *pick(rng, &[cell, npc.cell]));
            json!({"op": "release", "npc": "ann", "at": location(npc.cell)})
        }
        9 => {
            let policy = npc.duty.map(|duty| duty.block.policy);
            npc.is_held = policy != Some("never");
            npc.skips = npc.duty.filter(|_| policy == Some("skip"));
            return (json!({"op": "interrupt", "npc": "ann"}), npc.is_held);
        }
        _ => return (json!({"op": "release", "npc": "ann"}), false),
    };
    (line, true)
}

#[test]
fn the_library_agrees_with_a_model_that_steps_minute_by_minute() {
    for_each_seed(40, |rng| {
        let mut npc = Npc { home: rng.usize(..RING), ..Npc::default() };
        for (source, when) in [(2, Some(0)), (3, Some(1)), (3, None), (ROUTINE, Some(2)), (ROUTINE, None)] {
            let times = stretches(rng, if source == ROUTINE { 6 } else { 3 }).into_iter();
            let times = times.map(|(from, to)| {
                (from, if source == ROUTINE || to > DAY { to } else { to.min(from + 120) })
            });
            npc.schedules.push(Schedule {
                source,
                when,
                blocks: times.map(|times| random_block(rng, times)).collect(),
            });
        }
        let (mut town, mut streets) = (Town::new(content(&town_json(&npc))).unwrap(), Streets::default());
        let opening =
            npc.due(0, &streets).or_else(|| (0..DAY).rev().find_map(|minute| npc.due(minute, &streets)));
        npc.cell = opening.unwrap().block.at.unwrap_or(npc.home);
        for time in 0..3 * DAY {
            if time % DAY == 0 && time > 0 {
                npc.last_night = std::array::from_fn(|source| npc.chosen(source, &streets));
            }
            npc.cell = npc.path.pop_front().unwrap_or(npc.cell);
            npc.think(time, &streets);
            if time == 0 {
                npc.calls.clear();
            }
            let mut line = json!({"op": "advance", "to": town.calendar().format_moment(Moment::START.plus_minutes(time.into()))});
            let mut is_allowed = true;
            loop {
                let answer = apply(&mut town, &line);
                assert_eq!(answer["ok"], is_allowed, "{line}: {answer}");
                let hooks =
                    answer["events"].as_array().into_iter().flatten().filter(|event| event["type"] == "hook");
                let calls: Vec<_> = hooks
                    .map(|hook| {
                        format!(
                            "{time} {} {}",
                            hook["group"].as_str().unwrap(),
                            hook["method"].as_str().unwrap()
                        )
                    })
                    .collect();
                let status = town.status("ann").unwrap();
                let at = status.exact.unwrap();
                let found =
                    format!("{} {}/{},0 {:?}", status.state.name(), at.world, at.position[0], status.block);
                assert_eq!(
                    (found, calls),
                    (npc.describe(), std::mem::take(&mut npc.calls)),
                    "{town:?} after {line}: {:?}",
                    npc.duty
                );
                if rng.u8(..if npc.path.is_empty() { 60 } else { 12 }) > 0 {
                    break;
                }
                (line, is_allowed) = random_input(rng, &mut npc, &mut streets, time);
                npc.think(time, &streets);
            }
        }
    });
}
