//! Finds the fixes that can be made together. It writes nothing.
//!
//! The proof has tried each fix only for its own NPC. Here the whole town is read and proved again with it, from memory.
//! That is slow, so a round tries one fix for each NPC at once, and splits the batch only if that fails.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use townclock::tools::baseline::{Baseline, Comparison, Entry};
use townclock::tools::editing::Draft;
use townclock::{CheckReport, Content, Fix, Issue, Severity, tools};

use super::findings::{Selection, Standing, npcs_of};
use super::proving::Prover;
use crate::failure::{Failure, Outcome};

pub struct Fixes {
    /// The town with all that are made.
    pub town: Town,
    /// Each finding as it was just before its fix.
    pub made: Vec<(Issue, Fix)>,
    /// The findings that still count and have fixes, each with why none is made.
    pub left: Vec<(Issue, Obstacle)>,
}

pub struct Town {
    pub draft: Draft,
    pub content: Arc<Content>,
    pub report: CheckReport,
}

#[derive(Clone)]
pub enum Obstacle {
    /// It has several fixes, and none is preferred.
    Choice,
    Other(String),
}

#[derive(Clone, Copy)]
struct Candidate<'t> {
    issue: &'t Issue,
    fix: &'t Fix,
    /// The finding's entries, by which it is known again after edits.
    entries: &'t [Entry],
}

/// Why each fix that failed did so, by its finding's entries and its description.
type Failures = BTreeMap<(Vec<Entry>, String), String>;

pub fn fix(
    content: &Arc<Content>,
    report: &CheckReport,
    selection: &Selection,
    prover: &mut Prover,
) -> Outcome<Fixes> {
    let mut town = Town { draft: Draft::default(), content: content.clone(), report: report.clone() };
    let (mut made, mut failures, mut made_at_first_failure) = (Vec::new(), Failures::new(), None);
    loop {
        let (content, issues) = (&*town.content, &town.report.issues);
        let known = Baseline::of(content, issues)?;
        let named = known.compare(content, issues).findings;
        let (mut batch, mut left) = (Vec::<Candidate>::new(), Vec::new());
        let mut busy_npcs = BTreeSet::new();
        for ((issue, named), standing) in
            issues.iter().zip(&named).zip(selection.standings(Some(content), issues).0)
        {
            if standing != Standing::Counts || issue.fixes.is_empty() {
                continue;
            }
            let candidate = choose(issue, content, selection).map(|fix| Candidate {
                issue,
                fix,
                entries: &named.accepted,
            });
            match candidate.map(|one| (one, failures.get(&one.key()))) {
                Err(obstacle) => left.push((issue, obstacle)),
                Ok((_, Some(reason))) => left.push((issue, Obstacle::Other(reason.clone()))),
                // One fix may mend her next finding too, or change what that needs.
                Ok((one, None))
                    if busy_npcs.is_disjoint(&npcs_of(issue))
                        && !batch.iter().any(|other| one.clashes(other)) =>
                {
                    busy_npcs.extend(npcs_of(issue));
                    batch.push(one);
                }
                Ok(_) => {}
            }
        }
        if batch.is_empty() {
            // A fix that failed may work since others have been made.
            if made_at_first_failure.take().is_some_and(|count| count < made.len()) {
                failures.clear();
                continue;
            }
            let left = left.into_iter().map(|(issue, obstacle)| (issue.clone(), obstacle)).collect();
            return Ok(Fixes { town, made, left });
        }
        let mut round = Round {
            town: &town,
            known: &known,
            prover,
            failures: &mut failures,
            kept: Vec::new(),
            fixed: None,
        };
        round.try_to_keep(&batch)?;
        let Round { kept, fixed, .. } = round;
        made_at_first_failure = made_at_first_failure.or((kept.len() < batch.len()).then_some(made.len()));
        made.extend(kept.iter().map(|one| (one.issue.clone(), one.fix.clone())));
        town = fixed.unwrap_or(town);
    }
}

fn choose<'i>(issue: &'i Issue, content: &Content, selection: &Selection) -> Result<&'i Fix, Obstacle> {
    let preferred = issue.fixes.iter().find(|fix| Some(fix.kind) == selection.args.preferred_fix());
    let is_all_by_hand = issue.fixes.iter().all(|fix| fix.by_hand.is_some());
    let only = issue.fixes.first().filter(|_| issue.fixes.len() == 1 || is_all_by_hand);
    let fix = preferred.or(only).ok_or(Obstacle::Choice)?;
    if let Some(reason) = &fix.by_hand {
        return Err(Obstacle::Other(reason.clone()));
    }
    // The town must also work without these mods, and may not be the user's to change.
    let has_mods = content.mods().next().is_some();
    match fix.edits.iter().find(|edit| has_mods && tools::mod_of_file(content, &edit.file).is_none()) {
        Some(edit) => Err(Obstacle::Other(format!(
            "it would change {}, and with --mod only mods are changed",
            edit.file
        ))),
        None => Ok(fix),
    }
}

impl Candidate<'_> {
    fn key(&self) -> (Vec<Entry>, String) {
        (self.entries.to_vec(), self.fix.description.clone())
    }

    fn clashes(&self, other: &Self) -> bool {
        self.fix.edits.iter().any(|edit| other.fix.edits.iter().any(|theirs| edit.overlaps(theirs)))
    }
}

struct Round<'t, 'r> {
    /// The town as the round began. All edits are made to this.
    town: &'t Town,
    known: &'t Baseline,
    prover: &'r mut Prover,
    failures: &'r mut Failures,
    kept: Vec<Candidate<'t>>,
    /// The town with those.
    fixed: Option<Town>,
}

/// Why some fixes are not to be kept.
struct Rejection {
    reason: String,
    /// The NPCs for whom something went wrong.
    npcs: BTreeSet<String>,
}

impl<'t> Round<'t, '_> {
    fn try_to_keep(&mut self, batch: &[Candidate<'t>]) -> Outcome {
        let all = [&self.kept, batch].concat();
        match (self.town_with(&all)?, batch) {
            (Ok(town), _) => (self.kept, self.fixed) = (all, Some(town)),
            (Err(rejection), [only]) => _ = self.failures.insert(only.key(), rejection.reason),
            (Err(Rejection { npcs, .. }), _) => {
                let is_suspect = |one: &Candidate| npcs_of(one.issue).iter().any(|&npc| npcs.contains(npc));
                let (suspects, others): (Vec<_>, Vec<_>) = batch.iter().copied().partition(is_suspect);
                let parts = match (suspects.is_empty(), others.is_empty()) {
                    (false, false) => vec![&others[..], &suspects],
                    (false, true) => suspects.chunks(1).collect(),
                    (true, _) => others.chunks(others.len().div_ceil(2)).collect(),
                };
                parts.into_iter().try_for_each(|part| self.try_to_keep(part))?;
            }
        }
        Ok(())
    }

    fn town_with(&mut self, fixes: &[Candidate]) -> Outcome<Result<Town, Rejection>> {
        let Town { draft, content, .. } = self.town;
        let draft = draft.with_edits(content, fixes.iter().flat_map(|one| &one.fix.edits));
        let draft = draft.map_err(|error| Failure::Failed(format!("nothing is fixed: {error}")))?;
        let content = match draft.read_again(content) {
            Ok(content) => Arc::new(content),
            Err(issues) => {
                let error = issues.iter().find(|issue| issue.severity == Severity::Error);
                return Ok(Err(Rejection {
                    reason: error.map(brings).unwrap_or_default(),
                    npcs: BTreeSet::new(),
                }));
            }
        };
        let report = self.prover.prove(&content);
        let Comparison { findings, gone } = self.known.compare(&content, &report.issues);
        // So each round that keeps a fix has fewer entries than the one before, and the rounds come to an end.
        let unmended = fixes.iter().flat_map(|one| {
            one.entries
                .iter()
                .filter(|entry| entry.npc() == one.issue.npc.as_deref() && !gone.contains(entry))
        });
        let wrong = Vec::from_iter(findings.iter().flat_map(|finding| &finding.new).chain(unmended));
        let reason = match report.issues.iter().zip(&findings).find(|(_, finding)| !finding.new.is_empty()) {
            None if wrong.is_empty() => return Ok(Ok(Town { draft, content, report })),
            None => "its fix does not mend it once the whole town is checked".into(),
            Some((issue, finding)) if finding.accepted.is_empty() => brings(issue),
            // The message may be about somebody who had it before.
            Some((issue, finding)) => format!("its fix would bring `{}` for {}", issue.code, finding.new[0]),
        };
        Ok(Err(Rejection {
            reason,
            npcs: wrong.into_iter().filter_map(Entry::npc).map(String::from).collect(),
        }))
    }
}

fn brings(issue: &Issue) -> String {
    format!("its fix would bring `{}`: {}", issue.code, issue.message)
}
