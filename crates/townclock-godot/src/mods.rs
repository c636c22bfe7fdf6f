//! Finding mods, and reading a town without those that are broken: a player's mod must not stop the game.

use godot::prelude::*;
use townclock::{Content, Files, Issue, Severity};

use crate::convert;

/// A mod that was left out.
pub struct Skipped {
    folder: String,
    pub errors: Vec<Issue>,
}

impl Skipped {
    pub fn record(&self) -> VarDictionary {
        let errors = Vec::from_iter(self.errors.iter().map(Issue::to_string)).join("\n");
        convert::record([
            ("folder", self.folder.to_variant()),
            ("issues", convert::dictionaries(self.errors.iter(), convert::issue).to_variant()),
            ("text", format!("the mod in {} is left out:\n{errors}", self.folder).to_variant()),
        ])
    }
}

pub struct Reading {
    pub content: Result<Content, Vec<Issue>>,
    /// Of the mods that the content has.
    pub folders: Vec<String>,
    pub skipped: Vec<Skipped>,
}

/// The folders that are named, and then the subfolders of those to search, each once.
pub fn find(files: &dyn Files, named: &PackedStringArray, searched: &PackedStringArray) -> Vec<String> {
    let tidy = |folders: &PackedStringArray| {
        let given = folders.as_slice().iter().filter(|folder| !folder.is_empty());
        Vec::from_iter(given.map(|folder| folder.simplify_path().path_join("").to_string()))
    };
    let mut all = tidy(named);
    for parent in tidy(searched) {
        let mut names = files.list(&parent).unwrap_or_default();
        names.sort();
        all.extend(names.iter().filter(|name| name.ends_with('/')).map(|name| format!("{parent}{name}")));
    }
    let once = indexmap::IndexSet::<String>::from_iter(all);
    once.iter().map(|folder| folder.strip_suffix('/').unwrap_or(folder).to_owned()).collect()
}

/// Reads the town with as many of the mods as it can have. It fails if one in `required` is broken.
pub fn read_town(files: &dyn Files, path: &str, mut folders: Vec<String>, required: &[String]) -> Reading {
    let read = |folders: &[String]| Content::read_with_mods(files, path, folders).map_err(|all| all.to_vec());
    let (mut content, mut skipped) = (read(&folders), Vec::new());
    if content.is_err()
        && !folders.is_empty()
        && let Err(issues) = read(&[])
    {
        return Reading { content: Err(issues), folders, skipped };
    }
    while let Err(issues) = &content {
        let mut faulty = Vec::from_iter(folders.iter().filter_map(|folder| with_own_errors(folder, issues)));
        if faulty.is_empty() {
            faulty = that_do_not_fit(&folders, read);
        }
        if faulty.is_empty() || faulty.iter().any(|faulty| required.contains(&faulty.folder)) {
            break;
        }
        folders.retain(|folder| faulty.iter().all(|faulty| faulty.folder != *folder));
        skipped.extend(faulty);
        content = read(&folders);
    }
    Reading { content, folders, skipped }
}

fn errors(issues: &[Issue]) -> impl Iterator<Item = &Issue> {
    issues.iter().filter(|issue| issue.severity == Severity::Error)
}

fn with_own_errors(folder: &str, issues: &[Issue]) -> Option<Skipped> {
    let inside = format!("{folder}/");
    let is_own = |issue: &&Issue| issue.file.starts_with(&inside);
    let errors = Vec::from_iter(errors(issues).filter(is_own).cloned());
    (!errors.is_empty()).then(|| Skipped { folder: folder.into(), errors })
}

/// For errors in the town's own files, as when a mod removes a place. It adds the mods one at a time, and
/// goes round again, since one may need a later one.
fn that_do_not_fit(
    folders: &[String],
    read: impl Fn(&[String]) -> Result<Content, Vec<Issue>>,
) -> Vec<Skipped> {
    let mut fitting = Vec::<&String>::new();
    loop {
        let (before, mut rest) = (fitting.len(), Vec::new());
        for folder in folders {
            if fitting.contains(&folder) {
                continue;
            }
            let tried = folders.iter().filter(|other| *other == folder || fitting.contains(other));
            match read(&Vec::from_iter(tried.cloned())) {
                Ok(_) => fitting.push(folder),
                Err(issues) => {
                    rest.push(Skipped { folder: folder.clone(), errors: errors(&issues).cloned().collect() });
                }
            }
        }
        if fitting.len() == before {
            return rest;
        }
    }
}
