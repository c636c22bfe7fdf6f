//! Saying what the game is looking at.

use crate::Error;
use crate::live::Town;
use crate::live::at::to_millionths;
use crate::live::presence::{Circle, ObservedArea};

pub(crate) fn observe(
    town: &mut Town,
    id: &str,
    world: &str,
    position: Option<[f64; 3]>,
    radius: Option<f64>,
) -> Result<(), Error> {
    let world = town.content.world_id(world)?;
    let circle = radius.map(|radius| {
        let position = position.ok_or_else(|| Error::bad_value("the line has no `position`"))?;
        let bad_radius = || {
            Error::bad_value(format!(
                "{radius} is not a radius: it runs from 0 to {}",
                crate::space::MAX_COORDINATE
            ))
        };
        let radius = to_millionths(radius)
            .ok()
            .and_then(|radius| u64::try_from(radius).ok())
            .ok_or_else(bad_radius)?;
        Ok(Circle {
            centre: town.content.atlas.terrain(world).drawn(town.point_in(world, position)?),
            radius,
        })
    });
    let area = ObservedArea { world, circle: circle.transpose()? };
    let was_observed = town.presence.observes(world);
    let mut due = std::mem::take(&mut town.scratch.passed);
    match town.presence.set_observer(id, area, &mut due) {
        true => town.look_at(&due),
        false => town.look_at_everyone(),
    }
    due.clear();
    town.scratch.passed = due;
    if !was_observed {
        town.catch_up();
    }
    Ok(())
}

pub(crate) fn unobserve(town: &mut Town, id: &str) -> Result<(), Error> {
    if town.presence.remove_observer(id).is_none() {
        return Err(Error::unknown("observer", id, town.presence.observers.keys().map(|id| &**id)));
    }
    town.look_at_everyone();
    Ok(())
}

pub(crate) fn follow(town: &mut Town, npc: &str) -> Result<(), Error> {
    let ix = town.state.entities.npc_named(npc)?;
    town.presence.followed.insert(npc.into());
    town.put_on_agenda(ix);
    Ok(())
}

pub(crate) fn unfollow(town: &mut Town, npc: &str) -> Result<(), Error> {
    let ix = town.state.entities.npc_named(npc)?;
    town.presence.followed.remove(npc);
    town.put_on_agenda(ix);
    Ok(())
}
