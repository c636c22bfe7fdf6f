//! Worlds from map editors.
//!
//! An editor's reader gives a [`Level`]: layers and objects, with no meaning yet. The town's
//! [`Conventions`] then say which of them are walls, warps and places.

mod conventions;
mod cover;
#[cfg(feature = "ldtk")]
mod ldtk;
mod ledges;
mod level;
mod meaning;
mod neighbours;
mod outline;
mod patterns;
#[cfg(feature = "tiled")]
mod tiled;
mod warps;

use super::Warp;
use crate::author::files::Library;
use crate::author::native::{CellBudget, Draft, Worlds};
use crate::author::report::Report;
use crate::text::{Json, Name, Span};
use conventions::{Conventions, Editor};
use level::Level;
use warps::Targets;

/// What an editor's reader works with.
struct Desk<'a, 'f> {
    conventions: &'a Conventions<'a>,
    library: &'a mut Library<'f>,
    budget: &'a mut CellBudget,
    report: &'a mut Report,
}

/// A world to be.
struct Named {
    name: Name,
    span: Span,
    /// `None` if it could not be read.
    level: Option<Level>,
}

/// Adds the worlds of one item of `maps`.
pub(in crate::author) fn read(
    json: &Json,
    worlds: &mut Worlds,
    library: &mut Library,
    report: &mut Report,
) -> Vec<Warp> {
    let Some(mut conventions) = Conventions::read(json, report) else {
        report.doubt("world");
        return Vec::new();
    };
    let mut found = Desk { conventions: &conventions, library, budget: &mut worlds.budget, report }.levels();
    let read: Option<Vec<&Level>> = found.iter().map(|named| named.level.as_ref()).collect();
    if let Some(levels) = &read {
        conventions.warps.retain(|rule| rule.check_properties(levels, report));
    }
    if read.is_some_and(|levels| !levels.is_empty() && !conventions.check_names(&levels, report)) {
        found.iter_mut().for_each(|named| named.level = None);
    }
    let (targets, mut warps) = (Targets::new(&found), Vec::new());
    for named in &found {
        let draft = Draft::new(named.name.clone(), named.span, json, report);
        report.check_id(&draft.id, draft.span);
        let Some(level) = &named.level else {
            worlds.add(draft, &[], report);
            continue;
        };
        warps.extend(meaning::add_world(draft, level, (&found, &targets), &conventions, worlds, report));
    }
    warps
}

impl Desk<'_, '_> {
    fn levels(&mut self) -> Vec<Named> {
        #[cfg(feature = "tiled")]
        let mut shelf = tiled::Shelf::default();
        let mut levels = Vec::new();
        for found in self.library.find_all(self.conventions.files, self.report) {
            let read = found.and_then(|(path, named_at)| {
                let file = self.library.load(&path, named_at, self.report)?;
                match self.conventions.editor {
                    #[cfg(feature = "tiled")]
                    Editor::Tiled => {
                        let name = crate::author::files::file_stem(&path).into();
                        Some(vec![Named {
                            name,
                            span: file.span(0..0),
                            level: tiled::read(&file, &mut shelf, self),
                        }])
                    }
                    #[cfg(not(feature = "tiled"))]
                    Editor::Tiled => self.report.lacks_feature(named_at, "tiled"),
                    #[cfg(feature = "ldtk")]
                    Editor::Ldtk => ldtk::read(&file, self),
                    #[cfg(not(feature = "ldtk"))]
                    Editor::Ldtk => self.report.lacks_feature(named_at, "ldtk"),
                }
            });
            match read {
                Some(read) => levels.extend(read),
                None => self.report.doubt("world"),
            }
        }
        levels
    }
}
