//! The ids of a section's items.

use std::collections::BTreeMap;

use super::report::Report;
use crate::text::{Json, Name, Span};

/// Checks the ids of a section whose items must each have their own, and gives each id's index.
pub(super) fn declare(items: &[Json], kind: &'static str, report: &mut Report) -> BTreeMap<Name, usize> {
    let mut ids = BTreeMap::new();
    for (index, item) in items.iter().enumerate() {
        match item.is_object().then(|| report.required_id(item, &format!("every {kind}"))).flatten() {
            Some(id) if ids.contains_key(&id) => report.duplicate(id_span(item), kind, &id),
            Some(id) => drop(ids.insert(id, index)),
            None => report.mark_incomplete(kind),
        }
    }
    ids
}

/// The id of an item whose id has been checked.
pub(super) fn id_of(item: &Json) -> Name {
    item.get("id").and_then(Json::as_name).cloned().unwrap_or_default()
}

pub(super) fn id_span(item: &Json) -> Span {
    item.get("id").unwrap_or(item).span
}
