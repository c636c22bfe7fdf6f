//! The objects and painted tiles that stand for places and warps, and the cells that they cover.

use std::collections::{BTreeMap, BTreeSet};

use super::cost_grid::{CostGrid, OUTLINE};
use super::level::{Object, TILE_BITS, Tile};
use super::outline::{Figure, MapCell, Window};
use super::patterns::Patterns;
use crate::author::limits;
use crate::text::Span;

impl<'a> CostGrid<'a> {
    /// An object that is too small to hold any centre has the cell that its middle is in.
    pub fn cells_of_object(&mut self, object: &Object, window: &Window) -> Vec<MapCell> {
        let (mut cells, outline) = (self.under_object(object, OUTLINE, window), &object.footprint.outline);
        if cells.is_empty() && !matches!(outline.figure, Figure::Line(_)) {
            cells.push(outline.middle_cell());
        }
        cells
    }

    /// Each kind of painted tile of these classes that `is_wanted`, once for each layer, with its cells.
    pub fn painted_tiles(
        &mut self,
        classes: &Patterns,
        is_wanted: impl Fn(&Tile) -> bool,
    ) -> Vec<(&'a Tile, Vec<MapCell>)> {
        let (level, mut found) = (self.level, Vec::new());
        for layer in level.layers.iter().filter(|_| !classes.is_empty()) {
            let wanted =
                |tile| layer.tilesets.tile(tile).filter(|tile| tile.is_of(classes) && is_wanted(tile));
            let (mut tiles, mut cells) = (vec![0; self.costs.len()], BTreeMap::<u32, Vec<MapCell>>::new());
            self.lay_tiles(layer, &mut tiles, |tile, _, _| wanted(tile).map(|_| (OUTLINE, tile & TILE_BITS)));
            for (node, tile) in (0..).zip(tiles).filter(|&(_, tile)| tile != 0) {
                cells.entry(tile).or_default().push(level.cell(node));
            }
            for (tile, outline) in layer.loose_tiles.iter().filter(|&&(tile, _)| wanted(tile).is_some()) {
                cells.entry(*tile).or_default().extend(self.under_tile(outline, &level.window(), self.span));
            }
            found.extend(cells.into_iter().filter_map(|(tile, cells)| Some((wanted(tile)?, cells))));
        }
        found
    }

    /// Those of the cells that can be walked, each once. It is `None` if they are too many.
    pub fn walkable_among(
        &mut self,
        cells: impl IntoIterator<Item = MapCell>,
        span: Span,
    ) -> Option<Vec<u32>> {
        let mut seen = BTreeSet::new();
        let nodes = cells.into_iter().filter_map(|cell| self.level.node(cell));
        let nodes = Vec::from_iter(nodes.filter(|&node| self.costs[node as usize] != 0 && seen.insert(node)));
        self.budget.spend(nodes.len() as u64 * limits::CELLS_A_RECORD, span, self.report)?;
        Some(nodes)
    }

    /// The cells from which a warp is entered: its own, or else those beside it, as for a door in a wall or an exit
    /// just off the map.
    pub fn entrances(&mut self, cells: &[MapCell], span: Span) -> Option<Vec<u32>> {
        let own = self.walkable_among(cells.iter().copied(), span)?;
        if !own.is_empty() {
            return Some(own);
        }
        let beside = |&[x, y]: &MapCell| {
            [[0, 1], [-1, 0], [1, 0], [0, -1]].map(|[dx, dy]| [x.saturating_add(dx), y.saturating_add(dy)])
        };
        self.walkable_among(cells.iter().flat_map(beside), span)
    }
}
