//! Steps from the edge of one level into the level that it touches.

use super::Named;
use super::level::{Level, Plot};
use super::warps::{FarEnd, cell_point};

/// Each cell of an edge that touches another level, with the cell that lies beyond it.
pub(super) fn crossings<'a>(level: &'a Level, others: &'a [Named]) -> impl Iterator<Item = (u32, FarEnd)> {
    others.iter().flat_map(move |named| {
        let touch = || {
            let other = named.level.as_ref().filter(|other| other.project == level.project)?;
            let (plot, beyond) = level.plot.as_ref().zip(other.plot.as_ref())?;
            Some((other, plot, beyond, shared_edge(plot, beyond)?))
        };
        touch().into_iter().flat_map(move |(other, plot, beyond, (axis, is_after))| {
            let along = 1 - axis;
            let edge =
                move |level: &Level, is_last: bool| if is_last { i64::from(level.size[axis]) - 1 } else { 0 };
            (0..level.size[along].into()).filter_map(move |index: i64| {
                let centre = plot.corner[along] + index * level.cell_size[along] + level.cell_size[along] / 2;
                let (mut near, mut far) = ([edge(level, is_after); 2], [edge(other, !is_after); 2]);
                (near[along], far[along]) =
                    (index, (centre - beyond.corner[along]).div_euclid(other.cell_size[along]));
                other.node(far)?;
                Some((level.node(near)?, (named.name.clone(), cell_point(other.coordinates(far)))))
            })
        })
    })
}

/// The axis across the edge, and whether `other` is at its greater end.
fn shared_edge(plot: &Plot, other: &Plot) -> Option<(usize, bool)> {
    let end = |plot: &Plot, axis: usize| plot.corner[axis] + plot.size[axis];
    (0..2).filter(|_| plot.plane == other.plane).find_map(|axis| {
        let overlaps =
            plot.corner[1 - axis] < end(other, 1 - axis) && other.corner[1 - axis] < end(plot, 1 - axis);
        let is_after = end(plot, axis) == other.corner[axis];
        (overlaps && (is_after || end(other, axis) == plot.corner[axis])).then_some((axis, is_after))
    })
}
