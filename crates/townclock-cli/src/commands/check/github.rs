//! Findings as the workflow commands that GitHub Actions shows beside a file's lines.

use super::findings::{Findings, whats_new};
use super::location::{Location, Locations};
use super::{Args, text};
use crate::style::plain;

/// A line for each finding. The worst come first, since GitHub shows only the first few of a step.
pub fn annotations(args: &Args, findings: &Findings) -> impl Iterator<Item = String> {
    let locations = Locations::new(args);
    findings.worst_first().into_iter().map(move |(issue, compared)| {
        let Location { path, line, column, end_column } = locations.of(issue);
        let help = issue.help.as_ref().map(|help| format!("help: {help}"));
        let replay = text::replay(args, issue).map(|call| format!("see it: {call}"));
        let parts = [issue.message.clone()].into_iter().chain(whats_new(compared)).chain(help).chain(replay);
        format!(
            "::{} file={},line={line},endLine={line},col={column},endColumn={end_column},title=townclock {}::{}",
            issue.severity.name(),
            escaped(&path.text).replace(':', "%3A").replace(',', "%2C"),
            issue.code,
            Vec::from_iter(parts.map(|part| escaped(&part))).join("%0A"),
        )
    })
}

fn escaped(text: &str) -> String {
    let lines = text.split('\n').map(|line| plain(line).replace('%', "%25"));
    Vec::from_iter(lines).join("%0A")
}
