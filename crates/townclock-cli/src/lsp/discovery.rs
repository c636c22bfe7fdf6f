//! Finds towns and mods, and which town each mod is for.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use townclock::Files;
use townclock::tools::language::{Analysis, is_town_file, mod_ids};

use super::documents::{Documents, Overlay};
use super::places::as_text;
use super::reads::Reads;
use crate::watch::resolve;

const TOWN_FILE: &str = "town.json";
const MOD_FILE: &str = "mod.json";
/// The search of a workspace ends after so many folders. The nearest to its roots come first.
const MOST_FOLDERS: usize = 20_000;
const SKIPPED_FOLDERS: [&str; 2] = ["node_modules", "target"];
/// A folder with one of these is a project's.
const PROJECT_MARKERS: [&str; 4] = ["project.godot", ".git", "Cargo.toml", "package.json"];
const ANY_DEPTH: usize = usize::MAX;
/// With no project, the folder above a town's is searched this deep, which reaches `mods/inn`.
const DEPTH_BESIDE: usize = 2;

/// From the command line, or from the editor's `initializationOptions`.
#[derive(Clone, Default, serde::Deserialize)]
#[serde(default)]
pub struct Settings {
    pub town: Option<PathBuf>,
    pub mods: Vec<PathBuf>,
}

/// A town, with the mods that it is read with.
#[derive(Clone)]
pub struct Setup {
    pub town_file: PathBuf,
    pub mods: Vec<PathBuf>,
    /// The folder of the mod for whose sake it is read.
    pub own_mod: Option<PathBuf>,
}

pub struct Discovery {
    /// The folders to search, each with how deep.
    roots: Vec<(PathBuf, usize)>,
    /// Its paths are absolute, and its town is a file.
    settings: Settings,
    found: OnceCell<Found>,
    /// The files of each setup that has been looked into, by its [`key`](Setup::key).
    files: BTreeMap<Vec<PathBuf>, BTreeSet<PathBuf>>,
}

#[derive(Default)]
struct Found {
    town_files: Vec<PathBuf>,
    mod_folders: Vec<PathBuf>,
}

impl Setup {
    /// It is the same for all spellings of the same paths.
    pub fn key(&self) -> Vec<PathBuf> {
        [&self.town_file].into_iter().chain(&self.mods).map(|path| resolve(path)).collect()
    }

    pub fn read(&self, files: &dyn Files) -> Analysis {
        Analysis::new(
            files,
            as_text(&self.town_file),
            self.mods.iter().map(|folder| as_text(folder)).collect(),
        )
    }

    /// Its town file and its mods' manifests.
    pub fn main_files(&self) -> impl Iterator<Item = PathBuf> {
        self.mods.iter().map(|folder| folder.join(MOD_FILE)).chain([self.town_file.clone()])
    }
}

/// Whether a file's name is that of a town file or a mod's manifest.
pub fn is_main_file(path: &Path) -> bool {
    path.ends_with(TOWN_FILE) || path.ends_with(MOD_FILE)
}

impl Discovery {
    /// # Errors
    /// If the settings name what is not there.
    pub fn new(roots: Vec<PathBuf>, Settings { town, mods }: Settings) -> Result<Self, String> {
        let base = roots.first().cloned().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let file_at = |path: PathBuf, name: &str| {
            let path = PathBuf::from(
                Overlay::of(&Documents::new())
                    .join(&format!("{}/", as_text(&base).trim_end_matches('/')), &as_text(&path)),
            );
            let file = if path.is_file() { path } else { path.join(name) };
            if file.is_file() { Ok(file) } else { Err(format!("there is no file {}", file.display())) }
        };
        let mods = mods.into_iter().map(|path| file_at(path, MOD_FILE).map(|file| file.with_file_name("")));
        let town = town.map(|path| file_at(path, TOWN_FILE)).transpose()?;
        let settings = Settings { mods: mods.collect::<Result<_, _>>()?, town };
        let roots = roots.into_iter().map(|root| (root, ANY_DEPTH)).collect();
        Ok(Self { roots, settings, found: OnceCell::new(), files: BTreeMap::new() })
    }

    /// Has a town's folder and its project searched too, since the editor's root may leave out the mods.
    pub fn add_town(&mut self, folder: &Path) {
        self.add_root(folder, ANY_DEPTH);
        if !self.add_project_of(folder)
            && let Some(above) = folder.parent()
        {
            self.add_root(above, DEPTH_BESIDE);
        }
    }

    /// Returns whether the folder is in a project.
    fn add_project_of(&mut self, folder: &Path) -> bool {
        // A `.git` in the home folder is for its settings.
        let home = std::env::home_dir();
        let mut above = folder.ancestors().take_while(|above| Some(*above) != home.as_deref());
        let is_project = |above: &&Path| PROJECT_MARKERS.iter().any(|name| above.join(name).exists());
        let Some(project) = above.find(is_project) else { return false };
        // What lies in its `target` or the like is no part of it.
        if !folder.iter().skip(project.iter().count()).any(is_skipped) {
            self.add_root(project, ANY_DEPTH);
        }
        true
    }

    fn add_root(&mut self, folder: &Path, depth: usize) {
        let covers = |(root, reach): &(PathBuf, usize)| {
            (*reach == ANY_DEPTH && folder.starts_with(root)) || (root == folder && *reach == depth)
        };
        if !self.roots.iter().any(covers) {
            self.roots.push((folder.into(), depth));
            self.found.take();
        }
    }

    /// The next question searches the workspace again.
    pub fn forget(&mut self) {
        self.found.take();
        self.files.clear();
    }

    /// The towns and mods in the folders above a file, the nearest first.
    pub fn around(&mut self, file: &Path, documents: &Documents) -> Vec<Setup> {
        // A mod may be a repository of its own, so its town's project is above it.
        let own_mod = file.ancestors().skip(1).find(|folder| ids_of_mod(folder, documents).is_some());
        if let Some(above) = own_mod.and_then(Path::parent) {
            self.add_project_of(above);
        }
        let in_folder = |folder: &Path| {
            let town_file = Some(folder.join(TOWN_FILE)).filter(|file| is_town(file, documents));
            town_file
                .map(|file| self.of_town(file, documents))
                .into_iter()
                .chain(self.of_mod(folder, documents))
        };
        file.ancestors().skip(1).flat_map(in_folder).collect()
    }

    /// Every town of the workspace, and then every mod.
    pub fn all(&self, documents: &Documents) -> Vec<Setup> {
        let towns = self.towns(documents).into_iter().map(|file| self.of_town(file, documents));
        let folders = self.found().mod_folders.iter().chain(&self.settings.mods);
        towns.chain(folders.filter_map(|folder| self.of_mod(folder, documents))).collect()
    }

    /// The files that a setup read when it was first asked about.
    pub fn files_of(&mut self, setup: &Setup, documents: &Documents) -> &BTreeSet<PathBuf> {
        self.files.entry(setup.key()).or_insert_with(|| {
            let reads = Reads::default();
            setup.read(&Overlay { documents, reads: Some(&reads) });
            reads.into_files().into_keys().collect()
        })
    }

    /// A town has the mods of the settings if it is theirs.
    pub fn of_town(&self, town_file: PathBuf, documents: &Documents) -> Setup {
        let Settings { town, mods } = &self.settings;
        let theirs = town.clone().or_else(|| self.town_for(mods.first()?, documents));
        let is_theirs = theirs.is_some_and(|theirs| resolve(&theirs) == resolve(&town_file));
        Setup { town_file, mods: if is_theirs { mods.clone() } else { Vec::new() }, own_mod: None }
    }

    fn of_mod(&self, folder: &Path, documents: &Documents) -> Option<Setup> {
        ids_of_mod(folder, documents)?;
        let is_set = self.settings.mods.iter().any(|set| resolve(set) == resolve(folder));
        let town_file =
            self.settings.town.clone().filter(|_| is_set).or_else(|| self.town_for(folder, documents))?;
        Some(self.with_mod(self.of_town(town_file, documents), folder, documents))
    }

    /// Adds a mod, with those that it comes after if they can be found.
    pub fn with_mod(&self, mut setup: Setup, folder: &Path, documents: &Documents) -> Setup {
        let mut wanted = vec![folder.to_owned()];
        while let Some(folder) = wanted.pop() {
            if setup.mods.iter().any(|listed| resolve(listed) == resolve(&folder)) {
                continue;
            }
            for id in ids_of_mod(&folder, documents).map(|(_, earlier)| earlier).unwrap_or_default() {
                let known =
                    setup.mods.iter().chain(&self.found().mod_folders).cloned().chain(beside(&folder));
                let named =
                    known.filter(|other| ids_of_mod(other, documents).is_some_and(|(own, _)| own == id));
                wanted.extend(
                    named.min_by_key(|other| (!setup.mods.contains(other), distance(&folder, other))),
                );
            }
            setup.mods.push(folder);
        }
        Setup { own_mod: Some(folder.into()), ..setup }
    }

    /// A mod is for the town that it lies in, or else for the nearest. Of several as near, it is for the one that it fits best.
    fn town_for(&self, folder: &Path, documents: &Documents) -> Option<PathBuf> {
        let mut above = folder.ancestors().map(|above| above.join(TOWN_FILE));
        if let Some(file) = above.find(|file| is_town(file, documents)) {
            return Some(file);
        }
        let mut towns = self.towns(documents);
        let neighbours = folder.ancestors().take(2).flat_map(beside).map(|other| other.join(TOWN_FILE));
        towns.extend(
            neighbours.filter(|file| is_town(file, documents) && !towns.contains(file)).collect::<Vec<_>>(),
        );
        let least = towns.iter().map(|file| distance(folder, file)).min();
        towns.retain(|file| Some(distance(folder, file)) == least);
        let misfits = |town_file: &&PathBuf| {
            let setup = self.with_mod(
                Setup { town_file: town_file.into(), mods: Vec::new(), own_mod: None },
                folder,
                documents,
            );
            setup.read(&Overlay::of(documents)).issues().iter().filter(|issue| issue.mod_id.is_some()).count()
        };
        if towns.len() > 1 { towns.iter().min_by_key(misfits).cloned() } else { towns.pop() }
    }

    fn towns(&self, documents: &Documents) -> Vec<PathBuf> {
        let found = self.found().town_files.iter().filter(|file| is_town(file, documents));
        self.settings.town.iter().chain(found).cloned().collect()
    }

    fn found(&self) -> &Found {
        self.found.get_or_init(|| {
            let (mut found, mut folders, mut next) = (Found::default(), self.roots.clone(), 0);
            let mut seen = BTreeSet::new();
            while let Some((folder, depth)) = folders.get(next).filter(|_| next < MOST_FOLDERS).cloned() {
                // One root may lie in another.
                if seen.insert(folder.clone()) {
                    found.town_files.extend(Some(folder.join(TOWN_FILE)).filter(|file| file.is_file()));
                    found.mod_folders.extend(folder.join(MOD_FILE).is_file().then(|| folder.clone()));
                }
                if depth > 0 {
                    folders.extend(subfolders(&folder).into_iter().map(|inner| (inner, depth - 1)));
                }
                next += 1;
            }
            found
        })
    }
}

fn read(file: &Path, documents: &Documents) -> Option<Vec<u8>> {
    Overlay::of(documents).read(&as_text(file)).ok()
}

fn is_town(file: &Path, documents: &Documents) -> bool {
    read(file, documents).is_some_and(|bytes| is_town_file(&bytes))
}

fn ids_of_mod(folder: &Path, documents: &Documents) -> Option<(String, Vec<String>)> {
    mod_ids(&read(&folder.join(MOD_FILE), documents)?)
}

/// How many folders up from `folder` the way to a path leads.
fn distance(folder: &Path, path: &Path) -> usize {
    folder.ancestors().take_while(|above| !path.starts_with(above)).count()
}

fn beside(folder: &Path) -> Vec<PathBuf> {
    folder.parent().map(subfolders).unwrap_or_default()
}

/// It follows no link, since one may lead in a circle.
fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let is_searched = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir()) && !is_skipped(&entry.file_name())
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    BTreeSet::from_iter(entries.filter(is_searched).map(|entry| entry.path())).into_iter().collect()
}

fn is_skipped(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.starts_with('.') || SKIPPED_FOLDERS.contains(&&*name)
}
