//! Listing worlds, places, spots, portals and blocked cells.

use crate::Error;
use crate::live::{At, Coordinates, LocationInfo, PlaceInfo, PortalInfo, Town};
use crate::space::{PortalId, Position, WorldId};

pub(crate) fn worlds(town: &Town) -> impl Iterator<Item = &str> {
    town.content.worlds()
}

pub(crate) fn places<'t>(
    town: &'t Town,
    world: Option<&str>,
) -> Result<impl Iterator<Item = PlaceInfo<'t>> + use<'t>, Error> {
    let worlds = match world {
        Some(world) => std::slice::from_ref(town.content.world(town.content.world_id(world)?)),
        None => &town.content.worlds,
    };
    Ok(worlds.iter().flat_map(|world| &world.places).map(|(id, place)| PlaceInfo {
        id,
        at: &place.label,
        coordinates: coordinates(town, &place.at),
        facing: place.facing,
        spots: place.spots.len() as u32,
    }))
}

pub(crate) fn spots<'t>(town: &'t Town, at: At) -> Result<Vec<LocationInfo<'t>>, Error> {
    Ok(town.place_at(at, None)?.spots.iter().map(|spot| location(town, spot)).collect())
}

pub(crate) fn portals<'t>(
    town: &'t Town,
    world: Option<&str>,
    npc: Option<&str>,
) -> Result<impl Iterator<Item = PortalInfo<'t>> + use<'t>, Error> {
    let (is_listed, entities) = (world_filter(town, world)?, &town.state.entities);
    let walker = npc.map(|npc| entities.npc_named(npc)).transpose()?.map(|ix| &entities[ix]);
    let routing = town.plans.doors(town.context()).routing(town.context(), walker);
    let portals = (0..).map(PortalId).zip(town.content.doors.iter().zip(town.content.atlas.portals()));
    let listed =
        portals.filter(move |(_, (_, portal))| is_listed(portal.from.world) || is_listed(portal.to.world));
    Ok(listed.map(move |(id, (door, portal))| {
        let [from, to] = [portal.from, portal.to].map(|end| location(town, &end.into()));
        PortalInfo {
            id: &door.id,
            from: from.at,
            to: to.at,
            entry: from.coordinates,
            exit: to.coordinates,
            one_way: portal.one_way,
            open: !routing.is_closed(id),
        }
    }))
}

pub(crate) fn blocked_cells<'t>(
    town: &'t Town,
    world: Option<&str>,
) -> Result<impl Iterator<Item = LocationInfo<'t>> + use<'t>, Error> {
    let is_listed = world_filter(town, world)?;
    Ok(town
        .state
        .blocked
        .iter()
        .filter(move |site| is_listed(site.world))
        .map(|site| location(town, &site.into())))
}

pub(crate) fn can_stand(town: &Town, at: At) -> bool {
    town.place_at(at, None).is_ok_and(|place| !town.state.blocked.contains(place.at.site))
}

/// With no world named, every world passes.
fn world_filter(town: &Town, world: Option<&str>) -> Result<impl Fn(WorldId) -> bool + use<>, Error> {
    let wanted = world.map(|world| town.content.world_id(world)).transpose()?;
    Ok(move |world| wanted.is_none_or(|wanted| wanted == world))
}

fn coordinates<'t>(town: &'t Town, position: &Position) -> Coordinates<'t> {
    let (world, point) = town.content.atlas.whereabouts(position);
    town.coordinates(world, point)
}

/// A node goes by its name, and any other position by its coordinates.
pub(crate) fn location<'t>(town: &'t Town, position: &Position) -> LocationInfo<'t> {
    let coordinates = coordinates(town, position);
    let node = town.content.world(position.site.world).nodes.get(position.site.node as usize);
    let at = match node.filter(|_| position.off.is_none()) {
        // With no geometry, a place's further spots are nodes such as `bar/2`, which no location names.
        Some(name) if coordinates.dimensions == 0 => {
            format!("{}/{}", coordinates.world, name.split('/').next().unwrap_or(name))
        }
        Some(name) => format!("{}/{name}", coordinates.world),
        None => At::from((coordinates.world, coordinates.position)).to_string(),
    };
    LocationInfo { at, coordinates }
}
