//! Finds the error that a change would bring, and words it.

use std::collections::BTreeMap;

use crate::{Content, Issue, Issues, Severity};

pub(super) fn issues_of(read: &Result<Content, Issues>) -> &[Issue] {
    read.as_ref().map_or_else(|issues| &**issues, Content::warnings)
}

pub(super) fn error_text(Issue { message, help, .. }: &Issue) -> String {
    help.as_ref().map_or_else(|| message.clone(), |help| format!("{message}; {help}"))
}

/// For an error that comes of deleting something.
pub(super) fn use_text(Issue { npc, file, line, .. }: &Issue) -> String {
    format!(
        "it is still used{} at {file}:{line}",
        npc.as_ref().map_or(String::new(), |npc| format!(" by `{npc}`"))
    )
}

/// An error's words may change as its block moves, so errors are counted by their code and their NPC.
pub(super) fn new_error<'i>(old: &[Issue], new: &'i [Issue]) -> Option<&'i Issue> {
    let (is_error, kind) =
        (|issue: &&Issue| issue.severity == Severity::Error, |issue: &Issue| (issue.code, issue.npc.clone()));
    let mut surplus = BTreeMap::<_, isize>::new();
    for (issues, count) in [(old, -1), (new, 1)] {
        issues.iter().filter(is_error).for_each(|issue| *surplus.entry(kind(issue)).or_default() += count);
    }
    let brought = new.iter().filter(is_error).filter(|issue| surplus[&kind(issue)] > 0);
    brought.min_by_key(|issue| old.iter().any(|known| known.message == issue.message))
}
