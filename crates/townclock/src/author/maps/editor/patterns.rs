//! The ways in which a town picks out a map's layers, objects and properties.

use std::collections::BTreeSet;

use super::properties::Properties;
use crate::author::files::matches;
use crate::author::report::Report;
use crate::author::values::all;
use crate::text::{Json, Name, Span};

/// Names in any letter case, with `*` and `?`.
#[derive(Default)]
pub(super) struct Patterns(Vec<(Name, Span)>);

/// Properties that something must have: for each name here, one with one of the values.
pub(super) struct PropertyFilter {
    wanted: Vec<(Name, Patterns)>,
    pub span: Span,
}

impl Patterns {
    /// A number, true and false stand for their texts.
    pub fn read(json: Option<&Json>, report: &mut Report) -> Option<Self> {
        let listed = json.map_or(&[][..], Json::one_or_many);
        let pattern = |report: &mut Report, json: &Json| match json.to_value() {
            Some(value) if json.as_str().is_none() => Some((value.to_string().into(), json.span)),
            _ => Some((report.filled_text(json)?, json.span)),
        };
        report.each(listed, pattern).map(Self)
    }

    pub fn first(&self) -> Option<&Name> {
        self.0.first().map(|(pattern, _)| pattern)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, name: &str) -> bool {
        self.0.iter().any(|(pattern, _)| matches(pattern, name))
    }

    pub fn matches_any(&self, names: &[Name]) -> bool {
        names.iter().any(|name| self.matches(name))
    }

    pub fn missing_from(&self, names: &BTreeSet<&str>) -> impl Iterator<Item = &(Name, Span)> {
        self.0.iter().filter(|(pattern, _)| !names.iter().any(|name| matches(pattern, name)))
    }
}

impl PropertyFilter {
    pub fn read(json: &Json, report: &mut Report) -> Option<Self> {
        if json.members().is_empty() {
            return report.expected(json, "properties and their values, such as {\"solid\": true}");
        }
        let wanted = json
            .members()
            .iter()
            .map(|member| Some((member.key.clone(), Patterns::read(Some(&member.value), report)?)));
        Some(Self { wanted: all(wanted)?, span: json.span })
    }

    pub fn matches(&self, properties: &Properties) -> bool {
        self.wanted.iter().all(|wanted| is_met(wanted, properties))
    }

    /// The first of its properties that none of these has with a value that it wants.
    pub fn first_unmet(&self, all: &[&Properties]) -> Option<&Name> {
        self.wanted
            .iter()
            .find(|wanted| !all.iter().any(|properties| is_met(wanted, properties)))
            .map(|(name, _)| name)
    }
}

fn is_met((name, values): &(Name, Patterns), properties: &Properties) -> bool {
    properties
        .0
        .iter()
        .any(|(key, value)| matches(name, key) && value.texts().any(|text| values.matches(text)))
}

/// Reads an optional field with `read`. The outer `None` is an error.
pub(super) fn optional<T>(json: Option<&Json>, read: impl FnOnce(&Json) -> Option<T>) -> Option<Option<T>> {
    json.map_or(Some(None), |json| read(json).map(Some))
}
