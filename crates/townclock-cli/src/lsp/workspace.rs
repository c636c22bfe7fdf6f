//! The open files, and the towns that they belong to.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use lsp_types::{TextDocumentContentChangeEvent, Uri};

use super::Event;
use super::discovery::{Discovery, Setup, is_main_file};
use super::documents::{Document, Documents, Overlay};
use super::places::{Places, path_of_uri};
use super::project::Project;
use super::text::{Text, Units};
use crate::watch::resolve;

pub struct Workspace {
    pub documents: Documents,
    /// Each town and mod of which a file has been opened. A town comes before its mods.
    pub projects: Vec<Project>,
    pub discovery: Discovery,
    pub units: Units,
    pub events: Sender<Event>,
}

impl Workspace {
    pub fn files(&self) -> Overlay<'_> {
        Overlay::of(&self.documents)
    }

    pub fn places(&self) -> Places<'_> {
        Places::new(&self.documents, self.units)
    }

    pub fn open(&mut self, uri: Uri, text: String) {
        let Some(path) = path_of_uri(uri.as_str()) else { return };
        let (file, text) = (resolve(&path), Text::new(text.into(), self.units).into());
        let document = Document { uri, text, is_new: !file.exists() };
        self.note_difference(&file, &document);
        self.documents.insert(file, document);
        self.adopt(&path);
    }

    pub fn close(&mut self, uri: &Uri) {
        let file = path_of_uri(uri.as_str()).map(|path| resolve(&path));
        if let Some((file, document)) = file.and_then(|file| self.documents.remove_entry(&file)) {
            self.note_difference(&file, &document);
        }
    }

    /// A file's text now comes from the editor in place of the disk, or the other way round.
    fn note_difference(&mut self, file: &Path, Document { text, is_new, .. }: &Document) {
        // Other bytes may mean something else in the town's encoding.
        let is_same =
            text.body().is_ascii() && std::fs::read(file).is_ok_and(|saved| saved == text.body().as_bytes());
        for project in self.projects.iter_mut().filter(|_| !is_same) {
            project.findings.retain(|finding| finding.file != file);
            if *is_new { project.note_listing() } else { project.note_text(file) }
        }
    }

    pub fn save(&mut self, uri: &Uri) {
        let document = path_of_uri(uri.as_str()).and_then(|path| self.documents.get_mut(&resolve(&path)));
        document.into_iter().for_each(|document| document.is_new = false);
    }

    pub fn change(&mut self, uri: &Uri, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(path) = path_of_uri(uri.as_str()) else { return };
        let file = resolve(&path);
        let Some(document) = self.documents.get_mut(&file) else { return };
        for change in changes {
            let moved = change.range.filter(|old| old.start <= old.end);
            let moved = moved.map(|old| (old, Arc::make_mut(&mut document.text).replace(old, &change.text)));
            if change.range.is_none() {
                document.text = Text::new(change.text.into(), self.units).into();
            }
            for project in &mut self.projects {
                project.findings.retain_mut(|one| {
                    one.file != file || moved.is_some_and(|(old, end)| one.follow_edit(old, end))
                });
            }
        }
        self.projects.iter_mut().for_each(|project| project.note_text(&file));
        // It may just have become a town or a mod.
        if is_main_file(&path) && self.owner(&file).is_none() {
            self.adopt(&path);
        }
    }

    /// Reads whatever has changed.
    pub fn refresh(&mut self) {
        (0..self.projects.len()).for_each(|index| _ = self.refresh_project(index));
    }

    /// Returns whether anything has changed.
    pub fn refresh_project(&mut self, index: usize) -> bool {
        let (project, documents) = (&mut self.projects[index], &self.documents);
        // A mod may have come to need other mods.
        if let Some(folder) = project.setup.own_mod.as_ref().filter(|_| project.has_new_main_file()) {
            let town = self.discovery.of_town(project.setup.town_file.clone(), documents);
            let setup = self.discovery.with_mod(town, folder, documents);
            if setup.key() != project.key {
                project.read_as(setup, documents, self.units);
                return true;
            }
        }
        project.refresh(documents, self.units)
    }

    /// The first project that has a resolved file, and the file's path in it.
    pub fn owner(&self, file: &Path) -> Option<(&Project, String)> {
        self.projects.iter().find_map(|project| Some((project, project.path_of(file)?)))
    }

    /// Finds the town that a file belongs to, and begins to report on it.
    fn adopt(&mut self, path: &Path) {
        let file = resolve(path);
        self.refresh();
        if self.owner(&file).is_some() {
            return;
        }
        let near = self.discovery.around(path, &self.documents);
        if !near.into_iter().any(|setup| self.add_if(setup, &file)) {
            let mut far = self.discovery.all(&self.documents);
            far.retain(|setup| self.discovery.files_of(setup, &self.documents).contains(&file));
            _ = far.into_iter().any(|setup| self.add_if(setup, &file));
        }
    }

    /// Adds a project if it has the file, and returns whether it did.
    fn add_if(&mut self, setup: Setup, file: &Path) -> bool {
        let is_new = |setup: &Setup| self.projects.iter().all(|project| project.key != setup.key());
        let read = |setup, index| Project::read(setup, index, self.events.clone(), &self.documents);
        if !is_new(&setup) {
            return false;
        }
        let plain = Some(self.discovery.of_town(setup.town_file.clone(), &self.documents));
        let plain = plain.filter(|plain| is_new(plain) && plain.key() != setup.key());
        let project = read(setup, self.projects.len() + usize::from(plain.is_some()));
        if project.path_of(file).is_none() {
            return false;
        }
        for mut project in plain.map(|plain| read(plain, self.projects.len())).into_iter().chain([project]) {
            project.report(&self.documents, self.units);
            project.setup.town_file.parent().inspect(|folder| self.discovery.add_town(folder));
            self.projects.push(project);
        }
        true
    }
}
