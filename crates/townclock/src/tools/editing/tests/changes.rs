//! Random changes, as a designer might make them one after another.

use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::text::Json;
use crate::tools::open_in_part;

const STEPS: usize = 25;
const TOWN: &str = r#"// Café Dale
{
  "format": 1, "speed": 01.50, "include": ["npcs/*.json"], "calendar": {"day_start": "DAWN"}, ENCODING
  "worlds": [
    {"id": "lane", "grid": {"rows": [
      "........", // north
      "......",
      "........"]},
     "places": {"home": [0, 0], "well": [7, 0], /* é */ "bench": {"spots": [[4, 2], [5, 2]]}}},
    {"id": "inn", "places": ["bar"]}
  ],
  "portals": [{"from": "lane/3,0", "to": "inn/bar"}],
  "routines": [
    {"id": "idler", "blocks": [
      // idling
      {"id": "sit", "from": "8:00", "at": "lane/bench", "jitter": 5, "on_arrive": {"call": {"group": "g", "method": "m", "once": true}}},
      {"from": "21:00", "at": "@bed"}, // asleep
    ]},
    {"id": "lunch", "blocks": [{"from": "12:00", "to": "13:00", "at": "inn/bar"}]}
  ],
  "templates": [{"id": "local", "routine": "idler", "bindings": {"bed": "lane/home"}, "schedules": [
    {"id": "wet", "when": {"weekday": "Tue"}, "blocks": [{"from": "00:00", "to": "24:00", "at": "@bed"}]},
    {"id": "sunday", "when": {"weekday": "Sun"}, "use": ["lunch", "idler"], "shift": 30}]}],
  "events": [{"id": "fair", "when": {"day": 3}, "blocks": [{"from": "10:00", "to": "16:00", "at": "lane/well"}]}],
  "npcs": [{"id": "bo", "template": "local"}, {"id": "cy", "routine": "idler", "bindings": {"bed": "inn/bar"}}]
}
"#;
const ADA: &str = "{\n\t\"id\": \"ada\",\n\t\"template\": \"local\",\n\t\"schedules\": [\n\t\t// her living\n\t\t{\n\t\t\t\"source\": \"work\",\n\t\t\t\
    \"blocks\": [\n\t\t\t\t{\n\t\t\t\t\t\"from\": \"09:00\",\n\t\t\t\t\t\"to\": \"12:00\",\n\t\t\t\t\t\"at\": \"lane/well\"\n\t\t\t\t}\n\t\t\t]\n\t\t},\n\t\t\
    {\"when\":{\"weekday\":\"Mon\"},\"use\":\"idler\",\"blocks\":[{\"from\":\"14:00\",\"to\":\"15:00\",\"at\":\"lane/home\"}]}\n\t]\n}\n";
/// Those that are within no schedule or block, and so outlast any removal.
const COMMENTS: [&str; 6] =
    ["// Café Dale", "// north", "/* é */", "// idling", "// asleep", "// her living"];

/// A town in a folder, and the history of its changes.
struct Session {
    folder: Folder,
    mod_id: Option<&'static str>,
    content: Arc<Content>,
    /// Each with the files as they were before it.
    undos: Vec<(Undo, BTreeMap<PathBuf, Vec<u8>>)>,
}

impl Session {
    fn new(name: &str, seed: u64, mod_id: Option<&'static str>) -> Self {
        let encode = |text: &str| {
            let text = text.replace("DAWN", ["00:00", "06:00"][seed as usize % 2]);
            let text =
                text.replace("ENCODING", if seed % 5 == 4 { r#""encoding": "windows-1252","# } else { "" });
            let text = text.replace('\n', ["\n", "\r\n", "\r"][seed as usize % 3]);
            match seed % 5 {
                2 => format!("\u{feff}{text}").into_bytes(),
                3 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
                4 => WINDOWS_1252.encode(&text).0.into(),
                _ => text.into_bytes(),
            }
        };
        let files = [
            ("town.json", &*encode(TOWN)),
            ("npcs/ada.json", &encode(ADA)),
            ("extra/mod.json", br#"{"id": "extra"}"#),
        ];
        let folder = Folder::with(&format!("{name}-{seed}-{}", mod_id.is_some()), &files);
        Self { content: read(&folder, mod_id).into(), folder, mod_id, undos: Vec::new() }
    }

    fn edited(&self) -> Edited {
        Edited::new(self.content.clone(), self.mod_id).unwrap()
    }

    fn outline(&self, npc: &str) -> Json {
        self.edited().npc_outline(npc).unwrap().0
    }

    /// `$` in the change stands for the fields that name a schedule.
    fn try_change(
        &self,
        (npc, schedule): (&str, &str),
        change: &str,
        for_her_only: bool,
    ) -> Result<Edited, Error> {
        let outline = self.outline(npc);
        let index = |id: &str| {
            items(&outline, "schedules").iter().position(|own| **own.id().unwrap() == *id).unwrap()
        };
        let mut change = change.replace('$', &format!(r#""npc": "{npc}", "schedule": {}"#, index(schedule)));
        if let Some((start, id)) = change.clone().split_once("OTHER ") {
            change = format!("{start}{}}}", index(id));
        }
        self.edited().with(&Change::parse(&change).unwrap(), for_her_only)
    }

    fn write(&mut self, edited: Edited) {
        let (before, digest) = (self.folder.files(), edited.content.digest());
        let edited = edited.tidied();
        assert_eq!(edited.content.digest(), digest);
        self.undos.push((edited.draft.write().unwrap(), before));
        self.content = edited.content;
        assert_eq!(self.content.digest(), read(&self.folder, self.mod_id).digest());
    }
}

fn read(folder: &Folder, mod_id: Option<&str>) -> Content {
    open_in_part(&folder.0, &Vec::from_iter(mod_id.map(|id| folder.0.join(id)))).unwrap()
}

fn items<'j>(json: &'j Json, key: &str) -> &'j [Json] {
    json.get(key).unwrap().as_list().unwrap()
}

fn number(json: &Json, key: &str) -> i64 {
    json.get(key).unwrap().as_integer().unwrap() as i64
}

/// Each of her schedules by its source, with each block's times and places.
fn days(content: &Content, npc: &str) -> Vec<String> {
    let def = content.entities.iter().find(|def| *def.id == *npc).unwrap();
    let mut schedules = Vec::from_iter(content.schedules_of(def));
    schedules.sort_by_key(|schedule| schedule.source);
    let words = |block: &crate::content::Block| {
        format!("{}+{} {} {:?}", block.start % 1440, block.minutes, block.at[0], block.activity)
    };
    schedules
        .iter()
        .map(|own| format!("{}: {:?}", own.id, Vec::from_iter(own.blocks.iter().map(words))))
        .collect()
}

/// Returns an NPC, one of her schedules, and a change.
fn random_change(session: &Session, rng: &mut Rng) -> (&'static str, String, String) {
    let npc = rng.choice(["ada", "bo", "cy"]).unwrap();
    let outline = session.outline(npc);
    let schedule = rng.choice(items(&outline, "schedules")).unwrap();
    let (blocks, id) = (items(schedule, "blocks"), |json: &Json| json.id().unwrap().to_string());
    let block = rng.usize(..blocks.len().max(1));
    let middle =
        blocks.get(block).map_or(0, |own| (number(own, "start") + number(own, "minutes") / 2) % 1440);
    let (by, x, y, n) = (rng.i64(-24..24) * 5, rng.u8(..8), rng.u8(..3), rng.u8(..3));
    let at = rng.choice(["lane/well", "inn/bar", "@bed", "lane/nook"]).unwrap();
    let change = match rng.u8(..18) {
        0..4 => {
            let [start, end] = rng.choice([[by, 0], [0, by], [by, by]]).unwrap();
            format!(r#"{{"op": "retime", $, "block": {block}, "start_by": {start}, "end_by": {end}}}"#)
        }
        4 | 5 => format!(
            r#"{{"op": "add_block", $, "start": {}, "minutes": {}, "values": {{"at": "{at}"}}}}"#,
            rng.u32(..280) * 5,
            rng.u32(1..40)
        ),
        6 => format!(r#"{{"op": "split", $, "block": {block}, "at": {middle}}}"#),
        7 if blocks.len() > 1 => format!(r#"{{"op": "remove_block", $, "block": {block}}}"#),
        7 | 8 => format!(
            r#"{{"op": "set_block", $, "block": {block}, "values": {{"at": "{at}", "activity": {}}}}}"#,
            ["\"é\"", "null"][by as usize % 2]
        ),
        9 => format!(
            r#"{{"op": "set_schedule", $, "values": {{"when": {{"any": [{{"day": {x}}}, {{"year": 2}}]}}}}}}"#
        ),
        10 => r#"{"op": "copy_schedule", $}"#.into(),
        11 => {
            let earlier = items(&outline, "schedules").iter().take_while(|other| *other != schedule);
            let other = earlier.filter(|other| other.get("source") == schedule.get("source")).last();
            other.map_or(r#"{"op": "copy_schedule", $}"#.into(), |other| {
                format!(r#"{{"op": "go_before", $, "other": OTHER {}"#, id(other))
            })
        }
        12 if id(schedule).contains("copy") => r#"{"op": "remove_schedule", $}"#.into(),
        12 => format!(
            r#"{{"op": "add_schedule", "npc": "{npc}", "values": {{"when": {{"day": 9}}, "use": "lunch", "partial": true}}}}"#
        ),
        13 => format!(
            r#"{{"op": "paint", "world": "lane", "cells": [[{x}, {y}], [{x}, 1]], "letter": "{}"}}"#,
            ["#", "."][by as usize % 2]
        ),
        14 => {
            let value = rng
                .choice([format!("[{x}, {y}]"), format!(r#"{{"spots": [[{x}, {y}]]}}"#), "null".into()])
                .unwrap();
            format!(
                r#"{{"op": "set_place", "world": "lane", "name": "{}", "value": {value}}}"#,
                ["nook", "bench", "pump"][n as usize]
            )
        }
        15 => format!(
            r#"{{"op": "add_portal", "values": {{"id": "door{n}", "from": "lane/{x},{y}", "to": "inn/bar"}}}}"#
        ),
        16 if by < 0 => format!(r#"{{"op": "remove_portal", "id": "door{n}"}}"#),
        16 => format!(
            r#"{{"op": "set_portal", "id": "door{n}", "values": {{"hours": [{{"from": "0{x}:00", "to": "17:00"}}]}}}}"#
        ),
        _ if by < -60 => format!(r#"{{"op": "remove_npc", "npc": "new{n}"}}"#),
        _ => format!(r#"{{"op": "add_npc", "values": {{"id": "new{n}", "template": "local"}}}}"#),
    };
    (npc, id(schedule), change)
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TOWNCLOCK_SEEDS").map_or(15, |count| count.parse().unwrap())
}

#[test]
fn every_edit_keeps_the_comments_and_its_undo_restores_every_byte() {
    let mut made = 0;
    for seed in seeds() {
        let (mut rng, mut session) =
            (Rng::with_seed(seed), Session::new("undo", seed, (seed % 4 == 3).then_some("extra")));
        for _ in 0..STEPS {
            let ((npc, schedule, change), before) =
                (random_change(&session, &mut rng), session.folder.files());
            let tried = session.try_change((npc, &schedule), &change, rng.bool());
            assert_eq!(session.folder.files(), before, "seed {seed}: nothing is written before `write`");
            let Ok(edited) = tried else { continue };
            session.write(edited);
            made += usize::from(session.folder.files() != before);
            let text = String::from_iter((1..=2).map(|file| session.content.sources.text(file).to_string()));
            assert!(COMMENTS.iter().all(|comment| text.contains(comment)), "seed {seed}: {change}\n{text}");
            let has_other_ends =
                text.replace(["\n", "\r\n", "\r"][seed as usize % 3], "").contains(['\r', '\n']);
            assert!(!has_other_ends, "seed {seed}: {change}\n{text:?}");
        }
        let last = session.folder.files();
        let undo = |(undo, before): &(Undo, _)| {
            let redo = undo.apply().unwrap();
            assert_eq!(session.folder.files(), *before, "seed {seed}");
            redo
        };
        Vec::from_iter(session.undos.iter().rev().map(undo))
            .iter()
            .rev()
            .for_each(|redo| drop(redo.apply().unwrap()));
        assert_eq!(session.folder.files(), last, "seed {seed}");
    }
    assert!(made > seeds().count() * STEPS / 2, "only {made} changes were made");
}

#[test]
fn a_change_means_the_same_in_the_towns_files_and_in_a_mod() {
    for seed in seeds() {
        let (mut rng, mut sessions) =
            (Rng::with_seed(seed), [None, Some("extra")].map(|id| Session::new("mod", seed, id)));
        let (own_files, mut history) = (sessions[1].content.sources.text(1), String::new());
        for _ in 0..STEPS {
            let (npc, schedule, change) = random_change(&sessions[0], &mut rng);
            // What she inherits is shared in the one and may be hers in the other, so only changes for her alone compare.
            let [direct, patched] =
                sessions.each_ref().map(|session| session.try_change((npc, &schedule), &change, true));
            history += &format!("\n{npc} {schedule} {change}");
            let Ok(direct) = direct else { continue };
            let patched = patched.unwrap_or_else(|error| panic!("seed {seed}: {error}{history}"));
            sessions[0].write(direct);
            sessions[1].write(patched);
            let [direct, patched] = sessions.each_ref().map(|session| &*session.content);
            for npc in ["ada", "bo", "cy"] {
                assert_eq!(days(direct, npc), days(patched, npc), "seed {seed}, {npc}:{history}");
            }
            let ground = |content| {
                crate::digest::of_value(&(&Content::clone(content).worlds, &Content::clone(content).doors))
            };
            assert_eq!(ground(direct), ground(patched), "seed {seed}:{history}");
            assert_eq!(
                crate::tools::describe::cells(direct, "lane").unwrap(),
                crate::tools::describe::cells(patched, "lane").unwrap()
            );
        }
        assert_eq!(sessions[1].content.sources.text(1), own_files);
    }
}

#[test]
fn a_change_for_one_npc_leaves_the_others_as_they_were() {
    let mut copies = 0;
    for seed in seeds() {
        let (mut rng, mut session) =
            (Rng::with_seed(seed), Session::new("own", seed, (seed % 3 == 2).then_some("extra")));
        for _ in 0..STEPS {
            let (npc, schedule, change) = random_change(&session, &mut rng);
            let is_the_towns = schedule == "fair" || !change.contains('$');
            let Some(edited) =
                session.try_change((npc, &schedule), &change, true).ok().filter(|_| !is_the_towns)
            else {
                continue;
            };
            for other in ["ada", "bo", "cy"].into_iter().filter(|&other| other != npc) {
                assert_eq!(
                    days(&edited.content, other),
                    days(&session.content, other),
                    "seed {seed}: {npc} {schedule} {change}"
                );
            }
            let for_all = session.try_change((npc, &schedule), &change, false);
            copies +=
                usize::from(for_all.is_ok_and(|for_all| for_all.content.digest() != edited.content.digest()));
            session.write(edited);
        }
    }
    assert!(copies > seeds().count(), "only {copies} changes needed a copy");
}

#[test]
fn a_dragged_edge_and_a_new_block_land_where_they_were_put() {
    for seed in seeds() {
        let (mut rng, mut session) = (Rng::with_seed(seed), Session::new("times", seed, None));
        for _ in 0..STEPS {
            let (npc, schedule, change) = random_change(&session, &mut rng);
            let blocks = |session: &Session| {
                let outline = session.outline(npc);
                let own = items(&outline, "schedules").iter().find(|own| **own.id().unwrap() == *schedule);
                let edges = |block: &Json| {
                    [
                        number(block, "start") % 1440,
                        (number(block, "start") + number(block, "minutes")) % 1440,
                    ]
                };
                own.map(|own| {
                    (
                        own.get("value").unwrap().given("use").is_some(),
                        Vec::from_iter(items(own, "blocks").iter().map(edges)),
                    )
                })
            };
            let (has_layers, before) = blocks(&session).unwrap();
            let Ok(edited) = session.try_change((npc, &schedule), &change, false) else { continue };
            session.write(edited);
            let Ok(asked) = Json::parse(&change.replace('$', r#""":0"#)) else { continue };
            let old = || before[number(&asked, "block") as usize];
            let wanted = match asked.get("op").and_then(Json::as_str).unwrap() {
                "add_block" => {
                    vec![[number(&asked, "start"), number(&asked, "start") + number(&asked, "minutes")]]
                }
                "split" if !has_layers => {
                    vec![[old()[0], number(&asked, "at")], [number(&asked, "at"), old()[1]]]
                }
                "retime" if !has_layers && before.len() > 1 => {
                    vec![[old()[0] + number(&asked, "start_by"), old()[1] + number(&asked, "end_by")]]
                }
                _ => continue,
            };
            let after = blocks(&session).unwrap().1;
            let is_there = |edges: &[i64; 2]| after.contains(&edges.map(|minute| minute.rem_euclid(1440)));
            assert!(
                wanted.iter().all(is_there),
                "seed {seed}: {npc} {schedule} {change}\n{before:?}\n{after:?}"
            );
        }
    }
}

#[test]
fn a_commands_time_can_be_dragged_and_nothing_else_of_it() {
    let town = br#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}], "npcs": [{"id": "odo", "schedules": [{"is_default": true, "commands": [
        {"command": "SPAWN_ME", "StartHour": 8, "map_name": "inn", "start_location": "bar"}, {"command": "REMOVE_ME", "StartHour": 17}]}]}]}"#;
    let folder = Folder::with("commands", &[("town.json", town)]);
    let edited = Edited::new(read(&folder, None).into(), None).unwrap();
    let with = |fields: &str| {
        edited.with(
            &Change::parse(&format!(r#"{{"npc": "odo", "schedule": 0, "block": 0, {fields}}}"#)).unwrap(),
            false,
        )
    };
    let later = with(r#""op": "retime", "start_by": 0, "end_by": 60"#).unwrap();
    assert_eq!(
        later.draft.changes().next().unwrap().new_text,
        String::from_utf8_lossy(town).replace("17", "18")
    );
    assert_refused(with(r#""op": "remove_block""#), "not written in Townclock's own format; edit it at");
}

#[test]
fn a_fix_can_go_to_a_mod_or_be_for_one_npc() {
    let town = br#"{"format": 1, "speed": 0.1, "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}],
      "routines": [{"id": "day", "blocks": [{"from": "08:00", "at": "lane/0,0"}, {"from": "08:50", "at": "@work", "timing": "arrive"}]}],
      "npcs": [{"id": "far", "routine": "day", "bindings": {"work": "lane/4,0"}}, {"id": "near", "routine": "day", "bindings": {"work": "lane/1,0"}}]}"#;
    for (mod_id, for_her_only) in [(None, false), (None, true), (Some("extra"), false), (Some("extra"), true)]
    {
        let folder = Folder::with("fix", &[("town.json", town), ("extra/mod.json", br#"{"id": "extra"}"#)]);
        let before = Edited::new(read(&folder, mod_id).into(), mod_id).unwrap();
        let issue = before.content.check().issues.into_iter().find(|issue| !issue.fixes.is_empty()).unwrap();
        assert_eq!(
            before.shared_by_fix(&issue, &issue.fixes[0]).unwrap().unwrap().npcs.unwrap(),
            ["far", "near"]
        );
        let after = before.with_fix(&issue, &issue.fixes[0], for_her_only).unwrap();
        assert!(after.content.check().issues.iter().all(|other| other.code != issue.code));
        assert_eq!(days(&after.content, "near") == days(&before.content, "near"), for_her_only);
        assert!(after.draft.changes().all(|file| file.path.ends_with("mod.json") == mod_id.is_some()));
    }
}

#[test]
fn what_is_changed_and_changed_back_leaves_nothing_in_a_mod() {
    let mut session = Session::new("tidy", 0, Some("extra"));
    for change in [
        r#"{"op": "retime", $, "block": 0, "start_by": 30, "end_by": 30}"#,
        r##"{"op": "paint", "world": "lane", "cells": [[2, 1]], "letter": "#"}"##,
        r#"{"op": "set_place", "world": "lane", "name": "nook", "value": [1, 1]}"#,
        r#"{"op": "retime", $, "block": 0, "start_by": -30, "end_by": -30}"#,
        r#"{"op": "paint", "world": "lane", "cells": [[2, 1]], "letter": "."}"#,
        r#"{"op": "set_place", "world": "lane", "name": "nook", "value": null}"#,
    ] {
        session.write(session.try_change(("cy", "idler"), change, false).unwrap());
    }
    assert_eq!(*session.content.sources.text(3), r#"{"id": "extra", "patch": []}"#);
}

#[test]
fn the_towns_own_files_never_come_to_depend_on_a_mod() {
    let mut session = Session::new("apart", 0, Some("extra"));
    for change in [
        r#"{"op": "set_block", $, "block": 1, "values": {"activity": "snore"}}"#,
        r#"{"op": "set_place", "world": "lane", "name": "nook", "value": [1, 1]}"#,
    ] {
        session.write(session.try_change(("cy", "idler"), change, false).unwrap());
    }
    session.mod_id = None;
    let at = |place: &str| format!(r#"{{"op": "set_block", $, "block": 0, "values": {{"at": "{place}"}}}}"#);
    assert_refused(
        session.try_change(("cy", "idler"), &at("lane/well"), true),
        "the mod `extra` decides this",
    );
    assert_refused(
        session.try_change(("cy", "idler"), &at("lane/nook"), false),
        "must work without its mods",
    );
    assert!(session.try_change(("cy", "idler"), &at("lane/well"), false).is_ok());
}

#[test]
fn a_mod_can_edit_an_npc_whose_own_schedule_replaces_her_templates_routine() {
    let mut session = Session::new("replaced", 0, Some("extra"));
    let later = r#"{"op": "retime", $, "block": 0, "start_by": 30, "end_by": 0}"#;
    session.mod_id = None;
    let own = session.try_change(("bo", "idler"), later, true).unwrap();
    own.draft.write().unwrap();
    session.content = own.content;
    session.mod_id = Some("extra");
    let twice = session.try_change(("bo", "idler"), later, true).unwrap();
    assert!(days(&twice.content, "bo").iter().any(|schedule| schedule.starts_with("idler: [\"540+")));
}

#[test]
fn a_condition_that_takes_another_form_keeps_its_comments() {
    let town = br#"{"format": 1, "worlds": [{"id": "inn", "places": ["bar"]}], "npcs": [{"id": "odo", "schedules": [
      {"when": {"weekday": ["Sat", /* half day */ "Mon"]}, "blocks": [{"from": "08:00", "at": "inn/bar"}]}]}]}"#;
    let folder = Folder::with("reshaped", &[("town.json", town)]);
    let change = r#"{"op": "set_schedule", "npc": "odo", "schedule": 0, "values": {"when": {"not": {"weekday": ["Sat", "Mon"]}}}}"#;
    let edited = Edited::new(read(&folder, None).into(), None)
        .unwrap()
        .with(&Change::parse(change).unwrap(), false)
        .unwrap();
    let text = edited.draft.changes().next().unwrap().new_text;
    assert!(text.contains(r#""when": { /* half day */ "not": {"weekday": ["Sat", "Mon"]}}"#), "{text}");
}
