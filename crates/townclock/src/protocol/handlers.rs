//! The handler of each declared call, by its name. Most are in `live`. These few need `save` or `inspect` too.

pub(super) use super::patching::*;
pub(super) use crate::live::commands::*;
pub(super) use crate::live::queries::*;

use crate::Error;
use crate::inspect::{Search, Why};
use crate::live::{LoadReport, Saved, Spell, Town};
use crate::time::Moment;

pub(super) fn why(town: &Town, npc: &str, time: Option<Moment>) -> Result<Why, Error> {
    town.why_at(npc, time.unwrap_or(town.now()))
}

#[expect(clippy::too_many_arguments, reason = "they are the fields of the op")]
pub(super) fn find(
    town: &Town,
    npc: Option<&str>,
    at: Option<&str>,
    meets: Option<&str>,
    distance: Option<f64>,
    staffed: Option<&str>,
    activity: Option<&str>,
    from: Option<Moment>,
    to: Option<Moment>,
) -> Result<Vec<Spell>, Error> {
    let search = match (npc, at, meets, staffed, activity) {
        _ if distance.is_some() && meets.is_none() => {
            return Err(Error::bad_value("`find` takes a `distance` only with `meets`"));
        }
        (None, Some(at), None, None, None) => Search::visitors(at),
        (Some(npc), Some(at), None, None, None) => Search::next_visit(npc, at),
        (Some(npc), None, Some(other), None, None) => match distance {
            Some(distance) => Search::next_meeting_within(npc, other, distance),
            None => Search::next_meeting(npc, other),
        },
        (None, None, None, Some(at), activity) => Search::staffed(at, activity),
        _ => {
            return Err(Error::bad_value(
                "`find` takes `at`; `npc` and `at`; `npc` and `meets`; or `staffed`, and optionally `activity`",
            ));
        }
    };
    let from = from.unwrap_or(town.now());
    town.find(search, from..to.unwrap_or(search.usual_end(town.calendar(), from)))
}

pub(super) fn hash(town: &Town) -> u64 {
    town.state_hash()
}

pub(super) fn save(town: &Town, path: Option<&str>) -> Result<Saved, Error> {
    match path {
        None => Ok(Saved { data: Some(town.save()) }),
        #[cfg(feature = "fs")]
        Some(path) => town.save_to(path).map(|()| Saved { data: None }),
        #[cfg(not(feature = "fs"))]
        Some(_) => Err(Error::refused("this build cannot write files; leave out `path`")),
    }
}

pub(super) fn load(town: &mut Town, path: Option<&str>, data: Option<&[u8]>) -> Result<LoadReport, Error> {
    match (data, path) {
        (Some(data), _) => town.read_save(data),
        (None, None) => Err(Error::bad_value("the line has no `path`")),
        #[cfg(feature = "fs")]
        (None, Some(path)) => crate::save::load_file(path.as_ref(), |bytes| town.read_save(bytes)),
        #[cfg(not(feature = "fs"))]
        (None, Some(_)) => Err(Error::refused("this build cannot read files; give the save as `data`")),
    }
}
