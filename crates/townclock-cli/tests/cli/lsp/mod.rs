//! `townclock lsp`, as an editor talks to it.

mod assistance;
mod client;
mod diagnostics;
mod protocol;
mod renaming;

use std::fs;
use std::path::Path;

use crate::folder::Folder;
use crate::support::ROOT;

/// A lane that takes 30 minutes from end to end, and Ana, who walks it. `'` stands for `"`.
const DALE: [(&str, &str); 3] = [
    (
        "town/town.json",
        "{'format': 1, 'speed': 1, 'include': ['lane.json', 'npcs/*.json'],
 'facts': {'raining': false, 'mood': {'one_of': ['calm', 'wild']}},
 'conditions': {'wet': {'raining': true}},
 'routines': [{'id': 'indoors', 'blocks': [{'from': '00:00', 'to': '24:00', 'at': '@home'}]}],
 'templates': [{'id': 'local', 'state': {'hearts': 0}}],
 'story': [{'id': 'flood', 'when': {'mood': 'wild'}, 'say': 'lane/well'}]}",
    ),
    (
        "town/lane.json",
        "{'id': 'lane', 'grid': {'rows': ['...............................']},
 'places': {'hut': [0, 0], 'well': [30, 0]}}",
    ),
    (
        "town/npcs/ana.json",
        "{'id': 'ana', 'template': 'local', 'bindings': {'home': 'lane/hut'}, 'meta': {'note': 'lane/well'},
 'schedules': [{'id': 'rain', 'when': 'wet', 'use': 'indoors'}, {'id': 'day', 'blocks': [
  {'id': 'draw', 'from': '08:00', 'at': 'lane/well', 'activity': 'well'},
  {'id': 'rest', 'from': '12:00', 'at': '@home'}]}]}",
    ),
];
const TOWN: &str = DALE[0].0;
const LANE: &str = DALE[1].0;
const ANA: &str = DALE[2].0;

/// Its name needs escaping in a URI.
fn empty(name: &str) -> Folder {
    let folder = Folder(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("lsp é [{name}]")));
    _ = fs::remove_dir_all(&folder.0);
    folder
}

fn dale(name: &str) -> Folder {
    let folder = empty(name);
    DALE.iter().for_each(|(path, text)| folder.put(path, text));
    folder
}

/// The files under a folder of the repository, each with its path in that.
fn files_under(folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(Result::unwrap);
    let in_entry = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => files_under(&format!("{folder}/{name}"))
                .into_iter()
                .map(|(path, bytes)| (format!("{name}/{path}"), bytes))
                .collect(),
            false => vec![(name, fs::read(entry.path()).unwrap())],
        }
    };
    entries.flat_map(in_entry).collect()
}

impl Folder {
    /// `'` stands for `"`.
    fn put(&self, path: &str, text: &str) {
        self.write(path, text.replace('\'', "\""));
    }

    #[track_caller]
    fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.text(path).replace('"', "'");
        assert!(text.contains(old), "{path} has no {old}");
        self.put(path, &text.replacen(old, new, 1));
    }
}
