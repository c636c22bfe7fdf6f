//! A real town is served on a port of its own, and what the viewer makes of it is compared with that town.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;

use townclock::tools::attach::{self, Body, HELLO};
use townclock::tools::{RandomPlay, content_digest};
use townclock::{Content, Moment, Status, Town, build, script};

use super::connection::Reader;
use super::{Game, Played};
use crate::viewer::cache::lock;
use crate::viewer::error::CancelFlag;
use crate::viewer::playthrough::{Playthrough, Source};
use crate::viewer::recording::Recording;
use crate::viewer::scenario::Scenario;
use crate::viewer::state::Viewer;

const MILLBROOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/millbrook");
const FRAME: i64 = 1_000;

struct Watcher<'a> {
    viewer: &'a Viewer,
    game: &'a Game,
    reader: Reader<'a>,
    lines: std::io::Lines<BufReader<TcpStream>>,
}

impl<'a> Watcher<'a> {
    fn new(viewer: &'a Viewer, port: u16) -> Self {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        stream.write_all(HELLO.as_bytes()).unwrap();
        let (mut lines, game) = (BufReader::new(stream).lines(), viewer.attach_to(port));
        lines.next();
        Self { viewer, game, reader: Reader::new(viewer, game), lines }
    }

    fn read_until(&mut self, words: &str) {
        for line in self.lines.by_ref().map(Result::unwrap) {
            self.reader.take(&line).unwrap();
            if line.contains(words) {
                return;
            }
        }
        panic!("the game never sent `{words}`");
    }

    /// Has the town make a call that changes nothing, and reads up to that.
    fn catch_up(&mut self, town: &mut Town) -> Arc<Played> {
        town.create_from_json(r#"{"id": "the_end"}"#).unwrap();
        town.remove("the_end").unwrap();
        self.read_until(r#""op":"remove","id":"the_end""#);
        lock(&self.game.shown).session.as_mut().unwrap().played()
    }

    fn playthrough(&self, played: &Played) -> Playthrough {
        let (revision, source) = (self.viewer.revision().unwrap(), Some(Source::Game(&played.recording)));
        Playthrough::new(&revision.loaded, &Scenario::default(), source, &CancelFlag::default()).unwrap()
    }
}

fn town_at(playthrough: &Playthrough, moment: Moment) -> Town {
    playthrough.day(moment.day(), &CancelFlag::default()).unwrap().town_at(moment).unwrap()
}

/// All that the page shows of an instant.
fn present(town: &Town) -> String {
    let entity = |id| {
        let Status { exact, state, place, spot, source, block, in_inventory_of, .. } =
            town.status(id).unwrap();
        let (holds, fields) =
            (town.holds(id).map(Vec::from_iter).ok(), Vec::from_iter(town.fields(id).unwrap()));
        let why = (id == "mira").then(|| town.why(id).ok().map(|why| why.to_string()));
        format!(
            "{id} {:?}\n",
            (exact, state, place, spot, source, block, in_inventory_of, holds, fields, why)
        )
    };
    format!("{:?}\n{}", Vec::from_iter(town.facts()), String::from_iter(town.entities().map(entity)))
}

fn millbrook() -> Town {
    // The viewer names files with no `..`, and so must the town that it is compared with.
    let folder = std::fs::canonicalize(MILLBROOK).unwrap();
    Town::new(Content::open_with_mods(&folder, [folder.join("mods/newcomer")]).unwrap()).unwrap()
}

fn play(town: &mut Town, line: &str) {
    assert_eq!(script::run_line(town, line).unwrap().failure, None, "{line}");
}

#[test]
fn each_played_instant_of_random_play_is_as_the_game_had_it() {
    for seed in 0..3 {
        let (mut town, viewer) = (millbrook(), Viewer::default());
        let mut watcher = Watcher::new(&viewer, town.serve_viewer(Some(0)).unwrap());
        let mut states = BTreeMap::new();
        for (index, line) in RandomPlay::new(&town, seed).take(200).enumerate() {
            play(&mut town, &line);
            states.split_off(&town.now());
            states.insert(town.now(), town.clone());
            if index % 50 != 49 {
                continue;
            }
            let played = watcher.catch_up(&mut town);
            states.insert(town.now(), town.clone());
            let playthrough = watcher.playthrough(&played);
            for (&moment, then) in states.range(playthrough.opening.now()..).rev().take(20) {
                assert_eq!(present(&town_at(&playthrough, moment)), present(then), "seed {seed}, {moment:?}");
            }
        }
    }
}

#[test]
fn a_long_game_with_a_companion_is_played_once_and_kept_within_memory() {
    let (mut town, viewer) = (millbrook(), Viewer::default());
    let port = town.serve_viewer(Some(0)).unwrap();
    play(&mut town, r#"{"op": "jump", "to": "1 20:00"}"#);
    play(&mut town, r#"{"op": "create", "id": "player", "at": "town/fountain"}"#);
    let mut seen = Vec::new();
    for frame in 0..25_000 {
        if frame == 22_000 {
            play(
                &mut town,
                r#"{"op": "override", "npc": "bram", "source": "quest", "at": {"with": "player"}}"#,
            );
        }
        town.advance(town.now().plus_millis(FRAME)).unwrap();
        town.place("player", ("town", [20.0 + f64::from(frame % 600) / 60.0, 20.0])).unwrap();
        seen.extend(
            (frame % 499 == 0).then(|| (town.now(), town.status("bram").unwrap().exact.unwrap().position)),
        );
    }
    let mut watcher = Watcher::new(&viewer, port);
    watcher.read_until(" checkpoint ");
    let played = watcher.catch_up(&mut town);
    let (recording, playthrough) = (&played.recording, watcher.playthrough(&played));
    assert_eq!(recording.summary.notes, [""; 0]);
    assert!(recording.inputs.bytes() <= 1 << 20 && recording.opening.now() > seen[0].0);
    assert_eq!(recording.checkpoints.latest_by(town.now()).unwrap().inputs_applied, recording.inputs.len());
    seen.retain(|&(moment, _)| moment >= recording.opening.now());
    assert!(seen.len() > 3);
    for (moment, position) in seen {
        let behind = recording.checkpoints.latest_by(moment).unwrap().town.now();
        assert!(moment.millis() - behind.millis() <= 128 * FRAME);
        assert_eq!(town_at(&playthrough, moment).status("bram").unwrap().exact.unwrap().position, position);
    }
}

#[test]
fn a_replay_that_goes_astray_says_so_and_takes_the_games_state() {
    let (mut town, viewer) = (millbrook(), Viewer::default());
    let mut watcher = Watcher::new(&viewer, town.serve_viewer(Some(0)).unwrap());
    watcher.read_until(" load ");
    watcher.reader.take(r#"0 call {"op": "set", "values": {"bridge_out": true}}"#).unwrap();
    for frame in 0..25_000 {
        town.place("kite", ("town", [f64::from(frame % 50), 20.0])).unwrap();
    }
    let played = watcher.catch_up(&mut town);
    assert!(played.recording.summary.notes[0].contains("gone astray"));
    assert_eq!(town_at(&watcher.playthrough(&played), town.now()).hash(), town.hash());
}

#[test]
fn the_games_own_town_is_shown_wherever_it_came_from() {
    let sheet = "npc,from,to,at\nzoé,00:00,24:00,inn/bar\n".encode_utf16().flat_map(u16::to_le_bytes);
    let packed = BTreeMap::from([
        (
            "res://town/town.json",
            b"{\"format\": 1, \"encoding\": \"windows-1252\", \"name\": \"Caf\xe9\", \"include\": [\"../W*/*.json\", \"res://cast.csv\"]}".to_vec(),
        ),
        ("res://worlds/inn.json", b"\xef\xbb\xbf{\"id\": \"inn\",\r\n\"places\": [\"bar\"]}".to_vec()),
        ("res://cast.csv", [0xff, 0xfe].into_iter().chain(sheet).collect()),
        ("user://mods/stove/mod.json", br#"{"id": "stove", "include": ["*.edit.json"]}"#.to_vec()),
        ("user://mods/stove/a.edit.json", br#"{"patch": [{"target": "worlds/inn/places", "add": "stove"}]}"#.to_vec()),
    ]);
    let packed = BTreeMap::from_iter(
        packed.into_iter().map(|(path, bytes)| (path.replace("worlds/", "Worlds/"), bytes)),
    );
    let contents = [
        Content::read_with_mods(&packed, "res://town/town.json", ["user://mods/stove"]).unwrap(),
        Content::from_json(r#"{"format": 1, "name": "Text", "worlds": [{"id": "hut"}]}"#).unwrap(),
        Content::builder().name("Code").world(build::World::bare("shed")).build().unwrap(),
        Content::open("../../examples/../examples/millbrook").unwrap(),
    ];
    let (mut town, viewer) = (millbrook(), Viewer::default());
    let mut watcher = Watcher::new(&viewer, town.serve_viewer(Some(0)).unwrap());
    for content in contents {
        town.reload(content).unwrap();
        watcher.catch_up(&mut town);
        let (shown, own) = (&viewer.revision().unwrap().loaded.content, town.content());
        assert_eq!((shown.name(), content_digest(shown)), (own.name(), content_digest(own)));
        assert!(shown.mods().eq(own.mods()));
    }
}

#[test]
fn a_late_start_has_what_was_built_and_the_fields_that_no_save_holds() {
    let text = r#"{"format": 1, "worlds": [{"id": "lane", "grid": {"rows": ["....."]}}],
        "entities": [{"id": "lamp", "state": {"lit": {"default": false, "saved": false}}}]}"#;
    let (mut town, viewer) = (Town::new(Content::from_json(text).unwrap()).unwrap(), Viewer::default());
    town.set_field("lamp", "lit", true).unwrap();
    town.patch(
        "post",
        r##"{"patch": [{"target": "worlds/lane", "cells": {"origin": [2, 0], "rows": ["#"]}}]}"##,
    )
    .unwrap();
    let mut watcher = Watcher::new(&viewer, town.serve_viewer(Some(0)).unwrap());
    let shown = &watcher.catch_up(&mut town).recording.opening;
    assert_eq!(
        (shown.field("lamp", "lit").unwrap().as_bool(), shown.can_stand("lane/2,0")),
        (Some(true), false)
    );
}

#[test]
fn bodies_are_known_for_each_moment_that_was_played() {
    let (mut town, viewer) = (millbrook(), Viewer::default());
    let mut watcher = Watcher::new(&viewer, town.serve_viewer(Some(0)).unwrap());
    let before = town.now();
    play(&mut town, r#"{"op": "advance", "to": "1 00:10"}"#);
    let at = town.status("mira").unwrap().exact.unwrap();
    let (world, [x, y, _], hash) = (at.world.to_owned(), at.position, town.hash());
    attach::show_bodies(
        &mut town,
        [("mira", &*world, [x + 2.0, y, 0.0]), ("hero", "town", [3.0, 4.0, 0.0])].into_iter(),
    );
    assert_eq!((town.hash(), town.drift("mira").unwrap()), (hash, None));
    watcher.read_until(" bodies ");
    let then = town.now();
    play(&mut town, r#"{"op": "advance", "to": "1 00:20"}"#);
    attach::show_bodies(&mut town, [].into_iter());
    watcher.read_until(" bodies ");
    let wanted = [
        ("hero".into(), Body::At("town".into(), [3.0, 4.0, 0.0])),
        ("mira".into(), Body::Drift([2.0, 0.0, 0.0])),
    ];
    assert_eq!(
        [before, then, town.now()].map(|moment| watcher.game.bodies_at(moment)),
        [vec![], wanted.into(), vec![]]
    );
}

#[test]
fn a_load_of_a_played_state_drops_what_it_undoes_and_leaves_what_ifs_in_force() {
    for undone_until in ["1 09:30", "1 09:40"] {
        let (mut town, viewer) = (millbrook(), Viewer::default());
        let mut watcher = Watcher::new(&viewer, town.serve_viewer(Some(0)).unwrap());
        town.start_recording();
        play(&mut town, r#"{"op": "advance", "to": "1 09:30"}"#);
        (0..3).for_each(|x| town.place("kite", ("town", [f64::from(x), 20.0])).unwrap());
        let save = town.save();
        town.place("kite", ("town", [9.0, 20.0])).unwrap();
        town.set_fact("weather", "storm").unwrap();
        play(&mut town, &format!(r#"{{"op": "advance", "to": "{undone_until}"}}"#));
        town.load(&save).unwrap();
        play(&mut town, r#"{"op": "advance", "to": "1 09:50"}"#);
        let (played, cancel) = (watcher.catch_up(&mut town), CancelFlag::default());
        let script = town.stop_recording().unwrap();
        let opened = Recording::read(&millbrook(), script.as_bytes(), &cancel).unwrap();

        let what_if = r#"{"changes": [{"line": {"op": "set", "values": {"bridge_out": true}}}]}"#;
        let (scenario, revision) = (serde_json::from_str(what_if).unwrap(), viewer.revision().unwrap());
        for recording in [&played.recording, &opened] {
            let summary = serde_json::json!(recording.summary);
            let marks = summary["marks"].as_array().unwrap().iter();
            let listed =
                marks.map(|mark| format!("{} {}", mark["line"]["op"].as_str().unwrap(), mark["calls"]));
            assert_eq!(Vec::from_iter(listed), ["place 3", "create 1", "remove 1"]);
            let source = Some(Source::Game(recording));
            let tried =
                town_at(&Playthrough::new(&revision.loaded, &scenario, source, &cancel).unwrap(), town.now());
            assert_eq!(tried.fact("bridge_out").unwrap().as_bool(), Some(true));
            assert_eq!(town_at(&watcher.playthrough(&played), town.now()).hash(), town.hash());
        }
    }
}

#[test]
fn a_load_resets_the_fields_that_no_save_holds() {
    let text = r#"{"format": 1, "entities": [{"id": "lamp", "state": {"lit": {"default": false, "saved": false}}}]}"#;
    let (mut town, viewer) = (Town::new(Content::from_json(text).unwrap()).unwrap(), Viewer::default());
    let mut watcher = Watcher::new(&viewer, town.serve_viewer(Some(0)).unwrap());
    town.set_field("lamp", "lit", true).unwrap();
    play(&mut town, r#"{"op": "advance", "to": "1 09:30"}"#);
    town.load(&town.save()).unwrap();
    let played = watcher.catch_up(&mut town);
    let shown = town_at(&watcher.playthrough(&played), town.now());
    assert_eq!(shown.field("lamp", "lit").unwrap().as_bool(), Some(false));
}
