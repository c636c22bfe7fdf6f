//! Which portals are closed to whom, as the state now stands.

use std::collections::HashMap;
use std::sync::Arc;

use crate::content::{Condition, Content, Subject};
use crate::space::{PortalId, Ways};
use crate::state::{Entity, Situation, State};
use crate::text::Name;

pub(crate) struct Doors<'a> {
    content: &'a Content,
    state: &'a State,
    /// Closed to everyone.
    common: Arc<Ways>,
    /// Locks that look at the walker.
    personal: Vec<(PortalId, &'a Condition)>,
    /// Some lock reads a field of hers, so walkers with the same tags may differ.
    reads_fields: bool,
    by_tags: HashMap<&'a [Name], Arc<Ways>>,
}

impl<'a> Doors<'a> {
    /// `locked` lists the portals that have a condition, in order.
    pub fn new(content: &'a Content, state: &'a State, locked: &[PortalId]) -> Self {
        let (mut closed, mut personal, mut reads_fields) = (Vec::new(), Vec::new(), false);
        for &portal in locked {
            let Some(when) = &content.doors[portal.0 as usize].when else { continue };
            let (mut by_tag, mut by_field) = (false, false);
            when.for_each_leaf(&mut |leaf| {
                by_tag |= matches!(leaf, Condition::Tag(..));
                by_field |= matches!(leaf, Condition::Test(Subject::OwnField(_), ..));
            });
            reads_fields |= by_field;
            if by_tag || by_field {
                personal.push((portal, when));
            } else if !when.holds(&Situation::of_town(content, state)) {
                closed.push(portal);
            }
        }
        let common = Arc::new(Ways { closed: closed.into(), blocked: state.blocked.clone() });
        Self { content, state, common, personal, reads_fields, by_tags: HashMap::new() }
    }

    /// For a walker, or for nobody in particular: one with no tags and no fields.
    pub fn ways(&mut self, walker: Option<&'a Entity>) -> Arc<Ways> {
        if self.personal.is_empty() {
            return self.common.clone();
        }
        let tags = walker.map_or(&[][..], |walker| &walker.def.tags);
        if let Some(ways) = self.by_tags.get(tags) {
            return ways.clone();
        }
        let mut situation = Situation::of_town(self.content, self.state);
        situation.who = walker;
        let refused =
            self.personal.iter().filter(|(_, when)| !when.holds(&situation)).map(|(portal, _)| portal);
        let mut closed: Vec<PortalId> = self.common.closed.iter().chain(refused).copied().collect();
        closed.sort();
        let ways = Arc::new(Ways { closed: closed.into(), blocked: self.state.blocked.clone() });
        if !self.reads_fields {
            self.by_tags.insert(tags, ways.clone());
        }
        ways
    }
}
