//! Blocking cells, nodes and polygons.

use crate::Error;
use crate::live::replan::Jobs;
use crate::live::{At, Town};
use crate::space::{Obstacles, Site};

pub(crate) fn block(town: &mut Town, at: At) -> Result<(), Error> {
    sites_at(town, at).map(|sites| set_blocked(town, town.state.blocked.with(&sites)))
}

pub(crate) fn unblock(town: &mut Town, at: At) -> Result<(), Error> {
    sites_at(town, at).map(|sites| set_blocked(town, town.state.blocked.without(&sites)))
}

fn sites_at(town: &Town, at: At) -> Result<Vec<Site>, Error> {
    let place = town.place_at(at, None)?;
    let (site, world) = (place.at.site, town.content.world(place.at.site.world));
    let is_named = || world.places.values().any(|named| named.label == place.label);
    // Every place of such a world is at the origin, so coordinates would pick one of them by chance.
    if town.content.dimensions(site.world) == 0 && world.places.len() > 1 && !is_named() {
        let message =
            format!("`{}` has no geometry, so `{at}` could be any of its places; name one", world.id);
        return Err(Error::bad_value(message));
    }
    Ok(town.content.atlas.terrain(site.world).blocked_with(site))
}

fn set_blocked(town: &mut Town, blocked: Obstacles) {
    town.state.blocked = blocked;
    let mut jobs = Jobs::new();
    town.find_rerouted(town.state.entities.npcs().collect(), &mut jobs);
    town.recompile(jobs);
}
