//! Reads saved entities, some of which a patch may have added, removed or changed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::encoded::Encoded;
use super::read::SaveReader;

use super::records::*;
use super::report::LoadNoteKind::{Added, Carried, Dropped, Moved};
use super::{damaged, read_space};
use crate::Error;
use crate::content::{EntityDef, Placement};

use crate::state::{Entities, Entity, EntityIx};
use crate::text::{Json, Name};

/// The NPCs that have a record of their own, with it, in order of row.
type NpcRecords<'a> = Vec<(EntityIx, Cow<'a, Encoded<SavedNpc>>)>;

impl<'a> SaveReader<'a> {
    pub(super) fn entities(&mut self) -> Result<(Entities, NpcRecords<'a>), Error> {
        let (content, saved) = (self.content, self.saved);
        let authored: FxHashMap<&str, &Arc<EntityDef>> =
            content.entities.iter().map(|def| (&*def.id, def)).collect();
        let mut orphaned_fields: BTreeMap<&str, Vec<&SavedValue>> = BTreeMap::new();
        for orphaned in &saved.carried.fields {
            orphaned_fields.entry(&orphaned.entity).or_default().push(&orphaned.field);
        }
        self.carried.former_selves.clone_from(&saved.carried.former_selves);

        let (mut entities, mut npcs, mut inventories) = (Entities::default(), Vec::new(), Vec::new());
        let mut seen = FxHashSet::default();
        for (record, was_known) in self.all(|saved| &saved.entities) {
            if !seen.insert(&*record.id) {
                return Err(damaged(format_args!("it holds `{}` twice", record.id)));
            }
            self.note_id_clash(record, &authored);
            let Some(def) = self.definition(record, &authored) else {
                self.note_carried(
                    was_known,
                    &record.id,
                    format!("`{}`, or something that it needs,", record.id),
                );
                self.carried.entities.push(self.without_day(record)?);
                continue;
            };
            if !was_known {
                self.report.note(
                    Added,
                    &record.id,
                    format!("`{}` is back, with the state that was carried along", record.id),
                );
            }
            let own = self.of_its_present_kind(record, &def)?;
            let entity = self.entity(
                def,
                record,
                own.as_deref(),
                orphaned_fields.remove(&*record.id).unwrap_or_default(),
            );
            let ix = entities.push(entity);
            let npc = own.and_then(|own| match own {
                Cow::Borrowed(own) => own.npc.as_ref().map(Cow::Borrowed),
                Cow::Owned(own) => own.npc.map(Cow::Owned),
            });
            npcs.extend(npc.map(|npc| (ix, npc)));
            inventories.push((ix, &record.inventory));
        }
        for (entity, fields) in orphaned_fields {
            self.carried.fields.extend(
                fields.into_iter().map(|field| OrphanedField { entity: entity.into(), field: field.clone() }),
            );
        }
        self.carried.fields.sort_by(|a, b| a.entity.cmp(&b.entity));
        seen.extend(saved.removed.iter().map(String::as_str));
        for def in content.entities.iter().filter(|def| !seen.contains(&*def.id)) {
            self.report.note(Added, &def.id, format!("`{}` is new, and starts as authored", def.id));
            let mut entity = Entity::new(def.clone(), None);
            if matches!(&entity.placement, Placement::In(holder) if saved.removed.iter().any(|id| **id == **holder))
            {
                entity.placement = Placement::Nowhere;
            }
            entities.push(entity);
        }
        restore_inventories(&mut entities, inventories)?;
        let content_changed = self.report.content_changed;
        for (ix, entity) in entities.iter().filter(|_| content_changed) {
            if let (Placement::In(holder), None) = (&entity.placement, entities.holder(ix)) {
                let message =
                    format!("`{}` is held by `{holder}`, and is nowhere until that is back", entity.id());
                self.report.note(Carried, entity.id(), message);
            }
        }
        Ok((entities, npcs))
    }

    fn note_id_clash(&mut self, record: &SavedEntity, authored: &FxHashMap<&str, &Arc<EntityDef>>) {
        let id = &record.id;
        if record.created.is_some() && authored.contains_key(&**id) && !self.saved.removed.contains(id) {
            self.hidden_ids.insert(id.as_str().into());
            if self.report.content_changed {
                let message = format!(
                    "the content's `{id}` is left out, since an entity that was made in play has that id"
                );
                self.report.note(Dropped, id, message);
            }
        }
    }

    /// Returns the record to carry along for an entity that the content lacks. Its day would go stale and is
    /// dropped, but a held NPC's position is kept.
    fn without_day(&self, record: &SavedEntity) -> Result<SavedEntity, Error> {
        let npc = record.npc.as_ref().map(|npc| self.expander.open(npc)).transpose()?.map(|mut npc| {
            if let Some(day) = npc.day.take().filter(|_| !npc.holds.is_empty()) {
                npc.held_at = day
                    .steps
                    .into_iter()
                    .rfind(|step| step.start <= self.saved.now)
                    .and_then(|step| step.at.as_deref().cloned());
            }
            Encoded::new(&npc)
        });
        Ok(SavedEntity { npc, ..record.clone() })
    }

    /// Returns the record that fits the entity's present kind. If a patch has turned an NPC into a plain entity
    /// or the reverse, its saved state is carried along, and any state carried from the last such change is
    /// used.
    fn of_its_present_kind<'r>(
        &mut self,
        record: &'r SavedEntity,
        def: &EntityDef,
    ) -> Result<Option<Cow<'r, SavedEntity>>, Error> {
        if record.npc.is_some() == def.npc.is_some() {
            return Ok(Some(Cow::Borrowed(record)));
        }
        let (id, former) = (&record.id, self.without_day(record)?);
        let selves = self.carried.former_selves.get_or_insert_default();
        let earlier = selves.iter().position(|one| one.id == *id).map(|index| selves.remove(index));
        let earlier = earlier.filter(|earlier| earlier.npc.is_some() == def.npc.is_some());
        selves.push(SavedEntity { fields: Vec::new(), inventory: Vec::new(), ..former });
        let (now, kept) = match def.npc {
            Some(_) => ("an NPC", "where it was is"),
            None => ("a plain entity", "her overrides, holds and bindings are"),
        };
        let start = if earlier.is_some() { "goes on as it last was as one" } else { "starts as authored" };
        self.report.note(Carried, id, format!("`{id}` is now {now}, and {start}; {kept} carried along"));
        Ok(earlier.map(Cow::Owned))
    }

    /// Finds an entity's definition. Returns `None` if the content lacks it, or lacks the routine or world that
    /// a created entity needs.
    fn definition(
        &self,
        record: &SavedEntity,
        authored: &FxHashMap<&str, &Arc<EntityDef>>,
    ) -> Option<Arc<EntityDef>> {
        let Some(created) = &record.created else {
            return authored.get(&*record.id).map(|def| Arc::clone(def));
        };
        let mut json = Json::parse(created).ok()?;
        // Where it was created no longer matters, and may be gone.
        json.remove("at");
        json.remove("in");
        let def = crate::author::read_entity(self.content, &json).ok().filter(|def| *def.id == record.id)?;
        record
            .at
            .as_ref()
            .is_none_or(|at| read_space::world_point(self.content, at).is_some())
            .then(|| Arc::new(def))
    }

    fn entity(
        &mut self,
        def: Arc<EntityDef>,
        record: &SavedEntity,
        placed: Option<&SavedEntity>,
        orphaned: Vec<&SavedValue>,
    ) -> Entity {
        let mut entity = Entity::new(def, record.created.as_deref().map(Name::from));
        let id = &*record.id;
        let saved_fields = record
            .fields
            .iter()
            .map(|field| (field, true))
            .chain(orphaned.into_iter().map(|field| (field, false)));
        let mut unknown = Vec::new();
        let fields = self.values(&entity.def.fields, Some(id), saved_fields, &mut unknown);
        if !entity.values().eq(&fields) {
            entity.fields = fields;
        }
        self.carried
            .fields
            .extend(unknown.into_iter().map(|field| OrphanedField { entity: id.into(), field }));
        let Some(placed) = placed.filter(|_| !entity.is_npc()) else { return entity };
        match (&placed.held_by, placed.at.as_ref().map(|at| read_space::world_point(self.content, at))) {
            (Some(holder), _) => entity.placement = Placement::In(holder.as_str().into()),
            (None, Some(Some((world, point)))) => entity.placement = Placement::At(world, point),
            (None, Some(None)) => self.report.note(
                Moved,
                id,
                format!("the world that `{id}` lay in is gone; it is back where it was authored"),
            ),
            (None, None) => entity.placement = Placement::Nowhere,
        }
        entity
    }
}

/// Rebuilds inventories from the placements. The saved lists give only the order.
fn restore_inventories(entities: &mut Entities, saved: Vec<(EntityIx, &Vec<String>)>) -> Result<(), Error> {
    entities.fill_inventories();
    for (holder, order) in saved.into_iter().filter(|(_, order)| !order.is_empty()) {
        let ranks: FxHashMap<&str, usize> =
            order.iter().enumerate().map(|(rank, id)| (&**id, rank)).collect();
        let mut held = entities.held_by(holder);
        held.sort_by_key(|&ix| ranks.get(&**entities[ix].id()).copied().unwrap_or(usize::MAX));
        held.into_iter().for_each(|ix| entities.place(ix, entities[ix].placement.clone()));
    }
    // An entity that cannot be reached from one that nobody holds is part of a cycle.
    let mut to_visit: Vec<EntityIx> =
        entities.iter().map(|(ix, _)| ix).filter(|&ix| entities.holder(ix).is_none()).collect();
    let mut reached = 0;
    while let Some(ix) = to_visit.pop() {
        reached += 1;
        to_visit.extend(entities.held_by(ix));
    }
    if reached == entities.row_count() { Ok(()) } else { Err(damaged("something in it is inside itself")) }
}
