//! Numbers, texts and lists in a project's JSON.

use crate::author::maps::editor::level::MAX_PIXELS;
use crate::author::maps::editor::properties::Property;
use crate::author::maps::editor::transform::Vector;
use crate::author::report::Report;
use crate::space::UNIT;
use crate::text::{Json, JsonKind};

pub(super) fn list<'j>(json: &'j Json, key: &str) -> &'j [Json] {
    json.get(key).and_then(Json::as_list).unwrap_or_default()
}

pub(super) fn text<'j>(json: &'j Json, key: &str) -> &'j str {
    json.get(key).and_then(Json::as_str).unwrap_or_default()
}

pub(super) fn whole(json: &Json, key: &str, most: u32, report: &mut Report) -> Option<u32> {
    let number = report.required(json, "this part of the project", key);
    report.count(number, 1, most)
}

/// Millionths, or 0 if it is left out.
pub(super) fn length(json: Option<&Json>, report: &mut Report) -> Option<i64> {
    json.map_or(Some(0), |json| report.number(json, -MAX_PIXELS * UNIT..=MAX_PIXELS * UNIT))
}

pub(super) fn pair(json: &Json, keys: [&str; 2], report: &mut Report) -> Option<[i64; 2]> {
    let [first, second] = keys.map(|key| length(json.given(key), report));
    Some([first?, second?])
}

pub(super) fn two(json: &Json, key: &str, report: &mut Report) -> Option<[i64; 2]> {
    let json = report.required(json, "this part of the project", key)?;
    let Some([x, y]) = json.as_list() else { return report.expected(json, "two numbers") };
    Some([length(Some(x), report)?, length(Some(y), report)?])
}

/// From millionths.
pub(super) fn vector(millionths: [i64; 2]) -> Vector {
    millionths.map(|axis| axis as f64 / UNIT as f64)
}

/// A whole number that may be left out.
pub(super) fn integer(json: &Json, key: &str) -> Option<u32> {
    json.get(key)?.as_integer()?.try_into().ok()
}

/// A reference is its entity's id, and a point is `x,y`.
pub(super) fn property(value: &Json) -> Option<Property> {
    match &value.kind {
        JsonKind::List(items) => Some(Property::list(items.iter().filter_map(property))),
        JsonKind::Object(_) => {
            let point = || Some(Property::single(&format!("{},{}", value.get("cx")?, value.get("cy")?)));
            value.get("entityIid").and_then(property).or_else(point)
        }
        _ => value.to_value().map(|value| Property::single(&value.to_string())),
    }
}
