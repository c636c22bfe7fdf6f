//! The laws, over random towns and random inputs at random times. Law 4, that routes are best and pure,
//! is tested beside the router and in `timetable_model`; here, that walks take those routes.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{Event, EventKind, Moment, Observer, Options, State, Town, Troupe, script};

use crate::generate::{Sample, pause, pick};
use crate::kit::{assert_same_save, content, plain_town};

const INPUTS: usize = 60;

/// Runs `test` on each seed's town. `TOWNCLOCK_SEEDS` asks for a longer search.
pub fn for_each_seed(seeds: u64, test: impl Fn(&mut Rng)) {
    for_each_seed_and(seeds, &[], test);
}

/// As [`for_each_seed`], with some seeds besides whose towns show something rare.
pub fn for_each_seed_and(seeds: u64, rare: &[u64], test: impl Fn(&mut Rng)) {
    let seeds = std::env::var("TOWNCLOCK_SEEDS").map_or(seeds, |count| count.parse().unwrap());
    for seed in (0..seeds).chain(rare.iter().copied()) {
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| test(&mut Rng::with_seed(seed))));
        assert!(outcome.is_ok(), "seed {seed} failed");
    }
}

/// The answer, with its events.
pub fn apply(town: &mut Town, line: &Value) -> Value {
    serde_json::from_str(&script::run_line(town, &line.to_string()).unwrap().json).unwrap()
}

/// Plays random inputs, calling `after` with the town before and after each pause and each input.
/// A town with no shortcuts plays along and must agree, so what `after` finds holds of the plain compile too.
pub fn play(
    sample: &Sample,
    rng: &mut Rng,
    leaps: bool,
    mut after: impl FnMut(&Town, &Town, Option<(&Value, &Value)>),
) {
    let (mut town, mut plain) = (sample.town(), plain_town(&sample.json));
    for _ in 0..INPUTS {
        let (before, to) = (town.clone(), town.now().plus_millis(pause(rng, &town)));
        [&mut town, &mut plain].into_iter().for_each(|town| town.advance(to).unwrap());
        assert!(town.take_events().eq(plain.take_events()));
        after(&before, &town, None);
        let (before, line) = (town.clone(), sample.input(rng, &town, leaps));
        let answer = apply(&mut town, &line);
        assert_eq!(answer, apply(&mut plain, &line), "{line}");
        assert_same_save(&town, &plain, &line);
        after(&before, &town, Some((&line, &answer)));
    }
}

fn places(town: &Town) -> Vec<String> {
    let place = |id| {
        town.status(id).map(|status| {
            format!(
                "{id} {:?}",
                (status.exact, status.facing, status.state, status.visible, status.animation)
            )
        })
    };
    town.entities().map(|id| place(id).unwrap()).collect()
}

/// When, by whom and of what.
fn effects(events: impl Iterator<Item = Event>) -> Vec<String> {
    let describe = |event: Event| match event.kind {
        EventKind::Hook(hook) if hook.once => {
            Some(format!("{:?} {} {:?} {:?}", event.time, event.id, hook.group, hook.method))
        }
        _ => None,
    };
    events.filter_map(describe).collect()
}

fn watch(town: &mut Town) {
    town.observe("near", Observer::of("green").within([4.0, 3.0, 0.0], 3.0)).unwrap();
    town.observe("deep", Observer::of("mine").within([6.0, 0.0, 0.0], 4.0)).unwrap();
    town.observe("all", Observer::of("hall")).unwrap();
}

#[test]
fn law_1_one_instant_has_one_answer_however_it_is_reached() {
    // The rare seed: an NPC is removed whose claim is over.
    for_each_seed_and(20, &[268], |rng| play_in_every_way(&Sample::any(rng, true), rng));
}

/// Stepping, jumping, reloading and the plain compile must agree.
pub fn play_in_every_way(sample: &Sample, rng: &mut Rng) {
    let usual = sample.town();
    let uncached = Town::with_options(content(&sample.json), &Options::new().cache_bytes(0)).unwrap();
    let mut towns = [plain_town(&sample.json), usual.clone(), usual.clone(), uncached, usual];
    towns[..2].iter_mut().for_each(watch);
    for _ in 0..INPUTS {
        let [plain, framed, jumped, uncached, reloaded] = &mut towns;
        let to = plain.now().plus_millis(pause(rng, plain));
        while framed.now() < to {
            framed.advance(framed.now().plus_millis(rng.i64(1..1_500_000)).min(to)).unwrap();
        }
        jumped.jump(to).unwrap();
        [&mut *plain, uncached, reloaded].into_iter().for_each(|town| town.advance(to).unwrap());
        let heard = Vec::from_iter(plain.take_events());
        assert_eq!(heard, Vec::from_iter(framed.take_events()));
        // The effects that are waiting go through the save too.
        *reloaded = Town::from_save(reloaded.content().clone(), &reloaded.save(), &Options::new()).unwrap().0;
        for town in [jumped, uncached, reloaded] {
            assert_eq!(effects(town.take_events()), effects(heard.iter().cloned()));
        }
        let line = sample.input(rng, plain, true);
        let outcomes = towns.each_mut().map(|town| {
            let mut answer = apply(town, &line);
            let events = answer["events"].as_array().into_iter().flatten();
            let delivered = events.filter(|event| event["once"] == true).count();
            (answer["error"].take(), places(town), delivered)
        });
        for (way, outcome) in outcomes.iter().enumerate() {
            assert_eq!(outcome, &outcomes[0], "way {way} after {line}");
            assert_same_save(&towns[way], &towns[0], format_args!("{line} in way {way}"));
        }
    }
}

/// Nothing ticks: what the compiled day said in the morning is what the clock finds, and frames in
/// between change nothing but the clock.
#[test]
fn law_2_a_position_is_read_from_the_compiled_day() {
    for_each_seed(40, |rng| {
        let mut sample = Sample::any(rng, true);
        sample.json["story"] = json!([{"id": "news", "when": {"year": 9}}]);
        sample.drop_where_conditions();
        let morning = sample.town();
        for npc in morning.npcs() {
            let mut town = morning.clone();
            for step in morning.day(npc).unwrap().filter(|step| step.start() < step.end()) {
                town.advance(step.start()).unwrap();
                let status = town.status(npc).unwrap();
                assert_eq!(
                    (status.state, status.block, status.exact),
                    (step.state(), step.block(), step.from())
                );
            }
            assert_eq!(
                describe_day(&town, npc, Moment::start_of_day(2)),
                describe_day(&morning, npc, Moment::start_of_day(2))
            );
        }
    });
}

/// Each of today's steps that began before `until`.
pub fn describe_day(town: &Town, npc: &str, until: Moment) -> Vec<String> {
    let steps = town.day(npc).unwrap().filter(|step| step.start() < until);
    steps
        .map(|step| {
            format!(
                "{:?} {:?} {:?} {:?} {:?}",
                step.start(),
                step.state(),
                step.block(),
                step.from(),
                step.route()
            )
        })
        .collect()
}

#[test]
fn law_3_nobody_teleports() {
    for_each_seed(20, |rng| {
        let sample = Sample::any(rng, false);
        let speed = sample.json["speed"].as_f64().unwrap().max(0.3);
        let locate = |at: &Value| {
            let mut town = sample.town();
            town.place("box", at.as_str().unwrap()).unwrap();
            town.status("box").unwrap().exact.map(|at| (at.world.to_string(), at.position)).unwrap()
        };
        let portals: Vec<_> = sample.json["portals"]
            .as_array()
            .unwrap()
            .iter()
            .map(|portal| [locate(&portal["from"]), locate(&portal["to"])])
            .collect();
        let assert_continuous = |before: &Town, after: &Town| {
            let reach = speed * (after.now().millis() - before.now().millis()) as f64 / 60_000.0 + 0.001;
            for npc in before.npcs() {
                let [from, to] = [before, after].map(|town| {
                    town.status(npc).unwrap().exact.map(|at| (at.world.to_string(), at.position)).unwrap()
                });
                let is_near = |(world, a): &(String, [f64; 3]), (other, b): &(String, [f64; 3])| {
                    let [a, b] = [a, b].map(|&position| sample.drawn(world, position));
                    world == other && (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2]) <= reach
                };
                let crossed = portals.iter().any(|[a, b]| {
                    is_near(&from, a) && is_near(b, &to) || is_near(&from, b) && is_near(a, &to)
                });
                assert!(is_near(&from, &to) || crossed, "{npc} leapt from {from:?} to {to:?} at {after:?}");
            }
        };
        play(&sample, rng, false, |before, after, input| {
            if input.is_some() {
                return assert_continuous(before, after);
            }
            // A third of the shortest crossing, so that no two portals pass between samples.
            let (mut earlier, mut later) = (before.clone(), before.clone());
            while later.now() < after.now() {
                later.advance(later.now().plus_millis((20_000.0 / speed) as i64).min(after.now())).unwrap();
                assert_continuous(&earlier, &later);
                earlier.advance(later.now()).unwrap();
            }
        });
    });
}

#[test]
fn law_4_a_walk_takes_the_route_of_the_instant_at_which_it_begins() {
    let walks = std::cell::Cell::new(0);
    for_each_seed(40, |rng| {
        let sample = Sample::new(rng, false);
        play(&sample, rng, false, |_, town, _| {
            for npc in town.npcs() {
                // Each walk after a stay is new, and is laid under today's doors.
                let steps: Vec<_> = town.day(npc).unwrap().collect();
                for pair in steps.windows(2).filter(|pair| {
                    pair[1].start() > town.now() && pair[0].state() == State::Performing && !pair[1].roaming()
                }) {
                    let Some(route) = pair[1].route() else { continue };
                    let ends = [&route.legs[0], route.legs.last().unwrap()];
                    if ends.iter().all(|leg| leg.dimensions > 0) {
                        let (from, to) = (
                            (&*ends[0].world, ends[0].points[0]),
                            (&*ends[1].world, *ends[1].points.last().unwrap()),
                        );
                        assert_eq!(
                            town.route_for(npc, from, to).unwrap().as_ref(),
                            Some(&route),
                            "{npc}: {:?}",
                            pair[1]
                        );
                        walks.set(walks.get() + 1);
                    }
                }
            }
        });
    });
    assert!(walks.get() > 1_000);
}

#[test]
fn law_5_played_steps_never_change() {
    for_each_seed(40, |rng| {
        let sample = Sample::any(rng, false);
        play(&sample, rng, false, |before, after, _| {
            for npc in before.npcs().filter(|_| before.now().day() == after.now().day()) {
                assert_eq!(
                    describe_day(before, npc, before.now()),
                    describe_day(after, npc, before.now()),
                    "{npc}"
                );
            }
        });
    });
}

/// Seats are left out: a compile judges them from where it finds her, so a later one may differ.
#[test]
fn law_5_a_compile_with_no_change_behind_it_changes_nothing() {
    // The rare seed: a patrol stays on at a stop, for an `arrive` block.
    for_each_seed_and(20, &[76], |rng| {
        let mut sample = Sample::any(rng, true);
        let text = sample
            .json
            .to_string()
            .replace(r#""exclusive""#, r#""none""#)
            .replace(r#""shared""#, r#""none""#);
        sample.json = serde_json::from_str(&text).unwrap();
        let mut town = sample.town();
        for _ in 0..INPUTS {
            town.advance(town.now().plus_millis(pause(rng, &town))).unwrap();
            let mut line = sample.input(rng, &town, true);
            line.as_object_mut()
                .unwrap()
                .retain(|key, _| key != "reserve" && key != "else" && key != "blocks");
            apply(&mut town, &line);
            let (mut recompiled, rollover) = (town.clone(), Moment::start_of_day(town.now().day() + 1));
            for npc in town.npcs() {
                recompiled.bind(npc, "unused", "green/stool").unwrap();

                assert_eq!(
                    describe_day(&recompiled, npc, rollover),
                    describe_day(&town, npc, rollover),
                    "{npc} at {town:?}"
                );
            }
        }
    });
}

#[test]
fn law_7_a_refused_call_changes_nothing() {
    let refusals = std::cell::RefCell::new(BTreeSet::new());
    for_each_seed(40, |rng| {
        let sample = Sample::any(rng, true);
        play(&sample, rng, true, |before, after, input| {
            if let Some((line, _)) = input.filter(|(_, answer)| answer["ok"] == false) {
                assert!(before.save() == after.save() && after.clone().take_events().len() == 0, "{line}");
                refusals.borrow_mut().insert(line["op"].to_string());
            }
        });
    });
    assert!(refusals.borrow().len() >= 10, "{refusals:?}");
}

#[test]
fn no_exclusive_spot_ever_has_two_holders() {
    let contests = std::cell::Cell::new(0);
    for_each_seed(60, |rng| {
        let mut sample = Sample::any(rng, true);
        // The activity tells how the block reserves.
        sample.json = serde_json::from_str(
            &sample
                .json
                .to_string()
                .replace(r#""reserve":"exclusive""#, r#""reserve":"exclusive","activity":"alone""#),
        )
        .unwrap();
        play(&sample, rng, true, |_, town, _| {
            let mut holders: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (npc, step) in town.npcs().flat_map(|npc| town.day(npc).unwrap().map(move |step| (npc, step)))
            {
                contests.set(contests.get() + usize::from(step.lost_seat()));
                let seat = step
                    .place()
                    .zip(step.spot())
                    .map(|seat| if seat == ("green/stool", 0) { ("green/bench", 1) } else { seat });
                let holding = (step.start().max(step.due().unwrap_or_default()), step.end());
                holders.entry(seat).or_default().push((
                    npc,
                    holding,
                    step.activity().is_some() && !step.lost_seat(),
                ));
            }
            holders.remove(&None);
            for (seat, held) in holders {
                for (a, b) in held.iter().flat_map(|a| held.iter().map(move |b| (a, b))) {
                    let overlap = a.1.0.max(b.1.0) < a.1.1.min(b.1.1);
                    assert!(!(a.0 != b.0 && a.2 && overlap), "{seat:?}: {a:?} and {b:?} at {town:?}");
                }
            }
        });
    });
    assert!(contests.get() > 1_000);
}

#[test]
fn a_troupe_has_the_towns_own_puppets_through_frames_inputs_and_rewinds() {
    let walkers = std::cell::Cell::new(0);
    for_each_seed(20, |rng| {
        let sample = Sample::any(rng, true);
        let (mut town, mut troupe, mut cast) = (sample.town(), Troupe::default(), Vec::new());
        watch(&mut town);
        let mut snapshot = town.snapshot();
        let mut check = |town: &Town| {
            let before = troupe.clone();
            let is_recast = troupe.update(town);
            assert_eq!(Vec::from_iter(troupe.puppets()), Vec::from_iter(town.puppets()));
            let mut renewed = townclock::tools::renewed_puppets(&troupe).peekable();
            let mut old = before.puppets();
            for (index, new) in troupe.puppets().enumerate() {
                let moved = old.next().filter(|_| !is_recast).map(|mut old| {
                    old.at.position = new.at.position;
                    old
                });
                assert_eq!(
                    renewed.next_if(|(own, _)| *own == index).map(|(_, puppet)| puppet).or(moved),
                    Some(new)
                );
            }
            drop(renewed);
            let now =
                Vec::from_iter(town.puppets().map(|puppet| format!("{} {}", puppet.id, puppet.at.world)));
            assert!(is_recast || now == cast);
            cast = now;
            walkers
                .update(|sum| sum + town.puppets().filter(|puppet| puppet.state == State::Walking).count());
        };
        for _ in 0..INPUTS {
            town.advance(town.now().plus_millis(pause(rng, &town))).unwrap();
            for frame in 0..40 {
                check(&town);
                match (frame, rng.u8(..8)) {
                    (20, 0) => snapshot = town.snapshot(),
                    (20, 1) => town.restore(&snapshot).unwrap(),
                    (20, 2) => _ = town.load(&town.save()).unwrap(),
                    (10 | 20, _) => {
                        let line = sample.input(rng, &town, true);
                        apply(&mut town, &line);
                    }
                    _ => town.advance(town.now().plus_millis(rng.i64(1..20_000))).unwrap(),
                }
            }
        }
    });
    assert!(walkers.get() > 1000);
}

#[test]
fn puppets_are_just_those_whom_observers_cover() {
    for_each_seed(40, |rng| {
        let sample = Sample::any(rng, true);
        let (mut town, mut shown) = (sample.town(), BTreeSet::new());
        let mut centre = [4.0, 4.0, 0.0];
        for _ in 0..200 {
            centre[rng.usize(..2)] += rng.f64() - 0.5;
            town.observe("me", Observer::of("green").within(centre, 3.0)).unwrap();
            let to = town.now().plus_millis(pause(rng, &town) / 4);
            pick(rng, &[Town::advance, Town::advance, Town::jump])(&mut town, to).unwrap();
            let spawns = |event: Event| {
                matches!(event.kind, EventKind::Spawn(_) | EventKind::Despawn { .. })
                    .then(|| (event.id.to_string(), matches!(event.kind, EventKind::Spawn(_))))
            };
            let mut changes: Vec<_> = town.take_events().filter_map(spawns).collect();
            let line = sample.input(rng, &town, true);
            let answer = apply(&mut town, &line);
            let events = answer["events"]
                .as_array()
                .into_iter()
                .flatten()
                .filter(|event| event["type"].as_str().unwrap().ends_with("spawn"));
            changes.extend(
                events.map(|event| (event["id"].as_str().unwrap().to_string(), event["type"] == "spawn")),
            );
            for (id, comes) in changes {
                assert!(if comes { shown.insert(id) } else { shown.remove(&id) });
            }
            assert_eq!(shown, town.puppets().map(|puppet| puppet.id.to_string()).collect());
            for id in town.entities() {
                let at = town.status(id).unwrap().exact.filter(|at| at.world == "green");
                let distance =
                    at.map_or(f64::MAX, |at| (at.position[0] - centre[0]).hypot(at.position[1] - centre[1]));
                assert!(
                    if shown.contains(id) { distance < 4.001 } else { distance > 2.999 },
                    "{id} is {distance} away at {town:?}"
                );
            }
        }
    });
}

#[test]
fn a_save_loads_into_any_other_town_and_plays_on() {
    for_each_seed(60, |rng| {
        let (sample, other) = (Sample::any(rng, true), Sample::any(rng, true));
        let mut last = sample.town();
        play(&sample, rng, true, |_, town, _| last = town.clone());
        let (mut town, report) =
            Town::from_save(content(&other.json), &last.save(), &Options::new()).unwrap();
        assert!(report.content_changed);
        for _ in 0..10 {
            let (again, _) = Town::from_save(town.content().clone(), &town.save(), &Options::new()).unwrap();
            assert!(again.save() == town.save() && places(&again) == places(&town));
            town.advance(town.now().plus_millis(pause(rng, &town))).unwrap();
        }
    });
}
