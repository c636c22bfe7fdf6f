//! Steps from the edge of one level into a level that lies beside it.
//!
//! Each step that would lead off a level is followed on the screen, so cells of any shape and size are joined alike.

use super::cost_grid::CostGrid;
use super::level::{Level, NamedLevel};
use super::outline::{Figure, MapCell, Outline};
use super::transform::Transform;
use super::warps::cell_point;
use crate::author::limits;
use crate::author::worlds::{FarWall, Warp};
use crate::space::UNIT;
use crate::text::{Code, Finding, Json};

/// The part of a step that stops just short of a cell's side, and so is not left to rounding.
const NEARLY_HALF: f64 = 0.499;
/// Just enough to undo the tie break of a point on a cell's side.
const NUDGE: f64 = 1e-4;
/// How finely a gap is searched for the other level's edge.
const PROBES: u8 = 16;

/// Two levels that are laid out together.
struct LevelPair<'a> {
    own: &'a Level,
    other: &'a Level,
    /// From the cells of one to those of the other.
    to_other: Transform,
}

impl CostGrid<'_> {
    pub fn join_neighbours(&mut self, others: &[NamedLevel], warps: &mut Vec<Warp>) -> Option<()> {
        let (level, span) = (self.level, self.span);
        self.budget.spend(others.len() as u64, span, self.report)?;
        for named in others {
            let Some(other) = named.level.as_ref().filter(|&other| !std::ptr::eq(other, level)) else {
                continue;
            };
            let Some(pair) = LevelPair::new(level, other).filter(LevelPair::are_near) else { continue };
            let edges = level.size.iter().chain(&other.size).map(|&cells| 2 * u64::from(cells)).sum();
            self.budget.spend(edges, span, self.report)?;
            if pair.overlaps() || LevelPair::new(other, level)?.overlaps() {
                if named.span < span {
                    let message = format!("this level overlaps `{}`, so the two are not joined", named.name);
                    let help = "move them until they just touch, or in LDtk put them at different depths";
                    self.report.add(Finding::new(Code::LeftOut, span, message).help(help.to_owned()));
                }
                continue;
            }
            for (node, far) in pair.crossings() {
                self.budget.spend(limits::CELLS_A_RECORD, span, self.report)?;
                if self.costs[node as usize] != 0 {
                    warps.push(Warp {
                        cells: self.coordinates([node]),
                        to_world: named.name.clone(),
                        to: cell_point(other.coordinates(far)),
                        far_wall: FarWall::Closes,
                        door: Json::empty_object(),
                        span,
                        whereabouts: None,
                    });
                }
            }
        }
        Some(())
    }
}

impl<'a> LevelPair<'a> {
    fn new(own: &'a Level, other: &'a Level) -> Option<Self> {
        let (from, to) = own.position.as_ref().zip(other.position.as_ref())?;
        let apart = [0, 1].map(|axis| (from.corner[axis] - to.corner[axis]) as f64 / UNIT as f64);
        let to_other = from.to_pixels.shifted(apart).then(to.to_pixels.inverse());
        (from.group == to.group).then_some(Self { own, other, to_other })
    }

    /// A quick test, which is true of every pair that has a crossing.
    fn are_near(&self) -> bool {
        let window = self.own.window_with_border(2);
        let around = Outline {
            figure: Figure::rectangle(window.clone().map(|cells| (cells.end - cells.start) as f64)),
            transform: Transform::IDENTITY
                .shifted(window.map(|cells| cells.start as f64))
                .then(self.to_other),
        };
        around.reach(&self.other.window_with_border(1)).iter().all(|cells| !cells.is_empty())
    }

    /// Whether the whole of some cell of the edge lies on the other level.
    fn overlaps(&self) -> bool {
        edge(self.own).any(|cell| {
            self.own.beside(cell).all(|beside| self.other_cell_at([cell, beside], NEARLY_HALF, 0.0).is_some())
        })
    }

    /// Each cell of the edge, with the other level's first cell that lies less than a cell beyond a side of it.
    fn crossings(&self) -> Vec<(u32, MapCell)> {
        let mut found = Vec::new();
        for cell in edge(self.own) {
            let first = found.len();
            for beyond in self.own.beside(cell).filter(|&beside| self.own.node(beside).is_none()) {
                let crossing = self.own.node(cell).zip(self.landing([cell, beyond]));
                found.extend(crossing.filter(|crossing| !found[first..].contains(crossing)));
            }
        }
        found
    }

    fn landing(&self, step: [MapCell; 2]) -> Option<MapCell> {
        // Where the pictures of two staggered maps just touch, a step runs along the side of a cell, so both sides are tried.
        let nudges = if self.own.lattice.tiling.is_some() { &[0.0, -NUDGE][..] } else { &[0.0] };
        nudges.iter().find_map(|&nudge| {
            let mut parts = (0..=PROBES).map(|probe| 2.0 * f64::from(probe) / f64::from(PROBES) - 1.0);
            parts.find_map(|part| self.other_cell_at(step, 1.0 + part * NEARLY_HALF, nudge))
        })
    }

    /// The other level's cell at a part of the way from one centre to the next.
    fn other_cell_at(&self, [from, to]: [MapCell; 2], part: f64, nudge: f64) -> Option<MapCell> {
        let point =
            [0, 1].map(|axis| from[axis] as f64 + 0.5 + nudge + (to[axis] - from[axis]) as f64 * part);
        let cell = self.other.lattice.cell_holding(self.to_other.point(point));
        self.other.node(cell).and(Some(cell))
    }
}

/// The cells of a level's first and last rows and columns, row by row.
fn edge(level: &Level) -> impl Iterator<Item = MapCell> {
    let [width, height] = level.size;
    (0..height).flat_map(move |row| {
        let stride = if row == 0 || row == height - 1 { 1 } else { (width - 1).max(1) };
        (0..width).step_by(stride as usize).map(move |column| level.cell(row * width + column))
    })
}
