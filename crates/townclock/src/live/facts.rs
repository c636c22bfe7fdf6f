//! Reading and setting facts and fields, and blocking cells.

use super::changes::Jobs;
use super::{At, Town};
use crate::Error;
use crate::content::{FactId, Value, Variable};
use crate::space::Site;
use crate::state::{EntityIx, Slot, Write};
use crate::text::Json;

impl Town {
    /// A fact's value.
    ///
    /// # Errors
    /// If there is no such fact.
    pub fn fact(&self, name: &str) -> Result<&Value, Error> {
        Ok(&self.state.facts[self.fact_named(name)?.0 as usize])
    }

    /// Every fact and its value, by name.
    pub fn facts(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.content.facts.iter().map(|fact| &*fact.name).zip(&self.state.facts)
    }

    /// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
    ///
    /// # Errors
    /// If the fact or the value is unknown, or story beats would set each other off without end.
    pub fn set_fact(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        self.set_facts([(name, value.into())])
    }

    /// Sets several facts at once, so that nothing sees some set and others not.
    ///
    /// # Errors
    /// As [`set_fact`](Self::set_fact). Then none is set.
    pub fn set_facts<'a>(&mut self, values: impl IntoIterator<Item = (&'a str, Value)>) -> Result<(), Error> {
        let values: Vec<_> = values.into_iter().collect();
        self.write(self.fact_writes(values.iter().cloned())?)?;
        self.log("set", |_| vec![("values", values_json(&values))]);
        Ok(())
    }

    /// The value of an entity's field.
    ///
    /// # Errors
    /// If there is no such entity, or it has no such field.
    pub fn field(&self, id: &str, name: &str) -> Result<&Value, Error> {
        let ix = self.state.entities.named(id)?;
        Ok(&self.state.entities[ix].fields[self.field_named(ix, name)?.0])
    }

    /// Every field of an entity and its value, by name.
    ///
    /// # Errors
    /// If there is no such entity.
    pub fn fields(&self, id: &str) -> Result<impl Iterator<Item = (&str, &Value)> + use<'_>, Error> {
        let entity = &self.state.entities[self.state.entities.named(id)?];
        Ok(entity.def.fields.iter().map(|field| &*field.name).zip(&entity.fields))
    }

    /// Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
    ///
    /// # Errors
    /// If the entity, the field or the value is unknown, or story beats would set each other off
    /// without end.
    pub fn set_field(&mut self, id: &str, name: &str, value: impl Into<Value>) -> Result<(), Error> {
        self.set_fields(id, [(name, value.into())])
    }

    /// Sets several of an entity's fields at once.
    ///
    /// # Errors
    /// As [`set_field`](Self::set_field). Then none is set.
    pub fn set_fields<'a>(
        &mut self,
        id: &str,
        values: impl IntoIterator<Item = (&'a str, Value)>,
    ) -> Result<(), Error> {
        let values: Vec<_> = values.into_iter().collect();
        let ix = self.state.entities.named(id)?;
        let writes = values.iter().map(|(name, value)| {
            let (index, field) = self.field_named(ix, name)?;
            field.accepts(value).map(|()| (Slot::Field(ix, index), value.clone()))
        });
        self.write(writes.collect::<Result<_, _>>()?)?;
        self.log("set", |_| vec![("id", id.into()), ("values", values_json(&values))]);
        Ok(())
    }

    /// The ids of the story beats that are active, in authored order.
    pub fn active_beats(&self) -> impl Iterator<Item = &str> {
        self.content
            .story
            .iter()
            .zip(&self.state.beats)
            .filter(|(_, state)| state.active)
            .map(|(beat, _)| &*beat.id)
    }

    /// Blocks a cell or a node: it can be left, but not entered. Walkers who needed it replan.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    pub fn block<'a>(&mut self, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.set_blocked(at.into(), true)
    }

    /// Opens a cell or a node that [`block`](Self::block) closed. Those who were blocked by it set off.
    ///
    /// # Errors
    /// If the location is unknown, or nobody can stand there.
    pub fn unblock<'a>(&mut self, at: impl Into<At<'a>>) -> Result<(), Error> {
        self.set_blocked(at.into(), false)
    }

    fn set_blocked(&mut self, at: At, is_blocked: bool) -> Result<(), Error> {
        let site: Site = self.place_at(at, None)?.at.site;
        let blocked = &mut self.state.blocked;
        *blocked = if is_blocked { blocked.with(site) } else { blocked.without(site) };
        let mut jobs = Jobs::new();
        self.find_rerouted(self.state.entities.npcs().collect(), &mut jobs);
        self.recompile(jobs);
        self.log(if is_blocked { "block" } else { "unblock" }, |_| vec![("at", at.to_string().into())]);
        Ok(())
    }

    pub(super) fn fact_writes<'a>(
        &self,
        values: impl Iterator<Item = (&'a str, Value)>,
    ) -> Result<Vec<Write>, Error> {
        let write = |(name, value)| {
            let fact = self.fact_named(name)?;
            self.content.facts[fact.0 as usize].accepts(&value).map(|()| (Slot::Fact(fact), value))
        };
        values.map(write).collect()
    }

    fn write(&mut self, writes: Vec<Write>) -> Result<(), Error> {
        let settled = self.state.settle(&self.content, writes)?;
        let mut jobs = Jobs::new();
        self.tell_story(&settled, &mut jobs);
        self.find_affected(self.subjects_changed(&settled), &mut jobs);
        self.recompile(jobs);
        Ok(())
    }

    fn fact_named(&self, name: &str) -> Result<FactId, Error> {
        self.content
            .fact_id(name)
            .ok_or_else(|| Error::unknown("fact", name, self.facts().map(|(name, _)| name)))
    }

    pub(super) fn field_named(&self, ix: EntityIx, name: &str) -> Result<(usize, &Variable), Error> {
        let def = &self.state.entities[ix].def;
        let unknown = || {
            Error::unknown(
                &format!("field of `{}`:", def.id),
                name,
                def.fields.iter().map(|field| &*field.name),
            )
        };
        def.field_index(name).map(|index| (index, &def.fields[index])).ok_or_else(unknown)
    }
}

/// Of two values for one name the last stands, as it does when they are set.
fn values_json(values: &[(&str, Value)]) -> Json {
    let last_of_each: std::collections::BTreeMap<_, _> =
        values.iter().map(|(name, value)| (*name, value.into())).collect();
    Json::object(last_of_each)
}
