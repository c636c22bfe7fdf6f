//! Makes a world of a level: its walls, its ledges, its places and its warps.

use std::collections::{BTreeMap, BTreeSet};

use super::conventions::{Conventions, PlaceRule};
use super::cover::Cover;
use super::ledges::{Ledges, SOLID};
use super::level::{Layer, Level, Object, TILE_BITS};
use super::outline::Figure;
use super::warps::{FarEnd, Targets};
use super::{Named, Warp, neighbours};
use crate::author::limits;
use crate::author::native::{CellBudget, Draft, Worlds};
use crate::author::report::Report;
use crate::space::{Grid, PLAIN_COST, Shape, WorldId};
use crate::text::{Code, Finding, Json, Member, Span};

/// `others` and `targets` are of the same item of `maps`.
pub(super) fn add_world(
    mut draft: Draft,
    level: &Level,
    (others, targets): (&[Named], &Targets),
    conventions: &Conventions,
    worlds: &mut Worlds,
    report: &mut Report,
) -> Vec<Warp> {
    let [width, height] = level.size;
    let ground = if conventions.walkable.is_some() { 0 } else { PLAIN_COST };
    let costs = vec![ground; width as usize * height as usize];
    let mut floor = Floor { level, costs, budget: &mut worlds.budget, report };
    conventions.walkable.iter().for_each(|cover| floor.paint(cover, PLAIN_COST));
    floor.paint(&conventions.blocked, 0);
    let sides = conventions.ledges.as_ref().map(|ledges| floor.close_sides(ledges)).unwrap_or_default();

    let (mut places, mut warps, mut nameless) = (Vec::new(), Vec::new(), BTreeSet::new());
    for object in level.objects() {
        let rule = conventions.places.as_ref().filter(|rule| rule.types.hold(&object.kind));
        if let Some((rule, place)) = rule.and_then(|rule| Some((rule, floor.place(object, rule)?))) {
            // An LDtk entity with no name is called by its type, so one rule can make many of a name.
            if place.key == object.kind && !nameless.insert(&object.kind) {
                floor.report.add(nameless_places(&object.kind, rule));
            } else {
                places.push(place);
            }
        }
        let far_end = conventions.warps.iter().find_map(|rule| rule.far_end(object, level.project, targets));
        warps.extend(far_end.and_then(|far_end| floor.warp(object, far_end)));
    }
    if conventions.neighbours && level.plot.is_some() {
        floor.join_neighbours(others, draft.span, &mut warps);
    }

    let grid = Grid::new(level.origin, width, height, conventions.moves, floor.costs);
    draft.shape = Some(Shape::Grid(grid.with_closed_sides(sides)));
    let Some(from_world) = worlds.add(draft, &places, report) else { return Vec::new() };
    warps.into_iter().map(|warp| Warp { from_world, ..warp }).collect()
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

struct Floor<'a> {
    level: &'a Level,
    costs: Vec<u32>,
    budget: &'a mut CellBudget,
    report: &'a mut Report,
}

impl Floor<'_> {
    fn paint(&mut self, cover: &Cover, cost: u32) {
        for layer in &self.level.layers {
            lay(layer, &mut self.costs, |tile| {
                cover.holds_tile(layer, layer.tilesets.tile(tile)).then_some(cost)
            });
            for object in layer.objects.iter().filter(|object| cover.holds_object(layer, object)) {
                if matches!(object.outline.figure, Figure::Line) {
                    let message = "a line covers no cell, so this one is left out";
                    self.report.add(Finding::new(Code::UnusedField, object.span, message));
                }
                for node in self.covered(object).unwrap_or_default() {
                    self.costs[node as usize] = cost;
                }
            }
        }
    }

    /// In each cell the topmost tile or object that lists sides decides, so a bridge can cross a cliff.
    fn close_sides(&mut self, ledges: &Ledges) -> Vec<u8> {
        let mut sides = vec![0; self.costs.len()];
        for layer in &self.level.layers {
            lay(layer, &mut sides, |tile| {
                ledges.closed_sides(&layer.tilesets.tile(tile)?.properties, tile, self.report)
            });
            for object in &layer.objects {
                let Some(closed) = ledges.closed_sides(&object.properties, 0, self.report) else { continue };
                self.covered(object).into_iter().flatten().for_each(|node| sides[node as usize] = closed);
            }
        }
        for (closed, cost) in sides.iter_mut().zip(&mut self.costs).filter(|(closed, _)| **closed == SOLID) {
            (*closed, *cost) = (0, 0);
        }
        sides
    }

    /// The search is paid for in cells, since a small file can hold very many large objects.
    fn covered(&mut self, object: &Object) -> Option<Vec<u32>> {
        let (Level { size, cell_size, .. }, outline) = (self.level, &object.outline);
        let [columns, rows] = outline.reach(*cell_size, *size).map(|cells| cells.len() as u64);
        self.budget.spend(
            columns * rows * outline.figure.corners().len().div_ceil(4) as u64,
            object.span,
            self.report,
        )?;
        Some(outline.cells(*cell_size, *size).map(|[column, row]| row * size[0] + column).collect())
    }

    /// A marker too small to hold any cell's centre has the cell that its middle is in.
    fn standing_room(&mut self, object: &Object) -> Option<Vec<u32>> {
        let mut nodes = self.covered(object)?;
        if nodes.is_empty() && !matches!(object.outline.figure, Figure::Line) {
            nodes.extend(self.level.node(object.outline.middle_cell(self.level.cell_size)));
        }
        nodes.retain(|&node| self.costs[node as usize] != 0);
        self.budget.spend(nodes.len() as u64 * limits::CELLS_A_RECORD, object.span, self.report)?;
        Some(nodes)
    }

    /// A place as a town file gives it. Its spots are the walkable cells covered, and it is at the middlemost.
    fn place(&mut self, object: &Object, rule: &PlaceRule) -> Option<Member> {
        let (level, width) = (self.level, self.level.size[0]);
        let name = rule.name.as_ref().and_then(|name| object.properties.filled(name)).unwrap_or(&object.name);
        let cells = self.standing_room(object)?.into_iter();
        let cells: Vec<_> =
            cells.map(|node| level.coordinates([node % width, node / width].map(i64::from))).collect();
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
            self.report.add(Finding::new(Code::OffWalkable, object.span, message));
            value = Report::stand_in();
        }
        Some(Member { key: name.into(), key_span: object.span, value })
    }

    fn warp(&mut self, object: &Object, far_end: Result<FarEnd, String>) -> Option<Warp> {
        let cells = self.standing_room(object)?;
        match far_end {
            Ok(far_end) if !cells.is_empty() => Some(warp(cells, far_end, object.span)),
            Ok(_) => {
                self.report.fail(Warp::left_out(object.span, "it covers the centre of no walkable cell"))
            }
            Err(cause) => self.report.fail(Warp::left_out(object.span, &cause)),
        }
    }

    fn join_neighbours(&mut self, others: &[Named], span: Span, warps: &mut Vec<Warp>) -> Option<()> {
        self.budget.spend(others.len() as u64, span, self.report)?;
        for (node, far_end) in neighbours::crossings(self.level, others) {
            self.budget.spend(limits::CELLS_A_RECORD, span, self.report)?;
            if self.costs[node as usize] != 0 {
                warps.push(Warp { may_meet_a_wall: true, ..warp(vec![node], far_end, span) });
            }
        }
        Some(())
    }
}

/// Its `from_world` is for the caller to fill in.
fn warp(cells: Vec<u32>, (to_world, to): FarEnd, span: Span) -> Warp {
    Warp { from_world: WorldId::default(), cells, to_world, to, may_meet_a_wall: false, span }
}

/// Sets each cell to what its tile means, if it means anything. Each kind of tile is asked about once.
fn lay<T: Copy>(layer: &Layer, cells: &mut [T], mut meaning: impl FnMut(u32) -> Option<T>) {
    let mut known = BTreeMap::new();
    for (cell, &tile) in cells.iter_mut().zip(&layer.tiles).filter(|(_, tile)| *tile & TILE_BITS != 0) {
        *cell = known.entry(tile).or_insert_with(|| meaning(tile)).unwrap_or(*cell);
    }
}
