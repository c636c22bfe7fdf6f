//! However a town's files are spoilt, reading does not panic, and what it accepts keeps content's promises.

use std::collections::BTreeSet;

use super::*;
use crate::author::read_override;
use crate::content::{Condition, Place, Subject};
use crate::digest::{mix, of_value};
use crate::text::{Json, JsonKind};
use crate::time::DAY_MINUTES;

const ODD_VALUES: &str = r#"[null, true, 0, -1, 1e30, -1e30, 0.0000001, 4294967296, 9223372036854, "", "é", "/", "@", "nowhere",
    "24:00", "47:59", "00:00", "town/1e9,0", "inn/0,0", "npc..", [], {}, [[]], [0, 0], [null], {"": {}}]"#;
const ODD_BYTES: [&[u8]; 12] = [
    b"\"",
    b"\\",
    b"\xff",
    b"\0",
    b"\r",
    b"-",
    b"999999999",
    b"/*",
    b"<",
    "é".as_bytes(),
    b",",
    b"\" rotation=\"33",
];

struct SeededPicker(u64);

impl SeededPicker {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = mix(self.0);
        (self.0 % bound as u64) as usize
    }
}

fn nodes<'a>(json: &'a Json, found: &mut Vec<&'a Json>) {
    found.push(json);
    let members = json.members().iter().map(|member| &member.value);
    json.as_list().unwrap_or_default().iter().chain(members).for_each(|inner| nodes(inner, found));
}

/// Puts an odd value, or another of the file's own, in place of one value.
fn swap_a_value(bytes: &mut Vec<u8>, picker: &mut SeededPicker) {
    let Some(json) = str::from_utf8(bytes).ok().and_then(|text| Json::parse(text).ok()) else { return };
    let (odd, mut own) = (Json::parse(ODD_VALUES).unwrap(), Vec::new());
    nodes(&json, &mut own);
    let target = own[picker.below(own.len())];
    let is_alike =
        |json: &&Json| std::mem::discriminant::<JsonKind>(&json.kind) == std::mem::discriminant(&target.kind);
    own.retain(is_alike);
    let pool = if picker.below(2) == 0 { own } else { odd.one_or_many().iter().collect() };
    bytes.splice(target.span.bytes(), pool[picker.below(pool.len())].to_string().into_bytes());
}

fn spoil_bytes(bytes: &mut Vec<u8>, picker: &mut SeededPicker) {
    let start = picker.below(bytes.len() + 1);
    match picker.below(8) {
        0 => bytes.truncate(start),
        1..4 => drop(bytes.drain(start..(start + picker.below(12)).min(bytes.len()))),
        _ => drop(bytes.splice(start..start, ODD_BYTES[picker.below(ODD_BYTES.len())].iter().copied())),
    }
}

#[test]
fn spoilt_files_are_refused_in_place_or_read_soundly() {
    let rounds = std::env::var("TOWNCLOCK_MUTATIONS").map_or(4_000, |rounds| rounds.parse().unwrap());
    let (mut accepted, mut refused, mut in_part) = (0, 0, 0);
    for seed in 0..rounds {
        let (mut picker, mut files) = (SeededPicker(seed), sample_files());
        let paths = [
            "town.json",
            "town.json",
            "town.json",
            "npcs/odo.json",
            "maps/field.map",
            "tiled.json",
            "maps/yard.tmx",
        ];
        let index = picker.below(paths.len());
        for _ in 0..=picker.below(2) {
            let is_by_value = paths[index].ends_with(".json") && picker.below(4) > 0;
            (if is_by_value { swap_a_value } else { spoil_bytes })(
                files.get_mut(paths[index]).unwrap(),
                &mut picker,
            );
        }
        let path = if index < 5 { "town.json" } else { "tiled.json" };
        match Content::read(&files, path) {
            Ok(content) => {
                assert_sound(&content);
                accepted += 1;
            }
            Err(issues) => {
                assert!(issues.iter().any(|issue| issue.severity == crate::Severity::Error), "seed {seed}");
                for issue in &issues {
                    let excerpt = issue.excerpt.as_ref().unwrap_or_else(|| panic!("seed {seed}: {issue}"));
                    assert!(
                        issue.line > 0 && excerpt.text.get(excerpt.underline.clone()).is_some(),
                        "seed {seed}"
                    );
                }
                if let Ok(content) = crate::tools::read_in_part(&files, path, &[]) {
                    assert_sound(&content);
                    // A story may still go round in a circle.
                    drop(crate::Town::new(content));
                    in_part += 1;
                }
                refused += 1;
            }
        }
    }
    assert!(accepted > rounds / 20 && refused > rounds / 2, "{accepted} accepted, {refused} refused");
    assert!(in_part > rounds / 50, "{in_part} read in part");
}

fn assert_sound(content: &Content) {
    assert_eq!(
        (content.worlds.len(), content.doors.len()),
        (content.atlas.worlds().len(), content.atlas.portals().len())
    );
    assert!(content.facts.is_sorted_by(|one, next| one.name < next.name));
    assert!(content.facts.iter().all(|fact| fact.saved
        && fact.accepts(&fact.default).is_ok()
        && !Json::from(&fact.default).is_null()));
    assert_eq!(BTreeSet::from_iter(content.doors.iter().map(|door| &door.id)).len(), content.doors.len());
    assert!(content.atlas.portals().iter().all(|portal| portal.length > 0 && portal.from != portal.to));
    for world in &content.worlds {
        assert!(world.nodes.is_sorted_by(|one, next| one < next));
        world.places.values().for_each(|place| assert_place_sound(place));
    }
    for (entity, npc) in content.entities.iter().filter_map(|entity| Some((entity, entity.npc.as_ref()?))) {
        assert!(npc.speed.0 > 0 && npc.binding_names.is_sorted_by(|one, next| one < next));
        let ids = Vec::from_iter(npc.schedules.iter().filter(|one| !one.is_left_out()).map(|one| &one.id));
        assert_eq!(BTreeSet::from_iter(&ids).len(), ids.len());
        for schedule in npc.schedules.iter() {
            assert_blocks_sound(&schedule.blocks);
            for location in schedule.blocks.iter().flat_map(crate::content::Block::locations) {
                assert!(!matches!(location, Location::Binding(name) if !npc.binding_names.contains(name)));
            }
            schedule.when.iter().for_each(|when| {
                when.for_each_leaf(&mut |leaf| match leaf {
                    Condition::Time(..) => panic!("a schedule reads the time"),
                    Condition::Test(Subject::OwnField(name), ..) => {
                        assert!(entity.fields[entity.field_index(name).unwrap()].saved)
                    }
                    _ => {}
                });
            });
        }
    }
    content.events.iter().for_each(|event| assert_blocks_sound(&event.schedule.blocks));
    assert!(content.beat_ids.iter().all(|(id, beat)| content.story[beat.0 as usize].id == *id));
    for what in content.story.iter().flat_map(|beat| &beat.overrides).map(|given| &*given.what) {
        assert_blocks_sound(&what.blocks);
        if what.blocks[0].is_left_out() {
            continue;
        }
        assert_eq!(
            of_value(&read_override(content, &Json::parse(&what.json).unwrap()).unwrap()),
            of_value(what)
        );
    }
}

fn assert_place_sound(place: &Place) {
    assert!(!place.spots.is_empty() && BTreeSet::from_iter(&place.spots).len() == place.spots.len());
}

fn assert_blocks_sound(blocks: &[Block]) {
    assert!(blocks.is_sorted_by_key(|block| block.start));
    assert_eq!(BTreeSet::from_iter(blocks.iter().map(|block| &block.id)).len(), blocks.len());
    let mut is_covered = [false; DAY_MINUTES as usize];
    for block in blocks {
        assert!(!block.at.is_empty() && (1..=DAY_MINUTES).contains(&block.minutes));
        for minute in block.start..block.start + block.minutes {
            assert!(
                !std::mem::replace(&mut is_covered[(minute % DAY_MINUTES) as usize], true),
                "blocks overlap"
            );
        }
    }
}
