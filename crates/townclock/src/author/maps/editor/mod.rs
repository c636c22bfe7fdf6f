//! Worlds from map editors.
//!
//! An editor's reader gives a [`Level`]: layers and objects, with no meaning yet. The town's
//! [`ImportRules`] then say which of them are walls, warps and places.

#[cfg(all(feature = "fs", feature = "ldtk", feature = "tiled"))]
pub(in crate::author) mod art;
mod cell_filter;
mod context;
mod convert;
mod cost_grid;
mod costs;
#[cfg(all(feature = "fs", feature = "ldtk", feature = "tiled"))]
pub(in crate::author) mod guess;
mod lattice;
#[cfg(feature = "ldtk")]
mod ldtk;
mod ledges;
mod level;
mod markers;
mod neighbours;
mod outline;
mod patterns;
mod place_rule;
mod places;
mod properties;
mod rules;
#[cfg(feature = "tiled")]
mod tiled;
mod transform;
mod walls;
mod warp_pattern;
mod warps;

use crate::author::files::FileLoader;
use crate::author::report::Report;
use crate::author::worlds::{CellBudget, MapWorld};
use crate::text::{Json, Span};
use context::ImportContext;
use level::{Level, NamedLevel};
use rules::{Editor, ImportRules};
use warps::WarpTargets;

/// It is `None` if the file could not be read.
type LevelsOfFile = Option<Vec<NamedLevel>>;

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
        let found = self.loader.find_all(self.rules.files, self.report);
        let mut is_complete = found.iter().all(Option::is_some);
        let files = Vec::from_iter(found.into_iter().flatten());
        let read = match self.rules.editor {
            Editor::Tiled => self.tiled_maps(files),
            Editor::Ldtk => self.ldtk_projects(files),
        };
        is_complete &= read.iter().all(Option::is_some);
        if !is_complete {
            self.report.mark_incomplete("world");
        }
        read.into_iter().flatten().flatten().collect()
    }

    #[cfg(feature = "tiled")]
    fn tiled_maps(&mut self, files: Vec<(String, Span)>) -> Vec<LevelsOfFile> {
        let (mut projects, maps) = (tiled::TiledProjects::default(), tiled::with_worlds_opened(files, self));
        let read = |map: tiled::MapFile| {
            let listed_at = map.placement.map_or(map.named_at, |placement| placement.span);
            let file = self.loader.load_map(&map.path, listed_at, self.report)?;
            // The same on every system, however each spells the accents in a file's name.
            let name = crate::text::composed(crate::author::files::file_stem(&map.path)).into();
            let level = tiled::read(&file, &map, &mut projects, self);
            Some(vec![NamedLevel { name, span: file.span(0..0), level }])
        };
        maps.into_iter().map(read).collect()
    }

    #[cfg(not(feature = "tiled"))]
    fn tiled_maps(&mut self, files: Vec<(String, Span)>) -> Vec<LevelsOfFile> {
        files.into_iter().map(|(_, named_at)| self.report.lacks_feature(named_at, "tiled")).collect()
    }

    #[cfg(feature = "ldtk")]
    fn ldtk_projects(&mut self, files: Vec<(String, Span)>) -> Vec<LevelsOfFile> {
        let read = |(path, named_at): (String, Span)| {
            ldtk::read(&self.loader.load_map(&path, named_at, self.report)?, self)
        };
        files.into_iter().map(read).collect()
    }

    #[cfg(not(feature = "ldtk"))]
    fn ldtk_projects(&mut self, files: Vec<(String, Span)>) -> Vec<LevelsOfFile> {
        files.into_iter().map(|(_, named_at)| self.report.lacks_feature(named_at, "ldtk")).collect()
    }
}
