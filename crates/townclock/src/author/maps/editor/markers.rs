//! The objects and painted tiles that stand for places and warps, and the cells that they cover.

use std::collections::{BTreeMap, BTreeSet};

use super::cost_grid::{CostGrid, OUTLINE};
use super::level::{Object, TILE_BITS, Tile};
use super::outline::{Figure, MapCell, Window};
use super::patterns::Patterns;
use super::properties::Properties;
use crate::author::limits;
use crate::space::CellShape;
use crate::text::{Name, Span};

/// An object, or all tiles of one kind on one layer.
pub(super) struct Marker<'a> {
    pub cells: Vec<MapCell>,
    pub properties: &'a Properties,
    /// Where its properties are written, which for a tile is its tileset.
    pub defined_at: Span,
    /// The object, or the layer of tiles.
    pub span: Span,
    /// Words that find it on the map where `span` cannot, such as "at 3,0 on the layer `Things`".
    pub whereabouts: Option<Name>,
}

impl<'a> CostGrid<'a> {
    /// An object that is too small to hold any centre has the cell that its middle is in.
    pub fn object_marker(&mut self, object: &'a Object, window: &Window) -> Marker<'a> {
        let (mut cells, outline) = (self.under_object(object, OUTLINE, window), &object.footprint.outline);
        // The box round a diamond has its neighbours' centres for corners, and means only the one cell.
        if self.level.lattice.has(CellShape::Diamond) && cells.iter().any(|&cell| outline.surrounds(cell)) {
            cells.retain(|&cell| outline.surrounds(cell));
        }
        if cells.is_empty() && !matches!(outline.figure, Figure::Line(_)) {
            cells.push(self.level.lattice.middle_cell(outline));
        }
        let (properties, span) = (&object.properties, object.span);
        Marker { cells, properties, defined_at: span, span, whereabouts: None }
    }

    /// Each kind of painted tile of these classes that `is_wanted`, once for each layer.
    pub fn tile_markers(
        &mut self,
        classes: &Patterns,
        is_wanted: impl Fn(&Tile) -> bool,
    ) -> Vec<(&'a Tile, Marker<'a>)> {
        let (level, mut found) = (self.level, Vec::new());
        for layer in level.layers.iter().filter(|_| !classes.is_empty()) {
            let wanted =
                |tile| layer.tilesets.tile(tile).filter(|tile| tile.is_of(classes) && is_wanted(tile));
            let mut nodes = BTreeMap::<u32, BTreeSet<u32>>::new();
            self.visit_tiles(
                layer,
                |tile, _, _| wanted(tile).map(|_| (OUTLINE, tile & TILE_BITS)),
                |node, tile| _ = nodes.entry(tile).or_default().insert(node),
            );
            found.extend(nodes.into_iter().filter_map(|(tile, nodes)| {
                let (tile, cells) =
                    (wanted(tile)?, Vec::from_iter(nodes.iter().map(|&node| level.cell(node))));
                let [x, y] = level.coordinates(*cells.first()?);
                let whereabouts = Some(format!("at {x},{y} on the layer `{}`", layer.name()).into());
                let (properties, defined_at) = (&tile.properties, tile.span);
                Some((tile, Marker { cells, properties, defined_at, span: layer.span, whereabouts }))
            }));
        }
        found
    }

    /// The cells from which a warp is entered: its own, or else those beside it, as for a door in a wall or an exit
    /// just off the map.
    pub fn entrances(&mut self, cells: &[MapCell], span: Span) -> Option<Vec<u32>> {
        let (level, own) = (self.level, self.walkable_among(cells.iter().copied(), span)?);
        if !own.is_empty() {
            return Some(own);
        }
        self.walkable_among(cells.iter().flat_map(|&cell| level.beside(cell)), span)
    }

    /// Those of the cells that can be walked, each once. It is `None` if they are too many.
    fn walkable_among(&mut self, cells: impl IntoIterator<Item = MapCell>, span: Span) -> Option<Vec<u32>> {
        let mut seen = BTreeSet::new();
        let nodes = cells.into_iter().filter_map(|cell| self.level.node(cell));
        let nodes = Vec::from_iter(nodes.filter(|&node| self.costs[node as usize] != 0 && seen.insert(node)));
        self.budget.spend(nodes.len() as u64 * limits::CELLS_A_RECORD, span, self.report)?;
        Some(nodes)
    }
}
