//! An opened save or script, as an opening town and inputs at their times.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};
use townclock::{Moment, Town, tools};

use super::play::{Input, run, run_expecting};
use super::{Abandoned, Answer, Refusal};

const SAVE_BEGINS: &[u8] = b"TOWNCLK";
/// These only ask, or move the clock.
const NO_INPUTS: [&str; 11] =
    ["advance", "jump", "where", "day", "route", "why", "find", "get", "puppets", "hash", "save"];
/// These are played but not listed, since a recording has them in every frame.
const UNLISTED: [&str; 4] = ["observe", "unobserve", "follow", "unfollow"];
const MOST_LISTED: usize = 2_000;
/// A skip that one call of the library makes cannot be stopped, so it may be no longer than this.
const MOST_DAYS_SKIPPED: u32 = 10_000;

pub struct Recording {
    pub opening: Town,
    pub inputs: Vec<Input>,
    pub summary: Summary,
}

/// Times are in milliseconds.
#[derive(Default, Serialize)]
pub struct Summary {
    is_save: bool,
    end: i64,
    marks: Vec<Mark>,
    /// Lines that failed, and what in a save did not fit the town.
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Mark {
    number: usize,
    time: i64,
    line: Value,
}

impl Recording {
    pub fn read(new_game: &Town, bytes: &[u8], abandoned: &Abandoned) -> Answer<Self> {
        let mut recording =
            Self { opening: new_game.clone(), inputs: Vec::new(), summary: Summary::default() };
        if bytes.starts_with(SAVE_BEGINS) {
            let report = recording.opening.load(bytes)?;
            let notes = report.notes.into_iter().map(|note| note.message);
            recording.note_load(report.content_changed, notes);
            (recording.summary.is_save, recording.summary.end) = (true, recording.opening.now().millis());
        } else {
            recording.play(bytes, abandoned)?;
        }
        Ok(recording)
    }

    fn play(&mut self, bytes: &[u8], abandoned: &Abandoned) -> Answer<()> {
        let (mut town, mut saves, mut played) = (self.opening.clone(), HashMap::new(), 0);
        for (number, text) in (1..).zip(tools::lines(bytes)) {
            abandoned.check()?;
            let text = text.map_err(|error| Refusal(error.to_string()))?;
            let Some(line) = tools::strict_line(&text) else { continue };
            let line = line.map_err(Refusal::from).and_then(|line| Ok(serde_json::from_str::<Value>(&line)?));
            let at_line = |Refusal(cause)| Refusal(format!("line {number}: {cause}"));
            match line {
                Ok(line) if line["op"].is_string() => {
                    self.play_line(&mut town, &mut saves, number, line).map_err(at_line)?;
                    played += 1;
                }
                Ok(_) if played == 0 => break,
                Ok(_) => self.note(format!("Line {number}: it has no `op`")),
                Err(_) if played == 0 && !text.contains("\"op\"") => break,
                Err(Refusal(cause)) => self.note(format!("Line {number}: {cause}")),
            }
        }
        if played == 0 {
            let cause = self.summary.notes.first().map_or("no line of it has an `op`", String::as_str);
            return Err(Refusal(format!("it is neither a Townclock save nor a script ({cause})")));
        }
        self.summary.end = town.now().millis();
        Ok(())
    }

    /// `saves` stands in for the files that the script writes and reads back.
    fn play_line(
        &mut self,
        town: &mut Town,
        saves: &mut HashMap<String, Value>,
        number: usize,
        mut line: Value,
    ) -> Answer<()> {
        let (op, before) = (line["op"].as_str().unwrap_or_default().to_owned(), town.now());
        if let Some(to) = line["to"].as_str().and_then(|to| town.calendar().parse_moment(to).ok()) {
            within_reach(before, to)?;
        }
        match (&*op, line["path"].as_str().map(String::from)) {
            ("save", Some(path)) => {
                saves.insert(path, run(town, &json!({"op": "save"}))?["data"].take());
                return Ok(());
            }
            ("load", Some(path)) => {
                let unread =
                    || Refusal(format!("the viewer reads no file that a script names; open {path} itself"));
                line = json!({"op": "load", "data": saves.get(&path).ok_or_else(unread)?});
            }
            _ => {}
        }
        let (answer, failure) = run_expecting(town, &line)?;
        failure.into_iter().for_each(|cause| self.note(format!("Line {number}: {cause}")));
        if answer["ok"] != true || NO_INPUTS.contains(&&*op) {
            return Ok(());
        }
        line.as_object_mut().and_then(|fields| fields.shift_remove("expect"));
        let now = town.now();
        if op == "load" {
            let notes = answer["notes"].as_array().into_iter().flatten();
            let notes = notes.filter_map(|note| note["message"].as_str().map(String::from));
            self.note_load(answer["content_changed"] == true, notes);
            if now < before {
                self.note(format!(
                    "Line {number} loads an earlier moment. The play that it undoes is not shown."
                ));
                self.inputs.retain(|input| input.at <= now);
                self.summary.marks.retain(|mark| mark.time <= now.millis());
            }
            if now <= self.opening.now() || before == self.opening.now() {
                (self.opening, self.inputs, self.summary.marks) = (town.clone(), Vec::new(), Vec::new());
                return Ok(());
            }
        }
        if !UNLISTED.contains(&&*op) && self.summary.marks.len() < MOST_LISTED {
            let line = if op == "load" { json!({"op": op}) } else { line.clone() };
            self.summary.marks.push(Mark { number, time: now.millis(), line });
        }
        self.inputs.push(Input { at: now, line, change: None });
        Ok(())
    }

    fn note_load(&mut self, content_changed: bool, notes: impl Iterator<Item = String>) {
        let changed =
            content_changed.then(|| "The town's files have changed since this was saved.".to_owned());
        changed.into_iter().chain(notes).for_each(|note| self.note(note));
    }

    fn note(&mut self, note: String) {
        if self.summary.notes.len() < MOST_LISTED {
            self.summary.notes.push(note);
        }
    }
}

pub fn within_reach(from: Moment, to: Moment) -> Answer<()> {
    if to.day().saturating_sub(from.day()) > MOST_DAYS_SKIPPED {
        return Err(Refusal(format!("the viewer skips at most {MOST_DAYS_SKIPPED} days at once")));
    }
    Ok(())
}
