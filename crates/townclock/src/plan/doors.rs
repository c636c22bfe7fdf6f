//! Which portals are closed to whom, as the state now stands.

use std::collections::HashMap;
use std::sync::Arc;

use super::Context;
use crate::content::{Condition, Subject};
use crate::space::{PortalId, Ways};
use crate::state::{Entity, Situation};
use crate::text::Name;

#[derive(Clone)]
pub(crate) struct Doors {
    common: Arc<Ways>,
    personal: Vec<PortalId>,
    /// Some lock reads a field of hers, so walkers with the same tags may differ.
    reads_fields: bool,
    by_tags: HashMap<Box<[Name]>, Arc<Ways>>,
}

impl Doors {
    /// `locked` lists the portals that have a condition, in order.
    pub fn new(Context { content, state, .. }: Context, locked: &[PortalId]) -> Self {
        let (mut closed, mut personal, mut reads_fields) = (Vec::new(), Vec::new(), false);
        for &portal in locked {
            let Some(when) = &content.doors[portal.0 as usize].when else { continue };
            reads_fields |= when.has_leaf(|leaf| matches!(leaf, Condition::Test(Subject::OwnField(_), ..)));
            if when.looks_at_walker() {
                personal.push(portal);
            } else if !when.holds(&Situation::of_town(content, state)) {
                closed.push(portal);
            }
        }
        let common = Arc::new(Ways { closed: closed.into(), blocked: state.blocked.clone() });
        Self { common, personal, reads_fields, by_tags: HashMap::new() }
    }

    /// With the doors that are closed to everyone.
    pub fn common(&self) -> &Arc<Ways> {
        &self.common
    }

    /// The locks that look at the walker.
    pub(super) fn personal(&self) -> &[PortalId] {
        &self.personal
    }

    /// For a walker, or for nobody in particular: one with no tags and no fields.
    pub fn ways(&mut self, Context { content, state, .. }: Context, walker: Option<&Entity>) -> Arc<Ways> {
        if self.personal.is_empty() {
            return self.common.clone();
        }
        let tags = walker.map_or(&[][..], |walker| &walker.def.tags);
        if let Some(ways) = self.by_tags.get(tags) {
            return ways.clone();
        }
        let mut situation = Situation::of_town(content, state);
        situation.who = walker;
        let is_refused = |portal: &&PortalId| {
            content.doors[portal.0 as usize].when.as_ref().is_some_and(|when| !when.holds(&situation))
        };
        let refused = self.personal.iter().filter(is_refused);
        let mut closed: Vec<PortalId> = self.common.closed.iter().chain(refused).copied().collect();
        closed.sort();
        let ways = Arc::new(Ways { closed: closed.into(), blocked: state.blocked.clone() });
        if !self.reads_fields {
            self.by_tags.insert(tags.into(), ways.clone());
        }
        ways
    }
}
