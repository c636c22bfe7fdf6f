//! Turns an issue's "did you mean" into edits.

use std::ops::Range;

use crate::Issue;
use crate::text::Json;

/// `written` is the text that the issue underlines. Returns each name that its help offers, with the bytes to replace
/// and their replacement.
pub fn suggestions(issue: &Issue, written: &str) -> Vec<(String, Range<usize>, String)> {
    let help = issue.help.as_deref().unwrap_or_default();
    let offered = match help.split_once("did you mean ") {
        Some((_, rest)) => rest.split("`?").next(),
        None if issue.code == "unknown-name" => {
            help.split_once("write `").map(|(before, _)| &help[before.len()..])
        }
        None => None,
    };
    let candidates = parts(written);
    let edit = |name: &str| {
        let rank = |part: &&Range<usize>| {
            let text = &written[(*part).clone()];
            let is_quoted = |mark| issue.message.contains(&format!("{mark}{text}{mark}"));
            // In `town/town` only the message tells which is meant.
            let is_world = written[part.end..].starts_with('/') == issue.message.starts_with("unknown world");
            let is_named = is_quoted('`') || is_quoted('"') || issue.code == "unreadable";
            let is_cause = issue.message.split('`').nth(1) == Some(text) && !issue.message.contains("has no");
            (is_named && text != name).then(|| (!is_cause, strsim::levenshtein(text, name), !is_world))
        };
        let (_, part) =
            candidates.iter().filter_map(|part| Some((rank(&part)?, part))).min_by_key(|(rank, _)| *rank)?;
        let quoted = Json::from(name).to_string();
        Some((name.into(), part.clone(), quoted[1..quoted.len() - 1].into()))
    };
    offered.into_iter().flat_map(|names| names.split('`').skip(1).step_by(2)).filter_map(edit).collect()
}

/// As [`suggestions`], for a cell of a sheet. It leaves out names that a cell would have to quote.
pub fn suggestions_in_cell(issue: &Issue, written: &str) -> Vec<(String, Range<usize>, String)> {
    let quote = if written.starts_with('"') { "" } else { "\"" };
    let found = suggestions(issue, &format!("{quote}{written}{quote}")).into_iter();
    found
        .filter(|(name, ..)| !name.contains([',', ';', '"', '\t', '\r', '\n']))
        .map(|(name, part, _)| (name.clone(), part.start - quote.len()..part.end - quote.len(), name))
        .collect()
}

/// The texts that are written, and their parts between the marks of locations and fields.
fn parts(written: &str) -> Vec<Range<usize>> {
    let quotes = Vec::from_iter(written.match_indices('"').map(|(at, _)| at));
    let mut parts = Vec::new();
    for pair in quotes.chunks_exact(2) {
        parts.push(pair[0] + 1..pair[1]);
        for marks in [&['/', '@'][..], &['.']] {
            let mut start = pair[0] + 1;
            for part in written[start..pair[1]].split(marks) {
                parts.push(start..start + part.len());
                start += part.len() + 1;
            }
        }
    }
    parts
}
