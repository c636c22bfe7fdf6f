//! Converts a level to a world, with its walls, ledges, places and warps.

use super::cost_grid::CostGrid;
use super::level::{Level, NamedLevel};
use super::neighbours;
use super::outline::MapCell;
use super::rules::ImportRules;
use super::warps::{WarpDestination, WarpRule, WarpTargets};
use crate::author::limits;

use crate::author::report::Report;
use crate::author::worlds::{CellBudget, MapWorld, Warp};
use crate::space::{Grid, PLAIN_COST};
use crate::text::{Code, Finding, Json, JsonKind, Span};

/// `json` has the world's id and options. `others` and `targets` cover all levels of the same item of `maps`.
pub(super) fn world(
    mut json: Json,
    level: &Level,
    (others, targets): (&[NamedLevel], &WarpTargets),
    rules: &ImportRules,
    budget: &mut CellBudget,
    report: &mut Report,
) -> MapWorld {
    let [width, height] = level.size;
    let base_cost = if rules.walkable.is_empty() { PLAIN_COST } else { 0 };
    let costs = vec![base_cost; width as usize * height as usize];
    let mut cost_grid = CostGrid { level, span: json.span, costs, budget, report };
    rules.walkable.iter().for_each(|filter| cost_grid.paint(filter, PLAIN_COST));
    rules.blocked.iter().filter(|filter| filter.when.is_none()).for_each(|filter| cost_grid.paint(filter, 0));
    let sides = rules.ledges.as_ref().map(|ledges| cost_grid.close_sides(ledges)).unwrap_or_default();

    rules.costs.iter().for_each(|rule| cost_grid.apply_cost(rule));
    let walls = cost_grid.walls(rules);
    let places = rules.places.as_ref().map(|rule| cost_grid.places(rule, &rules.blocked)).unwrap_or_default();
    let mut warps = cost_grid.warps(&rules.warps, targets);
    if rules.neighbours != Some(false) && level.bounds.is_some() {
        cost_grid.join_neighbours(others, &mut warps);
    }

    let grid = Grid::new(level.origin, width, height, rules.moves, cost_grid.costs);
    json.push("places", Json::from(JsonKind::Object(places)).at(json.span));
    MapWorld { json, grid: Some(grid.with_closed_sides(sides)), walls, warps }
}

impl CostGrid<'_> {
    fn warps(&mut self, rules: &[WarpRule], targets: &WarpTargets) -> Vec<Warp> {
        let (level, span, mut warps) = (self.level, self.span, Vec::new());
        let with_border = level.window().map(|cells| cells.start - 1..cells.end + 1);
        for object in level.objects() {
            let mut fitting = rules.iter().filter(|rule| rule.picks(object));
            let Some((rule, to)) = fitting
                .find_map(|rule| Some((rule, rule.destination(&object.properties, level.project, targets)?)))
            else {
                continue;
            };
            let (door, cells) = (
                rule.door(&object.properties, object.span, self.report),
                self.cells_of_object(object, &with_border),
            );
            warps.extend(self.warp(&cells, to, door));
        }
        for rule in rules {
            for (tile, cells) in self.painted_tiles(&rule.tiles, |tile| rule.picks_tile(tile)) {
                let Some(to) = rule.destination(&tile.properties, level.project, targets) else { continue };
                let door = rule.door(&tile.properties, span, self.report);
                warps.extend(self.warp(&cells, to, door));
            }
            for listed in rule.listed_in(&level.properties) {
                match listed {
                    Ok((from, to)) => {
                        let door = rule.door(&Default::default(), span, self.report);
                        warps.extend(self.warp(&[level.cell_at(from)], Ok(to), door));
                    }
                    Err(cause) => self.report.add(Warp::left_out(span, &cause)),
                }
            }
        }
        warps
    }

    fn warp(&mut self, cells: &[MapCell], to: Result<WarpDestination, String>, door: Json) -> Option<Warp> {
        let (span, entrances) = (door.span, self.entrances(cells, door.span)?);
        let cause = match (to, cells.first()) {
            (Ok(to), _) if !entrances.is_empty() => {
                return Some(Warp { door, ..warp(self.coordinates(entrances), to, span) });
            }
            (Ok(_), Some(&cell)) => {
                let [x, y] = self.level.coordinates(cell);
                format!("there is no walkable cell at {x},{y} or beside it")
            }
            (Ok(_), None) => "it covers no cell".into(),
            (Err(cause), _) => cause,
        };
        self.report.fail(Warp::left_out(span, &cause))
    }

    pub fn coordinates(&self, nodes: impl IntoIterator<Item = u32>) -> Vec<[i32; 2]> {
        nodes
            .into_iter()
            .map(|node| self.level.coordinates(self.level.cell(node)).map(|axis| axis as i32))
            .collect()
    }

    fn join_neighbours(&mut self, others: &[NamedLevel], warps: &mut Vec<Warp>) -> Option<()> {
        let span = self.span;
        self.budget.spend(others.len() as u64, span, self.report)?;
        if let Some((other, overlaps)) =
            neighbours::misplaced(self.level, others).filter(|(other, _)| other.span < span)
        {
            let how = if overlaps { "overlaps" } else { "stops less than a cell short of" };
            let message = format!("this level {how} `{}`, so the two are not joined", other.name);
            let help = "move them until they just touch, or in LDtk put them at different depths".to_owned();
            self.report.add(Finding::new(Code::LeftOut, span, message).help(help));
        }
        for (node, destination) in neighbours::crossings(self.level, others) {
            self.budget.spend(limits::CELLS_A_RECORD, span, self.report)?;
            if self.costs[node as usize] != 0 {
                warps.push(Warp {
                    may_meet_a_wall: true,
                    ..warp(self.coordinates([node]), destination, span)
                });
            }
        }
        Some(())
    }
}

fn warp(cells: Vec<[i32; 2]>, (to_world, to): WarpDestination, span: Span) -> Warp {
    Warp { cells, to_world, to, may_meet_a_wall: false, door: Json::empty_object(), span }
}
