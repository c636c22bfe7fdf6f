//! A town in a folder of its own, for the tests of `check`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Reply, command, feed};

pub struct Folder(pub PathBuf);

impl Folder {
    /// It is the root of a repository, and has `town/town.json`. Each test must use a name of its own.
    pub fn with_town(name: &str, sections: &str) -> Self {
        let folder = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("check-{name}")));
        _ = fs::remove_dir_all(&folder.0);
        fs::create_dir_all(folder.0.join(".git")).unwrap();
        folder.write("town/town.json", town(sections));
        folder
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.0.join(path).parent().unwrap()).unwrap();
        fs::write(self.0.join(path), bytes).unwrap();
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.join(path)).unwrap()
    }

    pub fn text(&self, path: &str) -> String {
        String::from_utf8(self.bytes(path)).unwrap()
    }

    /// `townclock check town`, with more words.
    pub fn check(&self, options: &str) -> Reply {
        self.call_in("", &format!("check town {options}"))
    }

    pub fn call_in(&self, inner: &str, words: &str) -> Reply {
        feed(command(&Vec::from_iter(words.split_whitespace())).current_dir(self.0.join(inner)), "")
    }
}

/// A lane of 31 cells that are walked at one a minute, and more sections in which `'` stands for `"`.
pub fn town(sections: &str) -> String {
    let rows = format!("'{}'", ".".repeat(31));
    let lane = format!("{{'id': 'lane', 'grid': {{'rows': [{}]}}}}", [&*rows; 20].join(", "));
    format!("{{'format': 1, 'speed': 1, 'worlds': [{lane}],\n{sections}}}\n").replace('\'', "\"")
}

/// Blocks on one row of the lane, which leave 20 minutes for a walk of 30 at `hour`. At hour 0 she cannot leave earlier.
pub fn hurry(row: usize, hour: u32) -> String {
    format!(
        "[{{'from': '{hour:02}:00', 'at': 'lane/30,{row}'}}, {{'from': '{hour:02}:20', 'at': 'lane/0,{row}'}}]"
    )
}

pub fn npc(id: &str, blocks: &str) -> String {
    format!("{{'id': '{id}', 'schedules': [{{'id': 'day', 'blocks': {blocks}}}]}}")
}

/// The section `npcs`, with a line for each.
pub fn npcs(all: &[String]) -> String {
    format!("'npcs': [\n{}]", all.join(",\n"))
}

impl Reply {
    #[track_caller]
    pub fn says(&self, code: i32, text: &str) -> &Self {
        assert!(
            self.code == code && self.stdout.contains(text),
            "wanted {code} and `{text}`: {}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}
