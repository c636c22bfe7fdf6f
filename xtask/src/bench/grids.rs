//! Grid courses, published or generated, and the baseline's A* on them.

use std::path::Path;

use fastrand::Rng;
use pathfinding::prelude::astar;
use townclock::{Content, build};

use super::race::Course;
use crate::moving_ai::{self, Cell};

/// Their ratio is the root of 2 to seven figures.
const STRAIGHT: u32 = 2378;
const DIAGONAL: u32 = 3363;
/// The letter for each terrain cost, from the wall's 0.
const LETTERS: [char; 4] = ['#', '.', ',', '~'];
const GENERATED_SIDE: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    EightMoves,
    FourMoves,
    /// Eight moves, over patches of 8 by 8 cells that cost 1, 2 or 3.
    TerrainCosts,
    /// Eight moves, with another cell blocked every 100 routes.
    Blocking,
}

pub struct Ground {
    name: &'static str,
    pub walkable: Vec<Vec<bool>>,
    pairs: Vec<[Cell; 2]>,
}

impl Ground {
    pub fn read(folder: &Path, name: &'static str) -> anyhow::Result<Ground> {
        let walkable = moving_ai::walkable(&folder.join(format!("{name}.map")))?;
        let problems = moving_ai::problems(&folder.join(format!("{name}.map.scen")))?;
        let mut pairs: Vec<_> = problems.iter().map(|problem| [problem.from, problem.to]).collect();
        // The files run from short routes to long ones, and a sample must hold both.
        Rng::with_seed(1).shuffle(&mut pairs);
        Ok(Ground { name, walkable, pairs })
    }

    pub fn of(walkable: Vec<Vec<bool>>, pairs: Vec<[Cell; 2]>) -> Ground {
        Ground { name: "the city", walkable, pairs }
    }

    /// Rooms of 32 by 32 cells, with a door in most walls.
    pub fn rooms() -> Ground {
        Ground::generated("generated rooms", |rng, walkable| {
            for wall in (32..GENERATED_SIDE).step_by(32) {
                for room in (0..GENERATED_SIDE).step_by(32) {
                    let doors = [rng.u32(1..40) as usize, rng.u32(1..40) as usize];
                    for along in 0..32 {
                        walkable[wall][room + along] = along == doors[0];
                        walkable[room + along][wall] = along == doors[1];
                    }
                }
            }
        })
    }

    /// Buildings of many sizes, strewn over open ground.
    pub fn city() -> Ground {
        Ground::generated("generated city", |rng, walkable| {
            for _ in 0..500 {
                let [left, top] = [(); 2].map(|()| rng.u32(..GENERATED_SIDE as u32) as usize);
                let [width, height] = [(); 2].map(|()| rng.u32(4..24) as usize);
                for row in walkable.iter_mut().skip(top).take(height) {
                    row.iter_mut().skip(left).take(width).for_each(|cell| *cell = false);
                }
            }
        })
    }

    fn generated(name: &'static str, build_walls: impl Fn(&mut Rng, &mut [Vec<bool>])) -> Ground {
        let (mut rng, mut walkable) = (Rng::with_seed(1), vec![vec![true; GENERATED_SIDE]; GENERATED_SIDE]);
        build_walls(&mut rng, &mut walkable);
        let pairs =
            std::iter::repeat_with(|| [(); 2].map(|()| [(); 2].map(|()| rng.u32(..GENERATED_SIDE as u32))));
        let pairs = pairs.filter(|pair| pair.iter().all(|&[x, y]| walkable[y as usize][x as usize]));
        Ground { name, pairs: pairs.take(1000).collect(), walkable }
    }

    pub fn course(&self, rules: Rules) -> GridCourse<'_> {
        let stride = self.walkable[0].len() + 2;
        let mut costs = vec![0; stride * (self.walkable.len() + 2)];
        for (y, row) in self.walkable.iter().enumerate() {
            for x in (0..row.len()).filter(|&x| row[x]) {
                let patch = || [1, 1, 2, 3][Rng::with_seed((y / 8 * stride + x / 8) as u64).u8(..4) as usize];
                costs[(y + 1) * stride + x + 1] = if rules == Rules::TerrainCosts { patch() } else { 1 };
            }
        }
        GridCourse { ground: self, rules, stride: stride as u32, costs }
    }
}

pub struct GridCourse<'a> {
    ground: &'a Ground,
    rules: Rules,
    stride: u32,
    /// With a border of walls, so that the baseline needs no test for the edge.
    costs: Vec<u8>,
}

impl GridCourse<'_> {
    fn search<const MOVES: usize>(&self, from: u32, to: u32) -> Option<u32> {
        let stride = self.stride as i32;
        let cost = |cell: u32, offset: i32| u32::from(self.costs[cell.wrapping_add_signed(offset) as usize]);
        let steps = |&cell: &u32| {
            let moves = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
            moves.into_iter().take(MOVES).filter_map(move |(dx, dy): (i32, i32)| {
                let (entered, is_straight) = (cost(cell, dx + dy * stride), dx * dy == 0);
                let is_open =
                    entered != 0 && (is_straight || cost(cell, dx) != 0 && cost(cell, dy * stride) != 0);
                let length = if is_straight { STRAIGHT } else { DIAGONAL };
                is_open.then(|| (cell.wrapping_add_signed(dx + dy * stride), entered * length))
            })
        };
        let (column, row) = (to % self.stride, to / self.stride);
        let estimate = |&cell: &u32| {
            let (across, down) = ((cell % self.stride).abs_diff(column), (cell / self.stride).abs_diff(row));
            across.abs_diff(down) * STRAIGHT
                + across.min(down) * if MOVES == 8 { DIAGONAL } else { 2 * STRAIGHT }
        };
        std::hint::black_box(astar(&from, steps, estimate, |&cell| cell == to)).map(|(_, cost)| cost)
    }
}

impl Course for GridCourse<'_> {
    fn name(&self) -> String {
        let rules = match self.rules {
            Rules::EightMoves => "8 moves",
            Rules::FourMoves => "4 moves",
            Rules::TerrainCosts => "terrain costs",
            Rules::Blocking => "cells being blocked",
        };
        format!("{}, {rules}", self.ground.name)
    }

    fn content(&self) -> anyhow::Result<Content> {
        let row = |costs: &[u8]| costs.iter().map(|&cost| LETTERS[usize::from(cost)]).collect::<String>();
        let world = build::World::grid("map", self.costs.chunks(self.stride as usize).map(row))
            .moves(if self.rules == Rules::FourMoves { 4 } else { 8 })
            .cost(LETTERS[2], 2)
            .cost(LETTERS[3], 3);
        Ok(Content::builder().world(world).build()?)
    }

    fn pairs(&self) -> Vec<[u32; 2]> {
        let count = if self.rules == Rules::TerrainCosts { 300 } else { 1000 };
        self.ground
            .pairs
            .iter()
            .take(count)
            .map(|pair| pair.map(|[x, y]| (y + 1) * self.stride + x + 1))
            .collect()
    }

    fn location(&self, node: u32) -> String {
        format!("map/{},{}", node % self.stride, node / self.stride)
    }

    fn baseline(&self, from: u32, to: u32) -> Option<f64> {
        let cost = if self.rules == Rules::FourMoves {
            self.search::<4>(from, to)
        } else {
            self.search::<8>(from, to)
        };
        Some(f64::from(cost?) / f64::from(STRAIGHT))
    }

    fn has_blocking(&self) -> bool {
        self.rules == Rules::Blocking
    }

    fn set_blocked(&mut self, node: u32, is_blocked: bool) {
        self.costs[node as usize] = u8::from(!is_blocked);
    }
}
