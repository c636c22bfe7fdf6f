//! Follows a target through a tree: lists by id, and objects by key.

use crate::author::formats::spelling::is_same_name;
use crate::author::formats::{is_command_list, item_id};
use crate::author::report::Report;
use crate::text::{Code, Finding, Json, Span, composed};

/// The sections that a target may begin with, each with what messages call one of its items.
pub(in crate::author) const SECTIONS: [(&str, &str); 12] = [
    ("facts", "fact"),
    ("conditions", "condition"),
    ("worlds", "world"),
    ("portals", "portal"),
    ("routines", "routine"),
    ("templates", "template"),
    ("npcs", "NPC"),
    ("entities", "NPC"),
    ("events", "event"),
    ("meetings", "meeting"),
    ("story", "beat"),
    ("promises", "promise"),
];

/// A part of a target that is not there.
pub(in crate::author) struct Missing {
    /// The target as far as it was found.
    pub within: String,
    pub name: String,
    pub known: Vec<String>,
    pub help: Option<String>,
}

impl Missing {
    pub fn new(parent: &Json, within: &str, rest: &str) -> Self {
        let name = if rest.contains(" > ") { rest } else { rest.split('/').next().unwrap_or(rest) };
        Self {
            within: within.into(),
            name: name.into(),
            known: child_names(parent).flatten().collect(),
            help: None,
        }
    }

    pub fn finding(self, span: Span, report: &mut Report) -> Finding {
        let Self { within, name, known, help } = self;
        let message = match within.is_empty() {
            true => {
                format!("a target begins with a section such as `npcs` or `worlds`, and `{name}` is none")
            }
            false => format!("there is no `{name}` in `{within}`"),
        };
        let help = help.or_else(|| report.suggest(&name, known.iter().map(String::as_str)));
        Finding::new(Code::UnknownName, span, message).help(help)
    }

    pub fn report(self, span: Span, report: &mut Report) {
        let finding = self.finding(span, report);
        report.add(finding);
    }
}

/// Splits a target into its section and the rest.
pub(in crate::author) fn section_of(target: &str) -> Result<(&'static str, &str), Missing> {
    let target = target.trim().trim_matches('/');
    let (first, rest) = target.split_once('/').unwrap_or((target, ""));
    let sections = SECTIONS.iter().map(|&(section, _)| section);
    let missing = || Missing {
        within: String::new(),
        name: first.into(),
        known: sections.clone().map(String::from).collect(),
        help: None,
    };
    Ok((sections.clone().find(|&section| section == first).ok_or_else(missing)?, rest))
}

/// Returns the index of the item or the member with which `path` begins, its name, and the rest of the path.
pub(in crate::author) fn find_child<'p>(parent: &Json, path: &'p str) -> Option<(usize, String, &'p str)> {
    let (first, rest) = path.split_once('/').unwrap_or((path, ""));
    let wanted = composed(if first == "blocks" && is_command_list(parent) { "commands" } else { first });
    let names =
        Vec::from_iter(child_names(parent).enumerate().filter_map(|(index, name)| Some((index, name?))));
    // The id of a portal or a stop may hold a `/`.
    let exact = names.iter().find_map(|(index, name)| match path.strip_prefix(&**name)? {
        "" => Some((*index, name.clone(), "")),
        after => Some((*index, name.clone(), after.strip_prefix('/')?)),
    });
    // Exporters spell a command's keys in their own ways.
    let is_exported =
        is_command_list(parent) || crate::author::formats::spelling::find(parent, "command").is_some();
    let is_alike = |name: &str| composed(name) == wanted || is_exported && is_same_name(name, &wanted);
    exact.or_else(|| {
        names.into_iter().find(|(_, name)| is_alike(name)).map(|(index, name)| (index, name, rest))
    })
}

fn child_names(parent: &Json) -> impl Iterator<Item = Option<String>> {
    let keys =
        parent.members().iter().map(|member| (!member.value.is_null()).then(|| member.key.to_string()));
    keys.chain(parent.as_list().unwrap_or_default().iter().map(name_of_item))
}

/// A spot or a cell goes by its coordinates.
pub(super) fn name_of_item(item: &Json) -> Option<String> {
    let axes = || {
        Some(
            Vec::from_iter(
                item.as_list()?
                    .iter()
                    .map(|axis| axis.as_str().map_or_else(|| axis.to_string(), String::from)),
            )
            .join(","),
        )
    };
    item_id(item).or_else(axes)
}
