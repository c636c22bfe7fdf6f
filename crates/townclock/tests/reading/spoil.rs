//! Small towns in memory, and what one change to them does.

use std::collections::BTreeMap;

use townclock::{Content, Issues, Town};

#[derive(Clone)]
pub struct Folder(BTreeMap<&'static str, Vec<u8>>);

impl Folder {
    /// One of the files is `town.json`. Each folder with a `mod.json` is loaded as a mod, in order of name.
    pub fn new(files: &[(&'static str, &str)]) -> Self {
        Self(files.iter().map(|&(path, text)| (path, text.into())).collect())
    }

    pub fn with(&self, path: &'static str, bytes: impl Into<Vec<u8>>) -> Self {
        let mut files = self.0.clone();
        files.insert(path, bytes.into());
        Self(files)
    }

    /// Changes the first `old` in a file.
    pub fn change(&self, path: &'static str, old: &str, new: &str) -> Self {
        let text = str::from_utf8(&self.0[path]).unwrap();
        assert!(text.contains(old), "{path} lacks {old}");
        self.with(path, text.replacen(old, new, 1))
    }

    pub fn read(&self) -> Result<Content, Issues> {
        let mods = Vec::from_iter(self.0.keys().filter_map(|path| path.strip_suffix("/mod.json")));
        Content::read_with_mods(&self.0, "town.json", &mods)
    }

    /// It must read with no warning.
    #[track_caller]
    pub fn town(&self) -> Town {
        let content = self.read().unwrap();
        assert_eq!(content.warnings(), []);
        Town::new(content).unwrap()
    }

    /// A new game's hash, which covers the content's too.
    #[track_caller]
    pub fn hash(&self) -> u64 {
        self.town().hash()
    }

    /// Its errors and warnings, as they are shown.
    pub fn issues(&self) -> Vec<String> {
        let issues = self.read().map_or_else(|issues| issues.to_vec(), |content| content.warnings().to_vec());
        issues.iter().map(ToString::to_string).collect()
    }

    /// It must raise one issue, which shows all of the words given.
    #[track_caller]
    pub fn says(&self, words: &[&str]) {
        let issues = self.issues();
        assert!(
            matches!(&issues[..], [only] if words.iter().all(|words| only.contains(words))),
            "{issues:#?}"
        );
    }

    /// Each change to the file must raise one issue, which shows the words given.
    #[track_caller]
    pub fn raises(&self, path: &'static str, cases: &[(&str, &str, &str)]) {
        let failures = cases.iter().filter_map(|&(old, new, words)| {
            let shown = self.change(path, old, new).issues();
            (!matches!(&shown[..], [only] if only.contains(words))).then(|| format!("{new}: {shown:#?}"))
        });
        let failures: Vec<String> = failures.collect();
        assert!(failures.is_empty(), "{}", failures.join("\n"));
    }
}

/// Each stay of her first day, as `08:00 lane/shop`, by the time at which its block is due.
pub fn stays(town: &Town, npc: &str) -> Vec<String> {
    let stays = town.day(npc).unwrap().filter(|step| step.state() == townclock::State::Performing);
    let due = |step: &townclock::Step| {
        town.calendar().format_moment(step.due().unwrap().max(townclock::Moment::START))
    };
    stays.map(|step| format!("{} {}", &due(&step)[2..], step.place().unwrap())).collect()
}

/// Of the shortest way, if there is one.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub fn cost(town: &Town, from: &str, to: &str) -> Option<f64> {
    town.route(from, to).unwrap().map(|route| route.cost)
}

/// A world's walls as `#`, with a space between rows.
#[cfg(any(feature = "ldtk", feature = "tiled"))]
pub fn drawn(town: &Town, world: &str, columns: std::ops::Range<i32>, rows: std::ops::Range<i32>) -> String {
    let letter = |at: String| if town.route(&*at, &*at).is_ok() { '.' } else { '#' };
    let row = |y| columns.clone().map(|x| letter(format!("{world}/{x},{y}"))).collect::<String>();
    rows.map(row).collect::<Vec<_>>().join(" ")
}
