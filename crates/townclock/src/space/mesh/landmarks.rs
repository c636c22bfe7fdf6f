//! Lower bounds on the cost between a mesh's corners, from their distances to a few far-flung ones (ALT, by Goldberg and
//! Harrelson). They are built whole before the first search, so no route depends on what was asked earlier.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::corner_graph::Step;
use crate::space::slices;

const COUNT: usize = 32;
/// Below this many corners a search is as quick without them.
const FEWEST_CORNERS: usize = 64;
const UNREACHED: u64 = u64::MAX;

/// No coarse distance is over twice this, so that sums fit a row.
const FAR: i16 = 1 << 13;

/// Narrow, since any CPU can compare many such numbers at once.
type Row = [i16; COUNT];

#[derive(Debug)]
pub(super) struct Landmarks {
    /// For each corner of the graph's largest part, its coarse distance from each landmark. Others begin below 0.
    rows: Vec<Row>,
    /// How many bits a coarse distance has lost.
    coarseness: u32,
}

/// What the landmarks know of a destination that is reached from several corners.
pub(super) struct Target {
    /// For each landmark, the least distance to it.
    nearest: Row,
    /// The most by which a corner that leads to it is farther from the landmark than from it.
    farthest: Row,
}

impl Landmarks {
    /// `steps` leave each corner.
    pub async fn new(steps: &[&[Step]]) -> Option<Self> {
        let (mut distances, mut largest) = (vec![UNREACHED; steps.len()], Vec::new());
        for corner in 0..steps.len() as u32 {
            if distances[corner as usize] == UNREACHED {
                largest = std::cmp::max_by_key(largest, flood(steps, corner, &mut distances).await, Vec::len);
            }
        }
        let &farthest = largest.last().filter(|_| largest.len() >= FEWEST_CORNERS)?;
        let coarseness =
            (u64::BITS - distances[farthest as usize].leading_zeros()).saturating_sub(FAR.ilog2());
        let (mut rows, mut gaps) = (vec![[-1; COUNT]; steps.len()], distances.clone());
        for (column, is_first) in (0..COUNT).map(|column| (column, column == 0)) {
            let &landmark = largest.iter().max_by_key(|&&corner| gaps[corner as usize])?;
            distances.fill(UNREACHED);
            for corner in
                flood(steps, landmark, &mut distances).await.into_iter().map(|corner| corner as usize)
            {
                rows[corner][column] = (distances[corner] >> coarseness).min(2 * FAR as u64) as i16;
                gaps[corner] = if is_first { distances[corner] } else { gaps[corner].min(distances[corner]) };
            }
        }
        Some(Self { rows, coarseness })
    }

    /// `last_steps` are the corners that lead to the destination, each with its cost from there.
    pub fn target(&self, last_steps: &[(u32, u64)]) -> Target {
        let mut target = Target { nearest: [3 * FAR; COUNT], farthest: [-FAR; COUNT] };
        for &(corner, cost) in last_steps.iter().filter(|&&(corner, _)| self.rows[corner as usize][0] >= 0) {
            let cost = (cost >> self.coarseness).min(FAR as u64) as i16;
            for (column, distance) in self.rows[corner as usize].into_iter().enumerate() {
                target.nearest[column] = target.nearest[column].min(distance + cost);
                target.farthest[column] = target.farthest[column].max(distance - cost);
            }
        }
        target
    }

    /// Returns `None` for a corner that they do not cover.
    #[inline]
    pub fn least_cost(&self, corner: u32, target: &Target) -> Option<u64> {
        let row = Some(&self.rows[corner as usize]).filter(|row| row[0] >= 0)?;
        let bound =
            |column: usize| (target.nearest[column] - row[column]).max(row[column] - target.farthest[column]);
        // Rounding may have added 1 to a difference.
        Some(((0..COUNT).map(bound).fold(1, i16::max) as u64 - 1).saturating_mul(1 << self.coarseness))
    }
}

/// Dijkstra's algorithm. It returns the corners that it reached, the nearest first.
async fn flood(steps: &[&[Step]], start: u32, distances: &mut [u64]) -> Vec<u32> {
    let (mut open, mut reached) = (BinaryHeap::from([Reverse((0, start))]), Vec::new());
    distances[start as usize] = 0;
    slices::repeat(|| {
        let Reverse((distance, corner)) = open.pop()?;
        if distance == distances[corner as usize] {
            reached.push(corner);
            for step in steps[corner as usize] {
                let onward = distance.saturating_add(step.cost).min(UNREACHED - 1);
                if onward < distances[step.to as usize] {
                    distances[step.to as usize] = onward;
                    open.push(Reverse((onward, step.to)));
                }
            }
        }
        Some(2)
    })
    .await;
    reached
}
