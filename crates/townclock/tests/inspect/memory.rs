//! A check that remembers the last one gives what a fresh check gives, and proves only what an edit can have changed.

use std::ops::ControlFlow;

use fastrand::Rng;
use townclock::{CheckMemory, CheckOptions, CheckReport, Content};

use crate::random::{Flavour, sketch};

/// Returns the report, and how many NPCs' own days were proved.
fn check(text: &str, memory: &mut CheckMemory) -> (CheckReport, usize) {
    let mut npcs = 0;
    let options = CheckOptions::new().memory(memory).progress(|progress| {
        npcs = npcs.max(if progress.stage == "NPCs" { progress.total } else { 0 });
        ControlFlow::Continue(())
    });
    let report = Content::from_json(text).unwrap().check_with(options);
    (report, npcs)
}

#[test]
fn any_edit_gives_the_findings_of_a_fresh_check() {
    let edits = [
        (r#""a/p""#, r#""b/q""#),
        (r#""b/p""#, r#""a/seats", "reserve": "exclusive", "else": "a/q""#),
        (r#""a/r""#, r#""a/25,0""#),
        (r#""c/p""#, r#""a/q", "allow": ["shared-spot", "never-arrives"]"#),
        (r#"{"id": "npcs["#, "\n\n{\"id\": \"npcs["),
        (r#""y": true"#, r#""y": false"#),
    ];
    let mut partial_checks = 0;
    for (seed, flavour) in (0..6).zip([Flavour::Plain, Flavour::Seats, Flavour::Story].into_iter().cycle()) {
        let (mut text, mut memory, mut rng) =
            (sketch(seed, flavour).json, CheckMemory::default(), Rng::with_seed(seed));
        check(&text, &mut memory);
        for (old, new) in edits {
            let Some((at, _)) = rng.choice(Vec::from_iter(text.match_indices(old))) else { continue };
            let edited = format!("{}{new}{}", &text[..at], &text[at + old.len()..]);
            let Ok(content) = Content::from_json(&edited) else { continue };
            let (report, npcs) = check(&edited, &mut memory);
            // Which of two equally plain examples is given depends on which conditions were read first.
            let [remembered, fresh] = [report, content.check()].map(|report| {
                let facts = report
                    .issues
                    .into_iter()
                    .map(|it| (it.code, it.line, it.column, it.npc, it.also, it.fixes));
                Vec::from_iter(facts)
            });
            assert_eq!(remembered, fresh, "seed {seed}: {old} at {at}\n{text}");
            partial_checks += usize::from(npcs < 3);
            text = edited;
        }
    }
    assert!(partial_checks > 5, "{partial_checks}");
}

#[test]
fn an_edit_to_one_npc_proves_only_her_and_moves_the_other_findings() {
    let town = |first: &str| {
        let npc = |index: usize| {
            let start = if index == 0 { first } else { "'08:00'" };
            format!(
                "{{'id': 'n{index}', 'schedules': [{{'blocks': [{{'from': {start}, 'at': 'a/{},0'}}, {{'from': '08:20', 'at': 'a/{index},0'}}]}}]}}",
                30 + index
            )
        };
        let (npcs, row) = (Vec::from_iter((0..5).map(npc)).join(",\n"), ".".repeat(40));
        format!("{{'format': 1, 'speed': 1, 'worlds': [{{'id': 'a', 'grid': {{'rows': ['{row}']}}}}], 'npcs': [{npcs}]}}").replace('\'', "\"")
    };
    let mut memory = CheckMemory::default();
    let (report, npcs) = check(&town("'08:00'"), &mut memory);
    assert_eq!((report.issues.len(), npcs), (5, 5));
    let mended = town("\n  '07:00'");
    let (report, npcs) = check(&mended, &mut memory);
    assert_eq!((report.issues.len(), npcs), (4, 1));
    assert_eq!(report, Content::from_json(&mended).unwrap().check());

    // What everyone reads is proved again for everyone.
    let (report, npcs) = check(&mended.replace(r#""speed": 1"#, r#""speed": 2"#), &mut memory);
    assert_eq!((report.issues.len(), npcs), (0, 5));
}
