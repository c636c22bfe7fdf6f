//! What the command line, the viewer and the engine adapters need, and games do not.
//!
//! None of this is part of the API: any version may change it. The crates that use it ask for this
//! exact version of the library.

mod after_edit;
pub mod attach;
pub mod baseline;
pub mod describe;
#[cfg(all(feature = "fs", not(all(target_family = "wasm", target_os = "unknown"))))]
pub mod editing;
mod fetched;
mod in_part;
pub mod language;
mod lines;
mod random;
mod steps;
#[cfg(test)]
mod tests;
mod verify;

pub use after_edit::with_only_npc;
pub use fetched::{FetchedFiles, Wanted};
#[cfg(feature = "fs")]
pub use in_part::open_in_part;
pub use in_part::{read_changed, read_in_part};
pub use lines::{byte_order_mark, lines};
pub use random::RandomPlay;
pub use steps::{is_same_walk, node, patrols};
pub use verify::{Mismatch, Verifier};

#[cfg(all(feature = "fs", feature = "ldtk", feature = "tiled"))]
pub use crate::author::{
    EditorGrid, Guess, GuessedMaps, MapArt, OpenImage, Picture, editor_grids, guess_maps, map_art,
};
pub use crate::author::{Shown, show};
pub use crate::inspect::Unsound;
pub use crate::live::{NewGame, ShortcutsTaken, shortcuts_taken, without_shortcuts};
pub use crate::save::show_save;
use crate::{Calendar, Error, Event, Moment, Puppet, Search, Town, Troupe, Value};

/// The types that `protocol/` declares, those that only scripts show included.
pub mod protocol {
    pub use crate::live::records::*;
    pub use crate::protocol::{
        Command, CommandAnswer, Line, Object, Op, Query, QueryAnswer, Word, parse_word,
    };
    pub use crate::words::*;
}

/// Takes a new game to the moment at which it begins. The daily effects of the time before are not delivered.
/// Those of beats and those that come once in a game are, since they would otherwise be lost.
///
/// # Errors
/// As [`Town::jump`].
pub fn begin_at(town: &mut Town, start: Moment) -> Result<(), Error> {
    town.begin_at(start)
}

/// As [`Town::take_events`], for a buffer of a fixed size. The rest stay for the next call.
pub fn take_events_up_to(town: &mut Town, most: usize) -> impl ExactSizeIterator<Item = Event> {
    town.events.drain(..most.min(town.events.len()))
}

/// The puppets of which more than the position and the offset may have changed in the troupe's latest update, each with its index
/// among them all. An adapter need convert only those two of the others. After an update that returned true, it is all.
pub fn renewed_puppets(troupe: &Troupe) -> impl Iterator<Item = (usize, Puppet<'_>)> {
    troupe.renewed()
}

/// Whether the game has asked for offsets, with [`Town::space_puppets`].
pub fn are_puppets_spaced(town: &Town) -> bool {
    town.presence.spacing.is_on()
}

/// The offsets that are not zero, as puppets would have had them at an earlier moment of the town's day.
pub fn offsets_at(town: &Town, moment: Moment) -> impl Iterator<Item = (&str, [f64; 3])> {
    town.offsets_at(moment).into_iter().map(|(npc, offset)| (&**town.state.entities[npc].id(), offset))
}

/// The authored value of a fact, or of a field that is named as `npc.ID.FIELD`.
pub fn authored_value<'c>(content: &'c crate::Content, name: &str) -> Option<&'c Value> {
    let Some((id, field)) = content.field_path(name) else {
        return Some(&content.facts[content.fact_id(name)?.0 as usize].default);
    };
    let def = content.entities.iter().find(|def| *def.id == *id)?;
    Some(&def.fields[def.field_index(field)?].default)
}

/// Sets facts and fields, and keeps them so until the next load, whatever the host or a beat sets them to.
///
/// # Errors
/// As [`Town::set_facts`].
pub fn fix_facts<'a>(
    town: &mut Town,
    values: impl IntoIterator<Item = (&'a str, Value)>,
) -> Result<(), Error> {
    town.fix_facts(values.into_iter())
}

/// The events that are yet to be taken, oldest first.
pub fn waiting_events(town: &Town) -> impl Iterator<Item = &Event> {
    town.events.iter()
}

/// The events that would part all puppets who have met, for a host that is about to drop the town.
pub fn partings(town: &Town) -> impl Iterator<Item = Event> {
    town.presence.encounters.partings(town.now())
}

/// Every issue's code, with its usual severity.
pub fn codes() -> impl Iterator<Item = (&'static str, crate::Severity)> {
    crate::text::Code::ALL.iter().map(|code| code.describe())
}

/// Checks that a name is among those of its kind.
///
/// # Errors
/// If it is not. The message suggests the nearest.
pub fn check_name(kind: &str, name: &str, known: &[&str]) -> Result<(), Error> {
    if known.contains(&name) { Ok(()) } else { Err(Error::unknown(kind, name, known.iter().copied())) }
}

/// Whether an entity is an NPC, or `None` if there is none of that id. A query that fails would search for a like name,
/// which is too slow for every frame.
pub fn is_npc(town: &Town, id: &str) -> Option<bool> {
    town.state.entities.find(id).map(|entity| town.state.entities[entity].is_npc())
}

/// The id of every NPC of a town, in authored order.
pub fn npc_ids(content: &crate::Content) -> impl Iterator<Item = &str> {
    content.entities.iter().filter(|def| def.npc.is_some()).map(|def| &*def.id)
}

/// The id of the mod that a file of a town belongs to.
pub fn mod_of_file<'c>(content: &'c crate::Content, path: &str) -> Option<&'c str> {
    let (number, _) = (1..).zip(content.files()).find(|(_, own)| *own == path)?;
    content.sources.mod_of(crate::text::Span::new(number, 0..0)).map(|id| &**id)
}

/// Whether two contents were read from the same files, with the same text.
pub fn have_same_files(one: &crate::Content, other: &crate::Content) -> bool {
    crate::text::Revision::between(&one.sources, &other.sources)
        .is_some_and(|revision| revision.changes().next().is_none())
}

/// A hash of what content means, with its patches.
pub fn content_digest(content: &crate::Content) -> u64 {
    content.digest()
}

/// Where [`Town::find`] ends a search that is given no end.
pub fn end_of_search(search: Search, calendar: &Calendar, from: Moment) -> Moment {
    search.usual_end(calendar, from)
}

/// Has a town keep every step of a day, however often plans change, for a tool that reads the day when it is over.
pub fn keep_whole_days(town: &mut Town) {
    town.plans.keeps_whole_days = true;
}
