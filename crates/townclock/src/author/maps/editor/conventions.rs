//! One item of a town's `maps`: which files, and what their layers and objects mean.

use std::collections::BTreeSet;

use super::level::{Layer, Level, Object};
use crate::author::files::matches;
use crate::author::native::moves;
use crate::author::report::Report;
use crate::author::values::all;
use crate::space::Moves;
use crate::text::{Code, Finding, Json, Name, Span};

const KEYS: &[&str] = &["tiled", "moves", "kind", "scale", "blocked", "walkable", "portals", "places"];

pub(super) struct Conventions<'j> {
    pub files: &'j [Json],
    pub moves: Moves,
    /// With none, all is walkable that is not blocked.
    pub walkable: Option<Cover>,
    pub blocked: Cover,
    pub warps: Vec<WarpRule>,
    pub places: Patterns,
}

/// Names in any letter case, with `*` and `?`.
#[derive(Default)]
pub(super) struct Patterns(Vec<(Name, Span)>);

/// The cells under the tiles and the objects of some layers, and under objects of some types.
#[derive(Default)]
pub(super) struct Cover {
    layers: Patterns,
    objects: Patterns,
}

pub(super) struct WarpRule {
    pub types: Patterns,
    /// The properties that hold the far end's world, x and y.
    pub properties: [Name; 3],
}

impl<'j> Conventions<'j> {
    pub fn read(json: &'j Json, report: &mut Report) -> Option<Self> {
        report.object(json, "an item of `maps`", &[KEYS])?;
        let files = report.required(json, "an item of `maps`", "tiled");
        let moves = moves(json.given("moves"), report).unwrap_or(Moves::Four);
        let [walkable, blocked] =
            ["walkable", "blocked"].map(|key| json.given(key).map(|json| Cover::read(json, report)));
        let warps = json.given("portals").map_or(&[][..], Json::one_or_many);
        let warps = warps.iter().filter_map(|json| WarpRule::read(json, report)).collect();
        let places = json.given("places").map_or(Some(Patterns::default()), |json| {
            report.object(json, "`places`", &[&["type"]])?;
            let types = report.required(json, "`places`", "type")?;
            Patterns::read(Some(types), report)
        });
        let walkable = walkable.map_or(Some(None), |cover| cover.map(Some))?;
        let blocked = blocked.unwrap_or(Some(Cover::default()))?;
        Some(Self { files: files?.one_or_many(), moves, walkable, blocked, warps, places: places? })
    }

    fn covers(&self) -> impl Iterator<Item = &Cover> {
        self.walkable.iter().chain([&self.blocked])
    }

    fn object_types(&self) -> impl Iterator<Item = &Patterns> {
        let warps = self.warps.iter().map(|rule| &rule.types);
        self.covers().map(|cover| &cover.objects).chain(warps).chain([&self.places])
    }

    /// Whether a layer with these names matters as a whole.
    pub fn wants_layer(&self, names: &[Name]) -> bool {
        self.covers().any(|cover| names.iter().any(|name| cover.layers.hold(name)))
    }

    pub fn wants_objects(&self) -> bool {
        self.object_types().any(|types| !types.0.is_empty())
    }

    /// A layer that no map has is an error, since everyone would walk through walls. A type that no object
    /// has is only a warning. Gives whether there was no error.
    pub fn check_names(&self, levels: &[&Level], report: &mut Report) -> bool {
        let layers = levels.iter().flat_map(|level| &level.layers).flat_map(|layer| &layer.names);
        let layers: BTreeSet<&str> = layers.map(|name| &**name).collect();
        let types: BTreeSet<&str> =
            levels.iter().flat_map(|level| level.objects()).map(|object| &*object.kind).collect();
        for (name, span) in self.object_types().flat_map(|patterns| patterns.missing_from(&types)) {
            let help = report.suggest(name, types.iter().copied().filter(|kind| !kind.is_empty()));
            report.add(
                Finding::new(
                    Code::UnusedField,
                    *span,
                    format!("none of these maps has an object of type `{name}`"),
                )
                .help(help),
            );
        }
        let missing = self.covers().flat_map(|cover| cover.layers.missing_from(&layers));
        let reported = missing.map(|(name, span)| {
            report.not_among::<()>(
                *span,
                format!("none of these maps has a layer `{name}`"),
                name,
                layers.iter().copied(),
            )
        });
        all(reported).is_some()
    }
}

impl Patterns {
    fn read(json: Option<&Json>, report: &mut Report) -> Option<Self> {
        let listed = json.map_or(&[][..], Json::one_or_many);
        report.each(listed, |report, json| Some((report.filled_text(json)?, json.span))).map(Self)
    }

    pub fn hold(&self, name: &str) -> bool {
        self.0.iter().any(|(pattern, _)| matches(pattern, name))
    }

    fn missing_from(&self, names: &BTreeSet<&str>) -> impl Iterator<Item = &(Name, Span)> {
        self.0.iter().filter(|(pattern, _)| !names.iter().any(|name| matches(pattern, name)))
    }
}

impl Cover {
    fn read(json: &Json, report: &mut Report) -> Option<Self> {
        report.object(json, "a set of cells", &[&["layers", "objects"]])?;
        if json.given("objects").is_none() {
            report.required(json, "a set of cells with no `objects`", "layers")?;
        }
        let [layers, objects] = ["layers", "objects"].map(|key| Patterns::read(json.given(key), report));
        Some(Self { layers: layers?, objects: objects? })
    }

    pub fn holds_layer(&self, layer: &Layer) -> bool {
        layer.names.iter().any(|name| self.layers.hold(name))
    }

    pub fn holds_object(&self, object: &Object) -> bool {
        self.objects.hold(&object.kind)
    }
}

impl WarpRule {
    fn read(json: &Json, report: &mut Report) -> Option<Self> {
        report.object(json, "`portals`", &[&["type", "world", "x", "y"]])?;
        let [types, world, x, y] =
            ["type", "world", "x", "y"].map(|key| report.required(json, "`portals`", key));
        let [world, x, y] = [world, x, y].map(|property| report.filled_text(property));
        Some(Self { types: Patterns::read(Some(types?), report)?, properties: [world?, x?, y?] })
    }
}
