//! `townclock check`.

mod proving;
mod reading;
mod text;
mod verdict;

use std::path::PathBuf;

use townclock::{CheckOptions, CheckReport};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::town::TownFiles;
use crate::watch;
use reading::Reading;
use verdict::Verdict;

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
    let mut prover = proving::Prover::new(args.budget);
    if args.watch {
        return watch::forever(&args.town, out, |files, out| check(args, &mut prover, files, out));
    }
    check(args, &mut prover, &mut Vec::new(), out)
}

/// `files` gets the paths of the town's files, if it can be read.
fn check(args: &Args, prover: &mut proving::Prover, files: &mut Vec<PathBuf>, out: &mut Output) -> Outcome {
    let Reading { content, errors } = reading::read(&args.town)?;
    let mut report = match &content {
        Some(content) => {
            *files = content.files().map(PathBuf::from).collect();
            out.spinner.hidden_for(|| prover.prove(content))
        }
        None => CheckReport::from_iter(errors),
    };
    args.deny.iter().try_for_each(|code| report.deny(code))?;
    if out.is_json() {
        out.json_text(&report.to_json())?;
    } else {
        text::show(args, &report, out)?;
        let (was_read, has_mods) = (content.is_some(), !args.town.mods.is_empty());
        out.line(Verdict { report: &report, was_read, has_mods, accepted: 0, filtered_out: 0 })?;
    }
    if report.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}
