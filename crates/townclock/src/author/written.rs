//! A town as JSON after its mods, in which each value knows where it is written. Editing starts from this.

use std::cell::OnceCell;

use super::formats::item_id;
use super::inheritance::{name_schedules, name_template_schedules};
use super::native::{Afresh, Assembled, assemble};
use super::patch::{Action, Missing, find_child, section_of};
use super::reading::Reading;
use super::report::Report;
use super::show::whole_section;
use crate::content::CellEdit;
use crate::text::{Json, Span};
use crate::{Content, Error, ErrorKind};

/// A value, and the target by which a mod would name it.
#[derive(Clone)]
pub(crate) struct Written {
    pub target: String,
    pub json: Json,
}

/// An item of a mod's `patch`.
pub(crate) struct PatchEdit {
    pub target: String,
    /// Where the target is written.
    pub span: Span,
    /// Where the values are, if it sets keys.
    pub set: Option<Span>,
    /// The target of the item that it adds next to.
    pub anchor: Option<String>,
}

pub(crate) struct WrittenTown<'c> {
    content: &'c Content,
    /// This costs as much as reading the town, and an edit to a schedule seldom needs it.
    whole: OnceCell<(Assembled, Vec<PatchEdit>)>,
}

impl Written {
    /// A member by its key, or an item by what it goes by.
    pub fn child(&self, name: &str) -> Option<Self> {
        let (index, name, _) = find_child(&self.json, name).filter(|(.., rest)| rest.is_empty())?;
        Some(self.nth(index, &name))
    }

    /// The items of the list that a key has.
    pub fn items(&self, key: &str) -> Vec<Self> {
        let items = self.json.given(key).and_then(Json::as_list).unwrap_or_default();
        items.iter().map(|item| Self::item(&format!("{}/{key}", self.target), item)).collect()
    }

    /// What it goes by in its list.
    pub fn name(&self) -> String {
        item_id(&self.json).unwrap_or_default()
    }

    fn item(list: &str, json: &Json) -> Self {
        Self { target: format!("{list}/{}", item_id(json).unwrap_or_default()), json: json.clone() }
    }

    fn nth(&self, index: usize, name: &str) -> Self {
        let json =
            self.json.as_list().map_or_else(|| &self.json.members()[index].value, |items| &items[index]);
        Self { target: format!("{}/{name}", self.target), json: json.parsed().into_owned() }
    }
}

impl<'c> WrittenTown<'c> {
    pub fn new(content: &'c Content) -> Self {
        Self { content, whole: OnceCell::new() }
    }

    /// One item of a section, without what it inherits. Its schedules all have ids.
    pub fn item(&self, section: &'static str, id: &str) -> Option<Written> {
        let mut item = match self.as_in_its_file(section, id) {
            Some(json) => Written { target: format!("{section}/{id}"), json },
            None => {
                Written { target: section.into(), json: whole_section(&self.whole().0, section) }.child(id)?
            }
        };
        match section {
            "templates" => name_template_schedules(&mut item.json),
            _ => item.json.get_mut("schedules").into_iter().for_each(|list| name_schedules(list, "schedule")),
        }
        Some(item)
    }

    /// Every item of a section.
    pub fn section(&self, name: &'static str) -> Vec<Written> {
        whole_section(&self.whole().0, name)
            .one_or_many()
            .iter()
            .map(|item| Written::item(name, item))
            .collect()
    }

    /// # Errors
    /// If there is no such thing.
    pub fn find(&self, target: &str) -> Result<Written, Error> {
        let unknown = |missing: Missing| {
            Error::new(
                ErrorKind::UnknownName,
                missing.finding(Span::default(), &mut Report::default()).sentence(),
            )
        };
        let (section, mut rest) = section_of(target).map_err(unknown)?;
        let mut node = Written { target: section.into(), json: whole_section(&self.whole().0, section) };
        while !rest.is_empty() {
            let found = find_child(&node.json, rest);
            let (index, name, after) =
                found.ok_or_else(|| unknown(Missing::new(&node.json, &node.target, rest)))?;
            (node, rest) = (node.nth(index, &name), after);
        }
        Ok(node)
    }

    /// In the order in which they apply.
    pub fn patch_edits(&self) -> &[PatchEdit] {
        if self.content.mods.is_empty() { &[] } else { &self.whole().1 }
    }

    /// In the order in which they apply.
    pub fn cell_edits(&self) -> &[CellEdit] {
        &self.whole().0.sections.cell_edits
    }

    /// With no mods, a thing that has schedules is just what its own text says.
    fn as_in_its_file(&self, section: &str, id: &str) -> Option<Json> {
        let content = Some(self.content).filter(|content| content.mods.is_empty())?;
        let span = match section {
            "npcs" => content.entities.iter().find(|def| *def.id == *id)?.span,
            "templates" => content.templates.0.get(id)?.def.span,
            "routines" => content.routines.get(id)?.span,
            "events" => content.events.iter().find(|event| *event.schedule.id == *id)?.schedule.span,
            _ => return None,
        };
        let json = (!content.sources.is_sheet(span))
            .then(|| Json::parse_at(&content.sources.text(span.file), span))?;
        json.id().is_some_and(|own| **own == *id).then_some(json)
    }

    fn whole(&self) -> &(Assembled, Vec<PatchEdit>) {
        self.whole.get_or_init(|| {
            let Reading { sections, mut loader, mut report } = Reading::of(self.content, true, &[]);
            let edits = sections.edits.iter().map(|edit| PatchEdit {
                target: format!("{}/{}", edit.section, edit.path),
                span: edit.span,
                set: match &edit.action {
                    Action::Set(values) if values.is_object() => Some(values.span),
                    _ => None,
                },
                anchor: match &edit.action {
                    Action::Add(_, Some(next)) => {
                        next.id.as_str().map(|id| format!("{}/{}/{id}", edit.section, edit.path))
                    }
                    _ => None,
                },
            });
            let edits = edits.collect();
            (assemble(sections, &mut loader, &mut report, &mut Afresh), edits)
        })
    }
}
