//! Converts a level to a world, with its walls, ledges, places and warps.

use std::collections::BTreeSet;

use super::cost_grid::CostGrid;
use super::level::{Level, NamedLevel, Object};
use super::neighbours;
use super::rules::{ImportRules, PlaceRule};
use super::warps::{WarpDestination, WarpRule, WarpTargets};
use crate::author::limits;

use crate::author::report::Report;
use crate::author::worlds::{CellBudget, MapWorld, Warp};
use crate::space::{Grid, PLAIN_COST};
use crate::text::{Code, Finding, Json, JsonKind, Member, Span};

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

    let walls = cost_grid.walls(rules);

    let (mut places, mut warps, mut nameless) = (Vec::new(), Vec::new(), BTreeSet::new());
    for object in level.objects() {
        let rule = rules.places.as_ref().filter(|rule| rule.types.matches(&object.kind));
        if let Some((rule, place)) = rule.and_then(|rule| Some((rule, cost_grid.place(object, rule)?))) {
            // An LDtk entity with no name is called by its type, so one rule can make many of a name.
            if place.key == object.kind && !nameless.insert(&object.kind) {
                cost_grid.report.add(nameless_places(&object.kind, rule));
            } else {
                places.push(place);
            }
        }
        let is_warp_by = |rule| Some((rule, WarpRule::destination(rule, object, level.project, targets)?));
        if let Some((rule, destination)) = rules.warps.iter().find_map(is_warp_by) {
            let door = rule.door(object, cost_grid.report);
            warps.extend(cost_grid.warp(object, destination).map(|warp| Warp { door, ..warp }));
        }
    }
    if rules.neighbours != Some(false) && level.bounds.is_some() {
        cost_grid.join_neighbours(others, &mut warps);
    }

    let grid = Grid::new(level.origin, width, height, rules.moves, cost_grid.costs);
    json.push("places", Json::from(JsonKind::Object(places)).at(json.span));
    MapWorld { json, grid: Some(grid.with_closed_sides(sides)), walls, warps }
}

fn nameless_places(kind: &str, rule: &PlaceRule) -> Finding {
    let field = rule.name.as_deref().unwrap_or("name");
    let message =
        format!("several `{kind}`s on one map have no `{field}`, so each would be a place called `{kind}`");
    let help = format!(
        r#"give each a field `{field}` in the editor, or say here which field holds its name: "name": FIELD"#
    );
    Finding::new(Code::DuplicateId, rule.span, message).help(help)
}

impl CostGrid<'_> {
    /// Makes a place in the form of a town file. Its spots are the walkable cells that the object covers, and
    /// it is at the most central of them.
    fn place(&mut self, object: &Object, rule: &PlaceRule) -> Option<Member> {
        let level = self.level;
        let name = rule.name.as_ref().and_then(|name| object.properties.filled(name)).unwrap_or(&object.name);
        if name.is_empty() {
            let finding =
                Finding::new(Code::MissingField, object.span, "this object is a place, but has no name");
            return self.report.fail(finding.help("name it in the editor".to_owned()));
        }
        let cells = self.walkable_cells(object)?.into_iter();
        let cells: Vec<_> = cells.map(|node| level.coordinates(level.cell(node))).collect();
        let middle = [0, 1]
            .map(|axis| 2 * cells.iter().map(|cell| cell[axis]).sum::<i64>() / cells.len().max(1) as i64);
        let at = cells
            .iter()
            .min_by_key(|cell| (2 * cell[0] - middle[0]).pow(2) + (2 * cell[1] - middle[1]).pow(2));
        let point = |cell: &[i64; 2]| Json::from_iter(*cell).at(object.span);
        let mut value =
            Json::object([("at", at.map(point).into()), ("spots", cells.iter().map(point).collect())]);
        value.push("facing", Json::from(object.properties.filled("facing")).at(object.span));
        value.span = object.span;
        if at.is_none() {
            let message = format!("the place `{name}` covers the centre of no walkable cell");
            let cell = object.footprint.outline.middle_cell();
            let ([x, y], is_on_map) = (level.coordinates(cell), level.node(cell).is_some());
            let cause = if is_on_map {
                "a wall; a large tile covers every cell under its picture"
            } else {
                "off the map"
            };
            let help = format!("its middle is at {x},{y}, which is {cause}");
            self.report.add(Finding::new(Code::OffWalkable, object.span, message).help(help));
            value = Report::placeholder();
        }
        Some(Member { key: name.into(), key_span: object.span, value })
    }

    fn warp(&mut self, object: &Object, destination: Result<WarpDestination, String>) -> Option<Warp> {
        let cells = self.walkable_cells(object)?;
        match destination {
            Ok(destination) if !cells.is_empty() => {
                Some(warp(self.coordinates(cells), destination, object.span))
            }
            Ok(_) => {
                self.report.fail(Warp::left_out(object.span, "it covers the centre of no walkable cell"))
            }
            Err(cause) => self.report.fail(Warp::left_out(object.span, &cause)),
        }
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
        if let Some(other) = neighbours::overlapping(self.level, others).filter(|other| other.span < span) {
            let message = format!("this level overlaps `{}`, so the two are not joined", other.name);
            let help = "move them until they just touch, or put them at different depths".to_owned();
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
