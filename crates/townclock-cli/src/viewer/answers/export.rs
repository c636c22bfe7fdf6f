//! A scenario as a script that `townclock run` plays.

use serde_json::{Value, json};
use townclock::{Moment, Town};

use super::Context;
use crate::viewer::Answer;
use crate::viewer::play::{Input, run};

const HEADING: &str = "// What-ifs from `townclock view`. Play them with `townclock run TOWN SCRIPT`.";
const WHY_A_SAVE: &str =
    "// A new game with these facts set would differ, so this opens with a save of the game as it began.";
const MAY_DIFFER: &str =
    "// The check's example also fixes the dice and the story, which a script cannot. Some steps differ.";
const EXPECTED: [&str; 4] = ["state", "world", "place", "source"];

/// It runs to the moment in view, where it expects the NPC in view to be as she is, and on to the last input.
pub fn script(context: &Context, time: i64, npc: Option<&str>) -> Answer<String> {
    let (play, shown) = (context.play()?, context.town_at(time)?);
    let (so_far, later) = play.inputs.split_at(play.inputs.partition_point(|input| input.at <= shown.now()));
    let attempt = |opening: Vec<Value>| {
        let mut writer = Writer { town: Town::new(context.edition.content.clone())?, lines: Vec::new() };
        opening.into_iter().for_each(|line| writer.write(line));
        writer.write_inputs(so_far);
        writer.skip_to(shown.now());
        let is_same = shown.npcs().all(|npc| outline(&shown, npc) == outline(&writer.town, npc));
        Answer::Ok((writer, is_same))
    };
    // Facts that are set in a line can be read and edited, so a save is the last resort.
    let facts = opening_facts(context)?.into_iter().map(|values| json!({"op": "set", "values": values}));
    let mut comments = vec![HEADING];
    let (mut writer, mut is_same) = attempt(facts.collect())?;
    if !is_same || context.scenario.file.is_some() && play.opening.hash() != context.edition.new_game.hash() {
        let saved = run(&mut play.opening.clone(), &json!({"op": "save"}))?;
        (writer, is_same) = attempt(vec![json!({"op": "load", "data": saved["data"]})])?;
        comments.push(if is_same { WHY_A_SAVE } else { MAY_DIFFER });
    }
    if let Some(answer) = npc.and_then(|npc| run(&mut writer.town, &json!({"op": "where", "id": npc})).ok()) {
        let expected: Value = EXPECTED.into_iter().map(|key| (key, answer[key].clone())).collect();
        writer.write(json!({"op": "where", "id": npc, "expect": expected}));
    }
    writer.write_inputs(later);
    Ok(comments.into_iter().map(String::from).chain(writer.lines).map(|line| line + "\n").collect())
}

/// What `--set`, the example and the what-ifs that hold from the start make of the facts.
fn opening_facts(context: &Context) -> Answer<Option<Value>> {
    let (play, content) = (context.play()?, &context.edition.content);
    let mut now = run(&mut play.opening.clone(), &json!({"op": "get"}))?;
    let differs = content
        .facts()
        .filter(|(name, default)| play.opening.fact(name).is_ok_and(|value| value != *default));
    let values: serde_json::Map<_, _> =
        differs.map(|(name, _)| (name.into(), now["values"][name].take())).collect();
    Ok((!values.is_empty()).then(|| values.into()))
}

fn outline<'a>(town: &'a Town, npc: &str) -> impl PartialEq + use<'a> {
    let steps: Vec<_> = town.day(npc).into_iter().flatten().collect();
    let runs = steps
        .chunk_by(crate::rows::goes_on)
        .map(|run| (run[0].start(), run[0].state(), run[0].block(), run[0].place()));
    (runs.collect::<Vec<_>>(), town.status(npc).ok().and_then(|status| status.exact))
}

/// Plays each line as it writes it, and leaves out what is refused.
struct Writer {
    town: Town,
    lines: Vec<String>,
}

impl Writer {
    fn write(&mut self, line: Value) {
        if run(&mut self.town, &line).is_ok() {
            self.lines.push(line.to_string());
        }
    }

    fn write_inputs(&mut self, inputs: &[Input]) {
        for input in inputs {
            self.skip_to(input.at);
            self.write(input.line.clone());
        }
    }

    fn skip_to(&mut self, moment: Moment) {
        if moment > self.town.now() {
            self.write(json!({"op": "jump", "to": self.town.calendar().format_moment(moment)}));
        }
    }
}
