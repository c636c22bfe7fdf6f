//! Gives everyone a shift at one key. It is greedy: each takes the first place that is on the ground and in nobody's way.
//!
//! Those who stand come first, in the order in which they came, and take places on rings. Then walkers take lanes and rows.

use rustc_hash::FxHashMap;

use super::Shift;
use super::crowd::{Crowd, Track};
use super::member::Member;
use super::sighting::{Key, Manner, Sighting};
use crate::digest::mix;
use crate::space::{Floor, OpenDisc, Point, UNIT};
use crate::time::Moment;

/// Lanes lie at multiples of this from the route, and rings at multiples of twice this.
const LANE: i64 = 320_000;
/// How far a place keeps from a wall.
const WALL_MARGIN: i64 = 150_000;
const RINGS: usize = 3;
const ROWS: i64 = 6;
/// The cosine of each twelfth of a turn.
const COSINES: [i64; 12] =
    [UNIT, 866_025, 500_000, 0, -500_000, -866_025, -UNIT, -866_025, -500_000, 0, 500_000, 866_025];
const PLACES: usize = RINGS * COSINES.len();

/// Lists that are kept between keys, so that a frame seldom allocates.
#[derive(Clone, Debug, Default)]
pub(super) struct Arranger {
    crowd: Crowd,
    people: Vec<Person>,
    /// The indexes of those who have yet to be given room.
    waiting: Vec<usize>,
    rings: FxHashMap<Point, Rings>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Person {
    sighting: Option<Sighting>,
    /// The number of her true track's entry, if it has one of its own.
    entry: Option<usize>,
    /// The first of those who have the very same track. They keep apart by their places in the formation alone, or they
    /// would change places at each corner.
    party: usize,
    is_in_the_way: bool,
    has_oncoming: bool,
    /// On the first of a party: it has taken every place that there is.
    is_full: bool,
    shift: Shift,
}

/// What is known of the places round one point, with a bit for each.
#[derive(Clone, Copy, Debug, Default)]
struct Rings {
    tried: u64,
    on_ground: u64,
    open: OpenDisc,
}

/// How well a lane suits a walker.
struct Fit {
    gap: i64,
    /// Someone who goes her way is in it.
    is_taken: bool,
    is_overcrowded: bool,
}

impl Arranger {
    /// Sets each member's sighting and shift on one `side` of now.
    pub fn arrange(&mut self, key: &Key, floor: Floor, members: &mut [Member], side: usize) {
        self.crowd.clear();
        self.rings.clear();
        self.people.clear();
        let person = |(party, member): (usize, &Member)| Person {
            sighting: key.sighting(member.ix),
            party,
            ..Person::default()
        };
        self.people.extend(members.iter().enumerate().map(person));
        let mut waiting = std::mem::take(&mut self.waiting);

        self.find_crowded(&mut waiting, false);
        waiting.sort_unstable_by_key(|&index| (self.people[index].seniority(), index));
        waiting.retain(|&index| !self.keep_own_point(index));
        waiting.drain(..).for_each(|index| self.stand_round(key, floor, index, &members[index]));

        self.find_crowded(&mut waiting, true);
        waiting.drain(..).for_each(|index| self.take_lane(key, floor, index, &members[index]));

        self.waiting = waiting;
        for (member, person) in members.iter_mut().zip(&self.people) {
            member.sightings[side] = person.sighting;
            member.set_shift(side, person.shift);
        }
    }

    /// Of the walkers, or else of the others, files those who are in nobody's way and lists the rest.
    fn find_crowded(&mut self, crowded: &mut Vec<usize>, of_walkers: bool) {
        let Self { crowd, people, .. } = self;
        let is_wanted = |sighting: &Sighting| match sighting.manner {
            Manner::Stands { .. } => !of_walkers,
            Manner::Walks { .. } => of_walkers,
            Manner::Companion => false,
        };
        for index in 0..people.len() {
            let Some(track) = people[index].sighting.filter(is_wanted).map(|sighting| sighting.track())
            else {
                continue;
            };
            let is_complete = crowd.visit_near(&track, |entry| {
                if entry.track.least_gap(&track) < Track::CLEAR {
                    let is_oncoming = entry.track.agreement(&track) < 0;
                    for one in [index, entry.member] {
                        people[one].is_in_the_way = true;
                        people[one].has_oncoming |= is_oncoming;
                    }
                    if entry.track == track {
                        people[index].party = entry.member;
                    }
                }
            });
            people[index].is_in_the_way |= !is_complete;
            people[index].entry = (people[index].party == index).then(|| crowd.add(track, index));
        }
        for (index, person) in people.iter().enumerate() {
            if person.is_in_the_way && person.sighting.as_ref().is_some_and(is_wanted) {
                person.entry.inspect(|&entry| crowd.remove(entry));
                crowded.push(index);
            }
        }
    }

    /// Returns whether she stays just where she is.
    fn keep_own_point(&mut self, index: usize) -> bool {
        let person @ Person { sighting: Some(sighting), party, .. } = self.people[index] else { return true };
        let is_first = !std::mem::replace(&mut self.people[party].is_full, true);
        let stays = is_first && (!person.seniority().0 || self.is_clear(&sighting.track()));
        if stays {
            self.crowd.add(sighting.track(), index);
        }
        stays
    }

    fn is_clear(&self, track: &Track) -> bool {
        let mut is_clear = true;
        self.crowd.visit_near(track, |entry| is_clear &= entry.track.least_gap(track) == Track::CLEAR)
            && is_clear
    }

    /// She takes the free place on the innermost ring that is nearest to the side from which she came.
    fn stand_round(&mut self, key: &Key, floor: Floor, index: usize, member: &Member) {
        let person @ Person { sighting: Some(sighting), .. } = self.people[index] else { return };
        let (centre, directions) = (sighting.points[1], COSINES.len());
        let mut rings = self.rings.get(&centre).copied().unwrap_or_default();
        let mut found = None;
        if rings.tried.count_ones() < PLACES as u32 {
            let back = key.way_back(member.ix, person.seniority().1).unwrap_or_default();
            let first = (0..directions).min_by_key(|&place| -ring_place(place).dot(back)).unwrap_or(0);
            let turns = (0..directions).map(|n| if n % 2 == 1 { n.div_ceil(2) } else { directions - n / 2 });
            let mut places = (0..RINGS).flat_map(|ring| {
                turns.clone().map(move |turn| ring * directions + (first + turn) % directions)
            });
            found = places.find(|&place| {
                let is_new = rings.tried & 1 << place == 0;
                rings.tried |= 1 << place;
                let is_on_ground = is_new && room(floor, centre, ring_place(place), &mut rings.open) == UNIT;
                rings.on_ground |= u64::from(is_on_ground) << place;
                is_on_ground && self.is_clear(&sighting.track().moved(ring_place(place)))
            });
            self.rings.insert(centre, rings);
        }
        self.people[index].shift.aside = match found.map(ring_place) {
            Some(aside) => {
                self.crowd.add(sighting.track().moved(aside), index);
                aside
            }
            None => anywhere_among(rings.on_ground, roll(key, member)),
        };
    }

    /// She keeps to the front row unless those who go her way have filled it. The wide lanes are only for getting past others.
    fn take_lane(&mut self, key: &Key, floor: Floor, index: usize, member: &Member) {
        let Person {
            sighting: Some(Sighting { points, manner: Manner::Walks { row_lag } }),
            party,
            has_oncoming,
            ..
        } = self.people[index]
        else {
            return;
        };
        let has_oncoming = has_oncoming || self.people[party].has_oncoming;
        let mut open = OpenDisc::default();
        for row in 0..if self.people[party].is_full { 0 } else { ROWS } {
            let lag = row * row_lag;
            let points = (row > 0).then(|| key.lagging_points(member.ix, lag)).flatten().unwrap_or(points);
            let (side, track) =
                (to_the_side(points).unwrap_or_else(|| self.people[index].side()), Track::new(points));
            let mut lane = |lane: i64| {
                let aside = side.times(lane, 1);
                let part =
                    points.iter().map(|&point| room(floor, point, aside, &mut open)).min().unwrap_or(0);
                (2 * part > UNIT).then(|| aside.times(part, UNIT))
            };
            // Whoever comes the other way along a wall cannot give way, so she must give twice as much.
            let lanes: &[i64] = match has_oncoming {
                true if lane(-1).is_none() => &[2, 1, 3, 0],
                true => &[1, 2, 3, 0],
                false => &[1, -1, 2, -2, 3, -3, 0],
            };
            let (mut best, mut is_row_taken, mut is_overcrowded) = (None::<(i64, Point)>, false, false);
            for (tried, &number) in lanes.iter().enumerate() {
                let is_past_narrow_lanes = tried >= if has_oncoming { 1 } else { 2 };
                if is_overcrowded || is_past_narrow_lanes && is_row_taken && best.is_none() {
                    break;
                }
                let Some(aside) = (if number == 0 { Some(Point::default()) } else { lane(number) }) else {
                    continue;
                };
                let fit = self.fit(party, &track.moved(aside), Shift { lag, aside });
                (is_row_taken, is_overcrowded) = (is_row_taken || fit.is_taken, fit.is_overcrowded);
                if !fit.is_taken && best.is_none_or(|(gap, _)| fit.gap > gap) {
                    best = Some((fit.gap, aside));
                    if fit.gap == Track::CLEAR {
                        break;
                    }
                }
            }
            if is_overcrowded {
                break;
            } else if let Some((_, aside)) = best {
                self.crowd.add(track.moved(aside), index);
                self.people[index].shift = Shift { lag, aside };
                return;
            }
        }
        // There is no room, so the crowd is only spread out.
        let (roll, side) = (roll(key, member), self.people[index].side());
        self.people[party].is_full = true;
        self.people[index].shift = Shift {
            lag: (roll % 1024) as i64 * row_lag * (ROWS - 1) / 1024,
            aside: side.times((roll >> 10) as i64 % 1024 - 512, 512),
        };
    }

    fn fit(&self, party: usize, track: &Track, shift: Shift) -> Fit {
        let (mut gap, mut is_taken) = (Track::CLEAR, false);
        let is_complete = self.crowd.visit_near(track, |entry| {
            let other = &self.people[entry.member];
            if other.party == party {
                let beside = other.shift.aside.minus(shift.aside);
                is_taken |=
                    other.shift.lag == shift.lag && beside.is_within(Point::default(), 3 * LANE as u64 / 2);
            } else {
                let own = entry.track.least_gap(track);
                is_taken |= own < Track::CLEAR && entry.track.agreement(track) > 0;
                gap = gap.min(own);
            }
        });
        Fit { gap, is_taken, is_overcrowded: !is_complete }
    }
}

impl Person {
    /// The least keeps her place: whoever has reserved the spot, and then whoever came first.
    fn seniority(&self) -> (bool, Moment) {
        match self.sighting.map(|sighting| sighting.manner) {
            Some(Manner::Stands { is_on_own_spot, since }) => (!is_on_own_spot, since),
            _ => (true, Moment::NEVER),
        }
    }

    fn side(&self) -> Point {
        self.sighting.and_then(|sighting| to_the_side(sighting.points)).unwrap_or_default()
    }
}

/// One lane's width at right angles to a walk, always on the same hand.
fn to_the_side([before, at, after]: [Point; 3]) -> Option<Point> {
    [after.minus(before), after.minus(at)].into_iter().find_map(|ahead| {
        let side = Point { x: -ahead.y, y: ahead.x, z: 0 };
        let length = side.distance(Point::default()) as i64;
        (length > 0).then(|| side.times(LANE, length))
    })
}

fn ring_place(place: usize) -> Point {
    let (ring, turn) = (place / COSINES.len() + 1, place % COSINES.len());
    Point { x: COSINES[turn], y: COSINES[(turn + 9) % COSINES.len()], z: 0 }
        .times(2 * LANE * ring as i64, UNIT)
}

/// For someone who has found no free place: part of the way to one of those on the ground, or else a step aside.
fn anywhere_among(mut places: u64, roll: u64) -> Point {
    if places == 0 {
        return ring_place(roll as usize % COSINES.len()).times(1, 2);
    }
    (0..roll as u32 % places.count_ones()).for_each(|_| places &= places - 1);
    ring_place(places.trailing_zeros() as usize).times(512 + (roll >> 32) as i64 % 512, 1024)
}

/// A number of her own. It is from her id, since a load may give her another row.
fn roll(key: &Key, member: &Member) -> u64 {
    key.id(member.ix).bytes().fold(0, |roll, byte| mix(roll ^ u64::from(byte)))
}

/// How much of a move there is room for, in millionths.
fn room(floor: Floor, from: Point, by: Point, open: &mut OpenDisc) -> i64 {
    let length = by.distance(Point::default()) as i64;
    let with_margin = by.times(length + WALL_MARGIN, length.max(1));
    let end = floor.shift(from, with_margin, open);
    let moved = Point { z: 0, ..end.minus(from) };
    match moved {
        _ if !floor.is_free(from, end, open) => 0,
        _ if moved.is_within(with_margin, WALL_MARGIN as u64 / 8) => UNIT,
        _ => (moved.dot(with_margin) * i128::from(UNIT) / with_margin.dot(with_margin).max(1))
            .min(i128::from(UNIT - 1)) as i64,
    }
}
