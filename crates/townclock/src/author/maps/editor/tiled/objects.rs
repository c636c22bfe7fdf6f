//! The objects of a layer. Each inherits from its template, then from its tile, and last from its class.

use super::element::Element;
use super::figures::Templated;
use super::layers::LayerReader;
use crate::author::maps::editor::level::{Object, TILE_BITS, Tilesets};
use crate::author::maps::editor::outline::Outline;
use crate::author::maps::editor::transform::Transform;

impl LayerReader<'_, '_, '_> {
    /// `screen_to_cells` has its layer's offset in it.
    pub(super) fn object(&mut self, own: &Element, screen_to_cells: Transform) -> Option<Object> {
        let template = self.project.template(own, self.context)?;
        let object = Templated::new(own, template.as_deref());
        let tile = self.tile_of(object, template.as_deref())?;
        let report = &mut *self.context.report;
        let footprint = match &tile {
            Some((tile, tilesets)) => {
                let to_cells = object.placing(self.grid, report)?.then(screen_to_cells);
                let size = object.size(report)?;
                self.footprint(*tile, tilesets, own, |grid, sprite| grid.tile_object(sprite, size, to_cells))?
            }
            None => {
                let Outline { figure, transform } = object.on_screen(self.grid, report)?;
                self.context.budget.spend(4 * figure.corners().len() as u64, own.span, report)?;
                Outline { figure, transform: transform.then(screen_to_cells) }.into()
            }
        };
        let described = tile.as_ref().and_then(|(tile, tilesets)| tilesets.tile(*tile));
        let of_tile = || Some(&**described?.names.first()?);
        let class = own.class().or(object.base.and_then(Element::class)).or_else(of_tile);
        let inherited = described.map(|tile| tile.properties.clone()).unwrap_or_default();
        let elements = Vec::from_iter(object.base.into_iter().chain([own]));
        Some(Object {
            id: own.attribute("id").unwrap_or_default().into(),
            name: object.source_of("name").attribute("name").unwrap_or_default().trim().into(),
            kind: class.unwrap_or_default().into(),
            footprint,
            tile_names: tile.as_ref().map(|_| described.map(|tile| tile.names.clone()).unwrap_or_default()),
            properties: self.project.classes.properties(class, inherited, &elements, self.context)?,
            span: own.span,
        })
    }

    /// The tile that it shows, if any, and the tilesets that number it: the map's or the template's.
    fn tile_of(&mut self, object: Templated, template: Option<&Element>) -> Option<Option<(u32, Tilesets)>> {
        let source_of = object.source_of("gid");
        let whole = |_| source_of.whole("gid", 0..=u32::MAX.into(), self.context.report);
        let tile = source_of.attribute("gid").map_or(Some(0), whole)? as u32;
        if tile & TILE_BITS == 0 {
            return Some(None);
        }
        let tilesets = match template.filter(|_| object.own.attribute("gid").is_none()) {
            Some(template) => self.project.tilesets(template, self.context),
            None => self.tilesets(),
        };
        Some(Some((tile, tilesets?)))
    }
}
