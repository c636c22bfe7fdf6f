//! Grid courses, published or generated.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::ensure;
use fastrand::Rng;
use townclock::{Content, build};

use super::grid_peers::Bordered;
use super::race::{BATCH, Course, fair_pairs};
use crate::moving_ai::{self, Cell};

/// The letter for each terrain cost, from the wall's 0.
const LETTERS: [char; 4] = ['#', '.', ',', '~'];
const GENERATED_SIDE: usize = 512;
const ROUTES: usize = 500;
/// Fewer, since every router is slower there.
const ROUTES_OVER_TERRAIN: usize = 200;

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

/// The pairs of a ground that are timed.
pub struct Sample {
    pub ground: Ground,
    /// Where other walks begin, so that obstacles stand where people walk.
    blocks: Vec<Cell>,
}

/// A sample under some rules: all that any router is told.
pub struct Grid<'a> {
    pub name: String,
    pub moves: u32,
    /// Of entering each cell, row by row. A wall's is 0.
    pub costs: Vec<Vec<u8>>,
    pub pairs: &'a [[Cell; 2]],
    pub blocks: &'a [Cell],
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

    pub fn sample(self) -> anyhow::Result<Sample> {
        let plain = Bordered::new(&self.walkable);
        let mut fair = fair_pairs(self.pairs, |from, to| plain.a_star(from, to).is_some());
        let pairs: Vec<_> = fair.by_ref().take(ROUTES).collect();
        let mut taken: BTreeSet<Cell> = pairs.iter().flatten().copied().collect();
        let blocks: Vec<_> =
            fair.map(|[from, _]| from).filter(|&cell| taken.insert(cell)).take(ROUTES / BATCH).collect();
        ensure!(blocks.len() == ROUTES / BATCH, "{} has too few pairs with a way", self.name);
        Ok(Sample { ground: Ground { pairs, ..self }, blocks })
    }
}

impl Sample {
    pub fn under(&self, rules: Rules) -> Grid<'_> {
        let words = match rules {
            Rules::EightMoves => "8 moves",
            Rules::FourMoves => "4 moves",
            Rules::TerrainCosts => "terrain costs",
            Rules::Blocking => "cells being blocked",
        };
        Grid {
            name: format!("{words}, {}", self.ground.name),
            moves: if rules == Rules::FourMoves { 4 } else { 8 },
            costs: costs(&self.ground.walkable, rules == Rules::TerrainCosts),
            pairs: &self.ground.pairs
                [..if rules == Rules::TerrainCosts { ROUTES_OVER_TERRAIN } else { ROUTES }],
            blocks: if rules == Rules::Blocking { &self.blocks } else { &[] },
        }
    }
}

impl Grid<'_> {
    /// A string for each row, with a letter for each cost.
    pub fn rows(&self, letters: [char; 4]) -> Vec<String> {
        self.costs.iter().map(|row| row.iter().map(|&cost| letters[usize::from(cost)]).collect()).collect()
    }

    pub fn course(&self) -> anyhow::Result<Course> {
        let world = build::World::grid("map", self.rows(LETTERS))
            .moves(self.moves)
            .cost(LETTERS[2], 2)
            .cost(LETTERS[3], 3);
        let location = |[x, y]: Cell| format!("map/{x},{y}");
        Ok(Course {
            name: self.name.clone(),
            content: Content::builder().world(world).build()?.into(),
            pairs: self.pairs.iter().map(|pair| pair.map(location)).collect(),
            blocks: self.blocks.iter().copied().map(location).collect(),
        })
    }
}

fn costs(walkable: &[Vec<bool>], has_terrain: bool) -> Vec<Vec<u8>> {
    let patch = |x: u64, y: u64| [1, 1, 2, 3][usize::from(Rng::with_seed((y / 8) << 32 | (x / 8)).u8(..4))];
    let cost = |x, y, is_open: bool| if is_open && has_terrain { patch(x, y) } else { is_open.into() };
    (0..)
        .zip(walkable)
        .map(|(y, row)| (0..).zip(row).map(|(x, &is_open)| cost(x, y, is_open)).collect())
        .collect()
}
