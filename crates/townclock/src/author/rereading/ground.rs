//! Takes over the imported maps and the worlds of an earlier reading.

use std::sync::Arc;

use super::outline::Outline;
use crate::author::files::FileLoader;
use crate::author::native::{Afresh, ReadingSteps};
use crate::author::report::{Report, StepLog};
use crate::author::sections::Sections;
use crate::author::worlds::{CellBudget, DoorPoints, MapWorld, Worlds};
use crate::content::CellEdit;
use crate::space::{Grid, WorldId};
use crate::text::{Json, Revision};

pub(super) struct KeptMaps {
    rules: Outline,
    log: StepLog,
    result: (Vec<MapWorld>, CellBudget),
}

pub(super) struct KeptWorlds {
    inputs: WorldInputs,
    log: StepLog,
    /// It has no walls and no warps.
    result: Arc<Worlds>,
}

/// All that reading the worlds depends on, but for the files that they name.
struct WorldInputs {
    trees: Outline,
    grids: Vec<Option<Grid>>,
    cells_spent: u64,
    cell_edits: Vec<CellEdit>,
    /// Only a mesh is shaped round its doors.
    door_points: Option<DoorPoints>,
}

/// Returns the maps, and what there is to keep of them.
pub(super) fn maps(
    earlier: Option<&KeptMaps>,
    revision: &Revision,
    rules: &[Json],
    loader: &mut FileLoader,
    report: &mut Report,
) -> ((Vec<MapWorld>, CellBudget), Option<KeptMaps>) {
    let mut outline = Outline::default();
    outline.add_all(rules);
    let earlier = earlier.filter(|earlier| outline.is_revision_of(&earlier.rules, revision));
    let (result, log) = match earlier.and_then(|one| Some((one, repeat(&one.log, revision, loader, report)?)))
    {
        Some((earlier, log)) => {
            let mut result = earlier.result.clone();
            result.0.iter_mut().for_each(|map| move_map(map, revision));
            (result, Some(log))
        }
        None => {
            let start = report.begin_step();
            let result = Afresh.maps(rules, loader, report);
            // After an error, some hints are not looked for.
            (result, report.end_step(start).filter(|_| !report.has_errors()))
        }
    };
    let kept = log.map(|log| KeptMaps { rules: outline, log, result: result.clone() });
    (result, kept)
}

fn move_map(MapWorld { json, grid: _, walls, warps }: &mut MapWorld, revision: &Revision) {
    revision.move_json(json);
    walls.iter_mut().for_each(|wall| revision.move_json(&mut wall.json));
    for warp in warps {
        revision.move_json(&mut warp.door);
        warp.span = revision.moved(warp.span);
    }
}

/// Returns the worlds, and what there is to keep of them.
pub(super) fn worlds(
    earlier: Option<&KeptWorlds>,
    revision: &Revision,
    sections: &mut Sections,
    loader: &mut FileLoader,
    report: &mut Report,
) -> (Worlds, Option<KeptWorlds>) {
    let inputs = WorldInputs::of(sections);
    if let Some(earlier) = earlier.filter(|earlier| inputs.are_revision_of(&earlier.inputs, revision))
        && let Some(log) = repeat(&earlier.log, revision, loader, report)
    {
        let mut worlds = without_walls_and_warps(&earlier.result);
        for (id, json) in (0..).map(WorldId).zip(&sections.worlds) {
            worlds.add_walls_and_warps(id, json, sections.map_worlds.take(json), report);
        }
        return (worlds, Some(KeptWorlds { inputs, log, result: earlier.result.clone() }));
    }
    let start = report.begin_step();
    let worlds = Afresh.worlds(sections, loader, report);
    let is_whole = worlds.unreadable.worlds.is_empty() && worlds.unreadable.places.is_empty();
    let log = report.end_step(start).filter(|_| is_whole);
    let kept = log.map(|log| KeptWorlds { inputs, log, result: without_walls_and_warps(&worlds).into() });
    (worlds, kept)
}

impl KeptWorlds {
    /// Whether both were taken over from one reading.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.result, &other.result)
    }
}

fn without_walls_and_warps(all: &Worlds) -> Worlds {
    Worlds {
        worlds: all.worlds.clone(),
        ids: all.ids.clone(),
        terrains: all.terrains.clone(),
        budget: all.budget.clone(),
        closed: all.closed.clone(),
        unopened_grids: all.unopened_grids.clone(),
        ..Worlds::default()
    }
}

/// Does all that a step did, if its files are as they were. If one is not, it has loaded only those that the step itself
/// would load first.
fn repeat(
    log: &StepLog,
    revision: &Revision,
    loader: &mut FileLoader,
    report: &mut Report,
) -> Option<StepLog> {
    let log = log.moved(revision);
    for (file, text) in &log.files {
        loader.load_again(file, report).filter(|file| file.text == *text)?;
    }
    report.repeat(&log);
    Some(log)
}

impl WorldInputs {
    fn of(sections: &Sections) -> Self {
        let (mut trees, maps) = (Outline::default(), &sections.map_worlds);
        trees.add_all(&sections.worlds);
        for (id, span) in maps.by_id.keys() {
            trees.add_text(id);
            trees.add_span(*span);
        }
        let has_meshes = sections.worlds.iter().any(|world| world.given("mesh").is_some());
        Self {
            trees,
            grids: maps.by_id.values().map(|map| map.grid.clone()).collect(),
            cells_spent: maps.budget.0,
            cell_edits: sections.cell_edits.clone(),
            door_points: has_meshes.then(|| sections.door_points()),
        }
    }

    fn are_revision_of(&self, old: &Self, revision: &Revision) -> bool {
        let Self { trees, grids, cells_spent, cell_edits, door_points } = self;
        let moved = |edit: &CellEdit| CellEdit { span: revision.moved(edit.span), ..edit.clone() };
        trees.is_revision_of(&old.trees, revision)
            && (grids, cells_spent, door_points) == (&old.grids, &old.cells_spent, &old.door_points)
            && *cell_edits == Vec::from_iter(old.cell_edits.iter().map(moved))
    }
}
