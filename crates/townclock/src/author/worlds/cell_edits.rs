//! Applies `cells` to a grid.

use std::collections::BTreeMap;

use super::Worlds;
use super::geometry::letter_costs;
use crate::author::report::{Report, keys};
use crate::content::{Cell, CellEdit};
use crate::space::{Grid, Site, WorldId};
use crate::text::{Code, Finding, Json, Name, Owner, Sources, composed};

/// The edits that wait for their worlds, by the world's id.
#[derive(Default)]
pub(in crate::author) struct CellEdits(BTreeMap<Name, Vec<CellEdit>>);

impl FromIterator<CellEdit> for CellEdits {
    fn from_iter<I: IntoIterator<Item = CellEdit>>(edits: I) -> Self {
        let mut by_world = BTreeMap::<_, Vec<_>>::new();
        edits
            .into_iter()
            .for_each(|edit| by_world.entry(composed(&edit.world).into()).or_default().push(edit));
        Self(by_world)
    }
}

impl Worlds {
    /// Edits the grid of the world that is about to be added. `json` is that world.
    pub(super) fn edit_cells(
        &mut self,
        id: &str,
        json: &Json,
        mut grid: Grid,
        sources: &Sources,
        report: &mut Report,
    ) -> Option<Grid> {
        let Some(edits) = self.cell_edits.0.remove(&*composed(id)) else { return Some(grid) };
        let world = WorldId(self.worlds.len() as u32);
        let legend = json
            .given("grid")
            .and_then(|grid| letter_costs(grid.given("costs")?, report))
            .unwrap_or_default();
        let (in_play, of_mods): (Vec<_>, Vec<_>) =
            edits.iter().partition(|edit| *sources.owner(edit.span) == Owner::Patch);
        warn_of_conflicts(&of_mods, sources, report);
        for edit in of_mods {
            self.paint(&mut grid, edit, &legend, true, report)?;
        }
        let unopened = grid.clone();
        for edit in &in_play {
            self.paint(&mut grid, edit, &legend, false, report)?;
        }
        self.closed.extend(closed_by(in_play.into_iter(), world, &grid));
        if grid != unopened {
            self.unopened_grids.insert(world, unopened);
        }
        Some(grid)
    }

    /// Grows the grid to hold each cell that is opened.
    fn paint(
        &mut self,
        grid: &mut Grid,
        edit: &CellEdit,
        legend: &[(char, u32)],
        closes: bool,
        report: &mut Report,
    ) -> Option<()> {
        let opened =
            edit.cells.iter().filter(|&&(at, cell)| cell != Cell::Wall && grid.node_at(at).is_none());
        let corners = [grid.origin(), grid.cell(grid.costs().len() as u32 - 1)];
        let [least, most] = opened.fold(corners, |[least, most], &([x, y], _)| {
            [[least[0].min(x), least[1].min(y)], [most[0].max(x), most[1].max(y)]]
        });
        if [least, most] != corners {
            let size = [0, 1].map(|axis| most[axis].abs_diff(least[axis]) + 1);
            self.budget.grow_grid(least, size, grid.costs().len(), edit.span, report)?;
            *grid = grid.resized(least, size);
        }
        for &(at, cell) in edit.cells.iter().filter(|(_, cell)| closes || *cell != Cell::Wall) {
            let cost = match cell {
                Cell::Wall => 0,
                Cell::Cost(cost) => cost,
                Cell::Letter(letter) => legend.iter().rfind(|(own, _)| *own == letter).map(|&(_, cost)| cost).or_else(|| {
                    let message = format!("the letter `{}` means nothing in these cells", letter.escape_debug());
                    let help = "write `.` for walkable, `#` for a wall or `?` for no change, or give it a cost in `costs`";
                    report.fail(Finding::new(Code::BadValue, edit.span, message).help(help.to_owned()))
                })?,
            };
            grid.set_cost(at, cost);
        }
        Some(())
    }

    /// Call it once every world has been read.
    pub fn report_unused_cell_edits(&mut self, report: &mut Report) {
        for (name, edits) in std::mem::take(&mut self.cell_edits.0) {
            for edit in edits {
                match self.ids.get(&name) {
                    Some(id) if self.unreadable.worlds.contains(id) => None,
                    Some(_) => report
                        .bad_value::<()>(edit.span, format!("`{name}` is not a grid, so it has no cells")),
                    None if edit.is_optional => None,
                    None => report.unknown(edit.span, "world", &name, keys(&self.ids)),
                };
            }
        }
    }
}

/// The walkable cells of a grid that the last edit to name them closes.
pub(in crate::author) fn closed_by<'e>(
    edits: impl DoubleEndedIterator<Item = &'e CellEdit>,
    world: WorldId,
    grid: &Grid,
) -> impl Iterator<Item = Site> {
    let cells = edits.rev().flat_map(|edit| &edit.cells).filter(|&&(at, _)| grid.cost_at(at) != 0);
    let mut latest = Vec::from_iter(cells.filter_map(|&(at, cell)| Some((grid.node_at(at)?, cell))));
    latest.sort_by_key(|&(node, _)| node);
    latest.dedup_by_key(|&mut (node, _)| node);
    latest.into_iter().filter(|&(_, cell)| cell == Cell::Wall).map(move |(node, _)| Site { world, node })
}

fn warn_of_conflicts(edits: &[&CellEdit], sources: &Sources, report: &mut Report) {
    let mut painted = BTreeMap::new();
    for edit in edits {
        for &(at @ [x, y], cell) in &edit.cells {
            if let Some((_, earlier)) = painted.insert(at, (cell, edit.span)).filter(|&(old, _)| old != cell)
            {
                report.mod_conflict(
                    &format!("the cell {}/{x},{y}", edit.world),
                    [earlier, edit.span],
                    sources,
                );
            }
        }
    }
}
