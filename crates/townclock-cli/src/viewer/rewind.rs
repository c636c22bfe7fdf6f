//! Takes a played game back to the moment that a load has restored.
//!
//! A load that is replayed as an input undoes every what-if before it. So one that only returns to a state that was played
//! is kept as no input: the play that it undoes is dropped.

use townclock::Town;
use townclock::tools::protocol::Command;

use super::checkpoints::Checkpoints;
use super::cursor::Cursor;
use super::error::ViewResult;
use super::input::Inputs;
use super::summary::Summary;

/// Drops what `loaded` undoes, and returns the game after the inputs that are left. It has the hash of `loaded` if that
/// state was played. `loaded` must not be earlier than the first checkpoint.
pub fn rewind(
    checkpoints: &mut Checkpoints,
    inputs: &mut Inputs,
    summary: &mut Summary,
    loaded: &Town,
) -> ViewResult<Cursor> {
    let (moment, hash) = (loaded.now(), loaded.hash());
    let just_before = moment.plus_millis(-1);
    checkpoints.drop_after(just_before);
    let mut cursor = checkpoints.latest_by(just_before).unwrap_or(checkpoints.first()).clone();
    if cursor.town.now() < moment {
        checkpoints.run_to(&mut cursor, inputs, just_before)?;
        cursor.move_clock(moment)?;
    }
    // The save may have been made between any two inputs of its instant.
    while let Some(input) = cursor.next_input(inputs, moment).filter(|_| cursor.town.hash() != hash) {
        cursor.apply(input)?;
    }
    // Those that change no state, such as `observe`, may have come before it too.
    while let Some(input) = cursor.next_input(inputs, moment) {
        let mut next = cursor.clone();
        next.apply(input)?;
        if next.town.hash() != hash {
            break;
        }
        cursor = next;
    }
    summary.undo(inputs, cursor.inputs_applied, loaded.calendar());
    inputs.truncate(cursor.inputs_applied);
    Ok(cursor)
}

/// The commands that give `played` the fields of `loaded`. A hash leaves out those that no save holds.
pub fn field_changes<'a>(played: &Town, loaded: &'a Town) -> Vec<Command<'a>> {
    let change = |id| {
        let pairs = loaded.fields(id).ok()?.zip(played.fields(id).ok()?);
        let values = Vec::from_iter(
            pairs.filter(|(new, old)| new.1 != old.1).map(|((name, value), _)| (name, value.clone())),
        );
        (!values.is_empty()).then_some(Command::Set { values, id: Some(id) })
    };
    loaded.entities().filter_map(change).collect()
}
