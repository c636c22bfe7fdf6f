//! Observers, puppets and the dots of a map.

use godot::prelude::*;
use townclock::{Observer, Puppet, Town};

use super::TownclockTown;
use crate::convert::{position, record, texts, vector};

/// An observer, kept to be declared again.
pub(super) struct View {
    world: String,
    circle: Option<([f64; 3], f64)>,
}

impl View {
    pub fn observer(&self) -> Observer<'_> {
        let whole = Observer::of(&self.world);
        self.circle.map_or(whole, |(centre, radius)| whole.within(centre, radius))
    }
}

#[godot_api(secondary)]
impl TownclockTown {
    /// Declares an observer of a world, or moves the one of that id. Entities there get puppets: all of
    /// them, or those within a `radius` of 0 or more. A [TownclockLevel] does this for its own world.
    #[func]
    fn observe(
        &mut self,
        id: String,
        world: String,
        #[opt(default = Vector3::ZERO)] position: Vector3,
        #[opt(default = -1.0)] radius: f64,
    ) -> bool {
        let circle = (radius >= 0.0 || radius.is_nan()).then(|| (self::position(position), radius));
        let view = View { world, circle };
        let is_done = self.tell("observe", |town| Ok(town.observe(&id, view.observer())?));
        if is_done {
            self.views.insert(id, view);
        }
        is_done
    }

    /// Ends an observer.
    #[func]
    fn unobserve(&mut self, id: String) -> bool {
        // The town does not know an observer whose world an edit has taken away.
        let was_declared = self.views.remove(&id).is_some();
        self.tell("unobserve", |town| {
            Ok(town.unobserve(&id).or_else(|error| was_declared.then_some(()).ok_or(error))?)
        })
    }

    /// Whether there is an observer of that id.
    #[func]
    fn is_observing(&self, id: String) -> bool {
        self.views.contains_key(&id)
    }

    /// The id of every observer.
    #[func]
    fn observers(&self) -> PackedStringArray {
        texts(self.views.keys().map(String::as_str))
    }

    /// Has an NPC yield all her events even with no puppet, or stops that.
    #[func]
    fn follow(&mut self, npc: String, #[opt(default = true)] is_followed: bool) -> bool {
        let is_done = self.tell("follow", |town| Ok(town.follow(&npc, is_followed)?));
        if is_done && is_followed {
            self.followed.insert(npc);
        } else {
            self.followed.remove(&npc);
        }
        is_done
    }

    /// The ids of the entities that have puppets in a world.
    #[func]
    fn puppet_ids(&self, world: String) -> PackedStringArray {
        texts(self.puppets_in(&world).map(|puppet| puppet.id))
    }

    /// Where to draw those, in the same order and the town's coordinates: all a frame needs for a crowd. Each is
    /// the true position plus [method offset_of].
    #[func]
    fn puppet_positions(&self, world: String) -> PackedVector3Array {
        self.puppets_in(&world).map(|puppet| vector(puppet.drawn_position())).collect()
    }

    /// How far from its true position an entity's puppet is drawn, so that it is not inside another, in the town's
    /// coordinates. It is zero if it has no puppet, or [member spaces_puppets] is off. A body that follows it must
    /// take it off again before it gives its position to [method place] or [method resync].
    #[func]
    fn offset_of(&self, id: String) -> Vector3 {
        self.ask("offset_of", |town| Ok(vector(town.offset(&id)?)))
    }

    /// The NPCs who are in an overworld with no puppet, for a map: `ids`, and `positions` in the same order.
    #[func]
    fn dots(&self, world: String) -> VarDictionary {
        self.ask("dots", |town| {
            let dots = town.dots().filter(|(_, at)| at.world == world);
            let (ids, positions): (Vec<_>, Vec<_>) = dots.map(|(id, at)| (id, vector(at.position))).unzip();
            let positions = PackedVector3Array::from(positions);
            Ok(record([("ids", texts(ids).to_variant()), ("positions", positions.to_variant())]))
        })
    }

    /// How far a scheduled NPC's puppet was from her when it last wrote back with [method place], in the
    /// town's coordinates. It is zero if it has not.
    #[func]
    fn drift(&self, npc: String) -> Vector3 {
        self.ask("drift", |town| Ok(town.drift(&npc)?.map(vector).unwrap_or_default()))
    }
}

impl TownclockTown {
    fn puppets_in<'a>(&'a self, world: &'a str) -> impl Iterator<Item = Puppet<'a>> {
        self.town.iter().flat_map(Town::puppets).filter(move |puppet| puppet.at.world == world)
    }
}
