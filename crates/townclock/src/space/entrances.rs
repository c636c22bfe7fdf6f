//! Where a solid, such as a chair, is entered from.

use smallvec::SmallVec;

use super::grid::SIDES;
use super::{Grid, Measure, Shape, Terrain, cells_beside};

/// A walkable node from which a solid is entered, with the step each way that is allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entrance {
    pub node: u32,
    pub inwards: Option<Measure>,
    pub outwards: Option<Measure>,
}

impl Terrain {
    pub(crate) fn entrances(&self, solid: u32) -> SmallVec<[Entrance; 4]> {
        let across = |&node: &u32| {
            let step = Some(Measure::plain(self.length_between(self.point(node), self.point(solid))));
            Entrance { node, inwards: step, outwards: step }
        };
        match &self.shape {
            Shape::Grid(grid) => grid.entrances(solid, self.scale),
            Shape::Mesh(mesh) => mesh.solids()[&solid].iter().map(across).collect(),
            Shape::Network(_) | Shape::Bare { .. } => SmallVec::new(),
        }
    }
}

impl Grid {
    /// The cells beside a solid. A square that has none is entered straight across other solids, as the head of a bed may be.
    fn entrances(&self, solid: u32, scale: u64) -> SmallVec<[Entrance; 4]> {
        let entrance = |node: u32| {
            let run = self.run(solid, node);
            let (step, [x, y]) = (run.step_length(scale), self.cell(solid));
            let across = Measure::plain(step.saturating_mul(u64::from(run.steps) - 1));
            let way = [self.cell(node)[0] - x, self.cell(node)[1] - y].map(|axis| i64::from(axis.signum()));
            let side = SIDES.iter().position(|&(own, _)| own == way).unwrap_or(0);
            Entrance {
                node,
                inwards: self.may_cross(node, solid, (side + 2) % 4).then(|| across + Measure::plain(step)),
                outwards: self
                    .may_cross(solid, node, side)
                    .then(|| across + Measure::step(step, self.costs()[node as usize])),
            }
        };
        let own = SmallVec::from_iter(self.beside(solid).map(entrance));
        if !own.is_empty() || self.tiling().is_some() {
            return own;
        }
        let past_solids = |([dx, dy], _): ([i64; 2], _)| {
            let mut line =
                std::iter::successors(Some(self.cell(solid).map(i64::from)), |[x, y]| Some([x + dx, y + dy]));
            self.walkable(line.find(|&cell| {
                self.node_of(cell).is_none_or(|node| self.solids().binary_search(&node).is_err())
            })?)
        };
        SIDES.into_iter().filter_map(past_solids).map(entrance).collect()
    }

    pub(crate) fn is_beside_a_solid(&self, node: u32) -> bool {
        let mut beside =
            cells_beside(self.tiling(), self.cell(node).map(i64::from)).filter_map(|cell| self.node_of(cell));
        beside.any(|node| self.solids().binary_search(&node).is_ok())
    }
}
