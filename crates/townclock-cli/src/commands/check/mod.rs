//! `townclock check`.

mod args;
mod baseline;
mod codes;
mod findings;
mod fix_report;
mod fixing;
mod github;
mod json;
mod location;
mod proving;
mod reading;
mod sarif;
mod summary;
mod text;
mod verdict;

use std::path::PathBuf;

use townclock::CheckReport;

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::watch;
pub use args::Args;
use args::Format;
use findings::{Findings, Selection};
use fixing::Fixes;
use proving::Prover;
use reading::Reading;
use verdict::Verdict;

pub fn run(args: &Args, out: &mut Output) -> Outcome {
    args.validate(out)?;
    let mut prover = Prover::new(args.budget);
    if args.watch {
        return watch::forever(&args.town, out, |files, out| check(args, &mut prover, files, out));
    }
    check(args, &mut prover, &mut Vec::new(), out)
}

/// `files` gets the paths of the files that the check reads, if the town can be read.
fn check(args: &Args, prover: &mut Prover, files: &mut Vec<PathBuf>, out: &mut Output) -> Outcome {
    let Reading { mut content, errors } = reading::read(&args.town)?;
    let is_refused = !errors.is_empty();
    if let Some(content) = &content {
        *files = content.files().map(PathBuf::from).chain(args.baseline.clone()).collect();
    }
    let mut selection = Selection::new(args, content.as_deref().filter(|_| !is_refused))?;
    let mut report = match &content {
        Some(content) => out.spinner.hidden_for(|| prover.prove(content)),
        None => CheckReport::from_iter(errors),
    };

    let mut fixes = None;
    if let Some(content) = content.as_mut().filter(|_| !is_refused) {
        if args.fix {
            let fixed = out.spinner.hidden_for(|| fixing::fix(content, &report, &selection, prover))?;
            if !args.dry_run {
                fixed
                    .town
                    .draft
                    .write()
                    .map_err(|error| Failure::Failed(format!("nothing is fixed: {error}")))?;
                (*content, report) = (fixed.town.content.clone(), fixed.town.report.clone());
            }
            fixes = Some(fixed);
        }
        if let Some(path) = &args.write_baseline {
            selection.baseline = Some(baseline::write(path, content, &report.issues)?);
        }
    }

    let findings = selection.apply(content, report)?;
    show(args, &findings, fixes.as_ref(), out)?;
    for (is_asked, undone) in
        [(args.fix, "nothing is fixed"), (args.write_baseline.is_some(), "no baseline is written")]
    {
        if is_asked && is_refused {
            out.note(format_args!("{undone} while errors keep a game from reading the town"));
        }
    }
    if findings.report.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}

fn show(args: &Args, findings: &Findings, fixes: Option<&Fixes>, out: &mut Output) -> Outcome {
    let Findings { report, content, accepted, filtered_out, .. } = findings;
    let (was_read, has_mods) = (content.is_some(), !args.town.mods.is_empty());
    let verdict = Verdict { report, was_read, has_mods, accepted: *accepted, filtered_out: *filtered_out };
    let fixed = fixes.map(|fixes| fix_report::text(args, fixes)).unwrap_or_default();
    match args.format(out) {
        Format::Json => out.json_text(&json::report(args, findings, fixes)),
        Format::Sarif => {
            out.json(&sarif::log(args, findings))?;
            out.note(format_args!("{fixed}{}{verdict}", baseline::text(args, findings)));
            Ok(())
        }
        Format::Github => {
            github::annotations(args, findings).try_for_each(|line| out.line(line))?;
            out.line(format_args!("{fixed}{}{verdict}", baseline::text(args, findings)))
        }
        Format::Text | Format::Short => {
            // A dry run is about its diff.
            if !args.dry_run || fixes.is_none() {
                text::show(args, findings, out)?;
            }
            out.line(format_args!("{fixed}{}{verdict}", baseline::text(args, findings)))
        }
    }
}
