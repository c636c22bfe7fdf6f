//! Which objects and tiles are places.

use std::collections::{BTreeMap, BTreeSet};

use super::cell_filter::CellFilter;
use super::cost_grid::CostGrid;
use super::level::Tile;
use super::outline::MapCell;
use super::patterns::Patterns;
use super::properties::Properties;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::text::{Code, Finding, Json, Member, Name, Span};

pub(super) struct PlaceRule {
    pub types: Patterns,
    pub tiles: Patterns,
    /// The property that holds a place's name, in place of its object's own or its tile's class.
    name: Option<Name>,
    span: Span,
}

impl PlaceRule {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        let picks_nothing = json.given("type").or(json.given("tiles")).is_none();
        if picks_nothing && json.members().iter().any(|place| place.value.as_list().is_some()) {
            let finding = Finding::new(
                Code::BadValue,
                json.span,
                "here `places` says which of the maps' objects are places",
            );
            let help =
                r#"to name a cell of a map, add {"id": MAP, "places": {"well": [50, 35]}} to `worlds`"#;
            return report.fail(finding.help(help.to_owned()));
        }
        report.object(json, "`places`", &[fields::PLACE_RULE])?;
        if picks_nothing {
            report.required(json, "`places`", "type")?;
        }
        let [types, tiles] = ["type", "tiles"].map(|key| Patterns::read(json.given(key), report));
        Some(Self {
            types: types?,
            tiles: tiles?,
            name: report.filled_text(json.given("name")),
            span: json.span,
        })
    }

    fn name_of<'t>(&self, tile: &'t Tile) -> Option<&'t str> {
        match &self.name {
            Some(name) => tile.properties.filled(name),
            None => tile
                .names
                .iter()
                .map(|name| &**name)
                .filter(|name| self.tiles.matches(name))
                .min_by_key(|name| name.parse::<u32>().is_ok()),
        }
        .filter(|name| !name.is_empty())
    }

    fn nameless(&self, kind: &str) -> Finding {
        let field = self.name.as_deref().unwrap_or("name");
        let message = format!(
            "several `{kind}`s on one map have no `{field}`, so each would be a place called `{kind}`"
        );
        let help = format!(
            r#"give each a field `{field}` in the editor, or say here which field holds its name: "name": FIELD"#
        );
        Finding::new(Code::DuplicateId, self.span, message).help(help)
    }
}

impl CostGrid<'_> {
    /// Makes the level's places, in the form of a town file.
    pub fn places(&mut self, rule: &PlaceRule, blocked: &[CellFilter]) -> Vec<Member> {
        let (level, mut places, mut nameless) = (self.level, Vec::new(), BTreeSet::new());
        let objects =
            level.layers.iter().flat_map(|layer| layer.objects.iter().map(move |object| (layer, object)));
        for (layer, object) in objects.filter(|(_, object)| rule.types.matches(&object.kind)) {
            let name =
                rule.name.as_ref().and_then(|name| object.properties.filled(name)).unwrap_or(&object.name);
            if name.is_empty() {
                let finding =
                    Finding::new(Code::MissingField, object.span, "this object is a place, but has no name");
                self.report.add(finding.help("name it in the editor".to_owned()));
                continue;
            }
            let (cells, middle) =
                (self.cells_of_object(object, &level.window()), object.footprint.outline.middle_cell());
            let is_a_wall =
                blocked.iter().any(|filter| filter.when.is_none() && filter.layers.matches_any(&layer.names));
            let help = match is_a_wall {
    true => "`blocked` names its layer, which makes a wall of it; to block only tiles, write `tile_layers` for `layers`".into(),
    false => self.why_not_walkable(middle),
};
            let place = self.place(name, (cells, help), &object.properties, object.span);
            // An LDtk entity with no name is called by its type, so one rule can make many of a name.
            if *name == *object.kind && !nameless.insert(&object.kind) {
                self.report.add(rule.nameless(&object.kind));
            } else {
                places.extend(place);
            }
        }

        let mut by_name = BTreeMap::<&str, (&Tile, Vec<MapCell>)>::new();
        for (tile, cells) in self.painted_tiles(&rule.tiles, |tile| rule.name_of(tile).is_some()) {
            by_name
                .entry(rule.name_of(tile).unwrap_or_default())
                .or_insert((tile, Vec::new()))
                .1
                .extend(cells);
        }
        for (name, (tile, mut cells)) in by_name {
            cells.sort_unstable_by_key(|&[x, y]| [y, x]);
            let Some(&first) = cells.first() else { continue };
            places.extend(self.place(
                name,
                (cells, self.why_not_walkable(first)),
                &tile.properties,
                self.span,
            ));
        }
        places
    }

    fn why_not_walkable(&self, middle: MapCell) -> String {
        let ([x, y], is_on_map) = (self.level.coordinates(middle), self.level.node(middle).is_some());
        let cause = if is_on_map {
            "a wall; a large tile covers every cell under its picture"
        } else {
            "off the map"
        };
        format!("its middle is at {x},{y}, which is {cause}")
    }

    /// Its spots are those of its cells that can be walked, and it is at the most central of them. `help` is for the error if there are none.
    fn place(
        &mut self,
        name: &str,
        (cells, help): (Vec<MapCell>, String),
        properties: &Properties,
        span: Span,
    ) -> Option<Member> {
        let level = self.level;
        let cells = self.walkable_among(cells, span)?.into_iter();
        let cells: Vec<_> = cells.map(|node| level.coordinates(level.cell(node))).collect();
        let centre = [0, 1]
            .map(|axis| 2 * cells.iter().map(|cell| cell[axis]).sum::<i64>() / cells.len().max(1) as i64);
        let at = cells
            .iter()
            .min_by_key(|cell| (2 * cell[0] - centre[0]).pow(2) + (2 * cell[1] - centre[1]).pow(2));
        let point = |cell: &[i64; 2]| Json::from_iter(*cell).at(span);
        let mut value =
            Json::object([("at", at.map(point).into()), ("spots", cells.iter().map(point).collect())]);
        value.push("facing", Json::from(properties.filled("facing")).at(span));
        value.span = span;
        if at.is_none() {
            let message = format!("the place `{name}` covers the centre of no walkable cell");

            self.report.add(Finding::new(Code::OffWalkable, span, message).help(help));
            value = Report::placeholder();
        }
        Some(Member { key: name.into(), key_span: span, value })
    }
}
