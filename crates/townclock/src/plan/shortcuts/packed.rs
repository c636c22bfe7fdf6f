//! A plain day in a tenth of the room, for the many whom nobody looks at.
//!
//! It holds nothing that her definition can tell. A day with anything unusual in it, such as an override or
//! a walk that was cut short, is not packed. One with strolls or laps is folded instead.
//!
//! The packer takes each struct apart with no `..`, so a new field does not compile until it is stored or refused.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use crate::content::{Block, EntityDef, Location, Place, Schedule, Speed};
use crate::plan::day::stops::index_in;
use crate::plan::{Action, BlockProgress, Claim, Look, Plan, Pose, Request, SpotGrant, Step, Walk};
use crate::space::{Length, Position, RouteScope, RoutingState, Site};
use crate::state::{BlockInstance, Origin};
use crate::time::{MINUTE, Moment};

/// It stands for an index that is not there.
pub(super) const NONE: u8 = u8::MAX;
/// It stands for the block's `else`, where a choice among its locations would be.
const OTHERWISE: u8 = NONE - 1;
pub(super) const NO_SPOT: u16 = u16::MAX;

#[derive(Debug)]
pub(crate) struct Packed {
    pub def: Arc<EntityDef>,
    /// Times count from the start of this day.
    pub day: u32,
    /// Where the first walk begins. Each other begins where the packed step before it ends.
    pub origin: Site,
    /// Each of [`Picks::lists`](crate::plan::Picks::lists), with [`NONE`] between them.
    pub picks: [u8; 20],
    pub settings: WalkSettings,
    pub packed_steps: Box<[PackedStep]>,
    pub seats: Box<[PackedClaim]>,
    pub extras: Option<Box<Extras>>,
    /// The whole day, once somebody has looked at it closely.
    pub opened: OnceLock<Box<Plan>>,
}

pub(crate) type WalkSettings = (Arc<RoutingState>, Speed);

/// The walk settings and looks that differ from the usual ones. They are numbered from 1, and 0 is the usual one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    pub walk_settings: Vec<WalkSettings>,
    pub looks: Vec<Look>,
}

/// A step, or a walk and the stay that it ends in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedStep {
    pub start: i32,
    pub site: Site,
    pub aim: PackedTarget,
    pub spot: u16,
    pub form: StepForm,
    pub stage: BlockProgress,
    pub turned_away: bool,
    pub settings: u8,
    /// The numbers of the looks of its first step and its second.
    pub looks: [u8; 2],
    length: [u8; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepForm {
    Absent,
    Stay(Pose),
    Walk,
    WalkAndStay,
}

/// A block instance, and the place that it sends her to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PackedTarget {
    /// The schedule's index among her own and then the events.
    pub schedule: u8,
    pub block: u8,
    pub days_later: i8,
    pub choice: u8,
    /// Minutes.
    pub due: i16,
}

/// A claim that can reach every spot, and holds one from some time to its end or not at all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PackedClaim {
    pub aim: PackedTarget,
    /// Minutes.
    pub from: i16,
    pub to: i16,
    pub held_from: i16,
    pub spot: u16,
    pub spare: u16,
}

impl PackedStep {
    pub fn length(&self) -> Length {
        let [a, b, c, d, e] = self.length;
        Length::from_le_bytes([a, b, c, d, e, 0, 0, 0])
    }
}

/// What the indexes of a packed day point into.
#[derive(Clone, Copy)]
pub(super) struct PackTables<'a> {
    pub def: &'a EntityDef,
    pub events: &'a [Arc<Schedule>],
}

impl<'a> PackTables<'a> {
    fn own(self) -> &'a [Arc<Schedule>] {
        self.def.npc.as_ref().map_or(&[], |npc| &npc.schedules)
    }

    pub fn schedule(self, index: u8) -> Option<&'a Arc<Schedule>> {
        let (own, index) = (self.own(), Some(usize::from(index)).filter(|_| index != NONE)?);
        own.get(index).or_else(|| self.events.get(index - own.len()))
    }

    pub fn place(self, block: &'a Block, choice: u8) -> Option<&'a Arc<Place>> {
        let location = match choice {
            NONE => None,
            OTHERWISE => block.otherwise.as_ref(),
            _ => block.at.get(usize::from(choice)),
        };
        match location? {
            Location::Place(place) => Some(place),
            Location::Binding(name) => {
                self.def.bindings().find(|&(bound, _)| bound == name).map(|(_, place)| place)
            }
            Location::Nowhere | Location::With(_) => None,
        }
    }

    pub fn fallback(self, block: &'a Block) -> Option<&'a Arc<Place>> {
        self.place(block, OTHERWISE)
    }

    fn index_of(self, schedule: &Arc<Schedule>) -> Option<u8> {
        let mut all = (0..NONE).zip(self.own().iter().chain(self.events));
        all.find(|(_, other)| Arc::ptr_eq(other, schedule)).map(|(index, _)| index)
    }

    fn choice_of(self, block: &'a Block, place: Option<&Arc<Place>>) -> Option<u8> {
        let Some(place) = place else { return Some(NONE) };
        let mut choices = (0..OTHERWISE).take(block.at.len()).chain([OTHERWISE]);
        choices.find(|&choice| self.place(block, choice).is_some_and(|other| Arc::ptr_eq(other, place)))
    }
}

struct Packer<'a> {
    tables: PackTables<'a>,
    day: u32,
    settings: WalkSettings,
    extras: Extras,
}

impl Packed {
    /// Packs a day, or returns `None` if it is not plain enough.
    pub fn new(plan: &Plan, def: &Arc<EntityDef>, events: &[Arc<Schedule>], day: u32) -> Option<Packed> {
        let Plan { steps, claims, picks: picked, routing } = plan;
        let (tables, settings) = (PackTables { def, events }, (routing.clone(), def.npc.as_ref()?.speed));
        let mut packer = Packer { tables, day, settings, extras: Extras::default() };
        let origin = steps[0].walk().map_or_else(Site::default, |walk| walk.from.site);
        let (mut packed_steps, mut rest) = (SmallVec::<[PackedStep; 16]>::new(), &steps[..]);
        while let Some(step) = rest.first() {
            let packed_step = packer.packed_step(
                step,
                rest.get(1),
                packed_steps.last().map_or(origin, |last: &PackedStep| last.site),
            )?;
            rest = &rest[if packed_step.form == StepForm::WalkAndStay { 2 } else { 1 }..];
            packed_steps.push(packed_step);
        }
        let mut picks = [NONE; 20];
        let mut room = picks.iter_mut();
        for list in picked.lists() {
            for schedule in list {
                *room.next()? = tables.index_of(schedule)?;
            }
            room.next();
        }
        let mut seats = Vec::with_capacity(claims.len());
        for claim in claims {
            seats.push(packer.seat(claim)?);
        }
        let Packer { settings, extras, .. } = packer;
        let extras = (!extras.walk_settings.is_empty() || !extras.looks.is_empty()).then(|| extras.into());
        let (packed_steps, seats) = (packed_steps[..].into(), seats.into());
        Some(Packed {
            def: def.clone(),
            day,
            origin,
            picks,
            settings,
            packed_steps,
            seats,
            extras,
            opened: OnceLock::new(),
        })
    }
}

impl<'a> Packer<'a> {
    fn packed_step(&mut self, step: &'a Step, next: Option<&Step>, here: Site) -> Option<PackedStep> {
        let Step {
            start,
            action,
            instance,
            stage,
            place,
            spot,
            turned_away,
            look,
            is_behind: false,
            round: None,
            look_unless_held: None,
        } = step
        else {
            return None;
        };
        let on_site = |position: &Position| position.off.is_none().then_some(position.site);
        let (site, form, length, settings) = match action {
            Action::Absent => (here, StepForm::Absent, 0, 0),
            Action::Stay(at, pose) => (on_site(at)?, StepForm::Stay(*pose), 0, 0),
            Action::Wait(..) => return None,
            Action::Walk(walk) => {
                // The route is only a cache.
                let Walk { from, to, depart, speed, routing, roam, length, journey: None, route: _ } =
                    &**walk
                else {
                    return None;
                };
                let is_plain = (on_site(from)?, depart, *roam) == (here, start, RouteScope::Anywhere);
                let form = if next.is_some_and(|next| next.is_arrival_of(step)) {
                    StepForm::WalkAndStay
                } else {
                    StepForm::Walk
                };
                (on_site(to).filter(|_| is_plain)?, form, *length, self.settings(routing, *speed)?)
            }
        };
        let [length @ .., 0, 0, 0] = length.to_le_bytes() else { return None };
        let stay = next.filter(|_| form == StepForm::WalkAndStay).unwrap_or(step);
        Some(PackedStep {
            start: start.0.checked_sub(Moment::start_of_day(self.day).0)?.try_into().ok()?,
            site,
            aim: self.aim(instance.as_ref(), place.as_ref())?,
            spot: pack_spot(*spot)?,
            form,
            stage: *stage,
            turned_away: *turned_away,
            settings,
            looks: [self.look(look)?, self.look(&stay.look)?],
            length,
        })
    }

    fn seat(&self, claim: &'a Claim) -> Option<PackedClaim> {
        let Claim { instance, from, to, first_choice, fallback, holdings, spare } = claim;
        let (held_from, spot) = match holdings[..] {
            [] => (0, None),
            [SpotGrant { spot, from, to: until }] if until == *to => (self.minutes(from)?, Some(spot)),
            _ => return None,
        };
        let fallback_place = fallback.as_ref().map(|request| Arc::as_ptr(&request.place));
        let reaches_all = |Request { place: _, out_of_reach, nearest_first }: &Request| {
            out_of_reach.is_empty() && nearest_first.is_empty()
        };
        let is_plain = fallback_place == self.tables.fallback(instance.block()).map(Arc::as_ptr)
            && fallback.iter().chain([first_choice]).all(reaches_all);
        Some(PackedClaim {
            aim: self.aim(Some(instance), Some(&first_choice.place)).filter(|_| is_plain)?,
            from: self.minutes(*from)?,
            to: self.minutes(*to)?,
            held_from,
            spot: pack_spot(spot)?,
            spare: pack_spot(*spare)?,
        })
    }

    fn aim(&self, instance: Option<&'a BlockInstance>, place: Option<&Arc<Place>>) -> Option<PackedTarget> {
        let Some(instance) = instance else {
            return place.is_none().then_some(PackedTarget {
                schedule: NONE,
                block: 0,
                days_later: 0,
                choice: NONE,
                due: 0,
            });
        };
        let BlockInstance { origin: Origin::Schedule(schedule), index, day, start } = instance else {
            return None;
        };
        Some(PackedTarget {
            schedule: self.tables.index_of(schedule)?,
            block: (*index).try_into().ok()?,
            days_later: (i64::from(*day) - i64::from(self.day)).try_into().ok()?,
            choice: self.tables.choice_of(instance.block(), place)?,
            due: self.minutes(*start)?,
        })
    }

    fn minutes(&self, moment: Moment) -> Option<i16> {
        let millis = moment.0.checked_sub(Moment::start_of_day(self.day).0)?;
        (millis / MINUTE).try_into().ok().filter(|_| millis % MINUTE == 0)
    }

    fn settings(&mut self, routing: &Arc<RoutingState>, speed: Speed) -> Option<u8> {
        if (routing, speed) == (&self.settings.0, self.settings.1) {
            return Some(0);
        }
        number(&mut self.extras.walk_settings, &(routing.clone(), speed))
    }

    fn look(&mut self, look: &Look) -> Option<u8> {
        if *look == Look::PLAIN { Some(0) } else { number(&mut self.extras.looks, look) }
    }
}

fn pack_spot(spot: Option<u32>) -> Option<u16> {
    spot.map_or(Some(NO_SPOT), |spot| spot.try_into().ok().filter(|&spot| spot != NO_SPOT))
}

/// Returns an item's number in a list that counts from 1, and adds it if it is not there.
fn number<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) -> Option<u8> {
    index_in(list, item)?.checked_add(1)
}
