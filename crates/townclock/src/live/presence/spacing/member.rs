//! One NPC's offset in a frame: a blend of her shifts at two keys, kept on the ground.

use super::Shift;
use super::sighting::Sighting;
use crate::live::Town;
use crate::plan::{Context, Plan, Stretch};
use crate::space::{Floor, OpenDisc, Point, WorldId};
use crate::state::EntityIx;
use crate::time::Moment;

/// Two steps that join no worse than this differ only by rounding.
const LEAST_LEAP: u64 = 1_000;

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub ix: EntityIx,
    /// Whether she has a puppet in this world.
    pub is_drawn: bool,
    /// At the key before now, and at the key after.
    shifts: [Shift; 2],
    /// Her offset while she stands and her shifts are alike, with when that may end.
    steady: Option<(Point, Moment)>,
    pub sightings: [Option<Sighting>; 2],
    /// Her true stretch, and the one that she is drawn on if she lags.
    stretches: [Option<Stretch>; 2],
    /// She cannot lag to before this, since she came through a portal then or appeared.
    unbroken_since: Option<Moment>,
    open: OpenDisc,
}

impl Member {
    /// The way from one key to the next is counted in this many bits.
    pub const PART_BITS: u32 = 20;

    pub fn new(ix: EntityIx, is_drawn: bool) -> Self {
        let (shifts, steady, sightings, stretches, unbroken_since, open) = Default::default();
        Self { ix, is_drawn, shifts, steady, sightings, stretches, unbroken_since, open }
    }

    /// Her day or her puppet may have changed.
    pub fn touch(&mut self, is_drawn: bool) {
        (self.is_drawn, self.steady) = (is_drawn, None);
    }

    /// The ground or the day has changed under her.
    pub fn forget_ground(&mut self) {
        (self.steady, self.open) = Default::default();
    }

    pub fn pass_key(&mut self) {
        (self.shifts[0], self.sightings[0]) = (self.shifts[1], self.sightings[1]);
    }

    pub fn set_shift(&mut self, side: usize, shift: Shift) {
        if std::mem::replace(&mut self.shifts[side], shift) != shift {
            (self.steady, self.unbroken_since) = (None, None);
        }
    }

    /// In her world's own coordinates. `part` is how far it is from the first key to the second.
    #[inline]
    pub fn offset(&mut self, town: &Town, floor: Floor, part: i64) -> Point {
        match self.steady {
            Some((offset, until)) if town.state.now < until => offset,
            _ if self.shifts == [Shift::default(); 2] => Point::default(),
            _ => self.blended_offset(town, floor, part),
        }
    }

    /// Her true position, in her world's own coordinates, if she is in this one.
    pub fn position_in(&mut self, world: WorldId, town: &Town) -> Option<Point> {
        let (stretch, is_new) = stretch_at(&mut self.stretches[0], town, self.ix, town.now());
        self.unbroken_since = self.unbroken_since.filter(|_| !is_new);
        (stretch.world() == Some(world)).then(|| stretch.point(town.now()))
    }

    /// That position with her [`offset`](Self::offset), in plan.
    pub fn drawn_in(&mut self, world: WorldId, town: &Town, floor: Floor, part: i64) -> Option<Point> {
        let position = self.position_in(world, town)?;
        Some(floor.terrain().in_plan(position.plus(self.offset(town, floor, part))))
    }

    /// How much the keys at which her sighting `counts` weigh in the blend, in the units of `part`.
    pub fn share_of_keys(&self, part: i64, counts: impl Fn(&Sighting) -> bool) -> i64 {
        let [first, second] =
            self.sightings.each_ref().map(|seen| i64::from(seen.as_ref().is_some_and(&counts)));
        first * ((1 << Self::PART_BITS) - part) + second * part
    }

    fn blended_offset(&mut self, town: &Town, floor: Floor, part: i64) -> Point {
        let (now, terrain, [first, second]) = (town.now(), floor.terrain(), self.shifts);
        let blend = |from: i64, to: i64| from + (((to - from) * part) >> Self::PART_BITS);
        let aside =
            Point { x: blend(first.aside.x, second.aside.x), y: blend(first.aside.y, second.aside.y), z: 0 };
        let (lag, [true_stretch, lagging_stretch]) = (blend(first.lag, second.lag), &mut self.stretches);
        let (stretch, is_new) = stretch_at(true_stretch, town, self.ix, now);
        self.unbroken_since = self.unbroken_since.filter(|_| !is_new);
        let position = stretch.point(now);
        let base = match now.plus_millis(-lag) {
            _ if lag == 0 => position,
            then if then >= stretch.during.start => stretch.point(then),
            then => {
                let earliest = now.plus_millis(-first.lag.max(second.lag)).max(Moment::START);
                let since = || unbroken_since(town.context(), &town.plans[self.ix], earliest, now);
                let then = then.max(*self.unbroken_since.get_or_insert_with(since));
                stretch_at(lagging_stretch, town, self.ix, then).0.point(then)
            }
        };
        let drawn = match aside == Point::default() {
            true => base,
            false => terrain.out_of_plan(floor.shift(terrain.in_plan(base), aside, &mut self.open)),
        };
        let offset = drawn.minus(position);
        self.steady =
            (first == second && lag == 0 && stretch.is_still()).then_some((offset, stretch.during.end));
        offset
    }
}

/// Also says whether it had to be read from her day.
#[inline]
fn stretch_at<'a>(
    kept: &'a mut Option<Stretch>,
    town: &Town,
    ix: EntityIx,
    time: Moment,
) -> (&'a Stretch, bool) {
    let is_new = !kept.as_ref().is_some_and(|stretch| stretch.holds(&town.plans, town.context(), ix, time));
    if is_new {
        *kept = None;
    }
    (kept.get_or_insert_with(|| Stretch::new(&town.plans, town.context(), ix, time)), is_new)
}

/// The first moment, from `earliest` on, since which she has moved with no leap.
fn unbroken_since(context: Context, plan: &Plan, earliest: Moment, now: Moment) -> Moment {
    let (mut index, mut end) = (plan.index_at(now), now);
    loop {
        let step = &plan.steps[index];
        let through_portal = step.walk().and_then(|walk| {
            let length = walk.route(context.router)?.last_portal_at(walk.walked(end))?;
            Some(walk.depart.plus_millis(walk.speed.time_for(length)).min(end))
        });
        if let Some(time) = through_portal.filter(|&time| time >= step.start) {
            return time.max(earliest);
        } else if index == 0 || step.start <= earliest {
            return earliest;
        }
        (index, end) = (index - 1, step.start);
        let ends = context.point(&plan.steps[index], end).zip(context.point(step, end));
        if !ends
            .is_some_and(|((left, from), (entered, to))| left == entered && from.is_within(to, LEAST_LEAP))
        {
            return end;
        }
    }
}
