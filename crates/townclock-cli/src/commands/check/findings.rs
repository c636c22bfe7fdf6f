//! Decides which of a check's findings count: those that the baseline does not accept, and that pass the filters.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use townclock::tools::baseline::{Baseline, ComparedFinding, Comparison, Entry};
use townclock::{CheckReport, Content, Issue, Severity, tools};

use super::{Args, baseline};
use crate::failure::{Failure, Outcome};

pub struct Selection<'a> {
    pub args: &'a Args,
    pub baseline: Option<Baseline>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Counts,
    Accepted,
    FilteredOut,
}

/// What a check has to tell.
pub struct Findings {
    /// What was proved, if anything.
    pub content: Option<Arc<Content>>,
    /// It has only the issues that count.
    pub report: CheckReport,
    /// For each of those, what the baseline says of it.
    pub compared: Vec<ComparedFinding>,
    pub has_baseline: bool,
    pub accepted: usize,
    pub filtered_out: usize,
    /// The baseline's entries that pass the filters, and no longer occur.
    pub gone: Vec<Entry>,
}

impl<'a> Selection<'a> {
    /// `whole` is the town if it has no errors. With any, an NPC that `--npc` names may have been lost.
    pub fn new(args: &'a Args, whole: Option<&Content>) -> Outcome<Self> {
        if let Some(known) = whole.map(|content| Vec::from_iter(tools::npc_ids(content))) {
            let checked = args.npcs.iter().try_for_each(|id| tools::check_name("NPC", id, &known));
            checked.map_err(Failure::of_argument("--npc"))?;
        }
        Ok(Self { args, baseline: args.baseline.as_deref().map(baseline::read).transpose()? })
    }

    pub fn standings(&self, content: Option<&Content>, issues: &[Issue]) -> (Vec<Standing>, Comparison) {
        let comparison = match self.baseline.as_ref().zip(content) {
            Some((baseline, content)) => baseline.compare(content, issues),
            None => Comparison { findings: vec![ComparedFinding::default(); issues.len()], gone: Vec::new() },
        };
        // No filter hides why a game would refuse the town.
        let refusals =
            content.map_or(issues, Content::warnings).iter().filter(|one| one.severity == Severity::Error);
        let refusals = BTreeSet::from_iter(refusals.map(|one| (one.code, &one.file, one.line, one.column)));
        let standing = |(issue, compared): (&Issue, &ComparedFinding)| {
            let passes = match compared.accepted.is_empty() {
                true => self.passes(issue.code, npcs_of(issue)),
                false => self.passes(issue.code, compared.new.iter().filter_map(Entry::npc).collect()),
            };
            match () {
                _ if refusals.contains(&(issue.code, &issue.file, issue.line, issue.column)) => {
                    Standing::Counts
                }
                _ if compared.new.is_empty() && !compared.accepted.is_empty() => Standing::Accepted,
                _ if passes => Standing::Counts,
                _ => Standing::FilteredOut,
            }
        };
        (issues.iter().zip(&comparison.findings).map(standing).collect(), comparison)
    }

    /// `--deny` comes last, so it does not bring back what the baseline accepts.
    pub fn apply(&self, content: Option<Arc<Content>>, mut report: CheckReport) -> Outcome<Findings> {
        let (standings, Comparison { findings, mut gone }) =
            self.standings(content.as_deref(), &report.issues);
        let all = std::mem::take(&mut report.issues).into_iter().zip(findings).zip(&standings);
        let compared;
        (report.issues, compared) =
            all.filter(|(_, standing)| **standing == Standing::Counts).map(|(one, _)| one).unzip();
        report.schedules.retain(|row| self.args.npcs.is_empty() || self.args.npcs.contains(&row.npc));
        self.args.deny.iter().try_for_each(|code| report.deny(code))?;
        gone.retain(|entry| self.passes(entry.code(), entry.npc().into_iter().collect()));
        let [accepted, filtered_out] = [Standing::Accepted, Standing::FilteredOut]
            .map(|kind| standings.iter().filter(|&&one| one == kind).count());
        Ok(Findings {
            content,
            report,
            compared,
            has_baseline: self.baseline.is_some(),
            accepted,
            filtered_out,
            gone,
        })
    }

    fn passes(&self, code: &str, npcs: BTreeSet<&str>) -> bool {
        let Args { codes, npcs: wanted, .. } = self.args;
        // What is unproved for the whole town is so for each NPC.
        let is_for_all = code == "unproved" && npcs.is_empty();
        (codes.is_empty() || codes.iter().any(|wanted| wanted == code))
            && (wanted.is_empty() || is_for_all || wanted.iter().any(|id| npcs.contains(&**id)))
    }
}

impl Findings {
    /// In the order of the report.
    pub fn iter(&self) -> impl Iterator<Item = (&Issue, &ComparedFinding)> {
        self.report.issues.iter().zip(&self.compared)
    }

    /// What keeps a game from reading the town, then other errors, and within those whatever affects the most.
    pub fn worst_first(&self) -> Vec<(&Issue, &ComparedFinding)> {
        let read = self.content.iter().flat_map(|content| content.warnings());
        let refusals =
            BTreeSet::from_iter(read.filter(|one| one.severity == Severity::Error).map(|one| one.code));
        let mut all = Vec::from_iter(self.iter());
        all.sort_by_key(|(one, _)| Reverse((one.severity, refusals.contains(one.code), one.also.len())));
        all
    }
}

/// Everyone whom a finding affects.
pub fn npcs_of(issue: &Issue) -> BTreeSet<&str> {
    issue.npc.iter().chain(issue.also.iter().map(|other| &other.npc)).map(String::as_str).collect()
}

/// Says what is new in a finding of which the baseline accepts a part.
pub fn whats_new(ComparedFinding { new, accepted }: &ComparedFinding) -> Option<String> {
    let new = Vec::from_iter(new.iter().map(Entry::to_string));
    (!accepted.is_empty()).then(|| format!("the baseline accepts this, but not for {}", new.join(" or ")))
}
