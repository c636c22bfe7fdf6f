//! Follows a mod's target through the schema.

use std::ops::Range;

use super::{NameKind, Position, Role, Scope};
use crate::author::patch::SECTIONS;

/// What joins the ends of a portal that has no id, in the name that it goes by.
const ARROW: &str = " > ";

pub(crate) fn target_sections() -> impl Iterator<Item = &'static str> {
    SECTIONS.iter().map(|&(section, _)| section)
}

/// Returns where a target leads, and tells `found` of each part of it that holds a name.
pub(crate) fn follow_target(
    target: &str,
    found: &mut dyn FnMut(Role, &Scope, Range<usize>),
) -> Option<Position> {
    let end = target.trim_end().trim_end_matches('/').len();
    let (mut position, mut at) =
        (Position::new("part", ""), target.len() - target.trim_start().trim_start_matches('/').len());
    while at < end {
        let rest = &target[at..end];
        let mut length = segments(rest, 1);
        let object = position.any_object();
        // `places` may be a list or a table, and a table's entries lead on.
        position = match position.item().filter(|_| object.key_role().is_none()) {
            Some(item) if position.field == "portals" && rest.contains(ARROW) => {
                let from = rest.find(ARROW)?;
                let to = from + ARROW.len();
                length = to + segments(&rest[to..], 2);
                found(Role::Location, &item.scope, at..at + from);
                found(Role::Location, &item.scope, at + to..at + length);
                item.entered("")
            }
            Some(item) => {
                let role = item.role_in_target();
                if role == Some(Role::Location) && !rest.starts_with('@') && &rest[..length] != "nowhere" {
                    length = segments(rest, 2);
                }
                role.inspect(|&role| found(role, &item.scope, at..at + length));
                item.entered(&rest[..length])
            }
            None => {
                let field = object.field(&rest[..length].into())?;
                field.key_role.inspect(|role| found(role.in_target(), &object.inner, at..at + length));
                field.value
            }
        };
        at += length + 1;
    }
    Some(position)
}

impl Position {
    /// What the name that an item goes by means.
    pub fn role_in_target(&self) -> Option<Role> {
        let kind =
            NameKind::listed_in(self.field).or((self.field == "overrides").then_some(NameKind::Entity));
        self.role().map(Role::in_target).or(kind.map(Role::Uses))
    }
}

/// The length of a path's first segments.
fn segments(path: &str, count: usize) -> usize {
    path.match_indices('/').nth(count - 1).map_or(path.len(), |(slash, _)| slash)
}
