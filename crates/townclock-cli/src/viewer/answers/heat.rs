//! The heat map of one world, summed over some days.

use serde_json::{Value, json};

use super::context::AnswerContext;
use crate::viewer::error::{Refusal, ViewResult};
use crate::viewer::heat::WalkCounts;

const MOST_DAYS: u32 = 31;

pub fn of_world(context: &AnswerContext, first: u32, days: u32, world: &str) -> ViewResult<Value> {
    if !(1..=MOST_DAYS).contains(&days) {
        return Err(Refusal(format!("a heat map is of 1 to {MOST_DAYS} days")));
    }
    let mut total = WalkCounts::default();
    for number in first..=first.saturating_add(days - 1) {
        let day = context.day(number)?;
        let Some(counts) = day.heat().0.get(world) else { continue };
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
