//! Each slip in a sound town raises exactly one issue, of the right code and in the right place.
//!
//! The sound town is every case's near miss. A case replaces one piece of it, and `»` marks where the issue
//! must point if that is within the new text.

use townclock::{Content, Issue, Severity};

use crate::sample;

/// The old text, the new text, the field, and a part of the message or the help.
type Case = (&'static str, &'static str, &'static str, &'static str);

fn issues_after(file: &str, old: &str, new: &str) -> (Vec<Issue>, Option<(u32, u32)>) {
    let mut files = sample::files();
    let text = files.get_mut(file).unwrap();
    assert!(text.contains(old), "the sample lacks {old}");
    *text = text.replacen(old, new, 1);
    let marked = text.split_once('»').map(|(before, _)| {
        (before.split('\n').count() as u32, before.rsplit('\n').next().unwrap().chars().count() as u32 + 1)
    });
    *text = text.replace('»', "");
    let town = if file == "tiled.json" || file.ends_with(".tmx") { "tiled.json" } else { "town.json" };
    let result = Content::read(&files, town);
    let issues = result.as_ref().map_or_else(|issues| issues.to_vec(), |content| content.warnings().to_vec());
    assert_eq!(result.is_err(), issues.iter().any(|issue| issue.severity == Severity::Error));
    (issues, marked)
}

fn raises(code: &str, severity: Severity, file: &str, cases: &[Case]) {
    let failures = cases.iter().filter_map(|&(old, new, field, words)| {
        let (issues, marked) = issues_after(file, old, new);
        let is_right = matches!(&issues[..], [issue]
            if (issue.code, issue.severity, &*issue.file, &*issue.field) == (code, severity, file, field)
                && marked.is_none_or(|marked| marked == (issue.line, issue.column))
                && issue.to_string().contains(words));
        let shown: Vec<String> = issues.iter().map(Issue::to_string).collect();
        (!is_right).then(|| format!("{new} at {marked:?} gave\n{}\n", shown.join("\n")))
    });
    let failures: Vec<String> = failures.collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn errors(code: &str, cases: &[Case]) {
    raises(code, Severity::Error, "town.json", cases);
}

#[test]
fn the_sound_town_raises_nothing() {
    assert_eq!(issues_after("town.json", "", "").0, []);
}

#[test]
#[rustfmt::skip]
fn syntax() {
    errors("syntax", &[
        (r#""Sampler","#, r#""Sampler"»"#, "name", "comma is missing"),
        (r#""Sampler""#, "»“Sampler”", "", "straight quotes"),
        (r#""06:00""#, "»06:00", "", "a time needs double quotes"),
    ]);
    raises("syntax", Severity::Error, "npcs/odo.json", &[(r#""Odo","#, r#""Odo",»,"#, "", "expected a key")]);
    raises("syntax", Severity::Error, "maps/field.map", &[
        ("SOW.", "»SOW", "", "width is 4, but this row's is 3"),
        ("height 2", "height 3", "", "height is 3"),
        ("type octile", "»PNG", "", "Moving AI"),
    ]);
}

#[test]
#[rustfmt::skip]
fn missing_field() {
    errors("missing-field", &[
        (r#""format": 1,"#, "", "format", "a town needs `format`"),
        (r#"{"id": "attic", "#, "»{", "worlds[1].id", "a world needs `id`"),
        (r#"{"id": "mira", "#, "»{", "npcs[0].id", "an NPC needs `id`"),
        (r#"{"id": "villager", "#, "»{", "routines[0].id", "needs `id`"),
        (r#"{"from": "05:00", "at": "nowhere"}"#, r#"»{"at": "nowhere"}"#, "npcs[0].schedules[3].blocks[1].from", "`from`"),
        (r#"{"from": "05:00", "at": "nowhere"}"#, r#"»{"from": "05:00"}"#, "npcs[0].schedules[3].blocks[1].at", "`at`"),
        (r#", "use": "villager""#, "", "npcs[0].schedules[1].blocks", "no `use`"),
        (r#""group": "camera", "#, "", "story[0].call.group", "`group`"),
        (r#"{"npc": "pell", "#, "»{", "story[0].overrides[1].npc", "`npc`"),
    ]);
    raises("missing-field", Severity::Error, "npcs/odo.json", &[
        (r#""end_group": "inn", "#, "", "schedules[0].commands[1].end_group", "`end_group`"),
        (r#""start_location": "statue""#, r#""start_location": """#, "schedules[0].commands[0].start_location", "needs"),
    ]);
}

#[test]
#[rustfmt::skip]
fn bad_value() {
    errors("bad-value", &[
        (r#""format": 1,"#, r#""format": »2, "novelty": 1,"#, "format", "not format 2"),
        ("18446744073709551615", "»18446744073709551616", "seed", "whole number"),
        (r#""speed": 2.5"#, r#""speed": »0"#, "speed", "above 0"),
        (r#""06:00""#, r#"»"24:00""#, "calendar.day_start", "before 24:00"),
        (r#"["Mon", "Tue", "Sun"]"#, "»[]", "calendar.weekdays", "one or more"),
        (r#""days": 10"#, r#""days": »0"#, "calendar.seasons[0].days", "from 1"),
        (r#""reputation": 0"#, r#""reputation": »[0]"#, "facts.reputation", "a list"),
        (r#"["sun", "rain"]"#, r#"["sun", »1]"#, "facts.weather.one_of[1]", "holds a text"),
        (r#""default": "rain""#, r#""saved": »false"#, "facts.weather.saved", "always saved"),
        (r#"{"weekday": "sun"}"#, r#"»"rest_day""#, "conditions.sunday", "`rest_day` uses `sunday` uses `rest_day`"),
        (r#"{"day": 10}"#, r#"{"day": »29}"#, "conditions.rest_day.any[1].day", "1 to 28"),
        (r#"{">=": "22:00"}"#, r#"»{"<": "06:00"}"#, "conditions.late.time", "no time of day"),
        (r#"".,,.""#, r#"»".xx.""#, "worlds[0].grid.rows[1]", "letter `x`"),
        (r#""moves": 8"#, r#""moves": »6"#, "worlds[0].grid.moves", "4 or 8"),
        ("[-2, 0],", "»[-2.5, 0],", "worlds[0].grid.origin", "whole numbers"),
        ("[-1, 1]]", "»[-2, 1]]", "worlds[0].places.bench.spots[1]", "twice"),
        (r#"["cot"]"#, r#"{"cot": »[0, 0]}"#, "worlds[1].places.cot", "no coordinates"),
        (r#""id": "field""#, r#""id": »"3,4""#, "worlds[4].id", "reads as coordinates"),
        (r#""id": "ghost""#, r#""id": »"a/b""#, "entities[2].id", "holds a `/`"),
        (r#""to": "mine/mouth""#, r#""to": »"mine/seam""#, "portals[0].to", "use the nearest: `mine/face`"),
        (r#""to": "mine/mouth""#, r#""to": »"@home""#, "portals[0].to", "will not do"),
        (r#""to": "mine/mouth""#, r#""to": "town/0,0""#, "portals[0]", "both ends"),
        (r#""bridge_out": false, "tag""#, r#"»"bridge_out": "no", "tag""#, "portals[0].when.bridge_out", "true or false"),
        (r#""self.hearts": {">=": 1, "<": 9}"#, r#"»"self.mood": "calm""#, "portals[1].when.self.mood", "not saved"),
        (r#"">=": 1,"#, r#"»"=>": 1,"#, "portals[1].when.self.hearts.=>", "`>=`"),
        (r#""source": "work""#, r#""source": »"quest""#, "npcs[0].schedules[0].source", "`calendar`, `work` or `routine`"),
        (r#""chance": 0.9"#, r#""chance": »90"#, "npcs[0].schedules[0].when.chance", "0 to 1"),
        (r#""chance": 0.9"#, r#"»"time": "09:00""#, "npcs[0].schedules[0].when.time", "only a story beat"),
        (r#"{"not": "rest_day","#, r#"»{"not": "late","#, "npcs[0].schedules[0].when", "only a story beat"),
        (r#""season": "Winter""#, r#""season": {">": »"dry"}"#, "npcs[0].schedules[1].when.season.>", "order"),
        (r#""use": "usual""#, r#""use": »"b"}, {"id": "b", "use": "wet""#, "npcs[0].schedules[2].use", "circle"),
        (r#""7:30""#, r#"»"07:30:15""#, "npcs[0].schedules[3].blocks[2].from", "whole minutes"),
        (r#""to": "17:00""#, r#""to": »"32:01""#, "npcs[0].schedules[0].blocks[0].to", "longer than a day"),
        (r#""at": "mine/face""#, r#""at": »"seam""#, "npcs[0].schedules[0].blocks[0].at", "did you mean `mine/seam`"),
        (r#"["mine/seam","#, r#"[»"nowhere","#, "npcs[0].schedules[0].blocks[0].patrol[0]", "nowhere"),
        (r#""jitter": 10,"#, r#""wander": 1,"#, "npcs[0].schedules[0].blocks[0].patrol", "not both"),
        (r#""time": "12:00""#, r#"»"tag": "miner""#, "story[1].when.tag", "belongs to no NPC"),
        (r#""npc": "pell""#, r#""npc": »"lamp""#, "story[0].overrides[1].npc", "not an NPC"),
        (r#""in": "mira"}, {"id": "ghost""#, r#""in": "ghost"}, {"id": "ghost", "in": "lamp""#, "entities[2].in", "inside itself"),
    ]);
    raises("bad-value", Severity::Error, "npcs/odo.json", &[
        (r#""SPAWN_ME""#, r#"»"SPAWN""#, "schedules[0].commands[2].command", "`SPAWN_ME`"),
        (r#""StartMinute": 5"#, r#""StartMinute": »60"#, "schedules[2].Commands[0].StartMinute", "0 to 59"),
        (r#""Sunday""#, "»0", "schedules[2].DayOfWeek", "the name of a weekday"),
        (r#""bridge_out""#, r#"»"reputation""#, "schedules[5].story_event", "holds a number"),
    ]);
}

#[test]
#[rustfmt::skip]
fn duplicate_id() {
    errors("duplicate-id", &[
        (r#""speed": 2.5,"#, r#""speed": 2.5, "speed": 3,"#, "speed", "given twice"),
        (r#""Tue""#, r#"»"MON""#, "calendar.weekdays[1]", "another weekday"),
        (r#"{"id": "field","#, r#"{"id": »"town"}, {"id": "field","#, "worlds[4].id", "another world"),
        (r#""cart": "mouth""#, r#"»"sump": "mouth""#, "worlds[3].places.sump", "another place"),
        (r#"{"from": "town/step""#, r#"{"id": »"adit", "from": "town/step""#, "portals[1].id", "another portal"),
        (r#""id": "ghost""#, r#""id": »"mira""#, "entities[2].id", "another NPC or entity"),
        (r#""id": "wet""#, r#""id": »"winter""#, "npcs[0].schedules[2].id", "another schedule"),
        (r#"{"from": "05:00","#, r#"{"id": »"12:00", "from": "05:00","#, "npcs[0].schedules[3].blocks[1].id", "another block"),
        (r#""npc": "pell""#, r#""npc": »"mira""#, "story[0].overrides[1].npc", "one story slot"),
    ]);
}

#[test]
#[rustfmt::skip]
fn limit() {
    errors("limit", &[
        (r#""speed": 2.5"#, r#""speed": »1000001"#, "speed", "limit of 1000000"),
        (r#""reputation": 0"#, r#""reputation": »1e300"#, "facts.reputation", "run to"),
        (r#""statue": [0, 0]"#, r#""statue": »[1e99, 0]"#, "worlds[0].places.statue", "coordinates run"),
        ("[-2, 0],", "[9999999, 0],", "worlds[0].grid", "coordinates run"),
        (r#""spots": 11"#, r#""spots": »10001"#, "worlds[2].places.table.spots", "limit of 10000"),
        (r#""town/2,0""#, r#"»"town/2,10000001""#, "entities[0].at", "coordinates run"),
        (r#""town/2,0""#, r#"»"town/2,1e30""#, "entities[0].at", "coordinates run"),
    ]);
}

#[test]
#[rustfmt::skip]
fn unknown_name() {
    errors("unknown-name", &[
        (r#""default": "rain""#, r#""default": »"rian""#, "facts.weather.default", "did you mean `rain`"),
        (r#"["sunday","#, r#"[»"sundy","#, "conditions.rest_day.any[0]", "did you mean `sunday`"),
        (r#"["sunday","#, r#"[»"bridge_out","#, "conditions.rest_day.any[0]", "is a fact"),
        (r#"["mouth", "face"]"#, r#"["mouth", »"fase"]"#, "worlds[3].network.edges[0][1]", "`face`"),
        (r#""home": "town/bench""#, r#""home": »"twon/bench""#, "npcs[0].bindings.home", "did you mean `town`"),
        (r#""home": "town/bench""#, r#""home": »"harbour/bench""#, "npcs[0].bindings.home", "add that world, or write `"),
        (r#""home": "town/bench""#, r#""home": »"town/bnch""#, "npcs[0].bindings.home", "did you mean `bench`"),
        (r#""at": "@home", "act"#, r#""at": »"@hom", "act"#, "routines[0].blocks[0].at", "likewise for `pell`"),
        (r#""else": "@home""#, r#""else": »"@hom""#, "npcs[0].schedules[3].blocks[0].else", "did you mean `home`"),
        (r#""who": {"tag": "miner"}"#, r#""who": {"not": {"tag": "guard"}}"#, "events[0].blocks[0].at", "`odo`"),
        (r#""self.hearts""#, r#"»"self.heart""#, "portals[1].when.self.heart", "no NPC or entity has a field"),
        (r#""chance": 0.9"#, r#"»"self.wear": 1"#, "npcs[0].schedules[0].when.self.wear", "`mira` has no field"),
        (r#""weather": "rain""#, r#"»"wether": "rain""#, "npcs[0].schedules[2].when.wether", "`weather`"),
        (r#""weather": "rain""#, r#"»"weather": "snow""#, "npcs[0].schedules[2].when.weather", "`sun` or `rain`"),
        (r#""npc.pick.wear""#, r#"»"npc.pik.wear""#, "npcs[0].schedules[2].when.npc.pik.wear", "`pick`"),
        (r#""Winter""#, r#"»"autumn""#, "npcs[0].schedules[1].when.season", "`dry` or `winter`"),
        (r#""use": "usual""#, r#""use": »"usaul""#, "npcs[0].schedules[2].use", "`usual`"),
        (r#""routine": "villager""#, r#""routine": »"vilager""#, "npcs[1].routine", "`villager`"),
        (r#""fired": "rescue""#, r#""fired": »"rescu""#, "story[0].until.fired", "`rescue`"),
        (r#""npc.mira.hearts""#, r#"»"npc.mira.harts""#, "story[0].set.npc.mira.harts", "`hearts`"),
        (r#""10:00", "at": "@home""#, r#""10:00", "at": »"@stall""#, "story[0].overrides[1].blocks[0].at", "`pell` has no"),
        (r#""in": "mira""#, r#""in": »"myra""#, "entities[1].in", "`mira`"),
    ]);
    raises("unknown-name", Severity::Error, "npcs/odo.json", &[
        (r#""map_name": "town""#, r#""map_name": »"Town""#, "schedules[0].commands[0].map_name", "`town`"),
        (r#""bridge_out""#, r#"»"cave_inn""#, "schedules[5].story_event", "`cave_in`"),
    ]);
}

#[test]
#[rustfmt::skip]
fn off_walkable() {
    errors("off-walkable", &[
        (r#""statue": [0, 0]"#, r#""statue": »[2, 0]"#, "worlds[0].places.statue", "not walkable"),
        (r#""town/1,1""#, r#"»"town/2,1""#, "npcs[0].bindings.stall", "not walkable"),
        (r#""town/1,1""#, r#"»"town/3,1""#, "npcs[0].bindings.stall", "runs from -2,0 to 2,2"),
        (r#""town/1,1""#, r#"»"attic/1,1""#, "npcs[0].bindings.stall", "no geometry"),
        (r#""field/0,0""#, r#"»"field/2,1""#, "npcs[0].schedules[3].blocks[2].at.one_of[1]", "not walkable"),
    ]);
}

#[test]
#[rustfmt::skip]
fn blocks_that_do_not_fit() {
    errors("empty-block", &[
        (r#""to": "05:00""#, r#""to": »"20:00""#, "npcs[0].schedules[3].blocks[0].to", "00:00 to 24:00"),
        (r#""to": "24:00""#, r#""to": »"00:00""#, "routines[0].blocks[0].to", "no time at all"),
    ]);
    errors("overlap", &[
        (r#""to": "05:00""#, r#""to": "05:01""#, "npcs[0].schedules[3].blocks[1]", "both cover 05:00 to 05:01"),
        (r#"{"from": "12:00""#, r#"»{"from": "31:30""#, "npcs[0].schedules[3].blocks[3]", "`07:30` and `31:30`"),
        (r#"{"from": "12:00""#, r#"»{"from": "07:30""#, "npcs[0].schedules[3].blocks[3]", "both cover"),
    ]);
    errors("gap", &[(r#""to": "05:00""#, r#""to": "04:59""#, "npcs[0].schedules[3]", "04:59 to 05:00 (1 minute)")]);
    raises("gap", Severity::Warning, "town.json", &[
        (r#""to": "24:00""#, r#""to": "23:00""#, "routines[0]", "23:00 to 00:00 (60 minutes) in routine `villager`\n"),
        (r#""source": "work", "#, "", "npcs[0].schedules[0]", "17:00 to 08:00"),
    ]);
}

#[test]
#[rustfmt::skip]
fn fields_and_files_that_do_nothing() {
    raises("unknown-field", Severity::Warning, "town.json", &[
        (r#""activity": "work""#, r#"»"activty": "work""#, "npcs[0].schedules[0].blocks[0].activty", "did you mean `activity`"),
        (r#""hook": {"say""#, r#""hook": {»"animation": "run", "say""#, "story[0].hook.animation", "has no field"),
    ]);
    raises("unused-field", Severity::Warning, "town.json", &[
        (r#""reserve": "exclusive", "else": "#, r#""else": »"#, "npcs[0].schedules[3].blocks[0].else", "reserves none"),
        (r#""npcs/*.json""#, r#"»"npc/*.json""#, "include[0]", "no file matches"),
    ]);
    errors("unreadable", &[
        (r#""npcs/*.json""#, r#"»"npcs/oddo.json""#, "include[0]", "did you mean `odo.json`"),
        (r#""maps/field.map""#, r#"»"field.map""#, "worlds[4].grid.file", "no file `field.map`"),
    ]);
}

#[test]
#[cfg(feature = "tiled")]
#[rustfmt::skip]
fn faults_of_tiled_maps() {
    let map = "maps/yard.tmx";
    assert_eq!(issues_after(map, "", "").0, []);
    raises("dangling-portal", Severity::Warning, map, &[
        ("yard.tmx", "attic", "", "maps/yard.tmx:22:3: warning[dangling-portal]: this warp is left out: the town has no world `attic`"),
        (r#"value="0""#, r#"value="4""#, "", "`yard/4,0`, but that cell is not walkable"),
        (r#"value="0""#, r#"value="99999999999""#, "", "the grid runs"),
        ("dest_x", "x", "", "no property `dest_x`"),
        (r#"y="14" width="48""#, r#"y="78" width="16""#, "", "no walkable cell at 1,5 or beside it"),
    ]);
    raises("syntax", Severity::Error, map, &[
        ("0,7,", "7,", "", "15 cells, but this layer has 14"),
        ("0,7,", "0,x,", "", "`x` in this layer"),
        (" </group>", " »</grop>", "", "not sound XML"),
    ]);
    raises("bad-value", Severity::Error, map, &[(r#"tilewidth="16""#, r#"tilewidth="0""#, "tilewidth", "from 1")]);
    raises("limit", Severity::Error, map, &[(r#"width="5" height="3" tile"#, r#"width="99999" height="99999" tile"#, "", "99999 by 99999")]);
    raises("off-walkable", Severity::Error, map, &[(r#"x="40" y="3""#, r#"x="50" y="3""#, "", "`well`")]);
    raises("unknown-name", Severity::Error, "tiled.json", &[(r#"["collision"]"#, r#"[»"colision"]"#, "maps[0].blocked.layers[0]", "`Collision`")]);
    raises("unused-field", Severity::Warning, "tiled.json", &[(r#""warp""#, r#"»"wrap""#, "maps[0].portals.type", "`warp`")]);
}

#[test]
fn xml_may_have_a_doctype_but_no_entities_and_no_endless_nesting() {
    let map = "maps/yard.tmx";
    assert_eq!(issues_after(map, "<map ", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map ").0, []);
    assert_eq!(issues_after(map, "", "\n ").0, []);
    let cases = [
        ("<map ", "<!DOCTYPE map [»<!ENTITY a \"aa\">]><map ", "", "declares entities"),
        ("</group>\n", "</group>\n<é b=\"é\" »b=\"\"/>", "", "attribute 'b' is already defined"),
        ("</map>", "<group>»", "", "ends before its elements are closed"),
    ];
    raises("syntax", Severity::Error, map, &cases);
    let deep = format!("{}{}</map>", "<group>".repeat(100_000), "</group>".repeat(100_000));
    let issues = issues_after(map, "</map>", &deep).0;
    assert_eq!(
        Vec::from_iter(issues.iter().map(|issue| &*issue.message)),
        ["elements nest more than 128 deep"]
    );
}

#[test]
fn unrelated_faults_all_come_in_one_pass_in_the_order_of_the_files() {
    let mut files = sample::files();
    for (file, old, new) in [
        ("npcs/odo.json", "\"bench\"", "\"bank\""),
        ("town.json", "\"in\": \"mira\"", "\"in\": 7"),
        ("town.json", "\"jitter\": 10", "\"jitter\": -1"),
        ("town.json", "\"moves\": 8,", "\"moves\": 8"),
    ] {
        files.insert(file, files[file].replace(old, new));
    }
    let issues = Content::read(&files, "town.json").unwrap_err();
    let found: Vec<_> = issues.iter().map(|issue| (issue.code, issue.npc.as_deref())).collect();
    assert_eq!(
        found,
        [("syntax", None), ("bad-value", Some("mira")), ("bad-value", None), ("unknown-name", Some("odo"))]
    );
}

#[test]
fn an_issue_can_be_underlined_and_written_as_json() {
    let issues = Content::from_json("{\"format\": 1,\n \"name\": \"é\", \"sede\": 7, \"speed\": \"fast\"}")
        .unwrap_err();
    let excerpt = issues[1].excerpt.as_ref().unwrap();
    assert_eq!(&excerpt.text[excerpt.underline.clone()], "\"fast\"");
    assert_eq!(
        issues[0].to_json(),
        r#"{"code":"unknown-field","severity":"warning","message":"a town has no field `sede`","file":"town.json","line":2,"column":15,"field":"sede","help":"did you mean `seed`?"}"#
    );
}

#[test]
fn conditions_that_double_or_chain_without_end_are_refused() {
    let town = |count: usize, link: &str| {
        let links =
            (0..count).map(|n| format!("\"c{n}\": {},", link.replace("NEXT", &format!("\"c{}\"", n + 1))));
        Content::from_json(&format!(
            r#"{{"format": 1, "conditions": {{{} "c{count}": {{}}}}}}"#,
            String::from_iter(links)
        ))
    };
    let doubling = r#"{"any": [NEXT, NEXT]}"#;
    assert!(town(8, doubling).is_ok() && town(50, "NEXT").is_ok());
    assert_eq!(town(45, doubling).unwrap_err().iter().map(|issue| issue.code).collect::<Vec<_>>(), ["limit"]);
    assert!(town(20_000, "NEXT").unwrap_err().iter().all(|issue| issue.code == "limit"));
}
