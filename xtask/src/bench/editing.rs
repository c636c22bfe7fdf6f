//! Times what follows an edit, in the viewer and in the language server, beside reading and compiling the town cold.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use townclock::tools::editing::{Change, Edited};
use townclock::tools::{self, NewGame};
use townclock::{CheckMemory, CheckOptions, Content, Files, Moment, Options, Town};

use super::city::{City, Extras};
use super::grids::Ground;
use super::table::{self, Reach};
use super::{proof, timed};

/// Each edits another NPC, and the median counts.
const ROUNDS: usize = 11;
const TARGET: Reach = Reach::AtMost(0.2);
const LATER_DAY: u32 = 100;

/// The first text after an NPC's id that is like the first of the two becomes the second.
type Replacement = [&'static str; 2];

const NEW_TIME: Replacement = ["\"08:30\"", "\"8:45\""];
const KEYSTROKES: [(&str, Replacement); 3] = [
    ("A keystroke in a time", ["\"22:00\"", "\"22:05\""]),
    ("A keystroke that misspells a place", ["\"@work\"", "\"@wor\""]),
    ("A keystroke that leaves a syntax error", ["\"@work\"", "\"@work"]),
];

pub fn run() -> anyhow::Result<()> {
    city()?;
    for (npcs, size) in [(500, "500"), (5_000, "5,000")] {
        for (has_file_each, layout) in [(false, "in one file"), (true, "with a file each")] {
            let mut folder = Folder::new(proof::town(npcs), has_file_each, format!("{size} NPCs {layout}"))?;
            let time = folder.median(|folder, npc| folder.show_edit(npc, NEW_TIME, 1, Shown::HerDay))?;
            folder.row("A saved file and her new day", time, TARGET);
            let time = folder.median(Folder::drag)?;
            folder.row("A dragged block, written, and her new day", time, TARGET);
            for (name, replacement) in KEYSTROKES {
                let time = folder.median(|folder, npc| folder.diagnose(npc, replacement))?;
                folder.row(name, time, TARGET);
            }
            if (npcs, has_file_each) == (500, false) {
                other_rows(&mut folder)?;
            }
        }
    }
    Ok(())
}

/// Its NPCs have templates and share seats, and it has a large map.
fn city() -> anyhow::Result<()> {
    let city = City::new(&Ground::city().walkable, 500, Extras { has_templates: true, ..Extras::default() });
    let mut folder = Folder::new(serde_json::from_str(&city.json)?, false, "the city of 500".into())?;
    let edit = ["\"template\"", "\"speed\": 25, \"template\""];
    let time = folder.median(|folder, npc| folder.show_edit(npc, edit, 1, Shown::HerDay))?;
    folder.row("A saved file and her new day", time, TARGET);
    let time = folder.median(|folder, _| {
        folder.show_edit("early", ["\"jitter\": 15", "\"jitter\": 5"], 1, Shown::AllDays)
    })?;
    folder.row("An edit to a routine and everyone's new day", time, Reach::Listed);
    let time = folder.median(|folder, _| folder.show_edit("home1", [".#.", "..."], 1, Shown::AllDays))?;
    folder.row("An edit to a room's walls and everyone's new day", time, Reach::Listed);
    Ok(())
}

fn other_rows(folder: &mut Folder) -> anyhow::Result<()> {
    for (name, replacement, day, shown) in [
        ("An edit and everyone's steps", ["\"09:00\"", "\"9:10\""], 1, Shown::AllDays),
        ("An edit and everyone's steps on day 100", ["\"18:00\"", "\"18:10\""], LATER_DAY, Shown::AllDays),
        ("A step of a drag and her day 100", ["\"22:00\"", "\"22:10\""], LATER_DAY, Shown::HerDayAlone),
    ] {
        let time = folder.median(|folder, npc| folder.show_edit(npc, replacement, day, shown))?;
        folder.row(name, time, Reach::Listed);
    }
    let mut memory = CheckMemory::default();
    let mut check = |folder: &Folder| {
        timed(|| folder.game.content().check_with(CheckOptions::new().memory(&mut memory))).1
    };
    let whole = check(folder);
    let time = folder.median(|folder, npc| {
        Ok(folder.show_edit(npc, ["\"17:00\"", "\"16:30\""], 1, Shown::HerDay)? + check(folder))
    })?;
    table::row(
        &format!("An edit and the proof's findings, {}", folder.name),
        time,
        "the whole proof",
        whole,
        Reach::Listed,
    );
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    HerDay,
    /// In a town of only her and those who bear on her day.
    HerDayAlone,
    AllDays,
}

/// A town on disk, and a game of it as it was last read.
struct Folder {
    name: String,
    path: PathBuf,
    game: NewGame,
    cold: Duration,
}

impl Folder {
    fn new(mut town: Value, has_file_each: bool, name: String) -> anyhow::Result<Self> {
        let path = std::env::temp_dir().join(format!("townclock-bench-editing-{}", std::process::id()));
        fs::create_dir_all(path.join("npcs"))?;
        if has_file_each {
            for npc in town["npcs"].take().as_array().into_iter().flatten() {
                let file = format!("npcs/{}.json", npc["id"].as_str().unwrap_or_default());
                fs::write(path.join(file), laid_out(npc, 0))?;
            }
            town["include"] = "npcs/*.json".into();
        }
        fs::write(path.join("town.json"), laid_out(&town, 0))?;
        let game = NewGame::new(tools::open_in_part(&path, &[])?.into(), &Options::new())?;
        Ok(Self { name, path, game, cold: Duration::ZERO })
    }

    /// The NPCs are spread evenly through the cast. The work takes turns with a cold start, whose median it leaves in `cold`.
    fn median(
        &mut self,
        mut work: impl FnMut(&mut Self, &str) -> anyhow::Result<Duration>,
    ) -> anyhow::Result<Duration> {
        let (count, mut times, mut colds) = (self.game.npcs().count(), Vec::new(), Vec::new());
        for round in 0..ROUNDS {
            let (town, cold) = timed(|| anyhow::Ok(Town::new(Content::open(&self.path)?)?));
            drop(town?);
            colds.push(cold);
            times.push(work(self, &format!("n{}", round * count / ROUNDS))?);
        }
        self.cold = *colds.select_nth_unstable(ROUNDS / 2).1;
        Ok(*times.select_nth_unstable(ROUNDS / 2).1)
    }

    fn row(&self, work: &str, time: Duration, reach: Reach) {
        table::row(&format!("{work}, {}", self.name), time, "reading and compiling cold", self.cold, reach);
    }

    /// The path of the file that has an id, and its new text.
    fn edited(&self, id: &str, [old, new]: Replacement) -> anyhow::Result<(String, String)> {
        let own = self.game.content().files().find(|path| path.ends_with(&format!("/{id}.json")));
        let path = own.or(self.game.content().files().next()).context("the town has no files")?;
        let mut text = fs::read_to_string(path)?;
        let owner = text.find(&format!("\"id\": \"{id}\"")).context("nothing has that id")?;
        let start = owner + text[owner..].find(old).context("there is nothing to replace")?;
        text.replace_range(start..start + old.len(), new);
        Ok((path.into(), text))
    }

    /// From the saved file to the steps, as the viewer goes. It includes freeing the old version.
    fn show_edit(
        &mut self,
        id: &str,
        replacement: Replacement,
        day: u32,
        shown: Shown,
    ) -> anyhow::Result<Duration> {
        let (path, text) = self.edited(id, replacement)?;
        fs::write(&path, text)?;
        let (steps, time) = timed(|| {
            let content = Arc::new(tools::read_changed(self.game.content(), &OneFile(None), &[&path])?);
            if shown == Shown::HerDayAlone {
                let game =
                    self.game.after_edit(tools::with_only_npc(&content, id).into(), &Options::new())?;
                return steps(&game, day, Some(id));
            }
            self.game = self.game.after_edit(content, &Options::new())?;
            steps(&self.game, day, (shown == Shown::HerDay).then_some(id))
        });
        let cold = Town::new(Content::open(&self.path)?)?;
        ensure!(
            steps? == self::steps(&cold, day, (shown != Shown::AllDays).then_some(id))?,
            "a cold start has other steps"
        );
        if shown == Shown::HerDayAlone {
            self.game =
                self.game.after_edit(tools::open_in_part(&self.path, &[])?.into(), &Options::new())?;
        }
        ensure!(self.game.hash() == cold.hash(), "a cold start has another hash");
        Ok(time)
    }

    /// From the page's request to her steps, with the file written on the way.
    fn drag(&mut self, npc: &str) -> anyhow::Result<Duration> {
        let request =
            json!({"op": "retime", "npc": npc, "schedule": 0, "block": 0, "start_by": 0, "end_by": 30});
        let before = steps(&self.game, 1, Some(npc))?;
        let (after, time) = timed(|| {
            let (town, change) =
                (Edited::new(self.game.content().clone(), None)?, Change::parse(&request.to_string())?);
            ensure!(town.shared_by(&change)?.is_none(), "the block is not her own");
            let edited = town.with(&change, false)?;
            self.game = self.game.after_edit(edited.content, &Options::new())?;
            edited.draft.write()?;
            steps(&self.game, 1, Some(npc))
        });
        ensure!(after? != before, "the drag has not changed her day");
        ensure!(
            self.game.hash() == Town::new(Content::open(&self.path)?)?.hash(),
            "a cold start has another hash"
        );
        Ok(time)
    }

    /// From unsaved text to its issues, as the language server goes.
    fn diagnose(&self, id: &str, replacement: Replacement) -> anyhow::Result<Duration> {
        let (path, text) = self.edited(id, replacement)?;
        let (issues, time) =
            timed(|| match tools::read_changed(self.game.content(), &OneFile(Some(&text)), &[&path]) {
                Ok(content) => content.warnings().to_vec(),
                Err(issues) => issues.to_vec(),
            });
        let saved = fs::read(&path)?;
        fs::write(&path, text)?;
        let cold = Content::open(&self.path)
            .map_or_else(|issues| issues.to_vec(), |content| content.warnings().to_vec());
        fs::write(&path, saved)?;
        ensure!(issues == cold, "a cold reading has other issues");
        Ok(time)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.path);
    }
}

/// Gives the changed file, from the disk unless it has unsaved text. No other should be asked for.
struct OneFile<'a>(Option<&'a str>);

impl Files for OneFile<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.map_or_else(|| fs::read(path), |text| Ok(text.into()))
    }

    fn list(&self, _: &str) -> io::Result<Vec<String>> {
        Err(io::Error::other("no folder should be listed again"))
    }
}

/// Plays to the end of a day, and gives when each step of one NPC's, or of everyone's, begins and ends.
fn steps(new_game: &Town, day: u32, only: Option<&str>) -> anyhow::Result<Vec<[Moment; 2]>> {
    let (mut town, mut steps) = (new_game.clone(), Vec::new());
    town.jump(Moment::start_of_day(day))?;
    tools::keep_whole_days(&mut town);
    town.jump(Moment::start_of_day(day + 1).plus_millis(-1))?;
    for npc in town.npcs().filter(|&npc| only.is_none_or(|only| only == npc)) {
        steps.extend(town.day(npc)?.map(|step| [step.start(), step.end()]));
    }
    Ok(steps)
}

/// As people write it: an object begins with its id, and a block has a line of its own.
fn laid_out(json: &Value, depth: usize) -> String {
    let line = format!("\n{}", "  ".repeat(depth));
    match json {
        Value::Array(items) => {
            let has_lines =
                items.iter().any(|item| item.is_object() || item.as_str().is_some_and(|text| text.len() > 9));
            let before = if has_lines { &line } else { "" };
            format!(
                "[{}]",
                Vec::from_iter(items.iter().map(|item| format!("{before}{}", laid_out(item, depth + 1))))
                    .join(", ")
            )
        }
        Value::Object(members) => {
            let mut members = Vec::from_iter(members);
            members.sort_by_key(|(key, _)| *key != "id");
            let members =
                members.into_iter().map(|(key, value)| format!("\"{key}\": {}", laid_out(value, depth)));
            format!("{{{}}}", Vec::from_iter(members).join(", "))
        }
        _ => json.to_string(),
    }
}
