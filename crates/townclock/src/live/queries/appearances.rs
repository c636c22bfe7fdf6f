//! Who is about to turn up with no walk, so that a game can hold her off while the player looks.

use crate::content::Timing;
use crate::live::{Appearance, Town};
use crate::plan::Step;

pub(crate) fn appearances(town: &Town, minutes: u32) -> impl Iterator<Item = Appearance<'_>> {
    let (context, now, horizon) = (town.context(), town.now(), town.now().plus_minutes(minutes.into()));
    let soon = town.plans.iter().filter(|(_, day)| day.next_step(now).is_some_and(|next| next <= horizon));
    let appearance = |before: &Step, step: &Step| {
        let (was, is) = (context.point(before, step.start), context.point(step, step.start)?);
        let leaps =
            step.block().is_some_and(|block| block.timing == Timing::Appear || block.walk_from.is_some());
        (was.is_none() || leaps && !step.carries_on(before) && was != Some(is)).then_some((step.start, is))
    };
    let mut all = Vec::from_iter(soon.filter_map(|(npc, day)| {
        let plan = day.plan();
        let mut pairs =
            plan.steps[plan.index_at(now)..].windows(2).take_while(|pair| pair[1].start <= horizon);
        let (time, (world, point)) = pairs.find_map(|pair| appearance(&pair[0], &pair[1]))?;
        Some(Appearance { id: town.state.entities[npc].id(), time, at: town.coordinates(world, point) })
    }));
    all.sort_by_key(|appearance| appearance.time);
    all.into_iter()
}
