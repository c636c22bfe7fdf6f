//! An opened save or script, or a running game, as an opening town and inputs at their times.

use std::collections::HashMap;
use std::sync::Arc;

use townclock::tools::protocol::{Command, CommandAnswer, Line, Op, Query};
use townclock::{LoadReport, Town, tools};

use super::checkpoints::Checkpoints;
use super::cursor::Cursor;
use super::error::{CancelFlag, Refusal, ViewResult};
use super::input::{Input, Inputs, check_skip};
use super::rewind::{field_changes, rewind};
use super::summary::Summary;

const SAVE_MAGIC: &[u8] = b"TOWNCLK";

#[derive(Clone)]
pub struct Recording {
    pub opening: Town,
    pub opens_with_save: bool,
    pub inputs: Inputs,
    pub summary: Summary,
    /// A running game has these from being played as it came. A file has them only while it is read.
    pub checkpoints: Checkpoints,
}

impl Recording {
    pub fn read(new_game: &Town, bytes: &[u8], cancel: &CancelFlag) -> ViewResult<Self> {
        let mut recording = Self {
            opening: new_game.clone(),
            opens_with_save: bytes.starts_with(SAVE_MAGIC),
            inputs: Inputs::default(),
            summary: Summary::default(),
            checkpoints: Checkpoints::default(),
        };
        if recording.opens_with_save {
            let report = recording.opening.load(bytes)?;
            // A game ends these holds when the player loads a save.
            recording.opening.end_transient_holds();
            recording.note_load(report);
            (recording.summary.is_save, recording.summary.end) = (true, recording.opening.now().millis());
        } else {
            recording.play(bytes, cancel)?;
        }
        Ok(recording)
    }

    fn play(&mut self, bytes: &[u8], cancel: &CancelFlag) -> ViewResult<()> {
        let (mut town, mut saves, mut played) = (self.opening.clone(), HashMap::new(), 0);
        self.open_with(&town);
        for (number, text) in (1..).zip(tools::lines(bytes, self.opening.content())) {
            cancel.check()?;
            let text = match text.map_err(|error| Refusal(error.to_string()))? {
                Ok(text) => text,
                Err(cause) => return Err(Refusal(format!("line {number}: {cause}"))),
            };
            let Some(line) = Line::parse(&text) else { continue };
            let at_line = |Refusal(cause)| Refusal(format!("line {number}: {cause}"));
            match line {
                Ok(line) if line.op_name().is_some() => {
                    self.play_line(&mut town, &mut saves, number, &line).map_err(at_line)?;
                    played += 1;
                }
                Ok(_) if played == 0 => break,
                Ok(_) => self.summary.note(format!("Line {number}: it has no `op`")),
                Err(_) if played == 0 && !text.contains("\"op\"") => break,
                Err(cause) => self.summary.note(format!("Line {number}: {cause}")),
            }
        }
        if played == 0 {
            let cause = self.summary.notes.first().map_or("no line of it has an `op`", String::as_str);
            return Err(Refusal(format!("it is neither a Townclock save nor a script ({cause})")));
        }
        (self.summary.end, self.checkpoints) = (town.now().millis(), Checkpoints::default());
        Ok(())
    }

    /// Plays one line. The script's save files are kept in `saves`, and never touch the disk.
    fn play_line(
        &mut self,
        town: &mut Town,
        saves: &mut HashMap<String, Vec<u8>>,
        number: usize,
        line: &Line,
    ) -> ViewResult<()> {
        let (op, before) = (line.op(town.calendar()), town.now());
        if let Ok(
            Op::Command(Command::Advance { to } | Command::Jump { to })
            | Op::Query(Query::Find { to: Some(to), .. }),
        ) = op
        {
            check_skip(before, to)?;
        }
        let mut accepted = None;
        let result = match op {
            Ok(Op::Query(Query::Save { path: Some(path) })) => {
                town.take_events().for_each(drop);
                saves.insert(path.into(), town.save());
                return Ok(());
            }
            Ok(Op::Command(Command::Load { path: Some(path), .. })) => {
                let data = saves.get(path).ok_or_else(|| {
                    Refusal(format!("the viewer reads no file that a script names; open {path} itself"))
                })?;
                let load =
                    Line::of(&Command::Load { path: None, data: Some(data.into()) }.into(), town.calendar());
                return self.play_line(town, saves, number, &load);
            }
            Ok(Op::Command(command)) => command.play(town).map(|(answer, fields)| {
                accepted = Some((command, answer));
                fields
            }),
            Ok(Op::Query(query)) => query.fields(town),
            Err(error) => Err(error),
        };
        if let Some(cause) = line.failure(result, town) {
            self.summary.note(format!("Line {number}: {cause}"));
        }
        let Some((command, answer)) = accepted else { return Ok(()) };
        if let CommandAnswer::Load(report) = answer {
            self.note_load(report);
        }
        // An input has its own time, so the clock's moves are not kept.
        if matches!(command, Command::Advance { .. } | Command::Jump { .. }) {
            return Ok(());
        } else if matches!(command, Command::Load { .. }) {
            if town.now() < before {
                self.summary.note(format!(
                    "Line {number} loads an earlier moment. The play that it undoes is not shown."
                ));
            }
            if town.now() <= self.opening.now() || before == self.opening.now() {
                self.open_with(town);
                self.opens_with_save = true;
                return Ok(());
            }
            if town.now() <= before {
                let played = rewind(&mut self.checkpoints, &mut self.inputs, &mut self.summary, town)?.town;
                if played.hash() == town.hash() {
                    for change in field_changes(&played, town) {
                        self.push(town, &change, &Line::of(&change.clone().into(), town.calendar()), number);
                    }
                    return Ok(());
                }
            }
        }
        self.push(town, &command, line, number);
        Ok(())
    }

    fn push(&mut self, town: &Town, command: &Command, line: &Line, number: usize) {
        self.summary.list(town, command, self.inputs.len(), Some(number));
        self.inputs.push(Input::new(town.now(), line, None));
    }

    /// Drops all that has been played.
    fn open_with(&mut self, town: &Town) {
        self.summary.drop_earliest(self.inputs.len());
        (self.opening, self.inputs) = (town.clone(), Inputs::default());
        self.checkpoints = Checkpoints::starting_at(Cursor::new(town.clone(), Arc::default()));
    }

    fn note_load(&mut self, report: LoadReport) {
        if report.content_changed {
            self.summary.note("The town's files have changed since this was saved.".into());
        }
        report.notes.into_iter().for_each(|note| self.summary.note(note.message));
    }
}
