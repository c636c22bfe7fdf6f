//! The schema and the readers combine the same sets of fields for each kind of object.

use std::collections::BTreeSet;

use crate::Content;
use crate::author::files::FileLoader;
use crate::author::native;
use crate::author::report::Report;
use crate::text::{Code, Json};

type KeySet = BTreeSet<String>;

/// These are taken out of an object before its keys are checked.
const TAKEN_FIRST: [&str; 5] = ["$schema", "format", "portrait", "dialogue_file", "base_npc_scene"];
/// Objects of the kinds that the sample town lacks. They need not be valid.
const MORE: &str = r#"{"format": 1, "include": ["town.json", "smith.json", "part.json"],
    "calendar": {"seasons": [{}]},
    "maps": [{"blocked": {"layers": "a", "except": {}}, "costs": [{}, {"property": "p"}], "ledges": {}, "portals": {}, "places": {}}],
    "portals": [{"hours": [{}], "departures": {}}],
    "worlds": [{"id": "a", "places": {"b": {}}, "walls": [{}]}, {"id": "c", "network": {"nodes": {"d": [0, 0]}, "edges": [{}]}},
        {"id": "e", "mesh": {"vertices": [[0, 0], [1, 0], [0, 1]], "polygons": [[0, 1, 2]], "links": [{}]}}],
    "routines": [{"blocks": [{"at": {}, "wander": {}, "patrol": [{}]}, {"at": {"with": "f"}, "facing": {}}]}],
    "check": {}, "promises": [{}],
    "meetings": [{"when": {"where": {}}}],
    "story": [{"hook": {}, "overrides": [{}, {"blocks": []}]}]}"#;

fn comparable(fields: impl IntoIterator<Item = String>) -> KeySet {
    fields.into_iter().filter(|field| !TAKEN_FIRST.contains(&&**field)).collect()
}

/// The fields of each object that allows no others.
fn closed_objects(json: &Json, found: &mut BTreeSet<KeySet>) {
    if json.get("additionalProperties").and_then(Json::as_bool) == Some(false) {
        found.insert(comparable(
            json.get("properties").unwrap().members().iter().map(|member| member.key.to_string()),
        ));
    }
    let members = json.members().iter().map(|member| &member.value);
    members.chain(json.as_list().unwrap_or_default()).for_each(|inner| closed_objects(inner, found));
}

#[test]
fn each_kind_of_object_has_the_same_fields_in_both() {
    let mut files = super::sample_files();
    files.insert("smith.json", include_bytes!("../../../../../conformance/records/smith.json").into());
    files.insert("part.json", "{}".into());
    files.insert("mod/mod.json", r#"{"id": "m", "include": "more.json"}"#.into());
    files.insert("mod/more.json", r#"{"patch": [{"target": "worlds/a", "cells": {}}]}"#.into());
    let (mut loader, mut report) = (FileLoader::new(&files), Report::default());
    let sections = loader.gather("more.json", Ok(MORE.into()), &["mod".into()], &mut report).unwrap();
    for json in &sections.maps {
        crate::author::maps::read(json, &mut Default::default(), &mut loader, &mut report);
    }
    native::read(sections, &mut loader, &mut report, &mut native::Afresh);
    let read: BTreeSet<KeySet> = report.known_fields.into_iter().map(comparable).collect();
    let mut described = BTreeSet::new();
    closed_objects(&Json::parse(Content::SCHEMA).unwrap(), &mut described);
    let [only_read, only_described] =
        [read.difference(&described), described.difference(&read)].map(Vec::from_iter);
    assert_eq!(only_read, only_described, "left: only in the readers; right: only in the schema");
}

#[test]
fn the_schema_lists_every_code_that_can_be_allowed() {
    let schema = Json::parse(Content::SCHEMA).unwrap();
    let allow = schema.get("$defs").and_then(|kinds| kinds.get("allow")?.get("anyOf")).unwrap();
    for form in allow.one_or_many() {
        let listed = form.get("items").unwrap_or(form).get("enum").unwrap().one_or_many();
        assert_eq!(BTreeSet::from_iter(listed.iter().filter_map(Json::as_str)), Code::allowable().collect());
    }
}
