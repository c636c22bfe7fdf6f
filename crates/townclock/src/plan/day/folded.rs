//! A day whose strolls and laps are folded away.

use std::sync::{Arc, OnceLock};

use super::rounds::Rounds;
use super::stops::Visit;
use super::strolls::Strolls;
use crate::plan::{Plan, Step};
use crate::space::{Position, Router};
use crate::state::Dice;
use crate::time::Moment;

#[derive(Debug)]
pub(crate) struct FoldedPlan {
    /// The steps that are not in `rounds`. Those that are differ from the stay before them only in where she is.
    pub outline: Plan,
    /// Each with the index in the outline of the stay that it follows.
    rounds: Arc<[(usize, Rounds)]>,
    /// The whole day, once somebody has looked at it closely.
    pub(in crate::plan) opened: OnceLock<Box<Plan>>,
}

impl FoldedPlan {
    /// Returns `None` if the day has no rounds. The same steps always fold in the same way.
    ///
    /// `dice` gives her own. If steps have just been laid, and may have stops missing, `laid_from` is the index of the first.
    pub fn new(
        plan: &Plan,
        router: &Arc<Router>,
        dice: impl FnOnce() -> Dice,
        laid_from: Option<usize>,
    ) -> Option<Self> {
        let dice = plan.steps.iter().any(|step| step.round.is_some()).then(dice)?;
        // Tomorrow begins from the last step and the last walk, so those stay in the outline.
        let last_walk = plan.steps.iter().rposition(|step| step.walk().is_some()).unwrap_or(0);
        let (mut steps, mut all, mut index) = (Vec::new(), Vec::new(), 0);
        while let Some(step) = plan.steps.get(index) {
            let end = if index < last_walk { last_walk } else { plan.steps.len() - 1 };
            let laid_from = laid_from.map_or(usize::MAX, |first| first.saturating_sub(index));
            let strolls = step.round.and_then(|_| Strolls::of_step(router, dice, step));
            if let Some((rounds, folded)) = Rounds::fold(&plan.steps[index..end], strolls, laid_from) {
                all.push((steps.len(), rounds));
                index += folded;
            }
            steps.push(step.clone());
            index += 1;
        }
        steps.shrink_to_fit();
        let outline = with_steps(plan, steps);
        (!all.is_empty()).then(|| Self { outline, rounds: all.into(), opened: OnceLock::new() })
    }

    /// The same rounds, after the stays of an outline that has the same steps.
    pub fn with_outline(&self, outline: Plan) -> Self {
        Self { outline, rounds: self.rounds.clone(), opened: OnceLock::new() }
    }

    pub fn unfolded(&self) -> Plan {
        self.unfolded_by(Rounds::visits)
    }

    /// Unfolds, of each round up to `moment`, only the last stop and the last that she walked to.
    pub fn latest_steps(&self, moment: Moment) -> Plan {
        self.unfolded_by(|rounds, stay| rounds.latest(stay, moment))
    }

    fn unfolded_by<'a, Visits: Iterator<Item = Visit<Position>>>(
        &'a self,
        visits: impl Fn(&'a Rounds, &'a Step) -> Visits,
    ) -> Plan {
        let mut steps = Vec::with_capacity(self.outline.steps.len());
        for (index, step) in self.outline.steps.iter().enumerate() {
            steps.push(step.clone());
            if let Some(rounds) = self.rounds_after(index) {
                steps.extend(visits(rounds, step).flat_map(|visit| rounds.steps_of(visit, step)));
            }
        }
        with_steps(&self.outline, steps)
    }

    /// The step in force at `moment`, unless that is one of the outline's.
    pub fn folded_step_at(&self, moment: Moment) -> Option<Step> {
        let index = self.outline.index_at(moment);
        let (rounds, stay) = (self.rounds_after(index)?, &self.outline.steps[index]);
        let visit = rounds.latest(stay, moment).last()?;
        rounds.steps_of(visit, stay).take_while(|step| step.start <= moment).last()
    }

    pub fn rounds_after(&self, index: usize) -> Option<&Rounds> {
        Some(&self.rounds[self.rounds.binary_search_by_key(&index, |&(after, _)| after).ok()?].1)
    }
}

fn with_steps(plan: &Plan, steps: Vec<Step>) -> Plan {
    Plan { steps, claims: plan.claims.clone(), picks: plan.picks.clone(), routing: plan.routing.clone() }
}
