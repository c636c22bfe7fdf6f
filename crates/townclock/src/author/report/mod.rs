//! Collects findings, so that one cause gives one message.

mod catching;
mod log;

use std::collections::{BTreeMap, BTreeSet};

use super::limits;
use crate::content::BlockError;
use crate::text::{Affected, Allowances, Code, Finding, Name, Severity, Sources, Span, nearest, suggestion};
use catching::cause_of_placeholder;
use log::Addition;
pub(super) use log::{LoadedFile, StepLog};

/// Any of a town's files may declare names of these kinds.
const DECLARED_ANYWHERE: [&str; 7] = ["world", "fact", "condition", "routine", "template", "beat", "NPC"];
/// If no known name is near and there are at most this many, the help lists them all.
const FEW_NAMES: usize = 8;

/// The most other blocks that one message names.
const MOST_LISTED: usize = 30;

#[derive(Default)]
pub(super) struct Report {
    /// The NPC that is being read. Findings are attributed to it.
    pub npc: Option<Name>,
    /// The keys that were warned of, and so ignored.
    pub unknown_fields: BTreeSet<Span>,
    pub allowances: Allowances,
    /// Only the tools' readings have one.
    pub log: Option<Box<StepLog>>,
    /// The keys of each kind of object met, for comparing with the schema.
    #[cfg(test)]
    pub known_fields: BTreeSet<BTreeSet<String>>,
    entries: Vec<ReportEntry>,
    by_cause: BTreeMap<(Span, Code, Option<Name>), usize>,
    counts: BTreeMap<Code, usize>,
    has_errors: bool,
    /// The errors that no block has taken over, repeats included. Any that is left keeps the whole town from being read.
    uncaught: Vec<BlockError>,
    /// The entry of each cell that nobody can stand on, by its location.
    bad_cells: BTreeMap<String, usize>,
    /// For the span of each error: the blocks that it affects, each with where it runs into the error.
    affected: BTreeMap<Span, BTreeSet<(Span, Affected)>>,
    /// The kinds of name, such as `world`, of which some declaration could not be read. An unknown name of
    /// such a kind is not reported, since it may be the one that was lost.
    incomplete_kinds: BTreeSet<&'static str>,
    names_compared: usize,
}

struct ReportEntry {
    finding: Finding,
    other_npcs: BTreeSet<Name>,
    /// Where else the same cell is named.
    other_spans: BTreeSet<Span>,
}

impl Report {
    /// Adds a finding. One with the same place and code as an earlier one is merged into that, as when
    /// several NPCs share a routine with an error.
    pub fn add(&mut self, mut finding: Finding) {
        if let Some(cause) = cause_of_placeholder(finding.span).filter(|_| self.has_errors) {
            return self.note_error(cause, cause);
        } else if finding.severity == Severity::Error {
            self.note_error(finding.span, finding.span);
        }
        finding.npc = finding.npc.or_else(|| self.npc.clone());
        self.log(|log| log.additions.push(Addition::Finding(finding.clone().into())));
        self.has_errors |= finding.severity == Severity::Error;
        let cause = (finding.span, finding.code, finding.inner_field.clone().or(finding.subject.clone()));
        if let Some(&index) = self.by_cause.get(&cause) {
            let first = &mut self.entries[index];
            if finding.severity > first.finding.severity {
                first.finding = finding;
            } else if first.finding.npc.is_some() && finding.npc != first.finding.npc {
                first.other_npcs.extend(finding.npc);
            }
            return;
        }
        let count = self.counts.entry(finding.code).or_default();
        *count += 1;
        if *count <= limits::ISSUES_A_CODE || finding.severity > finding.code.describe().1 {
            self.by_cause.insert(cause, self.entries.len());
            self.entries.push(ReportEntry {
                finding,
                other_npcs: BTreeSet::new(),
                other_spans: BTreeSet::new(),
            });
        }
    }

    /// Adds a warning that would be noise after an error, unless there has been one.
    #[cfg(any(feature = "ldtk", feature = "tiled"))]
    pub fn add_hint(&mut self, finding: Finding) {
        let log = self.log.take();
        if !self.has_errors {
            self.add(finding.clone());
        }
        self.log = log;
        self.log(|log| log.additions.push(Addition::Hint(finding.into())));
    }

    /// Allows a code within an object.
    pub fn add_allowance(&mut self, code: Code, object: Span) {
        self.allowances.add(code, object);
        self.log(|log| log.additions.push(Addition::Allowance(code, object)));
    }

    /// Adds the finding that nobody can stand on a cell, unless that has been said. `finding` is told whether it may
    /// search the grid for its help.
    pub fn bad_cell<T>(
        &mut self,
        cell: String,
        span: Span,
        finding: impl FnOnce(bool) -> Finding,
    ) -> Option<T> {
        let Some(&index) = self.bad_cells.get(&cell) else {
            let index = self.entries.len();
            self.add(finding(self.bad_cells.len() < limits::CELLS_HELPED));
            self.bad_cells.extend((index < self.entries.len()).then_some((cell, index)));
            return None;
        };
        let ReportEntry { finding, other_npcs, other_spans } = &mut self.entries[index];
        let first = finding.span;
        other_spans.extend((span != first).then_some(span));
        other_npcs.extend(self.npc.clone().filter(|_| finding.npc.is_some() && self.npc != finding.npc));
        self.note_error(first, span);
        None
    }

    pub fn note_affected(&mut self, error: &BlockError, affected: Affected) {
        self.affected.entry(error.cause).or_default().insert((error.at, affected));
    }

    /// Adds a finding, and returns `None` for the caller to pass on.
    pub fn fail<T>(&mut self, finding: Finding) -> Option<T> {
        self.add(finding);
        None
    }

    pub fn bad_value<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.fail(Finding::new(Code::BadValue, span, message))
    }

    pub fn limit<T>(&mut self, span: Span, message: impl Into<String>) -> Option<T> {
        self.fail(Finding::new(Code::Limit, span, message))
    }

    #[cfg(not(all(feature = "csv", feature = "ldtk", feature = "tiled")))]
    pub fn lacks_feature<T>(&mut self, span: Span, feature: &str) -> Option<T> {
        self.bad_value(span, format!("this build of Townclock lacks the `{feature}` feature"))
    }

    pub fn duplicate(&mut self, span: Span, kind: &str, id: &str) {
        self.add(Finding::new(Code::DuplicateId, span, format!("another {kind} is already called `{id}`")));
    }

    /// Warns that two mods change one thing. It is no conflict if both changes are one mod's, or either is made in play.
    pub fn mod_conflict(&mut self, what: &str, [earlier, later]: [Span; 2], sources: &Sources) {
        if let Some((first, second)) =
            sources.mod_of(earlier).zip(sources.mod_of(later)).filter(|(first, second)| first != second)
        {
            let message =
                format!("the mods `{first}` and `{second}` both change {what}, and `{second}` wins");
            let help = format!(
                "`{first}` does so in {}; if this is meant, add \"allow\": \"mod-conflict\" to the edit",
                sources.path(earlier)
            );
            self.add(Finding::new(Code::ModConflict, later, message).help(help));
        }
    }

    /// Reports a name that is not among `known`, unless names of its kind are incomplete.
    pub fn unknown<'a, T>(
        &mut self,
        span: Span,
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<T> {
        if self.is_incomplete(kind) {
            return None;
        }
        // It may as well be the definition that is missing.
        let choose = |names| format!("add that {kind}, or write {names}");
        self.fail_among(span, format!("unknown {kind} `{name}`"), name, known, choose)
    }

    /// Reports an `unknown-name` with the caller's own message.
    pub fn not_among<'a, T>(
        &mut self,
        span: Span,
        message: String,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Option<T> {
        self.fail_among(span, message, name, known, write_one)
    }

    fn fail_among<'a, T>(
        &mut self,
        span: Span,
        message: String,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        choose: impl FnOnce(String) -> String,
    ) -> Option<T> {
        let is_repeat = self.by_cause.contains_key(&(span, Code::UnknownName, None));
        let help = if is_repeat { None } else { self.help_among(name, known, choose) };
        self.fail(Finding::new(Code::UnknownName, span, message).help(help))
    }

    pub fn suggest<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
        self.help_among(name, known, write_one)
    }

    /// Suggests the nearest name. If none is near and they are few, `choose` makes the help from a list of
    /// all.
    fn help_among<'a>(
        &mut self,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
        choose: impl FnOnce(String) -> String,
    ) -> Option<String> {
        if self.names_compared > limits::NAMES_COMPARED {
            return None;
        }
        let known: Vec<&str> = known.into_iter().collect();
        self.names_compared += known.len();
        match suggestion(name, known.iter().copied()) {
            Some(near) => Some(format!("did you mean `{near}`?")),
            None => (1..=FEW_NAMES).contains(&known.len()).then(|| choose(either(known))),
        }
    }

    /// The known name that an unknown one may stand for.
    pub fn meant<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let is_affordable = self.names_compared <= limits::NAMES_COMPARED;
        is_affordable.then(|| suggestion(name, known.into_iter().inspect(|_| self.names_compared += 1)))?
    }

    /// The known name that a name may be a typo for.
    pub fn near<'a>(&mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
        let is_affordable = self.names_compared <= limits::NAMES_COMPARED;
        is_affordable.then(|| nearest(name, known.into_iter().inspect(|_| self.names_compared += 1)))?
    }

    /// Notes that a declaration of this kind was lost. The caller must have reported the error that lost it.
    pub fn mark_incomplete(&mut self, kind: &'static str) {
        self.incomplete_kinds.insert(kind);
    }

    /// Notes that a whole file was lost, which might have declared anything.
    pub fn mark_all_incomplete(&mut self) {
        self.incomplete_kinds.extend(DECLARED_ANYWHERE);
    }

    pub fn is_incomplete(&self, kind: &str) -> bool {
        self.incomplete_kinds.contains(kind)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.entries.iter().map(|entry| &entry.finding)
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// Returns the findings in the order of the files, without the warnings that are allowed.
    pub fn finish(self) -> Vec<Finding> {
        let finding = |entry: ReportEntry| {
            let is_error = entry.finding.severity == Severity::Error;
            let affected = self.affected.get(&entry.finding.span).filter(|_| is_error);
            entry.into_finding(affected.unwrap_or(&BTreeSet::new()))
        };
        let mut findings: Vec<Finding> = self.entries.into_iter().map(finding).collect();
        findings.retain(|finding| {
            finding.severity == Severity::Error || !self.allowances.covers(finding.code, finding.span)
        });
        findings.sort_by_key(|finding| (finding.span.file, finding.span.start));
        for (code, count) in self.counts.into_iter().filter(|&(_, count)| count > limits::ISSUES_A_CODE) {
            if let Some(last) = findings.iter_mut().rfind(|finding| finding.code == code) {
                last.message +=
                    &format!(" ({} more of this kind are not listed)", count - limits::ISSUES_A_CODE);
            }
        }
        findings
    }
}

impl ReportEntry {
    fn into_finding(mut self, affected: &BTreeSet<(Span, Affected)>) -> Finding {
        let Finding { span, npc, .. } = &self.finding;
        let is_other = |(at, one): &&(Span, Affected)| at != span || npc.as_deref() != Some(&one.npc);
        let also = BTreeSet::from_iter(affected.iter().filter(is_other).map(|(_, one)| one.clone()));
        let named = BTreeSet::from_iter(also.iter().map(|one| &*one.npc));
        let unnamed = self.other_npcs.iter().filter(|npc| !named.contains(&***npc));
        self.finding.also = also.iter().cloned().chain(unnamed.map(|npc| Affected::new(npc, None))).collect();
        if !self.other_spans.is_empty() {
            self.finding.message += &likewise(self.other_spans, affected);
        } else if let Some(other) = self.other_npcs.first() {
            let more = self.other_npcs.len() - 1;
            let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
            self.finding.message += &format!(" (likewise for `{other}`{rest})");
        }
        self.finding
    }
}

/// Names a block for each of the other places at which a cell is written.
fn likewise(mut spans: BTreeSet<Span>, affected: &BTreeSet<(Span, Affected)>) -> String {
    let firsts = affected.iter().filter(|(at, _)| spans.remove(at)).take(MOST_LISTED);
    let name =
        |(_, one): &(_, Affected)| format!("{}'s `{}`", one.npc, one.block.as_deref().unwrap_or_default());
    let mut names = Vec::from_iter(firsts.map(name));
    match (names.pop(), spans.len()) {
        (None, 1) => " (it is named once more)".into(),
        (None, more) => format!(" (it is named {more} more times)"),
        (Some(only), 0) if names.is_empty() => format!(" (likewise for {only})"),
        (Some(last), 0) => format!(" (likewise for {} and {last})", names.join(", ")),
        (Some(last), more) => {
            format!(" (likewise for {} and {more} more)", [names, vec![last]].concat().join(", "))
        }
    }
}

/// Names as alternatives: `` `a`, `b` or `c` ``.
pub(super) fn either<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// A map's keys, as the known names of a suggestion.
pub(super) fn keys<T>(map: &BTreeMap<Name, T>) -> impl Iterator<Item = &str> {
    map.keys().map(|name| &**name)
}

fn write_one(names: String) -> String {
    format!("write {names}")
}
