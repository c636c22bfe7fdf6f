//! Which objects and tiles are places.

use super::level::{Object, Tile};
use super::patterns::Patterns;
use super::properties::Properties;
use crate::author::report::Report;
use crate::author::schema::fields;
use crate::text::{Code, Finding, Json, Name, Span};

pub(super) struct PlaceRule {
    pub types: Patterns,
    pub tiles: Patterns,
    /// The property that holds a place's name, in place of its object's own or its tile's class.
    name: Option<Name>,
    is_solid: bool,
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
            is_solid: report.flag(json.given("solid")).unwrap_or(false),
            span: json.span,
        })
    }

    /// A thing's own property decides before its rule does.
    pub fn is_solid(&self, properties: &Properties) -> bool {
        properties.flag("solid").unwrap_or(self.is_solid)
    }

    pub fn name_of_object<'o>(&self, object: &'o Object) -> &'o str {
        self.name.as_ref().and_then(|name| object.properties.filled(name)).unwrap_or(&object.name)
    }

    /// `None` if the tile is no place by this rule.
    pub fn name_of_tile<'t>(&self, tile: &'t Tile) -> Option<&'t str> {
        match &self.name {
            Some(name) => tile.properties.filled(name),
            None => tile
                .names
                .iter()
                .map(|name| &**name)
                .filter(|name| !name.is_empty() && self.tiles.matches(name))
                .min_by_key(|name| name.parse::<u32>().is_ok()),
        }
        .filter(|_| tile.is_of(&self.tiles))
    }

    pub fn nameless(&self, kind: &str) -> Finding {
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
