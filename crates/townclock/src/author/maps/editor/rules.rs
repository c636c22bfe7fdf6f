//! One item of a town's `maps`: which files, and what their layers and objects mean.

use std::collections::BTreeSet;

use super::cell_filter::CellFilter;
use super::costs::CostRule;
use super::ledges::Ledges;
use super::level::{Level, MapLayer, Tile};
use super::patterns::{Patterns, optional};
use super::place_rule::PlaceRule;
use super::properties::Properties;
use super::warps::WarpRule;
use crate::author::report::{Report, keys};
use crate::author::schema::fields;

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
    pub costs: Vec<CostRule>,
    pub ledges: Option<Ledges>,
    pub warps: Vec<WarpRule>,
    pub places: Vec<PlaceRule>,
    /// Whether levels that touch are joined. With `None`, they are where LDtk calls them neighbours.
    pub neighbours: Option<bool>,
    /// The path of Tiled's project file, if the town names one.
    #[cfg_attr(not(feature = "tiled"), expect(dead_code))]
    pub project: Option<&'j Json>,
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
                CellFilter::read(json, fields::WALL_RULE, report)
            })
        });
        let warps = json.given("portals").map_or(&[][..], Json::one_or_many);
        let ledges = optional(json.given("ledges"), |json| Ledges::read(json, report));
        let places = report.each(json.given("places").map_or(&[], Json::one_or_many), |report, json| {
            PlaceRule::read(json, report)
        });
        let costs = report.each(json.given("costs").map_or(&[], Json::one_or_many), |report, json| {
            CostRule::read(json, report)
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
            costs: costs?,
            ledges: ledges?,
            places: places?,
        })
    }

    fn cell_filters(&self) -> impl Iterator<Item = &CellFilter> {
        let costs = self.costs.iter().filter_map(CostRule::filter);
        self.walkable.iter().chain(&self.blocked).chain(costs).flat_map(CellFilter::with_exceptions)
    }

    fn tile_classes(&self) -> impl Iterator<Item = &Patterns> {
        self.warps.iter().map(|rule| &rule.tiles).chain(self.places.iter().map(|rule| &rule.tiles))
    }

    /// Whether any tile of any layer may matter.
    fn wants_all_tiles(&self) -> bool {
        self.ledges.is_some()
            || self.costs.iter().any(|rule| rule.property().is_some())
            || self.tile_classes().any(|classes| !classes.is_empty())
    }

    fn object_types(&self) -> impl Iterator<Item = &Patterns> {
        let others =
            self.warps.iter().map(|rule| &rule.types).chain(self.places.iter().map(|rule| &rule.types));
        self.cell_filters().map(|filter| &filter.objects).chain(others)
    }

    /// Whether what is on a layer may matter, whatever its type.
    pub fn wants_layer(&self, layer: &MapLayer) -> bool {
        self.wants_all_tiles() || self.cell_filters().any(|filter| filter.may_hold(layer))
    }

    /// Whether a layer has a say in the size of cells. One that is only searched for a tile or a cost has none, so that such a
    /// rule does not change every coordinate. With ledges every layer has a say, which town files rely on.
    #[cfg(feature = "ldtk")]
    pub fn sets_cell_size(&self, layer: &MapLayer) -> bool {
        self.ledges.is_some()
            || self.walkable.iter().chain(&self.blocked).any(|filter| filter.may_hold(layer))
            || self.cell_filters().any(|filter| filter.names(layer))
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
        let has_rules = self.wants_all_tiles() || !self.places.is_empty() || !self.warps.is_empty();
        has_rules || self.cell_filters().any(|filter| filter.properties.is_some())
    }

    /// Whether it matters what tilesets say of each tile, beside its size.
    #[cfg(feature = "tiled")]
    pub fn wants_tilesets(&self) -> bool {
        self.wants_all_tiles() || self.cell_filters().any(CellFilter::looks_at_tiles)
    }

    /// A layer that no map has is an error, since everyone would walk through walls. Any other name that
    /// nothing has is only a warning. Returns whether there was no error.
    pub fn check_names(&self, levels: &[&Level], report: &mut Report) -> bool {
        let layers = || levels.iter().flat_map(|level| &level.layers);
        let mut is_valid = true;
        for (index, what, kind) in
            [(0, "a layer", None), (1, "a tile layer", Some(false)), (2, "an object layer", Some(true))]
        {
            let of_kind = layers().filter(|layer| kind.is_none_or(|kind| layer.is_for_objects == kind));
            let names: BTreeSet<&str> = of_kind.flat_map(|layer| &layer.names).map(|name| &**name).collect();
            for (name, span) in
                self.cell_filters().flat_map(|filter| filter.layer_names()[index].missing_from(&names))
            {
                report.not_among::<()>(
                    *span,
                    format!("none of these maps has {what} `{name}`"),
                    name,
                    names.iter().copied(),
                );
                is_valid = false;
            }
        }
        if is_valid {
            self.warn_of_unused(levels, report);
        }
        is_valid
    }

    fn warn_of_unused(&self, levels: &[&Level], report: &mut Report) {
        let layers = Vec::from_iter(levels.iter().flat_map(|level| &level.layers));
        let objects = || layers.iter().flat_map(|layer| &layer.objects);
        let tiles: Vec<&Tile> = Level::tiles_of(levels).collect();

        let types = objects().map(|object| &*object.kind).collect();
        self.object_types().for_each(|wanted| warn_of_missing(wanted, &types, "an object of type", report));
        let shown = objects().filter_map(|object| object.tile_names.as_ref());
        let values =
            tiles.iter().map(|tile| &tile.names).chain(shown).flatten().map(|name| &**name).collect();
        let classes = self.tile_classes().filter(|classes| !classes.matches(""));
        for wanted in self.cell_filters().map(|filter| &filter.values).chain(classes) {
            warn_of_missing(wanted, &values, "a value or tile class", report);
        }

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
        let costs = self.costs.iter().filter_map(CostRule::property).filter(|(name, _)| !is_known(name));
        let ledges = ledges.map(|ledges| (ledges.enter.as_ref().or(ledges.exit.as_ref()), ledges.span));
        let unmet = unmet.map(|filter| (filter.first_unmet(&properties), filter.span));
        for (name, span) in unmet.chain(ledges).chain(costs.map(|(name, span)| (Some(name), span))) {
            let help = name.and_then(|name| what_is_there(name, &properties, report));
            let project = "if a class gives them by default, keep the Tiled project above the maps, or name it as `project`";
            let help = help.or_else(|| matches!(self.editor, Editor::Tiled).then(|| project.to_owned()));
            report.add(unused(span, "anything with these properties").help(help));
        }
    }
}

/// Names a value that a property does have, or else a property with nearly its name.
fn what_is_there(name: &str, properties: &[&Properties], report: &mut Report) -> Option<String> {
    if let Some(value) = properties.iter().find_map(|properties| properties.filled(name)) {
        return Some(format!("they have `{name}` with other values, such as `{value:.40}`"));
    }
    let names = BTreeSet::from_iter(properties.iter().flat_map(|properties| keys(&properties.0)));
    report.near(name, names).map(|near| format!("did you mean `{near}`?"))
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
