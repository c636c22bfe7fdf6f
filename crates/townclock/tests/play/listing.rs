//! Listing worlds, places, spots, portals, tags and blocked cells.

use townclock::{Content, ErrorKind, Facing, Hold, Town, script};

const HARBOUR: &str = r#"{"format": 1, "facts": {"ebb": false},
  "worlds": [
    {"id": "quay", "grid": {"rows": ["....", ".#.."]},
     "places": {"steps": [0, 0], "bench": {"spots": [[2, 0], [3, 0]], "facing": "down"}}},
    {"id": "inn", "places": {"door": {}, "bar": {"spots": 2}}},
    {"id": "cave", "network": {"nodes": {"mouth": [0, 0, 0], "pool": [3, -4, 5]}, "edges": [["mouth", "pool"]]}}],
  "portals": [
    {"id": "staff-door", "from": "quay/steps", "to": "inn/door", "when": {"tag": "staff"}},
    {"id": "slide", "from": "quay/3,1", "to": "cave/pool", "one_way": true, "when": {"ebb": true}}],
  "npcs": [
    {"id": "una", "tags": ["staff", "local"], "schedules": [{"blocks": [{"from": "00:00", "at": "inn/bar", "reserve": "exclusive"}]}]},
    {"id": "odo", "tags": ["local"], "schedules": [{"blocks": [{"from": "00:00", "at": "quay/bench", "reserve": "exclusive"}]}]}],
  "entities": [{"id": "crate", "at": "quay/steps", "tags": ["cargo"]}]}"#;

fn harbour() -> Town {
    Town::new(Content::from_json(HARBOUR).unwrap()).unwrap()
}

#[test]
fn places_come_by_world_and_then_by_name() {
    let town = harbour();
    assert!(town.worlds().eq(["quay", "inn", "cave"]));
    let all = ["quay/bench", "quay/steps", "inn/bar", "inn/door", "cave/mouth", "cave/pool"];
    assert_eq!(Vec::from_iter(town.places(None).unwrap().map(|place| place.at)), all);
    let bench = town.places(Some("quay")).unwrap().next().unwrap();
    assert_eq!((bench.id, bench.spots, bench.facing), ("bench", 2, Some(Facing::Down)));
    assert_eq!(town.places(Some("cave")).unwrap().last().unwrap().coordinates.position, [3.0, -4.0, 5.0]);
    assert_eq!(town.places(Some("qay")).err().unwrap().kind(), ErrorKind::UnknownName);
}

#[test]
fn the_spot_of_a_status_is_an_index_into_the_spots_of_her_place() {
    let town = harbour();
    let spots = town.spots("quay/bench").unwrap();
    assert_eq!(Vec::from_iter(spots.iter().map(|spot| &*spot.at)), ["quay/2,0", "quay/3,0"]);
    let odo = town.status("odo").unwrap();
    assert_eq!(Some(spots[odo.spot.unwrap() as usize].coordinates), odo.exact);
}

#[test]
fn every_location_that_is_listed_can_be_given_to_a_call() {
    let town = harbour();
    let spots =
        town.places(None).unwrap().flat_map(|place| town.spots(place.at).unwrap()).map(|spot| spot.at);
    let ends = town.portals(None, None).unwrap().flat_map(|portal| [portal.from, portal.to]);
    let locations = Vec::from_iter(spots.chain(ends));
    assert_eq!(locations.len(), 12);
    for at in &locations {
        assert!(town.can_stand(at), "{at}");
    }
    assert!(!town.can_stand("quay/1,1") && !town.can_stand("moon/base"));
}

#[test]
fn a_portal_is_open_or_not_for_a_walker_as_the_facts_stand() {
    let mut town = harbour();
    let open = |town: &Town, world, npc| {
        Vec::from_iter(
            town.portals(world, npc).unwrap().map(|portal| format!("{} {}", portal.id, portal.open)),
        )
    };
    assert_eq!(open(&town, Some("inn"), None), ["staff-door false"]);
    assert_eq!(open(&town, Some("inn"), Some("una")), ["staff-door true"]);
    assert_eq!(open(&town, Some("cave"), None), ["slide false"]);
    town.set_fact("ebb", true).unwrap();
    assert_eq!(open(&town, Some("cave"), None), ["slide true"]);
    assert_eq!(open(&town, Some("quay"), None).len(), 2);
    let slide = town.portals(Some("cave"), None).unwrap().next().unwrap();
    assert_eq!((&*slide.from, &*slide.to, slide.one_way), ("quay/3,1", "cave/pool", true));
}

#[test]
fn blocked_cells_are_listed_until_they_are_opened() {
    let mut town = harbour();
    let blocked = |town: &Town, world| Vec::from_iter(town.blocked_cells(world).unwrap().map(|cell| cell.at));
    town.block("cave/mouth").unwrap();
    town.block("quay/1,0").unwrap();
    assert_eq!(blocked(&town, None), ["quay/1,0", "cave/mouth"]);
    assert_eq!(blocked(&town, Some("cave")), ["cave/mouth"]);
    assert!(!town.can_stand("quay/1,0"));
    blocked(&town, None).iter().for_each(|at| town.unblock(at).unwrap());
    assert!(blocked(&town, None).is_empty());
}

#[test]
fn tags_follow_entities_as_they_come_and_go() {
    let mut town = harbour();
    assert!(town.tags(Some("una")).unwrap().eq(["local", "staff"]));
    assert!(town.tagged("local").eq(["una", "odo"]));
    town.remove("crate").unwrap();
    town.create_from_json(r#"{"id": "gull", "tags": ["bird", "local"]}"#).unwrap();
    assert!(town.tags(None).unwrap().eq(["bird", "local", "staff"]));
    assert!(town.tagged("local").eq(["una", "odo", "gull"]));
    assert_eq!(town.tagged("cargo").count(), 0);
}

#[test]
fn a_recording_replays_the_end_of_transient_holds_with_its_events() {
    let mut town = harbour();
    town.start_recording();
    town.interrupt("odo", &Hold::named("talk").transient()).unwrap();
    town.end_transient_holds();
    let mut replayed = harbour();
    let answers = town
        .stop_recording()
        .unwrap()
        .lines()
        .map(|line| script::run_line(&mut replayed, line).unwrap())
        .collect::<Vec<_>>();
    assert!(answers.iter().all(|answer| answer.failure.is_none()), "{answers:?}");
    assert!(answers[2].json.contains("hold-expired"), "{answers:?}");
}

#[test]
fn coordinates_in_a_world_with_no_geometry_block_none_of_its_places() {
    let mut town = harbour();
    assert!(town.block(("inn", [0.0, 0.0])).unwrap_err().to_string().contains("could be any of its places"));
    assert_eq!(town.blocked_cells(None).unwrap().count(), 0);
    town.block("inn/door").unwrap();
    assert!(!town.can_stand("inn/door") && town.can_stand("inn/bar"));
}

#[test]
fn a_tag_is_the_same_however_its_accents_are_stored() {
    for [own, asked] in [["abbé", "abbe\u{301}"], ["abbe\u{301}", "abbé"]] {
        let text = HARBOUR
            .replace(r#"["staff""#, &format!("[\"{own}\""))
            .replace(r#""staff"}"#, &format!("\"{asked}\"}}"));
        let town = Town::new(Content::from_json(&text).unwrap()).unwrap();
        assert!(town.portals(Some("inn"), Some("una")).unwrap().next().unwrap().open);
        assert!(town.tagged(asked).eq(["una"]));
    }
}
