//! The limit on the cells of all of a town's worlds together.

use crate::author::limits;
use crate::author::report::Report;
use crate::space::{MAX_GRID_CELLS, Point, UNIT};
use crate::text::Span;

/// Counts a town's cells before they are allocated, since a small file can ask for very many.
#[derive(Clone, Default)]
pub(in crate::author) struct CellBudget(pub u64);

impl CellBudget {
    /// Counts more cells. Only the first call that passes the limit reports it.
    pub fn spend(&mut self, cells: u64, span: Span, report: &mut Report) -> Option<()> {
        let before = self.0;
        self.0 = before.saturating_add(cells);
        if before <= limits::TOWN_CELLS && self.0 > limits::TOWN_CELLS {
            return report.limit(
                span,
                format!("the town's worlds have more than {} cells in all", limits::TOWN_CELLS),
            );
        }
        (self.0 <= limits::TOWN_CELLS).then_some(())
    }

    /// Returns the number of cells, if a grid of this size may be made.
    pub fn grid(
        &mut self,
        origin: [i32; 2],
        size: [u32; 2],
        span: Span,
        report: &mut Report,
    ) -> Option<usize> {
        self.grow_grid(origin, size, 0, span, report)
    }

    /// As [`grid`](Self::grid), for one of which so many cells are `counted` already.
    pub fn grow_grid(
        &mut self,
        origin: [i32; 2],
        size: [u32; 2],
        counted: usize,
        span: Span,
        report: &mut Report,
    ) -> Option<usize> {
        let [width, height] = size;
        let cells = u64::from(width) * u64::from(height);
        if cells > MAX_GRID_CELLS {
            return report.limit(
                span,
                format!("this grid is {width} by {height}, and the limit is {MAX_GRID_CELLS} cells"),
            );
        }
        let far = |axis: usize| (i64::from(origin[axis]) + i64::from(size[axis]) - 1) * UNIT;
        report.bounded(Point { x: far(0), y: far(1), z: 0 }, span)?;
        self.spend(cells - counted as u64, span, report).map(|()| cells as usize)
    }
}
