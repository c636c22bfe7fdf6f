//! Moving entities: to a position, or into an inventory.

use super::{At, Town};
use crate::Error;
use crate::content::Placement;

impl Town {
    /// The ids of the entities that this one holds, in the order given.
    ///
    /// # Errors
    /// If the entity is unknown.
    pub fn inventory(&self, id: &str) -> Result<impl Iterator<Item = &str> + use<'_>, Error> {
        Ok(self.state.entities[self.state.entities.named(id)?].inventory.iter().map(|id| &**id))
    }

    /// Says where an entity is: a puppet's write-back, or dropping a thing that is held.
    ///
    /// That moves a free entity, to any point, or an interrupted NPC. A scheduled NPC is not moved: the
    /// position is only compared with hers, for [`drift`](Self::drift).
    ///
    /// # Errors
    /// If the entity or the location is unknown, or an interrupted NPC could not stand there.
    pub fn place<'a>(&mut self, id: &str, at: impl Into<At<'a>>) -> Result<(), Error> {
        let (ix, at) = (self.state.entities.named(id)?, at.into());
        let entity = &self.state.entities[ix];
        if entity.holds.is_some() {
            self.move_held(ix, at)?;
        } else if entity.is_npc() {
            let (reported, sampled) = (self.point_at(at)?, self.whereabouts(ix));
            self.watch.note_drift(ix, reported, sampled);
            return Ok(());
        } else {
            let placement = if at == At::from("nowhere") {
                Placement::Nowhere
            } else {
                self.point_at(at).map(|(world, point)| Placement::At(world, point))?
            };
            self.state.entities.place(ix, placement);
        }
        self.look_at(&[ix]);
        self.log("place", |_| vec![("id", id.into()), ("at", at.to_string().into())]);
        Ok(())
    }

    /// Puts an entity in another's inventory, taking it from wherever it was.
    ///
    /// # Errors
    /// If either is unknown, `id` is an NPC, or it would end up inside itself.
    pub fn give(&mut self, id: &str, to: &str) -> Result<(), Error> {
        let entities = &mut self.state.entities;
        let (item, holder) = (entities.named(id)?, entities.named(to)?);
        if entities[item].is_npc() {
            return Err(Error::refused(format!("`{id}` is an NPC, and cannot be put in an inventory")));
        }
        if entities.is_within(holder, item) {
            return Err(Error::refused(format!(
                "`{id}` cannot be given to `{to}`: it would be inside itself"
            )));
        }
        entities.place(item, Placement::In(entities[holder].id().clone()));
        self.look_at(&[item]);
        self.log("give", |_| vec![("id", id.into()), ("to", to.into())]);
        Ok(())
    }
}
