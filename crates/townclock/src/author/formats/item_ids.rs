//! What an item of a list goes by, in any format.

use super::spelling::find;
use crate::author::schema::fields;
use crate::text::{Json, JsonKind};
use crate::time::ClockTime;

pub(in crate::author) fn is_command_list(schedule: &Json) -> bool {
    find(schedule, "commands").is_some()
}

/// Returns its `id`, or else the one that reading gives it. An unnamed schedule has none, since its position decides.
pub(in crate::author) fn item_id(item: &Json) -> Option<String> {
    let text = |key| find(item, key)?.as_str().filter(|text| !text.trim().is_empty());
    let whole = |key| u32::try_from(find(item, key)?.as_integer()?).ok().filter(|&number| number < 60);
    if let JsonKind::Unparsed { id, .. } = &item.kind {
        (!id.trim().is_empty()).then(|| id.to_string())
    } else if let Some(id) = item.as_str().or_else(|| text("id")) {
        Some(id.into())
    } else if is_command_list(item) {
        Some(text("name").map_or_else(|| selector_words(item), String::from))
    } else if let Some(hour) = whole("start_hour") {
        Some(ClockTime::from_minutes(hour * 60 + whole("start_minute").unwrap_or(0)).to_string())
    } else if let Some(time) = text("from").and_then(|from| from.parse::<ClockTime>().ok()) {
        Some(time.to_string())
    } else if let Some((from, to)) = text("from").zip(text("to")) {
        Some(format!("{from} > {to}"))
    } else {
        text("npc").or_else(|| text("at")).map(String::from)
    }
}

/// What selects a command list: `winter`, `Sun winter` or `default`.
pub(in crate::author) fn selector_words(list: &Json) -> String {
    let given =
        fields::COMMAND_SELECTORS.iter().filter_map(|key| find(list, key).filter(|json| is_set(key, json)));
    let words = given.flat_map(Json::one_or_many).filter_map(Json::to_value);
    let words = Vec::from_iter(words.map(|value| value.to_string()).filter(|word| !word.trim().is_empty()));
    if words.is_empty() { "default".into() } else { words.join(" ") }
}

/// Godot exports a whole number that was never set as 0 or -1.
pub(in crate::author) fn is_set(selector: &str, value: &Json) -> bool {
    !matches!((selector, value.as_integer()), ("date", Some(0 | -1)) | ("day_of_week", Some(-1)))
}
