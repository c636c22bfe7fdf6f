//! A town that is read in part: what errors leave out, and what must be said of the rest.

use std::collections::{BTreeMap, BTreeSet};

use townclock::tools::{Unsound, read_in_part};
use townclock::{CheckReport, Content, Issues, Search, State, Town};

use crate::random::{Flavour, sketch};
use crate::{STREET, at};

const HOME: &str = "{'id': 'home', 'blocks': [{'from': '00:00', 'at': 'town/home'}]}";
/// She cannot walk 60 cells in 10 minutes.
const RUSH: &str =
    "'blocks': [{'from': '08:00', 'at': 'town/home'}, {'id': 'run', 'from': '20:00', 'at': 'town/dock'},
  {'from': '20:10', 'at': 'town/home'}]";

fn read(files: &[(&str, &str)]) -> Result<Content, Issues> {
    let files = BTreeMap::from_iter(files.iter().map(|&(path, text)| (path, text.replace('\'', "\""))));
    let (in_part, strict) = (read_in_part(&files, "town.json", &[]), Content::read(&files, "town.json"));
    let refused = strict.expect_err("a game must refuse it");
    assert_eq!(in_part.as_ref().map_or_else(|issues| &issues[..], Content::warnings), &refused[..]);
    in_part
}

fn street(sections: &str) -> Content {
    read(&[("town.json", &format!("{{{STREET},\n{sections}}}"))]).unwrap()
}

fn ola(schedules: &str) -> Content {
    street(&format!("'npcs': [{{'id': 'ola', 'schedules': [{schedules}]}}]"))
}

/// The codes, and each schedule that is not proved in full. A `?` marks one that only rests on another.
fn outline(content: &Content) -> [String; 2] {
    let CheckReport { issues, left_out, .. } = content.check();
    let names = left_out
        .iter()
        .map(|one| format!("{}/{}{}", one.npc, one.schedule, if one.rests_on.is_some() { "?" } else { "" }));
    [Vec::from_iter(issues.iter().map(|issue| issue.code)).join(" "), Vec::from_iter(names).join(" ")]
}

fn unsound(content: &Content) -> String {
    Vec::from_iter(Unsound::of(content).npcs()).join(" ")
}

fn schedule_at(content: &Content, npc: &str, moment: &str) -> (String, State) {
    let mut town = Town::new(content.clone()).unwrap();
    town.jump(at(&town, moment)).unwrap();
    let status = town.status(npc).unwrap();
    (status.schedule.unwrap_or_default().into(), status.state)
}

#[test]
fn each_kind_of_bad_block_takes_out_only_its_own_schedule() {
    for (blocks, code) in [
        ("[{'from': '08:00', 'at': 'town/99,0'}]", "off-walkable"),
        ("[{'from': '08:00', 'at': 'town/mill'}]", "unknown-name"),
        ("[{'from': '08:00', 'at': 'moon/home'}]", "unknown-name"),
        ("[{'from': '08:00', 'at': '@bed'}]", "unknown-name"),
        ("[{'from': '08:00', 'at': {'with': 'nobody'}}]", "unknown-name"),
        ("[{'from': '8 sharp', 'at': 'town/inn'}]", "bad-value"),
        ("[{'from': '08:00', 'at': 'town/inn', 'speed': 'fast'}]", "bad-value"),
        ("[{'from': '08:00', 'at': 'town/inn', 'patrol': ['town/99,0']}]", "off-walkable"),
        ("[{'from': '08:00', 'to': '08:00', 'at': 'town/inn'}]", "empty-block"),
        (
            "[{'from': '08:00', 'to': '12:00', 'at': 'town/inn'}, {'from': '10:00', 'at': 'town/inn'}]",
            "overlap",
        ),
        ("[{'from': '08:00'}]", "missing-field"),
        ("[7]", "bad-value"),
        ("'none'", "bad-value"),
        ("[], 'use': 'lost'", "unknown-name"),
        ("[], 'full_day': true", "gap"),
    ] {
        let content = ola(&format!(
            "{{'id': 'mon', 'when': {{'weekday': 'Mon'}}, 'blocks': {blocks}}},
             {{'id': 'tue', 'when': {{'weekday': 'Tue'}}, {RUSH}}}, {HOME}"
        ));
        assert_eq!(outline(&content), [format!("{code} never-arrives"), "ola/mon".into()], "{blocks}");
        let report = content.check();
        assert!(report.has_errors() && report.schedules.iter().map(|row| &row.schedule).eq(["tue", "home"]));
        assert_eq!(schedule_at(&content, "ola", "1 12:00"), ("mon".into(), State::Absent), "{blocks}");
        assert_eq!(schedule_at(&content, "ola", "2 12:00"), ("tue".into(), State::Performing), "{blocks}");
    }
}

#[test]
fn its_days_are_not_blamed_on_another_schedule() {
    let bad = "{'id': 'bad', 'when': {'weekday': 'Mon'}, 'blocks': [{'from': '08:00', 'at': 'town/99,0'}]}";
    let rest = "{'not': {'weekday': 'Mon'}}";
    let others = format!("{bad}, {{'when': {rest}, 'blocks': [{{'from': '00:00', 'at': 'town/home'}}]}}");
    assert_eq!(outline(&ola(&others))[0], "off-walkable");
    // It would be shadowed whatever its blocks were.
    let second = format!("{bad}, {{'when': {{'weekday': 'Mon'}}, {RUSH}}}, {HOME}");
    assert_eq!(outline(&ola(&second))[0], "off-walkable shadowed");
    // Where she wakes on Tuesday is up to Monday, and not to Tuesday's own last block.
    let tuesday = "{'when': {'weekday': 'Tue'}, 'blocks': [{'from': '08:00', 'at': 'town/home'},
      {'from': '08:10', 'at': 'town/inn'}, {'from': '12:00', 'to': '08:00', 'at': 'town/dock'}]}";
    assert_eq!(outline(&ola(&format!("{bad}, {tuesday}, {HOME}")))[0], "off-walkable");
}

#[test]
fn a_job_with_a_bad_place_keeps_its_hours_and_one_with_a_bad_time_takes_the_day() {
    let job = |from: &str, at: &str| {
        ola(&format!(
            "{{'id': 'job', 'source': 'work', 'blocks': [{{'from': '{from}', 'to': '17:00', 'at': '{at}'}}]}},
             {{'id': 'usual', {RUSH}}}"
        ))
    };
    let bad_place = job("09:00", "town/99,0");
    assert_eq!(outline(&bad_place), ["off-walkable never-arrives", "ola/job"]);
    assert_eq!(schedule_at(&bad_place, "ola", "1 12:00"), ("job".into(), State::Absent));
    assert_eq!(schedule_at(&bad_place, "ola", "1 18:00"), ("usual".into(), State::Performing));
    let bad_time = job("nine", "town/shop");
    assert_eq!(outline(&bad_time), ["bad-value", "ola/job ola/usual?"]);
    assert_eq!(schedule_at(&bad_time, "ola", "1 18:00"), ("job".into(), State::Absent));
}

#[test]
fn a_bad_condition_takes_the_days_that_its_sound_parts_allow() {
    for when in ["{'weekday': 'Mon', 'wether': 'rain'}", "{'all': [{'weekday': 'Mon'}, 'wet']}"] {
        let content = street(&format!(
            "'conditions': {{'wet': {{'wether': 'rain'}}}}, 'npcs': [{{'id': 'ola', 'schedules': [
               {{'id': 'rain', 'when': {when}, 'blocks': [{{'from': '00:00', 'at': 'town/inn'}}]}},
               {{'id': 'mon', 'when': {{'weekday': 'Mon'}}, {RUSH}}}, {HOME}]}}]"
        ));
        let [codes, left_out] = outline(&content);
        assert!(codes.split(' ').all(|code| code == "unknown-name"), "{codes}");
        assert_eq!(left_out, "ola/rain ola/mon? ola/home?");
        assert_eq!(schedule_at(&content, "ola", "1 12:00").0, "rain");
        assert_eq!(schedule_at(&content, "ola", "2 12:00").0, "home");
    }
}

#[test]
fn what_is_shared_is_left_out_for_all_who_use_it() {
    let content = street(&format!(
        "'routines': [{{'id': 'lunch', 'blocks': [{{'id': 'eat', 'from': '12:00', 'at': 'town/99,0'}}]}}],
         'templates': [{{'id': 'guard', 'schedules': [{{'id': 'watch', 'use': 'lunch', 'shift': 30}}]}}],
         'npcs': [{{'id': 'ada', 'routine': 'lunch'}}, {{'id': 'ben', 'template': 'guard'}},
           {{'id': 'cy', 'schedules': [{{'id': 'own', 'use': 'lunch', 'blocks': [{{'from': '06:00', 'to': '07:00', 'at': 'town/inn'}}]}}]}},
           {{'id': 'di', 'schedules': [{HOME}]}}]"
    ));
    assert_eq!(outline(&content), ["off-walkable", "ada/lunch ben/watch cy/own"]);
    assert_eq!(unsound(&content), "ada ben cy");
    assert_eq!(Unsound::of(&content).errors("ben"), content.warnings());
    let also =
        content.warnings()[0].also.iter().map(|one| format!("{} {}", one.npc, one.block.as_ref().unwrap()));
    assert!(also.eq(["ada lunch/eat", "ben watch/eat", "cy own/eat"]));
}

#[test]
fn a_bad_binding_spoils_a_shared_schedule_for_its_npc_alone() {
    let content = street(
        "'routines': [{'id': 'rest', 'blocks': [{'from': '00:00', 'at': '@bed'}]}],
         'events': [{'id': 'fair', 'when': {'day': 2}, 'blocks': [{'from': '10:00', 'to': '14:00', 'at': '@stall'}]}],
         'npcs': [{'id': 'ada', 'routine': 'rest', 'bindings': {'bed': 'town/99,0', 'stall': 'town/1,0'}},
           {'id': 'ben', 'routine': 'rest', 'bindings': {'bed': 'town/2,0'}},
           {'id': 'cy', 'routine': 'rest', 'bindings': {'attic': 'town/98,0', 'bed': 'town/3,0', 'stall': 'town/4,0'}}]",
    );
    assert_eq!(outline(&content), ["unknown-name off-walkable off-walkable", "ada/rest ben/fair"]);
    let mut town = Town::new(content).unwrap();
    town.jump(at(&town, "2 12:00")).unwrap();
    assert_eq!(
        ["ada", "ben", "cy"].map(|npc| town.status(npc).unwrap().place),
        [Some("town/1,0"), None, Some("town/4,0")]
    );
}

#[test]
fn escorts_and_those_who_ask_after_her_are_not_sound_either() {
    let content = street(&format!(
        "'story': [{{'id': 'seen', 'when': {{'where': {{'npc': 'dog', 'at': 'isle'}}}}, 'set': {{'fame': 1}}}}],
         'npcs': [{{'id': 'ada', 'schedules': [{{'id': 'bad', 'blocks': [{{'from': '08:00', 'at': 'town/99,0'}}]}}]}},
           {{'id': 'dog', 'schedules': [{{'id': 'heel', 'blocks': [{{'from': '00:00', 'at': {{'with': 'ada'}}}}]}}]}},
           {{'id': 'flea', 'schedules': [{{'id': 'ride', 'blocks': [{{'from': '00:00', 'at': {{'with': 'dog'}}}}]}}]}},
           {{'id': 'fan', 'schedules': [{{'when': {{'fame': 1}}, 'blocks': [{{'from': '00:00', 'at': 'town/shop'}}]}},
              {{'blocks': [{{'from': '00:00', 'at': 'town/inn'}}]}}]}},
           {{'id': 'hermit', 'schedules': [{HOME}]}}]"
    ));
    assert_eq!(outline(&content), ["off-walkable", "ada/bad dog/heel? flea/ride?"]);
    assert_eq!(unsound(&content), "ada dog fan flea");
    assert_eq!(Unsound::of(&content).errors("fan"), content.warnings());
    let found = Town::new(content).unwrap().find(Search::visitors("town"), ..).unwrap();
    assert!(found.iter().flat_map(|spell| &spell.npcs).map(|id| &**id).eq(["hermit"]));
}

#[test]
fn meetings_events_and_overrides_are_left_out_like_schedules() {
    let with = |section: &str| {
        outline(&street(&format!(
            "{section}, 'npcs': [{{'id': 'ada', 'tags': 'guest', 'schedules': [{HOME}]}},
               {{'id': 'ben', 'schedules': [{{'id': 'usual', 'blocks': [{{'from': '00:00', 'at': 'town/inn'}}]}}]}}]"
        )))
    };
    let meeting = |npcs, at| {
        format!("'meetings': [{{'id': 'tea', 'npcs': {npcs}, 'at': '{at}', 'from': '15:00', 'to': '16:00'}}]")
    };
    assert_eq!(with(&meeting("['ada', 'ben']", "town/99,0")), ["off-walkable", "ada/tea ben/tea"]);
    assert_eq!(with(&meeting("['ada', 'bem']", "town/shop")), ["unknown-name", "ada/tea"]);
    let event = "'events': [{'id': 'fair', 'who': {'tag': 'guest'}, 'blocks': [{'from': '10:00', 'to': '11:00', 'at': 'town/'}]}]";
    assert_eq!(with(event), ["unknown-name", "ada/fair"]);
    let beat = "'story': [{'id': 'flood', 'when': {'day': 3}, 'overrides': [{'npc': 'ben', 'at': 'town/99,0', 'minutes': 60}]}]";
    assert_eq!(with(beat), ["off-walkable", "ben/flood"]);
}

#[test]
fn nobody_misses_a_meeting_for_a_schedule_whose_times_are_unknown() {
    let content = street(&format!(
        "'meetings': [{{'id': 'tea', 'npcs': ['ada', 'ben'], 'at': 'town/bench', 'from': '15:00', 'to': '16:00', 'source': 'work'}}],
         'npcs': [{{'id': 'ada', 'schedules': [{{'id': 'mass', 'source': 'calendar', 'blocks': [{{'from': 9, 'at': 'town/inn'}}]}}]}},
           {{'id': 'ben', 'schedules': [{HOME}]}}]"
    ));
    assert_eq!(outline(&content), ["bad-value", "ada/tea? ada/mass"]);
    assert_eq!(unsound(&content), "ada");
}

#[test]
fn an_error_in_the_npc_herself_takes_out_all_of_her() {
    for (own, left_out) in [
        (format!("'speed': 'slow', 'schedules': [{{'id': 'usual', {RUSH}}}]"), "ola/usual"),
        ("'routine': 'lost'".into(), "ola/lost"),
        ("'schedules': 3".into(), "ola/schedules"),
    ] {
        let [codes, all] = outline(&street(&format!("'npcs': [{{'id': 'ola', {own}}}]")));
        assert!(!codes.contains(' ') && all.ends_with(left_out), "{codes}; {all}");
    }
}

#[test]
fn a_bad_place_or_row_takes_out_the_schedules_that_have_it() {
    let town = "{'format': 1, 'include': ['cast.csv'],
      'worlds': [{'id': 'lane', 'grid': {'rows': ['..#..']}, 'places': {'bed': [0, 0], 'cot': [1, 0], 'wall': [2, 0]}}]}";
    let sheet = "npc,from,at,weekday\nada,08:00,wall,\nben,noon,bed,\ncy,08:00,attic,\ndi,08:00,cot,\ned,08:00,bed,#REF!\n";
    let content = read(&[("town.json", town), ("cast.csv", sheet)]).unwrap();
    assert_eq!(outline(&content)[0], "off-walkable bad-value unknown-name bad-value");
    assert_eq!(unsound(&content), "ada ben cy ed");
    for (npc, error) in ["ada", "ben", "cy", "ed"].into_iter().zip(content.warnings()) {
        assert_eq!(Unsound::of(&content).errors(npc), std::slice::from_ref(error));
    }
}

#[test]
fn an_error_in_what_everyone_rests_on_stops_the_reading() {
    for section in [
        "'portals': [{'from': 'lane/0,0', 'to': 'lane/wall'}]",
        "'portals': [{'from': 'lane/0,0', 'to': 'lane/4,0', 'when': 'wet'}], 'conditions': {'wet': {'rain': true}}",
        "'story': [{'id': 'flood', 'when': {'rain': true}}]",
        "'npcs': [{'id': 'ola', 'template': 'lost'}]",
        "'meetings': [{'id': 'tea', 'npcs': 'all', 'at': 'lane/0,0', 'from': '15:00', 'to': '16:00'}]",
        "'speed': 'slow'",
    ] {
        let world = "{'id': 'lane', 'grid': {'rows': ['..#..']}, 'places': {'wall': [2, 0]}}";
        assert!(
            read(&[("town.json", &format!("{{'format': 1, 'worlds': [{world}], {section}}}"))]).is_err(),
            "{section}"
        );
    }
}

#[test]
fn one_bad_cell_is_one_message_with_the_nearest_ground() {
    let issue = |world: &str, at: &str| {
        let day = |id: &str| {
            format!(
                "{{'id': '{id}', 'when': {{'weekday': '{id}'}}, 'blocks': [{{'from': '08:00', 'at': 'w/{at}'}}]}}"
            )
        };
        let (mon, tue) = (day("Mon"), day("Tue"));
        let town = format!(
            "{{'format': 1, 'worlds': [{{'id': 'w', {world}}}],
              'npcs': [{{'id': 'ada', 'schedules': [{mon}, {tue}]}}, {{'id': 'ben', 'schedules': [{mon}]}}]}}"
        );
        let [issue] = read(&[("town.json", &town)]).unwrap().warnings().to_vec().try_into().unwrap();
        issue
    };
    let wall = issue("'grid': {'rows': ['.###.']}", "3,0");
    assert_eq!(
        wall.message,
        "nobody can stand at `w/3,0`: that cell is not walkable (likewise for ada's `Tue/08:00` and ben's `Mon/08:00`)"
    );
    assert!(
        wall.also
            .iter()
            .map(|one| (&*one.npc, one.block.as_deref()))
            .eq([("ada", Some("Tue/08:00")), ("ben", Some("Mon/08:00"))])
    );
    for (found, nearest) in [
        (wall, "cell is `w/4,0`"),
        (issue("'grid': {'rows': ['..', '..']}", "9,-4"), "cell is `w/1,0`"),
        // Row 1 is shifted to the right, so 2,2 touches 1,1 and 0,0 does not.
        (issue("'grid': {'shape': 'hexagon', 'rows': ['.##', '###', '##.']}", "1,1"), "cell is `w/2,2`"),
        (
            issue(
                "'mesh': {'vertices': [[0, 0], [4, 0], [4, 4], [0, 4]], 'polygons': [[0, 1, 2, 3]]}",
                "7,1.5",
            ),
            "point is `w/4,1.5`",
        ),
    ] {
        assert!(
            found.help.as_ref().unwrap().starts_with(&format!("the nearest walkable {nearest}")),
            "{found}"
        );
    }
}

/// The oracle is the check of the same town with no error: spoiling one block must bring no finding, and must lose none of
/// those that the other NPCs have alone.
#[test]
fn a_spoilt_block_neither_brings_findings_nor_hides_those_of_others() {
    use Flavour::{Clock, Dice, Hours, Partial, Plain, Seats, Story};
    // These name one of the several blocks that share their cause.
    let is_shared =
        |code: &str| ["unreachable", "shared-spot", "overbooked", "shadowed", "stranded"].contains(&code);
    let found = |content: &Content| {
        let issues = content.check().issues.into_iter();
        BTreeSet::from_iter(
            issues.map(|one| (one.code, if is_shared(one.code) { String::new() } else { one.field })),
        )
    };
    let towns = std::env::var("TOWNCLOCK_TOWNS").map_or(1, |count| count.parse().unwrap());
    let (mut kept, mut wrong) = (0, Vec::new());
    for (seed, flavour) in
        (1..=towns).flat_map(|seed| [Plain, Seats, Dice, Story, Partial, Hours, Clock].map(|one| (seed, one)))
    {
        let json = sketch(seed, flavour).json;
        let block = format!(r#"{{"id": "npcs[0].schedules[{}].blocks[0]","#, seed % 3);
        // The first leaves the schedule's times unknown, and the second only what she does.
        let spoilt = if seed % 2 == 0 { r#"{"id": 0,"#.into() } else { format!(r#"{block} "speed": 0,"#) };
        let before = found(&Content::from_json(&json).unwrap());
        let mut after = found(&read(&[("town.json", &json.replacen(&block, &spoilt, 1))]).unwrap());
        assert!(after.pop_first().is_some_and(|(code, _)| code == "bad-value"));
        // A walk to a seat depends on who else wants it.
        let is_anothers = |(_, field): &&(_, String)| {
            flavour != Seats && ["npcs[1]", "npcs[2]"].iter().any(|npc| field.starts_with(npc))
        };
        let changed = after.difference(&before).chain(before.difference(&after).filter(is_anothers));
        wrong.extend(changed.map(|finding| (seed, flavour as u8, finding.clone())));
        kept += after.len();
    }
    assert!(wrong.is_empty() && kept > 10, "{wrong:?}");
}

#[test]
fn an_error_breaks_no_promise_and_a_promise_s_error_stops_no_other() {
    let town = street(&format!(
        "'npcs': [{{'id': 'ola', 'schedules': [{{'source': 'work', 'blocks': [{{'from': '09:00', 'to': '17:00', 'at': 'town/shpo'}}]}}, {HOME}]}}],
         'promises': [{{'id': 'till', 'staffed': 'town/shop', 'from': '10:00', 'to': '17:00'}}, {{'id': 'slip', 'staffed': 'town/in'}},
           {{'id': 'work', 'who': {{}}, 'at': 'town/shop', 'from': '10:00', 'to': '17:00'}}, {{'id': 'late', 'staffed': 'town/shop', 'from': '16:00', 'to': '18:00'}}]"
    ));
    let fields = Vec::from_iter(town.check().issues.into_iter().map(|issue| issue.field));
    assert_eq!(fields, ["npcs[0].schedules[0].blocks[0].at", "promises[1].staffed", "promises[3]"]);
}
