//! Works out which cells of a level can be walked, and by which sides.

use std::collections::BTreeMap;

use super::cell_filter::CellFilter;
use super::lattice::is_within;
use super::ledges::{Ledges, SOLID};
use super::level::{Level, MapFootprint, MapLayer, Object, TILE_BITS};
use super::outline::{Figure, MapCell, Outline, Window};
use super::transform::Transform;

use crate::author::report::Report;
use crate::author::worlds::CellBudget;
use crate::text::{Code, Finding, Span};

/// The cost of each cell of a level, while that is worked out. A wall costs 0.
pub(super) struct CostGrid<'a> {
    pub level: &'a Level,
    /// Where the level is written.
    pub span: Span,
    pub costs: Vec<u32>,
    pub budget: &'a mut CellBudget,
    pub report: &'a mut Report,
}

/// Which parts of a tile or an object count.
#[derive(Clone, Copy)]
pub(super) struct CoveredParts {
    outline: bool,
    shapes: bool,
}

pub(super) const OUTLINE: CoveredParts = CoveredParts { outline: true, shapes: false };

impl CostGrid<'_> {
    /// Sets the cost of every cell that a filter selects.
    pub fn paint(&mut self, filter: &CellFilter, cost: u32) {
        let found = self.find(filter, false);
        self.costs.iter_mut().zip(found).filter(|&(_, height)| height > 0).for_each(|(own, _)| *own = cost);
    }

    /// Returns, for each cell, the number of the highest layer on which a filter selects it, or 0.
    ///
    /// A passable tile on the ground must not open the rock that stands on it, so an exception counts only for its own
    /// layer and those below. One that the filter finds by the name of a layer, or as an object, counts for all.
    pub fn find(&mut self, filter: &CellFilter, is_exception: bool) -> Vec<u32> {
        let (level, mut heights) = (self.level, vec![0; self.costs.len()]);
        let mut over_all = Vec::new();
        for (height, layer) in (1..).zip(&level.layers) {
            let parts = |outline| CoveredParts { outline, shapes: filter.shapes };
            let mut counts = filter.holds_layer(layer);
            counts |= self.lay_tiles(layer, &mut heights, |tile, _, _| {
                Some((parts(filter.holds_tile(layer, tile)), height))
            });
            let mut cells = Vec::new();
            for object in &layer.objects {
                let holds_object = filter.holds_object(layer, object);
                let under = self.under_object(object, parts(holds_object), &level.window());
                if holds_object {
                    self.warn_of_thin(object, under.len());
                }
                cells.extend(under);
            }
            set(level, &mut heights, cells.iter().copied(), height);
            if is_exception && (filter.names(layer) || !layer.objects.is_empty()) {
                over_all.push(height);
            }
            if counts || !cells.is_empty() {
                self.report_warnings(layer);
            }
        }
        for exception in &filter.except {
            let excepted = self.find(exception, true);
            heights
                .iter_mut()
                .zip(excepted)
                .filter(|(own, other)| **own <= *other)
                .for_each(|(own, _)| *own = 0);
        }
        heights.iter_mut().filter(|height| over_all.contains(height)).for_each(|height| *height = u32::MAX);
        heights
    }

    /// In each cell the topmost tile or object that lists sides decides, so a bridge can cross a cliff.
    pub fn close_sides(&mut self, ledges: &Ledges) -> Vec<u8> {
        let (level, mut sides) = (self.level, vec![0; self.costs.len()]);
        let closed_sides = |properties, turn, span, report: &mut Report| {
            let closed = ledges.closed_sides(properties, turn, span, report)?;
            if level.lattice.tiling.is_none() || closed == 0 || closed == SOLID {
                return Some(closed);
            }
            let message = "on a staggered or hexagonal map this ledge can be crossed by every side";
            let help = "make it a wall, and cross that by a warp";
            report.add(Finding::new(Code::LeftOut, span, message).help(help.to_owned()));
            Some(0)
        };
        for layer in &level.layers {
            let mut counts = self.lay_tiles(layer, &mut sides, |tile, turn, report| {
                let tile = layer.tilesets.tile(tile)?;
                Some((OUTLINE, closed_sides(&tile.properties, turn, tile.span, report)?))
            });
            for object in &layer.objects {
                let closed =
                    closed_sides(&object.properties, object.footprint.turn, object.span, self.report);
                let Some(closed) = closed else { continue };
                let under = self.under_object(object, OUTLINE, &level.window());
                self.warn_of_thin(object, under.len());
                set(level, &mut sides, under, closed);
                counts = true;
            }
            if counts {
                self.report_warnings(layer);
            }
        }
        for (closed, cost) in sides.iter_mut().zip(&mut self.costs).filter(|(closed, _)| **closed == SOLID) {
            (*closed, *cost) = (0, 0);
        }
        sides
    }

    /// Sets the cells under each of a layer's tiles to what that tile means, if anything. Returns whether any was set.
    pub fn lay_tiles<T: Copy>(
        &mut self,
        layer: &MapLayer,
        values: &mut [T],
        meaning: impl FnMut(u32, Transform, &mut Report) -> Option<(CoveredParts, T)>,
    ) -> bool {
        self.visit_tiles(layer, meaning, |node, value| values[node as usize] = value)
    }

    /// Visits each cell under each tile that has a meaning. Each kind of tile that keeps to the grid is asked about once.
    pub fn visit_tiles<T: Copy>(
        &mut self,
        layer: &MapLayer,
        mut meaning: impl FnMut(u32, Transform, &mut Report) -> Option<(CoveredParts, T)>,
        mut visit: impl FnMut(u32, T),
    ) -> bool {
        let (level, mut known) = (self.level, BTreeMap::new());
        // From any cell, only these steps can end on the map.
        let steps = level.window().map(|cells| cells.start + 1 - cells.end..cells.end - cells.start);
        for (node, &tile) in (0..).zip(&layer.tiles).filter(|(_, tile)| *tile & TILE_BITS != 0) {
            let stamp = known.entry(tile).or_insert_with(|| {
                let footprint = layer.footprints.get(&tile);
                let turn = footprint.map_or(Transform::IDENTITY, |footprint| footprint.turn);
                let (parts, value) = meaning(tile, turn, self.report)?;
                let cells = match footprint {
                    Some(footprint) => self.under_parts(footprint, parts, &steps, layer.span),
                    None => Vec::from_iter(parts.outline.then_some([0, 0])),
                };
                (!cells.is_empty()).then_some((cells, value))
            });
            let Some((cells, value)) = stamp else { continue };
            if self.budget.spend(cells.len() as u64 - 1, layer.span, self.report).is_none() {
                break;
            }
            let [u, v] = level.cell(node);
            cells.iter().filter_map(|[x, y]| level.node([u + x, v + y])).for_each(|node| visit(node, *value));
        }
        let mut covers_any = known.values().any(Option::is_some);
        for (tile, footprint) in &layer.loose_tiles {
            let Some((parts, value)) = meaning(*tile, footprint.turn, self.report) else { continue };
            let cells = self.under_parts(footprint, parts, &level.window(), layer.span);
            covers_any |= !cells.is_empty();
            cells.into_iter().filter_map(|cell| level.node(cell)).for_each(|node| visit(node, value));
        }
        covers_any
    }

    pub fn coordinates(&self, nodes: impl IntoIterator<Item = u32>) -> Vec<[i32; 2]> {
        let of_node = |node| self.level.coordinates(self.level.cell(node)).map(|axis| axis as i32);
        nodes.into_iter().map(of_node).collect()
    }

    pub fn under_object(&mut self, object: &Object, parts: CoveredParts, window: &Window) -> Vec<MapCell> {
        let MapFootprint { outline, .. } = &object.footprint;
        match object.tile_names {
            Some(_) => self.under_parts(&object.footprint, parts, window, object.span),
            None if parts.outline && self.spend_budget(outline, window, object.span) => {
                self.level.lattice.cells(outline, window)
            }
            None => Vec::new(),
        }
    }

    fn under_parts(
        &mut self,
        footprint: &MapFootprint,
        parts: CoveredParts,
        window: &Window,
        span: Span,
    ) -> Vec<MapCell> {
        let shapes = if parts.shapes { &footprint.shapes[..] } else { &[] };
        let outlines = parts.outline.then_some(&footprint.outline).into_iter().chain(shapes);
        outlines.flat_map(|outline| self.under_tile(outline, window, span)).collect()
    }

    /// Returns the cells under a tile or its collision shape. It covers at least one cell however small it
    /// is, and leaves no gap however thin it is.
    fn under_tile(&mut self, outline: &Outline, window: &Window, span: Span) -> Vec<MapCell> {
        if !self.spend_budget(outline, window, span) {
            return Vec::new();
        }
        // It is not small if it holds a centre that is just off the map.
        let wider = window.clone().map(|cells| cells.start - 1..cells.end + 1);
        let lattice = self.level.lattice;
        let mut cells = lattice.cells(outline, &wider);
        if outline.is_slender() {
            cells.extend(lattice.cells_crossed(outline, &wider));
        }
        if cells.is_empty() {
            cells.push(lattice.middle_cell(outline));
        }
        cells.retain(|&cell| is_within(cell, window));
        cells
    }

    /// Charges the cells that an outline's box spans to the budget, since a small file can hold very many
    /// large objects.
    fn spend_budget(&mut self, outline: &Outline, window: &Window, span: Span) -> bool {
        let [columns, rows] =
            outline.reach(window).map(|cells| cells.end.saturating_sub(cells.start).max(0) as u64 + 1);
        let corners = outline.figure.corners().len().div_ceil(4) as u64;
        self.budget.spend((columns * rows).saturating_mul(corners), span, self.report).is_some()
    }

    /// Unlike a tile, a drawn shape covers only the cells whose centres it holds. `covered` is how many those are.
    fn warn_of_thin(&mut self, object: &Object, covered: usize) {
        let (outline, window, lattice) = (&object.footprint.outline, self.level.window(), self.level.lattice);
        if object.tile_names.is_some() || self.report.has_errors() {
            return;
        }
        let message = if matches!(outline.figure, Figure::Line(_)) {
            let message = "a line covers no cell, so this one is left out";
            return self.report.add_hint(Finding::new(Code::UnusedField, object.span, message));
        } else if covered == 0 && self.level.node(lattice.middle_cell(outline)).is_some() {
            "this object holds the centre of no cell, so it is left out"
        } else if outline.is_slender() && 2 * outline.cells_crossed(&window).len() > covered {
            "this object passes between the centres of cells, and so has gaps"
        } else {
            return;
        };
        let help = "make it large enough to hold the centre of each cell that it should cover";
        self.report.add_hint(Finding::new(Code::LeftOut, object.span, message).help(help.to_owned()));
    }

    fn report_warnings(&mut self, layer: &MapLayer) {
        layer.warnings.iter().for_each(|warning| self.report.add(warning.clone()));
    }
}

pub(super) fn set<T: Copy>(
    level: &Level,
    values: &mut [T],
    cells: impl IntoIterator<Item = MapCell>,
    value: T,
) {
    cells.into_iter().filter_map(|cell| level.node(cell)).for_each(|node| values[node as usize] = value);
}
