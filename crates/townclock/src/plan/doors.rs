//! Which portals are closed to whom, and which walls stand, as the state now stands.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::Context;
use crate::space::{Obstacles, PortalId, RoutingState};
use crate::state::{ConditionContext, Entity};
use crate::text::Name;

/// Works out each walker's routing state, and caches it by her tags.
#[derive(Clone)]
pub(crate) struct Doors {
    common: Arc<RoutingState>,
    personal: Vec<PortalId>,
    /// A door's condition reads the walker's fields, so walkers with the same tags may differ.
    reads_fields: bool,
    by_tags: HashMap<Box<[Name]>, Arc<RoutingState>>,
}

/// The obstacles last worked out, with the walls and the blocked cells that they came from. Every command asks for
/// them, and they seldom change.
#[derive(Debug, Default)]
pub(super) struct WallCache(Mutex<(Vec<usize>, Obstacles, Obstacles)>);

impl WallCache {
    pub fn obstacles(&self, Context { content, state, .. }: Context) -> Obstacles {
        let scope = ConditionContext::of_town(content, state);
        let standing =
            Vec::from_iter((0..content.walls.len()).filter(|&wall| content.walls[wall].when.holds(&scope)));
        if standing.is_empty() {
            return state.blocked.clone();
        }
        let (walls, blocked, both) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if (&*walls, &*blocked) != (&standing, &state.blocked) {
            let sites = standing.iter().flat_map(|&wall| &content.walls[wall].sites).copied();
            *both = sites.chain(state.blocked.iter()).collect();
            (*walls, *blocked) = (standing, state.blocked.clone());
        }
        both.clone()
    }
}

impl Doors {
    /// `locked` lists the portals that have a condition, in order.
    pub(super) fn new(
        context @ Context { content, state, .. }: Context,
        locked: &[PortalId],
        walls: &WallCache,
    ) -> Self {
        let (mut closed, mut personal, mut reads_fields) = (Vec::new(), Vec::new(), false);
        for &portal in locked {
            let door = content.doors[portal.0 as usize].traits();
            let Some(when) = door.lock else { continue };
            reads_fields |= door.reads_own_fields;
            if door.is_personal {
                personal.push(portal);
            } else if !when.holds(&ConditionContext::of_town(content, state)) {
                closed.push(portal);
            }
        }
        let common = Arc::new(RoutingState { closed: closed.into(), blocked: walls.obstacles(context) });
        Self { common, personal, reads_fields, by_tags: HashMap::new() }
    }

    /// Returns the routing state in which only the doors that are shut to everyone are shut.
    pub fn common(&self) -> &Arc<RoutingState> {
        &self.common
    }

    /// The locks that look at the walker.
    pub(super) fn personal(&self) -> &[PortalId] {
        &self.personal
    }

    /// Returns a walker's routing state. `None` stands for a walker with no tags and no fields.
    pub fn routing(
        &mut self,
        Context { content, state, .. }: Context,
        walker: Option<&Entity>,
    ) -> Arc<RoutingState> {
        if self.personal.is_empty() {
            return self.common.clone();
        }
        let tags = walker.map_or(&[][..], |walker| &walker.def.tags);
        if let Some(routing) = self.by_tags.get(tags) {
            return routing.clone();
        }
        let mut scope = ConditionContext::of_town(content, state);
        scope.who = walker;
        let is_refused = |portal: &&PortalId| {
            content.doors[portal.0 as usize].when.as_ref().is_some_and(|when| !when.holds(&scope))
        };
        let refused = self.personal.iter().filter(is_refused);
        let mut closed: Vec<PortalId> = self.common.closed.iter().chain(refused).copied().collect();
        closed.sort();
        let routing = Arc::new(RoutingState { closed: closed.into(), blocked: self.common.blocked.clone() });
        if !self.reads_fields {
            self.by_tags.insert(tags.into(), routing.clone());
        }
        routing
    }
}
