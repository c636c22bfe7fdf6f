//! Listing worlds, places, spots and blocked cells.

use crate::Error;
use crate::live::{At, Coordinates, LocationInfo, PlaceInfo, Town};
use crate::space::{Position, Site, WorldId};

pub(crate) fn worlds(town: &Town) -> impl Iterator<Item = &str> {
    town.content.worlds()
}

pub(crate) fn places<'t>(
    town: &'t Town,
    world: Option<&str>,
) -> Result<impl Iterator<Item = PlaceInfo<'t>> + use<'t>, Error> {
    let worlds = match world {
        Some(world) => std::slice::from_ref(&town.content.worlds[town.content.world_id(world)?.0 as usize]),
        None => &town.content.worlds[..],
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

pub(crate) fn blocked_cells<'t>(
    town: &'t Town,
    world: Option<&str>,
) -> Result<impl Iterator<Item = LocationInfo<'t>> + use<'t>, Error> {
    let is_listed = world_filter(town, world)?;
    Ok(town
        .state
        .blocked
        .iter()
        .filter(move |&site| is_listed(site.world) && is_first_of_its_polygon(town, site))
        .map(|site| location(town, &site.into())))
}

/// A mesh's polygon is listed once, however many nodes it has.
fn is_first_of_its_polygon(town: &Town, site: Site) -> bool {
    let terrain = town.content.atlas.terrain(site.world);
    terrain.mesh().is_none() || terrain.blocked_with(site)[0] == site
}

pub(crate) fn can_stand(town: &Town, at: At) -> bool {
    let blocked = || town.plans.obstacles(town.context());
    town.place_at(at, None).is_ok_and(|place| !blocked().contains(place.at.site))
}

/// With no world named, every world passes.
pub(super) fn world_filter(
    town: &Town,
    world: Option<&str>,
) -> Result<impl Fn(WorldId) -> bool + use<>, Error> {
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
