//! Finds the piece of an image that a tile shows, and how Tiled places it.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::author::maps::editor::art::{Canvas, Image, Paint, colour};
use crate::author::maps::editor::level::{TILE_BITS, TilesetArt};
use crate::author::maps::editor::tiled::drawing::Sprite;
use crate::author::maps::editor::tiled::element::Element;
use crate::author::maps::editor::tiled::grid::TiledGrid;
use crate::author::maps::editor::tiled::{document, tilesets};
use crate::author::maps::editor::transform::{Transform, Vector};

/// The tilesets and the templates that have been opened, by path. What could not be read is `None`.
#[derive(Default)]
pub(super) struct OpenFiles {
    tilesets: BTreeMap<String, Option<Rc<Tileset>>>,
    templates: BTreeMap<String, Option<Rc<Template>>>,
}

pub(super) struct Template {
    pub root: Element,
    pub tilesets: Tilesets,
}

/// Those that a map or a template lists, by the number of their first tile.
pub(super) struct Tilesets(BTreeMap<u32, Listed>);

enum Listed {
    Within(Option<Rc<Tileset>>),
    /// It is opened only if one of its tiles is shown.
    InFile(Element),
}

struct Tileset {
    root: Element,
    art: TilesetArt,
    /// The index of each tile among the root's children.
    tiles: BTreeMap<u32, usize>,
}

/// A tile, with the bits that flip it.
pub(super) struct Piece {
    tileset: Rc<Tileset>,
    image: Image,
    corner: Vector,
    pub size: Vector,
    /// Within its tileset.
    number: u32,
    flips: u32,
}

impl OpenFiles {
    pub fn template(&mut self, name: &str, object: &Element, canvas: &mut Canvas) -> Option<Rc<Template>> {
        let path = canvas.loader.resolve(name, object.span);
        let read = |path: &String| {
            let root = open(path, object, "template", canvas)?;
            Some(Rc::new(Template { tilesets: Tilesets::of(&root, canvas), root }))
        };
        self.templates.entry(path).or_insert_with_key(read).clone()
    }

    /// `user` is the layer or the object that shows the tile.
    pub fn piece(
        &mut self,
        tile: u32,
        among: &Tilesets,
        user: &Element,
        canvas: &mut Canvas,
    ) -> Option<Piece> {
        let Some((first, listed)) = among.0.range(..=tile & TILE_BITS).next_back() else {
            return canvas.leave_out(user.span, "some tiles are in no tileset".into());
        };
        let tileset = match listed {
            Listed::Within(tileset) => tileset.clone(),
            Listed::InFile(element) => {
                let path = canvas.loader.resolve(element.attribute("source")?, element.span);
                let read = |path: &String| Tileset::read(open(path, element, "tileset", canvas)?, canvas);
                self.tilesets.entry(path).or_insert_with_key(read).clone()
            }
        }?;
        let number = (tile & TILE_BITS) - first;
        let (image, [corner, size]) = tileset.cut(number, canvas)?;
        Some(Piece { tileset, image, corner, size, number, flips: tile })
    }
}

impl Tilesets {
    pub fn of(owner: &Element, canvas: &mut Canvas) -> Self {
        let listed = owner.all("tileset").filter_map(|element| {
            let first = element.whole("firstgid", 1..=TILE_BITS.into(), &mut canvas.report)? as u32;
            Some(match element.attribute("source") {
                Some(_) => (first, Listed::InFile(element.clone())),
                None => (first, Listed::Within(Tileset::read(element.clone(), canvas))),
            })
        });
        Self(listed.collect())
    }
}

impl Tileset {
    fn read(root: Element, canvas: &mut Canvas) -> Option<Rc<Self>> {
        let tiles = root.children.iter().enumerate().filter(|(_, child)| child.name == "tile");
        let tiles =
            tiles.filter_map(|(index, tile)| Some((tile.attribute("id")?.parse().ok()?, index))).collect();
        Some(Rc::new(Self { art: tilesets::art(&root, &mut canvas.report)?, tiles, root }))
    }

    /// A tile's image, and the corner and the size of its box there.
    fn cut(&self, number: u32, canvas: &mut Canvas) -> Option<(Image, [Vector; 2])> {
        let name = self.root.attribute("name").unwrap_or_default();
        let lacking = || format!("the tileset `{name:.100}` has no image for some of the map's tiles");
        let tile = self.tiles.get(&number).map(|&index| &self.root.children[index]);
        if let Some(tile) = tile.filter(|tile| has_image(tile)) {
            let (image, report) = (image_of(tile, canvas)?, &mut canvas.report);
            let size =
                Some(tile.pair(["width", "height"], report)?).filter(|size| size[0].min(size[1]) > 0.0);
            return Some((image, [tile.pair(["x", "y"], report)?, size.unwrap_or(image.size)]));
        }
        let Some(size) = self.art.size.filter(|_| has_image(&self.root)) else {
            return canvas.leave_out(self.root.span, lacking());
        };
        let image = image_of(&self.root, canvas)?;
        let [margin, spacing] =
            self.root.pair(["margin", "spacing"], &mut canvas.report)?.map(|gap| gap.max(0.0));
        // Tiled too counts by the image as it is now, and not by what the tileset says of it.
        let [columns, rows] =
            [0, 1].map(|axis| ((image.size[axis] - margin + spacing) / (size[axis] + spacing)) as u32);
        let Some(row) = number.checked_div(columns).filter(|&row| row < rows) else {
            return canvas.leave_out(self.root.span, lacking());
        };
        let index = [number % columns, row].map(f64::from);
        Some((image, [[0, 1].map(|axis| margin + index[axis] * (size[axis] + spacing)), size]))
    }
}

impl Piece {
    pub fn art(&self) -> &TilesetArt {
        &self.tileset.art
    }

    /// Makes a stamp that fills a box of this `size`. `placing` leads from the box's top left corner.
    pub fn stamp(
        &self,
        size: Vector,
        grid: TiledGrid,
        placing: Transform,
        paint: Paint,
        canvas: &mut Canvas,
    ) -> Option<usize> {
        let sprite = Sprite { art: self.art(), number: self.number, flips: self.flips };
        let [_, drawn] = grid.drawn(&sprite, self.size, [0.0; 2], size);
        canvas.stamp(self.image, [self.corner, self.size], drawn.then(placing), paint)
    }
}

/// An image is a child in XML, and an attribute in JSON.
pub(super) fn has_image(owner: &Element) -> bool {
    owner.child("image").is_some() || owner.attribute("image").is_some_and(|name| !name.is_empty())
}

/// The image of a tileset, a tile or an image layer.
pub(super) fn image_of(owner: &Element, canvas: &mut Canvas) -> Option<Image> {
    let (holder, keys) = match owner.child("image") {
        Some(image) => (image, ["source", "trans"]),
        None => (owner, ["image", "transparentcolor"]),
    };
    let [name, transparent] = keys.map(|key| holder.attribute(key));
    let Some(name) = name.filter(|name| !name.is_empty()) else {
        return canvas.leave_out(holder.span, "an image that has no file of its own is not shown".into());
    };
    Some(Image { transparent: transparent.and_then(colour), ..canvas.image(name, holder.span)? })
}

fn open(path: &str, user: &Element, kind: &str, canvas: &mut Canvas) -> Option<Element> {
    document::root(&canvas.loader.load_map(path, user.span, &mut canvas.report)?, kind, &mut canvas.report)
}
