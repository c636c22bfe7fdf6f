//! Tiled's `.world` files, which lay maps out side by side.

use indexmap::IndexMap;
use regex_lite::Regex;

use super::grid::TiledGrid;
use super::tiles::TileArea;
use crate::author::maps::editor::context::ImportContext;
use crate::author::maps::editor::level::{LevelPosition, MAX_PIXELS};
use crate::author::maps::editor::transform::Vector;
use crate::author::report::Report;
use crate::space::UNIT;
use crate::text::{Code, Finding, Json, Span};

/// A map that is to be read.
pub(in crate::author::maps::editor) struct MapFile {
    pub path: String,
    /// Where the town names it, or names its `.world` file.
    pub named_at: Span,
    pub placement: Option<Placement>,
}

#[derive(Clone, Copy)]
pub(in crate::author::maps::editor) struct Placement {
    /// Where a `.world` file lists the map.
    pub span: Span,
    /// In pixels.
    corner: [i64; 2],
}

/// Replaces each `.world` file by its maps. A map that is named twice is given once.
pub(in crate::author::maps::editor) fn with_worlds_opened(
    files: Vec<(String, Span)>,
    context: &mut ImportContext,
) -> Vec<MapFile> {
    let mut maps = IndexMap::<String, MapFile>::new();
    for (path, named_at) in files {
        if !path.to_ascii_lowercase().ends_with(".world") {
            maps.entry(path.clone()).or_insert(MapFile { path, named_at, placement: None });
            continue;
        }
        let Some(placed) = read(&path, named_at, context) else {
            context.report.mark_incomplete("world");
            continue;
        };
        for (path, placement) in placed {
            let map = maps.entry(path.clone()).or_insert(MapFile { path, named_at, placement: None });
            let first = map.placement.get_or_insert(placement);
            if (first.span.file, first.corner) != (placement.span.file, placement.corner) {
                let message = format!("`{}` already lies elsewhere, so it is not joined here", map.path);
                context.report.add(Finding::new(Code::LeftOut, placement.span, message));
            }
        }
    }
    maps.into_values().collect()
}

fn read(path: &str, named_at: Span, context: &mut ImportContext) -> Option<Vec<(String, Placement)>> {
    let ImportContext { loader, report, .. } = context;
    let json = loader.load_map(path, named_at, report)?.json(report)?;
    if json.given("maps").or(json.given("patterns")).is_none() {
        let message = "this is not a Tiled world: it has no `maps` or `patterns`";
        return report.fail(Finding::new(Code::Syntax, json.span, message));
    }
    let mut placed = Vec::new();
    for map in json.given("maps").map_or(Some(&[][..]), |maps| report.list(maps))? {
        let name = report.required(map, "a map of a world", "fileName")?;
        let (span, corner) = (name.span, pixels(map, ["x", "y"], 0, report)?);
        placed.push((loader.resolve(&report.filled_text(name)?, span), Placement { span, corner }));
    }
    for pattern in json.given("patterns").map_or(Some(&[][..]), |patterns| report.list(patterns))? {
        let text = report.required(pattern, "a pattern of a world", "regexp")?;
        let (regex, span) = (regex(text, report)?, text.span);
        let steps = pixels(pattern, ["multiplierX", "multiplierY"], 1, report)?;
        let offset = pixels(pattern, ["offsetX", "offsetY"], 0, report)?;
        let corner = |path: &str| {
            let found = regex.captures(path.rsplit('/').next()?)?;
            let [x, y] = [0, 1].map(|axis| {
                let index: i32 = found.get(axis + 1)?.as_str().parse().ok()?;
                Some(i64::from(index) * steps[axis] + offset[axis])
                    .filter(|pixels| pixels.abs() <= MAX_PIXELS)
            });
            Some([x?, y?])
        };
        let beside = loader.find_all(&[Json::from("*").at(span)], report).into_iter().flatten();
        let before = placed.len();
        placed.extend(
            beside.filter_map(|(path, _)| corner(&path).map(|corner| (path, Placement { span, corner }))),
        );
        if placed.len() == before {
            report.add(Finding::new(Code::UnusedField, span, "no file in this folder matches this pattern"));
        }
    }
    Some(placed)
}

fn regex(json: &Json, report: &mut Report) -> Option<Regex> {
    match Regex::new(&report.filled_text(json)?) {
        Ok(regex) if regex.captures_len() == 3 => Some(regex),
        Ok(_) => report.expected(json, "a pattern with two groups, for a map's x and y"),
        Err(error) => report.bad_value(json.span, format!("this pattern cannot be read: {error}")),
    }
}

fn pixels(json: &Json, keys: [&str; 2], default: i64, report: &mut Report) -> Option<[i64; 2]> {
    let mut read = |json: &Json| {
        let pixels = json
            .as_millionths()
            .map(|millionths| millionths / UNIT)
            .filter(|pixels| pixels.abs() <= MAX_PIXELS);
        pixels.or_else(|| report.expected(json, &format!("a number from -{MAX_PIXELS} to {MAX_PIXELS}")))
    };
    let [x, y] = keys.map(|key| json.given(key).map_or(Some(default), &mut read));
    Some([x?, y?])
}

impl Placement {
    /// `origin` is where the map's screen begins, from the corner.
    pub(super) fn position(self, area: TileArea, grid: TiledGrid, origin: Vector) -> LevelPosition {
        LevelPosition {
            group: (self.span.file, 0, 0),
            corner: self.corner.map(|pixels| pixels * UNIT),
            to_pixels: grid.screen_to_cells().then(area.within(grid)).inverse().shifted(origin),
        }
    }
}
