//! One item of a town's `maps`: which files, and what their layers and objects mean.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::cell_filter::CellFilter;
use super::ledges::Ledges;
use super::level::{Level, MapLayer, Tile};
use super::patterns::{Patterns, optional};
use super::properties::Properties;
use super::warps::WarpRule;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::author::values::all;
use crate::author::worlds::moves;
use crate::space::Moves;
use crate::text::{Code, Finding, Json, Name, Span};

const WHAT: &str = "an item of `maps`";

#[derive(Clone, Copy)]
pub(super) enum Editor {
    Tiled,
    Ldtk,
}

/// Says which map files to read, and which of their layers and objects are walls, warps and places.
pub(super) struct ImportRules<'j> {
    pub editor: Editor,
    pub files: &'j [Json],
    pub moves: Moves,
    /// With none, all is walkable that is not blocked.
    pub walkable: Vec<CellFilter>,
    pub blocked: Vec<CellFilter>,
    pub ledges: Option<Ledges>,
    pub warps: Vec<WarpRule>,
    pub places: Option<PlaceRule>,
    /// Whether levels that touch are joined. With `None`, they are where LDtk calls them neighbours.
    pub neighbours: Option<bool>,
    /// The path of Tiled's project file, if the town names one.
    #[cfg_attr(not(feature = "tiled"), expect(dead_code))]
    pub project: Option<&'j Json>,
}

pub(super) struct PlaceRule {
    pub types: Patterns,
    /// The property that holds a place's name, in place of its object's own.
    pub name: Option<Name>,
    pub span: Span,
}

impl<'j> ImportRules<'j> {
    pub fn read(json: &'j Json, report: &mut Report) -> Option<Self> {
        report.object(json, WHAT, &[fields::MAPS])?;
        report.not_both(json, WHAT, ["tiled", "ldtk"]);
        report.not_both(json, WHAT, ["project", "ldtk"]);
        let (editor, files) = match json.given("ldtk") {
            Some(files) => (Editor::Ldtk, Some(files)),
            None => (Editor::Tiled, report.required(json, "an item of `maps` with no `ldtk`", "tiled")),
        };
        let [walkable, blocked] = ["walkable", "blocked"].map(|key| {
            report.each(json.given(key).map_or(&[], Json::one_or_many), |report, json| {
                CellFilter::read(json, report)
            })
        });
        let warps = json.given("portals").map_or(&[][..], Json::one_or_many);
        let ledges = optional(json.given("ledges"), |json| Ledges::read(json, report));
        let places = optional(json.given("places"), |json| {
            if json.given("type").is_none()
                && json.members().iter().any(|place| place.value.as_list().is_some())
            {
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
            let (types, name) =
                (report.required(json, "`places`", "type")?, report.filled_text(json.given("name")));
            Some(PlaceRule { types: Patterns::read(Some(types), report)?, name, span: json.span })
        });
        Some(Self {
            editor,
            moves: moves(json.given("moves"), report).unwrap_or(Moves::Four),
            warps: warps.iter().filter_map(|json| WarpRule::read(json, report)).collect(),
            neighbours: report.flag(json.given("neighbours")),
            project: json.given("project"),
            files: files?.one_or_many(),
            walkable: walkable?,
            blocked: blocked?,
            ledges: ledges?,
            places: places?,
        })
    }

    fn cell_filters(&self) -> impl Iterator<Item = &CellFilter> {
        self.walkable.iter().chain(&self.blocked)
    }

    fn object_types(&self) -> impl Iterator<Item = &Patterns> {
        let others =
            self.warps.iter().map(|rule| &rule.types).chain(self.places.iter().map(|rule| &rule.types));
        self.cell_filters().map(|filter| &filter.objects).chain(others)
    }

    /// Whether what is on a layer may matter, whatever its type.
    pub fn wants_layer(&self, layer: &MapLayer) -> bool {
        self.ledges.is_some() || self.cell_filters().any(|filter| filter.may_hold(layer))
    }

    pub fn wants_objects_of(&self, layer: &MapLayer) -> bool {
        self.wants_layer(layer) || self.object_types().any(|types| !types.is_empty())
    }

    #[cfg(feature = "tiled")]
    pub fn wants_shapes(&self) -> bool {
        self.cell_filters().any(|filter| filter.shapes)
    }

    #[cfg(feature = "tiled")]
    pub fn wants_properties(&self) -> bool {
        let has_rules = self.ledges.is_some() || self.places.is_some() || !self.warps.is_empty();
        has_rules || self.cell_filters().any(|filter| filter.properties.is_some())
    }

    /// Whether it matters what tilesets say of each tile, beside its size.
    #[cfg(feature = "tiled")]
    pub fn wants_tilesets(&self) -> bool {
        self.ledges.is_some() || self.cell_filters().any(CellFilter::looks_at_tiles)
    }

    /// A layer that no map has is an error, since everyone would walk through walls. Any other name that
    /// nothing has is only a warning. Returns whether there was no error.
    pub fn check_names(&self, levels: &[&Level], report: &mut Report) -> bool {
        let layers = || levels.iter().flat_map(|level| &level.layers);
        let names: BTreeSet<&str> = layers().flat_map(|layer| &layer.names).map(|name| &**name).collect();
        let missing = self.cell_filters().flat_map(|filter| filter.layers.missing_from(&names));
        let reported = missing.map(|(name, span)| {
            report.not_among::<()>(
                *span,
                format!("none of these maps has a layer `{name}`"),
                name,
                names.iter().copied(),
            )
        });
        let is_valid = all(reported).is_some();
        if is_valid {
            self.warn_of_unused(&Vec::from_iter(layers()), report);
        }
        is_valid
    }

    fn warn_of_unused(&self, layers: &[&MapLayer], report: &mut Report) {
        let objects = || layers.iter().flat_map(|layer| &layer.objects);
        let mut seen = BTreeSet::new();
        let tilesets = layers
            .iter()
            .flat_map(|layer| &*layer.tilesets.0)
            .filter(|(_, set)| seen.insert(Rc::as_ptr(set)));
        let tiles: Vec<&Tile> = tilesets.flat_map(|(_, set)| set.tiles.values()).collect();

        let types = objects().map(|object| &*object.kind).collect();
        self.object_types().for_each(|wanted| warn_of_missing(wanted, &types, "an object of type", report));
        let shown = objects().filter_map(|object| object.tile_names.as_ref());
        let values =
            tiles.iter().map(|tile| &tile.names).chain(shown).flatten().map(|name| &**name).collect();
        self.cell_filters()
            .for_each(|filter| warn_of_missing(&filter.values, &values, "a value or tile class", report));

        let of_tiles =
            tiles.iter().map(|tile| &tile.properties).chain(objects().map(|object| &object.properties));
        let properties: Vec<&Properties> =
            of_tiles.chain(layers.iter().map(|layer| &layer.properties)).collect();
        let property_filter = self.cell_filters().flat_map(|filter| &filter.properties);
        let unmet = property_filter.filter(|property_filter| {
            !properties.iter().any(|properties| property_filter.matches(properties))
        });
        let is_known = |name: &Name| properties.iter().any(|properties| properties.get(name).is_some());
        let ledges =
            self.ledges.iter().filter(|ledges| !ledges.enter.iter().chain(&ledges.exit).any(is_known));
        for span in unmet.map(|property_filter| property_filter.span).chain(ledges.map(|ledges| ledges.span))
        {
            let help = "if a class gives them by default, keep the Tiled project above the maps, or name it as `project`";
            let help = matches!(self.editor, Editor::Tiled).then(|| help.to_owned());
            report.add(unused(span, "anything with these properties").help(help));
        }
    }
}

fn warn_of_missing(wanted: &Patterns, names: &BTreeSet<&str>, what: &str, report: &mut Report) {
    for (name, span) in wanted.missing_from(names) {
        let help = report.suggest(name, names.iter().copied().filter(|name| !name.is_empty()));
        report.add(unused(*span, &format!("{what} `{name}`")).help(help));
    }
}

fn unused(span: Span, what: &str) -> Finding {
    Finding::new(Code::UnusedField, span, format!("none of these maps has {what}"))
}
