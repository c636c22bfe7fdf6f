//! The NPCs who matter to the offsets in one observed world, and their shifts at the two keys around now.
//!
//! They are the puppets, and all who are near to being one, so that an offset does not depend on where an observer's edge is.

use super::arrange::Arranger;
use super::companions::Companions;
use super::member::Member;
use super::sighting::Key;
use crate::content::Speed;
use crate::live::Town;
use crate::live::at::to_floats;
use crate::live::presence::Circle;
use crate::space::{Floor, Obstacles, Point, UNIT, WorldId};
use crate::state::EntityIx;
use crate::time::{MINUTE, Moment};

/// How far beyond an observer's radius people count.
const MARGIN: u64 = 14 * UNIT as u64;
/// How much of that the observers may use up by moving, before people are gathered again.
const SLACK: u64 = 4 * UNIT as u64;

#[derive(Clone, Debug)]
pub(super) struct Neighbourhood {
    world: WorldId,
    /// The milliseconds between keys.
    interval: i64,
    /// The latest key that is no later than the last update.
    key: Option<Moment>,
    /// In order of row.
    members: Vec<Member>,
    /// How far the observers had moved when the members were gathered.
    travelled: u64,
    found: Vec<EntityIx>,
    arranger: Arranger,
    companions: Companions,
}

/// The milliseconds that a cell or a unit of a world takes to walk.
pub(super) fn key_interval(town: &Town, world: WorldId, pace: Speed) -> i64 {
    pace.time_for(town.content.atlas.terrain(world).scale).clamp(1, 60 * MINUTE)
}

impl Neighbourhood {
    pub fn new(town: &Town, world: WorldId, pace: Speed) -> Self {
        let interval = key_interval(town, world, pace);
        let (members, found, arranger, companions) = Default::default();
        Self { world, interval, key: None, members, travelled: 0, found, arranger, companions }
    }

    pub fn world(&self) -> WorldId {
        self.world
    }

    pub fn update(&mut self, town: &Town, blocked: &Obstacles, touched: &[EntityIx], is_same_ground: bool) {
        let (key, keys) = self.keys(town);
        let is_next = self.key == Some(key.plus_millis(-self.interval));
        let is_kept = (self.key == Some(key) || is_next)
            && is_same_ground
            && town.presence.travelled.abs_diff(self.travelled) <= SLACK;
        if is_next {
            self.members.iter_mut().for_each(Member::pass_key);
        }
        if !is_same_ground {
            self.members.iter_mut().for_each(Member::forget_ground);
        }
        self.key = Some(key);
        let known = &keys[..if is_next { 1 } else { 2 }];
        let first_unknown = if self.take_in(town, touched, known, is_kept) { known.len() } else { 0 };
        if first_unknown < keys.len() {
            self.gather(town, touched);
        }
        let floor = Floor::new(&town.content.atlas, self.world, blocked);
        for (side, key) in keys.iter().enumerate().skip(first_unknown) {
            self.arranger.arrange(key, floor, &mut self.members, side);
            self.companions.find(&self.members);
        }
    }

    /// As [`update`](Self::update), for just these NPCs, each with whether she is drawn. They are in order of row.
    pub fn arrange_only(
        &mut self,
        town: &Town,
        blocked: &Obstacles,
        npcs: impl IntoIterator<Item = (EntityIx, bool)>,
    ) {
        self.members = npcs.into_iter().map(|(ix, is_drawn)| Member::new(ix, is_drawn)).collect();
        let floor = Floor::new(&town.content.atlas, self.world, blocked);
        for (side, key) in self.keys(town).1.iter().enumerate() {
            self.arranger.arrange(key, floor, &mut self.members, side);
            self.companions.find(&self.members);
        }
    }

    /// The time of the key before now, and that key with the next.
    fn keys<'a>(&self, town: &'a Town) -> (Moment, [Key<'a>; 2]) {
        let first = Moment(town.now().0 - town.now().0 % self.interval);
        (
            first,
            [first, first.plus_millis(self.interval)]
                .map(|time| Key::new(town, self.world, time, self.interval)),
        )
    }

    pub fn list_offsets(
        &mut self,
        town: &Town,
        blocked: &Obstacles,
        offsets: &mut Vec<(EntityIx, [f64; 3])>,
    ) {
        let floor = Floor::new(&town.content.atlas, self.world, blocked);
        let part = ((town.now().0 % self.interval) << Member::PART_BITS) / self.interval;
        self.companions.place(town, (self.world, floor), &mut self.members, part);
        for (index, member) in self.members.iter_mut().enumerate().filter(|(_, member)| member.is_drawn) {
            let mut offset = member.offset(town, floor, part);
            if let Some(drawn) = self.companions.drawn(index)
                && let Some(position) = member.position_in(self.world, town)
                // A tiling's conversions round, which must not give an offset to someone who is alone.
                && drawn != floor.terrain().in_plan(position.plus(offset))
            {
                offset = floor.terrain().out_of_plan(drawn).minus(position);
            }
            if offset != Point::default() {
                offsets.push((member.ix, to_floats(offset)));
            }
        }
    }

    /// Notes who has a puppet. Returns whether the shifts at these keys are still right, if they `are_right` otherwise.
    fn take_in(&mut self, town: &Town, touched: &[EntityIx], keys: &[Key], mut are_right: bool) -> bool {
        for &ix in touched {
            match self.members.binary_search_by_key(&ix, |member| member.ix) {
                Ok(index) => {
                    let is_drawn = self.is_drawn(town, ix);
                    let member = &mut self.members[index];
                    member.touch(is_drawn);
                    are_right = are_right
                        && keys.iter().zip(&member.sightings).all(|(key, seen)| key.sighting(ix) == *seen);
                }
                Err(_) => are_right = are_right && !self.is_near(town, ix, MARGIN - SLACK),
            }
        }
        are_right
    }

    fn gather(&mut self, town: &Town, touched: &[EntityIx]) {
        let (presence, mut found) = (&town.presence, std::mem::take(&mut self.found));
        self.travelled = presence.travelled;
        found.extend(touched);
        // An entity's appointments come no later than she could reach an observer's edge, or another world.
        presence.by_travel.list_until(presence.travelled.saturating_add(MARGIN), &mut found);
        presence.by_time.list_until(town.now().plus_millis(2 * self.interval), &mut found);
        let mut members = std::mem::take(&mut self.members);
        found.retain(|ix| members.binary_search_by_key(ix, |member| member.ix).is_err());
        found.sort_unstable();
        found.dedup();
        members.retain(|member| member.is_drawn || self.is_near(town, member.ix, MARGIN));
        let kept = members.len();
        let newcomers = found.drain(..).filter(|&ix| self.is_near(town, ix, MARGIN));
        members.extend(newcomers.map(|ix| Member::new(ix, self.is_drawn(town, ix))));
        if members.len() > kept {
            members.sort_by_key(|member| member.ix);
        }
        (self.members, self.found) = (members, found);
    }

    /// What has no day has no offset.
    fn is_drawn(&self, town: &Town, ix: EntityIx) -> bool {
        town.presence.puppets.get(&ix).is_some_and(|&(_, world)| world == self.world)
            && town.plans.day(ix).is_some()
    }

    /// Whether she may be within `margin` of what is observed at one of the two keys. It opens no day.
    fn is_near(&self, town: &Town, ix: EntityIx, margin: u64) -> bool {
        let Some(day) = town.plans.day(ix) else { return false };
        let (context, terrain) = (town.context(), town.content.atlas.terrain(self.world));
        let times @ [_, first, last] = [0, -2 * self.interval - 1, 2 * self.interval]
            .map(|millis| town.now().plus_millis(millis).max(Moment::START));
        let is_covered = |point| {
            let mut areas = town.presence.observers.values().filter(|area| area.world == self.world);
            let holds = |Circle { centre, radius }| {
                centre.is_within(terrain.drawn(point), radius + radius / 10 + margin)
            };
            areas.any(|area| area.circle.is_none_or(holds))
        };
        let is_near_at = |time| {
            day.point(context, time).is_none_or(|(world, point)| world != self.world || is_covered(point))
        };
        day.first_in(context, &[self.world], first).is_some_and(|time| time <= last)
            && times.into_iter().any(is_near_at)
    }
}
