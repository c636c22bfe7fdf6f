//! Baselines: the findings that a team has accepted, so that a check fails only on new ones.
//!
//! A finding has an [`Entry`] for each NPC and block that it affects. Entries hold names, and no line, path or message,
//! so they outlive edits. It does not matter which of them a finding's message happens to be about.

mod file;
mod names;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub use file::is_baseline;

use crate::{Content, Error, Issue, Severity};
use names::{Found, Namer};

/// The accepted entries, sorted. Each accepts one, so they may repeat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline(Vec<Entry>);

/// One NPC's share in a finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    code: String,
    promise: Option<String>,
    npc: Option<String>,
    /// The other of a pair who meet. Such an entry has no path.
    with: Option<String>,
    /// The names that lead to it, such as a schedule's and a block's.
    path: Vec<String>,
    /// Where the block sends her. It is recognised by this once it has another name.
    place: Option<String>,
    /// Whether it is an error, though its code is usually a warning.
    is_raised: bool,
    /// The mods without which it does not occur.
    mods: Vec<String>,
}

/// How a town's findings differ from a baseline.
pub struct Comparison {
    /// One for each finding, in order.
    pub findings: Vec<ComparedFinding>,
    /// The entries that no longer occur. There are none if errors in the town's files may hide them.
    pub gone: Vec<Entry>,
}

/// A finding's entries. It is accepted if none is new.
#[derive(Clone, Default)]
pub struct ComparedFinding {
    /// Those that the baseline lacks.
    pub new: Vec<Entry>,
    /// Those that it has.
    pub accepted: Vec<Entry>,
}

impl Baseline {
    /// Accepts these findings of a town.
    ///
    /// # Errors
    /// If a game would refuse the town.
    pub fn of(content: &Content, issues: &[Issue]) -> Result<Self, Error> {
        if reading_errors(content).next().is_some() {
            return Err(Error::refused("errors that keep a game from reading the town cannot be accepted"));
        }
        Ok(Self::sorted(Namer::new(content).find_all(issues).into_iter().map(|found| found.entry).collect()))
    }

    fn sorted(mut entries: Vec<Entry>) -> Self {
        entries.sort();
        Self(entries)
    }

    /// Its entries, sorted.
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    /// Errors that keep a game from reading the town are always new.
    pub fn compare(&self, content: &Content, issues: &[Issue]) -> Comparison {
        let mut unused = BTreeMap::<_, Vec<&Entry>>::new();
        self.0.iter().for_each(|entry| unused.entry(entry.group()).or_default().push(entry));
        let mut all = Namer::new(content).find_all(issues);
        all.sort_by(|one, other| one.entry.cmp(&other.entry));

        let refusals = BTreeSet::from_iter(reading_errors(content).map(Issue::cause));
        let mut is_accepted = vec![false; all.len()];
        // The closest matches go first, so that a looser one does not take their entry.
        for matches in [Found::is_unchanged, Found::has_path_of, Found::is_renamed] {
            for (found, is_accepted) in all.iter().zip(&mut is_accepted).filter(|(_, done)| !**done) {
                let is_raised = found.entry.is_raised;
                let can_be = found.issues.iter().all(|&index| !refusals.contains(&issues[index].cause()));
                if let Some(entries) = unused.get_mut(&found.entry.group()).filter(|_| can_be)
                    && let Some(at) =
                        entries.iter().position(|old| old.is_raised >= is_raised && matches(found, old))
                {
                    entries.remove(at);
                    *is_accepted = true;
                }
            }
        }

        let mut findings = vec![ComparedFinding::default(); issues.len()];
        for (found, is_accepted) in all.iter().zip(is_accepted) {
            for &index in &found.issues {
                let ComparedFinding { new, accepted } = &mut findings[index];
                if is_accepted { accepted } else { new }.push(found.entry.clone());
            }
        }
        // A new NPC or block explains its new pairs.
        for ComparedFinding { new, .. } in &mut findings {
            if new.iter().any(|entry| entry.with.is_none()) {
                new.retain(|entry| entry.with.is_none());
            }
        }
        let could_occur = |entry: &&Entry| {
            refusals.is_empty() && entry.mods.iter().all(|id| content.mods().any(|loaded| loaded == id))
        };
        Comparison { findings, gone: unused.into_values().flatten().filter(could_occur).cloned().collect() }
    }
}

fn reading_errors(content: &Content) -> impl Iterator<Item = &Issue> {
    content.warnings().iter().filter(|issue| issue.severity == Severity::Error)
}

impl Found {
    fn is_unchanged(&self, old: &Entry) -> bool {
        self.has_path_of(old) && self.entry.place == old.place
    }

    fn has_path_of(&self, old: &Entry) -> bool {
        self.entry.path == old.path
    }

    /// Whether it has the old entry's place, and each of the old names that it lacks has gone from the town.
    fn is_renamed(&self, old: &Entry) -> bool {
        let Entry { path, place, .. } = &self.entry;
        let mut steps = path.iter().zip(&old.path).zip(&self.siblings);
        (path.len(), place) == (old.path.len(), &old.place)
            && (place.is_some() || path.last() == old.path.last())
            && steps.all(|((new, old), all)| new == old || all.as_ref().is_some_and(|all| !all.contains(old)))
    }
}

impl Entry {
    /// What an entry must have in common with the one that accepts it.
    fn group(&self) -> [Option<&str>; 4] {
        [Some(&self.code), self.promise.as_deref(), self.npc.as_deref(), self.with.as_deref()]
    }

    /// The finding's code.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// The NPC whom it concerns.
    pub fn npc(&self) -> Option<&str> {
        self.npc.as_deref()
    }
}

/// Such as ``ana's `saturday/grind` ``, without the code.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = (!self.path.is_empty()).then(|| format!("`{}`", self.path.join("/")));
        let whose = Vec::from_iter(self.npc.clone().into_iter().chain(path)).join("'s ");
        let whose = Vec::from_iter([whose].into_iter().chain(self.with.clone())).join(" with ");
        match (&*whose, &self.promise) {
            ("", None) => f.write_str("the town"),
            ("", Some(promise)) => write!(f, "promise `{promise}`"),
            (whose, None) => f.write_str(whose),
            (whose, Some(promise)) => write!(f, "{whose} in promise `{promise}`"),
        }
    }
}
