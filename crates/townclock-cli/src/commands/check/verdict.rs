//! The last line of the report.

use std::fmt;

use townclock::CheckReport;

use crate::issues;
use crate::style::{ADDED, ERROR, WARNING};
use crate::words::count;

pub struct Verdict<'a> {
    /// Its issues are those that count: neither accepted nor filtered out.
    pub report: &'a CheckReport,
    /// Whether enough of the town could be read for the proof to run.
    pub was_read: bool,
    pub has_mods: bool,
    /// How many more issues the baseline accepts.
    pub accepted: usize,
    /// How many more issues `--code` and `--npc` leave out.
    pub filtered_out: usize,
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let issues = &self.report.issues;
        let errors = issues::errors(issues);
        let mut found = format!("{} and {}", count(errors, "error"), count(issues.len() - errors, "warning"));
        if self.has_mods {
            let brought = issues.iter().filter(|issue| issue.is_brought_by_mods).count();
            found += &format!(" ({brought} brought by mods)");
        }
        let schedules = count(self.report.schedules.len(), "schedule");
        if !self.was_read {
            write!(f, "{ERROR}failed{ERROR:#}: {found}; the proof runs once the town can be read")?;
        } else if errors > 0 {
            write!(f, "{ERROR}failed{ERROR:#}: {found} in {schedules}")?;
        } else if issues.len() + self.accepted + self.filtered_out > 0 {
            write!(f, "{WARNING}ok{WARNING:#}: {found} in {schedules}")?;
        } else {
            write!(f, "{ADDED}ok{ADDED:#}: {schedules} proved, with no errors and no warnings")?;
        }
        let in_part = self.report.left_out.iter().filter(|one| one.rests_on.is_some()).count();
        if let whole @ 1.. = self.report.left_out.len() - in_part {
            write!(f, "; errors keep {whole} more out of the proof")?;
        }
        if in_part > 0 {
            write!(f, ", and leave {in_part} proved only in part")?;
        }
        if self.accepted > 0 {
            write!(f, "; the baseline accepts {} more", self.accepted)?;
        }
        if self.filtered_out > 0 {
            write!(f, "; the filters leave out {} more", self.filtered_out)?;
        }
        if !self.report.outside.is_empty() {
            write!(f, "; outside the proof: {}", self.report.outside.join(", "))?;
        }
        Ok(())
    }
}
