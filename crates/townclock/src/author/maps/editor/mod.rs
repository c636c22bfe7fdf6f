//! Worlds from map editors.
//!
//! An editor's reader gives a [`Level`]: layers and objects, with no meaning yet. The town's
//! [`Conventions`] then say which of them are walls, warps and places.

mod conventions;
mod level;
mod meaning;
mod outline;
mod tiled;

use super::Warp;
use crate::author::files::{Library, file_stem};
use crate::author::native::{Draft, Worlds};
use crate::author::report::Report;
use crate::text::Json;
use conventions::Conventions;
use level::Level;

/// Adds the worlds of one item of `maps`.
pub(in crate::author) fn read(
    json: &Json,
    worlds: &mut Worlds,
    library: &mut Library,
    report: &mut Report,
) -> Vec<Warp> {
    let Some(conventions) = Conventions::read(json, report) else {
        report.doubt("world");
        return Vec::new();
    };
    let mut levels = Vec::new();
    for found in library.find_all(conventions.files, report) {
        let loaded = found.and_then(|(path, named_at)| Some((library.load(&path, named_at, report)?, path)));
        let Some((file, path)) = loaded else {
            report.doubt("world");
            continue;
        };
        let draft = Draft::new(file_stem(&path).into(), file.span(0..0), json, report);
        report.check_id(&draft.id, draft.span);
        levels.push((draft, tiled::read(&file, &conventions, &mut worlds.budget, report)));
    }
    let read: Option<Vec<&Level>> = levels.iter().map(|(_, level)| level.as_ref()).collect();
    let is_sound = read.is_none_or(|levels| levels.is_empty() || conventions.check_names(&levels, report));
    let mut warps = Vec::new();
    for (draft, level) in levels {
        warps.extend(meaning::add_world(draft, level.filter(|_| is_sound), &conventions, worlds, report));
    }
    warps
}
