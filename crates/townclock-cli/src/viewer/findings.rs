//! A town's errors and the findings of its check, as the page lists them.

use serde_json::{Value, json};
use townclock::{Issue, Severity};

use super::loaded_town::{CheckState, LoadedTown};
use crate::issues;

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

pub fn list(loaded: &LoadedTown) -> Value {
    match loaded.check() {
        CheckState::Running(None) => json!({}),
        CheckState::Running(Some(so_far)) => {
            json!({"progress": {"stage": so_far.stage, "done": so_far.done, "total": so_far.total}})
        }
        CheckState::Done(found) => json!({"issues": found.iter().map(with_excerpt).collect::<Vec<_>>()}),
    }
}

/// Adds `excerpt`, which is the text before the fault, the fault, and the text after it.
fn with_excerpt(issue: &Issue) -> Value {
    let mut json = issues::to_json(issue);
    if let Some(excerpt) = &issue.excerpt {
        let (text, fault) = (&excerpt.text, excerpt.underline.clone());
        json["excerpt"] = json!([text[..fault.start].trim_start(), text[fault.clone()], text[fault.end..]]);
    }
    json
}
