//! Projects of the LDtk editor.

#[cfg(all(feature = "fs", feature = "tiled"))]
pub(super) mod art;
mod definitions;
mod layers;
mod values;

use super::context::ImportContext;
use super::lattice::Lattice;
use super::level::{Level, LevelPosition, MAX_CELL_PIXELS, MAX_PIXELS, NamedLevel};
use super::transform::Transform;
use crate::author::files::File;
use crate::author::values::all;
use crate::text::{Code, Finding, Json};
use definitions::Definitions;
use layers::{LdtkProject, blank, fields_of, has_cells};
use values::{length, list, pair, text, whole};

pub(super) fn read(file: &File, context: &mut ImportContext) -> Option<Vec<NamedLevel>> {
    let json = file.json(context.report)?;
    let Some(definitions) = json.given("defs") else {
        let finding =
            Finding::new(Code::Syntax, file.span(0..0), "this is not an LDtk project: it has no `defs`");
        return context
            .report
            .fail(finding.help("name the .ldtk file, which finds its own level files".to_owned()));
    };
    let grid_size = whole(&json, "defaultGridSize", MAX_CELL_PIXELS, context.report)?;
    let mut project = LdtkProject {
        context,
        number: json.span.file,
        grid_size,
        definitions: Definitions::read(definitions),
    };
    let worlds = Some(list(&json, "worlds"))
        .filter(|worlds| !worlds.is_empty())
        .unwrap_or(std::slice::from_ref(&json));
    let mut found = Vec::new();
    for (index, world) in worlds.iter().enumerate() {
        let row_axis = ["LinearHorizontal", "LinearVertical"]
            .iter()
            .position(|&name| name == text(world, "worldLayout"));
        let mut row_end = [0, 0];
        for json in list(world, "levels") {
            let name = project.context.report.required(json, "a level", "identifier");
            let (span, name) = (name?.span, project.context.report.text(name)?);
            let name =
                if worlds.len() > 1 { format!("{}.{name}", text(world, "identifier")).into() } else { name };
            let mut level = project.level(json, index);
            // Levels in a row have no positions and no neighbours, unless the town asks for them.
            if let Some((axis, level)) = row_axis.zip(level.as_mut()) {
                level.position.take_if(|_| project.context.rules.neighbours != Some(true));
                if let Some(position) = &mut level.position {
                    let size = pair(json, ["pxWid", "pxHei"], project.context.report)?;
                    position.corner = row_end;
                    row_end[axis] = (row_end[axis] + size[axis]).min(i64::MAX / 4);
                }
            }
            found.push(NamedLevel { name, span, level });
        }
    }
    Some(found)
}

impl LdtkProject<'_, '_, '_> {
    fn level(&mut self, json: &Json, world: usize) -> Option<Level> {
        let ImportContext { loader, report, rules, .. } = &mut *self.context;
        let own_file = match json.given("externalRelPath").filter(|_| json.given("layerInstances").is_none())
        {
            Some(name) => {
                let path = loader.resolve(&report.filled_text(name)?, name.span);
                Some(loader.load_map(&path, name.span, report)?.json(report)?)
            }
            None => None,
        };
        let whole_level = own_file.as_ref().unwrap_or(json);
        let instances = report.required(whole_level, "a level", "layerInstances");
        let instances = report.list(instances)?;

        // The finest grid of those that matter is the world's.
        let wanted = instances.iter().filter(|json| has_cells(json) && rules.sets_cell_size(&blank(json)));
        let sides = all(wanted.map(|json| whole(json, "__gridSize", MAX_CELL_PIXELS, report)))?;
        let side = sides.into_iter().min().unwrap_or(self.grid_size);
        let [width, height] = ["pxWid", "pxHei"].map(|key| whole(json, key, MAX_PIXELS as u32, report));
        let (pixels, corner) = ([width?, height?], pair(json, ["worldX", "worldY"], report)?);
        let group = (self.number, world, length(json.given("worldDepth"), report)?);
        let size = pixels.map(|pixels| pixels.div_ceil(side));
        self.context.budget.grid([0, 0], size, json.span, self.context.report)?;
        let mut level = Level {
            origin: [0, 0],
            size,
            lattice: Lattice::default(),
            layers: Vec::new(),
            properties: fields_of(whole_level),
            properties_span: whole_level.get("fieldInstances").unwrap_or(whole_level).span,
            project: self.number,
            position: Some(LevelPosition {
                group,
                corner,
                to_pixels: Transform::IDENTITY.scaled([side.into(); 2]),
            }),
        };
        let layers = all(instances.iter().rev().map(|json| self.layers(json, &level, side)))?;
        level.layers = layers.into_iter().flatten().collect();
        Some(level)
    }
}
