//! A scenario as a script that `townclock run` plays, and that fails if a what-if is taken out.

mod writer;

use townclock::tools::protocol::{Command, Line};
use townclock::{Moment, Town};

use super::context::AnswerContext;
use crate::viewer::difference::{SAME_POSITION, missing};
use crate::viewer::error::{Refusal, ViewResult};
use crate::viewer::person::Person;
use crate::viewer::segment::segments;
use crate::viewer::walked::distance;
use crate::words::MINUTE;
use writer::ScriptWriter;

const HEADING: &str = "// What-ifs from `townclock view`. Play them with `townclock run TOWN SCRIPT`.";
const HEADING_WITHOUT_WHAT_IFS: &str =
    "// A game from `townclock view`. Play it with `townclock run TOWN SCRIPT`.";
const WHY_A_SAVE: &str =
    "// A new game with these facts set would differ, so this opens with a save of the game as it began.";
const MAY_DIFFER: &str =
    "// The check's example also fixes the dice and the story, which a script cannot. Some steps differ.";
/// A script has expectations for at most this many changed NPCs, so that it stays readable.
const MOST_EXPECTED: usize = 20;

/// The script applies every input. It expects the selected NPC's status at the moment in view, and that of each NPC
/// whom the what-ifs change at a moment when the change shows.
pub fn script(context: &AnswerContext, time: i64, npc: Option<&str>) -> ViewResult<String> {
    if !context.loaded.left_out.is_null() {
        return Err(Refusal("no game can play a town that has errors; mend them, and export again".into()));
    }
    let (playthrough, in_view) = (context.playthrough()?, context.town_at(time)?);
    let (mut writer, comment) = opening(context, &in_view)?;
    let mut expected = changed_people(context, in_view.now().day(), npc)?;
    expected.extend(npc.map(|npc| (in_view.now(), npc.into())));
    expected.sort();
    expected.dedup();
    let mut inputs = playthrough.inputs.iter().peekable();
    for (moment, npc) in expected {
        std::iter::from_fn(|| inputs.next_if(|input| input.at <= moment))
            .for_each(|input| writer.apply(input));
        writer.skip_to(moment);
        writer.expect_whereabouts(&npc);
    }
    inputs.for_each(|input| writer.apply(input));
    writer.skip_to(in_view.now());
    let heading = if context.scenario.changes.is_empty() { HEADING_WITHOUT_WHAT_IFS } else { HEADING };
    let comments = [heading].into_iter().chain(comment).map(String::from);
    let mark = townclock::tools::byte_order_mark(in_view.content()).to_owned();
    Ok(comments.chain(writer.lines).fold(mark, |script, line| script + &line + "\n"))
}

/// Opens the script with a `set` of the facts, which people can read and edit. If that gives another game, it opens
/// with a save, and a comment says why.
fn opening<'a>(
    context: &AnswerContext<'a>,
    in_view: &Town,
) -> ViewResult<(ScriptWriter<'a>, Option<&'static str>)> {
    let playthrough = context.playthrough()?;
    let gives_same_day = |writer: &ScriptWriter| {
        let mut trial = writer.clone();
        playthrough
            .inputs
            .iter()
            .take_while(|input| input.at <= in_view.now())
            .for_each(|input| trial.apply(input));
        trial.skip_to(in_view.now());
        in_view.npcs().all(|npc| outline(in_view, npc) == outline(&trial.town, npc))
    };
    if !playthrough.opens_with_save {
        let mut writer = ScriptWriter::new(context.loaded)?;
        let defaults = context.loaded.content.facts();
        let values = defaults.filter_map(|(name, default)| {
            Some((name, playthrough.opening.fact(name).ok().filter(|value| *value != default)?.clone()))
        });
        let set = Command::Set { values: values.collect(), id: None };
        writer.what_if(&Line::of(&set.clone().into(), in_view.calendar()), &set);
        if gives_same_day(&writer) {
            return Ok((writer, None));
        }
    }
    let mut writer = ScriptWriter::new(context.loaded)?;
    writer.write_command(Command::Load { path: None, data: Some(playthrough.opening.save().into()) });
    let comment = if gives_same_day(&writer) { WHY_A_SAVE } else { MAY_DIFFER };
    Ok((writer, Some(comment)))
}

/// Summarises an NPC's day and position, to compare two games by.
fn outline<'a>(town: &'a Town, npc: &str) -> impl PartialEq + use<'a> {
    let steps: Vec<_> = town.day(npc).into_iter().flatten().collect();
    let runs = steps
        .chunk_by(crate::rows::is_same_row)
        .map(|run| (run[0].start(), run[0].state(), run[0].block(), run[0].place()));
    (runs.collect::<Vec<_>>(), town.status(npc).ok().and_then(|status| status.exact))
}

/// Those whose day the what-ifs change, the one in view first, each with a moment that shows it.
fn changed_people(
    context: &AnswerContext,
    number: u32,
    first: Option<&str>,
) -> ViewResult<Vec<(Moment, String)>> {
    if context.scenario.changes.is_empty() {
        return Ok(Vec::new());
    }
    let (day, unchanged) =
        (context.day(number)?, context.with(&context.scenario.without_changes()).day(number)?);
    let (chosen, others): (Vec<_>, Vec<_>) =
        day.pair_with(&unchanged).partition(|(person, _)| Some(&*person.id) == first);
    let changed = chosen.into_iter().chain(others).filter_map(|(person, before)| {
        Some((first_difference(person, before?, day.begins())?, person.id.clone()))
    });
    Ok(changed.take(MOST_EXPECTED).collect())
}

/// Finds the first whole minute, or else second, at which she is elsewhere. Failing that, it is when her day differs.
fn first_difference(person: &Person, before: &Person, day_start: Moment) -> Option<Moment> {
    let now = segments(person, day_start);
    let changed = missing(&now, &segments(before, day_start));
    let is_elsewhere = |&moment: &Moment| match (person.position(moment), before.position(moment)) {
        (Some(a), Some(b)) => a.world != b.world || distance(a.position, b.position) > SAME_POSITION,
        (a, b) => a.is_some() != b.is_some(),
    };
    let every = |unit: i64| {
        let counts =
            changed.iter().flat_map(move |one| (one.start + unit - 1) / unit..(one.end + unit - 1) / unit);
        counts.map(move |count| day_start.plus_millis(count * unit))
    };
    every(MINUTE).chain(every(1_000)).find(is_elsewhere).or_else(|| every(1_000).next())
}
