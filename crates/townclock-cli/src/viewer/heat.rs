//! Counts how often each cell of a grid, and each straight line of any other world, is walked.

use std::collections::HashMap;
use std::sync::Arc;

use townclock::tools::describe;
use townclock::{Content, Leg};

use super::person::Person;
use super::walked::walked_legs;

/// The counts of one day, by world.
pub struct Heat(pub HashMap<Arc<str>, WalkCounts>);

#[derive(Default)]
pub struct WalkCounts {
    pub cells: HashMap<[i64; 2], u32>,
    /// An edge's key is the bits of its ends' coordinates, with the lesser end first.
    pub edges: HashMap<[[u64; 3]; 2], u32>,
}

impl Heat {
    pub fn of(people: &[Person]) -> Self {
        let mut worlds = HashMap::<_, WalkCounts>::new();
        for person in people {
            // A walk that is cut into two steps passes the cell between them once.
            let mut last_cell = None;
            for step in person.steps() {
                let Some(legs) = walked_legs(&step, person.end_of(&step)) else {
                    last_cell = None;
                    continue;
                };
                for (index, leg) in legs.iter().enumerate() {
                    last_cell = worlds.entry(leg.world.clone()).or_default().add(
                        person.town.content(),
                        leg,
                        last_cell.filter(|_| index == 0),
                    );
                }
            }
        }
        Self(worlds)
    }
}

impl WalkCounts {
    /// Counts a leg, and returns the cell that it ends in.
    fn add(&mut self, content: &Content, leg: &Leg, mut last_cell: Option<[i64; 2]>) -> Option<[i64; 2]> {
        let Some(cells) = describe::cells_along(content, leg) else {
            for ends in leg.points.windows(2) {
                let [a, b] = [ends[0], ends[1]].map(|end| end.map(f64::to_bits));
                *self.edges.entry([a.min(b), a.max(b)]).or_default() += 1;
            }
            return None;
        };
        for cell in cells {
            if last_cell.replace(cell) != Some(cell) {
                *self.cells.entry(cell).or_default() += 1;
            }
        }
        last_cell
    }
}
