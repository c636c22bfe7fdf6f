//! Tiled's files as a tree of elements, whether they were saved as XML or as JSON.
//! `roxmltree`'s own tree cannot hold the JSON form, so both are converted to this one.

use crate::author::maps::editor::level::MAX_PIXELS;
use crate::author::maps::editor::transform::Vector;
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
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// Returns the class of an object or a tile. Only Tiled 1.9 wrote it as `class`, and the others as
    /// `type`.
    pub fn class(&self) -> Option<&str> {
        ["type", "class"]
            .iter()
            .filter_map(|name| self.attribute(name))
            .map(str::trim)
            .find(|class| !class.is_empty())
    }

    /// An attribute that is one of some words. Another is left out with a warning.
    pub fn word(&self, name: &str, known: &[&str], report: &mut Report) -> Option<&str> {
        let word = self.attribute(name)?;
        let unknown = || {
            Finding::new(
                Code::LeftOut,
                self.span,
                format!("Townclock knows no `{name}` of `{word:.40}`, and leaves it out"),
            )
        };
        known.contains(&word).then_some(word).or_else(|| report.fail(unknown().within(name)))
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

    /// It is 0 if it is left out.
    pub fn number(&self, name: &str, report: &mut Report) -> Option<f64> {
        let wanted = || format!("a number from -{MAX_PIXELS} to {MAX_PIXELS}");
        self.attribute(name).map_or(Some(0.0), pixels).or_else(|| self.expected(name, &wanted(), report))
    }

    pub fn pair(&self, names: [&str; 2], report: &mut Report) -> Option<Vector> {
        let [first, second] = names.map(|name| self.number(name, report));
        Some([first?, second?])
    }
}

pub(super) fn pixels(text: &str) -> Option<f64> {
    let number = Decimal::parse(text.trim())?.0;
    (-MAX_PIXELS * UNIT..=MAX_PIXELS * UNIT).contains(&number).then_some(number as f64 / UNIT as f64)
}
