//! Changes a world's places and cells.

use std::collections::BTreeMap;
use std::path::Path;

use super::destination::{Destination, set_by_mod};
use super::editor::{Editor, Position};
use crate::Error;
use crate::author::Written;
use crate::text::{Json, Span};

/// Gives a place its value, or with `null` removes it.
pub(super) fn set_place(editor: &mut Editor, world: &str, name: &str, value: &Json) -> Result<(), Error> {
    let (into, values) = (editor.into, Json::object([(name, value.clone())]));
    let world = into.written.find(&format!("worlds/{world}"))?;
    let places = world.child("places");
    if let Some(names) = places.as_ref().and_then(|places| places.json.as_list()) {
        let others = names.iter().filter(|own| own.as_str() != Some(name)).cloned();
        return match (value.is_null(), value.members().is_empty()) {
            (true, _) => editor.set(&world, &Json::object([("places", others.collect())])),
            (_, true) if others.count() == names.len() => {
                editor.add(&world, "places", vec![name.into()], Position::Last)
            }
            _ => {
                let mut table = Json::object(
                    names.iter().filter_map(|own| Some((own.as_name()?.clone(), Json::empty_object()))),
                );
                values.members().iter().for_each(|member| table.put(member.clone()));
                editor.set(&world, &Json::object([("places", table)]))
            }
        };
    }
    let is_new = places.as_ref().is_none_or(|places| places.json.get(name).is_none());
    if !is_new || !into.owns(world.json.span) || !is_imported(into, &world) {
        return editor.set_within(&world, "places", &values);
    }
    // A map is its editor's, but the town may list more places for it.
    let mut listed = places.iter().flat_map(|places| places.json.members()).filter_map(|member| {
        into.ancestors(member.key_span).pop().filter(|table| table.get(&member.key).is_some())
    });
    match listed.next_back() {
        Some(json) => editor.set(&Written { target: format!("{}/places", world.target), json }, &values),
        None => {
            editor.add_to_section("worlds", &Json::object([("id", world.name().into()), ("places", values)]))
        }
    }
}

/// Whether it is a map of Tiled or LDtk.
pub(super) fn is_imported(into: Destination, world: &Written) -> bool {
    let has_ground = into.content.world_id(&world.name()).is_ok_and(|id| into.content.dimensions(id) > 0);
    has_ground && ["grid", "network", "mesh"].iter().all(|key| world.json.given(key).is_none())
}

/// Why a world's cells cannot be painted, if they cannot.
pub(super) fn obstacle_to_painting(into: Destination, world: &Written) -> Option<String> {
    let has_grid =
        into.content.world_id(&world.name()).is_ok_and(|id| into.content.atlas.terrain(id).grid().is_some());
    let grid = world.json.given("grid");
    match (grid.and_then(|grid| grid.given("file")?.as_str()), grid) {
        _ if !has_grid => Some("only a grid has cells to paint".into()),
        _ if into.mod_id.is_some() => None,
        (Some(file), _) => Some(format!("this grid is read from {file}; edit that")),
        (None, Some(grid)) => into.obstacle(grid),
        (None, None) => Some(where_to_edit_map(into, &world.name())),
    }
}

/// A map's file is usually named after its world. An LDtk project holds many.
fn where_to_edit_map(into: Destination, id: &str) -> String {
    let sources = &into.content.sources;
    let maps = (1..)
        .zip(sources.paths())
        .filter_map(|(file, path)| Some((Path::new(path), sources.edited_in(file)?)));
    let maps = Vec::from_iter(maps.filter(|(_, program)| ["Tiled", "LDtk"].contains(&&**program)));
    let own = maps.iter().find(|(path, _)| path.file_stem().is_some_and(|stem| stem == id));
    match own.or_else(|| maps.iter().find(|(_, program)| program == "LDtk")) {
        Some((path, program)) => format!("this comes from {}; edit it in {program}", path.display()),
        None => "this is a map from an editor; edit it there".into(),
    }
}

/// Gives cells a letter of their grid.
pub(super) fn paint(editor: &mut Editor, world: &str, cells: &[[i32; 2]], letter: char) -> Result<(), Error> {
    let (into, id) = (editor.into, editor.into.content.world_id(world)?);
    let written = into.written.find(&format!("worlds/{world}"))?;
    obstacle_to_painting(into, &written).map_or(Ok(()), |obstacle| Err(Error::refused(obstacle)))?;
    let Some(ground) = into.content.atlas.terrain(id).grid() else { return Ok(()) };
    if let Some([x, y]) = cells.iter().find(|cell| ground.node_of(cell.map(i64::from)).is_none()) {
        return Err(Error::bad_value(format!("`{world}` has no cell {x},{y}")));
    }
    let over = into
        .written
        .cell_edits()
        .iter()
        .filter(|edit| *edit.world == *world && edit.cells.iter().any(|(cell, _)| cells.contains(cell)));
    let over = Vec::<Span>::from_iter(over.map(|edit| edit.span));
    if let Some(id) = over.iter().find_map(|&span| into.later_mod(span)) {
        return Err(Error::refused(set_by_mod(id)));
    }
    let grid =
        written.child("grid").filter(|grid| over.is_empty() && into.obstacle_in_place(&grid.json).is_none());
    match grid.as_ref().and_then(|grid| Some((grid, grid.json.given("rows")?.as_list()?))) {
        Some((grid, rows)) => {
            let rows = rows.iter().map(|row| row.as_str().unwrap_or_default());
            editor.set(grid, &Json::object([("rows", painted(rows, ground.origin(), cells, letter, '#'))]))
        }
        None => {
            let extreme = |axis: usize| cells.iter().map(move |cell| cell[axis]);
            let origin = [0, 1].map(|axis| extreme(axis).min().unwrap_or(0));
            let blank = (origin[1]..=extreme(1).max().unwrap_or(0)).map(|_| "");
            let fields =
                [("origin", Json::from_iter(origin)), ("rows", painted(blank, origin, cells, letter, '?'))];
            editor.add_patch_edit(&written.target, [("cells", Json::object(fields))]);
            Ok(())
        }
    }
}

/// A row that is too short is filled up with `padding`.
fn painted<'r>(
    rows: impl Iterator<Item = &'r str>,
    [left, top]: [i32; 2],
    cells: &[[i32; 2]],
    letter: char,
    padding: char,
) -> Json {
    let mut columns = BTreeMap::<i32, Vec<usize>>::new();
    cells.iter().for_each(|&[x, y]| columns.entry(y).or_default().push((x - left) as usize));
    let paint_row = |(y, row): (i32, &str)| {
        let mut letters = Vec::from_iter(row.chars());
        for &column in columns.get(&y).into_iter().flatten() {
            letters.resize(letters.len().max(column + 1), padding);
            letters[column] = letter;
        }
        String::from_iter(letters)
    };
    (top..).zip(rows).map(paint_row).collect()
}
