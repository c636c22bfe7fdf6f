//! Applies `cells` to a grid or a mesh.

use std::collections::BTreeMap;

use super::geometry::letter_costs;
use super::{Worlds, marks};
use crate::author::limits;
use crate::author::report::{Report, keys};
use crate::content::{Cell, CellEdit};
use crate::space::{Grid, MeshBuilder, PLAIN_COST, Point, Site, WorldId};
use crate::text::{Code, Finding, Json, Name, Owner, Sources, composed};

/// The edits that wait for their worlds, by the world's id.
#[derive(Default)]
pub(in crate::author) struct CellEdits(BTreeMap<Name, Vec<CellEdit>>);

/// What edits have made of a cell of a mesh.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Square {
    /// With the height of the ground that it adds, if it adds any.
    Open(Option<i64>),
    Hole,
    /// It keeps its ground, under a wall.
    Closed,
}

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
        let solids = marks::place_points(json, true);
        let Some(edits) = self.cell_edits.0.remove(&*composed(id)) else {
            grid.set_solids(&solids);
            return Some(grid);
        };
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
        let mut unopened = grid.clone();
        for edit in &in_play {
            self.paint(&mut grid, edit, &legend, false, report)?;
        }
        [&mut grid, &mut unopened].into_iter().for_each(|grid| grid.set_solids(&solids));
        self.closed.extend(closed_by(in_play.into_iter(), world, &grid));
        if grid != unopened {
            self.unopened_grids.insert(world, unopened);
        }
        Some(grid)
    }

    /// On a mesh a cell is the unit square round its coordinates. Returns the boxes of those that are closed in play.
    pub(super) fn edit_mesh(
        &mut self,
        id: &str,
        builder: &mut MeshBuilder,
        sources: &Sources,
        report: &mut Report,
    ) -> Option<Vec<[Point; 2]>> {
        let Some(edits) = self.cell_edits.0.remove(&*composed(id)) else { return Some(Vec::new()) };
        let is_in_play = |edit: &CellEdit| *sources.owner(edit.span) == Owner::Patch;
        warn_of_conflicts(&Vec::from_iter(edits.iter().filter(|edit| !is_in_play(edit))), sources, report);
        let (level, mut squares) = (builder.level(), BTreeMap::new());
        for edit in &edits {
            self.budget.spend(edit.cells.len() as u64 * limits::CELLS_A_RECORD, edit.span, report)?;
            for &([x, y], cell) in &edit.cells {
                let key = (edit.height, y, x);
                let square = match (cell, squares.get(&key)) {
                    (Cell::Wall, None | Some(Square::Open(_))) if is_in_play(edit) => Square::Closed,
                    (Cell::Wall, earlier) => {
                        earlier.copied().filter(|_| is_in_play(edit)).unwrap_or(Square::Hole)
                    }
                    (Cell::Cost(PLAIN_COST), earlier)
                        if edit.height.or(level).is_some() || earlier.is_some() =>
                    {
                        Square::Open(edit.height.or(level))
                    }
                    (Cell::Cost(PLAIN_COST), _) => {
                        return report.bad_value(
                            edit.span,
                            format!("`{id}` is not level, so cells that open new ground need a `height`"),
                        );
                    }
                    _ => {
                        return report.bad_value(
                            edit.span,
                            format!("`{id}` is a mesh, whose cells are `.`, `#` or `?`, and have no costs"),
                        );
                    }
                };
                squares.insert(key, square);
            }
        }
        let (squares, mut closed) = (Vec::from_iter(squares), Vec::new());
        for row in squares
            .chunk_by(|&((height, y, x), one), &(next, other)| (height, y, x + 1) == next && one == other)
        {
            let (((height, y, first), square), ((.., last), _)) = (row[0], row[row.len() - 1]);
            let cells = [[first, y], [last, y]];
            match square {
                Square::Open(None) => {}
                Square::Open(height) => builder.add_ground(builder.cells(cells, height)),
                Square::Hole => builder.cut(builder.cells(cells, height), true),
                Square::Closed => closed.push(builder.cells(cells, height)),
            }
        }
        closed.iter().for_each(|&corners| builder.cut(corners, false));
        Some(closed)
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
                    Some(_) => report.bad_value::<()>(
                        edit.span,
                        format!("`{name}` is not a grid or a mesh, so it has no cells"),
                    ),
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
