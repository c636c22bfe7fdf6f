//! Each kind of promise, kept and broken.

use townclock::{Content, Issue};

use crate::{codes, only};

const NONE: [&str; 0] = [];

/// A lane walked at a cell a minute, with a shop at its middle.
fn lane(npcs: &[String], more: &str) -> Content {
    let town = format!(
        "{{'format': 1, 'speed': 1, 'allow': ['shared-spot', 'gap'], 'facts': {{'feast': false, 'open': false}},
          'conditions': {{'workday': {{'not': {{'weekday': 'Sun'}}}}}},
          'worlds': [{{'id': 'lane', 'grid': {{'rows': ['.....................']}},
                      'places': {{'hut': [0, 0], 'well': [5, 0], 'barn': [20, 0], 'bench': {{'spots': [[14, 0], [16, 0]]}}}}}},
                     {{'id': 'shop', 'kind': 'interior', 'grid': {{'rows': ['.....']}}, 'places': {{'counter': [2, 0], 'shelf': [4, 0]}}}}],
          'portals': [{{'from': 'lane/10,0', 'to': 'shop/0,0'}}], 'npcs': [{}], {more}}}",
        npcs.join(",")
    );
    Content::from_json(&town.replace('\'', "\"")).unwrap()
}

/// One who has these schedules, and is otherwise at home.
fn npc(id: &str, schedules: &[String]) -> String {
    format!(
        "{{'id': '{id}', 'tags': ['folk'], 'state': {{'ill': false}}, 'bindings': {{'home': 'lane/hut'}}, 'schedules': [{}
           {{'id': 'home', 'blocks': [{{'from': '00:00', 'at': '@home'}}]}}]}}",
        schedules.concat()
    )
}

/// A work schedule of one block.
fn job(when: &str, [from, to]: [&str; 2], block: &str) -> String {
    format!("{{'source': 'work', 'when': {when}, 'blocks': [{{'from': '{from}', 'to': '{to}', {block}}}]}},")
}

fn promise(fields: &str) -> String {
    format!("'promises': [{{'id': 'p', {fields}}}]")
}

#[track_caller]
fn broken(town: &Content) -> Issue {
    only(town, "broken-promise")
}

fn case(issue: &Issue) -> (String, &str) {
    (issue.example.as_ref().unwrap().to_json(), issue.time.as_deref().unwrap())
}

const SERVE: &str = "'at': 'shop/counter', 'timing': 'arrive'";
const TILL: &str = "'staffed': 'shop/counter', 'from': '09:00', 'to': '17:00', 'when': 'workday'";

#[test]
fn a_counter_is_staffed_by_whoever_is_at_work_there() {
    let shifts = |when: &str, from| {
        let npcs = [
            npc("ana", &[job("{}", ["09:00", "13:00"], SERVE)]),
            npc("bo", &[job(when, [from, "17:00"], SERVE)]),
        ];
        lane(&npcs, &promise(TILL))
    };
    assert_eq!(codes(&shifts("'workday'", "13:00")), NONE);
    let lunch = broken(&shifts("'workday'", "13:30"));
    assert_eq!(
        lunch.message,
        "promise `p` is broken: nobody staffs shop/counter from 13:00 to 13:30, on any Mon, Tue, Wed, Thu, Fri or Sat"
    );
    assert_eq!((lunch.npc.as_deref(), &*lunch.field), (Some("ana"), "promises[0]"));
    let feast = broken(&shifts("{'not': {'weekday': 'Fri', 'feast': true}}", "13:00"));
    assert!(feast.message.ends_with("from 13:00 to 17:00, on any Fri when feast is true"), "{feast}");
    assert_eq!(case(&feast), (r#"{"day":5,"facts":{"feast":true}}"#.into(), "13:00"));
}

#[test]
fn a_customer_is_no_staff_unless_the_promise_says_who_counts() {
    let browses = "{'source': 'calendar', 'blocks': [{'from': '08:00', 'to': '18:00', 'at': 'shop/counter', 'activity': 'browse'}]},";
    let town = |more: &str| lane(&[npc("ana", &[browses.into()])], &promise(&format!("{TILL}, {more}")));
    assert!(broken(&town("")).help.unwrap().contains("work schedule"));
    assert_eq!(codes(&town("'who': {'tag': 'folk'}")), NONE);
    assert_eq!(codes(&town("'activity': 'browse'")), NONE);
    assert!(broken(&town("'who': {'self.ill': false}")).message.ends_with("when ana's ill is true"));
    assert!(broken(&town("'who': {'tag': 'flok'}")).help.unwrap().contains("did you mean `folk`"));
    assert!(broken(&lane(&[], &promise(TILL))).example.is_some());
}

#[test]
fn tolerance_lets_the_hours_of_a_promise_begin_late() {
    // The walk takes 12 minutes.
    let town = |minutes| {
        let settings = format!("'check': {{'tolerance': {minutes}}}, {}", promise(TILL));
        lane(&[npc("ana", &[job("{}", ["09:00", "17:00"], "'at': 'shop/counter'")])], &settings)
    };
    assert_eq!(codes(&town(13)), NONE);
    assert!(broken(&town(5)).help.unwrap().contains(r#""timing": "arrive""#));
}

const CURFEW: &str = "'who': {'tag': 'folk'}, 'at': '@home', 'from': '22:00', 'to': '06:00'";

#[test]
fn a_curfew_runs_across_midnight_and_lists_all_who_break_it() {
    let out = |id, hours| npc(id, &[job("{'weekday': 'Sat'}", hours, "'at': 'lane/barn'")]);
    assert_eq!(codes(&lane(&[out("ana", ["06:00", "21:40"])], &promise(CURFEW))), NONE);
    let npcs = [out("ana", ["05:00", "09:00"]), out("bo", ["18:00", "21:00"]), out("cy", ["18:00", "21:45"])];
    let issue = broken(&lane(&npcs, &promise(CURFEW)));
    assert_eq!(
        issue.message,
        "promise `p` is broken: ana is not at lane/hut from 05:00 to 06:00, on any Sat (likewise for `cy`)"
    );
    assert_eq!(issue.block.as_deref(), Some("schedule 1/05:00"));
    assert_eq!(
        Vec::from_iter(issue.also.iter().map(|one| (&*one.npc, one.block.as_deref()))),
        [("cy", Some("home/00:00"))]
    );
}

#[test]
fn the_night_is_owed_only_if_the_evening_was() {
    let town = |out: &str, owed: &str| {
        let party = job(out, ["20:00", "02:00"], "'at': 'lane/barn'");
        lane(&[npc("ana", &[party])], &promise(&format!("{CURFEW}, 'when': {owed}")))
    };
    assert_eq!(codes(&town("{'weekday': 'Sun'}", "'workday'")), NONE);
    // She walks home as the feast ends at the rollover, but nothing was promised for that night.
    assert_eq!(codes(&town("{'feast': true}", "{'feast': false}")), NONE);
    let early = npc("ana", &[job("{'weekday': 'Mon'}", ["05:00", "09:00"], "'at': 'lane/barn'")]);
    let issue = broken(&lane(&[early], &promise(&format!("{CURFEW}, 'when': {{'feast': true}}"))));
    assert_eq!(case(&issue), (r#"{"day":8,"facts":{"feast":true}}"#.into(), "05:00"));
}

#[test]
fn a_promise_follows_the_story_and_facts_on_the_clock() {
    let story = "'story': [{'id': 'up', 'repeat': true, 'when': {'time': '09:00'}, 'set': {'open': true}},
        {'id': 'down', 'repeat': true, 'when': {'time': '17:00'}, 'set': {'open': false}}, {'id': 'fair', 'when': {'day': 3}, 'days': 1}]";
    let town = |to, when: &str| {
        let promise = promise(&format!("'staffed': 'shop', 'when': {when}"));
        lane(&[npc("ana", &[job("{}", ["09:00", to], SERVE)])], &format!("{story}, {promise}"))
    };
    assert_eq!(codes(&town("17:00", "{'open': true}")), NONE);
    assert_eq!(broken(&town("16:00", "{'open': true}")).time.as_deref(), Some("16:00"));
    assert_eq!(broken(&town("16:00", "{'open': true, 'story': 'fair'}")).example.unwrap().day(), 3);
}

const FEUD: &str = "'apart': ['ana', 'bo'], 'from': '08:00', 'to': '20:00'";

fn feud(hers: &str, his: &str) -> Vec<String> {
    let away = "{'blocks': [{'from': '00:00', 'at': 'lane/barn'}], 'when': {'year': {'>=': 1}}},";
    let bo = npc("bo", &[job("{'weekday': 'Tue'}", ["10:00", "12:00"], his), away.into()]);
    vec![
        npc("ana", &[job("{}", ["11:00", "13:00"], hers)]),
        bo.replace("'id': 'home',", "'allow': 'shadowed',"),
    ]
}

#[test]
fn two_are_apart_unless_they_share_a_place_or_an_interior() {
    let town = |hers, his| lane(&feud(hers, his), &promise(FEUD));
    assert_eq!(codes(&town("'at': 'lane/bench'", "'at': 'lane/well'")), NONE);
    let message = broken(&town("'at': 'shop/counter'", "'at': 'shop/shelf'")).message;
    assert!(
        message.contains("ana and bo are both in shop from 11:11 to 12:05")
            && message.ends_with("on any Tue"),
        "{message}"
    );
    let seat = "'at': 'lane/bench', 'reserve': 'exclusive'";
    assert!(broken(&town(seat, seat)).message.contains("both at lane/bench"));
    assert_eq!(codes(&town("'at': 'lane/well'", "'at': 'lane/well', 'allow': 'broken-promise'")), NONE);
}

#[test]
fn a_lost_seat_can_break_a_promise() {
    let sitter = |id: &str, when| {
        npc(id, &[job(when, ["09:00", "14:00"], "'at': 'lane/bench', 'reserve': 'exclusive', 'priority': 9")])
    };
    let town = |rivals: usize, rule: &str| {
        let mut npcs =
            feud("'at': 'lane/bench', 'reserve': 'exclusive', 'else': 'lane/barn'", "'at': 'lane/barn'");
        npcs.extend([sitter("cy", "{}"), sitter("dot", "{'feast': true}")].into_iter().take(rivals));
        lane(&npcs, &promise(rule))
    };
    let seated =
        |from| format!("'who': {{'id': 'ana'}}, 'at': 'lane/bench', 'from': '{from}', 'to': '13:00'");
    for rule in [FEUD, &seated("11:30")] {
        assert_eq!(codes(&town(1, rule)), NONE);
        assert!(broken(&town(2, rule)).message.ends_with("when feast is true"));
    }
    // The second spot is two minutes further.
    assert_eq!(codes(&town(0, &seated("11:14"))), NONE);
    assert!(broken(&town(1, &seated("11:14"))).message.contains("from 11:14 to 11:16"));
}

#[test]
fn an_escort_is_where_her_leader_takes_her() {
    let npcs = [
        npc("ana", &[job("{'weekday': 'Wed'}", ["11:00", "13:00"], "'at': 'shop/shelf'")]),
        npc("dog", &[job("{}", ["08:00", "20:00"], "'at': {'with': 'ana'}")]),
    ];
    let issue = broken(&lane(&npcs, &promise("'who': {'id': 'dog'}, 'at': 'lane'")));
    assert!(issue.message.ends_with("on any Wed"), "{issue}");
}

#[test]
fn a_time_off_the_grid_is_named_at_its_block() {
    let town =
        |hours, rule: &str| lane(&[npc("ana", &[job("{'weekday': 'Thu'}", hours, SERVE)])], &promise(rule));
    assert_eq!(codes(&town(["09:10", "17:00"], "'times_every': 10")), NONE);
    let issue = broken(&town(["09:00", "00:23"], "'times_every': 10"));
    assert_eq!(
        issue.message,
        "promise `p` is broken: ana's block `schedule 1/09:00` ends at 00:23, which is not a multiple of 10 minutes"
    );
    assert_eq!((&*issue.field, issue.example.unwrap().day()), ("npcs[0].schedules[0].blocks[0]", 4));
    assert_eq!(codes(&town(["09:05", "17:00"], "'times_every': 10, 'allow': 'broken-promise'")), NONE);
    let others = "'routines': [{'id': 'r', 'blocks': [{'from': '07:05', 'at': 'lane/hut'}]}],
        'events': [{'id': 'e', 'when': {'day': 2}, 'blocks': [{'from': '10:01', 'to': '11:00', 'at': 'lane/well'}]}],
        'story': [{'id': 'b', 'when': {'day': 9}, 'overrides': [{'npc': 'ana', 'blocks': [{'from': '12:02', 'to': '14:00', 'at': 'lane/well'}]}]}]";
    let issues =
        lane(&[npc("ana", &[])], &format!("{others}, {}", promise("'times_every': 10"))).check().issues;
    assert_eq!(
        Vec::from_iter(issues.iter().map(|issue| issue.block.as_deref().unwrap())),
        ["r/07:05", "e/10:01", "b/12:02"]
    );
}

#[test]
fn a_promise_that_asks_nothing_is_a_slip() {
    let town = |fields: &str| lane(&[npc("ana", &[])], &promise(fields));
    assert!(
        only(&town(&CURFEW.replace("folk", "flok")), "shadowed")
            .help
            .unwrap()
            .contains("did you mean `folk`")
    );
    let never = format!("{CURFEW}, 'when': {{'weekday': 'Mon', 'day': 2}}");
    assert_eq!(only(&town(&never), "shadowed").message, "promise `p` never applies: its `when` never holds");
}

#[test]
fn any_of_twenty_may_staff_a_counter() {
    let clerk = |index| npc(&format!("n{index}"), &[job("{'self.ill': false}", ["09:00", "17:00"], SERVE)]);
    let mut npcs = Vec::from_iter((0..20).map(clerk));
    let issue = broken(&lane(&npcs, &promise(TILL)));
    assert_eq!(issue.example.unwrap().to_json().matches(r#""ill":true"#).count(), 20);
    // The last comes in whenever the first does not.
    npcs[19] = npcs[19].replace("'self.ill': false", "'npc.n0.ill': true");
    assert_eq!(codes(&lane(&npcs, &promise(TILL))), NONE);
    let seated =
        Vec::from_iter(npcs.iter().map(|npc| npc.replace(SERVE, "'at': 'lane/bench', 'reserve': 'shared'")));
    assert_eq!(
        codes(&lane(&seated, &promise("'staffed': 'lane/bench', 'from': '09:30', 'to': '17:00'"))),
        NONE
    );
}

#[test]
fn a_curfew_holds_for_hundreds_who_want_the_same_seats_by_day() {
    let school = job(
        "{'self.ill': false}",
        ["09:00", "20:00"],
        "'at': 'lane/bench', 'reserve': 'exclusive', 'else': 'lane/well'",
    );
    let mut npcs =
        Vec::from_iter((0..200).map(|index| npc(&format!("n{index}"), std::slice::from_ref(&school))));
    npcs.push(npc("owl", &[job("{'season': 'fall', 'day': 9}", ["21:00", "23:00"], "'at': 'lane/barn'")]));
    let issue = broken(&lane(&npcs, &promise(CURFEW)));
    assert!(issue.message.ends_with("owl is not at lane/hut from 22:00 to 23:20, on fall 9"), "{issue}");
}

/// Fourteen who want the bench when they are well, and one more who comes for these hours.
fn queue(hours: [&str; 2], promised: &str) -> Content {
    let sit = "'at': 'lane/bench', 'reserve': 'exclusive', 'else': 'lane/well'";
    let sitter = |index| npc(&format!("n{index}"), &[job("{'self.ill': false}", ["09:00", "17:00"], sit)]);
    let npcs = Vec::from_iter((0..14).map(sitter).chain([npc("zed", &[job("{}", hours, sit)])]));
    lane(&npcs, &promise(&format!("{promised}, 'from': '10:00', 'to': '17:00'")))
}

#[test]
fn a_post_is_staffed_whichever_of_its_staff_get_the_seats() {
    assert_eq!(codes(&queue(["09:00", "17:00"], "'staffed': 'lane/bench'")), NONE);
    assert!(
        broken(&queue(["09:00", "16:00"], "'staffed': 'lane/bench'")).message.contains("from 16:00 to 17:00")
    );
    let only_he_counts = queue(["09:00", "17:00"], "'staffed': 'lane/bench', 'who': {'id': 'zed'}");
    assert!(broken(&only_he_counts).message.contains("nobody staffs lane/bench from 10:00"));
}

#[test]
fn a_promise_with_too_many_cases_is_not_called_proved() {
    let first_served = "'who': {'id': 'n0', 'self.ill': false}, 'at': 'lane/bench'";
    let issue = only(&queue(["09:00", "17:00"], first_served), "unproved");
    assert!(issue.message.starts_with("promise `p` is not proved"), "{issue}");
}
