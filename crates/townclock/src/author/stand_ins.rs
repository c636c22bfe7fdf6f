//! Makes a town with errors playable for the tools, by putting a *stand-in* in place of each schedule that has any.
//!
//! A stand-in keeps the schedule's condition and its rank, so no other schedule takes its days. It has her `nowhere`, so
//! no walk begins or ends at a place that is only a guess.

use std::sync::Arc;

use crate::content::{
    Block, BlockError, Content, EntityDef, Location, NpcDef, OverrideDef, Schedule, Source, Template, Timing,
    Unknown,
};
use crate::time::DAY_MINUTES;

/// What a stand-in's blocks show as her activity.
const ACTIVITY: &str = "left out";

impl Content {
    pub(crate) fn with_stand_ins(mut self) -> Self {
        if !self.has_errors() {
            return self;
        }
        self.entities = self.entities.iter().map(entity).collect();
        let events = self.events.iter_mut().map(|event| &mut event.schedule);
        events.chain(self.routines.values_mut()).for_each(|own| *own = schedule(own));
        for template in self.templates.0.values_mut() {
            if let Some(def) = with_schedules_replaced(&template.def) {
                *template = Arc::new(Template { json: template.json.clone(), def });
            }
        }
        for given in self.story.iter_mut().flat_map(|beat| &mut beat.overrides) {
            if let Some(unknown) = Unknown::of(&given.what.blocks) {
                let blocks = blocks(&given.what.blocks, unknown == Unknown::Places);
                given.what = Arc::new(OverrideDef { blocks, json: given.what.json.clone(), ..*given.what });
            }
        }
        self
    }
}

fn entity(def: &Arc<EntityDef>) -> Arc<EntityDef> {
    with_schedules_replaced(def).map_or_else(|| def.clone(), Arc::new)
}

/// Returns `None` if all her schedules are sound.
fn with_schedules_replaced(def: &EntityDef) -> Option<EntityDef> {
    let npc = def.npc.as_ref().filter(|npc| npc.schedules.iter().any(|own| own.is_left_out()))?;
    let schedules = npc.schedules.iter().map(schedule).collect();
    Some(EntityDef {
        id: def.id.clone(),
        npc: Some(Arc::new(NpcDef { speed: npc.speed, binding_names: npc.binding_names.clone(), schedules })),
        bound_places: def.bound_places.clone(),
        details: def.details.clone(),
        span: def.span,
    })
}

fn schedule(own: &Arc<Schedule>) -> Arc<Schedule> {
    let Some(unknown) = Unknown::of(&own.blocks) else { return own.clone() };
    // A routine decides where she spends the night, so it holds her until the next day's first block.
    let open_ended = own.source == Source::Routine && !own.partial;
    let blocks = blocks(&own.blocks, unknown == Unknown::Places && !open_ended);
    Arc::new(Schedule { open_ended, ..own.with_blocks(blocks) })
}

/// They take the whole day, unless they `keep_times`. Each has all the errors.
fn blocks(written: &[Block], keep_times: bool) -> Arc<[Block]> {
    let mut errors = Vec::<BlockError>::from_iter(written.iter().flat_map(|block| &block.errors).copied());
    errors.sort_unstable();
    errors.dedup();
    let whole_day = Block {
        id: ACTIVITY.into(),
        minutes: DAY_MINUTES,
        at: vec![Location::Nowhere],
        timing: Timing::Appear,
        activity: Some(ACTIVITY.into()),
        span: errors[0].at,
        errors: errors.into(),
        ..Block::default()
    };
    if !keep_times {
        return [whole_day].into();
    }
    let timed = |&Block { ref id, start, minutes, span, .. }: &Block| Block {
        id: id.clone(),
        start,
        minutes,
        span,
        ..whole_day.clone()
    };
    written.iter().map(timed).collect()
}
