//! Setting facts and fields.

use crate::Error;
use crate::content::{FactId, Value, Variable};
use crate::live::Town;
use crate::live::replan::Jobs;
use crate::state::{EntityIx, VariableRef, Write};

pub(crate) fn set(town: &mut Town, values: &[(&str, Value)], id: Option<&str>) -> Result<(), Error> {
    let Some(id) = id else { return town.write(town.fact_writes(values.iter().cloned())?) };
    let ix = town.state.entities.named(id)?;
    let writes = values.iter().map(|(name, value)| {
        let (index, field) = town.field_named(ix, name)?;
        field.accepts(value).map(|()| (VariableRef::Field(ix, index), value.clone()))
    });
    town.write(writes.collect::<Result<_, _>>()?)
}

impl Town {
    pub(crate) fn fact_writes<'a>(
        &self,
        values: impl Iterator<Item = (&'a str, Value)>,
    ) -> Result<Vec<Write>, Error> {
        let write = |(name, value)| {
            let fact = self.fact_named(name)?;
            self.content.facts[fact.0 as usize].accepts(&value).map(|()| (VariableRef::Fact(fact), value))
        };
        values.map(write).collect()
    }

    /// As [`fact_writes`](Self::fact_writes), but a name may also be `npc.ID.FIELD`, as in a beat's `set`.
    pub(crate) fn named_writes<'a>(
        &self,
        values: impl Iterator<Item = (&'a str, Value)>,
    ) -> Result<Vec<Write>, Error> {
        let write = |(name, value): (&str, Value)| {
            let (target, variable) = match self.content.field_path(name) {
                Some((id, field)) => {
                    let ix = self.state.entities.named(id)?;
                    self.field_named(ix, field)
                        .map(|(index, field)| (VariableRef::Field(ix, index), field))?
                }
                None if self.content.fact_id(name).is_none() && self.is_bare_field_path(name) => {
                    return Err(Error::unknown("fact", name, [&*format!("npc.{name}")]));
                }
                None => self
                    .fact_named(name)
                    .map(|id| (VariableRef::Fact(id), &self.content.facts[id.0 as usize]))?,
            };
            variable.accepts(&value).map(|()| (target, value))
        };
        values.map(write).collect()
    }

    pub(crate) fn write(&mut self, writes: Vec<Write>) -> Result<(), Error> {
        let settled = self.state.settle(&self.content, writes)?;
        let mut jobs = Jobs::new();
        self.tell_story(&settled, &mut jobs);
        self.find_affected(self.subjects_changed(&settled), &mut jobs);
        self.recompile(jobs);
        Ok(())
    }

    /// Whether it is `ID.FIELD`, with no `npc.` before it.
    fn is_bare_field_path(&self, name: &str) -> bool {
        name.rsplit_once('.').is_some_and(|(id, _)| self.state.entities.find(id).is_some())
    }

    pub(crate) fn fact_named(&self, name: &str) -> Result<FactId, Error> {
        self.content
            .fact_id(name)
            .ok_or_else(|| Error::unknown("fact", name, self.content.facts.iter().map(|fact| &*fact.name)))
    }

    pub(crate) fn field_named(&self, ix: EntityIx, name: &str) -> Result<(usize, &Variable), Error> {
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
