//! A generated network of 100,000 waypoints, and the baseline's A* on it.

use std::hint::black_box;

use fastrand::Rng;
use pathfinding::prelude::astar;
use townclock::{Content, build};

use super::race::{Course, fair_pairs};

const COLUMNS: u32 = 400;
const NODES: u32 = 100_000;
pub const MILLION: f64 = 1e6;

/// A lattice with its nodes shaken and a fifth of its edges missing.
pub struct Roads {
    points: Vec<[f64; 3]>,
    /// Each node's neighbours, and how far they are in millionths.
    pub exits: Vec<Vec<(u32, u64)>>,
}

impl Roads {
    pub fn new() -> Roads {
        let mut rng = Rng::with_seed(1);
        let mut shaken = |at: u32, by: u32| f64::from(at * 1000 + rng.u32(..by)) / 100.0;
        let points =
            (0..NODES).map(|node| [shaken(node % COLUMNS, 800), shaken(node / COLUMNS, 800), shaken(0, 200)]);
        let mut roads = Roads { points: points.collect(), exits: vec![Vec::new(); NODES as usize] };
        for node in 0..NODES {
            for (exists, other) in
                [((node + 1) % COLUMNS != 0, node + 1), (node + COLUMNS < NODES, node + COLUMNS)]
            {
                if exists && rng.u8(..5) != 0 {
                    let length = roads.distance(node, other).ceil() as u64;
                    roads.exits[node as usize].push((other, length));
                    roads.exits[other as usize].push((node, length));
                }
            }
        }
        roads
    }

    fn distance(&self, from: u32, to: u32) -> f64 {
        let (from, to) = (self.points[from as usize], self.points[to as usize]);
        (0..3).map(|axis| (from[axis] - to[axis]).powi(2)).sum::<f64>().sqrt() * MILLION
    }

    pub fn pairs(&self) -> Vec<[u32; 2]> {
        let mut rng = Rng::with_seed(2);
        let pairs = (0..300).map(|_| [rng.u32(..NODES), rng.u32(..NODES)]);
        fair_pairs(pairs, |from, to| self.a_star(from, to).is_some()).collect()
    }

    pub fn course(&self, pairs: &[[u32; 2]]) -> anyhow::Result<Course> {
        // Nodes are stored in order of id, and padding keeps that the order that the peers have.
        let id = |node: u32| format!("n{node:05}");
        let mut world = build::World::network("roads");
        for ((point, exits), node) in self.points.iter().zip(&self.exits).zip(0..) {
            world = world.node(id(node), *point);
            for &(other, _) in exits.iter().filter(|&&(other, _)| other > node) {
                world = world.edge(id(node), id(other));
            }
        }
        Ok(Course {
            name: "network of 100,000 nodes".into(),
            content: Content::builder().world(world).build()?.into(),
            pairs: pairs.iter().map(|pair| pair.map(|node| format!("roads/{}", id(node)))).collect(),
            blocks: Vec::new(),
        })
    }

    /// By the `pathfinding` crate.
    pub fn a_star(&self, from: u32, to: u32) -> Option<f64> {
        let steps = |&node: &u32| self.exits[node as usize].iter().copied();
        let found = astar(&from, steps, |&node| self.distance(node, to) as u64, |&node| node == to);
        black_box(found).map(|(_, cost)| cost as f64 / MILLION)
    }
}
