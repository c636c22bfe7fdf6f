use super::*;
use crate::content::{Condition, Placement, Roaming, Scope, Subject};
use crate::space::{Moves, Point, Shape};
use crate::text::Json;
use crate::{Facing, Timing, Value};

/// A town of one room whose days start at `day_start`.
fn town_with(day_start: &str, sections: &str) -> Content {
    let start = format!(
        r#""format": 1, "calendar": {{"day_start": "{day_start}"}}, "worlds": [{{"id": "w", "places": ["p"]}}]"#
    );
    Content::from_json(&format!("{{{start}, {sections}}}")).unwrap()
}

fn grid_of<'a>(content: &'a Content, world: &str) -> &'a crate::space::Grid {
    let Shape::Grid(grid) = &content.atlas.terrain(content.world_ids[world]).shape else {
        panic!("not a grid")
    };
    grid
}

#[test]
fn blocks_count_from_the_start_of_the_game_day_and_run_to_the_next() {
    let content = sample();
    let usual = [
        "07:30 90+270 town/statue",
        "12:00 360+480 town/statue",
        "20:00 840+540 inn/table",
        "05:00 1380+150 nowhere",
    ];
    assert_eq!(outline(&schedules(&content, "mira")[3].blocks), usual);
    assert_eq!(outline(&content.routines["villager"].blocks), ["00:00 0+1440 @home"]);
    for (day_start, times, wanted) in [
        ("00:00", r#""from": "09:05:00""#, "09:05 545+1440 w/p"),
        ("00:00", r#""from": "25:30", "to": "03:00""#, "25:30 1530+90 w/p"),
        ("06:00", r#""from": "25:30", "to": "27:00""#, "25:30 1170+90 w/p"),
        ("06:00", r#""from": "06:00", "to": "30:00""#, "06:00 0+1440 w/p"),
        ("00:00", r#""from": "22:00", "to": "00:00""#, "22:00 1320+120 w/p"),
    ] {
        let content = town_with(
            day_start,
            &format!(r#""routines": [{{"id": "r", "blocks": [{{{times}, "at": "w/p"}}]}}]"#),
        );
        assert_eq!(outline(&content.routines["r"].blocks), [wanted]);
    }
}

#[test]
fn schedules_share_the_blocks_that_they_use() {
    let content = sample();
    let [_, winter, wet, usual] = schedules(&content, "mira") else { panic!() };
    assert!(Arc::ptr_eq(&wet.blocks, &usual.blocks));
    assert!(Arc::ptr_eq(&winter.blocks, &content.routines["villager"].blocks));
    assert!(Arc::ptr_eq(&schedules(&content, "pell")[0], &content.routines["villager"]));
}

#[test]
fn a_routine_lends_its_source_and_condition_and_may_then_be_partial() {
    let content = town_with(
        "00:00",
        r#""routines": [{"id": "shift", "source": "work", "when": {"day": 1}, "blocks": [{"from": "08:00", "to": "09:00", "at": "w/p"}]},
                        {"id": "errand", "blocks": [{"from": "08:00", "to": "09:00", "at": "w/p"}]}],
           "npcs": [{"id": "a", "schedules": [{"id": "shift", "use": "shift"}, {"source": "work", "use": "errand"}]}]"#,
    );
    let shift = &schedules(&content, "a")[0];
    assert_eq!(
        (shift.source, shift.when.is_some(), content.warnings()),
        (crate::Source::Work, true, &[][..])
    );
}

#[test]
fn grids_take_their_letters_costs_and_short_rows_end_in_walls() {
    let content = sample();
    let (town, field) = (grid_of(&content, "town"), grid_of(&content, "field"));
    assert_eq!(
        town.costs(),
        [1000, 1000, 1000, 1000, 0, 1000, 2500, 2500, 1000, 0, 0, 1000, 1000, 1000, 1000]
    );
    assert_eq!((field.costs(), field.moves()), (&[1000, 1000, 0, 0, 1000, 0, 0, 1000][..], Moves::Eight));
}

#[test]
fn places_have_spots_in_every_kind_of_world() {
    let content = sample();
    let world = |name| content.world(content.world_ids[name]);
    let (inn, mine, bench) = (world("inn"), world("mine"), &world("town").places["bench"]);
    let names: Vec<&str> =
        inn.places["table"].spots.iter().map(|spot| &*inn.nodes[spot.site.node as usize]).collect();
    assert_eq!((names[0], names[1], names[10]), ("table", "table/2", "table/11"));
    assert_eq!((&bench.at, bench.spots.len(), bench.facing), (&bench.spots[0], 2, Some(Facing::Up)));
    assert_eq!(mine.places["cart"].at, mine.places["mouth"].at);
    assert_eq!(mine.places["seam"].at.site, mine.places["face"].at.site);
    assert!(mine.places["seam"].at.off.is_some() && mine.places["face"].facing == Some(Facing::Left));
}

#[test]
fn portals_with_no_id_are_named_by_their_ends() {
    let content = sample();
    let ids: Vec<&str> = content.doors.iter().map(|door| &*door.id).collect();
    assert_eq!(ids, ["adit", "town/step > inn/bar", "inn/bar > attic/cot", "inn/bar > attic/cot /2"]);
    let step = content.atlas.portals()[1];
    assert_eq!(
        (content.atlas.point(step.from), step.one_way, step.length),
        (Point::cell(0, 2), true, 500_000)
    );
}

#[test]
fn numbers_and_the_hosts_data_are_kept_exactly() {
    let content = sample();
    assert_eq!((content.seed, content.speed.0), (u64::MAX, 2_500_000));
    assert_eq!(content.entities[0].meta.as_deref(), Some(r#"{"portrait":"mira.png","height":1.50}"#));
    assert_eq!(content.entities[3].placement, Placement::At(content.world_ids["town"], Point::cell(2, 0)));
    let [shift, .., usual] = schedules(&content, "mira") else { panic!() };
    assert_eq!(shift.blocks[0].on_start.animation.as_deref(), Some(""));
    assert!(
        matches!(&shift.blocks[0].roaming, Some(Roaming::Patrol(stops)) if stops[0].wait == 0 && stops[1].wait == 90_000)
    );
    assert!(matches!(usual.blocks[0].roaming, Some(Roaming::Radius { radius: 2_000_000, wait: 300_000 })));
    let Some(Roaming::Box { min, max, wait }) = usual.blocks[1].roaming else { panic!() };
    assert_eq!((min, max, wait), (Point::cell(-2, 0), Point::cell(1, 2), 120_000));
}

/// A minute of a Sunday in winter, on which every fact is 1.
struct Minute(u32);

impl Scope for Minute {
    fn value(&self, subject: &Subject) -> Option<Value> {
        Some(match subject {
            Subject::Season => "winter".into(),
            Subject::Weekday => "Sun".into(),
            Subject::Fact(_) => 1.into(),
            _ => return None,
        })
    }

    fn has_tag(&self, _: &str) -> bool {
        false
    }

    fn id(&self) -> Option<&crate::text::Name> {
        None
    }

    fn minute_of_day(&self) -> u32 {
        self.0
    }

    fn is_lucky(&self, _: u32, _: u64) -> bool {
        false
    }
}

#[test]
fn times_are_compared_in_the_order_of_the_game_day() {
    for (day_start, time, first, last, count) in [
        ("00:00", r#""09:00""#, 540, 540, 1),
        ("00:00", r#"["09:00", "25:00"]"#, 60, 540, 2),
        ("00:00", r#"{">": "09:00", "<=": "10:00"}"#, 541, 600, 60),
        ("00:00", r#"{">=": "22:00", "<": "02:00"}"#, 0, 1439, 240),
        ("00:00", r#"{">=": "22:00", "<": "26:00"}"#, 0, 1439, 240),
        ("00:00", r#"{">=": "22:00", "<": "24:00"}"#, 1320, 1439, 120),
        ("00:00", r#"{">=": "24:00"}"#, 0, 1439, 1440),
        ("00:00", r#"{"<=": "24:00"}"#, 0, 1439, 1440),
        ("00:00", r#"{">": "23:59", "<=": "00:10"}"#, 0, 10, 11),
        ("00:00", r#"{">=": "10:00", "<=": "09:59"}"#, 0, 1439, 1440),
        ("00:00", r#"{"!=": "00:00"}"#, 1, 1439, 1439),
        ("06:00", r#"{">=": "22:00"}"#, 960, 1439, 480),
        ("06:00", r#"{">=": "22:00", "<": "06:00"}"#, 960, 1439, 480),
        ("06:00", r#"{"<": "02:00"}"#, 0, 1199, 1200),
        ("06:00", r#"{">=": "00:00", "<": "24:00"}"#, 0, 1439, 1440),
    ] {
        let content =
            town_with(day_start, &format!(r#""story": [{{"id": "b", "when": {{"time": {time}}}}}]"#));
        let minutes: Vec<u32> =
            (0..1440).filter(|&minute| content.story[0].when.holds(&Minute(minute))).collect();
        assert_eq!((minutes[0], minutes[minutes.len() - 1], minutes.len()), (first, last, count), "{time}");
    }
}

#[test]
fn calendar_names_take_any_case_and_a_fact_hides_a_key() {
    let content = town_with(
        "00:00",
        r#""facts": {"year": 0, "not": 0}, "conditions": {"c": {"season": "WINTER", "weekday": "sunday", "year": 1, "not": 1}}"#,
    );
    assert!(content.conditions["c"].holds(&Minute(0)));
}

#[test]
fn each_chance_has_a_salt_that_survives_edits_elsewhere() {
    let salts = |before: &str| {
        let content = town_with(
            "00:00",
            &format!(r#""conditions": {{{before} "c": {{"any": [{{"chance": 0.5}}, {{"chance": 0.5}}]}}}}"#),
        );
        let mut salts = Vec::new();
        for condition in content.conditions.values() {
            condition.for_each_leaf(&mut |leaf| {
                salts.extend(if let Condition::Chance { salt, .. } = leaf { Some(*salt) } else { None })
            });
        }
        salts
    };
    let (alone, with_other) = (salts(""), salts(r#""a": {"chance": 0.5},"#));
    assert_eq!(alone, with_other[1..]);
    assert!(alone[0] != alone[1] && !alone.contains(&with_other[0]));
}

#[test]
fn command_lists_are_sorted_by_how_specific_they_are() {
    let content = sample();
    let ids: Vec<&str> = schedules(&content, "odo").iter().map(|schedule| &*schedule.id).collect();
    assert_eq!(ids, ["bridge_out", "3 winter", "3", "Sunday", "WINTER", "default"]);
    let holding = schedules(&content, "odo")
        .iter()
        .map(|schedule| schedule.when.as_ref().map(|when| when.holds(&Minute(0))));
    assert_eq!(
        Vec::from_iter(holding),
        [Some(false), Some(false), Some(false), Some(true), Some(true), None]
    );
    assert_eq!(
        content.entities[2].meta.as_deref(),
        Some(r#"{"portrait":"odo.png","dialogue":"odo.dialogue"}"#)
    );
}

#[test]
fn commands_become_blocks_and_the_last_of_a_minute_stands() {
    let content = sample();
    let [.., sunday, winter, usual] = schedules(&content, "odo") else { panic!() };
    assert_eq!(outline(&usual.blocks), ["08:15 135+585 town/bench", "18:00 720+855 town/-2,0"]);
    assert_eq!(outline(&winter.blocks), ["06:00 0+1440 nowhere"]);
    assert_eq!(outline(&sunday.blocks), ["09:05 185+1440 town/1,2"]);
    assert_eq!(sunday.blocks[0].walk_from.as_ref().map(Location::to_string).as_deref(), Some("town/1,0"));
    let [spawn, walk] = &*usual.blocks else { panic!() };
    assert_eq!(
        (spawn.timing, walk.timing, walk.on_arrive.visible),
        (Timing::Appear, Timing::Depart, Some(false))
    );
    let hook = &spawn.on_start;
    assert_eq!(
        (hook.animation.as_deref(), hook.say.as_deref(), &*hook.calls[0].method),
        (Some("wave"), Some("Morning!"), "close")
    );
    assert!(usual.open_ended && walk.on_start.calls.is_empty());
}

#[test]
#[cfg(feature = "tiled")]
fn a_tiled_map_gives_walls_places_and_a_portal_from_each_cell_of_a_warp() {
    let content = Content::read(&sample_files(), "tiled.json").unwrap();
    let drawn: String =
        grid_of(&content, "yard").costs().iter().map(|&cost| if cost == 0 { '#' } else { '.' }).collect();
    assert_eq!(drawn, ["....#", ".#...", "....#"].concat());
    let (yard, point) =
        (&content.worlds[0], |position: &crate::space::Position| content.atlas.point(position.site));
    let bed = &yard.places["Bed & board"];
    assert_eq!((point(&bed.at), bed.spots.len(), bed.facing), (Point::cell(1, 2), 3, Some(Facing::Up)));
    assert_eq!((point(&yard.places["well"].at), yard.interior), (Point::cell(3, 0), true));
    let ids: Vec<&str> = content.doors.iter().map(|door| &*door.id).collect();
    assert_eq!(ids, ["yard/2,1 > yard/0,0", "yard/3,1 > yard/0,0"]);
    assert!(content.atlas.portals().iter().all(|portal| portal.one_way));
}

#[test]
fn how_a_file_is_saved_does_not_change_the_town() {
    let text = String::from_utf8(sample_files()["town.json"].clone()).unwrap();
    for variant in [
        text.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Json::parse(&text).unwrap().pretty().into_bytes(),
        text.replace("\"days\": 10", "\"days\": 010.0,").replace("\"7:30\"", "\"07:30:00\"").into_bytes(),
        text.replace("\"minutes\": 90", "\"minutes\": 90, \"note\": \"unknown, so ignored\"").into_bytes(),
    ] {
        let mut files = sample_files();
        files.insert("town.json", variant);
        assert_eq!(Content::read(&files, "town.json").unwrap().digest(), sample().digest());
    }
}

#[test]
fn the_order_of_keys_does_not_change_the_content() {
    use crate::text::{Json, JsonKind};

    fn reversed(json: &Json) -> Json {
        match &json.kind {
            JsonKind::List(items) => items.iter().map(reversed).collect(),
            JsonKind::Object(members) => {
                Json::object(members.iter().rev().map(|member| (member.key.clone(), reversed(&member.value))))
            }
            _ => json.clone(),
        }
    }
    let dice = r#"{"format": 1, "facts": {"a": 0, "b": 0},
        "conditions": {"lucky": {"chance": 0.5, "not": {"chance": 0.1}, "a": {">": 1, "<": 5}}},
        "npcs": [{"id": "ann", "meta": {"x": 1, "y": {"p": 1, "q": 2}}}],
        "story": [{"id": "go", "when": "lucky", "set": {"a": 1, "b": 2},
                   "overrides": [{"npc": "ann", "at": "nowhere", "speed": 2}]}]}"#;
    let mut files = super::sample_files();
    files.insert("dice.json", dice.into());
    let mut turned = files.clone();
    for (_, bytes) in turned.iter_mut().filter(|(path, _)| path.ends_with(".json")) {
        *bytes = reversed(&Json::parse(str::from_utf8(bytes).unwrap()).unwrap()).to_string().into();
    }
    for town in ["town.json", "dice.json"] {
        let [one, other] = [&files, &turned].map(|files| crate::Content::read(files, town).unwrap().digest());
        assert_eq!(one, other, "{town}");
    }
}
