//! Listing entities, and what each has.

use std::collections::BTreeSet;

use crate::Error;
use crate::live::Town;
use crate::text::composed;

pub(crate) fn entities(town: &Town) -> impl Iterator<Item = &str> {
    town.state.entities.iter().map(|(_, entity)| &**entity.id())
}

pub(crate) fn npcs(town: &Town) -> impl Iterator<Item = &str> {
    town.state.entities.npcs().map(|npc| &**town.state.entities[npc].id())
}

pub(crate) fn inventory<'t>(
    town: &'t Town,
    id: &str,
) -> Result<impl Iterator<Item = &'t str> + use<'t>, Error> {
    Ok(town.state.entities[town.state.entities.named(id)?].inventory.values().map(|id| &**id))
}

pub(crate) fn holds<'t>(town: &'t Town, npc: &str) -> Result<impl Iterator<Item = &'t str> + use<'t>, Error> {
    Ok(town.state.entities[town.state.entities.npc_named(npc)?].hold_names().map(|name| &**name))
}

pub(crate) fn tags<'t>(
    town: &'t Town,
    id: Option<&str>,
) -> Result<impl Iterator<Item = &'t str> + use<'t>, Error> {
    let entities = &town.state.entities;
    let tags: BTreeSet<_> = match id {
        Some(id) => entities[entities.named(id)?].def.tags.iter().collect(),
        None => entities.iter().flat_map(|(_, entity)| entity.def.tags.iter()).collect(),
    };
    Ok(tags.into_iter().map(|tag| &**tag))
}

pub(crate) fn tagged<'t>(town: &'t Town, tag: &str) -> impl Iterator<Item = &'t str> + use<'t> {
    let tag = composed(tag);
    let tagged =
        town.state.entities.iter().filter(|(_, entity)| entity.def.tags.iter().any(|own| **own == *tag));
    Vec::from_iter(tagged.map(|(_, entity)| &**entity.id())).into_iter()
}
