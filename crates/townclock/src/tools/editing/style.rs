//! Writes a new JSON value in the style of the file that it goes into.

use crate::text::{Json, JsonKind};

/// The order of these keys in an object. Others follow, and the long lists come last.
const FIRST_KEYS: [&str; 9] = ["id", "name", "template", "target", "source", "when", "from", "to", "at"];
const LAST_KEYS: [&str; 3] = ["blocks", "schedules", "patch"];

/// Where a key goes among the others of its object. A lower rank is earlier.
pub(super) fn rank(key: &str) -> usize {
    let other = FIRST_KEYS.len() + usize::from(LAST_KEYS.contains(&key));
    FIRST_KEYS.iter().position(|&own| own == key).unwrap_or(other)
}

/// A file's text, as a model for more.
#[derive(Clone, Copy)]
pub(super) struct Style<'t>(pub &'t str);

impl<'t> Style<'t> {
    /// One level of indentation.
    pub fn unit(self) -> &'t str {
        let indentation = |line: &'t str| &line[..line.len() - line.trim_start().len()];
        let lines = self.0.split(['\r', '\n']).filter(|line| !line.trim().is_empty());
        lines.map(indentation).find(|own| !own.is_empty()).unwrap_or("  ")
    }

    /// `like` is a value of the same kind in this text. `indent` is that of the line on which the value starts.
    pub fn write(self, value: &Json, like: Option<&Json>, indent: &str) -> String {
        let inner = format!("{indent}{}", self.unit());
        let is_spread = like.is_some_and(|like| self.is_spread(like));
        let lines = |entries: Vec<String>| format!("\n{inner}{}", entries.join(&format!(",\n{inner}")));
        match &value.kind {
            JsonKind::Object(members) if !members.is_empty() => {
                let indent_within = if is_spread { &inner } else { indent };
                let entries = Vec::from_iter(members.iter().map(|member| {
                    let value =
                        self.write(&member.value, like.and_then(|like| like.get(&member.key)), indent_within);
                    format!("{}: {value}", Json::from(&member.key))
                }));
                if is_spread {
                    format!("{{{}\n{indent}}}", lines(entries))
                } else {
                    format!("{{{}}}", entries.join(", "))
                }
            }
            JsonKind::List(items) if !items.is_empty() && is_spread || items.iter().any(needs_a_line) => {
                let model = like.and_then(|like| like.as_list()?.first());
                let entries = lines(items.iter().map(|item| self.write(item, model, &inner)).collect());
                if like.is_some_and(|like| self.closes_alone(like)) {
                    format!("[{entries}\n{indent}]")
                } else {
                    format!("[{entries}]")
                }
            }
            _ => value.one_line(),
        }
    }

    /// Whether a line ends right after its opening bracket.
    fn is_spread(self, json: &Json) -> bool {
        let rest = self.0.get(json.span.start as usize + 1..json.span.end as usize).unwrap_or_default();
        rest.trim_start_matches([' ', '\t']).starts_with(['\r', '\n'])
    }

    fn closes_alone(self, json: &Json) -> bool {
        self.0[..json.span.end as usize - 1].trim_end_matches([' ', '\t']).ends_with(['\r', '\n'])
    }
}

/// Blocks, edits and whatever has an id.
fn needs_a_line(item: &Json) -> bool {
    item.get("from").and(item.get("at")).is_some()
        || ["id", "blocks", "use", "target"].iter().any(|key| item.get(key).is_some())
}
