//! Says what `--fix` did, or would do.

use std::fmt::Write;

use serde_json::{Value, json};
use similar::TextDiff;
use townclock::Issue;

use super::fixing::{Fixes, Obstacle};
use super::{Args, text};
use crate::style::{ADDED, REMOVED, STRONG, plain};
use crate::words::count;

const CHOICE: &str = "it has several fixes; choose with --prefer earlier or --prefer later";

/// Whole lines, with the diff first in a dry run.
pub fn text(args: &Args, fixes: &Fixes) -> String {
    let mut lines = String::new();
    for line in diff(fixes).split_inclusive('\n').filter(|_| args.dry_run) {
        let style = match line.as_bytes() {
            [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'@', ..] => STRONG,
            [b'+', ..] => ADDED,
            [b'-', ..] => REMOVED,
            _ => anstyle::Style::new(),
        };
        // Tabs and line ends stay, so that `patch` can apply it.
        let (text, end) = line.split_at(line.trim_end_matches(['\r', '\n']).len());
        _ = write!(lines, "{style}{}{style:#}{end}", Vec::from_iter(text.split('\t').map(plain)).join("\t"));
    }
    if !lines.is_empty() {
        lines.push('\n');
    }
    let (verb, files) =
        (if args.dry_run { "would fix" } else { "fixed" }, fixes.town.draft.changes().count());
    _ = writeln!(
        lines,
        "{STRONG}{verb}{STRONG:#}: {} in {}",
        count(fixes.made.len(), "finding"),
        count(files, "file")
    );
    for (issue, fix) in &fixes.made {
        _ = writeln!(lines, "{}", plain(&about(issue, &fix.description)));
    }
    if !fixes.left.is_empty() {
        // A choice is the commonest, and the least in need of reading.
        let mut left = Vec::from_iter(&fixes.left);
        left.sort_by_key(|(_, obstacle)| matches!(obstacle, Obstacle::Choice));
        let left = text::list(args, left.into_iter().map(|(issue, obstacle)| about(issue, reason(obstacle))));
        _ = writeln!(lines, "{STRONG}not fixed{STRONG:#}: {}\n{left}", count(fixes.left.len(), "finding"));
    }
    lines
}

pub fn json(args: &Args, fixes: &Fixes) -> Value {
    let row = |Issue { code, npc, file, line, .. }: &Issue, key: &str, text: &str| json!({"code": code, "npc": npc, "file": file, "line": line, key: text});
    json!({
        "dry_run": args.dry_run,
        "fixed": Value::from_iter(fixes.made.iter().map(|(issue, fix)| row(issue, "description", &fix.description))),
        "not_fixed": Value::from_iter(fixes.left.iter().map(|(issue, why)| row(issue, "reason", reason(why)))),
        "diff": diff(fixes),
    })
}

fn about(Issue { file, line, code, npc, .. }: &Issue, text: &str) -> String {
    format!("  {file}:{line}: {code} for {}: {text}", npc.as_deref().unwrap_or_default())
}

fn reason(obstacle: &Obstacle) -> &str {
    match obstacle {
        Obstacle::Choice => CHOICE,
        Obstacle::Other(reason) => reason,
    }
}

fn diff(fixes: &Fixes) -> String {
    let diffs = fixes.town.draft.changes().map(|file| {
        TextDiff::from_lines(file.old_text, file.new_text)
            .unified_diff()
            .header(file.path, file.path)
            .to_string()
    });
    diffs.collect()
}
