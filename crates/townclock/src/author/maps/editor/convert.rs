//! Converts a level to a world, with its walls, ledges, places and warps.

use super::cost_grid::CostGrid;
use super::level::{Level, NamedLevel};
use super::markers::Marker;
use super::rules::ImportRules;
use super::warps::{WarpDestination, WarpRule, WarpTargets};
use crate::author::report::Report;
use crate::author::worlds::{CellBudget, MapWorld, Warp};
use crate::space::{CellShape, Grid, Moves, PLAIN_COST};
use crate::text::{Json, JsonKind};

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
    let places = cost_grid.find_places(rules);
    let solids = cost_grid.make_solid(&places);
    let walls = cost_grid.walls(rules);
    let mut warps = cost_grid.warps(&rules.warps, targets);
    if rules.neighbours != Some(false) && level.position.is_some() {
        cost_grid.join_neighbours(others, &mut warps);
    }

    // One item of `maps` may list hexagons among other maps, so its `moves` is no error.
    let moves = if level.lattice.has(CellShape::Hexagon) { Moves::Four } else { rules.moves };
    let grid = Grid::new(level.origin, width, height, moves, cost_grid.costs.clone())
        .with_tiling(level.lattice.tiling)
        .with_closed_sides(sides);
    let places = cost_grid.with_spots(places, &grid, &solids);
    json.push("places", Json::from(JsonKind::Object(places)).at(json.span));
    MapWorld { json, grid: Some(grid), walls, warps }
}

impl CostGrid<'_> {
    fn warps(&mut self, rules: &[WarpRule], targets: &WarpTargets) -> Vec<Warp> {
        let (level, mut warps) = (self.level, Vec::new());
        for object in level.objects() {
            let mut fitting = rules.iter().filter(|rule| rule.picks(object));
            let Some((rule, to)) = fitting
                .find_map(|rule| Some((rule, rule.destination(&object.properties, level.project, targets)?)))
            else {
                continue;
            };
            let marker = self.object_marker(object, &level.window_with_border(1));
            warps.extend(self.warp(rule, marker, to));
        }
        for rule in rules {
            for (tile, marker) in self.tile_markers(&rule.tiles, |tile| rule.picks_tile(tile)) {
                let Some(to) = rule.destination(&tile.properties, level.project, targets) else { continue };
                warps.extend(self.warp(rule, marker, to));
            }
            let (span, properties) = (level.properties_span, &Default::default());
            for listed in rule.listed_in(level) {
                match listed {
                    Ok(([x, y], to)) => {
                        let (cells, whereabouts) =
                            (vec![level.cell_at([x, y])], Some(format!("at {x},{y}").into()));
                        let marker = Marker { cells, properties, defined_at: span, span, whereabouts };
                        warps.extend(self.warp(rule, marker, Ok(to)));
                    }
                    Err(cause) => self.report.add(Warp::left_out(span, None, &cause)),
                }
            }
        }
        warps
    }

    fn warp(&mut self, rule: &WarpRule, marker: Marker, to: Result<WarpDestination, String>) -> Option<Warp> {
        let Marker { cells, properties, defined_at, span, whereabouts } = marker;
        let (door, entrances) =
            (rule.door(properties, defined_at, self.report), self.entrances(&cells, span)?);
        let cause = match (to, cells.first()) {
            (Ok((to_world, to)), _) if !entrances.is_empty() => {
                let (cells, far_wall) = (self.coordinates(entrances), rule.far_wall());
                return Some(Warp { cells, to_world, to, far_wall, door, span, whereabouts });
            }
            (Ok(_), Some(&cell)) => {
                let [x, y] = self.level.coordinates(cell);
                format!("there is no walkable cell at {x},{y} or beside it")
            }
            (Ok(_), None) => "it covers no cell".into(),
            (Err(cause), _) => cause,
        };
        self.report.fail(Warp::left_out(span, whereabouts.as_ref(), &cause))
    }
}
