//! A fix's edits, made in the text, mend what it was offered for.

use std::collections::BTreeMap;

use townclock::{Content, Fix, Issue};

use crate::STREET;

type Files = BTreeMap<String, String>;

/// The street with more sections, in which `'` stands for `"`.
fn town(sections: &str) -> Files {
    Files::from([("town.json".into(), format!("{{{STREET},\n{}}}", sections.replace('\'', "\"")))])
}

fn with_blocks(blocks: &str) -> Files {
    town(&format!("'npcs': [{{'id': 'mira', 'schedules': [{{'blocks': [{blocks}]}}]}}]"))
}

fn issues(files: &Files) -> Vec<Issue> {
    let mods = files.keys().filter(|path| path.ends_with("mod.json"));
    Content::read_with_mods(files, "town.json", mods).unwrap().check().issues
}

/// Makes the edits by their lines and columns, as an editor would.
fn fixed(files: &Files, fix: &Fix) -> Files {
    let mut files = files.clone();
    for edit in fix.edits.iter().rev() {
        let text = files.get_mut(&edit.file).unwrap();
        let [start, end] =
            [(edit.line, edit.column), (edit.end_line, edit.end_column)].map(|(line, column)| {
                let before: usize = text.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
                before + text[before..].chars().take(column as usize - 1).map(char::len_utf8).sum::<usize>()
            });
        assert_eq!((&text[start..end], start..end), (&*edit.old_text, edit.bytes.clone()));
        text.replace_range(start..end, &edit.new_text);
    }
    files
}

/// Each fix of a town's one issue as its kind and its edits, once it has been seen to leave no issue.
#[track_caller]
fn fixes(files: &Files) -> Vec<String> {
    let [issue] = &issues(files)[..] else {
        panic!("{:#?}", Vec::from_iter(issues(files).iter().map(Issue::to_string)))
    };
    let describe = |fix: &Fix| {
        assert!(issue.help.as_ref().unwrap().contains(&fix.description));
        assert_eq!(fix.by_hand.is_some(), fix.edits.is_empty());
        assert!(fix.by_hand.is_some() || issues(&fixed(files, fix)).is_empty(), "{fix:#?}");
        let edits = fix.edits.iter().map(|edit| format!("{} > {}", edit.old_text, edit.new_text));
        let edits = Vec::from_iter(edits.chain(fix.by_hand.clone())).join("; ");
        format!("{}: {}", fix.kind.name(), edits.replace('"', "'"))
    };
    issue.fixes.iter().map(describe).collect()
}

#[test]
fn both_sides_of_a_written_boundary_move_and_a_block_with_no_end_gets_none() {
    let blocks =
        "{'id': 'é', 'from': '6:00', 'to': '9:00', 'at': 'town/home'}, {'from': '9:00', 'at': 'town/shop'},
                  {'from': '09:20', 'at': 'town/home'}";
    assert_eq!(
        fixes(&with_blocks(blocks)),
        ["earlier: '9:00' > '8:49'; '9:00' > '8:49'", "later: '09:20' > '09:31'"]
    );
}

#[test]
fn times_wrap_at_midnight_unless_they_are_written_past_it() {
    let night = |from, until| {
        let blocks =
            format!("{{'from': '{from}', 'at': 'town/shop'}}, {{'from': '{until}', 'at': 'town/home'}}");
        fixes(&town(&format!(
            "'calendar': {{'day_start': '06:00'}}, 'npcs': [{{'id': 'mira', 'schedules': [{{'blocks': [{blocks}]}}]}}]"
        )))
    };
    assert_eq!(night("23:35", "23:55")[1], "later: '23:55' > '00:06'");
    assert_eq!(night("00:05", "00:25")[0], "earlier: '00:05' > '23:54'");
    assert_eq!(night("24:05", "24:25"), ["earlier: '24:05' > '23:54'", "later: '24:25' > '24:36'"]);
}

#[test]
fn jitter_and_an_override_s_minutes_are_set() {
    let blocks = "{'from': '12:00', 'at': 'town/shop', 'jitter': 15}, {'from': '12:40', 'at': 'town/home'}";
    assert_eq!(fixes(&with_blocks(blocks)).last().unwrap(), "less-jitter: 15 > 9");
    let story = "'npcs': [{'id': 'mira', 'schedules': [{'blocks': [{'from': '00:00', 'at': 'town/home'}]}]}],
        'story': [{'id': 'wreck', 'when': {'bridge_out': true}, 'overrides': [{'npc': 'mira', 'at': 'town/shop', 'minutes': 10}]}]";
    assert_eq!(fixes(&town(story)), ["later: 10 > 31"]);
}

#[test]
fn a_shifted_routine_is_edited_in_its_own_times() {
    let sections = "'routines': [{'id': 'r', 'blocks': [{'from': '08:00', 'at': 'town/shop'}, {'from': '08:20', 'at': 'town/home'}]}],
        'npcs': [{'id': 'mira', 'schedules': [{'use': 'r', 'shift': 60}]}]";
    assert_eq!(fixes(&town(sections)), ["earlier: '08:00' > '07:49'", "later: '08:20' > '08:31'"]);
}

#[test]
fn a_block_that_another_cuts_keeps_its_own_times() {
    let sections = "'routines': [{'id': 'r', 'blocks': [{'from': '06:00', 'to': '30:00', 'at': 'town/home'}]}],
        'npcs': [{'id': 'mira', 'schedules': [{'use': 'r', 'blocks': [{'from': '12:00', 'to': '12:20', 'at': 'town/shop'}]}]}]";
    assert_eq!(fixes(&town(sections)), ["earlier: '12:00' > '11:49'", "later: '12:20' > '12:31'"]);
}

#[test]
fn command_lists_and_block_records_are_edited_in_their_own_fields() {
    let commands = "'allow': 'teleport', 'npcs': [{'id': 'mira', 'schedules': [{'commands': [
        {'command': 'SPAWN_ME', 'startHour': 0, 'at': 'town/home'},
        {'command': 'GO_TO_LOCATION', 'startHour': 8, 'at': 'town/shop'},
        {'command': 'GO_TO_LOCATION', 'startHour': 8, 'startMinute': 20, 'at': 'town/home'}]}]}]";
    assert_eq!(fixes(&town(commands)), ["earlier: 8 > 7;  > , 'start_minute': 49", "later: 20 > 31"]);

    let record = |id, from, to| {
        format!(
            "{{'BlockId': '{id}', 'ActivityType': 'Idle', 'ActivityTag': 'A', 'LocationId': 'town/{id}',
              'StartTime': {{'Hour': 8, 'Minute': {from}}}, 'EndTime': {{'Hour': 8, 'Minute': {to}}}}}"
        )
    };
    let (blocks, mut files) =
        ([record("shop", 5, 25), record("home", 25, 5)].join(","), town("'include': ['r.json']"));
    let definition = format!("{{'ScheduleId': 's', 'NPCId': 'mira', 'Blocks': [{blocks}]}}");
    files.insert("r.json".into(), definition.replace('\'', "\""));
    assert_eq!(fixes(&files), ["earlier: 8 > 7; 5 > 54; 8 > 7; 5 > 54", "later: 25 > 36; 25 > 36"]);
}

#[test]
fn a_sheet_s_fix_says_which_row_to_edit() {
    let mut files = town("'include': ['cast.csv']");
    files.insert(
        "cast.csv".into(),
        "npc,from,at\nmira,00:00,town/home\nmira,08:00,town/shop\nmira,08:20,town/home\n".into(),
    );
    let by_hand = fixes(&files);
    assert_eq!(by_hand[0], "earlier: edit row 3 of cast.csv in your spreadsheet");
    assert_eq!(by_hand[1], "later: edit row 4 of cast.csv in your spreadsheet");
}

#[test]
fn a_time_that_a_mod_sets_is_edited_in_the_mod() {
    let mut files = with_blocks("{'from': '08:00', 'at': 'town/shop'}, {'from': '10:00', 'at': 'town/home'}");
    let patch = r#"{"target": "npcs/mira/schedules/schedule 1/blocks/08:00", "set": {"from": "09:40"}}"#;
    files.insert("m/mod.json".into(), format!(r#"{{"id": "m", "patch": [{patch}]}}"#));
    assert_eq!(fixes(&files), ["earlier: '09:40' > '09:29'", "later: '10:00' > '10:11'"]);
}

#[test]
fn the_json_has_each_fix_with_its_edits() {
    let files = with_blocks(
        "{'from': '00:00', 'at': 'town/home'}, {'from': '08:00', 'at': 'town/shop'},\n{'from': '08:20', 'at': 'town/home'}",
    );
    let issue = issues(&files).remove(0);
    let json: serde_json::Value = serde_json::from_str(&issue.to_json()).unwrap();
    let edit = serde_json::json!({"file": "town.json", "line": 10, "column": 10, "end_line": 10, "end_column": 17,
        "old_text": "\"08:20\"", "new_text": "\"08:31\""});
    let wanted =
        serde_json::json!({"description": issue.fixes[1].description, "kind": "later", "edits": [edit]});
    assert_eq!(json["fixes"][1], wanted);
}

/// Blocks close together round `around`, some with ends, some due on time and some with jitter.
fn random_blocks(rng: &mut fastrand::Rng, around: u32) -> String {
    let clock = |minute: u32| format!("{:02}:{:02}", minute / 60 % 24, minute % 60);
    let mut from = around + rng.u32(..60);
    let blocks = (0..rng.usize(1..4)).map(|_| {
        let (start, place) = (from, rng.choice(["home", "inn", "shop"]).unwrap());
        from += rng.u32(10..60);
        let to = if rng.bool() { format!(", 'to': '{}'", clock(from)) } else { String::new() };
        let more = rng.choice(["", "", ", 'timing': 'arrive'", ", 'jitter': 4"]).unwrap();
        format!("{{'from': '{}'{to}, 'at': 'town/{place}'{more}}}", clock(start))
    });
    Vec::from_iter(blocks).join(",\n")
}

#[test]
fn in_random_towns_each_fix_s_edits_mend_its_issue_and_bring_no_other() {
    let mut made = 0;
    for seed in (0..150).chain([1225, 3868]) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (day_start, around) = rng.choice([("00:00", 480), ("06:00", 480), ("06:00", 1350)]).unwrap();
        let [routine, own] = [(); 2].map(|()| random_blocks(&mut rng, around));
        let schedules = match rng.u8(..4) {
            0 => "{'use': 'r'}".into(),
            1 => "{'use': 'r', 'shift': 45}".into(),
            2 => format!("{{'use': 'r', 'blocks': [{own}]}}"),
            _ => format!("{{'source': 'work', 'blocks': [{own}]}}, {{'use': 'r'}}"),
        };
        let files = town(&format!(
            "'allow': ['gap', 'shadowed'], 'calendar': {{'day_start': '{day_start}'}},
             'routines': [{{'id': 'r', 'blocks': [\n{routine}]}}],
             'npcs': [{{'id': 'mira', 'schedules': [\n{schedules}]}}]"
        ));
        let before = issues(&files);
        for (issue, fix) in before.iter().flat_map(|issue| issue.fixes.iter().map(move |fix| (issue, fix))) {
            if fix.by_hand.is_some() {
                assert!(schedules.contains("'use': 'r', 'blocks'"), "seed {seed}: {fix:#?}");
                continue;
            }
            made += 1;
            // Each block has a line of its own, and no edit here adds one.
            for left in issues(&fixed(&files, fix)) {
                let is_same = |one: &Issue| (one.code, one.line) == (left.code, left.line);
                let town = &files["town.json"];
                assert!(
                    !is_same(issue) && before.iter().any(is_same),
                    "seed {seed}: {town}\n{fix:#?}\n{left}"
                );
            }
        }
    }
    assert!(made > 100, "only {made} were made");
}
