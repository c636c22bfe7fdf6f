//! Makes a change in memory, and reads the town with it. A change that brings an error is refused whole.

use std::sync::Arc;

use indexmap::IndexSet;

use super::blocks::in_usual_order;
use super::change::{Change, Kind, ScheduleChange};
use super::destination::Destination;
use super::draft::Draft;
use super::editor::Editor;
use super::errors::{error_text, issues_of, new_error, use_text};
use super::map_changes::{paint, set_place};
use super::own_copy::{has_same_days, list_as_own, make_own};
use super::schedule_changes::{add_schedule, change_schedule, retime_other_format};
use super::schedules::{Layer, Npc, NpcSchedule, Shared, section};
use crate::author::WrittenTown;
use crate::text::Name;
use crate::{Content, Error, Issue, Issues, TextEdit};

/// A town with changes that are yet to be [written](Draft::write).
#[derive(Clone)]
pub struct Edited {
    /// The files that differ from those on disk.
    pub draft: Draft,
    /// The town as it is read with them, [in part](crate::tools::read_in_part).
    pub content: Arc<Content>,
    mod_id: Option<Name>,
    /// The targets of all that has been changed.
    pub(super) touched: Vec<String>,
}

impl Edited {
    /// Begins with no change. Changes go to the mod that is named, or else to the town's own files.
    ///
    /// # Errors
    /// If the town has no such mod.
    pub fn new(content: Arc<Content>, mod_id: Option<&str>) -> Result<Self, Error> {
        if let Some(id) = mod_id.filter(|&id| content.mods().all(|own| own != id)) {
            return Err(Error::unknown("mod", id, content.mods()));
        }
        Ok(Self { draft: Draft::confined(), content, mod_id: mod_id.map(Name::from), touched: Vec::new() })
    }

    /// What a change would edit that other NPCs may have too.
    ///
    /// # Errors
    /// If it names what is not there.
    pub fn shared_by(&self, change: &Change) -> Result<Option<Shared>, Error> {
        let Kind::OfSchedule { npc, schedule, change } = &change.0 else { return Ok(None) };
        self.look(|into| {
            let npc = Npc::find(into, npc)?;
            let schedule = npc.schedule(*schedule)?;

            let layer = schedule.layer_changed_by(change)?.filter(|layer| match change {
                ScheduleChange::GoBefore { .. } => false,
                ScheduleChange::Remove => section(&layer.owner) != "routines",
                _ => true,
            });
            let can_be_copied = schedule.is_hers() && !matches!(change, ScheduleChange::Remove);
            Ok(layer.and_then(|layer| self.shared(layer, can_be_copied)))
        })
    }

    /// Those who have it only without the mods count too.
    pub(super) fn shared(&self, layer: &Layer, can_be_copied: bool) -> Option<Shared> {
        let what = layer.shared_name()?;
        let unmodded = self.unmodded().and_then(Result::ok).and_then(|alone| layer.users(&alone));
        let npcs = layer.users(&self.content).map(|npcs| {
            IndexSet::<String>::from_iter(npcs.into_iter().chain(unmodded.into_iter().flatten()))
        });
        Some(Shared { what, npcs: npcs.map(Vec::from_iter), can_be_copied })
    }

    /// Returns the town with one more change. With `for_her_only`, she first gets her own copy of what she shares.
    ///
    /// # Errors
    /// If it cannot be made in these files, or the town would have an error that it does not have now.
    pub fn with(&self, change: &Change, for_her_only: bool) -> Result<Self, Error> {
        match &change.0 {
            Kind::OfSchedule { npc, schedule, change: of_schedule } => {
                let needs_copy =
                    for_her_only && self.shared_by(change)?.is_some_and(|shared| shared.can_be_copied);
                self.with_schedule_change(npc, *schedule, of_schedule, needs_copy)
            }
            Kind::AddSchedule { npc, values } => {
                self.edit(|editor| add_schedule(editor, &Npc::find(editor.into, npc)?, values))
            }
            Kind::AddNpc { values } => self.with_npc(&in_usual_order(values.clone())),
            Kind::SetNpc { npc, values } => {
                self.edit(|editor| editor.set(&Npc::find(editor.into, npc)?.written, values))
            }
            Kind::RemoveNpc { npc } => self.without_npc(npc),
            Kind::SetPlace { world, name, value } => self.edit_or(
                |editor| set_place(editor, world, name, value),
                if value.is_null() { use_text } else { error_text },
            ),
            Kind::Paint { world, cells, letter } => self.edit(|editor| paint(editor, world, cells, *letter)),
            Kind::AddPortal { values } => self.edit(|editor| editor.add_to_section("portals", values)),
            Kind::SetPortal { id, values } => {
                self.edit(|editor| editor.set(&editor.into.written.find(&format!("portals/{id}"))?, values))
            }
            Kind::RemovePortal { id } => {
                self.edit(|editor| editor.remove(&editor.into.written.find(&format!("portals/{id}"))?))
            }
        }
    }

    fn with_schedule_change(
        &self,
        id: &str,
        index: usize,
        change: &ScheduleChange,
        needs_copy: bool,
    ) -> Result<Self, Error> {
        let name_of = |index| {
            self.look(|into| Ok::<_, Error>(Npc::find(into, id)?.schedule(index)?.schedule.id.clone()))
        };
        match *change {
            ScheduleChange::GoBefore { other } => {
                let names = [name_of(other)?, name_of(index)?];
                let listed = self.rewrite(id, &names[0], list_as_own)?.rewrite(id, &names[1], list_as_own)?;
                listed.edit(|editor| {
                    let npc = Npc::find(editor.into, id)?;
                    let [other, index] = names.each_ref().map(|name| npc.index_of(name));
                    change_schedule(
                        editor,
                        &npc,
                        index.max(other),
                        &ScheduleChange::GoBefore { other: index.min(other) },
                    )
                })
            }
            ScheduleChange::Copy => {
                let name = name_of(index)?;
                self.rewrite(id, &name, list_as_own)?.edit(|editor| {
                    let npc = Npc::find(editor.into, id)?;
                    change_schedule(editor, &npc, npc.index_of(&name), change)
                })
            }
            _ if needs_copy => {
                let name = name_of(index)?;
                let copied = self.with_own_copy(id, &name)?;
                let index = copied.look(|into| Npc::find(into, id).map(|npc| npc.index_of(&name)))?;
                copied.with_schedule_change(id, index, change, false)
            }
            _ => {
                let mut text_edits = None;
                let edited = self.edit(|editor| {
                    let npc = Npc::find(editor.into, id)?;
                    match (change, npc.schedule(index)?) {
                        (&ScheduleChange::Retime { block, by }, own) if !is_native(editor, own, block) => {
                            retime_other_format(editor, own, block, by).map(|edits| text_edits = Some(edits))
                        }
                        _ => change_schedule(editor, &npc, index, change),
                    }
                })?;
                text_edits.map_or(Ok(edited), |edits| self.with_text_edits(&edits))
            }
        }
    }

    pub(super) fn with_own_copy(&self, id: &str, schedule: &str) -> Result<Self, Error> {
        self.rewrite(id, schedule, make_own)
    }

    /// Has one of her schedules written in another way, which must not change her days.
    fn rewrite(
        &self,
        id: &str,
        name: &str,
        how: fn(&mut Editor, &Npc, usize) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let rewritten = self.edit(|editor| {
            let npc = Npc::find(editor.into, id)?;
            let index = npc.index_of(name);
            if npc.schedule(index)?.is_hers() { how(editor, &npc, index) } else { Ok(()) }
        })?;
        let is_same_unmodded = match [self, &rewritten].map(Self::unmodded) {
            [Some(Ok(before)), Some(Ok(after))] => has_same_days(id, [&before, &after]),
            _ => true,
        };
        match is_same_unmodded && has_same_days(id, [&self.content, &rewritten.content]) {
            true => Ok(rewritten),
            false => Err(Error::refused(format!(
                "`{id}` cannot have `{name}` as her own without a change to her other days"
            ))),
        }
    }

    pub(super) fn with_text_edits(&self, edits: &[TextEdit]) -> Result<Self, Error> {
        self.read(self.draft.with_edits(&self.content, edits)?, error_text)
    }

    pub(super) fn look<T>(&self, work: impl FnOnce(Destination) -> T) -> T {
        let written = WrittenTown::new(&self.content);
        work(Destination { content: &self.content, written: &written, mod_id: self.mod_id.as_deref() })
    }

    pub(super) fn edit(&self, work: impl FnOnce(&mut Editor) -> Result<(), Error>) -> Result<Self, Error> {
        self.edit_or(work, error_text)
    }

    /// `explain` words an error that the edit would bring.
    pub(super) fn edit_or(
        &self,
        work: impl FnOnce(&mut Editor) -> Result<(), Error>,
        explain: fn(&Issue) -> String,
    ) -> Result<Self, Error> {
        let (draft, touched) = self.look(|into| {
            let mut editor = Editor::new(into, &self.draft);
            work(&mut editor)?;
            editor.finish()
        })?;
        Ok(Self { touched: [&self.touched[..], &touched].concat(), ..self.read(draft, explain)? })
    }

    pub(super) fn read(&self, draft: Draft, explain: fn(&Issue) -> String) -> Result<Self, Error> {
        let Some(read) = draft.read_after(&self.draft, &self.content) else { return Ok(self.clone()) };
        if let Some(error) = new_error(self.content.warnings(), issues_of(&read)) {
            return Err(Error::refused(explain(error)));
        }
        let content = read.map_err(|issues| Error::refused(issues.to_string()))?.into();
        let edited = Self { draft, content, ..self.clone() };
        if let [Some(before), Some(after)] = [self, &edited].map(Self::unmodded)
            && let Some(error) = new_error(issues_of(&before), issues_of(&after))
        {
            return Err(Error::refused(format!(
                "the town must work without its mods, and would not: {}",
                explain(error)
            )));
        }
        Ok(edited)
    }

    /// The town alone, if it has mods and the changes go to its own files.
    fn unmodded(&self) -> Option<Result<Content, Issues>> {
        self.mod_id.is_none().then(|| self.content.without_mods())?
    }
}

fn is_native(editor: &Editor, schedule: &NpcSchedule, block: usize) -> bool {
    let origin = schedule.schedule.blocks.get(block).and_then(|block| schedule.origin(block));
    origin.is_some_and(|(layer, index)| {
        editor.into.obstacle(&schedule.layers[layer].blocks[index].json).is_none()
    })
}
