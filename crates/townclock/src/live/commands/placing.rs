//! Moving entities: to a position, or into an inventory.

use crate::Error;
use crate::content::Placement;
use crate::live::{At, Town};

pub(crate) fn place(town: &mut Town, id: &str, at: At) -> Result<(), Error> {
    let ix = town.state.entities.named(id)?;
    let entity = &town.state.entities[ix];
    // A hold takes her only once she is off a ride.
    if entity.holds.is_some() && !town.plans[ix].step_at(town.now()).is_riding() {
        town.move_held(ix, at)?;
    } else if entity.is_npc() {
        let (reported, sampled) = (town.point_at(at)?, town.whereabouts(ix));
        town.presence.note_drift(ix, reported, sampled);
        return Ok(());
    } else {
        let placement = if at == At::from("nowhere") {
            Placement::Nowhere
        } else {
            town.point_at(at).map(|(world, point)| Placement::At(world, point))?
        };
        if entity.placement == placement {
            return Ok(());
        }
        town.state.entities.place(ix, placement);
    }
    town.look_at(&[ix]);
    town.follow_frequent_move(ix);
    Ok(())
}

pub(crate) fn give(town: &mut Town, id: &str, to: &str) -> Result<(), Error> {
    let entities = &mut town.state.entities;
    let (item, holder) = (entities.named(id)?, entities.named(to)?);
    if entities[item].is_npc() {
        return Err(Error::refused(format!("`{id}` is an NPC, and cannot be put in an inventory")));
    }
    if entities.is_within(holder, item) {
        return Err(Error::refused(format!("`{id}` cannot be given to `{to}`: it would be inside itself")));
    }
    entities.place(item, Placement::In(entities[holder].id().clone()));
    town.look_at(&[item]);
    town.follow_move(item);
    Ok(())
}
