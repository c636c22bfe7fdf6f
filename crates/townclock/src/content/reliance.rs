//! Whose days are made from others' days, and the circles that must not form among them.

use std::collections::BTreeMap;

use super::{Block, Condition, Content, EntityDef, Schedule, Subject};
use crate::text::{Name, Span};

/// That an NPC's day depends on where another is.
#[derive(Clone, Debug)]
pub(crate) struct Reliance {
    pub on: Name,
    /// She follows the other. If not, a `where` of hers asks after the other.
    pub follows: bool,
    pub span: Span,
}

impl Reliance {
    pub fn of_blocks(blocks: &[Block]) -> impl Iterator<Item = Self> {
        let of_block = |block: &Block| {
            Some(Self { on: block.escort()?.leader.clone(), follows: true, span: block.span })
        };
        blocks.iter().filter_map(of_block)
    }

    fn of_condition(condition: &Condition) -> Vec<Self> {
        let mut all = Vec::new();
        condition.for_each_leaf(&mut |leaf| {
            if let Condition::Test(Subject::Where(test), _, span) = leaf {
                all.push(Self { on: test.npc.clone(), follows: false, span: *span });
            }
        });
        all
    }

    fn of_schedule(schedule: &Schedule) -> impl Iterator<Item = Self> {
        Self::of_blocks(&schedule.blocks).chain(schedule.when.iter().flat_map(Self::of_condition))
    }
}

impl Content {
    /// Those of her schedules, and of the events that may apply to her.
    pub(crate) fn reliances(&self, def: &EntityDef) -> Vec<Reliance> {
        let Some(npc) = &def.npc else { return Vec::new() };
        let mut all = Vec::from_iter(npc.schedules.iter().flat_map(|own| Reliance::of_schedule(own)));
        for event in self.events.iter().filter(|event| event.conditions().all(|one| def.may_meet(one))) {
            // Whoever leads a parade may be among its guests, and leaves that block out.
            let theirs =
                Reliance::of_schedule(&event.schedule).filter(|one| !one.follows || one.on != def.id);
            all.extend(theirs.chain(event.who.iter().flat_map(Reliance::of_condition)));
        }
        all
    }

    /// Those of the beats' overrides, each with its NPC.
    pub(crate) fn story_reliances(&self) -> impl Iterator<Item = (&Name, Reliance)> {
        let overrides = self.story.iter().flat_map(|beat| &beat.overrides);
        overrides.flat_map(|given| Reliance::of_blocks(&given.what.blocks).map(|one| (&given.npc, one)))
    }
}

/// Finds circles by depth-first search, and remembers who leads to none.
#[derive(Default)]
pub(crate) struct CircleSearch {
    /// Those who have been reached, and whether each is still on the path.
    reached: BTreeMap<Name, bool>,
}

impl CircleSearch {
    /// Returns a circle that can be reached from `start`, in words, and where its first link is written.
    pub fn from(
        &mut self,
        start: &Name,
        reliances: impl Fn(&Name) -> Vec<Reliance>,
    ) -> Option<(String, Span)> {
        if self.reached.contains_key(start) {
            return None;
        }
        // Each NPC on the path has her links that are left. The last of them is being followed.
        let mut path = vec![(start.clone(), reliances(start))];
        self.reached.insert(start.clone(), true);
        while let Some((id, left)) = path.last_mut() {
            let Some(next) = left.last().map(|link| link.on.clone()) else {
                self.reached.insert(id.clone(), false);
                path.pop();
                continue;
            };
            match self.reached.get(&next) {
                Some(false) => drop(left.pop()),
                Some(true) => {
                    path.iter().for_each(|(id, _)| _ = self.reached.insert(id.clone(), false));
                    return describe(&path[path.iter().position(|(id, _)| *id == next)?..]);
                }
                None => {
                    self.reached.insert(next.clone(), true);
                    path.push((next.clone(), reliances(&next)));
                }
            }
        }
        None
    }
}

fn describe(circle: &[(Name, Vec<Reliance>)]) -> Option<(String, Span)> {
    let links = Vec::from_iter(circle.iter().filter_map(|(_, left)| left.last()));
    let words = links.iter().map(|Reliance { on, follows, .. }| match follows {
        true => format!("follows `{on}`"),
        false => format!("depends on where `{on}` is"),
    });
    let words = Vec::from_iter(words).join(", who ");
    Some((format!("NPCs go round in a circle: `{}` {words}", circle.first()?.0), links.first()?.span))
}
