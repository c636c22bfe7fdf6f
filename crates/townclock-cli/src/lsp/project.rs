//! One town with its mods, kept up to date as its files change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use townclock::Issue;
use townclock::tools::language::Analysis;

use super::Event;
use super::diagnostics::Problem;
use super::discovery::{Setup, is_main_file};
use super::documents::{Documents, Overlay};
use super::places::Places;
use super::prover::Prover;
use super::reads::{Change, Reads};
use super::text::Units;
use crate::watch::resolve;

pub struct Project {
    pub setup: Setup,
    pub key: Vec<PathBuf>,
    pub analysis: Analysis,
    /// What reading found.
    pub problems: Vec<Problem>,
    /// What the last proof found. They stay, and move with the text, until the next proof.
    pub findings: Vec<Problem>,
    /// Whether the findings are of the town as it stands.
    pub is_proved: bool,
    reads: Reads,
    /// The files that have changed since it was read. It is `None` if files have come or gone.
    changed: Option<BTreeSet<String>>,
    prover: Prover,
    index: usize,
    events: Sender<Event>,
}

impl Project {
    /// `index` is the one that it will have in the workspace. It reports nothing until [`report`](Self::report) is called.
    pub fn read(setup: Setup, index: usize, events: Sender<Event>, documents: &Documents) -> Self {
        let (reads, sender) = (watch(&setup, index, &events), events.clone());
        Self {
            key: setup.key(),
            analysis: setup.read(&Overlay { documents, reads: Some(&reads) }),
            problems: Vec::new(),
            findings: Vec::new(),
            is_proved: false,
            changed: Some(BTreeSet::new()),
            prover: Prover::start(move |version, findings| {
                _ = sender.send(Event::Proved { project: index, version, findings })
            }),
            setup,
            reads,
            index,
            events,
        }
    }

    /// A file's path as the town has it, if it is one of the town's.
    pub fn path_of(&self, file: &Path) -> Option<String> {
        let is_still_read = |path: &String| {
            self.analysis.content().is_none_or(|content| content.files().any(|own| own == path))
        };
        self.reads.path_of(file).filter(is_still_read)
    }

    pub fn note_text(&mut self, file: &Path) {
        if let Some(path) = self.reads.path_of(file) {
            self.changed.iter_mut().for_each(|changed| _ = changed.insert(path.clone()));
            self.outdate_proof();
        }
    }

    pub fn note_listing(&mut self) {
        self.changed = None;
        self.outdate_proof();
    }

    pub fn note_disk(&mut self, event: &notify::Event, documents: &Documents) {
        for file in &event.paths {
            match self.reads.change(event.kind, file) {
                Change::Nothing => continue,
                Change::Text => self.note_text(file),
                Change::Listing => self.note_listing(),
            }
            self.findings.retain(|finding| finding.file != *file || documents.contains_key(file));
        }
    }

    /// Whether its town file or a manifest may have changed since it was read.
    pub fn has_new_main_file(&self) -> bool {
        self.changed.as_ref().is_none_or(|changed| changed.iter().any(|path| is_main_file(Path::new(path))))
    }

    fn outdate_proof(&mut self) {
        self.is_proved = false;
        self.prover.cancel();
    }

    /// Reads what has changed, and returns whether anything has.
    pub fn refresh(&mut self, documents: &Documents, units: Units) -> bool {
        let changed = self.changed.replace(BTreeSet::new());
        if changed.as_ref().is_some_and(BTreeSet::is_empty) {
            return false;
        }
        // A watch ends when its folder is deleted, so it begins anew when files have come or gone.
        let earlier = changed
            .is_none()
            .then(|| std::mem::replace(&mut self.reads, watch(&self.setup, self.index, &self.events)));
        self.analysis.read_again(&Overlay { documents, reads: Some(&self.reads) }, changed);
        // The files that a broken one hides are still the town's.
        let hidden = earlier.filter(|_| self.analysis.content().is_none()).map(Reads::into_files);
        hidden.iter().flatten().for_each(|(file, path)| self.reads.add_file(file, path));
        self.report(documents, units);
        true
    }

    /// Reads it with other mods from now on.
    pub fn read_as(&mut self, setup: Setup, documents: &Documents, units: Units) {
        self.reads = watch(&setup, self.index, &self.events);
        self.analysis = setup.read(&Overlay { documents, reads: Some(&self.reads) });
        (self.key, self.setup, self.changed) = (setup.key(), setup, Some(BTreeSet::new()));
        self.report(documents, units);
    }

    /// Takes up what reading found, and starts the proof.
    pub fn report(&mut self, documents: &Documents, units: Units) {
        let is_missing = |file: PathBuf| !file.exists() && !documents.contains_key(&resolve(&file));
        // Another branch may lack the whole town.
        if self.analysis.content().is_none() && self.setup.main_files().any(is_missing) {
            return (self.problems, self.findings) = Default::default();
        }
        self.problems = self.placed(self.analysis.issues().to_vec(), documents, units);
        self.analysis.content().into_iter().for_each(|content| self.prover.prove(content.clone()));
    }

    pub fn take_proof(&mut self, version: u64, findings: Vec<Issue>, documents: &Documents, units: Units) {
        if version == self.prover.version() {
            (self.findings, self.is_proved) = (self.placed(findings, documents, units), true);
        }
    }

    fn placed(&self, issues: Vec<Issue>, documents: &Documents, units: Units) -> Vec<Problem> {
        let mut places = Places::new(documents, units);
        issues
            .into_iter()
            .map(|issue| Problem::new(issue, &self.analysis, &mut places, &Overlay::of(documents)))
            .collect()
    }
}

fn watch(setup: &Setup, project: usize, events: &Sender<Event>) -> Reads {
    let events = events.clone();
    Reads::watched(&setup.town_file, move |event| _ = events.send(Event::Disk { project, event }))
}
