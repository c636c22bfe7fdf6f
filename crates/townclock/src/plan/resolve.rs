//! The first pass: which block is in force when. Priority between sources is settled here alone.

use std::sync::Arc;

use super::{Context, Picks, Stage, Step};
use crate::content::{Block, Location, Place, Source};
use crate::state::{Dice, Duty, Entity, Order, Origin, Roll};
use crate::time::{MINUTE, Moment};

/// A time during which one duty is in force.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub from: Moment,
    pub to: Moment,
    pub duty: Duty,
}

/// Stretches in order, none overlapping another.
type Layer = Vec<Stretch>;

impl Context<'_> {
    /// Her duties from now to the rollover. What lies between them is a gap.
    pub(super) fn resolve(&self, npc: &Entity, picks: &Picks, current: &Step) -> Vec<Stretch> {
        let now = self.state.now;
        let mut day = Layer::new();
        let mut put_under = |mut layer: Layer| {
            layer.retain(|stretch| !npc.skipped.contains(&stretch.duty) && self.is_bound(npc, &stretch.duty));
            day = overlay(std::mem::take(&mut day), clip(layer, now, now.next_rollover()));
        };
        for source in Source::ALL {
            if let Some(order) = npc.slot(source) {
                put_under(self.order_layer(npc, order));
            }
            if let Some(index) = Source::AUTHORED.iter().position(|&authored| authored == source)
                && (picks.today[index].is_some() || picks.yesterday[index].is_some())
            {
                let [today, yesterday] = [&picks.today, &picks.yesterday]
                    .map(|picked| picked[index].clone().map(Origin::Schedule));
                put_under(self.daily_layer(npc, today.as_ref(), yesterday.as_ref()));
            }
        }
        // Last night's block keeps the start that yesterday's jitter gave it.
        if let Some(duty) = current.duty.as_ref().filter(|duty| duty.start < Moment::start_of_day(now.day()))
        {
            day.iter_mut()
                .filter(|stretch| stretch.duty == *duty)
                .for_each(|stretch| stretch.duty.start = duty.start);
        }
        keep_early_departure(&mut day, current, now);
        day
    }

    /// The duty that these schedules and her slots have for this instant, wherever she is.
    pub fn duty_due(&self, npc: &Entity, picks: &Picks) -> Option<Duty> {
        let now = self.state.now;
        let first = self.resolve(npc, picks, &Step::first(now, super::Action::Absent)).into_iter().next()?;
        (first.from == now).then_some(first.duty)
    }

    /// The dice for one NPC's block on one day.
    pub(super) fn dice(&self, npc: &Entity, duty: &Duty, purpose: &str) -> Dice {
        Dice::new(self.state.seed).name(npc.id()).number(duty.day).name(&duty.block().id).name(purpose)
    }

    /// Where a duty sends her; none is `nowhere`.
    pub(super) fn destination<'a>(&self, npc: &'a Entity, duty: &'a Duty) -> Option<&'a Arc<Place>> {
        npc.place(self.location(npc, duty))
    }

    fn location<'a>(&self, npc: &Entity, duty: &'a Duty) -> &'a Location {
        match (&duty.block().at[..], &self.state.rolls) {
            ([only], _) => only,
            (choices, Some(rolls)) => {
                &choices[rolls.get(&Roll::choice(npc.id(), duty, self.state.now)) as usize]
            }
            (choices, None) => &choices[self.dice(npc, duty, "one_of").below(choices.len() as u64) as usize],
        }
    }

    /// An event may name a binding that an NPC made at run time lacks. It then passes her by.
    fn is_bound(&self, npc: &Entity, duty: &Duty) -> bool {
        !matches!(self.location(npc, duty), Location::Binding(name) if npc.binding(name).is_none())
    }

    fn order_layer(&self, npc: &Entity, order: &Arc<Order>) -> Layer {
        let origin = Origin::Order(order.clone());
        if order.what.daily {
            let yesterday = (order.from.day() < self.state.now.day()).then_some(&origin);
            return clip(self.daily_layer(npc, Some(&origin), yesterday), order.from, order.until);
        }
        let duty = Duty { origin, index: 0, day: order.from.day(), start: order.from };
        vec![Stretch { from: order.from, to: order.until, duty }]
    }

    /// One source's day: today's blocks, over last night's, over a routine's own morning.
    fn daily_layer(&self, npc: &Entity, today: Option<&Origin>, yesterday: Option<&Origin>) -> Layer {
        let day = self.state.now.day();
        let (dawn, rollover) = (Moment::start_of_day(day), Moment::start_of_day(day + 1));
        let mut own = Layer::with_capacity(today.map_or(0, |origin| origin.blocks().len() + 2));
        own.extend(today.iter().flat_map(|origin| runs(origin, day)).filter(|run| run.from < rollover));
        let mut night = yesterday.map(|origin| last_runs(origin, day - 1)).unwrap_or_default();
        if let Some(last) = night.last_mut().filter(|last| last.duty.origin.is_open_ended()) {
            last.to = rollover;
        }
        // A block that ends just at dawn is kept, since jitter may stretch it.
        night.retain_mut(|run| {
            let cut = own.iter().find(|next| next.to > run.from).map_or(Moment::NEVER, |next| next.from);
            run.to = run.to.min(cut);
            run.to >= dawn && run.to > run.from
        });
        let mut layer = overlay(own, night);
        let fills_morning =
            |origin: &&Origin| origin.source() == Source::Routine && (day == 1 || !origin.is_open_ended());
        if let Some(origin) = today.filter(fills_morning) {
            let mut morning = last_runs(origin, day - 1);
            morning.retain(|run| run.to >= dawn);
            layer = overlay(layer, morning);
        }
        self.jitter(npc, &mut layer, dawn, rollover);
        layer
    }

    /// Moves starts. A block that ended at the old start ends at the new, so no gap opens, and each
    /// block keeps at least a minute.
    fn jitter(&self, npc: &Entity, layer: &mut Layer, dawn: Moment, rollover: Moment) {
        for index in 0..layer.len() {
            let (earlier, [run, ..]) = layer.split_at_mut(index) else { return };
            let most = i64::from(run.duty.block().jitter);
            if most == 0 || run.from != run.duty.start || run.from < dawn {
                continue;
            }
            let previous = earlier.last_mut();
            let earliest = previous.as_ref().map_or(dawn, |previous| {
                if previous.to == run.from { previous.from.plus_minutes(1) } else { previous.to }
            });
            let minutes_to = |moment: Moment| (moment.0 - run.from.0) / MINUTE;
            let (low, high) = (minutes_to(earliest.max(dawn)), minutes_to(run.to.min(rollover)) - 1);
            let (low, high) = (low.max(-most), high.min(most));
            let shift = match &self.state.rolls {
                Some(rolls) => rolls.jitter(npc.id(), &run.duty.block().id, low, high),
                None => self.dice(npc, &run.duty, "jitter").between(low, high),
            };
            let start = run.from.plus_minutes(shift);
            if let Some(previous) = previous.filter(|previous| previous.to == run.from) {
                previous.to = start;
            }
            (run.from, run.duty.start) = (start, start);
        }
    }
}

/// Each of a day's blocks at its authored time.
fn runs(origin: &Origin, day: u32) -> impl Iterator<Item = Stretch> {
    (0..).zip(origin.blocks()).map(move |(index, block)| run(origin, day, index, block))
}

/// Those of a day's runs that can last into the next.
fn last_runs(origin: &Origin, day: u32) -> Layer {
    let blocks = origin.blocks();
    let lasts = |&(index, block): &(u32, &Block)| {
        let is_last = index as usize + 1 == blocks.len();
        let end = Moment::start_of_day(day).plus_minutes(i64::from(block.start) + i64::from(block.minutes));
        is_last && origin.is_open_ended() || end >= Moment::start_of_day(day + 1)
    };
    (0..).zip(blocks).filter(lasts).map(|(index, block)| run(origin, day, index, block)).collect()
}

fn run(origin: &Origin, day: u32, index: u32, block: &Block) -> Stretch {
    let from = Moment::start_of_day(day).plus_minutes(block.start.into());
    let duty = Duty { origin: origin.clone(), index, day, start: from };
    Stretch { from, to: from.plus_minutes(block.minutes.into()), duty }
}

fn clip(mut layer: Layer, from: Moment, to: Moment) -> Layer {
    layer.retain_mut(|stretch| {
        (stretch.from, stretch.to) = (stretch.from.max(from), stretch.to.min(to));
        stretch.from < stretch.to
    });
    layer
}

/// `upper`, and `lower` wherever `upper` leaves room.
fn overlay(mut upper: Layer, lower: Layer) -> Layer {
    if upper.is_empty() {
        return lower;
    }
    let mut showing = Layer::new();
    for stretch in lower {
        let mut from = stretch.from;
        for cover in upper.iter().filter(|cover| cover.to > stretch.from && cover.from < stretch.to) {
            if from < cover.from {
                showing.push(Stretch { from, to: cover.from, duty: stretch.duty.clone() });
            }
            from = cover.to;
        }
        if from < stretch.to {
            showing.push(Stretch { from, ..stretch });
        }
    }
    upper.append(&mut showing);
    upper.sort_by_key(|stretch| stretch.from);
    upper
}

/// Once she has left for an `arrive` block it is her current one, unless a higher source comes first.
fn keep_early_departure(day: &mut Layer, current: &Step, now: Moment) {
    let Some(duty) = current.duty.as_ref().filter(|duty| duty.start > now && current.stage >= Stage::Begun)
    else {
        return;
    };
    let Some(index) = day.iter().position(|stretch| stretch.duty == *duty) else { return };
    if day[index].from == day[index].duty.start
        && !day[..index].iter().any(|before| before.duty.outranks(duty))
    {
        day.drain(..index);
        day[0].from = now;
    }
}
