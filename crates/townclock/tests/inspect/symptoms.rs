//! Faults as a host would see them in a day's steps, with no help from the proof.

use std::collections::BTreeSet;

use townclock::{Moment, Source, State, Town};

use crate::finish_day;
use crate::random::{NPCS, RandomTown};

/// A code, and the block at fault where the code has one message for each block.
pub type Symptom = (&'static str, String);

#[derive(Clone, Debug)]
pub struct Seen {
    start: Moment,
    end: Moment,
    state: State,
    source: Option<Source>,
    instance: Option<(String, Moment)>,
    lost_seat: bool,
    /// As they were on its last day.
    facts: String,
    pub ends_at: Option<(String, i64)>,
}

impl Seen {
    /// The lower wins. Among partial schedules that is the earlier, whose blocks' ids begin with its path.
    fn rank(&self, sketch: &RandomTown) -> (Option<Source>, Option<&str>) {
        let block = self.instance.as_ref().filter(|_| sketch.has_partials).map(|(block, _)| block);
        (self.source, block.and_then(|block| block.split(".blocks").next()))
    }
}

/// Each NPC's steps so far.
pub type StepLog = [Vec<Seen>; 3];

/// Plays the rest of today and writes it down. A step that goes on from yesterday stays one step.
pub fn live_day(town: &mut Town, log: &mut StepLog) {
    finish_day(town);
    for (npc, pages) in NPCS.iter().zip(log) {
        for (index, step) in town.day(npc).unwrap().enumerate() {
            let to = step.to().map(|at| (at.world, at.position[0]));
            let mut seen = Seen {
                start: step.start(),
                end: step.end(),
                // A journey counts as one walk.
                state: if step.state() == State::Waiting { State::Walking } else { step.state() },
                source: step.source(),
                instance: step.block().map(String::from).zip(step.due()),
                lost_seat: step.lost_seat(),
                facts: format!("{:?}", ["x", "y"].map(|fact| town.fact(fact).ok())),
                ends_at: to.map(|(world, x)| (world.into(), x as i64)),
            };
            let is_same_walk = |last: &mut Seen| {
                (last.state, &last.instance) == (seen.state, &seen.instance)
                    && (index == 0 || seen.state == State::Walking)
            };
            seen.start = pages.pop_if(is_same_walk).map_or(seen.start, |last| last.start);
            pages.push(seen);
        }
    }
}

/// What shows from the start of `day` on.
pub fn symptoms(sketch: &RandomTown, log: &StepLog, day: u32, counts_unclear: bool) -> BTreeSet<Symptom> {
    let (dawn, mut found) = (Moment::start_of_day(day), BTreeSet::new());
    for pages in log {
        for (index, step) in pages.iter().enumerate().filter(|(_, step)| step.end >= dawn) {
            let Some((block, due)) = &step.instance else { continue };
            let mut note = |code, happens: bool| found.extend(happens.then(|| (code, block.clone())));
            note("unreachable", step.state == State::Blocked && (step.end > dawn || step.start == dawn));
            // A walk from before a new game does not show when it began.
            let left_in_time = step.start <= *due || step.start == Moment::START && counts_unclear;
            if let Some(next) = pages.get(index + 1).filter(|_| step.state == State::Walking && left_in_time)
            {
                let arrives = next.instance == step.instance && next.state == State::Performing;
                // A higher block's early start hides whatever took over in the same instant.
                let is_unclear = next.instance.as_ref().is_some_and(|(_, due)| *due > next.start);
                let is_called_away = next.source.is_some()
                    && next.rank(sketch) < step.rank(sketch)
                    && !(is_unclear && counts_unclear);
                // Other facts at dawn call off a night block, and those or the story one that she has set off for.
                let is_called_off =
                    next.facts != step.facts || next.start.day() > step.start.day() && next.start <= *due;
                let is_called_away = is_called_away || is_called_off && !counts_unclear;
                note("late", arrives && next.start > *due && sketch.arrivals.contains(block));
                note("never-arrives", !arrives && next.instance != step.instance && !is_called_away);
            }
            found.extend((step.lost_seat && step.end > dawn).then(|| ("overbooked", String::new())));
        }
    }
    let stands = |npc: usize| {
        log[npc].iter().filter(|step| {
            matches!(step.state, State::Performing | State::Idle) && step.end > dawn.max(step.start)
        })
    };
    let meet = |&(a, b): &(usize, usize)| {
        stands(a).any(|a| stands(b).any(|b| a.ends_at == b.ends_at && a.start < b.end && b.start < a.end))
    };
    found.extend([(0, 1), (0, 2), (1, 2)].iter().any(meet).then(|| ("shared-spot", String::new())));
    found
}
