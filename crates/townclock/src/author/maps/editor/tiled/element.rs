//! Tiled's files as a tree of elements, whether they were saved as XML or as JSON.

use super::{json, xml};
use crate::author::files::File;
use crate::author::maps::editor::level::{MAX_PIXELS, Properties};
use crate::author::report::Report;
use crate::space::UNIT;
use crate::text::{Code, Decimal, Finding, Span};

#[derive(Clone, Default)]
pub(super) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// Its text, if it has no children.
    pub content: String,
    pub span: Span,
}

impl Element {
    /// `kind` is `map`, `tileset` or `template`.
    pub fn root(file: &File, kind: &str, report: &mut Report) -> Option<Self> {
        let root = if file.text.trim_start().starts_with(['{', '/']) {
            json::root(&file.json(report)?, kind)
        } else {
            let document = xml::parse(file).map_err(|finding| report.add(finding)).ok()?;
            document.children.into_iter().find(|child| child.name == kind)
        };
        root.or_else(|| {
            report.fail(Finding::new(Code::Syntax, file.span(0..0), format!("this is not a Tiled {kind}")))
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// Of an object or a tile. Tiled 1.9 alone wrote `class`.
    pub fn class(&self) -> Option<&str> {
        ["type", "class"]
            .iter()
            .filter_map(|name| self.attribute(name))
            .map(str::trim)
            .find(|class| !class.is_empty())
    }

    /// Its own go before those that it inherits. A member of a class is `property.member`.
    pub fn properties(&self, mut inherited: Properties) -> Properties {
        self.add_properties("", &mut inherited);
        inherited
    }

    fn add_properties(&self, prefix: &str, properties: &mut Properties) {
        for property in self.all("properties").flat_map(|list| list.all("property")) {
            let name = format!("{prefix}{}", property.attribute("name").unwrap_or_default());
            property.add_properties(&format!("{name:.200}."), properties);
            properties.0.insert(name.into(), property.attribute("value").unwrap_or(&property.content).into());
        }
    }

    pub fn required(&self, name: &str, report: &mut Report) -> Option<&str> {
        let missing =
            || Finding::new(Code::MissingField, self.span, format!("this {} needs `{name}`", self.name));
        self.attribute(name).or_else(|| report.fail(missing().within(name)))
    }

    pub fn expected<T>(&self, name: &str, wanted: &str, report: &mut Report) -> Option<T> {
        let message =
            format!("expected {wanted}, but found `{:.40}`", self.attribute(name).unwrap_or_default());
        report.fail(Finding::new(Code::BadValue, self.span, message).within(name))
    }

    pub fn whole(
        &self,
        name: &str,
        range: std::ops::RangeInclusive<i64>,
        report: &mut Report,
    ) -> Option<i64> {
        let number =
            Decimal::parse(self.required(name, report)?.trim()).filter(|number| number.0 % UNIT == 0);
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        let number = number.map(|number| number.0 / UNIT).filter(|number| range.contains(number));
        number.or_else(|| self.expected(name, &wanted(), report))
    }

    /// Two whole numbers from 1 to `most`.
    pub fn size(&self, names: [&str; 2], most: u32, report: &mut Report) -> Option<[u32; 2]> {
        let [width, height] = names.map(|name| self.whole(name, 1..=most.into(), report));
        Some([width? as u32, height? as u32])
    }

    /// Millionths, or 0 if it is left out.
    pub fn number(&self, name: &str, report: &mut Report) -> Option<i64> {
        let wanted = || format!("a number from -{MAX_PIXELS} to {MAX_PIXELS}");
        self.attribute(name).map_or(Some(0), pixels).or_else(|| self.expected(name, &wanted(), report))
    }

    pub fn pair(&self, names: [&str; 2], report: &mut Report) -> Option<[i64; 2]> {
        let [first, second] = names.map(|name| self.number(name, report));
        Some([first?, second?])
    }
}

/// Millionths.
pub(super) fn pixels(text: &str) -> Option<i64> {
    let number = Decimal::parse(text.trim())?.0;
    (-MAX_PIXELS * UNIT..=MAX_PIXELS * UNIT).contains(&number).then_some(number)
}
