//! Worlds from map editors.
//!
//! An editor's reader gives a [`Level`]: layers and objects, with no meaning yet. The town's
//! [`ImportRules`] then say which of them are walls, warps and places.

mod cell_filter;
mod context;
mod convert;
mod cost_grid;
#[cfg(feature = "ldtk")]
mod ldtk;
mod ledges;
mod level;
mod neighbours;
mod outline;
mod patterns;
mod properties;
mod rules;
#[cfg(feature = "tiled")]
mod tiled;
mod transform;
mod walls;
mod warps;

use crate::author::files::FileLoader;
use crate::author::report::Report;
use crate::author::worlds::{CellBudget, MapWorld};
use crate::text::Json;
use context::ImportContext;
use level::{Level, NamedLevel};
use rules::{Editor, ImportRules};
use warps::WarpTargets;

/// Imports the worlds of one item of `maps`.
pub(in crate::author) fn read(
    json: &Json,
    budget: &mut CellBudget,
    loader: &mut FileLoader,
    report: &mut Report,
) -> Vec<MapWorld> {
    let Some(mut rules) = ImportRules::read(json, report) else {
        report.mark_incomplete("world");
        return Vec::new();
    };
    let mut found = ImportContext { rules: &rules, loader, budget, report }.levels();
    let read: Option<Vec<&Level>> = found.iter().map(|named| named.level.as_ref()).collect();
    if let Some(levels) = &read {
        rules.warps.retain(|rule| rule.check_properties(levels, report));
    }
    if read.is_some_and(|levels| !levels.is_empty() && !rules.check_names(&levels, report)) {
        found.iter_mut().for_each(|named| named.level = None);
    }
    let targets = WarpTargets::new(&found);
    let world = |named: &NamedLevel| {
        let mut world = Json::object([("id", Json::from(&named.name).at(named.span))]).at(named.span);
        json.members()
            .iter()
            .filter(|member| ["kind", "scale"].contains(&&*member.key))
            .for_each(|member| world.put(member.clone()));
        match &named.level {
            Some(level) => convert::world(world, level, (&found, &targets), &rules, budget, report),
            None => MapWorld { json: world, grid: None, walls: Vec::new(), warps: Vec::new() },
        }
    };
    found.iter().map(world).collect()
}

impl ImportContext<'_, '_> {
    fn levels(&mut self) -> Vec<NamedLevel> {
        #[cfg(feature = "tiled")]
        let mut projects = tiled::TiledProjects::default();
        let mut levels = Vec::new();
        for found in self.loader.find_all(self.rules.files, self.report) {
            let read = found.and_then(|(path, named_at)| {
                let file = self.loader.load_map(&path, named_at, self.report)?;
                match self.rules.editor {
                    #[cfg(feature = "tiled")]
                    Editor::Tiled => {
                        // The same on every system, however each spells the accents in a file's name.
                        let name = crate::text::composed(crate::author::files::file_stem(&path)).into();
                        let level = tiled::read(&file, named_at, &mut projects, self);
                        Some(vec![NamedLevel { name, span: file.span(0..0), level }])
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
                None => self.report.mark_incomplete("world"),
            }
        }
        levels
    }
}
