//! `townclock check`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use townclock::{CheckOptions, CheckReport, Content, Issue};

use crate::failure::{Failure, Outcome};
use crate::issues;
use crate::output::Output;
use crate::shell;
use crate::style::{ADDED, ERROR, STRONG, WARNING};
use crate::table::Table;
use crate::town::TownFiles;
use crate::watch;
use crate::words::count;

/// A check that is over sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(300);
/// With more schedules than this, the table is shown only on request.
const FEW_SCHEDULES: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    town: TownFiles,
    /// Make an error of a warning's code, or of all with `warnings`; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    deny: Vec<String>,
    /// List every schedule's blocks, covered minutes and gap minutes, even in a large town
    #[arg(long)]
    schedules: bool,
    /// The work allowed for each NPC before the rest is reported as unproved
    #[arg(long, value_name = "WORK", default_value_t = CheckOptions::DEFAULT_BUDGET)]
    budget: u64,
    /// Check again whenever one of the town's files is saved
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    let mut nothing = CheckReport::default();
    args.deny.iter().try_for_each(|code| nothing.deny(code)).map_err(Failure::of_argument("--deny"))?;
    if args.watch {
        return watch::forever(&args.town, out, |files, out| check(args, files, out));
    }
    check(args, &mut Vec::new(), out)
}

/// `files` gets the paths of the town's files, if it can be read.
fn check(args: &Args, files: &mut Vec<PathBuf>, out: &mut Output) -> Outcome {
    let (mut report, was_read) = match args.town.read() {
        Ok(content) => {
            *files = content.files().map(PathBuf::from).collect();
            (out.spinner.hidden_for(|| prove(&content, args.budget)), true)
        }
        Err(Failure::BadTown(issues)) => (CheckReport::from_iter(issues), false),
        Err(other) => return Err(other),
    };
    args.deny.iter().try_for_each(|code| report.deny(code))?;
    if out.is_json() {
        out.json_text(&report.to_json())?;
    } else {
        show(args, &report, was_read, out)?;
    }
    if report.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}

fn prove(content: &Content, budget: u64) -> CheckReport {
    let (start, mut bar) = (Instant::now(), None);
    let report = content.check_with(CheckOptions::new().budget(budget).progress(|progress| {
        if start.elapsed() > PATIENCE {
            // It draws on standard error, and only if that is a terminal.
            let bar = bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("Proving [{bar:30}] {pos}/{len} {msg}");
                ProgressBar::no_length()
                    .with_style(style.expect("the template is valid").progress_chars("=> "))
            });
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(progress.stage);
        }
        ControlFlow::Continue(())
    }));
    bar.inspect(ProgressBar::finish_and_clear);
    report
}

fn show(args: &Args, report: &CheckReport, was_read: bool, out: &mut Output) -> Outcome {
    if !report.schedules.is_empty() && (args.schedules || report.schedules.len() <= FEW_SCHEDULES) {
        let mut table = Table::new(&["NPC", "Schedule", "Blocks", "Covered minutes", "Gap minutes"]);
        for row in &report.schedules {
            let numbers =
                [row.blocks.to_string(), row.covered_minutes.to_string(), row.gap_minutes.to_string()];
            table.row([&row.npc, &row.schedule].into_iter().chain(&numbers));
        }
        out.line(format_args!("{table}\n"))?;
    }
    for issue in &report.issues {
        let replay = replay(args, issue).map(|call| format!("\n{STRONG}see it{STRONG:#}: {call}"));
        out.line(format_args!("{}{}\n", issues::render(issue), replay.unwrap_or_default()))?;
    }
    let errors = issues::errors(&report.issues);
    let mut found =
        format!("{} and {}", count(errors, "error"), count(report.issues.len() - errors, "warning"));
    if !args.town.mods.is_empty() {
        found += &format!(
            " ({} brought by mods)",
            report.issues.iter().filter(|issue| issue.is_brought_by_mods).count()
        );
    }
    let schedules = count(report.schedules.len(), "schedule");
    match (errors, report.issues.len()) {
        _ if !was_read => out
            .line(format_args!("{ERROR}failed{ERROR:#}: {found}; the proof runs once the town can be read")),
        (0, 0) => {
            out.line(format_args!("{ADDED}ok{ADDED:#}: {schedules} proved, with no errors and no warnings"))
        }
        (0, _) => out.line(format_args!("{WARNING}ok{WARNING:#}: {found} in {schedules}")),
        _ => out.line(format_args!("{ERROR}failed{ERROR:#}: {found} in {schedules}")),
    }
}

/// The call that shows an issue's example.
fn replay(args: &Args, issue: &Issue) -> Option<String> {
    let (npc, example) = (issue.npc.as_ref()?, issue.example.as_ref()?);
    Some(args.town.call("day", &[npc, "--example", &shell::write_example(example)]))
}
