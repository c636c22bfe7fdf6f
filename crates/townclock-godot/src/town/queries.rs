//! What a game asks its town. Asking changes nothing.

use godot::prelude::*;

use super::TownclockTown;
use crate::convert::{texts, variant, variants, vector};
use crate::records;
use crate::status::TownclockStatus;

#[godot_api(secondary)]
impl TownclockTown {
    /// Where an NPC or another entity is now, and doing what.
    #[func]
    fn status(&self, id: String) -> Option<Gd<TownclockStatus>> {
        self.ask("status", |town| Ok(Some(TownclockStatus::of(town.status(&id)?))))
    }

    /// Just the `position` of [method status], for asking each frame. It is `Vector3.INF` unless the
    /// entity is in that world.
    #[func]
    fn position_in(&self, id: String, world: String) -> Vector3 {
        let at = self.town.as_ref().and_then(|town| town.status(&id).ok()?.exact);
        at.filter(|at| at.world == world).map_or(Vector3::INF, |at| vector(at.position))
    }

    /// Whether there is an entity or an NPC of that id.
    #[func]
    fn has_entity(&self, id: String) -> bool {
        self.ask("has_entity", |town| Ok(town.status(&id).is_ok()))
    }

    /// The id of every world.
    #[func]
    fn worlds(&self) -> PackedStringArray {
        self.ask("worlds", |town| Ok(texts(town.content().worlds())))
    }

    /// The id of every entity, NPCs included.
    #[func]
    fn entities(&self) -> PackedStringArray {
        self.ask("entities", |town| Ok(texts(town.entities())))
    }

    /// The id of every NPC.
    #[func]
    fn npcs(&self) -> PackedStringArray {
        self.ask("npcs", |town| Ok(texts(town.npcs())))
    }

    /// The ids of the entities that this one holds, in the order given.
    #[func]
    fn inventory(&self, id: String) -> PackedStringArray {
        self.ask("inventory", |town| Ok(texts(town.inventory(&id)?)))
    }

    /// The names of the holds on an NPC, oldest first.
    #[func]
    fn holds(&self, npc: String) -> PackedStringArray {
        self.ask("holds", |town| Ok(texts(town.holds(&npc)?)))
    }

    /// A fact's value: a bool, a float or a String.
    #[func]
    fn fact(&self, name: String) -> Variant {
        self.ask("fact", |town| Ok(variant(town.fact(&name)?)))
    }

    /// Every fact and its value.
    #[func]
    fn facts(&self) -> VarDictionary {
        self.ask("facts", |town| Ok(variants(town.facts())))
    }

    /// The value of one of the fields in an entity's `state`: a bool, a float or a String.
    #[func]
    fn field(&self, id: String, name: String) -> Variant {
        self.ask("field", |town| Ok(variant(town.field(&id, &name)?)))
    }

    /// Every field of an entity and its value.
    #[func]
    fn fields(&self, id: String) -> VarDictionary {
        self.ask("fields", |town| Ok(variants(town.fields(&id)?)))
    }

    /// The ids of the story beats that are active.
    #[func]
    fn active_beats(&self) -> PackedStringArray {
        self.ask("active_beats", |town| Ok(texts(town.active_beats())))
    }

    /// An NPC's compiled day. Each step has the moments `start` and `end`; `state`, `source`, `schedule`,
    /// `block`, `activity`, `place` and `spot` as in [TownclockStatus]; `lost_seat` and `roaming`; and
    /// `from` and `to`, each a `world` and a `position`, or empty while she is absent.
    #[func]
    fn day(&self, npc: String) -> Array<VarDictionary> {
        self.ask("day", |town| Ok(town.day(&npc)?.map(|step| records::step(&step)).collect()))
    }

    /// The shortest way between two locations: `cost`, `length`, `minutes`, and `legs`, each a `world` and
    /// its corner `points`. It is empty if there is no way. With `npc`, it has her pace, her rights at doors
    /// and her bindings.
    #[func]
    fn route(&self, from: String, to: String, #[opt(default = "")] npc: GString) -> VarDictionary {
        self.ask("route", |town| {
            let npc = npc.to_string();
            let npc = Some(npc.as_str()).filter(|npc| !npc.is_empty());
            let route = npc.map_or_else(|| town.route(&from, &to), |npc| town.route_for(npc, &from, &to))?;
            let speed = town.speed(npc)?;
            Ok(route.map_or_else(VarDictionary::new, |route| {
                let mut fields = records::route(&route);
                fields.set("minutes", route.length / speed);
                fields
            }))
        })
    }

    /// The whole of the walk that an NPC is on, as [method route] gives it but for `minutes`. It is
    /// empty if she stands.
    #[func]
    fn current_route(&self, npc: String) -> VarDictionary {
        self.ask("current_route", |town| {
            Ok(town.current_route(&npc)?.map(|route| records::route(&route)).unwrap_or_default())
        })
    }

    /// An NPC's pace, or with none the town's, in distance a game minute. A block may set another.
    #[func]
    fn speed(&self, #[opt(default = "")] npc: GString) -> f64 {
        let npc = npc.to_string();
        self.ask("speed", |town| Ok(town.speed(Some(npc.as_str()).filter(|npc| !npc.is_empty()))?))
    }

    /// Whether a location exists, and an NPC could stand there.
    #[func]
    fn can_stand(&self, at: String) -> bool {
        self.ask("can_stand", |town| Ok(town.route(&at, &at).is_ok()))
    }
}
