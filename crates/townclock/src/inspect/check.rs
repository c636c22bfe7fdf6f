//! Checking a town, and what a check reports.

use super::{CheckOptions, LeftOut};
use crate::Error;
use crate::content::Content;
use crate::text::{Code, Issue, Json, Severity, mark_brought_by_mods};
use crate::time::DAY_MINUTES;

/// What a check found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckReport {
    /// What reading found and then what the proof found, each in the order of the files.
    pub issues: Vec<Issue>,
    /// A row for each schedule of each NPC, but for those that have errors.
    pub schedules: Vec<Coverage>,
    /// What errors in the town's files keep from being proved. Only the command line checks a town that has any.
    pub left_out: Vec<LeftOut>,
    /// What this town uses that the proof does not cover, each in a few words.
    pub outside: Vec<&'static str>,
}

/// How much of a day one schedule covers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coverage {
    /// The NPC's id.
    pub npc: String,
    /// The schedule's id.
    pub schedule: String,
    /// How many blocks it has.
    pub blocks: usize,
    /// The minutes that its blocks cover, of the day's 1,440.
    pub covered_minutes: u32,
    /// The minutes that no block covers.
    pub gap_minutes: u32,
}

impl Content {
    /// Proves that the town's routines work, on every day of its calendar and whatever its facts are.
    ///
    /// ```
    /// # use townclock::Content;
    /// let content = Content::from_json(r#"{"format": 1,
    ///   "worlds": [{"id": "bank", "places": ["hut"]}, {"id": "isle", "places": ["tower"]}],
    ///   "npcs": [{"id": "odo", "schedules": [{"blocks": [
    ///     {"from": "06:00", "at": "isle/tower"}, {"from": "18:00", "at": "bank/hut"}]}]}]}"#)?;
    /// assert_eq!(content.check().issues[0].code, "unreachable");
    /// # Ok::<(), townclock::Issues>(())
    /// ```
    pub fn check(&self) -> CheckReport {
        self.check_with(CheckOptions::new())
    }

    /// As [`check`](Self::check), with other [`CheckOptions`].
    pub fn check_with(&self, CheckOptions { budget, mut progress, memory }: CheckOptions) -> CheckReport {
        let (last, last_without_mods) =
            memory.map(|memory| (&mut memory.town, &mut memory.without_mods)).unzip();
        let mut issues_of = |content: &Self, last| {
            let (proof, mut locator) =
                (super::proof::prove(content, budget, last, &mut progress), content.sources.locator());
            let proved = proof
                .findings
                .into_iter()
                .map(|(finding, example)| Issue { example, ..locator.issue(finding) });
            let mut warnings = content.warnings.clone();
            super::proof::add_gap_examples(content, budget, &mut warnings);
            (Vec::from_iter(warnings.into_iter().chain(proved)), proof.is_whole)
        };
        let (mut issues, is_whole) = issues_of(self, last);
        let mut outside = super::proof::outside_the_proof(self);
        outside.extend((!is_whole).then_some("what the budget did not reach"));
        if issues.iter().any(|issue| issue.mod_id.is_none())
            && let Some(plain) = self.without_mods()
        {
            mark_brought_by_mods(
                &mut issues,
                &plain.map_or_else(|issues| issues.0, |plain| issues_of(&plain, last_without_mods).0),
            );
        }
        let schedules = self.entities.iter().flat_map(|def| {
            def.npc.iter().flat_map(|npc| npc.schedules.iter()).filter(|one| !one.is_left_out()).map(
                |schedule| {
                    let covered_minutes = schedule.blocks.iter().map(|block| block.minutes).sum();
                    Coverage {
                        npc: def.id.to_string(),
                        schedule: schedule.id.to_string(),
                        blocks: schedule.blocks.len(),
                        covered_minutes,
                        gap_minutes: DAY_MINUTES.saturating_sub(covered_minutes),
                    }
                },
            )
        });
        CheckReport { issues, outside, schedules: schedules.collect(), left_out: self.left_out() }
    }
}

impl CheckReport {
    /// Whether any issue is an error.
    pub fn has_errors(&self) -> bool {
        self.issues.iter().any(|issue| issue.severity == Severity::Error)
    }

    /// Makes errors of the warnings with this code, or of all of them for `warnings`.
    ///
    /// # Errors
    /// If there is no such code.
    pub fn deny(&mut self, code: &str) -> Result<(), Error> {
        if code != "warnings" && Code::named(code).is_none() {
            return Err(Error::unknown("warning", code, Code::warnings().chain(["warnings"])));
        }
        let denied = self.issues.iter_mut().filter(|issue| code == "warnings" || issue.code == code);
        denied.for_each(|issue| issue.severity = Severity::Error);
        Ok(())
    }

    /// One compact JSON object, with `issues`, `schedules` and, if there are any, `left_out` and `outside`.
    pub fn to_json(&self) -> String {
        let schedules = self.schedules.iter().map(|row| {
            Json::object([
                ("npc", row.npc.as_str().into()),
                ("schedule", row.schedule.as_str().into()),
                ("blocks", row.blocks.into()),
                ("covered_minutes", row.covered_minutes.into()),
                ("gap_minutes", row.gap_minutes.into()),
            ])
        });
        let mut json = Json::object([
            ("issues", self.issues.iter().map(Issue::json).collect()),
            ("schedules", schedules.collect()),
        ]);
        if !self.left_out.is_empty() {
            json.push("left_out", Json::from_iter(self.left_out.iter().map(LeftOut::json)));
        }
        if !self.outside.is_empty() {
            json.push("outside", Json::from_iter(self.outside.iter().copied()));
        }
        json.to_string()
    }
}

/// The report on a town that could not be read.
impl FromIterator<Issue> for CheckReport {
    fn from_iter<I: IntoIterator<Item = Issue>>(issues: I) -> Self {
        Self { issues: issues.into_iter().collect(), ..Self::default() }
    }
}
