//! Entries of `npcs` that are kept as text until they are needed. A crowd's trees take five times the room of its text.

use std::borrow::Cow;
use std::sync::Arc;

use super::parse::{Skip, parse_at, parse_file_with};
use super::{Json, JsonKind};
use crate::text::{Finding, Name};

/// [`parse_town_file`], or a quicker way to the same result.
pub(crate) type ParseTownFile<'a> =
    &'a dyn Fn(&Arc<String>, u32, fn(&Json) -> bool, &mut Vec<Finding>) -> Option<Json>;

/// As [`parse_file`](super::parse_file), but each item of the file's `npcs` that has an id and `can_wait` is checked
/// and then left as [`JsonKind::Unparsed`].
pub(crate) fn parse_town_file(
    text: &Arc<String>,
    file: u32,
    can_wait: fn(&Json) -> bool,
    findings: &mut Vec<Finding>,
) -> Option<Json> {
    parse_town_file_skipping(text, file, can_wait, &|_, _| None, findings)
}

pub(crate) fn parse_town_file_skipping(
    text: &Arc<String>,
    file: u32,
    can_wait: fn(&Json) -> bool,
    skip: Skip,
    findings: &mut Vec<Finding>,
) -> Option<Json> {
    let keep = |npc: Json| match npc.id().filter(|_| can_wait(&npc)) {
        Some(id) => Json { kind: JsonKind::Unparsed { id: id.clone(), text: text.clone() }, span: npc.span },
        None => npc,
    };
    parse_file_with(text, file, &keep, skip, findings)
}

impl Json {
    /// An object's `id`, if that is a text. The object need not have been parsed.
    pub fn id(&self) -> Option<&Name> {
        if let JsonKind::Unparsed { id, .. } = &self.kind { Some(id) } else { self.get("id")?.as_name() }
    }

    /// The value itself, or the object that it stands for.
    pub fn parsed(&self) -> Cow<'_, Self> {
        match &self.kind {
            JsonKind::Unparsed { text, .. } => Cow::Owned(parse_at(text, self.span)),
            _ => Cow::Borrowed(self),
        }
    }

    pub fn parse_in_place(&mut self) {
        if let Cow::Owned(object) = self.parsed() {
            *self = object;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::parse_file;

    #[test]
    fn an_entry_parses_later_to_the_same_tree_and_its_slips_are_found_at_once() {
        let text = "{\"npcs\": [{\"id\": \"é\", /* c */ \"n\": 07 \"n\": [1]}\u{feff}, {\"n\": 1}], \"more\": [{\"id\": \"b\"}]}";
        let (mut early, mut late) = (Vec::new(), Vec::new());
        let whole = parse_file(text, 3, &mut early).unwrap();
        let mut json = parse_town_file(&Arc::new(text.into()), 3, |_| true, &mut late).unwrap();
        assert_eq!((late.len(), format!("{late:?}")), (2, format!("{early:?}")));
        assert_eq!(json.to_string(), whole.to_string());

        let JsonKind::List(npcs) = &mut json.get_mut("npcs").unwrap().kind else { panic!() };
        assert!(!npcs[0].is_object() && npcs[0].id().is_some_and(|id| &**id == "é"));
        npcs[0].parse_in_place();
        assert_eq!(format!("{json:?}"), format!("{whole:?}"));
    }
}
