//! The scenario that plays an example day by day, and keeps fixed facts fixed.

use std::any::Any;
use std::sync::Arc;

use super::{BeatStatus, ClockFacts, Rolls};
use crate::Error;
use crate::content::{BeatId, Content, Value};
use crate::live::Town;
use crate::state::{
    BeatAtDayEnd, BeatChange, BeatState, ConditionContext, FixedDice, GameState, Scenario, ScriptedBeat,
    StoryOutcome, VariableRef, Write,
};
use crate::text::Name;
use crate::time::Moment;

#[derive(Clone, Debug, Default)]
pub(super) struct Playback {
    /// They are in order, and the first begins on day 1.
    pub setups: Vec<DaySetup>,
    /// The example's own day, or 0 if there is no example.
    pub last_day: u32,
    /// Values that no write changes, even after the last day.
    pub fixed: Vec<Write>,
    /// While the example scripts the story, these still follow the clock.
    pub clock_facts: ClockFacts,
}

/// The facts, beats and dice from a moment until the next setup.
#[derive(Clone, Debug)]
pub(super) struct DaySetup {
    /// It is the start of a day, except for an example's `later`.
    pub from: Moment,
    pub writes: Vec<Write>,
    /// The texts of the `where` tests that hold all day. With none, they go by where people are.
    pub holding_where: Option<Vec<Name>>,
    /// It is indexed by `BeatId`. With none, the story runs by itself.
    pub story: Option<Vec<BeatStatus>>,
    /// With none, the seed decides.
    pub rolls: Option<Rolls>,
}

impl Playback {
    /// Returns `None` once the example is over.
    fn setup(&self, now: Moment) -> Option<&DaySetup> {
        let begun = self.setups.partition_point(|setup| setup.from <= now);
        self.setups[..begun].last().filter(|_| now.day() <= self.last_day)
    }
}

impl Scenario for Playback {
    fn dice(&self, now: Moment) -> Option<&dyn FixedDice> {
        Some(self.setup(now)?.rolls.as_ref()?)
    }

    fn where_holds(&self, now: Moment, test: &Name) -> Option<bool> {
        Some(self.setup(now)?.holding_where.as_ref()?.contains(test))
    }

    fn next_change(&self, now: Moment) -> Option<Moment> {
        self.setups.last().map(|setup| setup.from).filter(|&from| from > now && from.minute_of_day() > 0)
    }

    fn fixed_value(&self, variable: VariableRef) -> Option<&Value> {
        self.fixed.iter().rfind(|(fixed, _)| *fixed == variable).map(|(_, value)| value)
    }

    fn run_story(
        &self,
        content: &Content,
        state: &mut GameState,
    ) -> Option<(Vec<ScriptedBeat>, StoryOutcome)> {
        let Some(setup) = self.setup(state.now) else {
            // A town with no scenario may take every shortcut again.
            state.scenario.take_if(|_| self.fixed.is_empty());
            return None;
        };
        let mut written = StoryOutcome::default();
        if state.now == setup.from {
            for (variable, value) in &setup.writes {
                state.write(*variable, value.clone(), &mut written);
            }
        }
        let is_mid_day = state.now == setup.from && state.now.minute_of_day() > 0;
        let Some(story) = &setup.story else {
            return is_mid_day.then(|| (Vec::new(), written));
        };
        for (&id, fact) in &self.clock_facts.0 {
            let value = fact.value(state.now.day(), state.now.minute_of_day()).clone();
            state.write(VariableRef::Fact(id), value, &mut written);
        }
        let before = self.setup(state.now.plus_millis(-1)).and_then(|setup| setup.story.as_deref());
        let turning = Vec::from_iter(before.filter(|_| is_mid_day).into_iter().flat_map(|before| {
            (0..)
                .map(BeatId)
                .zip(before.iter().zip(story))
                .filter(|(_, (old, new))| old != new)
                .map(|(id, _)| id)
        }));
        written.beat_changes.extend(turning.iter().copied().map(BeatChange::Fired));
        Some((set_beats(content, state, story, &turning), written))
    }
}

/// Gives each beat its status for the day. Returns the beats that end now, and then those that fire. `turning` are those
/// whose status changes now, in mid-day.
fn set_beats(
    content: &Content,
    state: &mut GameState,
    story: &[BeatStatus],
    turning: &[BeatId],
) -> Vec<ScriptedBeat> {
    let (now, mut ended, mut fired) = (state.now, Vec::new(), Vec::new());
    for ((id, beat), &status) in (0..).map(BeatId).zip(&content.story).zip(story) {
        let (scope, fires) = (ConditionContext::of_town(content, state), status == BeatStatus::Fires);
        let ends_at_once = fires && beat.steady_end().is_some_and(|until| until.holds(&scope));
        let (active, has_fired) = (status.is_active() && !ends_at_once, status != BeatStatus::Unfired);
        let at_day_end = matches!(status, BeatStatus::Fires | BeatStatus::Ends).then(|| BeatAtDayEnd {
            day: now.day() - 1,
            active: !fires,
            has_fired: !fires,
        });
        let beat_state = &mut state.beats[id.0 as usize];
        if beat_state.active && !active && beat.until.is_some() {
            ended.push(ScriptedBeat::Ended(id));
        }
        let fired_on = has_fired.then(|| beat_state.fired_on.filter(|_| !fires).unwrap_or(now.day()));
        *beat_state = BeatState { fired_on, active, held: has_fired, at_day_end };
        if fires && (beat.firing_minute(&content.story) == now.minute_of_day() || turning.contains(&id)) {
            let times = beat.overrides.iter().filter(|_| active).map(|given| beat.override_time(given, now));
            fired.push(ScriptedBeat::Fired(id, times.collect()));
        }
    }
    ended.append(&mut fired);
    ended
}

impl Town {
    /// See [`tools::fix_facts`](crate::tools::fix_facts).
    pub(crate) fn fix_facts<'a>(
        &mut self,
        values: impl Iterator<Item = (&'a str, Value)>,
    ) -> Result<(), Error> {
        let (writes, before) = (self.named_writes(values)?, self.state.scenario.clone());
        let running =
            before.as_deref().and_then(|scenario| (scenario as &dyn Any).downcast_ref::<Playback>());
        let mut playback = running.cloned().unwrap_or_default();
        playback.fixed.extend(writes.clone());
        self.state.scenario = Some(Arc::new(playback));
        self.write(writes).inspect_err(|_| self.state.scenario = before)
    }
}
