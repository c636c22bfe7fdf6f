//! How often each cell and edge is walked.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};
use townclock::Leg;

use super::Context;
use super::trail::trail;
use crate::viewer::day::Day;
use crate::viewer::{Answer, Refusal};

const MOST_DAYS: u32 = 31;

/// By world.
pub struct Heat(HashMap<Arc<str>, Counts>);

#[derive(Default)]
struct Counts {
    cells: HashMap<[i64; 2], u32>,
    /// By the bits of their ends' coordinates, the lesser end first.
    edges: HashMap<[[u64; 3]; 2], u32>,
}

pub fn of_world(context: &Context, first: u32, days: u32, world: &str) -> Answer<Value> {
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(Refusal(format!("a heat map is of 1 to {MOST_DAYS} days")));
    }
    let mut total = Counts::default();
    for number in first..=first.saturating_add(days - 1) {
        let day = context.day(number)?;
        let Some(counts) = day.heat.get_or_init(|| of_day(&day)).0.get(world) else { continue };
        counts.cells.iter().for_each(|(cell, walks)| *total.cells.entry(*cell).or_default() += walks);
        counts.edges.iter().for_each(|(edge, walks)| *total.edges.entry(*edge).or_default() += walks);
    }
    let cells: Vec<i64> = total.cells.into_iter().flat_map(|([x, y], walks)| [x, y, walks.into()]).collect();
    let edges = total
        .edges
        .into_iter()
        .map(|(ends, walks)| json!({"ends": ends.map(|end| end.map(f64::from_bits)), "walks": walks}));
    Ok(json!({"cells": cells, "edges": edges.collect::<Vec<_>>()}))
}

fn of_day(day: &Day) -> Heat {
    let mut worlds = HashMap::<_, Counts>::new();
    for person in &day.people {
        // A walk that is cut into two steps passes the cell between them once.
        let mut last_cell = None;
        for step in person.steps() {
            let Some(legs) = trail(&step, person.end_of(&step)) else {
                last_cell = None;
                continue;
            };
            for (index, leg) in legs.iter().enumerate() {
                last_cell =
                    worlds.entry(leg.world.clone()).or_default().add(leg, last_cell.filter(|_| index == 0));
            }
        }
    }
    Heat(worlds)
}

impl Counts {
    /// Returns the cell that the leg ends in.
    fn add(&mut self, leg: &Leg, mut last_cell: Option<[i64; 2]>) -> Option<[i64; 2]> {
        if leg.dimensions != 2 {
            for ends in leg.points.windows(2) {
                let [a, b] = [ends[0], ends[1]].map(|end| end.map(f64::to_bits));
                *self.edges.entry([a.min(b), a.max(b)]).or_default() += 1;
            }
            return None;
        }
        let mut from = None;
        for corner in leg.points.iter().map(|&[x, y, _]| [x.round() as i64, y.round() as i64]) {
            // Corners lie in one row, column or diagonal.
            let mut cell: [i64; 2] = from.replace(corner).unwrap_or(corner);
            loop {
                if last_cell.replace(cell) != Some(cell) {
                    *self.cells.entry(cell).or_default() += 1;
                }
                if cell == corner {
                    break;
                }
                cell = [0, 1].map(|axis| cell[axis] + (corner[axis] - cell[axis]).signum());
            }
        }
        last_cell
    }
}
