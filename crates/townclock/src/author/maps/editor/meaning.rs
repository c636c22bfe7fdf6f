//! Makes a world of a level: its walls, its places and its warps.

use super::Warp;
use super::conventions::{Conventions, Cover, WarpRule};
use super::level::{Level, Object};
use super::outline::Figure;
use crate::author::files::file_stem;
use crate::author::limits;
use crate::author::native::{CellBudget, Draft, Worlds};
use crate::author::report::Report;
use crate::space::{Grid, PLAIN_COST, Point, Shape, WorldId};
use crate::text::{Code, Decimal, Finding, Json, Member};

/// `level` is `None` if it could not be read.
pub(super) fn add_world(
    mut draft: Draft,
    level: Option<Level>,
    conventions: &Conventions,
    worlds: &mut Worlds,
    report: &mut Report,
) -> Vec<Warp> {
    let Some(level) = &level else {
        worlds.add(draft, &[], report);
        return Vec::new();
    };
    let [width, height] = level.size;
    let ground = if conventions.walkable.is_some() { 0 } else { PLAIN_COST };
    let costs = vec![ground; width as usize * height as usize];
    let mut floor = Floor { level, costs, budget: &mut worlds.budget, report };
    conventions.walkable.iter().for_each(|cover| floor.paint(cover, PLAIN_COST));
    floor.paint(&conventions.blocked, 0);

    let places = level.objects().filter(|object| conventions.places.hold(&object.kind));
    let places: Vec<Member> = places.filter_map(|object| floor.place(object)).collect();
    let rule_of = |object: &Object| conventions.warps.iter().find(|rule| rule.types.hold(&object.kind));
    let warps: Vec<Warp> =
        level.objects().filter_map(|object| floor.warp(object, rule_of(object)?)).collect();

    draft.shape = Some(Shape::Grid(Grid::new([0, 0], width, height, conventions.moves, floor.costs)));
    let Some(from_world) = worlds.add(draft, &places, report) else { return Vec::new() };
    warps.into_iter().map(|warp| Warp { from_world, ..warp }).collect()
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
            let is_whole = cover.holds_layer(layer);
            if is_whole {
                self.costs
                    .iter_mut()
                    .zip(&layer.tiles)
                    .filter(|(_, filled)| **filled)
                    .for_each(|(cell, _)| *cell = cost);
            }
            for object in layer.objects.iter().filter(|object| is_whole || cover.holds_object(object)) {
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

    fn standing_room(&mut self, object: &Object) -> Option<Vec<u32>> {
        let mut nodes = self.covered(object)?;
        nodes.retain(|&node| self.costs[node as usize] != 0);
        self.budget.spend(nodes.len() as u64 * limits::CELLS_A_RECORD, object.span, self.report)?;
        Some(nodes)
    }

    /// A place as a town file gives it. Its spots are the walkable cells covered, and it is at the middlemost.
    fn place(&mut self, object: &Object) -> Option<Member> {
        let width = self.level.size[0];
        let cells =
            self.standing_room(object)?.into_iter().map(|node| [node % width, node / width].map(i64::from));
        let cells: Vec<[i64; 2]> = cells.collect();
        let middle = [0, 1]
            .map(|axis| 2 * cells.iter().map(|cell| cell[axis]).sum::<i64>() / cells.len().max(1) as i64);
        let at = cells
            .iter()
            .min_by_key(|cell| (2 * cell[0] - middle[0]).pow(2) + (2 * cell[1] - middle[1]).pow(2));
        let point = |cell: &[i64; 2]| Json::from_iter(*cell).at(object.span);
        let mut value =
            Json::object([("at", at.map(point).into()), ("spots", cells.iter().map(point).collect())]);
        value.push("facing", Json::from(object.property("facing")).at(object.span));
        if at.is_none() {
            let message = format!("the place `{}` covers the centre of no walkable cell", object.name);
            self.report.add(Finding::new(Code::OffWalkable, object.span, message));
            // Off the map, it is declared but faulty: its own `off-walkable` joins this one, and its uses raise none.
            value = Json::from_iter([-1, -1]);
        }
        Some(Member { key: object.name.clone(), key_span: object.span, value: value.at(object.span) })
    }

    /// Its `from_world` is for the caller to fill in.
    fn warp(&mut self, object: &Object, rule: &WarpRule) -> Option<Warp> {
        let cells = self.standing_room(object)?;
        let warp = far_end(object, rule).and_then(|(to_world, to)| {
            if cells.is_empty() {
                return Err("it covers the centre of no walkable cell".into());
            }
            Ok(Warp {
                from_world: WorldId::default(),
                cells,
                to_world: to_world.into(),
                to,
                span: object.span,
            })
        });
        warp.map_err(|cause| self.report.add(Warp::left_out(object.span, &cause))).ok()
    }
}

fn far_end<'o>(object: &'o Object, rule: &WarpRule) -> Result<(&'o str, Point), String> {
    let [world, x, y] = &rule.properties;
    let property = |name: &str| object.property(name).ok_or_else(|| format!("it has no property `{name}`"));
    let axis = |name: &str| {
        let text = property(name)?;
        Decimal::parse(text)
            .map(|number| number.0)
            .ok_or_else(|| format!("its `{name}` is `{text}`, not a number"))
    };
    let world = property(world)?;
    let is_file = world.to_ascii_lowercase().ends_with(".tmx");
    Ok((if is_file { file_stem(world) } else { world }, Point { x: axis(x)?, y: axis(y)?, z: 0 }))
}
