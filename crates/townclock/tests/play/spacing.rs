//! The offsets that keep puppets out of each other: apart, smooth, on the ground, and pure.

use std::cell::Cell;
use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};
use townclock::{Moment, Observer, Options, State, Town, Troupe};

use crate::generate::{Sample, pause};
use crate::kit::{Game, assert_same_save, content, plain, plain_town, villager};
use crate::laws::{apply, for_each_seed, for_each_seed_and};

/// All walk a cell in a minute, so a frame is a fiftieth of a cell.
const FRAME: i64 = 1_200;
/// Closing up from the back of a file, or from an outer ring, is several times as quick as walking.
const LONGEST_MOVE: f64 = 0.2;

type Vector = [f64; 3];

fn distance(a: Vector, b: Vector) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

fn spaced(town: &Value) -> Town {
    let mut town = Town::new(content(town)).unwrap();
    town.space_puppets(true);
    town.observe("camera", Observer::of("w")).unwrap();
    town
}

fn town_of(mut world: Value, npcs: impl IntoIterator<Item = Value>) -> Value {
    world["id"] = json!("w");
    json!({"format": 1, "speed": 1, "worlds": [world], "npcs": Vec::from_iter(npcs)})
}

/// She walks from one place to the other at 08:00, and back at 20:00.
fn commuter(id: impl std::fmt::Display, from: &str, to: &str) -> Value {
    villager(
        &id.to_string(),
        [
            json!({"from": "08:00", "at": format!("w/{to}")}),
            json!({"from": "20:00", "at": format!("w/{from}")}),
        ],
    )
}

fn go_to(town: &mut Town, time: &str) {
    town.advance(town.calendar().parse_moment(time).unwrap()).unwrap();
}

fn offsets(town: &Town) -> BTreeMap<String, Vector> {
    town.puppets().map(|puppet| (puppet.id.into(), puppet.offset)).collect()
}

fn least_gap(town: &Town) -> f64 {
    let drawn = Vec::from_iter(town.puppets().map(|puppet| puppet.drawn_position()));
    let gaps = drawn.iter().enumerate().flat_map(|(n, &a)| drawn[..n].iter().map(move |&b| distance(a, b)));
    gaps.fold(f64::INFINITY, f64::min)
}

/// The least gap in any frame until a time.
fn least_gap_until(town: &mut Town, time: &str) -> f64 {
    let (end, mut least) = (town.calendar().parse_moment(time).unwrap(), f64::INFINITY);
    while town.now() < end {
        town.advance(town.now().plus_millis(FRAME)).unwrap();
        least = least.min(least_gap(town));
    }
    least
}

fn square() -> Value {
    json!({"grid": {"rows": vec![".".repeat(31); 15]}, "places": {"west": [3, 7], "east": [27, 7], "middle": [15, 7]}})
}

fn corridor() -> Value {
    json!({"grid": {"rows": [".".repeat(31)]}, "places": {"west": [3, 0], "east": [27, 0], "middle": [15, 0]}})
}

/// The way runs along a wall.
fn terrace() -> Value {
    json!({"mesh": {"vertices": [[0, 0], [30, 0], [30, 5], [0, 5]], "polygons": [[0, 1, 2, 3]]}, "places": {"west": [3, 0], "east": [27, 0], "middle": [15, 0]}})
}

fn path() -> Value {
    json!({"network": {"nodes": {"west": [3, 0, 0], "middle": [15, 0, 0], "east": [27, 0, 0]},
                       "edges": [["west", "middle"], ["middle", "east"]]}})
}

#[test]
fn six_on_one_route_keep_apart_as_they_walk_and_where_they_stand() {
    for world in [square(), corridor(), terrace(), path()] {
        let mut town = spaced(&town_of(world.clone(), (0..6).map(|n| commuter(n, "west", "east"))));
        go_to(&mut town, "1 07:00");
        assert!(least_gap(&town) > 0.49, "{world}: {:?}", offsets(&town));
        go_to(&mut town, "1 08:05");
        assert!(least_gap_until(&mut town, "1 08:21") > 0.49, "{world}: {:?}", offsets(&town));
        go_to(&mut town, "1 08:25");
        assert!(least_gap_until(&mut town, "1 08:30") > 0.49, "{world}: {:?}", offsets(&town));
        assert!(town.puppets().all(|puppet| puppet.at.position[0] == 27.0));
    }
}

#[test]
fn those_who_meet_head_on_pass_each_other() {
    for (world, each_way) in
        [square(), corridor(), terrace(), path()].iter().flat_map(|world| [(world, 1), (world, 2)])
    {
        let npcs = (0..each_way).flat_map(|n| {
            [commuter(format!("a{n}"), "west", "east"), commuter(format!("b{n}"), "east", "west")]
        });
        let mut town = spaced(&town_of(world.clone(), npcs));
        go_to(&mut town, "1 08:05");
        let gap = least_gap_until(&mut town, "1 08:20");
        assert!(gap > if each_way == 1 { 0.49 } else { 0.3 }, "{each_way} each way in {world}: {gap}");
    }
}

#[test]
fn a_walker_goes_round_someone_who_stands_and_has_no_offset_when_alone() {
    let mut town =
        spaced(&town_of(square(), [commuter("ann", "west", "east"), commuter("bo", "middle", "middle")]));
    go_to(&mut town, "1 08:05");
    assert!(offsets(&town).values().eq(&[[0.0; 3]; 2]));
    assert!(least_gap_until(&mut town, "1 08:12") > 0.49);
    assert_eq!(town.offset("bo"), Ok([0.0; 3]));
    assert_eq!(town.offset("ann").map(|offset| offset[1].abs()), Ok(0.64));
    assert!(least_gap_until(&mut town, "1 08:18") > 0.49);
    assert!(offsets(&town).values().eq(&[[0.0; 3]; 2]));
}

#[test]
fn whoever_has_reserved_a_spot_keeps_it_and_the_hidden_take_no_room() {
    let mut npcs = ["early", "holder", "hidden"].map(|id| commuter(id, "west", "middle"));
    npcs[0] = commuter("early", "middle", "middle");
    npcs[1]["schedules"][0]["blocks"][0]["reserve"] = json!("exclusive");
    npcs[2]["schedules"][0]["blocks"][0]["on_arrive"] = json!({"visible": false});
    let mut town = spaced(&town_of(square(), npcs));
    go_to(&mut town, "1 09:00");
    let moved =
        Vec::from_iter(town.puppets().filter(|puppet| puppet.offset != [0.0; 3]).map(|puppet| puppet.id));
    assert_eq!(moved, ["early"]);
}

#[test]
fn offsets_are_off_until_asked_for_and_scripts_show_those_that_are_not_zero() {
    let mut game = Game::with(["ann", "bo"].map(|id| villager(id, [plain("00:00-24:00 lane/well")])));
    game.run(json!({"op": "observe", "id": "camera", "world": "lane"}));
    let shown = |game: &mut Game| {
        let answer = game.run(json!({"op": "puppets"}));
        [0, 1].map(|index| answer["puppets"][index].get("offset").cloned())
    };
    assert_eq!(shown(&mut game), [None, None]);
    game.run(json!({"op": "space_puppets", "is_spaced": true}));
    assert_eq!(shown(&mut game), [None, Some(json!([0.64, 0]))]);
    game.reload().is("bo", "performing lane 10");
    assert_eq!(shown(&mut game), [None, Some(json!([0.64, 0]))]);
    game.run(json!({"op": "space_puppets", "is_spaced": false}));
    assert_eq!(shown(&mut game), [None, None]);
}

#[test]
fn a_day_that_is_over_gives_the_offsets_that_its_puppets_had() {
    let npcs = (0..5).map(|n| if n < 3 { commuter(n, "west", "east") } else { commuter(n, "east", "west") });
    let mut town = spaced(&town_of(square(), npcs));
    let mut over = town.clone();
    go_to(&mut over, "1 23:59");
    go_to(&mut town, "1 07:58");
    for _ in 0..200 {
        town.advance(town.now().plus_millis(9_000)).unwrap();
        let moved =
            town.puppets().map(|puppet| (puppet.id, puppet.offset)).filter(|(_, offset)| *offset != [0.0; 3]);
        assert_eq!(Vec::from_iter(townclock::tools::offsets_at(&over, town.now())), Vec::from_iter(moved));
    }
}

#[test]
fn a_crowd_that_cannot_be_kept_apart_is_still_spread_out() {
    let mut town = spaced(&town_of(square(), (0..300).map(|n| commuter(n, "west", "east"))));
    for time in ["1 07:00", "1 08:10"] {
        go_to(&mut town, time);
        assert!(least_gap(&town) > 0.0, "at {time}");
        assert!(offsets(&town).values().all(|&offset| distance(offset, [0.0; 3]) < 4.0));
    }
}

/// A small world of any kind with pillars and narrow ways, and a few people who cross it around midnight.
fn busy_town(rng: &mut Rng) -> Value {
    const SIDE: usize = 9;
    // The even rows and columns are open, so every place can be reached.
    let walls = Vec::from_iter(
        (0..SIDE).map(|y| Vec::from_iter((0..SIDE).map(|x| x % 2 == 1 && y % 2 == 1 && rng.u8(..3) > 0))),
    );
    let rows = Vec::from_iter(
        walls.iter().map(|row| String::from_iter(row.iter().map(|&is_wall| if is_wall { '#' } else { '.' }))),
    );
    let open = || (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| [x, y])).filter(|&[x, y]| !walls[y][x]);
    let (kind, layouts) =
        (rng.u8(..6), ["odd", "even", "stairs_right", "stairs_down", "diamond_right", "diamond_down"]);
    let height = |x: f64| x.min(4.5) / 2.0;
    let mut world = match kind {
        0 | 1 => json!({"grid": {"rows": rows, "moves": 4 + 4 * kind}}),
        2 | 3 => {
            json!({"grid": {"rows": rows, "shifted": if rng.bool() { "rows" } else { "columns" }, "shape": if kind == 2 { "hexagon" } else { "diamond" }, "layout": layouts[rng.usize(..6)]}})
        }
        _ => {
            let corner = |x: f64, y: f64| if kind == 4 { json!([x, y]) } else { json!([x, height(x), y]) };
            let around = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
            let vertices =
                open().flat_map(|[x, y]| around.map(|[dx, dy]| corner(x as f64 + dx, y as f64 + dy)));
            let polygons = (0..open().count()).map(|cell| [0, 1, 2, 3].map(|corner| 4 * cell + corner));
            json!({"mesh": {"vertices": Vec::from_iter(vertices), "polygons": Vec::from_iter(polygons)}})
        }
    };
    for place in 0..4 {
        let [x, y] = [0; 2].map(|_| 2 * rng.usize(..5));
        world["places"][format!("p{place}")] =
            if kind == 5 { json!([x, height(x as f64), y]) } else { json!([x, y]) };
    }
    let npcs = (0..rng.usize(2..10)).map(|n| {
        let times =
            [format!("23:4{}", rng.u8(..2)), format!("23:5{}", rng.u8(4..6)), "00:00".into(), "00:09".into()];
        let blocks = times.map(|from| json!({"from": from, "at": format!("w/p{}", rng.u8(..4))}));
        villager(&format!("n{n}"), [2, 3, 0, 1].map(|index| blocks[index].clone()))
    });
    town_of(world, Vec::from_iter(npcs))
}

#[test]
fn offsets_are_smooth_and_on_the_ground_through_walks_talks_and_the_rollover() {
    let (moved, overlapping, unspaced) = (Cell::new(0), Cell::new(0), Cell::new(0));
    for_each_seed_and(36, &[224], |rng| {
        let sample = busy_town(rng);
        let mut town = spaced(&sample);
        go_to(&mut town, "1 23:37");
        let is_tiled = sample["worlds"][0]["grid"].get("shape").is_some();
        let mut last = BTreeMap::new();
        for frame in 0..2_400 {
            town.advance(town.now().plus_millis(FRAME)).unwrap();
            // No walk is due for some minutes after this.
            if frame == 400 && town.status("n0").unwrap().state == State::Walking {
                apply(&mut town, &json!({"op": "interrupt", "npc": "n0", "minutes": 3}));
            }
            for puppet in town.puppets() {
                let (drawn, id) = (puppet.drawn_position(), puppet.id.to_owned());
                let step = last.insert(id, drawn).map_or(0.0, |before| distance(before, drawn));
                // A tiling's coordinates are stretched.
                assert!(
                    step < LONGEST_MOVE * if is_tiled { 1.5 } else { 1.0 },
                    "{step} by {puppet:?} in {town:?} of {sample}"
                );
                let at = Vec::from_iter(
                    drawn[..puppet.at.dimensions.into()].iter().map(|axis| format!("{axis:.6}")),
                );
                let at = format!("w/{}", at.join(","));
                assert!(
                    puppet.offset == [0.0; 3] || town.can_stand(&*at),
                    "{puppet:?} in {town:?} of {sample}"
                );
                moved.update(|sum| sum + usize::from(puppet.offset != [0.0; 3]));
            }
            let all = Vec::from_iter(town.puppets());
            for (a, b) in all.iter().enumerate().flat_map(|(n, a)| all[..n].iter().map(move |b| (a, b))) {
                overlapping
                    .update(|sum| sum + usize::from(distance(a.drawn_position(), b.drawn_position()) < 0.2));
                unspaced.update(|sum| sum + usize::from(distance(a.at.position, b.at.position) < 0.2));
            }
        }
    });
    let (moved, overlapping, unspaced) = (moved.get(), overlapping.get(), unspaced.get());
    println!("{moved} offsets; {overlapping} overlaps, against {unspaced}");
    assert!(moved > 50_000 && overlapping * 10 < unspaced, "{moved}, {overlapping}, {unspaced}");
}

#[test]
fn an_offset_does_not_depend_on_where_an_observers_edge_is() {
    let compared = Cell::new(0);
    for_each_seed(6, |rng| {
        let world = json!({"grid": {"rows": vec![".".repeat(120); 3]}});
        let mut place = || format!("{},1", 10 * rng.u8(..12));
        let sample = town_of(world, Vec::from_iter((0..40).map(|n| commuter(n, &place(), &place()))));
        let (mut whole, mut near) = (spaced(&sample), spaced(&sample));
        let mut x = 60.0;
        for frame in 0..600 {
            let time = Moment::START.plus_minutes(475).plus_millis(frame * 7_000);
            x = if frame % 97 == 0 { rng.f64() * 120.0 } else { x + 0.3 };
            for town in [&mut whole, &mut near] {
                town.advance(time).unwrap();
            }
            near.observe("camera", Observer::of("w").within([x, 1.0, 0.0], 5.0)).unwrap();
            for puppet in near.puppets() {
                assert_eq!(Ok(puppet.offset), whole.offset(puppet.id), "{} in {near:?}", puppet.id);
                compared.update(|sum| sum + usize::from(puppet.offset != [0.0; 3]));
            }
        }
    });
    assert!(compared.get() > 1_000);
}

#[test]
fn offsets_follow_from_the_instant_and_the_days_and_change_no_state() {
    let compared = Cell::new(0);
    for_each_seed(12, |rng| {
        let sample = Sample::any(rng, true);
        let watch = |town: &mut Town| {
            for world in Vec::from_iter(town.content().worlds().map(String::from)) {
                town.observe(&world, Observer::of(&world)).unwrap();
            }
            town.space_puppets(true);
        };
        let (mut town, mut unspaced, mut troupe) =
            (sample.town(), plain_town(&sample.json), Troupe::default());
        watch(&mut town);
        for _ in 0..30 {
            let mut time = town.now().plus_millis(pause(rng, &town));
            for frame in 0..12 {
                time = time.plus_millis(rng.i64(0..20_000));
                for town in [&mut town, &mut unspaced] {
                    town.advance(time).unwrap();
                }
                if frame == 6 {
                    let input = sample.input(rng, &town, true);
                    for town in [&mut town, &mut unspaced] {
                        apply(town, &input);
                    }
                }
                troupe.update(&town);
                assert!(troupe.puppets().eq(town.puppets()));
                if frame % 3 == 0 {
                    let mut fresh =
                        Town::from_save(town.content().clone(), &town.save(), &Options::new()).unwrap().0;
                    watch(&mut fresh);
                    assert_eq!(offsets(&town), offsets(&fresh), "in {town:?}");
                    compared.update(|sum| {
                        sum + town.puppets().filter(|puppet| puppet.offset != [0.0; 3]).count()
                    });
                }
            }
        }
        for town in [&mut town, &mut unspaced] {
            town.take_events().for_each(drop);
        }
        assert_same_save(&town, &unspaced, "spacing");
    });
    assert!(compared.get() > 200, "{}", compared.get());
}

#[test]
fn companions_of_the_player_keep_out_of_each_other_and_of_those_whom_they_pass() {
    for world in [square(), corridor()] {
        let y = world["places"]["west"][1].as_f64().unwrap();
        let follower = |id| {
            let mut npc = villager(id, [json!({"from": "00:00", "to": "24:00", "at": {"with": "player"}})]);
            npc["speed"] = json!(2);
            npc
        };
        let npcs = [
            follower("cat"),
            commuter("ann", "middle", "middle"),
            follower("dog"),
            commuter("bo", "east", "west"),
        ];
        let mut sample = town_of(world, npcs);
        sample["entities"] = json!([{"id": "player", "at": "w/west"}]);
        let (mut town, mut last, mut least) = (spaced(&sample), BTreeMap::new(), f64::INFINITY);
        go_to(&mut town, "1 07:59");
        for frame in 0..1_100 {
            town.place("player", ("w", [3.0 + f64::from(frame) / 50.0, y])).unwrap();
            town.advance(town.now().plus_millis(FRAME)).unwrap();
            let drawn = |id| town.puppets().find(|puppet| puppet.id == id).unwrap().drawn_position();
            for id in ["cat", "dog", "ann", "bo"] {
                let step = last.insert(id, drawn(id)).map_or(0.0, |before| distance(before, drawn(id)));
                assert!(step < LONGEST_MOVE, "{step} by {id} in frame {frame}");
            }
            if frame > 150 {
                least =
                    least.min(distance(drawn("cat"), drawn("dog"))).min(distance(drawn("cat"), drawn("ann")));
            }
            if frame % 100 == 0 {
                let mut fresh = town.clone();
                fresh.load(&town.save()).unwrap();
                assert_eq!(offsets(&town), offsets(&fresh));
            }
        }
        assert!(least > 0.25, "{least}");
    }
}

#[test]
fn escorts_who_take_their_leaders_walk_keep_apart() {
    let follower = |id| villager(id, [json!({"from": "00:00", "to": "24:00", "at": {"with": "ann"}})]);
    let mut town =
        spaced(&town_of(square(), [commuter("ann", "west", "east"), follower("cat"), follower("dog")]));
    go_to(&mut town, "1 07:58");
    let mut last = BTreeMap::new();
    for frame in 0..1_600 {
        town.advance(town.now().plus_millis(FRAME)).unwrap();
        for puppet in town.puppets() {
            let drawn = puppet.drawn_position();
            let step = last.insert(puppet.id.to_owned(), drawn).map_or(0.0, |before| distance(before, drawn));
            assert!(step < LONGEST_MOVE, "{step} by {puppet:?} in {town:?}");
        }
        assert!(
            !(400..1_200).contains(&frame) && frame < 1_500 || least_gap(&town) > 0.49,
            "{:?} in {town:?}",
            offsets(&town)
        );
    }
}
