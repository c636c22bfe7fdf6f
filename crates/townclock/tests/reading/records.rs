//! Block records, rule by rule.

use crate::spoil::Folder;

const SMITH: &str = include_str!("../../../../conformance/records/smith.json");

fn smithy() -> Folder {
    Folder::new(&[
        ("town.json", include_str!("../../../../conformance/records/town.json")),
        ("smith.json", SMITH),
    ])
}

#[test]
#[rustfmt::skip]
fn each_rule_raises_one_issue_at_the_records_own_field() {
    smithy().raises("smith.json", &[
        (r#""SmithDaily""#, r#""None""#, "error[missing-field]: ScheduleId"),
        (r#""smith""#, r#""""#, "error[missing-field]: NPCId"),
        (r#""EveryDay""#, r#""EvryDay""#, "error[unknown-name]: DayPatternId"),
        (SMITH, r#"{"ScheduleId": "A", "NPCId": "smith", "Blocks": []}"#, "Blocks: expected a list of one or more"),
        (r#""Breakfast""#, r#""None""#, "error[missing-field]: Blocks[0].BlockId"),
        (r#""Breakfast""#, r#""Work""#, "error[duplicate-id]: Blocks[1].BlockId"),
        (r#""Eat""#, r#""EActivity::Invalid""#, "error[bad-value]: Blocks[0].ActivityType"),
        (r#""Activity.Eat.Porridge""#, r#""None""#, "error[missing-field]: Blocks[0].ActivityTag"),
        (r#""forge""#, r#""None""#, "error[missing-field]: Blocks[1].LocationId"),
        (r#""forge""#, r#""frge""#, "did you mean `forge`?"),
        (r#""Priority": 0"#, r#""Priority": -1"#, "error[bad-value]: Blocks[0].Priority"),
        (r#""Priority": 0"#, r#""InterruptionPolicy": "Maybe""#, "Blocks[0].InterruptionPolicy: expected `resume`"),
        (r#""Priority": 0"#, r#""Prority": 0"#, "warning[unknown-field]"),
        (r#""Hour": 6"#, r#""Hour": 24"#, "error[bad-value]: Blocks[0].StartTime.Hour"),
        (r#""Minute": 0"#, r#""Minute": 60"#, "error[bad-value]: Blocks[0].StartTime.Minute"),
        (r#""Hour": 8"#, r#""Hour": 6"#, "error[empty-block]: Blocks[0].EndTime"),
        (r#""Hour": 8"#, r#""Hour": 6"#, "for a whole day, leave out `EndTime`"),
        (r#""Hour": 8"#, r#""Hour": 24"#, "midnight is 00:00"),
        (r#""Hour": 8"#, r#""Hour": 9"#, "error[overlap]: Blocks[1]"),
        (r#""Hour": 8"#, r#""Hour": 9"#, "help: end `Breakfast` at 08:00"),
        (r#""Hour": 8"#, r#""Hour": 7"#, "error[gap]: no block covers 07:00 to 08:00"),
    ]);
    let partial = smithy().change("smith.json", "true", "false");
    partial.raises("smith.json", &[(r#""Hour": 8"#, r#""Hour": 7"#, "warning[gap]")]);
    let two_inns = (r#""worlds": ["#, r#""worlds": [{"id": "port", "places": ["inn"]}, "#, "write `port/inn` or `lane/inn`");
    smithy().raises("town.json", &[two_inns]);
}

#[test]
fn every_way_of_exporting_a_record_means_the_same() {
    let usual = smithy().hash();
    for (old, new) in [
        ("ScheduleId", "scheduleID"),
        ("StartTime\": {\"Hour", "startTime\": {\"hour"),
        (r#"{"TagName": "Activity.Eat.Porridge"}"#, r#""Activity.Eat.Porridge""#),
        (r#"{"TagName": "Activity.Eat.Porridge"}"#, r#""(TagName=\"Activity.Eat.Porridge\")""#),
        (r#""Eat""#, r#""EActivityType::Eat""#),
        (r#""forge""#, r#""lane/forge""#),
        (r#""Home""#, r#"" home ""#),
        (r#""Priority": 0"#, r#""BehaviorTag": {"TagName": "None"}, "ReservationPolicy": "EPolicy::None""#),
        (r#""Priority": 0"#, r#""AuthoringTags": {"GameplayTags": [], "ParentTags": []}"#),
        (SMITH, &format!("[{}]", SMITH.replacen('{', r#"{"Name": "Row1","#, 1))),
    ] {
        assert_eq!(smithy().change("smith.json", old, new).hash(), usual, "{new}");
    }
}

#[test]
fn a_definition_makes_its_npc_and_lowers_to_the_native_fields() {
    let town =
        |more: &str| format!(r#"{{"format": 1, "worlds": [{{"id": "inn", "places": ["bar"]}}], {more}}}"#);
    let record = r#"{"ScheduleId": "day", "NPCId": "ann", "DayPatternId": "", "Blocks": [
        {"BlockId": "b", "ActivityType": "Work", "ActivityTag": "T", "LocationId": "bar", "BehaviorTag": "B",
         "InteractionTag": "I", "StartTime": {"Hour": 6, "Minute": 5}, "Priority": 2, "InterruptionPolicy": "Never",
         "ReservationPolicy": "Exclusive", "AuthoringTags": {"GameplayTags": [{"TagName": "A"}]}}]}"#;
    let native = r#""npcs": [{"id": "ann", "schedules": [{"id": "day", "blocks": [
        {"id": "b", "activity": "Work", "tag": "T", "at": "inn/bar", "behavior": "B", "interaction": "I",
         "from": "06:05", "priority": 2, "interrupt": "never", "reserve": "exclusive", "tags": ["A"]}]}]}]"#;
    let from_record = Folder::new(&[("town.json", &town(r#""include": "ann.json""#)), ("ann.json", record)]);
    assert_eq!(from_record.hash(), Folder::new(&[("town.json", &town(native))]).hash());
}

#[test]
fn a_day_pattern_is_found_in_any_letter_case() {
    assert_eq!(smithy().change("smith.json", "EveryDay", "EVERYDAY").hash(), smithy().hash());
}
