//! Locations: `world/place`, `world/x,y`, `@binding` and `nowhere`.

use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::reader::ContentReader;
use crate::author::report::keys;
use crate::author::values::{OptionalJson, coordinates, coordinates_text};
use crate::author::worlds::{WorldGeometry, needs_three_axes};
use crate::content::{Location, Place};
use crate::space::{Point, Terrain, WorldId};
use crate::text::{Code, Finding, Json, Name, Span, find_id};

const MANY_WORLDS: usize = 500;

impl<'a> ContentReader<'a> {
    pub fn location<'j>(&mut self, json: impl OptionalJson<'j>) -> Option<Location> {
        let json = json.into()?;
        match json.as_str() {
            Some("nowhere") => Some(Location::Nowhere),
            Some(text) if text.starts_with('@') => {
                let name: Name = text[1..].into();
                self.report.check_id(&name, json.span).then_some(())?;
                self.binding_uses.insert(json.span, name.clone());
                Some(Location::Binding(name))
            }
            _ => self.place(json).map(Location::Place),
        }
    }

    /// A named place, or coordinates at which one can stand.
    pub fn place(&mut self, json: &Json) -> Option<Arc<Place>> {
        let mut place = json.as_name().and_then(|text| self.places_by_text.get(text)).cloned();
        if place.is_none() {
            let (world, rest) = self.split(json)?;
            place = self.place_in(world, rest, json.span);
            self.places_by_text.insert(json.as_name()?.clone(), place.clone()?);
        }
        self.log_place(json.as_str()?, place.as_ref()?);
        place
    }

    fn log_place(&mut self, text: &str, place: &Arc<Place>) {
        let (town, terrains) = (self.town, self.terrains);
        self.report.log(|log| {
            let (site, (_, rest)) = (place.unmoved().at.site, text.split_once('/').unwrap_or_default());
            if coordinates(rest).is_some() && find_id(&town.world(site.world).places, rest).is_none() {
                log.unnamed_sites.push(site);
                // A block may leave out an axis only if some binding has the same text.
                log.is_unrepeatable |= lacks_an_axis(rest, &terrains[site.world.0 as usize]);
            }
        });
    }

    /// As [`place`](Self::place), but coordinates may lie one cell off a grid.
    pub fn place_or_edge(&mut self, json: &Json) -> Option<Arc<Place>> {
        let (world, rest) = self.split(json)?;
        let geometry = self.geometry(world)?;
        match coordinates(rest).filter(|_| find_id(&geometry.world.places, rest).is_none()) {
            Some(point) => self.place_at(world, geometry.onto_edge(point), json.span),
            None => self.place_in(world, rest, json.span),
        }
    }

    /// Reads what follows the `/`.
    pub fn place_in(&mut self, world: WorldId, text: &str, span: Span) -> Option<Arc<Place>> {
        let geometry = self.geometry(world)?;
        if let Some(errors) = self.unreadable.places.get(&world).and_then(|places| find_id(places, text)) {
            return self.report.raise_at(span, errors);
        } else if let Some(place) = find_id(&geometry.world.places, text) {
            return Some(place.clone());
        }
        match coordinates(text) {
            // A game's own coordinates come as text that leaves out a last 0, so only a town's files must give all three.
            Some(_) if self.entity_table.is_some() && lacks_an_axis(text, geometry.terrain) => {
                needs_three_axes(span, self.report)
            }
            Some(point) => self.place_at(world, point, span),
            None => {
                let message = format!("unknown place `{text}` in `{}`", geometry.world.id);
                self.report.not_among(span, message, text, keys(&geometry.world.places))
            }
        }
    }

    pub fn place_at(&mut self, world: WorldId, point: Point, span: Span) -> Option<Arc<Place>> {
        let geometry = self.geometry(world)?;
        let point = geometry.terrain.grounded(point);
        let place = match self.unnamed_places.entry((world, point)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let at = geometry.walkable_position(self.report.bounded(point, span)?, span, self.report)?;
                new.insert(geometry.place(&coordinates_text(point), at, Vec::new(), None))
            }
        };
        self.report.log(|log| log.unnamed_sites.push(place.unmoved().at.site));
        Some(place.clone())
    }

    /// A named place or coordinates, whether or not one can stand there.
    pub fn world_point(&mut self, json: &Json) -> Option<(WorldId, Point)> {
        let (world, rest) = self.split(json)?;
        if let Some(point) = coordinates(rest) {
            let point = self.report.bounded(point, json.span)?;
            return Some((world, self.terrains[world.0 as usize].grounded(point)));
        }
        let at = self.place_in(world, rest, json.span)?.at.clone();
        Some((world, self.geometry(world)?.terrain.point_of(&at)))
    }

    pub fn world_id(&mut self, name: &str, span: Span) -> Option<WorldId> {
        let ids = &self.town.world_ids;
        find_id(ids, name).copied().or_else(|| self.report.unknown(span, "world", name, keys(ids)))
    }

    /// Returns `None` for a world that could not be read.
    pub(super) fn geometry(&self, id: WorldId) -> Option<WorldGeometry<'a>> {
        let geometry = WorldGeometry {
            id,
            world: self.town.world(id),
            terrain: &self.terrains[id.0 as usize],
            closed: &self.town.closed,
        };
        (!self.unreadable.worlds.contains(&id)).then_some(geometry)
    }

    fn split<'j>(&mut self, json: &'j Json) -> Option<(WorldId, &'j str)> {
        let text = json
            .as_str()
            .or_else(|| self.report.expected(json, "a location, such as \"town/bench\" or \"town/3,4\""))?;
        if text.starts_with('@') || text == "nowhere" {
            return self.report.bad_value(
                json.span,
                format!("`{text}` will not do here: name a place or coordinates in a world"),
            );
        }
        let Some((world, rest)) = text.split_once('/') else {
            let finding = Finding::new(Code::BadValue, json.span, format!("`{text}` is not a location"));
            return self.report.fail(finding.help(self.completion(text)));
        };
        Some((self.world_id(world, json.span)?, rest))
    }

    /// Makes the help for a location with no `/`.
    fn completion(&self, text: &str) -> String {
        if self.entity_table.as_ref().is_some_and(|table| table.get(text).is_some()) {
            return format!(r#"to have a block follow `{text}`, write "at": {{"with": "{text}"}}"#);
        }
        self.place_suggestion(text)
            .unwrap_or_else(|| "write `world/place`, `world/x,y`, `@binding` or `nowhere`".into())
    }

    /// Suggests the place of this name in any world. Searching many is slow, so then only the first error does.
    pub(super) fn place_suggestion(&self, name: &str) -> Option<String> {
        let worlds = if self.town.worlds.len() > MANY_WORLDS && self.report.has_errors() {
            &[][..]
        } else {
            &self.town.worlds[..]
        };
        worlds.iter().find_map(|world| Some(format!("did you mean `{}`?", world.places.get(name)?.label)))
    }
}

fn lacks_an_axis(coordinates: &str, terrain: &Terrain) -> bool {
    terrain.mesh().is_some_and(|mesh| mesh.dimensions() == 3) && coordinates.matches(',').count() == 1
}
