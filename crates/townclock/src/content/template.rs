//! Templates: what NPCs have in common, stored once.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::EntityDef;
use crate::digest::stable_hash;
use crate::text::{Json, Name};

#[derive(Debug)]
pub(crate) struct Template {
    /// Its fields, with those that it inherits. An NPC that is made in play is read against these.
    pub json: Json,
    /// It is read as an NPC would be. Its NPCs share whichever parts of this they do not change.
    pub def: EntityDef,
}
stable_hash!(Template { def } except { json });

#[derive(Clone, Debug, Default)]
pub(crate) struct Templates(pub BTreeMap<Name, Arc<Template>>);
stable_hash!(Templates, |all, hasher| all.0.values().for_each(|one| one.stable_hash(hasher)));
