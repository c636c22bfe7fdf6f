//! Questions that only Godot has, or asks in its own way.

use godot::prelude::*;
use townclock::tools;

use super::TownclockTown;
use crate::convert::{unless_empty, vector};
use crate::records;

#[godot_api(secondary)]
impl TownclockTown {
    /// Just the `position` of [method status], for asking each frame. It is `Vector3.INF` unless the
    /// entity is in that world.
    #[func]
    fn position_in(&self, id: String, world: String) -> Vector3 {
        let town = self.town.as_ref().filter(|town| tools::is_npc(town, &id).is_some());
        let at = town.and_then(|town| town.status(&id).ok()?.exact);
        at.filter(|at| at.world == world).map_or(Vector3::INF, |at| vector(at.position))
    }

    /// Whether there is an entity or an NPC of that id.
    #[func]
    fn has_entity(&self, id: String) -> bool {
        self.ask("has_entity", |town| Ok(tools::is_npc(town, &id).is_some()))
    }

    /// Whether there is an NPC of that id.
    #[func]
    fn is_npc(&self, id: String) -> bool {
        self.ask("is_npc", |town| Ok(tools::is_npc(town, &id) == Some(true)))
    }

    /// The way between two locations for one who leaves now, or at a `moment` to come: `cost`, `length`, `minutes`
    /// with any waits, and `legs`, each a `world` and its corner `points`. It is empty if there is no way. With
    /// `npc`, it has her pace, her rights at doors and her bindings.
    #[func]
    fn route(
        &self,
        from: String,
        to: String,
        #[opt(default = "")] npc: GString,
        #[opt(default = -1)] moment: i64,
    ) -> VarDictionary {
        self.ask("route", |town| {
            let leaves = if moment == -1 { town.now() } else { townclock::Moment::from_millis(moment) };
            let found = town.route_at(leaves, unless_empty(&npc).as_deref(), &from, &to)?;
            Ok(found.map_or_else(VarDictionary::new, |found| {
                let mut fields = records::route(&found.route);
                fields.set("minutes", found.minutes);
                fields
            }))
        })
    }
}
