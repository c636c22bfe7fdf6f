//! Reading a town from files that take time to arrive, as they do in a browser or from an asset server.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use crate::{Content, Files, Issues};

/// The files and folders that have arrived so far.
///
/// The reader cannot wait for a file, and which it needs depends on those before. So it is run in rounds: each names
/// all that it lacked, and the host fetches those together. A town takes a round for each level of its includes.
#[derive(Default)]
pub struct FetchedFiles {
    files: BTreeMap<String, io::Result<Vec<u8>>>,
    folders: BTreeMap<String, io::Result<Vec<String>>>,
}

/// What a round lacked.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// Paths, as [`Files::read`] takes them.
    pub files: BTreeSet<String>,
    /// Folders, as [`Files::list`] takes them.
    pub folders: BTreeSet<String>,
}

impl FetchedFiles {
    /// Takes what came of reading a file.
    pub fn add_file(&mut self, path: String, bytes: io::Result<Vec<u8>>) {
        self.files.insert(path, bytes);
    }

    /// Takes what came of listing a folder.
    pub fn add_folder(&mut self, folder: String, names: io::Result<Vec<String>>) {
        self.folders.insert(folder, names);
    }

    /// What [`Content::read_with_mods`] gives, once all that it asks for is here.
    ///
    /// # Errors
    /// What must be added before the next try.
    pub fn read_town(&self, path: &str, mods: &[String]) -> Result<Result<Content, Issues>, Wanted> {
        let round = Round { fetched: self, wanted: RefCell::default() };
        let content = Content::read_with_mods(&round, path, mods);
        let wanted = round.wanted.into_inner();
        if wanted == Wanted::default() { Ok(content) } else { Err(wanted) }
    }
}

struct Round<'a> {
    fetched: &'a FetchedFiles,
    wanted: RefCell<Wanted>,
}

impl Files for Round<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        look_up(&self.fetched.files, path, &mut self.wanted.borrow_mut().files)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        look_up(&self.fetched.folders, folder, &mut self.wanted.borrow_mut().folders)
    }
}

fn look_up<T: Clone>(
    arrived: &BTreeMap<String, io::Result<T>>,
    path: &str,
    wanted: &mut BTreeSet<String>,
) -> io::Result<T> {
    match arrived.get(path) {
        Some(Ok(found)) => Ok(found.clone()),
        Some(Err(error)) => Err(io::Error::new(error.kind(), error.to_string())),
        None => {
            wanted.insert(path.into());
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_rounds(files: &BTreeMap<&str, &str>) -> (Result<Content, Issues>, usize) {
        let mut fetched = FetchedFiles::default();
        for rounds in 1.. {
            let Wanted { files: paths, folders } = match fetched.read_town("t/town.json", &[]) {
                Ok(content) => return (content, rounds),
                Err(wanted) => wanted,
            };
            paths.into_iter().for_each(|path| fetched.add_file(path.clone(), files.read(&path)));
            folders.into_iter().for_each(|path| fetched.add_folder(path.clone(), files.list(&path)));
        }
        unreachable!()
    }

    #[test]
    fn rounds_give_what_one_reading_gives_and_fetch_a_level_at_a_time() {
        let mut files = BTreeMap::from([
            ("t/town.json", r#"{"format": 1, "include": ["inn.json", "worlds/*.json"]}"#),
            ("t/inn.json", r#"{"id": "inn", "places": ["bar"]}"#),
            ("t/worlds/a.json", r#"{"id": "a", "places": ["bar"]}"#),
            ("t/worlds/b.json", r#"{"id": "b", "places": ["bar"]}"#),
        ]);
        let (content, rounds) = in_rounds(&files);
        assert_eq!((Vec::from_iter(content.unwrap().worlds()), rounds), (vec!["inn", "a", "b"], 4));

        files.remove("t/inn.json");
        assert_eq!(in_rounds(&files).0.unwrap_err(), Content::read(&files, "t/town.json").unwrap_err());
    }
}
