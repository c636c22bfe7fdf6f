//! Rows beside crates that are slow to build, and so are behind the feature `peers`.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use anyhow::ensure;
use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};

use super::grids::{Grid, Rules, Sample};
use super::network::{MILLION, Roads};
use super::race::{Course, Lap, Preparation, time_peer};
use super::routes::{MEAN_OF_MAPS, compare_busy};
use super::table::{self, Reach};
use super::timed;
use crate::moving_ai::Cell;

pub fn beside_grid_pathfinding(samples: &[Sample], ours: Duration) -> anyhow::Result<()> {
    let times = samples.iter().map(|sample| grid_pathfinding(&sample.under(Rules::EightMoves)));
    let theirs = times.sum::<anyhow::Result<Duration>>()? / samples.len() as u32;
    table::row(MEAN_OF_MAPS, ours, "`grid_pathfinding`", theirs, Reach::Listed);
    Ok(())
}

pub fn beside_fast_paths(
    roads: &Roads,
    pairs: &[[u32; 2]],
    course: &Course,
    ours: &(Lap, Preparation),
) -> anyhow::Result<()> {
    let mut input = fast_paths::InputGraph::new();
    for (node, exits) in roads.exits.iter().enumerate() {
        for &(other, length) in exits {
            input.add_edge(node, other as usize, length as usize);
        }
    }
    input.freeze();
    let (graph, preparing) = timed(|| fast_paths::prepare(&input));
    let mut calculator = fast_paths::create_calculator(&graph);
    let theirs = time_peer(pairs, |from, to| {
        let path = black_box(calculator.calc_path(&graph, from as usize, to as usize));
        path.map(|path| path.get_weight() as f64 / MILLION)
    });
    compare_busy(course, ours, "`fast_paths`", &theirs, Reach::Faster(1.0))?;
    table::row("Preparing that network", ours.1.time, "`fast_paths`", preparing, Reach::AtMost(0.25));
    Ok(())
}

/// The jump point search of the `grid_pathfinding` crate, with 8 moves. It cuts corners, so its costs are
/// not ours.
fn grid_pathfinding(grid: &Grid) -> anyhow::Result<Duration> {
    let mut peer = PathingGrid::new(grid.costs[0].len(), grid.costs.len(), false);
    for (y, row) in (0..).zip(&grid.costs) {
        (0..).zip(row).filter(|&(_, &cost)| cost == 0).for_each(|(x, _)| peer.set(x, y, true));
    }
    peer.initialize();
    peer.generate_components();
    let point = |[x, y]: Cell| Point::new(x as i32, y as i32);
    let lap = time_peer(grid.pairs, |from, to| {
        black_box(peer.get_waypoints_single_goal(point(from), point(to), false)).map(|_| 0.0)
    });
    ensure!(lap.costs.iter().all(Option::is_some), "{}: `grid_pathfinding` misses a way", grid.name);
    Ok(lap.each)
}

/// It is timed on the mesh as it is and with its polygons merged, and the quicker counts.
pub fn polyanya(path: &Path, pairs: &[[[f64; 2]; 2]]) -> anyhow::Result<Lap> {
    let mut mesh = polyanya::Mesh::try_from(polyanya::PolyanyaFile::from_file(&path.to_string_lossy()))?;
    let time = |mesh: &polyanya::Mesh| {
        let point = |[x, y]: [f64; 2]| glam::Vec2::new(x as f32, y as f32);
        time_peer(pairs, |from, to| {
            black_box(mesh.path(point(from), point(to))).map(|path| path.length.into())
        })
    };
    let plain = time(&mesh);
    while mesh.merge_polygons() {}
    mesh.bake();
    Ok(Lap { each: plain.each.min(time(&mesh).each), ..plain })
}
