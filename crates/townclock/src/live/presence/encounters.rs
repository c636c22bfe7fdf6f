//! When two puppets meet and part.
//!
//! Nobody is polled. Each puppet is on a short straight stretch, which is filed by the squares of the plan that it
//! touches. When she begins another, the instant at which she will meet or leave each neighbour is worked out, and the
//! clock stops there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use crate::live::queue::EntityQueue;
use crate::live::{Event, EventKind, Town};
use crate::plan::Stretch;
use crate::space::{Point, UNIT, WorldId};
use crate::state::EntityIx;
use crate::text::Name;
use crate::time::Moment;

/// Which puppets are together, and when that will next change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Encounters {
    /// Each pair that has met, in both orders, with whether that order is its events'. They are ids, since a load may
    /// move entities to other rows.
    together: BTreeMap<(Name, Name), bool>,
    /// Those who may have come, or changed their plans, since the last report.
    touched: Vec<EntityIx>,
    courses: FxHashMap<EntityIx, Course>,
    squares: FxHashMap<Square, Vec<EntityIx>>,
    course_ends: EntityQueue<Moment>,
    changes: BinaryHeap<Reverse<Change>>,
    courses_begun: u64,
}

type Square = (WorldId, i64, i64);

/// A stretch that is no longer than a square is wide.
#[derive(Clone, Debug)]
struct Course {
    stretch: Stretch,
    world: WorldId,
    /// In plan coordinates.
    ends: [Point; 2],
    serial: u64,
}

/// Two will meet or part, if they are still on the courses of these serials.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    time: Moment,
    pair: [EntityIx; 2],
    serials: [u64; 2],
}

impl Encounters {
    pub fn next_appointment(&self) -> Option<Moment> {
        self.course_ends.next().into_iter().chain(self.changes.peek().map(|change| change.0.time)).min()
    }

    /// Keeps only who is with whom, so that the next report tells what has changed since.
    pub fn forget_courses(&mut self) {
        *self = Self { together: std::mem::take(&mut self.together), ..Self::default() };
    }

    /// The events that part every pair, for a town whose puppets are all about to go.
    pub fn partings(&self, time: Moment) -> impl Iterator<Item = Event> {
        let pairs = self.together.iter().filter(|(_, is_first)| **is_first).map(|(pair, _)| pair.clone());
        pairs.map(move |(id, other)| Event { time, id, kind: EventKind::Parted { other } })
    }

    fn partners<'a>(&'a self, id: &'a Name) -> impl Iterator<Item = &'a Name> {
        let from = (!self.together.is_empty()).then(|| self.together.range((id.clone(), Name::default())..));
        from.into_iter().flatten().take_while(move |((own, _), _)| own == id).map(|((_, other), _)| other)
    }

    fn end_course(&mut self, ix: EntityIx, distance: u64) {
        let Some(course) = self.courses.remove(&ix) else { return };
        self.course_ends.set(ix, None);
        for square in course.squares(distance, 0) {
            let Some(members) = self.squares.get_mut(&square) else { continue };
            members.retain(|&member| member != ix);
            if members.is_empty() {
                self.squares.remove(&square);
            }
        }
    }

    fn begin_course(&mut self, ix: EntityIx, course: Course, distance: u64) {
        course.squares(distance, 0).for_each(|square| self.squares.entry(square).or_default().push(ix));
        self.course_ends.set(ix, Some(course.stretch.during.end).filter(|&end| end != Moment::NEVER));
        self.courses.insert(ix, course);
        self.courses_begun += 1;
    }
}

impl Course {
    fn new(town: &Town, ix: EntityIx, distance: u64) -> Option<Self> {
        let now = town.now();
        let mut stretch = Stretch::new(&town.plans, town.context(), ix, now);
        let world = stretch.world()?;
        let ends = |stretch: &Stretch| {
            [now, stretch.during.end.plus_millis(-1)]
                .map(|time| town.content.atlas.terrain(world).in_plan(stretch.point(time)))
        };
        let [from, to] = ends(&stretch);
        let parts = from.distance(to).div_ceil(square_width(distance) as u64) as i64;
        if parts > 1 {
            stretch.during.end = now.plus_millis(((stretch.during.end.0 - now.0) / parts).max(1));
        }
        Some(Self { ends: ends(&stretch), stretch, world, serial: town.presence.encounters.courses_begun })
    }

    /// The squares that it comes within `margin` of.
    fn squares(&self, distance: u64, margin: u64) -> impl Iterator<Item = Square> + use<> {
        let (world, [from, to], width) = (self.world, self.ends, square_width(distance));
        let span = move |one: i64, other: i64| {
            (one.min(other) - margin as i64).div_euclid(width)
                ..=(one.max(other) + margin as i64).div_euclid(width)
        };
        span(from.x, to.x).flat_map(move |x| span(from.y, to.y).map(move |y| (world, x, y)))
    }
}

fn square_width(distance: u64) -> i64 {
    (2 * distance as i64).max(2 * UNIT)
}

/// It is farther than they meet at, so that two on the edge do not meet and part over and over.
fn parting_distance(distance: u64) -> u64 {
    distance + distance / 4
}

impl Town {
    pub(super) fn touch_encounters(&mut self, entities: &[EntityIx]) {
        if self.content.meet_distance.is_some() {
            self.presence.encounters.touched.extend(entities);
        }
    }

    /// Parts a puppet that is about to go from all whom it is with.
    pub(crate) fn end_encounters(&mut self, ix: EntityIx, id: &Name) {
        if let Some(distance) = self.content.meet_distance {
            self.presence.encounters.end_course(ix, distance);
        }
        for other in Vec::from_iter(self.presence.encounters.partners(id).cloned()) {
            meet_or_part(self, [id, &other]);
        }
    }

    /// Reports who meets and who parts at this instant. It must follow each change to puppets or to their days.
    pub(in crate::live) fn report_encounters(&mut self) {
        let Some(distance) = self.content.meet_distance.filter(|_| !self.clock.is_jumping) else { return };
        let (now, mut renewed) = (self.now(), std::mem::take(&mut self.presence.encounters.touched));
        renewed.extend(self.presence.encounters.course_ends.take_due(now));
        renewed.sort_unstable();
        renewed.dedup();
        renewed.retain(|&ix| renew_course(self, ix, distance));
        let mut neighbours = Vec::new();
        for ix in renewed.drain(..) {
            list_neighbours(self, ix, distance, &mut neighbours);
            neighbours
                .drain(..)
                .for_each(|other| book_change(self, [ix.min(other), ix.max(other)], distance));
        }
        self.presence.encounters.touched = renewed;
        while let Some(Change { pair, serials, .. }) = take_change(&mut self.presence.encounters, now) {
            if pair.map(|ix| self.presence.encounters.courses.get(&ix).map(|course| course.serial))
                == serials.map(Some)
            {
                let ids = pair.map(|ix| self.state.entities[ix].id().clone());
                meet_or_part(self, ids.each_ref());
                book_change(self, pair, distance);
            }
        }
    }
}

fn take_change(encounters: &mut Encounters, now: Moment) -> Option<Change> {
    encounters.changes.peek().filter(|change| change.0.time <= now)?;
    encounters.changes.pop().map(|change| change.0)
}

/// Returns whether she is on a new one.
fn renew_course(town: &mut Town, ix: EntityIx, distance: u64) -> bool {
    let holds = |course: &Course| course.stretch.holds(&town.plans, town.context(), ix, town.now());
    if !town.presence.has_puppet(ix) || town.presence.encounters.courses.get(&ix).is_some_and(holds) {
        return false;
    }
    town.presence.encounters.end_course(ix, distance);
    let course = Course::new(town, ix, distance);
    course.map(|course| town.presence.encounters.begin_course(ix, course, distance)).is_some()
}

/// Lists those whom she may meet or leave. Of two, only the one with the newer course lists the other.
fn list_neighbours(town: &Town, ix: EntityIx, distance: u64, neighbours: &mut Vec<EntityIx>) {
    let (encounters, entities) = (&town.presence.encounters, &town.state.entities);
    let course = &encounters.courses[&ix];
    let squares = course.squares(distance, parting_distance(distance));
    neighbours.extend(squares.filter_map(|square| encounters.squares.get(&square)).flatten());
    neighbours.extend(encounters.partners(entities[ix].id()).filter_map(|id| entities.find(id)));
    neighbours.sort_unstable();
    neighbours.dedup();
    neighbours
        .retain(|other| encounters.courses.get(other).is_some_and(|theirs| theirs.serial < course.serial));
}

/// Books the next time that two meet or part on their present courses, if they do.
fn book_change(town: &mut Town, pair: [EntityIx; 2], distance: u64) {
    let (encounters, now) = (&mut town.presence.encounters, town.state.now);
    let [one, other] = pair.map(|ix| &encounters.courses[&ix]);
    let terrain = town.content.atlas.terrain(one.world);
    let within = |distance| one.stretch.time_within(&other.stretch, terrain, now, distance);
    let ids = pair.map(|ix| town.state.entities[ix].id().clone());
    let time = match encounters.together.contains_key(&ids.into()) {
        true => Some(
            within(parting_distance(distance)).filter(|near| near.start == now).map_or(now, |near| near.end),
        ),
        false => within(distance).map(|near| near.start),
    };
    if let Some(time) = time.filter(|&time| time < one.stretch.during.end.min(other.stretch.during.end)) {
        encounters.changes.push(Reverse(Change { time, pair, serials: [one.serial, other.serial] }));
    }
}

/// The events are an NPC's if only one of the two is that, and otherwise they are of the id that sorts first.
fn meet_or_part(town: &mut Town, [one, other]: [&Name; 2]) {
    let (entities, together) = (&town.state.entities, &mut town.presence.encounters.together);
    let (forwards, backwards) = ((one.clone(), other.clone()), (other.clone(), one.clone()));
    if let Some(is_first) = together.remove(&forwards) {
        together.remove(&backwards);
        let (id, other) = if is_first { forwards } else { backwards };
        return town.emit(&id, EventKind::Parted { other });
    }
    let is_thing = |id: &Name| entities.find(id).is_none_or(|ix| !entities[ix].is_npc());
    let is_first = (is_thing(one), one) < (is_thing(other), other);
    together.extend([(forwards.clone(), is_first), (backwards.clone(), !is_first)]);
    let (id, other) = if is_first { forwards } else { backwards };
    town.emit(&id, EventKind::Met { other });
}
