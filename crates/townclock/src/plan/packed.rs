//! A plain day in a tenth of the room, for the many whom nobody looks at.
//!
//! It holds nothing that her definition can tell. A day with anything unusual in it, such as an override, a
//! stroll or a walk that was cut short, is not packed.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::{Action, Claim, Look, Plan, Pose, Request, Stage, Step, Walk};
use crate::content::{Block, EntityDef, Location, Place, Schedule, Speed};
use crate::space::{Length, Position, Roam, Site, Ways};
use crate::state::{Duty, Origin};
use crate::time::{MINUTE, Moment};

/// In place of an index that is not there.
pub(super) const NONE: u8 = u8::MAX;
/// In place of a choice among a block's locations: its `else`.
const OTHERWISE: u8 = NONE - 1;
pub(super) const NO_SPOT: u16 = u16::MAX;

#[derive(Debug)]
pub(super) struct Packed {
    pub def: Arc<EntityDef>,
    /// Times count from the start of this day.
    pub day: u32,
    /// Where the first visit's walk begins. Each other begins where the visit before ends.
    pub origin: Site,
    /// Today's, yesterday's and the dawn's.
    pub picks: [[u8; 3]; 3],
    pub gait: Gait,
    pub visits: Box<[Visit]>,
    pub seats: Box<[Seat]>,
    pub extras: Option<Box<Extras>>,
    /// The whole day, once somebody has looked at it closely.
    pub opened: OnceLock<Box<Plan>>,
}

pub(super) type Gait = (Arc<Ways>, Speed);

/// Those other than the usual, which have the index 0. These count from 1.
#[derive(Debug, Default)]
pub(super) struct Extras {
    pub gaits: Vec<Gait>,
    pub looks: Vec<Look>,
}

/// A step, or a walk and the stay that it ends in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub start: i32,
    pub site: Site,
    pub aim: Aim,
    pub spot: u16,
    pub form: Form,
    pub stage: Stage,
    pub turned_away: bool,
    pub gait: u8,
    /// Of the first step and of the second.
    pub looks: [u8; 2],
    length: [u8; 5],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Absent,
    Stay(Pose),
    Walk,
    WalkAndStay,
}

/// A duty, and the place that it sends her to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Aim {
    /// Among her schedules and then the events.
    pub schedule: u8,
    pub block: u8,
    pub days_ago: u8,
    pub choice: u8,
    /// Minutes.
    pub due: i16,
}

/// A claim that can reach every spot, and holds one from some time to its end or not at all.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    pub aim: Aim,
    /// Minutes.
    pub from: i16,
    pub to: i16,
    pub held_from: i16,
    pub spot: u16,
    pub spare: u16,
}

impl Visit {
    pub fn length(&self) -> Length {
        let [a, b, c, d, e] = self.length;
        Length::from_le_bytes([a, b, c, d, e, 0, 0, 0])
    }
}

/// What the indexes of a packed day point into.
#[derive(Clone, Copy)]
pub(super) struct Lexicon<'a> {
    pub def: &'a EntityDef,
    pub events: &'a [Arc<Schedule>],
}

impl<'a> Lexicon<'a> {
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
                self.def.npc.as_ref()?.bindings().find(|&(bound, _)| bound == name).map(|(_, place)| place)
            }
            Location::Nowhere => None,
        }
    }

    pub fn fallback(self, block: &'a Block) -> Option<&'a Arc<Place>> {
        self.place(block, OTHERWISE)
    }

    fn index_of(self, schedule: Option<&Arc<Schedule>>) -> Option<u8> {
        let Some(schedule) = schedule else { return Some(NONE) };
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
    lexicon: Lexicon<'a>,
    day: u32,
    gait: Gait,
    extras: Extras,
}

impl Packed {
    /// None if the day is not plain enough.
    pub fn new(plan: &Plan, def: &Arc<EntityDef>, events: &[Arc<Schedule>], day: u32) -> Option<Packed> {
        let (lexicon, gait) = (Lexicon { def, events }, (plan.ways.clone(), def.npc.as_ref()?.speed));
        let mut packer = Packer { lexicon, day, gait, extras: Extras::default() };
        let origin = plan.steps[0].walk().map_or_else(Site::default, |walk| walk.from.site);
        let (mut visits, mut rest) = (SmallVec::<[Visit; 16]>::new(), &plan.steps[..]);
        while let Some(step) = rest.first() {
            let visit =
                packer.visit(step, rest.get(1), visits.last().map_or(origin, |last: &Visit| last.site))?;
            rest = &rest[if visit.form == Form::WalkAndStay { 2 } else { 1 }..];
            visits.push(visit);
        }
        let mut picks = [[NONE; 3]; 3];
        let picked = [&plan.picks.today, &plan.picks.yesterday, &plan.picks.at_dawn];
        for (index, schedule) in picks.iter_mut().flatten().zip(picked.into_iter().flatten()) {
            *index = lexicon.index_of(schedule.as_ref())?;
        }
        let mut seats = Vec::with_capacity(plan.claims.len());
        for claim in &plan.claims {
            seats.push(packer.seat(claim)?);
        }
        let Packer { gait, extras, .. } = packer;
        let extras = (!extras.gaits.is_empty() || !extras.looks.is_empty()).then(|| extras.into());
        let (visits, seats) = (visits[..].into(), seats.into());
        Some(Packed {
            def: def.clone(),
            day,
            origin,
            picks,
            gait,
            visits,
            seats,
            extras,
            opened: OnceLock::new(),
        })
    }
}

impl<'a> Packer<'a> {
    fn visit(&mut self, step: &'a Step, next: Option<&Step>, here: Site) -> Option<Visit> {
        let on_site = |position: &Position| position.off.is_none().then_some(position.site);
        let (site, form, walk) = match &step.action {
            _ if step.round.is_some() => return None,
            Action::Absent => (here, Form::Absent, None),
            Action::Stay(at, pose) => (on_site(at)?, Form::Stay(*pose), None),
            Action::Walk(walk) => {
                let is_plain =
                    (on_site(&walk.from)?, walk.depart, walk.roam) == (here, step.start, Roam::Anywhere);
                let form = if next.is_some_and(|next| ends(step, walk, next)) {
                    Form::WalkAndStay
                } else {
                    Form::Walk
                };
                (on_site(&walk.to).filter(|_| is_plain)?, form, Some(walk))
            }
        };
        let length = walk.map_or(0, |walk| walk.length).to_le_bytes();
        let [length @ .., 0, 0, 0] = length else { return None };
        let stay = next.filter(|_| form == Form::WalkAndStay).unwrap_or(step);
        Some(Visit {
            start: step.start.0.checked_sub(Moment::start_of_day(self.day).0)?.try_into().ok()?,
            site,
            aim: self.aim(step.duty.as_ref(), step.place.as_ref())?,
            spot: spot(step.spot)?,
            form,
            stage: step.stage,
            turned_away: step.turned_away,
            gait: walk.map_or(Some(0), |walk| self.gait(walk))?,
            looks: [self.look(&step.look)?, self.look(&stay.look)?],
            length,
        })
    }

    fn seat(&self, claim: &'a Claim) -> Option<Seat> {
        let holding = match claim.holdings[..] {
            [] => None,
            [holding] if holding.to == claim.to => Some(holding),
            _ => return None,
        };
        let fallback = claim.fallback.as_ref().map(|request| Arc::as_ptr(&request.place));
        let reaches_all = |request: &Request| request.out_of_reach.is_empty();
        let is_plain = fallback == self.lexicon.fallback(claim.duty.block()).map(Arc::as_ptr)
            && claim.fallback.iter().chain([&claim.wish]).all(reaches_all);
        Some(Seat {
            aim: self.aim(Some(&claim.duty), Some(&claim.wish.place)).filter(|_| is_plain)?,
            from: self.minutes(claim.from)?,
            to: self.minutes(claim.to)?,
            held_from: holding.map_or(Some(0), |holding| self.minutes(holding.from))?,
            spot: spot(holding.map(|holding| holding.spot))?,
            spare: spot(claim.spare)?,
        })
    }

    fn aim(&self, duty: Option<&'a Duty>, place: Option<&Arc<Place>>) -> Option<Aim> {
        let Some(duty) = duty else {
            return place.is_none().then_some(Aim {
                schedule: NONE,
                block: 0,
                days_ago: 0,
                choice: NONE,
                due: 0,
            });
        };
        let Origin::Schedule(schedule) = &duty.origin else { return None };
        Some(Aim {
            schedule: self.lexicon.index_of(Some(schedule))?,
            block: duty.index.try_into().ok()?,
            days_ago: self.day.checked_sub(duty.day)?.try_into().ok()?,
            choice: self.lexicon.choice_of(duty.block(), place)?,
            due: self.minutes(duty.start)?,
        })
    }

    fn minutes(&self, moment: Moment) -> Option<i16> {
        let millis = moment.0.checked_sub(Moment::start_of_day(self.day).0)?;
        (millis / MINUTE).try_into().ok().filter(|_| millis % MINUTE == 0)
    }

    fn gait(&mut self, walk: &Walk) -> Option<u8> {
        if (&walk.ways, walk.speed) == (&self.gait.0, self.gait.1) {
            return Some(0);
        }
        number(&mut self.extras.gaits, &(walk.ways.clone(), walk.speed))
    }

    fn look(&mut self, look: &Look) -> Option<u8> {
        if *look == Look::PLAIN { Some(0) } else { number(&mut self.extras.looks, look) }
    }
}

/// Whether `next` is just the arrival that `step` walks to.
fn ends(step: &Step, walk: &Walk, next: &Step) -> bool {
    let duty = |step: &Step| {
        let duty = step.duty.as_ref()?;
        let Origin::Schedule(schedule) = &duty.origin else { return None };
        Some((Arc::as_ptr(schedule), duty.index, duty.day, duty.start))
    };
    let aim = |step: &Step| (duty(step), step.place.as_ref().map(Arc::as_ptr), step.spot, step.turned_away);
    matches!(&next.action, Action::Stay(at, Pose::Performing) if *at == walk.to)
        && (next.start, next.stage, next.round) == (walk.arrival(), Stage::Arrived, None)
        && duty(step).is_some()
        && aim(step) == aim(next)
}

fn spot(spot: Option<u32>) -> Option<u16> {
    spot.map_or(Some(NO_SPOT), |spot| spot.try_into().ok().filter(|&spot| spot != NO_SPOT))
}

/// Its number in a list that counts from 1, to which it is added if need be.
fn number<T: PartialEq + Clone>(list: &mut Vec<T>, item: &T) -> Option<u8> {
    let index = list.iter().position(|other| other == item).unwrap_or_else(|| {
        list.push(item.clone());
        list.len() - 1
    });
    (index + 1).try_into().ok()
}
