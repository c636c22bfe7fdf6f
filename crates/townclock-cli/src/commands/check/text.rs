//! The findings as people read them.

use std::collections::BTreeSet;

use townclock::tools::baseline::ComparedFinding;
use townclock::{CheckReport, Issue, Severity};

use super::Args;
use super::args::Format;
use super::findings::{Findings, whats_new};
use super::summary::Summary;
use crate::failure::Outcome;
use crate::output::Output;
use crate::style::{ERROR, STRONG, WARNING, plain};
use crate::table::Table;
use crate::words::count;
use crate::{issues, shell};

/// With more schedules than this, the table is shown only on request.
const FEW_SCHEDULES: usize = 60;
/// With more findings than this, the summary stands in for most of them.
const FEW_FINDINGS: usize = 12;
/// How many of them are then shown in full.
const WORST_FINDINGS: usize = 5;
/// The most rows of any other list, unless all are asked for.
const FEW_ROWS: usize = 10;

pub fn show(args: &Args, findings: &Findings, out: &mut Output) -> Outcome {
    let (report, is_short) = (&findings.report, args.format(out) == Format::Short);
    let is_large = report.issues.len() > FEW_FINDINGS;
    let is_small = !is_large && !is_short && !args.summary && report.schedules.len() <= FEW_SCHEDULES;
    if !report.schedules.is_empty() && (args.schedules || is_small && !findings.has_baseline) {
        out.line(format_args!("{}\n", schedule_table(report)))?;
    }
    if is_short && !args.summary {
        return findings.iter().try_for_each(|(issue, _)| out.line(one_line(issue)));
    }
    let shown = match () {
        _ if args.summary => Vec::new(),
        _ if is_large && !args.all => worst(findings),
        _ => findings.iter().collect(),
    };
    shown.iter().try_for_each(|&(issue, compared)| out.line(in_full(args, issue, compared)))?;
    if is_large || args.summary && !report.issues.is_empty() {
        show_summary(args, &Summary::of(&report.issues), out)?;
    }
    if (1..report.issues.len()).contains(&shown.len()) {
        let (shown, all) = (shown.len(), report.issues.len());
        let more = "narrow them with --npc ID or --code CODE, or see all with --all or --format short";
        out.line(format_args!("{STRONG}shown{STRONG:#}: the worst {shown} of {all} findings; {more}"))?;
    }
    Ok(())
}

/// The worst of each code comes before the second of any, unless that is an error and this is not.
fn worst(findings: &Findings) -> Vec<(&Issue, &ComparedFinding)> {
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for finding @ (issue, _) in findings.worst_first() {
        all.push(((issue.severity != Severity::Error, !seen.insert(issue.code)), finding));
    }
    all.sort_by_key(|(rank, _)| *rank);
    all.into_iter().take(WORST_FINDINGS).map(|(_, finding)| finding).collect()
}

fn show_summary(args: &Args, summary: &Summary, out: &mut Output) -> Outcome {
    out.line(format_args!("{}\n", summary.code_table()))?;
    let rows = if args.all || args.summary { usize::MAX } else { FEW_ROWS };
    if summary.npc_count() > 0 {
        let rest = summary.npc_count().saturating_sub(rows);
        let rest = (rest > 0).then(|| format!("\nand {}, whom --summary lists", count(rest, "more NPC")));
        out.line(format_args!("{}{}\n", summary.npc_table(rows), rest.unwrap_or_default()))?;
    }
    Ok(())
}

fn schedule_table(report: &CheckReport) -> Table {
    let mut table = Table::new(&["NPC", "Schedule", "Blocks", "Covered minutes", "Gap minutes"]);
    for row in &report.schedules {
        let numbers = [row.blocks.to_string(), row.covered_minutes.to_string(), row.gap_minutes.to_string()];
        table.row([&row.npc, &row.schedule].into_iter().chain(&numbers));
    }
    table
}

fn in_full(args: &Args, issue: &Issue, compared: &ComparedFinding) -> String {
    let new = whats_new(compared).map(|new| format!("{STRONG}new{STRONG:#}: {}\n", plain(&new)));
    let replay = replay(args, issue).map(|call| format!("{STRONG}see it{STRONG:#}: {call}\n"));
    format!("{}\n{}{}", issues::render(issue), new.unwrap_or_default(), replay.unwrap_or_default())
}

/// As compilers write it, so that editors can go to the place.
fn one_line(Issue { file, line, column, severity, code, message, .. }: &Issue) -> String {
    let place = match line {
        _ if file.is_empty() => String::new(),
        0 => format!("{file}: "),
        _ => format!("{file}:{line}:{column}: "),
    };
    let style = if *severity == Severity::Error { ERROR } else { WARNING };
    format!("{}{style}{}[{code}]{style:#}: {}", plain(&place), severity.name(), plain(message))
}

/// The call that shows an issue's example.
pub fn replay(args: &Args, issue: &Issue) -> Option<String> {
    let (npc, example) = (issue.npc.as_ref()?, issue.example.as_ref()?);
    Some(args.town.call("day", &[npc, "--example", &shell::write_example(example)]))
}

/// Indented lines of users' text: the first few, unless all are asked for. It has no final newline.
pub fn list(args: &Args, lines: impl ExactSizeIterator<Item = String>) -> String {
    let rest = if args.all { 0 } else { lines.len().saturating_sub(FEW_ROWS) };
    let shown = lines.len() - rest;
    let more = (rest > 0).then(|| format!("  and {rest} more, which --all lists"));
    Vec::from_iter(lines.take(shown).map(|line| plain(&line)).chain(more)).join("\n")
}
