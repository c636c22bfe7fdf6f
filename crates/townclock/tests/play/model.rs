//! A plain, slow model of the rules that steps minute by minute, and a comparison with the library.
//!
//! The town is a ring of corridors with an odd number of cells, so each shortest way is the only one,
//! and all walk a cell a minute, so they are on a cell at every whole minute. Its minutes count from the
//! start of day 0, the day before the game begins.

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

/// A block on one day. A lower rank wins: by source, an override, then partial schedules in order, then the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
struct BlockInstance {
    rank: usize,
    block: Block,
    start: i64,
}

#[derive(Clone, Copy)]
enum When {
    Always,
    Fact(usize),
    OddDays,
}

struct Schedule {
    source: usize,
    when: When,
    partial: bool,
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
    /// For each source, in the order in which they begin.
    overrides: [Vec<Block>; 5],
    /// Day 0 is played only from here.
    opens_at: u32,
    home: usize,
    cell: usize,
    path: VecDeque<usize>,
    instance: Option<BlockInstance>,
    has_begun: bool,
    has_arrived: bool,
    is_held: bool,
    skips: Option<BlockInstance>,
    skipped: Vec<BlockInstance>,
    delivered: Vec<(BlockInstance, &'static str)>,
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
    /// The indexes of the partial schedules that apply, or else of the one that is not.
    fn chosen(&self, source: usize, day: u32, streets: &Streets, partial: bool) -> Vec<usize> {
        let holds = |&index: &usize| match self.schedules[index].when {
            When::Always => true,
            When::Fact(fact) => streets.facts[fact],
            When::OddDays => day % 2 == 1,
        };
        let own = (0..self.schedules.len()).filter(|&index| self.schedules[index].source == source);
        let all = own.filter(holds).filter(|&index| self.schedules[index].partial == partial);
        all.take(if partial { usize::MAX } else { 1 }).collect()
    }

    fn due(&self, time: u32, streets: &Streets) -> Option<BlockInstance> {
        let (day, minute, dawn) = (time / DAY, time % DAY, i64::from(time - time % DAY));
        let covers = |block: &&Block| (block.from..block.to).contains(&minute);
        let runs_over = |block: &&Block| day > 0 && minute + DAY < block.to;
        let in_source = |source: usize| {
            let instance = |rank: usize, days_ago: u32| {
                move |&block: &Block| BlockInstance {
                    rank: 16 * source + rank,
                    block,
                    start: dawn + i64::from(block.from) - i64::from(days_ago * DAY),
                }
            };
            let latest = self.overrides[source]
                .iter()
                .rfind(|block| block.from <= time)
                .filter(|block| time < block.to);
            let mut all = vec![latest.map(|&block| BlockInstance {
                rank: 16 * source,
                block,
                start: block.from.into(),
            })];
            let [today, yesterday] = [day, day.max(1) - 1].map(|day| self.chosen(source, day, streets, true));
            for (index, Schedule { blocks, .. }) in self.schedules.iter().enumerate() {
                all.push(
                    blocks.iter().find(covers).filter(|_| today.contains(&index)).map(instance(1 + index, 0)),
                );
                all.push(
                    blocks
                        .iter()
                        .find(runs_over)
                        .filter(|_| yesterday.contains(&index))
                        .map(instance(1 + index, 1)),
                );
            }
            let [today, yesterday] = [day, day.max(1) - 1].map(|day| {
                self.chosen(source, day, streets, false)
                    .first()
                    .map_or(&[][..], |&index| &self.schedules[index].blocks)
            });
            let night =
                yesterday.iter().find(runs_over).filter(|_| today.iter().all(|block| block.from > minute));
            let morning = today.iter().find(runs_over).filter(|_| source == ROUTINE);
            all.push(
                today.iter().find(covers).map(instance(15, 0)).or(night.or(morning).map(instance(15, 1))),
            );
            all
        };
        (0..5)
            .flat_map(in_source)
            .flatten()
            .find(|instance| time >= self.opens_at && !self.skipped.contains(instance))
    }

    fn place(&self, instance: BlockInstance) -> usize {
        instance.block.at.unwrap_or(self.home)
    }

    /// Plays day 0's last block, from the place of the one before it.
    fn open(&mut self, streets: &Streets) {
        let mut eve = Vec::from_iter((0..DAY).map(|minute| (minute, self.due(minute, streets))));
        eve.dedup_by_key(|(_, due)| *due);
        let mut eve = eve.into_iter().rev().filter_map(|(minute, due)| Some((minute, due?)));
        let ((from, last), before) = (eve.next().unwrap(), eve.next().map(|(_, instance)| instance));
        let first = self.due(DAY, streets).filter(|first| *first != last);
        (self.opens_at, self.cell) = (from, self.place(first.or(before).unwrap_or(last)));
        for time in 0..DAY {
            self.cell = self.path.pop_front().unwrap_or(self.cell);
            self.think(time, streets);
        }
        // A block that begins with the game finds her at its place.
        if let Some(first) =
            first.filter(|_| self.instance.is_none_or(|instance| instance.start <= DAY.into()))
        {
            (self.cell, self.path, self.instance, self.has_begun) =
                (self.place(first), VecDeque::new(), None, false);
            self.delivered.clear();
        }
    }

    /// What is due, or the block that she left early for while nothing higher comes before it.
    fn current(&self, time: u32, streets: &Streets) -> Option<BlockInstance> {
        let is_still_next = |early: &BlockInstance| {
            (time..early.start as u32)
                .all(|minute| self.due(minute, streets).is_none_or(|due| due.rank >= early.rank))
                && self.due(early.start as u32, streets) == Some(*early)
        };
        self.instance
            .filter(|instance| self.has_begun && instance.start > time.into())
            .filter(is_still_next)
            .or_else(|| self.due(time, streets))
    }

    /// The `arrive` block that she must leave for now.
    fn pressing(&self, time: u32, streets: &Streets) -> Option<BlockInstance> {
        let after = self.instance.map_or(time, |instance| time.max(instance.start.max(0) as u32));
        let (rollover, until) = (time - time % DAY + DAY, after + RING as u32 + 1);
        let next_after = |from: u32, present: Option<BlockInstance>| {
            let coming = (from..until).map(|minute| (minute, self.due(minute, streets)));
            coming
                .skip_while(|(_, due)| due.is_some() && *due == present)
                .find_map(|(minute, due)| Some((minute, due?)))
        };
        let (mut minute, mut next) = next_after(after, self.instance)?;
        // A lower block that opens the day where she is already does not keep her.
        let stays_put =
            self.due(rollover - 1, streets).is_some_and(|last| self.place(last) == self.place(next));
        if minute == rollover && stays_put && !(next.block.arrives && next.start == i64::from(minute)) {
            (minute, next) = next_after(minute, Some(next)).filter(|(_, second)| second.rank < next.rank)?;
        }
        let is_free = self.instance.is_none_or(|instance| instance.rank >= next.rank);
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

    fn take_up(&mut self, instance: Option<BlockInstance>, time: u32, streets: &Streets) {
        let mut call = |instance: Option<BlockInstance>, hook: &'static str| {
            let instance = instance.unwrap();
            self.calls.push(format!("{time} {} {hook}", instance.block.name));
            if !self.delivered.contains(&(instance, hook)) {
                self.delivered.push((instance, hook));
                self.calls.push(format!("{time} effects {hook}"));
            }
        };
        if instance != self.instance {
            if self.has_begun {
                call(self.instance, "end");
            }
            (self.instance, self.has_begun, self.has_arrived) = (instance, false, false);
        }
        let goal = instance
            .map(|instance| instance.block.at.unwrap_or(self.home))
            .or(self.path.back().copied())
            .filter(|_| !self.is_held);
        if goal != self.path.back().copied() || !streets.leads(self.cell, &self.path) {
            self.path = goal.and_then(|goal| streets.way(self.cell, goal)).unwrap_or_default();
        }
        let is_there = goal == Some(self.cell);
        if instance.is_some()
            && (is_there || !self.path.is_empty())
            && !std::mem::replace(&mut self.has_begun, true)
        {
            call(instance, "start");
        }
        if instance.is_some() && is_there && !std::mem::replace(&mut self.has_arrived, true) {
            call(instance, "arrive");
        }
    }

    fn describe(&self) -> String {
        let state = match self.instance {
            _ if self.is_held => "interrupted",
            _ if !self.path.is_empty() => "walking",
            None => "idle",
            Some(instance) if instance.block.at.unwrap_or(self.home) == self.cell => "performing",
            Some(_) => "blocked",
        };
        format!(
            "{state} {} {:?}",
            location(self.cell),
            self.instance.map(|instance| instance.block.name.to_string())
        )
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
    let hook = |method| json!({"call": [{"group": block.name.to_string(), "method": method}, {"group": "effects", "method": method, "once": true}]});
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
        let when = match schedule.when {
When::Always => json!({}),
When::Fact(fact) => json!({format!("f{fact}"): true}),
When::OddDays => json!({"weekday": "Odd"}),
};
json!({"id": format!("s{index}"), "source": SOURCES[schedule.source], "partial": schedule.partial, "when": when, "blocks": Vec::from_iter(blocks)})
    });
    let worlds =
        (0..CORRIDORS).map(|n| json!({"id": format!("w{n}"), "grid": {"rows": [".".repeat(LENGTH)]}}));
    let doors = (0..CORRIDORS).map(|n| json!({"id": format!("d{n}"), "from": location(n * LENGTH + LENGTH - 1), "to": location((n + 1) * LENGTH % RING), "when": {format!("f{n}"): false}}));
    json!({
        "format": 1, "speed": 1, "calendar": {"weekdays": ["Odd", "Even"]}, "facts": {"f0": false, "f1": false, "f2": false}, "worlds": Vec::from_iter(worlds), "portals": Vec::from_iter(doors),
        "npcs": [{"id": "ann", "bindings": {"home": location(npc.home)}, "schedules": Vec::from_iter(schedules)}],
    })
}

/// Changes the model, and returns the line that does the same to the town, with whether it is allowed.
fn random_input(rng: &mut Rng, npc: &mut Npc, streets: &mut Streets, time: u32) -> (Value, bool) {
    let (source, cell) = (rng.usize(..5), rng.usize(..RING));
    let moment = |time: u32| format!("{} {}", time / DAY, clock(time));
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
            let slot = &mut npc.overrides[source];
            slot.retain(|other| other.from != from);
            slot.insert(slot.partition_point(|other| other.from < from), block);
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
            npc.overrides[source].clear();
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
            // An override that she gives up before it begins replaces nothing.
            let given_up =
                npc.skips.filter(|instance| instance.start > time.into()).map(|instance| instance.block);
            npc.overrides.iter_mut().for_each(|slot| slot.retain(|block| Some(*block) != given_up));
            npc.skipped.extend(npc.skips.take());
            (npc.is_held, npc.cell) = (false, *pick(rng, &[cell, npc.cell]));
            json!({"op": "release", "npc": "ann", "at": location(npc.cell)})
        }
        9 => {
            let policy = npc.instance.map(|instance| instance.block.policy);
            npc.is_held = policy != Some("never");
            npc.skips = npc.instance.filter(|_| policy == Some("skip"));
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
        use When::{Always, Fact, OddDays};
        let partial = [(2, Fact(0)), (2, OddDays), (3, Fact(2)), (ROUTINE, Fact(1))].map(|one| (one, true));
        let whole = [
            (3, Fact(1)),
            (3, OddDays),
            (3, Always),
            (ROUTINE, Fact(2)),
            (ROUTINE, OddDays),
            (ROUTINE, Always),
        ];
        for ((source, when), partial) in partial.into_iter().chain(whole.map(|one| (one, false))) {
            let mut times = stretches(rng, if source == ROUTINE { 6 } else { 3 });
            // So that blocks often begin with the day, or soon after it.
            let early = times[0].0.saturating_sub(*pick(rng, &[0, 0, 10, 30, DAY]));
            times.iter_mut().for_each(|(from, to)| (*from, *to) = (*from - early, *to - early));
            let times = times.into_iter();
            let times = times.map(|(from, to)| {
                (from, if source == ROUTINE && !partial || to > DAY { to } else { to.min(from + 120) })
            });
            npc.schedules.push(Schedule {
                source,
                when,
                partial,
                blocks: times.map(|times| random_block(rng, times)).collect(),
            });
        }
        let (mut town, mut streets) = (Town::new(content(&town_json(&npc))).unwrap(), Streets::default());
        npc.open(&streets);
        for time in DAY..4 * DAY {
            npc.cell = npc.path.pop_front().unwrap_or(npc.cell);
            npc.think(time, &streets);
            if time == DAY {
                npc.calls.clear();
                town.take_events().for_each(drop);
            }
            let mut line = json!({"op": "advance", "to": town.calendar().format_moment(Moment::START.plus_minutes((time - DAY).into()))});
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
                    npc.instance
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
