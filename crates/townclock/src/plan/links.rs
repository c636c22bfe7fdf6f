//! Whose days may bear on whose. NPCs with no chain of links between them can be compiled apart.

use rustc_hash::FxHashMap;

use super::Venues;
use crate::content::{Block, Condition, Content, EntityDef, Location, Placement, Reserve, Subject};
use crate::space::Position;
use crate::text::Name;

/// Something that several days may share.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Link<'a> {
    /// She may want a seat there.
    Venue(Position),
    /// She follows, meets or asks after this entity, or is carried by it, or is it.
    Entity(&'a Name),
}

/// It covers the town's own blocks, and none that a game gives in play.
pub(crate) struct Links<'a> {
    content: &'a Content,
    venues: Venues,
    /// The blocks that beats give each NPC.
    given: FxHashMap<&'a Name, Vec<&'a Block>>,
}

impl<'a> Links<'a> {
    pub fn new(content: &'a Content) -> Self {
        let mut given = FxHashMap::<_, Vec<_>>::default();
        for one in content.story.iter().flat_map(|beat| &beat.overrides) {
            given.entry(&one.npc).or_default().extend(&*one.what.blocks);
        }
        Self { content, venues: Venues::new(content), given }
    }

    /// For each entity: whether a chain of links joins it to any of these. They may be of another version of the town, if
    /// that has the same worlds, events and story.
    pub fn joined_to(&self, defs: impl IntoIterator<Item = &'a EntityDef>) -> Vec<bool> {
        let (entities, mut open) = (&self.content.entities, Vec::new());
        defs.into_iter().for_each(|def| self.for_each_link(def, |link| open.push(link)));
        let mut rows = FxHashMap::<_, Vec<_>>::default();
        for (row, def) in entities.iter().enumerate() {
            self.for_each_link(def, |link| rows.entry(link).or_default().push(row));
        }
        let mut is_joined = vec![false; entities.len()];
        while let Some(link) = open.pop() {
            for row in rows.remove(&link).unwrap_or_default() {
                if !std::mem::replace(&mut is_joined[row], true) {
                    self.for_each_link(&entities[row], |link| open.push(link));
                }
            }
        }
        is_joined
    }

    fn for_each_link(&self, def: &'a EntityDef, mut visit: impl FnMut(Link<'a>)) {
        visit(Link::Entity(&def.id));
        if let Placement::In(holder) = &def.placement {
            visit(Link::Entity(holder));
        }
        let Some(npc) = &def.npc else { return };
        let events =
            self.content.events.iter().filter(|event| event.conditions().all(|one| def.may_meet(one)));
        let schedules = npc.schedules.iter().chain(events.clone().map(|event| &event.schedule));
        let conditions =
            schedules.clone().flat_map(|schedule| &schedule.when).chain(events.flat_map(|event| &event.who));
        conditions.for_each(|condition| asked_after(condition, |id| visit(Link::Entity(id))));
        let given = self.given.get(&def.id).into_iter().flatten().copied();
        for block in schedules.flat_map(|schedule| schedule.blocks.iter()).chain(given) {
            block.escort().inspect(|escort| visit(Link::Entity(&escort.leader)));
            block.meeting.iter().for_each(|meeting| visit(Link::Entity(&meeting.npcs[0])));
            if block.reserve != Reserve::None {
                let place = |location: &'a Location| match location {
                    Location::Place(place) => Some(place),
                    Location::Binding(name) => {
                        def.bindings().find(|(bound, _)| *bound == name).map(|(_, place)| place)
                    }
                    Location::Nowhere | Location::With(_) => None,
                };
                block
                    .locations()
                    .filter_map(place)
                    .for_each(|place| visit(Link::Venue(self.venues.of(place))));
            }
        }
    }

    /// The entities that doors, walls and beats ask after. Everyone's day may depend on theirs.
    pub fn asked_after_by_the_town(&self) -> Vec<&'a Name> {
        let Content { doors, walls, story, .. } = self.content;
        let of_ways =
            doors.iter().flat_map(|door| door.conditions()).chain(walls.iter().map(|wall| &wall.when));
        let mut ids = Vec::new();
        for condition in of_ways.chain(story.iter().flat_map(|beat| beat.until.iter().chain([&beat.when]))) {
            asked_after(condition, |id| ids.push(id));
        }
        ids
    }
}

fn asked_after<'a>(condition: &'a Condition, mut visit: impl FnMut(&'a Name)) {
    condition.for_each_leaf(&mut |leaf| {
        if let Condition::Test(Subject::Where(test), ..) = leaf {
            visit(&test.npc);
        }
    });
}
