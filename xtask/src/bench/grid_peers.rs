//! Other routers on a grid: Godot's, and the `pathfinding` crate's.

use std::fs;
use std::hint::black_box;
use std::time::Duration;

use anyhow::Context;
use pathfinding::prelude::astar;
use serde_json::json;

use super::grids::Grid;
use super::race::{BATCH, Lap, ROUNDS};
use crate::godot::Bench;
use crate::moving_ai::Cell;

/// Their ratio is the root of 2 to seven figures.
const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;
const MOVES: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// Godot's `AStarGrid2D`, and whether it was faster with jumping.
pub fn a_star_grid(godot: &Bench, grid: &Grid) -> anyhow::Result<(Lap, bool)> {
    let course = json!({
        "rows": grid.rows(['0', '1', '2', '3']), "moves": grid.moves, "pairs": grid.pairs,
        "blocks": grid.blocks, "batch": BATCH, "rounds": ROUNDS,
    });
    let file = godot.folder().join("course.json");
    fs::write(&file, course.to_string())?;
    let answer = godot.run_alone("a_star_grid.gd", &file)?;
    let read = || {
        let each = Duration::try_from_secs_f64(answer["seconds"].as_f64()?).ok()?;
        let costs = answer["costs"].as_array()?.iter().map(|cost| cost.as_f64()).collect();
        Some((Lap { each, costs }, answer["jumps"].as_bool()?))
    };
    read().with_context(|| format!("a_star_grid.gd printed {answer}"))
}

/// A grid with a border of walls, so that a search needs no test for the edge.
pub struct Bordered {
    stride: u32,
    is_open: Vec<bool>,
}

impl Bordered {
    pub fn new(walkable: &[Vec<bool>]) -> Self {
        let stride = walkable.iter().map(Vec::len).max().unwrap_or(0) + 2;
        let mut is_open = vec![false; stride * (walkable.len() + 2)];
        for (bordered, row) in is_open.chunks_mut(stride).skip(1).zip(walkable) {
            bordered[1..=row.len()].copy_from_slice(row);
        }
        Self { stride: stride as u32, is_open }
    }

    /// By the `pathfinding` crate, with 8 moves and no terrain costs.
    pub fn a_star(&self, from: Cell, to: Cell) -> Option<f64> {
        let [from, to] = [from, to].map(|[x, y]| (y + 1) * self.stride + x + 1);
        let stride = self.stride as i32;
        let is_open = |cell: u32, offset: i32| self.is_open[cell.wrapping_add_signed(offset) as usize];
        let steps = |&cell: &u32| {
            MOVES.into_iter().filter_map(move |(dx, dy)| {
                let (offset, is_straight) = (dx + dy * stride, dx * dy == 0);
                (is_open(cell, offset) && (is_straight || is_open(cell, dx) && is_open(cell, dy * stride)))
                    .then(|| {
                        (cell.wrapping_add_signed(offset), if is_straight { STRAIGHT } else { DIAGONAL })
                    })
            })
        };
        let (column, row) = (to % self.stride, to / self.stride);
        let estimate = |&cell: &u32| {
            let (across, down) = ((cell % self.stride).abs_diff(column), (cell / self.stride).abs_diff(row));
            across.abs_diff(down) * STRAIGHT + across.min(down) * DIAGONAL
        };
        let (_, cost) = black_box(astar(&from, steps, estimate, |&cell| cell == to))?;
        Some(f64::from(cost) / f64::from(STRAIGHT))
    }
}
