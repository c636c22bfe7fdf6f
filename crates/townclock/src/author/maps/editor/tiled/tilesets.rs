//! What a tileset says of its tiles, and how they are drawn.

use super::cache::TiledProject;
use super::element::Element;
use super::figures::Templated;
use super::grid::{Orientation, TiledGrid};
use crate::author::maps::editor::context::ImportContext;
use crate::author::maps::editor::level::{TILE_BITS, Tile, Tileset, TilesetArt};
use crate::author::maps::editor::outline::{Figure, Outline};
use crate::author::maps::editor::properties::Properties;
use crate::author::maps::editor::transform::Vector;
use crate::author::report::Report;
use crate::author::values::all;
use crate::text::{Code, Finding};

/// Row by row.
const ALIGNMENTS: [&str; 9] =
    ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
/// Shrinks a line or a point towards its tile's middle, so that one on the tile's edge is not in the next cell.
const INSET: f64 = 0.999;

impl TiledProject {
    pub(super) fn read_tileset(&mut self, element: &Element, context: &mut ImportContext) -> Option<Tileset> {
        let mut tileset = Tileset { art: art(element, context.report)?, ..Tileset::default() };
        let grid = element.child("grid").filter(|grid| grid.attribute("orientation") == Some("isometric"));
        let grid = grid.map_or(Some(None), |grid| size(grid, ["width", "height"], context.report))?;
        all(element.all("tile").map(|tile| self.read_tile(tile, grid, &mut tileset, context)))?;
        Some(tileset)
    }

    /// `grid` is the size of a cell, if collision shapes are drawn on an isometric one.
    fn read_tile(
        &mut self,
        tile: &Element,
        grid: Option<Vector>,
        tileset: &mut Tileset,
        context: &mut ImportContext,
    ) -> Option<()> {
        let number = tile.whole("id", 0..=TILE_BITS.into(), context.report)? as u32;
        let properties = self.classes.properties(tile.class(), Properties::default(), &[tile], context)?;
        tileset.tiles.insert(
            number,
            Tile { names: Vec::from_iter(tile.class().map(Into::into)), properties, span: tile.span },
        );
        let own_size = image_size(tile, context.report)?;
        tileset.art.sizes.extend(own_size.map(|size| (number, size)));
        if context.rules.wants_shapes() && tile.child("objectgroup").is_some() {
            let image = own_size.or(tileset.art.size).unwrap_or_default();
            let shapes = tile.all("objectgroup").flat_map(|group| group.all("object"));
            let shapes = all(shapes.map(|shape| self.collision_shape(shape, image, grid, context)))?;
            tileset.art.shapes.insert(number, shapes);
        }
        Some(())
    }

    /// In the pixels of its tile's image. An isometric grid has its first cell at the image's bottom left.
    fn collision_shape(
        &mut self,
        own: &Element,
        image: Vector,
        grid: Option<Vector>,
        context: &mut ImportContext,
    ) -> Option<Outline> {
        let template = self.template(own, context)?;
        let orientation = if grid.is_some() { Orientation::Isometric } else { Orientation::Orthogonal };
        let on = TiledGrid { orientation, cell_size: grid.unwrap_or([1.0; 2]) };
        let Outline { figure, mut transform } =
            Templated::new(own, template.as_deref()).on_screen(on, context.report)?;
        context.budget.spend(4 * figure.corners().len() as u64, own.span, context.report)?;
        if let Some([width, height]) = grid {
            transform = transform.shifted([width / 2.0, image[1] - height]);
        }
        if matches!(figure, Figure::Line(_) | Figure::Point) {
            transform = transform.scaled([INSET; 2]).shifted(image.map(|side| side / 2.0 * (1.0 - INSET)));
        }
        Some(Outline { figure, transform })
    }
}

pub(super) fn art(tileset: &Element, report: &mut Report) -> Option<TilesetArt> {
    let alignment = tileset.word("objectalignment", &[&ALIGNMENTS[..], &["unspecified"]].concat(), report);
    let alignment = ALIGNMENTS.iter().position(|&name| alignment == Some(name));
    Some(TilesetArt {
        size: size(tileset, ["tilewidth", "tileheight"], report)?,
        offset: tileset
            .child("tileoffset")
            .map_or(Some([0.0; 2]), |offset| offset.pair(["x", "y"], report))?,
        anchor: alignment.map(|index| [index % 3, index / 3].map(|halves| halves as f64 / 2.0)),
        fits_grid: tileset.word("tilerendersize", &["tile", "grid"], report) == Some("grid"),
        keeps_aspect: tileset.word("fillmode", &["stretch", "preserve-aspect-fit"], report)
            == Some("preserve-aspect-fit"),
        ..TilesetArt::default()
    })
}

/// Of a tile in a collection of images: the part of its image that it shows, or else the whole.
fn image_size(tile: &Element, report: &mut Report) -> Option<Option<Vector>> {
    let in_xml = tile.child("image").map_or(Some(None), |image| size(image, ["width", "height"], report))?;
    let found = size(tile, ["width", "height"], report)?.or(in_xml).or(size(
        tile,
        ["imagewidth", "imageheight"],
        report,
    )?);
    if found.is_none() && (tile.child("image").is_some() || tile.attribute("image").is_some()) {
        let message = "this tile's image has no size, so it is taken to have the tileset's";
        report.add(
            Finding::new(Code::LeftOut, tile.span, message)
                .help("save the tileset in Tiled, with the image in place".to_owned()),
        );
    }
    Some(found)
}

/// `Some(None)` if it is left out or empty.
fn size(element: &Element, names: [&str; 2], report: &mut Report) -> Option<Option<Vector>> {
    Some(Some(element.pair(names, report)?).filter(|size| size.iter().all(|&side| side > 0.0)))
}
