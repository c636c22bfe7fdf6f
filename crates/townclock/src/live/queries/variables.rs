//! Reading the clock, facts, fields and the story.

use crate::Error;
use crate::content::Value;
use crate::live::{Town, Variables};
use crate::time::Moment;

pub(crate) fn now(town: &Town) -> Moment {
    town.state.now
}

pub(crate) fn fact<'t>(town: &'t Town, name: &str) -> Result<&'t Value, Error> {
    Ok(&town.state.facts[town.fact_named(name)?.0 as usize])
}

pub(crate) fn facts(town: &Town) -> impl Iterator<Item = (&str, &Value)> {
    town.content.facts.iter().map(|fact| &*fact.name).zip(&town.state.facts)
}

pub(crate) fn field<'t>(town: &'t Town, id: &str, name: &str) -> Result<&'t Value, Error> {
    let ix = town.state.entities.named(id)?;
    Ok(town.state.entities[ix].value(town.field_named(ix, name)?.0))
}

pub(crate) fn fields<'t>(
    town: &'t Town,
    id: &str,
) -> Result<impl Iterator<Item = (&'t str, &'t Value)> + use<'t>, Error> {
    let entity = &town.state.entities[town.state.entities.named(id)?];
    Ok(entity.def.fields.iter().map(|field| &*field.name).zip(entity.values()))
}

pub(crate) fn active_beats(town: &Town) -> impl Iterator<Item = &str> {
    let beats = town.content.story.iter().zip(&town.state.beats);
    beats.filter(|(_, state)| state.active).map(|(beat, _)| &*beat.id)
}

pub(crate) fn get<'t>(town: &'t Town, id: Option<&str>) -> Result<Variables<'t>, Error> {
    Ok(match id {
        Some(id) => Variables { time: None, values: fields(town, id)?.collect(), story: None },
        None => Variables {
            time: Some(now(town)),
            values: facts(town).collect(),
            story: Some(active_beats(town).collect()),
        },
    })
}
