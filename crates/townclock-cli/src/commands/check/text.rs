//! The report as people read it, all but its last line.

use townclock::{CheckReport, Issue};

use super::Args;
use crate::failure::Outcome;
use crate::output::Output;
use crate::style::STRONG;
use crate::table::Table;
use crate::{issues, shell};

/// With more schedules than this, the table is shown only on request.
const FEW_SCHEDULES: usize = 60;

pub fn show(args: &Args, report: &CheckReport, out: &mut Output) -> Outcome {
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
    Ok(())
}

/// The call that shows an issue's example.
fn replay(args: &Args, issue: &Issue) -> Option<String> {
    let (npc, example) = (issue.npc.as_ref()?, issue.example.as_ref()?);
    Some(args.town.call("day", &[npc, "--example", &shell::write_example(example)]))
}
