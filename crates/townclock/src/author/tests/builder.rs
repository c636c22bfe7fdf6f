use crate::author::read_entity;
use crate::build::*;
use crate::{Content, Facing, Interrupt, Reserve, Source, Timing};

#[test]
fn every_method_writes_the_field_that_a_file_would() {
    let dig = Block::at("mine/face").id("dig").from("08:00").to("17:00").activity("a").tag("t").behavior("b");
    let dig =
        dig.interaction("i").dialogue("d").tags(["x"]).speed(3).facing(Facing::Left).timing(Timing::Arrive);
    let dig =
        dig.priority(2).interrupt(Interrupt::Skip).reserve(Reserve::Shared).otherwise("@home").jitter(5);
    let dig = dig.patrol("mine/mouth", 1.5).on_start(Hook::new().animation("go").visible(true));
    let dig = dig
        .on_arrive(Hook::new().call("g", "m").call_once("g", "n"))
        .on_end(Hook::new().say("bye").call_once_ever("g", "o"));
    let mira =
        Npc::new("mira").name("Mira").tag("miner").meta("scene", "m.tscn").speed(2).bind("home", "inn/bed");
    let mira = mira.field("hearts", 0).field_one_of("hat", ["red", "blue"]).unsaved_field("mood", "calm");
    let shift = Schedule::new("shift").source(Source::Work).when(Condition::named("odd")).decide_at_dawn();
    let lane = World::grid("lane", [".,."]).origin([-1, 0]).moves(8).cost(',', 2).place("well", [0, 0]);
    let mine = World::network("mine").scale(2).node("mouth", [0, 0]).node("face", [0.5, 1.0, 2.0]);
    let odd = [Condition::chance(0.25), !Condition::one_of("day", [1, 2]), Condition::at_most("gold", 3)];
    let beat =
        Beat::new("b", Condition::all([Condition::at_least("gold", 1), Condition::time("09:00", "10:00")]));
    let beat = beat
        .repeat()
        .until(Condition::fired("b"))
        .days(2)
        .set("sky", "wet")
        .hook(Hook::new().say("hi").call_as_state("g", "p"));
    let fair = CalendarEvent::new("fair")
        .when(Condition::story("b"))
        .decide_at_dawn()
        .who(Condition::tag("miner"))
        .partial(false);
    let built = Content::builder()
        .seed(7)
        .speed(1.5)
        .weekdays(["One", "Two"])
        .season("dry", 9)
        .day_start("05:00")
        .fact("gold", 0)
        .fact_one_of("sky", ["dry", "wet"])
        .condition("odd", Condition::any(odd))
        .world(lane.spots("well", [[-1, 0], [1, 0]]).facing("well", Facing::Up))
        .world(mine.edge("mouth", "face").one_way_edge("face", "mouth", 2))
        .world(World::bare("inn").interior().room("bed", 2))
        .portal(
            Portal::new("lane/well", "inn/bed")
                .id("door")
                .one_way()
                .cost(2)
                .when(Condition::is("sky", "dry")),
        )
        .routine(
            Schedule::new("idle")
                .full_day()
                .block(Block::at_one_of(["@home", "lane/1,0"]).from("06:00").wander(2, 3)),
        )
        .npc(
            mira.schedule(shift.block(dig))
                .schedule(Schedule::new("again").using("idle").partial(true))
                .routine("idle"),
        )
        .entity(Entity::new("pick").at("lane/9,9"))
        .entity(Entity::new("lamp").in_inventory_of("mira"))
        .event(fair.block(Block::at("lane/well").from("10:00").wander_in([[0, 0], [1, 0]], 1)))
        .beat(beat.send_for("mira", Override::at("inn/bed"), 9))
        .beat(
            Beat::new("c", Condition::fired("b"))
                .send("mira", Override::daily([Block::at("@home").from("09:00")])),
        );
    let written = r#"{"format": 1, "seed": 7, "speed": 1.5,
      "calendar": {"weekdays": ["One", "Two"], "seasons": [{"name": "dry", "days": 9}], "day_start": "05:00"},
      "facts": {"gold": 0, "sky": {"one_of": ["dry", "wet"]}},
      "conditions": {"odd": {"any": [{"chance": 0.25}, {"not": {"day": [1, 2]}}, {"gold": {"<=": 3}}]}},
      "worlds": [
        {"id": "lane", "grid": {"rows": [".,."], "origin": [-1, 0], "moves": 8, "costs": {",": 2}},
         "places": {"well": {"at": [0, 0], "spots": [[-1, 0], [1, 0]], "facing": "up"}}},
        {"id": "mine", "scale": 2, "network": {"nodes": {"mouth": [0, 0], "face": [0.5, 1, 2]},
         "edges": [["mouth", "face"], {"from": "face", "to": "mouth", "one_way": true, "cost": 2}]}},
        {"id": "inn", "kind": "interior", "places": {"bed": {"spots": 2}}}],
      "portals": [{"id": "door", "from": "lane/well", "to": "inn/bed", "one_way": true, "cost": 2, "when": {"sky": "dry"}}],
      "routines": [{"id": "idle", "blocks": [{"from": "06:00", "at": {"one_of": ["@home", "lane/1,0"]}, "wander": {"radius": 2, "wait": 3}}]}],
      "npcs": [{"id": "mira", "name": "Mira", "tags": ["miner"], "meta": {"scene": "m.tscn"}, "speed": 2, "bindings": {"home": "inn/bed"},
        "state": {"hearts": 0, "hat": {"one_of": ["red", "blue"]}, "mood": {"default": "calm", "saved": false}},
        "schedules": [
          {"id": "shift", "source": "work", "when": "odd", "decide": "dawn", "blocks": [
            {"id": "dig", "from": "08:00", "to": "17:00", "at": "mine/face", "activity": "a", "tag": "t", "behavior": "b",
             "interaction": "i", "dialogue": "d", "tags": ["x"], "speed": 3, "facing": "left", "timing": "arrive", "priority": 2,
             "interrupt": "skip", "reserve": "shared", "else": "@home", "jitter": 5, "patrol": [{"at": "mine/mouth", "wait": 1.5}],
             "on_start": {"animation": "go", "visible": true}, "on_end": {"say": "bye", "call": {"group": "g", "method": "o", "once": "ever"}},
             "on_arrive": {"call": [{"group": "g", "method": "m"}, {"group": "g", "method": "n", "once": true}]}}]},
          {"id": "again", "use": "idle", "partial": true}], "routine": "idle"}],
      "entities": [{"id": "pick", "at": "lane/9,9"}, {"id": "lamp", "in": "mira"}],
      "events": [{"id": "fair", "when": {"story": "b"}, "decide": "dawn", "who": {"tag": "miner"}, "partial": false,
                  "blocks": [{"from": "10:00", "at": "lane/well", "wander": {"box": [0, 0, 1, 0], "wait": 1}}]}],
      "story": [
        {"id": "b", "when": {"time": {">=": "09:00", "<": "10:00"}, "gold": {">=": 1}}, "repeat": true, "until": {"fired": "b"},
         "days": 2, "set": {"sky": "wet"}, "say": "hi", "call": {"group": "g", "method": "p", "once": false},
         "overrides": [{"npc": "mira", "at": "inn/bed", "minutes": 9}]},
        {"id": "c", "when": {"fired": "b"}, "overrides": [{"npc": "mira", "blocks": [{"at": "@home", "from": "09:00"}]}]}]}"#;
    let built = built.build().unwrap();
    assert_eq!(built.warnings(), []);
    assert_eq!(built.digest(), Content::from_json(written).unwrap().digest());
}

#[test]
fn an_npc_with_no_schedule_is_still_an_npc() {
    let content = super::sample();
    assert!(read_entity(&content, &Npc::new("a").json()).unwrap().npc.is_some());
    assert!(read_entity(&content, &Entity::new("a").json()).unwrap().npc.is_none());
}
