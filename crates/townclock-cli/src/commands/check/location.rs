//! Where a finding is, as services that show a repository need it.

use std::path::{Path, PathBuf};

use townclock::Issue;

use super::Args;

/// Makes paths relative to the Git repository that the command is run in, or else to the working folder.
pub struct Locations {
    root: PathBuf,
    /// Takes the findings that are in no file.
    town_file: PathBuf,
}

/// Part of one line. Columns count characters from 1, and `end_column` is just after it.
pub struct Location {
    pub path: RepositoryPath,
    pub line: u32,
    pub column: u32,
    pub end_column: u32,
}

/// It has `/` between its parts, and goes through no link.
pub struct RepositoryPath {
    pub text: String,
    /// If so, it is absolute.
    pub is_outside: bool,
}

impl Locations {
    pub fn new(args: &Args) -> Self {
        let (here, town) = (real(Path::new(".")), &args.town.path);
        let root = here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).into();
        Self { root, town_file: if town.is_dir() { town.join("town.json") } else { town.clone() } }
    }

    /// A finding about a whole file is put at its start.
    pub fn of(&self, issue: &Issue) -> Location {
        let file = if issue.file.is_empty() { &self.town_file } else { Path::new(&issue.file) };
        let marked = issue.excerpt.as_ref().map_or(0, |one| one.text[one.underline.clone()].chars().count());
        let (line, column) = (issue.line.max(1), issue.column.max(1));
        Location { path: self.path(file), line, column, end_column: column + marked as u32 }
    }

    pub fn path(&self, file: &Path) -> RepositoryPath {
        let file = real(file);
        let inside = file.strip_prefix(&self.root).ok();
        let text = inside.unwrap_or(&file).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        // Windows puts these before a real path.
        let text = text.replacen("//?/UNC/", "//", 1).replacen("//?/", "", 1);
        RepositoryPath { text, is_outside: inside.is_none() }
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
