//! What `check --watch` notices. The viewer reloads by the same code.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::command;

const TOWN: &str = r#"{"format": 1, "include": ["npcs/*.json", "../shared/world.json"]}"#;
const BASELINE: &str = r#"{"townclock_baseline": 1, "accepted": []}"#;
const WORLD: &str = r#"{"worlds": [{"id": "inn", "places": ["bar"]}]}"#;

fn npc(id: &str) -> String {
    format!(
        r#"{{"npcs": [{{"id": "{id}", "schedules": [{{"blocks": [{{"from": "06:00", "at": "inn/bar"}}]}}]}}]}}"#
    )
}

/// A running `check --watch` of `town/` in a folder of its own.
struct Watch {
    root: PathBuf,
    child: Child,
    reports: Receiver<String>,
}

impl Watch {
    fn start(name: &str) -> Self {
        Self::start_with(name, &[])
    }

    fn start_with(name: &str, options: &[&str]) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        _ = fs::remove_dir_all(&root);
        for (path, text) in
            [("town/town.json", TOWN), ("shared/world.json", WORLD), ("town/npcs/a.json", &npc("ada"))]
        {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        }
        fs::write(root.join("baseline"), BASELINE).unwrap();
        let mut child = command(&["check", "town", "--watch", "--json"])
            .args(options)
            .current_dir(&root)
            .spawn()
            .unwrap();
        let (stdout, (sender, reports)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut notes = BufReader::new(child.stderr.as_mut().unwrap()).lines();
        assert!(notes.any(|note| note.unwrap().starts_with("Watching")));
        let watch = Self { root, child, reports };
        watch.expect(r#""npc":"ada""#);
        watch
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.root.join(path), text).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.root.join(from), self.root.join(to)).unwrap();
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        let report = self.reports.recv_timeout(Duration::from_secs(30)).unwrap();
        assert!(report.contains(text), "wanted `{text}`: {report}");
    }

    #[track_caller]
    fn expect_no_report(&self) {
        assert_eq!(self.reports.recv_timeout(Duration::from_secs(1)).ok(), None);
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn a_save_by_rename_is_noticed_each_time() {
    let watch = Watch::start("watch-rename");
    for id in ["bea", "cal"] {
        watch.write("town/npcs/a.tmp", &npc(id));
        watch.rename("town/npcs/a.tmp", "town/npcs/a.json");
        watch.expect(&format!(r#""npc":"{id}""#));
    }
}

#[test]
fn a_burst_of_new_files_is_one_check_and_other_files_are_none() {
    let watch = Watch::start("watch-burst");
    for index in 0..10 {
        watch.write(&format!("town/npcs/{index}.json"), &npc(&format!("new{index}")));
    }
    watch.expect(r#""npc":"new9""#);
    for path in ["town/notes.txt", "town/.hidden.json", "shared/unused.json"] {
        watch.write(path, "{}");
    }
    watch.expect_no_report();
}

#[test]
fn a_file_or_a_folder_that_goes_and_comes_back_is_noticed() {
    let watch = Watch::start("watch-return");
    fs::remove_file(watch.root.join("shared/world.json")).unwrap();
    watch.expect("world.json");
    watch.write("shared/world.json", WORLD);
    watch.expect(r#"{"issues":[],"#);

    watch.rename("town", "elsewhere");
    watch.expect("there is no town");
    watch.rename("elsewhere", "town");
    watch.expect(r#"{"issues":[],"#);
    watch.write("town/npcs/b.json", &npc("bea"));
    watch.expect(r#""npc":"bea""#);
}

#[test]
fn a_baseline_is_read_again_when_it_changes() {
    let watch = Watch::start_with("watch-baseline", &["--baseline", "baseline"]);
    watch.write("baseline", &BASELINE.replace("[]", r#"[{"code": "gap"}]"#));
    watch.expect(r#""gone":[{"code":"gap"}]"#);
}
