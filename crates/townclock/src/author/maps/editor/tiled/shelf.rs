//! Tilesets and templates: the files that maps share, each read once.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::element::Element;
use crate::author::maps::editor::Desk;
use crate::author::maps::editor::level::{Properties, TILE_BITS, Tile, Tileset, Tilesets};
use crate::author::report::Report;
use crate::author::values::all;

/// Row by row.
const ALIGNMENTS: [&str; 9] =
    ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];

/// By path, with `None` for what could not be read.
#[derive(Default)]
pub(in crate::author::maps::editor) struct Shelf {
    tilesets: BTreeMap<String, Option<Rc<Tileset>>>,
    templates: BTreeMap<String, Option<Rc<Template>>>,
}

pub(super) struct Template {
    pub object: Element,
    pub tilesets: Tilesets,
}

impl Shelf {
    /// Those that a map or a template lists.
    pub(super) fn tilesets(&mut self, owner: &Element, desk: &mut Desk) -> Option<Tilesets> {
        let mut tilesets = all(owner.all("tileset").map(|element| {
            let first = element.whole("firstgid", 1..=TILE_BITS.into(), desk.report)? as u32;
            let Some(name) = element.attribute("source") else {
                return Some((first, tileset(element, desk.report)?));
            };
            let path = desk.library.resolve(name, element.span);
            let read = |path: &String| tileset(&open(path, element, "tileset", desk)?, desk.report);
            Some((first, self.tilesets.entry(path).or_insert_with_key(read).clone()?))
        }))?;
        tilesets.sort_by_key(|&(first, _)| first);
        Some(Tilesets(tilesets.into()))
    }

    pub(super) fn template(&mut self, name: &str, user: &Element, desk: &mut Desk) -> Option<Rc<Template>> {
        let path = desk.library.resolve(name, user.span);
        if let Some(known) = self.templates.get(&path) {
            return known.clone();
        }
        let template = open(&path, user, "template", desk).and_then(|root| {
            let object = root.child("object").cloned().unwrap_or_default();
            Some(Rc::new(Template { object, tilesets: self.tilesets(&root, desk)? }))
        });
        self.templates.entry(path).or_insert(template).clone()
    }
}

fn open(path: &str, user: &Element, kind: &str, desk: &mut Desk) -> Option<Element> {
    Element::root(&desk.library.load(path, user.span, desk.report)?, kind, desk.report)
}

fn tileset(element: &Element, report: &mut Report) -> Option<Rc<Tileset>> {
    let tiles = all(element.all("tile").map(|tile| {
        let described = Tile {
            names: Vec::from_iter(tile.class().map(Into::into)),
            properties: tile.properties(Properties::default()),
            has_collision_shape: tile.all("objectgroup").any(|group| group.child("object").is_some()),
        };
        Some((tile.whole("id", 0..=TILE_BITS.into(), report)? as u32, described))
    }))?;
    let alignment = ALIGNMENTS.iter().position(|&name| element.attribute("objectalignment") == Some(name));
    let anchor = alignment.map(|index| [index as i64 % 3, index as i64 / 3]);
    Some(Rc::new(Tileset { tiles: tiles.into_iter().collect(), anchor }))
}
