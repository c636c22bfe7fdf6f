//! What the check found, and where to look to see each finding happen.

use serde_json::{Value, json};
use townclock::tools::describe;
use townclock::{Issue, Severity};

use super::Context;
use crate::issues;
use crate::viewer::edition::{Check, Edition};
use crate::viewer::play::Scenario;
use crate::viewer::stretch::{Stretch, stretches};
use crate::viewer::{Answer, Refusal};
use crate::words::MINUTE;

const MOST_ERRORS: usize = 100;

/// The errors that keep a town from being read.
pub fn errors(found: &[Issue]) -> Vec<Value> {
    found
        .iter()
        .filter(|issue| issue.severity == Severity::Error)
        .take(MOST_ERRORS)
        .map(with_excerpt)
        .collect()
}

pub fn list(edition: &Edition) -> Value {
    match edition.check() {
        Check::Running(None) => json!({}),
        Check::Running(Some(so_far)) => {
            json!({"progress": {"stage": so_far.stage, "done": so_far.done, "total": so_far.total}})
        }
        Check::Done(found) => json!({"issues": found.iter().map(with_excerpt).collect::<Vec<_>>()}),
    }
}

/// The `day`, `time` and `place` at which a finding shows, as far as they are known.
pub fn scene(context: &Context, index: usize) -> Answer<Value> {
    let Check::Done(found) = context.edition.check() else {
        return Err(Refusal("the check is not done".into()));
    };
    let issue = found.get(index).ok_or_else(|| Refusal(format!("there is no finding {index}")))?;
    let named = named_place(context.edition, issue);
    let mut scene = json!({"day": issue.example.as_ref().map(|example| example.day()), "place": named});
    let (Some(example), Some(npc)) = (&issue.example, &issue.npc) else { return Ok(scene) };

    let scenario =
        Scenario { example: Some(serde_json::from_str(&example.to_json())?), ..Scenario::default() };
    let day = context.with(&scenario).day(example.day())?;
    let inputs: Value = serde_json::from_str(&describe::npc(&day.dusk.town, npc)?)?;
    let block = block_at_fault(&inputs, issue);
    let stretches = stretches(day.person(npc)?, day.begins());
    let is_its = |one: &Stretch| {
        block.is_some_and(|(schedule, block)| {
            one.schedule == schedule["id"].as_str() && one.block == block["id"].as_str()
        })
    };
    let has_trouble = |one: &Stretch| one.trouble.is_some();
    let tests: [&dyn Fn(&Stretch) -> bool; 4] = [
        &|one| is_its(one) && has_trouble(one),
        &|one| is_its(one) && one.state != "walking",
        &is_its,
        &has_trouble,
    ];
    match tests.iter().find_map(|test| stretches.iter().find(|one| test(one))) {
        Some(one) => {
            scene["time"] = one.start.max(one.trouble_from).into();
            scene["place"] = named.or(one.place).into();
        }
        None => {
            scene["time"] =
                block.and_then(|(_, block)| block["start"].as_i64()).map(|start| start * MINUTE).into()
        }
    }
    Ok(scene)
}

/// The schedule and the block that an issue points at.
fn block_at_fault<'a>(inputs: &'a Value, issue: &Issue) -> Option<(&'a Value, &'a Value)> {
    let items = |list: &'a Value| list.as_array().into_iter().flatten();
    let schedules = items(&inputs["slots"]).flat_map(|slot| items(&slot["schedules"]));
    let blocks =
        schedules.flat_map(|schedule| items(&schedule["blocks"]).map(move |block| (schedule, block)));
    blocks
        .filter(|(_, block)| {
            block["file"] == *issue.file && block["line"] == issue.line && block["column"] == issue.column
        })
        .max_by_key(|(schedule, _)| schedule["applies"] == true)
}

/// The last location in an issue's message: of a walk, that is where it leads.
fn named_place<'a>(edition: &Edition, issue: &'a Issue) -> Option<&'a str> {
    let words =
        issue.message.split_whitespace().map(|word| word.trim_matches(['`', ',', ';', ':', '(', ')']));
    words.rev().find(|word| word.split_once('/').is_some_and(|(world, _)| edition.worlds.contains_key(world)))
}

/// With `excerpt`: what stands before the fault, the fault, and what stands after it.
fn with_excerpt(issue: &Issue) -> Value {
    let mut json = issues::to_json(issue);
    if let Some(excerpt) = &issue.excerpt {
        let (text, fault) = (&excerpt.text, excerpt.underline.clone());
        json["excerpt"] = json!([text[..fault.start].trim_start(), text[fault.clone()], text[fault.end..]]);
    }
    json
}
