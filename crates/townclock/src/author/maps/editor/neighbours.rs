//! Steps from the edge of one level into the level that it touches.

use super::level::{Level, LevelBounds, NamedLevel};
use super::warps::{WarpDestination, cell_point};

/// Each cell of an edge that touches another level, with the cell that lies beyond it.
pub(super) fn crossings<'a>(
    level: &'a Level,
    others: &'a [NamedLevel],
) -> impl Iterator<Item = (u32, WarpDestination)> {
    others.iter().flat_map(move |named| {
        let touch = || {
            let other = named.level.as_ref()?;
            let (bounds, beyond) = level.bounds.as_ref().zip(other.bounds.as_ref())?;
            Some((other, bounds, beyond, shared_edge(bounds, beyond)?))
        };
        touch().into_iter().flat_map(move |(other, bounds, beyond, (axis, is_after))| {
            let along = 1 - axis;
            let edge =
                move |level: &Level, is_last: bool| if is_last { i64::from(level.size[axis]) - 1 } else { 0 };
            (0..level.size[along].into()).filter_map(move |index: i64| {
                let centre =
                    bounds.corner[along] + index * bounds.cell_size[along] + bounds.cell_size[along] / 2;
                let (mut near, mut far) = ([edge(level, is_after); 2], [edge(other, !is_after); 2]);
                (near[along], far[along]) =
                    (index, (centre - beyond.corner[along]).div_euclid(beyond.cell_size[along]));
                other.node(far)?;
                Some((level.node(near)?, (named.name.clone(), cell_point(other.coordinates(far)))))
            })
        })
    })
}

/// The first of `others` that lies partly over a level or just misses it, and so shares no edge with it. It also returns
/// whether the two overlap.
pub(super) fn misplaced<'a>(level: &Level, others: &'a [NamedLevel]) -> Option<(&'a NamedLevel, bool)> {
    let bounds = level.bounds.as_ref()?;
    others.iter().find_map(|named| {
        let other = named.level.as_ref().filter(|&other| !std::ptr::eq(other, level))?;
        let beyond = other.bounds.as_ref().filter(|beyond| beyond.plane == bounds.plane)?;
        let gap = |axis: usize| {
            (beyond.corner[axis] - end(bounds, axis)).max(bounds.corner[axis] - end(beyond, axis))
        };
        let just_misses = |axis: usize| {
            (1..bounds.cell_size[axis]).contains(&gap(axis)) && overlap(bounds, beyond, 1 - axis)
        };
        let overlaps = (0..2).all(|axis| overlap(bounds, beyond, axis));
        (overlaps || (0..2).any(just_misses)).then_some((named, overlaps))
    })
}

fn end(bounds: &LevelBounds, axis: usize) -> i64 {
    bounds.corner[axis] + bounds.size[axis]
}

fn overlap(bounds: &LevelBounds, other: &LevelBounds, axis: usize) -> bool {
    bounds.corner[axis] < end(other, axis) && other.corner[axis] < end(bounds, axis)
}

/// The axis across the edge, and whether `other` is at its greater end.
fn shared_edge(bounds: &LevelBounds, other: &LevelBounds) -> Option<(usize, bool)> {
    (0..2).filter(|_| bounds.plane == other.plane).find_map(|axis| {
        let overlaps = overlap(bounds, other, 1 - axis);
        let is_after = end(bounds, axis) == other.corner[axis];
        (overlaps && (is_after || end(other, axis) == bounds.corner[axis])).then_some((axis, is_after))
    })
}
