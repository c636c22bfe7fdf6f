//! The places of a level, and their spots.

use std::collections::{BTreeMap, BTreeSet};

use super::cost_grid::CostGrid;
use super::level::{MapLayer, Tile};
use super::markers::Marker;
use super::outline::MapCell;
use super::place_rule::PlaceRule;
use super::rules::ImportRules;
use crate::author::limits;
use crate::author::report::Report;
use crate::space::{Grid, Point, Shape, Terrain, UNIT};
use crate::text::{Code, Finding, Json, Member};

const MAKE_SOLID: &str =
    r#"for a seat or a bed, give it the property `solid`, or add "solid": true to its rule"#;

/// A place whose spots are not yet known, since those depend on which other places are solid.
pub(super) struct FoundPlace<'a> {
    name: &'a str,
    marker: Marker<'a>,
    middle: MapCell,
    is_solid: bool,
    /// Whether it is an object on a layer that `blocked` names.
    blocks_itself: bool,
}

impl<'a> CostGrid<'a> {
    /// The first rule that picks a thing decides for it.
    pub fn find_places(&mut self, rules: &ImportRules) -> Vec<FoundPlace<'a>> {
        let mut places = self.object_places(rules);
        places.extend(self.tile_places(&rules.places));
        places
    }

    fn object_places(&mut self, rules: &ImportRules) -> Vec<FoundPlace<'a>> {
        let (level, mut places, mut nameless) = (self.level, Vec::new(), BTreeSet::new());
        let is_blocked = |layer: &MapLayer| {
            rules
                .blocked
                .iter()
                .any(|filter| filter.when.is_none() && filter.layers.matches_any(&layer.names))
        };
        let objects =
            level.layers.iter().flat_map(|layer| layer.objects.iter().map(move |object| (layer, object)));
        for (layer, object) in objects {
            let Some(rule) = rules.places.iter().find(|rule| rule.types.matches(&object.kind)) else {
                continue;
            };
            let name = rule.name_of_object(object);
            if name.is_empty() {
                let finding =
                    Finding::new(Code::MissingField, object.span, "this object is a place, but has no name");
                self.report.add(finding.help("name it in the editor".to_owned()));
            } else if *name == *object.kind && !nameless.insert(&object.kind) {
                // An LDtk entity with no name is called by its type, so one rule can make many of a name.
                self.report.add(rule.nameless(&object.kind));
            } else {
                places.push(FoundPlace {
                    name,
                    marker: self.object_marker(object, &level.window()),
                    middle: level.lattice.middle_cell(&object.footprint.outline),
                    is_solid: rule.is_solid(&object.properties),
                    blocks_itself: is_blocked(layer),
                });
            }
        }
        places
    }

    /// All tiles of one name make one place, which is solid if any of them is.
    fn tile_places(&mut self, rules: &[PlaceRule]) -> impl Iterator<Item = FoundPlace<'a>> + use<'a> {
        let mut by_name = BTreeMap::<&str, FoundPlace>::new();
        for (index, rule) in rules.iter().enumerate() {
            let is_first =
                |tile: &Tile| rules.iter().position(|rule| rule.name_of_tile(tile).is_some()) == Some(index);
            for (tile, mut marker) in self.tile_markers(&rule.tiles, is_first) {
                let (name, cells) =
                    (rule.name_of_tile(tile).unwrap_or_default(), std::mem::take(&mut marker.cells));
                let first =
                    FoundPlace { name, marker, middle: cells[0], is_solid: false, blocks_itself: false };
                let place = by_name.entry(name).or_insert(first);
                place.marker.cells.extend(cells);
                place.is_solid |= rule.is_solid(&tile.properties);
            }
        }
        by_name.into_values()
    }

    /// Makes walls of the cells of solid places, and returns those.
    pub fn make_solid(&mut self, places: &[FoundPlace]) -> Vec<u32> {
        let (level, mut solids) = (self.level, Vec::new());
        for FoundPlace { marker, .. } in places.iter().filter(|place| place.is_solid) {
            // The way to each may be sought along its whole row and column.
            let work = marker.cells.len() as u64 * u64::from(level.size[0] + level.size[1]);
            if self.budget.spend(work, marker.span, self.report).is_some() {
                solids.extend(marker.cells.iter().filter_map(|&cell| level.node(cell)));
            }
        }
        solids.iter().for_each(|&node| self.costs[node as usize] = 0);
        solids
    }

    /// Gives the places as a town file has them. A solid one has a spot on each cell that can be entered, and any other on
    /// each that can be walked.
    pub fn with_spots(&mut self, places: Vec<FoundPlace>, grid: &Grid, solids: &[u32]) -> Vec<Member> {
        let mut grid = grid.clone();
        let solids = self.coordinates(solids.iter().copied()).into_iter().map(|[x, y]| Point::cell(x, y));
        grid.set_solids(&Vec::from_iter(solids));
        let terrain = Terrain { shape: Shape::Grid(grid), scale: UNIT as u64 };
        let with_spots = |place: FoundPlace| {
            let mut nodes =
                BTreeSet::from_iter(place.marker.cells.iter().filter_map(|&cell| self.level.node(cell)));
            nodes.retain(|&node| match place.is_solid {
                true => terrain.is_solid(node) && !terrain.entrances(node).is_empty(),
                false => self.costs[node as usize] != 0,
            });
            let span = place.marker.span;
            self.budget.spend(nodes.len() as u64 * limits::CELLS_A_RECORD, span, self.report)?;
            let spots = Vec::from_iter(nodes.into_iter().map(|node| self.level.cell(node)));
            let value = self.as_json(&place, &spots).unwrap_or_else(|| {
                let mark = self.report.mark();
                self.report.add(self.has_no_spot(&place));
                self.report.placeholders_since(mark).next().unwrap_or_else(Report::placeholder)
            });
            Some(Member { key: place.name.into(), key_span: span, value })
        };
        places.into_iter().filter_map(with_spots).collect()
    }

    /// It is at the most central of its spots, so it needs one.
    fn as_json(&self, FoundPlace { marker, is_solid, .. }: &FoundPlace, spots: &[MapCell]) -> Option<Json> {
        let twice_centre = [0, 1].map(|axis| {
            (2 * spots.iter().map(|cell| cell[axis]).sum::<i64>()).div_euclid(spots.len().max(1) as i64)
        });
        let away =
            |cell: &&MapCell| (2 * cell[0] - twice_centre[0]).pow(2) + (2 * cell[1] - twice_centre[1]).pow(2);
        let point = |cell: &MapCell| Json::from_iter(self.level.coordinates(*cell)).at(marker.span);
        let at = point(spots.iter().min_by_key(away)?);
        let mut json = Json::object([("at", at), ("spots", spots.iter().map(point).collect())]);
        json.push("facing", Json::from(marker.properties.filled("facing")).at(marker.defined_at));
        if *is_solid {
            json.push("solid", true);
        }
        json.span = marker.span;
        Some(json)
    }

    fn has_no_spot(&self, place: &FoundPlace) -> Finding {
        let (Marker { span, whereabouts, .. }, [x, y]) =
            (&place.marker, self.level.coordinates(place.middle));
        let name = format!(
            "`{}`{}",
            place.name,
            whereabouts.as_ref().map_or(String::new(), |words| format!(" {words}"))
        );
        let is_on_map = self.level.node(place.middle).is_some();
        let message = match place.is_solid && is_on_map {
            true => format!("nobody can get to the solid place {name}: no cell beside it is walkable"),
            false => format!("the place {name} covers the centre of no walkable cell"),
        };
        let help = if !is_on_map {
            format!("its middle is at {x},{y}, which is off the map")
        } else if place.is_solid {
            format!("its middle is at {x},{y}; open a way to it")
        } else if place.blocks_itself {
            format!(
                "`blocked` names its layer, which makes a wall of it; to block only tiles, write `tile_layers` for `layers`; {MAKE_SOLID}"
            )
        } else {
            format!(
                "its middle is at {x},{y}, which is a wall; a large tile covers every cell under its picture; {MAKE_SOLID}"
            )
        };
        Finding::new(Code::OffWalkable, *span, message).help(help).about(Some(place.name.into()))
    }
}
